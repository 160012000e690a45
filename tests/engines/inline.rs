//! A long-lived process that takes its inputs in the request, and several requests at a time.

use std::process::Command;

use serde_json::{Value, json};

use super::signals::{finish, start};
use super::{assert_ended, eventually};
use crate::support::{Folder, Run};

const CASES: usize = 60;
const OPTIONS: &str = "--preset p.toml --engine engine.toml";

/// Runs only the shell's own commands, so that it is quick enough to be sent requests ahead.
/// `paths` asks for the files, and keeps the requests that come before them.
const ENGINE: &str = r#"
echo $$ >>starts
echo '{"protocol":1,"emits":"text","inline":true}'
mark() { printf '\036cxtm %s\n' "$id" >&2; }
reply() { mark; printf '{"id":%s,%s}\n' "$id" "$1"; }
answer() { reply "\"status\":\"accepted\",\"output\":\"got $text\""; }
paths() {
  printf '{"id":%s,"status":"needsPath"}\n' "$id"
  while read -r line; do
    case $line in *'"path"'*) break; esac
    later="$later$line "; : >ahead
  done
  path=${line#*\"path\":\"}; path=${path%%\"*}
}
next() { if [ -n "$later" ]; then line=${later%% *}; later=${later#* }; else read -r line; fi; }
while next; do
  count=$((count + 1))
  id=${line#*\"id\":}; id=${id%%,*}
  text=${line#*\"input\":\"}; text=${text%%\"*}
  echo "$text" >>asked
  echo "log of $text" >&2
  BODY
done"#;

/// The cases are named after their inputs, `n0` and so on.
fn project(body: &str, engine_file: &str) -> Folder {
    let case = |n| json!({"input": format!("n{n}"), "output": format!("got n{n}")});
    let cases = Value::from_iter((0..CASES).map(case));
    let preset = r#"model = "text"
        cases = { files = "cases.json", each = "/*", name = "{text:#/input}", expected = "text:#/output" }
        inputs = { input = "text:#/input" }"#;
    let usual = "transport = 'json-lines'\ncommand = 'sh engine.sh'\n";
    Folder::with(&[
        ("cases.json", &cases.to_string()),
        ("p.toml", preset),
        ("engine.sh", &ENGINE.replace("BODY", body)),
        ("engine.toml", &format!("{usual}{engine_file}")),
    ])
}

/// The input and row of each case.
fn rows(run: &Run) -> impl Iterator<Item = (&str, &Value)> {
    let names = run.column("id").into_iter();
    names.map(|id| &id["p/in/".len()..]).zip(run.rows())
}

/// The cases that did not pass, each with the engine's response.
fn failures(run: &Run) -> Vec<(&str, &str)> {
    let failed = rows(run).filter(|(_, row)| row["outcome"] != "passed");
    Vec::from_iter(failed.map(|(name, row)| (name, row["response"].as_str().unwrap_or("none"))))
}

#[track_caller]
fn assert_own_logs(run: &Run) {
    for (name, row) in rows(run) {
        assert_eq!(row["stderr"], format!("log of {name}\n"));
    }
}

#[test]
fn only_the_cases_that_ask_get_a_file_while_others_are_sent_ahead() {
    let body = r#"case $text in *[05])
          paths; read -r text <"$path"; echo "${path%/*/*}"/* >>folders
        esac; answer"#;
    let folder = project(body, "");
    assert_own_logs(folder.check(OPTIONS).exits(0));
    assert!(folder.path("ahead").exists());
    assert_eq!(folder.read("asked").lines().count(), CASES);
    // Each of them found no folder but its own.
    assert_eq!(folder.read("folders").split_whitespace().count(), CASES / 5);
}

#[test]
fn a_mishap_fails_the_case_that_has_it_and_none_of_those_sent_ahead() {
    for (mishap, response) in [
        ("exit 1", "crashed"),
        ("paths; exit 1", "crashed"),
        (r#"reply '"status":"crashed"'; continue"#, "crashed"),
        ("sleep 600", "timedOut"),
        ("while :; do paths; done", "timedOut"),
        ("echo 'INFO loading'; exit", "nonsense"),
        (
            "id=0; echo \"{\\\"id\\\":0,\\\"status\\\":\\\"rejected\\\"}\"; exit",
            "nonsense",
        ),
    ] {
        // It strikes only a process that has answered others, so a second chance would hide it.
        let body = format!("if [ $count = 40 ]; then echo $text >culprit; {mishap}; fi; answer");
        let folder = project(&body, "timeout = 2");
        let run = folder.check(OPTIONS);
        let culprit = folder.read("culprit");
        assert_eq!(failures(&run), [(culprit.trim(), response)], "{mishap}");
        assert_own_logs(&run);
        assert_ended(&folder.read("starts"));
    }
}

#[test]
fn a_process_that_ends_between_two_requests_fails_neither() {
    let folder = project("answer; [ $count = 25 ] && exit 3", "");
    let run = folder.check(OPTIONS);
    let logs = run.exits(0).column("stderr").concat();
    assert_eq!(logs.matches("exited with status 3").count(), 2, "{logs}");
}

#[test]
fn a_case_is_timed_from_the_answer_before_it() {
    // Together they exceed the limit, and all are sent before the first of them is answered.
    let body = "case $count in 50 | 51 | 52 | 53) sleep 0.6; esac; answer";
    let folder = project(body, "timeout = 2");
    let run = folder.check(OPTIONS);
    let milliseconds = |of: &Value| of["durationMs"].as_f64().unwrap();
    let of_cases: f64 = run.exits(0).rows().iter().map(milliseconds).sum();
    // No time is counted for two cases.
    assert!((2400.0..milliseconds(&run.record["runs"][0])).contains(&of_cases));
}

#[test]
fn an_engine_whose_marks_go_astray_is_asked_one_case_at_a_time() {
    for redirection in ["2>/dev/null", "2>&1"] {
        let body = format!("case $text in *0) paths; esac; answer {redirection}");
        let folder = project(&body, "");
        folder.check(OPTIONS).exits(0);
        assert!(!folder.path("ahead").exists());
    }
}

#[test]
fn no_case_is_asked_after_the_last_failure_that_is_allowed() {
    let folder = project("[ $count -ge 30 ] && text=wrong; answer", "");
    let run = folder.check(&format!("{OPTIONS} --max-failures 2"));
    run.exits_saying(1, "29 passed, 2 failed, 0 cantTell, 29 untested");
    assert_eq!(folder.read("asked").lines().count(), 31);
}

#[test]
fn an_interrupt_leaves_the_cases_that_were_sent_ahead_untested() {
    let folder = project("[ $count = 30 ] && : >stuck && sleep 600; answer", "");
    let kit = start(&folder, "exec", "--preset p.toml");
    eventually("the engine got stuck", || folder.path("stuck").exists());
    let kill = format!("kill -TERM {}", kit.id());
    Command::new("sh").args(["-c", &kill]).status().unwrap();
    let run = finish(&folder, kit);
    // An answer that is still on its way is not waited for.
    assert!(failures(&run).len() > CASES - 30);
    assert!(failures(&run).iter().all(|it| it.1 == "none"));
    assert_eq!(run.record["runs"][0]["interrupted"], true);
    assert_eq!(folder.read("starts").lines().count(), 1);
    assert_ended(&folder.read("starts"));
}

#[test]
fn a_request_holds_each_input_that_it_can_and_none_of_the_suites_names() {
    let folder = project(
        r#"printf '%s' "$line" >request; reply '"status":"unsupported"'"#,
        "",
    );
    let preset = r#"cases = { files = "bad-name.txt" }
        bases = { main = "urn:x" }
        [inputs]
        main = "{path}"
        raw = "raw.bin"
        large = "large.bin"
        lib = "lib/"
    "#;
    folder
        .write("p.toml", preset)
        .write("bad-name.txt", "é\r\n");
    folder.write("raw.bin", b"\xff\0").write("lib/a", "a");
    folder.write("large.bin", vec![b'x'; (1 << 20) + 1]);
    let run = folder.check(OPTIONS);
    run.has_responses("unsupported");
    assert_eq!(
        serde_json::from_str::<Value>(&folder.read("request")).unwrap(),
        json!({
            "id": 1, "syntax": "p", "base": "urn:x", "first": "main",
            "texts": {"main": "é\r\n"}, "bytes": {"raw": "/wA="},
        })
    );
}

#[test]
fn a_log_keeps_secrets_and_the_name_of_the_folder_out_of_the_record() {
    let body = r#"if [ $text = n7 ]; then paths; echo "$TOKEN $path" >&2; fi; answer"#;
    let run = project(body, "env = { TOKEN = 'open sesame' }").check(OPTIONS);
    let log = &run.exits(0).row("p/in/n7")["stderr"];
    assert_eq!(log, "log of n7\n$TOKEN input.txt\n");
}
