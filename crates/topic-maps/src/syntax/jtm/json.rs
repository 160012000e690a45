//! The JSON layer: serde_json, with positions in the document and arrays read an element at a time.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;

use foldhash::HashSet;
use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::messages::{HALF_A_PAIR, Message, Reread};
use crate::syntax::Limits;
use crate::syntax::document::Document;
use base::ahead::for_each_ahead;
use base::chars::SPACE;
use base::fault::{Fault, Position, Result, quoted};

pub(super) type Raw<'a> = &'a RawValue;

/// A struct that must be written as an object: serde alone would also take an array.
pub(super) struct Object<T>(pub(super) T);

/// The members of an object, which may have any names but not the same twice.
pub(super) struct Members<'a> {
    document: &'a Document<'a>,
    pub(super) at: Position,
    pub(super) list: Vec<Member<'a>>,
}

pub(super) struct Member<'a> {
    pub(super) at: Position,
    pub(super) name: Cow<'a, str>,
    pub(super) value: Raw<'a>,
}

impl<'a> Members<'a> {
    /// `json` is a part of the document, and is checked to be well-formed.
    pub(super) fn of(json: &'a str, document: &'a Document<'a>) -> Result<Self> {
        let Pairs(pairs) = parse(json, document)?;
        let (mut list, mut names) = (Vec::new(), HashSet::default());
        for (name, value) in pairs {
            let (at, name) = string(name, document)?;
            if !names.insert(name.clone()) {
                return Err(at.syntax(format!("duplicate member {}", quoted(&name))));
            }
            list.push(Member { at, name, value });
        }
        let at = document.position_of(json.trim_start_matches(SPACE));
        Ok(Self { document, at, list })
    }

    pub(super) fn take(&mut self, name: &str) -> Option<Member<'a>> {
        let found = self.list.iter().position(|member| member.name == name)?;
        Some(self.list.remove(found))
    }

    /// The same for a member that need not be there, and counts as absent if it is `null`.
    pub(super) fn take_optional(&mut self, name: &str) -> Option<Member<'a>> {
        self.take(name)
            .filter(|member| member.value.get() != "null")
    }

    pub(super) fn take_string(&mut self, name: &str) -> Result<(Position, Cow<'a, str>)> {
        let member = self.take(name);
        let member = member.ok_or_else(|| self.at.syntax(format!("missing member `{name}`")))?;
        string(member.value, self.document)
    }

    /// The members that have not been taken, as a `T`.
    pub(super) fn rest<T: Deserialize<'a>>(self) -> Result<T> {
        let current = Cell::new(None);
        let pairs = self.list.iter().map(|member| {
            current.set(Some(member));
            (member.name.clone(), member.value)
        });
        // A mistake that is found after the last member belongs to the object as a whole.
        let end = std::iter::from_fn(|| current.take().and(None));
        T::deserialize(MapDeserializer::new(pairs.chain(end))).map_err(
            |error: serde_json::Error| {
                let at = match current.get() {
                    Some(member) if error.line() > 0 => {
                        position(&error, member.value.get(), self.document)
                    }
                    Some(member) => member.at,
                    None => self.at,
                };
                let pairs = self
                    .list
                    .iter()
                    .map(|member| (&*member.name, Reread(member.value.get())));
                match T::deserialize(MapDeserializer::new(pairs)) {
                    Err(Message(message)) => at.syntax(message),
                    Ok(_) => at.syntax(error.to_string()),
                }
            },
        )
    }
}

/// Calls `add` with the position and the value of each object in `array`.
pub(super) fn for_each<'a, T: Deserialize<'a> + Send>(
    array: Raw<'a>,
    document: &'a Document<'a>,
    limits: Limits,
    mut add: impl FnMut(Position, &T) -> Result<()>,
) -> Result<()> {
    let mut rest =
        (array.get().strip_prefix('[')).ok_or_else(|| wrong_type("an array", array, document))?;
    let elements = std::iter::from_fn(move || {
        // The array is known to be well-formed.
        let json = rest.trim_start_matches([' ', '\t', '\r', '\n', ',']);
        let mut values = serde_json::Deserializer::from_str(json).into_iter::<Object<T>>();
        let value = values.next().filter(|_| !json.starts_with(']'))?;
        rest = if value.is_ok() {
            &json[values.byte_offset()..]
        } else {
            ""
        };
        let value = value.map_err(|error| fault::<Object<T>>(&error, json, document));
        Some(value.map(|Object(value)| (document.position_of(json), value)))
    });
    for_each_ahead(array.get().len(), limits, elements, |(at, value)| {
        add(*at, value)
    })
}

