//! JUnit XML is red whenever the run is, and holds only what Jenkins takes.

use roxmltree::Document;
use serde_json::{Value, json};

use super::{MENDED, record, sample};

/// The messages of the `<error>` elements, which the root must count.
fn errors(record: &Value) -> Vec<String> {
    let text = sample().render(record, "junit");
    let document = Document::parse(&text).unwrap();
    let errors = document.descendants().filter(|it| it.has_tag_name("error"));
    let messages: Vec<_> = errors
        .map(|it| it.attribute("message").unwrap().to_owned())
        .collect();
    let count = document.root_element().attribute("errors").unwrap();
    assert_eq!(count, messages.len().to_string());
    messages
}

#[test]
fn what_fails_a_run_besides_its_cases_is_an_error() {
    let folder = sample();
    let passed = folder.save_run("run.json", &format!("{MENDED} --case plain.toy"));
    assert_eq!(errors(&passed), [""; 0]);
    for (member, value, message) in [
        ("interrupted", json!(true), "the run was interrupted"),
        ("errors", json!(["<teardown> failed"]), "<teardown> failed"),
    ] {
        let mut record = passed.clone();
        record["runs"][0][member] = value;
        assert_eq!(errors(&record), [message]);
    }
    let skipped = folder.check("--cmd false --skip '*'");
    assert_eq!(errors(&skipped.record), ["nothing was tested"]);
}

#[test]
fn the_root_counts_no_skips_and_no_case_has_properties() {
    let text = sample().render(&record(), "junit");
    let document = Document::parse(&text).unwrap();
    assert!(!document.root_element().has_attribute("skipped"));
    let suites = || {
        document
            .root_element()
            .children()
            .filter(|it| it.is_element())
    };
    let skipped: Vec<_> = suites().map(|it| it.attribute("skipped")).collect();
    assert_eq!(skipped, [Some("1"), Some("0")]);
    let mut in_cases = suites()
        .flat_map(|it| it.children())
        .flat_map(|it| it.children());
    assert!(!in_cases.any(|it| it.has_tag_name("properties")));
}
