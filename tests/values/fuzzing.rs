//! What the fuzz targets check, on the suites' files with pieces put in and taken out.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::support::{checkout, files};

const PIECES: &str =
    "|\n|\n\n|\r| |#|//|###|?|&|{{root}}|{{|}}|\"|\\|\\u0000|é|\u{feff}|:|<|>|&#1;|-|1e9|[|]";

fn mutants(folder: &str) -> impl Strategy<Value = Vec<u8>> + use<> {
    let mut seeds = Vec::from_iter(files(&checkout(folder)).map(|it| std::fs::read(it).unwrap()));
    seeds.sort();
    let edit = (
        any::<Index>(),
        0..3usize,
        select(Vec::from_iter(PIECES.split('|'))),
    );
    (select(seeds), prop::collection::vec(edit, 0..4)).prop_map(|(mut text, edits)| {
        for (place, length, piece) in edits {
            let start = place.index(text.len() + 1);
            text.splice(start..text.len().min(start + length), piece.bytes());
        }
        text
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn requests_and_values_keep_their_invariants(
        (request, json, value) in (
            mutants("examples/jsonql/in"),
            mutants("in/jtm"),
            mutants("examples/jsonql/baseline"),
        ),
    ) {
        cxtm::fuzzing::request_file(&request);
        cxtm::fuzzing::json(&json);
        cxtm::fuzzing::value_form(&value);
    }
}
