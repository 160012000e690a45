//! Values as JSON.

use std::fmt;

use jaq_json::Num;
use serde::de::IgnoredAny;

use super::{Handle, Value, text};
use crate::preset::jq::meter;

/// The most bytes of a value that an error quotes.
const QUOTED: usize = 80;

struct Printer {
    json: Vec<u8>,
    escapes_surrogates: bool,
    /// No more values are begun once there are this many bytes.
    enough: usize,
}

impl Value {
    /// Compact JSON, in which a lone surrogate is an escape.
    pub fn to_json(&self) -> Vec<u8> {
        Printer::print(self, true, usize::MAX)
    }

    /// The same with lone surrogates as they are, so that [`text::flaw`] finds them.
    pub fn to_raw_json(&self) -> Vec<u8> {
        Printer::print(self, false, usize::MAX)
    }
}

/// The start of the value, for an error.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let json = Printer::print(self, true, QUOTED + 1);
        let json = String::from_utf8_lossy(&json);
        f.write_str(&base::text::clipped(&json, QUOTED))
    }
}

impl Printer {
    fn print(value: &Value, escapes_surrogates: bool, enough: usize) -> Vec<u8> {
        let mut printer = Self {
            json: Vec::new(),
            escapes_surrogates,
            enough,
        };
        printer.value(value);
        printer.json
    }

    fn value(&mut self, value: &Value) {
        meter::spend(1);
        meter::foresee(self.json.len());
        match value {
            Value::Null => self.json.extend(b"null"),
            Value::Bool(true) => self.json.extend(b"true"),
            Value::Bool(false) => self.json.extend(b"false"),
            Value::Number(_, Some(written)) if is_json(written) => {
                meter::spend_on_bytes(written.len());
                self.json.extend_from_slice(written);
            }
            Value::Number(number, _) => self.json.extend(spell(number).bytes()),
            Value::Text(text) => self.string(text),
            Value::Array(items) => self.list(*b"[]", items.iter(), Self::value),
            Value::Object(members) => {
                self.list(*b"{}", members.iter(), |printer, (key, value)| {
                    printer.string(key);
                    printer.json.push(b':');
                    printer.value(value);
                });
            }
            Value::Ambiguous(object) => {
                meter::spend_on_bytes(object.json.len());
                self.json.extend_from_slice(&object.json);
            }
            // This is not JSON on purpose, so that it cannot pass for an expected value.
            Value::Handle(handle, content) => {
                self.json.extend(match handle {
                    Handle::File => &b"file("[..],
                    Handle::Folder => b"folder(",
                    Handle::Bytes => b"bytes(",
                });
                self.string(content);
                self.json.push(b')');
            }
        }
    }

    fn list<T>(
        &mut self,
        [open, close]: [u8; 2],
        items: impl Iterator<Item = T>,
        print: impl Fn(&mut Self, T),
    ) {
        self.json.push(open);
        for (position, item) in items.enumerate() {
            if self.json.len() >= self.enough {
                return;
            }
            self.json.extend((position > 0).then_some(b','));
            print(self, item);
        }
        self.json.push(close);
    }

    fn string(&mut self, bytes: &[u8]) {
        let mut rest = &bytes[..bytes.len().min(self.enough)];
        meter::spend(rest.len() / 16);
        self.json.push(b'"');
        while let Some((&byte, after)) = rest.split_first() {
            if self.escapes_surrogates
                && let Some(code) = text::surrogate(rest)
            {
                self.json.extend(format!("\\u{code:04x}").bytes());
                rest = &rest[3..];
                continue;
            }
            match byte {
                b'"' | b'\\' => self.json.extend([b'\\', byte]),
                b'\n' => self.json.extend(b"\\n"),
                b'\r' => self.json.extend(b"\\r"),
                b'\t' => self.json.extend(b"\\t"),
                ..0x20 | 0x7F => {
                    meter::spend(1);
                    self.json.extend(format!("\\u{byte:04x}").bytes());
                }
                _ => self.json.push(byte),
            }
            rest = after;
        }
        self.json.push(b'"');
    }
}

fn is_json(written: &[u8]) -> bool {
    serde_json::from_slice::<IgnoredAny>(written).is_ok()
}

/// As in jq, a whole number that comes from a division has no `.0`.
fn spell(number: &Num) -> String {
    match number {
        Num::Float(float) if float.fract() == 0.0 && float.abs() < 1e17 => format!("{float:.0}"),
        _ => number.to_string(),
    }
}
