//! Checks the suites themselves: that a second implementation gives every baseline, and that the
//! cases catch every fault that it can be given. See `docs/topic-maps/suites.md`.

mod cases;
mod causes;
mod random;
mod second;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use cxtm::canon::Locator;
use rayon::prelude::*;

use cases::{Case, SUITES};
use second::Fault;

const MAPS: u64 = 3000;

static WRITTEN: LazyLock<Vec<Case>> =
    LazyLock::new(|| cases::listed(Path::new(env!("CARGO_MANIFEST_DIR"))));

#[test]
fn second_implementation_gives_every_baseline_and_refuses_every_model_case() {
    assert_agrees_on(&WRITTEN);
}

#[test]
fn second_implementation_agrees_on_fresh_cases() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().canonicalize().unwrap().join("fresh");
    let mut generate = Command::new(env!("CARGO_BIN_EXE_cxtm"));
    let output = generate
        .arg("generate")
        .arg(&root)
        .args(["--seed", "7", "--count", "40"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_agrees_on(&cases::listed(&root));
}

#[test]
fn second_implementation_agrees_on_random_maps() {
    let is_valid = |&seed: &u64| {
        let builder = random::map(seed).unwrap();
        let input = random::input(&builder);
        let base = Locator::new(random::BASE).unwrap();
        let first = builder
            .finish()
            .map(|map| String::from_utf8(map.canonicalize(&base).to_bytes()).unwrap());
        match (first, second::canonicalize(&input, Fault::None)) {
            (Ok(first), Ok(second)) if first == second => true,
            (Err(_), Err(_)) => false,
            (Ok(first), Ok(second)) => panic!(
                "seed {seed}:\n{}",
                similar::TextDiff::from_lines(&first, &second).unified_diff()
            ),
            (first, second) => panic!("seed {seed}: {:?} against {:?}", first.err(), second.err()),
        }
    };
    let valid = (0..MAPS).into_par_iter().filter(is_valid).count() as u64;
    assert!(
        (MAPS / 2..MAPS * 19 / 20).contains(&valid),
        "{valid} of {MAPS} maps are valid, so one side is barely tested"
    );
}

/// Agreement on random maps means something only if they would show a mistake.
#[test]
fn random_maps_show_every_fault() {
    let inputs: Vec<_> = (0..MAPS)
        .into_par_iter()
        .map(|seed| {
            let input = random::input(&random::map(seed).unwrap());
            (second::canonicalize(&input, Fault::None).ok(), input)
        })
        .collect();
    let is_hidden = |&fault: &Fault| {
        inputs
            .iter()
            .all(|(right, input)| second::canonicalize(input, fault).ok() == *right)
    };
    let hidden: Vec<_> = Fault::all().into_par_iter().filter(is_hidden).collect();
    // A random map is one document, so it merges in no other.
    assert_eq!(hidden, [Fault::MergedMapReifierTakenOver]);
}

#[test]
fn one_map_has_one_baseline_in_every_syntax() {
    let mut twins: BTreeMap<&str, Vec<&Case>> = BTreeMap::new();
    for case in WRITTEN
        .iter()
        .filter(|case| case.name.starts_with("same-map-"))
    {
        twins
            .entry(case.name.rsplit_once('.').unwrap().0)
            .or_default()
            .push(case);
    }
    for suite in SUITES {
        assert!(
            twins.values().flatten().any(|case| case.suite == suite),
            "{suite} states no map that another syntax does"
        );
    }
    for (name, twins) in twins {
        assert!(twins.len() > 1, "{name} is in one syntax only");
        for twin in &twins {
            assert_eq!(
                twin.baseline,
                twins[0].baseline,
                "{} and {}",
                twin.id(),
                twins[0].id()
            );
        }
    }
}

/// An engine may read one syntax only, so the most common one must do the whole job by itself.
#[test]
fn agreed_xtm2_cases_alone_catch_every_fault() {
    let missed = missed_by(WRITTEN.iter().filter(|case| case.suite == "xtm2"));
    assert!(missed.is_empty(), "no agreed case catches {missed:?}");
}

#[test]
#[ignore = "needs the public suite, in the folder that CXTM_PUBLIC_SUITE names"]
fn written_suites_catch_more_faults_than_the_public_one() {
    let root = std::env::var_os("CXTM_PUBLIC_SUITE").expect("CXTM_PUBLIC_SUITE is not set");
    let public = cases::public(&Path::new(&root).canonicalize().unwrap());
    assert_agrees_on(&public);

    let all = Fault::all();
    let row = |name: &str, [ours, theirs]: &[Vec<Fault>; 2]| {
        println!(
            "| {name} | {} | {} |",
            all.len() - ours.len(),
            all.len() - theirs.len()
        );
    };
    println!(
        "| Faults caught, of {} | This kit | Public suite |",
        all.len()
    );
    let mut missed_by_all = [all.clone(), all.clone()];
    for suite in SUITES {
        let missed = [&*WRITTEN, &public]
            .map(|cases| missed_by(cases.iter().filter(|case| case.suite == suite)));
        row(&format!("`{suite}`"), &missed);
        for (by_all, by_this) in missed_by_all.iter_mut().zip(missed) {
            by_all.retain(|fault| by_this.contains(fault));
        }
    }
    row("all eight", &missed_by_all);
    let [ours, theirs] = missed_by_all;
    for fault in &theirs {
        println!("the public suite misses {fault}");
    }
    assert!(ours.len() < theirs.len());
}

fn assert_agrees_on(cases: &[Case]) {
    assert!(
        cases.iter().any(|case| case.baseline.is_some())
            && cases.iter().any(|case| case.baseline.is_none())
    );
    let failed: Vec<_> = cases
        .par_iter()
        .filter(|case| !case.passes_with(Fault::None))
        .map(Case::id)
        .collect();
    assert!(
        failed.is_empty(),
        "the second implementation disagrees on {failed:#?}"
    );
    println!("the second implementation agrees on {} cases", cases.len());
}

/// The faults that make no agreed case fail which passes without them.
fn missed_by<'a>(cases: impl Iterator<Item = &'a Case>) -> Vec<Fault> {
    let cases: Vec<_> = cases
        .filter(|case| !case.is_disputed && case.passes_with(Fault::None))
        .collect();
    Fault::all()
        .into_par_iter()
        .filter(|&fault| cases.iter().all(|case| case.passes_with(fault)))
        .collect()
}

/// An older document would earn these suites' rejections for an engine that refuses the new version.
#[test]
fn valid_cases_of_a_new_version_declare_it() {
    for (suite, extension, version) in [("jtm11", "jtm", "\"1.1\""), ("xtm21", "xtm", "\"2.1\"")] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("in").join(suite);
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|it| it == extension) {
                let text = std::fs::read_to_string(&path).unwrap();
                assert!(text.contains(version), "{}", path.display());
            }
        }
    }
}
