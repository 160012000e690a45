//! Reading other people's text, and showing it without letting it act on a terminal.

use std::borrow::Cow;
use std::fmt::Write;

use anyhow::{Result, anyhow};
use percent_encoding::{AsciiSet, CONTROLS};

/// What people type in a file name, a query or a form, but an IRI cannot hold.
pub const NOT_IN_IRI: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// Text in UTF-8, or in the encoding that its byte order mark declares.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, encoding, true) => {
            let line = 1 + text
                .lines()
                .take_while(|line| !line.contains('\u{FFFD}'))
                .count();
            Err(anyhow!(
                "line {line}: the text is not {}; save the file as UTF-8",
                encoding.name()
            ))
        }
    }
}

/// Any bytes as text, hiding nothing that a case may be about. A byte order mark is obeyed and
/// kept, and a byte that is not UTF-8 is written as `«0xFF»`.
pub fn legible(bytes: &[u8]) -> String {
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(bytes)
        && encoding != encoding_rs::UTF_8
    {
        return encoding.decode_without_bom_handling(bytes).0.into_owned();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "«0x{byte:02X}»");
        }
    }
    text
}

/// UTF-8 without the byte order mark that some editors put before it.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes)
}

/// `text` with control characters and direction overrides spelled out. Line feeds and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    spell_out(text, |c| is_unprintable(c) && !matches!(c, '\n' | '\t'))
}

/// Like [`printable`], and on one line: for names, which must not forge a line of output.
pub fn one_line(text: &str) -> Cow<'_, str> {
    spell_out(text, is_unprintable)
}

/// At most `limit` bytes of `text`, and an ellipsis if there are more.
pub fn clipped(text: &str, limit: usize) -> String {
    match text.floor_char_boundary(limit) {
        end if end < text.len() => format!("{}…", &text[..end]),
        _ => text.to_owned(),
    }
}

/// `count` and `noun`, with an `s` unless there is exactly one.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a", "a or b", "a, b or c".
pub fn one_of(choices: &[String]) -> String {
    match choices {
        [rest @ .., last] if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => choices.concat(),
    }
}

/// Whether a character could act on a terminal, reorder text, or pass unseen as a byte order mark.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

fn spell_out(text: &str, hide: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&hide) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if hide(c) {
            let _ = write!(shown, "{}", c.escape_default());
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(printable("é\x1b[2J\r\n"), "é\\u{1b}[2J\\r\n");
        assert_eq!(one_line("a\nb\u{202E}"), "a\\nb\\u{202e}");
    }

    #[test]
    fn a_byte_order_mark_and_a_stray_byte_stay_visible() {
        assert_eq!(
            printable(&legible(b"\xEF\xBB\xBFa\xFF")),
            "\\u{feff}a«0xFF»"
        );
        assert_eq!(legible(b"\xFF\xFEa\0"), "\u{FEFF}a");
    }
}
