//! Regular expressions.
//!
//! jaq's own are compiled anew for each call, lack look-around and Unicode's classes, and leave out a group that
//! matched nothing, so that the later ones change their numbers.

mod matching;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use jaq_core::native::bome;
use jaq_core::{Cv, ValXs};
use jaq_std::ValT as _;

use self::matching::{Groups, Pattern};
use super::functions::Row;
use super::meter;
use super::program::Data;
use super::value::{Outcome, Value, text};

pub(super) const NATIVES: &[Row] = &[
    ("test", 2, |call| {
        search(call, |it| (!it.found.is_empty()).into())
    }),
    ("_strings", 2, |call| search(call, |it| it.strings())),
    ("_matches", 2, |call| search(call, |it| it.matches())),
    ("_pieces", 2, |call| search(call, |it| it.pieces())),
];

const STEPS_TO_COMPILE: usize = 20_000;
const MOST_KEPT: usize = 64;

/// The expressions that have been compiled, by their text and flags.
#[derive(Default)]
pub(super) struct Patterns(RefCell<HashMap<(String, String), Arc<Pattern>>>);

struct Search<'a> {
    pattern: &'a Pattern,
    text: &'a [u8],
    found: Vec<Groups>,
}

fn search<'a>(
    (mut context, input): Cv<'a, Data>,
    report: fn(&Search<'_>) -> Value,
) -> ValXs<'a, Value> {
    let (flags, pattern) = (context.pop_var(), context.pop_var());
    let run = || {
        let flags = if flags.is_null() { "" } else { flags.as_str()? };
        let pattern = context.data().patterns.get(pattern.as_str()?, flags)?;
        let text = input.try_as_bytes()?;
        meter::spend(text.len() / 64);
        Ok(report(&Search {
            pattern: &pattern,
            text,
            found: pattern.find_in(&with_stand_ins(text)),
        }))
    };
    bome(run())
}

/// The same text, with stand-ins of the same length for what Unicode cannot hold.
fn with_stand_ins(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    meter::spend(bytes.len() / 8);
    let characters = text::code_points(bytes).map(|(_, code)| match code {
        ..0 => '\u{1A}',
        _ => char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
    });
    Cow::Owned(characters.collect())
}

impl Patterns {
    fn get(&self, pattern: &str, flags: &str) -> Outcome<Arc<Pattern>> {
        meter::spend_on_bytes(pattern.len() + flags.len());
        let (mut known, key) = (self.0.borrow_mut(), (pattern.to_owned(), flags.to_owned()));
        if let Some(compiled) = known.get(&key) {
            return Ok(Arc::clone(compiled));
        }
        meter::spend(STEPS_TO_COMPILE + pattern.len());
        if known.len() == MOST_KEPT {
            known.clear();
        }
        let compiled = Arc::new(Pattern::compile(pattern, flags)?);
        known.insert(key, Arc::clone(&compiled));
        Ok(compiled)
    }
}

impl Search<'_> {
    fn string(&self, group: &Option<Range<usize>>) -> Value {
        match group {
            Some(range) => Value::text(&self.text[range.clone()]),
            None => Value::Null,
        }
    }

    /// For each match its text, or an array of its groups if there are any, as jq's `scan` gives it.
    fn strings(&self) -> Value {
        let strings = self.found.iter().map(|groups| match &groups.inner[..] {
            [] => Value::text(&self.text[groups.whole.clone()]),
            inner => inner.iter().map(|it| self.string(it)).collect(),
        });
        strings.collect()
    }

    /// An object for each match, as jq's `match` gives it.
    fn matches(&self) -> Value {
        let mut offsets = Offsets::default();
        let mut facts = |group: &Option<Range<usize>>| {
            let (offset, length) = match group {
                Some(range) => (
                    offsets.of(range.start, self.text).into(),
                    text::length(&self.text[range.clone()]),
                ),
                None => (Value::from(-1_isize), 0),
            };
            let string = self.string(group);
            [
                ("offset", offset),
                ("length", length.into()),
                ("string", string),
            ]
        };
        let mut matches = Vec::new();
        for groups in &self.found {
            let whole = facts(&Some(groups.whole.clone()));
            let mut captures = Vec::new();
            for (group, name) in groups.inner.iter().zip(self.pattern.names()) {
                let name = ("name", name.map_or(Value::Null, Value::text));
                captures.push(Value::object(facts(group).into_iter().chain([name])));
            }
            let captures = ("captures", Value::from_iter(captures));
            matches.push(Value::object(whole.into_iter().chain([captures])));
        }
        Value::from_iter(matches)
    }

    /// The text between the matches, and in the place of each match an object of its named groups.
    fn pieces(&self) -> Value {
        let (mut pieces, mut start) = (Vec::new(), 0);
        for groups in &self.found {
            // With `\K` inside a look-around, a match can start before the last one has ended.
            pieces.push(Value::text(
                &self.text[start..groups.whole.start.max(start)],
            ));
            let named = self.pattern.names().zip(&groups.inner);
            pieces.push(Value::object(
                named.filter_map(|(name, group)| Some((name?, self.string(group)))),
            ));
            start = groups.whole.end;
        }
        pieces.push(Value::text(&self.text[start..]));
        Value::from_iter(pieces)
    }
}

/// Turns offsets in bytes into offsets in code points. It counts from the last one, which is near.
#[derive(Default)]
struct Offsets {
    byte: usize,
    code_point: usize,
}

impl Offsets {
    fn of(&mut self, byte: usize, text: &[u8]) -> usize {
        if byte >= self.byte {
            self.code_point += text::length(&text[self.byte..byte]);
        } else {
            self.code_point -= text::length(&text[byte..self.byte]);
        }
        self.byte = byte;
        self.code_point
    }
}
