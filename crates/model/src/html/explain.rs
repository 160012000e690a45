//! Saying in tags, attributes and text how one piece of HTML differs from another.

use std::collections::{BTreeMap, BTreeSet};

use base::byte_diff::visible;
use similar::{Algorithm, DiffTag};

use super::tokens::Token;
use crate::{Difference, DifferenceKind, Differences, Explanation, Spelling};

/// How many tokens are aligned, from the first that differs. The work grows with the square of this.
const WINDOW: usize = 2000;
/// How many of the open elements name a place.
const NAMED_ELEMENTS: usize = 4;
/// These elements have no end tag.
const VOID: &str = "area base br col embed hr img input link meta source track wbr";

/// The most telling kind comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    WrongTag,
    MissingTag,
    ExtraTag,
    MissingAttribute,
    ExtraAttribute,
    WrongAttribute,
    Verbatim,
    Spelling(Spelling),
    MissingText,
    ExtraText,
    WrongText,
}

struct Report<'t> {
    differences: Differences<Kind>,
    /// The elements of the expected result that are open at the token in hand.
    open: Vec<&'t str>,
}

/// What is wrong with `found` if `expected` is right.
pub(super) fn differences(
    expected: &[Token],
    found: &[Token],
    limit: usize,
) -> Option<Explanation> {
    let mut report = Report {
        differences: Differences::new(limit),
        open: Vec::new(),
    };
    let same = expected.iter().zip(found).take_while(|(a, b)| a == b);
    let same = same.count();
    for token in &expected[..same] {
        report.pass(token);
    }
    let [expected, found] = [expected, found].map(|it| &it[same..it.len().min(same + WINDOW)]);
    let outlines = [expected, found].map(|it| Vec::from_iter(it.iter().map(without_attributes)));
    let mut steps = similar::capture_diff_slices(Algorithm::Myers, &outlines[0], &outlines[1]);
    if steps.len() > 1 && (expected.len() == WINDOW || found.len() == WINDOW) {
        // The last change may be only the windows ending at different places.
        steps.pop_if(|step| step.tag() != DiffTag::Equal);
    }
    for step in steps {
        let (expected, found) = (&expected[step.old_range()], &found[step.new_range()]);
        report.stretch(expected, found);
    }
    report.differences.finish()
}

/// Tokens are aligned in this shape, so that a tag with a wrong attribute is still that tag.
fn without_attributes(token: &Token) -> Token {
    match token {
        Token::Start { name, .. } => Token::Start {
            name: name.clone(),
            attributes: BTreeMap::new(),
        },
        other => other.clone(),
    }
}

impl<'t> Report<'t> {
    /// Compares two runs of tokens that stand in the same place.
    fn stretch(&mut self, expected: &'t [Token], found: &[Token]) {
        let are_pairs = expected.len() == found.len();
        if !are_pairs {
            let kind = Kind::between(expected, found);
            self.add(kind, "", &written(expected), &written(found));
        }
        for (index, token) in expected.iter().enumerate() {
            if are_pairs {
                self.pair(token, &found[index]);
            }
            self.pass(token);
        }
    }

    fn pair(&mut self, expected: &Token, found: &Token) {
        match (expected, found) {
            _ if expected == found => {}
            (
                Token::Start { name, attributes },
                Token::Start {
                    name: found_name,
                    attributes: found_attributes,
                },
            ) if name == found_name => self.attributes(name, attributes, found_attributes),
            _ => {
                let [expected, found] = [expected, found].map(std::slice::from_ref);
                let kind = Kind::between(expected, found);
                self.add(kind, "", &written(expected), &written(found));
            }
        }
    }

    fn attributes(
        &mut self,
        element: &str,
        expected: &BTreeMap<String, String>,
        found: &BTreeMap<String, String>,
    ) {
        for name in BTreeSet::from_iter(expected.keys().chain(found.keys())) {
            let values = [expected, found].map(|it| it.get(name));
            let kind = match values {
                [expected, found] if expected == found => continue,
                [_, None] => Kind::MissingAttribute,
                [None, _] => Kind::ExtraAttribute,
                _ => Kind::WrongAttribute,
            };
            let [expected, found] =
                values.map(|value| value.map_or(String::new(), |it| attribute(name, it)));
            self.add(kind, element, &expected, &found);
        }
    }

