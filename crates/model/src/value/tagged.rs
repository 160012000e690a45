//! Scalars that JSON cannot hold, written as `{"type": …, "value": …}` and compared by value.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use canon::value::Number;
use jiff::SignedDuration;
use jiff::civil::{Date, Time};
use regex::Regex;
use serde::Deserialize;

use super::Incomparable;
use super::packed::Value;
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
    pub(super) fn apply<'v>(&self, value: Value<'v>) -> Result<Value<'v>, Incomparable> {
        if self.methods.is_empty() {
            return Ok(value);
        }
        let spelled = self.spelling_of(&value);
        rebuild(value, |key, child| match &spelled {
            Some(text) if key == self.members[1] => Ok(Some(Value::String(text.clone().into()))),
            _ => self.apply(child).map(Some),
        })
    }

    fn spelling_of(&self, value: &Value<'_>) -> Option<String> {
        let Value::Map(map) = value else { return None };
        match (
            map.len(),
            map.get(&self.members[0])?,
            map.get(&self.members[1])?,
        ) {
            (2, Value::String(tag), Value::String(text)) => self.methods.get(&*tag)?.spell(&text),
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
                    Self::Instant => {
                        let utc = local.checked_sub(offset(zone)?).ok()?;
                        // RFC 3339 cannot write a year before 0, and a text that it does not allow
                        // must never be the spelling of one that it does.
                        (utc.year() >= 0).then(|| format!("{utc}Z"))?
                    }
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
    let length = |clock| Some(time(&format!("{clock}:00"))?.duration_since(Time::midnight()));
    match text.split_at_checked(1)? {
        ("Z" | "z", "") => Some(SignedDuration::ZERO),
        ("+", clock) => length(clock),
        ("-", clock) => Some(-length(clock)?),
        _ => None,
    }
}

fn shape(pattern: &str) -> Regex {
    Regex::new(&format!("(?-u)^(?:{pattern})$")).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asserts that the method reads `right`, and none of `wrong`.
    #[track_caller]
    fn reads_only(method: Method, right: &str, wrong: &[&str]) {
        assert!(method.spell(right).is_some(), "{right}");
        for text in wrong {
            assert_eq!(method.spell(text), None, "{text}");
        }
    }

    #[test]
    fn an_offset_is_z_or_a_sign_with_hours_and_minutes() {
        let spell = |zone| Method::Instant.spell(&format!("1979-05-27T07:32:00{zone}"));
        assert_eq!(spell("+07:00").unwrap(), "1979-05-27T00:32:00Z");
        assert_eq!(spell("-07:00").unwrap(), "1979-05-27T14:32:00Z");
        for zone in [
            "Z07:00",
            "z07:00",
            "Z00:00",
            "Z+07:00",
            "+07:00Z",
            "ZZ",
            "Z ",
            " Z",
            "Z[UTC]",
            "+07",
            "+0700",
            "+7:00",
            "+07:00:00",
            "+-07:00",
            "+24:00",
            "+07:60",
            "\u{2212}07:00",
            "+",
            "",
        ] {
            assert_eq!(spell(zone), None, "{zone}");
        }
    }

    #[test]
    fn dates_and_times_have_only_the_shapes_of_rfc_3339() {
        let dates = [
            "19790527",
            "+001979-05-27",
            "1979-5-27",
            "1979-02-30",
            "1979-05-27T00:00:00",
            "1979-05-27\n",
        ];
        reads_only(Method::LocalDate, "1979-05-27", &dates);
        let times = [
            "073200",
            "07:32",
            "T07:32:00",
            "07:32:00,5",
            "07:32:00.",
            "07:32:60",
            "24:00:00",
            "07:32:00Z",
        ];
        reads_only(Method::LocalTime, "07:32:00.5", &times);
        let both = [
            "1979-05-27",
            "1979-05-27  07:32:00",
            "1979-05-27T07:32:00Z",
            "1979-05-27T07:32:00[UTC]",
        ];
        reads_only(Method::LocalDateTime, "1979-05-27 07:32:00", &both);
        reads_only(
            Method::Instant,
            "0000-01-01T00:00:00Z",
            &["0000-01-01T00:00:00+01:00"],
        );
    }

    #[test]
    fn a_number_has_digits_and_at_most_one_sign_in_each_part() {
        let wrong = [
            "", ".", "+", "e1", "0e", "1e+-1", "+-1", "1.-0", " 1", "1 ", "1_0", "0x1", "1f",
            "\u{661}",
        ];
        reads_only(Method::Float64, "-1.5e+1", &wrong);
        reads_only(Method::Decimal, "-1.5e+1", &wrong);
    }
}
