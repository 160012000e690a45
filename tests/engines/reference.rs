//! The reference engine gives the same verdicts in process and through each transport.

use serde_json::Value;

use crate::support::{Folder, Run};

const JSON_LINES: &str = "transport = 'json-lines'\ncommand = '{cxtm} serve json-lines'\njobs = 2";
const HTTP: &str = "transport = 'http'\ncommand = '{cxtm} serve http'";
const CANON: &str = "command = '{cxtm} canon --syntax {syntax} {}'";
const VALIDATE: &str = "command = '{cxtm} validate {}'\nsyntaxes = ['tmcl']\n";

const SYNTAXES: [&str; 8] = [
    "ctm", "xtm1", "xtm2", "xtm21", "ltm", "jtm", "jtm11", "tmxml",
];

fn check(suites: &[&str], engine_file: Option<&str>) -> Run {
    let folder = Folder::new();
    let mut line = format!("check --report json=run.json {}", suites.join(" "));
    if let Some(file) = engine_file {
        folder.write("engine.toml", file);
        line += " --engine engine.toml";
    }
    folder.cxtm(&line)
}

#[track_caller]
fn assert_same(suites: &[&str], engine_file: &str, members: &[&str]) {
    let (in_process, outside) = (check(suites, None), check(suites, Some(engine_file)));
    assert!(
        in_process.record["totals"]["passed"].as_u64() > Some(50),
        "{}",
        in_process.text()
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
    let file = JSON_LINES.replace("serve json-lines", "serve json-lines --emits jtm");
    assert_same(&SYNTAXES, &file, &["digests", "duplicatesRemoved"]);
}

#[test]
fn through_an_xtm_dump() {
    let file = HTTP.replace("serve http", "serve http --emits xtm");
    assert_same(&SYNTAXES, &file, &["digests", "duplicatesRemoved"]);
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
    let folder = Folder::new();
    folder.write("suites/json.toml", "model = 'value'\nextension = 'json'");
    folder
        .write("in/json/a.json", r#"{"b": 1.0, "a": []}"#)
        .write("invalid/json/b.json", "{");
    folder.write("same.json", r#"{"a":[],"b":1}"#);
    folder.write(
        "baseline/json/a.json.cxtm",
        folder.cxtm("canon same.json").exits(0).text(),
    );
    folder.check("").has_outcomes("passed passed");
    folder.check_file(JSON_LINES).has_outcomes("passed passed");
    folder.check_file(HTTP).has_outcomes("passed passed");
    folder
        .check("--cmd 'cat {}' --emits json")
        .has_outcomes("passed failed");
}

#[test]
fn serve_speaks_first_and_refuses_a_line_that_is_no_request() {
    let folder = Folder::new();
    folder.write("lines", "\nhello\n");
    let input = std::fs::File::open(folder.path("lines")).unwrap();
    let run = folder.run(folder.command("serve json-lines").stdin(input));
    let handshake: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(handshake["protocol"], 1);
    run.exits_saying(2, "line 2 is not a request");
}
