//! The tokens of CTM.

use std::borrow::Cow;

use super::literal;
use crate::syntax::document::Document;
use crate::syntax::lenient::Departure;
use base::chars::{is_space, name_chars_length, name_length};
use base::fault::{Position, Result, Source, quoted};

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: TokenKind,
    /// The whole token, with any quotes, brackets or sigil.
    pub(super) text: &'a str,
    pub(super) at: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Name,
    /// A name but for its first character, which is a digit.
    DigitId,
    QName,
    Variable,
    Wildcard,
    NamedWildcard,
    BareIri,
    WrappedIri,
    String,
    Integer,
    Decimal,
    Date,
    DateTime,
    /// `def`, `end`, `isa` or `ako`.
    Keyword,
    Directive,
    /// One character of punctuation.
    Mark(u8),
    /// `^^`
    Datatype,
    End,
}

/// Takes the next token from `source`.
pub(super) fn next_token<'a>(source: &mut Source<'a>) -> Result<Token<'a>> {
    source.take(gap_length(source)?);
    let (rest, at) = (source.text, source.start);
    let unnamed = || at.syntax(format!("expected a name after `{}`", &rest[..1]));
    let named = |kind| match identifier_length(&rest[1..]) {
        0 => None,
        length => Some((kind, 1 + length)),
    };
    let (kind, length) = match rest.as_bytes() {
        [] => (TokenKind::End, 0),
        [b'"', ..] => (TokenKind::String, string_length(rest, at)?),
        [b'<', ..] => (TokenKind::WrappedIri, wrapped_iri_length(rest, at)?),
        [b'0'..=b'9', ..] => match literal::number_or_date(rest, at)? {
            // No integer runs on into a name, so this is meant as an id, for the parser to judge.
            (TokenKind::Integer, length)
                if name_chars_length(&rest[length..]) > 0 && !rest[length..].starts_with('.') =>
            {
                (
                    TokenKind::DigitId,
                    rest[..name_chars_length(rest)].trim_end_matches('.').len(),
                )
            }
            literal => literal,
        },
        [b'+' | b'-' | b'.', b'0'..=b'9', ..] | [b'+' | b'-', b'.', b'0'..=b'9', ..] => {
            literal::number_or_date(rest, at)?
        }
        [b'^', b'^', ..] => (TokenKind::Datatype, 2),
        [b'?', ..] => named(TokenKind::NamedWildcard).unwrap_or((TokenKind::Wildcard, 1)),
        [b'$', ..] => named(TokenKind::Variable).ok_or_else(unnamed)?,
        [b'%', ..] => named(TokenKind::Directive).ok_or_else(unnamed)?,
        [
            mark @ (b'.' | b';' | b',' | b':' | b'(' | b')' | b'[' | b']' | b'@' | b'~' | b'-'
            | b'=' | b'^' | b'*'),
            ..,
        ] => (TokenKind::Mark(*mark), 1),
        _ => word(rest).ok_or_else(|| source.no_token())?,
    };
    let text = source.take(length);
    Ok(Token { kind, text, at })
}

/// The length of the white space and comments that `source` starts with.
fn gap_length(source: &Source<'_>) -> Result<usize> {
    let mut length = 0;
    loop {
        length += match &source.text.as_bytes()[length..] {
            [byte, ..] if is_space(*byte) => 1,
            rest @ [b'#', b'(', ..] => block_comment_length(rest).ok_or_else(|| {
                source
                    .at(length)
                    .syntax("this comment is never closed: expected `)#`")
            })?,
            rest @ [b'#', ..] => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
            _ => return Ok(length),
        };
    }
}

fn block_comment_length(text: &[u8]) -> Option<usize> {
    let (mut depth, mut length) = (0_usize, 0);
    loop {
        match text.get(length..length + 2)? {
            b"#(" => (depth, length) = (depth + 1, length + 2),
            b")#" if depth == 1 => return Some(length + 2),
            b")#" => (depth, length) = (depth - 1, length + 2),
            _ => length += 1,
        }
    }
}

/// An identifier cannot end in a dot, which would close the block instead.
#[inline]
fn identifier_length(text: &str) -> usize {
    text[..name_length(text)].trim_end_matches('.').len()
}

/// A name, keyword, qualified name or bare IRI.
fn word(text: &str) -> Option<(TokenKind, usize)> {
    let length = Some(identifier_length(text)).filter(|&length| length > 0)?;
    let (name, rest) = text.split_at(length);
    if matches!(rest.as_bytes(), [b':', b'/', ..] | [b'+' | b'.', ..])
        && let Some(length) = bare_iri_length(text)
    {
        return Some((TokenKind::BareIri, length));
    }
    let local = match rest.strip_prefix(':') {
        Some(local) if local.starts_with(|c: char| c.is_ascii_digit()) => {
            let local = &local[..name_chars_length(local)];
            local.find('.').unwrap_or(local.len())
        }
        Some(local) => identifier_length(local),
        None => 0,
    };
    Some(match name {
        _ if local > 0 => (TokenKind::QName, length + 1 + local),
        "def" | "end" | "isa" | "ako" => (TokenKind::Keyword, length),
        _ => (TokenKind::Name, length),
    })
}

