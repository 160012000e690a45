//! N-Triples and N-Quads, which are read on every core and mostly by a short cut.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::Folder;

const SAMPLES: [&str; 2] = [
    include_str!("lines/terms.nq"),
    include_str!("lines/triples.nt"),
];
/// What may change the meaning of a line, wherever it is put.
const INSERTIONS: [&str; 22] = [
    "", " ", "\t", "\n", "\r", "\0", "\u{feff}", "é", ".", "-", "_", ":", "#", "%", "/", "@", "^",
    "\"", "\\", "<", ">", "g",
];

#[test]
fn the_short_cut_agrees_with_oxttl_when_a_character_is_put_anywhere_in_a_line() {
    for line in [
        "_:a <http://b/c#d> \"e\"@en-GB .\n",
        "<a:s> <a:p> \"1\"^^<a:t> _:g .",
    ] {
        for at in 0..=line.len() {
            for insertion in INSERTIONS {
                cxtm::fuzzing::lines([&line[..at], insertion, &line[at..]].concat().as_bytes());
            }
        }
    }
}

#[test]
fn it_agrees_on_the_datatypes_that_need_a_language() {
    for name in ["langString", "dirLangString"] {
        let line =
            format!("<a:s> <a:p> \"x\"^^<http://www.w3.org/1999/02/22-rdf-syntax-ns#{name}> .");
        cxtm::fuzzing::lines(line.as_bytes());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn it_also_agrees_when_a_stretch_of_a_document_is_replaced(
        sample in prop::sample::select(&SAMPLES[..]),
        insertion in prop::sample::select(&INSERTIONS[..]),
        (at, length) in (any::<prop::sample::Index>(), 0..12_usize),
    ) {
        let (before, rest) = sample.as_bytes().split_at(at.index(sample.len()));
        let after = rest.get(length..).unwrap_or_default();
        cxtm::fuzzing::lines(&[before, insertion.as_bytes(), after].concat());
    }
}

#[test]
fn the_first_error_wins_with_any_number_of_threads() {
    let filler = format!("<a:s> <a:p> \"{}\" .\n", "x".repeat(1000)).repeat(1100);
    let deep = format!("<a:s> <a:p> {}\n", "<<( <a:s> <a:p> ".repeat(40));
    // This line is the last of the first thread's share, and its IRI runs on into the next share.
    let unclosed = format!("<a:s> <a:p> <a:{}\n", "x".repeat(1 << 20));
    for (first, second, status, message) in [
        ("oops\n", &*deep, 65, "a.nq:2:1"),
        (&*deep, "oops\n", 2, "limit of 32 levels"),
        (&*unclosed, "oops\n", 65, "Invalid IRI code point"),
    ] {
        let text = ["<a:s> <a:p> <a:o> .\n", first, &filler, second].concat();
        let folder = Folder::with(&[("a.nq", &text)]);
        for threads in ["1", "4"] {
            let mut command = folder.command("canon a.nq");
            let run = folder.run(command.env("RAYON_NUM_THREADS", threads));
            run.fails(status, message);
        }
    }
}
