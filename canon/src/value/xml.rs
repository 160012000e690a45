//! The canonical form of a value, version 1.

use std::fmt::Write;

use super::{Error, MAX_DEPTH, Value};

/// Indentation stops growing at 16 levels, so that depth cannot multiply the size of the output.
const INDENTATION: &str = "                                ";

impl Value {
    /// The canonical form: sorted XML, an element a line.
    ///
    /// # Errors
    ///
    /// If the nesting is deeper than [`MAX_DEPTH`].
    pub fn to_xml(&self) -> Result<String, Error> {
        let mut out = String::from("<value version=\"1\">\n");
        element(&mut out, None, self, 0)?;
        out.push_str("</value>\n");
        Ok(out)
    }
}

fn element(out: &mut String, key: Option<&str>, value: &Value, depth: usize) -> Result<(), Error> {
    let (name, items, entries): (_, &[_], &[_]) = match value {
        Value::Null => ("null", &[], &[]),
        Value::Boolean(_) => ("boolean", &[], &[]),
        Value::Number(_) => ("number", &[], &[]),
        Value::String(_) => ("string", &[], &[]),
        Value::List(_) | Value::Bag(_) | Value::Map(_) if depth == MAX_DEPTH => {
            return Err(Error::DepthLimit);
        }
        Value::List(items) => ("list", items, &[]),
        Value::Bag(bag) => ("bag", bag.items(), &[]),
        Value::Map(map) => ("map", &[], map.entries()),
    };
    let indentation = INDENTATION.get(..2 * depth).unwrap_or(INDENTATION);
    out.extend([indentation, "<", name]);
    if let Some(key) = key {
        out.push_str(" key=\"");
        escape(out, key, "&quot;");
        out.push('"');
    }
    out.push('>');
    match value {
        Value::Boolean(boolean) => out.push_str(if *boolean { "true" } else { "false" }),
        Value::Number(number) => _ = write!(out, "{number}"),
        Value::String(text) => escape(out, text, "\""),
        _ if items.is_empty() && entries.is_empty() => {}
        _ => {
            out.push('\n');
            for item in items {
                element(out, None, item, depth + 1)?;
            }
            for (key, value) in entries {
                element(out, Some(key), value, depth + 1)?;
            }
            out.push_str(indentation);
        }
    }
    out.extend(["</", name, ">\n"]);
    Ok(())
}

/// XML cannot hold most control characters even as references, hence the backslashes.
pub(crate) fn escape(out: &mut String, text: &str, quote: &str) {
    // The compiler makes these comparisons for many bytes at once, but not a `matches!` of them all.
    let is_markup = |byte: u8| (byte == b'&') | (byte == b'<') | (byte == b'>') | (byte == b'"');
    let is_special = |byte: u8| !matches!(byte, b' '..=b'~') | (byte == b'\\') | is_markup(byte);
    if !crate::scan::any_byte(text, is_special) {
        return out.push_str(text);
    }
    for c in text.chars() {
        match c {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str(quote),
            '\\' => out.push_str("\\\\"),
            '\t' => out.push_str("\\t"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\0'..='\x1F'
            | '\x7F'..='\u{9F}'
            | '\u{2028}'
            | '\u{2029}'
            | '\u{FFFE}'
            | '\u{FFFF}' => {
                _ = write!(out, "\\u{:04X}", u32::from(c));
            }
            _ => out.push(c),
        }
    }
}
