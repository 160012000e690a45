//! Saying by path how one value differs from another.

use std::cmp::Ordering;
use std::fmt::{self, Write};

use canon::value::{Map, Value};
use unicode_normalization::UnicodeNormalization;

use super::pointer::{Pointer, Step};
use super::read_xml;
use base::byte_diff::{code_point, push_visible};
use base::text;

const MOST_LINES: usize = 30;
/// How many bytes of a value are shown.
const WIDTH: usize = 160;
/// How much of two long texts is shown before the place where they part.
const LEAD: usize = 30;
/// How many rows are tried as the partner of a row that differs.
const WINDOW: usize = 100;
/// From this [`likeness`] on, two rows are more likely one row with a mistake than two rows.
const ALIKE: usize = 52;

/// How `output` differs from `baseline`, or `None` unless they are two different canonical values.
pub fn explain(baseline: &[u8], output: &[u8]) -> Option<Vec<String>> {
    let lines = differences(&read_xml(baseline)?, &read_xml(output)?);
    (!lines.is_empty()).then_some(lines)
}

/// A line for each of the first differences, safe to print; none if the values are equal.
pub fn differences(expected: &Value, found: &Value) -> Vec<String> {
    let mut report = Report::default();
    report.values(&Pointer::default(), expected, found);
    if report.left_out > 0 {
        report.lines.push(format!(
            "and {}",
            text::counted(report.left_out, "more difference")
        ));
    }
    report.lines
}

#[derive(Default)]
struct Report {
    lines: Vec<String>,
    left_out: usize,
}

/// An item with its index.
type Row<'v> = (usize, &'v Value);

impl Report {
    fn values(&mut self, path: &Pointer, expected: &Value, found: &Value) {
        match (expected, found) {
            _ if expected == found => {}
            (Value::Map(expected), Value::Map(found)) => self.maps(path, expected, found),
            (Value::List(expected), Value::List(found)) => self.lists(path, expected, found),
            (Value::Bag(expected), Value::Bag(found)) => self.bags(path, expected.items(), found.items()),
            (Value::Bag(_), Value::List(_)) | (Value::List(_), Value::Bag(_)) => self.say(path, || {
                "one side is ordered and the other unordered; was the baseline written with another `unordered`?".to_owned()
            }),
            _ => self.say(path, || contrast(expected, found)),
        }
    }

    fn maps(&mut self, path: &Pointer, expected: &Map, found: &Map) {
        for (key, value) in expected.entries() {
            let path = path.then(Step::name(key));
            match found.get(key) {
                Some(other) => self.values(&path, value, other),
                None => self.say(&path, || format!("missing; expected {}", brief(value))),
            }
        }
        for (key, value) in found.entries() {
            if expected.get(key).is_none() {
                self.say(&path.then(Step::name(key)), || {
                    format!("not expected; found {}", brief(value))
                });
            }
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
            self.say(path, || "the same rows in another order".to_owned());
            return self.say(&at(first), || contrast(&expected[first], &found[first]));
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
                None => self.say(&at(index), || format!("missing row {}", brief(row))),
            }
        }
        for (index, row) in extra.into_iter().rev() {
            self.say(&at(index), || format!("extra row {}", brief(row)));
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
                    self.say(path, || format!("a row differs from {}", brief(row)));
                    self.values(&path.then(Step::Each), row, other);
                }
                None => self.say(path, || format!("missing row {}", brief(row))),
            }
        }
        for (_, row) in extra.into_iter().rev() {
            self.say(path, || format!("extra row {}", brief(row)));
        }
    }

    fn count(&mut self, path: &Pointer, expected: &[Value], found: &[Value]) {
        if expected.len() != found.len() {
            self.say(path, || {
                format!(
                    "expected {}, found {}",
                    text::counted(expected.len(), "row"),
                    found.len()
                )
            });
        }
    }

    fn say(&mut self, path: &Pointer, what: impl FnOnce() -> String) {
        if self.lines.len() < MOST_LINES {
            let line = format!("{}: {}", cut(&path.to_string()), what());
            let mut shown = String::new();
            line.chars().for_each(|c| push_visible(&mut shown, c));
            self.lines.push(shown);
        } else {
            self.left_out += 1;
        }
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

fn contrast(expected: &Value, found: &Value) -> String {
    let (mut left, mut right) = (brief(expected), brief(found));
    if left == right {
        let (a, b) = (Json(expected).to_string(), Json(found).to_string());
        let common = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
        let from = a.floor_char_boundary(common.saturating_sub(LEAD));
        [left, right] = [a, b].map(|text| format!("…{}", cut(&text[from..])));
    }
    if let (Value::String(a), Value::String(b)) = (expected, found)
        && a.nfc().eq(b.nfc())
    {
        let spell = |c: char| {
            if c.is_ascii() || c == '…' {
                c.to_string()
            } else {
                code_point(c)
            }
        };
        let [left, right] = [left, right].map(|text| String::from_iter(text.chars().map(spell)));
        return format!("expected {left}, found {right}: the same text in another Unicode form");
    }
    format!("expected {left}, found {right}")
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
