//! The reference engine gives the same verdicts in process and through each transport.

use std::process::Stdio;

use serde_json::Value;

use crate::support::{Project, Run};

const JSON_LINES: &str = "transport = 'json-lines'\ncommand = '{cxtm} serve json-lines'\njobs = 2";
const HTTP: &str = "transport = 'http'\ncommand = '{cxtm} serve http'";
const CANON: &str = "command = '{cxtm} canon --syntax {syntax} {}'";
const VALIDATE: &str = "command = '{cxtm} validate {}'\nsyntaxes = ['tmcl']\n";

const SYNTAXES: [&str; 8] = [
    "ctm", "xtm1", "xtm2", "xtm21", "ltm", "jtm", "jtm11", "tmxml",
];

fn check(suites: &[&str], engine_file: Option<&str>) -> Run {
    let project = Project::empty();
    let mut arguments = [&["check", "--report", "json=run.json"], suites].concat();
    if let Some(file) = engine_file {
        project.write("engine.toml", file);
        arguments.extend(["--engine", "engine.toml"]);
    }
    project.cxtm(&arguments)
}

#[track_caller]
fn assert_same(suites: &[&str], engine_file: &str, members: &[&str]) {
    let (in_process, outside) = (check(suites, None), check(suites, Some(engine_file)));
    assert!(
        in_process.record["totals"]["passed"].as_u64() > Some(50),
        "{}",
        in_process.text
    );
    assert_eq!(in_process.rows().len(), outside.rows().len());
    for (expected, found) in in_process.rows().iter().zip(outside.rows()) {
        for member in ["id", "outcome", "response"].iter().chain(members) {
            assert_eq!(expected[member], found[member], "{member} of {found:#}");
        }
    }
}

#[test]
fn through_a_command() {
    assert_same(&SYNTAXES, CANON, &["digests"]);
}

#[test]
fn through_json_lines() {
    assert_same(&[], JSON_LINES, &["digests", "check"]);
}

#[test]
fn through_http() {
    assert_same(&[], HTTP, &["digests", "check"]);
}

#[test]
fn through_a_jtm_dump() {
    let file = JSON_LINES.replace("serve", "serve --emits jtm");
    assert_same(&SYNTAXES, &file, &["digests"]);
}

#[test]
fn through_an_xtm_dump() {
    let file = HTTP.replace("serve", "serve --emits xtm");
    assert_same(&SYNTAXES, &file, &["digests"]);
}

#[test]
fn validate_is_an_adapter_once_its_statuses_are_named() {
    let file = format!("{VALIDATE}check-statuses = {{ violation = 1, schema = 3 }}");
    assert_same(&["tmcl"], &file, &[]);

    let unnamed = check(&["tmcl"], Some(VALIDATE));
    let violations: Vec<_> = unnamed
        .rows()
        .iter()
        .filter(|row| row["reason"] == "violation")
        .collect();
    assert!(!violations.is_empty() && violations.iter().all(|row| row["outcome"] == "failed"));
}

#[test]
fn values_are_the_same_from_json_and_from_the_reference_engine() {
    let project = Project::empty();
    project.write("suites/json.toml", "model = 'value'\nextension = 'json'");
    project
        .write("in/json/a.json", r#"{"b": 1.0, "a": []}"#)
        .write("invalid/json/b.json", "{");
    project.write("same.json", r#"{"a":[],"b":1}"#);
    project.write(
        "baseline/json/a.json.cxtm",
        &project.cxtm(&["canon", "same.json"]).exits(0).text,
    );
    project.check(&[]).has_outcomes("passed passed");
    project.check_file(JSON_LINES).has_outcomes("passed passed");
    project.check_file(HTTP).has_outcomes("passed passed");
    project
        .check(&["--cmd", "cat {}", "--emits", "json"])
        .has_outcomes("passed failed");
}

#[test]
fn serve_speaks_first_and_refuses_a_line_that_is_no_request() {
    let project = Project::empty();
    project.write("lines", "\nhello\n");
    let input = std::fs::File::open(project.path("lines")).unwrap();
    let output = project
        .command(&["serve", "json-lines"])
        .stdin(Stdio::from(input))
        .output()
        .unwrap();
    assert_eq!(
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["protocol"],
        1
    );
    project
        .finish(&output)
        .exits(2)
        .says("line 2 is not a request");
}
