//! Writing the canonical form of a value, and reading it back.

use std::borrow::Cow;
use std::str::Lines;

use base::{Diagnostic, ReadError, Reason};
use canon::scan::any_byte;
use canon::value::{Error, MAX_DEPTH, Writer};

use super::number::Number;
use super::packed::{Packer, Value};

impl Value<'_> {
    /// The canonical form. It fails if the nesting is too deep.
    pub(super) fn to_xml(&self) -> Result<Vec<u8>, Error> {
        let mut xml = Vec::new();
        self.each_line(|line| xml.extend_from_slice(line.as_bytes()))?;
        Ok(xml)
    }

    fn each_line(&self, take: impl FnMut(&str)) -> Result<(), Error> {
        Writer::document(take, |writer| write(writer, None, self))
    }
}

fn write(
    writer: &mut Writer<impl FnMut(&str)>,
    key: Option<&str>,
    value: &Value<'_>,
) -> Result<(), Error> {
    let (name, items) = match value {
        Value::Null => return writer.scalar("null", key, ""),
        Value::Boolean(true) => return writer.scalar("boolean", key, "true"),
        Value::Boolean(false) => return writer.scalar("boolean", key, "false"),
        Value::Number(number) => return writer.scalar("number", key, number.as_str()),
        Value::String(text) => return writer.scalar("string", key, text),
        Value::List(items) => ("list", items),
        Value::Bag(items) => ("bag", items),
        Value::Map(map) => {
            return writer.collection("map", key, map.entries(), |writer, (key, value)| {
                write(writer, Some(key), &value)
            });
        }
    };
    writer.collection(name, key, items.iter(), |writer, item| {
        write(writer, None, &item)
    })
}

/// The value whose canonical form is exactly `bytes`, if there is one.
pub(super) fn read_xml(bytes: &[u8]) -> Option<Value<'static>> {
    read_form(bytes, "").ok()
}

/// Like [`read_xml`], for the document called `name`.
pub(super) fn read_form(bytes: &[u8], name: &str) -> Result<Value<'static>, ReadError> {
    let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
    let mut lines = text.lines();
    let root = lines.nth(1).and_then(|line| element(line, &mut lines, 0));
    // Writing it again checks everything that the reading passes over.
    let offset = match root.and_then(|(_, value)| Some((departure(&value, bytes).ok()?, value))) {
        Some((None, value)) => return Ok(value.into_owned()),
        Some((Some(offset), _)) => offset,
        None => {
            let read = text.split_inclusive('\n').rev().skip(lines.count() + 1);
            read.map(str::len).sum()
        }
    };
    let diagnostic = Diagnostic::new(name, "this is not the canonical form of a value");
    let diagnostic = diagnostic.at(&text, text.floor_char_boundary(offset));
    Err(ReadError::rejected(Reason::Syntax, diagnostic))
}

/// The first offset at which `bytes` are not the canonical form of `value`, if there is one.
fn departure(value: &Value<'_>, bytes: &[u8]) -> Result<Option<usize>, Error> {
    let (mut rest, mut has_departed) = (bytes, false);
    value.each_line(|line| match rest.strip_prefix(line.as_bytes()) {
        _ if has_departed => {}
        Some(after) => rest = after,
        None => {
            let common = line.bytes().zip(rest).take_while(|(a, b)| a == *b).count();
            (rest, has_departed) = (&rest[common..], true);
        }
    })?;
    Ok((has_departed || !rest.is_empty()).then_some(bytes.len() - rest.len()))
}

/// The key (empty if it has none) and value of the element that starts on `line`.
fn element<'t>(
    line: &'t str,
    lines: &mut Lines<'t>,
    depth: usize,
) -> Option<(Cow<'t, str>, Value<'t>)> {
    let (tag, rest) = split_at(line.trim_start().strip_prefix('<')?, b'>')?;
    let (name, attribute) = split_at(tag, b' ').unwrap_or((tag, "key=\"\""));
    let content = split_at(rest, b'<').map_or(rest, |(content, _)| content);
    let mut children = Packer::default();
    if rest.is_empty() && depth < MAX_DEPTH {
        while let Some(line) = lines
            .next()
            .filter(|line| !line.trim_start().starts_with("</"))
        {
            match element(line, lines, depth + 1)? {
                (key, value) if name == "map" => children.push_member(&key, &value),
                (_, item) => children.push(&item),
            }
        }
    }
    let value = match name {
        "null" => Value::Null,
        "boolean" => Value::Boolean(content.parse().ok()?),
        "number" => Value::Number(Number::parse(content).ok()?),
        "string" => Value::String(unescaped(content)?),
        "list" => Value::List(children.into_items()),
        "bag" => Value::bag(&children.into_items()),
        "map" => Value::Map(children.into_map().ok()?),
        _ => return None,
    };
    let key = attribute.strip_prefix("key=\"")?.strip_suffix('"')?;
    Some((unescaped(key)?, value))
}

/// What comes before and after the first `delimiter`. The parts of a line are so short that a plain
/// loop is faster than `split_once`.
fn split_at(text: &str, delimiter: u8) -> Option<(&str, &str)> {
    let at = text.bytes().position(|byte| byte == delimiter)?;
    Some((&text[..at], &text[at + 1..]))
}

/// Like [`unescape`], without a copy of a text that needs none.
fn unescaped(text: &str) -> Option<Cow<'_, str>> {
    match any_byte(text, |byte| {
        (byte == b'&') | (byte == b'\\') | (byte < 0x20)
    }) {
        true => unescape(text).map(Cow::Owned),
        false => Some(text.into()),
    }
}

/// The backslash escapes are a subset of JSON's.
pub fn unescape(text: &str) -> Option<String> {
    let text = quick_xml::escape::unescape(text).ok()?;
    serde_json::from_str(&format!("\"{}\"", text.replace('"', "\\\""))).ok()
}
