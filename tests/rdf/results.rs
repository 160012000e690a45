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
    for text in [
        "SELECT * { { SELECT * { ?a ?p ?b } ORDER BY ?a } }",
        "SELECT * { ?a ?p ?b } # ORDER BY ?a",
    ] {
        query(text, expected, "").judges("2 7;1 6;1 5", "passed");
    }
}

#[test]
fn the_variables_in_the_head_are_a_set_that_must_agree() {
    let suite = query("SELECT ?b ?a ?c { ?a ?p ?b }", "?b ?a ?c;2 1 ", "");
    for (answer, outcome) in [
        ("?a\t?c\t?b\n1\t\t2\n", "passed"),
        ("?a\t?b\n1\t2\n", "failed"),
        ("?a\t?b\t?c\t?d\n1\t2\t\t\n", "failed"),
    ] {
        suite.answering(answer, "--emits tsv").has_outcomes(outcome);
    }
    suite
        .answering("?a\t?b\n1\t2\n", "--emits tsv")
        .says("missing from the head: ?c");
}

#[test]
fn a_form_in_version_1_has_no_head_to_compare() {
    let form = "<solutions version=\"1\">\n<solution><binding name=\"a\"><iri>urn:x</iri></binding></solution>\n</solutions>\n";
    let suite = Folder::with(&[
        ("suites/select.toml", "model = 'rdf'\nextension = 'rq'\n"),
        ("in/select/one.rq", "SELECT ?a ?b { ?a ?p ?o }"),
        ("baseline/select/one.rq.cxtm", form),
        ("old.cxtm", form),
        ("same.tsv", "?a\t?b\n<urn:x>\t\n"),
        ("other.tsv", "?a\t?b\n<urn:y>\t\n"),
    ]);
    for (name, outcome, status) in [("same.tsv", "passed", 0), ("other.tsv", "failed", 1)] {
        let run = suite.check(&format!("--cmd 'cat {name}' --emits tsv"));
        run.has_outcomes(outcome);
        suite.cxtm(&format!("diff old.cxtm {name}")).exits(status);
        suite.cxtm(&format!("diff {name} old.cxtm")).exits(status);
    }
    query("SELECT ?a ?b { ?a ?p ?o }", "?a ?b;<urn:x> ", "")
        .answering(form, "--emits cxtm")
        .has_outcomes("passed");
}

/// Each answer is a list of rows, in which a space parts the terms for `?a` and `?b`.
#[track_caller]
fn check_order(modifiers: &str, expected: &str, answers: &[(&str, &str)]) {
    let table = |rows: &str| {
        let rows = rows.replace("^^", "^^<http://www.w3.org/2001/XMLSchema#");
        format!("?a ?b;{rows};")
            .replace(' ', "\t")
            .replace(';', "\n")
    };
    let text = match modifiers.starts_with("SELECT") {
        true => modifiers.to_owned(),
        false => format!("SELECT ?a ?b {{ ?a ?p ?b }} ORDER BY {modifiers}"),
    };
    let suite = query(&text, &table(expected), "");
    for (rows, outcome) in [(expected, "passed")].iter().chain(answers) {
        let run = suite.answering(&table(rows), "--emits tsv");
        run.has_outcomes(outcome);
    }
}

#[test]
fn terms_that_have_no_order_may_come_in_any() {
    check_order(
        "?a",
        " 0;<urn:a> 0;2 0;10.5 0;1.1e1 0;\"a\" 0;\"b\" 0",
        &[
            (" 0;<urn:a> 0;\"a\" 0;2 0;10.5 0;\"b\" 0;1.1e1 0", "passed"),
            (" 0;<urn:a> 0;1.1e1 0;\"a\" 0;2 0;10.5 0;\"b\" 0", "failed"),
            (" 0;2 0;<urn:a> 0;10.5 0;1.1e1 0;\"a\" 0;\"b\" 0", "failed"),
            ("<urn:a> 0; 0;2 0;10.5 0;1.1e1 0;\"a\" 0;\"b\" 0", "failed"),
        ],
    );
    check_order(
        "DESC(?a)",
        "\"b\"@en 0;\"a\"@de 0;true 0;false 0",
        &[
            ("true 0;\"a\"@de 0;false 0;\"b\"@en 0", "passed"),
            ("\"b\"@en 0;\"a\"@de 0;false 0;true 0", "failed"),
        ],
    );
    check_order("?a ?b", "1 1;1.0 2", &[("1.0 2;1 1", "passed")]);
    // The float is rounded up, so these two do not tie.
    let (double, float) = ("0.1e0 0", "\"0.1\"^^float> 0");
    let reversed = [float, double].join(";");
    check_order("?a", &[double, float].join(";"), &[(&reversed, "failed")]);
}

