//! A merged, valid map.

mod describe;
mod items;

use std::sync::OnceLock;

pub use items::{Association, Item, Name, Occurrence, Role, Topic, Variant};

use crate::rows::{AssociationRow, Characteristic, ItemKind, Key, RoleRow};
use crate::tables::{Groups, Interner, NONE, Strings};
use crate::{Canonical, Identity, Locator, TopicId};

/// A map in which no topics remain to be merged, no statement is a duplicate and every constraint
/// of the data model holds. It cannot be changed.
///
/// Its iterators give the same order whenever the same calls built it, but not the canonical one.
#[derive(Debug)]
pub struct TopicMap {
    pub(crate) builder_id: u32,
    /// The topic that each of the builder's ids became.
    pub(crate) topic_of_id: Vec<u32>,
    pub(crate) locators: Interner,
    /// For each locator, the topic that has it as each kind of [`Identity`].
    pub(crate) owners: Vec<[u32; 3]>,
    pub(crate) values: Strings,
    pub(crate) datatypes: Interner,
    pub(crate) scopes: Groups<u32>,
    /// Three groups of locators for each topic, one for each kind of [`Identity`].
    pub(crate) identifiers: Groups<u32>,
    pub(crate) names: Groups<Characteristic>,
    pub(crate) variants: Groups<Characteristic>,
    pub(crate) occurrences: Groups<Characteristic>,
    pub(crate) associations: Vec<AssociationRow>,
    pub(crate) roles: Groups<RoleRow>,
    /// These three are sorted, and searched by their first member.
    pub(crate) item_identifiers: Vec<(Key, u32)>,
    pub(crate) reifiers: Vec<(Key, u32)>,
    pub(crate) reified: Vec<(u32, Key)>,
    /// This is made on first use, since the canonical form needs another order and does not use it.
    pub(crate) roles_played: OnceLock<Groups<u32>>,
    pub(crate) duplicates_removed: usize,
}

impl TopicMap {
    /// Sorts and numbers the map, ready to be written. Locators are written relative to `base`,
    /// which is usually the locator of the document that the map was read from.
    pub fn canonicalize(&self, base: &Locator<'_>) -> Canonical<'_> {
        Canonical::new(self, base)
    }

    /// Every topic, by [`Topic::index`].
    pub fn topics(&self) -> impl ExactSizeIterator<Item = Topic<'_>> + Clone {
        (0..self.names.len()).map(|id| self.topic_at(id))
    }

    /// Every association, by [`Association::index`].
    pub fn associations(&self) -> impl ExactSizeIterator<Item = Association<'_>> + Clone {
        (0..self.roles.len()).map(|id| Association { map: self, id })
    }

    /// The topic that has this identity. `locator` is text as the map holds it: absolute, with its
    /// percent-escapes decoded.
    pub fn find(&self, identity: Identity, locator: &str) -> Option<Topic<'_>> {
        let id = self.owners[self.locators.find(locator)? as usize][identity as usize];
        (id != NONE).then(|| self.topic_at(id))
    }

    /// The topic that an id became, if the id is from this map's builder.
    pub fn topic(&self, id: TopicId) -> Option<Topic<'_>> {
        let topic = self
            .topic_of_id
            .get(id.index as usize)
            .filter(|_| id.builder_id == self.builder_id)?;
        Some(self.topic_at(*topic))
    }

    /// The map's own item identifiers.
    pub fn item_identifiers(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.item_identifiers_of((ItemKind::Map, 0))
    }

    /// The topic that reifies the map.
    pub fn reifier(&self) -> Option<Topic<'_>> {
        self.reifier_of((ItemKind::Map, 0))
    }

    /// How many statements, variants and roles were dropped because they equalled another.
    pub fn duplicates_removed(&self) -> usize {
        self.duplicates_removed
    }

    pub(crate) fn topic_at(&self, id: u32) -> Topic<'_> {
        Topic { map: self, id }
    }

    pub(crate) fn item(&self, (kind, id): Key) -> Item<'_> {
        match kind {
            ItemKind::Map => Item::Map,
            ItemKind::Name => Item::Name(Name { map: self, id }),
            ItemKind::Variant => Item::Variant(Variant { map: self, id }),
            ItemKind::Occurrence => Item::Occurrence(Occurrence { map: self, id }),
            ItemKind::Association => Item::Association(Association { map: self, id }),
            ItemKind::Role => Item::Role(Role { map: self, id }),
        }
    }

    pub(crate) fn item_identifiers_of(
        &self,
        item: Key,
    ) -> impl ExactSizeIterator<Item = &str> + Clone {
        entries(&self.item_identifiers, item)
            .iter()
            .map(|&(_, locator)| self.locators.get(locator))
    }

    pub(crate) fn reifier_of(&self, item: Key) -> Option<Topic<'_>> {
        entries(&self.reifiers, item)
            .first()
            .map(|&(_, topic)| self.topic_at(topic))
    }

    fn roles_played_by(&self, topic: u32) -> &[u32] {
        let players = self.roles.items.iter().map(|role| role.player).zip(0_u32..);
        self.roles_played
            .get_or_init(|| Groups::collect(self.topics().len(), players))
            .get(topic)
    }
}

/// The entries of a sorted table that have `key`.
fn entries<K: Ord, V>(table: &[(K, V)], key: K) -> &[(K, V)] {
    let rest = &table[table.partition_point(|entry| entry.0 < key)..];
    &rest[..rest.iter().take_while(|entry| entry.0 == key).count()]
}
