//! The classes of blank nodes that the automorphisms found so far exchange.

use crate::tables::UnionFind;

pub(super) struct Orbits {
    classes: UnionFind,
    /// By representative.
    sizes: Vec<u32>,
    is_tried: Vec<bool>,
}

impl Orbits {
    pub(super) fn new(blanks: u32) -> Self {
        Self {
            classes: UnionFind::new(blanks as usize),
            sizes: vec![1; blanks as usize],
            is_tried: vec![false; blanks as usize],
        }
    }

    /// False if a node of this one's class has been tried.
    pub(super) fn start_trying(&mut self, node: u32) -> bool {
        !std::mem::replace(&mut self.is_tried[self.classes.find(node) as usize], true)
    }

    pub(super) fn unite(&mut self, pairs: impl IntoIterator<Item = (u32, u32)>) {
        for (a, b) in pairs {
            let (a, b) = (self.classes.find(a), self.classes.find(b));
            if a != b {
                self.is_tried[b as usize] |= self.is_tried[a as usize];
                self.sizes[b as usize] += self.sizes[a as usize];
                self.classes.unite(a, b);
            }
        }
    }

    /// How many nodes of this one's class can have been tried, in whatever order they came.
    ///
    /// The first try finds every automorphism that leaves its node in place. Each later try adds
    /// one that is outside the group found so far. By Lagrange's theorem that group at least
    /// doubles, and the class doubles with it.
    pub(super) fn most_tries(&mut self, node: u32) -> u64 {
        1 + u64::from(self.sizes[self.classes.find(node) as usize].ilog2())
    }

    /// Each node with the representative of its class, unless it is that itself.
    pub(super) fn pairs(&mut self) -> Vec<(u32, u32)> {
        let pairs = (0..self.sizes.len() as u32).map(|node| (node, self.classes.find(node)));
        pairs.filter(|(node, other)| node != other).collect()
    }
}
