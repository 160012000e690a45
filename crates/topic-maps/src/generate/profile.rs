//! What each syntax can state in a way that nobody disputes.

use canon::Identity::{self, ItemIdentifier, SubjectIdentifier, SubjectLocator};

use super::model::{Body, Identifier};
use crate::syntax::Syntax;

pub(super) struct Profile {
    pub(super) syntax: Syntax,
    pub(super) title: &'static str,
    pub(super) ids: Ids,
    /// The kinds of identifier, besides an id, by which a topic can be referred to.
    pub(super) references: &'static [Identity],
    /// Whether a reference by such an identifier must be a prefixed name.
    pub(super) needs_prefixes: bool,
    pub(super) has_relative_iris: bool,
    pub(super) has_many_subject_locators: bool,
    pub(super) has_name_types: bool,
    pub(super) occurrence_values: Values,
    pub(super) variant_values: Values,
    /// How many types one declaration of a topic can give it without an association.
    pub(super) types_per_block: usize,
}

/// How a declaration of a topic states item identifiers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ids {
    /// It may have any number of them, from any document.
    Any,
    /// It needs an id that no other declaration has, and may add more.
    Required,
    /// One id at most.
    Single,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Values {
    Strings,
    StringsAndIris,
    Any,
}

const FULL: Profile = Profile {
    syntax: Syntax::Xtm21,
    title: "XTM 2.1",
    ids: Ids::Any,
    references: &[SubjectIdentifier, SubjectLocator, ItemIdentifier],
    needs_prefixes: false,
    has_relative_iris: true,
    has_many_subject_locators: true,
    has_name_types: true,
    occurrence_values: Values::Any,
    variant_values: Values::Any,
    types_per_block: usize::MAX,
};

pub(super) static PROFILES: [Profile; 8] = [
    Profile {
        syntax: Syntax::Ctm,
        title: "CTM 1.0",
        ..FULL
    },
    Profile {
        syntax: Syntax::Xtm1,
        title: "XTM 1.0",
        ids: Ids::Required,
        references: &[SubjectIdentifier],
        has_many_subject_locators: false,
        has_name_types: false,
        occurrence_values: Values::StringsAndIris,
        variant_values: Values::StringsAndIris,
        ..FULL
    },
    Profile {
        syntax: Syntax::Xtm2,
        title: "XTM 2.0",
        ids: Ids::Required,
        references: &[],
        ..FULL
    },
    FULL,
    Profile {
        syntax: Syntax::Ltm,
        title: "LTM 1.3",
        ids: Ids::Single,
        references: &[SubjectIdentifier, SubjectLocator],
        needs_prefixes: true,
        has_many_subject_locators: false,
        has_name_types: false,
        occurrence_values: Values::StringsAndIris,
        variant_values: Values::Strings,
        ..FULL
    },
    Profile {
        syntax: Syntax::Jtm,
        title: "JTM 1.0",
        types_per_block: 0,
        ..FULL
    },
    Profile {
        syntax: Syntax::Jtm11,
        title: "JTM 1.1",
        ..FULL
    },
    Profile {
        syntax: Syntax::TmXml,
        title: "TM/XML",
        ids: Ids::Single,
        references: &[SubjectIdentifier],
        needs_prefixes: true,
        has_relative_iris: false,
        variant_values: Values::StringsAndIris,
        types_per_block: 1,
        ..FULL
    },
];

impl Profile {
    pub(super) fn can_refer_by(&self, identifier: &Identifier) -> bool {
        identifier.id().is_some()
            || self.references.contains(&identifier.kind)
                && (!self.needs_prefixes || identifier.split().is_some())
    }

    /// Whether the core subjects can be referred to. Writing a type or supertype as a full
    /// association needs that.
    pub(super) fn can_name_core_subjects(&self) -> bool {
        self.references.contains(&SubjectIdentifier)
    }

    pub(super) fn can_reify<T>(&self, body: &Body<T>) -> bool {
        match self.syntax {
            // Engines disagree on the identifiers that LTM's `~` adds.
            Syntax::Ltm => false,
            Syntax::Xtm1 => matches!(body, Body::Map | Body::Association { .. }),
            Syntax::TmXml => !matches!(body, Body::Role { .. }),
            _ => true,
        }
    }

    /// Whether equal statements can have different reifiers, which then merge.
    pub(super) fn merges_reifiers(&self) -> bool {
        !matches!(self.syntax, Syntax::Ltm | Syntax::Xtm1)
    }

    pub(super) fn most_item_identifiers<T>(&self, body: &Body<T>) -> usize {
        match (self.syntax, body) {
            (Syntax::Ltm, Body::Map) => 1,
            (Syntax::Ctm | Syntax::Ltm | Syntax::TmXml, _) | (Syntax::Xtm1, Body::Role { .. }) => 0,
            (Syntax::Xtm1, _) => 1,
            _ => 3,
        }
    }

    /// Whether two declarations of a topic may start with the same identifier.
    pub(super) fn repeats_declarations(&self) -> bool {
        self.ids == Ids::Any || self.syntax == Syntax::Ltm
    }
}
