//! Reading W3C manifests.

use serde_json::{Value, json};

use crate::support::Folder;

const SAMPLE: &str =
    "--test-types types.toml --published-at https://example.org/tests --engine engine.toml";

pub fn manifest(entries: &str, statements: &str) -> String {
    format!(
        "PREFIX : <#>
         PREFIX mf: <http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#>
         PREFIX qt: <http://www.w3.org/2001/sw/DataAccess/tests/test-query#>
         PREFIX ut: <http://www.w3.org/2009/sparql/tests/test-update#>
         PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
         PREFIX rdft: <http://www.w3.org/ns/rdftest#>
         PREFIX rdfc: <https://w3c.github.io/rdf-canon/tests/vocab#>
         <> mf:entries ({entries}) .
         {statements}"
    )
}

fn sample() -> Folder {
    let folder = Folder::new();
    folder.copy("tests/formats/w3c-1", "");
    folder
}

#[test]
fn entries_become_cases_of_their_syntax_and_an_old_claim_holds() {
    let folder = sample();
    let run = folder.check(SAMPLE);
    run.exits(0)
        .has_outcomes("passed passed passed passed passed passed untested");
    assert_eq!(
        run.column("id").join(" "),
        "rules/in/sound rules/invalid/cyclic sparql-query/in/ordered turtle/in/eval turtle/in/good turtle/invalid/bad unknown-types/in/strange"
    );
    let row = run.row("turtle/in/eval");
    assert_eq!(
        row["criterion"],
        "https://example.org/tests/manifest.ttl#eval"
    );
    assert_eq!(row["description"], "A relative IRI");
    assert_eq!(row["tags"], json!(["testturtleeval", "approved"]));
    assert_eq!(run.typed_row("unknown-types/in/strange").response, None);
    folder
        .cxtm(&format!("verify record.json --root . {SAMPLE}"))
        .exits_saying(0, "The claim holds");
    folder
        .cxtm("verify record.json --root . --test-types types.toml")
        .exits_saying(1, "made with --published-at https://example.org/tests/");
}

#[test]
fn a_type_names_the_check_that_must_refuse() {
    let folder = sample();
    folder.replace("engine.sh", "stratification", "syntax");
    folder
        .check(&format!("rules {SAMPLE}"))
        .has_outcomes("passed failed")
        .says("--test-types types.toml --case");
}

#[test]
fn an_untested_entry_cannot_be_claimed_as_passed() {
    let folder = sample();
    let mut record: Value = serde_json::from_str(&folder.read("record.json")).unwrap();
    let row = record["cases"].as_array_mut().unwrap().last_mut().unwrap();
    (row["outcome"], row["response"], row["message"]) =
        ("passed".into(), "accepted".into(), "".into());
    folder.write("record.json", record.to_string());
    folder
        .cxtm(&format!("verify record.json --root . {SAMPLE}"))
        .exits_saying(1, "the kit cannot run it");
}

#[test]
fn a_mere_parser_earns_its_rejections_and_an_engine_that_rejects_all_does_not() {
    let entries = ":a a mf:PositiveSyntaxTest11 ; mf:action <a.rq> . :b a mf:NegativeSyntaxTest11 ; mf:action <b.rq> .
        :c a mf:NegativeSyntaxTest11 ; mf:action <c.ru> . :d a mf:PositiveUpdateSyntaxTest11 ; mf:action <d.ru> .";
    let folder = Folder::with(&[
        ("manifest.ttl", &manifest(":a :b :c :d", entries)),
        ("a.rq", "ASK {}"),
        ("b.rq", "ASK { oops"),
        ("c.ru", "ASK {} # oops"),
        ("d.ru", "CLEAR ALL"),
        ("parser.sh", "grep -q oops && exit 65; echo It is fine."),
    ]);
    folder
        .check("")
        .has_outcomes("passed passed passed passed")
        .row("sparql-update-syntax/invalid/c");
    folder
        .check("--cmd 'sh parser.sh'")
        .has_outcomes("passed passed passed passed");
    folder
        .check("--cmd 'sh -c \"exit 65\"'")
        .has_outcomes("failed cantTell failed cantTell");
}

