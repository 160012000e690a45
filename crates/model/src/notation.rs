//! The parts of a document that `shrink` may cut as a whole: statements, elements, list items.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::tokens::Tokens;

/// How a family of syntaxes is split into tokens and units. The defaults suit brackets and commas.
pub trait Notation: Sync + std::fmt::Debug {
    /// What a token looks like. Where nothing matches, the token is one byte.
    fn token_pattern(&self, in_tag: bool) -> &'static Regex;

    /// The length of the comment that `rest` starts with, if it does.
    fn comment_length(&self, _rest: &[u8]) -> Option<usize> {
        None
    }

    fn opens(&self, token: &[u8]) -> bool {
        matches!(token, b"(" | b"[" | b"{")
    }

    fn closes(&self, token: &[u8]) -> bool {
        matches!(token, b")" | b"]" | b"}")
    }

    /// Whether the statement whose items are `so_far` ends before the item `next`.
    fn ends_statement(&self, _tokens: &Tokens<'_>, _so_far: &[usize], _next: usize) -> bool {
        true
    }

    /// Adds the units that lie directly inside the unit `range`.
    fn split_unit(&self, tokens: &Tokens<'_>, range: Range<usize>, units: &mut Vec<Unit>) {
        for (_, inside) in groups(tokens, range) {
            separated(tokens, inside, b",", units);
        }
    }
}

/// A part, as indices of tokens.
pub struct Unit {
    pub tokens: Range<usize>,
    /// The `,` or `;` between it and the next of its list, which is its last token.
    pub separator: Option<usize>,
}

#[derive(Debug)]
pub struct Json;

#[derive(Debug)]
pub struct Xml;

impl Notation for Json {
    fn token_pattern(&self, _in_tag: bool) -> &'static Regex {
        static TOKEN: LazyLock<Regex> =
            LazyLock::new(|| pattern(&[r#""(?:\\.|[^"\\])*""#, r"[\w\x80-\xFF+.-]+"]));
        &TOKEN
    }
}

impl Notation for Xml {
    fn token_pattern(&self, in_tag: bool) -> &'static Regex {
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
        if in_tag { &TAG } else { &CONTENT }
    }

    fn comment_length(&self, rest: &[u8]) -> Option<usize> {
        rest.starts_with(b"<!--")
            .then(|| length_through(rest, b"-->"))
    }

    fn opens(&self, token: &[u8]) -> bool {
        matches!(token, [b'<', next, ..] if !b"/!?".contains(next))
    }

    fn closes(&self, token: &[u8]) -> bool {
        token == b"/>" || token.starts_with(b"</")
    }

    fn split_unit(&self, tokens: &Tokens<'_>, range: Range<usize>, units: &mut Vec<Unit>) {
        for (_, inside) in groups(tokens, range) {
            statements(tokens, inside, units);
        }
    }
}

/// The units that lie `depth` units deep, in document order.
pub fn units_at_depth(tokens: &Tokens<'_>, depth: usize) -> Vec<Unit> {
    let mut units = Vec::new();
    statements(tokens, 0..tokens.tokens.len(), &mut units);
    for _ in 0..depth {
        for unit in std::mem::take(&mut units) {
            tokens.notation.split_unit(tokens, unit.tokens, &mut units);
        }
    }
    units
}

/// The opening token and the content of each bracketed group in `range` that is not empty.
pub fn groups<'t>(
    tokens: &'t Tokens<'_>,
    range: Range<usize>,
) -> impl Iterator<Item = (&'t [u8], Range<usize>)> {
    let groups = tokens
        .items(range)
        .map(|item| (tokens.word(item), item + 1..tokens.tokens[item].close));
    groups.filter(|(_, inside)| !inside.is_empty())
}

/// Splits a document, a template's body or an element's content.
pub fn statements(tokens: &Tokens<'_>, range: Range<usize>, units: &mut Vec<Unit>) {
    let items: Vec<_> = tokens.items(range.clone()).collect();
    let mut first = 0;
    for next in 1..=items.len() {
        let so_far = &items[first..next];
        let ends = items
            .get(next)
            .is_none_or(|&item| tokens.notation.ends_statement(tokens, so_far, item));
        if ends {
            let end = items.get(next).copied().unwrap_or(range.end);
            // Not the `>` of a start tag, which is no use to cut.
            if tokens.word(items[first]) != b">" {
                units.push(Unit {
                    tokens: items[first]..end,
                    separator: None,
                });
            }
            first = next;
        }
    }
}

/// Splits a list after each `separator`.
pub fn separated(
    tokens: &Tokens<'_>,
    range: Range<usize>,
    separator: &[u8],
    units: &mut Vec<Unit>,
) {
    let mut start = range.start;
    for item in tokens.items(range.clone()) {
        if tokens.word(item) == separator {
            let separator = (item + 1 < range.end).then_some(item);
            units.push(Unit {
                tokens: start..item + 1,
                separator,
            });
            start = item + 1;
        }
    }
    if start < range.end {
        units.push(Unit {
            tokens: start..range.end,
            separator: None,
        });
    }
}

/// The length of `text` up to the end of the first `end`, or all of it if there is none.
pub fn length_through(text: &[u8], end: &[u8]) -> usize {
    memchr::memmem::find(text, end).map_or(text.len(), |at| at + end.len())
}

/// Matches any of `choices` at the start of some bytes.
pub fn pattern(choices: &[&str]) -> Regex {
    RegexBuilder::new(&format!("^(?:{})", choices.join("|")))
        .unicode(false)
        .dot_matches_new_line(true)
        .build()
        .expect("the pattern is valid")
}
