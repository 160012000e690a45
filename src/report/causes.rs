//! Failures that probably have one cause, found by their tags.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use crate::record::{Outcome, Row};

/// Later groups are made of leftovers, and say little.
const MOST_CAUSES: usize = 6;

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
    let (mut failed, mut judged) = (0, 0);
    for row in rows {
        if row.is_excused() || !matches!(row.outcome, Outcome::Passed | Outcome::Failed) {
            continue;
        }
        judged += 1;
        failed += usize::from(row.outcome == Outcome::Failed);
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
    candidates.retain(|_, cause| cause.stands_out(failed, judged));
    let mut causes = Vec::new();
    while causes.len() < MOST_CAUSES {
        candidates.retain(|_, cause| cause.rows.len() >= 2);
        let best = candidates
            .iter()
            .min_by_key(|(_, cause)| Reverse(cause.likelihood()));
        let Some(best) = best
            .map(|(&tag, _)| tag)
            .and_then(|tag| candidates.remove(tag))
        else {
            break;
        };
        for other in candidates.values_mut() {
            other
                .rows
                .retain(|row| !row.tags.iter().any(|tag| tag == best.tag));
        }
        causes.push(best);
    }
    causes
}

impl Cause<'_> {
    /// Whether its cases fail at least twice as often as the rest of those that were judged. Where
    /// nothing passes, no tag is the cause.
    fn stands_out(&self, failed: usize, judged: usize) -> bool {
        failed < judged
            && self.failed * (judged - self.judged) >= 2 * (failed - self.failed) * self.judged
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    /// The causes among rows given as their tags, after `!` if they failed.
    fn found(rows: &[&str]) -> Vec<String> {
        let row = |text: &&str| Row {
            outcome: if text.starts_with('!') {
                Outcome::Failed
            } else {
                Outcome::Passed
            },
            tags: text
                .trim_start_matches('!')
                .split(' ')
                .map(str::to_owned)
                .collect(),
            ..Row::default()
        };
        let rows: Vec<_> = rows.iter().map(row).collect();
        causes(&rows).iter().map(Cause::to_string).collect()
    }

    #[test]
    fn the_narrowest_tag_that_covers_the_failures_is_the_cause() {
        let rows = [
            "!name scope",
            "!name scope",
            "name",
            "name",
            "role",
            "!variant",
        ];
        assert_eq!(found(&rows), ["2 of the 2 cases tagged scope fail"]);
    }

    #[test]
    fn a_tag_that_fails_no_more_than_the_rest_is_no_cause() {
        assert!(found(&["!name", "!name", "name", "!role", "!role", "role"]).is_empty());
        assert!(found(&["!name", "!name"]).is_empty());
    }
}
