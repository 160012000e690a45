//! The labelling against brute force, and on graphs that refinement cannot split.

use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, RngSeed, TestRng};

use super::*;

/// A number below this is a blank node, and any other an IRI.
pub(super) const GROUND: usize = 1 << 20;
/// Three or four terms; five are a quad whose object is a triple term.
pub(super) type Row = Vec<usize>;

fn term(name: &str) -> Term<'_> {
    match name.parse::<usize>().unwrap() {
        ..GROUND => Term::Blank(name),
        _ => Term::Iri(name),
    }
}

fn try_dataset(rows: &[Row]) -> Result<Vec<u8>, Error> {
    let mut dataset = Dataset::new();
    for row in rows {
        let names = Vec::from_iter(row.iter().map(usize::to_string));
        let at = |position: usize| term(&names[position]);
        let object = match row.len() {
            5 => Term::Triple(Box::new([at(2), at(3), at(4)])),
            _ => at(2),
        };
        dataset.insert(
            &[at(0), at(1), object],
            (row.len() == 4).then(|| at(3)).as_ref(),
        );
    }
    Ok(dataset.canonicalize()?.to_bytes())
}

fn dataset(rows: &[Row]) -> Vec<u8> {
    try_dataset(rows).unwrap()
}

fn solutions(rows: &[Row]) -> Vec<u8> {
    let mut solutions = Solutions::new();
    for row in rows {
        let names = Vec::from_iter(row.iter().map(usize::to_string));
        let terms = names.iter().map(|name| term(name));
        solutions.push(
            &Vec::from_iter(["a", "b", "c", "d", "e"].into_iter().zip(terms)),
            None,
        );
    }
    solutions.canonicalize().unwrap().to_bytes()
}

fn renamed(rows: &[Row], labels: &[usize]) -> Vec<Row> {
    let rename = |&term: &usize| labels.get(term).copied().unwrap_or(term);
    Vec::from_iter(rows.iter().map(|row| row.iter().map(rename).collect()))
}

pub(super) fn shuffle<T>(items: &mut [T], rng: &mut TestRng) {
    (1..items.len()).for_each(|at| items.swap(at, rng.next_u32() as usize % (at + 1)));
}

pub(super) fn rng(seed: u8) -> TestRng {
    TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32])
}

pub(super) fn shuffled(rows: &[Row], seed: u8) -> Vec<Row> {
    let last = rows.iter().flatten().filter(|&&term| term < GROUND).max();
    let (mut labels, mut rng) = (Vec::from_iter(0..=*last.unwrap_or(&0)), rng(seed));
    shuffle(&mut labels, &mut rng);
    let mut rows = renamed(rows, &labels);
    shuffle(&mut rows, &mut rng);
    rows
}

/// The least of the sorted rows under every renaming.
fn brute_force(rows: &[Row], labels: &mut [usize], fixed: usize) -> Vec<Row> {
    if fixed == labels.len() {
        let mut rows = renamed(rows, labels);
        rows.sort();
        return rows;
    }
    let results = (fixed..labels.len()).map(|other| {
        labels.swap(fixed, other);
        let least = brute_force(rows, labels, fixed + 1);
        labels.swap(fixed, other);
        least
    });
    results.min().unwrap()
}

pub(super) fn undirected(edges: impl IntoIterator<Item = (usize, usize)>) -> Vec<Row> {
    let both = |(a, b)| [vec![a, GROUND, b], vec![b, GROUND, a]];
    edges.into_iter().flat_map(both).collect()
}

fn graph_where(size: usize, is_edge: impl Fn(usize, usize) -> bool) -> Vec<Row> {
    let pairs = (0..size).flat_map(|a| (0..a).map(move |b| (a, b)));
    undirected(pairs.filter(|&(a, b)| is_edge(a, b)))
}

fn cycles(sizes: &[usize]) -> Vec<Row> {
    let mut rows = Vec::new();
    for &size in sizes {
        let start = rows.len();
        rows.extend((0..size).map(|at| vec![start + at, GROUND, start + (at + 1) % size]));
    }
    rows
}

