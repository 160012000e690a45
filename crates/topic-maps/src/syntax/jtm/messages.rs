//! The messages for mistakes in JSON.
//!
//! serde_json decides whether there is a mistake, and says where. It promises nothing about the
//! text of its errors, so JSON that it has refused is read again here to say what is wrong.

use std::fmt::Display;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::json::{Pairs, Raw};
use base::chars::SPACE;

pub(super) const HALF_A_PAIR: &str =
    "this string holds half of a surrogate pair, which is no character";

/// An error in JSON's words: members and arrays, where serde has fields and sequences.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Message(pub(super) String);

type Result<T> = std::result::Result<T, Message>;

impl de::Error for Message {
    fn custom<T: Display>(message: T) -> Self {
        Self(message.to_string())
    }

    fn missing_field(name: &'static str) -> Self {
        Self(format!("missing member `{name}`"))
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self(format!("duplicate member `{name}`"))
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        let known = known.join("`, `");
        Self(format!(
            "unknown member `{name}`, expected one of `{known}`"
        ))
    }
}

/// A slow deserializer whose errors are [`Message`]s. It reads the value that its text starts with.
pub(super) struct Reread<'a>(pub(super) &'a str);

impl<'a> Reread<'a> {
    fn parse<T: Deserialize<'a>>(&self) -> Result<T> {
        first_value(self.0).map_err(|error| Message(malformation(self.0, error.is_eof())))
    }

    fn wrong_type(&self, expected: &str) -> Message {
        let found = match self.0.bytes().next() {
            Some(b'[') => "an array, but".to_owned(),
            Some(b'{') => "an object, but".to_owned(),
            _ => match self.parse() {
                Ok(Value::Bool(value)) => format!("boolean `{value}`,"),
                Ok(Value::Number(value)) if value.is_f64() => format!("floating point `{value}`,"),
                Ok(Value::Number(value)) => format!("integer `{value}`,"),
                Ok(Value::String(value)) => format!("string {value:?},"),
                Ok(null) => format!("{null},"),
                Err(message) => return message,
            },
        };
        Message(format!("found {found} expected {expected}"))
    }
}

impl<'a> Deserializer<'a> for Reread<'a> {
    type Error = Message;

    /// Only the names of members are read this way, since values stay raw.
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_string(self.parse()?)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if self.0.starts_with("null") {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    /// Raw values are read this way, and only serde_json can make them.
    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        let mut json = serde_json::Deserializer::from_str(self.0);
        json.deserialize_newtype_struct(name, visitor)
            .map_err(de::Error::custom)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if !self.0.starts_with('[') {
            return Err(self.wrong_type("an array"));
        }
        let elements = self.parse::<Vec<Raw<'a>>>()?.into_iter();
        visitor.visit_seq(SeqDeserializer::new(elements.map(|raw| Self(raw.get()))))
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if !self.0.starts_with('{') {
            return Err(self.wrong_type("an object"));
        }
        let pairs = self.parse::<Pairs<'a>>()?.0.into_iter();
        let pairs = pairs.map(|(name, value)| (Self(name.get()), Self(value.get())));
        visitor.visit_map(MapDeserializer::new(pairs))
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf
        unit unit_struct tuple tuple_struct struct enum identifier ignored_any
    }
}

impl<'a> IntoDeserializer<'a, Message> for Reread<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn first_value<'a, T: Deserialize<'a>>(json: &'a str) -> serde_json::Result<T> {
    T::deserialize(&mut serde_json::Deserializer::from_str(json))
}

/// What JSON's grammar allows next.
enum Next {
    Value,
    Name,
    Colon,
    CommaOrEnd,
}

/// Follows the brackets and punctuation of `json` to the first mistake, and names it.
fn malformation(mut json: &str, is_cut_off: bool) -> String {
    let ends_in = |what: &str| format!("the document ends too soon, in {what}");
    // These are the brackets that are open, and the first byte of the last token.
    let (mut open, mut last) = (Vec::new(), None);
    let mut next = Next::Value;
    let message = loop {
        json = json.trim_start_matches(SPACE);
        let (byte, mut length) = (json.bytes().next(), 1);
        let may_close = matches!(next, Next::CommaOrEnd) || matches!(last, Some(b'[' | b'{'));
        next = match (next, byte, open.last()) {
            (_, Some(b']'), Some(b'[')) | (_, Some(b'}'), Some(b'{')) if may_close => {
                open.pop();
                Next::CommaOrEnd
            }
            // The value is well-formed, so it is a string or a number that could not be decoded.
            (Next::CommaOrEnd, _, None) if last == Some(b'"') => break HALF_A_PAIR,
            (Next::CommaOrEnd, _, None) => break "number out of range",
            (Next::Value, None, _) if !may_close => return ends_in("a value"),
            (Next::Name, None, _) if !may_close && open.len() == 1 => return ends_in("a value"),
            (_, None, Some(b'[')) => return ends_in("a list"),
            (_, None, _) => return ends_in("an object"),
            (Next::CommaOrEnd, Some(b','), Some(b'[')) => Next::Value,
            (Next::CommaOrEnd, _, Some(b'[')) => break "expected `,` or `]`",
            (Next::CommaOrEnd, Some(b','), _) => Next::Name,
            (Next::CommaOrEnd, ..) => break "expected `,` or `}`",
            (Next::Colon, Some(b':'), _) => Next::Value,
            (Next::Colon, ..) => break "expected `:`",
            (Next::Name, Some(b'}'), _) if open.len() == 1 => break "trailing comma",
            (Next::Name, Some(byte), _) if byte != b'"' => break "key must be a string",
            (_, Some(bracket @ (b'[' | b'{')), _) => {
                open.push(bracket);
                if bracket == b'[' {
                    Next::Value
                } else {
                    Next::Name
                }
            }
            (next, Some(byte), _) => {
                length = match (first_value::<Raw<'_>>(json), byte) {
                    (Ok(scalar), _) => scalar.get().len(),
                    (_, b'"') if is_cut_off => return ends_in("a string"),
                    _ if is_cut_off => return ends_in("a value"),
                    (_, b'"') => break malformed_string(json),
                    (_, b'-' | b'0'..=b'9') => break "invalid number",
                    (_, b't' | b'f' | b'n') => break "expected ident",
                    _ => break "expected value",
                };
                if matches!(next, Next::Name) {
                    Next::Colon
                } else {
                    Next::CommaOrEnd
                }
            }
        };
        (last, json) = (byte, &json[length..]);
    };
    message.to_owned()
}

/// If the string is correct up to its first control character, then that is the mistake.
fn malformed_string(json: &str) -> &'static str {
    let start = json.split(|c| c < ' ').next().unwrap_or(json);
    match first_value::<Raw<'_>>(&format!("{start}\"")) {
        Ok(_) => r"control character (\u0000-\u001F) found while parsing a string",
        Err(_) => "invalid escape",
    }
}
