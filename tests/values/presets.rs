//! The built-in presets whose cases a program makes, on small model-written suites in their layouts.

use serde_json::json;

use crate::support::{Folder, Run};

/// Runs a preset with an engine that is this shell script.
fn check(suite: &Folder, preset: &str, script: &str) -> Run {
    suite.write("engine.sh", script);
    let engine = "--cmd 'sh engine.sh {} {syntax}' --report json=run.json";
    suite.cxtm(&format!("check --preset {preset} --root suite {engine}"))
}

fn printing(output: &str) -> String {
    format!("cat <<'END'\n{output}\nEND\n")
}

#[test]
fn commonmark_examples_are_cut_from_the_specification() {
    let fence = "`".repeat(32);
    let text = format!("# Title\n\n{fence} example\n# a→b\n.\n<pre>a→b</pre>\n{fence}\n");
    for text in [text.replace('\n', "\r\n"), text] {
        let suite = Folder::with(&[("suite/spec.txt", &text)]);
        let right = r#"sed 's/# \(.*\)/<PRE>\1<\/PRE>/' "$1""#;
        check(&suite, "commonmark", right).has_outcomes("passed");
        check(&suite, "commonmark", &printing("<pre>a b</pre>")).has_outcomes("failed");
    }
}

#[test]
fn a_url_needs_the_components_that_its_case_gives() {
    let cases = json!(["A comment", {"input": "a:b", "base": null, "href": "a:b", "hash": ""}]);
    let suite = Folder::with(&[("suite/url/tests/urltestdata.json", &cases.to_string())]);
    for (output, outcome) in [
        (r#"{"href": "a:b", "hash": "", "origin": "null"}"#, "passed"),
        (r#"{"href": "a:b"}"#, "failed"),
    ] {
        check(&suite, "url", &printing(output)).has_outcomes(outcome);
    }
}

#[test]
fn jsonpath_values_and_paths_must_be_in_the_same_order() {
    let cases = json!({"tests": [{
        "name": "any order", "selector": "$.*", "document": {"a": 1, "b": 2},
        "results": [[1, 2], [2, 1]], "results_paths": [["a", "b"], ["b", "a"]],
    }]});
    let suite = Folder::with(&[("suite/cts.json", &cases.to_string())]);
    for (paths, outcome) in [(["b", "a"], "passed"), (["a", "b"], "failed")] {
        let output = json!({"values": [2, 1], "paths": paths});
        check(&suite, "jsonpath", &printing(&output.to_string())).has_outcomes(outcome);
    }
}

#[test]
fn a_tree_is_expected_for_each_scripting_mode() {
    let tests = "#data\na\n#errors\n#document\n| \"a\"\n\n#data\na\n#errors\n#script-on\n#document\n| \"a\"\n";
    let suite = Folder::with(&[("suite/tree-construction/a.dat", tests)]);
    let once = printing("#document\n| \"a\"");
    check(&suite, "html5lib-tree", &once).has_outcomes("failed passed");
    check(&suite, "html5lib-tree", &once.repeat(2)).has_outcomes("passed failed");
}

#[test]
fn each_json_ld_suite_has_its_own_rule_and_its_own_excepted_cases() {
    let manifest = |tests| json!({"baseIri": "http://example.org/", "sequence": tests}).to_string();
    let old =
        json!({"@id": "#old", "input": "in.jsonld", "option": {"specVersion": "json-ld-1.0"}});
    let test = |expect| json!({"@id": "#a", "input": "in.jsonld", "expect": expect});
    let expanded = r#"[{"p": [{"@list": [1, 2]}, {"@language": "en-gb"}]}]"#;
    let suite = Folder::with(&[
        (
            "suite/tests/expand-manifest.jsonld",
            &manifest(json!([test("out.jsonld"), old])),
        ),
        (
            "suite/tests/toRdf-manifest.jsonld",
            &manifest(json!([test("out.nq")])),
        ),
        ("suite/tests/in.jsonld", "{}"),
        ("suite/tests/out.jsonld", expanded),
        ("suite/tests/out.nq", "_:a <a:p> _:b .\n"),
    ]);
    for (list, object, outcomes) in [
        ("1, 2", "y", "passed passed"),
        ("2, 1", "x", "failed failed"),
    ] {
        let json = format!(r#"[{{"p": [{{"@language": "en-GB"}}, {{"@list": [{list}]}}]}}]"#);
        let script = format!("[ $2 = toRdf ] && echo '_:x <a:p> _:{object} .' || echo '{json}'");
        let run = check(&suite, "json-ld", &script);
        run.has_outcomes(outcomes);
        let suites = run.typed_record().suites;
        assert_eq!(Vec::from_iter(suites.iter().map(|it| it.excepted)), [1, 0]);
    }
}

#[test]
fn an_xml_document_finds_its_entities_where_it_names_them() {
    let index = r#"<TESTSUITE><TESTCASES xml:base="set/">
        <TEST ID="a" TYPE="invalid" URI="a/1.xml" OUTPUT="out.xml">Climbs.</TEST>
        <TEST ID="b" TYPE="not-wf" URI="a/1.xml" VERSION="1.1">Another version.</TEST>
        </TESTCASES></TESTSUITE>"#;
    let suite = Folder::with(&[
        ("suite/xmlconf.xml", index),
        (
            "suite/set/a/1.xml",
            "<!DOCTYPE a SYSTEM '../b/1.dtd'><a>&e;</a>",
        ),
        ("suite/set/b/1.dtd", "<!ENTITY e SYSTEM 'part'>"),
        ("suite/set/b/part", "text"),
        ("suite/set/out.xml", "<a>text</a>"),
    ]);
    let script = r#"echo "<a>$(cat "$(dirname "$1")/../b/part")</a>""#;
    check(&suite, "xml", script).has_outcomes("passed");
}

#[test]
fn an_encoder_must_write_toml_1_0() {
    let suite = Folder::with(&[
        (
            "suite/tests/files-toml-1.0.0",
            "valid/a.json\r\nvalid/a.toml\r\n",
        ),
        (
            "suite/tests/valid/a.json",
            r#"{"a": {"type": "string", "value": "A"}}"#,
        ),
    ]);
    for (output, outcome) in [(r#"a = "\u0041""#, "passed"), (r#"a = "\x41""#, "failed")] {
        check(&suite, "toml-encoder", &printing(output)).has_outcomes(outcome);
    }
    let copying = "check --preset toml-encoder --root suite --cmd cat --emits json";
    suite.cxtm(copying).exits(1);
}
