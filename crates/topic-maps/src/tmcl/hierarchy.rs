//! Subtyping, closed transitively without listing every pair.
//!
//! Types are ranked so that the subtypes of each form a few runs of consecutive ranks: one run in a
//! tree or a chain, however deep. The types on a cycle are subtypes of each other and share a rank.

use std::ops::Range;

use super::Error;

/// How many runs may be copied from subtypes to their supertypes. Only multiple inheritance that
/// is both deep and dense needs more than a few for each type.
const MAX_RUNS: usize = 50_000_000;

const UNSET: u32 = u32::MAX;

pub(super) struct Hierarchy {
    ranks: Vec<u32>,
    /// For each rank, where in `runs` its sorted runs are.
    runs_of: Vec<Range<usize>>,
    runs: Vec<Range<u32>>,
    copied: usize,
}

impl Hierarchy {
    /// `edges` are (supertype, subtype), among topics numbered below `count`.
    pub(super) fn new(count: usize, mut edges: Vec<(u32, u32)>) -> Result<Self, Error> {
        edges.sort_unstable();
        let mut starts = vec![0; count + 1];
        let mut has_supertype = vec![false; count];
        for &(supertype, subtype) in &edges {
            starts[supertype as usize + 1] += 1;
            has_supertype[subtype as usize] = true;
        }
        for topic in 0..count {
            starts[topic + 1] += starts[topic];
        }
        let subtypes = |topic: usize| {
            edges[starts[topic]..starts[topic + 1]]
                .iter()
                .map(|edge| edge.1 as usize)
        };

        let mut hierarchy = Self {
            ranks: vec![UNSET; count],
            runs_of: Vec::new(),
            runs: Vec::new(),
            copied: 0,
        };
        // Tarjan's strongly connected components, which finishes subtypes before their supertypes.
        // Starting at the roots keeps each tree in one run.
        let mut lowest = vec![UNSET; count];
        let (mut open, mut path) = (Vec::new(), Vec::new());
        for root in (0..count)
            .filter(|&topic| !has_supertype[topic])
            .chain(0..count)
        {
            let mut entering = (lowest[root] == UNSET).then_some(root);
            loop {
                if let Some(topic) = entering.take() {
                    lowest[topic] = open.len() as u32;
                    path.push((topic, open.len(), subtypes(topic)));
                    open.push(topic);
                }
                let Some((topic, position, rest)) = path.last_mut() else {
                    break;
                };
                let (topic, position) = (*topic, *position);
                entering = rest.find(|&subtype| lowest[subtype] == UNSET);
                if entering.is_some() {
                    continue;
                }
                path.pop();
                let unranked = subtypes(topic).filter(|&subtype| hierarchy.ranks[subtype] == UNSET);
                lowest[topic] = unranked
                    .map(|subtype| lowest[subtype])
                    .fold(lowest[topic], u32::min);
                if lowest[topic] as usize == position {
                    let cycle = &open[position..];
                    hierarchy.add_rank(cycle, cycle.iter().flat_map(|&member| subtypes(member)))?;
                    open.truncate(position);
                }
            }
        }
        Ok(hierarchy)
    }

    pub(super) fn rank(&self, topic: usize) -> u32 {
        self.ranks[topic]
    }

    /// The ranks of `topic` and of all its subtypes.
    pub(super) fn below(&self, topic: usize) -> &[Range<u32>] {
        &self.runs[self.runs_of[self.ranks[topic] as usize].clone()]
    }

    /// Whether `subtype` is `supertype` or lies below it.
    pub(super) fn is_subtype(&self, subtype: usize, supertype: usize) -> bool {
        let (runs, rank) = (self.below(supertype), self.ranks[subtype]);
        runs.get(runs.partition_point(|run| run.end <= rank))
            .is_some_and(|run| run.start <= rank)
    }

    fn add_rank(
        &mut self,
        members: &[usize],
        subtypes: impl Iterator<Item = usize>,
    ) -> Result<(), Error> {
        let rank = self.runs_of.len() as u32;
        for &member in members {
            self.ranks[member] = rank;
        }
        let mut runs = Vec::new();
        for subtype in subtypes.filter(|&subtype| self.ranks[subtype] != rank) {
            runs.extend_from_slice(self.below(subtype));
            if self.copied + runs.len() > MAX_RUNS {
                return Err(Error(format!(
                    "multiple inheritance among the types is past the limit of {MAX_RUNS} inherited links"
                )));
            }
        }
        self.copied += runs.len();
        runs.sort_unstable_by_key(|run| run.start);
        let start = self.runs.len();
        for run in runs.into_iter().chain(std::iter::once(rank..rank + 1)) {
            match self.runs[start..].last_mut() {
                Some(last) if run.start <= last.end => last.end = last.end.max(run.end),
                _ => self.runs.push(run),
            }
        }
        self.runs_of.push(start..self.runs.len());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const COUNT: usize = 9;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(19756), failure_persistence: None, ..ProptestConfig::with_cases(500) })]

        #[test]
        fn agrees_with_the_transitive_closure(edges in prop::collection::vec((0..COUNT as u32, 0..COUNT as u32), 0..16)) {
            let mut closure: Vec<Vec<bool>> = (0..COUNT).map(|a| (0..COUNT).map(|b| a == b).collect()).collect();
            for _ in 0..COUNT {
                for &(supertype, subtype) in &edges {
                    for below in &mut closure {
                        below[subtype as usize] |= below[supertype as usize];
                    }
                }
            }
            let hierarchy = Hierarchy::new(COUNT, edges).unwrap();
            for (supertype, below) in closure.iter().enumerate() {
                for (subtype, &expected) in below.iter().enumerate() {
                    prop_assert_eq!(hierarchy.is_subtype(subtype, supertype), expected);
                }
            }
        }
    }

    #[test]
    fn a_long_chain_takes_one_run_for_each_type() {
        let hierarchy =
            Hierarchy::new(100_001, (0..100_000).map(|i| (i + 1, i)).collect()).unwrap();
        assert_eq!(hierarchy.runs.len(), 100_001);
        assert!(hierarchy.is_subtype(0, 100_000) && !hierarchy.is_subtype(100_000, 0));
    }
}
