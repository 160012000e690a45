//! Outcomes and exit statuses.

use runner::assessment::{Assessment, Qualification, Status};
use runner::record::Problem;

use super::{RIGHT, toy};
use crate::support::{EMPTY_MAP, FIRST, Folder, THIRD};

#[test]
fn a_right_engine_passes_and_the_last_line_has_the_totals() {
    let run = toy().check_engine("");
    run.has_outcomes("passed passed passed").exits(0);
    assert_eq!(run.stdout, "3 passed, 0 failed, 0 cantTell, 0 untested\n");
    assert_eq!(run.stderr, "");
    let digests = &run.row(FIRST)["digests"];
    assert!(digests["output"].is_string() && digests["output"] == digests["baseline"]);
}

#[test]
fn an_input_without_a_baseline_cannot_be_told_and_an_orphan_is_a_warning() {
    let tree = toy();
    tree.remove("in/toy/second.toy");
    let run = tree.check_engine("");
    run.has_outcomes("passed passed").exits(0);
    assert_eq!(run.typed_record().warnings().count(), 1);

    tree.remove("baseline/toy/first.toy.cxtm");
    tree.check_engine("")
        .has_outcomes("cantTell cantTell")
        .has_responses("- rejected")
        .exits(1);
}

#[test]
fn a_row_without_a_file_is_not_dropped() {
    let tree = toy();
    tree.write("suites/toy.csv", "case,kind\ngone.toy,invalid\n");
    tree.check_engine("")
        .has_outcomes("passed passed cantTell passed")
        .has_responses("accepted accepted - rejected")
        .exits(1);
}

#[test]
fn a_disputed_case_keeps_its_outcome_and_does_not_fail_the_run() {
    let tree = toy();
    tree.write("suites/toy.csv", "case,status\nfirst.toy,disputed\n")
        .write("in/toy/first.toy", "other");
    let run = tree.check_engine("");
    run.has_outcomes("failed passed passed")
        .is_qualified_by(Qualification::Disputed(1))
        .exits(0);
    assert_eq!(run.row(FIRST)["disputed"], true);
}

#[test]
fn a_run_that_tests_nothing_is_no_success() {
    let tree = toy();
    for run in [tree.check_engine("--skip '*'"), tree.check("")] {
        run.has_outcomes("untested untested untested").exits(2);
        assert_eq!(
            Assessment::of(&run.typed_record()).status(),
            Status::NothingTested
        );
    }
}

#[test]
fn rejections_count_only_if_a_valid_case_is_accepted() {
    let tree = toy();
    tree.engine("exit 65");
    tree.check_engine("")
        .has_outcomes("failed failed cantTell")
        .has_responses("rejected rejected rejected")
        .exits(1);
    tree.check_engine("--case third.toy")
        .has_outcomes("cantTell")
        .exits(1);
    tree.check_engine("--skip 'toy/in/*'")
        .has_outcomes("untested untested cantTell")
        .exits(1);
}

#[test]
fn a_selection_without_a_valid_case_is_probed_with_one() {
    let tree = toy();
    tree.engine(&format!("basename \"$1\" >>log; {RIGHT}"));
    tree.check_engine("--case third.toy")
        .has_outcomes("passed")
        .exits(0);
    assert_eq!(tree.read("log"), "third.toy\nfirst.toy\n");
}

#[test]
fn a_rejection_has_the_same_verdict_in_any_selection() {
    let tree = toy();
    tree.engine(&format!("grep -q first \"$1\" && exit 65; {RIGHT}"));
    for selection in ["", "--case third.toy", "--case first.toy --case third.toy"] {
        assert_eq!(
            tree.check_engine(selection).row(THIRD)["outcome"],
            "passed",
            "{selection}"
        );
    }
}

#[test]
fn acceptance_in_one_suite_earns_nothing_in_another() {
    let tree = toy();
    tree.write("suites/zoo.toml", "extension = 'toy'")
        .write("invalid/zoo/a.toy", "flawed");
    tree.check_engine("")
        .has_outcomes("passed passed passed cantTell")
        .exits(1);
}

