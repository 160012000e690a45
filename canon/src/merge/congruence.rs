//! Congruence closure: when two things become one, so do the terms that differed only in them.
//!
//! A term is a set of labelled operands. Its hash is the sum of theirs, so replacing one operand
//! costs the same in a term of any size, and of two classes it is always the less used one that is
//! replaced. Any series of unions therefore takes O(n log n) steps, where rescanning the map after
//! each round of merges would take O(n²) on a chain in which each merge causes the next.

use foldhash::HashSet;

use crate::tables::{Groups, Index, UnionFind};

/// What an operand is to its term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Label {
    Constant,
    Parent,
    Type,
    Theme,
    Player,
    Role,
}

pub(super) struct Congruence {
    classes: UnionFind,
    nodes: Vec<Node>,
    /// The operands that each node was made from. An atom has none.
    operands: Groups<(Label, u32)>,
    /// Each term's operands, by the present representatives of their classes.
    members: HashSet<(u32, Label, u32)>,
    /// One term for each distinct set of operands.
    distinct: Index,
}

#[derive(Default)]
struct Node {
    /// For a representative, the terms in which its class is an operand.
    uses: Vec<(u32, Label)>,
    hash: u32,
    size: u32,
    state: State,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    /// Not in `distinct`, since its operands have just changed.
    #[default]
    Changed,
    Distinct,
    /// Found equal to another term, which now stands for both.
    Retired,
}

impl Congruence {
    pub(super) fn new() -> Self {
        Self {
            classes: UnionFind::new(0),
            nodes: Vec::new(),
            operands: Groups::default(),
            members: HashSet::default(),
            distinct: Index::default(),
        }
    }

    /// A node that is equal to nothing else, until it is united with something.
    pub(super) fn atom(&mut self) -> u32 {
        self.node([])
    }

    /// The class of the term with these operands.
    pub(super) fn term(&mut self, operands: impl IntoIterator<Item = (Label, u32)>) -> u32 {
        let term = self.node(operands);
        for at in self.operands.range(term) {
            let (label, operand) = self.operands.items[at as usize];
            let class = self.find(operand);
            self.add_member(term, label, class);
        }
        if let Some(equal) = self.settle(term) {
            self.classes.unite(term, equal);
        }
        self.find(term)
    }

    pub(super) fn find(&mut self, node: u32) -> u32 {
        self.classes.find(node)
    }

    /// Unites two classes and appends to `equal` the pairs of terms that this makes equal, for the
    /// caller to unite in turn. Returns the representative that went and the one that stayed.
    pub(super) fn unite(
        &mut self,
        a: u32,
        b: u32,
        equal: &mut Vec<(u32, u32)>,
    ) -> Option<(u32, u32)> {
        let (a, b) = (self.find(a), self.find(b));
        if a == b {
            return None;
        }
        let (gone, kept) = if self.nodes[a as usize].uses.len() < self.nodes[b as usize].uses.len()
        {
            (a, b)
        } else {
            (b, a)
        };
        self.classes.unite(gone, kept);
        let uses = std::mem::take(&mut self.nodes[gone as usize].uses);
        for &(term, label) in &uses {
            let node = &mut self.nodes[term as usize];
            match node.state {
                State::Retired => continue,
                State::Distinct => self.distinct.remove(node.hash, term),
                State::Changed => {}
            }
            node.state = State::Changed;
            node.hash = node.hash.wrapping_sub(self.distinct.hash((label, gone)));
            node.size -= 1;
            self.members.remove(&(term, label, gone));
            self.add_member(term, label, kept);
        }
        for (term, _) in uses {
            if self.nodes[term as usize].state == State::Changed {
                equal.extend(self.settle(term).map(|other| (term, other)));
            }
        }
        Some((gone, kept))
    }

    fn node(&mut self, operands: impl IntoIterator<Item = (Label, u32)>) -> u32 {
        self.nodes.push(Node::default());
        self.operands.push(operands);
        self.classes.push()
    }

    fn add_member(&mut self, term: u32, label: Label, class: u32) {
        if self.members.insert((term, label, class)) {
            self.nodes[class as usize].uses.push((term, label));
            let node = &mut self.nodes[term as usize];
            node.hash = node.hash.wrapping_add(self.distinct.hash((label, class)));
            node.size += 1;
        }
    }

    /// Retires a changed term in favour of an equal one, or lists it as distinct. Comparing costs
    /// the term's size, but hashes hardly ever match unless it is about to be retired.
    fn settle(&mut self, term: u32) -> Option<u32> {
        let Node { hash, size, .. } = self.nodes[term as usize];
        let equal = self.distinct.find(hash, |other| {
            let is_shared = |&(label, operand): &(Label, u32)| {
                self.members
                    .contains(&(other, label, self.classes.find(operand)))
            };
            self.nodes[other as usize].size == size && self.operands.get(term).iter().all(is_shared)
        });
        self.nodes[term as usize].state = if equal.is_some() {
            State::Retired
        } else {
            self.distinct.insert(hash, term);
            State::Distinct
        };
        equal
    }
}
