//! Fitting a result to the expected one, where a suite allows maps to have extra members.

use std::collections::{BTreeMap, VecDeque};
use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use super::Incomparable;
use super::packed::{Items, Value};
use super::pointer::Paths;
use super::projection::rebuild;

/// `found` without the members that `expected` lacks, in the maps at the ends of `paths`.
pub(super) fn fit<'v>(
    found: Value<'v>,
    expected: &Value<'_>,
    paths: &Paths<'_>,
) -> Result<Value<'v>, Incomparable> {
    match (found, expected) {
        (found, _) if paths.is_empty() => Ok(found),
        (found @ Value::Map(_), Value::Map(expected)) => {
            rebuild(found, |key, member| match expected.get(key) {
                Some(other) => fit(member, &other, &paths.below(key)).map(Some),
                None => Ok((!paths.end_here()).then_some(member)),
            })
        }
        (found @ Value::List(_), Value::List(expected)) => {
            let last = expected.len().checked_sub(1).map(|at| expected.at(at));
            let mut others = expected.iter();
            rebuild(found, |index, item| {
                match others.next().or_else(|| last.clone()) {
                    Some(other) => fit(item, &other, &paths.below(index)).map(Some),
                    None => Ok(Some(item)),
                }
            })
        }
        (Value::Bag(found), Value::Bag(expected)) if !expected.is_empty() => {
            Ok(Value::bag(&fit_rows(&found, expected, &paths.below("*"))?))
        }
        (found, _) => Ok(found),
    }
}

/// Expected rows that are equal.
struct Group<'v> {
    row: Value<'v>,
    size: usize,
}

/// Pairs as many rows as can be paired. Taking the first that fits would not do, since a row may
/// fit several expected ones, of which another row fits only one.
fn fit_rows(
    found: &Items<'_>,
    expected: &Items<'_>,
    paths: &Paths<'_>,
) -> Result<Items<'static>, Incomparable> {
    let groups = groups_of(expected);
    // Rows are looked up by their scalar members, so that not every pair has to be tried. A hash of
    // those is enough, since each pair that is found is then tried.
    let hasher = RandomState::default();
    let mut index = BTreeMap::<_, Vec<_>>::new();
    for (number, Group { row, .. }) in groups.iter().enumerate() {
        let keys = scalar_keys(row);
        let hash = hasher.hash_one(members(row, &keys));
        index.entry(keys).or_default().push((hash, number));
    }
    index.values_mut().for_each(|rows| rows.sort_unstable());
    let (mut fitting, mut partners) = (Vec::new(), vec![Vec::new(); groups.len()]);
    for (number, row) in found.iter().enumerate() {
        let mut fits = Vec::new();
        for (keys, rows) in &index {
            let hash = hasher.hash_one(members(&row, keys));
            let from_first = &rows[rows.partition_point(|it| it.0 < hash)..];
            for &(_, group) in from_first.iter().take_while(|it| it.0 == hash) {
                let other = &groups[group].row;
                fits.extend((fit(row.view(), other, paths)? == *other).then_some(group));
            }
        }
        fitting.push(fits);
        assign(number, &fitting, &groups, &mut partners);
    }

    // A row without a partner takes the shape of one, so that only its real difference is shown.
    let unfilled = (0..groups.len()).find(|&group| partners[group].len() < groups[group].size);
    let mut shapes: Vec<_> = fitting
        .iter()
        .map(|fits| fits.first().copied().or(unfilled).unwrap_or(0))
        .collect();
    for (group, rows) in partners.iter().enumerate() {
        rows.iter().for_each(|&row| shapes[row] = group);
    }
    (found.iter().zip(shapes))
        .map(|(row, group)| fit(row, &groups[group].row, paths))
        .collect()
}

fn groups_of<'v>(sorted: &'v Items<'_>) -> Vec<Group<'v>> {
    let mut groups = Vec::<Group<'v>>::new();
    for row in sorted.iter() {
        match groups.last_mut() {
            Some(group) if group.row == row => group.size += 1,
            _ => groups.push(Group { row, size: 1 }),
        }
    }
    groups
}

/// Gives `row` to a group that has room, moving other rows on to further groups if that makes some.
fn assign(row: usize, fitting: &[Vec<usize>], groups: &[Group<'_>], partners: &mut [Vec<usize>]) {
    // For each group that is reached, the row that would move into it and the group that it leaves.
    let mut moves = BTreeMap::new();
    let mut movable = VecDeque::from([(row, None)]);
    while let Some((row, from)) = movable.pop_front() {
        for &group in &fitting[row] {
            if moves.contains_key(&group) {
                continue;
            }
            moves.insert(group, (row, from));
            if partners[group].len() == groups[group].size {
                let others = partners[group]
                    .iter()
                    .filter(|&&other| fitting[other].len() > 1);
                movable.extend(others.map(|&other| (other, Some(group))));
                continue;
            }
            for group in std::iter::successors(Some(group), |group| moves[group].1) {
                let (row, from) = moves[&group];
                partners[group].push(row);
                from.into_iter()
                    .for_each(|from| partners[from].retain(|&it| it != row));
            }
            return;
        }
    }
}

/// The keys of the members of a map that are no collections.
fn scalar_keys<'v>(row: &'v Value<'_>) -> Vec<&'v str> {
    let Value::Map(map) = row else {
        return Vec::new();
    };
    let scalars = map.entries().filter(|(_, value)| !value.is_collection());
    scalars.map(|(key, _)| key).collect()
}

/// The values of those members; for a scalar, the scalar itself.
fn members<'v>(row: &'v Value<'_>, keys: &[&str]) -> Vec<Option<Value<'v>>> {
    match row {
        Value::Map(map) => keys.iter().map(|key| map.get(key)).collect(),
        other => vec![Some(other.view()).filter(|it| !it.is_collection())],
    }
}