    /// `element` is the one whose start tag differs, or empty.
    fn add(&mut self, kind: Kind, element: &str, expected: &str, found: &str) {
        let mut path = self.open[self.open.len().saturating_sub(NAMED_ELEMENTS)..].to_vec();
        path.extend((!element.is_empty()).then_some(element));
        self.differences.add(kind, |it| {
            let place = match path.is_empty() {
                true => "at the top".to_owned(),
                false => format!("in {}", visible(path.join(" > ").as_bytes(), None)),
            };
            it.at(place)
                .expected(shown(expected, found))
                .found(shown(found, expected))
        });
    }

    /// Moves past a token of the expected result.
    fn pass(&mut self, token: &'t Token) {
        match token {
            Token::Start { name, .. } if !VOID.split(' ').any(|it| it == name) => {
                self.open.push(name);
            }
            Token::End(name) => _ = self.open.pop_if(|open| open == name),
            _ => {}
        }
    }
}

impl Kind {
    fn between(expected: &[Token], found: &[Token]) -> Self {
        let is_tag = |it: &Token| matches!(it, Token::Start { .. } | Token::End(_));
        match (expected.iter().any(is_tag), found.iter().any(is_tag)) {
            (true, true) => Self::WrongTag,
            (true, false) => Self::MissingTag,
            (false, true) => Self::ExtraTag,
            (false, false) => match (expected, found) {
                ([Token::Text(expected)], [Token::Text(found)]) => {
                    Spelling::between(expected, found).map_or(Self::WrongText, Self::Spelling)
                }
                ([Token::Text(_)], []) => Self::MissingText,
                ([], [Token::Text(_)]) => Self::ExtraText,
                _ => Self::Verbatim,
            },
        }
    }
}

impl DifferenceKind for Kind {
    fn title(&self) -> String {
        let title = match self {
            Self::WrongTag => "wrong tags",
            Self::MissingTag => "missing tags",
            Self::ExtraTag => "extra tags",
            Self::MissingAttribute => "missing attribute",
            Self::ExtraAttribute => "extra attribute",
            Self::WrongAttribute => "an attribute has the wrong value",
            Self::Verbatim => "a comment, a declaration or a malformed tag differs",
            Self::Spelling(spelling) => spelling.title(),
            Self::MissingText => "missing text",
            Self::ExtraText => "extra text",
            Self::WrongText => "wrong text",
        };
        title.to_owned()
    }

    fn sentence(&self, difference: &Difference) -> String {
        let (place, expected, found) = (&difference.place, &difference.expected, &difference.found);
        if found.is_empty() {
            format!("{place}: missing `{expected}`")
        } else if expected.is_empty() {
            format!("{place}: extra `{found}`")
        } else {
            format!("{place}: expected `{expected}`, found `{found}`")
        }
    }
}

/// The tokens as HTML, in which text cannot be mistaken for a tag.
fn written(tokens: &[Token]) -> String {
    let mut html = String::new();
    for token in tokens {
        match token {
            Token::Start { name, attributes } => {
                html += &format!("<{name}");
                for (name, value) in attributes {
                    html += &format!(" {}", attribute(name, value));
                }
                html.push('>');
            }
            Token::End(name) => html += &format!("</{name}>"),
            Token::Text(text) => html += &quick_xml::escape::partial_escape(text),
            Token::Verbatim(markup) => html += markup,
        }
    }
    html
}

fn attribute(name: &str, value: &str) -> String {
    let value = value.replace('&', "&amp;").replace('"', "&quot;");
    format!("{name}=\"{value}\"")
}

/// `text`, safe to print and cut to where it differs from `other`.
fn shown(text: &str, other: &str) -> String {
    // `visible` takes a line, and drops the line feed at its end. One of the text's own must show.
    let [line, other] = [text, other].map(|it| format!("{it}\n"));
    visible(line.as_bytes(), Some(other.as_bytes()))
}
