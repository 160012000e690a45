//! Saying by path how one value differs from another.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt::{self, Write};

use canon::value::{Map, Value};

use super::kind::{Kind, Type};
use super::pointer::{Pointer, Step};
use crate::{Differences, Spelling};
use base::byte_diff::{code_point, push_visible};
use base::text;

/// How many bytes of a value are shown.
const WIDTH: usize = 160;
/// How much of two long texts is shown before the place where they part.
const LEAD: usize = 30;
/// How many rows are tried as the partner of a row that differs.
const WINDOW: usize = 100;
/// From this [`likeness`] on, two rows are more likely one row with a mistake than two rows.
const ALIKE: usize = 52;

/// What is wrong with `found` if `expected` is right.
pub(super) fn differences(expected: &Value, found: &Value, limit: usize) -> Differences<Kind> {
    let mut report = Report(Differences::new(limit));
    report.values(&Pointer::default(), expected, found);
    report.0
}

struct Report(Differences<Kind>);

/// An item with its index.
type Row<'v> = (usize, &'v Value);

impl Report {
    fn values(&mut self, path: &Pointer, expected: &Value, found: &Value) {
        match (expected, found) {
            _ if expected == found => {}
            (Value::Map(right), Value::Map(wrong)) => {
                let types = [expected, found].map(Type::of);
                match Kind::of_tagged(right, wrong) {
                    None if types[0] == types[1] => self.maps(path, right, wrong, None),
                    None => self.maps(path, right, wrong, Some(Kind::between(expected, found))),
                    tagged => self.maps(path, right, wrong, tagged),
                }
            }
            (Value::List(expected), Value::List(found)) => self.lists(path, expected, found),
            (Value::Bag(expected), Value::Bag(found)) => {
                self.bags(path, expected.items(), found.items());
            }
            (Value::Bag(_), Value::List(_)) | (Value::List(_), Value::Bag(_)) => {
                self.0
                    .add(Kind::OrderedAndUnordered, |it| it.at(place(path)));
            }
            _ => self.unequal(Kind::between(expected, found), path, expected, found),
        }
    }

    /// If the maps stand for scalars, all their differences are of the kind `as_scalars`.
    fn maps(&mut self, path: &Pointer, expected: &Map, found: &Map, as_scalars: Option<Kind>) {
        let mut missing = BTreeMap::new();
        for (key, value) in expected.entries() {
            let path = path.then(Step::name(key));
            match (found.get(key), as_scalars) {
                (Some(other), Some(kind)) if other != value => {
                    self.unequal(kind, &path, value, other)
                }
                (Some(other), _) => self.values(&path, value, other),
                (None, _) => {
                    missing.insert(value, key);
                    self.missing(as_scalars.unwrap_or(Kind::MissingMember), &path, value);
                }
            }
        }
        for (key, value) in found.entries() {
            if expected.get(key).is_some() {
                continue;
            }
            if let Some(right_key) = missing.get(value) {
                self.0.suspect(match Spelling::between(right_key, key) {
                    Some(Spelling::UnicodeForm) => Kind::UnicodeForm,
                    _ => Kind::Key,
                });
            }
            let path = path.then(Step::name(key));
            self.extra(as_scalars.unwrap_or(Kind::ExtraMember), &path, value);
        }
    }