#[test]
fn includes_are_followed_once_and_an_assumed_base_wins() {
    let entry = ":t a rdft:TestTurtleEval ; mf:name 'same' ; mf:action <deep/a%20b.ttl> ; mf:result <r.nt> .";
    let folder = Folder::with(&[
        (
            "all.ttl",
            &manifest(
                "",
                "[] mf:include (<one/m.ttl> <two/m.ttl> <one/m.ttl> <all.ttl>) .",
            ),
        ),
        (
            "one/m.ttl",
            &manifest(
                ":t :t",
                &format!("<> mf:assumedTestBase <http://one.example/x/> . {entry}"),
            ),
        ),
        (
            "one/r.nt",
            "<http://one.example/x/deep/a%20b.ttl> <urn:p> <urn:o> .",
        ),
        (
            "two/m.ttl",
            &format!("\u{feff}{}", manifest(":t", entry).replace('\n', "\r\n")),
        ),
        (
            "two/r.nt",
            "<http://root.example/two/deep/a%20b.ttl> <urn:p> <urn:o> .",
        ),
        ("one/deep/a b.ttl", "<> <urn:p> <urn:o> ."),
        ("two/deep/a b.ttl", "<> <urn:p> <urn:o> ."),
    ]);
    let run = folder
        .check("--manifest all.ttl --published-at http://root.example/ --report earl=earl.ttl");
    run.has_outcomes("passed passed");
    assert_eq!(
        run.column("criterion"),
        [
            "http://one.example/x/m.ttl#t",
            "http://root.example/two/m.ttl#t"
        ]
    );
    assert!(!folder.read("earl.ttl").contains("--published-at"));
    folder
        .check("--manifest all.ttl --report earl=earl.ttl")
        .has_outcomes("passed failed");
    assert!(folder.read("earl.ttl").contains("--published-at"));
    folder
        .cxtm("check --manifest one/m.ttl --report json=run.json")
        .has_outcomes("passed");
    folder
        .cxtm("check --manifest one/m.ttl --report json=one/r.nt")
        .exits(2);
}

