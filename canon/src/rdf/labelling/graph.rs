//! Blank nodes and rows as the two sides of a graph.

use super::partition::Partition;
use super::places;
use crate::tables::{Groups, NONE};

pub(super) struct Graph {
    /// The nodes below this number are blank nodes, and the others are rows.
    pub blanks: u32,
    /// Each node's links. Those of a row are in the order of their positions.
    pub links: Groups<Link>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    /// Where in the row the blank node stands.
    pub position: u32,
    pub node: u32,
}

impl Graph {
    pub(super) fn size(&self) -> usize {
        self.links.len() as usize + self.links.items.len()
    }

    /// What stays connected without the nodes that are alone in their cells, each part sorted by cell.
    pub(super) fn components(&self, partition: &Partition) -> Groups<u32> {
        let nodes = 0..self.links.len();
        let mut is_taken = Vec::from_iter(nodes.clone().map(|node| partition.is_alone(node)));
        let mut components = Groups::default();
        for seed in nodes {
            let start = components.items.len();
            let mut take = |members: &mut Vec<u32>, node: u32| {
                if !std::mem::replace(&mut is_taken[node as usize], true) {
                    members.push(node);
                }
            };
            take(&mut components.items, seed);
            let mut next = start;
            while let Some(&member) = components.items.get(next) {
                for link in self.links.get(member) {
                    take(&mut components.items, link.node);
                }
                next += 1;
            }
            if next > start {
                components.items[start..].sort_unstable_by_key(|&node| partition.cell_of(node));
                components.push([]);
            }
        }
        components
    }

    /// The graph among the members of a component, numbered in their order. `numbers` starts as
    /// all `NONE` and serves every component, since no link leads from one to another.
    pub(super) fn among(&self, members: &[u32], numbers: &mut [u32]) -> Self {
        for (number, &member) in (0..).zip(members) {
            numbers[member as usize] = number;
        }
        let mut links = Groups::with_capacity(members.len(), 2 * members.len());
        for &member in members {
            links.push(self.links.get(member).iter().filter_map(|link| {
                let node = numbers[link.node as usize];
                (node != NONE).then_some(Link { node, ..*link })
            }));
        }
        Self {
            blanks: members.partition_point(|&member| member < self.blanks) as u32,
            links,
        }
    }

    /// The whole graph, spelled out with its nodes in this order. Two orders give the same
    /// certificate exactly if putting one in the place of the other keeps every link.
    pub(super) fn certificate(&self, order: &[u32]) -> Vec<u32> {
        let (places, mut certificate) = (places(order), Vec::with_capacity(self.size()));
        for &row in &order[self.blanks as usize..] {
            for link in self.links.get(row) {
                certificate.extend([link.position, places[link.node as usize]]);
            }
            certificate.push(NONE);
        }
        certificate
    }

    /// The blank nodes that have the same place in two orders.
    pub(super) fn blank_pairs(&self, a: &[u32], b: &[u32]) -> impl Iterator<Item = (u32, u32)> {
        let pairs = a.iter().copied().zip(b.iter().copied());
        pairs.take_while(|&(node, _)| node < self.blanks)
    }

    /// The links of the rows that hold a blank node. All in a cell of a refined partition have as many.
    pub(super) fn size_of_rows(&self, blank: u32) -> usize {
        let rows = self.links.get(blank).iter();
        rows.map(|row| self.links.get(row.node).len()).sum()
    }

    /// Whether two blank nodes can change places with no other blank node moving.
    pub(super) fn are_twins(&self, a: u32, b: u32, partition: &Partition) -> bool {
        let rows_of = |own: u32, other: u32| {
            let mut rows = Vec::from_iter(self.links.get(own).iter().map(|link| {
                let held = self
                    .links
                    .get(link.node)
                    .iter()
                    .map(|held| match held.node {
                        node if node == own => (held.position, NONE),
                        node if node == other => (held.position, NONE - 1),
                        node => (held.position, node),
                    });
                (partition.cell_of(link.node), Vec::from_iter(held))
            }));
            rows.sort_unstable();
            rows
        };
        rows_of(a, b) == rows_of(b, a)
    }
}
