//! Views of a map's items. Each is a pointer and a number, so copy them freely.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::{TopicMap, entries};
use crate::rows::{AssociationRow, Characteristic, ItemKind, RoleRow};
use crate::{Identity, psi};

macro_rules! views {
    ($($(#[$doc:meta])* $view:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $view<'m> {
            pub(super) map: &'m TopicMap,
            pub(super) id: u32,
        }

        impl $view<'_> {
            /// A number from 0 that no other item of this kind in the map has. There are no gaps.
            pub fn index(self) -> usize {
                self.id as usize
            }
        }

        impl PartialEq for $view<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.id == other.id && std::ptr::eq(self.map, other.map)
            }
        }

        impl Eq for $view<'_> {}

        impl Hash for $view<'_> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.id.hash(state);
            }
        }

        impl fmt::Debug for $view<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($view)).field(&self.id).finish()
            }
        }
    )*};
}

views! {
    /// A topic. It is displayed as its identifiers.
    Topic,
    /// A topic name.
    Name,
    /// A variant of a name.
    Variant,
    /// An occurrence.
    Occurrence,
    /// An association.
    Association,
    /// A role in an association.
    Role,
}

/// Anything that a topic can reify.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Item<'m> {
    Map,
    Name(Name<'m>),
    Variant(Variant<'m>),
    Occurrence(Occurrence<'m>),
    Association(Association<'m>),
    Role(Role<'m>),
}

/// Gives each of the listed views the same methods.
macro_rules! shared {
    ($($view:ident),* => $methods:tt) => { $(impl<'m> $view<'m> $methods)* };
}

shared!(Name, Variant, Occurrence, Association, Role => {
    /// The item identifiers.
    pub fn item_identifiers(self) -> impl ExactSizeIterator<Item = &'m str> + Clone {
        self.map.item_identifiers_of((Self::KIND, self.id))
    }

    /// The topic that reifies this item.
    pub fn reifier(self) -> Option<Topic<'m>> {
        self.map.reifier_of((Self::KIND, self.id))
    }
});

shared!(Name, Occurrence, Association, Role => {
    /// The type.
    pub fn r#type(self) -> Topic<'m> {
        self.map.topic_at(self.row().r#type)
    }
});

shared!(Name, Variant, Occurrence, Association => {
    /// The themes, by [`Topic::index`]. A variant's include those of its name.
    pub fn scope(self) -> impl ExactSizeIterator<Item = Topic<'m>> + Clone {
        self.map.scopes.get(self.row().scope).iter().map(move |&theme| self.map.topic_at(theme))
    }
});

shared!(Name, Variant, Occurrence => {
    /// The value as it was given, not in its canonical form.
    pub fn value(self) -> &'m str {
        self.map.values.get(self.row().value)
    }
});

shared!(Variant, Occurrence => {
    /// The locator of the value's datatype.
    pub fn datatype(self) -> &'m str {
        self.map.datatypes.get(self.row().datatype)
    }
});

shared!(Name, Occurrence => {
    /// The topic that this belongs to.
    pub fn parent(self) -> Topic<'m> {
        self.map.topic_at(self.row().parent)
    }
});

impl<'m> Topic<'m> {
    /// The subject identifiers, subject locators or item identifiers.
    pub fn identifiers(self, identity: Identity) -> impl ExactSizeIterator<Item = &'m str> + Clone {
        let locators = self.map.identifiers.get(self.id * 3 + identity as u32);
        locators
            .iter()
            .map(move |&locator| self.map.locators.get(locator))
    }

    /// The names.
    pub fn names(self) -> impl ExactSizeIterator<Item = Name<'m>> + Clone {
        self.map
            .names
            .range(self.id)
            .map(move |id| Name { map: self.map, id })
    }

    /// The occurrences.
    pub fn occurrences(self) -> impl ExactSizeIterator<Item = Occurrence<'m>> + Clone {
        self.map
            .occurrences
            .range(self.id)
            .map(move |id| Occurrence { map: self.map, id })
    }

    /// The roles that this topic plays.
    pub fn roles_played(self) -> impl ExactSizeIterator<Item = Role<'m>> + Clone {
        self.map
            .roles_played_by(self.id)
            .iter()
            .map(move |&id| Role { map: self.map, id })
    }

    /// The types that binary type-instance associations, in any scope, give this topic.
    /// Nothing is inferred from supertypes.
    pub fn types(self) -> impl Iterator<Item = Topic<'m>> {
        let [typing, r#type, instance] = [&psi::TYPE_INSTANCE, &psi::TYPE, &psi::INSTANCE]
            .map(|core| self.map.find(Identity::SubjectIdentifier, core.as_str()));
        let associations = self
            .roles_played()
            .filter(move |role| Some(role.r#type()) == instance)
            .map(Role::parent);
        associations
            .filter(move |association| {
                Some(association.r#type()) == typing && association.roles().len() == 2
            })
            .filter_map(move |association| {
                association
                    .roles()
                    .find(|role| Some(role.r#type()) == r#type)
            })
            .map(Role::player)
    }

    /// The item that this topic reifies.
    pub fn reified(self) -> Option<Item<'m>> {
        entries(&self.map.reified, self.id)
            .first()
            .map(|&(_, item)| self.map.item(item))
    }
}

impl<'m> Name<'m> {
    const KIND: ItemKind = ItemKind::Name;

    /// The variants.
    pub fn variants(self) -> impl ExactSizeIterator<Item = Variant<'m>> + Clone {
        self.map
            .variants
            .range(self.id)
            .map(move |id| Variant { map: self.map, id })
    }

    fn row(self) -> Characteristic {
        self.map.names.items[self.index()]
    }
}

impl<'m> Variant<'m> {
    const KIND: ItemKind = ItemKind::Variant;

    /// The name that this is a variant of.
    pub fn parent(self) -> Name<'m> {
        Name {
            map: self.map,
            id: self.row().parent,
        }
    }

    fn row(self) -> Characteristic {
        self.map.variants.items[self.index()]
    }
}

impl Occurrence<'_> {
    const KIND: ItemKind = ItemKind::Occurrence;

    fn row(self) -> Characteristic {
        self.map.occurrences.items[self.index()]
    }
}

impl<'m> Association<'m> {
    const KIND: ItemKind = ItemKind::Association;

    /// The roles, by the [`Topic::index`] of their types and then of their players.
    pub fn roles(self) -> impl ExactSizeIterator<Item = Role<'m>> + Clone {
        self.map
            .roles
            .range(self.id)
            .map(move |id| Role { map: self.map, id })
    }

    fn row(self) -> AssociationRow {
        self.map.associations[self.index()]
    }
}

impl<'m> Role<'m> {
    const KIND: ItemKind = ItemKind::Role;

    /// The topic that plays this role.
    pub fn player(self) -> Topic<'m> {
        self.map.topic_at(self.row().player)
    }

    /// The association that this role is in.
    pub fn parent(self) -> Association<'m> {
        Association {
            map: self.map,
            id: self.row().parent,
        }
    }

    fn row(self) -> RoleRow {
        self.map.roles.items[self.index()]
    }
}
