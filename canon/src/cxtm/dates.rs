//! The canonical forms of `xsd:date` and `xsd:dateTime` in XML Schema 1.0.
//!
//! Date libraries stop at the year 9999 and count a year 0, which XML Schema 1.0 does not have.

use std::fmt;

use super::normalize::is_digits;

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
    let (hour, rest) = two_digits(rest, "T")?;
    let (minute, rest) = two_digits(rest, ":")?;
    let (second, rest) = two_digits(rest, ":")?;
    let (fraction, zone) = rest.split_at(rest.find(['Z', '+', '-']).unwrap_or(rest.len()));
    let is_fraction = fraction
        .strip_prefix('.')
        .is_some_and(|digits| !digits.is_empty() && is_digits(digits));
    if !fraction.is_empty() && !is_fraction {
        return None;
    }
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    if minute > 59
        || second > 59
        || (hour > 23 && (hour, minute, second, fraction) != (24, 0, 0, ""))
    {
        return None;
    }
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

/// The minutes ahead of UTC, if there is a zone; `None` if `zone` is malformed.
fn offset(zone: &str) -> Option<Option<i32>> {
    let (sign, mark) = match zone {
        "" => return Some(None),
        "Z" => return Some(Some(0)),
        _ if zone.starts_with('-') => (-1, "-"),
        _ => (1, "+"),
    };
    let (hours, rest) = two_digits(zone, mark)?;
    let (minutes, rest) = two_digits(rest, ":")?;
    (rest.is_empty() && minutes < 60 && hours * 60 + minutes <= 14 * 60)
        .then_some(Some(sign * (hours * 60 + minutes)))
}

fn two_digits<'t>(text: &'t str, before: &str) -> Option<(i32, &'t str)> {
    let (digits, rest) = text
        .strip_prefix(before)?
        .split_at_checked(2)
        .filter(|(digits, _)| is_digits(digits))?;
    Some((digits.parse().ok()?, rest))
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
        let digits = &year[start..];
        if !is_digits(digits)
            || !(4..38).contains(&digits.len())
            || (digits.len() > 4 && digits.starts_with('0'))
        {
            return None;
        }
        let (month, rest) = two_digits(rest, "-")?;
        let (day, rest) = two_digits(rest, "-")?;
        let date = Self {
            year: year.parse().ok()?,
            month,
            day,
        };
        (date.year != 0 && (1..=12).contains(&month) && (1..=date.last_of_month()).contains(&day))
            .then_some((date, rest))
    }

    fn last_of_month(self) -> i32 {
        match self.month {
            2 if self.year % 4 == 0 && (self.year % 100 != 0 || self.year % 400 == 0) => 29,
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        }
    }

    /// `days` is -1, 0 or 1.
    fn shifted(mut self, days: i32) -> Self {
        self.day += days;
        if (1..=self.last_of_month()).contains(&self.day) {
            return self;
        }
        self.month += days;
        if !(1..=12).contains(&self.month) {
            self.month -= 12 * days;
            self.year += i128::from(days) * if self.year == i128::from(-days) { 2 } else { 1 };
        }
        self.day = if days > 0 { 1 } else { self.last_of_month() };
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
