//! The tokens of LTM.

use std::borrow::Cow;

use memchr::memmem;

use crate::syntax::document::Document;
use base::chars::{ascii_name_chars_length, is_space};
use base::fault::{Position, Result, Source, quoted};

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: TokenKind,
    /// The whole token, with any quotes or brackets.
    pub(super) text: &'a str,
    pub(super) at: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Id,
    PrefixedName,
    String,
    Data,
    Directive,
    /// One character of punctuation.
    Mark(u8),
    End,
}

/// Takes the next token from `source`.
pub(super) fn next_token<'a>(source: &mut Source<'a>) -> Result<Token<'a>> {
    loop {
        let (rest, at) = (source.text, source.start);
        let enclosed = |what: &str, close: &str| {
            let inner = memmem::find(&rest.as_bytes()[2..], close.as_bytes());
            let unclosed = || at.syntax(format!("this {what} is never closed: expected `{close}`"));
            inner.map(|length| length + 4).ok_or_else(unclosed)
        };
        let (kind, length) = match rest.as_bytes() {
            [] => (TokenKind::End, 0),
            [byte, ..] if is_space(*byte) => {
                source.take(1);
                continue;
            }
            [b'/', b'*', ..] => {
                source.take(enclosed("comment", "*/")?);
                continue;
            }
            [b'[', b'[', ..] => (TokenKind::Data, enclosed("data", "]]")?),
            [b'"', ..] => (TokenKind::String, string_length(rest, at)?),
            [b'#', ..] => (TokenKind::Directive, 1 + id_length(&rest[1..])),
            [
                mark @ (b'[' | b']' | b'(' | b')' | b'{' | b'}' | b':' | b';' | b',' | b'=' | b'/'
                | b'~' | b'@' | b'%'),
                ..,
            ] => (TokenKind::Mark(*mark), 1),
            _ => word(source)?,
        };
        let text = source.take(length);
        return Ok(Token { kind, text, at });
    }
}

fn id_length(text: &str) -> usize {
    match text.as_bytes() {
        // The parser judges a digit, since it may be tolerated.
        [b'A'..=b'Z' | b'a'..=b'z' | b'_' | b'0'..=b'9', ..] => ascii_name_chars_length(text),
        _ => 0,
    }
}

fn word(source: &Source<'_>) -> Result<(TokenKind, usize)> {
    let (text, length) = (source.text, id_length(source.text));
    if length == 0 {
        let fault = source.no_token();
        return Err(match text.starts_with(char::is_alphanumeric) {
            true => fault.with_help("an id is ASCII, and starts with a letter or `_`"),
            false => fault,
        });
    }
    Ok(
        match text[length..].strip_prefix(':').map_or(0, id_length) {
            0 => (TokenKind::Id, length),
            local => (TokenKind::PrefixedName, length + 1 + local),
        },
    )
}

fn string_length(text: &str, at: Position) -> Result<usize> {
    let mut length = 0;
    // A doubled quote is the end of one piece and the start of the next.
    while let [b'"', rest @ ..] = &text.as_bytes()[length..] {
        let unclosed = || at.syntax("this string is never closed: expected `\"`");
        length += 2 + memchr::memchr(b'"', rest).ok_or_else(unclosed)?;
    }
    Ok(length)
}

impl<'a> Token<'a> {
    /// The value of a string or of data.
    pub(super) fn value(&self, document: &Document<'_>) -> Result<Cow<'a, str>> {
        let is_string = self.kind == TokenKind::String;
        let delimiter = if is_string { 1 } else { 2 };
        let mut rest = &self.text[delimiter..self.text.len() - delimiter];
        let mut value = String::new();
        while let Some(found) = memchr::memchr2(b'"', b'\\', rest.as_bytes()) {
            value.push_str(&rest[..found]);
            rest = &rest[found..];
            let hex = rest.strip_prefix("\\u").unwrap_or_default();
            let digits = hex
                .bytes()
                .take(6)
                .take_while(u8::is_ascii_hexdigit)
                .count();
            let (c, length) = match u32::from_str_radix(&hex[..digits], 16) {
                _ if let Some(c) = document.surrogate_pair(rest)? => (c, 12),
                Ok(number) if digits >= 4 => {
                    let at = self.at.plus(self.text.len() - delimiter - rest.len());
                    let unfit = || at.syntax(format!("U+{number:04X} is not a character"));
                    (char::from_u32(number).ok_or_else(unfit)?, 2 + digits)
                }
                _ if rest.starts_with('"') => ('"', 1 + usize::from(is_string)),
                _ => ('\\', 1),
            };
            value.push(c);
            rest = &rest[length..];
        }
        Ok(match value.is_empty() {
            true => Cow::Borrowed(rest),
            false => Cow::Owned(value + rest),
        })
    }

    /// Names the token for a message.
    pub(super) fn describe(&self) -> String {
        match self.kind {
            TokenKind::End => "the end of the document".to_owned(),
            _ => quoted(self.text),
        }
    }
}

/// The tokens of a document, with one of lookahead.
pub(super) struct Tokens<'a> {
    rest: Source<'a>,
    pub(super) current: Token<'a>,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(mut rest: Source<'a>) -> Result<Self> {
        let current = next_token(&mut rest)?;
        Ok(Self { rest, current })
    }

    pub(super) fn bump(&mut self) -> Result<Token<'a>> {
        let next = next_token(&mut self.rest)?;
        Ok(std::mem::replace(&mut self.current, next))
    }

    pub(super) fn is_at(&self, mark: u8) -> bool {
        self.current.kind == TokenKind::Mark(mark)
    }

    pub(super) fn is_at_ref(&self) -> bool {
        matches!(self.current.kind, TokenKind::Id | TokenKind::PrefixedName)
    }

    /// Whether the token after the current one is `mark`.
    pub(super) fn is_before(&self, mark: u8) -> Result<bool> {
        let mut rest = self.rest;
        Ok(next_token(&mut rest)?.kind == TokenKind::Mark(mark))
    }

    #[inline]
    pub(super) fn eat(&mut self, mark: u8) -> Result<bool> {
        Ok(self.is_at(mark) && self.bump().map(|_| true)?)
    }

    pub(super) fn expect(&mut self, kind: TokenKind, expected: &str) -> Result<Token<'a>> {
        if self.current.kind != kind {
            return self.unexpected(expected);
        }
        self.bump()
    }

    #[cold]
    pub(super) fn unexpected<T>(&self, expected: &str) -> Result<T> {
        let found = self.current.describe();
        Err((self.current.at).syntax(format!("expected {expected}, found {found}")))
    }
}
