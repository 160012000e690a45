//! `cxtm validate`.

use serde_json::Value;

use super::HEAD;
use crate::support::{Folder, Run};

/// Runs the command in a folder that holds `files`; those in CTM get the usual directives.
fn validate(arguments: &str, files: &[(&str, &str)]) -> Run {
    let folder = Folder::new();
    for (name, body) in files {
        let head = if name.ends_with(".ctm") { HEAD } else { "" };
        folder.write(name, format!("{head}{body}"));
    }
    folder.cxtm(&format!("validate {arguments}"))
}

#[test]
fn each_answer_has_its_exit_status() {
    let mut shown = String::new();
    for (body, status) in [
        ("t isa tmcl:topic-type . x isa t .", 0),
        ("x isa t .", 1),
        (r#"o matches-regexp("\\p{IsKlingon}") ."#, 2),
        ("t has-name(n, 2, 1) .", 3),
        ("x isa", 65),
    ] {
        let run = validate("m.ctm", &[("m.ctm", body)]);
        shown += &format!("=== {body}\n{}\n", run.exits(status).text());
    }
    insta::assert_snapshot!("answers", shown);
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
    validate("data.ltm --schema names.ctm --schema types.jtm", &files).exits(0);
    validate("data.ltm --schema names.ctm", &files).exits(1);
    validate("data.ltm --schema types.jtm", &files).exits(1);
    validate("data.ltm --schema missing.ctm", &files).exits(2);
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
    validate("m.ctm --schema a.ctm --schema b.ctm", &files).exits(0);
}

#[test]
fn an_id_that_is_declared_in_another_file_is_pointed_out() {
    let files = [("m.ctm", "x isa t ."), ("s.ctm", "t isa tmcl:topic-type .")];
    validate("m.ctm --schema s.ctm", &files)
        .exits_saying(1, "t is not the same topic as ^<s.ctm#t>");
}

#[test]
fn json_has_a_field_for_each_part_of_a_finding() {
    let body = "o isa tmcl:occurrence-type; has-datatype(xsd:date) . x o: 1 .";
    let run = validate("m.ctm --json", &[("m.ctm", body)]);
    run.exits(1);
    let expected: Value =
        serde_json::from_str(include_str!("../formats/validation-1.json")).unwrap();
    assert_eq!(
        serde_json::from_str::<Value>(&run.stdout).unwrap(),
        expected
    );
}

#[test]
fn text_from_the_map_cannot_act_on_the_terminal_or_forge_a_line() {
    let run = validate(
        "m.ctm",
        &[("m.ctm", r#"<urn:x:%1B%0A> - "\u001B[2J\nm.ctm is valid" ."#)],
    );
    assert_eq!(run.stdout.lines().count(), 2, "{}", run.stderr);
    assert!(!run.stdout.contains('\x1b'));
}
