//! How the outcomes of one run differ from those of an earlier one.

use indexmap::IndexMap;

use crate::record::{Outcome, Record, Row};

/// Each list is in the order of its record.
#[derive(Debug, Default)]
pub struct Changes<'a> {
    /// Passed before, and not now.
    pub regressions: Vec<Change<'a>>,
    /// Regressions of known failures and disputed cases.
    pub excused: Vec<Change<'a>>,
    pub fixes: Vec<Change<'a>>,
    /// Passed neither time, and in different ways.
    pub others: Vec<Change<'a>>,
    pub added: Vec<&'a Row>,
    /// Passed before, and has no result now although the suite may still have it.
    pub vanished: Vec<&'a Row>,
    pub removed: Vec<&'a Row>,
    pub unchanged: usize,
}

#[derive(Debug)]
pub struct Change<'a> {
    pub old: &'a Row,
    pub new: &'a Row,
}

impl<'a> Changes<'a> {
    /// Engines are paired by name, unless each record has just one.
    pub fn between(old: &'a Record, new: &'a Record, allow_missing: bool) -> Self {
        let by_name = old.engines.len() > 1 || new.engines.len() > 1;
        let key = |row: &'a Row| (by_name.then_some(&row.engine), &row.id);
        let mut earlier: IndexMap<_, _> = old.rows().map(|row| (key(row), Some(row))).collect();
        let mut changes = Self::default();
        for new in new.rows() {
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
        // Only a complete run of a changed suite shows that the suite has dropped a case.
        let groups = new.groups();
        let was_dropped = |row: &Row| {
            let engine = if by_name {
                &row.engine
            } else {
                &new.engines[0].name
            };
            let rows = groups
                .get(&(engine.as_str(), row.suite()))
                .map_or(0, Vec::len);
            let suites = old.suite(row.suite()).zip(new.suite(row.suite()));
            suites.is_some_and(|(old, new)| old.digest != new.digest && rows == new.cases)
        };
        let missing = earlier.into_values().flatten();
        (changes.vanished, changes.removed) = missing.partition(|row| {
            !allow_missing && row.outcome == Outcome::Passed && !row.disputed && !was_dropped(row)
        });
        changes
    }
}

impl Change<'_> {
    /// Whether the case itself has changed, which may explain the new outcome without any change
    /// in the engine.
    pub fn case_has_changed(&self) -> bool {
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
