//! YAML 1.2 under its core schema, with merge keys. A key is a string as written, and a tag that
//! the schema lacks is ignored.

use std::collections::HashMap;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use jaq_json::Num;
use regex::Regex;
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use super::check_depth;
use crate::preset::jq::value::{Members, Shared, Text, Value};

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Value>,
    /// That of the latest event.
    line: usize,
}

/// A value for each document.
pub(super) fn parse(file: &str) -> Result<Vec<Value>> {
    let mut reader = Reader {
        parser: Parser::new_from_str(file),
        anchors: HashMap::new(),
        line: 1,
    };
    let documents = reader.documents();
    documents.with_context(|| format!("line {}", reader.line))
}

impl<'a> Reader<'a> {
    fn event(&mut self) -> Result<Event<'a>> {
        match self.parser.next_event().context("the file ends too soon")? {
            Ok((event, span)) => {
                self.line = span.start.line();
                Ok(event)
            }
            Err(error) => {
                self.line = error.marker().line();
                Err(anyhow!("it is not YAML: {}", error.info()))
            }
        }
    }

    fn documents(&mut self) -> Result<Vec<Value>> {
        let mut documents = Vec::new();
        loop {
            match self.event()? {
                Event::StreamEnd => return Ok(documents),
                Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => {}
                // A document with nothing in it, as after a last `---`, holds no case.
                Event::Scalar(text, ScalarStyle::Plain, ..) if matches!(&*text, "" | "~") => {}
                event => documents.push(self.node(event, 0)?),
            }
        }
    }

    fn node(&mut self, first: Event<'a>, depth: usize) -> Result<Value> {
        check_depth(depth)?;
        let (anchor, value) = match first {
            Event::Alias(anchor) => {
                let value = self.anchors.get(&anchor).cloned();
                let value = value.context("an alias stands inside the node that it names")?;
                check_depth(depth + value.depth() as usize)?;
                return Ok(value);
            }
            Event::Scalar(text, style, anchor, tag) => {
                (anchor, scalar(&text, style, tag.as_deref()))
            }
            Event::SequenceStart(anchor, _) => (anchor, self.sequence(depth)?),
            Event::MappingStart(anchor, _) => (anchor, self.mapping(depth)?),
            _ => bail!("it is not YAML: a node is missing"),
        };
        // Zero stands for no anchor.
        if anchor > 0 {
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    fn sequence(&mut self, depth: usize) -> Result<Value> {
        let mut items = Vec::new();
        loop {
            match self.event()? {
                Event::SequenceEnd => return Ok(Value::from_iter(items)),
                event => items.push(self.node(event, depth + 1)?),
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Result<Value> {
        let (mut members, mut merged) = (Members::default(), Vec::new());
        loop {
            let event = self.event()?;
            if event == Event::MappingEnd {
                break;
            }
            let is_merge =
                matches!(&event, Event::Scalar(key, ScalarStyle::Plain, ..) if key == "<<");
            let key = self.key(event, depth)?;
            ensure!(
                !members.contains_key(&key),
                "a mapping has the key {} twice",
                Value::Text(key)
            );
            let event = self.event()?;
            match self.node(event, depth + 1)? {
                Value::Array(mappings) if is_merge => merged.extend_from_slice(&mappings),
                mapping if is_merge => merged.push(mapping),
                value => drop(members.insert(key, value)),
            }
        }
        for mapping in merged {
            let Value::Object(defaults) = mapping else {
                bail!("`<<` needs a mapping, or a sequence of them");
            };
            for (key, value) in defaults.iter() {
                members.entry(key.clone()).or_insert_with(|| value.clone());
            }
        }
        Ok(Value::Object(Shared::new(members)))
    }

    /// A key that is a sequence or a mapping becomes its JSON.
    fn key(&mut self, first: Event<'a>, depth: usize) -> Result<Text> {
        let written = match &first {
            Event::Scalar(text, ..) => Some(Text::from(&**text)),
            _ => None,
        };
        Ok(match (self.node(first, depth + 1)?, written) {
            (_, Some(text)) | (Value::Text(text), _) => text,
            (other, None) => Text::new(other.to_json()),
        })
    }
}

fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Value {
    let is_typed = match tag {
        Some(tag) if tag.is_yaml_core_schema() => {
            matches!(&*tag.suffix, "null" | "bool" | "int" | "float")
        }
        Some(tag) if tag.handle.len() + tag.suffix.len() == 1 => false,
        _ => style == ScalarStyle::Plain,
    };
    match text {
        _ if !is_typed => Value::text(text),
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        _ => number(text).unwrap_or_else(|| Value::text(text)),
    }
}

fn number(text: &str) -> Option<Value> {
    static DECIMAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$").expect("it is valid")
    });
    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(prefix).filter(|it| !it.starts_with('+')) {
            let number = Num::from_integral(u128::from_str_radix(digits, radix).ok()?);
            return Some(Value::Number(number, Some(text.into())));
        }
    }
    let is_infinite = matches!(
        text.strip_prefix(['-', '+']).unwrap_or(text),
        ".inf" | ".Inf" | ".INF"
    );
    if is_infinite || matches!(text, ".nan" | ".NaN" | ".NAN") {
        return Value::number(&text.replace('.', ""), text);
    }
    DECIMAL.is_match(text).then(|| Value::number(text, text))?
}