    fn lists(&mut self, path: &Pointer, expected: &[Value], found: &[Value]) {
        let (missing, mut extra) = unmatched(expected, found);
        let at = |index: usize| path.then(Step::name(&index));
        if missing.is_empty() && extra.is_empty() {
            let first = expected
                .iter()
                .zip(found)
                .take_while(|(a, b)| a == b)
                .count();
            self.0.remark(Kind::Order, |it| it.at(place(path)));
            return self.unequal(Kind::Order, &at(first), &expected[first], &found[first]);
        }
        let same_length = expected.len() == found.len();
        self.count(path, expected, found);
        let is_only_pair = missing.len() == 1 && extra.len() == 1;
        extra.reverse();
        for (index, row) in missing {
            let in_place = extra
                .binary_search_by(|other| index.cmp(&other.0))
                .ok()
                .filter(|_| same_length);
            let partner = match in_place {
                Some(at) => Some(extra.remove(at).1),
                None => take_partner(&mut extra, row, is_only_pair),
            };
            match partner {
                Some(other) => self.values(&at(index), row, other),
                None => self.missing(Kind::MissingRow, &at(index), row),
            }
        }
        for (index, row) in extra.into_iter().rev() {
            self.extra(Kind::ExtraRow, &at(index), row);
        }
    }

    fn bags(&mut self, path: &Pointer, expected: &[Value], found: &[Value]) {
        let (missing, mut extra) = unmatched(expected, found);
        self.count(path, expected, found);
        let is_only_pair = missing.len() == 1 && extra.len() == 1;
        extra.reverse();
        for (_, row) in missing {
            match take_partner(&mut extra, row, is_only_pair) {
                Some(other) => {
                    self.0.remark(Kind::ChangedRow, |it| {
                        it.at(place(path)).expected(shown(row))
                    });
                    self.values(&path.then(Step::Each), row, other);
                }
                None => self.missing(Kind::MissingRow, path, row),
            }
        }
        for (_, row) in extra.into_iter().rev() {
            self.extra(Kind::ExtraRow, path, row);
        }
    }

    fn count(&mut self, path: &Pointer, expected: &[Value], found: &[Value]) {
        if expected.len() != found.len() {
            self.0.remark(Kind::RowCount, |it| {
                it.at(place(path))
                    .expected(text::counted(expected.len(), "row"))
                    .found(found.len())
            });
        }
    }

    fn missing(&mut self, kind: Kind, path: &Pointer, value: &Value) {
        self.0
            .add(kind, |it| it.at(place(path)).expected(shown(value)));
    }

    fn extra(&mut self, kind: Kind, path: &Pointer, value: &Value) {
        self.0
            .add(kind, |it| it.at(place(path)).found(shown(value)));
    }

    fn unequal(&mut self, kind: Kind, path: &Pointer, expected: &Value, found: &Value) {
        self.0.add(kind, |it| {
            let [expected, found] =
                contrast(expected, found).map(|text| visible(&text, kind == Kind::UnicodeForm));
            it.at(place(path)).expected(expected).found(found)
        });
    }
}

/// The rows of each side that the other lacks, repeats counted, in their own order.
fn unmatched<'v>(expected: &'v [Value], found: &'v [Value]) -> (Vec<Row<'v>>, Vec<Row<'v>>) {
    // Equal rows in equal places are set aside first, so that a repeat is blamed where it stands.
    let sorted = |rows: &'v [Value], others: &[Value]| {
        let rows = rows.iter().enumerate();
        let mut rows: Vec<_> = rows
            .filter(|&(index, row)| others.get(index) != Some(row))
            .collect();
        rows.sort_by_key(|row| row.1);
        rows.into_iter().peekable()
    };
    let (mut left, mut right) = (sorted(expected, found), sorted(found, expected));
    let (mut missing, mut extra) = (Vec::new(), Vec::new());
    while let (Some(a), Some(b)) = (left.peek(), right.peek()) {
        match a.1.cmp(b.1) {
            Ordering::Less => missing.extend(left.next()),
            Ordering::Greater => extra.extend(right.next()),
            Ordering::Equal => _ = (left.next(), right.next()),
        }
    }
    missing.extend(left);
    extra.extend(right);
    missing.sort_by_key(|row| row.0);
    extra.sort_by_key(|row| row.0);
    (missing, extra)
}

