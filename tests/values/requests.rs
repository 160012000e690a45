use serde_json::json;

use crate::engines::mock::{Mock, Reply, Seen, reply};
use crate::support::{Folder, Run};

/// A line for each case, with the message of those that did not pass.
fn results(run: &Run) -> String {
    let mut lines = Vec::new();
    for row in run.exits(1).typed_record().cases {
        let line = format!("{} {} {}", row.id, row.outcome, row.message);
        lines.push(line.trim_end().to_owned());
    }
    lines.join("\n")
}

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
    run.has_outcomes("passed failed failed failed cantTell passed failed")
        .has_responses("accepted accepted accepted crashed - rejected rejected");
    insta::assert_snapshot!("statuses", results(&run).replace(&url, "URL"));
}

#[test]
fn a_refusal_needs_its_error_members_and_a_row_can_forbid_extra_members() {
    // The answer has the status of the path and the body of the request.
    let server = Mock::new(|seen| reply(seen.line["POST /".len()..].parse().unwrap(), &seen.body));
    let manifest = "model = 'value'\ninput = 'request'\nextension = 'http'\nerror-members = ['error']\n\
                    [compare]\nextra-members = ['/**']\n";
    let rows = "case,extra-members,error-members\nexact.http,-,\ndetailed.http,,error details\nany.http,,-\n";
    let more = "POST /200\n\n{\"a\": 1, \"b\": 2}";
    let error = "POST /400\n\n{\"error\": \"no\", \"details\": null}";
    let folder = Folder::with(&[
        ("e.toml", &format!("url = 'http://{}'", server.address())),
        ("suites/s.toml", manifest),
        ("suites/s.csv", rows),
        ("in/s/more.http", more),
        ("in/s/exact.http", more),
        ("invalid/s/error.http", error),
        ("invalid/s/detailed.http", error),
        ("invalid/s/blank.http", "POST /400\n\n{\"error\": \" \"}"),
        ("invalid/s/page.http", "POST /400\n\n<p>error</p>"),
        ("invalid/s/any.http", "POST /400\n\n<p>error</p>"),
    ]);
    for name in ["more.http", "exact.http"] {
        folder.baseline(name, r#"{"a": 1}"#, "--http-status 200");
    }
    let run = folder.check("--engine e.toml");
    run.has_outcomes("failed passed passed failed failed passed failed");
    insta::assert_snapshot!("members", results(&run));
}
