//! Scalars that JSON cannot hold, written as `{"type": …, "value": …}` and compared by value.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use canon::value::{Number, Value};
use jiff::SignedDuration;
use jiff::civil::{Date, Time};
use regex::Regex;
use serde::Deserialize;

use super::Incomparable;
use super::projection::rebuild;

/// How the texts of one type are compared.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    Float64,
    Decimal,
    Instant,
    LocalDateTime,
    LocalDate,
    LocalTime,
    AnyCase,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tagged {
    methods: BTreeMap<String, Method>,
    /// The keys of the type and of the text.
    members: [String; 2],
}

impl Tagged {
    pub(super) fn new(methods: BTreeMap<String, Method>, members: Option<[String; 2]>) -> Self {
        let members = members.unwrap_or_else(|| ["type", "value"].map(str::to_owned));
        Self { methods, members }
    }

    /// Gives every tagged scalar its one spelling. A text that its method cannot read stays as it
    /// is, and so equals nothing but itself.
    pub(super) fn apply(&self, value: Value) -> Result<Value, Incomparable> {
        if self.methods.is_empty() {
            return Ok(value);
        }
        let spelled = self.spelling_of(&value);
        rebuild(value, |key, child| match &spelled {
            Some(text) if key == self.members[1] => Ok(Some(Value::String(text.clone()))),
            _ => self.apply(child).map(Some),
        })
    }

    fn spelling_of(&self, value: &Value) -> Option<String> {
        let Value::Map(map) = value else { return None };
        match (
            map.entries().len(),
            map.get(&self.members[0])?,
            map.get(&self.members[1])?,
        ) {
            (2, Value::String(tag), Value::String(text)) => self.methods.get(tag)?.spell(text),
            _ => None,
        }
    }
}

impl Method {
    fn spell(self, text: &str) -> Option<String> {
        Some(match self {
            Self::Float64 => match text.parse::<f64>().ok()? {
                float if float.is_nan() => "nan".to_owned(),
                // A number that is too large is not a way to spell infinity.
                float if float.is_infinite() && text.contains(|c: char| c.is_ascii_digit()) => {
                    return None;
                }
                // Adding zero takes the sign from a negative zero, which equals zero.
                float => format!("{:?}", float + 0.0),
            },
            Self::Decimal => text.parse::<Number>().ok()?.to_string(),
            Self::AnyCase => text.to_lowercase(),
            Self::LocalDate => date(text)?.to_string(),
            Self::LocalTime => time(text)?.to_string(),
            Self::LocalDateTime | Self::Instant => {
                let (day, rest) = text.split_once(['T', 't', ' '])?;
                let (clock, zone) =
                    rest.split_at(rest.find(['Z', 'z', '+', '-']).unwrap_or(rest.len()));
                let local = date(day)?.to_datetime(time(clock)?);
                match self {
                    Self::Instant => format!("{}Z", local.checked_sub(offset(zone)?).ok()?),
                    _ => zone.is_empty().then(|| local.to_string())?,
                }
            }
        })
    }
}

// The shapes are those of RFC 3339. The parsers of `jiff` alone would take many others.

fn date(text: &str) -> Option<Date> {
    static SHAPE: LazyLock<Regex> = LazyLock::new(|| shape(r"\d{4}-\d\d-\d\d"));
    SHAPE.find(text)?.as_str().parse().ok()
}

/// Digits beyond the nanosecond are dropped.
fn time(text: &str) -> Option<Time> {
    static SHAPE: LazyLock<Regex> =
        LazyLock::new(|| shape(r"(\d\d:\d\d:[0-5]\d\.\d{9})\d*|(\d\d:\d\d:[0-5]\d(?:\.\d+)?)"));
    let found = SHAPE.captures(text)?;
    found.get(1).or(found.get(2))?.as_str().parse().ok()
}

fn offset(text: &str) -> Option<SignedDuration> {
    if text.eq_ignore_ascii_case("z") {
        return Some(SignedDuration::ZERO);
    }
    let ahead = time(&format!("{}:00", text.get(1..)?))?.duration_since(Time::midnight());
    Some(if text.starts_with('-') { -ahead } else { ahead })
}

fn shape(pattern: &str) -> Regex {
    Regex::new(&format!("(?-u)^(?:{pattern})$")).expect("the pattern is valid")
}
