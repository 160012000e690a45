//! What `check` prints.

use std::process::Command;

use super::{RIGHT, toy};
use crate::support::{CXTM, FIRST, Folder};

#[test]
fn a_failure_shows_its_description_and_what_cannot_be_seen() {
    let tree = toy();
    tree.write("suites/toy.csv", "case,description\nfirst.toy,Says café.\n");
    tree.write("baseline/toy/first.toy.cxtm", "café\n");
    let mut seen = Vec::new();
    for output in [
        "café\r\n",
        "\u{feff}café\n",
        "café \n",
        "café",
        "cafe\u{301}\n",
    ] {
        let run = tree.write("in/toy/first.toy", output).check_engine("");
        run.has_outcomes("failed passed passed")
            .exits_saying(1, FIRST)
            .says("Says café.");
        let visible: String = run.stdout.chars().filter(char::is_ascii_graphic).collect();
        assert!(
            !seen.contains(&visible) && !run.stdout.contains(['\r', '\u{feff}']),
            "{}",
            run.stdout
        );
        seen.push(visible);
    }
}

#[test]
fn the_command_shown_repeats_just_that_case() {
    let tree = toy();
    let name = "it's [a] {b,c} *$(touch hit)";
    tree.valid(name)
        .write(&format!("in/toy/{name}.toy"), "wrong");
    let run = tree.cxtm("check --root . --cmd 'sh engine.sh {}' --timeout 20");
    let line = run
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix("  repeat: "))
        .unwrap();
    let again = tree.run(
        Command::new("sh")
            .args(["-c", line])
            .current_dir(tree.path("")),
    );
    again
        .exits_saying(1, "0 passed, 1 failed, 0 cantTell, 0 untested")
        .says("--timeout 20");
    assert!(!tree.path("hit").exists());
}

#[test]
fn the_order_does_not_depend_on_which_case_ends_first() {
    let tree = toy();
    tree.engine("grep -q first \"$1\" && sleep 0.3; echo wrong");
    let (serial, parallel) = (tree.check_engine("--jobs 1"), tree.check_engine("--jobs 3"));
    assert_eq!(serial.stdout, parallel.exits(1).stdout);
    assert_eq!(serial.column("id"), parallel.column("id"));
}

#[test]
fn cases_run_in_parallel() {
    let tree = toy();
    let meet = "touch \"met-$(basename \"$1\")\"; until [ -f met-first.toy -a -f met-second.toy ]; do sleep 0.05; done";
    tree.engine(&format!("{meet}; {RIGHT}"))
        .check_engine("--jobs 3")
        .has_outcomes("passed passed passed");
}

#[test]
fn one_mishap_in_many_cases_is_said_once() {
    let tree = toy();
    tree.engine("echo 'no module named toy' >&2; exit 1");
    let count = |flags| {
        tree.check_engine(flags)
            .says(FIRST)
            .stdout
            .matches("no module named toy")
            .count()
    };
    assert_eq!((count(""), count("--verbose")), (1, 3));
}

#[test]
fn text_from_cases_and_engines_cannot_act_on_the_terminal_or_forge_the_totals() {
    let tree = toy();
    tree.write(
        "suites/toy.csv",
        "case,description\nfirst.toy,\"\x1b[2J\n9 passed, 0 failed\"\n",
    );
    tree.engine(r#"printf '\033[2J\n9 passed, 0 failed\n' | tee /dev/stderr"#);
    let run = tree.run(
        tree.command("check --root . --engine engine.toml")
            .env("CLICOLOR_FORCE", "1"),
    );
    run.exits_saying(1, "\x1b[1m")
        .omits("\x1b[2J")
        .omits("\n9 passed");
}

#[test]
fn a_pipe_gets_no_colour_and_no_progress() {
    let run = toy().engine("echo wrong").check_engine("");
    assert_eq!(run.exits(1).omits("\x1b").stderr, "");
}

#[test]
fn a_closed_pipe_is_quiet_and_the_reports_are_still_written() {
    let tree = toy();
    for line in [
        "list",
        "show first.toy",
        "lint",
        "check --engine engine.toml --report json=run.json",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = tree.run(tree.command(&format!("{line} --root .")).stdout(writer));
        assert_eq!(run.stderr, "", "{line}");
        if line.starts_with("check") {
            run.has_outcomes("passed passed passed").exits(0);
        }
    }
}

#[test]
fn a_report_on_standard_output_has_it_to_itself() {
    let run = toy().cxtm("check --root . --engine engine.toml --report json=-");
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&run.stdout).unwrap()["totals"]["passed"],
        3
    );
    assert!(run.stderr.starts_with("3 passed, 0 failed"));
}

#[test]
fn quiet_leaves_the_totals_and_verbose_adds_the_passes() {
    let tree = toy();
    tree.write("in/toy/second.toy", "wrong");
    let quiet = tree.check_engine("--quiet");
    insta::assert_snapshot!(quiet.exits(1).stdout, @"2 passed, 1 failed, 0 cantTell, 0 untested; 1 failure counts");
    tree.check_engine("--verbose")
        .says("passed toy/in/first.toy");
}

