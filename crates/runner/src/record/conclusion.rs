//! What a run comes to, and the rules that no single row can break.

use super::{Outcome, Record, Response, Row};
use base::text::counted;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Conclusion {
    Passed,
    /// A case that is not excused failed or cannot be told, or the run has an error.
    Failed,
    NothingTested,
    Interrupted,
}

impl Conclusion {
    pub fn of(record: &Record) -> Self {
        let has_errors = record.runs.iter().any(|run| !run.errors.is_empty());
        if record.runs.iter().any(|run| run.interrupted) {
            Self::Interrupted
        } else if record.totals.untested == record.totals.cases {
            Self::NothingTested
        } else if has_errors || record.cases.iter().any(Row::counts_against) {
            Self::Failed
        } else {
            Self::Passed
        }
    }
}

const ADVICE: &str =
    "; to leave out optional features, list their tags under [declined-tags] in an engine file";

impl Record {
    /// The errors that the rows call for and that no run states.
    pub fn unstated_errors(&self) -> Vec<String> {
        let stated = || self.runs.iter().flat_map(|run| &run.errors);
        let mut errors = Vec::new();
        // No known failure excuses an engine that could not be asked.
        for engine in &self.engines {
            let unasked = count(self.rows_of(&engine.name), Response::Unavailable);
            let start = format!("{} could not be asked about ", engine.name);
            if unasked > 0 && !stated().any(|error| error.starts_with(&start)) {
                errors.push(start + &counted(unasked, "case"));
            }
        }
        // An engine that may call single cases unsupported could drop every case that it would fail.
        for ((engine, suite), rows) in self.groups() {
            let unsupported = count(rows.iter().copied(), Response::Unsupported);
            let start = format!("{engine} called ");
            let end = format!(
                " of {suite} unsupported and answered others, so it has not passed that suite"
            );
            if unsupported > 0
                && rows.iter().any(|row| row.outcome == Outcome::Passed)
                && !stated().any(|error| error.starts_with(&start) && error.contains(&end))
            {
                errors.push([start, counted(unsupported, "case"), end, ADVICE.to_owned()].concat());
            }
        }
        errors
    }
}

fn count<'a>(rows: impl Iterator<Item = &'a Row>, response: Response) -> usize {
    rows.filter(|row| row.response == Some(response)).count()
}
