//! The kinds of difference between two values.

use std::borrow::Cow;

use super::packed::{Map, Value};
use crate::{Difference, DifferenceKind, Spelling};

/// The most telling kind comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    HttpStatus,
    UnicodeForm,
    Order,
    OrderedAndUnordered,
    /// A missing member has the value of an extra one.
    Key,
    MissingMember,
    ExtraMember,
    MissingRow,
    ExtraRow,
    /// A plain scalar stands where a tagged one should.
    NoTag,
    Type {
        expected: Type,
        found: Type,
    },
    Spelling(Spelling),
    Precision,
    Value(Type),
    RowCount,
    ChangedRow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Type {
    Map,
    List,
    String,
    Number,
    Float,
    Integer,
    Boolean,
    Null,
    DateTime,
    LocalDateTime,
    Date,
    Time,
    Binary,
    /// A tagged scalar whose tag is none of the usual ones.
    OtherScalar,
}

/// A scalar that is written as `{"type": "float", "value": "1e3"}`.
pub(super) struct TaggedScalar<'v> {
    tag: Cow<'v, str>,
    text: Cow<'v, str>,
}

impl Kind {
    /// The kind of difference between two unequal values that are not compared part by part.
    pub(super) fn between(expected: &Value<'_>, found: &Value<'_>) -> Self {
        match (expected, found) {
            (Value::String(expected), Value::String(found)) => Self::of_strings(expected, found),
            (Value::Number(expected), Value::Number(found)) => {
                let (expected, found) = (expected.as_str(), found.as_str());
                match (expected.parse::<f64>(), found.parse::<f64>()) {
                    (Ok(a), Ok(b)) if a != b && b.fract() == 0.0 && (a - b).abs() < 1.0 => {
                        Self::of_types(Type::Float, Type::Integer)
                    }
                    _ => Self::of_numbers(Type::Number, expected, found),
                }
            }
            (Value::Map(map), Value::String(_) | Value::Number(_) | Value::Boolean(_))
                if TaggedScalar::of(map).is_some() =>
            {
                Self::NoTag
            }
            _ => Self::of_types(Type::of(expected), Type::of(found)),
        }
    }

    /// The kind of every difference between two unequal maps, if either is a tagged scalar.
    pub(super) fn of_tagged(expected: &Map<'_>, found: &Map<'_>) -> Option<Self> {
        Some(match [expected, found].map(TaggedScalar::of) {
            [Some(expected), Some(found)] if expected.tag != found.tag => {
                Self::of_types(expected.r#type(), found.r#type())
            }
            [Some(expected), Some(found)] => match expected.r#type() {
                Type::String => Self::of_strings(&expected.text, &found.text),
                number @ (Type::Float | Type::Integer | Type::Number) => {
                    Self::of_numbers(number, &expected.text, &found.text)
                }
                other => Self::Value(other),
            },
            _ => return None,
        })
    }

    fn of_types(expected: Type, found: Type) -> Self {
        match expected == found {
            true => Self::Value(expected),
            false => Self::Type { expected, found },
        }
    }

    fn of_strings(expected: &str, found: &str) -> Self {
        match Spelling::between(expected, found) {
            Some(Spelling::UnicodeForm) => Self::UnicodeForm,
            Some(spelling) => Self::Spelling(spelling),
            None => Self::Value(Type::String),
        }
    }

