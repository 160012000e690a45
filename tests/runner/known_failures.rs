//! Known failures, and the flag that writes them.

use runner::assessment::Qualification;
use runner::record::Problem;

use super::{RIGHT, toy};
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
        .is_qualified_by(Qualification::KnownFailures(1))
        .exits(0);
    assert_eq!(run.row(FIRST)["knownFailure"], "not yet");
    tree.check_engine("--case second.toy").exits(0);
}

#[test]
fn an_entry_that_is_out_of_date_fails_the_run() {
    let (case, pattern) = (FIRST.to_owned(), "gone.toy".to_owned());
    for (entry, problem) in [
        (FIRST, Problem::KnownFailurePasses { case }),
        ("gone.toy", Problem::KnownFailureUnmatched { pattern }),
    ] {
        let list = format!("[known-failures]\n'{entry}' = 'why'");
        let run = toy().append("engine.toml", &list).check_engine("");
        run.has_outcomes("passed passed passed").exits(1);
        assert_eq!(run.problems(), [problem]);
        assert_eq!(run.typed_record().runs[0].errors.len(), 1);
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
        .is_qualified_by(Qualification::KnownFailures(2))
        .exits(0);
    tree.check_engine("")
        .exits(0)
        .has_outcomes("failed failed passed passed");

    tree.write(LIST, "[known-failures]\n'toy/in/*' = 'mine'");
    tree.check_engine("--write-known-failures --skip first.toy")
        .exits(0);
    let expected = "[known-failures]\n\"toy/in/a[1].toy\" = \"mine\"\n\"toy/in/first.toy\" = \"mine\"\n\n\
                    [known-failure-kinds]\n\"toy/in/a[1].toy\" = \"wrong-output\"\n";
    assert_eq!(tree.read(LIST), expected);
}

#[test]
fn writing_the_list_changes_only_the_entries_of_cases_that_ran() {
    let before = "# Ours.\n[known-failures]   # Sorted by hand.\n\
                  'zoo/in/a.toy'   =   'another root' # Ticket 1.\n\n\
                  # About both.\n'toy/in/second.toy' = 'mended' # Ticket 2.\n\
                  'toy/in/first.toy' = 'mine'\n\n\
                  [known-failure-kinds]\n'toy/in/first.toy' = 'wrong-output'  # Still.\n# The end.\n";
    let after = before.replace("'toy/in/second.toy' = 'mended' ", "");
    let as_saved: [fn(&str) -> String; 2] = [str::to_owned, |text| {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
    }];
    for save in as_saved {
        let tree = failing_first();
        tree.write(LIST, save(before));
        tree.check_engine("--write-known-failures --case first.toy")
            .exits(0);
        assert_eq!(tree.read(LIST), save(before));
        tree.check_engine("--write-known-failures").exits(0);
        assert_eq!(tree.read(LIST), save(&after));
    }
}

#[test]
fn comments_stay_in_their_place_and_a_glob_that_may_serve_another_root_is_kept() {
    let tree = failing_first();
    tree.write(LIST, "# Our list.");
    tree.check_engine("--write-known-failures").exits(0);
    assert!(tree.read(LIST).starts_with("# Our list.\nformat = 1\n"));

    let list = "[known-failures]\n'toy/in/first.toy' = 'mine'\n# Last.\n'second.toy' = 'mended'\n\n\
                [known-failure-kinds]\n'toy/in/first.toy' = 'wrong-output'\n";
    tree.write(LIST, list)
        .check_engine("--write-known-failures")
        .exits(0);
    assert_eq!(
        tree.read(LIST),
        list.replace("'second.toy' = 'mended'\n", "")
    );

    let list = list.replace("'second.toy'", "'*/in/second.toy'");
    tree.write(LIST, &list)
        .check_engine("--write-known-failures")
        .exits(1);
    assert_eq!(tree.read(LIST), list);
}

#[test]
fn a_list_in_an_inline_table_can_be_written_too() {
    let tree = failing_first();
    tree.write(
        LIST,
        "known-failures = { 'second.toy' = 'mended', 'zoo/in/a' = 'kept' }\n",
    );
    tree.check_engine("--write-known-failures").exits(0);
    assert!(tree.check_engine("").exits(0).row(FIRST)["knownFailure"].is_string());
    assert!(tree.read(LIST).contains("'zoo/in/a' = 'kept'"));
}

#[test]
fn one_list_serves_several_manifests() {
    let tree = Folder::with(&[("engine.toml", "command = 'true'")]);
    for name in ["a", "b"] {
        let manifest = "@prefix mf: <http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#> .
            <> mf:entries (<#t>) .
            <#t> a <http://www.w3.org/ns/rdftest#TestNTriplesNegativeSyntax>; mf:action <t.nt> .";
        tree.write(&format!("{name}/manifest.ttl"), manifest)
            .write(&format!("{name}/t.nt"), name);
    }
    let check = |name, flag| {
        tree.check(&format!(
            "--manifest {name}/manifest.ttl --engine engine.toml {flag}"
        ))
    };
    check("a", "--write-known-failures").exits(0);
    check("b", "--write-known-failures").exits(0);
    for name in ["a", "b"] {
        assert!(check(name, "").exits(0).rows()[0]["knownFailure"].is_string());
    }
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
        .is_qualified_by(Qualification::KnownFailures(2))
        .exits(1);
}

#[test]
fn a_failure_of_another_kind_is_not_the_known_one() {
    let tree = failing_first();
    tree.check_engine("--write-known-failures").exits(0);
    tree.engine(&format!("grep -q wrong \"$1\" && exit 3; {RIGHT}"));
    let run = tree.check_engine("");
    run.exits(1).is_qualified_by(Qualification::Failures(1));
    let [Problem::KnownFailureChanged { case, found, .. }] = &run.problems()[..] else {
        panic!("{}", run.text())
    };
    assert_eq!([case, found], [FIRST, "crashed"]);
    let row = run.typed_row(FIRST);
    assert_eq!((row.exit_status, row.known_failure), (Some(3), None));
    tree.check_engine("--write-known-failures").exits(0);
    assert!(
        tree.read(LIST).contains("status 3 (before: line 1"),
        "{}",
        tree.read(LIST)
    );

    // An entry without a kind allows any failure.
    tree.write(LIST, "[known-failures]\n'first.toy' = 'mine'");
    tree.check_engine("")
        .exits_saying(0, "mine; in this run: crashed");
    tree.append(LIST, "\n[known-failure-kinds]\n'first.toy' = 'odd'");
    tree.check_engine("")
        .exits_saying(2, "must be one of wrong-output");
}

#[test]
fn answers_that_vary_fail_when_repeated_and_can_be_listed_as_flaky() {
    let tree = toy();
    let every_other = "if grep -q first \"$1\"; then mkdir odd || { rmdir odd; exit 65; }; fi";
    tree.engine(&format!("{every_other}; {RIGHT}"));
    let run = tree.check_engine("--repeat 2");
    run.has_outcomes("failed passed passed");
    let row = run.typed_row(FIRST);
    assert_eq!((row.not_deterministic, row.times_asked), (true, 2));
    tree.write("claim.json", tree.read("run.json"));
    tree.cxtm("verify claim.json --root . --engine engine.toml")
        .exits(0);

    tree.check_engine("--repeat 2 --write-known-failures")
        .exits(0);
    assert!(tree.read(LIST).contains("= \"flaky\""));
    for outcome in ["passed", "failed"] {
        let run = tree.check_engine("--write-known-failures");
        assert_eq!(run.exits(0).row(FIRST)["outcome"], outcome);
    }
    tree.check_engine("--report json=claim.json")
        .has_outcomes("passed passed passed");
    // Being listed as flaky does not let a claimed pass fail.
    for status in [1, 0] {
        tree.cxtm("verify claim.json --root . --engine engine.toml")
            .exits(status);
    }
}

#[test]
fn shards_that_run_at_once_keep_each_other_s_entries() {
    let tree = toy();
    // Each shard waits for the other, so that both have read the list before either writes it.
    tree.engine("touch \"met-$(basename \"$1\")\"; until [ -f met-first.toy -a -f met-second.toy ]; do sleep 0.05; done; echo wrong");
    let shards = [1, 2].map(|index| {
        let line = format!("check --root . --engine engine.toml --case '*/in/*' --shard {index}/2 --write-known-failures -q");
        tree.command(&line).spawn().unwrap()
    });
    for mut shard in shards {
        assert!(shard.wait().unwrap().success());
    }
    assert!(tree.read(LIST).contains(FIRST) && tree.read(LIST).contains(SECOND));
}
