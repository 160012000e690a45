//! Tests of a result format, which only an engine that writes the format can pass.

use super::manifests::manifest;
use crate::support::Folder;

const JSON: &str = r#"{"head": {"vars": ["n"]}, "results": {"bindings": [{"n": {"type": "literal", "value": "a"}}]}}"#;
const TSV: &str = "?n\n\"a\"\n";
const CSV: &str = "n\r\na\r\n";

/// One question in CSV, JSON and TSV, and last as an ordinary test.
fn suite() -> Folder {
    let entries = "
        :csv a mf:CSVResultFormatTest ; mf:action [ qt:query <q.rq> ] ; mf:result <r.csv> .
        :json a mf:QueryEvaluationTest ; mf:name '1 - JSON Result Format' ; mf:action [ qt:query <q.rq> ] ; mf:result <r.srj> .
        :tsv a mf:QueryEvaluationTest ; mf:name '1 - TSV Result Format' ; mf:action [ qt:query <q.rq> ] ; mf:result <r.tsv> .
        :usual a mf:QueryEvaluationTest ; mf:action [ qt:query <q.rq> ] ; mf:result <r.tsv> .";
    Folder::with(&[
        ("manifest.ttl", &manifest(":csv :json :tsv :usual", entries)),
        ("q.rq", "SELECT * { ?n ?n ?n }"),
        ("r.csv", CSV),
        ("r.srj", JSON),
        ("r.tsv", TSV),
    ])
}

#[test]
fn an_answer_in_another_format_is_untested_and_the_claim_holds() {
    let folder = suite();
    for (engine, outcomes) in [
        ("'cat r.srj'", "untested passed untested passed"),
        ("'cat r.tsv' --emits tsv", "untested untested passed passed"),
        (
            "'{cxtm} canon r.tsv' --emits cxtm",
            "untested untested untested passed",
        ),
        ("'echo ] no result'", "failed failed failed failed"),
    ] {
        folder
            .check(&format!("--cmd {engine}"))
            .has_outcomes(outcomes);
        folder
            .cxtm(&format!("verify run.json --root . --cmd {engine}"))
            .exits(0);
    }
}

#[test]
fn an_engine_is_told_the_format_and_is_judged_in_it() {
    let folder = suite();
    let check = || folder.check("--skip '*/usual' --cmd 'sh engine.sh {input:format}'");
    folder.write("engine.sh", r#"cat "r.$(cat "$1")""#);
    check().has_outcomes("passed passed passed untested");
    folder.append("engine.sh", r#" | sed 's/^a/b/; s/"a"/"b"/'"#);
    check().has_outcomes("failed failed failed untested");
}

#[test]
fn csv_is_compared_by_its_values() {
    for (expected, found, outcome) in [
        ("a,b\n_:x,\"1,2\"\n", "b,a\r\n\"1,2\",_:y\r\n", "passed"),
        (
            "a,b\n1,\n2,3\n",
            "\u{feff}\"a\",\"b\"\n2,3\n1,\"\"",
            "passed",
        ),
        ("a\n_:x\n_:x\n", "a\n_:x\n_:y\n", "failed"),
        ("a\n1\n", "b\n1\n", "failed"),
        ("a\n1\n", "a\n01\n", "failed"),
        ("a,b\n1,\n", "a,b\n1\n", "failed"),
        ("a\n\n1\n\n", "a\r\n1\r\n\r\n\"\"\r\n", "passed"),
        ("a\n\n1\n", "a\r\n1\r\n", "failed"),
    ] {
        suite()
            .write("r.csv", expected)
            .write("found", found)
            .check("--case sparql-query/in/csv --cmd 'cat found'")
            .has_outcomes(outcome);
    }
}
