//! Making up a model.

use canon::Identity::{ItemIdentifier, SubjectIdentifier, SubjectLocator};
use canon::psi;

use super::model::{Body, Identifier, Item, Model, Topic, Value};
use super::profile::{Ids, Profile, Values};
use super::random::Random;
use super::values::{self, Alphabet};
use crate::syntax::Syntax;

/// The feature that a case stresses. Every case may have a little of most features.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Emphasis {
    /// The case has nothing hard in it, so failing it shows a basic fault, not a missing feature.
    Plain,
    Mixed,
    Merges,
    Duplicates,
    Ties,
    Reification,
    Cascade,
    Unicode,
    Crowd,
}

impl Emphasis {
    /// The emphases take turns, so that any ten cases in a row have them all.
    pub(super) fn of_case(number: u32, profile: &Profile) -> Self {
        match number % 10 {
            1 => Self::Plain,
            2 => Self::Merges,
            3 => Self::Duplicates,
            4 | 9 => Self::Ties,
            5 if profile.can_reify(&Body::<()>::Map) => Self::Reification,
            6 if profile.merges_reifiers() => Self::Cascade,
            7 => Self::Unicode,
            8 => Self::Crowd,
            _ => Self::Mixed,
        }
    }

    /// A sentence for the case's description, its tags and its clause.
    pub(super) fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Plain => ("A plain map, plainly written.", "plain", "TMDM: items"),
            Self::Mixed => (
                "A little of everything.",
                "association name occurrence",
                "TMDM: items",
            ),
            Self::Merges => (
                "Topics declared in pieces that share an identifier.",
                "identity merge",
                "TMDM: merging",
            ),
            Self::Duplicates => (
                "Statements made more than once, in other words.",
                "duplicate",
                "TMDM: duplicate removal",
            ),
            Self::Ties => (
                "Statements that differ only in a late sort key.",
                "order scope",
                "CXTM: order",
            ),
            Self::Reification => ("Many reified items.", "reification", "TMDM: reification"),
            Self::Cascade => (
                "A chain of merges: equal statements join their reifiers, which makes further statements equal.",
                "duplicate merge reification",
                "TMDM: merging",
            ),
            Self::Unicode => (
                "Text beyond ASCII, to be put in NFC and sorted by code point.",
                "order unicode",
                "CXTM: strings",
            ),
            Self::Crowd => (
                "A topic that plays more than 100 roles.",
                "association order",
                "CXTM: order of roles",
            ),
        }
    }

    pub(super) fn unless_plain(self, random: &mut Random, percent: usize) -> bool {
        self != Self::Plain && random.chance(percent)
    }

    /// The percentage `high` in a case that is about `subject`, `low` in others, and none if plain.
    pub(super) fn rate(self, subject: Self, high: usize, low: usize) -> usize {
        match self {
            Self::Plain => 0,
            _ if self == subject => high,
            _ => low,
        }
    }
}

pub(super) fn model(random: &mut Random, profile: &Profile, emphasis: Emphasis) -> Model {
    let alphabet = match emphasis {
        Emphasis::Plain => Alphabet::Letters,
        Emphasis::Unicode => Alphabet::Wide,
        _ => random.pick(&[Alphabet::Ascii, Alphabet::Mixed]),
    };
    let model = Model {
        map: Item::new(Body::Map, Vec::new(), Vec::new()),
        topics: Vec::new(),
        associations: Vec::new(),
        wildcards: Vec::new(),
    };
    Inventor {
        random,
        profile,
        emphasis,
        alphabet,
        model,
    }
    .invent()
}

struct Inventor<'a> {
    random: &'a mut Random,
    profile: &'a Profile,
    emphasis: Emphasis,
    alphabet: Alphabet,
    model: Model,
}

