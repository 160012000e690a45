//! Totals laid out with a column per engine.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use crate::record::{Record, Row, Totals};

/// One line of a table. An engine without such rows has totals of zero.
#[derive(Debug)]
pub(super) struct Line<'a> {
    pub name: &'a str,
    /// In the order of the record's engines.
    pub cells: Vec<Totals>,
}

/// A line for each suite that has rows.
pub(super) fn by_suite(record: &Record) -> Vec<Line<'_>> {
    by(record, |row| [row.suite()])
}

/// A line for each tag, the one with the most failures first.
pub(super) fn by_tag(record: &Record) -> Vec<Line<'_>> {
    let mut lines = by(record, |row| row.tags.iter().map(String::as_str));
    lines.sort_by_cached_key(|line| {
        Reverse(line.cells.iter().map(|cell| cell.failed).sum::<usize>())
    });
    lines
}

/// The totals of each engine.
pub(super) fn by_engine(record: &Record) -> Vec<Totals> {
    record
        .engines
        .iter()
        .map(|engine| Totals::of(record.rows_of(&engine.name)))
        .collect()
}

fn by<'a, I: IntoIterator<Item = &'a str>>(
    record: &'a Record,
    names: impl Fn(&'a Row) -> I,
) -> Vec<Line<'a>> {
    let columns: HashMap<_, _> = record
        .engines
        .iter()
        .map(|engine| &engine.name)
        .zip(0..)
        .collect();
    let mut lines = BTreeMap::new();
    for row in &record.cases {
        for name in names(row) {
            let cells = lines
                .entry(name)
                .or_insert_with(|| vec![Totals::default(); record.engines.len()]);
            cells[columns[&row.engine]].add(row.outcome);
        }
    }
    lines
        .into_iter()
        .map(|(name, cells)| Line { name, cells })
        .collect()
}
