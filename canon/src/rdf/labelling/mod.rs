//! Labels for blank nodes that depend only on the structure around them.
//!
//! The blank nodes and the rows that hold them are the nodes of a coloured graph. `partition` splits
//! the colours until neighbours tell no more nodes apart, and `search` orders those that are still
//! alike. Every comparison is of whole lists of numbers, and nothing is hashed.
//!
//! The labels are part of the canonical form, so any change to the order of splitting, to the
//! choice of a cell or to what is compared makes a new version of that form.

mod graph;
mod partition;
mod search;

use self::graph::{Graph, Link};
use self::partition::Partition;
use self::search::Search;
use super::Error;
use super::table::BLANK;
use crate::parallel;
use crate::tables::Groups;

/// The label of each blank node, given the distinct rows that hold any and how often each occurs.
pub(super) fn labels(blanks: usize, mut rows: Vec<(&[u32], usize)>) -> Result<Vec<u32>, Error> {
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
    let partition = Partition::of_sizes([blanks].into_iter().chain(colours));
    let order = Search::new(&graph).order(&graph, partition)?;
    Ok(places(&order[..blanks]))
}

/// For each number, where it stands in `order`.
pub(super) fn places(order: &[u32]) -> Vec<u32> {
    let mut places = vec![0; order.len()];
    for (place, &number) in (0..).zip(order) {
        places[number as usize] = place;
    }
    places
}
