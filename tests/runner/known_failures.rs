//! Known failures, and the flag that writes them.

use crate::support::{FIRST, SECOND, Tree};

const LIST: &str = "engine.known-failures.toml";

fn failing_first() -> Tree {
    let tree = Tree::toy();
    tree.write("in/toy/first.toy", "wrong\n");
    tree
}

#[test]
fn a_known_failure_is_marked_and_does_not_fail_the_run() {
    let tree = failing_first();
    let run = tree
        .append("engine.toml", "[known-failures]\n'toy/in/f*' = 'not yet'")
        .check("");
    run.has_outcomes("failed passed passed")
        .exits(0)
        .says("not yet")
        .says("(1 known failure)");
    assert_eq!(run.row(FIRST)["knownFailure"], "not yet");
    tree.check("--case second.toy").exits(0);
}

#[test]
fn an_entry_that_is_out_of_date_fails_the_run() {
    for (entry, words) in [
        (FIRST, "now passes toy/in/first.toy"),
        ("toy/in/gone.toy", "matches no case"),
    ] {
        let run = Tree::toy()
            .append(
                "engine.toml",
                &format!("[known-failures]\n'{entry}' = 'why'"),
            )
            .check("");
        run.has_outcomes("passed passed passed")
            .exits(1)
            .says(words);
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
    let tree = Tree::toy();
    tree.write("suites/zoo.toml", "extension = 'toy'")
        .write("invalid/zoo/a.toy", "");
    tree.append(
        "engine.toml",
        "[known-failures]\n'zoo/invalid/a.toy' = 'why'",
    )
    .check("toy")
    .exits(0);
}

#[test]
fn one_flag_writes_the_list_and_keeps_the_reasons_in_it() {
    let tree = failing_first();
    tree.valid("a[1]").write("in/toy/a[1].toy", "wrong");
    tree.check("").exits(1);
    tree.check("--write-known-failures")
        .exits(0)
        .says("wrote 2 known failures");
    tree.check("")
        .exits(0)
        .has_outcomes("failed failed passed passed");

    tree.write(
        LIST,
        "[known-failures]\n'toy/in/*' = 'mine'\n'gone.toy' = 'old'",
    );
    tree.check("--write-known-failures --skip first.toy")
        .exits(0);
    let expected = "format = 1\n\n[known-failures]\n\"toy/in/a[[]1[]].toy\" = \"mine\"\n\"toy/in/first.toy\" = \"mine\"\n";
    assert_eq!(tree.read(LIST), expected);
}

#[test]
fn only_failures_are_written_down() {
    let tree = Tree::toy();
    tree.engine("exit 65")
        .check("--write-known-failures")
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
        .check("")
        .exits(0);
}

#[test]
fn mistakes_are_named_before_the_run() {
    let tree = failing_first();
    tree.engine("touch asked");
    tree.cxtm("check --root . --write-known-failures")
        .exits(2)
        .says("needs --known-failures FILE");
    tree.check("--known-failures typo.toml")
        .exits(2)
        .says("no file typo.toml");
    tree.check("--known-failures nowhere/known.toml --write-known-failures")
        .exits(2)
        .says("nowhere");
    for (list, words) in [
        ("[known-failures]\n'first.toy' = ' '", "has no reason"),
        ("[known_failures]", "known_failures"),
        ("format = 2\nnew = 1", "format 2"),
    ] {
        tree.write(LIST, list)
            .check("")
            .exits(2)
            .says(LIST)
            .says(words);
    }
    assert!(!tree.path("asked").exists());
}

#[test]
fn a_case_without_a_verdict_is_not_excused() {
    let tree = Tree::toy();
    tree.engine("exit 65")
        .write(LIST, "[known-failures]\n'*' = 'unfinished'");
    tree.check("")
        .has_outcomes("failed failed cantTell")
        .exits(1)
        .says("(2 known failures)");
}
