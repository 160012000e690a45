//! Wording a document in one syntax, in as many ways as that allows.
//!
//! These share nothing with the writers behind `convert`, which have one tidy way to say each thing.

mod ctm;
mod jtm;
mod ltm;
mod tmxml;
mod xml;
mod xtm;

use super::faults::{Fault, NOT_UTF8, Site};
use super::profile::Profile;
use super::random::Random;
use super::scatter::Document;
use crate::syntax::Syntax;

pub(super) fn spell(
    document: &Document,
    profile: &Profile,
    random: Random,
    fault: Option<Fault>,
) -> Vec<u8> {
    let style = Style::new(random, fault);
    match profile.syntax {
        Syntax::Ctm => ctm::spell(document, style),
        Syntax::Xtm1 => xtm::spell(document, style, "1.0"),
        Syntax::Xtm2 => xtm::spell(document, style, "2.0"),
        Syntax::Xtm21 => xtm::spell(document, style, "2.1"),
        Syntax::Ltm => ltm::spell(document, style),
        Syntax::Jtm => jtm::spell(document, style, "1.0"),
        Syntax::Jtm11 => jtm::spell(document, style, "1.1"),
        Syntax::TmXml => tmxml::spell(document, style),
        Syntax::Cxtm => unreachable!("the canonical form has no profile"),
    }
}

/// The choices of spelling that hold throughout one document.
struct Style {
    random: Random,
    fault: Option<Fault>,
    newline: &'static str,
    /// The percentage of characters that are escaped without need.
    escapes: usize,
    /// The percentage of gaps that hold a comment or unusual white space.
    comments: usize,
    /// The percentage of IRIs that are written with a prefix, where that is a choice.
    abbreviations: usize,
    /// The percentage of CTM statements that are made by calling a template.
    templates: usize,
    /// Whether all four percentages are 0, as they are in a document with a fault.
    is_plain: bool,
    /// Whether text is kept within ISO-8859-1 by escapes.
    is_narrow: bool,
    /// Each namespace with its prefix.
    prefixes: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Utf8,
    Utf8WithBom,
    Latin1,
    Utf16,
}

const COMMENTS: &[&str] = &[
    "note",
    "a \"quote",
    "[x] (y) {z}",
    "def t() end.",
    "<topic id='a'/> & more",
    "café",
    "",
];

impl Style {
    fn new(mut random: Random, fault: Option<Fault>) -> Self {
        let is_plain = fault.is_some();
        let mut habit = |rates: &[usize]| if is_plain { 0 } else { random.pick(rates) };
        Self {
            escapes: habit(&[0, 0, 5, 30]),
            comments: habit(&[0, 0, 4, 15]),
            abbreviations: habit(&[0, 50, 100]),
            templates: habit(&[0, 15, 50]),
            is_narrow: !is_plain && random.chance(20),
            is_plain,
            newline: random.pick(&["\n", "\n", "\n", "\r\n"]),
            prefixes: Vec::new(),
            random,
            fault,
        }
    }

    fn wants_escape(&mut self, c: char) -> bool {
        self.is_narrow && c > '\u{FF}' || self.random.chance(self.escapes)
    }

    /// The text of a comment, if one is due.
    fn comment(&mut self) -> Option<&'static str> {
        self.random
            .chance(self.comments)
            .then(|| self.random.pick(COMMENTS))
    }

    /// `code` in `width` hexadecimal digits of either case.
    fn hex(&mut self, code: impl Into<u32>, width: usize) -> String {
        let digits = format!("{:0width$x}", code.into());
        if self.random.chance(50) {
            digits.to_uppercase()
        } else {
            digits
        }
    }

    fn prefix(&mut self, namespace: &str) -> String {
        if let Some((_, prefix)) = self.prefixes.iter().find(|(known, _)| known == namespace) {
            return prefix.clone();
        }
        let prefix = self.random.new_word();
        self.prefixes.push((namespace.to_owned(), prefix.clone()));
        prefix
    }

    /// The prefix and the name for `iri`, if it can have them and chance decides to use them.
    fn abbreviate<'i>(&mut self, iri: &'i str) -> Option<(String, &'i str)> {
        let (namespace, name) = super::model::split(iri)?;
        self.random
            .chance(self.abbreviations)
            .then(|| (self.prefix(namespace), name))
    }

    /// The text of the fault, if it belongs in `place`.
    fn fault_in(&mut self, place: Site) -> Option<String> {
        Some(self.fault.take_if(|fault| fault.place == place)?.text)
    }

    /// Puts the fault anywhere among `parts`, if it belongs in `place`.
    fn insert_fault(&mut self, place: Site, parts: &mut Vec<String>) {
        if let Some(text) = self.fault_in(place) {
            parts.insert(self.random.between(0, parts.len()), text);
        }
    }

    /// Joins the `lines` of a CTM or LTM document, with any fault that belongs last, and picks an encoding.
    fn join(&mut self, mut lines: Vec<String>) -> (String, Encoding) {
        lines.extend(self.fault_in(Site::End));
        let text = lines.join(self.newline) + self.random.pick(&[self.newline, ""]);
        let choices = [Encoding::Utf8, Encoding::Utf8, Encoding::Utf8WithBom];
        let encoding = self.encoding(&text, &choices);
        (text, encoding)
    }

    /// Picks ISO-8859-1 if the style is narrow and `text` fits in it, and else one of `choices`.
    fn encoding(&mut self, text: &str, choices: &[Encoding]) -> Encoding {
        if self.is_plain {
            Encoding::Utf8
        } else if self.is_narrow && text.chars().all(|c| c <= '\u{FF}') {
            Encoding::Latin1
        } else {
            self.random.pick(choices)
        }
    }
}

impl Encoding {
    fn name(self) -> &'static str {
        match self {
            Self::Utf8 | Self::Utf8WithBom => "UTF-8",
            Self::Latin1 => "ISO-8859-1",
            Self::Utf16 => "UTF-16",
        }
    }

    fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text
                .split(NOT_UTF8)
                .map(str::as_bytes)
                .collect::<Vec<_>>()
                .join(&0xFF),
            Self::Utf8WithBom => format!("\u{FEFF}{text}").into_bytes(),
            Self::Latin1 => text.chars().map(|c| c as u8).collect(),
            Self::Utf16 => ("\u{FEFF}".encode_utf16().chain(text.encode_utf16()))
                .flat_map(u16::to_le_bytes)
                .collect(),
        }
    }
}
