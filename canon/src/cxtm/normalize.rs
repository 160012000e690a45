//! Normalising strings, locators and typed values, both for writing and for sorting.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::{dates, numbers};
use crate::locator::Parts;
use crate::scan::any_byte;
use crate::{Locator, TopicMap, xsd};

#[derive(Debug)]
pub(super) struct Normalizer {
    /// The base without its fragment, query and trailing slashes.
    prefix: String,
    /// The lengths to which `prefix` can be cut by dropping path segments, longest first.
    cuts: Vec<usize>,
    /// For each datatype, its normalised IRI and the form in which its values are written.
    datatypes: Vec<(String, Form)>,
    pub(super) canonical_dates: bool,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Text,
    Locator,
    Integer,
    Decimal,
    Date,
    DateTime,
}

impl Normalizer {
    pub(super) fn new(map: &TopicMap, base: &Locator<'_>) -> Self {
        let Parts {
            scheme,
            authority,
            path,
            ..
        } = Parts::of(base.as_str());
        let path = path.trim_end_matches('/');
        let slashes = path.rmatch_indices('/').map(|(at, _)| at);
        let cuts = [path.len()]
            .into_iter()
            .chain(slashes)
            .map(|cut| scheme.len() + authority.len() + cut)
            .collect();
        let forms = [
            (&xsd::ANY_URI, Form::Locator),
            (&xsd::INTEGER, Form::Integer),
            (&xsd::DECIMAL, Form::Decimal),
            (&xsd::DATE, Form::Date),
            (&xsd::DATE_TIME, Form::DateTime),
        ];
        let datatypes = (0..map.datatypes.len() as u32)
            .map(|id| map.datatypes.get(id))
            .map(|datatype| {
                let form = forms.iter().find(|(known, _)| known.as_str() == datatype);
                (
                    nfc(datatype).into_owned(),
                    form.map_or(Form::Text, |&(_, form)| form),
                )
            });
        Self {
            prefix: [scheme, authority, path].concat(),
            cuts,
            datatypes: datatypes.collect(),
            canonical_dates: false,
        }
    }

    /// Cuts off the part that `locator` shares with the base. They are compared by characters, not
    /// by segments, so the result is not a relative reference.
    pub(super) fn locator<'t>(&self, locator: &'t str) -> Cow<'t, str> {
        let shared = match locator.starts_with(&self.prefix) {
            true => self.prefix.len(),
            false => locator
                .bytes()
                .zip(self.prefix.bytes())
                .take_while(|(a, b)| a == b)
                .count(),
        };
        nfc(match self.cuts.iter().find(|&&cut| cut <= shared) {
            Some(&cut) => locator[cut..].strip_prefix('/').unwrap_or(&locator[cut..]),
            None => locator,
        })
    }

    pub(super) fn datatype(&self, datatype: u32) -> &str {
        &self.datatypes[datatype as usize].0
    }

    /// A value that is not legal for its datatype is written as any other text.
    pub(super) fn value<'t>(&self, value: &'t str, datatype: u32) -> Cow<'t, str> {
        let trimmed = || value.trim_matches([' ', '\t', '\r', '\n']);
        let canonical = match self.datatypes[datatype as usize].1 {
            Form::Locator => return self.locator(value),
            Form::Integer => numbers::integer(trimmed()),
            Form::Decimal => numbers::decimal(trimmed()),
            Form::Date if self.canonical_dates => dates::date(trimmed()),
            Form::DateTime if self.canonical_dates => dates::date_time(trimmed()),
            Form::Text | Form::Date | Form::DateTime => None,
        };
        canonical.map_or_else(|| nfc(value), Cow::Owned)
    }
}

pub(super) fn nfc(text: &str) -> Cow<'_, str> {
    // Nothing below U+0300, whose first byte is 0xCC, combines or is replaced.
    if !any_byte(text, |byte| byte >= 0xCC) || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.nfc().collect())
}
