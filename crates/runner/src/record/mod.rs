//! The run record: what `--report json=PATH` writes, and what every other report is a function of.
//!
//! These types are the file format (`docs/report.schema.json`). Readers ignore members that they
//! do not know, so members can be added within a version.

mod error;
mod join;
mod load;
mod repeat;
mod row;
mod setting;
mod spec;
mod text;
mod totals;
mod update;
mod upgrade;

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use base::Digest;
pub use error::{Problem, RunError};
pub use row::Outcome;
pub use row::{DUPLICATES_REMOVED, Digests, Response, Row};
pub use setting::{Agent, Canonicalizer, Engine, Kit, Run, Suite};
pub use spec::RunSpec;
pub use text::Text;
pub use totals::Totals;

const FORMAT: &str = "cxtm-report";
const VERSION: u32 = 1;
/// This rises when members are added that [`Record::upgrade`] has to fill in.
const REVISION: u32 = 1;

/// One run, or several joined: a row per engine and case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    format: String,
    version: u32,
    #[serde(default)]
    revision: u32,
    pub kit: Kit,
    /// The count of the rows, whichever engine they belong to.
    pub totals: Totals,
    #[serde(default)]
    pub verdicts: Vec<StatedVerdict>,
    /// One, unless records were joined.
    pub runs: Vec<Run>,
    pub engines: Vec<Engine>,
    pub suites: Vec<Suite>,
    /// A copy of a record shares the rows that it does not change.
    pub cases: Vec<Arc<Row>>,
}

/// A verdict of the assessment, as a record states it for other programs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StatedVerdict {
    pub engine: String,
    pub suite: String,
    pub verdict: Conformance,
}

/// The verdict on one engine and one suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Conformance {
    /// The engine passed every case of the suite that is not disputed.
    Conforms,
    /// The engine failed a case that is not disputed, be it a known failure or not.
    DoesNotConform,
    /// No case failed, but the run has a gap or an error.
    NotShown,
    /// Every case is untested.
    NotTested,
}

impl Conformance {
    /// What stands between the engine and the suite's title.
    pub(crate) fn verb(self) -> &'static str {
        match self {
            Self::Conforms => "conforms to",
            Self::DoesNotConform => "does not conform to",
            Self::NotShown => "is not shown to conform to",
            Self::NotTested => "was not tested on",
        }
    }

    /// The outcome whose colour it takes.
    pub(crate) fn outcome(self) -> Outcome {
        match self {
            Self::Conforms => Outcome::Passed,
            Self::DoesNotConform => Outcome::Failed,
            Self::NotShown => Outcome::CantTell,
            Self::NotTested => Outcome::Untested,
        }
    }
}

impl Record {
    /// The record of a run that has not asked any engine yet.
    pub(crate) fn new(run: Run) -> Self {
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            revision: REVISION,
            kit: Kit::this(),
            totals: Totals::default(),
            verdicts: Vec::new(),
            runs: vec![run],
            engines: Vec::new(),
            suites: Vec::new(),
            cases: Vec::new(),
        }
    }

    pub fn runs_of<'a>(&'a self, engine: &str) -> impl Iterator<Item = &'a Run> {
        self.runs
            .iter()
            .filter(move |run| run.engines.iter().any(|name| name == engine))
    }

    /// The suites that an engine was run on, in whole or in part.
    pub(crate) fn suites_of<'a>(&'a self, engine: &str) -> impl Iterator<Item = &'a Suite> {
        let was_run = move |suite: &&Suite| {
            self.runs_of(engine)
                .any(|run| run.suites.contains(&suite.id))
        };
        self.suites.iter().filter(was_run)
    }

    /// The advice on the suites and on each engine.
    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        let of_engines = self.engines.iter().flat_map(|engine| &engine.warnings);
        self.runs
            .iter()
            .flat_map(|run| &run.warnings)
            .chain(of_engines)
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.cases.iter().map(Arc::as_ref)
    }

    pub(crate) fn rows_mut(&mut self) -> impl Iterator<Item = &mut Row> {
        self.cases.iter_mut().map(Arc::make_mut)
    }

    /// The rows of one engine.
    pub fn rows_of<'a>(&'a self, engine: &'a str) -> impl Iterator<Item = &'a Row> + Clone {
        self.rows().filter(move |row| row.engine == engine)
    }

    /// The rows of each engine and suite that has any.
    pub fn groups(&self) -> IndexMap<(&str, &str), Vec<&Row>> {
        let mut groups = IndexMap::<_, Vec<_>>::new();
        for row in self.rows() {
            groups
                .entry((&*row.engine, row.suite()))
                .or_default()
                .push(row);
        }
        groups
    }

    pub fn engine(&self, name: &str) -> Option<&Engine> {
        self.engines.iter().find(|engine| engine.name == name)
    }

    pub fn suite(&self, id: &str) -> Option<&Suite> {
        // The kit writes suites in the order of their ids, but other programs need not.
        match self
            .suites
            .binary_search_by(|suite| suite.id.as_str().cmp(id))
        {
            Ok(position) => Some(&self.suites[position]),
            Err(_) => self.suites.iter().find(|suite| suite.id == id),
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
