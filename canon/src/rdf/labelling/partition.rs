//! Colour refinement: nodes stay in one cell only while they have the same links into every cell.
//!
//! Of the parts of a cell that has split, all but the largest are used to split others, so a node
//! is looked at only a logarithmic number of times.

use std::collections::VecDeque;
use std::ops::Range;

use super::graph::Graph;

/// The nodes in order, cut into cells. A cell is named by the place at which it starts.
#[derive(Clone)]
pub(super) struct Partition {
    pub order: Vec<u32>,
    /// By node.
    places: Vec<u32>,
    cells: Vec<u32>,
    /// By cell.
    ends: Vec<u32>,
}

/// All that a refinement did, which is the same for nodes that are alike. The least is the best.
pub(super) type Trace = Vec<u32>;
/// Ends the trace of a refinement that was cut short. It is greater than whatever might have followed.
pub(super) const UNFINISHED: u32 = u32::MAX;

/// The state of a refinement. It is kept between them only for its buffers.
pub(super) struct Refiner {
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    /// The links out of one cell, as the node that each leads to and its position.
    links: Vec<(u32, u32)>,
    /// The nodes that they lead to, each with its cell and its share of the links.
    reached: Vec<(u32, u32, Range<usize>)>,
    trace: Trace,
}

impl Partition {
    /// The nodes in the order of their numbers, in cells of these sizes.
    pub(super) fn of_sizes(sizes: impl Iterator<Item = usize>) -> Self {
        let (mut cells, mut ends) = (Vec::new(), Vec::new());
        for size in sizes {
            let (start, end) = (cells.len(), cells.len() + size);
            cells.resize(end, start as u32);
            ends.resize(end, end as u32);
        }
        let order = Vec::from_iter(0..cells.len() as u32);
        Self {
            places: order.clone(),
            order,
            cells,
            ends,
        }
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = u32> {
        let next = |&cell: &u32| self.ends.get(cell as usize).copied();
        std::iter::successors(Some(0), next).take_while(|&cell| (cell as usize) < self.order.len())
    }

    pub(super) fn cell_of(&self, node: u32) -> u32 {
        self.cells[node as usize]
    }

    pub(super) fn members(&self, cell: u32) -> &[u32] {
        &self.order[cell as usize..self.ends[cell as usize] as usize]
    }

    pub(super) fn is_alone(&self, node: u32) -> bool {
        self.members(self.cell_of(node)).len() == 1
    }

    /// Moves a node that is not alone to a new cell, and gives that cell.
    pub(super) fn single_out(&mut self, node: u32) -> u32 {
        self.split_off(self.cell_of(node), [node].into_iter())
    }

    /// Moves some nodes, but not all, to a new cell at the end of theirs, and gives that cell.
    fn split_off(&mut self, cell: u32, nodes: impl ExactSizeIterator<Item = u32>) -> u32 {
        let end = self.ends[cell as usize];
        let new = end - nodes.len() as u32;
        for (place, node) in (new..).zip(nodes) {
            let (from, displaced) = (self.places[node as usize], self.order[place as usize]);
            self.order.swap(from as usize, place as usize);
            self.places[displaced as usize] = from;
            (self.places[node as usize], self.cells[node as usize]) = (place, new);
        }
        (self.ends[cell as usize], self.ends[new as usize]) = (new, end);
        new
    }
}

impl Refiner {
    pub(super) fn new(nodes: usize) -> Self {
        Self {
            queue: VecDeque::new(),
            is_queued: vec![false; nodes],
            links: Vec::new(),
            reached: Vec::new(),
            trace: Vec::new(),
        }
    }

    /// Refines, starting from the cells that have changed, and gives the trace and the steps taken.
    /// Once they come to `most_steps`, the partition is left unfinished.
    pub(super) fn refine(
        &mut self,
        graph: &Graph,
        partition: &mut Partition,
        changed: &[u32],
        most_steps: usize,
    ) -> (Trace, usize) {
        changed.iter().for_each(|&cell| self.enqueue(cell));
        let mut steps = 0;
        while let Some(cell) = self.queue.pop_front() {
            self.is_queued[cell as usize] = false;
            if steps < most_steps {
                steps += self.split_by(cell, graph, partition);
            }
        }
        if steps >= most_steps {
            self.trace.push(UNFINISHED);
        }
        (std::mem::take(&mut self.trace), steps)
    }

    fn enqueue(&mut self, cell: u32) {
        if !std::mem::replace(&mut self.is_queued[cell as usize], true) {
            self.queue.push_back(cell);
        }
    }

    /// Splits every cell whose nodes differ in their links into `splitter`. Each node of
    /// `splitter` and each of its links is a step.
    fn split_by(&mut self, splitter: u32, graph: &Graph, partition: &mut Partition) -> usize {
        let (mut links, mut reached) = (
            std::mem::take(&mut self.links),
            std::mem::take(&mut self.reached),
        );
        let mut steps = 0;
        for &member in partition.members(splitter) {
            let out = graph.links.get(member);
            steps += 1 + out.len();
            let open = out.iter().filter(|link| !partition.is_alone(link.node));
            links.extend(open.map(|link| (link.node, link.position)));
        }
        links.sort_unstable();
        let mut start = 0;
        for share in links.chunk_by(|a, b| a.0 == b.0) {
            let node = share[0].0;
            reached.push((partition.cell_of(node), node, start..start + share.len()));
            start += share.len();
        }
        let positions = |share: &Range<usize>| links[share.clone()].iter().map(|link| link.1);
        reached.sort_unstable_by(|a, b| {
            a.0.cmp(&b.0)
                .then_with(|| positions(&a.2).cmp(positions(&b.2)))
        });

        for in_cell in reached.chunk_by(|a, b| a.0 == b.0) {
            let cell = in_cell[0].0;
            let end = partition.ends[cell as usize];
            for part in in_cell.chunk_by(|a, b| positions(&a.2).eq(positions(&b.2))) {
                self.trace
                    .extend([cell, part.len() as u32, part[0].2.len() as u32]);
                if part.len() < partition.members(cell).len() {
                    partition.split_off(cell, part.iter().map(|reached| reached.1));
                }
            }
            self.enqueue_parts(cell..end, partition);
        }
        links.clear();
        reached.clear();
        (self.links, self.reached) = (links, reached);
        steps
    }

    /// What the largest part would tell follows from the others and the whole, unless the whole is
    /// still waiting its turn.
    fn enqueue_parts(&mut self, whole: Range<u32>, partition: &Partition) {
        let next = |&cell: &u32| Some(partition.ends[cell as usize]).filter(|&end| end < whole.end);
        let parts = std::iter::successors(Some(whole.start), next);
        let largest = parts
            .clone()
            .max_by_key(|&cell| partition.members(cell).len());
        let spared = largest.filter(|_| !self.is_queued[whole.start as usize]);
        for cell in parts.filter(|&cell| Some(cell) != spared) {
            self.enqueue(cell);
        }
    }
}
