//! Taking a model apart: topics into pieces that must merge, statements into copies that must be
//! removed, and all of it out of order.

use canon::{Identity, Locator, psi};

use super::invent::Emphasis;
use super::model::{Body, Identifier, Item, Model, Topic};
use super::profile::{Ids, Profile};
use super::random::Random;
use crate::syntax::Syntax;

/// What a document says, in any syntax. A topic is referred to by one of its identifiers.
pub(super) struct Document {
    pub(super) map: Statement,
    pub(super) blocks: Vec<Block>,
    pub(super) associations: Vec<Statement>,
    pub(super) wildcards: Vec<String>,
}

pub(super) type Statement = Item<Identifier>;

/// One declaration of a topic.
#[derive(Default)]
pub(super) struct Block {
    /// The first is one by which the syntax can refer to the topic.
    pub(super) identifiers: Vec<Identifier>,
    pub(super) types: Vec<Identifier>,
    /// Only CTM has these.
    pub(super) supertypes: Vec<Identifier>,
    /// Names and occurrences; in TM/XML, also associations in which the topic plays the first role.
    pub(super) statements: Vec<Statement>,
}

pub(super) fn document(
    model: &Model,
    random: &mut Random,
    profile: &Profile,
    emphasis: Emphasis,
) -> Document {
    let is_mentioned = vec![false; model.topics.len()];
    let (blocks, associations) = (Vec::new(), Vec::new());
    Scatterer {
        model,
        random,
        profile,
        emphasis,
        blocks,
        associations,
        is_mentioned,
    }
    .document()
}

struct Scatterer<'a> {
    model: &'a Model,
    random: &'a mut Random,
    profile: &'a Profile,
    emphasis: Emphasis,
    /// The pieces of each topic.
    blocks: Vec<Vec<Block>>,
    associations: Vec<Statement>,
    is_mentioned: Vec<bool>,
}

