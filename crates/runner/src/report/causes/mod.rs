//! Failures grouped by what went wrong.

mod complaint;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexMap;

use crate::record::Row;
use complaint::Complaint;

/// A complaint is compared with this many larger groups, which keeps the work linear.
const MOST_COMPARED: usize = 200;
const MOST_TAGS: usize = 3;

/// Cases that failed, or cannot be told, in one way.
#[derive(Debug)]
pub struct Cause<'a> {
    pub title: String,
    /// The example comes first: the smallest case, among those that count if any does.
    pub rows: Vec<&'a Row>,
    /// The tags that most of these cases have and most others lack.
    pub tags: Vec<&'a str>,
}

/// Puts each problem among one engine's rows in one group. The largest group comes first.
pub fn causes<'a>(rows: impl Iterator<Item = &'a Row> + Clone) -> Vec<Cause<'a>> {
    let mut alike = IndexMap::<_, Vec<_>>::new();
    for row in rows.clone().filter(|row| row.is_problem()) {
        alike.entry(Complaint::of(row)).or_default().push(row);
    }
    alike.sort_by_cached_key(|_, rows| Reverse(rows.len()));

    let mut groups: Vec<(Complaint, Vec<&Row>)> = Vec::new();
    for (complaint, rows) in alike {
        let mut larger = groups.iter_mut().take(MOST_COMPARED);
        match larger.find(|(other, _)| other.resembles(&complaint)) {
            Some((other, others)) => {
                other.widen(&complaint);
                others.extend(rows);
            }
            None => groups.push((complaint, rows)),
        }
    }

    // Groups that have come to one title are one, so that a title names its group.
    let mut titled = IndexMap::<_, Vec<_>>::new();
    for (complaint, rows) in groups {
        titled.entry(complaint.title()).or_default().extend(rows);
    }
    let (everywhere, total) = (tag_counts(rows.clone()), rows.count());
    let mut causes = Vec::new();
    for (title, mut rows) in titled {
        rows.sort_by_key(|&row: &&Row| (row.is_excused(), row.size(), &row.id));
        let tags = telling_tags(&rows, &everywhere, total);
        causes.push(Cause { title, rows, tags });
    }
    causes.sort_by_cached_key(|cause| (Reverse(cause.rows.len()), cause.excused()));
    causes
}

impl<'a> Cause<'a> {
    pub fn example(&self) -> &'a Row {
        self.rows[0]
    }

    fn excused(&self) -> usize {
        self.rows.iter().filter(|row| row.is_excused()).count()
    }

    /// How many are excused and which tags describe them, if there is anything to say.
    pub fn remark(&self) -> Option<String> {
        let excused = self.excused();
        let remarks = [
            (excused > 0).then(|| format!("{excused} known or disputed")),
            (!self.tags.is_empty()).then(|| format!("mostly tagged {}", self.tags.join(", "))),
        ];
        let remarks: Vec<_> = remarks.into_iter().flatten().collect();
        (!remarks.is_empty()).then(|| remarks.join("; "))
    }
}

/// The tags that two thirds of a group have, and that fewer than two thirds of all `total` rows have.
fn telling_tags<'a>(
    group: &[&'a Row],
    everywhere: &BTreeMap<&str, usize>,
    total: usize,
) -> Vec<&'a str> {
    let mut tags = Vec::from_iter(tag_counts(group.iter().copied()));
    tags.retain(|&(tag, count)| {
        count > 1 && 3 * count >= 2 * group.len() && 3 * everywhere[tag] < 2 * total
    });
    tags.sort_by_key(|&(tag, count)| (Reverse(count), everywhere[tag]));
    tags.iter().take(MOST_TAGS).map(|&(tag, _)| tag).collect()
}

fn tag_counts<'a>(rows: impl Iterator<Item = &'a Row>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    for tag in rows.flat_map(|row| &row.tags) {
        *counts.entry(tag.as_str()).or_default() += 1;
    }
    counts
}

#[cfg(test)]
mod tests;
