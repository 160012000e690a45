//! Suites of values, and `cxtm shrink`, through the binary. The engines are shell scripts.
#![cfg(unix)]

mod requests;
mod shrink;
mod suites;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A scratch folder in which `cxtm` runs. Scripts find it in `$HERE`, and the binary in `$CXTM`.
struct Folder(TempDir);

#[derive(Debug)]
struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

/// The rows of a run record.
struct Rows(Vec<Value>);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, content) in files {
            folder.write(name, content);
        }
        folder
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    fn cxtm(&self, arguments: &str) -> Ran {
        let output = Command::new(env!("CARGO_BIN_EXE_cxtm"))
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.path())
            .env("CXTM", env!("CARGO_BIN_EXE_cxtm"))
            .env("HERE", self.path())
            .env_remove("CI")
            .output()
            .unwrap();
        Ran {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Writes the baseline of `case` in the suite `s` from the JSON that is expected.
    fn expect(&self, case: &str, json: &str, flags: &str) {
        self.write("expected.json", json);
        let ran = self.cxtm(&format!("canon expected.json {flags}"));
        assert_eq!(ran.status, 0, "{ran:?}");
        self.write(&format!("baseline/s/{case}.cxtm"), ran.stdout);
    }

    fn check(&self, options: &str) -> Rows {
        let ran = self.cxtm(&format!("check --root . --report json=run.json {options}"));
        assert!(ran.status < 2, "{ran:?}");
        let record: Value = serde_json::from_str(&self.read("run.json")).unwrap();
        Rows(record["cases"].as_array().unwrap().clone())
    }
}

impl Rows {
    /// Asserts the outcome of the case called `name`, and that its row mentions `words`.
    #[track_caller]
    fn assert(&self, name: &str, outcome: &str, words: &str) {
        let is_named = |row: &&Value| row["id"].as_str().unwrap().ends_with(&format!("/{name}"));
        let row = self.0.iter().find(is_named).unwrap();
        assert_eq!(row["outcome"], outcome, "{row:#}");
        assert!(row.to_string().contains(words), "{row:#}");
    }
}
