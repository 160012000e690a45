//! Ordering a connected part whose nodes refinement leaves alike.
//!
//! Each node of one cell is singled out in turn and *followed*: the rest of the part is refined and
//! ordered. The least result wins: first by the trace of the refinement, and then by the certificate.
//! Two equal results show an automorphism. The nodes that automorphisms exchange form an *orbit*,
//! and all give the same result, so only one of them need be followed. The results are remembered,
//! so in a part that is isomorphic to an earlier one, a single node is followed.
//!
//! A search could save time by dropping a node as soon as it falls behind an earlier one. This one
//! does not, since the steps that [`Budget`] counts would then depend on the order of the input.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::mem::take;
use std::rc::Rc;

use super::budget::{Budget, Room};
use super::graph::Graph;
use super::orbits::Orbits;
use super::partition::{Partition, Refiner, Trace, UNFINISHED};
use super::{Error, Labelling, parts, places};

/// With more orbits than this in a cell, [`Strategy::Symmetric`] gives up.
const FEW_ORBITS: usize = 4;

/// Which members of a cell are followed to the end. Both strategies give the same labels.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Strategy {
    /// One of each orbit. This suits a ring, where automorphisms soon account for every member.
    Symmetric,
    /// One of each orbit that has the least trace. Finding that trace takes a look at every member.
    Sifting,
}

pub(super) struct Search {
    strategy: Strategy,
    refiner: Refiner,
    pub budget: Budget,
    /// The parts that have been searched. Each is filed under every result that it gave, since an
    /// isomorphic part may give any of them first. The numbers are its nodes' places in that result.
    known: BTreeMap<Key, (Vec<u32>, Rc<Searched>)>,
}

/// Parts with the same key are isomorphic, and are searched within the same limits.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    room: Room,
    certificate: Vec<u32>,
    cells: Vec<u32>,
}

struct Searched {
    labelling: Labelling,
    /// The most recurring steps that following one member takes.
    most_steps: u64,
}

/// What came of following one member of a cell to the end.
struct Followed {
    member: u32,
    labelling: Labelling,
    /// The recurring steps that it took, which are the same for the whole orbit.
    steps: u64,
}

/// What is known so far of the members of a cell.
struct Tried {
    /// The count of recurring steps before any was followed.
    start: u64,
    orbits: Orbits,
    /// One for each orbit, with the winner first.
    results: BTreeMap<(Trace, Key), Followed>,
}

impl Search {
    pub(super) fn new(part: &Graph, strategy: Strategy, budget: Budget) -> Self {
        Self {
            strategy,
            refiner: Refiner::new(part.links.len() as usize),
            budget,
            known: BTreeMap::new(),
        }
    }

    /// Orders a connected part, whose partition is refined already.
    pub(super) fn order(
        &mut self,
        graph: &Graph,
        mut partition: Partition,
    ) -> Result<Labelling, Error> {
        self.budget.enter(graph.size())?;
        let labelling = match (0..graph.links.len()).any(|node| partition.is_alone(node)) {
            true => self.order_parts(graph, &partition),
            false => self.branch(graph, &mut partition),
        };
        self.budget.leave(graph.size());
        labelling
    }

    /// Orders the nodes within each cell of a refined partition.
    pub(super) fn order_parts(
        &mut self,
        graph: &Graph,
        partition: &Partition,
    ) -> Result<Labelling, Error> {
        self.budget.spend(graph.size())?;
        let components = graph.components(partition);
        parts::order(graph, partition, &components, |part, cells| {
            self.order(part, cells)
        })
    }

    fn branch(&mut self, graph: &Graph, partition: &mut Partition) -> Result<Labelling, Error> {
        let twins = self.settle_twins(graph, partition)?;
        if twins.is_empty() {
            let members = self.candidates(graph, partition)?;
            return self.least(graph, partition, &members);
        }
        self.order_parts(graph, partition).map(|mut labelling| {
            labelling.exchanged.extend(twins);
            labelling
        })
    }

    /// Twins, as in a clique, give the same result in any order. This singles out the members of
    /// each cell that holds only twins, and gives them in pairs.
    fn settle_twins(
        &mut self,
        graph: &Graph,
        partition: &mut Partition,
    ) -> Result<Vec<(u32, u32)>, Error> {
        let mut twins = Vec::new();
        for members in cells_of_blanks(graph, partition) {
            let steps = members.len() * graph.size_of_rows(members[0]);
            self.budget.spend(steps)?;
            let are_twins = |&[a, b]: &[u32; 2]| graph.are_twins(a, b, partition);
            if members.array_windows().all(are_twins) {
                twins.extend(members[1..].iter().map(|&node| (members[0], node)));
            }
        }
        let changed = Vec::from_iter(twins.iter().map(|&(_, node)| partition.single_out(node)));
        let (_, steps) = self.refiner.refine(graph, partition, &changed, usize::MAX);
        self.budget.spend(steps)?;
        Ok(twins)
    }

    /// The nodes that are to be singled out in turn.
    fn candidates(&mut self, graph: &Graph, partition: &Partition) -> Result<Vec<u32>, Error> {
        let mut cells = Vec::from_iter(cells_of_blanks(graph, partition));
        let least = cells.iter().map(|cell| cell.len()).min();
        cells.retain(|cell| Some(cell.len()) == least);
        // The middle one of the smallest cells tends to cut a chain in two.
        let members = cells[cells.len() / 2].to_vec();
        match self.strategy {
            Strategy::Symmetric => Ok(members),
            Strategy::Sifting => self.sift(graph, partition, members),
        }
    }

