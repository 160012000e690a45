//! How the results of queries and updates are compared.

use serde_json::{Value, json};

use super::manifests::manifest;
use crate::support::{Folder, Run};

/// One query, whose result is expected as TSV. The engine prints the file `answer`.
fn query(text: &str, expected: &str, more: &str) -> Folder {
    let entry = format!(
        ":t a mf:QueryEvaluationTest ; mf:action [ qt:query <q.rq> ] ; mf:result <r.tsv> {more} ."
    );
    Folder::with(&[
        ("manifest.ttl", &manifest(":t", &entry)),
        ("q.rq", text),
        ("r.tsv", &expected.replace(' ', "\t").replace(';', "\n")),
    ])
}

impl Folder {
    fn answering(&self, answer: &str, options: &str) -> Run {
        self.write("answer", answer)
            .check(&format!("--cmd 'cat answer' {options}"))
    }

    /// Each row has the values of `?a` and `?b`: integers, or else blank nodes.
    #[track_caller]
    fn judges(&self, rows: &str, outcome: &str) {
        let term = |word: &str| match word.strip_prefix("_:") {
            Some(label) => json!({"type": "bnode", "value": label}),
            None => {
                json!({"type": "literal", "value": word, "datatype": "http://www.w3.org/2001/XMLSchema#integer"})
            }
        };
        let rows = rows
            .split_terminator(';')
            .map(|row| Value::from_iter(["a", "b"].into_iter().zip(row.split(' ').map(term))));
        let answer =
            json!({"head": {"vars": ["a", "b"]}, "results": {"bindings": Value::from_iter(rows)}});
        self.answering(&answer.to_string(), "")
            .has_outcomes(outcome);
    }
}

