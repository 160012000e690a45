//! quick-xml's events as slices of the text, with the checks of well-formedness that it leaves out.
//! Nothing here depends on namespaces or entities, so it can run ahead on another thread.

use std::io::BufRead;

use quick_xml::events::Event;

use super::lexical::{self, Malformed, malformed};
use crate::chars::{SPACE, is_space};

/// How many tokens are made as one piece of work.
const BATCH: usize = 4096;

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: TokenKind,
    /// In a name, where the local part starts.
    pub(super) local: u32,
    pub(super) text: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// An attribute's name. Attributes come before their `Start`.
    Attribute,
    /// An attribute's value, which needs no normalising.
    PlainValue,
    Value,
    /// An element's name.
    Start,
    End,
    Space,
    Text,
    CData,
    /// What is between `&` and `;`.
    Reference,
    /// A comment or a processing instruction, with its delimiters.
    Aside,
    Eof,
}

/// Tokens, and the mistake that follows the last of them, if any.
pub(super) type Batch<'a> = (Vec<Token<'a>>, Option<Malformed<'a>>);

/// The tokens of a document after its prolog, or of an entity's text.
pub(super) struct Tokenizer<'a> {
    text: &'a str,
    /// Any U+FEFF at the start is kept apart, since quick-xml would drop it as a byte order mark.
    leading_boms: &'a str,
    reader: quick_xml::Reader<&'a [u8]>,
    /// The texts that are read after this one, as if they continued it.
    following: &'a [&'a str],
    open: Vec<&'a str>,
    is_done: bool,
}

impl<'a> Tokenizer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let (leading_boms, text) =
            text.split_at(text.len() - text.trim_start_matches('\u{FEFF}').len());
        let mut reader = quick_xml::Reader::from_str(text);
        // End tags are checked in this module instead, so that a message can give the places of
        // both tags.
        reader.config_mut().check_end_names = false;
        reader.config_mut().allow_unmatched_ends = true;
        Self {
            text,
            leading_boms,
            reader,
            following: &[],
            open: Vec::new(),
            is_done: false,
        }
    }

    /// The tokens of `texts`, one after the other. Each must be empty or start with markup, and no
    /// markup may span two.
    pub(super) fn joining(texts: &'a [&'a str]) -> Self {
        Self {
            following: texts,
            ..Self::new("")
        }
    }

    /// Adds the tokens of the next event.
    #[inline]
    fn event(&mut self, tokens: &mut Vec<Token<'a>>) -> Result<(), Malformed<'a>> {
        let start = self.offset();
        let event = self.reader.read_event();
        let end = self.offset();
        // The event is borrowed, since copying one that was just written stalls the processor.
        let event = event.as_ref().map_err(|error| self.refusal(error, start))?;
        let raw = &self.text[start..end];
        let inner = |before: usize, after: usize| &raw[before..raw.len() - after];
        match event {
            Event::Start(_) => {
                let name = whole_start_tag(inner(1, 1), tokens)?;
                self.open.push(name);
                self.after_tag(tokens);
            }
            Event::Empty(_) => {
                let name = whole_start_tag(inner(1, 2), tokens)?;
                tokens.push(token(TokenKind::End, name));
                self.after_tag(tokens);
            }
            Event::End(_) => {
                tokens.push(token(TokenKind::End, self.end_tag(inner(2, 1))?));
                self.after_tag(tokens);
            }
            Event::Text(_) if raw.bytes().all(is_space) => {
                tokens.push(token(TokenKind::Space, raw))
            }
            Event::Text(_) => tokens.push(token(TokenKind::Text, character_data(raw)?)),
            Event::CData(_) => tokens.push(token(TokenKind::CData, inner(9, 3))),
            Event::GeneralRef(_) => tokens.push(token(TokenKind::Reference, inner(1, 1))),
            Event::Comment(_) => {
                lexical::comment(raw)?;
                tokens.push(token(TokenKind::Aside, raw));
            }
            Event::PI(_) | Event::Decl(_) => {
                lexical::processing_instruction(raw)?;
                tokens.push(token(TokenKind::Aside, raw));
            }
            Event::DocType(_) => {
                return malformed(
                    raw,
                    "a document can have only one DOCTYPE, before its root element",
                );
            }
            Event::Eof if !self.following.is_empty() => {
                *self = Self {
                    following: &self.following[1..],
                    open: std::mem::take(&mut self.open),
                    ..Self::new(self.following[0])
                };
            }
            Event::Eof => {
                if let Some(name) = self.open.last() {
                    return malformed(
                        name,
                        format!("<{name}> is never closed: expected `</{name}>`"),
                    );
                }
                tokens.push(token(TokenKind::Eof, raw));
                self.is_done = true;
            }
        }
        Ok(())
    }

    /// Most of a map is tags and indentation. A tag has to be scanned here anyway, so a run of
    /// correct ones is taken without quick-xml's search for their ends. All else is left to it.
    ///
    /// Without this, `canon` on a large XTM file runs 53% more instructions and takes 29% longer.
    #[inline]
    fn after_tag(&mut self, tokens: &mut Vec<Token<'a>>) {
        let mut rest = &self.text[self.offset()..];
        while tokens.len() < BATCH {
            let count = tokens.len();
            match self.correct_tag(rest, tokens) {
                Some(after) => rest = after,
                None => {
                    tokens.truncate(count);
                    break;
                }
            }
        }
        let taken = self.reader.get_ref().len() - rest.len();
        self.reader.stream().consume(taken);
    }

    /// What follows the tag that `text` starts with, after any indentation or plain text.
    #[inline]
    fn correct_tag(&mut self, text: &'a str, tokens: &mut Vec<Token<'a>>) -> Option<&'a str> {
        let (mut markup, mut kind) = (lexical::skip_space(text), TokenKind::Space);
        if !markup.starts_with('<') {
            let end = memchr::memchr3(b'<', b'&', b']', markup.as_bytes())?;
            (markup, kind) = (&markup[end..], TokenKind::Text);
        }
        let tag = markup.strip_prefix('<')?;
        if markup.len() < text.len() {
            tokens.push(token(kind, &text[..text.len() - markup.len()]));
        }
        match tag.as_bytes().first()? {
            b'!' | b'?' => None,
            b'/' => {
                let (name, rest) = tag[1..].split_at_checked(self.open.last()?.len())?;
                let after = rest.strip_prefix('>')?;
                self.open.pop_if(|open| *open == name)?;
                tokens.push(token(TokenKind::End, name));
                Some(after)
            }
            _ => {
                let (name, rest) = start_tag(tag, tokens).ok()?;
                match rest.strip_prefix('>') {
                    Some(after) => {
                        self.open.push(name);
                        Some(after)
                    }
                    None => {
                        tokens.push(token(TokenKind::End, name));
                        rest.strip_prefix("/>")
                    }
                }
            }
        }
    }

    #[inline]
    fn offset(&self) -> usize {
        self.text.len() - self.reader.get_ref().len()
    }

    #[inline]
    fn end_tag(&mut self, content: &'a str) -> Result<&'a str, Malformed<'a>> {
        match self.open.pop() {
            Some(open) if open == content => Ok(content),
            Some(open) if open == content.trim_end_matches(SPACE) => Ok(&content[..open.len()]),
            Some(open) => malformed(
                content,
                format!("expected `</{open}>`, found `</{content}>`"),
            ),
            None => malformed(content, format!("`</{content}>` closes no element")),
        }
    }

    #[cold]
    fn refusal(&self, error: &quick_xml::Error, start: usize) -> Malformed<'a> {
        use quick_xml::Error::{IllFormed, Syntax};
        let message = match error {
            IllFormed(quick_xml::errors::IllFormedError::UnclosedReference) => {
                lexical::STRAY_AMPERSAND.to_owned()
            }
            IllFormed(error) => error.to_string(),
            Syntax(error) => error.to_string(),
            other => other.to_string(),
        };
        Malformed {
            at: &self.text[self.text.floor_char_boundary(start)..],
            message,
        }
    }
}

