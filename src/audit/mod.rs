//! Checking saved records: against the suites, against the engine, and against each other.
//!
//! A record may come from anyone. Nothing in one is ever run, opened or fetched.

mod changes;
mod consistency;
mod repetition;
mod rows;

pub(crate) use changes::{Change, Changes};
pub(crate) use consistency::check;
pub(crate) use repetition::{pair_engines, repeat};

use crate::record::{Record, Row};

/// What an audit of a claim found.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    /// Each of these alone means that the claim does not hold.
    pub discrepancies: Vec<String>,
    /// What a reader should know, though an honest claim may have it.
    pub notes: Vec<String>,
}

impl Findings {
    fn about(&mut self, claim: &Record, row: &Row, discrepancy: &str) {
        self.discrepancies.push(format!(
            "{}: {discrepancy}",
            case_of(claim, &row.engine, &row.id)
        ));
    }
}

/// A case's id, with the engine if there is a choice.
fn case_of(record: &Record, engine: &str, id: &str) -> String {
    match record.engines.len() {
        1 => id.to_owned(),
        _ => format!("{id} on {engine}"),
    }
}
