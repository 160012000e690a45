//! Recording what a parser reads. Nothing is merged or checked until the end.

mod append;

use std::sync::atomic::{AtomicU32, Ordering};

use crate::rows::{AssociationRow, Attachment, Characteristic, ItemKind, Key, RoleRow};
use crate::tables::{Interner, NONE, Scopes, Strings};
use crate::{Error, ErrorKind, Locator, TopicMap, merge, psi, xsd};

/// Collects a map's topics and statements in any order.
///
/// Every method fails, and changes nothing that the map would show, if it is given an id from
/// another builder. A clone accepts the ids made before it was cloned.
#[derive(Clone, Debug)]
pub struct Builder {
    /// This builder's own number. Its ids carry it, so that those of another builder are noticed.
    pub(crate) builder_id: u32,
    origin: u64,
    pub(crate) locators: Interner,
    /// For each locator, the first topic to have it as each kind of [`Identity`].
    pub(crate) owners: Vec<[u32; 3]>,
    /// Topics that were given an identity which already had an owner.
    pub(crate) claims: Vec<Claim>,
    pub(crate) topic_count: u32,
    /// The topics from [`Builder::new_topic`], with their origins.
    pub(crate) declared: Vec<(u32, u64)>,
    pub(crate) values: Strings,
    pub(crate) datatypes: Interner,
    pub(crate) scopes: Scopes,
    pub(crate) names: Vec<Characteristic>,
    pub(crate) variants: Vec<Characteristic>,
    pub(crate) variant_origins: Vec<u64>,
    pub(crate) occurrences: Vec<Characteristic>,
    pub(crate) associations: Vec<AssociationRow>,
    pub(crate) association_origins: Vec<u64>,
    pub(crate) roles: Vec<RoleRow>,
    pub(crate) item_identifiers: Vec<Attachment>,
    pub(crate) reifiers: Vec<Attachment>,
    themes: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub(crate) topic: u32,
    pub(crate) owner: u32,
    pub(crate) identity: Identity,
    pub(crate) locator: u32,
    pub(crate) origin: u64,
}

/// The three ways in which a locator can identify a topic, in canonical order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Identity {
    /// The locator of something that indicates the subject.
    SubjectIdentifier,
    /// The locator of the subject itself.
    SubjectLocator,
    /// A locator of the topic item.
    ItemIdentifier,
}

impl Identity {
    pub(crate) const ALL: [Self; 3] = [
        Self::SubjectIdentifier,
        Self::SubjectLocator,
        Self::ItemIdentifier,
    ];

    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::SubjectIdentifier => "subject identifier",
            Self::SubjectLocator => "subject locator",
            Self::ItemIdentifier => "item identifier",
        }
    }
}

/// A topic in a [`Builder`]. Two different ids may turn out to be one topic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TopicId {
    pub(crate) builder_id: u32,
    pub(crate) index: u32,
}

/// Anything in a [`Builder`] that can be reified: the map, a statement or a role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ItemId {
    builder_id: u32,
    key: Key,
}

/// A name in a [`Builder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NameId(ItemId);

/// An association in a [`Builder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AssociationId(ItemId);

impl From<NameId> for ItemId {
    fn from(name: NameId) -> Self {
        name.0
    }
}

impl From<AssociationId> for ItemId {
    fn from(association: AssociationId) -> Self {
        association.0
    }
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

impl Builder {
    /// An empty map.
    pub fn new() -> Self {
        static BUILDERS: AtomicU32 = AtomicU32::new(0);
        Self {
            builder_id: BUILDERS.fetch_add(1, Ordering::Relaxed),
            origin: 0,
            locators: Interner::default(),
            owners: Vec::new(),
            claims: Vec::new(),
            topic_count: 0,
            declared: Vec::new(),
            values: Strings::default(),
            datatypes: Interner::default(),
            scopes: Scopes::default(),
            names: Vec::new(),
            variants: Vec::new(),
            variant_origins: Vec::new(),
            occurrences: Vec::new(),
            associations: Vec::new(),
            association_origins: Vec::new(),
            roles: Vec::new(),
            item_identifiers: Vec::new(),
            reifiers: Vec::new(),
            themes: Vec::new(),
        }
    }

