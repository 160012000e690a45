//! A SPARQL endpoint as the engine, played by a server that only remembers what it was sent.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use percent_encoding::percent_decode_str;

use super::manifests::manifest;
use crate::engines::mock::{Mock, Reply, Seen, reply};
use crate::support::{Folder, Run};

const ONE_ROW: &str = r#"{"head": {"vars": ["s"]}, "results": {"bindings": [{"s": {"type": "uri", "value": "urn:s"}}]}}"#;
const ONE_QUAD: &str = r#"{"head": {"vars": ["s", "p", "o", "g"]}, "results": {"bindings": [{
    "s": {"type": "bnode", "value": "nodeID://b1"}, "p": {"type": "uri", "value": "urn:p"},
    "o": {"type": "literal", "value": "a\nb"}, "g": {"type": "uri", "value": "urn:g"}}]}}"#;

#[derive(Clone, Copy, PartialEq)]
enum Store {
    Empty,
    InUse,
    /// Its updates go somewhere that its queries do not see.
    Split,
    UnionDefaultGraph,
}

fn text_of(seen: &Seen) -> String {
    let (_, encoded) = seen.body.split_once('=').unwrap();
    percent_decode_str(encoded).decode_utf8_lossy().into_owned()
}

fn typed(media_type: &str, body: &str) -> Reply {
    Reply::WithHeader(200, "content-type", media_type.to_owned(), body.into())
}

fn json(body: &str) -> Reply {
    typed("application/sparql-results+json; charset=utf-8", body)
}

