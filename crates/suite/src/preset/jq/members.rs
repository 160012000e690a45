//! The members of a case that a program yields, and the mistakes that only all cases together show.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use jaq_json::Num;

use super::value::{self, Value};

const KNOWN: [&str; 20] = [
    "name",
    "description",
    "tags",
    "spec",
    "criterion",
    "suite",
    "base",
    "bases",
    "input",
    "inputs",
    "file-name",
    "beside",
    "expected",
    "one-of",
    "round-trip",
    "verdict",
    "check",
    "compare",
    "untested",
    "except",
];

/// The members without which a run would be weaker, and nothing would fail.
const WATCHED: [&str; 7] = [
    "tags",
    "check",
    "criterion",
    "suite",
    "base",
    "expected",
    "one-of",
];

pub(super) struct Members(value::Shared<value::Members>);

/// What the cases so far have made of the members that could do nothing unnoticed.
#[derive(Default)]
pub(super) struct Census {
    /// For each watched member that the program names, whether it has had a value in any case.
    has_value: BTreeMap<&'static str, bool>,
    /// Whether a case that has a `check` may be rejected; `None` if no case has one.
    uses_check: Option<bool>,
}

impl Members {
    /// An error here is the program's, whatever the file holds.
    pub(super) fn of(case: Value) -> Result<Self> {
        let Value::Object(members) = case else {
            bail!(
                "the program yields {case}, but a case is an object; it must yield each case by itself"
            );
        };
        for key in members.keys() {
            ensure!(
                KNOWN.iter().any(|it| it.as_bytes() == &key[..]),
                "the program yields a case with the unknown member {}; the members are {}",
                Value::Text(key.clone()),
                KNOWN.join(", ")
            );
        }
        Ok(Self(members))
    }

    /// The member, even if it is null.
    pub(super) fn given(&self, name: &str) -> Option<&Value> {
        self.0.get(name.as_bytes())
    }

    /// The member, unless it is null, which jq makes of whatever a file lacks.
    pub(super) fn get(&self, name: &str) -> Option<&Value> {
        self.given(name).filter(|value| !value.is_null())
    }

    /// A member that is a string or a number.
    pub(super) fn text(&self, name: &str) -> Result<Option<String>> {
        let text = self.get(name).map(label).transpose();
        text.with_context(|| format!("`{name}`"))
    }

    /// The entries of a member that is an object.
    pub(super) fn entries(&self, name: &str) -> Result<Vec<(String, &Value)>> {
        match self.get(name) {
            None => Ok(Vec::new()),
            Some(Value::Object(members)) => {
                let entries = members.iter().map(|(key, value)| (readable(key), value));
                Ok(entries.collect())
            }
            Some(other) => bail!("`{name}` must be an object, but is {other}"),
        }
    }

    /// The items of a member that is an array, or else the member alone. Nulls are left out.
    pub(super) fn list(&self, name: &str) -> Vec<&Value> {
        match self.get(name) {
            Some(Value::Array(items)) => items.iter().filter(|it| !it.is_null()).collect(),
            other => Vec::from_iter(other),
        }
    }
}

impl fmt::Display for Members {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Value::Object(self.0.clone()).fmt(f)
    }
}

impl Census {
    pub(super) fn count(&mut self, members: &Members) {
        for name in WATCHED {
            let has_value = match members.given(name) {
                None => continue,
                Some(Value::Array(items)) if items.is_empty() => continue,
                Some(_) => !members.list(name).is_empty(),
            };
            *self.has_value.entry(name).or_default() |= has_value;
        }
        if members.get("check").is_some() {
            let verdict = members.get("verdict").and_then(|it| it.as_str().ok());
            *self.uses_check.get_or_insert(false) |= verdict.is_some_and(|it| it != "accept");
        }
    }

    pub(super) fn mistakes(&self) -> Vec<String> {
        let mut mistakes = Vec::new();
        for (name, _) in self.has_value.iter().filter(|(_, has_value)| !**has_value) {
            mistakes.push(format!(
                "`{name}` is null in every case that the program makes; is a key misspelt?"
            ));
        }
        if self.uses_check == Some(false) {
            mistakes.push(
                "only cases that must be accepted have a `check`; is `verdict: \"reject\"` missing?".to_owned(),
            );
        }
        mistakes
    }
}

/// A string or a number as text for people.
pub(super) fn label(value: &Value) -> Result<String> {
    match value {
        Value::Text(text) | Value::Number(_, Some(text)) => Ok(readable(text)),
        Value::Number(..) => Ok(value.to_string()),
        _ => bail!("it must be a string, but is {value}"),
    }
}

/// Text with an escape for each thing that Unicode cannot hold.
fn readable(bytes: &[u8]) -> String {
    // A case keeps this text, so it costs more than a copy that is soon dropped.
    super::meter::spend(bytes.len() / 16);
    if let Ok(text) = str::from_utf8(bytes) {
        return text.to_owned();
    }
    let mut text = String::new();
    for (_, code) in value::text::code_points(bytes) {
        match char::from_u32(code as u32) {
            Some(c) => text.push(c),
            None if code < 0 => text += &format!("\\x{:02X}", -code),
            None => text += &format!("\\u{code:04X}"),
        }
    }
    text
}

/// An option of `compare` as a preset's `[compare]` would hold it.
pub(super) fn option(value: &Value) -> Result<toml::Value> {
    super::meter::spend(1);
    Ok(match value {
        Value::Bool(value) => (*value).into(),
        Value::Number(Num::Int(integer), _) => (*integer as i64).into(),
        Value::Number(Num::Float(number), _) => (*number).into(),
        Value::Text(text) => readable(text).into(),
        Value::Array(items) => toml::Value::Array(items.iter().map(option).collect::<Result<_>>()?),
        Value::Object(members) => {
            let mut table = toml::Table::new();
            for (key, value) in members.iter() {
                table.insert(readable(key), option(value)?);
            }
            table.into()
        }
        _ => bail!("{value} cannot be an option"),
    })
}
