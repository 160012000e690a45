//! The data model as a plain tree. Sets are lists in source order, so that a fault which forgets
//! to sort one shows.

use std::collections::BTreeMap;

use cxtm::canon::Identity;
use cxtm::canon::unmerged::{self, Unmerged};

pub struct Map {
    pub meta: Meta,
    /// Each topic under the number by which statements refer to it.
    pub topics: BTreeMap<usize, Topic>,
    pub associations: Vec<Statement>,
}

#[derive(Default)]
pub struct Topic {
    pub subject_identifiers: Vec<String>,
    pub subject_locators: Vec<String>,
    pub item_identifiers: Vec<String>,
    pub names: Vec<Statement>,
    pub occurrences: Vec<Statement>,
}

/// Any item but a topic or the map. It leaves empty the properties that its kind lacks.
pub struct Statement {
    pub kind: StatementKind,
    pub value: String,
    pub datatype: String,
    pub r#type: Option<usize>,
    pub player: Option<usize>,
    pub scope: Vec<usize>,
    /// The variants of a name or the roles of an association.
    pub children: Vec<Statement>,
    pub meta: Meta,
}

#[derive(Default)]
pub struct Meta {
    pub item_identifiers: Vec<String>,
    /// At most one, once merging is over.
    pub reifiers: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatementKind {
    Name,
    Variant,
    Occurrence,
    Association,
    Role,
}

/// A property by which statements are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Value,
    Datatype,
    Type,
    Scope,
    Player,
    Roles,
}

/// The identities of a topic, in the order in which they are sort keys and are written.
pub const IDENTITIES: [Identity; 3] = [
    Identity::SubjectIdentifier,
    Identity::SubjectLocator,
    Identity::ItemIdentifier,
];

impl StatementKind {
    pub const ALL: [Self; 5] = [
        Self::Name,
        Self::Variant,
        Self::Occurrence,
        Self::Association,
        Self::Role,
    ];

    /// What makes two siblings equal, and also their sort keys, most significant first.
    pub fn keys(self) -> &'static [Key] {
        match self {
            Self::Name => &[Key::Value, Key::Type, Key::Scope],
            Self::Variant => &[Key::Value, Key::Datatype, Key::Scope],
            Self::Occurrence => &[Key::Value, Key::Datatype, Key::Type, Key::Scope],
            Self::Association => &[Key::Type, Key::Roles, Key::Scope],
            Self::Role => &[Key::Player, Key::Type],
        }
    }

    pub fn element(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Variant => "variant",
            Self::Occurrence => "occurrence",
            Self::Association => "association",
            Self::Role => "role",
        }
    }
}

impl Map {
    pub fn of(source: &Unmerged) -> Self {
        let mut topics: Vec<Topic> = (0..source.topic_count).map(|_| Topic::default()).collect();
        for (topic, identity, locator) in &source.identities {
            extend_set(topics[*topic].locators_mut(*identity), [locator.clone()]);
        }
        let mut names: Vec<_> = source
            .names
            .iter()
            .map(|name| Statement::of(StatementKind::Name, name))
            .collect();
        for variant in &source.variants {
            names[variant.parent]
                .children
                .push(Statement::of(StatementKind::Variant, variant));
        }
        for (given, name) in source.names.iter().zip(names) {
            topics[given.parent].names.push(name);
        }
        for given in &source.occurrences {
            topics[given.parent]
                .occurrences
                .push(Statement::of(StatementKind::Occurrence, given));
        }
        let association = |given: &unmerged::Association| Statement {
            r#type: Some(given.r#type),
            scope: given.scope.clone(),
            ..Statement::empty(StatementKind::Association, &given.meta)
        };
        let mut associations: Vec<_> = source.associations.iter().map(association).collect();
        for given in &source.roles {
            associations[given.parent].children.push(Statement {
                r#type: Some(given.r#type),
                player: Some(given.player),
                ..Statement::empty(StatementKind::Role, &given.meta)
            });
        }
        Self {
            meta: Meta::of(&source.map),
            topics: topics.into_iter().enumerate().collect(),
            associations,
        }
    }