    /// Tags the calls that follow with a number of the parser's choice, such as a line or an
    /// offset, which [`Error::origin`] gives back.
    pub fn set_origin(&mut self, origin: u64) {
        self.origin = origin;
    }

    /// Refers to the topic that has this identity, creating it if need be.
    pub fn topic(&mut self, identity: Identity, locator: &Locator<'_>) -> Result<TopicId, Error> {
        let locator = self.intern(locator)? as usize;
        if self.owners[locator][identity as usize] == NONE {
            self.owners[locator][identity as usize] = self.next_topic()?;
        }
        Ok(TopicId {
            builder_id: self.builder_id,
            index: self.owners[locator][identity as usize],
        })
    }

    /// Declares a topic that has no identity yet. It needs one before the end.
    pub fn new_topic(&mut self) -> Result<TopicId, Error> {
        let index = self.next_topic()?;
        self.declared.push((index, self.origin));
        Ok(TopicId {
            builder_id: self.builder_id,
            index,
        })
    }

    /// A topic that has been given this identity so far.
    pub fn find(&self, identity: Identity, locator: &Locator<'_>) -> Option<TopicId> {
        let index = self.owners[self.locators.find(locator.as_str())? as usize][identity as usize];
        (index != NONE).then_some(TopicId {
            builder_id: self.builder_id,
            index,
        })
    }

    /// Gives a topic one more identity, which may make it the same as another.
    pub fn add_identity(
        &mut self,
        topic: TopicId,
        identity: Identity,
        locator: &Locator<'_>,
    ) -> Result<(), Error> {
        let (topic, locator) = (self.own_topic(topic)?, self.intern(locator)?);
        self.claim(topic, identity, locator);
        Ok(())
    }

    fn claim(&mut self, topic: u32, identity: Identity, locator: u32) {
        let owner = &mut self.owners[locator as usize][identity as usize];
        if *owner == NONE {
            *owner = topic;
        } else if *owner != topic {
            self.claims.push(Claim {
                topic,
                owner: *owner,
                identity,
                locator,
                origin: self.origin,
            });
        }
    }

    /// Takes an identity away from the topic that has it, and returns that topic. Topics that
    /// shared it remain one. Syntaxes older than the data model need this to be converted.
    pub fn remove_identity(
        &mut self,
        identity: Identity,
        locator: &Locator<'_>,
    ) -> Option<TopicId> {
        let topic = self.find(identity, locator)?;
        self.owners[self.locators.find(locator.as_str())? as usize][identity as usize] = NONE;
        Some(topic)
    }

    /// Adds a name. Without a type it gets the default name type.
    pub fn name(
        &mut self,
        topic: TopicId,
        r#type: Option<TopicId>,
        value: &str,
        scope: &[TopicId],
    ) -> Result<NameId, Error> {
        let (parent, scope, value) = (
            self.own_topic(topic)?,
            self.scope(scope, 0)?,
            self.value(value)?,
        );
        let r#type = r#type.map_or_else(|| self.core_topic(&psi::TOPIC_NAME), Ok)?;
        let r#type = self.own_topic(r#type)?;
        self.names.push(Characteristic {
            parent,
            r#type,
            scope,
            value,
            datatype: 0,
        });
        Ok(NameId(self.last(ItemKind::Name)))
    }

    /// Adds a variant, whose scope is `themes` and the themes of its name.
    ///
    /// # Errors
    ///
    /// If the datatype is `xsd:anyURI` and the value is not absolute.
    pub fn variant(
        &mut self,
        name: NameId,
        value: &str,
        datatype: &Locator<'_>,
        themes: &[TopicId],
    ) -> Result<ItemId, Error> {
        let (_, parent) = self.own_item(name.0)?;
        let scope = self.scope(themes, self.names[parent as usize].scope)?;
        let (value, datatype) = self.typed_value(value, datatype)?;
        self.variants.push(Characteristic {
            parent,
            r#type: 0,
            scope,
            value,
            datatype,
        });
        self.variant_origins.push(self.origin);
        Ok(self.last(ItemKind::Variant))
    }

