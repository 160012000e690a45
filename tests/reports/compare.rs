//! `cxtm compare`.

use crate::support::{MENDED, Sample, record};

#[test]
fn regressions_fixes_and_added_and_removed_cases_are_listed() {
    let sample = Sample::new();
    sample.check(
        "old.json",
        &format!("toy {MENDED} --case 'toy/in/*' --skip two*"),
    );
    sample.replace("in/toy/three-words.toy", "three", "3");
    sample.check(
        "new.json",
        "toy --engine engine.toml --tag name --tag marks --skip plain.toy",
    );
    let run = sample
        .run("compare old.json new.json")
        .expect(1, "the suite toy has changed");
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn only_a_regression_that_is_not_excused_fails() {
    let sample = Sample::new();
    sample.write("faulty.json", record().to_string());
    sample.check("mended.json", MENDED);
    sample
        .run("compare faulty.json faulty.json")
        .expect(0, "0 regressions, 0 fixed, 0 added, 0 removed");
    sample
        .run("compare faulty.json mended.json")
        .expect(0, "0 regressions, 9 fixed");
    sample.check(
        "excused.json",
        "--engine engine.toml --case known.toy --case disputed.toy",
    );
    sample
        .run("compare mended.json excused.json")
        .expect(0, "Excused regressions");
}

#[test]
fn several_engines_are_paired_by_name() {
    let sample = Sample::new();
    sample.check("both.json", &format!("--engine engine.toml {MENDED}"));
    sample.write("one.json", record().to_string());
    sample
        .run("compare both.json one.json")
        .expect(0, "0 regressions, 0 fixed, 0 added, 14 removed");
}

#[test]
fn runs_with_nothing_in_common_are_not_called_free_of_regressions() {
    let sample = Sample::new();
    sample.check("old.json", &format!("toy {MENDED}"));
    sample.check("new.json", &format!("other {MENDED}"));
    sample
        .run("compare old.json new.json")
        .expect(2, "no engine and case in common");
}
