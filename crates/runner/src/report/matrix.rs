//! Totals laid out with a column per engine.

use std::collections::{BTreeMap, HashMap};

use crate::record::{Record, Totals};

/// One line of a table. An engine without such rows has totals of zero.
#[derive(Debug)]
pub(super) struct Line<'a> {
    pub name: &'a str,
    /// In the order of the record's engines.
    pub cells: Vec<Totals>,
}

/// The totals of each engine.
pub(super) fn by_engine(record: &Record) -> Vec<Totals> {
    record
        .engines
        .iter()
        .map(|engine| Totals::of(record.rows_of(&engine.name)))
        .collect()
}

/// A line for each suite that has rows.
pub(super) fn by_suite(record: &Record) -> Vec<Line<'_>> {
    let columns: HashMap<_, _> = record
        .engines
        .iter()
        .map(|engine| &engine.name)
        .zip(0..)
        .collect();
    let mut lines = BTreeMap::new();
    for row in &record.cases {
        let cells = lines
            .entry(row.suite())
            .or_insert_with(|| vec![Totals::default(); record.engines.len()]);
        cells[columns[&row.engine]].add(row.outcome);
    }
    lines
        .into_iter()
        .map(|(name, cells)| Line { name, cells })
        .collect()
}
