//! Saying by path how one value differs from another.

use std::collections::hash_map::Entry;
use std::fmt::{self, Write};

use foldhash::HashMap;

use super::kind::{Kind, Type};
use super::packed::{Items, Map, Value};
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
pub(super) fn differences(
    expected: &Value<'_>,
    found: &Value<'_>,
    limit: usize,
) -> Differences<Kind> {
    let mut report = Report(Differences::new(limit));
    report.values(&Pointer::default(), expected, found);
    report.0
}

struct Report(Differences<Kind>);

impl Report {
    fn values(&mut self, path: &Pointer, expected: &Value<'_>, found: &Value<'_>) {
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
            (Value::Bag(expected), Value::Bag(found)) => self.bags(path, expected, found),
            (Value::Bag(_), Value::List(_)) | (Value::List(_), Value::Bag(_)) => {
                self.0
                    .add(Kind::OrderedAndUnordered, |it| it.at(place(path)));
            }
            _ => self.unequal(Kind::between(expected, found), path, expected, found),
        }
    }

    /// If the maps stand for scalars, all their differences are of the kind `as_scalars`.
    fn maps(
        &mut self,
        path: &Pointer,
        expected: &Map<'_>,
        found: &Map<'_>,
        as_scalars: Option<Kind>,
    ) {
        let mut missing = HashMap::default();
        for (key, value) in expected.entries() {
            let other = found.get(key);
            if other.as_ref() == Some(&value) {
                continue;
            }
            let path = path.then(Step::name(key));
            match (other, as_scalars) {
                (Some(other), Some(kind)) => self.unequal(kind, &path, &value, &other),
                (Some(other), None) => self.values(&path, &value, &other),
                (None, _) => {
                    self.missing(as_scalars.unwrap_or(Kind::MissingMember), &path, &value);
                    missing.insert(value, key);
                }
            }
        }
        for (key, value) in found.entries() {
            if expected.get(key).is_some() {
                continue;
            }
            if let Some(right_key) = missing.get(&value) {
                self.0.suspect(match Spelling::between(right_key, key) {
                    Some(Spelling::UnicodeForm) => Kind::UnicodeForm,
                    _ => Kind::Key,
                });
            }
            let path = path.then(Step::name(key));
            self.extra(as_scalars.unwrap_or(Kind::ExtraMember), &path, &value);
        }
    }

    fn lists(&mut self, path: &Pointer, expected: &Items<'_>, found: &Items<'_>) {
        let (missing, mut extra) = unmatched(expected, found);
        let at = |index: usize| path.then(Step::name(&index));
        if missing.is_empty() && extra.is_empty() {
            let first = expected
                .iter()
                .zip(found.iter())
                .take_while(|(a, b)| a == b)
                .count();
            self.0.remark(Kind::Order, |it| it.at(place(path)));
            return self.unequal(
                Kind::Order,
                &at(first),
                &expected.at(first),
                &found.at(first),
            );
        }
        let same_length = expected.len() == found.len();
        self.count(path, expected, found);
        let is_only_pair = missing.len() == 1 && extra.len() == 1;
        extra.reverse();
        for index in missing {
            let row = expected.at(index);
            let in_place = extra
                .binary_search_by(|other| index.cmp(other))
                .ok()
                .filter(|_| same_length);
            let partner = match in_place {
                Some(at) => Some(extra.remove(at)),
                None => take_partner(&mut extra, found, &row, is_only_pair),
            };
            match partner {
                Some(other) => self.values(&at(index), &row, &found.at(other)),
                None => self.missing(Kind::MissingRow, &at(index), &row),
            }
        }
        for index in extra.into_iter().rev() {
            self.extra(Kind::ExtraRow, &at(index), &found.at(index));
        }
    }

    fn bags(&mut self, path: &Pointer, expected: &Items<'_>, found: &Items<'_>) {
        let (missing, mut extra) = unmatched(expected, found);
        self.count(path, expected, found);
        let is_only_pair = missing.len() == 1 && extra.len() == 1;
        extra.reverse();
        for index in missing {
            let row = expected.at(index);
            match take_partner(&mut extra, found, &row, is_only_pair) {
                Some(other) => {
                    self.0.remark(Kind::ChangedRow, |it| {
                        it.at(place(path)).expected(shown(&row))
                    });
                    self.values(&path.then(Step::Each), &row, &found.at(other));
                }
                None => self.missing(Kind::MissingRow, path, &row),
            }
        }
        for index in extra.into_iter().rev() {
            self.extra(Kind::ExtraRow, path, &found.at(index));
        }
    }

    fn count(&mut self, path: &Pointer, expected: &Items<'_>, found: &Items<'_>) {
        if expected.len() != found.len() {
            self.0.remark(Kind::RowCount, |it| {
                it.at(place(path))
                    .expected(text::counted(expected.len(), "row"))
                    .found(found.len())
            });
        }
    }

    fn missing(&mut self, kind: Kind, path: &Pointer, value: &Value<'_>) {
        self.0
            .add(kind, |it| it.at(place(path)).expected(shown(value)));
    }

    fn extra(&mut self, kind: Kind, path: &Pointer, value: &Value<'_>) {
        self.0
            .add(kind, |it| it.at(place(path)).found(shown(value)));
    }

    fn unequal(&mut self, kind: Kind, path: &Pointer, expected: &Value<'_>, found: &Value<'_>) {
        self.0.add(kind, |it| {
            let [expected, found] =
                contrast(expected, found).map(|text| visible(&text, kind == Kind::UnicodeForm));
            it.at(place(path)).expected(expected).found(found)
        });
    }
}

