//! Known failures, and the flag that writes them.

use super::toy;
use crate::support::{FIRST, Folder, SECOND};

const LIST: &str = "engine.known-failures.toml";

fn failing_first() -> Folder {
    let tree = toy();
    tree.write("in/toy/first.toy", "wrong\n");
    tree
}

#[test]
fn a_known_failure_is_marked_and_does_not_fail_the_run() {
    let tree = failing_first();
    let run = tree
        .append("engine.toml", "[known-failures]\n'toy/in/f*' = 'not yet'")
        .check_engine("");
    run.has_outcomes("failed passed passed")
        .exits_saying(0, "not yet")
        .says("(1 known failure)");
    assert_eq!(run.row(FIRST)["knownFailure"], "not yet");
    tree.check_engine("--case second.toy").exits(0);
}

#[test]
fn an_entry_that_is_out_of_date_fails_the_run() {
    for (entry, words) in [
        (FIRST, "now passes toy/in/first.toy"),
        ("toy/in/gone.toy", "matches no case"),
    ] {
        let run = toy()
            .append(
                "engine.toml",
                &format!("[known-failures]\n'{entry}' = 'why'"),
            )
            .check_engine("");
        run.has_outcomes("passed passed passed")
            .exits_saying(1, words);
        assert!(
            run.record["runs"][0]["errors"][0]
                .as_str()
                .unwrap()
                .contains(words)
        );
    }
}

#[test]
fn an_entry_for_a_suite_that_is_not_run_is_not_out_of_date() {
    let tree = toy();
    tree.write("suites/zoo.toml", "extension = 'toy'")
        .write("invalid/zoo/a.toy", "");
    tree.append(
        "engine.toml",
        "[known-failures]\n'zoo/invalid/a.toy' = 'why'",
    )
    .check_engine("toy")
    .exits(0);
}

#[test]
fn one_flag_writes_the_list_and_keeps_the_reasons_in_it() {
    let tree = failing_first();
    tree.valid("a[1]").write("in/toy/a[1].toy", "wrong");
    tree.check_engine("").exits(1);
    tree.check_engine("--write-known-failures")
        .exits_saying(0, "wrote 2 known failures");
    tree.check_engine("")
        .exits(0)
        .has_outcomes("failed failed passed passed");

    tree.write(
        LIST,
        "[known-failures]\n'toy/in/*' = 'mine'\n'gone.toy' = 'old'",
    );
    tree.check_engine("--write-known-failures --skip first.toy")
        .exits(0);
    let expected = "format = 1\n\n[known-failures]\n\"toy/in/a[[]1[]].toy\" = \"mine\"\n\"toy/in/first.toy\" = \"mine\"\n";
    assert_eq!(tree.read(LIST), expected);
}

#[test]
fn only_failures_are_written_down() {
    let tree = toy();
    tree.engine("exit 65")
        .check_engine("--write-known-failures")
        .exits(1);
    assert!(tree.read(LIST).contains(SECOND) && !tree.read(LIST).contains("third"));
}

#[test]
fn the_list_can_be_named_by_the_engine_file_or_a_flag() {
    let tree = failing_first();
    tree.write(
        "known.toml",
        include_str!("../formats/known-failures-1.toml"),
    );
    tree.cxtm("check --root . --cmd 'sh engine.sh {}' --known-failures known.toml")
        .exits(0);
    tree.append("engine.toml", "known-failures-file = 'known.toml'")
        .check_engine("")
        .exits(0);
}

#[test]
fn mistakes_are_named_before_the_run() {
    let tree = failing_first();
    tree.engine("touch asked");
    tree.cxtm("check --root . --write-known-failures")
        .exits_saying(2, "needs --known-failures FILE");
    tree.check_engine("--known-failures typo.toml")
        .exits_saying(2, "no file typo.toml");
    tree.check_engine("--known-failures nowhere/known.toml --write-known-failures")
        .exits_saying(2, "nowhere");
    for (list, words) in [
        ("[known-failures]\n'first.toy' = ' '", "has no reason"),
        ("[known_failures]", "known_failures"),
        ("format = 2\nnew = 1", "format 2"),
    ] {
        tree.write(LIST, list)
            .check_engine("")
            .exits_saying(2, LIST)
            .says(words);
    }
    assert!(!tree.path("asked").exists());
}

#[test]
fn a_case_without_a_verdict_is_not_excused() {
    let tree = toy();
    tree.engine("exit 65")
        .write(LIST, "[known-failures]\n'*' = 'unfinished'");
    tree.check_engine("")
        .has_outcomes("failed failed cantTell")
        .exits_saying(1, "(2 known failures)");
}
