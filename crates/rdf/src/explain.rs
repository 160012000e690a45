//! How two canonical forms differ, as quads and solutions, once their blank nodes have been matched.

use std::fmt;

use foldhash::HashMap;
use indexmap::IndexSet;
use oxrdf::Term;

use super::form::{self, Form};
use super::prefixes::Prefixes;
use super::{matching, numbers};
use base::text::{counted, one_line};

/// Beyond this many differing terms, no row is shown as a changed form of another.
const MOST_PAIRED: usize = 100_000;
const PARTS: [&str; 4] = ["subject", "predicate", "object", "graph"];

pub struct Differences {
    pub count: usize,
    /// The first few.
    lines: Vec<String>,
}

/// A quad by the names of its parts, or a solution by its variables with their `?`.
type Row = Vec<(String, Term)>;

/// `None` if either is no canonical form, or if they differ only in how it is written.
pub fn differences(
    expected: &[u8],
    found: &[u8],
    prefixes: &Prefixes,
    limit: usize,
) -> Option<Differences> {
    match (Form::of(expected)?, Form::of(found)?) {
        (Form::Dataset(expected), Form::Dataset(found)) => {
            let read = |line: &str| {
                Some(
                    PARTS
                        .map(str::to_owned)
                        .into_iter()
                        .zip(form::quad(line)?)
                        .collect(),
                )
            };
            Writer {
                prefixes,
                limit,
                read,
            }
            .of_bags(&expected, &found)
        }
        (Form::Solutions(expected), Form::Solutions(found)) => {
            let read = |line: &str| {
                let bindings = form::solution(line)?.into_iter();
                Some(
                    bindings
                        .map(|(name, term)| (format!("?{name}"), term))
                        .collect(),
                )
            };
            let writer = Writer {
                prefixes,
                limit,
                read,
            };
            let [expected, found] = [expected, found].map(|it| {
                it.into_iter()
                    .map(form::split_rank)
                    .collect::<Option<(Vec<_>, Vec<_>)>>()
            });
            let (expected, found) = (expected?, found?);
            (writer.of_bags(&expected.1, &found.1)).or_else(|| writer.of_order(&expected, &found))
        }
        (expected, found) => {
            let [expected, found] = [expected, found].map(|form| match form {
                Form::Dataset(quads) => format!("a dataset of {}", counted(quads.len(), "quad")),
                Form::Solutions(rows) => counted(rows.len(), "solution"),
                Form::Boolean(answer) => format!("the answer {answer}"),
            });
            (expected != found)
                .then(|| Differences::one(format!("expected {expected}, found {found}")))
        }
    }
}

impl Differences {
    fn one(line: String) -> Self {
        Self {
            count: 1,
            lines: vec![line],
        }
    }

    pub(super) fn summary(&self) -> String {
        let first = one_line(self.lines.first().map_or("", String::as_str));
        match self.count {
            1 => first.into_owned(),
            count => format!("{count} differences, such as {first}"),
        }
    }
}

impl fmt::Display for Differences {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines
            .iter()
            .try_for_each(|line| writeln!(f, "{}", one_line(line)))?;
        match self.count - self.lines.len() {
            0 => Ok(()),
            more => writeln!(f, "… and {more} more"),
        }
    }
}

struct Writer<'a> {
    prefixes: &'a Prefixes,
    limit: usize,
    read: fn(&str) -> Option<Row>,
}

