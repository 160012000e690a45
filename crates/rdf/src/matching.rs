//! Pairing the blank nodes of two results that differ, so that as many rows as possible agree.
//!
//! This is a heuristic. It can make an explanation longer than need be, but never an untrue one,
//! since rows are compared in full under whatever pairing it finds.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::form::split_rank;

/// How many rows away from a node its surroundings are looked at.
const REACH: usize = 4;

/// The rows of one side that hold blank nodes.
struct Side<'a> {
    labels: IndexSet<&'a str>,
    /// A hash of all that a row says apart from its blank nodes, and those nodes.
    rows: Vec<(u64, Vec<usize>)>,
    rows_of: Vec<Vec<usize>>,
    /// For each node a hash of its surroundings, from none at all to the widest.
    surroundings: Vec<[u64; REACH + 1]>,
    partners: Vec<Option<usize>>,
}

struct Matcher<'a> {
    sides: [Side<'a>; 2],
    /// The pairs whose neighbours are still to be paired.
    queue: VecDeque<[usize; 2]>,
}

/// The lines that were found, with the labels of their partners among the expected ones. A node
/// without a partner gets a label that no expected node has.
pub(super) fn relabelled(expected: &[&str], found: &[&str]) -> Vec<String> {
    let mut matcher = Matcher {
        sides: [Side::of(expected), Side::of(found)],
        queue: VecDeque::new(),
    };
    matcher.pair_all();
    let [expected, side] = &matcher.sides;
    let mut unused = (1..)
        .map(|it: usize| it.to_string())
        .filter(|it| !expected.labels.contains(it.as_str()));
    let labels = side.partners.iter().map(|partner| match partner {
        Some(partner) => expected.labels[*partner].to_owned(),
        None => unused.next().unwrap_or_default(),
    });
    let labels: HashMap<_, _> = side.labels.iter().copied().zip(labels).collect();
    let relabel = |line: &&str| {
        let parts = parts(line).flat_map(|(text, label)| match label {
            Some(label) => [text, "<blank>", &labels[label], "</blank>"],
            None => [text, "", "", ""],
        });
        parts.collect()
    };
    found.iter().map(relabel).collect()
}

/// Whether every expected solution was found, none more often than expected, and no other.
pub(super) fn is_reduced(expected: &[&str], found: &[&str]) -> bool {
    let mut left = HashMap::<_, usize>::default();
    expected
        .iter()
        .for_each(|&line| *left.entry(split_rank(line)).or_default() += 1);
    let found = relabelled(expected, found);
    let distinct = HashSet::from_iter(&found).len();
    let mut take = |line| {
        let count = left.get_mut(&split_rank(line))?;
        *count = count.checked_sub(1)?;
        Some(())
    };
    found.iter().all(|line| take(line).is_some()) && distinct == left.len()
}

/// The lines that each side has more often than the other.
pub(super) fn surplus<'a>(expected: &[&'a str], found: &[&'a str]) -> [Vec<&'a str>; 2] {
    let sides = [(expected, 1), (found, -1)];
    let mut balance = HashMap::<&str, isize>::default();
    for (lines, sign) in sides {
        for line in lines {
            *balance.entry(line).or_default() += sign;
        }
    }
    sides.map(|(lines, sign)| {
        let mut surplus = Vec::new();
        for &line in lines {
            let count = balance.entry(line).or_default();
            if *count * sign > 0 {
                *count -= sign;
                surplus.push(line);
            }
        }
        surplus
    })
}

