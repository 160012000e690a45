//! Fitting a result to the expected one, where a suite allows maps to have extra members.

use std::collections::{BTreeMap, VecDeque};

use canon::value::Value;

use super::Incomparable;
use super::pointer::Paths;
use super::projection::rebuild;

/// `found` without the members that `expected` lacks, in the maps at the ends of `paths`.
pub(super) fn fit(
    found: Value,
    expected: &Value,
    paths: &Paths<'_>,
) -> Result<Value, Incomparable> {
    match (found, expected) {
        (found, _) if paths.is_empty() => Ok(found),
        (found @ Value::Map(_), Value::Map(expected)) => {
            rebuild(found, |key, member| match expected.get(key) {
                Some(other) => fit(member, other, &paths.below(key)).map(Some),
                None => Ok((!paths.end_here()).then_some(member)),
            })
        }
        (found @ Value::List(_), Value::List(expected)) => {
            let mut others = expected.iter();
            rebuild(found, |index, item| {
                match others.next().or(expected.last()) {
                    Some(other) => fit(item, other, &paths.below(index)).map(Some),
                    None => Ok(Some(item)),
                }
            })
        }
        (Value::Bag(found), Value::Bag(expected)) if !expected.items().is_empty() => {
            let rows = fit_rows(found.into_items(), expected.items(), &paths.below("*"))?;
            Ok(Value::Bag(rows.into_iter().collect()))
        }
        (found, _) => Ok(found),
    }
}

/// Pairs as many rows as can be paired. Taking the first that fits would not do, since a row may
/// fit several expected ones, of which another row fits only one.
fn fit_rows(
    found: Vec<Value>,
    expected: &[Value],
    paths: &Paths<'_>,
) -> Result<Vec<Value>, Incomparable> {
    let groups: Vec<&[Value]> = expected.chunk_by(|a, b| a == b).collect();
    // Rows are looked up by their scalar members, so that not every pair has to be tried.
    let mut index = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for (number, group) in groups.iter().enumerate() {
        let keys = scalar_keys(&group[0]);
        let values = members(&group[0], &keys);
        index
            .entry(keys)
            .or_default()
            .entry(values)
            .or_default()
            .push(number);
    }
    let (mut fitting, mut partners) = (Vec::new(), vec![Vec::new(); groups.len()]);
    for (number, row) in found.iter().enumerate() {
        let mut fits = Vec::new();
        for &group in index
            .iter()
            .filter_map(|(keys, rows)| rows.get(&members(row, keys)))
            .flatten()
        {
            fits.extend(
                (fit(row.clone(), &groups[group][0], paths)? == groups[group][0]).then_some(group),
            );
        }
        fitting.push(fits);
        assign(number, &fitting, &groups, &mut partners);
    }

    // A row without a partner takes the shape of one, so that only its real difference is shown.
    let unfilled = (0..groups.len()).find(|&group| partners[group].len() < groups[group].len());
    let mut shapes: Vec<_> = fitting
        .iter()
        .map(|fits| fits.first().copied().or(unfilled).unwrap_or(0))
        .collect();
    for (group, rows) in partners.iter().enumerate() {
        rows.iter().for_each(|&row| shapes[row] = group);
    }
    (found.into_iter().zip(shapes))
        .map(|(row, group)| fit(row, &groups[group][0], paths))
        .collect()
}

/// Gives `row` to a group that has room, moving other rows on to further groups if that makes some.
fn assign(row: usize, fitting: &[Vec<usize>], groups: &[&[Value]], partners: &mut [Vec<usize>]) {
    // For each group that is reached, the row that would move into it and the group that it leaves.
    let mut moves = BTreeMap::new();
    let mut movable = VecDeque::from([(row, None)]);
    while let Some((row, from)) = movable.pop_front() {
        for &group in &fitting[row] {
            if moves.contains_key(&group) {
                continue;
            }
            moves.insert(group, (row, from));
            if partners[group].len() == groups[group].len() {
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
fn scalar_keys(row: &Value) -> Vec<&str> {
    let Value::Map(map) = row else {
        return Vec::new();
    };
    let scalars = map
        .entries()
        .iter()
        .filter(|(_, value)| !is_collection(value));
    scalars.map(|(key, _)| key.as_str()).collect()
}

/// The values of those members; for a scalar, the scalar itself.
fn members<'v>(row: &'v Value, keys: &[&str]) -> Vec<Option<&'v Value>> {
    match row {
        Value::Map(map) => keys.iter().map(|key| map.get(key)).collect(),
        other => vec![Some(other).filter(|it| !is_collection(it))],
    }
}

fn is_collection(value: &Value) -> bool {
    matches!(value, Value::List(_) | Value::Bag(_) | Value::Map(_))
}
