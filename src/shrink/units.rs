//! The parts of a document that can go as a whole: statements, elements, members, list items.

use std::ops::Range;

use super::tokens::{Notation, Tokens};

/// A part, as indices of tokens.
pub(super) struct Unit {
    pub tokens: Range<usize>,
    /// The `,` or `;` between it and the next of its list, which is its last token.
    pub separator: Option<usize>,
}

/// The units that lie `depth` units deep, in document order.
pub(super) fn at_depth(tokens: &Tokens<'_>, depth: usize) -> Vec<Unit> {
    let mut units = Vec::new();
    statements(tokens, 0..tokens.tokens.len(), &mut units);
    for _ in 0..depth {
        for unit in std::mem::take(&mut units) {
            parts(tokens, unit.tokens, &mut units);
        }
    }
    units
}

/// Splits a document, a template's body or an element's content.
fn statements(tokens: &Tokens<'_>, range: Range<usize>, units: &mut Vec<Unit>) {
    let items: Vec<_> = tokens.items(range.clone()).collect();
    let mut first = 0;
    for next in 1..=items.len() {
        let so_far = &items[first..next];
        let ends = items.get(next).is_none_or(|&item| match tokens.notation {
            Notation::Ctm => ends_in_ctm(tokens, so_far, item),
            Notation::Ltm => starts_in_ltm(tokens, item),
            Notation::Json | Notation::Xml => true,
        });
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

/// Whether the statement whose items are `so_far` ends before the item `next`.
fn ends_in_ctm(tokens: &Tokens<'_>, so_far: &[usize], next: usize) -> bool {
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

fn starts_in_ltm(tokens: &Tokens<'_>, item: usize) -> bool {
    matches!(tokens.word(item), b"[" | b"{" | [b'#', ..]) || tokens.word(item + 1) == b"("
}

/// The units directly inside the unit `range`.
fn parts(tokens: &Tokens<'_>, range: Range<usize>, units: &mut Vec<Unit>) {
    if tokens.notation == Notation::Ctm && tokens.word(range.end - 1) == b"." {
        // A topic block: its identity, which stays, and then its facts.
        let identity = 1 + usize::from(matches!(tokens.word(range.start), b"=" | b"^"));
        return separated(tokens, range.start + identity..range.end - 1, b";", units);
    }
    for item in tokens.items(range) {
        let inside = item + 1..tokens.tokens[item].close;
        match (tokens.notation, tokens.word(item)) {
            _ if inside.is_empty() => {}
            (Notation::Xml, _) => statements(tokens, inside, units),
            (Notation::Ctm, b"def") => {
                let body = tokens.items(inside.clone()).nth(2).unwrap_or(inside.end);
                statements(tokens, body..inside.end, units);
            }
            (Notation::Ctm, b"[") => separated(tokens, inside, b";", units),
            (Notation::Ltm, b"[") => ltm_topic(tokens, inside, units),
            _ => separated(tokens, inside, b",", units),
        }
    }
}

fn separated(tokens: &Tokens<'_>, range: Range<usize>, separator: &[u8], units: &mut Vec<Unit>) {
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
