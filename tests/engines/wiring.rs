//! `cxtm init` and `cxtm doctor`.

use crate::support::{CXTM, EMPTY_MAP, Project, Run};

#[test]
fn init_writes_an_adapter_and_never_replaces_a_file() {
    for (language, adapter) in [
        ("python", "adapter.py"),
        ("node", "adapter.mjs"),
        ("Java", "Adapter.java"),
        ("rust", "adapter/src/main.rs"),
    ] {
        let project = Project::empty();
        let arguments = ["init", "--language", language, "my engine"];
        project
            .cxtm(&arguments)
            .exits(0)
            .says("cxtm check --engine 'my engine/engine.toml'");
        let adapter = format!("my engine/{adapter}");
        assert!((20..40).contains(&project.read(&adapter).lines().count()));

        project
            .write(&adapter, "mine")
            .cxtm(&arguments)
            .exits(2)
            .says("nothing was written");
        assert_eq!(project.read(&adapter), "mine");
    }
}

/// A suite of LTM cases with what `doctor` looks for: an include, and text beyond ASCII.
fn project() -> Project {
    let project = Project::empty();
    project
        .write("suites/ltm.toml", "")
        .write("in/ltm/part.sub", "[c]");
    project.write("invalid/ltm/open.ltm", "[a");
    for (name, input) in [
        ("a", "[a]"),
        ("accent", "@\"utf-8\" [b = \"é\"]"),
        ("including", "#VERSION \"1.3\"\n#INCLUDE \"part.sub\""),
    ] {
        let path = format!("in/ltm/{name}.ltm");
        let baseline = project.write(&path, input).cxtm(&["canon", &path]);
        project.write(
            &format!("baseline/ltm/{name}.ltm.cxtm"),
            &baseline.exits(0).text,
        );
    }
    project
}

/// `canon` in the script is a correct adapter.
fn doctor(project: &Project, script: &str, more: &[&str]) -> Run {
    project.script(&format!(
        "canon() {{ '{CXTM}' canon --syntax ltm \"$@\"; }}\n{script}"
    ));
    project.cxtm(&[&["doctor", "--root", ".", "--cmd", "sh engine.sh {}"], more].concat())
}

/// An adapter that is correct but for a filter on its output.
fn filtered(filter: &str) -> String {
    format!("canon \"$1\" >out || exit; <out {filter}")
}

#[test]
fn doctor_finds_nothing_wrong_with_a_correct_adapter() {
    let run = doctor(&project(), "canon \"$1\"", &[]);
    run.exits(0)
        .says("4 of 4")
        .says("cxtm check --root . --cmd 'sh engine.sh {}'");
}

#[test]
fn doctor_leaves_a_mistake_of_the_engine_to_check() {
    let run = doctor(&project(), &filtered("sed 's/#b/#x/'"), &[]);
    run.exits(0).says("3 of 4").says("accent.ltm");
}

#[test]
fn doctor_names_each_mistake_in_the_wiring() {
    let project = project();
    for (script, words) in [
        ("no-such-program", "could not be asked"),
        (
            "echo 'No module named toy' >&2; exit 1",
            "No module named toy",
        ),
        ("exit 65", "rejects valid cases"),
        ("exit 69", "claims none"),
        ("canon \"$1\" || exit 1", "exit with status 65"),
        ("canon \"$1\" || accept", "every invalid input is accepted"),
        ("canon \"$1\" >/dev/null", "gives no output"),
        ("canon \"$1\" >/dev/null && accept", "whatever the input"),
        ("echo Loading; canon \"$1\"", "mixed with other text"),
        ("canon - <\"$1\"", "includes another file"),
        (&filtered("sed 's/$/\r/'"), "with CR"),
        (&filtered("sed 's/^<topic /  &/'"), "indentation"),
        (&filtered("sed 's/é/?/'"), "garbled"),
        (
            &filtered("sed 's/<locator>#/<locator>file:x#/'"),
            "not relative",
        ),
        (&filtered("sed \"s/#/#$$/\""), "two different outputs"),
        (
            &filtered("sed 's/topicMap/map/'"),
            "no output equals its baseline",
        ),
        (&filtered("echo {}"), "--emits jtm"),
        (
            &filtered("echo '<topicMap xmlns=\"http://www.topicmaps.org/xtm/\"/>'"),
            "--emits xtm",
        ),
    ] {
        doctor(&project, script, &[])
            .says(words)
            .says_once("problem:")
            .exits(1);
    }
    doctor(&project, "canon \"$1\"", &["--emits", "jtm"])
        .exits(1)
        .says("as `emits` says");
}

#[test]
fn doctor_waits_for_one_time_out_only() {
    let project = project();
    doctor(&project, "echo >>asked; sleep 600", &["--timeout", "1"])
        .exits(1)
        .says("in time");
    assert_eq!(project.read("asked"), "\n");
}

#[test]
fn doctor_notices_a_syntax_that_is_claimed_but_not_read() {
    let project = project();
    project
        .write("suites/toy.toml", "extension = 'toy'")
        .write("in/toy/a.toy", "?");
    project.write("baseline/toy/a.toy.cxtm", crate::support::EMPTY_MAP);
    doctor(&project, "canon \"$1\"", &[])
        .exits(1)
        .says("no valid case of toy");
    doctor(&project, "canon \"$1\"", &["ltm"]).exits(0);
}

#[test]
fn doctor_notices_a_crash_that_syntaxes_share() {
    let project = Project::toy();
    project.write("suites/other.toml", "extension = 'toy'");
    for name in ["first", "second"] {
        project.write(&format!("in/other/{name}.toy"), &format!("sound {name}"));
        project.write(&format!("baseline/other/{name}.toy.cxtm"), EMPTY_MAP);
    }
    let script = "grep -q second \"$1\" && exit 1; right \"$1\"";
    doctor(&project, script, &[])
        .exits(1)
        .says("crash in the same way");
    doctor(&project, script, &["toy"]).exits(0);
}

#[test]
fn doctor_wants_a_validator_to_name_its_verdicts() {
    let project = Project::empty();
    let command = "command = '{cxtm} validate {}'";
    let run = |file: &str| {
        project
            .write("e.toml", file)
            .cxtm(&["doctor", "tmcl", "--engine", "e.toml"])
    };
    run(command).exits(1).says("check-statuses");
    run(&format!("{command}\nreject-statuses = [1, 3]"))
        .exits(1)
        .says("check-statuses");
    run(&format!(
        "{command}\ncheck-statuses = {{ violation = 1, schema = 3 }}"
    ))
    .exits(0);
}

#[test]
fn doctor_tries_the_whole_life_of_an_engine() {
    let project = Project::toy();
    project.script("right \"$1\"");
    for (file, words) in [
        (
            "command = 'sh engine.sh'\ntransport = 'json-lines'",
            "before its handshake",
        ),
        (
            "command = 'sh engine.sh {}'\nteardown = 'false'",
            "the teardown command",
        ),
        ("command = 'false'", "The command has no {}"),
    ] {
        let run = project
            .write("e.toml", file)
            .cxtm(&["doctor", "--root", ".", "--engine", "e.toml"]);
        run.exits(1).says(words);
    }
    project.cxtm(&["doctor"]).exits(2).says("--cmd or --engine");
}
