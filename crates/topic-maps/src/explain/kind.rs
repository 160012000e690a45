//! The kinds of difference between two topic maps.

use ::model::{Difference, DifferenceKind, Spelling};

use crate::syntax::cxtm::document::{Identity, ItemKind};

/// The most telling kind comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    UnicodeForm,
    /// A missing statement and an extra one differ in just this property.
    Changed(Property),
    Order(Sorted),
    RolesPlayed,
    Duplicate(Thing),
    NotMerged,
    WronglyMerged,
    /// Both sides have several topics for a subject, but not the same ones.
    SharedOutWrongly,
    WrongIdentifier(Identity),
    WrongReifier,
    Missing(Thing),
    /// The expected map has two that are written alike.
    MissingSecond(Thing),
    Extra(Thing),
}

/// What the equality of statements depends on. Any two names of a topic differ in their value, so
/// that tells the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Property {
    Scope,
    Type,
    Datatype,
    Value,
}

/// What a map can lack, or have too much of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Thing {
    Topic,
    Identifier(Identity),
    /// An association that only gives a topic its type.
    Type,
    Item(ItemKind),
    Reifier,
}

/// What the canonical form sorts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sorted {
    All(Thing),
    Themes,
    RolesPlayed,
}

impl DifferenceKind for Kind {
    fn title(&self) -> String {
        let title = match *self {
            Self::UnicodeForm => Spelling::UnicodeForm.title(),
            Self::Changed(Property::Scope) => "a statement has the wrong scope",
            Self::Changed(Property::Type) => "a statement has the wrong type",
            Self::Changed(Property::Datatype) => "a statement has the wrong datatype",
            Self::Changed(Property::Value) => "a statement has the wrong value",
            Self::Order(_) | Self::RolesPlayed => "the same map in another order",
            Self::Duplicate(Thing::Identifier(_)) => "a duplicate identifier is kept",
            Self::Duplicate(_) => "a duplicate statement is kept",
            Self::NotMerged => "topics are not merged",
            Self::WronglyMerged | Self::SharedOutWrongly => "topics are wrongly merged",
            Self::WrongIdentifier(_) => "an identifier is wrong",
            Self::WrongReifier => "a reifier is wrong",
            // An engine that drops associations drops the types of topics with them.
            Self::Missing(Thing::Type) | Self::MissingSecond(Thing::Type) => "missing association",
            Self::Missing(thing) | Self::MissingSecond(thing) => {
                return format!("missing {}", thing.name());
            }
            Self::Extra(thing) => return format!("extra {}", thing.name()),
        };
        title.to_owned()
    }

    fn sentence(&self, difference: &Difference) -> String {
        let (place, expected, found) = (&difference.place, &difference.expected, &difference.found);
        match *self {
            Self::UnicodeForm | Self::Changed(_) => self.title(),
            Self::Order(sorted) => {
                let what = match sorted {
                    Sorted::All(thing) => format!("{}s", thing.name()),
                    Sorted::Themes => "themes".to_owned(),
                    Sorted::RolesPlayed => "roles played".to_owned(),
                };
                let of = if place.is_empty() { "" } else { " of " };
                format!(
                    "same map, but the {what}{of}{place} are in the wrong order: {expected} should come before {found}"
                )
            }
            Self::RolesPlayed => format!(
                "same map, but the rolePlayed elements of {place} are not the roles that it plays"
            ),
            Self::NotMerged => format!("topics {found} should have merged"),
            Self::WronglyMerged => format!("topics {expected} should not have merged"),
            Self::SharedOutWrongly => format!(
                "the identifiers of topics {expected} are shared out wrongly, among {found}"
            ),
            Self::WrongIdentifier(it) => {
                format!(
                    "{place} has the {} {found} instead of {expected}",
                    it.name()
                )
            }
            Self::WrongReifier => format!("{place} is reified by {found} instead of {expected}"),
            Self::Missing(it) => format!("{place} lacks the {} {expected}", it.name()),
            Self::MissingSecond(it) => format!("{place} lacks a second {} {expected}", it.name()),
            Self::Extra(it) => format!("{place} has an extra {} {found}", it.name()),
            Self::Duplicate(it) => format!("{place} has a duplicate of the {} {found}", it.name()),
        }
    }
}

impl Property {
    pub(super) const ALL: [Self; 4] = [Self::Scope, Self::Type, Self::Datatype, Self::Value];
}

impl Thing {
    fn name(self) -> &'static str {
        match self {
            Self::Topic => "topic",
            Self::Identifier(identity) => identity.name(),
            Self::Type => "type",
            Self::Item(kind) => kind.name(),
            Self::Reifier => "reifier",
        }
    }
}
