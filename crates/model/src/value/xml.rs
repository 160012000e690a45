//! Reading the canonical form of a value back.

use std::str::Lines;

use canon::value::{MAX_DEPTH, Map, Value};

/// The value whose canonical form is exactly `bytes`, if there is one.
pub fn read_xml(bytes: &[u8]) -> Option<Value> {
    let mut lines = str::from_utf8(bytes).ok()?.lines();
    let (_, value) = element(lines.nth(1)?, &mut lines, 0)?;
    // Writing it again checks everything that the reading below passes over.
    (value.to_xml().ok()?.as_bytes() == bytes).then_some(value)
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
