//! The order of terms in SPARQL's `ORDER BY`, which leaves many pairs without one.

use std::cmp::Ordering;
use std::mem::discriminant;

use foldhash::HashMap;
use oxrdf::vocab::xsd;
use oxrdf::{Literal, Term};
use oxsdatatypes::{Boolean, DateTime, Decimal, Double, Float};

use super::Order;
use crate::numbers;

/// Whether no term comes after a greater one. `None` is an unbound variable.
pub(super) fn ascend(terms: &[Option<&Term>]) -> Order {
    if !terms.is_sorted_by_key(|term| place_of_kind(*term)) {
        return Order::Wrong;
    }
    let mut order = Order::Allowed;
    // Values of one variant have a total order, so it is enough to keep the greatest of each.
    let mut greatest = HashMap::default();
    let mut first_of_type = HashMap::default();
    for &term in terms.iter().flatten() {
        match Place::of(term) {
            Place::Value(value) => {
                let is_greater = |it: &Value<'_>| it.compare(&value) == Some(Ordering::Greater);
                if greatest.values().any(is_greater) {
                    return Order::Wrong;
                }
                greatest.insert(discriminant(&value), value);
            }
            Place::Anywhere => {}
            Place::Extension(datatype) => {
                if *first_of_type.entry(datatype).or_insert(term) != term {
                    order = Order::Unknown;
                }
            }
            Place::Unreadable => order = Order::Unknown,
        }
    }
    order
}

/// Whether neither of two terms is known to be the greater.
pub(crate) fn may_swap(a: &Term, b: &Term) -> bool {
    let (a, b) = (Some(a), Some(b));
    ascend(&[a, b]) != Order::Wrong && ascend(&[b, a]) != Order::Wrong
}

fn place_of_kind(term: Option<&Term>) -> u8 {
    match term {
        None => 0,
        Some(Term::BlankNode(_)) => 1,
        Some(Term::NamedNode(_)) => 2,
        Some(Term::Literal(_)) => 3,
        Some(Term::Triple(_)) => 4,
    }
}

/// Where a term belongs among those of its kind.
enum Place<'a> {
    Value(Value<'a>),
    /// SPARQL says that it has no order: a blank node, a string with a language, or NaN.
    Anywhere,
    /// An engine that knows this datatype orders its literals. Triple terms have no datatype.
    Extension(Option<&'a str>),
    /// The literal is ill-typed, or past the range in which the kit compares values.
    Unreadable,
}

#[derive(Clone, Copy)]
enum Value<'a> {
    Iri(&'a str),
    String(&'a str),
    Boolean(Boolean),
    Decimal(Decimal),
    Float(Float),
    Double(Double),
    Instant(DateTime),
    LocalTime(DateTime),
}

impl<'a> Place<'a> {
    fn of(term: &'a Term) -> Self {
        match term {
            Term::NamedNode(node) => Self::Value(Value::Iri(node.as_str())),
            Term::BlankNode(_) => Self::Anywhere,
            Term::Literal(literal) if literal.language().is_some() => Self::Anywhere,
            Term::Literal(literal) => Self::of_literal(literal),
            Term::Triple(_) => Self::Extension(None),
        }
    }

    fn of_literal(literal: &'a Literal) -> Self {
        let text = literal.value();
        let value = match literal.datatype() {
            xsd::STRING => Some(Value::String(text)),
            xsd::BOOLEAN => text.parse().ok().map(Value::Boolean),
            xsd::FLOAT | xsd::DOUBLE if text == "NaN" => return Self::Anywhere,
            xsd::FLOAT => text.parse().ok().map(Value::Float),
            xsd::DOUBLE => text.parse().ok().map(Value::Double),
            xsd::DATE_TIME => text.parse().ok().map(Value::time),
            datatype if numbers::is_exact(datatype) => text.parse().ok().map(Value::Decimal),
            datatype => return Self::Extension(Some(datatype.as_str())),
        };
        value.map_or(Self::Unreadable, Self::Value)
    }
}

impl Value<'_> {
    fn time(time: DateTime) -> Self {
        match time.timezone_offset() {
            Some(_) => Self::Instant(time),
            None => Self::LocalTime(time),
        }
    }

    /// SPARQL's operator `<`, which promotes the narrower of two numbers to the other's type.
    fn compare(&self, other: &Self) -> Option<Ordering> {
        use Value::{Instant, LocalTime};
        match (*self, *other) {
            (Self::Iri(a), Self::Iri(b)) | (Self::String(a), Self::String(b)) => Some(a.cmp(b)),
            (Self::Boolean(a), Self::Boolean(b)) => Some(a.cmp(&b)),
            (Instant(a) | LocalTime(a), Instant(b) | LocalTime(b)) => a.partial_cmp(&b),
            (Self::Decimal(a), Self::Decimal(b)) => Some(a.cmp(&b)),
            (Self::Decimal(a), Self::Float(b)) => Float::from(a).partial_cmp(&b),
            (Self::Float(a), Self::Decimal(b)) => a.partial_cmp(&Float::from(b)),
            (a, b) => a.as_double()?.partial_cmp(&b.as_double()?),
        }
    }

    fn as_double(self) -> Option<Double> {
        match self {
            Self::Decimal(number) => Some(number.into()),
            Self::Float(number) => Some(number.into()),
            Self::Double(number) => Some(number),
            _ => None,
        }
    }
}
