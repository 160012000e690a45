//! A rough tokenizer for `shrink`, which accepts any bytes. A wrong guess only makes a cut fail.

use std::borrow::Cow;
use std::ops::Range;

use super::Notation;

/// A text with one byte for each code unit, so that UTF-16 is cut like any other encoding.
pub struct CodeUnits<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// The bytes of the text that one of these stands for.
    pub width: usize,
    /// Where the text starts, after any byte order mark.
    pub start: usize,
}

impl<'a> CodeUnits<'a> {
    pub fn of(text: &'a [u8]) -> Self {
        let unit = match text {
            [0xFF, 0xFE, ..] => u16::from_le_bytes,
            [0xFE, 0xFF, ..] => u16::from_be_bytes,
            [0xEF, 0xBB, 0xBF, ..] => {
                return Self {
                    bytes: text.into(),
                    width: 1,
                    start: 3,
                };
            }
            _ => {
                return Self {
                    bytes: text.into(),
                    width: 1,
                    start: 0,
                };
            }
        };
        let units = text
            .as_chunks()
            .0
            .iter()
            .map(|&pair| unit(pair).min(0xFF) as u8);
        Self {
            bytes: units.collect(),
            width: 2,
            start: 1,
        }
    }
}

pub struct Tokens<'a> {
    pub notation: &'a dyn Notation,
    pub text: &'a [u8],
    pub tokens: Vec<Token>,
    pub comments: Vec<Range<usize>>,
}

pub struct Token {
    /// Where the white space and comments before it start. They go when it goes.
    pub lead: usize,
    pub span: Range<usize>,
    /// The index of the token that closes it; its own, if it opens nothing or is never closed.
    pub close: usize,
}

impl<'a> Tokens<'a> {
    pub fn of(code_units: &'a CodeUnits<'_>, notation: &'a dyn Notation) -> Self {
        let text = &*code_units.bytes;
        let mut all = Self {
            notation,
            text,
            tokens: Vec::new(),
            comments: Vec::new(),
        };
        let (mut at, mut lead) = (code_units.start, code_units.start);
        let mut open: Vec<usize> = Vec::new();
        let mut in_tag = false;
        loop {
            let space = at;
            at = text.len() - text[at..].trim_ascii_start().len();
            if at == text.len() {
                return all;
            }
            let (start, rest) = (at, &text[at..]);
            if let Some(length) = notation.comment_length(rest) {
                at += length;
                all.comments.push(space..at);
                continue;
            }
            let pattern = notation.token_pattern(in_tag);
            let word = &rest[..pattern.find(rest).map_or(1, |found| found.end())];
            at += word.len();
            let index = all.tokens.len();
            all.tokens.push(Token {
                lead,
                span: start..at,
                close: index,
            });
            lead = at;
            let opens = notation.opens(word);
            in_tag = opens && word.starts_with(b"<") || in_tag && !word.ends_with(b">");
            if opens {
                open.push(index);
            } else if notation.closes(word)
                && let Some(opener) = open.pop()
            {
                all.tokens[opener].close = index;
            }
        }
    }

    /// The text of a token; empty past the end.
    pub fn word(&self, index: usize) -> &'a [u8] {
        self.tokens
            .get(index)
            .map_or(&[], |token| &self.text[token.span.clone()])
    }

    /// The text of some tokens, with the space before them.
    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].lead..self.tokens[tokens.end - 1].span.end
    }

    /// The first token of each item in `range`, an item being a token or a bracketed group.
    pub fn items(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let first = (!range.is_empty()).then_some(range.start);
        std::iter::successors(first, move |&item| {
            Some(self.tokens[item].close + 1).filter(|&next| next < range.end)
        })
    }
}
