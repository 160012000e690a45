//! Counting rows by outcome.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Outcome, Row};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    pub cases: usize,
    pub passed: usize,
    pub failed: usize,
    pub cant_tell: usize,
    pub untested: usize,
}

impl Totals {
    pub fn of<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Self {
        let mut totals = Self::default();
        for row in rows {
            totals.add(row.outcome);
        }
        totals
    }

    pub fn add(&mut self, outcome: Outcome) {
        self.cases += 1;
        *match outcome {
            Outcome::Passed => &mut self.passed,
            Outcome::Failed => &mut self.failed,
            Outcome::CantTell => &mut self.cant_tell,
            Outcome::Untested => &mut self.untested,
        } += 1;
    }

    pub fn count(self, outcome: Outcome) -> usize {
        match outcome {
            Outcome::Passed => self.passed,
            Outcome::Failed => self.failed,
            Outcome::CantTell => self.cant_tell,
            Outcome::Untested => self.untested,
        }
    }

    /// The counts that are not zero: `3 passed, 1 failed`.
    pub fn brief(self) -> String {
        let present = Outcome::ALL
            .into_iter()
            .filter(|&outcome| self.count(outcome) > 0);
        let counts: Vec<_> = present
            .map(|outcome| format!("{} {outcome}", self.count(outcome)))
            .collect();
        if counts.is_empty() {
            "not run".to_owned()
        } else {
            counts.join(", ")
        }
    }

    /// The share of all the rows that passed, rounded down to a tenth of a percent.
    pub fn percentage(self) -> String {
        match (1000 * self.passed).checked_div(self.cases).unwrap_or(0) {
            tenths if tenths % 10 == 0 => format!("{}%", tenths / 10),
            tenths => format!("{}.{}%", tenths / 10, tenths % 10),
        }
    }

    /// The verdict on the rows together, which is `passed` only if every one passed.
    pub fn outcome(self) -> Outcome {
        match self {
            Self { failed: 1.., .. } => Outcome::Failed,
            Self { cant_tell: 1.., .. } => Outcome::CantTell,
            Self {
                untested: 0,
                passed: 1..,
                ..
            } => Outcome::Passed,
            _ => Outcome::Untested,
        }
    }
}

/// `N passed, N failed, N cantTell, N untested`.
impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = Outcome::ALL.map(|outcome| format!("{} {outcome}", self.count(outcome)));
        f.write_str(&counts.join(", "))
    }
}