/// Removes the row that is most like `row` from the last of `rows`, if it is like it enough.
fn take_partner<'v>(rows: &mut Vec<Row<'v>>, row: &Value, is_only_pair: bool) -> Option<&'v Value> {
    let scores = (0..rows.len())
        .rev()
        .take(WINDOW)
        .map(|at| (likeness(row, rows[at].1), at));
    let (score, at) = scores.max()?;
    (score >= ALIKE || is_only_pair && score > 0).then(|| rows.remove(at).1)
}

/// From 0, for rows that have nothing in common, to 100.
fn likeness(expected: &Value, found: &Value) -> usize {
    let mean = |scores: &mut dyn Iterator<Item = usize>, [a, b]: [usize; 2]| {
        // What only one side has counts half, so that a row with extra members is still that row.
        1 + 2 * scores.sum::<usize>() * 99 / (100 * (a + b).max(1))
    };
    let items = |a: &[Value], b: &[Value]| {
        mean(
            &mut a.iter().zip(b).map(|(a, b)| likeness(a, b)),
            [a.len(), b.len()],
        )
    };
    match (expected, found) {
        (Value::Map(a), Value::Map(b)) => {
            let mut scores = a
                .entries()
                .iter()
                .filter_map(|(key, value)| Some(likeness(value, b.get(key)?)));
            let score = mean(&mut scores, [a.entries().len(), b.entries().len()]);
            let is_within = a
                .entries()
                .iter()
                .all(|(key, value)| b.get(key) == Some(value));
            if is_within { score.max(ALIKE) } else { score }
        }
        (Value::List(a), Value::List(b)) => items(a, b),
        (Value::Bag(a), Value::Bag(b)) => items(a.items(), b.items()),
        _ if expected == found => 100,
        // Long texts that start alike would look the same once they are cut short.
        (Value::String(a), Value::String(b))
            if a.len() > WIDTH && a.as_bytes().get(..LEAD) == b.as_bytes().get(..LEAD) =>
        {
            ALIKE
        }
        _ => 0,
    }
}

/// Two values as JSON, cut short in such a way that they still differ.
fn contrast(expected: &Value, found: &Value) -> [String; 2] {
    let [a, b] = [expected, found].map(|value| Json(value).to_string());
    if cut(&a) != cut(&b) {
        return [cut(&a), cut(&b)];
    }
    let common = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let from = a.floor_char_boundary(common.saturating_sub(LEAD));
    [a, b].map(|text| format!("…{}", cut(&text[from..])))
}

fn place(path: &Pointer) -> String {
    visible(&cut(&path.to_string()), false)
}

fn shown(value: &Value) -> String {
    visible(&brief(value), false)
}

fn visible(text: &str, spell_out_all: bool) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if spell_out_all && !c.is_ascii() && c != '…' {
            shown += &code_point(c);
        } else {
            push_visible(&mut shown, c);
        }
    }
    shown
}

/// A value as JSON, cut short.
pub(super) fn brief(value: &Value) -> String {
    cut(&Json(value).to_string())
}

fn cut(text: &str) -> String {
    if text.len() <= WIDTH {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(WIDTH)])
}

struct Json<'v>(&'v Value);

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |text: &str| serde_json::Value::from(text);
        let comma = |index| if index == 0 { "" } else { ", " };
        let items = match self.0 {
            Value::Boolean(boolean) => return write!(f, "{boolean}"),
            Value::Number(number) => return write!(f, "{number}"),
            Value::String(text) => return write!(f, "{}", quoted(text)),
            Value::Map(map) => {
                f.write_char('{')?;
                for (index, (key, value)) in map.entries().iter().enumerate() {
                    write!(f, "{}{}: {}", comma(index), quoted(key), Json(value))?;
                }
                return f.write_char('}');
            }
            Value::List(items) => items,
            Value::Bag(bag) => bag.items(),
            _ => return f.write_str("null"),
        };
        f.write_char('[')?;
        for (index, item) in items.iter().enumerate() {
            write!(f, "{}{}", comma(index), Json(item))?;
        }
        f.write_char(']')
    }
}