/// The indices of the rows of each side that the other lacks, repeats counted, in ascending order.
fn unmatched(expected: &Items<'_>, found: &Items<'_>) -> (Vec<usize>, Vec<usize>) {
    // How many times more often each row is expected than found. Both sides are read in step and a
    // row is forgotten once it is matched, so the table stays small if the rows have only shifted.
    let mut surplus = HashMap::<&str, isize>::default();
    let length = expected.len().max(found.len());
    for index in 0..length {
        for (row, change) in unequal_rows([expected, found], index) {
            match surplus.entry(row) {
                Entry::Occupied(count) if count.get() + change == 0 => _ = count.remove(),
                entry => *entry.or_default() += change,
            }
        }
    }
    // Of equal rows, the last ones are those that are left over.
    let (mut missing, mut extra) = (Vec::new(), Vec::new());
    for index in (0..length).rev() {
        for (row, change) in unequal_rows([expected, found], index) {
            if let Some(count) = surplus.get_mut(row).filter(|it| it.signum() == change) {
                *count -= change;
                if change > 0 { &mut missing } else { &mut extra }.push(index);
            }
        }
    }
    missing.reverse();
    extra.reverse();
    (missing, extra)
}

/// The expected row at `index` with 1, and the found one with -1. Equal rows in equal places are
/// set aside, so that a repeat is blamed where it stands.
fn unequal_rows<'v>(
    sides: [&'v Items<'_>; 2],
    index: usize,
) -> impl Iterator<Item = (&'v str, isize)> {
    let rows = sides.map(|rows| (index < rows.len()).then(|| rows.packed(index)));
    let rows = if rows[0] == rows[1] { [None; 2] } else { rows };
    let changes = rows.into_iter().zip([1, -1]);
    changes.filter_map(|(row, change)| Some((row?, change)))
}

/// Removes from the last of `extra` the index of the row of `found` that is most like `row`, if it
/// is like it enough.
fn take_partner(
    extra: &mut Vec<usize>,
    found: &Items<'_>,
    row: &Value<'_>,
    is_only_pair: bool,
) -> Option<usize> {
    let scores = (0..extra.len())
        .rev()
        .take(WINDOW)
        .map(|at| (likeness(row, &found.at(extra[at])), at));
    let (score, at) = scores.max()?;
    (score >= ALIKE || is_only_pair && score > 0).then(|| extra.remove(at))
}

/// From 0, for rows that have nothing in common, to 100.
fn likeness(expected: &Value<'_>, found: &Value<'_>) -> usize {
    // What only one side has counts half, so that a row with extra members is still that row.
    let mean = |sum: usize, [a, b]: [usize; 2]| 1 + 2 * sum * 99 / (100 * (a + b).max(1));
    match (expected, found) {
        (Value::Map(a), Value::Map(b)) => {
            let (mut sum, mut is_within) = (0, true);
            for (key, value) in a.entries() {
                let other = b.get(key);
                sum += other.as_ref().map_or(0, |other| likeness(&value, other));
                is_within &= other == Some(value);
            }
            let score = mean(sum, [a.len(), b.len()]);
            if is_within { score.max(ALIKE) } else { score }
        }
        (Value::List(a), Value::List(b)) | (Value::Bag(a), Value::Bag(b)) => {
            let scores = a.iter().zip(b.iter()).map(|(a, b)| likeness(&a, &b));
            mean(scores.sum(), [a.len(), b.len()])
        }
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
fn contrast(expected: &Value<'_>, found: &Value<'_>) -> [String; 2] {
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

fn shown(value: &Value<'_>) -> String {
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
pub(super) fn brief(value: &Value<'_>) -> String {
    cut(&Json(value).to_string())
}

fn cut(text: &str) -> String {
    if text.len() <= WIDTH {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(WIDTH)])
}

struct Json<'v>(&'v Value<'v>);

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |text: &str| serde_json::Value::from(text);
        let comma = |index| if index == 0 { "" } else { ", " };
        let items = match self.0 {
            Value::Boolean(boolean) => return write!(f, "{boolean}"),
            Value::Number(number) => return f.write_str(number.as_str()),
            Value::String(text) => return write!(f, "{}", quoted(text)),
            Value::Map(map) => {
                f.write_char('{')?;
                for (index, (key, value)) in map.entries().enumerate() {
                    write!(f, "{}{}: {}", comma(index), quoted(key), Json(&value))?;
                }
                return f.write_char('}');
            }
            Value::List(items) | Value::Bag(items) => items,
            Value::Null => return f.write_str("null"),
        };
        f.write_char('[')?;
        for (index, item) in items.iter().enumerate() {
            write!(f, "{}{}", comma(index), Json(&item))?;
        }
        f.write_char(']')
    }
}
