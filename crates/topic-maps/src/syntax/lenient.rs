//! What real tools write although the standards forbid it, and what they meant by it.

use std::borrow::Cow;

use canon::{Locator, LocatorError, xsd};

use super::document::{Document, Mode};
use base::chars::{self, name_chars_length};
use base::fault::{Position, Result, quoted};
use base::xml::{Cursor, Lapse, Namespace};

/// A kind of departure from a standard, as the warning that it was accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Departure(pub(super) &'static str);

impl Departure {
    pub(super) const TYPED_NAME: Self =
        Self("accepted names with <instanceOf>, which XTM 1.0 does not have");
    pub(super) const REPEATED_INSTANCE_OF: Self = Self("accepted an <instanceOf> for each type");
    pub(super) const CHILD_ORDER: Self = Self("accepted children that are out of order");
    pub(super) const SPACE_IN_IRI: Self = Self("accepted spaces in IRIs between `<` and `>`");
    pub(super) const UNKNOWN_ESCAPE: Self = Self("kept `\\` in strings where it starts no escape");
    pub(super) const NULL_MEMBER: Self = Self("took members that are `null` to be absent");
    pub(super) const LATE_ENCODING: Self =
        Self("obeyed a declaration that is not the very first thing in its document");
    pub(super) const LIBRARY_ADDRESS: Self =
        Self("took this address for that of TMCL's template library");
    const STRAY_PERCENT: Self = Self("kept `%` in locators where it starts no UTF-8 escape");
    const DIGIT_ID: Self = Self("accepted ids that start with a digit");
    const MARKUP: Self = Self("kept markup in values whose datatype is not xsd:anyType");
    const SURROGATE_PAIR: Self = Self("joined escaped surrogate pairs into characters");
    const RELATIVE_FILE: Self =
        Self("took `file:` before a relative path for a relative reference");
}

impl Document<'_> {
    /// Notes a departure when lenient, and otherwise rejects it with `message`.
    pub(super) fn tolerate(&self, departure: Departure, at: Position, message: &str) -> Result<()> {
        match self.mode {
            Mode::Lenient => {}
            Mode::Strict => return Err(at.syntax(message).with_help("--lenient accepts this")),
            // No flag makes the kit read a dump leniently.
            Mode::Dump => return Err(at.syntax(message)),
        }
        let mut departures = base::lock(&self.departures);
        if departures.iter().all(|(known, _)| *known != departure) {
            departures.push((departure, at));
        }
        Ok(())
    }

    pub(super) fn forgive(&self, lapse: Lapse, at: Position, message: &str) -> Result<()> {
        let departure = match lapse {
            Lapse::LateDeclaration => Departure::LATE_ENCODING,
            Lapse::SurrogatePair => Departure::SURROGATE_PAIR,
            Lapse::ChildOrder => Departure::CHILD_ORDER,
        };
        self.tolerate(departure, at, message)
    }

    /// Passes an id that is made of name characters, unless it starts with a digit.
    #[inline]
    pub(super) fn check_id_start(&self, id: &str, at: Position) -> Result<()> {
        match id.as_bytes() {
            [b'0'..=b'9', ..] => self.tolerate(
                Departure::DIGIT_ID,
                at,
                &format!("the id {} starts with a digit", quoted(id)),
            ),
            _ => Ok(()),
        }
    }

    /// Judges an id that is not an XML name.
    #[cold]
    pub(super) fn odd_id(&self, id: &str, at: Position) -> Result<()> {
        if id.starts_with(|c: char| c.is_ascii_digit()) && name_chars_length(id) == id.len() {
            return self.check_id_start(id, at);
        }
        Err(at.syntax(format!(
            "the id {} is not an XML name without a colon",
            quoted(id)
        )))
    }

    /// The character that the twelve bytes at the start of `escapes` stand for, if they are a pair.
    pub(super) fn surrogate_pair(&self, escapes: &str) -> Result<Option<char>> {
        let Some(c) = chars::escaped_surrogate_pair(escapes) else {
            return Ok(None);
        };
        let message = chars::surrogate_pair_message(c);
        self.tolerate(
            Departure::SURROGATE_PAIR,
            self.position_of(escapes),
            &message,
        )
        .map(|()| Some(c))
    }

    /// The value and datatype of an element that should hold only text, once `text` and the start
    /// of a child have been read.
    #[cold]
    pub(super) fn markup<'x>(
        &self,
        xml: &mut Cursor<'x>,
        text: Cow<'x, str>,
        datatype: Locator<'x>,
        reserved: Namespace,
    ) -> Result<(Cow<'x, str>, Locator<'x>)> {
        let (at, message) = (xml.element.at, xml.only_text());
        if xml.element.namespace == reserved || datatype == xsd::ANY_URI {
            return Err(at.syntax(message));
        }
        self.tolerate(
            Departure::MARKUP,
            at,
            &format!("{message}: only XTM 2 has markup, with the datatype xsd:anyType"),
        )?;
        let datatype = if datatype == xsd::STRING {
            xsd::ANY_TYPE.clone()
        } else {
            datatype
        };
        Ok((
            xml.canonical_content((text, true), reserved)?.into(),
            datatype,
        ))
    }

    /// Passes a reference such as `file:part.xtm`, which is an absolute IRI that names no file.
    #[cold]
    pub(super) fn tolerate_relative_file(&self, reference: &str, at: Position) -> Result<()> {
        let message = format!(
            "{} names no file: write a relative reference without `file:`",
            quoted(reference)
        );
        self.tolerate(Departure::RELATIVE_FILE, at, &message)
    }

    #[cold]
    pub(super) fn resolve_malformed(
        &self,
        base: &Locator<'_>,
        reference: &str,
        error: &LocatorError,
        at: Position,
    ) -> Result<Locator<'static>> {
        self.tolerate(Departure::STRAY_PERCENT, at, &error.to_string())?;
        let decoded = percent_encoding::percent_decode_str(reference).decode_utf8();
        let reference = decoded.as_deref().unwrap_or(reference);
        Ok(base.resolve_decoded(reference).into_owned())
    }
}

/// The relative reference after `file:`, if that is what follows it.
pub(super) fn relative_file(reference: &str) -> Option<&str> {
    let (scheme, path) = reference.split_at_checked("file:".len())?;
    // A drive letter looks like a scheme.
    let is_relative = || !path.is_empty() && !path.starts_with('/') && Locator::new(path).is_err();
    (scheme.eq_ignore_ascii_case("file:") && is_relative()).then_some(path)
}
