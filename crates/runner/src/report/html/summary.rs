//! The top of the page: for each engine its verdicts, its causes, and what was left out.

use askama::Template;

use super::tally::{Tally, address};
use crate::assessment::{Assessment, EngineAssessment, SuiteAssessment};
use crate::report::{Cause, causes};
use base::text;

/// Further causes are folded away, and are not printed.
const MOST_CAUSES: usize = 10;

#[derive(Template)]
#[template(path = "summary.html")]
pub(super) struct Summary<'a> {
    parts: Vec<Part<'a>>,
    caveats: Vec<String>,
}

struct Part<'a> {
    assessed: &'a EngineAssessment<'a>,
    causes: Vec<Cause<'a>>,
}

impl<'a> Summary<'a> {
    pub(super) fn of(assessment: &'a Assessment<'a>) -> Self {
        let mut parts = Vec::new();
        for assessed in &assessment.engines {
            let causes = causes(assessment.record.rows_of(&assessed.engine.name));
            parts.push(Part { assessed, causes });
        }
        Self {
            parts,
            caveats: assessment.caveats(),
        }
    }

    /// The causes of all engines. A title tells one from the others of its engine.
    pub(super) fn causes(&self) -> impl Iterator<Item = &Cause<'a>> + Clone {
        self.parts.iter().flat_map(|part| &part.causes)
    }

    fn tally(&self, it: &SuiteAssessment<'_>) -> Tally {
        let filter = [("engine", &*it.engine.name), ("suite", &*it.suite.id)];
        Tally::new(&it.rows, it.left_out(), &filter)
    }

    fn cause_address(&self, cause: &Cause<'_>) -> String {
        address(&[("engine", &cause.example().engine), ("cause", &cause.title)])
    }

    fn example_address(&self, cause: &Cause<'_>) -> String {
        address(&[
            ("engine", &cause.example().engine),
            ("case", &cause.example().id),
        ])
    }
}
