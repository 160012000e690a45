//! The presets for YAML and JSON Schema, on small model-written suites in their layouts.

use serde_json::json;

use crate::support::{Folder, checkout};

const YAML: &str = "--preset yaml --root yaml";

fn sample() -> Folder {
    let folder = Folder::new();
    folder.copy("tests/formats/built-in-presets-1", "");
    folder
}

#[test]
fn a_claim_on_a_preset_that_has_changed_since_still_holds() {
    for (preset, engine) in [("yaml", "sh yaml.sh"), ("json-schema", "true")] {
        let line =
            format!("verify {preset}.json --preset {preset} --root {preset} --cmd '{engine}'");
        sample().cxtm(&line).exits_saying(0, "The claim holds");
    }
}

#[test]
fn line_ends_in_yaml_events_do_not_matter() {
    let suite = sample();
    let events = suite.read("yaml/AAAA/test.event");
    let with_crlf = events.replace('\n', "\r\n");
    let wrong = events.replace(":b", ":c");
    suite.replace("yaml.sh", "yaml/AAAA/test.event", "answer");
    for (expected, answer, outcomes) in [
        (&events, &with_crlf, "passed passed"),
        (&with_crlf, &events, "passed passed"),
        (&with_crlf, &wrong, "failed passed"),
    ] {
        suite.write("yaml/AAAA/test.event", expected);
        suite.write("answer", answer);
        let line = format!("check {YAML} --cmd 'sh yaml.sh' --report json=run.json");
        suite.cxtm(&line).has_outcomes(outcomes);
    }
}

#[test]
fn yaml_cases_have_the_suites_tags_and_those_that_their_events_show() {
    let suite = sample();
    // A checkout on Windows has such a file in place of a link.
    suite.write("yaml/tags/edge/AAAA", "../../AAAA");
    #[cfg(unix)]
    std::os::unix::fs::symlink("../../BBBB", suite.path("yaml/tags/edge/BBBB")).unwrap();
    let run = suite.cxtm(&format!(
        "check {YAML} --cmd 'sh yaml.sh' --report json=run.json"
    ));
    let tags = json!(["mapping", "sequence", "flow", "anchor", "edge"]);
    assert_eq!(run.row("yaml/in/AAAA")["tags"], tags);
    #[cfg(unix)]
    assert_eq!(
        run.row("yaml/invalid/BBBB")["tags"],
        json!(["sequence", "flow", "edge", "error"])
    );
    run.exits(0);
}

#[test]
fn one_validator_passes_both_the_required_and_the_optional_tests_of_a_draft() {
    let suite = sample();
    suite.write(
        "validate.sh",
        "if grep -q 7 $2 || { grep -q true $1 && grep -q soon $2; }; then exit 65; fi",
    );
    for (preset, outcomes) in [
        ("json-schema", "passed passed"),
        ("json-schema-optional", "passed passed"),
    ] {
        let engine = "sh validate.sh {input:assert-formats} {input:data}";
        let line = format!(
            "check --preset {preset} --root json-schema --cmd '{engine}' --report json=run.json"
        );
        suite.cxtm(&line).has_outcomes(outcomes).exits(0);
    }
}

#[test]
fn the_list_of_presets_keeps_each_name_apart_from_its_title() {
    let run = Folder::new().cxtm("list --presets");
    for line in run.exits(0).text().lines() {
        let name = line.split(' ').next().unwrap();
        assert!(
            checkout(&format!("presets/{name}.toml")).is_file(),
            "{line}"
        );
    }
}
