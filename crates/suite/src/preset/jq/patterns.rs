//! Regular expressions.
//!
//! jaq's own are compiled anew for each call, lack Unicode's classes, and leave out a group that
//! matched nothing, so that the later ones change their numbers.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use jaq_core::native::bome;
use jaq_core::{Cv, ValXs};
use jaq_std::ValT as _;
use regex::{Captures, Match, Regex, RegexBuilder};

use super::functions::Row;
use super::meter;
use super::program::Data;
use super::value::{Error, Outcome, Value, text};

pub(super) const NATIVES: &[Row] = &[
    ("test", 2, |call| search(call, |it| it.is_found().into())),
    ("_matches", 2, |call| search(call, |it| it.matches())),
    ("_pieces", 2, |call| search(call, |it| it.pieces())),
];

const STEPS_TO_COMPILE: usize = 20_000;
const MOST_KEPT: usize = 64;

/// The expressions that have been compiled, by their text and flags.
#[derive(Default)]
pub(super) struct Patterns(RefCell<HashMap<(String, String), Rc<Regex>>>);

struct Search<'a> {
    regex: &'a Regex,
    flags: &'a str,
    original: &'a [u8],
    /// The same, with stand-ins of the same length for what Unicode cannot hold.
    text: &'a str,
}

fn search<'a>(
    (mut context, input): Cv<'a, Data>,
    report: fn(&Search<'_>) -> Value,
) -> ValXs<'a, Value> {
    let (flags, pattern) = (context.pop_var(), context.pop_var());
    let run = || {
        let flags = if flags.is_null() { "" } else { flags.as_str()? };
        let regex = context.data().patterns.get(pattern.as_str()?, flags)?;
        let original = input.try_as_bytes()?;
        meter::spend(original.len() / 64);
        Ok(report(&Search {
            regex: &regex,
            flags,
            original,
            text: &with_stand_ins(original),
        }))
    };
    bome(run())
}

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
    fn get(&self, pattern: &str, flags: &str) -> Outcome<Rc<Regex>> {
        meter::spend_on_bytes(pattern.len() + flags.len());
        let (mut known, key) = (self.0.borrow_mut(), (pattern.to_owned(), flags.to_owned()));
        if let Some(regex) = known.get(&key) {
            return Ok(Rc::clone(regex));
        }
        meter::spend(STEPS_TO_COMPILE + pattern.len());
        if known.len() == MOST_KEPT {
            known.clear();
        }
        let regex = Rc::new(compile(pattern, flags)?);
        known.insert(key, Rc::clone(&regex));
        Ok(regex)
    }
}

fn compile(pattern: &str, flags: &str) -> Outcome<Regex> {
    let mut builder = RegexBuilder::new(pattern);
    for flag in flags.chars() {
        match flag {
            'g' | 'n' => &mut builder,
            'i' => builder.case_insensitive(true),
            'x' => builder.ignore_whitespace(true),
            'm' => builder.multi_line(true),
            's' => builder.dot_matches_new_line(true),
            'p' => builder.multi_line(true).dot_matches_new_line(true),
            _ => {
                let message =
                    format!("there is no flag `{flag}`; there are g, i, x, n, m, s and p");
                return Err(Error::str(message));
            }
        };
    }
    builder.build().map_err(|error| {
        // The lines before the last repeat the pattern.
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default();
        let cause = cause.trim_start_matches("error: ");
        Error::str(format_args!("in the regular expression: {cause}"))
    })
}

impl Search<'_> {
    fn is_found(&self) -> bool {
        match self.flags.contains('n') {
            true => self.found().next().is_some(),
            false => self.regex.is_match(self.text),
        }
    }

    fn found(&self) -> impl Iterator<Item = Captures<'_>> {
        let most = if self.flags.contains('g') {
            usize::MAX
        } else {
            1
        };
        let skips_empty = self.flags.contains('n');
        let all = self.regex.captures_iter(self.text);
        all.inspect(|groups| meter::spend(groups.len()))
            .filter(move |groups| !skips_empty || !groups[0].is_empty())
            .take(most)
    }

    fn string(&self, group: Option<Match<'_>>) -> Value {
        group.map_or(Value::Null, |it| Value::text(&self.original[it.range()]))
    }

    /// An object for each match, as jq's `match` gives it.
    fn matches(&self) -> Value {
        // `offset` counts the code points before the byte `counted`.
        let (mut counted, mut offset) = (0, 0);
        let matches = self.found().map(|groups| {
            let whole = groups.get_match();
            offset += text::length(&self.original[counted..whole.start()]);
            counted = whole.start();
            let facts = |group: Option<Match<'_>>| {
                let before = group.map(|it| text::length(&self.original[counted..it.start()]));
                let length = group.map_or(0, |it| text::length(it.as_str().as_bytes()));
                [
                    (
                        "offset",
                        before.map_or(Value::from(-1_isize), |it| (offset + it).into()),
                    ),
                    ("length", length.into()),
                    ("string", self.string(group)),
                ]
            };
            let mut captures = Vec::new();
            for (group, name) in groups.iter().zip(self.regex.capture_names()).skip(1) {
                let name = ("name", name.map_or(Value::Null, Value::text));
                captures.push(Value::object(facts(group).into_iter().chain([name])));
            }
            let captures = ("captures", Value::from_iter(captures));
            Value::object(facts(Some(whole)).into_iter().chain([captures]))
        });
        matches.collect()
    }

    /// The text between the matches, and in the place of each match an object of its named groups.
    fn pieces(&self) -> Value {
        let (mut pieces, mut start) = (Vec::new(), 0);
        for groups in self.found() {
            let whole = groups.get_match();
            pieces.push(Value::text(&self.original[start..whole.start()]));
            let names = self.regex.capture_names().flatten();
            pieces.push(Value::object(
                names.map(|it| (it, self.string(groups.name(it)))),
            ));
            start = whole.end();
        }
        pieces.push(Value::text(&self.original[start..]));
        Value::from_iter(pieces)
    }
}
