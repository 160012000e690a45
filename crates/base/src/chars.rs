//! The characters of names and white space, on which XML and CTM agree. Colons are not included.

pub const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

pub fn is_name_start(c: char) -> bool {
    matches!(c,
        'A'..='Z' | 'a'..='z' | '_' | '\u{C0}'..='\u{D6}' | '\u{D8}'..='\u{F6}'
        | '\u{F8}'..='\u{2FF}' | '\u{370}'..='\u{37D}' | '\u{37F}'..='\u{1FFF}'
        | '\u{200C}'..='\u{200D}' | '\u{2070}'..='\u{218F}' | '\u{2C00}'..='\u{2FEF}'
        | '\u{3001}'..='\u{D7FF}' | '\u{F900}'..='\u{FDCF}' | '\u{FDF0}'..='\u{FFFD}'
        | '\u{10000}'..='\u{EFFFF}')
}

pub fn is_name_char(c: char) -> bool {
    is_name_start(c)
        || matches!(c,
            '0'..='9' | '-' | '.' | '\u{B7}' | '\u{300}'..='\u{36F}' | '\u{203F}'..='\u{2040}')
}

/// The length in bytes of the name that `text` starts with, or 0.
#[inline(always)]
pub fn name_length(text: &str) -> usize {
    let is_ascii_start = matches!(text.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..]);
    match text {
        _ if is_ascii_start => name_chars_length(text),
        _ if text.starts_with(is_name_start) => unicode_name_chars_length(text),
        _ => 0,
    }
}

/// The length in bytes of the name characters that `text` starts with.
#[inline(always)]
pub fn name_chars_length(text: &str) -> usize {
    let length = ascii_name_chars_length(text);
    if text.as_bytes().get(length).is_none_or(u8::is_ascii) {
        return length;
    }
    unicode_name_chars_length(text)
}

#[cold]
fn unicode_name_chars_length(text: &str) -> usize {
    text.find(|c| !is_name_char(c)).unwrap_or(text.len())
}

#[inline(always)]
pub fn ascii_name_chars_length(text: &str) -> usize {
    static IS_NAME_CHAR: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
            byte += 1;
        }
        table
    };
    let end = text.bytes().position(|byte| !IS_NAME_CHAR[byte as usize]);
    end.unwrap_or(text.len())
}

/// The prefix and the local part of a name that is known to have both. Names are so short that a
/// plain loop is faster than `split_once`.
#[inline]
pub fn split_prefix(name: &str) -> (&str, &str) {
    let colon = name.bytes().position(|byte| byte == b':').unwrap_or(0);
    (&name[..colon], &name[colon + 1..])
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty() && name_length(text) == text.len()
}

/// The character that two UTF-16 units stand for, if they are a surrogate pair.
pub fn surrogate_pair(high: u32, low: u32) -> Option<char> {
    let units = [u16::try_from(high).ok()?, u16::try_from(low).ok()?];
    char::decode_utf16(units)
        .next()?
        .ok()
        .filter(|c| c.len_utf16() == 2)
}

/// The same for two escapes such as `\ud83d\udea2` at the start of `text`, which take 12 bytes.
pub fn escaped_surrogate_pair(text: &str) -> Option<char> {
    let unit = |at: usize| u32::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    surrogate_pair(unit(0)?, unit(6)?)
}

pub fn surrogate_pair_message(c: char) -> String {
    format!(
        "U+{:X} is escaped as a surrogate pair, whose halves are not characters",
        u32::from(c)
    )
}
