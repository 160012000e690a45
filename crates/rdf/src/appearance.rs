//! Which syntax a text looks like.

use std::sync::LazyLock;

use base::text::without_bom;
use regex::bytes::RegexSet;

use super::prefixes::Prefixes;
use super::syntax::{Document, Syntax};

/// The syntax that a text seems to be in, unless that is the one that was `tried`. This is for
/// messages, and decides no verdict.
pub(super) fn resembled(bytes: &[u8], tried: Option<Syntax>) -> Option<Syntax> {
    const RELATIVES: [Syntax; 3] = [Syntax::NQuads, Syntax::Turtle, Syntax::TriG];
    let opening = by_opening(bytes)?;
    let is_readable = |syntax: &Syntax| {
        let document = Document::new("output", bytes, *syntax, Some("http://example.org/"));
        document.read().is_ok()
    };
    // The relatives start alike, so only reading tells them apart.
    let syntax = match opening {
        _ if !RELATIVES.contains(&opening) => opening,
        // All that it lacked was a base.
        _ if tried.is_some_and(|it| RELATIVES.contains(&it) && is_readable(&it)) => return None,
        _ => {
            let has_directive =
                Some(opening).filter(|it| *it == Syntax::Turtle && tried != Some(Syntax::TriG));
            RELATIVES.into_iter().find(is_readable).or(has_directive)?
        }
    };
    Some(syntax).filter(|it| Some(*it) != tried)
}

/// The syntax that a text starts like. N-Quads stands for all that start with a subject.
pub(super) fn by_opening(bytes: &[u8]) -> Option<Syntax> {
    const PROLOG: &str = r"(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>|\s)*";
    const COMMENTS: &str = r"(?:#[^\r\n]*[\r\n]|\s)*";
    const OPENINGS: [(Syntax, &str, &str); 8] = [
        (Syntax::ResultsXml, PROLOG, r"<(?:[\w.-]+:)?sparql\s"),
        (Syntax::RdfXml, PROLOG, r"<[\w.:-]+\s[^<>]*xmlns"),
        (Syntax::ResultsJson, r"\s*", r#"\{\s*"(?:.*")?head"\s*:"#),
        (Syntax::JsonLd, r"[\s\[]*", r#"\{\s*"(?:.*")?@\w+"\s*:"#),
        (Syntax::ResultsJson, r"\s*", r#"\{\s*""#),
        (Syntax::ResultsTsv, "", r"[?$]|(?:true|false)\s*$"),
        (
            Syntax::Turtle,
            COMMENTS,
            r"(?i)@|(?:prefix|base|version)[\s<]",
        ),
        (Syntax::NQuads, COMMENTS, r"(?i)[<\[({]|_:|graph\b"),
    ];
    static PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
        let patterns = OPENINGS.map(|(_, skipped, first)| format!("(?s-u)^{skipped}(?:{first})"));
        RegexSet::new(patterns).expect("the patterns are valid")
    });
    let head = Prefixes::head(without_bom(bytes));
    let first = PATTERNS.matches(head).into_iter().next()?;
    Some(OPENINGS[first].0)
}
