//! Engines outside the process, well-behaved and not: `sh` scripts and servers on loopback.

mod bases;
mod command;
mod engine_files;
mod http;
mod inline;
mod json_lines;
pub mod mock;
mod named_inputs;
mod outside_files;
mod reference;
mod requests;
mod secrets;
mod signals;
mod wiring;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::support::{EMPTY_MAP, Folder, Run};

/// Shell functions for an engine: `right FILE` answers the toy suite correctly.
const PRELUDE: &str = r#"
accept() { printf '<topicMap>\n</topicMap>\n'; }
right() { if grep -q sound "$1"; then accept; else exit 65; fi; }
"#;

/// The suite `toy`: two valid cases, which hold the word "sound", and one invalid case.
fn toy() -> Folder {
    let folder = Folder::new();
    folder.write("suites/toy.toml", "title = 'Toy'\nextension = 'toy'\n");
    for name in ["first", "second"] {
        folder.write(&format!("in/toy/{name}.toy"), format!("sound {name}\n"));
        folder.write(&format!("baseline/toy/{name}.toy.cxtm"), EMPTY_MAP);
    }
    folder.write("invalid/toy/third.toy", "flawed\n");
    folder
}

impl Folder {
    /// Writes `engine.sh`.
    fn script(&self, body: &str) -> &Self {
        self.write("engine.sh", format!("{PRELUDE}{body}\n"))
    }

    fn check_script(&self, body: &str, options: &str) -> Run {
        self.script(body)
            .check(&format!("--cmd 'sh engine.sh {{}}' {options}"))
    }

    fn check_file(&self, engine_file: &str) -> Run {
        self.write("engine.toml", engine_file)
            .check("--engine engine.toml")
    }
}

impl Run {
    /// Like `has_outcomes`, where it depends on the order of asking which case has which.
    #[track_caller]
    fn has_sorted_outcomes(&self, outcomes: &str) -> &Self {
        let mut found = self.column("outcome");
        found.sort_unstable();
        assert_eq!(found.join(" "), outcomes, "{}", self.text());
        self
    }
}

/// Waits for something that another process brings about.
#[track_caller]
fn eventually(what: &str, holds: impl Fn() -> bool) {
    for _ in 0..2000 {
        if holds() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it never happened that {what}");
}

/// Asserts that the processes whose ids a script listed have gone, or are zombies.
#[track_caller]
fn assert_ended(ids: &str) {
    assert!(!ids.trim().is_empty(), "the script listed no process");
    for id in ids.split_whitespace() {
        eventually("a child of the engine ended", || {
            let stat = fs::read_to_string(Path::new("/proc").join(id).join("stat"));
            let signalled = Command::new("sh")
                .args(["-c", "kill -0 $0", id])
                .output()
                .unwrap();
            !signalled.status.success() || stat.is_ok_and(|stat| stat.contains(") Z"))
        });
    }
}