    /// The members that may have the least trace. Traces mostly differ early, so each round
    /// refines a little further for those that are left.
    fn sift(
        &mut self,
        graph: &Graph,
        partition: &Partition,
        mut members: Vec<u32>,
    ) -> Result<Vec<u32>, Error> {
        // The first round is over every member, so it refines little beside the cost of the copy.
        let mut most_steps = 32 + steps_to_copy(partition) / 16;
        loop {
            // `least` is the best trace so far. A member is kept while its own trace is a prefix of
            // that, so only the length of its trace has to be stored.
            let mut least = vec![UNFINISHED];
            let mut kept: Vec<(u32, usize)> = Vec::new();
            for member in members {
                let (_, trace) = self.single_out(graph, partition, member, most_steps)?;
                if trace < least {
                    let common = trace.iter().zip(&least).take_while(|(a, b)| a == b).count();
                    kept.retain(|&(_, length)| length <= common);
                    least.clone_from(&trace);
                }
                let start = trace.strip_suffix(&[UNFINISHED]).unwrap_or(&trace);
                if least.starts_with(start) {
                    kept.push((member, start.len()));
                }
            }
            members = kept.into_iter().map(|(member, _)| member).collect();
            if members.len() == 1 || least.last() != Some(&UNFINISHED) {
                return Ok(members);
            }
            most_steps *= 4;
        }
    }

    /// The least of the orders that come of singling out one of `members`.
    fn least(
        &mut self,
        graph: &Graph,
        partition: &Partition,
        members: &[u32],
    ) -> Result<Labelling, Error> {
        let mut tried = Tried {
            start: self.budget.recurring(),
            orbits: Orbits::new(graph.blanks),
            results: BTreeMap::new(),
        };
        for &member in members {
            if tried.orbits.start_trying(member)
                && let Some(labelling) = self.follow(graph, partition, member, &mut tried)?
            {
                return Ok(labelling);
            }
        }
        self.conclude(&mut tried)
    }

    /// Follows one member to the end. If that shows the part to be a known one, gives its labelling.
    fn follow(
        &mut self,
        graph: &Graph,
        partition: &Partition,
        member: u32,
        tried: &mut Tried,
    ) -> Result<Option<Labelling>, Error> {
        let before = self.budget.recurring();
        let (refined, trace) = self.single_out(graph, partition, member, usize::MAX)?;
        let followed = Followed {
            member,
            labelling: self.order_parts(graph, &refined)?,
            steps: self.budget.recurring() - before,
        };
        self.note(graph, partition, trace, followed, tried)
    }

    /// Compares a result with those of the known parts, and with those of the other members.
    fn note(
        &mut self,
        graph: &Graph,
        partition: &Partition,
        trace: Trace,
        mut followed: Followed,
        tried: &mut Tried,
    ) -> Result<Option<Labelling>, Error> {
        let order = &followed.labelling.order;
        let key = Key {
            room: self.budget.room(),
            certificate: graph.certificate(order),
            cells: partition.cells().collect(),
        };
        if let Some((places, searched)) = self.known.get(&key) {
            self.budget.round_up(tried.start + searched.most_steps, 0)?;
            let counterpart = |node: u32| order[places[node as usize] as usize];
            return Ok(Some(searched.labelling.clone().renamed(counterpart)));
        }
        let size = trace.len() + key.certificate.len() + key.cells.len() + 2 * order.len();
        match tried.results.entry((trace, key)) {
            Entry::Occupied(same) => {
                let pairs = graph.blank_pairs(order, &same.get().labelling.order);
                tried.orbits.unite(pairs);
            }
            Entry::Vacant(new) => {
                self.budget.remember(size)?;
                tried.orbits.unite(take(&mut followed.labelling.exchanged));
                new.insert(followed);
            }
        }
        if self.strategy == Strategy::Symmetric && tried.results.len() > FEW_ORBITS {
            return Err(Error::WorkLimit);
        }
        Ok(None)
    }

    /// Charges for the worst order of the members, remembers the part, and gives its labelling.
    fn conclude(&mut self, tried: &mut Tried) -> Result<Labelling, Error> {
        let (mut most_steps, mut all_steps) = (0, 0);
        for followed in tried.results.values() {
            most_steps = followed.steps.max(most_steps);
            all_steps += followed.steps * tried.orbits.most_tries(followed.member);
        }
        // In an isomorphic part, any one member is followed and the others are spared.
        let (recurring, once) = (tried.start + most_steps, all_steps - most_steps);
        self.budget.round_up(recurring, once)?;

        let winner = tried.results.values().next().expect("a cell has a member");
        let labelling = Labelling {
            order: winner.labelling.order.clone(),
            exchanged: tried.orbits.pairs(),
        };
        let searched = Rc::new(Searched {
            labelling: labelling.clone(),
            most_steps,
        });
        for ((_, key), followed) in take(&mut tried.results) {
            let places = places(&followed.labelling.order);
            self.known.insert(key, (places, Rc::clone(&searched)));
        }
        Ok(labelling)
    }

    /// A copy of the partition with `node` in a cell of its own, and the trace of refining that.
    fn single_out(
        &mut self,
        graph: &Graph,
        partition: &Partition,
        node: u32,
        most_steps: usize,
    ) -> Result<(Partition, Trace), Error> {
        let mut copy = partition.clone();
        let cell = copy.single_out(node);
        let (trace, steps) = self.refiner.refine(graph, &mut copy, &[cell], most_steps);
        self.budget.spend(steps_to_copy(partition) + steps)?;
        Ok((copy, trace))
    }
}

fn cells_of_blanks<'a>(graph: &Graph, partition: &'a Partition) -> impl Iterator<Item = &'a [u32]> {
    let cells = partition.cells().take_while(|&cell| cell < graph.blanks);
    cells.map(|cell| partition.members(cell))
}

/// Copying is far quicker than following links.
fn steps_to_copy(partition: &Partition) -> usize {
    partition.order.len() / 16
}
