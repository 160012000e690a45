//! Which topics and associations must be written out, and which a syntax's shorthands imply.

use canon::{Association, Identity, Item, Locator, Name, Role, Topic, TopicMap, Variant, psi};

pub(super) const IDENTITIES: [Identity; 3] = [
    Identity::SubjectIdentifier,
    Identity::SubjectLocator,
    Identity::ItemIdentifier,
];

/// The shorthands of a syntax. Using one creates core topics without mentioning them.
#[derive(Clone, Copy)]
pub(super) struct Shorthands {
    pub(super) relations: &'static [Relation],
    pub(super) name_types: NameTypes,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Relation {
    InstanceOf,
    SubtypeOf,
}

/// Which name types a syntax states.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NameTypes {
    All,
    AllButDefault,
    None,
}

pub(super) struct Outline<'m> {
    map: &'m TopicMap,
    /// For each relation that has a shorthand: its type, and those of its subject and object roles.
    relations: Vec<(Relation, [Topic<'m>; 3])>,
    default_name_type: Option<Topic<'m>>,
    /// By [`Topic::index`].
    uses: Vec<Use>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Use {
    None,
    Implied,
    Mentioned,
}

impl<'m> Outline<'m> {
    pub(super) fn new(map: &'m TopicMap, shorthands: Shorthands) -> Self {
        let core = |subject: &Locator<'_>| map.find(Identity::SubjectIdentifier, subject.as_str());
        let relations = shorthands.relations.iter().filter_map(|&relation| {
            let [r#type, subject, object] = match relation {
                Relation::InstanceOf => [&psi::TYPE_INSTANCE, &psi::INSTANCE, &psi::TYPE],
                Relation::SubtypeOf => [&psi::SUPERTYPE_SUBTYPE, &psi::SUBTYPE, &psi::SUPERTYPE],
            };
            Some((relation, [core(r#type)?, core(subject)?, core(object)?]))
        });
        let mut outline = Self {
            map,
            relations: relations.collect(),
            default_name_type: core(&psi::TOPIC_NAME),
            uses: Vec::new(),
        };
        outline.uses = outline.find_uses(shorthands.name_types);
        outline
    }

    /// The associations that no shorthand states.
    pub(super) fn associations(&self) -> impl Iterator<Item = Association<'m>> {
        (self.map.associations()).filter(|&association| self.is_written_out(association))
    }

    pub(super) fn is_written_out(&self, association: Association<'m>) -> bool {
        self.shorthand(association).is_none()
    }

    /// The types or supertypes that a shorthand gives `topic`.
    pub(super) fn related(
        &self,
        topic: Topic<'m>,
        relation: Relation,
    ) -> impl Iterator<Item = Topic<'m>> {
        topic.roles_played().filter_map(move |role| {
            let (found, subject, object) = self.shorthand(role.parent())?;
            (found == relation && subject == role).then(|| object.player())
        })
    }

    /// The type of `name`, unless it is the default one.
    pub(super) fn name_type(&self, name: Name<'m>) -> Option<Topic<'m>> {
        Some(name.r#type()).filter(|&r#type| Some(r#type) != self.default_name_type)
    }

    /// Whether the document has to refer to `topic`.
    pub(super) fn is_mentioned(&self, topic: Topic<'m>) -> bool {
        self.uses[topic.index()] == Use::Mentioned
    }

    /// Whether the references to `topic`, or the shorthands, say all that there is to say about it.
    pub(super) fn needs_no_declaration(&self, topic: Topic<'m>) -> bool {
        let mut relations = self.relations.iter();
        self.uses[topic.index()] != Use::None
            && identifiers(topic).nth(1).is_none()
            && topic.names().len() + topic.occurrences().len() == 0
            && relations.all(|&(relation, _)| self.related(topic, relation).next().is_none())
    }

    /// Whether `topic` is a core topic that only shorthands use, and so appears nowhere.
    pub(super) fn is_implied(&self, topic: Topic<'m>) -> bool {
        self.uses[topic.index()] == Use::Implied && self.needs_no_declaration(topic)
    }

    /// The relation that `association` states, with its subject and object, if it says no more.
    fn shorthand(&self, association: Association<'m>) -> Option<(Relation, Role<'m>, Role<'m>)> {
        let &(relation, [_, subject, object]) =
            (self.relations.iter()).find(|(_, types)| types[0] == association.r#type())?;
        let mut roles = association.roles();
        let (Some(a), Some(b), None) = (roles.next(), roles.next(), roles.next()) else {
            return None;
        };
        let (a, b) = if a.r#type() == subject {
            (a, b)
        } else {
            (b, a)
        };
        let is_plain =
            |role: Role<'_>| role.reifier().is_none() && role.item_identifiers().len() == 0;
        let says_no_more = (a.r#type(), b.r#type()) == (subject, object)
            && association.scope().len() + association.item_identifiers().len() == 0
            && association.reifier().is_none()
            && is_plain(a)
            && is_plain(b);
        says_no_more.then_some((relation, a, b))
    }

    fn find_uses(&self, name_types: NameTypes) -> Vec<Use> {
        let mut uses = vec![Use::None; self.map.topics().len()];
        let mut note = |how: Use, topics: &mut dyn Iterator<Item = Topic<'m>>| {
            for topic in topics {
                if uses[topic.index()] < how {
                    uses[topic.index()] = how;
                }
            }
        };
        for topic in self.map.topics() {
            note(
                Use::Mentioned,
                &mut topic.reified().map(|_| topic).into_iter(),
            );
            for name in topic.names() {
                let how = match (name_types, self.name_type(name)) {
                    (NameTypes::All, _) | (NameTypes::AllButDefault, Some(_)) => Use::Mentioned,
                    (_, None) => Use::Implied,
                    (NameTypes::None, Some(_)) => Use::None,
                };
                note(how, &mut [name.r#type()].into_iter());
                note(Use::Mentioned, &mut name.scope());
                note(
                    Use::Mentioned,
                    &mut name.variants().flat_map(Variant::scope),
                );
            }
            for occurrence in topic.occurrences() {
                note(
                    Use::Mentioned,
                    &mut occurrence.scope().chain([occurrence.r#type()]),
                );
            }
        }
        for association in self.map.associations() {
            let mut types = association
                .roles()
                .map(Role::r#type)
                .chain([association.r#type()]);
            if let Some((_, _, object)) = self.shorthand(association) {
                note(Use::Implied, &mut types);
                note(Use::Mentioned, &mut [object.player()].into_iter());
            } else {
                let players = association.roles().map(Role::player);
                note(
                    Use::Mentioned,
                    &mut types.chain(players).chain(association.scope()),
                );
            }
        }
        uses
    }
}

/// A topic's identifiers: subject identifiers, then subject locators, then item identifiers.
pub(super) fn identifiers(topic: Topic<'_>) -> impl Iterator<Item = (Identity, &str)> {
    (IDENTITIES.into_iter()).flat_map(move |kind| topic.identifiers(kind).map(move |it| (kind, it)))
}

/// The identifier by which to refer to a topic that has no id.
pub(super) fn first_identifier(topic: Topic<'_>) -> (Identity, &str) {
    identifiers(topic)
        .next()
        .expect("every topic has an identifier")
}

/// The themes that a variant adds to those of its name.
pub(super) fn own_themes(variant: Variant<'_>) -> impl Iterator<Item = Topic<'_>> {
    // Both scopes are in the same order, and one is within the other.
    let mut inherited = variant.parent().scope().peekable();
    (variant.scope()).filter(move |theme| inherited.next_if_eq(theme).is_none())
}

/// Everything in `map` but its topics.
pub(super) fn items(map: &TopicMap) -> impl Iterator<Item = Item<'_>> {
    let names = map.topics().flat_map(Topic::names);
    let variants = names.clone().flat_map(Name::variants);
    let occurrences = map.topics().flat_map(Topic::occurrences);
    let roles = map.associations().flat_map(Association::roles);
    ([Item::Map].into_iter())
        .chain(names.map(Item::Name))
        .chain(variants.map(Item::Variant))
        .chain(occurrences.map(Item::Occurrence))
        .chain(map.associations().map(Item::Association))
        .chain(roles.map(Item::Role))
}

pub(super) fn item_identifiers<'m>(map: &'m TopicMap, item: Item<'m>) -> Vec<&'m str> {
    match item {
        Item::Map => map.item_identifiers().collect(),
        Item::Name(name) => name.item_identifiers().collect(),
        Item::Variant(variant) => variant.item_identifiers().collect(),
        Item::Occurrence(occurrence) => occurrence.item_identifiers().collect(),
        Item::Association(association) => association.item_identifiers().collect(),
        Item::Role(role) => role.item_identifiers().collect(),
    }
}

pub(super) fn reifier<'m>(map: &'m TopicMap, item: Item<'m>) -> Option<Topic<'m>> {
    match item {
        Item::Map => map.reifier(),
        Item::Name(name) => name.reifier(),
        Item::Variant(variant) => variant.reifier(),
        Item::Occurrence(occurrence) => occurrence.reifier(),
        Item::Association(association) => association.reifier(),
        Item::Role(role) => role.reifier(),
    }
}
