//! Reading the canonical form of a value back.

use std::str::Lines;

use base::{Diagnostic, ReadError, Reason};
use canon::value::{MAX_DEPTH, Map, Value};

/// The value whose canonical form is exactly `bytes`, if there is one.
pub(super) fn read_xml(bytes: &[u8]) -> Option<Value> {
    read_form(bytes, "").ok()
}

/// Like [`read_xml`], for the document called `name`.
pub(super) fn read_form(bytes: &[u8], name: &str) -> Result<Value, ReadError> {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.lines();
    let root = lines.nth(1).and_then(|line| element(line, &mut lines, 0));
    // Writing it again checks everything that the reading passes over.
    let offset = match root.and_then(|(_, value)| Some((value.to_xml().ok()?, value))) {
        Some((xml, value)) if xml.as_bytes() == bytes => return Ok(value),
        Some((xml, _)) => xml.bytes().zip(bytes).take_while(|(a, b)| a == *b).count(),
        None => {
            let read = text.split_inclusive('\n').rev().skip(lines.count() + 1);
            read.map(str::len).sum()
        }
    };
    let diagnostic = Diagnostic::new(name, "this is not the canonical form of a value");
    let diagnostic = diagnostic.at(&text, text.floor_char_boundary(offset));
    Err(ReadError::rejected(Reason::Syntax, diagnostic))
}

/// The key (empty if it has none) and value of the element that starts on `line`.
fn element(line: &str, lines: &mut Lines<'_>, depth: usize) -> Option<(String, Value)> {
    let (tag, rest) = line.trim_start().strip_prefix('<')?.split_once('>')?;
    let (name, key) = tag.split_once(" key=\"").unwrap_or((tag, "\""));
    let content = rest.split('<').next()?;
    let mut children = Vec::new();
    if rest.is_empty() && depth < MAX_DEPTH {
        while let Some(line) = lines
            .next()
            .filter(|line| !line.trim_start().starts_with("</"))
        {
            children.push(element(line, lines, depth + 1)?);
        }
    }
    let children = children.into_iter();
    let value = match name {
        "null" => Value::Null,
        "boolean" => Value::Boolean(content.parse().ok()?),
        "number" => Value::Number(content.parse().ok()?),
        "string" => Value::String(unescape(content)?),
        "list" => Value::List(children.map(|child| child.1).collect()),
        "bag" => Value::Bag(children.map(|child| child.1).collect()),
        "map" => Value::Map(Map::new(children).ok()?),
        _ => return None,
    };
    Some((unescape(key.strip_suffix('"')?)?, value))
}

/// The backslash escapes are a subset of JSON's.
pub fn unescape(text: &str) -> Option<String> {
    let text = quick_xml::escape::unescape(text).ok()?;
    serde_json::from_str(&format!("\"{}\"", text.replace('"', "\\\""))).ok()
}
