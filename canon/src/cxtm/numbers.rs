//! The canonical forms of numbers. They are handled as text, since they have no size limit.

/// The canonical form of an `xsd:integer`, or `None` if `text` is not one.
pub fn integer(text: &str) -> Option<String> {
    let (sign, digits) = split_sign(text);
    (!digits.is_empty() && is_digits(digits)).then(|| match digits.trim_start_matches('0') {
        "" => "0".to_owned(),
        digits => [sign, digits].concat(),
    })
}

/// The canonical form of an `xsd:decimal`, or `None` if `text` is not one.
pub fn decimal(text: &str) -> Option<String> {
    let (sign, number) = split_sign(text);
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if whole.len() + fraction.len() == 0 || !is_digits(whole) || !is_digits(fraction) {
        return None;
    }
    Some(
        match (
            whole.trim_start_matches('0'),
            fraction.trim_end_matches('0'),
        ) {
            ("", "") => "0.0".to_owned(),
            ("", fraction) => [sign, "0.", fraction].concat(),
            (whole, "") => [sign, whole, ".0"].concat(),
            (whole, fraction) => [sign, whole, ".", fraction].concat(),
        },
    )
}

fn split_sign(text: &str) -> (&str, &str) {
    match text.strip_prefix('-') {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    }
}

pub(super) fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}