#[test]
fn times_are_ordered_as_instants_and_other_datatypes_are_in_doubt() {
    let early = "\"2020-01-01T12:00:00+05:00\"^^dateTime> 0";
    let same = "\"2020-01-01T07:00:00Z\"^^dateTime> 0";
    let late = "\"2020-01-01T08:00:00Z\"^^dateTime> 0";
    check_order(
        "?a",
        &[early, same, late].join(";"),
        &[
            (&[same, early, late].join(";"), "passed"),
            (&[same, late, early].join(";"), "failed"),
        ],
    );
    let [first, second] = ["\"2020-01-01\"^^date> 0", "\"2021-01-01\"^^date> 0"];
    let reversed = [second, first].join(";");
    check_order("?a", &[first, second].join(";"), &[(&reversed, "cantTell")]);
}

#[test]
fn groups_of_blank_nodes_may_be_exchanged_but_each_is_sorted() {
    check_order(
        "?a ?b",
        "_:x 1;_:x 4;_:y 2;_:y 3",
        &[
            ("_:q 2;_:q 3;_:p 1;_:p 4", "passed"),
            ("_:q 3;_:q 2;_:p 1;_:p 4", "failed"),
            ("_:q 1;_:q 2;_:p 3;_:p 4", "failed"),
        ],
    );
}

#[test]
fn a_key_that_is_an_expression_is_computed() {
    check_order(
        "isIRI(?a)",
        "1 0;2 0;<urn:a> 0",
        &[
            ("2 0;1 0;<urn:a> 0", "passed"),
            ("1 0;<urn:a> 0;2 0", "failed"),
        ],
    );
    check_order(
        "ABS(?a) DESC(?b)",
        "1 7;-2 9;2 9;-2 8",
        &[
            ("1 7;2 9;-2 9;-2 8", "passed"),
            ("1 7;-2 9;-2 8;2 9", "failed"),
            ("-2 9;1 7;2 9;-2 8", "failed"),
        ],
    );
    check_order(
        "SELECT ?a (COUNT(*) AS ?b) { ?a ?p ?o } GROUP BY ?a ORDER BY COUNT(*)",
        "5 1;6 1;4 2",
        &[("6 1;5 1;4 2", "passed"), ("4 2;5 1;6 1", "failed")],
    );
}

#[test]
fn a_key_that_is_selected_under_another_name_is_known() {
    for key in ["?x", "ABS(?x)"] {
        check_order(
            &format!("SELECT ?a ({key} AS ?b) {{ ?a ?p ?x }} ORDER BY {key}"),
            "5 1;6 1;4 2",
            &[("6 1;5 1;4 2", "passed"), ("4 2;5 1;6 1", "failed")],
        );
    }
    check_order(
        "SELECT ?a ?b { ?a ?p ?o BIND(COALESCE(?x, 1) AS ?b) BIND(?o AS ?x) } ORDER BY COALESCE(?x, 1)",
        "5 1;6 1",
        &[("6 1;5 1", "cantTell")],
    );
}

#[test]
fn another_order_under_a_key_that_the_result_hides_gets_no_verdict() {
    for key in ["?p", "<urn:f>(?a)", "EXISTS { ?a ?a ?a }", "RAND()"] {
        check_order(
            key,
            "1 5;2 6",
            &[("2 6;1 5", "cantTell"), ("1 5;2 7", "failed")],
        );
    }
    check_order("STR(?a)", "02 0;1 0", &[("1 0;02 0", "cantTell")]);
    check_order(
        "?a ?p",
        "1 5;1 6;2 7",
        &[("1 6;1 5;2 7", "cantTell"), ("2 7;1 5;1 6", "failed")],
    );
}

#[test]
fn a_limit_or_offset_may_cut_through_a_tie() {
    let expected = "1 5;2 6;3 7";
    let [first, middle, last] = ["1 9;2 6;3 7", "1 5;2 9;3 7", "1 5;2 6;3 9"];
    check_order(
        "?a LIMIT 3",
        expected,
        &[
            (last, "cantTell"),
            (middle, "failed"),
            (first, "failed"),
            ("1 5;2 6;4 7", "failed"),
            ("1 5;2 6", "failed"),
        ],
    );
    check_order("?a LIMIT 4", expected, &[(last, "failed")]);
    check_order(
        "?a OFFSET 1",
        expected,
        &[(first, "cantTell"), (last, "failed")],
    );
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
