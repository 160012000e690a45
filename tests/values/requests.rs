use serde_json::json;

use crate::engines::mock::{Mock, Reply, Seen, reply};
use crate::support::Folder;

/// A server that knows nothing of the kit. It answers `/STATUS` with that status and the request.
fn echo(seen: &Seen) -> Reply {
    let (method, target) = seen.line.split_once(' ').unwrap();
    let data = json!([method, target, seen.header("x-role"), seen.body]);
    reply(
        target[1..4].parse().unwrap(),
        &json!({"data": data}).to_string(),
    )
}

#[test]
fn a_request_is_sent_as_it_is_and_judged_by_status_and_body() {
    let server = Mock::new(echo);
    let url = format!("http://{}", server.address());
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

    run.has_row("sent.http", "passed", "");
    run.has_row("status.http", "failed", "/status: expected 201, found 200");
    run.has_row("forbidden.http", "passed", "");
    run.has_row("other.http", "failed", "404");
    run.has_row("crash.http", "failed", "crash");
    run.has_row("accepted.http", "failed", "");
    run.has_row("elsewhere.http", "cantTell", "cannot choose the host");
}
