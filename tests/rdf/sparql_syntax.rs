//! What the reference engine takes for SPARQL.

use super::manifests::manifest;
use crate::support::Folder;

/// Each pattern is given as a valid case, in a query and in an update.
#[track_caller]
fn check_patterns(patterns: &[&str], outcome: &str) {
    let entries = ":q a mf:PositiveSyntaxTest11 ; mf:action <a.rq> .
        :u a mf:PositiveUpdateSyntaxTest11 ; mf:action <a.ru> .";
    let suite = Folder::with(&[("manifest.ttl", &manifest(":q :u", entries))]);
    for pattern in patterns {
        suite.write("a.rq", format!("PREFIX : <e:> ASK {{ {pattern} }}"));
        let update = format!("PREFIX : <e:> DELETE {{ }} WHERE {{ {pattern} }}");
        suite.write("a.ru", update);
        (suite.check("")).has_outcomes(&format!("{outcome} {outcome}"));
    }
}

#[test]
fn the_longest_token_wins() {
    check_patterns(
        &["FILTER(1<2&&3>2)", "BIND(:f(?a<?b,?c>1) AS ?d)"],
        "failed",
    );
    check_patterns(
        &[
            "FILTER(1< 2&&3>2)",
            "FILTER(?a<1||?b>2) ?a <?a&&?b> '<', '>'",
        ],
        "passed",
    );
}

#[test]
fn a_triple_term_in_an_expression_starts_with_an_iri_or_a_variable() {
    check_patterns(
        &[
            "FILTER(?a = <<( 1 :p :o )>>)",
            "FILTER(isTRIPLE(<<( :s :p <<( 'a'@en :p :o )>> )>>))",
            "BIND(TRIPLE(:s, :p, <<( <<( ?s ?p ?o )>> :p :o )>>) AS ?t)",
        ],
        "failed",
    );
    check_patterns(
        &[
            "BIND(<<( $s :p <<( :s a 'TRIPLE(1' )>> )>> AS ?TRIPLE)",
            "BIND(triple(1, :p, TRIPLE('a', 2, 3)) AS ?t)",
            "?s :p <<( 1 :p :o )>>",
        ],
        "passed",
    );
}

#[test]
fn aggregates_do_not_nest() {
    check_patterns(
        &[
            "SELECT (max(1 + Sum(?a)) AS ?b) { }",
            "SELECT ?a { } GROUP BY ?a HAVING (AVG(ABS(MIN # least\n (?b))) > 1)",
        ],
        "failed",
    );
    check_patterns(
        &[
            "SELECT (MAX(:sum(?a)) + MIN(?count) AS ?b) { }",
            "SELECT (SUM(IF(EXISTS { SELECT (COUNT(*) AS ?n) { } }, 1, 0)) AS ?b) { }",
        ],
        "passed",
    );
}
