//! `cxtm compare`.

use runner::audit::Changes;
use runner::record::Record;

use super::{MENDED, record, sample};
use crate::support::Folder;

/// Asserts the status of `cxtm compare OLD NEW [--allow-missing]`, and the kinds of change found.
#[track_caller]
fn compare(folder: &Folder, arguments: &str, status: i32, expected: &[(&str, usize)]) {
    folder.cxtm(&format!("compare {arguments}")).exits(status);
    let words = Vec::from_iter(arguments.split(' '));
    let [old, new] = [words[0], words[1]].map(|name| Record::load(&folder.path(name)).unwrap());
    let changes = Changes::between(&old, &new, words.contains(&"--allow-missing"));
    let mut found = vec![
        ("regressions", changes.regressions.len()),
        ("vanished", changes.vanished.len()),
        ("excused", changes.excused.len()),
        ("fixes", changes.fixes.len()),
        ("added", changes.added.len()),
        ("removed", changes.removed.len()),
    ];
    found.retain(|&(_, count)| count > 0);
    assert_eq!(found, expected);
}

#[test]
fn regressions_fixes_and_added_and_removed_cases_are_listed() {
    let folder = sample();
    folder.save_run(
        "old.json",
        &format!("toy {MENDED} --case 'toy/in/*' --skip two*"),
    );
    folder.replace("in/toy/three-words.toy", "three", "3");
    folder.save_run(
        "new.json",
        "toy --engine engine.toml --tag name --tag marks --skip plain.toy",
    );
    let run = folder.cxtm("compare old.json new.json");
    run.exits_saying(1, "the suite toy has changed");
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn only_a_regression_that_is_not_excused_fails() {
    let folder = sample();
    folder.write("faulty.json", record().to_string());
    folder.save_run("mended.json", MENDED);
    compare(&folder, "faulty.json faulty.json", 0, &[]);
    compare(&folder, "faulty.json mended.json", 0, &[("fixes", 9)]);
    folder.save_run(
        "excused.json",
        "--engine engine.toml --case known.toy --case disputed.toy",
    );
    folder
        .cxtm("compare mended.json excused.json --allow-missing")
        .exits_saying(0, "Regressions that are known failures or disputed");
}

#[test]
fn several_engines_are_paired_by_name() {
    let folder = sample();
    folder.save_run("both.json", &format!("--engine engine.toml {MENDED}"));
    folder.write("one.json", record().to_string());
    compare(
        &folder,
        "both.json one.json --allow-missing",
        0,
        &[("removed", 14)],
    );
}

#[test]
fn runs_with_nothing_in_common_are_not_called_free_of_regressions() {
    let folder = sample();
    folder.save_run("old.json", &format!("toy {MENDED}"));
    folder.save_run("new.json", &format!("other {MENDED}"));
    folder
        .cxtm("compare old.json new.json")
        .exits_saying(2, "no engine and case in common");
}

#[test]
fn a_pass_that_vanishes_is_a_regression_unless_the_suite_dropped_its_case() {
    let folder = sample();
    folder.save_run("old.json", &format!("toy {MENDED}"));
    folder.save_run("shard.json", &format!("toy {MENDED} --shard 1/2"));
    folder
        .cxtm("compare old.json shard.json")
        .exits_saying(1, "passed -> missing");
    compare(
        &folder,
        "old.json shard.json --allow-missing",
        0,
        &[("removed", 6)],
    );

    folder.remove("invalid/toy/crash.toy");
    folder.write("suites/toy.csv", "case\n");
    folder.save_run("new.json", &format!("toy {MENDED}"));
    compare(&folder, "old.json new.json", 0, &[("removed", 1)]);
    folder.save_run("shard.json", &format!("toy {MENDED} --shard 1/2"));
    folder.cxtm("compare old.json shard.json").exits(1);
}

#[test]
fn a_record_can_come_from_standard_input() {
    let folder = sample();
    folder.write("old.json", record().to_string());
    for (line, status, words) in [
        ("compare old.json -", 0, "14 unchanged"),
        ("verify - --root .", 0, "is consistent"),
        ("report - --report markdown=-", 0, "4 passed"),
        (
            "check --root . --engine engine.toml --failed-in -",
            1,
            "0 passed, 8 failed",
        ),
        ("compare - -", 2, "only one record"),
    ] {
        let record = std::fs::File::open(folder.path("old.json")).unwrap();
        folder
            .run(folder.command(line).stdin(record))
            .exits_saying(status, words);
    }
}
