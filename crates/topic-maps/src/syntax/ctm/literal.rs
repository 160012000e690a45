//! Numbers and dates, which CTM writes without quotes.

use canon::dates::{check_day, fields, is_time, is_zone};

use super::lexer::TokenKind;
use base::fault::{Position, Result};

/// The kind and length of the literal that `text` starts with.
pub(super) fn number_or_date(text: &str, at: Position) -> Result<(TokenKind, usize)> {
    let length = |rest: &str| text.len() - rest.len();
    let after_digits = skip_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
    let Some(([month, day], rest)) = fields(after_digits, *b"--") else {
        return Ok(match split_fraction(after_digits) {
            ("", rest) => (TokenKind::Integer, length(rest)),
            (_, rest) => (TokenKind::Decimal, length(rest)),
        });
    };
    let invalid = |rest: &str, why: &str| {
        at.syntax(format!(
            "`{}` is not a valid date: {why}",
            &text[..length(rest)]
        ))
    };
    check_day(&text[..length(after_digits)], month, day).map_err(|why| invalid(rest, why))?;

    let Some(([hour, minute, second], rest)) = fields(rest, *b"T::") else {
        return Ok((TokenKind::Date, length(rest)));
    };
    let (fraction, zone) = split_fraction(rest);
    // XML Schema has no second 60, but the public suite does.
    let second = if second == 60 { 59 } else { second };
    if !is_time(hour, minute, second, fraction) {
        return Err(invalid(zone, "there is no such time"));
    }
    match fields(zone, *b"+:").or_else(|| fields(zone, *b"-:")) {
        Some(([hours, minutes], rest)) if is_zone(hours, minutes) => {
            Ok((TokenKind::DateTime, length(rest)))
        }
        Some((_, rest)) => Err(invalid(rest, "there is no such time zone")),
        None => Ok((
            TokenKind::DateTime,
            length(zone) + usize::from(zone.starts_with('Z')),
        )),
    }
}

fn skip_digits(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_ascii_digit())
}

/// Splits off a point and the digits after it, if `text` starts with them.
fn split_fraction(text: &str) -> (&str, &str) {
    match text.as_bytes() {
        [b'.', b'0'..=b'9', ..] => text.split_at(text.len() - skip_digits(&text[1..]).len()),
        _ => ("", text),
    }
}
