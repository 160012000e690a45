//! A rough tokenizer that accepts any bytes. A wrong guess only makes a cut fail.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use crate::syntax::Syntax;

/// The families of syntaxes that are cut alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Notation {
    Ctm,
    Ltm,
    Json,
    Xml,
}

impl Notation {
    pub(super) fn of(syntax: Syntax) -> Self {
        match syntax {
            Syntax::Ctm => Self::Ctm,
            Syntax::Ltm => Self::Ltm,
            Syntax::Jtm | Syntax::Jtm11 => Self::Json,
            _ => Self::Xml,
        }
    }
}

/// A text with one byte for each code unit, so that UTF-16 is cut like any other encoding.
pub(super) struct Narrow<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// The bytes of the text that one of these stands for.
    pub width: usize,
    /// Where the text starts, after any byte order mark.
    pub start: usize,
}

impl<'a> Narrow<'a> {
    pub(super) fn of(text: &'a [u8]) -> Self {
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

pub(super) struct Tokens<'a> {
    pub notation: Notation,
    pub text: &'a [u8],
    pub tokens: Vec<Token>,
    pub comments: Vec<Range<usize>>,
}

pub(super) struct Token {
    /// Where the white space and comments before it start. They go when it goes.
    pub lead: usize,
    pub span: Range<usize>,
    /// The index of the token that closes it; its own, if it opens nothing or is never closed.
    pub close: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn of(narrow: &'a Narrow<'_>, notation: Notation) -> Self {
        let text = &*narrow.bytes;
        let mut all = Self {
            notation,
            text,
            tokens: Vec::new(),
            comments: Vec::new(),
        };
        let (mut at, mut lead) = (narrow.start, narrow.start);
        let mut open: Vec<usize> = Vec::new();
        let mut in_tag = false;
        loop {
            let space = at;
            at = text.len() - text[at..].trim_ascii_start().len();
            if at == text.len() {
                return all;
            }
            let (start, rest) = (at, &text[at..]);
            if let Some(length) = comment(notation, rest) {
                at += length;
                all.comments.push(space..at);
                continue;
            }
            let word = token(notation, in_tag, rest);
            at += word.len();
            let index = all.tokens.len();
            all.tokens.push(Token {
                lead,
                span: start..at,
                close: index,
            });
            lead = at;
            let opens = opens(notation, word);
            in_tag = notation == Notation::Xml && (opens || in_tag && !word.ends_with(b">"));
            if opens {
                open.push(index);
            } else if closes(notation, word)
                && let Some(opener) = open.pop()
            {
                all.tokens[opener].close = index;
            }
        }
    }

    /// The text of a token; empty past the end.
    pub(super) fn word(&self, index: usize) -> &'a [u8] {
        self.tokens
            .get(index)
            .map_or(&[], |token| &self.text[token.span.clone()])
    }

    /// The text of some tokens, with the space before them.
    pub(super) fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].lead..self.tokens[tokens.end - 1].span.end
    }

    /// The first token of each item in `range`, an item being a token or a bracketed group.
    pub(super) fn items(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let first = (!range.is_empty()).then_some(range.start);
        std::iter::successors(first, move |&item| {
            Some(self.tokens[item].close + 1).filter(|&next| next < range.end)
        })
    }
}

fn comment(notation: Notation, rest: &[u8]) -> Option<usize> {
    let through =
        |end: &[u8]| memchr::memmem::find(rest, end).map_or(rest.len(), |at| at + end.len());
    match (notation, rest) {
        (Notation::Ctm, [b'#', b'(', ..]) => {
            let mut depth = 0;
            let end = rest.windows(2).position(|pair| {
                depth += i32::from(pair == b"#(") - i32::from(pair == b")#");
                depth == 0
            });
            Some(end.map_or(rest.len(), |at| at + 2))
        }
        (Notation::Ctm, [b'#', ..]) => {
            Some(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()))
        }
        (Notation::Ltm, [b'/', b'*', ..]) => Some(through(b"*/")),
        (Notation::Xml, [b'<', b'!', b'-', b'-', ..]) => Some(through(b"-->")),
        _ => None,
    }
}

/// The token that `rest` starts with: what the notation's pattern matches, or else one byte.
fn token(notation: Notation, in_tag: bool, rest: &[u8]) -> &[u8] {
    static CTM: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&[
            r#""""(?:\\.|[^\\])*?""""#,
            r#""(?:\\.|[^"\\])*""#,
            r"<[^<>\s]*>",
            r"[A-Za-z][\w+.-]*://[^\s()\]]*[^\s()\].;]",
            r"\^\^",
            r"[%$?+-]?[\w\x80-\xFF](?:[.:]?[\w\x80-\xFF+-])*",
        ])
    });
    static LTM: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&[
            r#"(?:"[^"]*")+"#,
            r"\[\[.*?\]\]",
            r"#?[\w\x80-\xFF](?::?[\w\x80-\xFF.-])*",
        ])
    });
    static JSON: LazyLock<Regex> =
        LazyLock::new(|| pattern(&[r#""(?:\\.|[^"\\])*""#, r"[\w\x80-\xFF+.-]+"]));
    static CONTENT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&[
            r"<!\[CDATA\[.*?\]\]>",
            r"<\?.*?\?>",
            r#"<!(?:"[^"]*"|'[^']*'|[^"'>\[])*[>\[]"#,
            r"</[^<>]*>",
            r"<[^\s/<>]+",
            r"[^<]*[^<\s]",
        ])
    });
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&[
            r"/?>",
            r#"[^\s=<>]+\s*=\s*(?:"[^"]*"|'[^']*')"#,
            r"[^\s/>]+",
        ])
    });
    let pattern = match notation {
        Notation::Ctm => &CTM,
        Notation::Ltm => &LTM,
        Notation::Json => &JSON,
        Notation::Xml if in_tag => &TAG,
        Notation::Xml => &CONTENT,
    };
    &rest[..pattern.find(rest).map_or(1, |found| found.end())]
}

fn pattern(choices: &[&str]) -> Regex {
    RegexBuilder::new(&format!("^(?:{})", choices.join("|")))
        .unicode(false)
        .dot_matches_new_line(true)
        .build()
        .expect("the pattern is valid")
}

fn opens(notation: Notation, word: &[u8]) -> bool {
    match notation {
        Notation::Xml => matches!(word, [b'<', next, ..] if !b"/!?".contains(next)),
        _ => matches!(
            (notation, word),
            (_, b"(" | b"[" | b"{") | (Notation::Ctm, b"def")
        ),
    }
}

fn closes(notation: Notation, word: &[u8]) -> bool {
    match notation {
        Notation::Xml => word == b"/>" || word.starts_with(b"</"),
        _ => matches!(
            (notation, word),
            (_, b")" | b"]" | b"}") | (Notation::Ctm, b"end")
        ),
    }
}
