//! Numbers, held in their canonical spelling.

use std::borrow::Cow;
use std::cmp::Ordering;

use canon::value::{self as tree, Error};

/// A decimal number. Two are equal exactly if their spellings are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Number<'a>(Cow<'a, str>);

impl<'a> Number<'a> {
    /// Reads digits with an optional sign, point and exponent.
    pub(super) fn parse(text: &'a str) -> Result<Self, Error> {
        match Self::plain(text) {
            Some(number) => Ok(number),
            None => Ok(Self(text.parse::<tree::Number>()?.to_string().into())),
        }
    }

    /// The number, if one can tell at a glance that `text` is its canonical spelling. Most numbers
    /// in most documents are spelled so.
    pub(super) fn plain(text: &'a str) -> Option<Self> {
        let unsigned = text.strip_prefix('-').unwrap_or(text).as_bytes();
        let whole_digits = unsigned.iter().take_while(|it| it.is_ascii_digit()).count();
        let is_canonical = match unsigned.split_at(whole_digits) {
            ([] | [b'0', _, ..], _) => false,
            (_, []) => text != "-0",
            (_, [b'.', inner @ .., b'1'..=b'9']) => inner.iter().all(u8::is_ascii_digit),
            _ => false,
        };
        // A longer one may have so many zeros that it needs an exponent.
        (is_canonical && unsigned.len() <= 21).then_some(Self(text.into()))
    }

    /// For a text that [`Self::as_str`] gave.
    pub(super) fn canonical(text: Cow<'a, str>) -> Self {
        Self(text)
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn exact(&self) -> tree::Number {
        self.0.parse().expect("the spelling is canonical")
    }

    /// The nearest float, which may be infinite.
    pub(super) fn to_f64(&self) -> f64 {
        self.0.parse().expect("a decimal number reads as a float")
    }
}

impl Ord for Number<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other {
            return Ordering::Equal;
        }
        // Rounding never reverses the order of two numbers, but it may make them equal.
        (self.to_f64().total_cmp(&other.to_f64())).then_with(|| self.exact().cmp(&other.exact()))
    }
}

impl PartialOrd for Number<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
