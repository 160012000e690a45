//! Parts that hang together only by settled nodes are ordered apart, and then sorted.

use super::graph::Graph;
use super::partition::Partition;
use super::{Error, Labelling};
use crate::tables::{Groups, NONE};

/// A part in its order, with its nodes numbered as in the whole graph.
struct Ordered {
    certificate: Vec<u32>,
    labelling: Labelling,
}

/// Orders the nodes within each cell of a refined partition. `order_part` is given each of the
/// graph's `components` in which some nodes are still alike.
pub(super) fn order(
    graph: &Graph,
    partition: &Partition,
    components: &Groups<u32>,
    mut order_part: impl FnMut(&Graph, Partition) -> Result<Labelling, Error>,
) -> Result<Labelling, Error> {
    let mut numbers = vec![NONE; partition.order.len()];
    let mut parts = Vec::with_capacity(components.len() as usize);
    for component in 0..components.len() {
        let members = components.get(component);
        // The links that are dropped lead to settled nodes, so a node's cell tells them all.
        let part = graph.among(members, &mut numbers);
        let cells = members.chunk_by(|&a, &b| partition.cell_of(a) == partition.cell_of(b));
        let labelling = match cells.clone().count() == members.len() {
            true => as_numbered(members.len()),
            false => order_part(&part, Partition::of_sizes(cells.map(<[_]>::len)))?,
        };
        parts.push(Ordered {
            certificate: match components.len() {
                1 => Vec::new(),
                _ => certificate(&part, &labelling.order, members, partition),
            },
            labelling: labelling.renamed(|node| members[node as usize]),
        });
    }
    Ok(joined(graph, partition, &mut parts))
}

fn as_numbered(nodes: usize) -> Labelling {
    Labelling {
        order: Vec::from_iter(0..nodes as u32),
        exchanged: Vec::new(),
    }
}

/// Two parts have the same certificate exactly if they can change places in the whole graph.
fn certificate(part: &Graph, order: &[u32], members: &[u32], partition: &Partition) -> Vec<u32> {
    let cells = members.iter().map(|&member| partition.cell_of(member));
    cells.chain([NONE]).chain(part.certificate(order)).collect()
}

/// Fills each cell with the nodes of the parts, taking those in the order of their certificates.
fn joined(graph: &Graph, partition: &Partition, parts: &mut [Ordered]) -> Labelling {
    parts.sort_by(|a, b| a.certificate.cmp(&b.certificate));
    let mut exchanged = Vec::new();
    for [part, next] in parts.array_windows() {
        if part.certificate == next.certificate {
            exchanged.extend(graph.blank_pairs(&part.labelling.order, &next.labelling.order));
        }
    }
    let (mut order, mut filled) = (partition.order.clone(), vec![0; partition.order.len()]);
    for Ordered { labelling, .. } in parts {
        exchanged.append(&mut labelling.exchanged);
        for &node in &labelling.order {
            let cell = partition.cell_of(node) as usize;
            order[cell + filled[cell]] = node;
            filled[cell] += 1;
        }
    }
    Labelling { order, exchanged }
}
