//! Schemas as people write them.

use cxtm::tmcl::Verdict;

use super::{HEAD, read, validate};
use crate::support::Folder;

fn messages(body: &str) -> Vec<String> {
    let parsed = read(body);
    validate(&parsed)
        .findings()
        .iter()
        .map(ToString::to_string)
        .collect()
}

#[test]
fn a_schema_may_name_its_own_topics_but_not_its_data() {
    let schema = r#"ship isa tmcl:topic-type; - "Ship" @en ("ship" @sort) . tm:topic-name - "Name" .
        s isa tmcl:schema; - "Ships" . c isa tmcl:abstract-constraint; - "Rule" . boat isa tmcl:topic-type .
        tmcl:constrained-topic-type(tmcl:constraint : c, tmcl:constrained : boat)"#;
    assert_eq!(messages(schema), [""; 0]);
    assert_eq!(
        messages(&format!(r#"{schema} fram isa ship; - "Fram" ."#)).len(),
        1
    );
}

#[test]
fn the_line_that_a_finding_gives_allows_the_statement() {
    let body = r#"ship isa tmcl:topic-type . crew isa tmcl:occurrence-type . tows isa tmcl:association-type .
        tug isa tmcl:role-type . towed isa tmcl:role-type . tows role-combination(tug, ship, towed, ship) .
        fram isa ship; - "Fram" @en ("fram" @sort); crew: 13 @fram . tows(tug : fram, towed : raft) @en"#;
    let before = messages(body);
    assert_eq!(before.len(), 11, "{before:#?}");
    let line = |message: &String| message.split('`').nth(1).unwrap().to_owned();
    assert_eq!(
        messages(&format!(
            "{body}\n{}",
            Vec::from_iter(before.iter().map(line)).join("\n")
        )),
        [""; 0]
    );
}

#[test]
fn permissions_to_reify_are_alternatives_but_a_duty_is_not() {
    let map = r#"a isa tmcl:name-type . b isa tmcl:name-type . c isa tmcl:name-type . claim isa tmcl:topic-type .
        other isa tmcl:topic-type . tm:subject has-name(a, 0, *) . t - a: "v" ~ r . r isa claim ."#;
    for (constraints, count) in [
        ("claim may-reify(b); may-reify(a) .", 0),
        ("claim may-reify(b); must-reify(a) .", 0),
        ("claim may-reify(a); must-reify(b) .", 1),
        ("claim may-reify(b); may-reify(c) .", 1),
        ("a may-have-reifier(other); may-have-reifier(claim) .", 0),
        ("a may-have-reifier(other) .", 1),
    ] {
        assert_eq!(
            messages(&format!("{map} {constraints}")).len(),
            count,
            "{constraints}"
        );
    }
}

#[test]
fn anchors_in_a_pattern_are_warned_about() {
    for (pattern, count) in [("^a", 1), ("a$", 1), ("a|^b", 1), (r"[^a][$]\\^", 0)] {
        let parsed = read(&format!(
            r#"o isa tmcl:occurrence-type; matches-regexp("{pattern}") ."#
        ));
        let validation = validate(&parsed);
        assert_eq!(
            (validation.verdict(), validation.warnings().len()),
            (Verdict::Valid, count),
            "{pattern}"
        );
    }
}

#[test]
fn a_map_without_a_schema_is_told_so() {
    let folder = Folder::with(&[
        ("a.ctm", "a isa b ."),
        ("b.ctm", &format!("{HEAD} b isa tmcl:topic-type .")),
    ]);
    folder
        .cxtm("validate a.ctm")
        .exits_saying(1, "no schema at all");
    folder.cxtm("validate b.ctm").exits(0).omits("no schema");
}

#[test]
fn a_datatype_may_be_a_string_when_lenient() {
    for (datatype, status) in [
        ("http://www.w3.org/2001/XMLSchema#integer", 0),
        ("xsd:integer", 0),
        ("xsd:date", 1),
    ] {
        let map =
            format!(r#"{HEAD} n isa tmcl:occurrence-type; has-datatype("{datatype}") . t n: 1 ."#);
        let folder = Folder::with(&[("a.ctm", &map)]);
        folder.cxtm("validate a.ctm").exits_saying(3, "--lenient");
        folder
            .cxtm("validate a.ctm --lenient")
            .exits(status)
            .says_once("warning: ");
    }
}
