//! The limits treat every shuffle of a graph alike, and the strategies agree.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::search::Strategy;
use super::*;
use crate::rdf::tests::{
    GROUND, Row, cubic, rng, shuffle, shuffled, twisted, two_rings, undirected,
};

const STRATEGIES: [Strategy; 2] = [Strategy::Symmetric, Strategy::Sifting];
const PLENTY: u64 = 10_000_000;

/// The steps that a search of the whole graph is charged, and the certificate that it gives.
fn search(rows: &[Row], strategy: Strategy, most_steps: u64) -> Option<(u64, Vec<u32>)> {
    let piece = |&term: &usize| term as u32 | if term < GROUND { BLANK } else { 0 };
    let ranked = |row: &Row| Vec::from_iter([0].into_iter().chain(row.iter().map(piece)));
    let mut rows = Vec::from_iter(rows.iter().map(ranked));
    rows.sort();
    rows.dedup();
    let blanks = rows.iter().flatten().max()? - BLANK + 1;
    let counted = rows.iter().map(|row| (&row[..], 1)).collect();
    let (graph, partition) = refined(blanks as usize, counted);
    let mut search = Search::new(&graph, strategy, Budget::new(most_steps, graph.size()));
    let labelling = search.order_parts(&graph, &partition).ok()?;
    Some((search.budget.steps(), graph.certificate(&labelling.order)))
}

/// Every shuffle is charged the same, is labelled within just that many steps, and not within fewer.
fn assert_charged_alike(rows: &[Row], seeds: impl Iterator<Item = u8>) {
    let [symmetric, sifting] = STRATEGIES.map(|strategy| search(rows, strategy, PLENTY));
    let (_, certificate) = sifting.as_ref().unwrap();
    assert!(symmetric.as_ref().is_none_or(|it| it.1 == *certificate));
    for rows in seeds.map(|seed| shuffled(rows, seed)) {
        for (strategy, expected) in STRATEGIES.into_iter().zip([&symmetric, &sifting]) {
            let steps = expected.as_ref().map_or(PLENTY, |it| it.0);
            assert!(search(&rows, strategy, steps) == *expected);
            assert!(search(&rows, strategy, steps - 1).is_none());
        }
    }
}

#[test]
fn every_shuffle_of_a_hard_graph_meets_the_limit_at_the_same_count() {
    assert_charged_alike(&twisted(&cubic(8, 3), &[0]), 1..=3);
}

#[test]
fn a_cell_with_several_large_orbits_is_charged_alike() {
    assert_charged_alike(&two_rings(30, 4), 1..=3);
}

/// Rings of `copies` nodes, paired at random. In a pair, each node is joined either to the one that
/// is some steps further round the other ring, or to all of that ring. Such graphs have many
/// automorphisms, and refinement tells few of their nodes apart.
fn joined_rings(rings: usize, copies: usize, seed: u8) -> Vec<Row> {
    let (mut rows, mut rng) = (Vec::new(), rng(seed));
    for predicate in [GROUND, GROUND + usize::from(seed % 2)] {
        let mut targets = Vec::from_iter(0..rings);
        shuffle(&mut targets, &mut rng);
        for (ring, target) in targets.into_iter().enumerate() {
            let turn = rng.next_u32() as usize % (copies + 1);
            for (a, b) in (0..copies * copies).map(|it| (it / copies, it % copies)) {
                if turn == copies || b == (a + turn) % copies {
                    rows.push(vec![ring * copies + a, predicate, target * copies + b]);
                }
            }
        }
    }
    rows
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_count_depends_only_on_the_structure(rings in 1..7_usize, copies in 1..5_usize, seed: u8) {
        assert_charged_alike(&joined_rings(rings, copies, seed), [seed].into_iter());
    }

    #[test]
    fn so_it_does_in_cubic_graphs(pairs in 2..9_usize, seed: u8) {
        assert_charged_alike(&undirected(cubic(2 * pairs, seed)), [seed].into_iter());
    }
}
