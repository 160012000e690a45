//! Labels for blank nodes that depend only on the structure around them.
//!
//! The blank nodes and the rows that hold them are the nodes of a coloured graph. `partition` splits
//! the colours until neighbours tell no more nodes apart, and `search` orders those that are still
//! alike. Every comparison is of whole lists of numbers, and nothing is hashed.
//!
//! The labels are part of the canonical form, so any change to the order of splitting, to the
//! choice of a cell or to what is compared makes a new version of that form.
//!
//! Whether a graph is within the limits also depends only on its structure. `budget` says how.

mod budget;
mod graph;
mod orbits;
mod partition;
mod parts;
mod search;
#[cfg(test)]
mod tests;

use self::budget::{Budget, SIFTING_STEPS, STEPS_PER_ITEM, SYMMETRIC_STEPS};
use self::graph::{Graph, Link};
use self::partition::{Partition, Refiner};
use self::search::{Search, Strategy};
use super::Error;
use super::table::BLANK;
use crate::parallel;
use crate::tables::Groups;

/// The label of each blank node, given the distinct rows that hold any and how often each occurs.
pub(super) fn labels(blanks: usize, rows: Vec<(&[u32], usize)>) -> Result<Vec<u32>, Error> {
    let (graph, partition) = refined(blanks, rows);
    Ok(places(&order(&graph, &partition)?[..blanks]))
}

/// The canonical order of the nodes of a graph, and its symmetries.
#[derive(Clone)]
struct Labelling {
    order: Vec<u32>,
    /// Some automorphism takes one blank node to another exactly if a chain of these pairs joins them.
    exchanged: Vec<(u32, u32)>,
}

impl Labelling {
    fn renamed(mut self, rename: impl Fn(u32) -> u32) -> Self {
        for node in &mut self.order {
            *node = rename(*node);
        }
        for (a, b) in &mut self.exchanged {
            (*a, *b) = (rename(*a), rename(*b));
        }
        self
    }
}

/// The graph of the rows, and its nodes as far as refinement tells them apart.
fn refined(blanks: usize, mut rows: Vec<(&[u32], usize)>) -> (Graph, Partition) {
    // A row's colour is all that it says apart from which blank nodes it holds.
    let compare = |a: &(&[u32], usize), b: &(&[u32], usize)| {
        let masked = |&piece: &u32| piece.min(BLANK);
        let pieces = || a.0[1..].iter().map(masked).cmp(b.0[1..].iter().map(masked));
        (a.0[0], a.1).cmp(&(b.0[0], b.1)).then_with(pieces)
    };
    parallel::sort_by(&mut rows, |a, b| compare(a, b).then_with(|| a.0.cmp(b.0)));
    let links = (blanks as u32..).zip(&rows).flat_map(|(row, (pieces, _))| {
        let held = (0..)
            .zip(&pieces[1..])
            .filter(|(_, piece)| **piece >= BLANK);
        held.flat_map(move |(position, piece)| {
            let (blank, to) = (piece - BLANK, |node| Link { position, node });
            [(row, to(blank)), (blank, to(row))]
        })
    });
    let graph = Graph {
        blanks: blanks as u32,
        links: Groups::collect(blanks + rows.len(), links),
    };
    let colours = rows.chunk_by(|a, b| compare(a, b).is_eq()).map(<[_]>::len);
    let mut partition = Partition::of_sizes([blanks].into_iter().chain(colours));
    let cells = Vec::from_iter(partition.cells());
    Refiner::new(partition.order.len()).refine(&graph, &mut partition, &cells, usize::MAX);
    (graph, partition)
}

/// Searches each part with one strategy, and if that gives up, with the other.
fn order(graph: &Graph, partition: &Partition) -> Result<Vec<u32>, Error> {
    let components = graph.components(partition);
    let mut steps_left = SIFTING_STEPS + STEPS_PER_ITEM * graph.size() as u64;
    let order_part = |part: &Graph, cells: Partition| {
        let search =
            |strategy, steps| Search::new(part, strategy, Budget::new(steps, graph.size()));
        // How soon a search gives up depends on the order of the nodes. So the first one has a
        // fixed share of steps, and what it spends is not taken from any other search.
        let share = SYMMETRIC_STEPS * cells.order.len() as u64 / components.items.len() as u64
            + STEPS_PER_ITEM * part.size() as u64;
        if let Ok(labelling) = search(Strategy::Symmetric, share).order(part, cells.clone()) {
            return Ok(labelling);
        }
        let mut second = search(Strategy::Sifting, steps_left);
        let labelling = second.order(part, cells)?;
        steps_left -= second.budget.steps();
        Ok(labelling)
    };
    Ok(parts::order(graph, partition, &components, order_part)?.order)
}

/// For each number, where it stands in `order`.
pub(super) fn places(order: &[u32]) -> Vec<u32> {
    let mut places = vec![0; order.len()];
    for (place, &number) in (0..).zip(order) {
        places[number as usize] = place;
    }
    places
}
