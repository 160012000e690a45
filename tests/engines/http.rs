//! `GET /health` and `POST /case`.

use runner::record::Problem;
use serde_json::{Value, json};

use super::mock::{Mock, Reply, Seen, reply};
use super::{assert_ended, toy};
use crate::support::{CXTM, EMPTY_MAP, FIRST, Folder, Run, THIRD};

fn right(seen: &Seen) -> Reply {
    if seen.body.contains("third.toy") {
        reply(
            400,
            r#"{"error":"flawed","details":["line 1"],"check":"syntax"}"#,
        )
    } else {
        reply(200, EMPTY_MAP)
    }
}

#[test]
fn a_post_carries_the_input_its_includes_and_its_base() {
    let folder = toy();
    folder
        .write("in/toy/first.toy", "a.sub")
        .write("in/toy/a.sub", "é")
        .write("in/toy/b.sub", "");
    let mock = Mock::new(right);
    let run = folder.check_file(&format!("{}jobs = 1", mock.engine_file()));
    assert_eq!(
        run.has_outcomes("passed passed passed").row(THIRD)["check"],
        "syntax"
    );

    let mut seen = mock.seen().into_iter();
    let first = seen.find(|it| it.body.contains("first.toy")).unwrap();
    assert_eq!(first.line, "POST /case");
    let expected = json!({
        "protocol": 1, "syntax": "toy", "name": "first.toy", "base": "file:///cxtm/case/first.toy",
        "input": "YS5zdWI=", "files": { "a.sub": "w6k=" },
    });
    assert_eq!(
        serde_json::from_str::<Value>(&first.body).unwrap(),
        expected
    );
}

