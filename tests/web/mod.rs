//! `cxtm serve web`, through its API. `.ci/checks/html.sh` tries the page in browsers.

mod documents;
mod results;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use runner::record::Record;
use serde_json::{Value, json};

use crate::reports::sample;
use crate::support::Folder;

struct Server {
    process: Child,
    address: String,
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Server {
    fn start(folder: &Folder, options: &str) -> Self {
        let mut command = folder.command(&format!("serve web {options}"));
        let mut process = command
            .env_remove("PORT")
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(process.stderr.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        let address = line
            .trim()
            .strip_prefix("listening on http://")
            .expect(&line)
            .to_owned();
        Self { process, address }
    }

    /// HTTP/1.0, so that no body comes in chunks.
    fn open(&self, line: &str, headers: &str, body: &str) -> TcpStream {
        let host = if headers.contains("host:") {
            String::new()
        } else {
            format!("host: {}\r\n", self.address)
        };
        let headers: String = headers
            .lines()
            .map(|header| format!("{header}\r\n"))
            .collect();
        let mut socket = TcpStream::connect(&self.address).unwrap();
        // The server may refuse a long body before it has all come.
        let _ = socket.write_all(
            format!(
                "{line} HTTP/1.0\r\n{host}{headers}content-length: {}\r\n\r\n{body}",
                body.len()
            )
            .as_bytes(),
        );
        socket
    }

    fn send(&self, line: &str, headers: &str, body: &str) -> Reply {
        let mut text = String::new();
        let _ = self.open(line, headers, body).read_to_string(&mut text);
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply {
            status: head[9..12].parse().unwrap(),
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }

    fn post(&self, path: &str, body: Value) -> Reply {
        self.send(&format!("POST {path}"), "", &body.to_string())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Reply {
    fn json(&self) -> Value {
        serde_json::from_str(&self.body).expect(&self.body)
    }
}

fn sample_server() -> (Server, Folder) {
    let folder = sample();
    (
        Server::start(&folder, "--root . --engine engine.toml"),
        folder,
    )
}

fn wait_until(is_so: impl Fn() -> bool) {
    assert!((0..3000).any(|_| is_so() || {
        sleep(Duration::from_millis(10));
        false
    }));
}

const TOSCA: &str = "toy/in/tosca.toy";

#[test]
fn tests_are_listed_and_run_by_tag_or_by_name() {
    let (server, _folder) = sample_server();
    assert_eq!(
        server.send("GET /tests", "", "").json()["tests"]
            .as_array()
            .unwrap()
            .len(),
        14
    );
    assert_eq!(
        server.send(&format!("GET /tests/{TOSCA}"), "", "").json()["text"],
        "Tosca\n"
    );
    let counts = |reply: Reply| {
        assert_eq!(reply.status, 200, "{}", reply.body);
        let json = reply.json();
        assert_eq!(json["requested"], json["results"].as_array().unwrap().len());
        json!([
            json["ok"],
            json["requested"],
            json["passed"],
            json["failed"]
        ])
    };
    let run = |body| counts(server.post("/tests/run", body));
    assert_eq!(
        run(json!({"tags": ["marks", "Bytes"]})),
        json!([false, 4, 1, 3])
    );
    assert_eq!(
        run(json!({"tags": ["bytes"], "match": "all"})),
        json!([false, 2, 0, 2])
    );
    assert_eq!(
        run(json!({"tests": ["toy/in/plain.toy"]})),
        json!([true, 1, 1, 0])
    );
    for id in [TOSCA, "toy%2Fin%2Ftosca.toy"] {
        assert_eq!(
            counts(server.post(&format!("/tests/{id}/run"), json!({}))),
            json!([false, 1, 0, 1])
        );
    }
}

#[test]
fn a_request_that_selects_nothing_runnable_is_refused() {
    let (server, _folder) = sample_server();
    for (path, body, status) in [
        ("/tests/run", json!({}), 400),
        (
            "/tests/run",
            json!({"tags": ["marks"], "tests": [TOSCA]}),
            400,
        ),
        ("/tests/run", json!({"tests": []}), 400),
        ("/tests/run", json!({"tags": [], "match": "all"}), 400),
        (
            "/tests/run",
            json!({"tags": ["marks", "bytes"], "match": "all"}),
            400,
        ),
        ("/tests/run", json!({"tests": [TOSCA], "cmd": "true"}), 400),
        ("/tests/run", json!({"tests": [TOSCA, "toy/in/*"]}), 404),
        ("/tests/run", json!({"tags": ["none"]}), 404),
        ("/tests/toy/in/none.toy/run", json!({}), 404),
        ("/tests/other/in/plain.toy/run", json!({}), 400),
        ("/runs/99/stop", json!({}), 404),
        ("/reports", json!({}), 400),
        (
            "/documents",
            json!({"suite": "toy", "text": "x".repeat(1 << 20)}),
            413,
        ),
    ] {
        let reply = server.post(path, body);
        assert_eq!(reply.status, status, "{path}: {}", reply.body);
        assert!(reply.json()["error"].is_string());
    }
    // Among others, a test that cannot run is a row.
    let untested = json!({"tests": ["other/in/plain.toy"]}).to_string();
    let reply = server.send(
        "POST /tests/run",
        "accept: application/vnd.sqlib.test-report+json",
        &untested,
    );
    assert_eq!(reply.json()["totals"]["casesCantTell"], 1);
}

#[test]
fn every_report_is_to_be_had_by_accept_and_is_described() {
    let (server, _folder) = sample_server();
    let run = |accept: &str| {
        server.send(
            &format!("POST /tests/{TOSCA}/run"),
            &format!("accept: {accept}"),
            "",
        )
    };
    let record = run("application/vnd.cxtm.report+json").body;
    let api = server.send("GET /openapi.json", "", "").json();
    let described = &api["components"]["responses"]["Result"]["content"];
    for (accept, file, words) in [
        ("application/xml", "test-results.xml", "<failure"),
        ("text/turtle", "test-results.ttl", "urn:cxtm:terms:"),
        (
            "text/turtle;profile=earl",
            "earl-report.ttl",
            "NOT READY TO SUBMIT",
        ),
        ("text/markdown", "test-results.md", "does not conform"),
        ("text/csv", "test-results.csv", ",failed,"),
        ("text/html", "test-results.html", "does not conform"),
        ("image/svg+xml", "badge.svg", "incomplete"),
        (
            "application/vnd.sqlib.test-report+json",
            "test-results.json",
            "\"casesFailed\":1",
        ),
        (
            "application/vnd.cxtm.report+json",
            "run.json",
            "cxtm-report",
        ),
    ] {
        for reply in [
            run(accept),
            server.send("POST /reports", &format!("accept: {accept}"), &record),
        ] {
            assert!(
                reply.status == 200 && reply.head.contains(file),
                "{}",
                reply.head
            );
            assert!(reply.body.contains(words), "{accept}: {}", reply.body);
        }
        assert!(described[accept].is_object(), "{accept}");
    }
    assert_eq!(run("image/png").status, 406);
}

#[test]
fn other_sites_are_refused() {
    let (server, _folder) = sample_server();
    let own = format!("origin: http://{}", server.address);
    for (header, status) in [
        (&*own, 200),
        ("host: localhost:1", 200),
        ("host: example.org", 403),
        ("host: 127.0.0.1.example.org", 403),
        ("origin: http://example.org", 403),
        ("origin: http://127.0.0.1:1", 403),
        ("origin: null", 403),
    ] {
        for line in ["GET /", &format!("POST /tests/{TOSCA}/run")] {
            assert_eq!(server.send(line, header, "").status, status, "{header}");
        }
    }
}

#[test]
fn an_edited_engine_is_picked_up() {
    let (server, folder) = sample_server();
    let is_ok = || {
        server
            .post(&format!("/tests/{TOSCA}/run"), json!({}))
            .json()["ok"]
            == true
    };
    assert!(!is_ok());
    folder.write("engine.toml", "command = 'env MENDED=1 sh engine.sh {}'");
    assert!(is_ok());
    folder.write("engine.toml", "command =");
    assert_eq!(server.send("GET /tests", "", "").status, 500);
}

#[test]
fn a_run_ends_with_its_client_or_when_it_is_stopped_and_few_may_wait() {
    let folder = Folder::with(&[(
        "slow.sh",
        "echo $$ >pid.new; mv pid.new pid; exec sleep 600",
    )]);
    let server = Server::start(&folder, "ctm --cmd 'sh slow.sh' --jobs 1 --timeout 600");
    let body = json!({"tags": ["scope"]}).to_string();
    let start = |accept: &str| {
        let socket = server.open("POST /tests/run", &format!("accept: {accept}"), &body);
        wait_until(|| folder.path("pid").exists());
        let pid = nix::unistd::Pid::from_raw(folder.read("pid").trim().parse().unwrap());
        folder.remove("pid");
        (socket, move || nix::sys::signal::kill(pid, None).is_err())
    };
    for accept in ["*/*", "application/x-ndjson"] {
        let (socket, has_ended) = start(accept);
        drop(socket);
        wait_until(has_ended);
    }

    let (socket, has_ended) = start("application/x-ndjson");
    let lines = BufReader::new(socket).lines().map(Result::unwrap);
    let mut events = lines.filter_map(|line| serde_json::from_str::<Value>(&line).ok());
    let number = events.next().unwrap()["run"].clone();
    let waiting = Vec::from_iter((0..8).map(|_| server.open("POST /tests/run", "", &body)));
    let is_refused = |mut socket: &TcpStream| {
        let mut start = [0; 12];
        socket.set_nonblocking(true).unwrap();
        socket.read(&mut start).is_ok() && start.ends_with(b"429")
    };
    wait_until(|| waiting.iter().any(is_refused));
    drop(waiting);
    assert_eq!(
        server
            .post(&format!("/runs/{number}/stop"), json!({}))
            .status,
        204
    );
    let record: Record = serde_json::from_value(events.last().unwrap()["record"].take()).unwrap();
    assert!(record.runs[0].interrupted);
    assert!(has_ended());
}
