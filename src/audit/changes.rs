//! How the outcomes of one run differ from those of an earlier one.

use indexmap::IndexMap;

use crate::record::{Outcome, Record, Row};

/// Each list is in the order of its record.
#[derive(Debug, Default)]
pub(crate) struct Changes<'a> {
    /// Passed before, and not now.
    pub regressions: Vec<Change<'a>>,
    /// Regressions of known failures and disputed cases.
    pub excused: Vec<Change<'a>>,
    pub fixes: Vec<Change<'a>>,
    /// Passed neither time, and in different ways.
    pub others: Vec<Change<'a>>,
    pub added: Vec<&'a Row>,
    pub removed: Vec<&'a Row>,
    pub unchanged: usize,
}

#[derive(Debug)]
pub(crate) struct Change<'a> {
    pub old: &'a Row,
    pub new: &'a Row,
}

impl<'a> Changes<'a> {
    /// Engines are paired by name, unless each record has just one.
    pub(crate) fn between(old: &'a Record, new: &'a Record) -> Self {
        let by_name = old.engines.len() > 1 || new.engines.len() > 1;
        let key = |row: &'a Row| (by_name.then_some(&row.engine), &row.id);
        let mut earlier: IndexMap<_, _> =
            old.cases.iter().map(|row| (key(row), Some(row))).collect();
        let mut changes = Self::default();
        for new in &new.cases {
            let Some(old) = earlier.get_mut(&key(new)).and_then(Option::take) else {
                changes.added.push(new);
                continue;
            };
            let change = Change { old, new };
            match (old.outcome, new.outcome) {
                (old, new) if old == new => changes.unchanged += 1,
                (Outcome::Passed, _) if new.is_excused() => changes.excused.push(change),
                (Outcome::Passed, _) => changes.regressions.push(change),
                (_, Outcome::Passed) => changes.fixes.push(change),
                _ => changes.others.push(change),
            }
        }
        changes.removed.extend(earlier.into_values().flatten());
        changes
    }
}

impl Change<'_> {
    /// Whether the case itself has changed, which may explain the new outcome without any change
    /// in the engine.
    pub(crate) fn case_has_changed(&self) -> bool {
        let facts = |row: &Row| {
            (
                row.kind,
                row.reason.clone(),
                row.digests.input.clone(),
                row.digests.baseline.clone(),
            )
        };
        facts(self.old) != facts(self.new)
    }
}