#[test]
fn no_misbehaving_server_earns_a_rejection() {
    let all_failed = "failed failed failed";
    type Server = fn(&Seen) -> Reply;
    let servers: [(Server, &str, &str); 9] = [
        (|_| reply(500, r#"{"error":"oops"}"#), "crashed", all_failed),
        (
            |_| reply(400, "<h1>Bad Request</h1>"),
            "nonsense",
            all_failed,
        ),
        (
            |_| reply(404, r#"{"error":"no such route"}"#),
            "nonsense",
            all_failed,
        ),
        (|_| reply(200, "rubbish"), "accepted", all_failed),
        (|_| Reply::Rubbish, "crashed", all_failed),
        (|_| Reply::Never, "timedOut", all_failed),
        (
            |_| reply(200, EMPTY_MAP),
            "accepted",
            "passed passed failed",
        ),
        (
            |_| reply(400, r#"{"error":"no"}"#),
            "rejected",
            "failed failed cantTell",
        ),
        (
            |_| reply(415, r#"{"error":"no reader"}"#),
            "unsupported",
            "untested untested untested",
        ),
    ];
    for (answer, response, outcomes) in servers {
        let mock = Mock::new(answer);
        let run = toy().check_file(&format!("{}timeout = 2", mock.engine_file()));
        assert_ne!(run.has_outcomes(outcomes).status, 0);
        assert_eq!(run.column("response"), [response; 3]);
    }
}

#[test]
fn an_error_that_only_names_the_status_earns_nothing() {
    for (status, error, outcome) in [
        (400, "Bad Request", "failed"),
        (400, "bad_request", "failed"),
        (400, "HTTP 400: BAD-REQUEST.", "failed"),
        (400, "BadRequestException", "failed"),
        (400, "400", "failed"),
        (415, "Unsupported Media Type", "failed"),
        (400, "Bad request: no such prefix", "passed"),
        (400, "错误", "passed"),
    ] {
        let mock = Mock::new(move |seen| match seen.body.contains("third.toy") {
            true => reply(
                status,
                &json!({"status": status, "error": error}).to_string(),
            ),
            false => right(seen),
        });
        let run = toy().check_file(&mock.engine_file());
        assert_eq!(run.row(THIRD)["outcome"], outcome, "{error}");
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let target = Mock::new(right);
    let location = format!("http://{}/case", target.address());
    let mock = Mock::new(move |_| Reply::WithHeader(302, "location", location.clone(), Vec::new()));
    toy()
        .check_file(&mock.engine_file())
        .has_outcomes("failed failed failed")
        .has_responses("nonsense nonsense nonsense")
        .says("redirects");
    assert!(target.seen().is_empty());
}

#[test]
fn loopback_is_never_reached_through_a_proxy() {
    let (mock, proxy) = (Mock::new(right), Mock::new(|_| reply(502, "")));
    let folder = toy();
    folder.write("engine.toml", mock.engine_file());
    let mut command = folder.command("check --root . --engine engine.toml");
    command.env_remove("NO_PROXY").env_remove("no_proxy");
    command.env("ALL_PROXY", format!("http://{}", proxy.address()));
    folder.run(&mut command).exits(0);
    assert!(proxy.seen().is_empty());
}

/// Checks an engine under a name that does not exist, so that only the proxy can answer for it.
fn check_through(proxy: &Mock, folder: &Folder) -> Run {
    folder.write(
        "engine.toml",
        "url = 'http://me:mine@engine.invalid:81/api'",
    );
    let mut command = folder.command("check --root . --engine engine.toml --report json=run.json");
    command.env("no_proxy", "other.invalid, gine.invalid");
    command.env(
        "http_proxy",
        format!("http://you:sesame%40@{}", proxy.address()),
    );
    folder.run(&mut command)
}

#[test]
fn plain_http_is_handed_to_the_proxy_without_a_tunnel() {
    let proxy = Mock::new(right);
    let run = check_through(&proxy, &toy());
    run.has_outcomes("passed passed passed");
    assert!(!format!("{}{}", run.record, run.text()).contains("sesame"));

    let seen = &proxy.seen()[0];
    assert_eq!(seen.line, "POST http://engine.invalid:81/api/case");
    assert_eq!(seen.header("host"), Some("engine.invalid:81"));
    assert_eq!(seen.header("authorization"), Some("Basic bWU6bWluZQ=="));
    assert_eq!(
        seen.header("proxy-authorization"),
        Some("Basic eW91OnNlc2FtZUA=")
    );
}

#[test]
fn a_proxy_that_wants_a_password_is_not_the_engine_rejecting_a_case() {
    let folder = Folder::with(&[
        (
            "suites/api.toml",
            "model = 'value'\ninput = 'request'\nextension = 'http'",
        ),
        ("in/api/list.http", "GET /users"),
        ("invalid/api/secret.http", "GET /secret"),
        (
            "suites/api.csv",
            "case,kind,http-status\nlist.http,smoke,\nsecret.http,invalid,407\n",
        ),
    ]);
    let proxy = Mock::new(|seen| match seen.line.ends_with("/secret") {
        true => reply(407, ""),
        false => reply(200, "{}"),
    });
    let run = check_through(&proxy, &folder);
    assert_eq!(run.row("api/invalid/secret.http")["outcome"], "cantTell");
}

#[test]
fn credentials_are_sent_but_never_recorded() {
    let mock = Mock::new(|_| reply(500, ""));
    let run = toy().check_file(&format!(
        "url = 'http://me:sesame%40%3A@{}/api/'",
        mock.address()
    ));
    assert_eq!(mock.seen()[0].line, "POST /api/case");
    assert!(
        mock.seen()[0]
            .headers
            .contains(&"authorization: Basic bWU6c2VzYW1lQDo=".to_owned())
    );
    assert!(!format!("{}{}", run.record, run.text()).contains("sesame"));
}

#[test]
fn a_dump_is_read_against_the_base_that_the_server_names() {
    let health = r#"{"status":"ok","protocol":1,"emits":"jtm"}"#;
    let dump = r#"{"version":"1.0","item_type":"topicmap","topics":[{"item_identifiers":["file:///own/x.toy#a"]}]}"#;
    let mock = Mock::with_health(health, |_| {
        Reply::WithHeader(
            200,
            "Cxtm-Base",
            "file:///own/x.toy".to_owned(),
            dump.into(),
        )
    });
    let folder = toy();
    let topic = "<topic number=\"1\">\n<itemIdentifiers>\n<locator>#a</locator>\n</itemIdentifiers>\n</topic>";
    folder.write(
        "baseline/toy/first.toy.cxtm",
        format!("<topicMap>\n{topic}\n</topicMap>\n"),
    );
    assert_eq!(
        folder.check_file(&mock.engine_file()).row(FIRST)["outcome"],
        "passed"
    );
}

#[test]
fn a_server_that_is_not_ready_is_said_once() {
    let unhealthy = Mock::with_health("fine", right);
    let taken = Mock::new(right);
    let start = "transport = 'http'\nstart-timeout = 2\ncommand = ";
    for (file, cause) in [
        (
            unhealthy.engine_file(),
            "answers GET /health with 200 `fine`",
        ),
        (
            format!("{}command = 'sleep 600'", taken.engine_file()),
            "already listens",
        ),
        (
            format!("{start}'sh -c \"echo no database; exit 3\"'"),
            "no database",
        ),
        (
            format!("{start}'sleep 600'"),
            "does it listen on the port in PORT?",
        ),
    ] {
        let run = toy().check_file(&file);
        run.has_outcomes("cantTell cantTell cantTell")
            .says_once(cause);
        assert_eq!(run.problems(), [Problem::NotAsked { cases: 3 }]);
    }
}

/// A suite for the reference engine behind `cxtm serve http`, whose fixtures are shell scripts.
fn served_suite() -> Folder {
    let folder = toy();
    folder.write("suites/toy.toml", "extension = 'toy'\nsyntax = 'ctm'");
    folder
        .write("in/toy/first.toy", "")
        .write("in/toy/second.toy", "");
    folder.script(&format!(
        "[ \"$DATA\" = given ] && echo $$ >>starts && exec '{CXTM}' serve http"
    ));
    folder
}

const SERVED: &str =
    "transport = 'http'\ncommand = 'sh engine.sh'\nsetup = 'sh {fixture}'\nenv.DATA = 'given'\n";

#[test]
fn a_server_is_started_with_its_port_and_environment_and_then_stopped() {
    let folder = served_suite();
    folder
        .check_file(SERVED)
        .has_outcomes("passed passed passed");
    assert_eq!(folder.read("starts").lines().count(), 1);
    assert_ended(&folder.read("starts"));
}

#[test]
fn a_server_that_hangs_is_restarted_and_given_its_fixture_again() {
    let folder = served_suite();
    folder.write(
        "suites/toy.toml",
        "extension = 'toy'\nsyntax = 'ctm'\nfixture = 'data.sh'",
    );
    let stop_once = "[ -e loads ] || kill -STOP $(cat starts); echo >>loads";
    folder.write("fixtures/toy/data.sh", stop_once);
    folder
        .check_file(&format!("{SERVED}timeout = 3\njobs = 1"))
        .has_sorted_outcomes("failed passed passed");
    assert_eq!(folder.read("starts").lines().count(), 2);
    assert_eq!(folder.read("loads").lines().count(), 2);
    assert_ended(&folder.read("starts"));
}

#[test]
fn cases_that_were_open_together_are_not_blamed_for_a_server_that_hangs() {
    let folder = served_suite();
    folder.write(
        "suites/toy.toml",
        "extension = 'toy'\nsyntax = 'ctm'\nfixture = 'data.sh'",
    );
    folder.write(
        "fixtures/toy/data.sh",
        "[ -e stopped ] || kill -STOP $(cat starts); touch stopped",
    );
    let run = folder.check_file(&format!("{SERVED}timeout = 3\njobs = 3"));
    run.has_outcomes("passed passed passed");
    assert_eq!(folder.read("starts").lines().count(), 2);
}
