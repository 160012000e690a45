//! The formats that an engine may declare.

use runner::assessment::{Limit, Qualification};

use super::manifests::manifest;
use crate::support::{Folder, Run};

const LINES: &str = "<e:s> <e:p> \"a\" .\n";
const TURTLE: &str = "@prefix : <e:> . :s :p 'a' .";
const TRIG: &str = "{ <e:s> <e:p> 'a' }";
const RDF_XML: &str = "<?xml version='1.0'?>\n<r:Description xmlns:r='http://www.w3.org/1999/02/22-rdf-syntax-ns#' xmlns:e='e:' r:about='e:s' e:p='a'/>";
const SRJ: &str = r#"{"head": {"vars": ["x"]}, "results": {"bindings": [{"x": {"type": "uri", "value": "e:s"}}]}}"#;
const SRX: &str = "<sparql xmlns='http://www.w3.org/2005/sparql-results#'><head><variable name='x'/></head>\
    <results><result><binding name='x'><uri>e:s</uri></binding></result></results></sparql>";
const TSV: &str = "?x\n<e:s>\n";

fn query(text: &str, name: &str, expected: &str) -> Folder {
    let entry = format!(
        ":t a mf:QueryEvaluationTest ; mf:action [ qt:query <q.rq> ] ; mf:result <{name}> ."
    );
    let manifest = manifest(":t", &entry);
    Folder::with(&[
        ("manifest.ttl", &manifest),
        ("q.rq", text),
        (name, expected),
    ])
}

fn parsing(class: &str, input: &str, expected: &str) -> Folder {
    let entry = format!(
        ":t a <http://www.w3.org/ns/rdftest#{class}> ; mf:action <in.ttl> ; mf:result <out.nq> ."
    );
    let manifest = manifest(":t", &entry);
    Folder::with(&[
        ("manifest.ttl", &manifest),
        ("in.ttl", input),
        ("out.nq", expected),
    ])
}

fn emitting(suite: &Folder, format: &str, output: &str) -> Run {
    suite.write("output", output);
    suite.check(&format!("--cmd 'cat output' --emits {format}"))
}

#[test]
fn a_format_has_one_syntax_for_graphs_and_one_for_solutions() {
    let graphs = query("CONSTRUCT WHERE { ?s ?p ?o }", "r.nt", LINES);
    let solutions = query("SELECT ?x { ?x ?p ?o }", "r.srj", SRJ);
    for (format, graph, result) in [
        ("rdf", LINES, SRJ),
        ("turtle", TURTLE, SRJ),
        ("trig", TRIG, SRJ),
        ("rdf-xml", RDF_XML, SRJ),
        ("srx", LINES, SRX),
        ("tsv", LINES, TSV),
    ] {
        emitting(&graphs, format, graph).has_outcomes("passed");
        emitting(&solutions, format, result).has_outcomes("passed");
        for (suite, output) in [(&graphs, graph), (&solutions, result)] {
            emitting(suite, format, &output.replace("e:", "f:")).has_outcomes("failed");
            emitting(suite, format, "").has_outcomes("failed");
        }
    }
    let boolean = query("ASK {}", "r.srj", r#"{"head": {}, "boolean": true}"#);
    emitting(&boolean, "tsv", r#"{"head": {}, "boolean": true}"#).has_outcomes("passed");
    emitting(&boolean, "tsv", "?_askResult\ntrue\n").has_outcomes("passed");
    emitting(&boolean, "tsv", "?_askResult\nfalse\n").has_outcomes("failed");
    let bare = SRX.replace(" xmlns=", " xmlns:unused=");
    emitting(&solutions, "srx", &bare).has_outcomes("failed");
}

#[test]
fn an_output_in_another_format_fails_and_is_told_which() {
    let graphs = query("CONSTRUCT WHERE { ?s ?p ?o }", "r.nt", LINES);
    let solutions = query("SELECT ?x { ?x ?p ?o }", "r.srj", SRJ);
    let json_ld = r#"[{"@id": "e:s", "e:p": "a"}]"#;
    for (suite, format, output, advice) in [
        (&graphs, "rdf", TURTLE, "--emits turtle"),
        (&graphs, "rdf", RDF_XML, "--emits rdf-xml"),
        (
            &graphs,
            "rdf",
            "<dataset version=\"1\">\n</dataset>\n",
            "--emits cxtm",
        ),
        (&graphs, "rdf", json_ld, "looks like JSON-LD"),
        (&graphs, "turtle", TRIG, "--emits trig"),
        (&graphs, "rdf-xml", LINES, "--emits rdf`"),
        (&graphs, "cxtm", TURTLE, "--emits turtle"),
        (&solutions, "rdf", SRX, "--emits srx"),
        (&solutions, "srx", TSV, "--emits tsv"),
        (&solutions, "tsv", SRJ, "--emits rdf`"),
    ] {
        emitting(suite, format, output)
            .has_outcomes("failed")
            .says(advice);
    }
}

#[test]
fn the_kit_resolves_no_iri_for_an_engine() {
    let suite = parsing("TestTurtleEval", "", "<x://h/s> <x://h/p> <x://h/o> .");
    emitting(&suite, "turtle", "BASE <x://h/> <s> <p> <o> .").has_outcomes("passed");
    emitting(&suite, "turtle", "<s> <p> <o> .")
        .has_outcomes("failed")
        .says("is relative");
}

#[test]
fn a_syntax_without_named_graphs_never_passes_for_a_dataset() {
    let dataset = format!("{LINES}<e:s> <e:p> <e:o> <e:g> .");
    let suite = parsing("TestTrigEval", "", &dataset);
    emitting(&suite, "turtle", TURTLE).has_outcomes("cantTell");
    emitting(&suite, "rdf-xml", RDF_XML).has_outcomes("cantTell");
    emitting(&suite, "turtle", &dataset).has_outcomes("failed");
    emitting(&suite, "trig", TURTLE).has_outcomes("failed");
    emitting(&suite, "trig", &format!("{TURTLE} :g {{ :s :p :o }}")).has_outcomes("passed");
}

#[test]
fn a_pass_that_copying_the_input_earns_is_qualified() {
    let folder = parsing("TestTurtleEval", TURTLE, LINES);
    for format in ["turtle", "trig"] {
        let (suite, limit) = ("turtle".to_owned(), Limit::InputIsOutput(format.to_owned()));
        folder
            .check(&format!("--cmd 'cat {{}}' --emits {format}"))
            .has_outcomes("passed")
            .is_qualified_by(Qualification::Limit { suite, limit });
    }
}
