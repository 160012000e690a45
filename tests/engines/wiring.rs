//! `cxtm init` and `cxtm doctor`.

use super::toy;
use crate::support::{CXTM, EMPTY_MAP, Folder, Run};

#[test]
fn init_writes_an_adapter_and_never_replaces_a_file() {
    for (language, adapter) in [
        ("python", "adapter.py"),
        ("node", "adapter.mjs"),
        ("Java", "Adapter.java"),
        ("rust", "adapter/src/main.rs"),
    ] {
        let folder = Folder::new();
        let line = format!("init --language {language} 'my engine'");
        folder
            .cxtm(&line)
            .exits_saying(0, "cxtm check --engine 'my engine/engine.toml'");
        let adapter = format!("my engine/{adapter}");
        assert!((20..40).contains(&folder.read(&adapter).lines().count()));

        folder
            .write(&adapter, "mine")
            .cxtm(&line)
            .exits_saying(2, "nothing was written");
        assert_eq!(folder.read(&adapter), "mine");
    }
}

/// A suite of LTM cases with what `doctor` looks for: an include, and text beyond ASCII.
fn suite() -> Folder {
    let folder = Folder::new();
    folder
        .write("suites/ltm.toml", "")
        .write("in/ltm/part.sub", "[c]");
    folder.write("invalid/ltm/open.ltm", "[a");
    for (name, input) in [
        ("a", "[a]"),
        ("accent", "@\"utf-8\" [b = \"é\"]"),
        ("including", "#VERSION \"1.3\"\n#INCLUDE \"part.sub\""),
    ] {
        let path = format!("in/ltm/{name}.ltm");
        let baseline = folder.write(&path, input).cxtm(&format!("canon {path}"));
        folder.write(
            &format!("baseline/ltm/{name}.ltm.cxtm"),
            baseline.exits(0).text(),
        );
    }
    folder
}

/// `canon` in the script is a correct adapter.
fn doctor(folder: &Folder, script: &str, more: &str) -> Run {
    folder.script(&format!(
        "canon() {{ '{CXTM}' canon --syntax ltm \"$@\"; }}\n{script}"
    ));
    folder.cxtm(&format!("doctor --root . --cmd 'sh engine.sh {{}}' {more}"))
}

/// An adapter that is correct but for a filter on its output.
fn filtered(filter: &str) -> String {
    format!("canon \"$1\" >out || exit; <out {filter}")
}

#[test]
fn doctor_finds_nothing_wrong_with_a_correct_adapter() {
    let run = doctor(&suite(), "canon \"$1\"", "");
    run.exits_saying(0, "4 of 4")
        .says("cxtm check --root . --cmd 'sh engine.sh {}'");
}

#[test]
fn doctor_leaves_a_mistake_of_the_engine_to_check() {
    let run = doctor(&suite(), &filtered("sed 's/#b/#x/'"), "");
    run.exits_saying(0, "3 of 4").says("accent.ltm");
}

#[test]
fn doctor_names_each_mistake_in_the_wiring() {
    let folder = suite();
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
        doctor(&folder, script, "")
            .says(words)
            .says_once("problem:")
            .exits(1);
    }
    doctor(&folder, "canon \"$1\"", "--emits jtm").exits_saying(1, "as `emits` says");
}

#[test]
fn doctor_tells_the_formats_of_every_model_apart() {
    for (model, extension, text, format) in [
        ("value", "json", "[1]", "json"),
        ("rdf", "nt", "<a:a> <a:a> <a:a> .", "rdf"),
    ] {
        let folder = Folder::new();
        let input = format!("in/s/a.{extension}");
        folder.write(
            "suites/s.toml",
            format!("model = '{model}'\nextension = '{extension}'"),
        );
        let baseline = folder
            .write(&input, text)
            .cxtm(&format!("canon {input}"))
            .output();
        folder.write(&format!("baseline/s/a.{extension}.cxtm"), baseline);
        doctor(&folder, "cat \"$1\"", "--emits cxtm").exits_saying(1, &format!("--emits {format}"));
        doctor(
            &folder,
            "echo Loading; cat \"$1\"",
            &format!("--emits {format}"),
        )
        .exits_saying(1, "log to standard error");
    }
}

#[test]
fn doctor_waits_for_one_time_out_only() {
    let folder = suite();
    doctor(&folder, "echo >>asked; sleep 600", "--timeout 1").exits_saying(1, "in time");
    assert_eq!(folder.read("asked"), "\n");
}

#[test]
fn doctor_notices_a_syntax_that_is_claimed_but_not_read() {
    let folder = suite();
    folder
        .write("suites/toy.toml", "extension = 'toy'")
        .write("in/toy/a.toy", "?");
    folder.write("baseline/toy/a.toy.cxtm", EMPTY_MAP);
    doctor(&folder, "canon \"$1\"", "").exits_saying(1, "no valid case of toy");
    doctor(&folder, "canon \"$1\"", "ltm").exits(0);
}

#[test]
fn doctor_notices_a_crash_that_syntaxes_share() {
    let folder = toy();
    folder.write("suites/other.toml", "extension = 'toy'");
    for name in ["first", "second"] {
        folder.write(&format!("in/other/{name}.toy"), format!("sound {name}"));
        folder.write(&format!("baseline/other/{name}.toy.cxtm"), EMPTY_MAP);
    }
    let script = "grep -q second \"$1\" && exit 1; right \"$1\"";
    doctor(&folder, script, "").exits_saying(1, "crash in the same way");
    doctor(&folder, script, "toy").exits(0);
}

#[test]
fn doctor_wants_a_validator_to_name_its_verdicts() {
    let folder = Folder::new();
    let command = "command = '{cxtm} validate {}'";
    let run = |file: &str| {
        folder
            .write("e.toml", file)
            .cxtm("doctor tmcl --engine e.toml")
    };
    run(command).exits_saying(1, "check-statuses");
    run(&format!("{command}\nreject-statuses = [1, 3]")).exits_saying(1, "check-statuses");
    run(&format!(
        "{command}\ncheck-statuses = {{ violation = 1, schema = 3 }}"
    ))
    .exits(0);
}

#[test]
fn doctor_tries_the_whole_life_of_an_engine() {
    let folder = toy();
    folder.script("right \"$1\"");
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
        let run = folder
            .write("e.toml", file)
            .cxtm("doctor --root . --engine e.toml");
        run.exits_saying(1, words);
    }
    folder.cxtm("doctor").exits_saying(2, "--cmd or --engine");
}
