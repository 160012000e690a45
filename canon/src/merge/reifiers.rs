//! The merging rule that cascades: topics that reify equal items are one topic.
//!
//! Whether two items are equal does not depend on any third, so only reified items and their
//! parents take part. In most maps there are few or none.

use foldhash::HashMap;

use super::congruence::{Congruence, Label};
use super::{Merging, not_merged};
use crate::rows::{Characteristic, ItemKind, Key, RoleRow};
use crate::tables::{Groups, NONE, UnionFind};
use crate::{Builder, Error};

pub(super) fn unite(
    recorded: &Builder,
    topics: &mut UnionFind,
    merging: Merging,
) -> Result<(), Error> {
    if recorded.reifiers.len() < 2 {
        return Ok(());
    }
    let mut terms = Terms {
        recorded,
        topics,
        roles: Groups::collect(
            recorded.associations.len(),
            recorded.roles.iter().map(|role| (role.parent, *role)),
        ),
        closure: Congruence::new(),
        topic_nodes: vec![NONE; recorded.topic_count as usize],
        constants: HashMap::default(),
        items: HashMap::default(),
    };
    let mut reifier_of = HashMap::default();
    let mut equal = Vec::new();
    for reification in &recorded.reifiers {
        let (item, reifier) = (
            terms.item(reification.item),
            terms.topic(reification.target),
        );
        let first = *reifier_of.entry(item).or_insert(reifier);
        if first != reifier {
            if merging == Merging::Forbidden {
                return Err(not_merged(
                    reification.origin,
                    "they reify the same item, or two equal ones",
                ));
            }
            equal.push((first, reifier));
        }
    }

    let Terms {
        mut closure,
        topic_nodes,
        ..
    } = terms;
    while let Some((a, b)) = equal.pop() {
        let Some((gone, kept)) = closure.unite(a, b, &mut equal) else {
            continue;
        };
        if let Some(reifier) = reifier_of.remove(&gone) {
            equal.push((*reifier_of.entry(kept).or_insert(reifier), reifier));
        }
    }

    let mut first_in_class = HashMap::default();
    for (topic, &node) in (0..).zip(&topic_nodes).filter(|(_, node)| **node != NONE) {
        topics.unite(
            topic,
            *first_in_class.entry(closure.find(node)).or_insert(topic),
        );
    }
    Ok(())
}

/// Writes each item as a term of the properties that its equality depends on.
struct Terms<'a> {
    recorded: &'a Builder,
    topics: &'a mut UnionFind,
    roles: Groups<RoleRow>,
    closure: Congruence,
    topic_nodes: Vec<u32>,
    /// An atom for each kind of item, value and datatype.
    constants: HashMap<(ItemKind, &'a str, u32), u32>,
    items: HashMap<Key, u32>,
}

impl<'a> Terms<'a> {
    /// Recurses once at most: from a variant to its name, or from a role to its association.
    fn item(&mut self, key @ (kind, id): Key) -> u32 {
        if let Some(&node) = self.items.get(&key) {
            return node;
        }
        let recorded = self.recorded;
        let operands = match kind {
            ItemKind::Map => vec![self.constant(kind, "", 0)],
            ItemKind::Name | ItemKind::Occurrence => {
                let row = if kind == ItemKind::Name {
                    recorded.names[id as usize]
                } else {
                    recorded.occurrences[id as usize]
                };
                let topics = [
                    (Label::Parent, self.topic(row.parent)),
                    (Label::Type, self.topic(row.r#type)),
                ];
                self.characteristic(kind, row, &topics)
            }
            ItemKind::Variant => {
                let row = recorded.variants[id as usize];
                let name = self.item((ItemKind::Name, row.parent));
                self.characteristic(kind, row, &[(Label::Parent, name)])
            }
            ItemKind::Association => {
                let row = recorded.associations[id as usize];
                let mut operands = self.themes(row.scope);
                operands.extend([
                    self.constant(kind, "", 0),
                    (Label::Type, self.topic(row.r#type)),
                ]);
                operands.extend(
                    self.roles
                        .range(id)
                        .map(|at| self.type_and_player(self.roles.items[at as usize])),
                );
                operands
            }
            ItemKind::Role => {
                let row = recorded.roles[id as usize];
                vec![
                    (
                        Label::Parent,
                        self.item((ItemKind::Association, row.parent)),
                    ),
                    self.type_and_player(row),
                ]
            }
        };
        let node = self.closure.term(operands);
        self.items.insert(key, node);
        node
    }

    fn characteristic(
        &mut self,
        kind: ItemKind,
        row: Characteristic,
        others: &[(Label, u32)],
    ) -> Vec<(Label, u32)> {
        let mut operands = self.themes(row.scope);
        operands.push(self.constant(kind, self.recorded.values.get(row.value), row.datatype));
        operands.extend(others);
        operands
    }

    fn themes(&mut self, scope: u32) -> Vec<(Label, u32)> {
        self.recorded
            .scopes
            .get(scope)
            .iter()
            .map(|&theme| (Label::Theme, self.topic(theme)))
            .collect()
    }

    fn type_and_player(&mut self, role: RoleRow) -> (Label, u32) {
        let operands = [
            (Label::Type, self.topic(role.r#type)),
            (Label::Player, self.topic(role.player)),
        ];
        (Label::Role, self.closure.term(operands))
    }

    fn constant(&mut self, kind: ItemKind, value: &'a str, datatype: u32) -> (Label, u32) {
        (
            Label::Constant,
            *self
                .constants
                .entry((kind, value, datatype))
                .or_insert_with(|| self.closure.atom()),
        )
    }

    fn topic(&mut self, id: u32) -> u32 {
        let node = &mut self.topic_nodes[self.topics.find(id) as usize];
        if *node == NONE {
            *node = self.closure.atom();
        }
        *node
    }
}