/// A line as stretches of other text, each with the label that follows it.
fn parts(line: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    line.split("</blank>")
        .map(|part| match part.rsplit_once("<blank>") {
            Some((text, label)) => (text, Some(label)),
            None => (part, None),
        })
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl<'a> Side<'a> {
    fn of(lines: &[&'a str]) -> Self {
        let mut lines = Vec::from_iter(lines.iter().filter(|line| line.contains("<blank>")));
        // Equal solutions are next to each other, and their number may rightly differ.
        lines.dedup();
        let (mut labels, mut rows) = (IndexSet::new(), Vec::new());
        for line in lines {
            let nodes = parts(line).filter_map(|(_, label)| Some(labels.insert_full(label?).0));
            let nodes = Vec::from_iter(nodes);
            rows.push((
                parts(line).fold(0, |sum, (text, _)| hash((sum, text))),
                nodes,
            ));
        }
        let mut rows_of = vec![Vec::new(); labels.len()];
        for (row, (_, nodes)) in rows.iter().enumerate() {
            nodes.iter().for_each(|&node| rows_of[node].push(row));
        }
        let mut surroundings = vec![[0_u64; REACH + 1]; labels.len()];
        for reach in 1..=REACH {
            for (shape, nodes) in &rows {
                let row = (nodes.iter()).fold(*shape, |sum, &node| {
                    hash((sum, surroundings[node][reach - 1]))
                });
                for (position, &node) in nodes.iter().enumerate() {
                    let sum = &mut surroundings[node][reach];
                    *sum = sum.wrapping_add(hash((row, position)));
                }
            }
        }
        Self {
            partners: vec![None; labels.len()],
            labels,
            rows,
            rows_of,
            surroundings,
        }
    }

    fn unpaired(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.partners.len()).filter(|&node| self.partners[node].is_none())
    }

    /// The unpaired nodes by their surroundings, the first of each last.
    fn alike(&self, reach: usize) -> HashMap<u64, Vec<usize>> {
        let mut groups = HashMap::<_, Vec<_>>::default();
        for node in self.unpaired().rev() {
            groups
                .entry(self.surroundings[node][reach])
                .or_default()
                .push(node);
        }
        groups
    }
}

impl Matcher<'_> {
    /// From the best evidence to the weakest.
    fn pair_all(&mut self) {
        for reach in (1..=REACH).rev() {
            let [ours, theirs] = self.sides.each_ref().map(|side| side.alike(reach));
            for node in Vec::from_iter(self.sides[0].unpaired()) {
                let key = &self.sides[0].surroundings[node][reach];
                if let ([_], Some(&[partner])) =
                    (&ours[key][..], theirs.get(key).map(Vec::as_slice))
                {
                    self.pair([node, partner]);
                }
            }
        }
        self.spread();
        for reach in (1..=REACH).rev() {
            let mut theirs = self.sides[1].alike(reach);
            for node in 0..self.sides[0].partners.len() {
                while self.sides[0].partners[node].is_none()
                    && let Some(partner) = theirs
                        .get_mut(&self.sides[0].surroundings[node][reach])
                        .and_then(Vec::pop)
                {
                    self.pair([node, partner]);
                    self.spread();
                }
            }
        }
        self.pair_within(
            self.sides
                .each_ref()
                .map(|side| Vec::from_iter(0..side.rows.len())),
        );
        self.spread();
        let [ours, theirs] = self
            .sides
            .each_ref()
            .map(|side| Vec::from_iter(side.unpaired()));
        if let ([node], [partner]) = (&ours[..], &theirs[..]) {
            self.pair([*node, *partner]);
        }
    }

    fn pair(&mut self, [ours, theirs]: [usize; 2]) {
        if self.sides[0].partners[ours].is_none() && self.sides[1].partners[theirs].is_none() {
            self.sides[0].partners[ours] = Some(theirs);
            self.sides[1].partners[theirs] = Some(ours);
            self.queue.push_back([ours, theirs]);
        }
    }

    fn spread(&mut self) {
        while let Some(pair) = self.queue.pop_front() {
            let rows = [0, 1].map(|side| std::mem::take(&mut self.sides[side].rows_of[pair[side]]));
            self.pair_within(rows);
        }
    }

    /// Pairs the nodes in rows that would agree, first those whose surroundings agree as well.
    fn pair_within(&mut self, [ours, theirs]: [Vec<usize>; 2]) {
        for reach in (0..=REACH).rev() {
            let mut waiting = HashMap::<_, Vec<_>>::default();
            for &row in theirs.iter().rev() {
                if let Some(key) = self.key(1, row, reach) {
                    waiting.entry(key).or_default().push(row);
                }
            }
            if waiting.is_empty() {
                return;
            }
            for &row in &ours {
                let Some(other) = self
                    .key(0, row, reach)
                    .and_then(|key| waiting.get_mut(&key)?.pop())
                else {
                    continue;
                };
                let nodes = self.sides[0].rows[row]
                    .1
                    .iter()
                    .zip(&self.sides[1].rows[other].1);
                for pair in Vec::from_iter(nodes.map(|(&ours, &theirs)| [ours, theirs])) {
                    self.pair(pair);
                }
            }
        }
    }

    /// What a row looks like from either side. `None` once all its nodes have partners.
    fn key(&self, side: usize, row: usize, reach: usize) -> Option<u64> {
        let (own, (shape, nodes)) = (&self.sides[side], &self.sides[side].rows[row]);
        nodes.iter().find(|&&node| own.partners[node].is_none())?;
        Some(
            nodes
                .iter()
                .fold(*shape, |sum, &node| match own.partners[node] {
                    Some(partner) => hash((sum, true, [node, partner][side] as u64)),
                    None => hash((sum, false, own.surroundings[node][reach])),
                }),
        )
    }
}