impl Writer<'_> {
    fn of_bags(&self, expected: &[&str], found: &[&str]) -> Option<Differences> {
        // Only the lines with blank nodes change, and most lines of a large dataset have none.
        let (blank, mut found): (Vec<&str>, Vec<&str>) =
            found.iter().partition(|line| line.contains("<blank>"));
        let relabelled = matching::relabelled(expected, &blank);
        found.extend(relabelled.iter().map(String::as_str));
        let [missing, extra] = surplus(expected, &found);
        let is_few = (missing
            .iter()
            .chain(&extra)
            .map(|line| line.matches('<').count())
            .sum::<usize>())
            < 2 * MOST_PAIRED;
        let read = |lines: &[&str]| {
            let wanted = if is_few { lines.len() } else { self.limit };
            lines
                .iter()
                .take(wanted)
                .map(|line| (self.read)(line))
                .collect::<Option<Vec<_>>>()
        };
        let (mut old, mut new) = (read(&missing)?, read(&extra)?);
        let changed = if is_few {
            take_changed(&mut old, &mut new)
        } else {
            Vec::new()
        };
        let lines = (changed
            .iter()
            .map(|(part, old, new)| self.change(part, old, new)))
        .chain(old.iter().map(|row| format!("missing: {}", self.row(row))))
        .chain(
            new.iter()
                .map(|row| format!("unexpected: {}", self.row(row))),
        );
        let count = missing.len() + extra.len() - changed.len();
        (count > 0).then(|| Differences {
            count,
            lines: lines.take(self.limit).collect(),
        })
    }

    /// For the same solutions, each side as its ranks and its lines.
    fn of_order(
        &self,
        expected: &(Vec<u32>, Vec<&str>),
        found: &(Vec<u32>, Vec<&str>),
    ) -> Option<Differences> {
        let relabelled = matching::relabelled(&expected.1, &found.1);
        let mut start = 0;
        for ties in expected.0.chunk_by(u32::eq) {
            let places = start..start + ties.len();
            let found = Vec::from_iter(relabelled.get(places.clone())?.iter().map(String::as_str));
            if let [Some(old), Some(new)] =
                surplus(&expected.1[places], &found).map(|it| (self.read)(it.first()?))
            {
                let (place, old, new) = (start + 1, self.row(&old), self.row(&new));
                return Some(Differences::one(format!(
                    "wrong order: from place {place}, expected {old}, found {new}"
                )));
            }
            start += ties.len();
        }
        None
    }

    fn change(&self, part: &str, old: &Row, new: &Row) -> String {
        let (was, is) = (term(old, part), term(new, part));
        let show = |term: Option<&Term>, other| match term {
            Some(term) => self.prefixes.show(term, other),
            None if part == "graph" => "the default graph".to_owned(),
            None => "no binding".to_owned(),
        };
        let is_same_number = was
            .zip(is)
            .is_some_and(|(was, is)| numbers::are_equal(was, is));
        let remark = if is_same_number {
            " (the same number, but another term)"
        } else {
            ""
        };
        format!(
            "wrong {part} in {}: expected {}, found {}{remark}",
            self.row(old),
            show(was, is),
            show(is, was)
        )
    }

    fn row(&self, row: &Row) -> String {
        let shown = row
            .iter()
            .map(|(name, term)| (name, self.prefixes.show(term, None)));
        match term(row, PARTS[0]) {
            Some(_) => Vec::from_iter(shown.map(|(_, term)| term)).join(" "),
            None => format!(
                "{{{}}}",
                Vec::from_iter(shown.map(|(name, term)| format!("{name} = {term}"))).join(", ")
            ),
        }
    }
}

/// The lines that each side has more often than the other.
fn surplus<'a>(expected: &[&'a str], found: &[&'a str]) -> [Vec<&'a str>; 2] {
    let mut balance = HashMap::<&str, isize>::default();
    for (lines, sign) in [(expected, 1), (found, -1)] {
        lines
            .iter()
            .for_each(|line| *balance.entry(line).or_default() += sign);
    }
    [(expected, 1), (found, -1)].map(|(lines, sign)| {
        let mut is_surplus = |line: &&str| {
            let count = balance.get_mut(*line).filter(|count| **count * sign > 0);
            count.map(|count| *count -= sign).is_some()
        };
        lines.iter().copied().filter(&mut is_surplus).collect()
    })
}

/// Takes out the pairs of rows that differ in just one part, each with the name of that part.
fn take_changed(old: &mut Vec<Row>, new: &mut Vec<Row>) -> Vec<(String, Row, Row)> {
    let names = old
        .iter()
        .chain(&*new)
        .flatten()
        .map(|(name, _)| name.clone());
    let mut parts = Vec::from_iter(IndexSet::<String>::from_iter(names));
    parts.sort_by_key(|part| part != "object");
    let mut changed = Vec::new();
    for part in parts.into_iter().take(32) {
        let rest =
            |row: &Row| Vec::from_iter(row.iter().filter(|(name, _)| *name != part).cloned());
        let mut waiting = HashMap::<_, Vec<_>>::default();
        for (at, row) in new.iter().enumerate().rev() {
            waiting.entry(rest(row)).or_default().push(at);
        }
        let mut left = Vec::from_iter(new.drain(..).map(Some));
        old.retain(|row| {
            let partner = waiting
                .get_mut(&rest(row))
                .and_then(|it| left[it.pop()?].take());
            partner
                .map(|partner| changed.push((part.clone(), row.clone(), partner)))
                .is_none()
        });
        new.extend(left.into_iter().flatten());
    }
    changed
}

fn term<'a>(row: &'a Row, part: &str) -> Option<&'a Term> {
    row.iter()
        .find(|(name, _)| name == part)
        .map(|(_, term)| term)
}
