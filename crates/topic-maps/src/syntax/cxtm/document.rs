//! A CXTM document as it is written: nothing merged, sorted or resolved.
//!
//! An engine's wrong output has to be held with its mistakes, which a `TopicMap` would mend.

use std::borrow::Cow;
use std::ops::Range;

/// A document, held as flat vectors in document order so that a million items cost a few
/// allocations.
#[derive(Debug, Default)]
pub(crate) struct Document<'a> {
    pub map: Item,
    pub topics: Vec<Topic>,
    /// The items of each [`ItemKind`].
    pub(super) items: [Vec<Item>; ItemKind::ALL.len()],
    pub(super) texts: Vec<Cow<'a, str>>,
    pub(super) themes: Vec<TopicId>,
    pub(super) roles_played: Vec<RolePlayed>,
}

/// A position in [`Document::topics`].
pub(crate) type TopicId = u32;

#[derive(Debug, Default)]
pub(crate) struct Topic {
    /// Where its element starts, in bytes.
    pub offset: usize,
    pub number: u32,
    /// The locators of each [`Identity`].
    pub identities: [Span; 3],
    pub names: Span,
    pub occurrences: Span,
    pub roles_played: Span,
}

/// Anything that can be reified. The fields that its kind does not have are empty.
#[derive(Debug, Default)]
pub(crate) struct Item {
    pub offset: usize,
    /// Its value, and then its datatype if it has one.
    pub literal: Span,
    pub r#type: Option<TopicId>,
    pub player: Option<TopicId>,
    pub reifier: Option<TopicId>,
    pub scope: Span,
    /// A name's variants or an association's roles.
    pub parts: Span,
    pub item_identifiers: Span,
}

/// `association.A.role.R`, by the numbers as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RolePlayed {
    pub association: u32,
    pub role: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ItemKind {
    Association,
    Name,
    Variant,
    Occurrence,
    Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Identity {
    SubjectIdentifier,
    SubjectLocator,
    ItemIdentifier,
}

/// A range of entries in one of the document's vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl<'a> Document<'a> {
    pub(crate) fn items(&self, kind: ItemKind) -> &[Item] {
        &self.items[kind as usize]
    }

    /// Every locator, value and datatype: what a [`Span`] of texts is a part of.
    pub(crate) fn all_texts(&self) -> &[Cow<'a, str>] {
        &self.texts
    }

    pub(crate) fn texts(&self, span: Span) -> &[Cow<'a, str>] {
        &self.texts[span.range()]
    }

    pub(crate) fn locators(&self, topic: &Topic, identity: Identity) -> &[Cow<'a, str>] {
        self.texts(topic.identities[identity as usize])
    }

    pub(crate) fn value(&self, item: &Item) -> Option<&str> {
        self.texts(item.literal).first().map(AsRef::as_ref)
    }

    pub(crate) fn datatype(&self, item: &Item) -> Option<&str> {
        self.texts(item.literal).get(1).map(AsRef::as_ref)
    }

    pub(crate) fn themes(&self, item: &Item) -> &[TopicId] {
        &self.themes[item.scope.range()]
    }

    pub(crate) fn roles_played(&self, topic: &Topic) -> &[RolePlayed] {
        &self.roles_played[topic.roles_played.range()]
    }

    /// The positions of the association and the role that `played` names, if there are such.
    pub(crate) fn role(&self, played: RolePlayed) -> Option<(usize, usize)> {
        let association = played.association.checked_sub(1)? as usize;
        let mut roles = self
            .items(ItemKind::Association)
            .get(association)?
            .parts
            .range();
        Some((
            association,
            roles.nth(played.role.checked_sub(1)? as usize)?,
        ))
    }
}

impl Topic {
    /// Its names and its occurrences.
    pub(crate) fn statements(&self) -> [(ItemKind, Span); 2] {
        [
            (ItemKind::Name, self.names),
            (ItemKind::Occurrence, self.occurrences),
        ]
    }
}

impl ItemKind {
    /// Variants come before names, and roles before associations.
    pub(crate) const ALL: [Self; 5] = [
        Self::Variant,
        Self::Role,
        Self::Name,
        Self::Occurrence,
        Self::Association,
    ];

    /// The name of the element, and of the kind in messages.
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Variant => "variant",
            Self::Occurrence => "occurrence",
            Self::Association => "association",
            Self::Role => "role",
        }
    }

    /// The kind of an item's [`parts`](Item::parts).
    pub(crate) fn part(self) -> Option<Self> {
        match self {
            Self::Name => Some(Self::Variant),
            Self::Association => Some(Self::Role),
            Self::Variant | Self::Occurrence | Self::Role => None,
        }
    }
}

impl Identity {
    pub(crate) const ALL: [Self; 3] = [
        Self::SubjectIdentifier,
        Self::SubjectLocator,
        Self::ItemIdentifier,
    ];

    pub(super) fn in_model(self) -> canon::Identity {
        match self {
            Self::SubjectIdentifier => canon::Identity::SubjectIdentifier,
            Self::SubjectLocator => canon::Identity::SubjectLocator,
            Self::ItemIdentifier => canon::Identity::ItemIdentifier,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::SubjectIdentifier => "subject identifier",
            Self::SubjectLocator => "subject locator",
            Self::ItemIdentifier => "item identifier",
        }
    }
}

impl Span {
    /// The parser refuses a document so long that its vectors could outgrow 32 bits.
    pub(super) fn new(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}
