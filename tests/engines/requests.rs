//! Request cases, which are sent as they are.

use super::mock::{Mock, reply};
use crate::support::Folder;

fn suite() -> Folder {
    let folder = Folder::new();
    let manifest = "model = 'value'\ninput = 'request'\nextension = 'http'\nchecks = ['denied']";
    folder.write("suites/api.toml", manifest);
    let rows = "case,kind,reason,http-status\nlist.http,smoke,,\nsecret.http,invalid,denied,403\n";
    folder.write("suites/api.csv", rows);
    folder.write("in/api/list.http", "GET /users\n");
    folder.write("invalid/api/secret.http", "GET /secret\n");
    folder
}

fn server(status: u16, body: &'static str) -> Mock {
    Mock::new(move |seen| {
        if seen.line.contains("secret") {
            reply(status, body)
        } else {
            reply(200, "{}")
        }
    })
}

#[test]
fn method_path_headers_and_body_arrive_as_written() {
    let folder = suite();
    let file = "DELETE /users?id=1\nX-Role: admin\nHost: other.invalid\n\n{not json\n### then\nGET /users\n\n";
    let mock = server(403, "");
    folder.write("in/api/list.http", file);
    folder
        .check_file(&format!("{}jobs = 1", mock.engine_file()))
        .has_outcomes("passed passed");

    let [delete, get, _] = &mock.seen()[..] else {
        panic!("{:?}", mock.seen())
    };
    assert_eq!(
        (&*delete.line, &*delete.body),
        ("DELETE /users?id=1", "{not json\n")
    );
    assert!(delete.headers.contains(&"x-role: admin".to_owned()));
    assert!(
        delete
            .headers
            .contains(&format!("host: {}", mock.address()))
    );
    assert!(
        !delete
            .headers
            .iter()
            .any(|header| header.starts_with("content-type"))
    );
    assert_eq!((&*get.line, &*get.body), ("GET /users", ""));
}

#[test]
fn an_invalid_request_needs_the_status_and_the_check_that_its_row_names() {
    for (status, body, outcomes) in [
        (403, r#"{"code":"denied"}"#, "passed passed"),
        (403, r#"{"code":"other"}"#, "passed failed"),
        (400, r#"{"code":"denied"}"#, "passed failed"),
        (503, r#"{"code":"denied"}"#, "passed failed"),
        (200, "{}", "passed failed"),
    ] {
        let mock = server(status, body);
        suite()
            .check_file(&format!("{}check-pointer = '/code'", mock.engine_file()))
            .has_outcomes(outcomes);
    }
}

#[test]
fn a_crash_in_an_earlier_request_fails_the_case() {
    let folder = suite();
    folder.write("in/api/list.http", "POST /secret\n###\nGET /users\n");
    folder
        .check_file(&server(500, "").engine_file())
        .has_outcomes("failed failed");
}

#[test]
fn a_case_cannot_send_its_request_to_another_host() {
    let (mock, other) = (server(403, ""), server(403, ""));
    for start in ["http://", "//", "@"] {
        let folder = suite();
        folder.write(
            "invalid/api/secret.http",
            format!("GET {start}{}/secret", other.address()),
        );
        let run = folder.check_file(&mock.engine_file());
        run.has_outcomes("passed cantTell")
            .says("cannot choose the host");
    }
    assert!(other.seen().is_empty());
}

#[test]
fn an_engine_without_http_is_not_asked() {
    suite()
        .check("--cmd 'true {}'")
        .has_outcomes("untested untested");
}

#[test]
fn a_smoke_or_invalid_case_does_not_pass_after_a_request_that_was_refused() {
    for (status, outcomes) in [
        (201, "passed passed"),
        (405, "failed failed"),
        (302, "failed failed"),
    ] {
        let folder = suite();
        folder.write("suites/api.csv", "case,kind\nlist.http,smoke\n");
        folder.write("in/api/list.http", "DELETE /users\n###\nGET /users\n");
        folder.write(
            "invalid/api/secret.http",
            "POST /users\n###\nDELETE /users\n###\nGET /gone\n",
        );
        let mock = Mock::new(move |seen| match &*seen.line {
            "GET /gone" => reply(404, "{}"),
            "DELETE /users" => reply(status, "{}"),
            _ => reply(200, "{}"),
        });
        let run = folder.check_file(&mock.engine_file());
        run.has_outcomes(outcomes);
        if status != 201 {
            run.says(&format!("answered request 2 with status {status}"));
        }
        folder.write("claim.json", run.record.to_string());
        folder
            .cxtm("verify claim.json --root .")
            .says("The claim is consistent");
    }
}
