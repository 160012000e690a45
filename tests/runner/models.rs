//! Suites of values and of TMCL, through the same runner.

use runner::record::Canonicalizer;

use super::{RIGHT, toy};
use crate::support::Folder;

/// A suite whose engine prints its input as JSON. `rows.json` is blessed before it becomes `output`.
fn values(manifest: &str, list: &str, blessed: &str, output: &str) -> Folder {
    let tree = Folder::new();
    tree.write(
        "suites/q.toml",
        format!("model = 'value'\nextension = 'json'\n{manifest}"),
    );
    tree.write("suites/q.csv", list)
        .engine(RIGHT)
        .append("engine.toml", "emits = 'json'");
    tree.write("in/q/rows.json", blessed)
        .cxtm("bless --root . --engine engine.toml")
        .exits(0);
    tree.write("in/q/rows.json", output);
    tree
}

#[test]
fn the_manifest_or_the_row_says_what_is_compared() {
    let (blessed, output) = (r#"{"data":[1,2],"took":1}"#, r#"{"took":2,"data":[2.0,1]}"#);
    let lenient = "[compare]\npart = '/data'\nunordered = ['/data']";
    for (manifest, list, outcome) in [
        ("", "case", "failed"),
        ("[compare]\npart = '/data'", "case", "failed"),
        (lenient, "case", "passed"),
        (lenient, "case,unordered\nrows.json,-", "failed"),
        (lenient, "case,part\nrows.json,-", "failed"),
        ("", "case,part,unordered\nrows.json,/data,/data", "passed"),
    ] {
        values(manifest, list, blessed, output)
            .check_engine("")
            .has_outcomes(outcome);
    }
}

#[test]
fn a_wrong_value_is_explained_by_its_path() {
    let run = values(
        "",
        "case",
        r#"{"data":[{"name":"a"}]}"#,
        r#"{"data":[{"name":"b"}]}"#,
    )
    .check_engine("");
    run.exits_saying(1, "/data/0/name");
    assert_eq!(
        run.typed_record().engines[0].canonicalizer,
        Canonicalizer::Kit
    );
}

#[test]
fn a_smoke_case_needs_acceptance_and_no_baseline() {
    for (output, outcome) in [
        ("{}", "passed"),
        ("flawed", "failed"),
        ("no JSON", "failed"),
    ] {
        let tree = values(
            "[compare]\npart = '/data'",
            "case,kind\nrows.json,smoke",
            "{}",
            output,
        );
        tree.check_engine("").has_outcomes(outcome);
        assert!(!tree.path("baseline").exists());
    }
}

#[test]
fn cases_can_share_a_criterion_and_a_suite_can_name_its_own_checks() {
    let tree = toy();
    tree.append("suites/toy.toml", "checks = ['Denied']");
    tree.write(
        "suites/toy.csv",
        "case,criterion,reason\nfirst.toy,c\nsecond.toy,c\nthird.toy,,denied",
    );
    for (check, outcomes) in [
        ("DENIED", "passed passed passed"),
        ("syntax", "passed passed failed"),
    ] {
        let run = tree
            .append(
                "engine.toml",
                &format!("check-statuses = {{ {check} = 65 }}"),
            )
            .check_engine("");
        assert_eq!(
            run.has_outcomes(outcomes).column("criterion"),
            ["c", "c", ""]
        );
        assert_eq!(run.record["suites"][0]["criteria"]["c"], 2);
        tree.engine(RIGHT);
    }
}

fn with_fixtures(list: &str) -> Folder {
    let tree = toy();
    tree.append("suites/toy.toml", "fixture = 'full'")
        .write("suites/toy.csv", list);
    tree.write("fixtures/toy/full", "full\n")
        .write("fixtures/toy/bare", "bare\n");
    tree.engine(&format!(
        "echo '(' >>log; sleep 0.1; echo \"$(basename \"$1\"))\" >>log; {RIGHT}"
    ));
    tree.append("engine.toml", "setup = \"sh -c 'cat $0 >>log' {fixture}\"");
    tree
}

#[test]
fn a_case_that_changes_data_gets_a_fresh_load_and_runs_alone() {
    let tree =
        with_fixtures("case,mutates,fixture\nfirst.toy,yes\nsecond.toy,yes\nfourth.toy,,bare");
    tree.valid("fourth").check_engine("--jobs 4").exits(0);
    let log = tree.read("log").replace('\n', " ");
    let changing = log
        .strip_prefix("bare ( fourth.toy) full ( third.toy) ")
        .expect(&log);
    let (first, second) = ("full ( first.toy) ", "full ( second.toy) ");
    assert!(
        [[first, second].concat(), [second, first].concat()].contains(&changing.to_owned()),
        "{log}"
    );
}

#[test]
fn a_probe_gets_its_fixture_too() {
    let tree = with_fixtures("case,fixture\nfirst.toy,bare");
    tree.check_engine("--case third.toy").exits(0);
    assert_eq!(
        tree.read("log").replace('\n', " "),
        "full ( third.toy) bare ( first.toy) "
    );
}

#[test]
fn a_fixture_that_is_missing_or_fails_to_load_tells_nothing() {
    let tree = with_fixtures("case,fixture\nfirst.toy,gone\nsecond.toy,bare");
    tree.check_engine("")
        .has_outcomes("cantTell passed passed")
        .has_responses("- accepted rejected");
    tree.engine(RIGHT)
        .append("engine.toml", "setup = 'grep -q bare {fixture}'");
    tree.check_engine("")
        .has_outcomes("cantTell passed cantTell")
        .has_responses("- accepted unavailable")
        .exits(1);
}

#[test]
fn tmcl_tells_a_violation_a_bad_schema_and_an_unreadable_document_apart() {
    let tree = Folder::new();
    tree.write("tmcl/level-1/valid/a.ctm", "0")
        .engine("exit $(cat \"$1\")");
    tree.append(
        "engine.toml",
        "check-statuses = { violation = 1, schema = 3 }",
    );
    for (status, outcomes) in [
        ("1", "passed passed failed"),
        ("3", "passed failed passed"),
        ("65", "passed failed failed"),
        ("0", "passed failed failed"),
    ] {
        tree.write("tmcl/level-1/invalid/b.ctm", status)
            .write("tmcl/level-1/bad-schema/c.xtm", status);
        let run = tree.check_engine("");
        assert_eq!(
            run.has_outcomes(outcomes).column("id"),
            ["tmcl/in/a.ctm", "tmcl/invalid/b.ctm", "tmcl/invalid/c.xtm"]
        );
    }
}
