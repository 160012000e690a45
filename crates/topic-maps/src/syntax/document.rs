//! One document's text, and how its references become locators.

use std::borrow::Cow;
use std::sync::Mutex;

use canon::{Locator, xsd};

use super::dump::spell_as_base;
use super::lenient::{Departure, relative_file};
use base::chars::is_name;
use base::fault::{Position, Result, Source};
use base::limits::Budget;
use base::xml::{self, Cursor, Dialect};

pub(super) struct Document<'a> {
    /// The document's name in messages.
    pub(super) name: String,
    pub(super) locator: Locator<'static>,
    pub(super) text: &'a str,
    pub(super) start: Position,
    pub(super) mode: Mode,
    /// Where each kind of [`Departure`] was first tolerated.
    pub(super) departures: Mutex<Vec<(Departure, Position)>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Mode {
    #[default]
    Strict,
    Lenient,
    /// An engine's dump of its model, whose locators are decoded and resolved already.
    Dump,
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

    /// Has `read` read the document as XML, in a vocabulary's `dialect`.
    pub(super) fn read_xml(
        &self,
        dialect: Dialect<'_>,
        budget: &Budget,
        read: impl FnOnce(&mut Cursor<'_>) -> Result<()>,
    ) -> Result<()> {
        let dialect = Dialect {
            forgive: &|lapse, at, message| self.forgive(lapse, at, message),
            is_lenient: self.mode == Mode::Lenient,
            ..dialect
        };
        xml::read(self.source(), dialect, budget, read)
    }

    /// The item identifier that an `id` attribute gives.
    pub(super) fn id_locator(
        &self,
        base: &Locator<'_>,
        id: &str,
        at: Position,
    ) -> Result<Locator<'static>> {
        let id = id.trim_ascii();
        if !is_name(id) {
            self.odd_id(id, at)?;
        }
        Ok(base.with_fragment(id))
    }

    /// The value of an attribute that holds an IRI, which may have space around it. A dump gives
    /// locators just as they are.
    #[inline(always)]
    pub(super) fn trimmed<'r>(&self, value: Cow<'r, str>) -> Cow<'r, str> {
        match value {
            _ if self.mode == Mode::Dump => value,
            Cow::Borrowed(value) => value.trim_ascii().into(),
            Cow::Owned(value) => value.trim_ascii().to_owned().into(),
        }
    }

    /// The locator that a prefix stands for. A local part continues its last segment, so a final
    /// dot there is no dot segment.
    pub(super) fn resolve_prefix<'r>(
        &self,
        base: &Locator<'_>,
        reference: Cow<'r, str>,
        at: Position,
    ) -> Result<Locator<'r>> {
        let is_absolute = Locator::new(&*reference).is_ok();
        if !(reference.ends_with("/.") || is_absolute && reference.ends_with("/..")) {
            return self.resolve_against(base, reference, at);
        }
        let mut text = self
            .resolve_against(base, reference + "_", at)?
            .into_text()
            .into_owned();
        text.pop();
        Locator::new(text).map_err(|error| at.syntax(error.to_string()))
    }

    /// The locator that `reference` stands for in this document.
    #[inline(always)]
    pub(super) fn resolve<'r>(&self, reference: Cow<'r, str>, at: Position) -> Result<Locator<'r>> {
        self.resolve_against(&self.locator, reference, at)
    }

    #[inline(always)]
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
        Ok(self.resolve(self.trimmed(text.into()), at)?.into_owned())
    }

    /// The datatype that an XML attribute gives, if it is there.
    pub(super) fn datatype<'r>(
        &self,
        iri: Option<Cow<'r, str>>,
        at: Position,
    ) -> Result<Locator<'r>> {
        iri.map_or(Ok(xsd::STRING.clone()), |iri| {
            self.absolute(self.trimmed(iri), at)
        })
    }

    /// A locator that has no base to be relative to.
    pub(super) fn absolute<'r>(&self, iri: Cow<'r, str>, at: Position) -> Result<Locator<'r>> {
        let absolute = Locator::new(iri).map_err(|error| at.syntax(error.to_string()))?;
        self.resolve(absolute.into_text(), at)
    }

    #[inline(always)]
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
        let mut reference = reference;
        if self.mode == Mode::Lenient
            && let Some(relative) = relative_file(reference)
        {
            self.tolerate_relative_file(reference, at)?;
            reference = relative;
        }
        base.resolve(reference)
            .or_else(|error| self.resolve_malformed(base, reference, &error, at))
    }
}
