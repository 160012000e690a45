//! Failures that probably have one cause, found by their tags.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use crate::record::{Outcome, Row};

/// Failures that share a tag.
#[derive(Debug)]
pub(crate) struct Cause<'a> {
    pub tag: &'a str,
    /// The failures that no likelier cause accounts for.
    pub rows: Vec<&'a Row>,
    /// How many cases with the tag failed.
    pub failed: usize,
    /// How many cases with the tag passed or failed.
    pub judged: usize,
}

/// Groups the unexcused failures among one engine's rows, likeliest cause first. A failure is in
/// at most one group, and a group has at least two.
pub(crate) fn causes<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<Cause<'a>> {
    let mut candidates = BTreeMap::new();
    for row in rows {
        if row.is_excused() || !matches!(row.outcome, Outcome::Passed | Outcome::Failed) {
            continue;
        }
        for tag in &row.tags {
            let empty = || Cause {
                tag,
                rows: Vec::new(),
                failed: 0,
                judged: 0,
            };
            let cause = candidates.entry(tag).or_insert_with(empty);
            cause.judged += 1;
            if row.outcome == Outcome::Failed {
                cause.failed += 1;
                cause.rows.push(row);
            }
        }
    }
    let mut causes = Vec::new();
    loop {
        candidates.retain(|_, cause| cause.rows.len() >= 2);
        let best = candidates
            .iter()
            .min_by_key(|(_, cause)| Reverse(cause.likelihood()));
        let Some(best) = best
            .map(|(&tag, _)| tag)
            .and_then(|tag| candidates.remove(tag))
        else {
            return causes;
        };
        for other in candidates.values_mut() {
            other
                .rows
                .retain(|row| !row.tags.iter().any(|tag| tag == best.tag));
        }
        causes.push(best);
    }
}

impl Cause<'_> {
    /// A tag explains much if it covers many failures and few cases that have it pass.
    fn likelihood(&self) -> usize {
        1000 * self.rows.len() * self.failed / self.judged
    }
}

impl fmt::Display for Cause<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} of the {} cases tagged {} fail",
            self.failed, self.judged, self.tag
        )
    }
}
