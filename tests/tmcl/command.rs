//! `cxtm validate`.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::HEAD;

struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

/// Runs the command in a folder that holds `files`; those in CTM get the usual directives.
fn run(arguments: &str, files: &[(&str, &str)]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    for (name, body) in files {
        let head = if name.ends_with(".ctm") { HEAD } else { "" };
        fs::write(folder.path().join(name), format!("{head}{body}")).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_cxtm"));
    let output = command
        .arg("validate")
        .args(arguments.split(' '))
        .current_dir(&folder)
        .output()
        .unwrap();
    Outcome {
        status: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

#[test]
fn each_answer_has_its_exit_status() {
    for (body, status, words) in [
        ("t isa tmcl:topic-type . x isa t .", 0, "m.ctm is valid"),
        ("x isa t .", 1, "m.ctm is invalid: 1 violation"),
        (
            r#"o matches-regexp("\\p{IsKlingon}") ."#,
            2,
            "cannot be translated",
        ),
        (
            "t has-name(n, 2, 1) .",
            3,
            "constraint: the topic-name-constraint on t, n",
        ),
        ("x isa", 65, "error[syntax]"),
    ] {
        let outcome = run("m.ctm", &[("m.ctm", body)]);
        let said = outcome.stdout + &outcome.stderr;
        assert_eq!(outcome.status, status, "{said}");
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn schemas_in_other_files_and_syntaxes_are_merged_in() {
    let files = [
        ("data.ltm", r#"[x : t = "X"] [t @"urn:x:t"]"#),
        ("names.ctm", "<urn:x:t> has-name(tm:topic-name, 1, 1) ."),
        (
            "types.jtm",
            r#"{"version": "1.1", "item_type": "topic", "subject_identifiers": ["urn:x:t"],
            "instance_of": ["si:http://psi.topicmaps.org/tmcl/topic-type"]}"#,
        ),
    ];
    assert_eq!(
        run("data.ltm --schema names.ctm --schema types.jtm", &files).status,
        0
    );
    assert_eq!(run("data.ltm --schema names.ctm", &files).status, 1);
    assert_eq!(run("data.ltm --schema types.jtm", &files).status, 1);
    assert_eq!(run("data.ltm --schema missing.ctm", &files).status, 2);
}

#[test]
fn two_schemas_may_each_include_the_library() {
    let files = [
        ("m.ctm", r#"x isa <urn:x:t>; - "X" ."#),
        (
            "a.ctm",
            "<urn:x:t> isa tmcl:topic-type; has-name(tm:topic-name, 1, *) .",
        ),
        ("b.ctm", "<urn:x:t> has-name(tm:topic-name, 0, 1) ."),
    ];
    assert_eq!(run("m.ctm --schema a.ctm --schema b.ctm", &files).status, 0);
}

#[test]
fn an_id_that_is_declared_in_another_file_is_pointed_out() {
    let files = [("m.ctm", "x isa t ."), ("s.ctm", "t isa tmcl:topic-type .")];
    let outcome = run("m.ctm --schema s.ctm", &files);
    assert_eq!(outcome.status, 1);
    assert!(
        outcome
            .stderr
            .contains("t is not the same topic as ^<s.ctm#t>"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn json_has_a_field_for_each_part_of_a_finding() {
    let body = "o isa tmcl:occurrence-type; has-datatype(xsd:date) . x o: 1 .";
    let outcome = run("m.ctm --json", &[("m.ctm", body)]);
    assert_eq!(outcome.status, 1);
    let expected: Value =
        serde_json::from_str(include_str!("../formats/validation-1.json")).unwrap();
    assert_eq!(
        serde_json::from_str::<Value>(&outcome.stdout).unwrap(),
        expected
    );
}

#[test]
fn text_from_the_map_cannot_act_on_the_terminal_or_forge_a_line() {
    let outcome = run(
        "m.ctm",
        &[("m.ctm", r#"<urn:x:%1B%0A> - "\u001B[2J\nm.ctm is valid" ."#)],
    );
    assert_eq!(outcome.stdout.lines().count(), 2, "{}", outcome.stderr);
    assert!(!outcome.stdout.contains('\x1b'));
}
