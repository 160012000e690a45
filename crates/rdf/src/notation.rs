//! Where `shrink` may cut Turtle and its relatives, SPARQL among them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use model::notation::{Notation, Unit, groups, length_through, pattern, separated, statements};
use model::tokens::Tokens;

#[derive(Debug)]
pub(super) struct Turtle;

impl Notation for Turtle {
    fn token_pattern(&self, _in_tag: bool) -> &'static Regex {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            pattern(&[
                r#""""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''"#,
                r#""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"#,
                r"<[^<>\s]*>|<<|>>|\^\^",
                r"[@?$+]?(?:\.*(?:\\.|[\w\x80-\xFF:%+-]))+",
            ])
        });
        &TOKEN
    }

    fn comment_length(&self, rest: &[u8]) -> Option<usize> {
        rest.starts_with(b"#").then(|| length_through(rest, b"\n"))
    }

    fn ends_statement(&self, tokens: &Tokens<'_>, so_far: &[usize], _next: usize) -> bool {
        let word = |item: Option<&usize>| item.map_or(&[][..], |&item| tokens.word(item));
        let (first, last) = (word(so_far.first()), word(so_far.last()));
        let is_directive = [&b"prefix"[..], b"base"]
            .iter()
            .any(|it| first.eq_ignore_ascii_case(it));
        matches!(last, b"." | b"{") || is_directive && last.starts_with(b"<")
    }

    fn split_unit(&self, tokens: &Tokens<'_>, range: Range<usize>, units: &mut Vec<Unit>) {
        let has = |separator: &&[u8]| {
            tokens
                .items(range.start..range.end - 1)
                .any(|item| tokens.word(item) == *separator)
        };
        match [&b";"[..], b","].into_iter().find(has) {
            Some(separator) => {
                let end =
                    range.end - usize::from(matches!(tokens.word(range.end - 1), b"." | b";"));
                separated(tokens, range.start..end, separator, units);
            }
            None => groups(tokens, range).for_each(|(_, inside)| statements(tokens, inside, units)),
        }
    }
}
