//! The run record: what `--report json=PATH` writes, and what every other report is a function of.
//!
//! These types are the file format (`docs/report.schema.json`). They share nothing with the
//! runner's own types, so that a refactoring there cannot change it. Readers ignore members that
//! they do not know, so members can be added within a version.

mod caveats;
mod conclusion;
mod join;
mod load;
mod repeat;
mod row;
mod setting;
mod totals;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use base::Digest;
pub use conclusion::Conclusion;
pub use row::Outcome;
pub use row::{DUPLICATES_REMOVED, Digests, Response, Row};
pub use setting::{Agent, Canonicalizer, Engine, Filters, Kit, Run, Shard, Suite};
pub use totals::Totals;

const FORMAT: &str = "cxtm-report";
const VERSION: u32 = 1;

/// One run, or several joined: a row per engine and case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    format: String,
    version: u32,
    pub kit: Kit,
    pub totals: Totals,
    /// One, unless records were joined.
    pub runs: Vec<Run>,
    pub engines: Vec<Engine>,
    pub suites: Vec<Suite>,
    pub cases: Vec<Row>,
}

impl Record {
    /// The record of one run. The totals, the errors that the rows call for, `run.engines` and
    /// `run.suites` are filled in here.
    pub fn new(mut run: Run, engines: Vec<Engine>, suites: Vec<Suite>, cases: Vec<Row>) -> Self {
        run.engines = engines.iter().map(|engine| engine.name.clone()).collect();
        run.suites = suites.iter().map(|suite| suite.id.clone()).collect();
        let mut record = Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            kit: Kit::this(),
            totals: Totals::of(&cases),
            runs: vec![run],
            engines,
            suites,
            cases,
        };
        let errors = record.unstated_errors();
        record.runs[0].errors.extend(errors);
        record
    }

    /// The rows of one engine.
    pub fn rows_of<'a>(&'a self, engine: &'a str) -> impl Iterator<Item = &'a Row> + Clone {
        self.cases.iter().filter(move |row| row.engine == engine)
    }

    /// The rows of each engine and suite that has any.
    pub fn groups(&self) -> IndexMap<(&str, &str), Vec<&Row>> {
        let mut groups = IndexMap::<_, Vec<_>>::new();
        for row in &self.cases {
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