    /// How many themes each variant of `name` inherits. Not part of the stable interface.
    #[doc(hidden)]
    pub fn theme_count(&self, name: NameId) -> Result<usize, Error> {
        let (_, index) = self.own_item(name.0)?;
        Ok(self.scopes.get(self.names[index as usize].scope).len())
    }

    /// Adds an occurrence.
    ///
    /// # Errors
    ///
    /// If the datatype is `xsd:anyURI` and the value is not absolute.
    pub fn occurrence(
        &mut self,
        topic: TopicId,
        r#type: TopicId,
        value: &str,
        datatype: &Locator<'_>,
        scope: &[TopicId],
    ) -> Result<ItemId, Error> {
        let (parent, r#type, scope) = (
            self.own_topic(topic)?,
            self.own_topic(r#type)?,
            self.scope(scope, 0)?,
        );
        let (value, datatype) = self.typed_value(value, datatype)?;
        self.occurrences.push(Characteristic {
            parent,
            r#type,
            scope,
            value,
            datatype,
        });
        Ok(self.last(ItemKind::Occurrence))
    }

    /// Adds an association. It needs a role before the end.
    pub fn association(
        &mut self,
        r#type: TopicId,
        scope: &[TopicId],
    ) -> Result<AssociationId, Error> {
        self.check_room(self.associations.len())?;
        let row = AssociationRow {
            r#type: self.own_topic(r#type)?,
            scope: self.scope(scope, 0)?,
        };
        self.associations.push(row);
        self.association_origins.push(self.origin);
        Ok(AssociationId(self.last(ItemKind::Association)))
    }

    /// Adds a role to an association.
    pub fn role(
        &mut self,
        association: AssociationId,
        r#type: TopicId,
        player: TopicId,
    ) -> Result<ItemId, Error> {
        self.check_room(self.roles.len())?;
        let (_, parent) = self.own_item(association.0)?;
        self.roles.push(RoleRow {
            parent,
            r#type: self.own_topic(r#type)?,
            player: self.own_topic(player)?,
        });
        Ok(self.last(ItemKind::Role))
    }

    /// Adds the association which says that `instance` is of the type `r#type`.
    pub fn type_instance(
        &mut self,
        r#type: TopicId,
        instance: TopicId,
    ) -> Result<AssociationId, Error> {
        self.core_association(
            &psi::TYPE_INSTANCE,
            [(&psi::TYPE, r#type), (&psi::INSTANCE, instance)],
        )
    }

    /// Adds the association which says that `subtype` is a kind of `supertype`.
    pub fn supertype_subtype(
        &mut self,
        supertype: TopicId,
        subtype: TopicId,
    ) -> Result<AssociationId, Error> {
        self.core_association(
            &psi::SUPERTYPE_SUBTYPE,
            [(&psi::SUPERTYPE, supertype), (&psi::SUBTYPE, subtype)],
        )
    }

    /// The map itself, to give it item identifiers or a reifier.
    pub fn map(&self) -> ItemId {
        self.last(ItemKind::Map)
    }

    /// Gives an item identifier to anything but a topic.
    pub fn add_item_identifier(
        &mut self,
        item: impl Into<ItemId>,
        locator: &Locator<'_>,
    ) -> Result<(), Error> {
        let (item, target) = (self.own_item(item.into())?, self.intern(locator)?);
        self.item_identifiers.push(Attachment {
            target,
            item,
            origin: self.origin,
        });
        Ok(())
    }

    /// Makes `reifier` reify an item. Two reifiers of one item are the same topic.
    pub fn reify(&mut self, item: impl Into<ItemId>, reifier: TopicId) -> Result<(), Error> {
        let (item, target) = (self.own_item(item.into())?, self.own_topic(reifier)?);
        self.reifiers.push(Attachment {
            target,
            item,
            origin: self.origin,
        });
        Ok(())
    }

    /// Merges topics and removes duplicates until nothing changes, then checks the result.
    ///
    /// # Errors
    ///
    /// If the merged map breaks a constraint of the data model.
    pub fn finish(self) -> Result<TopicMap, Error> {
        merge::finish(self, merge::Merging::Allowed)
    }

    /// Like [`finish`](Self::finish), for a copy of a model that should be merged already: declare
    /// each of its topics with [`new_topic`](Self::new_topic). Duplicates are still removed.
    ///
    /// # Errors
    ///
    /// Also if two of the topics are the same by the merging rules.
    pub fn finish_without_merging(self) -> Result<TopicMap, Error> {
        merge::finish(self, merge::Merging::Forbidden)
    }

    fn core_topic(&mut self, subject: &Locator<'_>) -> Result<TopicId, Error> {
        self.topic(Identity::SubjectIdentifier, subject)
    }

    fn core_association(
        &mut self,
        r#type: &Locator<'_>,
        roles: [(&Locator<'_>, TopicId); 2],
    ) -> Result<AssociationId, Error> {
        roles
            .iter()
            .try_for_each(|&(_, player)| self.own_topic(player).map(drop))?;
        let r#type = self.core_topic(r#type)?;
        let association = self.association(r#type, &[])?;
        for (r#type, player) in roles {
            let r#type = self.core_topic(r#type)?;
            self.role(association, r#type, player)?;
        }
        Ok(association)
    }

    fn next_topic(&mut self) -> Result<u32, Error> {
        // Each topic has three lists of identifiers, and their numbers must fit in 32 bits too.
        self.check_room(self.topic_count as usize * 3)?;
        self.topic_count += 1;
        Ok(self.topic_count - 1)
    }

    fn intern(&mut self, locator: &Locator<'_>) -> Result<u32, Error> {
        self.check_room(self.owners.len() * 3)?;
        let id = self.locators.intern(locator.as_str());
        if id as usize == self.owners.len() {
            self.owners.push([NONE; 3]);
        }
        Ok(id)
    }

    fn value(&mut self, value: &str) -> Result<u32, Error> {
        self.check_room(self.values.len())?;
        Ok(self.values.push(value))
    }

    fn typed_value(&mut self, value: &str, datatype: &Locator<'_>) -> Result<(u32, u32), Error> {
        if *datatype == xsd::ANY_URI {
            Locator::new(value).map_err(|error| {
                Error::new(ErrorKind::RelativeLocator, self.origin, error.to_string())
            })?;
        }
        Ok((self.value(value)?, self.datatypes.intern(datatype.as_str())))
    }

    /// The scope made of `themes` and those of the scope `inherited`.
    fn scope(&mut self, themes: &[TopicId], inherited: u32) -> Result<u32, Error> {
        if themes.is_empty() {
            return Ok(inherited);
        }
        self.themes.clear();
        self.themes.extend_from_slice(self.scopes.get(inherited));
        for &theme in themes {
            self.themes.push(self.own_topic(theme)?);
        }
        self.check_room(self.scopes.themes.items.len() + self.themes.len())?;
        Ok(self.scopes.intern(&mut self.themes))
    }

    fn count(&self, kind: ItemKind) -> usize {
        match kind {
            ItemKind::Map => 1,
            ItemKind::Name => self.names.len(),
            ItemKind::Variant => self.variants.len(),
            ItemKind::Occurrence => self.occurrences.len(),
            ItemKind::Association => self.associations.len(),
            ItemKind::Role => self.roles.len(),
        }
    }

    fn last(&self, kind: ItemKind) -> ItemId {
        ItemId {
            builder_id: self.builder_id,
            key: (kind, self.count(kind) as u32 - 1),
        }
    }

    fn own_topic(&self, topic: TopicId) -> Result<u32, Error> {
        if topic.builder_id == self.builder_id && topic.index < self.topic_count {
            Ok(topic.index)
        } else {
            Err(self.foreign())
        }
    }

    fn own_item(&self, item: ItemId) -> Result<Key, Error> {
        let (kind, index) = item.key;
        if item.builder_id == self.builder_id && (index as usize) < self.count(kind) {
            Ok(item.key)
        } else {
            Err(self.foreign())
        }
    }

    #[cold]
    fn foreign(&self) -> Error {
        Error::new(
            ErrorKind::ForeignId,
            self.origin,
            "an id from another builder was used",
        )
    }

    fn check_room(&self, used: usize) -> Result<(), Error> {
        if used < NONE as usize - 3 {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::TooLarge,
            self.origin,
            "the map has too many items to number in 32 bits",
        ))
    }
}