/// `answer` gets the text of each case.
fn server(store: Store, answer: fn(&str) -> Reply) -> Mock {
    let has_data = Mutex::new(store == Store::InUse);
    Mock::new(move |seen| {
        let (text, mut has_data) = (text_of(seen), has_data.lock().unwrap());
        match text.split_whitespace().next().unwrap() {
            "BASE" => return answer(&text),
            "SELECT" => return json(ONE_QUAD),
            "ASK" => {
                let sees_all = text.contains("GRAPH") || store == Store::UnionDefaultGraph;
                return json(&format!(r#"{{"boolean": {}}}"#, *has_data && sees_all));
            }
            "INSERT" | "CREATE" => *has_data = store != Store::Split,
            _ => *has_data = false,
        }
        reply(204, "")
    })
}

fn check(suite: &Folder, server: &Mock) -> Run {
    let url = format!("http://{}", server.address());
    suite.check(&format!(
        "--endpoint {url}/query --update-endpoint {url}/update"
    ))
}

fn sent(server: &Mock) -> Vec<String> {
    server.seen().iter().map(text_of).collect()
}

fn query_suite() -> Folder {
    let entry = ":t a mf:QueryEvaluationTest ; mf:result <r.srj> ;
        mf:action [ qt:query <q.rq> ; qt:data <d.ttl> ; qt:graphData <g.ttl> ] .";
    Folder::with(&[
        ("manifest.ttl", &manifest(":t", entry)),
        ("q.rq", "SELECT ?s { ?s ?p ?o } # Load the data first."),
        ("d.ttl", "_:a <urn:p> 'default' ."),
        ("g.ttl", "_:a <urn:p> 'named' ."),
        ("r.srj", ONE_ROW),
    ])
}

/// Each text is a case that must be parsed.
fn syntax_suite(kind: &str, texts: &[&str]) -> Folder {
    let (folder, mut names, mut entries) = (Folder::new(), String::new(), String::new());
    for (number, text) in texts.iter().enumerate() {
        folder.write(&format!("{number}.{kind}"), text);
        let class = match kind {
            "rq" => "PositiveSyntaxTest11",
            _ => "PositiveUpdateSyntaxTest11",
        };
        names += &format!(":t{number} ");
        entries += &format!(":t{number} a mf:{class} ; mf:action <{number}.{kind}> .\n");
    }
    folder.write("manifest.ttl", manifest(&names, &entries));
    folder
}

#[test]
fn a_case_is_loaded_and_asked_and_the_store_is_left_empty() {
    let (suite, store) = (query_suite(), server(Store::Empty, |_| json(ONE_ROW)));
    check(&suite, &store).has_outcomes("passed").exits(0);
    let texts = sent(&store);
    let loading = texts.iter().find(|it| it.starts_with("CREATE")).unwrap();
    let labels = Vec::from_iter(loading.split_whitespace().filter(|it| it.starts_with("_:")));
    assert!(labels.len() == 2 && labels[0] != labels[1], "{loading}");
    assert_eq!(texts[texts.len() - 2], "DROP SILENT ALL");
    for seen in store.seen() {
        let (parameter, _) = seen.body.split_once('=').unwrap();
        assert_eq!(seen.line, format!("POST /{parameter}"));
    }
    let url = format!("http://{}", store.address());
    suite
        .cxtm(&format!("verify run.json --root . --endpoint {url}"))
        .exits_saying(0, "The claim holds");
    let engine = format!("transport = 'sparql'\nurl = '{url}'\nupdate-url = '{url}/update'");
    suite.write("store.toml", engine);
    suite.check("--engine store.toml").has_outcomes("passed");
}

#[test]
fn a_result_is_read_as_its_media_type_says() {
    type Answer = fn(&str) -> Reply;
    let answers: [(Answer, _); 5] = [
        (
            |_| typed("text/tab-separated-values", "?s\n<urn:s>\n"),
            "passed",
        ),
        (
            |_| typed("text/tab-separated-values", "?s\n<urn:x>\n"),
            "failed",
        ),
        (|_| typed("text/html", ONE_ROW), "failed"),
        (|_| reply(400, "no"), "failed"),
        (|_| reply(500, ONE_ROW), "failed"),
    ];
    for (answer, outcome) in answers {
        check(&query_suite(), &server(Store::Empty, answer)).has_outcomes(outcome);
    }
}

#[test]
fn a_test_of_a_format_asks_for_it_first() {
    let suite = query_suite();
    suite.replace(
        "manifest.ttl",
        "QueryEvaluationTest ; mf:result <r.srj>",
        "CSVResultFormatTest ; mf:result <r.csv>",
    );
    suite.write("r.csv", "s\r\nurn:s\r\n");
    let store = server(Store::Empty, |_| typed("text/csv", "s\r\nurn:s\r\n"));
    check(&suite, &store).has_outcomes("passed");
    let asks_for_csv = |seen: &Seen| seen.header("accept").unwrap().starts_with("text/csv");
    assert!(store.seen().iter().any(asks_for_csv));
    check(&suite, &server(Store::Empty, |_| json(ONE_ROW))).has_outcomes("untested");
}

#[test]
fn a_graph_is_asked_for_only_as_a_graph_and_solutions_only_as_solutions() {
    let queries = ["CONSTRUCT WHERE { }", "DESCRIBE <urn:s>", "SELECT * { }"];
    let store = server(Store::Empty, |_| reply(200, ""));
    check(&syntax_suite("rq", &queries), &store).has_outcomes("passed passed passed");
    for query in queries {
        let mut seen = store.seen().into_iter();
        let seen = seen.find(|it| text_of(it).ends_with(query)).unwrap();
        let (accept, is_select) = (seen.header("accept").unwrap(), query.starts_with("SELECT"));
        assert_eq!(accept.contains("sparql-results"), is_select, "{accept}");
        assert_eq!(accept.contains("turtle"), !is_select, "{accept}");
    }
}

#[test]
fn the_store_is_not_emptied_while_an_update_may_still_be_running() {
    let times = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&times);
    let store = Mock::new(move |seen| {
        let text = text_of(seen);
        match text.split_whitespace().next().unwrap() {
            "ASK" => return json(&format!(r#"{{"boolean": {}}}"#, text.contains("GRAPH <"))),
            "BASE" | "DROP" => log.lock().unwrap().push(Instant::now()),
            _ => {}
        }
        match text.starts_with("BASE") {
            true => Reply::Never,
            false => reply(204, ""),
        }
    });
    let suite = syntax_suite("ru", &["CLEAR ALL"]);
    let engine = format!(
        "transport = 'sparql'\nurl = 'http://{}'\ntimeout = 1\nstart-timeout = 3",
        store.address()
    );
    suite.write("store.toml", engine);
    suite.check("--engine store.toml").has_outcomes("failed");
    // A slow machine can only lengthen the wait.
    let times = times.lock().unwrap();
    assert!(times[1] - times[0] > Duration::from_secs(2));
}

#[test]
fn an_address_that_does_not_serve_is_told_what_to_change() {
    let moved = Mock::new(|_| Reply::WithHeader(308, "location", "/new".to_owned(), Vec::new()));
    check(&query_suite(), &moved).says("points to, /new");
    let guarded = Mock::new(|_| reply(401, ""));
    check(&query_suite(), &guarded).says("a user and password");
    query_suite()
        .cxtm("check --root . --endpoint http://127.0.0.1:se/cret@127.0.0.1/")
        .fails(2, "%2F");
}

#[test]
fn an_update_is_judged_by_what_the_store_holds_afterwards() {
    let entry = ":t a mf:UpdateEvaluationTest ; mf:action [ ut:request <u.ru> ] ;
        mf:result [ ut:graphData [ ut:graph <g.ttl> ; rdfs:label 'urn:g' ] ] .";
    let suite = Folder::with(&[("manifest.ttl", &manifest(":t", entry)), ("u.ru", "")]);
    let store = server(Store::Empty, |_| reply(204, ""));
    for (object, outcome) in [(r"'a\nb'", "passed"), ("'a b'", "failed")] {
        suite.write("g.ttl", format!("[] <urn:p> {object} ."));
        check(&suite, &store).has_outcomes(outcome);
    }
}

#[test]
fn a_store_that_may_hold_data_loses_none() {
    let store = server(Store::InUse, |_| json(ONE_ROW));
    check(&query_suite(), &store)
        .has_outcomes("cantTell")
        .says("the store is not empty");
    assert!(store.seen().iter().all(|it| it.line == "POST /query"));

    let store = server(Store::Split, |_| json(ONE_ROW));
    check(&query_suite(), &store).has_outcomes("cantTell");
    let is_harmless = |text: &String| text.starts_with("ASK") || text.contains("urn:cxtm:probe");
    assert!(sent(&store).iter().all(is_harmless));
}

#[test]
fn named_graphs_are_not_tested_where_the_default_graph_shows_them() {
    let store = server(Store::UnionDefaultGraph, |_| json(ONE_ROW));
    check(&query_suite(), &store).has_outcomes("untested");
}

#[test]
fn service_and_load_are_never_sent() {
    let store = server(Store::Empty, |_| reply(200, ""));
    let queries = [
        "ASK { ?service <urn:load> 'service' }",
        "ASK { service <urn:far> { } }",
        "ASK { FILTER EXISTS { SERVICE SILENT ?far { } } }",
        r"ASK { \u0053ERVICE <urn:far> { } }",
        "ASK { SERVICE <urn:far> { } extension }",
    ];
    check(&syntax_suite("rq", &queries), &store)
        .has_outcomes("passed untested untested untested untested")
        .exits(0);
    let updates = ["CLEAR ALL", "CLEAR ALL ; load <urn:far>"];
    check(&syntax_suite("ru", &updates), &store).has_outcomes("passed untested");
    assert!(!sent(&store).iter().any(|it| it.contains("far")));
}

#[test]
fn a_syntax_test_that_fails_to_run_passes_only_if_it_was_parsed() {
    let suite = syntax_suite("rq", &["ASK { FILTER (<urn:f>()) }"]);
    let parses_first = |text: &str| reply(if text.contains('\n') { 400 } else { 500 }, "");
    check(&suite, &server(Store::Empty, parses_first)).has_outcomes("passed");
    check(&suite, &server(Store::Empty, |_| reply(500, ""))).has_outcomes("failed");
}
