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
        let mut xml = String::new();
        let take = |line: &str| xml.push_str(line);
        Writer::document(take, |writer| writer.value(None, self))?;
        Ok(xml)
    }
}

/// Makes the lines of a canonical form, and hands each to a function. Shared with `cxtm`, which holds
/// large values in a form of its own, and not part of the stable interface.
pub struct Writer<F> {
    take: F,
    line: String,
    depth: usize,
}

impl<F: FnMut(&str)> Writer<F> {
    /// Writes a document, whose one value `root` writes.
    pub fn document(
        take: F,
        root: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut writer = Self {
            take,
            line: String::new(),
            depth: 0,
        };
        (writer.take)("<value version=\"1\">\n");
        root(&mut writer)?;
        (writer.take)("</value>\n");
        Ok(())
    }

    /// Writes an element that holds `text`. Only a member of a map has a `key`.
    pub fn scalar(&mut self, name: &str, key: Option<&str>, text: &str) -> Result<(), Error> {
        self.start_tag(name, key);
        escape(&mut self.line, text, "\"");
        self.end_tag(name);
        Ok(())
    }

    /// Writes an element that holds `children`, which must be in canonical order.
    pub fn collection<T>(
        &mut self,
        name: &str,
        key: Option<&str>,
        children: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.depth == MAX_DEPTH {
            return Err(Error::DepthLimit);
        }
        self.start_tag(name, key);
        let mut children = children.into_iter().peekable();
        if children.peek().is_some() {
            self.end_line();
            self.depth += 1;
            for child in children {
                write(self, child)?;
            }
            self.depth -= 1;
            self.indent();
        }
        self.end_tag(name);
        Ok(())
    }

    fn value(&mut self, key: Option<&str>, value: &Value) -> Result<(), Error> {
        let item = |writer: &mut Self, item| writer.value(None, item);
        match value {
            Value::Null => self.scalar("null", key, ""),
            Value::Boolean(boolean) => self.scalar("boolean", key, &boolean.to_string()),
            Value::Number(number) => self.scalar("number", key, &number.to_string()),
            Value::String(text) => self.scalar("string", key, text),
            Value::List(items) => self.collection("list", key, items, item),
            Value::Bag(bag) => self.collection("bag", key, bag.items(), item),
            Value::Map(map) => {
                self.collection("map", key, map.entries(), |writer, (key, value)| {
                    writer.value(Some(key), value)
                })
            }
        }
    }

    fn start_tag(&mut self, name: &str, key: Option<&str>) {
        self.indent();
        self.line.push('<');
        self.line.push_str(name);
        if let Some(key) = key {
            self.line.push_str(" key=\"");
            escape(&mut self.line, key, "&quot;");
            self.line.push('"');
        }
        self.line.push('>');
    }

    fn end_tag(&mut self, name: &str) {
        self.line.push_str("</");
        self.line.push_str(name);
        self.line.push('>');
        self.end_line();
    }

    fn indent(&mut self) {
        let indentation = INDENTATION.get(..2 * self.depth).unwrap_or(INDENTATION);
        self.line.push_str(indentation);
    }

    fn end_line(&mut self) {
        self.line.push('\n');
        (self.take)(&self.line);
        self.line.clear();
    }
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