#[test]
fn tags_describe_a_cause() {
    let tree = toy();
    tree.write(
        "suites/toy.csv",
        "case,tags\nfirst.toy,merge name\nsecond.toy,merge\nthird.toy,name\n",
    );
    // A tag that most cases have describes no group.
    tree.write("invalid/toy/fourth.toy", "flawed");
    tree.engine("grep -q flawed \"$1\" && exit 0; echo 'no merging' >&2; exit 65")
        .check_engine("")
        .says("mostly tagged merge)")
        .omits("tagged name");
}

#[test]
fn several_engines_give_a_matrix() {
    let tree = toy();
    tree.write("suites/zoo.toml", "extension = 'toy'")
        .write("suites/zoo.csv", "case,kind\na.toy,smoke");
    tree.write("in/zoo/a.toy", "")
        .write("lax.toml", "command = 'cat {}'\nsyntaxes = ['toy']");
    let matrix = "suite  engine              lax\n\
                  toy       3/3              2/3\n\
                  zoo       1/1         untested\n\
                  all       4/4  2/4, 1 untested\n";
    tree.check_engine("--engine lax.toml")
        .exits_saying(1, matrix)
        .says("toy/invalid/third.toy [lax]");

    for name in ["a", "b", "c"] {
        tree.write(&format!("{name}.toml"), "command = 'cat {}'");
    }
    tree.check_engine("--engine lax.toml --engine a.toml --engine b.toml --engine c.toml")
        .says("engine  toy       zoo              all\nengine  3/3       1/1              4/4\n");
}

#[test]
fn a_wrong_map_is_explained_and_the_byte_diff_comes_by_flag() {
    let tree = Folder::new();
    tree.write("in/ctm/a.ctm", "tosca - \"Tosca\" .")
        .cxtm("bless --root .")
        .exits(0);
    tree.write("in/ctm/a.ctm", "tosca - \"Tosca\"; - \"Floria\" .");
    tree.cxtm("check --root .")
        .exits_saying(1, "#tosca")
        .says("\"Floria\"")
        .omits("<value>");
    tree.cxtm("check --root . --byte-diff")
        .says("#tosca")
        .says("<value>Floria</value>");
}

/// The tests of outcomes look at the record. This one holds the words that a person reads.
#[test]
fn what_qualifies_a_run_is_put_in_words() {
    const REJECTS_FIRST: &str = r#"grep -qe first -e flawed "$1" && exit 65; cat "$1""#;
    const LIST: &str = "engine.known-failures.toml";
    let declines_second = format!("grep -q second \"$1\" && exit 69; {RIGHT}");
    let varies = format!("grep -q first \"$1\" && ! mkdir asked 2>&- && exit 65; {RIGHT}");
    let known = "[known-failures]\n'toy/in/first.toy' = 'not yet'\n";
    let known_crash = format!("{known}[known-failure-kinds]\n'toy/in/first.toy' = 'crashed'");
    type Files<'a> = &'a [(&'a str, &'a str)];
    let scenes: [(&str, Files<'_>, &str); 17] = [
        ("an orphan", &[("baseline/toy/old.toy.cxtm", "old")], ""),
        ("no baseline", &[("in/toy/new.toy", "new")], ""),
        (
            "an empty baseline",
            &[("baseline/toy/first.toy.cxtm", "")],
            "",
        ),
        (
            "a row without a file",
            &[("suites/toy.csv", "case,kind\ngone.toy,invalid")],
            "",
        ),
        (
            "a missing fixture",
            &[("suites/toy.csv", "case,fixture\nfirst.toy,gone")],
            "",
        ),
        (
            "a disputed case",
            &[
                ("engine.sh", REJECTS_FIRST),
                ("suites/toy.csv", "case,status\nfirst.toy,disputed"),
            ],
            "",
        ),
        ("all skipped", &[], "--skip '*'"),
        ("a skip of nothing", &[], "--skip frist.toy"),
        ("all rejected", &[("engine.sh", "exit 65")], ""),
        ("partly unsupported", &[("engine.sh", &declines_second)], ""),
        ("answers that vary", &[("engine.sh", &varies)], "--repeat 2"),
        (
            "a stop",
            &[("engine.sh", "exit 3")],
            "--max-failures 2 --jobs 1",
        ),
        (
            "a known failure",
            &[("engine.sh", REJECTS_FIRST), (LIST, known)],
            "",
        ),
        (
            "one that is written",
            &[("engine.sh", REJECTS_FIRST)],
            "--write-known-failures",
        ),
        ("one that passes", &[(LIST, known)], ""),
        (
            "one of another kind",
            &[("engine.sh", REJECTS_FIRST), (LIST, &known_crash)],
            "",
        ),
        (
            "one without a case",
            &[(LIST, "[known-failures]\n'gone.toy' = 'old'")],
            "",
        ),
    ];
    let mut shown = String::new();
    for (title, files, options) in scenes {
        let tree = toy();
        for (name, content) in files {
            tree.write(name, content);
        }
        shown += &format!("=== {title}\n{}\n", tree.check_engine(options).text());
    }
    shown += &format!("=== no reader\n{}", toy().check("").text());
    insta::assert_snapshot!("qualified_runs", shown.replace(CXTM, "cxtm"));
}
