//! Signals to the kit and from it, and the kit as the first process of a container.

use std::process::{Child, Command, Stdio};

use super::{assert_ended, eventually, toy};
use crate::support::{CXTM, Folder, Run, is_heeded};

/// Starts `check` at the end of a shell command, such as `exec nohup`.
pub(super) fn start(folder: &Folder, wrapper: &str, options: &str) -> Child {
    let check = "check --root . --engine engine.toml --report json=run.json";
    Command::new("sh")
        .args(["-c", &format!("{wrapper} \"$0\" {check} {options}"), CXTM])
        .current_dir(folder.path(""))
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

pub(super) fn finish(folder: &Folder, kit: Child) -> Run {
    let mut run = Run::of(kit.wait_with_output().unwrap());
    run.record = serde_json::from_str(&folder.read("run.json")).unwrap();
    run
}

fn succeeds(script: &str) -> bool {
    let output = Command::new("sh").args(["-c", script]).output();
    output.unwrap().status.success()
}

#[test]
fn a_signal_stops_the_children_tears_down_and_writes_the_report() {
    for signal in ["INT", "TERM", "HUP", "QUIT"].into_iter().filter(is_heeded) {
        let folder = toy();
        folder.script(r#"[ -e ids ] && { sleep 600 & echo $$ $! >ids; wait; }; : >ids; accept"#);
        folder.write(
            "engine.toml",
            "command = 'sh engine.sh {}'\nteardown = 'touch down'\njobs = 1",
        );
        folder.remove("invalid/toy/third.toy");
        let kit = start(&folder, "exec", "");
        eventually("a second case was asked", || {
            folder.path("ids").exists() && folder.read("ids").ends_with('\n')
        });
        assert!(succeeds(&format!("kill -{signal} {}", kit.id())));

        let run = finish(&folder, kit);
        run.has_sorted_outcomes("passed untested");
        assert_ne!(run.status, 0);
        assert!(!run.column("response").contains(&"crashed"));
        assert!(folder.path("down").exists());
        assert_ended(&folder.read("ids"));
    }
}

/// A script that starts one child in its process group and one outside it, and lists all three.
#[cfg(target_os = "linux")]
const FAMILY: &str = "sleep 600 & first=$!; setsid sleep 600 & echo $$ $first $! >>ids; wait";

#[test]
#[cfg(target_os = "linux")]
fn an_engine_and_its_children_end_when_the_kit_is_killed() {
    for transport in ["command", "json-lines", "http"] {
        let folder = toy();
        folder.script(FAMILY).write("ids", "").write(
            "engine.toml",
            format!("command = 'sh engine.sh'\ntransport = '{transport}'\njobs = 1"),
        );
        let mut kit = start(&folder, "TMPDIR=$PWD exec", "");
        eventually("the engine started", || folder.read("ids").ends_with('\n'));
        kit.kill().unwrap();
        kit.wait().unwrap();
        assert_ended(&folder.read("ids"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_time_out_ends_a_child_that_has_left_the_process_group() {
    let folder = toy();
    folder
        .check_script(FAMILY, "--case first.toy --timeout 2")
        .has_outcomes("failed");
    assert_ended(&folder.read("ids"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_that_the_caller_ignores_stays_ignored() {
    for (wrapper, signal) in [("exec nohup", "HUP"), ("trap '' INT; exec", "INT")] {
        let folder = toy();
        folder.script(&format!(r#"kill -{signal} $PPID; right "$1""#));
        folder.write("engine.toml", "command = 'sh engine.sh {}'\njobs = 1");
        let run = finish(&folder, start(&folder, wrapper, ""));
        run.has_outcomes("passed passed passed").exits(0);
    }
}

#[test]
fn an_engine_may_leave_a_child_when_the_kit_is_process_1() {
    let wrapper = "exec unshare --map-root-user --pid --fork";
    if !succeeds(&format!("{wrapper} true")) {
        return eprintln!("skipped: this system allows no PID namespace");
    }
    let folder = toy();
    folder.script(r#"[ $PPID = 1 ] || exit 1; sleep 600 & right "$1""#);
    folder.write("engine.toml", "command = 'sh engine.sh {}'");
    finish(&folder, start(&folder, wrapper, "")).has_outcomes("passed passed passed");
}

#[test]
fn a_server_behind_a_script_is_given_time_to_shut_down() {
    let folder = toy();
    let server = format!("trap 'sleep 0.1; touch saved; exit' TERM; '{CXTM}' serve http & wait");
    folder
        .write("server.sh", server)
        .script("sh server.sh; exit");
    folder.check_file("transport = 'http'\ncommand = 'sh engine.sh'");
    assert!(folder.path("saved").exists());
}
