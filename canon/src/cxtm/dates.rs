//! The rules and canonical forms of `xsd:date` and `xsd:dateTime` in XML Schema 1.0.
//!
//! Date libraries stop at the year 9999 and count a year 0, which XML Schema 1.0 does not have.

use std::fmt;

use super::numbers::is_digits;

const MINUTES_A_DAY: i32 = 24 * 60;

/// A zone outside -11:59 to +12:00 moves by 24 hours, and the day with it.
pub(super) fn date(text: &str) -> Option<String> {
    let (day, zone) = Day::parse(text)?;
    let Some(offset) = offset(zone)? else {
        return Some(day.to_string());
    };
    let shift = i32::from(offset <= -MINUTES_A_DAY / 2) - i32::from(offset > MINUTES_A_DAY / 2);
    let day = day.shifted(shift);
    Some(match offset + shift * MINUTES_A_DAY {
        0 => format!("{day}Z"),
        offset => format!(
            "{day}{}{:02}:{:02}",
            if offset < 0 { '-' } else { '+' },
            offset.abs() / 60,
            offset.abs() % 60
        ),
    })
}

/// A zoned value moves to UTC, midnight is hour 0, and the fraction loses its trailing zeros.
pub(super) fn date_time(text: &str) -> Option<String> {
    let (day, rest) = Day::parse(text)?;
    let ([hour, minute, second], rest) = fields(rest, *b"T::")?;
    let (fraction, zone) = rest.split_at(rest.find(['Z', '+', '-']).unwrap_or(rest.len()));
    let is_fraction = fraction
        .strip_prefix('.')
        .is_some_and(|digits| !digits.is_empty() && is_digits(digits));
    if !(fraction.is_empty() || is_fraction) || !is_time(hour, minute, second, fraction) {
        return None;
    }
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    let offset = offset(zone)?;
    let minutes = hour * 60 + minute - offset.unwrap_or(0);
    let (day, minutes) = (
        day.shifted(minutes.div_euclid(MINUTES_A_DAY)),
        minutes.rem_euclid(MINUTES_A_DAY),
    );
    let zone = if offset.is_some() { "Z" } else { "" };
    Some(format!(
        "{day}T{:02}:{:02}:{second:02}{fraction}{zone}",
        minutes / 60,
        minutes % 60
    ))
}

/// Checks a day of the calendar, and says what is wrong with it. `year` is digits after any sign.
pub fn check_day(year: &str, month: i32, day: i32) -> Result<(), &'static str> {
    let year = year.strip_prefix('-').unwrap_or(year);
    if !is_digits(year) || year.len() < 4 || year.len() > 4 && year.starts_with('0') {
        return Err("a year has four digits, or more without a leading zero, and no `+`");
    }
    // A year may be of any length, and its last four digits decide whether it is a leap year.
    let last_digits = year[year.len() - 4..].parse().unwrap_or(1);
    if year == "0000" {
        Err("there is no year 0000")
    } else if !(1..=12).contains(&month) {
        Err("there is no such month")
    } else if !(1..=days_in(month, last_digits)).contains(&day) {
        Err("the month has no such day")
    } else {
        Ok(())
    }
}

/// Whether this is a time of day, which may be 24:00:00. `fraction` includes its point.
pub fn is_time(hour: i32, minute: i32, second: i32, fraction: &str) -> bool {
    let is_on_the_hour = minute + second == 0 && fraction.trim_matches(['.', '0']).is_empty();
    minute < 60 && second < 60 && hour < 24 + i32::from(is_on_the_hour)
}

/// Whether a time zone can be this far from UTC.
pub fn is_zone(hours: i32, minutes: i32) -> bool {
    minutes < 60 && hours * 60 + minutes <= 14 * 60
}

/// Reads a two-digit number after each of the `separators`, and returns them with the text that is left.
pub fn fields<const N: usize>(mut text: &str, separators: [u8; N]) -> Option<([i32; N], &str)> {
    let mut numbers = [0; N];
    for (number, separator) in numbers.iter_mut().zip(separators) {
        let (digits, rest) = text
            .strip_prefix(char::from(separator))?
            .split_at_checked(2)?;
        *number = digits.parse().ok().filter(|_| is_digits(digits))?;
        text = rest;
    }
    Some((numbers, text))
}

/// The minutes ahead of UTC, if there is a zone; `None` if `zone` is malformed.
fn offset(zone: &str) -> Option<Option<i32>> {
    let (sign, mark) = match zone {
        "" => return Some(None),
        "Z" => return Some(Some(0)),
        _ if zone.starts_with('-') => (-1, b'-'),
        _ => (1, b'+'),
    };
    let ([hours, minutes], rest) = fields(zone, [mark, b':'])?;
    (rest.is_empty() && is_zone(hours, minutes)).then_some(Some(sign * (hours * 60 + minutes)))
}

fn days_in(month: i32, year: i128) -> i32 {
    match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

#[derive(Clone, Copy)]
struct Day {
    year: i128,
    month: i32,
    day: i32,
}

impl Day {
    fn parse(text: &str) -> Option<(Self, &str)> {
        let start = usize::from(text.starts_with('-'));
        let (year, rest) = text.split_at(start + text[start..].find('-')?);
        let ([month, day], rest) = fields(rest, *b"--")?;
        check_day(year, month, day).ok()?;
        // A year of 38 digits might not fit.
        let year = year.parse().ok().filter(|_| year.len() - start < 38)?;
        Some((Self { year, month, day }, rest))
    }

    /// `days` is -1, 0 or 1.
    fn shifted(mut self, days: i32) -> Self {
        self.day += days;
        if (1..=days_in(self.month, self.year)).contains(&self.day) {
            return self;
        }
        self.month += days;
        if !(1..=12).contains(&self.month) {
            self.month -= 12 * days;
            self.year += i128::from(days) * if self.year == i128::from(-days) { 2 } else { 1 };
        }
        self.day = if days > 0 {
            1
        } else {
            days_in(self.month, self.year)
        };
        self
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{:04}-{:02}-{:02}",
            if self.year < 0 { "-" } else { "" },
            self.year.abs(),
            self.month,
            self.day
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_move_with_far_zones() {
        assert_eq!(date("2002-10-10+13:00").unwrap(), "2002-10-09-11:00");
        assert_eq!(date("2004-02-28-12:00").unwrap(), "2004-02-29+12:00");
        assert_eq!(date("0001-01-01+14:00").unwrap(), "-0001-12-31-10:00");
        assert_eq!(date("123456-01-01-00:00").unwrap(), "123456-01-01Z");
        assert_eq!(date("2003-02-29"), None);
    }

    #[test]
    fn times_move_to_utc() {
        assert_eq!(
            date_time("2020-03-01T01:30:00.500+02:00").unwrap(),
            "2020-02-29T23:30:00.5Z"
        );
        assert_eq!(
            date_time("1999-12-31T24:00:00.00").unwrap(),
            "2000-01-01T00:00:00"
        );
        assert_eq!(date_time("1999-12-31T12:00:60"), None);
    }
}
