use std::sync::Arc;
use std::thread;

use serde_json::json;
use tiny_http::{Response, Server};

use crate::support::Folder;

/// A server that knows nothing of the kit. It answers `/STATUS` with that status and the request.
fn echo(server: &Server) {
    for mut request in server.incoming_requests() {
        let mut body = String::new();
        request.as_reader().read_to_string(&mut body).unwrap();
        let role = request
            .headers()
            .iter()
            .find(|header| header.field.equiv("X-Role"));
        let role = role.map(|header| header.value.as_str());
        let data = json!([request.method().as_str(), request.url(), role, body]);
        let status = request.url()[1..4].parse().unwrap_or(200);
        let answer = json!({"status": "ok", "data": data}).to_string();
        request
            .respond(Response::from_string(answer).with_status_code::<u16>(status))
            .unwrap();
    }
}

#[test]
fn a_request_is_sent_as_it_is_and_judged_by_status_and_body() {
    let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
    let url = format!("http://{}", server.server_addr());
    let serving = Arc::clone(&server);
    let serving = thread::spawn(move || echo(&serving));
    let folder = Folder::with(&[
        ("e.toml", &format!("url = \"{url}\"")),
        (
            "suites/s.toml",
            "model = \"value\"\ninput = \"request\"\nextension = \"http\"\n[compare]\npart = \"/data\"\n",
        ),
        (
            "suites/s.csv",
            "case,http-status\nforbidden.http,403\nother.http,403\ncrash.http,400\naccepted.http,400\nelsewhere.http,400\n",
        ),
        (
            "in/s/sent.http",
            "PATCH /201?id=1\nX-Role: admin\n\n{ not JSON",
        ),
        ("in/s/status.http", "GET /200"),
        ("invalid/s/forbidden.http", "GET /403"),
        ("invalid/s/other.http", "GET /404"),
        ("invalid/s/crash.http", "GET /500"),
        ("invalid/s/accepted.http", "GET /200"),
        ("invalid/s/elsewhere.http", &format!("GET {url}/400")),
    ]);
    folder.baseline(
        "sent.http",
        r#"{"data": ["PATCH", "/201?id=1", "admin", "{ not JSON"]}"#,
        "--http-status 201",
    );
    folder.baseline(
        "status.http",
        r#"{"data": ["GET", "/200", null, ""]}"#,
        "--http-status 201",
    );
    let run = folder.check("--engine e.toml");
    server.unblock();
    serving.join().unwrap();

    run.has_row("sent.http", "passed", "");
    run.has_row("status.http", "failed", "/status: expected 201, found 200");
    run.has_row("forbidden.http", "passed", "");
    run.has_row("other.http", "failed", "404");
    run.has_row("crash.http", "failed", "crash");
    run.has_row("accepted.http", "failed", "");
    run.has_row("elsewhere.http", "cantTell", "cannot choose the host");
}