#[test]
fn solutions_are_a_bag_under_one_renaming() {
    let suite = query("SELECT * { ?a ?p ?b }", "?a ?b;_:x 1;_:x 2;_:y 2;_:y 2", "");
    suite.judges("_:q 2;_:p 2;_:q 2;_:p 1", "passed");
    for wrong in [
        "_:q 2;_:p 2;_:p 1",
        "_:q 2;_:p 2;_:q 2;_:r 1",
        "_:p 2;_:p 2;_:p 2;_:p 1",
        "",
    ] {
        suite.judges(wrong, "failed");
    }
    suite.answering("", "").has_outcomes("failed");
    suite
        .answering(r#"{"head": {}, "boolean": true}"#, "")
        .says("expected 4 solutions, found the answer true");
}

#[test]
fn order_counts_only_at_the_top_and_ties_are_free() {
    let expected = "?a ?b;1 5;1 6;2 7";
    for text in [
        "SELECT * { ?a ?p ?b } ORDER BY ?a",
        "SELECT DISTINCT ?a ?b { ?a ?p ?b } order by (?a + 1) LIMIT 9",
    ] {
        let suite = query(text, expected, "");
        suite.judges("1 6;1 5;2 7", "passed");
        suite.judges("1 5;2 7;1 6", "failed");
    }
    query("SELECT * { ?a ?p ?b } ORDER BY ?a ?b", expected, "").judges("1 6;1 5;2 7", "failed");
    query("SELECT ?a ?b { ?a ?p ?b } ORDER BY ?p", expected, "").judges("1 6;1 5;2 7", "failed");
    for text in [
        "SELECT * { { SELECT * { ?a ?p ?b } ORDER BY ?a } }",
        "SELECT * { ?a ?p ?b } # ORDER BY ?a",
    ] {
        query(text, expected, "").judges("2 7;1 6;1 5", "passed");
    }
}

#[test]
fn lax_cardinality_allows_fewer_copies_but_not_none_or_more() {
    let suite = query(
        "SELECT REDUCED * { ?a ?p ?b }",
        "?a ?b;_:x 1;_:x 1;_:x 1;_:y 2",
        "; mf:resultCardinality mf:LaxCardinality",
    );
    suite.judges("_:b 2;_:a 1", "passed");
    suite.judges("_:a 1;_:b 2;_:a 1", "passed");
    for wrong in [
        "_:a 1",
        "_:a 1;_:b 2;_:b 2",
        "_:a 1;_:a 2",
        "_:a 1;_:c 1;_:b 2",
    ] {
        suite.judges(wrong, "failed");
    }
}

#[test]
fn numbers_by_value_is_an_option_that_every_report_and_verify_state() {
    let suite = query("SELECT * { ?a ?p ?b }", "?a ?b;1 2", "");
    suite.judges("+1 02", "failed");
    let caveat = "numbers are compared by value";
    let reports = [
        "markdown",
        "html",
        "earl",
        "earl-extended",
        "junit",
        "csv",
        "badge",
    ];
    let flags = String::from_iter(reports.map(|it| format!(" --report {it}=out.{it}")));
    suite
        .check(&format!("--cmd 'cat answer' --numbers-by-value {flags}"))
        .has_outcomes("passed")
        .says(caveat);
    for report in reports {
        assert!(
            suite.read(&format!("out.{report}")).contains("by value"),
            "{report}"
        );
    }
    suite
        .cxtm("verify run.json --root . --cmd 'cat answer' --numbers-by-value")
        .exits_saying(0, caveat);
    suite
        .cxtm("verify run.json --root .")
        .exits_saying(1, "only in the claim, numbers are compared by value");
    suite.replace("run.json", "\"caveat\"", "\"other\"");
    suite
        .cxtm("verify run.json --root . --numbers-by-value")
        .exits_saying(1, "another comparison");
}

#[test]
fn an_update_expects_the_whole_store_and_files_share_no_blank_node() {
    let entry = ":t a mf:UpdateEvaluationTest ; mf:action [ ut:request <u.ru> ] ;
        mf:result [ ut:data <g.ttl> ; ut:graphData [ ut:graph <g.ttl> ; rdfs:label 'urn:g' ] ] .";
    let suite = Folder::with(&[
        ("manifest.ttl", &manifest(":t", entry)),
        ("u.ru", ""),
        ("g.ttl", "_:a <urn:p> <urn:o> ."),
    ]);
    for (answer, outcome) in [
        (
            "_:x <urn:p> <urn:o> .\n_:y <urn:p> <urn:o> <urn:g> .",
            "passed",
        ),
        (
            "_:x <urn:p> <urn:o> .\n_:x <urn:p> <urn:o> <urn:g> .",
            "failed",
        ),
        ("_:x <urn:p> <urn:o> .", "failed"),
    ] {
        suite.answering(answer, "").has_outcomes(outcome);
    }
    let empty = ":t a mf:UpdateEvaluationTest ; mf:action [ ut:request <u.ru> ] ; mf:result [] .";
    suite.write("manifest.ttl", manifest(":t", empty));
    suite.check("--cmd 'cat answer'").has_outcomes("failed");
    suite.answering("", "").has_outcomes("passed");
    suite
        .replace("manifest.ttl", "mf:result []", "mf:result <g.ttl>")
        .answering("", "")
        .has_outcomes("cantTell");
}

#[test]
fn an_output_past_the_work_limit_gets_no_verdict() {
    let suite = query("CONSTRUCT WHERE { ?a ?p ?b }", "?a", "");
    suite
        .answering(&super::past_the_work_limit(), "")
        .has_outcomes("cantTell")
        .exits_saying(1, "work limit");
    suite.cxtm("verify run.json --root .").exits(0);
}

#[test]
fn a_query_that_would_stall_the_parser_breaks_only_its_case() {
    let text = format!(
        "SELECT * {{}} ORDER BY {}1{}",
        "SUBSTR(".repeat(40),
        ", ')')".repeat(40)
    );
    query(&text, "?a", "")
        .answering("", "")
        .has_outcomes("cantTell")
        .says("limit of 12 levels");
}