/// A cycle with a random matching across it, which gives every node three neighbours.
pub(super) fn cubic(size: usize, seed: u8) -> Vec<(usize, usize)> {
    let mut nodes = Vec::from_iter(0..size);
    shuffle(&mut nodes, &mut rng(seed));
    let across = nodes.chunks(2).map(|pair| (pair[0], pair[1]));
    (0..size)
        .map(|at| (at, (at + 1) % size))
        .chain(across)
        .collect()
}

/// A generalized Petersen graph: spokes join a ring to another, whose links skip ahead by `step`.
pub(super) fn two_rings(size: usize, step: usize) -> Vec<Row> {
    let inner = |at: usize| size + at % size;
    let links = |at| {
        [
            (at, (at + 1) % size),
            (at, inner(at)),
            (inner(at), inner(at + step)),
        ]
    };
    undirected((0..size).flat_map(links))
}

/// The graph of Cai, Fürer and Immerman over a cubic one. Only the parity of `twists` matters.
pub(super) fn twisted(base: &[(usize, usize)], twists: &[usize]) -> Vec<Row> {
    let (mut used, mut edges) = (HashMap::<usize, usize>::new(), Vec::new());
    for (number, &(a, b)) in base.iter().enumerate() {
        let [a, b] = [a, b].map(|node| {
            let side = *used.entry(node).and_modify(|it| *it += 1).or_default();
            for (middle, bits) in [0b000, 0b011, 0b101, 0b110].into_iter().enumerate() {
                edges.push((
                    10 * node + middle,
                    10 * node + 4 + 2 * side + (bits >> side & 1),
                ));
            }
            10 * node + 4 + 2 * side
        });
        let twist = usize::from(twists.contains(&number));
        edges.extend([(a, b + twist), (a + 1, b + 1 - twist)]);
    }
    undirected(edges)
}

/// Each graph keeps its form when it is shuffled, and no two have the same.
fn assert_told_apart(graphs: &[Vec<Row>]) {
    let forms = Vec::from_iter(graphs.iter().map(|rows| dataset(rows)));
    for (number, (rows, form)) in graphs.iter().zip(&forms).enumerate() {
        for seed in 1..=4 {
            assert!(dataset(&shuffled(rows, seed)) == *form, "{number} {seed}");
        }
    }
    assert_eq!(BTreeSet::from_iter(&forms).len(), graphs.len());
}

#[test]
fn the_directed_graphs_on_four_nodes_fall_into_their_218_classes() {
    let arcs = Vec::from_iter(
        (0..16)
            .filter(|n| n / 4 != n % 4)
            .map(|n| vec![n / 4, GROUND, n % 4]),
    );
    let forms = (0..1 << 12).map(|chosen| {
        let rows = (0..12).filter(|bit| chosen >> bit & 1 == 1);
        dataset(&Vec::from_iter(rows.map(|bit| arcs[bit].clone())))
    });
    assert_eq!(BTreeSet::from_iter(forms).len(), 218);
}

#[test]
fn the_graphs_on_five_nodes_fall_into_their_34_classes() {
    let forms = (0..1 << 10).map(|chosen| {
        dataset(&graph_where(5, |a, b| {
            chosen >> (a * (a - 1) / 2 + b) & 1 == 1
        }))
    });
    assert_eq!(BTreeSet::from_iter(forms).len(), 34);
}

