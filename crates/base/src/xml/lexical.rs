//! The small productions of XML 1.0 that the prolog and the content share.

use std::borrow::Cow;

use canon::scan::any_byte;
use memchr::memmem;

use crate::chars::{self, is_name, is_space, name_length};
use crate::fault::quoted;

pub(super) const STRAY_AMPERSAND: &str = "`&` starts no reference here: write it as `&amp;`";

/// A breach of well-formedness.
#[derive(Debug)]
pub(super) struct Malformed<'a> {
    /// The rest of the text, starting at the mistake.
    pub(super) at: &'a str,
    pub(super) message: String,
}

#[cold]
pub(super) fn malformed<T>(at: &str, message: impl Into<String>) -> Result<T, Malformed<'_>> {
    let message = message.into();
    Err(Malformed { at, message })
}

#[cold]
pub(super) fn expected<'a, T>(what: &str, at: &'a str) -> Result<T, Malformed<'a>> {
    match at.is_empty() {
        true => malformed(at, format!("expected {what}")),
        false => malformed(at, format!("expected {what}, found {}", quoted(at))),
    }
}

/// Refuses the characters that may not stand anywhere in a document.
pub(super) fn check_characters(text: &str) -> Result<(), Malformed<'_>> {
    // 0xEF starts U+FFFE and U+FFFF. With no early exit in a chunk, the loop is vectorised.
    let is_suspect = |byte: u8| {
        (byte < 0x20) & (byte != b'\n') & (byte != b'\r') & (byte != b'\t') | (byte == 0xEF)
    };
    const CHUNK: usize = 256;
    for (number, chunk) in text.as_bytes().chunks(CHUNK).enumerate() {
        if !chunk
            .iter()
            .fold(false, |found, &byte| found | is_suspect(byte))
        {
            continue;
        }
        let suspects = (number * CHUNK..)
            .zip(chunk)
            .filter(|(_, byte)| is_suspect(**byte));
        for rest in suspects.map(|(at, _)| &text[at..]) {
            if let Some(c) = rest.chars().next().filter(|&c| !is_character(c)) {
                return malformed(rest, format!("XML cannot hold U+{:04X}", u32::from(c)));
            }
        }
    }
    Ok(())
}

fn is_character(c: char) -> bool {
    matches!(c, '\t' | '\n' | '\r' | ' '..='\u{FFFD}' | '\u{10000}'..)
}

#[inline]
pub(super) fn skip_space(text: &str) -> &str {
    &text[text
        .bytes()
        .position(|byte| !is_space(byte))
        .unwrap_or(text.len())..]
}

/// The name that `text` starts with, and where its local part starts.
#[inline(always)]
pub(super) fn qualified_name<'a>(
    text: &'a str,
    what: &str,
) -> Result<(&'a str, u32), Malformed<'a>> {
    let first = name_length(text);
    if first == 0 {
        return expected(what, text);
    }
    let Some(rest) = text[first..].strip_prefix(':') else {
        return Ok((&text[..first], 0));
    };
    match (name_length(rest), u32::try_from(first + 1)) {
        (length @ 1.., Ok(local)) => Ok((&text[..first + 1 + length], local)),
        _ => expected("a name after the prefix", rest),
    }
}

pub(super) struct RawAttribute<'a> {
    pub(super) name: &'a str,
    pub(super) local: u32,
    pub(super) value: &'a str,
    /// Whether the value needs no normalising and holds no references.
    pub(super) is_plain: bool,
}

/// Takes the next attribute from the rest of a tag.
#[inline(always)]
pub(super) fn attribute<'a>(rest: &mut &'a str) -> Result<Option<RawAttribute<'a>>, Malformed<'a>> {
    let text = skip_space(rest);
    if matches!(text.as_bytes(), [] | [b'>' | b'/', ..]) {
        return Ok(None);
    }
    if text.len() == rest.len() {
        return expected("a space or the end of the tag", text);
    }
    let (name, local) = qualified_name(text, "an attribute's name")?;
    let text = skip_space(&text[name.len()..]);
    let Some(text) = text.strip_prefix('=') else {
        return expected("`=` and the attribute's value", text);
    };
    *rest = skip_space(text);
    let value = literal(rest)?;
    let is_plain = !any_byte(value, |byte| {
        (byte < 0x20) | (byte == b'&') | (byte == b'<')
    });
    Ok(Some(RawAttribute {
        name,
        local,
        value,
        is_plain,
    }))
}

