//! One document's text, and how its references become locators.

use std::borrow::Cow;
use std::sync::OnceLock;

use canon::{Locator, LocatorError, xsd};

use super::dump::spell_as_base;
use crate::base::chars::{SPACE, is_name};
use crate::base::fault::{Position, Result, Source, quoted};

pub(super) struct Document<'a> {
    /// The document's name in messages.
    pub(super) name: String,
    pub(super) locator: Locator<'static>,
    pub(super) text: &'a str,
    pub(super) start: Position,
    pub(super) mode: Mode,
    /// Where each kind of [`Departure`] was first tolerated.
    pub(super) departures: [OnceLock<Position>; Departure::ALL.len()],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Mode {
    #[default]
    Strict,
    Lenient,
    /// An engine's dump of its model, whose locators are decoded and resolved already.
    Dump,
}

/// What real tools write although the standards forbid it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Departure {
    TypedName,
    StrayPercent,
    SpaceInIri,
    UnknownEscape,
}

impl Departure {
    pub(super) const ALL: [Self; 4] = [
        Self::TypedName,
        Self::StrayPercent,
        Self::SpaceInIri,
        Self::UnknownEscape,
    ];

    pub(super) fn warning(self) -> &'static str {
        match self {
            Self::TypedName => "accepted names with <instanceOf>, which XTM 1.0 does not have",
            Self::StrayPercent => "kept `%` in locators where it starts no UTF-8 escape",
            Self::SpaceInIri => "accepted spaces in IRIs between `<` and `>`",
            Self::UnknownEscape => "kept `\\` in strings where it starts no escape",
        }
    }
}

impl<'a> Document<'a> {
    pub(super) fn source(&self) -> Source<'a> {
        Source {
            text: self.text,
            start: self.start,
        }
    }

    pub(super) fn at(&self, offset: usize) -> Position {
        self.source().at(offset)
    }

    /// The position of `part`, which is a slice of the text.
    pub(super) fn position_of(&self, part: &str) -> Position {
        self.source().position_of(part)
    }

    /// Notes a departure when lenient, and otherwise rejects it with `message`.
    pub(super) fn tolerate(&self, departure: Departure, at: Position, message: &str) -> Result<()> {
        if self.mode != Mode::Lenient {
            return Err(at.syntax(message).with_help("--lenient accepts this"));
        }
        self.departures[departure as usize].get_or_init(|| at);
        Ok(())
    }

    /// The locator that `reference` stands for in this document.
    #[inline]
    pub(super) fn resolve<'r>(&self, reference: Cow<'r, str>, at: Position) -> Result<Locator<'r>> {
        self.resolve_against(&self.locator, reference, at)
    }

    #[inline]
    pub(super) fn resolve_against<'r>(
        &self,
        base: &Locator<'_>,
        reference: Cow<'r, str>,
        at: Position,
    ) -> Result<Locator<'r>> {
        match reference {
            Cow::Borrowed(reference) => self.resolve_text(base, reference, at),
            Cow::Owned(reference) => Ok(self.resolve_text(base, &reference, at)?.into_owned()),
        }
    }

    /// The locator that is the text of an element, which may have space around it.
    pub(super) fn resolve_content(&self, text: &str, at: Position) -> Result<Locator<'static>> {
        let reference = match self.mode {
            Mode::Dump => text,
            Mode::Strict | Mode::Lenient => text.trim_matches(SPACE),
        };
        Ok(self.resolve(reference.into(), at)?.into_owned())
    }

    /// The datatype that an XML attribute gives, if it is there.
    pub(super) fn datatype<'r>(
        &self,
        iri: Option<Cow<'r, str>>,
        at: Position,
    ) -> Result<Locator<'r>> {
        iri.map_or(Ok(xsd::STRING.clone()), |iri| self.absolute(iri, at))
    }

    /// A locator that has no base to be relative to.
    pub(super) fn absolute<'r>(&self, iri: Cow<'r, str>, at: Position) -> Result<Locator<'r>> {
        let absolute = Locator::new(iri).map_err(|error| at.syntax(error.to_string()))?;
        self.resolve(absolute.into_text(), at)
    }

    fn resolve_text<'r>(
        &self,
        base: &Locator<'_>,
        reference: &'r str,
        at: Position,
    ) -> Result<Locator<'r>> {
        if self.mode == Mode::Dump {
            let locator =
                Locator::new(reference).unwrap_or_else(|_| base.resolve_decoded(reference));
            return Ok(spell_as_base(locator, base));
        }
        base.resolve(reference)
            .or_else(|error| self.resolve_malformed(base, reference, &error, at))
    }

    #[cold]
    fn resolve_malformed(
        &self,
        base: &Locator<'_>,
        reference: &str,
        error: &LocatorError,
        at: Position,
    ) -> Result<Locator<'static>> {
        self.tolerate(Departure::StrayPercent, at, &error.to_string())?;
        let decoded = percent_encoding::percent_decode_str(reference).decode_utf8();
        let reference = decoded.as_deref().unwrap_or(reference);
        Ok(base.resolve_decoded(reference).into_owned())
    }
}

/// The item identifier that an `id` attribute gives.
pub(super) fn id_locator(base: &Locator<'_>, id: &str, at: Position) -> Result<Locator<'static>> {
    match is_name(id) {
        true => Ok(base.with_fragment(id)),
        false => Err(at.syntax(format!(
            "the id {} is not an XML name without a colon",
            quoted(id)
        ))),
    }
}
