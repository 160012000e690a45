//! Where `shrink` may cut a document in each Topic Maps syntax.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::syntax::Syntax;
use model::notation::{
    Json, Notation, Unit, Xml, groups, length_through, pattern, separated, statements,
};
use model::tokens::{CodeUnits, Tokens};

#[derive(Debug)]
struct Ctm;

#[derive(Debug)]
struct Ltm;

pub(super) fn of(syntax: Syntax) -> &'static dyn Notation {
    match syntax {
        Syntax::Ctm => &Ctm,
        Syntax::Ltm => &Ltm,
        Syntax::Jtm | Syntax::Jtm11 => &Json,
        _ => &Xml,
    }
}

/// An engine is told the version of XTM or JTM, which the extension does not give.
pub(super) fn with_version(syntax: Syntax, text: &[u8]) -> Syntax {
    let has = |pattern: &str| {
        let pattern = Regex::new(pattern).expect("the pattern is valid");
        pattern.is_match(&CodeUnits::of(text).bytes)
    };
    match syntax {
        Syntax::Xtm21 if has(r#"(?-u)topicMap\s[^>]*\bversion\s*=\s*["']2\.1"#) => Syntax::Xtm21,
        Syntax::Xtm21 if has(r#"(?-u)topicMap\s[^>]*\bversion\s*=\s*["']2"#) => Syntax::Xtm2,
        Syntax::Xtm21 => Syntax::Xtm1,
        Syntax::Jtm if has(r#""version"\s*:\s*"1\.1""#) => Syntax::Jtm11,
        other => other,
    }
}

impl Notation for Ctm {
    fn token_pattern(&self, _in_tag: bool) -> &'static Regex {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            pattern(&[
                r#""""(?:\\.|[^\\])*?""""#,
                r#""(?:\\.|[^"\\])*""#,
                r"<[^<>\s]*>",
                r"[A-Za-z][\w+.-]*://[^\s()\]]*[^\s()\].;]",
                r"\^\^",
                r"[%$?+-]?[\w\x80-\xFF](?:[.:]?[\w\x80-\xFF+-])*",
            ])
        });
        &TOKEN
    }

    fn comment_length(&self, rest: &[u8]) -> Option<usize> {
        let end = if rest.starts_with(b"#(") {
            let mut depth = 0;
            let last = rest.windows(2).position(|pair| {
                depth += i32::from(pair == b"#(") - i32::from(pair == b")#");
                depth == 0
            });
            last.map(|at| at + 2)
        } else {
            memchr::memchr2(b'\n', b'\r', rest.starts_with(b"#").then_some(rest)?)
        };
        Some(end.unwrap_or(rest.len()))
    }

    fn opens(&self, token: &[u8]) -> bool {
        matches!(token, b"(" | b"[" | b"{" | b"def")
    }

    fn closes(&self, token: &[u8]) -> bool {
        matches!(token, b")" | b"]" | b"}" | b"end")
    }

    fn ends_statement(&self, tokens: &Tokens<'_>, so_far: &[usize], next: usize) -> bool {
        let word = |at: usize| so_far.get(at).map_or(&b""[..], |&item| tokens.word(item));
        let (last, next) = (word(so_far.len() - 1), tokens.word(next));
        let whole = match word(0) {
            b"%prefix" | b"%mergemap" => so_far.len() >= 3,
            b"~" | [b'%', ..] => so_far.len() >= 2,
            b"=" | b"^" => word(2) == b"(",
            _ => word(1) == b"(",
        };
        let goes_on = matches!(last, b"@" | b"," | b"~" | b"=" | b"^")
            || matches!(next, b"@" | b"," | b"~") && !word(0).starts_with(b"%");
        matches!(last, b"." | b"def") || matches!(next, b"def" | [b'%', ..]) || whole && !goes_on
    }

    fn split_unit(&self, tokens: &Tokens<'_>, range: Range<usize>, units: &mut Vec<Unit>) {
        if tokens.word(range.end - 1) == b"." {
            // A topic block starts with its identity, which has to stay.
            let identity = 1 + usize::from(matches!(tokens.word(range.start), b"=" | b"^"));
            return separated(tokens, range.start + identity..range.end - 1, b";", units);
        }
        for (opener, inside) in groups(tokens, range) {
            match opener {
                b"def" => {
                    let body = tokens.items(inside.clone()).nth(2).unwrap_or(inside.end);
                    statements(tokens, body..inside.end, units);
                }
                b"[" => separated(tokens, inside, b";", units),
                _ => separated(tokens, inside, b",", units),
            }
        }
    }
}

impl Notation for Ltm {
    fn token_pattern(&self, _in_tag: bool) -> &'static Regex {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            pattern(&[
                r#"(?:"[^"]*")+"#,
                r"\[\[.*?\]\]",
                r"#?[\w\x80-\xFF](?::?[\w\x80-\xFF.-])*",
            ])
        });
        &TOKEN
    }

    fn comment_length(&self, rest: &[u8]) -> Option<usize> {
        rest.starts_with(b"/*").then(|| length_through(rest, b"*/"))
    }

    fn ends_statement(&self, tokens: &Tokens<'_>, _so_far: &[usize], next: usize) -> bool {
        matches!(tokens.word(next), b"[" | b"{" | [b'#', ..]) || tokens.word(next + 1) == b"("
    }

    fn split_unit(&self, tokens: &Tokens<'_>, range: Range<usize>, units: &mut Vec<Unit>) {
        for (opener, inside) in groups(tokens, range) {
            match opener {
                b"[" => ltm_topic(tokens, inside, units),
                _ => separated(tokens, inside, b",", units),
            }
        }
    }
}

/// The types, names and identifiers after an LTM topic's id, each of which starts with a mark.
fn ltm_topic(tokens: &Tokens<'_>, range: Range<usize>, units: &mut Vec<Unit>) {
    let is_mark = |&item: &usize| matches!(tokens.word(item), b":" | b"=" | b"%" | b"@");
    let marks: Vec<_> = tokens
        .items(range.clone())
        .filter(is_mark)
        .chain([range.end])
        .collect();
    units.extend(marks.windows(2).map(|pair| Unit {
        tokens: pair[0]..pair[1],
        separator: None,
    }));
}
