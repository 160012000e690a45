//! A long-lived process.

use super::{assert_ended, toy};
use crate::support::{FIRST, Folder, Run, SECOND, THIRD};

const HANDSHAKE: &str =
    r#"{"protocol":1,"name":"Toy","version":"2.5","syntaxes":["toy"],"emits":"cxtm","new":[]}"#;

const ENGINE_FILE: &str = "transport = 'json-lines'\ncommand = 'sh engine.sh'\n";

/// An engine that runs `body` for each request; `answer` there gives the right answer.
pub fn engine(handshake: &str, body: &str) -> String {
    format!(
        r#"
echo $$ >>starts
printf '%s\n' '{handshake}'
reply() {{ printf '{{"id":%s,%s}}\n' "$id" "$1"; }}
answer() {{
  if grep -q sound "$path"; then reply '"status":"accepted","output":"<topicMap>\n</topicMap>\n"'
  else reply '"status":"rejected","error":"flawed","check":"syntax"'; fi
}}
while read -r line; do
  id=${{line#*\"id\":}}; id=${{id%%,*}}
  path=${{line#*\"path\":\"}}; path=${{path%%\"*}}
  {body}
done
touch ended"#
    )
}

fn check(folder: &Folder, body: &str, more: &str) -> Run {
    folder
        .script(&engine(HANDSHAKE, body))
        .check_file(&format!("{ENGINE_FILE}{more}"))
}

#[test]
fn one_process_answers_every_case_and_is_let_end_by_itself() {
    let folder = toy();
    let run = check(&folder, "answer", "");
    run.has_outcomes("passed passed passed").exits(0);
    assert_eq!(folder.read("starts").lines().count(), 1);
    assert!(folder.path("ended").exists());
    assert_eq!(run.record["engines"][0]["version"], "2.5");
    assert_eq!(run.record["engines"][0]["reportedName"], "Toy");
    assert_eq!(run.row(THIRD)["check"], "syntax");
}

#[test]
fn after_a_mishap_the_process_is_restarted_and_only_that_case_fails() {
    for (mishap, response) in [
        ("echo boom >&2; exit 1", "crashed"),
        ("sleep 600 & echo $! >>starts; exit 0", "crashed"),
        (r#"reply '"status":"crashed"'; sleep 1; exit 1"#, "crashed"),
        ("sleep 600", "timedOut"),
        ("echo 'INFO loading'", "nonsense"),
        ("yes | tr -d '\\n'", "nonsense"),
        ("id=99", "nonsense"),
    ] {
        let folder = toy();
        let body = format!(r#"if grep -q second "$path"; then {mishap}; fi; answer"#);
        let run = check(&folder, &body, "timeout = 3\nmax-output-mib = 1");
        run.has_outcomes("passed failed passed");
        assert_eq!(run.row(SECOND)["response"], response, "{mishap}");
        assert_ended(&folder.read("starts"));
    }
}

#[test]
fn what_a_process_does_after_an_answer_does_not_fail_the_next_case() {
    for (aftermath, note) in [
        ("echo 'INFO done'; echo 'INFO idle'", "wrote `INFO done`"),
        ("printf done", "wrote `done{"),
        ("echo bye; exit 0", "wrote `bye`"),
        ("exit 3", "exited with status 3"),
        ("sleep 0.1; kill -KILL $$", "was killed"),
        ("sleep 600", "stopped reading"),
    ] {
        let folder = toy();
        let run = check(&folder, &format!("answer; {aftermath}"), "timeout = 2");
        run.has_outcomes("passed passed passed").exits(0);
        let logs = run.column("stderr").concat();
        assert_eq!(logs.matches(note).count(), 2, "{logs}");
        assert_ended(&folder.read("starts"));
    }
}

#[test]
fn a_case_that_only_a_used_process_fails_on_is_not_given_a_second_chance() {
    for mishap in [
        "exit 1",
        "sleep 600",
        "echo 'Traceback'; exit 1",
        "echo 'waiting for a lock'; sleep 600",
        "yes",
        r#"echo 'Traceback'; reply '"status":"crashed"'; continue"#,
        "id=1",
    ] {
        let body = format!("if [ $id = 3 ]; then {mishap}; fi; answer");
        let run = check(&toy(), &body, "timeout = 2");
        run.has_sorted_outcomes("failed passed passed");
    }
}

#[test]
fn a_restart_that_fails_is_not_tried_again() {
    let folder = toy();
    let script = format!(
        "[ -e starts ] && echo >>starts && exit 1\n{}",
        engine(HANDSHAKE, "exit 1")
    );
    folder
        .script(&script)
        .check_file(ENGINE_FILE)
        .has_sorted_outcomes("cantTell cantTell failed");
    assert_eq!(folder.read("starts").lines().count(), 2);
}

#[test]
fn no_misbehaving_engine_earns_a_rejection() {
    for (body, outcomes) in [
        ("exit 65", "failed failed failed"),
        (
            r#"reply '"status":"crashed","error":"oops"'"#,
            "failed failed failed",
        ),
        (r#"reply '"status":"invalid"'"#, "failed failed failed"),
        (r#"reply '"error":"no status"'"#, "failed failed failed"),
        (r#"reply '"status":"accepted"'"#, "failed failed failed"),
        (
            r#"echo "[$id,\"rejected\",null,null,null,null,null]""#,
            "failed failed failed",
        ),
        (r#"path=in/toy/first.toy; answer"#, "passed passed failed"),
        (r#"reply '"status":"rejected"'"#, "failed failed cantTell"),
        (
            r#"reply '"status":"unsupported"'"#,
            "untested untested untested",
        ),
    ] {
        assert_ne!(
            check(&toy(), body, "").has_outcomes(outcomes).status,
            0,
            "{body}"
        );
    }
}

#[test]
fn an_engine_that_never_reads_times_out() {
    let folder = toy();
    folder.script(&format!("echo '{HANDSHAKE}'; sleep 600"));
    let run = folder.check_file(&format!("{ENGINE_FILE}timeout = 0.2"));
    assert_eq!(
        run.has_outcomes("failed failed failed").row(FIRST)["response"],
        "timedOut"
    );
}

#[test]
fn a_bad_start_is_said_once_with_its_cause() {
    for (script, cause) in [
        (
            "echo 'no module named toy' >&2; exit 1",
            "no module named toy",
        ),
        ("echo 'Welcome!'; sleep 600", "`Welcome!`, is no handshake"),
        (r#"echo '{"name":"toy"}'"#, "lacks \"protocol\""),
        (r#"echo '{"protocol":2}'"#, "speaks protocol 2"),
        (
            r#"echo '{"protocol":1,"version":"2"}'"#,
            "has version = \"1\"",
        ),
        ("sleep 600", "must flush"),
    ] {
        let file = format!("{ENGINE_FILE}start-timeout = 2\nversion = '1'");
        let run = toy().script(script).check_file(&file);
        run.has_outcomes("cantTell cantTell cantTell")
            .says_once(cause);
    }
}

#[test]
fn a_syntax_that_the_handshake_does_not_claim_is_untested() {
    let folder = toy();
    folder.script(&engine(r#"{"protocol":1,"syntaxes":["ctm"]}"#, "answer"));
    let run = folder.check_file(&format!("{ENGINE_FILE}syntaxes = ['toy', 'ctm']"));
    run.has_outcomes("untested untested untested");
}