/// `json` is a part of the document.
pub(super) fn parse<'a, T: Deserialize<'a>>(json: &'a str, document: &Document<'_>) -> Result<T> {
    serde_json::from_str(json).map_err(|error| fault::<T>(&error, json, document))
}

#[inline]
pub(super) fn string<'a>(
    raw: Raw<'a>,
    document: &Document<'_>,
) -> Result<(Position, Cow<'a, str>)> {
    let (json, at) = (raw.get(), document.position_of(raw.get()));
    match json
        .strip_prefix('"')
        .and_then(|json| json.strip_suffix('"'))
    {
        Some(text) if memchr::memchr(b'\\', text.as_bytes()).is_none() => Ok((at, text.into())),
        // The escapes are known to be well-formed, but a surrogate may still lack its partner.
        Some(_) => match serde_json::from_str::<String>(json) {
            Ok(text) => Ok((at, text.into())),
            Err(_) => Err(at.syntax(HALF_A_PAIR)),
        },
        None => Err(wrong_type("a string", raw, document)),
    }
}

/// Fails if the document is nested too deeply. Valid JTM has only a few levels and reading does not
/// recurse further, so this is called only after another fault, to name the limit as other syntaxes
/// do.
pub(super) fn check_depth(document: &Document<'_>, limits: Limits) -> Result<()> {
    let (mut depth, mut in_string) = (0_usize, false);
    let mut bytes = document.text.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match (in_string, byte) {
            (_, b'"') => in_string = !in_string,
            (true, b'\\') => drop(bytes.next()),
            (false, b'[' | b'{') => {
                depth += 1;
                limits.check_depth(depth, "arrays and objects", document.at(offset))?;
            }
            (false, b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

/// The names, as they are written, of the members of well-formed `json` that are `null`.
pub(super) fn null_members(json: &str) -> impl Iterator<Item = &str> {
    // Most documents hold no `null` at all, which is quick to see.
    let mut rest = memchr::memmem::find(json.as_bytes(), b"null").map_or("", |_| json);
    let strings = std::iter::from_fn(move || {
        rest = &rest[rest.find('"')?..];
        let mut length = 1;
        loop {
            length += memchr::memchr2(b'"', b'\\', rest.as_bytes().get(length..)?)? + 1;
            match rest.as_bytes()[length - 1] {
                b'"' => break,
                _ => length += 1,
            }
        }
        let string;
        (string, rest) = rest.split_at(length);
        Some((string, rest))
    });
    strings.filter_map(|(string, after)| {
        let value = after
            .trim_ascii_start()
            .strip_prefix(':')?
            .trim_ascii_start();
        value.starts_with("null").then_some(string)
    })
}

#[cold]
fn wrong_type(expected: &str, found: Raw<'_>, document: &Document<'_>) -> Fault {
    let message = format!("expected {expected}, found {}", quoted(found.get()));
    document.position_of(found.get()).syntax(message)
}

/// The fault for an `error` in reading a `T` from `json`, which is a part of the document.
#[cold]
fn fault<'a, T: Deserialize<'a>>(
    error: &serde_json::Error,
    json: &'a str,
    document: &Document<'_>,
) -> Fault {
    let at = position(error, json, document);
    match T::deserialize(Reread(json.trim_start_matches(SPACE))) {
        Err(Message(message)) => at.syntax(message),
        Ok(_) => at.syntax("text follows the end of the document"),
    }
}

/// serde_json counts lines and columns from the start of `json`, which is a part of the document.
fn position(error: &serde_json::Error, json: &str, document: &Document<'_>) -> Position {
    let lines = json
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1));
    let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    document.position_of(json).plus(offset)
}

struct ObjectVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ObjectVisitor<T> {
    type Value = Object<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> std::result::Result<Object<T>, A::Error> {
        T::deserialize(MapAccessDeserializer::new(members)).map(Object)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> std::result::Result<Self, D::Error> {
        json.deserialize_map(ObjectVisitor(PhantomData))
    }
}

/// The names and values of an object as they are written, with any repeats.
pub(super) struct Pairs<'a>(pub(super) Vec<(Raw<'a>, Raw<'a>)>);

impl<'de> Visitor<'de> for Pairs<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(
        mut self,
        mut members: A,
    ) -> std::result::Result<Self, A::Error> {
        while let Some(pair) = members.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Pairs<'de> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> std::result::Result<Self, D::Error> {
        json.deserialize_map(Self(Vec::new()))
    }
}
