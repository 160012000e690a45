//! Ordering the nodes that refinement leaves alike.
//!
//! Parts that hang together only by settled nodes are ordered apart, and then sorted. In a part that
//! does not fall apart, each node of one cell is singled out in turn, and the least result wins.
//! Two equal results show an automorphism, which spares trying the nodes that it exchanges.

use std::cmp::Ordering;

use super::Error;
use super::graph::Graph;
use super::partition::{Partition, Refiner, Trace};
use crate::tables::{NONE, UnionFind};

/// The steps allowed for any graph, and for each of its nodes and links.
const WORK: (u64, u64) = (200_000_000, 200);
/// The same for the nodes and links of the parts that are held at one time.
const MEMORY: (usize, usize) = (8_000_000, 16);
/// How deep parts may lie in one another, which bounds the stack.
const DEEPEST: usize = 400;

pub(super) struct Search {
    refiner: Refiner,
    most_work: u64,
    memory_left: usize,
    depth: usize,
    /// The state of the choices in probes. They change how long a search takes, and never its result.
    chance: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// Gives the order that depends on nothing but the graph.
    Exact,
    /// Tries only one node of each cell, which is often enough to show an automorphism.
    Probe,
}

/// An order of all the nodes, and the graph as it reads in that order.
struct Leaf {
    order: Vec<u32>,
    certificate: Vec<u32>,
}

/// A partition in which one node has been singled out.
struct Candidate {
    partition: Partition,
    /// By [`Mode`], once they have been needed.
    leaves: [Option<Leaf>; 2],
}

impl Search {
    pub(super) fn new(graph: &Graph) -> Self {
        Self {
            refiner: Refiner::new(graph.links.len() as usize),
            most_work: WORK.0 + WORK.1 * graph.size() as u64,
            memory_left: MEMORY
                .0
                .saturating_add(MEMORY.1.saturating_mul(graph.size())),
            depth: 0,
            chance: 0,
        }
    }

    pub(super) fn order(
        mut self,
        graph: &Graph,
        mut colours: Partition,
    ) -> Result<Vec<u32>, Error> {
        let cells = Vec::from_iter(colours.cells());
        self.refiner.refine(graph, &mut colours, &cells, None);
        self.complete(graph, &colours, Mode::Exact)
    }

    /// Orders the nodes within each cell of a refined partition.
    fn complete(
        &mut self,
        graph: &Graph,
        partition: &Partition,
        mode: Mode,
    ) -> Result<Vec<u32>, Error> {
        self.spend(graph.size())?;
        let components = graph.components(partition);
        let mut numbers = vec![NONE; partition.order.len()];
        let mut leaves = Vec::with_capacity(components.len() as usize);
        for members in (0..components.len()).map(|component| components.get(component)) {
            // The links that are dropped lead to settled nodes, so a node's cell tells them all.
            let part = graph.among(members, &mut numbers);
            let cells = members.chunk_by(|&a, &b| partition.cell_of(a) == partition.cell_of(b));
            let mut order =
                self.order_part(&part, Partition::of_sizes(cells.map(<[_]>::len)), mode)?;
            let mut certificate = Vec::new();
            if components.len() > 1 {
                certificate.extend(members.iter().map(|&member| partition.cell_of(member)));
                certificate.push(NONE);
                certificate.extend(part.certificate(&order));
            }
            order
                .iter_mut()
                .for_each(|node| *node = members[*node as usize]);
            leaves.push(Leaf { order, certificate });
        }
        leaves.sort_by(|a, b| a.certificate.cmp(&b.certificate));
        let (mut order, mut filled) = (partition.order.clone(), vec![0; partition.order.len()]);
        for node in leaves.into_iter().flat_map(|leaf| leaf.order) {
            let cell = partition.cell_of(node) as usize;
            order[cell + filled[cell]] = node;
            filled[cell] += 1;
        }
        Ok(order)
    }

    /// Orders a connected part, whose partition is refined already.
    fn order_part(
        &mut self,
        graph: &Graph,
        partition: Partition,
        mode: Mode,
    ) -> Result<Vec<u32>, Error> {
        if partition.cells().count() == partition.order.len() {
            return Ok(partition.order);
        }
        if self.depth == DEEPEST || self.memory_left < graph.size() {
            return Err(Error::WorkLimit);
        }
        (self.depth, self.memory_left) = (self.depth + 1, self.memory_left - graph.size());
        let order = match (0..graph.links.len()).any(|node| partition.is_alone(node)) {
            true => self.complete(graph, &partition, mode),
            false => self.branch(graph, partition, mode),
        };
        (self.depth, self.memory_left) = (self.depth - 1, self.memory_left + graph.size());
        order
    }

