//! A scratch project with a toy suite, and a run of `cxtm` in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

pub const CXTM: &str = env!("CARGO_BIN_EXE_cxtm");

/// The canonical form of the empty map, and the baseline of both valid cases.
pub const EMPTY_MAP: &str = "<topicMap>\n</topicMap>\n";

pub const FIRST: &str = "toy/in/first.toy";
pub const SECOND: &str = "toy/in/second.toy";
pub const THIRD: &str = "toy/invalid/third.toy";

/// Shell functions for an engine: `right FILE` answers the toy suite correctly.
const PRELUDE: &str = r#"
accept() { printf '<topicMap>\n</topicMap>\n'; }
right() { if grep -q sound "$1"; then accept; else exit 65; fi; }
"#;

pub struct Project(TempDir);

pub struct Run {
    pub status: Option<i32>,
    /// Standard output, then standard error.
    pub text: String,
    pub record: Value,
}

impl Project {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The suite `toy`: two valid cases, which hold the word "sound", and one invalid case.
    pub fn toy() -> Self {
        let project = Self::empty();
        project.write("suites/toy.toml", "title = 'Toy'\nextension = 'toy'\n");
        for name in ["first", "second"] {
            project.write(&format!("in/toy/{name}.toy"), &format!("sound {name}\n"));
            project.write(&format!("baseline/toy/{name}.toy.cxtm"), EMPTY_MAP);
        }
        project.write("invalid/toy/third.toy", "flawed\n");
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: &str) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Writes `engine.sh`.
    pub fn script(&self, body: &str) -> &Self {
        self.write("engine.sh", &format!("{PRELUDE}{body}\n"))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(CXTM);
        command.args(arguments).current_dir(self.0.path());
        command
    }

    pub fn cxtm(&self, arguments: &[&str]) -> Run {
        self.finish(&self.command(arguments).output().unwrap())
    }

    /// `cxtm check` on this project's suites.
    pub fn check(&self, arguments: &[&str]) -> Run {
        self.cxtm(
            &[
                &["check", "--root", ".", "--report", "json=run.json"],
                arguments,
            ]
            .concat(),
        )
    }

    pub fn check_script(&self, body: &str, arguments: &[&str]) -> Run {
        self.script(body)
            .check(&[&["--cmd", "sh engine.sh {}"], arguments].concat())
    }

    pub fn check_file(&self, engine_file: &str) -> Run {
        self.write("engine.toml", engine_file)
            .check(&["--engine", "engine.toml"])
    }

    pub fn finish(&self, output: &Output) -> Run {
        let text =
            String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
        let record = serde_json::from_str(&self.read("run.json")).unwrap_or_default();
        let _ = fs::remove_file(self.path("run.json"));
        Run {
            status: output.status.code(),
            text,
            record,
        }
    }
}

impl Run {
    pub fn rows(&self) -> &[Value] {
        self.record["cases"]
            .as_array()
            .unwrap_or_else(|| panic!("no record:\n{}", self.text))
    }

    pub fn row(&self, id: &str) -> &Value {
        self.rows().iter().find(|row| row["id"] == id).unwrap()
    }

    /// `expected` is the outcomes in the order of the cases, with spaces between.
    #[track_caller]
    pub fn has_outcomes(&self, expected: &str) -> &Self {
        let outcomes: Vec<_> = self
            .rows()
            .iter()
            .map(|row| row["outcome"].as_str().unwrap())
            .collect();
        assert_eq!(outcomes.join(" "), expected, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.text.contains(words), "no {words:?} in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn says_once(&self, words: &str) -> &Self {
        assert_eq!(
            self.text.matches(words).count(),
            1,
            "{words:?} in:\n{}",
            self.text
        );
        self
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, Some(status), "{}", self.text);
        self
    }
}

/// Waits for something that another process brings about.
#[track_caller]
pub fn eventually(what: &str, holds: impl Fn() -> bool) {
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
pub fn assert_ended(ids: &str) {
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