impl<'a> Iterator for Tokenizer<'a> {
    type Item = Batch<'a>;

    fn next(&mut self) -> Option<Batch<'a>> {
        if self.is_done {
            return None;
        }
        let mut tokens = Vec::with_capacity(self.text.len().min(BATCH + 16));
        if !self.leading_boms.is_empty() {
            let text = std::mem::take(&mut self.leading_boms);
            tokens.push(token(TokenKind::Text, text));
        }
        while tokens.len() < BATCH && !self.is_done {
            if let Err(malformed) = self.event(&mut tokens) {
                self.is_done = true;
                return Some((tokens, Some(malformed)));
            }
        }
        Some((tokens, None))
    }
}

/// A token that is not a name with a prefix.
fn token(kind: TokenKind, text: &str) -> Token<'_> {
    Token {
        kind,
        local: 0,
        text,
    }
}

/// Like [`start_tag`], for just what is between `<` and `>` or `/>`.
fn whole_start_tag<'a>(
    content: &'a str,
    tokens: &mut Vec<Token<'a>>,
) -> Result<&'a str, Malformed<'a>> {
    match start_tag(content, tokens)? {
        (name, "") => Ok(name),
        (_, rest) => lexical::expected("an attribute or the end of the tag", rest),
    }
}

/// Adds the tokens of a name and its attributes, and returns that name and what follows them.
#[inline(always)]
fn start_tag<'a>(
    content: &'a str,
    tokens: &mut Vec<Token<'a>>,
) -> Result<(&'a str, &'a str), Malformed<'a>> {
    let (name, local) = lexical::qualified_name(content, "an element's name")?;
    let mut rest = &content[name.len()..];
    while let Some(attribute) = lexical::attribute(&mut rest)? {
        let kind = match attribute.is_plain {
            true => TokenKind::PlainValue,
            false => TokenKind::Value,
        };
        tokens.extend([
            Token {
                kind: TokenKind::Attribute,
                local: attribute.local,
                text: attribute.name,
            },
            token(kind, attribute.value),
        ]);
    }
    tokens.push(Token {
        kind: TokenKind::Start,
        local,
        text: name,
    });
    Ok((name, lexical::skip_space(rest)))
}

fn character_data(text: &str) -> Result<&str, Malformed<'_>> {
    let mut brackets = memchr::memchr_iter(b']', text.as_bytes()).map(|at| &text[at..]);
    match brackets.find(|rest| rest.starts_with("]]>")) {
        Some(rest) => malformed(rest, "text cannot hold `]]>`: write `]]&gt;`"),
        None => Ok(text),
    }
}
