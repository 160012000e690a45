//! What a run comes to, which decides the exit status.

use super::Record;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Conclusion {
    Passed,
    /// A case that is not excused failed or cannot be told, or the run has an error.
    Failed,
    NothingTested,
    Interrupted,
}

impl Conclusion {
    pub(crate) fn of(record: &Record) -> Self {
        let has_errors = record.runs.iter().any(|run| !run.errors.is_empty());
        if record.runs.iter().any(|run| run.interrupted) {
            Self::Interrupted
        } else if record.totals.untested == record.totals.cases {
            Self::NothingTested
        } else if has_errors
            || record
                .cases
                .iter()
                .any(|row| row.is_problem() && !row.is_excused())
        {
            Self::Failed
        } else {
            Self::Passed
        }
    }
}