    /// Every statement, variants and roles included.
    pub fn statements(&self) -> Vec<&Statement> {
        let of_topics = self
            .topics
            .values()
            .flat_map(|topic| topic.names.iter().chain(&topic.occurrences));
        let parents = of_topics.chain(&self.associations);
        parents
            .flat_map(|parent| [parent].into_iter().chain(&parent.children))
            .collect()
    }

    /// The names and the occurrences of each topic, and the associations.
    pub fn sibling_lists(&mut self) -> impl Iterator<Item = &mut Vec<Statement>> {
        let of_topics = self
            .topics
            .values_mut()
            .flat_map(|topic| [&mut topic.names, &mut topic.occurrences]);
        of_topics.chain([&mut self.associations])
    }

    /// Gives every topic the number `new[old]`. Topics that get the same number become one.
    pub fn renumber(&mut self, new: &BTreeMap<usize, usize>) {
        for (old, mut topic) in std::mem::take(&mut self.topics) {
            let survivor = self.topics.entry(new[&old]).or_default();
            for identity in IDENTITIES {
                extend_set(
                    survivor.locators_mut(identity),
                    topic.locators_mut(identity).drain(..),
                );
            }
            survivor.names.extend(topic.names);
            survivor.occurrences.extend(topic.occurrences);
        }
        renumber_set(&mut self.meta.reifiers, new);
        self.sibling_lists()
            .flatten()
            .for_each(|statement| statement.renumber(new));
    }
}

impl Topic {
    pub fn locators(&self, identity: Identity) -> &[String] {
        match identity {
            Identity::SubjectIdentifier => &self.subject_identifiers,
            Identity::SubjectLocator => &self.subject_locators,
            Identity::ItemIdentifier => &self.item_identifiers,
        }
    }

    fn locators_mut(&mut self, identity: Identity) -> &mut Vec<String> {
        match identity {
            Identity::SubjectIdentifier => &mut self.subject_identifiers,
            Identity::SubjectLocator => &mut self.subject_locators,
            Identity::ItemIdentifier => &mut self.item_identifiers,
        }
    }
}

impl Statement {
    fn of(kind: StatementKind, given: &unmerged::Statement) -> Self {
        Self {
            value: given.value.clone(),
            datatype: given.datatype.clone().unwrap_or_default(),
            r#type: given.r#type,
            scope: given.scope.clone(),
            ..Self::empty(kind, &given.meta)
        }
    }

    fn empty(kind: StatementKind, meta: &unmerged::Meta) -> Self {
        Self {
            kind,
            value: String::new(),
            datatype: String::new(),
            r#type: None,
            player: None,
            scope: Vec::new(),
            children: Vec::new(),
            meta: Meta::of(meta),
        }
    }

    fn renumber(&mut self, new: &BTreeMap<usize, usize>) {
        self.r#type = self.r#type.map(|old| new[&old]);
        self.player = self.player.map(|old| new[&old]);
        renumber_set(&mut self.scope, new);
        renumber_set(&mut self.meta.reifiers, new);
        self.children
            .iter_mut()
            .for_each(|child| child.renumber(new));
    }
}

impl Meta {
    fn of(given: &unmerged::Meta) -> Self {
        let mut meta = Self::default();
        extend_set(
            &mut meta.item_identifiers,
            given.item_identifiers.iter().cloned(),
        );
        extend_set(&mut meta.reifiers, given.reifiers.iter().copied());
        meta
    }
}

pub fn extend_set<T: PartialEq>(set: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    for member in more {
        if !set.contains(&member) {
            set.push(member);
        }
    }
}

fn renumber_set(set: &mut Vec<usize>, new: &BTreeMap<usize, usize>) {
    let old = std::mem::take(set);
    extend_set(set, old.iter().map(|old| new[old]));
}
