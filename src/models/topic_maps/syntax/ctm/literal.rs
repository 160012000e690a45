//! Numbers and dates, which CTM writes without quotes.

use super::lexer::Kind;
use crate::base::fault::{Position, Result};

/// The kind and length of the literal that `text` starts with.
pub(super) fn number_or_date(text: &str, at: Position) -> Result<(Kind, usize)> {
    let bytes = text.as_bytes();
    let sign = usize::from(matches!(bytes[0], b'+' | b'-'));
    let whole = sign + digits(&bytes[sign..]);
    let Some([month, day]) = fields(&bytes[whole..], *b"--") else {
        return Ok(match fraction(&bytes[whole..]) {
            0 => (Kind::Integer, whole),
            fraction => (Kind::Decimal, whole + fraction),
        });
    };
    let invalid = |length: usize, why: &str| {
        Err(at.syntax(format!("`{}` is not a valid date: {why}", &text[..length])))
    };
    let (year, mut length) = (&text[sign..whole], whole + 6);
    if bytes[0] == b'+' || year.len() < 4 || year.len() > 4 && year.starts_with('0') {
        let why = "a year has four digits, or more without a leading zero, and no `+`";
        return invalid(length, why);
    }
    if year == "0000" {
        return invalid(length, "there is no year 0000");
    }
    if !(1..=12).contains(&month) {
        return invalid(length, "there is no such month");
    }
    if !(1..=days_in(month, year)).contains(&day) {
        return invalid(length, "the month has no such day");
    }

    let Some([hour, minute, second]) = fields(&bytes[length..], *b"T::") else {
        return Ok((Kind::Date, length));
    };
    length += 9;
    let fraction = &bytes[length..length + fraction(&bytes[length..])];
    length += fraction.len();
    let is_midnight = minute + second == 0 && fraction.iter().all(|byte| b".0".contains(byte));
    // XML Schema has no second 60, but the public suite does.
    if minute > 59 || second > 60 || hour > 23 + u32::from(is_midnight) {
        return invalid(length, "there is no such time");
    }
    let zone = &bytes[length..];
    if let Some([hours, minutes]) = fields(zone, *b"+:").or_else(|| fields(zone, *b"-:")) {
        length += 6;
        if minutes > 59 || hours * 60 + minutes > 14 * 60 {
            return invalid(length, "there is no such time zone");
        }
    } else if zone.starts_with(b"Z") {
        length += 1;
    }
    Ok((Kind::DateTime, length))
}

/// An integer or decimal token in canonical form, so that `01` and `1` are one value.
pub(super) fn canonical_number(token: &str) -> String {
    let unsigned = token.trim_start_matches(['+', '-']);
    let (whole, fraction) = unsigned.split_once('.').unzip();
    let whole = or_zero(whole.unwrap_or(unsigned).trim_start_matches('0'));
    let fraction = fraction.map(|digits| or_zero(digits.trim_end_matches('0')));
    let is_zero = whole == "0" && fraction.is_none_or(|digits| digits == "0");
    let sign = if token.starts_with('-') && !is_zero {
        "-"
    } else {
        ""
    };
    match fraction {
        Some(fraction) => format!("{sign}{whole}.{fraction}"),
        None => format!("{sign}{whole}"),
    }
}

fn or_zero(digits: &str) -> &str {
    if digits.is_empty() { "0" } else { digits }
}

fn digits(bytes: &[u8]) -> usize {
    bytes
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count()
}

/// The length of a point with digits after it, or 0.
fn fraction(bytes: &[u8]) -> usize {
    match bytes {
        [b'.', b'0'..=b'9', ..] => 1 + digits(&bytes[1..]),
        _ => 0,
    }
}

/// Two-digit numbers, each after its separator.
fn fields<const N: usize>(bytes: &[u8], separators: [u8; N]) -> Option<[u32; N]> {
    let mut numbers = [0; N];
    for (field, number) in numbers.iter_mut().enumerate() {
        *number = match *bytes.get(field * 3..field * 3 + 3)? {
            [separator, tens @ b'0'..=b'9', ones @ b'0'..=b'9']
                if separator == separators[field] =>
            {
                u32::from((tens - b'0') * 10 + (ones - b'0'))
            }
            _ => return None,
        };
    }
    Some(numbers)
}

fn days_in(month: u32, year: &str) -> u32 {
    // A year may be of any length, and its last four digits decide.
    let year: u32 = year[year.len() - 4..].parse().unwrap_or(1);
    let is_leap = year.is_multiple_of(if year.is_multiple_of(100) { 400 } else { 4 });
    match month {
        2 => 28 + u32::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}