    fn of_numbers(r#type: Type, expected: &str, found: &str) -> Self {
        let (Ok(a), Ok(b)) = (expected.parse::<f64>(), found.parse::<f64>()) else {
            return Self::Value(r#type);
        };
        // A 64-bit float holds every smaller whole number, so rounding cannot have changed one.
        let is_exact = |it: f64| it.fract() == 0.0 && it.abs() < 2_f64.powi(53);
        let is_close = ((a - b) / a).abs() <= f64::from(f32::EPSILON);
        match is_close && !(is_exact(a) && is_exact(b)) {
            true => Self::Precision,
            false => Self::Value(r#type),
        }
    }
}

impl DifferenceKind for Kind {
    fn title(&self) -> String {
        let title = match self {
            Self::HttpStatus => "wrong HTTP status",
            Self::UnicodeForm => Spelling::UnicodeForm.title(),
            Self::Order => "the same rows in another order",
            Self::OrderedAndUnordered => "only one side is ordered",
            Self::Key => "a member has the wrong key",
            Self::MissingMember => "missing member",
            Self::ExtraMember => "extra member",
            Self::MissingRow => "missing rows",
            Self::ExtraRow => "extra rows",
            Self::NoTag => "a scalar has no tag",
            Self::Type { expected, found } => {
                return format!("{} is {}", expected.with_article(), found.with_article());
            }
            Self::Spelling(spelling) => spelling.title(),
            Self::Precision => "a number has another precision",
            Self::Value(r#type) => return format!("wrong {}", r#type.name()),
            Self::RowCount | Self::ChangedRow => "wrong rows",
        };
        title.to_owned()
    }

    fn sentence(&self, difference: &Difference) -> String {
        let (expected, found) = (&difference.expected, &difference.found);
        let what = match self {
            Self::Order if expected.is_empty() => self.title(),
            Self::OrderedAndUnordered => "one side is ordered and the other unordered; was the baseline written with another `unordered`?".to_owned(),
            Self::MissingRow => format!("missing row {expected}"),
            Self::ExtraRow => format!("extra row {found}"),
            Self::ChangedRow => format!("a row differs from {expected}"),
            _ if found.is_empty() => format!("missing; expected {expected}"),
            _ if expected.is_empty() => format!("not expected; found {found}"),
            Self::UnicodeForm => format!("expected {expected}, found {found}: the same text in another Unicode form"),
            _ => format!("expected {expected}, found {found}"),
        };
        format!("{}: {what}", difference.place)
    }
}

impl Type {
    pub(super) fn of(value: &Value<'_>) -> Self {
        match value {
            Value::Map(map) => TaggedScalar::of(map).map_or(Self::Map, |it| it.r#type()),
            Value::List(_) | Value::Bag(_) => Self::List,
            Value::String(_) => Self::String,
            Value::Number(_) => Self::Number,
            Value::Boolean(_) => Self::Boolean,
            _ => Self::Null,
        }
    }

    /// A title never quotes a tag, since that is the engine's text. These are the tags that it knows.
    fn of_tag(tag: &str) -> Option<Self> {
        Some(match tag {
            "string" | "str" => Self::String,
            "number" | "decimal" => Self::Number,
            "float" | "double" => Self::Float,
            "integer" | "int" => Self::Integer,
            "bool" | "boolean" => Self::Boolean,
            "null" => Self::Null,
            "datetime" => Self::DateTime,
            "datetime-local" => Self::LocalDateTime,
            "date" | "date-local" => Self::Date,
            "time" | "time-local" => Self::Time,
            "binary" => Self::Binary,
            _ => return None,
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Map => "map",
            Self::List => "list",
            Self::String => "string",
            Self::Number => "number",
            Self::Float => "float",
            Self::Integer => "integer",
            Self::Boolean => "boolean",
            Self::Null => "null",
            Self::DateTime => "date-time",
            Self::LocalDateTime => "local date-time",
            Self::Date => "date",
            Self::Time => "time",
            Self::Binary => "byte string",
            Self::OtherScalar => "tagged scalar",
        }
    }

    fn with_article(self) -> String {
        match self {
            Self::Null => "null".to_owned(),
            Self::Integer => "an integer".to_owned(),
            Self::OtherScalar => "a scalar of some other type".to_owned(),
            _ => format!("a {}", self.name()),
        }
    }
}

impl<'v> TaggedScalar<'v> {
    /// A suite may choose other keys than `type` and `value`, so a known tag counts under any key.
    fn of(map: &'v Map<'_>) -> Option<Self> {
        let mut entries = map.entries();
        let [
            Some((key, Value::String(one))),
            Some((other_key, Value::String(other))),
            None,
        ] = [entries.next(), entries.next(), entries.next()]
        else {
            return None;
        };
        let (tag, text) = if key == "type" && other_key == "value" || Type::of_tag(&one).is_some() {
            (one, other)
        } else {
            Type::of_tag(&other).map(|_| (other, one))?
        };
        Some(Self { tag, text })
    }

    fn r#type(&self) -> Type {
        Type::of_tag(&self.tag).unwrap_or(Type::OtherScalar)
    }
}
