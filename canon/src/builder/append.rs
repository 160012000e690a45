//! Joining what several threads have recorded, each from a piece of one document.

use super::{Builder, Claim, Identity};
use crate::Error;
use crate::rows::{AssociationRow, Attachment, Characteristic, ItemKind, RoleRow};
use crate::tables::NONE;

/// How [`Builder::append`] found the two builders to be related.
#[derive(Clone, Copy, Debug)]
pub struct Appended {
    /// The later one has an item identifier that the earlier one had only as a subject identifier.
    pub identifies_an_indicator: bool,
}

impl Builder {
    /// Records all that `later` has, as if its calls had been made on this builder. Not part of the
    /// stable interface.
    ///
    /// # Errors
    ///
    /// If the map grows too large, which leaves only a part of `later` recorded.
    #[doc(hidden)]
    pub fn append(&mut self, later: &Self) -> Result<Appended, Error> {
        self.check_room((self.owners.len() + later.owners.len()) * 3)?;
        let locators = self.locators.intern_all(later.locators.strings());
        self.owners.resize(self.locators.len(), [NONE; 3]);
        let identifies_an_indicator = locators.iter().zip(&later.owners).any(|(&id, new)| {
            let (old, item) = (self.owners[id as usize], Identity::ItemIdentifier as usize);
            old[Identity::SubjectIdentifier as usize] != NONE
                && old[item] == NONE
                && new[item] != NONE
        });
        let topics = self.append_topics(later, &locators)?;
        self.append_statements(later, &locators, &topics)?;
        Ok(Appended {
            identifies_an_indicator,
        })
    }

    /// Returns the number that each topic of `later` gets.
    fn append_topics(&mut self, later: &Self, locators: &[u32]) -> Result<Vec<u32>, Error> {
        let identities = || {
            let slots = later
                .owners
                .iter()
                .zip(locators)
                .flat_map(|(owners, &locator)| {
                    Identity::ALL.map(|identity| (owners[identity as usize], identity, locator))
                });
            slots.filter(|&(owner, ..)| owner != NONE)
        };
        // A reference finds the topic that has the identity, while a declaration makes a new one.
        let mut topics = vec![NONE; later.topic_count as usize];
        for (topic, identity, locator) in identities() {
            topics[topic as usize] = self.owners[locator as usize][identity as usize];
        }
        for &(topic, _) in &later.declared {
            topics[topic as usize] = NONE;
        }
        for topic in topics.iter_mut().filter(|topic| **topic == NONE) {
            *topic = self.next_topic()?;
        }
        for (topic, identity, locator) in identities() {
            self.claim(topics[topic as usize], identity, locator);
        }
        let declared = later.declared.iter();
        (self.declared).extend(declared.map(|&(topic, origin)| (topics[topic as usize], origin)));
        self.claims.extend(later.claims.iter().map(|claim| Claim {
            topic: topics[claim.topic as usize],
            owner: topics[claim.owner as usize],
            locator: locators[claim.locator as usize],
            ..*claim
        }));
        Ok(topics)
    }

    fn append_statements(
        &mut self,
        later: &Self,
        locators: &[u32],
        topics: &[u32],
    ) -> Result<(), Error> {
        self.check_room(self.values.len() + later.values.len())?;
        self.check_room(self.associations.len() + later.associations.len())?;
        self.check_room(self.roles.len() + later.roles.len())?;
        self.check_room(self.scopes.themes.items.len() + later.scopes.themes.items.len())?;

        let topic = |id: u32| topics[id as usize];
        let mut scopes = Vec::new();
        for id in 0..later.scopes.themes.len() {
            self.themes.clear();
            (self.themes).extend(later.scopes.get(id).iter().map(|&theme| topic(theme)));
            scopes.push(self.scopes.intern(&mut self.themes));
        }
        let datatypes = (0..later.datatypes.len() as u32).map(|id| later.datatypes.get(id));
        let datatypes = Vec::from_iter(datatypes.map(|iri| self.datatypes.intern(iri)));

        // These refer to items by number. So they are renumbered before the items are appended.
        let moved = |attachment: &Attachment, targets: &[u32]| Attachment {
            target: targets[attachment.target as usize],
            item: match attachment.item {
                (ItemKind::Map, _) => attachment.item,
                (kind, id) => (kind, self.count(kind) as u32 + id),
            },
            origin: attachment.origin,
        };
        let item_identifiers =
            Vec::from_iter(later.item_identifiers.iter().map(|it| moved(it, locators)));
        let reifiers = Vec::from_iter(later.reifiers.iter().map(|it| moved(it, topics)));
        self.item_identifiers.extend(item_identifiers);
        self.reifiers.extend(reifiers);

        let first_value = self.values.len() as u32;
        let first_name = self.names.len() as u32;
        let first_association = self.associations.len() as u32;
        self.values.append(&later.values);
        self.names
            .extend(later.names.iter().map(|row| Characteristic {
                parent: topic(row.parent),
                r#type: topic(row.r#type),
                scope: scopes[row.scope as usize],
                value: first_value + row.value,
                ..*row
            }));
        self.variants
            .extend(later.variants.iter().map(|row| Characteristic {
                parent: first_name + row.parent,
                scope: scopes[row.scope as usize],
                value: first_value + row.value,
                datatype: datatypes[row.datatype as usize],
                ..*row
            }));
        self.variant_origins.extend(&later.variant_origins);
        self.occurrences
            .extend(later.occurrences.iter().map(|row| Characteristic {
                parent: topic(row.parent),
                r#type: topic(row.r#type),
                scope: scopes[row.scope as usize],
                value: first_value + row.value,
                datatype: datatypes[row.datatype as usize],
            }));
        self.associations
            .extend(later.associations.iter().map(|row| AssociationRow {
                r#type: topic(row.r#type),
                scope: scopes[row.scope as usize],
            }));
        self.association_origins.extend(&later.association_origins);
        self.roles.extend(later.roles.iter().map(|row| RoleRow {
            parent: first_association + row.parent,
            r#type: topic(row.r#type),
            player: topic(row.player),
        }));
        Ok(())
    }
}
