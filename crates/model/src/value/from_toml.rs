//! TOML to values, for engines that write it. Every scalar is tagged, since JSON lacks most of its types.

use anyhow::{Result, bail};
use base::{Diagnostic, ReadError, Reason};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml::value::Datetime;
use toml_parser::lexer::TokenKind;

use super::packed::{Map, Value};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(super) enum TomlVersion {
    #[serde(rename = "toml-1.0")]
    V1_0,
    #[serde(rename = "toml-1.1")]
    V1_1,
}

pub(super) fn read_toml(bytes: &[u8], version: TomlVersion) -> Result<Value<'static>> {
    let Ok(text) = str::from_utf8(bytes) else {
        bail!("the bytes are not UTF-8");
    };
    let document = Document { text, version };
    let table = DeTable::parse(text)
        .map_err(|error| document.invalid(error.message(), error.span().unwrap_or(0..0).start))?;
    if version == TomlVersion::V1_0 {
        document.refuse_newer_syntax()?;
    }
    document.table(table.get_ref())
}

struct Document<'a> {
    text: &'a str,
    version: TomlVersion,
}

impl Document<'_> {
    fn table(&self, table: &DeTable<'_>) -> Result<Value<'static>> {
        let mut members = Vec::new();
        for (key, value) in table {
            members.push((key.get_ref(), self.value(value)?));
        }
        Ok(Value::Map(Map::new(members)?))
    }

    /// The parser has limited the depth.
    fn value(&self, value: &Spanned<DeValue<'_>>) -> Result<Value<'static>> {
        let at = value.span().start;
        let (tag, text) = match value.get_ref() {
            DeValue::Table(table) => return self.table(table),
            DeValue::Array(items) => {
                let items = items.iter().map(|item| self.value(item));
                return Ok(Value::List(items.collect::<Result<_>>()?));
            }
            DeValue::String(text) => ("string", text.to_string()),
            DeValue::Boolean(boolean) => ("bool", boolean.to_string()),
            DeValue::Float(float) => ("float", float.as_str().to_owned()),
            DeValue::Integer(integer) => {
                let integer = i64::from_str_radix(integer.as_str(), integer.radix())
                    .map_err(|_| self.invalid("this is no 64-bit integer", at))?;
                ("integer", integer.to_string())
            }
            DeValue::Datetime(moment) => self.moment(*moment, at)?,
        };
        let members = [("type", tag.to_owned()), ("value", text)];
        let members = members.map(|(key, text)| (key, Value::String(text.into())));
        Ok(Value::Map(Map::new(members)?))
    }

    /// The tag of a date or time, and its text as RFC 3339 has it.
    fn moment(&self, mut moment: Datetime, at: usize) -> Result<(&'static str, String)> {
        if let Some(time) = &mut moment.time
            && time.second.is_none()
        {
            if self.version == TomlVersion::V1_0 {
                return Err(self.too_new("a time without seconds", at));
            }
            time.second = Some(0);
        }
        let tag = match (moment.date, moment.time, moment.offset) {
            (_, _, Some(_)) => "datetime",
            (Some(_), Some(_), None) => "datetime-local",
            (Some(_), None, None) => "date-local",
            (None, _, None) => "time-local",
        };
        Ok((tag, moment.to_string()))
    }

    /// The parser reads TOML 1.1, and its result does not show the escapes or the layout.
    fn refuse_newer_syntax(&self) -> Result<()> {
        let mut open_brackets = Vec::new();
        let mut previous = TokenKind::Newline;
        for token in toml_parser::Source::new(self.text).lex() {
            let (kind, at) = (token.kind(), token.span().start());
            match kind {
                TokenKind::Whitespace => continue,
                TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => {
                    open_brackets.push(kind);
                }
                TokenKind::RightCurlyBracket if previous == TokenKind::Comma => {
                    return Err(self.too_new("a comma at the end of an inline table", at));
                }
                TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => {
                    open_brackets.pop();
                }
                TokenKind::Newline
                    if open_brackets.last() == Some(&TokenKind::LeftCurlyBracket) =>
                {
                    return Err(self.too_new("a line break in an inline table", at));
                }
                TokenKind::BasicString | TokenKind::MlBasicString
                    if has_newer_escape(&self.text[at..token.span().end()]) =>
                {
                    return Err(self.too_new("a string with `\\e` or `\\x`", at));
                }
                _ => {}
            }
            previous = kind;
        }
        Ok(())
    }

    fn too_new(&self, what: &str, at: usize) -> anyhow::Error {
        self.invalid(&format!("{what} is TOML 1.1, not 1.0"), at)
    }

    fn invalid(&self, message: &str, at: usize) -> anyhow::Error {
        let at = self.text.floor_char_boundary(at);
        let diagnostic = Diagnostic::new("output", message).at(self.text, at);
        ReadError::rejected(Reason::Syntax, diagnostic).into()
    }
}

fn has_newer_escape(string: &str) -> bool {
    let mut characters = string.chars();
    while let Some(c) = characters.next() {
        if c == '\\' && matches!(characters.next(), Some('e' | 'x')) {
            return true;
        }
    }
    false
}
