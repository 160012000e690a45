//! A command per case, and what is the same for every transport: staging and dumps.

use super::{assert_ended, toy};
use crate::support::{EMPTY_MAP, FIRST, Run, THIRD};

#[test]
fn a_right_engine_passes_whatever_it_logs() {
    let run = toy().check_script(r#"echo "error: fatal" >&2; right "$1""#, "");
    run.has_outcomes("passed passed passed").exits(0);
}

#[test]
fn no_misbehaving_engine_earns_a_rejection() {
    for (script, outcomes) in [
        ("exit 1", "failed failed failed"),
        ("exit 2", "failed failed failed"),
        ("kill -KILL $$", "failed failed failed"),
        (
            "echo 'rejected: invalid' >&2; exit 64",
            "failed failed failed",
        ),
        ("echo rubbish", "failed failed failed"),
        ("accept", "passed passed failed"),
        ("accept; exit 1", "failed failed failed"),
        ("exit 65", "failed failed cantTell"),
        ("exit 69", "untested untested untested"),
    ] {
        let run = toy().check_script(script, "");
        assert_ne!(run.has_outcomes(outcomes).status, 0, "{script}");
    }
}

#[test]
fn a_time_out_kills_the_whole_process_group() {
    let folder = toy();
    let run = folder.check_script("sleep 600 & echo $$ $! >>ids; wait", "--timeout 1");
    run.has_outcomes("failed failed failed");
    assert_eq!(run.row(THIRD)["response"], "timedOut");
    assert_ended(&folder.read("ids"));
}

#[test]
fn a_child_that_holds_the_pipes_is_not_waited_for() {
    let folder = toy();
    let run = folder.check_script(r#"sleep 600 & echo $! >>ids; right "$1""#, "");
    run.has_outcomes("passed passed passed");
    assert_ended(&folder.read("ids"));
}

#[test]
fn endless_output_is_cut_off() {
    let run = toy().check_file("command = 'yes {}'\nmax-output-mib = 1");
    run.has_outcomes("failed failed failed")
        .has_responses("nonsense nonsense nonsense");
}

#[test]
fn a_flood_on_standard_error_is_bounded() {
    let run = toy().check_script("yes | head -c 5000000 >&2; echo cause >&2; exit 1", "");
    let log = run.row(FIRST)["stderr"].as_str().unwrap();
    assert!(
        log.len() < 10_000 && log.contains("cause"),
        "{} bytes",
        log.len()
    );
}

#[test]
fn without_a_path_the_input_is_on_standard_input_and_need_not_be_read() {
    let folder = toy();
    folder.write("in/toy/first.toy", "sound\n".repeat(200_000));
    let options = "--cmd 'sh engine.sh'";
    folder
        .script("right -")
        .check(options)
        .has_outcomes("passed passed passed");
    folder
        .script("accept")
        .check(options)
        .has_outcomes("passed passed failed");
}

#[test]
fn an_adapter_that_cannot_start_is_said_once() {
    let folder = toy();
    let run = folder.check("--cmd './no-such-adapter {}'");
    run.has_outcomes("cantTell cantTell cantTell")
        .says_once("no such program");
    let run = folder.check_script("no-such-interpreter", "");
    run.has_outcomes("cantTell cantTell cantTell")
        .has_responses("unavailable unavailable unavailable");
}

#[test]
fn a_staged_case_has_its_name_and_what_it_includes_and_nothing_else() {
    let folder = toy();
    folder.write("in/toy/first.toy", "sound, with <parts/a%20b.sub>");
    folder
        .write("in/toy/parts/a b.sub", "with '../c.sub'")
        .write("in/toy/c.sub", "");
    folder.write("in/toy/unused.sub", "");
    let script = r#"echo "$1" >>paths; cd "$(dirname "$1")/.."; find . -type f | cut -d/ -f3- | sort >&2; exit 1"#;
    let run = folder.check_script(script, "--jobs 1");
    assert_eq!(
        run.row(FIRST)["stderr"].as_str().unwrap().trim(),
        "c.sub\nfirst.toy\nparts/a b.sub"
    );
    assert_eq!(
        run.row(THIRD)["stderr"].as_str().unwrap().trim(),
        "third.toy"
    );
    for path in folder.read("paths").lines() {
        assert!(
            !path.contains("/in/") && !path.contains("invalid"),
            "{path}"
        );
        assert!(
            !path.starts_with(folder.path("").to_str().unwrap()),
            "{path}"
        );
        assert!(
            !std::path::Path::new(path).exists(),
            "{path} was left behind"
        );
    }
}

#[test]
fn a_file_name_is_one_argument_and_never_shell_code() {
    let folder = toy();
    folder.write("invalid/toy/a $(touch hit) {base} 'é.toy", "flawed");
    let script = r#"[ $# = 3 ] && [ -f "$1" ] && [ "$3" = toy ] || exit 1
        case $2 in *' '*) exit 1;; file:///*.toy) right "$1";; esac"#;
    let run = folder
        .script(script)
        .check("--cmd 'sh engine.sh {} {base} {syntax}'");
    run.has_outcomes("passed passed passed passed");
    assert!(!folder.path("hit").exists());
}

#[test]
fn a_command_names_its_check_on_standard_output() {
    let folder = toy();
    folder.write(
        "suites/toy.csv",
        "case,kind,reason\nthird.toy,invalid,model\n",
    );
    for (check, outcomes) in [
        ("model", "passed passed passed"),
        ("syntax", "passed passed failed"),
    ] {
        let script = format!(
            r#"grep -q sound "$1" || echo '{{"error":"no","check":"{check}"}}'; right "$1""#
        );
        folder.check_script(&script, "").has_outcomes(outcomes);
    }
}

/// Runs an engine whose dump is the first input itself.
fn check_dump(topics: &str, baseline: &str) -> Run {
    let folder = toy();
    let dump = format!(r#"{{"version":"1.0","item_type":"topicmap","topics":[{topics}]}}"#);
    folder
        .write("in/toy/first.toy", dump)
        .write("baseline/toy/first.toy.cxtm", baseline);
    folder.check(&format!("--cmd 'cat {{}}' --emits jtm --case {FIRST}"))
}

fn one_topic(kind: &str, locator: &str) -> String {
    let identifiers = format!("<{kind}>\n<locator>{locator}</locator>\n</{kind}>");
    format!("<topicMap>\n<topic number=\"1\">\n{identifiers}\n</topic>\n</topicMap>\n")
}

#[test]
fn a_dump_is_canonicalized_against_the_staged_base() {
    let baseline = one_topic("itemIdentifiers", "#a");
    check_dump(r##"{"item_identifiers":["#a"]}"##, &baseline).has_outcomes("passed");
}

#[test]
fn the_kit_does_not_merge_for_the_engine() {
    let topic = r##"{"item_identifiers":["#a"]}"##;
    let run = check_dump(
        &format!("{topic},{topic}"),
        &one_topic("itemIdentifiers", "#a"),
    );
    run.has_outcomes("failed").has_responses("nonsense");
}

#[test]
fn locators_in_a_dump_are_not_decoded_again() {
    let baseline = one_topic("subjectIdentifiers", "http://example.org/a%20b");
    check_dump(
        r#"{"subject_identifiers":["http://example.org/a%20b"]}"#,
        &baseline,
    )
    .has_outcomes("passed");
}

#[test]
fn the_record_says_when_duplicates_were_removed_from_a_dump() {
    let topic = |names| format!(r##"{{"item_identifiers":["#a"],"names":[{names}]}}"##);
    let twice = check_dump(&topic(r#"{"value":"n"},{"value":"n"}"#), EMPTY_MAP);
    let once = check_dump(&topic(r#"{"value":"n"}"#), EMPTY_MAP);
    assert_eq!(twice.row(FIRST)["duplicatesRemoved"], true);
    assert_ne!(once.row(FIRST)["duplicatesRemoved"], true);
    assert_eq!(
        twice.row(FIRST)["digests"]["output"],
        once.row(FIRST)["digests"]["output"]
    );
}

#[test]
fn a_broken_dump_of_an_invalid_case_is_no_rejection() {
    let run = toy().check("--cmd 'cat {}' --emits xtm");
    run.has_outcomes("failed failed failed");
}