#[test]
fn an_engine_that_cannot_start_fails_the_run_even_if_every_case_is_excused() {
    let tree = toy();
    for engine in [
        "command = 'sh engine.sh {}'\nsetup = 'false'",
        "command = './no-such-adapter {}'",
    ] {
        tree.write(
            "engine.toml",
            format!("{engine}\nknown-failures = {{ '*' = 'all' }}"),
        );
        let run = tree.check_engine("");
        run.has_outcomes("cantTell cantTell cantTell").exits(1);
        assert_eq!(run.problems(), [Problem::NotAsked { cases: 3 }]);
    }
}

#[test]
fn an_engine_that_calls_only_some_cases_unsupported_does_not_pass() {
    let tree = toy();
    let run = tree
        .engine(&format!("grep -q second \"$1\" && exit 69; {RIGHT}"))
        .check_engine("");
    run.has_outcomes("passed untested passed").exits(1);
    assert_eq!(run.problems(), [Problem::PartlyUnsupported { cases: 1 }]);
}

#[test]
fn a_report_that_cannot_be_written_stops_the_run_before_it_starts() {
    let tree = toy();
    tree.engine("touch asked")
        .check_engine("--report json=nowhere/run.json")
        .exits_saying(2, "nowhere");
    assert!(!tree.path("asked").exists());
}

#[test]
fn only_an_output_that_reads_as_a_result_earns_rejections() {
    let declared = format!("<?xml version='1.0'?>\n{EMPTY_MAP}");
    for (output, outcome) in [
        ("", "cantTell"),
        ("rubbish\n", "cantTell"),
        (EMPTY_MAP, "passed"),
        (&EMPTY_MAP.replace('\n', "\r\n"), "passed"),
        (&declared, "passed"),
    ] {
        let tree = toy();
        let baseline = "<topicMap>\n<topic number=\"1\">\n</topic>\n</topicMap>\n";
        tree.write("suites/toy.toml", "extension = 'toy'")
            .write("baseline/toy/first.toy.cxtm", baseline)
            .write("baseline/toy/second.toy.cxtm", baseline);
        tree.write("output", output)
            .engine("grep -q second \"$1\" || exit 65; cat output");
        for selection in ["", "--case third.toy"] {
            assert_eq!(
                tree.check_engine(selection).row(THIRD)["outcome"],
                outcome,
                "{output:?}"
            );
            tree.write("claim.json", tree.read("run.json"));
            tree.cxtm("verify claim.json --root .").exits(0);
        }
    }
}

#[test]
fn an_empty_baseline_is_a_broken_case() {
    let tree = toy();
    tree.write("in/toy/first.toy", "")
        .write("baseline/toy/first.toy.cxtm", "");
    tree.check_engine("")
        .has_outcomes("cantTell passed passed")
        .has_responses("- accepted rejected")
        .exits(1);
}

#[test]
fn a_report_is_not_written_over_an_engine_file_or_its_known_failures() {
    let tree = toy();
    tree.engine("touch asked")
        .write("engine.known-failures.toml", "format = 1");
    for file in ["./engine.toml", "engine.known-failures.toml"] {
        let before = tree.read(file);
        tree.check_engine(&format!("--report csv={file}"))
            .exits_saying(2, file);
        assert_eq!(tree.read(file), before);
    }
    assert!(!tree.path("asked").exists());
}

#[test]
fn the_row_of_a_large_failure_has_the_length_and_the_includes_of_the_whole_input() {
    let input = format!("#{}\n%include <late.sub>\n", " ".repeat(2 << 20));
    let tree = Folder::with(&[
        ("in/ctm/large.ctm", &input),
        ("in/ctm/late.sub", "a ."),
        ("baseline/ctm/large.ctm.cxtm", EMPTY_MAP),
    ]);
    let run = tree.check("");
    let row = run.exits(1).typed_row("ctm/in/large.ctm");
    assert_eq!(row.included["late.sub"], "a .");
    let rest = format!("… and {} more bytes", input.len() - 8192);
    assert!(row.input.ends_with(&rest));
}