impl Inventor<'_> {
    fn invent(mut self) -> Model {
        let size = self.random.between(3, 9);
        for _ in 0..size {
            self.add_topic();
        }
        if self.profile.syntax == Syntax::Ctm && self.emphasis.unless_plain(self.random, 25) {
            self.add_wildcards();
        }
        for topic in 0..size {
            self.add_types(topic);
            let most = if self.emphasis == Emphasis::Unicode {
                6
            } else {
                3
            };
            for _ in 0..self.random.between(0, most) {
                let statement = self.statement();
                self.add_with_ties(Some(topic), statement);
            }
        }
        for _ in 0..self.random.between(1, size) {
            let association = self.association();
            self.add_with_ties(None, association);
        }
        match self.emphasis {
            Emphasis::Cascade => self.add_cascade(),
            Emphasis::Crowd => self.add_crowd(),
            _ => {}
        }
        let mut map = self.model.map.clone();
        self.decorate(&mut map);
        self.model.map = map;
        if self.emphasis.unless_plain(self.random, 15) {
            self.describe_core_subject();
        }
        self.model
    }

    fn add_topic(&mut self) -> usize {
        let first = loop {
            let identifier = self.identifier();
            let is_id = identifier.id().is_some();
            let needs_id = self.profile.ids == Ids::Required || self.emphasis == Emphasis::Plain;
            if is_id || !needs_id && self.profile.can_refer_by(&identifier) {
                break identifier;
            }
        };
        let mut identifiers = vec![first];
        while identifiers.len() < 5
            && self
                .random
                .chance(self.emphasis.rate(Emphasis::Merges, 75, 30))
        {
            let identifier = match identifiers[0].id() {
                // The topic's id becomes a subject identifier too, and two pieces of the topic can
                // merge by that.
                Some(_) if self.profile.has_relative_iris && self.random.chance(15) => {
                    Identifier::new(SubjectIdentifier, &identifiers[0].iri)
                }
                _ => self.identifier(),
            };
            if self.may_join(&identifiers, &identifier) {
                identifiers.push(identifier);
            }
        }
        self.push_topic(Topic {
            identifiers,
            ..Topic::default()
        })
    }

    fn may_join(&self, identifiers: &[Identifier], new: &Identifier) -> bool {
        let has = |kind| identifiers.iter().any(|it| it.kind == kind);
        !identifiers.contains(new)
            && match new.kind {
                SubjectIdentifier => true,
                SubjectLocator => self.profile.has_many_subject_locators || !has(SubjectLocator),
                // Where a declaration has only one id, two declarations can merge only by a subject
                // identifier or a subject locator.
                ItemIdentifier => {
                    self.profile.ids != Ids::Single || has(SubjectIdentifier) || has(SubjectLocator)
                }
            }
    }

    fn identifier(&mut self) -> Identifier {
        let alphabet = self.alphabet_of_names();
        match self.random.below(10) {
            0..3 => Identifier::new(
                SubjectIdentifier,
                values::any_iri(self.random, self.profile, alphabet),
            ),
            3 => Identifier::new(SubjectLocator, self.subject_locator()),
            4 if self.profile.ids == Ids::Any => {
                Identifier::new(ItemIdentifier, self.foreign_item_identifier())
            }
            _ => self.id(),
        }
    }

    /// A subject locator. At times it equals another topic's subject identifier, which must not
    /// make the two merge.
    fn subject_locator(&mut self) -> String {
        let known = || {
            self.model
                .topics
                .iter()
                .flat_map(|topic| &topic.identifiers)
        };
        let is_single = |iri: &str| known().filter(|it| it.iri == iri).count() == 1;
        match known().find(|it| it.kind == SubjectIdentifier && is_single(&it.iri)) {
            Some(other) if self.random.chance(40) => other.iri.clone(),
            _ => {
                let alphabet = self.alphabet_of_names();
                values::any_iri(self.random, self.profile, alphabet)
            }
        }
    }

    fn id(&mut self) -> Identifier {
        let alphabet = self.alphabet_of_names();
        Identifier::new(
            ItemIdentifier,
            format!("#{}", values::name(self.random, alphabet)),
        )
    }

    fn foreign_item_identifier(&mut self) -> String {
        format!("http://example.org/other-map#{}", self.random.new_word())
    }

    fn alphabet_of_names(&self) -> Alphabet {
        match self.alphabet {
            Alphabet::Wide if self.profile.syntax == Syntax::Ltm => Alphabet::Ascii,
            alphabet => alphabet,
        }
    }

    /// Adds up to twelve wildcards, so that `$__10` has to sort before `$__2`.
    fn add_wildcards(&mut self) {
        for number in 1..=self.random.pick(&[1, 2, 3, 12]) {
            let name = self.random.new_word();
            let identifier = Identifier::new(ItemIdentifier, format!("#$__{number}.{name}"));
            self.push_topic(Topic {
                identifiers: vec![identifier],
                ..Topic::default()
            });
            self.model.wildcards.push(name);
        }
    }

    fn add_types(&mut self, topic: usize) {
        self.model.topics[topic].types = self.topics(&[0, 0, 1, 1, 2]);
        if self.profile.can_name_core_subjects() && self.emphasis.unless_plain(self.random, 15) {
            self.model.topics[topic].supertypes = vec![self.topic()];
        }
    }

    /// A core subject that the document also declares is still one topic. It comes last so that no
    /// statement uses it, which could repeat what a shorthand says.
    fn describe_core_subject(&mut self) {
        let subject = self
            .random
            .pick(&[&psi::TYPE_INSTANCE, &psi::INSTANCE, &psi::TOPIC_NAME]);
        let identifiers = vec![
            self.id(),
            Identifier::new(SubjectIdentifier, subject.as_str()),
        ];
        let statements = vec![self.name()];
        self.push_topic(Topic {
            identifiers,
            statements,
            ..Topic::default()
        });
    }

    /// Each statement is about the reifier of the one before, so it can merge only after that one.
    fn add_cascade(&mut self) {
        let mut subject = self.topic();
        for _ in 0..self.random.between(2, 6) {
            let (parent, mut statement) = match self.random.below(3) {
                0 => (Some(subject), self.statement()),
                1 => (
                    Some(self.topic()),
                    Item {
                        scope: vec![subject],
                        children: Vec::new(),
                        ..self.statement()
                    },
                ),
                _ => {
                    let role = Body::Role {
                        r#type: self.topic(),
                        player: subject,
                    };
                    let children = vec![Item::new(role, Vec::new(), Vec::new())];
                    (
                        None,
                        Item {
                            children,
                            ..self.association()
                        },
                    )
                }
            };
            if self.fits(self.siblings(parent), &statement) {
                subject = self.add_joined_reifier();
                statement.reifier = Some(subject);
                self.siblings_mut(parent).push(statement);
            }
        }
    }

    fn add_crowd(&mut self) {
        let (hub, r#type) = (self.topic(), self.topic());
        let role_types = [self.topic(), self.topic()];
        let is_typing = self.random.chance(50);
        for _ in 0..self.random.between(102, 130) {
            let identifiers = vec![self.id()];
            let types = if is_typing { vec![hub] } else { Vec::new() };
            let member = self.push_topic(Topic {
                identifiers,
                types,
                ..Topic::default()
            });
            if !is_typing {
                let roles = [hub, member].map(|player| {
                    Item::new(
                        Body::Role {
                            r#type: self.random.pick(&role_types),
                            player,
                        },
                        Vec::new(),
                        Vec::new(),
                    )
                });
                self.model.associations.push(Item::new(
                    Body::Association { r#type },
                    Vec::new(),
                    roles.into(),
                ));
            }
        }
    }

    /// Adds a statement to a topic, or an association to the map, and perhaps some that nearly equal it.
    fn add_with_ties(&mut self, parent: Option<usize>, first: Item<usize>) {
        for mut item in self.with_ties(first) {
            if self.fits(self.siblings(parent), &item) {
                self.decorate(&mut item);
                self.siblings_mut(parent).push(item);
            }
        }
    }

    fn with_ties(&mut self, first: Item<usize>) -> Vec<Item<usize>> {
        let mut items = vec![first];
        while items.len() < 4
            && self
                .random
                .chance(self.emphasis.rate(Emphasis::Ties, 65, 8))
        {
            let mut tie = self.random.pick_ref(&items).clone();
            self.change_one_key(&mut tie);
            items.push(tie);
        }
        items
    }

    fn change_one_key(&mut self, item: &mut Item<usize>) {
        let profile = self.profile;
        match (&mut item.body, self.random.below(4)) {
            (Body::Name { r#type, .. }, 0 | 1) if profile.has_name_types => {
                *r#type = Some(self.topic())
            }
            (Body::Occurrence { r#type, .. }, 0) => *r#type = self.topic(),
            (Body::Occurrence { value, .. }, 1) if profile.occurrence_values == Values::Any => {
                *value = values::retyped(self.random, value);
            }
            (Body::Variant { value }, 0 | 1) if profile.variant_values == Values::Any => {
                *value = values::retyped(self.random, value);
            }
            (Body::Association { .. }, 0 | 1) => {
                item.children.truncate(self.random.between(1, 2));
                self.add_role(&mut item.children);
            }
            (Body::Association { .. }, _) => item.scope = self.topics(&[1, 2, 2, 3]),
            _ => {
                // The variants are dropped, since the new scope might leave them no theme of their
                // own.
                item.children.clear();
                item.scope = self.topics(&[1, 2, 2, 3]);
            }
        }
    }

    /// Whether `item` would be neither a duplicate nor in a disputed place in the order.
    fn fits(&self, siblings: &[Item<usize>], item: &Item<usize>) -> bool {
        siblings.iter().all(|sibling| {
            let mut values = sibling.value().zip(item.value()).into_iter();
            !sibling.equals(item) && values.all(|(a, b)| values::have_agreed_order(a, b))
        })
    }

    fn statement(&mut self) -> Item<usize> {
        if self.random.chance(55) {
            return self.name();
        }
        let body = Body::Occurrence {
            r#type: self.topic(),
            value: self.value(self.profile.occurrence_values),
        };
        Item::new(body, self.scope(), Vec::new())
    }

    fn name(&mut self) -> Item<usize> {
        let r#type = (self.profile.has_name_types && self.random.chance(35)).then(|| self.topic());
        let body = Body::Name {
            r#type,
            value: values::text(self.random, self.alphabet),
        };
        let mut name = Item::new(body, self.scope(), Vec::new());
        for _ in 0..self.random.pick(&[0, 0, 0, 1, 1, 2]) {
            let body = Body::Variant {
                value: self.value(self.profile.variant_values),
            };
            let first = Item::new(body, self.topics(&[1, 1, 2]), Vec::new());
            for mut variant in self.with_ties(first) {
                variant.scope.retain(|theme| !name.scope.contains(theme));
                if !variant.scope.is_empty() && self.fits(&name.children, &variant) {
                    name.children.push(variant);
                }
            }
        }
        name
    }

    fn association(&mut self) -> Item<usize> {
        let mut roles = Vec::new();
        for _ in 0..self.random.pick(&[1, 2, 2, 2, 3, 4]) {
            self.add_role(&mut roles);
        }
        Item::new(
            Body::Association {
                r#type: self.topic(),
            },
            self.scope(),
            roles,
        )
    }

    fn add_role(&mut self, roles: &mut Vec<Item<usize>>) {
        let role = Item::new(
            Body::Role {
                r#type: self.topic(),
                player: self.topic(),
            },
            Vec::new(),
            Vec::new(),
        );
        if self.fits(roles, &role) {
            roles.push(role);
        }
    }

    /// Perhaps gives `item` and its children reifiers and item identifiers. A reifier is newer than
    /// every topic that its item mentions, so no merge can wait for itself.
    fn decorate(&mut self, item: &mut Item<usize>) {
        item.children
            .iter_mut()
            .for_each(|child| self.decorate(child));
        let rate = self.emphasis.rate(Emphasis::Reification, 50, 6);
        if self.profile.can_reify(&item.body) && self.random.chance(rate) {
            let is_joined =
                item.body != Body::Map && self.profile.merges_reifiers() && self.random.chance(25);
            item.reifier = Some(if is_joined {
                self.add_joined_reifier()
            } else {
                self.add_topic()
            });
            if self.profile.syntax == Syntax::Xtm1 {
                // The element has only one id, and that is in use.
                return;
            }
        }
        while item.item_identifiers.len() < self.profile.most_item_identifiers(&item.body)
            && self
                .random
                .chance(self.emphasis.rate(Emphasis::Duplicates, 40, 10))
        {
            let is_foreign = self.profile.ids == Ids::Any && self.random.chance(25);
            item.item_identifiers.push(if is_foreign {
                self.foreign_item_identifier()
            } else {
                self.id().iri
            });
        }
    }

    fn add_joined_reifier(&mut self) -> usize {
        let identifiers = vec![self.id(), self.id()];
        self.push_topic(Topic {
            identifiers,
            is_joined_by_reification: true,
            ..Topic::default()
        })
    }

    fn value(&mut self, allowed: Values) -> Value {
        values::value(self.random, self.profile, allowed, self.alphabet)
    }

    fn scope(&mut self) -> Vec<usize> {
        self.topics(&[0, 0, 0, 1, 1, 2, 3])
    }

    /// A sorted set of topics, of at most one of these sizes.
    fn topics(&mut self, sizes: &[usize]) -> Vec<usize> {
        let mut topics: Vec<_> = (0..self.random.pick(sizes)).map(|_| self.topic()).collect();
        topics.sort_unstable();
        topics.dedup();
        topics
    }

    fn topic(&mut self) -> usize {
        self.random.below(self.model.topics.len())
    }

    fn push_topic(&mut self, topic: Topic) -> usize {
        self.model.topics.push(topic);
        self.model.topics.len() - 1
    }

    fn siblings(&self, parent: Option<usize>) -> &[Item<usize>] {
        parent.map_or(&self.model.associations, |topic| {
            &self.model.topics[topic].statements
        })
    }

    fn siblings_mut(&mut self, parent: Option<usize>) -> &mut Vec<Item<usize>> {
        match parent {
            Some(topic) => &mut self.model.topics[topic].statements,
            None => &mut self.model.associations,
        }
    }
}
