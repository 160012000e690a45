//! Exact decimal numbers.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use super::{Error, MAX_EXPONENT, serializer};

/// A decimal number that keeps every digit and forgets its spelling. There is one zero.
///
/// ```
/// use canon::value::Number;
///
/// assert_eq!("1.50e2".parse::<Number>()?.to_string(), "150");
/// assert_ne!("9007199254740993".parse::<Number>()?, "9007199254740992".parse()?);
/// # Ok::<(), canon::value::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Number {
    negative: bool,
    /// No zero at either end; empty for the number zero.
    digits: Box<str>,
    /// The power of ten of the first digit.
    exponent: i32,
}

/// The most zeros that plain notation adds to the digits. Past it, notation is scientific.
const PADDING: &str = "00000000000000000000";

impl FromStr for Number {
    type Err = Error;

    /// Reads digits with an optional sign, point and exponent.
    fn from_str(text: &str) -> Result<Self, Error> {
        let (negative, unsigned) = split_sign(text);
        let (mantissa, power) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let written = [whole, fraction].concat();
        if !is_digits(&written) || !is_digits(split_sign(power).1) {
            return Err(Error::NotANumber(text.to_owned()));
        }
        let significant = written.trim_start_matches('0');
        if significant.is_empty() {
            return Ok(Self::default());
        }
        let shift = significant.len() as i64 - fraction.len() as i64 - 1;
        let exponent = (power.parse::<i64>().ok())
            .and_then(|power| i32::try_from(power.checked_add(shift)?).ok())
            .filter(|exponent| (-MAX_EXPONENT..=MAX_EXPONENT).contains(exponent))
            .ok_or(Error::ExponentLimit)?;
        Ok(Self {
            negative,
            digits: significant.trim_end_matches('0').into(),
            exponent,
        })
    }
}

/// The canonical spelling.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = &*self.digits;
        if digits.is_empty() {
            return f.write_str("0");
        }
        let sign = if self.negative { "-" } else { "" };
        let places = self.exponent.unsigned_abs() as usize;
        if self.exponent < 0 {
            if let Some(zeros) = PADDING.get(..places - 1) {
                return write!(f, "{sign}0.{zeros}{digits}");
            }
        } else if places + 1 < digits.len() {
            let (whole, fraction) = digits.split_at(places + 1);
            return write!(f, "{sign}{whole}.{fraction}");
        } else if let Some(zeros) = PADDING.get(..places + 1 - digits.len()) {
            return write!(f, "{sign}{digits}{zeros}");
        }
        let (first, rest) = digits.split_at(1);
        let point = if rest.is_empty() { "" } else { "." };
        write!(f, "{sign}{first}{point}{rest}e{}", self.exponent)
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        let (a, b) = if self.negative {
            (other, self)
        } else {
            (self, other)
        };
        (other.negative.cmp(&self.negative)).then_with(|| a.magnitude().cmp(&b.magnitude()))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Number {
    fn magnitude(&self) -> (bool, i32, &str) {
        (!self.digits.is_empty(), self.exponent, &self.digits)
    }
}

/// Serde has no number of any length, so serializers other than ours see a string.
impl serde::Serialize for Number {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(serializer::NUMBER, &self.to_string())
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    (
        text.starts_with('-'),
        text.strip_prefix(['-', '+']).unwrap_or(text),
    )
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
