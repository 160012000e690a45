//! The top of the page: for each engine its verdicts, its causes, and what was left out.

use askama::Template;

use super::tally::{Tally, address};
use crate::record::{Engine, Record, Totals};
use crate::report::conformance::{Statement, statements};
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
    engine: &'a Engine,
    totals: Totals,
    statements: Vec<Statement<'a>>,
    causes: Vec<Cause<'a>>,
}

impl<'a> Summary<'a> {
    pub(super) fn of(record: &'a Record) -> Self {
        let part = |(engine, statements): (&'a Engine, _)| Part {
            engine,
            totals: Totals::of(record.rows_of(&engine.name)),
            statements,
            causes: causes(record.rows_of(&engine.name)),
        };
        Self {
            parts: record
                .engines
                .iter()
                .zip(statements(record))
                .map(part)
                .collect(),
            caveats: record.caveats(),
        }
    }

    /// The causes of all engines. A title tells one from the others of its engine.
    pub(super) fn causes(&self) -> impl Iterator<Item = &Cause<'a>> + Clone {
        self.parts.iter().flat_map(|part| &part.causes)
    }

    fn tally(&self, it: &Statement<'_>) -> Tally {
        let filter = [("engine", &*it.engine.name), ("suite", &*it.suite.id)];
        Tally::new(
            &it.rows,
            it.suite.cases.saturating_sub(it.rows.len()),
            &filter,
        )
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
