//! jq's operators.

use std::collections::BTreeSet;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use jaq_core::ops::Math;
use jaq_json::Num;
use jaq_std::ValT as _;
use memchr::memmem;

use super::{Content, Error, Members, Outcome, Shared, Text, Value, text};
use crate::preset::jq::meter;

impl Add for Value {
    type Output = Outcome;

    fn add(self, other: Self) -> Outcome {
        meter::spend(1);
        let depth = self.depth().max(other.depth());
        Ok(match (self, other) {
            (Self::Null, value) | (value, Self::Null) => value,
            (Self::Number(a, _), Self::Number(b, _)) => (a + b).into(),
            (Self::Text(a), Self::Text(b)) => {
                meter::foresee(b.len());
                meter::spend_on_bytes(b.len());
                let mut joined = a.into_content();
                text::append(&mut joined, &b);
                Self::Text(Shared::of_depth(joined, 0))
            }
            (Self::Array(a), Self::Array(b)) => {
                meter::foresee(b.size());
                meter::spend_on_bytes(b.size());
                let mut joined = a.into_content();
                joined.extend_from_slice(&b);
                Self::Array(Shared::of_depth(joined, depth))
            }
            (Self::Object(a), Self::Object(b)) => {
                let (mut joined, mut is_shallower) = (a.into_content(), false);
                for (key, value) in b.iter() {
                    let old = joined.insert(key.clone(), value.clone());
                    is_shallower |= old.is_some_and(|old| old.depth() > value.depth());
                }
                Self::Object(match is_shallower {
                    true => Shared::new(joined),
                    false => Shared::of_depth(joined, depth),
                })
            }
            (a, b) => return Err(Error::math(a, Math::Add, b)),
        })
    }
}

impl Sub for Value {
    type Output = Outcome;

    fn sub(self, other: Self) -> Outcome {
        match (self, other) {
            (Self::Number(a, _), Self::Number(b, _)) => Ok((a - b).into()),
            (Self::Array(a), Self::Array(b)) => {
                let unwanted = BTreeSet::from_iter(b.iter());
                let kept = a.iter().filter(|item| !unwanted.contains(item));
                Ok(kept.cloned().collect())
            }
            (a, b) => Err(Error::math(a, Math::Sub, b)),
        }
    }
}

impl Mul for Value {
    type Output = Outcome;

    fn mul(self, other: Self) -> Outcome {
        match (self, other) {
            (Self::Number(a, _), Self::Number(b, _)) => Ok((a * b).into()),
            (Self::Text(text), times @ Self::Number(..))
            | (times @ Self::Number(..), Self::Text(text)) => Ok(repeat(&text, &times)),
            (Self::Object(a), Self::Object(b)) => Ok(merge(a, &b)),
            (a, b) => Err(Error::math(a, Math::Mul, b)),
        }
    }
}

fn repeat(text: &Text, times: &Value) -> Value {
    let Some(times) = times.as_f64().filter(|times| *times >= 0.0) else {
        return Value::Null;
    };
    meter::foresee(text.len().saturating_mul(times as usize));
    match text.is_empty() {
        true => Value::Text(text.clone()),
        false => Value::text(text.repeat(times as usize)),
    }
}

fn merge(old: Shared<Members>, new: &Members) -> Value {
    let mut merged = old.into_content();
    for (key, value) in new {
        let slot = merged.entry(key.clone()).or_default();
        *slot = match (std::mem::take(slot), value) {
            (Value::Object(old), Value::Object(new)) => merge(old, new),
            _ => value.clone(),
        };
    }
    Value::Object(Shared::new(merged))
}

impl Div for Value {
    type Output = Outcome;

    fn div(self, other: Self) -> Outcome {
        match (self, other) {
            (Self::Number(a, _), Self::Number(b, _)) => Ok((a / b).into()),
            (Self::Text(text), Self::Text(separator)) => Ok(split(&text, &separator)),
            (a, b) => Err(Error::math(a, Math::Div, b)),
        }
    }
}

fn split(whole: &[u8], separator: &[u8]) -> Value {
    if whole.is_empty() || separator.is_empty() {
        let characters = text::code_points(whole);
        return characters.map(|(at, _)| Value::text(&whole[at])).collect();
    }
    let mut start = 0;
    let ends = memmem::find_iter(whole, separator).chain([whole.len()]);
    let parts = ends.map(|end| {
        let part = Value::text(&whole[start..end]);
        start = end + separator.len();
        part
    });
    parts.collect()
}

impl Rem for Value {
    type Output = Outcome;

    fn rem(self, other: Self) -> Outcome {
        match (truncated(&self), truncated(&other)) {
            (Some(a), Some(b)) if b != Num::Int(0) => Ok((a % b).into()),
            _ => Err(Error::math(self, Math::Rem, other)),
        }
    }
}

/// jq drops the fractions before it takes a remainder, which `. / 16 % 16` relies on.
fn truncated(value: &Value) -> Option<Num> {
    match value {
        Value::Number(number, _) if value.is_int() => Some(number.clone()),
        _ => Some(Num::Float(value.as_f64()?.trunc())),
    }
}

impl Neg for Value {
    type Output = Outcome;

    fn neg(self) -> Outcome {
        match self {
            Self::Number(number, _) => Ok((-number).into()),
            other => Err(other.is_not("number")),
        }
    }
}