fn small_rows() -> impl Strategy<Value = Vec<Row>> {
    let term = prop_oneof![6 => 0..5_usize, 1 => GROUND..GROUND + 2];
    let rows = prop::collection::vec(prop::collection::vec(term, 3..=5), 0..4);
    // Closing the rows under a renaming makes symmetry common.
    (rows, Just(Vec::from_iter(0..5)).prop_shuffle()).prop_map(|(mut rows, labels)| {
        let mut set = BTreeSet::new();
        for _ in 0..6 {
            rows = renamed(&rows, &labels);
            set.extend(rows.clone());
        }
        Vec::from_iter(set)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn forms_are_equal_exactly_if_brute_force_finds_a_renaming(
        rows in small_rows(),
        (row, position, label) in (0..100_usize, 0..3_usize, 0..5_usize),
        seed: u8,
    ) {
        let mut other = shuffled(&rows, seed);
        prop_assert_eq!(dataset(&rows), dataset(&other));
        prop_assert_eq!(solutions(&rows), solutions(&other));
        if let Some(row) = other.get_mut(row % rows.len().max(1)) {
            row[position] = label;
        }
        let least = |rows: &[Row]| brute_force(rows, &mut [0, 1, 2, 3, 4], 0);
        let set = Vec::from_iter(BTreeSet::from_iter(other.clone()));
        prop_assert_eq!(dataset(&rows) == dataset(&other), least(&rows) == least(&set));
        prop_assert_eq!(solutions(&rows) == solutions(&other), least(&rows) == least(&other));
    }
}

#[test]
fn regular_graphs_on_six_nodes_agree_with_brute_force() {
    let (mut by_force, mut by_form) = (HashMap::new(), HashMap::new());
    for seed in 0..60 {
        // Two permutations give every node the same links, so refinement tells nothing.
        let (mut rows, mut rng) = (Vec::new(), rng(seed));
        for predicate in [GROUND, GROUND + usize::from(seed % 2)] {
            let mut targets = Vec::from_iter(0..6);
            shuffle(&mut targets, &mut rng);
            rows.extend((0..6).map(|node| vec![node, predicate, targets[node]]));
        }
        let (least, form) = (
            brute_force(&rows, &mut [0, 1, 2, 3, 4, 5], 0),
            solutions(&rows),
        );
        assert_eq!(form, solutions(&shuffled(&rows, seed)));
        assert_eq!(
            by_force.entry(least).or_insert(seed),
            by_form.entry(form).or_insert(seed)
        );
    }
}

#[test]
fn cycles_of_the_same_total_length_are_told_apart() {
    assert_told_apart(
        &[
            &[12][..],
            &[6, 6],
            &[3, 9],
            &[3, 3, 6],
            &[4, 4, 4],
            &[1, 2, 9],
        ]
        .map(cycles),
    );
}

#[test]
fn strongly_regular_graphs_with_the_same_parameters_are_told_apart() {
    let rook = graph_where(16, |a, b| a / 4 == b / 4 || a % 4 == b % 4);
    let shrikhande = graph_where(16, |a, b| {
        let step = ((a / 4 + 4 - b / 4) % 4, (a % 4 + 4 - b % 4) % 4);
        matches!(step, (0, 1 | 3) | (1 | 3, 0) | (1, 1) | (3, 3))
    });
    // Joining every node of one to every node of the other hides the difference one level down.
    let joined = |left: &[Row], right: &[Row]| {
        let across = graph_where(32, |a, b| a / 16 != b / 16);
        [left, &renamed(right, &Vec::from_iter(16..32)), &across].concat()
    };
    let pairs = [
        joined(&rook, &rook),
        joined(&rook, &shrikhande),
        joined(&shrikhande, &shrikhande),
    ];
    assert_told_apart(&pairs);
    assert_told_apart(&[rook, shrikhande]);
}

#[test]
fn a_twist_that_no_refinement_sees_is_found() {
    let base = cubic(8, 3);
    assert_told_apart(&[twisted(&base, &[]), twisted(&base, &[0])]);
    assert!(dataset(&twisted(&base, &[])) == dataset(&twisted(&base, &[2, 9])));
}

fn checksum(rows: &[Row]) -> u64 {
    let add = |sum: u64, &byte| sum.wrapping_mul(1_000_003).wrapping_add(u64::from(byte));
    dataset(&shuffled(rows, 1)).iter().fold(0, add)
}

/// Stored baselines hold these labels. The checksums are those of the released forms.
#[test]
fn graphs_that_need_a_deep_search_keep_their_released_labels() {
    // The chords of Frucht's graph, which is cubic and has no symmetry.
    let chords = [(0, 7), (1, 11), (2, 10), (3, 5), (4, 9), (6, 8)];
    let frucht = Vec::from_iter((0..12).map(|at| (at, (at + 1) % 12)).chain(chords));
    let graphs = [twisted(&frucht, &[0]), two_rings(30, 4), two_rings(24, 5)];
    let released = [
        9726798968576089901,
        16381054722434411035,
        17285739478290489453,
    ];
    assert_eq!(graphs.map(|rows| checksum(&rows)), released);
}

/// The cells of a Latin square, joined if they share a row, a column or a symbol.
fn latin_square(size: usize, seed: u8) -> Vec<Row> {
    let mut rng = rng(seed);
    let mut square = Vec::from_iter((0..size * size).map(|at| (at / size + at % size) % size));
    for _ in 0..300 {
        // Two rows exchange symbols along a cycle of columns, which keeps the square Latin.
        let [a, b, start] = [(); 3].map(|()| rng.next_u32() as usize % size);
        let (old, mut column) = (square.clone(), start);
        loop {
            square.swap(a * size + column, b * size + column);
            let is_next = |&next: &usize| old[a * size + next] == old[b * size + column];
            column = (0..size).find(is_next).unwrap();
            if column == start {
                break;
            }
        }
        square = Vec::from_iter((0..size * size).map(|at| square[at % size * size + at / size]));
    }
    graph_where(size * size, |a, b| {
        a / size == b / size || a % size == b % size || square[a] == square[b]
    })
}

/// A claim about a case with such a graph must still verify.
#[test]
#[ignore = "it takes some seconds"]
fn graphs_near_the_released_limit_keep_their_labels() {
    let pairs = (0..70).flat_map(|a| (0..a).map(move |b| (a, b)));
    let halves = (70..)
        .zip(pairs)
        .flat_map(|(middle, (a, b))| [(a, middle), (middle, b)]);
    let graphs = [
        undirected(halves),
        graph_where(120, |a, b| a / 2 != b / 2),
        latin_square(10, 1),
        undirected(cubic(24_000, 2)),
    ];
    let released = [
        9540419903236970691,
        5907073778675050977,
        13750520311917693321,
        15879069115324909241,
    ];
    assert_eq!(graphs.map(|rows| checksum(&rows)), released);
}

#[test]
fn symmetric_and_rigid_regular_graphs_keep_their_form() {
    assert_told_apart(&[
        graph_where(30, |_, _| true),
        graph_where(30, |a, b| a % 2 != b % 2),
        graph_where(20, |a, b| a / 2 != b / 2),
        graph_where(64, |a, b| (a ^ b).is_power_of_two()),
        graph_where(29, |a, b| (1..29).any(|root| root * root % 29 == a - b)),
        undirected(cubic(200, 1)),
        undirected(cubic(200, 2)),
        cycles(&[2000]),
        // The output of RDFC-1.0 depends on the labels of this one.
        (0..3)
            .map(|at| vec![at, GROUND, (at + 2) % 3, (at + 1) % 3])
            .collect(),
    ]);
}

#[test]
fn a_dataset_is_a_set_and_solutions_are_a_bag() {
    let (once, twice) = (
        [vec![0, GROUND, 1]],
        [vec![0, GROUND, 1], vec![0, GROUND, 1]],
    );
    assert_eq!(dataset(&once), dataset(&twice));
    assert_ne!(solutions(&once), solutions(&twice));
}

#[test]
fn rows_are_sorted_by_their_bytes_however_long_a_start_they_share() {
    let mut dataset = Dataset::new();
    let mut texts = BTreeSet::new();
    for number in 0..5000 {
        let text = format!("{}{}", "a".repeat(number % 20), ["", "\0", "é"][number % 3]);
        let text = text + &(number / 60).to_string().repeat(number % 7);
        dataset.insert(&[Term::Iri("s"), Term::Iri("p"), Term::Iri(&text)], None);
        texts.insert(text);
    }
    let xml = String::from_utf8(dataset.canonicalize().unwrap().to_bytes()).unwrap();
    let quads = Vec::from_iter(xml.lines().filter(|line| line.starts_with("<quad>")));
    assert!(quads.is_sorted_by(|a, b| a < b));
    assert_eq!(quads.len(), texts.len());
}

#[test]
fn appending_is_like_inserting() {
    let part = |subject, object| {
        let mut dataset = Dataset::new();
        dataset.insert(&[term(subject), term("1048576"), term(object)], None);
        dataset
    };
    let mut whole = part("0", "1");
    whole.append(part("1", "1048577"));
    let rows = [vec![0, GROUND, 1], vec![1, GROUND, GROUND + 1]];
    assert_eq!(whole.canonicalize().unwrap().to_bytes(), dataset(&rows));
}
