//! JSON (RFC 8259) to values. `serde_json` would round long numbers and let a repeated key win.

use std::borrow::Cow;

use canon::value::{Error, MAX_DEPTH};

use super::number::Number;
use super::packed::{Packer, Value};
use base::text::without_bom;
use base::{Diagnostic, ReadError, Reason};

/// Reads the JSON document called `name`.
pub(super) fn read_json<'a>(bytes: &'a [u8], name: &'a str) -> Result<Value<'a>, ReadError> {
    let bytes = without_bom(bytes);
    let text = str::from_utf8(bytes).map_err(|error| {
        ReadError::rejected(
            Reason::Encoding,
            Diagnostic::new(name, "the bytes are not UTF-8, which JSON must be")
                .at(&String::from_utf8_lossy(bytes), error.valid_up_to()),
        )
    })?;
    let mut parser = Parser { name, text, at: 0 };
    let value = parser.value(0)?;
    match parser.peek() {
        None => Ok(value),
        Some(_) => Err(parser.expected("nothing after the value")),
    }
}

struct Parser<'a> {
    name: &'a str,
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    // value ::= object | array | string | number | 'true' | 'false' | 'null'
    fn value(&mut self, depth: usize) -> Result<Value<'a>, ReadError> {
        match self.peek() {
            Some(b'{' | b'[') if depth == MAX_DEPTH => {
                Err(self.refuse(&Error::DepthLimit, self.at))
            }
            Some(b'{') => self.object(depth + 1),
            Some(b'[') => self.array(depth + 1),
            Some(b'"') => self.string().map(Value::String),
            _ => self.literal(),
        }
    }

    // object ::= '{' (string ':' value (',' string ':' value)*)? '}'
    fn object(&mut self, depth: usize) -> Result<Value<'a>, ReadError> {
        let (mut members, mut key_offsets) = (Packer::default(), Vec::new());
        self.at += 1;
        while self.another(b'}', members.is_empty())? {
            if self.peek() != Some(b'"') {
                return Err(self.expected("a key in double quotes"));
            }
            key_offsets.push(self.at);
            let key = self.string()?;
            if !self.eat(b':') {
                return Err(self.expected("`:`"));
            }
            members.push_member(&key, &self.value(depth)?);
        }
        members.into_map().map(Value::Map).map_err(|error| {
            let is_repeated = |&at: &usize| {
                let key = Self { at, ..*self }.string();
                key.is_ok_and(|key| Error::RepeatedKey(key.into_owned()) == error)
            };
            let second = key_offsets.into_iter().filter(is_repeated).nth(1);
            self.refuse(&error, second.unwrap_or(self.at))
        })
    }

    // array ::= '[' (value (',' value)*)? ']'
    fn array(&mut self, depth: usize) -> Result<Value<'a>, ReadError> {
        let mut items = Packer::default();
        self.at += 1;
        while self.another(b']', items.is_empty())? {
            items.push(&self.value(depth)?);
        }
        Ok(Value::List(items.into_items()))
    }

    /// Whether an item follows, having passed the comma before it or the closing bracket.
    fn another(&mut self, close: u8, first: bool) -> Result<bool, ReadError> {
        if self.eat(close) {
            Ok(false)
        } else if first || self.eat(b',') {
            Ok(true)
        } else {
            Err(self.expected(&format!("`,` or `{}`", char::from(close))))
        }
    }

    // string ::= '"' (unescaped | '\' escape)* '"'
    fn string(&mut self) -> Result<Cow<'a, str>, ReadError> {
        let (start, mut has_escape) = (self.at, false);
        loop {
            self.at += 1;
            match self.text.as_bytes().get(self.at) {
                Some(b'"') => break,
                Some(b'\\') => (self.at, has_escape) = (self.at + 1, true),
                Some(b'\n' | b'\r') | None => {
                    return Err(self.invalid("the string is not closed on its line", start));
                }
                Some(..0x20) => {
                    return Err(
                        self.invalid("a control character in a string must be escaped", self.at)
                    );
                }
                Some(_) => {}
            }
        }
        self.at += 1;
        if !has_escape {
            return Ok(self.text[start + 1..self.at - 1].into());
        }
        let text = serde_json::from_str(&self.text[start..self.at]);
        text.map(Cow::Owned).map_err(|error| {
            let read = self.text.floor_char_boundary(start + error.column());
            let escape = self.text[start..read].rfind('\\').unwrap_or(0);
            let message = "the escape is malformed, or is half of a surrogate pair";
            self.invalid(message, start + escape)
        })
    }

    fn literal(&mut self) -> Result<Value<'a>, ReadError> {
        let word = self.word();
        let value = match word {
            "null" => Value::Null,
            "true" => Value::Boolean(true),
            "false" => Value::Boolean(false),
            _ => Value::Number(self.number(word)?),
        };
        self.at += word.len();
        Ok(value)
    }

    fn number(&self, word: &'a str) -> Result<Number<'a>, ReadError> {
        match Number::plain(word) {
            Some(number) => Ok(number),
            None if is_json_number(word) => {
                Number::parse(word).map_err(|error| self.refuse(&error, self.at))
            }
            None => Err(self.expected("a JSON value")),
        }
    }

    fn word(&self) -> &'a str {
        let rest = &self.text[self.at..];
        let ends = |c: char| !c.is_ascii_alphanumeric() && !matches!(c, '+' | '-' | '.');
        &rest[..rest.find(ends).unwrap_or(rest.len())]
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        let rest = self.text[self.at..].trim_start_matches([' ', '\t', '\n', '\r']);
        self.at = self.text.len() - rest.len();
        rest.bytes().next()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn expected(&self, what: &str) -> ReadError {
        let found = match (self.word(), self.text[self.at..].chars().next()) {
            (_, None) => "the end of the text".to_owned(),
            ("", Some(c)) if c.is_ascii_graphic() => format!("`{c}`"),
            ("", Some(c)) => format!("the character U+{:04X}", u32::from(c)),
            (word, _) => format!("`{word}`"),
        };
        self.invalid(&format!("expected {what}, found {found}"), self.at)
    }

    fn refuse(&self, error: &Error, at: usize) -> ReadError {
        let diagnostic = Diagnostic::new(self.name, error.to_string()).at(self.text, at);
        let reason = match error {
            Error::DepthLimit | Error::ExponentLimit => return ReadError::Limit(diagnostic),
            Error::RepeatedKey(_) => Reason::Model,
            _ => Reason::Syntax,
        };
        ReadError::rejected(reason, diagnostic)
    }

    fn invalid(&self, message: &str, at: usize) -> ReadError {
        ReadError::rejected(
            Reason::Syntax,
            Diagnostic::new(self.name, message).at(self.text, at),
        )
    }
}

/// `Number` also reads `+1`, `01`, `.5` and `5.`, which JSON forbids.
fn is_json_number(word: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(word).is_ok()
}
