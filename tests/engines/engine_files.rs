//! Engine files: their keys, their mistakes, `setup` and `teardown`.

use serde_json::json;

use super::toy;
use crate::support::Folder;

const RIGHT: &str = "command = 'sh engine.sh {}'\n";

fn suite() -> Folder {
    let folder = toy();
    folder.script(r#"echo case >>log; right "$1""#);
    folder
}

#[test]
fn the_sample_of_format_1_still_opens() {
    let run = suite().check_file(include_str!("../formats/engine-1.toml"));
    let engine = &run.has_outcomes("passed passed passed").record["engines"][0];
    assert_eq!(engine["name"], "sample");
    assert_eq!(engine["developer"]["name"], "The sample project");
    assert_eq!(engine["rejectStatuses"], json!({ "3": null, "4": "model" }));
    assert_eq!(engine["environment"], json!(["SAMPLE_TOKEN"]));
    assert!(!run.record.to_string().contains("not-for-the-record"));
}

#[test]
fn another_status_is_rejection_only_where_the_file_says_so() {
    let folder = toy();
    folder.script(r#"grep -q sound "$1" && accept"#);
    folder
        .check_file(RIGHT)
        .has_outcomes("passed passed failed");
    folder
        .check_file(&format!("{RIGHT}reject-statuses = [1]"))
        .has_outcomes("passed passed passed");
}

#[test]
fn commands_run_in_the_folder_of_the_file() {
    let folder = suite();
    folder.write("sub dir/e.sh", folder.read("engine.sh"));
    folder.write(
        "sub dir/e.toml",
        "\u{feff}setup = 'test -f {dir}/e.sh'\r\ncommand = 'sh e.sh {}'\r\n",
    );
    folder
        .check("--engine 'sub dir/e.toml'")
        .has_outcomes("passed passed passed");
    assert!(folder.path("sub dir/log").exists());
}

#[test]
fn setup_fixture_cases_and_teardown_come_in_order() {
    let folder = suite();
    folder.write("suites/toy.toml", "extension = 'toy'\nfixture = 'data.txt'");
    folder.write("fixtures/toy/data.txt", "fixture\n");
    let file = r#"
        setup = ["sh -c 'cat $0 >>log' {fixture}", "sh -c 'echo setup >>log; touch $DB'"]
        teardown = "sh -c 'test -f {scratch}/db && echo teardown >>log'"
        env.DB = "{scratch}/db""#;
    folder.check_file(&format!("{RIGHT}{file}")).exits(0);
    assert_eq!(
        folder.read("log"),
        "setup\nfixture\ncase\ncase\ncase\nteardown\n"
    );
}

#[test]
fn a_failed_setup_tells_nothing_and_is_torn_down() {
    let folder = suite();
    let file = "setup = 'cat no-such-dump'\nteardown = 'touch down'";
    let run = folder.check_file(&format!("{RIGHT}{file}"));
    run.has_outcomes("cantTell cantTell cantTell")
        .has_responses("unavailable unavailable unavailable");
    assert!(folder.path("down").exists() && !folder.path("log").exists());
}

#[test]
fn a_fixture_that_is_not_loaded_tells_nothing() {
    let folder = suite();
    folder.write("suites/toy.toml", "extension = 'toy'\nfixture = 'data.txt'");
    folder.write("fixtures/toy/data.txt", "");
    for setup in ["", "setup = 'false {fixture}'"] {
        folder
            .check_file(&format!("{RIGHT}{setup}"))
            .has_outcomes("cantTell cantTell cantTell");
    }
}

#[test]
fn a_mistake_is_named_before_anything_runs() {
    for (file, cause) in [
        ("comand = 'x'", "unknown field `comand`"),
        ("name = 'x'", "neither `command` nor `url`"),
        ("format = 2\nnew = true", "format 2"),
        ("command = 'x {} | y'", "without a shell"),
        ("command = \"x 'y\"", "not closed"),
        (
            "command = 'x {}'\ntransport = 'json-lines'",
            "{} has no value",
        ),
        ("command = 'x'\ntransport = 'in-process'", "unknown variant"),
        ("command = 'x'\nreject-statuses = [0]", "never rejection"),
        ("command = 'x'\ntimeout = -1", "`timeout` must be"),
        ("command = 'x'\n[env]\ntimeout = 5", "expected a string"),
        ("url = 'engine.invalid'", "must start with http"),
    ] {
        toy()
            .check_file(file)
            .exits_saying(2, "engine.toml")
            .says(cause);
    }
}

#[test]
fn engines_in_a_matrix_need_distinct_names() {
    let folder = suite();
    folder
        .write("a.toml", RIGHT)
        .write("b.toml", "command = 'false {}'");
    let run = folder.check("--engine a.toml --engine b.toml");
    assert_eq!(
        (
            &run.record["totals"]["passed"],
            &run.record["totals"]["failed"]
        ),
        (&json!(3), &json!(3))
    );
    folder
        .check("--engine a.toml --engine a.toml")
        .exits_saying(2, "two engines are called a");
}