    fn branch(
        &mut self,
        graph: &Graph,
        mut partition: Partition,
        mode: Mode,
    ) -> Result<Vec<u32>, Error> {
        let of_blanks = partition.cells().take_while(|&cell| cell < graph.blanks);
        let mut cells = Vec::from_iter(of_blanks);
        // Twins, as in a clique, give the same result in any order.
        let mut chosen = Vec::new();
        for &cell in &cells {
            let (members, work) = (partition.members(cell), &mut self.refiner.work);
            let are_twins = |pair: &[u32]| graph.are_twins(pair[0], pair[1], &partition, work);
            if members.windows(2).all(are_twins) {
                chosen.extend(members[1..].iter().map(|&node| (cell, node)));
            }
        }
        if chosen.is_empty() {
            let size = |&cell: &u32| partition.members(cell).len();
            let least = cells.iter().map(size).min();
            cells.retain(|cell| Some(size(cell)) == least);
            // The middle one of the smallest cells tends to cut a chain in two.
            let cell = cells[cells.len() / 2];
            let members = partition.members(cell);
            match mode {
                Mode::Probe => chosen.push((cell, members[self.pick(members.len())])),
                Mode::Exact => return self.least(graph, &partition, members),
            }
        }
        let split = |(cell, node)| partition.split_off(cell, [node].into_iter());
        let changed = Vec::from_iter(chosen.into_iter().map(split));
        self.refiner.refine(graph, &mut partition, &changed, None);
        self.complete(graph, &partition, mode)
    }

    /// The least of the orders that come of singling out a member of one cell.
    fn least(
        &mut self,
        graph: &Graph,
        partition: &Partition,
        members: &[u32],
    ) -> Result<Vec<u32>, Error> {
        let mut orbits = Orbits::new(graph.blanks as usize);
        let mut best: Option<(Trace, Candidate)> = None;
        for &node in members {
            if !orbits.start_trying(node) {
                continue;
            }
            // Copying is far quicker than following links.
            self.spend(partition.order.len() / 16)?;
            let mut candidate = Candidate {
                partition: partition.clone(),
                leaves: [None, None],
            };
            let cell = (candidate.partition).split_off(partition.cell_of(node), [node].into_iter());
            let rival = best.as_ref().map(|(trace, _)| &trace[..]);
            match (
                self.refiner
                    .refine(graph, &mut candidate.partition, &[cell], rival),
                &mut best,
            ) {
                (Ordering::Greater, _) => {}
                (Ordering::Equal, Some((_, leader))) => {
                    if self.beats(graph, &mut candidate, leader, &mut orbits)? {
                        *leader = candidate;
                    }
                }
                _ => best = Some((self.refiner.trace.clone(), candidate)),
            }
        }
        let (_, mut winner) = best.expect("a cell has a member");
        Ok(self.leaf(graph, &mut winner, Mode::Exact)?.order.clone())
    }

    /// Compares two candidates with the same trace, and notes an automorphism between them.
    fn beats(
        &mut self,
        graph: &Graph,
        candidate: &mut Candidate,
        leader: &mut Candidate,
        orbits: &mut Orbits,
    ) -> Result<bool, Error> {
        let mut is_less = false;
        for mode in [Mode::Probe, Mode::Exact] {
            let (new, old) = (
                self.leaf(graph, candidate, mode)?,
                self.leaf(graph, leader, mode)?,
            );
            if new.certificate == old.certificate {
                let pairs = new.order.iter().zip(&old.order).take(graph.blanks as usize);
                pairs.for_each(|(&a, &b)| orbits.unite(a, b));
                return Ok(false);
            }
            is_less = new.certificate < old.certificate;
        }
        Ok(is_less)
    }

    fn leaf<'a>(
        &mut self,
        graph: &Graph,
        candidate: &'a mut Candidate,
        mode: Mode,
    ) -> Result<&'a Leaf, Error> {
        match &mut candidate.leaves[mode as usize] {
            Some(leaf) => Ok(leaf),
            unknown => {
                let order = self.complete(graph, &candidate.partition, mode)?;
                let certificate = graph.certificate(&order);
                Ok(unknown.insert(Leaf { order, certificate }))
            }
        }
    }

    /// Scattered choices give automorphisms that move many nodes, so that a few of them are enough.
    fn pick(&mut self, choices: usize) -> usize {
        self.chance = (self.chance.wrapping_mul(6_364_136_223_846_793_005)).wrapping_add(1);
        (self.chance >> 33) as usize % choices
    }

    fn spend(&mut self, steps: usize) -> Result<(), Error> {
        self.refiner.work += steps as u64;
        if self.refiner.work > self.most_work {
            return Err(Error::WorkLimit);
        }
        Ok(())
    }
}

/// The classes of blank nodes that known automorphisms exchange.
struct Orbits {
    classes: UnionFind,
    /// By representative.
    is_tried: Vec<bool>,
}

impl Orbits {
    fn new(blanks: usize) -> Self {
        Self {
            classes: UnionFind::new(blanks),
            is_tried: vec![false; blanks],
        }
    }

    /// False if a node of this one's class has been tried.
    fn start_trying(&mut self, node: u32) -> bool {
        !std::mem::replace(&mut self.is_tried[self.classes.find(node) as usize], true)
    }

    fn unite(&mut self, a: u32, b: u32) {
        let (a, b) = (self.classes.find(a), self.classes.find(b));
        self.is_tried[b as usize] |= self.is_tried[a as usize];
        self.classes.unite(a, b);
    }
}
