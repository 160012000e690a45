//! One of the two documents, with its items hashed so that they compare across both.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::RandomState;

use super::kind::Property;
use crate::syntax::cxtm::document::{Document, Item, ItemKind, Span, TopicId};

/// A document with a hash of each of its texts. They are made in one pass, since visiting the
/// source again for every kind of item costs more than all the rest.
pub(super) struct Hashed<'d> {
    pub document: &'d Document<'d>,
    /// Both documents use the same hasher.
    pub hasher: &'d RandomState,
    texts: Vec<u64>,
}

impl<'d> Hashed<'d> {
    pub(super) fn new(document: &'d Document<'d>, hasher: &'d RandomState) -> Self {
        let texts = document
            .all_texts()
            .iter()
            .map(|text| hasher.hash_one(text))
            .collect();
        Self {
            document,
            hasher,
            texts,
        }
    }

    pub(super) fn texts(&self, span: Span) -> &[u64] {
        &self.texts[span.range()]
    }
}

pub(super) struct Side<'d> {
    pub document: &'d Document<'d>,
    hasher: &'d RandomState,
    subjects: &'d [u32],
    hashes: [Vec<Hashes>; ItemKind::ALL.len()],
}

/// The hashes of an item. Neither depends on the numbers of topics, or on the order of anything.
#[derive(Clone, Copy)]
struct Hashes {
    /// Covers what makes two items equal in the data model.
    key: u64,
    /// Covers the key, the item identifiers, the reifier and the parts.
    whole: u64,
}

impl<'d> Side<'d> {
    pub(super) fn new(hashed: &Hashed<'d>, subjects: &'d [u32]) -> Self {
        let document = hashed.document;
        let mut side = Self {
            document,
            hasher: hashed.hasher,
            subjects,
            hashes: Default::default(),
        };
        for kind in ItemKind::ALL {
            let hashes = document
                .items(kind)
                .iter()
                .map(|item| side.hash(kind, item, hashed));
            side.hashes[kind as usize] = hashes.collect();
        }
        side
    }

    pub(super) fn subject(&self, topic: TopicId) -> u32 {
        self.subjects[topic as usize]
    }

    pub(super) fn item(&self, kind: ItemKind, index: usize) -> &'d Item {
        &self.document.items(kind)[index]
    }

    pub(super) fn key(&self, kind: ItemKind, index: usize) -> u64 {
        self.hashes[kind as usize][index].key
    }

    pub(super) fn whole(&self, kind: ItemKind, index: usize) -> u64 {
        self.hashes[kind as usize][index].whole
    }

    /// Like [`Self::key`], but equal for two items that differ in just the property `ignored`.
    pub(super) fn key_without(&self, kind: ItemKind, index: usize, ignored: Property) -> u64 {
        let (item, hasher) = (self.item(kind, index), self.hasher);
        let themes = self.document.themes(item).iter();
        let roles = match kind {
            ItemKind::Association => item.parts.range(),
            _ => 0..0,
        };
        let roles = unordered(hasher, roles.map(|role| self.key(ItemKind::Role, role)));
        let properties = Property::ALL.map(|property| match property {
            _ if property == ignored => 0,
            Property::Scope => unordered(hasher, themes.clone().map(|&it| self.subject(it))),
            Property::Type => hasher.hash_one(item.r#type.map(|it| self.subject(it))),
            Property::Datatype => hasher.hash_one(self.document.datatype(item)),
            Property::Value => hasher.hash_one(self.document.value(item)),
        });
        hasher.hash_one((properties, roles, item.player.map(|it| self.subject(it))))
    }

    fn hash(&self, kind: ItemKind, item: &Item, hashed: &Hashed<'_>) -> Hashes {
        let hasher = hashed.hasher;
        let subject = |topic: Option<TopicId>| topic.map(|topic| self.subject(topic));
        let parts = kind.part().map_or(&[][..], |part| {
            &self.hashes[part as usize][item.parts.range()]
        });
        let roles = if kind == ItemKind::Association {
            parts
        } else {
            &[]
        };
        let key = hasher.hash_one((
            hashed.texts(item.literal),
            subject(item.r#type),
            subject(item.player),
            unordered(
                hasher,
                self.document
                    .themes(item)
                    .iter()
                    .map(|&theme| self.subject(theme)),
            ),
            unordered(hasher, roles.iter().map(|role| role.key)),
        ));
        let whole = hasher.hash_one((
            key,
            subject(item.reifier),
            unordered(hasher, hashed.texts(item.item_identifiers)),
            unordered(hasher, parts.iter().map(|part| part.whole)),
        ));
        Hashes { key, whole }
    }
}

fn unordered(hasher: &RandomState, members: impl IntoIterator<Item: Hash>) -> u64 {
    members
        .into_iter()
        .fold(0, |sum, member| sum.wrapping_add(hasher.hash_one(member)))
}
