//! Request cases, which are sent as they are.

use std::io::Read;

use flate2::{Compression, read::GzEncoder};

use super::mock::{Mock, Reply, Seen, reply};
use crate::support::Folder;

const FORM: &str = "Content-Type: application/x-www-form-urlencoded; charset=utf-8";

/// The body of a refusal that names the check which the suite requires.
const DENIED: &str = r#"{"check":"denied"}"#;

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
    let mock = server(403, DENIED);
    folder.write("in/api/list.http", file);
    folder
        .check_file(&format!("{}jobs = 1", mock.engine_file()))
        .has_outcomes("passed passed");

    let mut seen = mock.seen();
    seen.retain(|it| it.line != "GET /secret");
    let [delete, get] = &seen[..] else {
        panic!("{:?}", mock.seen())
    };
    assert_eq!(
        (&*delete.line, &*delete.body),
        ("DELETE /users?id=1", "{not json")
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
            .has_responses("accepted -");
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
        run.has_outcomes(outcomes)
            .has_responses("accepted rejected");
        let cause = run.typed_row("api/invalid/secret.http").cause;
        assert_eq!(
            cause.contains(&format!("request 2 with status {status}")),
            status != 201
        );
        folder.write("claim.json", run.record.to_string());
        folder.cxtm("verify claim.json --root .").exits(0);
    }
}

#[test]
fn a_comment_after_the_body_earns_no_rejection() {
    let folder = suite();
    folder.write("suites/api.csv", "case,kind\nlist.http,smoke\n");
    folder.write(
        "invalid/api/secret.http",
        "POST /\r\n\r\n{}\r\n\r\n# Refused.\r\n",
    );
    let mock = Mock::new(|seen| match &*seen.body {
        "" | "{}" => reply(200, "{}"),
        _ => reply(400, "{}"),
    });
    folder
        .check_file(&mock.engine_file())
        .has_outcomes("passed failed");
}

#[test]
fn a_file_that_holds_no_request_is_broken_for_lint_check_and_verify() {
    let (folder, mock) = (suite(), server(403, ""));
    folder.write("invalid/api/secret.http", "GET /secret?id={{id}}");
    let cause = "line 1: the variable `{{id}}` is not supported";
    folder.cxtm("lint --root .").exits_saying(1, cause);
    let mut run = folder.check_file(&mock.engine_file());
    run.has_outcomes("passed cantTell")
        .has_responses("accepted -")
        .says(cause);
    assert_eq!(mock.seen().len(), 1);
    folder.cxtm("verify run.json --root .").exits(0);

    // A sound case cannot be passed off as a broken one.
    let row = run.record["cases"][0].as_object_mut().unwrap();
    row.insert("outcome".to_owned(), "cantTell".into());
    row.remove("response");
    folder.write("claim.json", run.record.to_string());
    folder
        .cxtm("verify claim.json --root .")
        .exits_saying(1, "the case is not broken");
}

#[test]
fn the_root_is_sent_as_a_path_and_recorded_as_the_variable() {
    let folder = suite();
    folder.write("suites/api.csv", "case\n");
    folder.write("in/api/list.http", "POST /\n\n\"{{root}}/a\"");
    folder.write("invalid/api/secret.http", "POST /crash\n\n\"{{root}}/a\"");
    let here = folder.path("").canonicalize().unwrap();
    for (key, root) in [
        ("", here.to_str().unwrap()),
        ("root = '/srv/suite/'", "/srv/suite"),
    ] {
        let mock =
            Mock::new(|seen| reply(if seen.line == "POST /" { 200 } else { 500 }, &seen.body));
        folder.write("engine.toml", mock.engine_file() + key);
        if key.is_empty() {
            folder.cxtm("bless api --root . --engine engine.toml");
            assert!(
                folder
                    .read("baseline/api/list.http.cxtm")
                    .contains("{{root}}/a")
            );
        }
        let run = folder.check("--engine engine.toml");
        run.has_outcomes("passed failed")
            .has_responses("accepted crashed");
        assert!(
            run.typed_row("api/invalid/secret.http")
                .said
                .contains("\"{{root}}/a\"")
        );
        assert_eq!(mock.seen()[0].body, format!("\"{root}/a\""));
        assert!(!run.record["cases"].to_string().contains(root));
    }
}

#[test]
fn a_gzip_reply_may_be_empty_but_not_cut_short() {
    let mut packed = Vec::new();
    let mut encoder = GzEncoder::new(&b"{}"[..], Compression::fast());
    encoder.read_to_end(&mut packed).unwrap();
    for (method, status, length, outcome) in [
        ("HEAD", 200, packed.len(), "passed"),
        ("DELETE", 204, 0, "passed"),
        ("GET", 200, 0, "passed"),
        ("GET", 200, packed.len(), "passed"),
        ("GET", 200, 5, "failed"),
    ] {
        let (folder, body) = (suite(), packed[..length].to_vec());
        folder.write("in/api/list.http", format!("{method} /users"));
        let mock = Mock::new(move |_| {
            Reply::WithHeader(status, "content-encoding", "gzip".to_owned(), body.clone())
        });
        let run = folder.check_file(&mock.engine_file());
        assert_eq!(run.column("outcome")[0], outcome, "{}", run.text());
        assert!(
            mock.seen()[0]
                .headers
                .contains(&"accept-encoding: gzip".to_owned())
        );
    }
}

/// What the server sees of a request file that holds one request.
fn sent(file: &str) -> Seen {
    let (folder, mock) = (suite(), server(403, DENIED));
    folder.write("in/api/list.http", file);
    folder
        .check_file(&mock.engine_file())
        .has_outcomes("passed passed");
    let mut seen = mock.seen().into_iter();
    seen.find(|it| it.line != "GET /secret").unwrap()
}

#[test]
fn a_url_and_a_form_are_encoded_once() {
    for (written, encoded) in [
        ("a=b c&d=é", "a=b%20c&d=%C3%A9"),
        ("a=b%20c%c3%A9", "a=b%20c%c3%A9"),
        (
            "a=100%&b=%zz&c=%%41&d=%4",
            "a=100%25&b=%25zz&c=%25%41&d=%254",
        ),
        ("a[]=1+2&b=x@y:/?$,;'", "a[]=1+2&b=x@y:/?$,;'"),
        (r#"a={"b":"<|>"}"#, "a=%7B%22b%22:%22%3C%7C%3E%22%7D"),
    ] {
        let seen = sent(&format!("POST /?{written}\n{FORM}\n\n{written}\n"));
        assert_eq!(seen.line, format!("POST /?{encoded}"));
        assert_eq!(seen.body, encoded);
    }
}

#[test]
fn only_a_form_is_encoded_and_only_a_url_has_a_fragment() {
    let seen = sent(&format!("POST /a%23?b#c\n{FORM}\n\nd=#e\nf\n&g=h\n"));
    assert_eq!((&*seen.line, &*seen.body), ("POST /a%23?b", "d=#e%0Af&g=h"));
    let seen = sent("POST /\nContent-Type: text/plain\n\n100% é\n");
    assert_eq!(seen.body, "100% é");
}
