//! The latest result of each case, over several runs.

use serde_json::{Value, json};

use super::{Server, wait_until};
use crate::reports::sample;
use crate::support::Folder;

const CASES: [&str; 2] = ["toy/in/plain.toy", "toy/in/tosca.toy"];
const MENDED: &str = "MENDED=1 sh engine.sh \"$1\"";

/// A suite of just [`CASES`], and an engine that runs the script `current.sh`. It fails the second.
fn start() -> (Server, Folder) {
    let folder = sample();
    for name in ["plain", "tosca"] {
        for path in [
            format!("in/toy/{name}.toy"),
            format!("baseline/toy/{name}.toy.cxtm"),
        ] {
            folder.write(&format!("small/{path}"), folder.read(&path));
        }
    }
    folder.write("small/suites/toy.toml", folder.read("suites/toy.toml"));
    folder.write("current.sh", "sh engine.sh \"$1\"");
    let options = "--root small --cmd 'sh current.sh {}' --timeout 600";
    (Server::start(&folder, options), folder)
}

impl Server {
    fn record_of(&self, cases: &[&str]) -> Value {
        let body = json!({"tests": cases}).to_string();
        let accept = "accept: application/vnd.cxtm.report+json";
        self.send("POST /tests/run", accept, &body).json()
    }

    fn update(&self, earlier: &Value, later: &Value) -> Value {
        let reply = self.post("/results", json!({"earlier": earlier, "later": later}));
        assert_eq!(reply.status, 200, "{}", reply.body);
        reply.json()["record"].take()
    }
}

#[test]
fn passes_from_several_runs_never_pass_for_one_complete_run() {
    let (server, folder) = start();
    let first = server.record_of(&CASES);
    assert_eq!(first["verdicts"][0]["verdict"], "doesNotConform");
    folder.write("current.sh", MENDED);
    let combined = server.update(&first, &server.record_of(&CASES[1..]));
    let combined = server.update(&combined, &server.record_of(&CASES[1..]));
    assert_eq!(combined["totals"]["passed"], 2);
    assert_eq!(combined["verdicts"][0]["verdict"], "notShown");

    folder.write("saved.json", combined.to_string());
    let verified = folder.cxtm("verify saved.json --root small");
    verified.exits(0).says("from several runs");
    for format in ["markdown", "junit", "badge", "html", "earl"] {
        let report = folder.cxtm(&format!("report saved.json --report {format}=-"));
        assert!(report.output().contains("from several runs"), "{format}");
    }

    let whole = server.record_of(&CASES);
    assert_eq!(whole["verdicts"][0]["verdict"], "conforms");
    assert_eq!(server.update(&combined, &whole), whole);
}

#[test]
fn a_case_that_a_stopped_run_did_not_reach_keeps_its_result() {
    let (server, folder) = start();
    let first = server.record_of(&CASES);
    folder.write("current.sh", "touch started; exec sleep 600");
    let stopped = std::thread::scope(|scope| {
        let run = scope.spawn(|| server.record_of(&CASES));
        wait_until(|| folder.path("started").exists());
        let number = &server.send("GET /runs", "", "").json()["runs"][0]["run"];
        server.post(&format!("/runs/{number}/stop"), json!({}));
        run.join().unwrap()
    });
    assert_eq!(stopped["totals"]["untested"], 2);
    assert_eq!(server.update(&first, &stopped), first);
}

#[test]
fn results_on_a_suite_that_has_changed_are_dropped() {
    let (server, folder) = start();
    let first = server.record_of(&CASES);
    folder.write("small/in/toy/plain.toy", "Edited\n");
    let later = server.record_of(&CASES[1..]);
    assert_eq!(server.update(&first, &later), later);
}
