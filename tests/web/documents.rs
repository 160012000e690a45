//! Documents that are pasted, or copied from a case.

use serde_json::json;

use super::{Server, wait_until};
use crate::reports::sample;
use crate::support::Folder;

#[test]
fn a_pasted_document_is_compared_with_the_reference_and_includes_nothing() {
    let script = "echo >>asked; tr -d '!' <\"$1\" | \"$CXTM\" canon --syntax ctm --base \"$2\" -";
    let folder = Folder::with(&[("careless.sh", script)]);
    let server = Server::start(&folder, "--cmd 'sh careless.sh {} {base}'");
    let read = |text: &str| server.post("/documents", json!({"suite": "ctm", "text": text}));
    assert_eq!(read("%include <careless.sh>").status, 400);
    assert!(!folder.path("asked").exists());
    for (text, reference, outcome, words) in [
        ("t - \"T\" .", "accepted", "passed", ""),
        (
            "t - \"T!\" .",
            "accepted",
            "failed",
            "lacks the name \"T!\"",
        ),
        ("t . # include nothing", "accepted", "passed", ""),
        ("t - ", "rejected", "passed", ""),
        ("t! .", "rejected", "failed", "accepted an invalid input"),
    ] {
        let readings = &read(text).json()["readings"];
        assert_eq!(
            [&readings[0]["response"], &readings[1]["outcome"]],
            [reference, outcome]
        );
        assert!(
            readings[1]["message"].as_str().unwrap().contains(words),
            "{readings}"
        );
    }
}

#[test]
fn a_copy_reaches_the_engine_byte_for_byte() {
    let (folder, bytes) = (sample(), b"\xEF\xBB\xBFa\r\n\0\xFF\r");
    folder.write("in/toy/plain.toy", bytes);
    let server = Server::start(&folder, "toy --root . --cmd 'cp {} given'");
    let shown = server.send("GET /tests/toy/in/plain.toy", "", "").json();
    assert_eq!(shown["input"], "\u{FEFF}a\r\n\0«0xFF»\r");

    let copy = server
        .send("GET /documents/toy/in/plain.toy", "", "")
        .json();
    let inputs = [&copy["inputs"][0]["content"]];
    let body = json!({"suite": "toy", "test": copy["test"], "inputs": inputs});
    assert_eq!(server.post("/documents", body).status, 200);
    assert_eq!(std::fs::read(folder.path("given")).unwrap(), bytes);
}

#[test]
fn each_input_can_be_pasted_and_only_a_copy_has_the_base_of_a_case() {
    let manifest = "@prefix mf: <http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#> .
        @prefix qt: <http://www.w3.org/2001/sw/DataAccess/tests/test-query#> .
        <> a mf:Manifest; mf:assumedTestBase <http://suite.example/>; mf:entries (<#ask>) .
        <#ask> a mf:QueryEvaluationTest; mf:result <true.srj>;
            mf:action [ qt:query <ask.rq>; qt:data <some.ttl> ] .";
    let folder = Folder::with(&[
        ("suite/manifest.ttl", manifest),
        ("suite/ask.rq", "ASK {}"),
        ("suite/some.ttl", "<s> <p> <o> ."),
        ("suite/true.srj", r#"{"head": {}, "boolean": true}"#),
        ("echo.sh", r#"{ cat "$1" "$2"; echo " $3"; } >given"#),
    ]);
    let server = Server::start(
        &folder,
        "--root suite --cmd 'sh echo.sh {input:query} {input:data} {base}'",
    );
    let case = server.send("GET /tests", "", "").json()["tests"][0]["id"].clone();
    for (test, id, base) in [
        (json!(null), "sparql-query", "http://example.org/query.rq"),
        (
            case.clone(),
            case.as_str().unwrap(),
            "http://suite.example/ask.rq",
        ),
    ] {
        let draft = server.send(&format!("GET /documents/{id}"), "", "").json();
        assert_eq!(draft["inputs"][0]["base"], base);
        assert_eq!(draft["inputs"][1]["name"], "data");
        let body = json!({"suite": "sparql-query", "test": test, "inputs": [["Q "], ["D"]]});
        assert_eq!(server.post("/documents", body).status, 200);
        assert_eq!(folder.read("given"), format!("Q D {base}\n"));
    }
    for inputs in [json!([]), json!([[], [], []]), json!([[256]])] {
        let body = json!({"suite": "sparql-query", "inputs": inputs});
        assert_eq!(server.post("/documents", body).status, 400);
    }
}

#[test]
fn a_document_that_hangs_the_engine_is_listed_and_ends_with_its_client() {
    let folder = sample();
    folder.write("hang.sh", "touch started; exec sleep 600");
    let server = Server::start(&folder, "toy --root . --cmd 'sh hang.sh' --timeout 600");
    let body = json!({"suite": "toy", "text": ""}).to_string();
    let socket = server.open("POST /documents", "", &body);
    wait_until(|| folder.path("started").exists());
    let runs = server.send("GET /runs", "", "").json();
    assert_eq!(runs["runs"][0]["work"], "document");

    folder.write("hang.sh", "exit 65");
    drop(socket);
    let readings = server.send("POST /documents", "", &body).json();
    assert_eq!(readings["readings"][1]["response"], "rejected");
}