impl Scatterer<'_> {
    fn document(mut self) -> Document {
        let model = self.model;
        self.blocks = model
            .topics
            .iter()
            .map(|topic| self.pieces(topic))
            .collect();
        let map = self.copies(&model.map, 1).remove(0);
        for (index, topic) in model.topics.iter().enumerate() {
            self.relate(index, topic);
            for statement in &topic.statements {
                for copy in self.copies(statement, 1) {
                    self.block_of(index).statements.push(copy);
                }
            }
        }
        for association in &model.associations {
            for copy in self.copies(association, 1) {
                self.place_association(copy);
            }
        }
        let mut blocks = Vec::new();
        for (pieces, is_mentioned) in self.blocks.into_iter().zip(self.is_mentioned) {
            // A mention creates a topic, so one with nothing more to it need not be declared.
            let is_bare = matches!(&pieces[..], [block] if block.is_bare());
            if !(is_bare && is_mentioned && self.emphasis.unless_plain(self.random, 50)) {
                blocks.extend(pieces);
            }
        }
        for block in &mut blocks {
            self.random.shuffle(&mut block.statements);
        }
        self.random.shuffle(&mut blocks);
        self.random.shuffle(&mut self.associations);
        Document {
            map,
            blocks,
            associations: self.associations,
            wildcards: model.wildcards.clone(),
        }
    }

    /// Deals a topic's identifiers out to blocks, so that each block merges with an earlier one.
    fn pieces(&mut self, topic: &Topic) -> Vec<Block> {
        let rate = self.emphasis.rate(Emphasis::Merges, 75, 25);
        let (mut blocks, mut others) = (Vec::new(), Vec::new());
        for identifier in &topic.identifiers {
            let is_id = identifier.id().is_some();
            let must_open = blocks.is_empty()
                || topic.is_joined_by_reification
                || is_id && self.profile.ids == Ids::Single;
            let may_open =
                is_id || self.profile.ids != Ids::Required && self.profile.can_refer_by(identifier);
            if must_open || may_open && self.random.chance(rate) {
                blocks.push(Block::opened_by(identifier));
            } else {
                others.push(identifier);
            }
        }
        if topic.is_joined_by_reification {
            return blocks;
        }
        if self.profile.repeats_declarations() && self.random.chance(rate / 2) {
            blocks.push(Block::opened_by(&topic.identifiers[0]));
        }
        for identifier in others {
            self.random.pick_mut(&mut blocks).add(identifier);
        }
        for last in 1..blocks.len() {
            let (earlier, block) = blocks.split_at_mut(last);
            let (block, other) = (&mut block[0], self.random.pick_mut(earlier));
            if block
                .identifiers
                .iter()
                .any(|a| other.identifiers.iter().any(|b| a.matches(b)))
            {
                continue;
            }
            let is_shareable =
                |it: &&Identifier| self.profile.ids != Ids::Single || it.id().is_none();
            let shareable: Vec<_> = topic.identifiers.iter().filter(is_shareable).collect();
            let shared = self.random.pick(&shareable);
            block.add(shared);
            other.add(shared);
        }
        blocks
    }

    /// States a topic's types and supertypes, by shorthand or in full, and at times twice.
    fn relate(&mut self, index: usize, topic: &Topic) {
        for &r#type in &topic.types {
            for _ in 0..self.copy_count(1) {
                let r#type = self.refer(r#type);
                let in_full = self.profile.can_name_core_subjects()
                    && self.emphasis.unless_plain(self.random, 15);
                let most = self.profile.types_per_block;
                match self.block_of(index) {
                    block if block.types.len() < most && !in_full => block.types.push(r#type),
                    _ => self.write_out(
                        [&psi::TYPE_INSTANCE, &psi::INSTANCE, &psi::TYPE],
                        index,
                        r#type,
                    ),
                }
            }
        }
        for &supertype in &topic.supertypes {
            let supertype = self.refer(supertype);
            if self.profile.syntax == Syntax::Ctm && self.random.chance(80) {
                self.block_of(index).supertypes.push(supertype);
            } else {
                self.write_out(
                    [&psi::SUPERTYPE_SUBTYPE, &psi::SUBTYPE, &psi::SUPERTYPE],
                    index,
                    supertype,
                );
            }
        }
    }

    fn write_out(&mut self, core: [&Locator<'_>; 3], subject: usize, object: Identifier) {
        let [r#type, subject_role, object_role] = core.map(core_subject);
        let mut roles =
            [(subject_role, self.refer(subject)), (object_role, object)].map(|(r#type, player)| {
                Item::new(Body::Role { r#type, player }, Vec::new(), Vec::new())
            });
        self.random.shuffle(&mut roles);
        self.place_association(Item::new(
            Body::Association { r#type },
            Vec::new(),
            roles.into(),
        ));
    }

    fn place_association(&mut self, association: Statement) {
        match &association.children[0].body {
            Body::Role { player, .. } if self.profile.syntax == Syntax::TmXml => {
                let host = self
                    .model
                    .topics
                    .iter()
                    .position(|topic| topic.identifiers.contains(player));
                self.block_of(host.expect("a player is a topic"))
                    .statements
                    .push(association);
            }
            _ => self.associations.push(association),
        }
    }

    /// At least `least` equal items, which between them have all that `item` has.
    fn copies(&mut self, item: &Item<usize>, least: usize) -> Vec<Statement> {
        let joined = item
            .reifier
            .map(|it| &self.model.topics[it])
            .filter(|it| it.is_joined_by_reification);
        let is_linked = self.profile.syntax == Syntax::Xtm1 && item.reifier.is_some();
        let count = match joined {
            Some(_) => self.copy_count(least.max(2)),
            None if is_linked || item.body == Body::Map => 1,
            None => self.copy_count(least),
        };
        let mut copies: Vec<_> = (0..count).map(|_| self.copy(item)).collect();
        if let Some(reifier) = joined {
            for (copy, identifier) in copies.iter_mut().zip(&reifier.identifiers) {
                copy.reifier = Some(identifier.clone());
            }
        } else if let Some(reifier) = item.reifier {
            self.reify(&mut copies, reifier);
        }
        for iri in &item.item_identifiers {
            self.random
                .pick_mut(&mut copies)
                .item_identifiers
                .push(iri.clone());
        }
        for child in &item.children {
            // Every copy of an association needs every role, but a variant may be under any one name.
            let least = if item.is_name() { 1 } else { count };
            for (position, mut child) in self.copies(child, least).into_iter().enumerate() {
                if item.is_name()
                    && !item.scope.is_empty()
                    && self.emphasis.unless_plain(self.random, 20)
                {
                    let inherited = self.random.pick(&item.scope);
                    child.scope.push(self.refer(inherited));
                }
                let is_needed = !item.is_name() && position < count;
                let parent = if is_needed {
                    position
                } else {
                    self.random.below(count)
                };
                copies[parent].children.push(child);
            }
        }
        for copy in &mut copies {
            self.random.shuffle(&mut copy.children);
        }
        copies
    }

    fn reify(&mut self, copies: &mut [Statement], reifier: usize) {
        if self.profile.syntax == Syntax::Xtm1 {
            let link = format!("#{}", self.random.new_word());
            self.block_of(reifier)
                .add(&Identifier::new(Identity::SubjectIdentifier, &link));
            return copies[0].item_identifiers.push(link);
        }
        // Copies may become equal only by a late merge, and it is disputed whether they can share a
        // reifier until then. The same goes for an item identifier.
        self.random.pick_mut(copies).reifier = Some(self.refer(reifier));
    }

    fn copy_count(&mut self, least: usize) -> usize {
        let rate = self.emphasis.rate(Emphasis::Duplicates, 50, 5);
        least + usize::from(self.random.chance(rate))
    }

    /// Copies the properties that the equality of `item` depends on, referring to each topic by any
    /// of its identifiers.
    fn copy(&mut self, item: &Item<usize>) -> Statement {
        let body = match item.body.clone() {
            Body::Map => Body::Map,
            Body::Name {
                r#type: Some(r#type),
                value,
            } => Body::Name {
                r#type: Some(self.refer(r#type)),
                value,
            },
            Body::Name {
                r#type: None,
                value,
            } => {
                let can_state =
                    self.profile.has_name_types && self.profile.can_name_core_subjects();
                let r#type = (can_state && self.emphasis.unless_plain(self.random, 10))
                    .then(|| core_subject(&psi::TOPIC_NAME));
                Body::Name { r#type, value }
            }
            Body::Variant { value } => Body::Variant { value },
            Body::Occurrence { r#type, value } => Body::Occurrence {
                r#type: self.refer(r#type),
                value,
            },
            Body::Association { r#type } => Body::Association {
                r#type: self.refer(r#type),
            },
            Body::Role { r#type, player } => Body::Role {
                r#type: self.refer(r#type),
                player: self.refer(player),
            },
        };
        let mut themes = item.scope.clone();
        if !themes.is_empty() && self.emphasis.unless_plain(self.random, 10) {
            themes.push(self.random.pick(&item.scope));
        }
        self.random.shuffle(&mut themes);
        Item::new(
            body,
            themes.into_iter().map(|theme| self.refer(theme)).collect(),
            Vec::new(),
        )
    }

    fn refer(&mut self, topic: usize) -> Identifier {
        self.is_mentioned[topic] = true;
        let identifiers = self.model.topics[topic].identifiers.iter();
        let usable: Vec<_> = identifiers
            .filter(|it| self.profile.can_refer_by(it))
            .collect();
        self.random.pick(&usable).clone()
    }

    fn block_of(&mut self, topic: usize) -> &mut Block {
        self.random.pick_mut(&mut self.blocks[topic])
    }
}

impl Block {
    fn opened_by(identifier: &Identifier) -> Self {
        Self {
            identifiers: vec![identifier.clone()],
            ..Self::default()
        }
    }

    fn add(&mut self, identifier: &Identifier) {
        if !self.identifiers.contains(identifier) {
            self.identifiers.push(identifier.clone());
        }
    }

    fn is_bare(&self) -> bool {
        self.identifiers.len() + self.types.len() + self.supertypes.len() + self.statements.len()
            == 1
    }
}

pub(super) fn core_subject(subject: &Locator<'_>) -> Identifier {
    Identifier::new(Identity::SubjectIdentifier, subject.as_str())
}
