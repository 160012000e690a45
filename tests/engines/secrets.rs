//! What an engine file and a command line hold in confidence stays out of all that the kit writes.

use super::toy;
use crate::support::{Folder, Run};

const SECRET: &str = "s3cr3t-canary-7731";
const REPORTS: [&str; 6] = ["json", "html", "junit", "markdown", "csv", "earl-extended"];

fn with_secret(script: &str, more: &str) -> Folder {
    let folder = toy();
    let file = format!("command = 'sh engine.sh {{}}'\n{more}\n[env]\nTOKEN = '{SECRET}'\n");
    folder.script(script).write("engine.toml", file);
    folder
}

/// Checks with every report, none of which may hold a recognizable part of the secret.
#[track_caller]
fn check_in_confidence(folder: &Folder, options: &str) -> Run {
    let reports = REPORTS.map(|format| format!("--report {format}=out.{format}"));
    let run = folder.check(&format!("{options} {}", reports.join(" ")));
    let mut texts = REPORTS.map(|it| folder.read(&format!("out.{it}"))).to_vec();
    texts.push(run.text());
    for text in texts {
        for part in ["s3cr3t", "canary", "y-7731"] {
            assert!(!text.contains(part), "{part} in:\n{text}");
        }
    }
    run
}

#[test]
fn a_value_that_the_engine_prints_is_replaced_by_its_name() {
    let folder = with_secret("echo \"with $TOKEN\" >&2; exit 3", "");
    let run = check_in_confidence(&folder, "--engine engine.toml");
    assert_eq!(run.column("stderr"), ["with $TOKEN\n"; 3]);
    assert_eq!(run.column("response"), ["crashed"; 3]);
}

#[test]
fn a_value_is_hidden_wherever_the_engine_puts_it() {
    let pad = |length: usize| format!("printf %{length}s | tr ' ' x");
    for (script, more) in [
        ("echo $TOKEN".to_owned(), ""),
        (
            r#"echo "{\"error\": \"$TOKEN\", \"check\": \"$TOKEN\"}"; exit 65"#.to_owned(),
            "",
        ),
        (format!("{}; echo $TOKEN", pad(228)), ""),
        (format!("({}; echo $TOKEN) >&2; exit 65", pad(464)), ""),
        (
            format!(
                "({0}; echo $TOKEN; {0}{0}; echo $TOKEN; {0}) >&2; exit 3",
                pad(4084)
            ),
            "",
        ),
        (
            "echo $TOKEN >&2; exit 3".to_owned(),
            "setup = 'sh engine.sh'",
        ),
        (
            "echo $TOKEN >&2; exit 3".to_owned(),
            "teardown = 'sh engine.sh'",
        ),
    ] {
        check_in_confidence(&with_secret(&script, more), "--engine engine.toml").exits(1);
    }
}

#[test]
fn a_value_in_a_known_failure_is_hidden_whether_or_not_the_list_is_rewritten() {
    for option in ["", "--write-known-failures"] {
        let folder = with_secret("exit 3", "");
        let entries = format!("'toy/*' = 'needs {SECRET}'\n'{SECRET}' = 'matches nothing'");
        let list = format!("[known-failures]\n{entries}\n");
        folder.write("engine.known-failures.toml", &list);
        let run = check_in_confidence(&folder, &format!("--engine engine.toml {option}"));
        assert_eq!(run.column("knownFailure"), ["needs $TOKEN"; 3]);
        assert_eq!(folder.read("engine.known-failures.toml"), list);
    }
}

#[test]
fn a_value_is_known_with_its_placeholders_filled() {
    let folder = toy();
    folder.script("echo $STORE >&2; exit 3");
    let run = folder.check_file("command = 'sh engine.sh'\nenv.STORE = '{scratch}/db'");
    assert_eq!(run.column("stderr"), ["$STORE\n"; 3]);
}

#[test]
fn no_value_changes_a_verdict_or_spoils_a_claim() {
    let folder = toy();
    let values = [
        "1",
        "C.UTF-8",
        "topicMap",
        "accepted",
        "first.toy",
        "toy",
        "sha256",
        "command",
    ];
    let mut file = "command = 'sh engine.sh {}'\n[env]\n".to_owned();
    for (number, value) in values.iter().enumerate() {
        file += &format!("KEY{number} = '{value}'\n");
    }
    folder.script(r#"right "$1""#);
    let run = folder.check_file(&file);
    run.has_outcomes("passed passed passed").exits(0);
    assert_eq!(run.column("id")[0], "toy/in/first.toy");
    folder
        .cxtm("verify run.json --root . --engine engine.toml")
        .exits(0);
}

#[test]
fn the_other_commands_hide_a_value_too() {
    for script in ["echo $TOKEN >&2; exit 3", "echo $TOKEN"] {
        let folder = with_secret(script, "");
        folder.write("map.ctm", "a .");
        for command in [
            "doctor --root .",
            "bless --root . --case first.toy --dry-run",
            "shrink map.ctm",
        ] {
            folder
                .cxtm(&format!("{command} --engine engine.toml"))
                .omits("canary");
        }
    }
    let folder = with_secret("echo $TOKEN >&2; exit 3", "setup = 'sh engine.sh'");
    folder
        .cxtm("doctor --root . --engine engine.toml")
        .says("$TOKEN");
}

#[test]
fn the_credentials_in_a_command_and_in_its_messages_are_left_out() {
    let folder = toy();
    folder.script(r#"echo "cannot reach $*" >&2; exit 3"#);
    let urls = format!("DB://me:a@b/{SECRET}@db me:{SECRET}@db db://db?password={SECRET}");
    let run = check_in_confidence(&folder, &format!("--cmd 'sh engine.sh {urls}'"));
    let command = "sh engine.sh DB://db db db://db?password=***";
    assert_eq!(run.record["engines"][0]["command"], command);
    folder
        .cxtm(&format!("check --cmd 'sh {urls} | cat'"))
        .exits(2)
        .omits("canary");
}

#[test]
fn the_credentials_of_the_published_address_reach_no_criterion_and_no_base() {
    let folder = Folder::new();
    folder.copy("tests/formats/w3c-1", "");
    let options = format!(
        "--test-types types.toml --engine engine.toml --published-at https://me:{SECRET}@example.org/tests"
    );
    let run = check_in_confidence(&folder, &options);
    let row = run.exits(0).row("turtle/in/eval");
    assert_eq!(
        row["criterion"],
        "https://example.org/tests/manifest.ttl#eval"
    );
    folder
        .cxtm(&format!("verify run.json --root . {options}"))
        .exits(0);
}

#[test]
fn scratch_and_staging_folders_are_for_their_owner_only() {
    let folder = toy();
    folder.script(r#"ls -ld "$STORE" "${1%/*}" "${1%/*/*}" | cut -c1-10 >>modes; right "$1""#);
    folder.check_file("command = 'sh engine.sh {}'\nenv.STORE = '{scratch}'");
    assert_eq!(folder.read("modes"), "drwx------\n".repeat(9));
}