#[test]
fn an_engine_gets_the_named_inputs_and_the_files_of_from() {
    let entry = ":t a mf:QueryEvaluationTest ; mf:action [ qt:query <q.rq> ; qt:graphData <g.ttl>, <h.rdf> ] ; mf:result <r.ttl> .";
    let folder = Folder::with(&[
        ("manifest.ttl", &manifest(":t", entry)),
        (
            "q.rq",
            "CONSTRUCT {} FROM <f.ttl> FROM NAMED <g.ttl> FROM <absent.ttl> FROM <http://remote.example/> {}",
        ),
        ("engine.sh", r#"cp "$1" index.json; cat "$2""#),
    ]);
    for name in ["f.ttl", "g.ttl", "h.rdf", "r.ttl"] {
        folder.write(name, "");
    }
    folder
        .check("--published-at http://e.example/ --cmd 'sh engine.sh {inputs} {input:data}'")
        .has_outcomes("passed");
    let index: Value = serde_json::from_str(&folder.read("index.json")).unwrap();
    let graphs = index["graphData"].as_array().unwrap().iter().map(|it| {
        let extension = it["path"].as_str().unwrap().rsplit('.').next().unwrap();
        format!("{} {extension}", it["base"].as_str().unwrap())
    });
    assert_eq!(
        Vec::from_iter(graphs),
        [
            "http://e.example/g.ttl ttl",
            "http://e.example/h.rdf rdf",
            "http://e.example/f.ttl ttl"
        ]
    );
    assert_eq!(index["query"][0]["base"], "http://e.example/q.rq");
}

#[test]
fn canonicalization_tests_compare_text_and_json() {
    let entries = ":c a rdfc:RDFC10EvalTest ; mf:action <in.nq> ; mf:result <empty.nq> .
        :d a rdfc:RDFC10EvalTest ; rdfc:hashAlgorithm 'SHA384' ; mf:action <in.nq> ; mf:result <out.nq> .
        :m a rdfc:RDFC10MapTest ; mf:action <in.nq> ; mf:result <map.json> .";
    let folder = Folder::with(&[
        ("manifest.ttl", &manifest(":c :d :m", entries)),
        ("in.nq", ""),
        ("empty.nq", ""),
        ("out.nq", "_:c14n0 <urn:p> <urn:o> .\n"),
        ("map.json", "{\n  \"a\": \"c14n0\"\n}\n"),
        (
            "engine.sh",
            r#"case $1-$(cat "$2") in *map*) echo '{"a":"c14n0"}' ;; *384) echo '_:c14n0 <urn:p> <urn:o> .' ;; *256) ;; *) exit 1 ;; esac"#,
        ),
    ]);
    let engine = "--cmd 'sh engine.sh {syntax} {input:hashAlgorithm}'";
    folder.check(engine).has_outcomes("passed passed passed");
    folder
        .replace("engine.sh", "c14n0", "c14n1")
        .check(engine)
        .has_outcomes("passed failed failed");
}

#[test]
fn an_entry_that_cannot_be_run_says_why() {
    for (statements, outcome, why) in [
        (
            "a rdft:TestTurtleEval ; mf:action <a.ttl>",
            "cantTell",
            "has no mf:result",
        ),
        (
            "a rdft:TestTurtleEval ; mf:action <a.ttl> ; mf:result <gone.nt>",
            "cantTell",
            "gone.nt",
        ),
        (
            "a rdft:TestTurtleEval ; mf:action <a.ttl> ; mf:result []",
            "cantTell",
            "names no file",
        ),
        (
            "a rdft:TestTurtleNegativeSyntax",
            "cantTell",
            "must have one mf:action",
        ),
        (
            "a rdft:TestTurtleNegativeSyntax ; mf:action <gone.ttl>",
            "cantTell",
            "gone.ttl",
        ),
        (
            "a rdft:TestTurtleNegativeSyntax ; mf:action <../a.ttl>",
            "cantTell",
            "outside the root",
        ),
        (
            "a rdft:TestTurtleNegativeSyntax ; mf:action <%2E%2E/a.ttl>",
            "cantTell",
            "not a file under the root",
        ),
        (
            "a rdft:TestTurtleNegativeSyntax ; mf:action <http://remote.example/a.ttl>",
            "cantTell",
            "no IRI is ever fetched",
        ),
        (
            "a mf:QueryEvaluationTest ; mf:action [ qt:query <a.ttl> ; qt:serviceData [] ]",
            "untested",
            "the property qt:serviceData",
        ),
        ("mf:action <a.ttl>", "untested", "without a type"),
        ("a <../terms#Odd>", "untested", "the type <../terms#Odd>"),
        (
            "a rdft:TestTurtlePositiveSyntax ; mf:action <a.ttl> ; :option [ :header false ]",
            "untested",
            "the property <manifest.ttl#option>",
        ),
    ] {
        let folder = Folder::with(&[
            (
                "manifest.ttl",
                &manifest(":t", &format!(":t {statements} .")),
            ),
            ("a.ttl", ""),
        ]);
        assert_ne!(
            folder
                .check("--cmd true")
                .has_outcomes(outcome)
                .says(why)
                .status,
            0
        );
    }
}

#[test]
fn a_faulty_manifest_table_or_option_is_an_error() {
    let circle = "[] mf:entries _:l . _:l <http://www.w3.org/1999/02/22-rdf-syntax-ns#first> :a ; <http://www.w3.org/1999/02/22-rdf-syntax-ns#rest> _:l .";
    for (text, why) in [
        (manifest("", ""), "lists no entry"),
        (manifest("", "oops"), "manifest.ttl:9:"),
        (
            manifest(":t", "<> mf:include (<gone.ttl>) ."),
            "gone.ttl is included, but is missing",
        ),
        (
            manifest(":t", "<> mf:include (<../up.ttl>) ."),
            "../up.ttl is outside the root; give a --root 1 folder further up",
        ),
        (
            manifest(":t", "<> mf:include (<../../../a/up.ttl>) ."),
            "../../../a/up.ttl is outside the root; give a --root 3 folders further up",
        ),
        (
            manifest(":t", "<> mf:include (</top.ttl>) ."),
            "</top.ttl> is not a file under the root",
        ),
        (
            manifest(":t", "<> mf:include (<https://example.org/tests/m.ttl>) ."),
            "give the folder's address with --published-at",
        ),
        (manifest(":t", circle), "has a cycle"),
        (
            "<a> <b> <c> .".to_owned(),
            "neither mf:entries nor mf:include",
        ),
    ] {
        Folder::with(&[("manifest.ttl", &text)])
            .check("")
            .fails(2, why);
    }
    for (old, new, why) in [
        (
            "rules = \"https",
            "other = \"https",
            "`rules:PositiveTest` is neither",
        ),
        ("\"smoke\"", "\"fine\"", "line 3"),
        ("\"smoke\"", "\"smoke\", check = \"x\"", "is not invalid"),
        ("\"smoke\"", "\"valid\", result-format = \"x\"", "srj, srx"),
        ("mf:action", "mf:action|mf:result", "would tell the engine"),
        ("mf:action", "mf:result", "would tell the engine the answer"),
        ("name = \"rules\"", "name = \"../x\"", "needs a `name`"),
    ] {
        sample()
            .replace("types.toml", old, new)
            .check(SAMPLE)
            .fails(2, why);
    }
    sample()
        .check("--published-at tests/")
        .fails(2, "absolute address");
    sample()
        .cxtm("check --numbers-by-value")
        .fails(2, "only to a W3C manifest");
}

#[test]
fn a_claim_made_with_the_first_table_holds_and_is_told_what_has_changed() {
    let options = "--test-types types.toml --engine engine.toml";
    let folder = Folder::new();
    folder.copy("tests/formats/w3c-types-1", "");
    let verify = |record: &str| folder.cxtm(&format!("verify {record} --root . {options}"));
    verify("record.json")
        .exits_saying(0, "an earlier edition of the test types")
        .says("lists, judged by an earlier edition of the test types")
        .says("n-triples, changed: in/option, in/rejected")
        .says("sparql-query, changed: in/tsv")
        .says("sparql-query, added: in/csv");
    folder
        .check(options)
        .has_outcomes("untested untested failed untested untested passed passed");
    assert!(!folder.read("run.json").contains("cxtm:/"));
    verify("run.json").exits(0).omits("earlier edition");
    folder.write("one.nt", "");
    verify("record.json").exits_saying(1, "the claim is about another suite");
}

#[test]
fn a_failure_in_the_first_version_of_the_form_is_not_called_another_failure() {
    let (folder, id) = (sample(), "sparql-query/in/ordered");
    let run = folder
        .replace("engine.sh", r#""value": "1""#, r#""value": "2""#)
        .check(SAMPLE);
    let digest = |row: &Value, name: &str| row["digests"][name].as_str().unwrap().to_owned();
    let verify = || folder.cxtm(&format!("verify run.json --root . {SAMPLE}"));
    let other_output = format!("sha256:{}", "0".repeat(64));
    folder.replace("run.json", &digest(run.row(id), "output"), &other_output);
    verify().exits_saying(0, "failed in another way");

    let old: Value = serde_json::from_str(&folder.read("record.json")).unwrap();
    let old_row = old["cases"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["id"] == id);
    let old_expected = digest(old_row.unwrap(), "expected");
    folder.replace("run.json", &digest(run.row(id), "expected"), &old_expected);
    verify().exits(0).omits("failed in another way");
}

#[test]
fn a_test_that_was_taken_back_does_not_count() {
    let with_status = |status: &str| {
        let entries = format!(
            "PREFIX dawgt: <http://www.w3.org/2001/sw/DataAccess/tests/test-dawg#>
             :a a rdft:TestTurtlePositiveSyntax ; mf:action <good.ttl> .
             :b a rdft:TestTurtlePositiveSyntax ; mf:action <bad.ttl> ; {status} ."
        );
        let manifest = manifest(":a :b", &entries);
        let files = [("good.ttl", ""), ("bad.ttl", "oops")];
        Folder::with(&files)
            .write("manifest.ttl", manifest)
            .check("")
    };
    for status in [
        "rdft:approval rdft:Rejected",
        "dawgt:approval dawgt:Withdrawn",
        "dawgt:approval dawgt:Obsoleted",
        "mf:status <http://www.w3.org/ns/shacl-test#rejected>",
        "mf:status mf:withdrawn",
        "rdft:approval 'Rejected'",
    ] {
        let run = with_status(status);
        run.exits(0).has_outcomes("passed untested");
        assert_eq!(run.record["verdicts"][0]["verdict"], "conforms");
    }
    for status in ["rdft:approval rdft:Proposed", "rdfs:seeAlso rdft:Rejected"] {
        with_status(status).exits(1).has_outcomes("passed failed");
    }
}

#[test]
fn a_test_that_is_only_listed_or_only_described_is_named() {
    let entries = ":a a rdft:TestTurtlePositiveSyntax ; mf:action <a.ttl> .
        :forgotten a rdft:TestTurtlePositiveSyntax ; mf:action <a.ttl> .
        :strange a :Other ; mf:action <a.ttl> .
        :dropped a rdft:TestTurtlePositiveSyntax ; rdft:approval rdft:Rejected .";
    let manifest = manifest(":a :misspelt", entries);
    let folder = Folder::with(&[("manifest.ttl", &manifest), ("a.ttl", "")]);
    let (lint, check) = (folder.cxtm("lint --root ."), folder.check(""));
    lint.exits_saying(1, "3 problems");
    check.has_outcomes("passed untested");
    for run in [lint, check] {
        run.says("manifest.ttl: the test forgotten is described, but is not listed")
            .says("the test strange is described")
            .says("the test misspelt is listed in mf:entries, but is not described")
            .omits("dropped");
    }
}

#[test]
fn a_name_in_the_list_of_another_manifest_does_not_list_a_test() {
    let test = "<urn:t> a rdft:TestTurtlePositiveSyntax ; mf:action <a.ttl> .";
    let including = format!("{test} <> mf:include <other.ttl> .");
    Folder::with(&[
        ("manifest.ttl", &manifest("<urn:t>", &including)),
        ("other.ttl", &manifest("", test)),
        ("a.ttl", ""),
    ])
    .cxtm("lint --root .")
    .exits_saying(1, "other.ttl: the test urn:t is described, but is not");
}

#[test]
fn an_unknown_property_of_a_named_graph_leaves_the_case_untested() {
    for (more, outcome) in [("", "passed"), ("; <urn:inferred> true", "untested")] {
        let entry = format!(
            ":t a mf:UpdateEvaluationTest ; mf:result [] ; mf:action [ ut:request <empty> ;
                ut:graphData [ ut:graph <empty.ttl> ; rdfs:label 'urn:g' {more} ] ] ."
        );
        let manifest = manifest(":t", &entry);
        Folder::with(&[
            ("manifest.ttl", &manifest),
            ("empty", ""),
            ("empty.ttl", ""),
        ])
        .check("--cmd true")
        .has_outcomes(outcome);
    }
}

#[test]
fn a_property_that_only_describes_an_entry_is_harmless_and_a_table_can_name_more() {
    let entry = ":t a rdft:TestTurtlePositiveSyntax ; mf:action <a.ttl> ; rdfs:seeAlso <x> ;
        <http://purl.org/dc/terms/creator> 'A' ; <urn:ticket> 7 .";
    let folder = Folder::with(&[
        ("manifest.ttl", &manifest(":t", entry)),
        ("a.ttl", ""),
        ("types.toml", "notes = ['<urn:ticket>']"),
    ]);
    folder.check("").has_outcomes("untested");
    folder
        .check("--test-types types.toml")
        .has_outcomes("passed");
}

#[test]
fn a_result_that_needs_the_public_address_says_so() {
    let entries = ":a a rdft:TestTurtleEval ; mf:action <a.ttl> ; mf:result <a.nt> .
        :q a mf:QueryEvaluationTest ; mf:action [ qt:query <q.rq> ; qt:graphData <a.ttl> ] ; mf:result <q.tsv> .";
    let folder = Folder::with(&[
        ("manifest.ttl", &manifest(":a :q", entries)),
        ("a.ttl", "<s> <urn:p> <urn:o> ."),
        ("a.nt", "<http://e.example/s> <urn:p> <urn:o> ."),
        ("q.rq", "SELECT ?g { GRAPH ?g {} }"),
        ("q.tsv", "?g\n<http://e.example/a.ttl>\n"),
    ]);
    folder
        .check("")
        .says("such as turtle/in/a; give it with --published-at")
        .says("such as sparql-query/in/q; give it with --published-at");
    folder
        .cxtm("lint --root . --published-at http://e.example/")
        .exits(0);
}

#[test]
fn canonical_lines_are_compared_as_text() {
    let entry = ":t a rdft:TestNQuadsPositiveC14N ; mf:action <in.nq> ; mf:result <out.nq> .";
    let folder = Folder::with(&[
        ("manifest.ttl", &manifest(":t", entry)),
        ("in.nq", "<urn:s>  <urn:p>  <urn:o> .\n"),
        ("out.nq", "<urn:s> <urn:p> <urn:o> .\n"),
    ]);
    folder.check("--cmd 'tr -s \" \"'").has_outcomes("passed");
    folder.check("--cmd cat").has_outcomes("failed");
}

#[test]
fn srl_runs_in_both_namespaces_and_needs_the_named_check() {
    for namespace in ["shacl-rules-test", "sparql-rl-tests"] {
        let entries = format!(
            "PREFIX t: <http://www.w3.org/ns/{namespace}#>
             :e a t:RulesEvalTest ; mf:action [ t:ruleset <good.srl> ; t:data <d.ttl> ] ; mf:result <d.ttl> .
             :p a t:RulesPositiveStratificationTest ; mf:action <good.srl> .
             :n a t:RulesNegativeStratificationTest ; mf:action <bad.srl> ."
        );
        let folder = Folder::with(&[
            ("manifest.ttl", &manifest(":e :p :n", &entries)),
            ("good.srl", ""),
            ("bad.srl", "cycle"),
            ("d.ttl", "<urn:s> <urn:p> <urn:o> ."),
            (
                "engine.sh",
                r#"grep -q cycle || exit 0; echo '{"error": "no", "check": "stratification"}'; exit 65"#,
            ),
        ]);
        folder
            .check("srl-eval --cmd 'cat {input:ruleset} {input:data}'")
            .has_outcomes("passed");
        let check = || folder.check("srl-stratification --cmd 'sh engine.sh'");
        check().has_outcomes("passed passed");
        folder.replace("engine.sh", r#", "check": "stratification""#, "");
        check().has_outcomes("passed failed");
    }
}
