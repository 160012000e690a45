//! A scratch tree of suites, and a run of `cxtm` in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const EMPTY_MAP: &str = "<topicMap>\n</topicMap>\n";

pub const FIRST: &str = "toy/in/first.toy";
pub const SECOND: &str = "toy/in/second.toy";
pub const THIRD: &str = "toy/invalid/third.toy";

/// In the syntax `toy` a document is its own canonical form, and invalid if it says "flawed".
pub const RIGHT: &str = r#"grep -q flawed "$1" && exit 65; cat "$1""#;

pub struct Tree(TempDir);

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// `Null` if none was written.
    pub record: Value,
}

impl Tree {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The suite `toy`, with two valid cases and an invalid one, and an engine that passes it.
    pub fn toy() -> Self {
        let tree = Self::empty();
        tree.write("suites/toy.toml", "extension = 'toy'\n")
            .engine(RIGHT);
        tree.valid("first")
            .valid("second")
            .write("invalid/toy/third.toy", "flawed\n");
        tree
    }

    /// Adds a valid case to `toy`.
    pub fn valid(&self, name: &str) -> &Self {
        self.write(&format!("in/toy/{name}.toy"), format!("{name}\n"));
        self.write(
            &format!("baseline/toy/{name}.toy.cxtm"),
            format!("{name}\n"),
        )
    }

    /// Replaces the script behind `engine.toml`.
    pub fn engine(&self, script: &str) -> &Self {
        self.write("engine.toml", "command = 'sh engine.sh {}'\n")
            .write("engine.sh", script)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn append(&self, name: &str, content: &str) -> &Self {
        self.write(name, self.read(name) + content)
    }

    pub fn remove(&self, name: &str) -> &Self {
        fs::remove_file(self.path(name)).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// `cxtm` with the words of `line`, split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cxtm"));
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.0.path());
        for name in ["CI", "NO_COLOR", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command
    }

    pub fn cxtm(&self, line: &str) -> Run {
        self.run(&mut self.command(line))
    }

    /// Checks the tree's suites against `engine.toml`.
    pub fn check(&self, more: &str) -> Run {
        self.cxtm(&format!(
            "check --root . --engine engine.toml --report json=run.json {more}"
        ))
    }

    pub fn run(&self, command: &mut Command) -> Run {
        let _ = fs::remove_file(self.path("run.json"));
        let output = command.output().unwrap();
        Run {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            record: serde_json::from_str(&self.read("run.json")).unwrap_or_default(),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, Some(status), "{}", self.text());
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(
            self.text().contains(words),
            "no {words:?} in:\n{}",
            self.text()
        );
        self
    }

    #[track_caller]
    pub fn omits(&self, words: &str) -> &Self {
        assert!(
            !self.text().contains(words),
            "{words:?} in:\n{}",
            self.text()
        );
        self
    }

    /// The outcomes of all rows, in order, with spaces between them.
    #[track_caller]
    pub fn has_outcomes(&self, outcomes: &str) -> &Self {
        assert_eq!(
            self.column("outcome").join(" "),
            outcomes,
            "{}",
            self.text()
        );
        self
    }

    #[track_caller]
    pub fn column(&self, member: &str) -> Vec<&str> {
        self.rows()
            .iter()
            .map(|row| row[member].as_str().unwrap_or_default())
            .collect()
    }

    #[track_caller]
    pub fn row(&self, id: &str) -> &Value {
        self.rows().iter().find(|row| row["id"] == id).unwrap()
    }

    #[track_caller]
    pub fn rows(&self) -> &[Value] {
        self.record["cases"]
            .as_array()
            .unwrap_or_else(|| panic!("no record:\n{}", self.text()))
    }

    pub fn digests(&self) -> Vec<&str> {
        let suites = self.record["suites"].as_array().unwrap();
        suites
            .iter()
            .map(|suite| suite["digest"].as_str().unwrap())
            .collect()
    }

    fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

/// A path in the checkout, quoted for [`Tree::cxtm`].
pub fn checkout(path: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    shlex::try_quote(path.to_str().unwrap())
        .unwrap()
        .into_owned()
}