/// Takes a text in either kind of quotes.
#[inline(always)]
pub(super) fn literal<'a>(rest: &mut &'a str) -> Result<&'a str, Malformed<'a>> {
    let [quote @ (b'"' | b'\''), inner @ ..] = rest.as_bytes() else {
        return expected("a value in quotes", rest);
    };
    let Some(length) = memchr::memchr(*quote, inner) else {
        return malformed(rest, "this value is never closed");
    };
    let value = &rest[1..=length];
    *rest = &rest[length + 2..];
    Ok(value)
}

/// What follows the comment that `text` starts with.
pub(super) fn comment(text: &str) -> Result<&str, Malformed<'_>> {
    let inner = text.get(4..).unwrap_or_default();
    match memmem::find(inner.as_bytes(), b"--").map(|end| &inner[end..]) {
        Some(end) if end.starts_with("-->") => Ok(&end[3..]),
        Some(end) if end.len() > 2 => malformed(end, "a comment cannot hold `--`"),
        _ => malformed(text, "this comment is never closed: expected `-->`"),
    }
}

/// What follows the processing instruction that `text` starts with.
pub(super) fn processing_instruction(text: &str) -> Result<&str, Malformed<'_>> {
    let (target, rest) = text[2..].split_at(name_length(&text[2..]));
    if target.eq_ignore_ascii_case("xml") {
        return malformed(
            text,
            "`<?xml` must be the very first thing in the document, in lower case",
        );
    }
    match memmem::find(rest.as_bytes(), b"?>") {
        _ if target.is_empty() => expected("the name of a processing instruction", rest),
        Some(end) if end == 0 || is_space(rest.as_bytes()[0]) => Ok(&rest[end + 2..]),
        Some(_) => expected("a space or `?>`", rest),
        None => malformed(
            text,
            "this processing instruction is never closed: expected `?>`",
        ),
    }
}

pub(super) enum Reference<'a> {
    Character(char),
    /// One of the five entities that need no declaration.
    Predefined(&'static str),
    Entity(&'a str),
}

/// `name` is what stands between `&` and `;`.
#[inline]
pub(super) fn reference(name: &str) -> Result<Reference<'_>, Malformed<'_>> {
    match name.as_bytes() {
        b"amp" => return Ok(Reference::Predefined("&")),
        b"lt" => return Ok(Reference::Predefined("<")),
        b"gt" => return Ok(Reference::Predefined(">")),
        b"quot" => return Ok(Reference::Predefined("\"")),
        b"apos" => return Ok(Reference::Predefined("'")),
        [b'#', ..] => {}
        _ if is_name(name) => return Ok(Reference::Entity(name)),
        _ => return malformed(name, STRAY_AMPERSAND),
    }
    match number(name)
        .and_then(char::from_u32)
        .filter(|&c| is_character(c))
    {
        Some(c) => Ok(Reference::Character(c)),
        None => malformed(
            name,
            format!("`&{name};` is not a character that XML can hold"),
        ),
    }
}

/// The number in a character reference.
fn number(name: &str) -> Option<u32> {
    let digits = name.strip_prefix('#')?;
    let (digits, radix) = digits
        .strip_prefix('x')
        .map_or((digits, 10), |hex| (hex, 16));
    u32::from_str_radix(digits, radix)
        .ok()
        .filter(|_| !digits.starts_with('+'))
}

/// The character that two references stand for, if they are the halves of a surrogate pair.
pub(super) fn surrogate_pair(high: &str, low: &str) -> Option<char> {
    chars::surrogate_pair(number(high)?, number(low)?)
}

/// Takes the reference that `rest` starts with.
pub(super) fn take_reference<'a>(rest: &mut &'a str) -> Result<Reference<'a>, Malformed<'a>> {
    let Some((name, after)) = rest[1..].split_once(';') else {
        return malformed(rest, STRAY_AMPERSAND);
    };
    *rest = after;
    reference(name)
}

/// CR LF and a lone CR become LF.
#[inline]
pub(super) fn normalize_line_ends(text: &str) -> Cow<'_, str> {
    match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) => Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")),
        None => Cow::Borrowed(text),
    }
}
