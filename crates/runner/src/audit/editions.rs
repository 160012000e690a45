//! What has changed in a suite since the edition that a claim is about.

use std::collections::HashSet;

use crate::record::Record;
use suite::{Case, Suite};

/// A line for each kind of change, which marks the cases that the claim does not pass.
pub(super) fn changes(claim: &Record, then: &Suite, now: &Suite) -> Vec<String> {
    let problems = claim.cases.iter().filter(|row| row.is_problem());
    let problems: HashSet<_> = problems.map(|row| &row.id).collect();
    let change = |old: &Case| match now.case(&old.id) {
        None => "removed",
        Some(new) if new.digest_without_status() != old.digest_without_status() => "changed",
        Some(new) if new.disputed == old.disputed => "",
        Some(new) if new.disputed => "now disputed",
        Some(_) => "now agreed",
    };
    let added = now.cases.iter().filter(|new| then.case(&new.id).is_none());
    let changed = then.cases.iter().map(|old| (change(old), old));
    let changed = Vec::from_iter(changed.chain(added.map(|new| ("added", new))));
    let line = |kind| {
        let names = changed
            .iter()
            .filter(|(own, _)| *own == kind)
            .map(|(_, case)| {
                let mark = if problems.contains(&case.id) {
                    " (not passed)"
                } else {
                    ""
                };
                format!("{}{mark}", &case.id[then.id.len() + 1..])
            });
        let names = Vec::from_iter(names);
        (!names.is_empty()).then(|| format!("{}, {kind}: {}", then.id, names.join(", ")))
    };
    ["now agreed", "now disputed", "changed", "added", "removed"]
        .into_iter()
        .filter_map(line)
        .collect()
}