fn bare_iri_length(text: &str) -> Option<usize> {
    let is_scheme = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
    let scheme = text.bytes().position(|byte| !is_scheme(byte))?;
    if !text.as_bytes()[0].is_ascii_alphabetic() || !text[scheme..].starts_with("://") {
        return None;
    }
    let is_end = |byte| is_space(byte) || matches!(byte, b'(' | b')' | b']');
    let end = text.bytes().position(is_end).unwrap_or(text.len());
    Some(text[..end].trim_end_matches(['.', ';']).len())
}

/// A space is left for the parser to judge, since it may be tolerated.
fn wrapped_iri_length(text: &str, at: Position) -> Result<usize> {
    let is_end = |byte| {
        matches!(
            byte,
            b'>' | b'<' | b'"' | b'{' | b'}' | b'`' | b'\\' | ..0x20
        )
    };
    let end = text.bytes().skip(1).position(is_end).map(|end| end + 1);
    match end.map(|end| (end, text.as_bytes()[end])) {
        Some((1, b'>')) => Err(at.syntax("an IRI between `<` and `>` cannot be empty")),
        Some((end, b'>')) => Ok(end + 1),
        None | Some((_, b'\r' | b'\n')) => Err(at.syntax("this IRI is never closed: expected `>`")),
        Some((end, byte)) => Err(at.plus(end).syntax(format!(
            "an IRI cannot hold {:?}: expected `>`",
            char::from(byte)
        ))),
    }
}

fn quotes_of(string: &str) -> &'static str {
    if string.starts_with(r#"""""#) {
        r#"""""#
    } else {
        "\""
    }
}

fn string_length(text: &str, at: Position) -> Result<usize> {
    let (quotes, bytes) = (quotes_of(text), text.as_bytes());
    let mut length = quotes.len();
    while let Some(found) = bytes
        .get(length..)
        .and_then(|rest| memchr::memchr2(b'"', b'\\', rest))
    {
        length += found;
        if bytes[length..].starts_with(quotes.as_bytes()) {
            return Ok(length + quotes.len());
        }
        length += if bytes[length] == b'\\' { 2 } else { 1 };
    }
    Err(at.syntax(format!("this string is never closed: expected `{quotes}`")))
}

impl<'a> Token<'a> {
    /// What is between the quotes of a string.
    pub(super) fn unquoted(&self) -> &'a str {
        let quotes = quotes_of(self.text).len();
        &self.text[quotes..self.text.len() - quotes]
    }

    /// The value of a string.
    pub(super) fn unescaped(&self, document: &Document<'_>) -> Result<Cow<'a, str>> {
        let mut rest = self.unquoted();
        if memchr::memchr(b'\\', rest.as_bytes()).is_none() {
            return Ok(Cow::Borrowed(rest));
        }
        let mut value = String::with_capacity(rest.len());
        while let Some((before, escape)) = rest.split_once('\\') {
            value.push_str(before);
            let at = document.position_of(&rest[before.len()..]);
            let (c, length) = match escape.as_bytes().first() {
                Some(b'\\') => ('\\', 1),
                Some(b'"') => ('"', 1),
                Some(b'n') => ('\n', 1),
                Some(b'r') => ('\r', 1),
                Some(b't') => ('\t', 1),
                Some(b'u') => match document.surrogate_pair(&rest[before.len()..])? {
                    Some(c) => (c, 11),
                    None => (code_point(escape, 4, at)?, 5),
                },
                Some(b'U') => (code_point(escape, 6, at)?, 7),
                _ => {
                    let message = r#"expected one of `\ " n r t u U` after `\` in a string"#;
                    document.tolerate(Departure::UNKNOWN_ESCAPE, at, message)?;
                    ('\\', 0)
                }
            };
            value.push(c);
            rest = &escape[length..];
        }
        Ok(Cow::Owned(value + rest))
    }

    /// Names the token for a message.
    pub(super) fn describe(&self) -> String {
        match self.kind {
            TokenKind::End => "the end of the document".to_owned(),
            TokenKind::Keyword => format!("the keyword `{}`", self.text),
            _ => quoted(self.text),
        }
    }
}

fn code_point(escape: &str, digits: usize, at: Position) -> Result<char> {
    let hex = escape.get(1..=digits);
    let hex = hex.filter(|hex| hex.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let number = hex
        .and_then(|hex| u32::from_str_radix(hex, 16).ok())
        .ok_or_else(|| {
            let letter = &escape[..1];
            at.syntax(format!(
                "expected {digits} hexadecimal digits after `\\{letter}`"
            ))
        })?;
    char::from_u32(number).ok_or_else(|| at.syntax(format!("U+{number:04X} is not a character")))
}
