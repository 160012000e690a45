//! A scratch copy of `sample/`, and runs of `cxtm` in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use serde_json::{Value, json};
use tempfile::TempDir;
use walkdir::WalkDir;

pub const OUTCOMES: [&str; 4] = ["passed", "failed", "cantTell", "untested"];
/// Of the sample engine on the sample suites, in the order of [`OUTCOMES`].
pub const TOTALS: [usize; 4] = [4, 8, 1, 1];

pub struct Sample(TempDir);

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    /// Standard output, then standard error.
    pub text: String,
}

impl Sample {
    pub fn new() -> Self {
        let sample = Self(tempfile::tempdir().unwrap());
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reports/sample");
        for entry in WalkDir::new(&source)
            .into_iter()
            .map(Result::unwrap)
            .filter(|entry| entry.path().is_file())
        {
            let name = entry.path().strip_prefix(&source).unwrap();
            sample.write(name.to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
        sample
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn replace(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} lacks {old}");
        self.write(name, self.read(name).replace(old, new));
    }

    /// Runs a command line that is written as for a shell.
    pub fn run(&self, line: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cxtm"));
        let output = command
            .args(shlex::split(line).unwrap())
            .current_dir(self.0.path())
            .output()
            .unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let text = format!("{stdout}{}", String::from_utf8(output.stderr).unwrap());
        Run {
            status: output.status.code(),
            stdout,
            text,
        }
    }

    /// Saves the record of a run as `name`, and returns it.
    pub fn check(&self, name: &str, options: &str) -> Value {
        let run = self.run(&format!("check --root . {options} --report json={name}"));
        assert!(matches!(run.status, Some(0 | 1)), "{}", run.text);
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn render(&self, record: &Value, format: &str) -> String {
        self.write("rendered.json", record.to_string());
        self.run(&format!("report rendered.json --report {format}=-"))
            .expect(0, "")
            .stdout
    }
}

impl Run {
    #[track_caller]
    pub fn expect(self, status: i32, words: &str) -> Self {
        assert!(
            self.status == Some(status) && self.text.contains(words),
            "expected status {status} and `{words}`, found {:?} and\n{}",
            self.status,
            self.text
        );
        self
    }
}

/// The sample engine with its faults mended, for `--cmd`.
pub const MENDED: &str = "--cmd 'env MENDED=1 sh engine.sh {}'";

/// The record of the sample engine on all of the sample suites.
pub fn record() -> Value {
    static RECORD: OnceLock<Value> = OnceLock::new();
    RECORD
        .get_or_init(|| Sample::new().check("run.json", "--engine engine.toml"))
        .clone()
}

pub fn rows(record: &mut Value) -> &mut Vec<Value> {
    record["cases"].as_array_mut().unwrap()
}

/// The row of the case of `toy` with this file name, less its extension.
pub fn row<'a>(record: &'a mut Value, name: &str) -> &'a mut Value {
    let ids = ["in", "invalid"].map(|side| json!(format!("toy/{side}/{name}.toy")));
    rows(record)
        .iter_mut()
        .find(|row| ids.contains(&row["id"]))
        .unwrap()
}

/// Makes the totals agree with the rows, as a careful forger would.
pub fn recount(record: &mut Value) {
    record["totals"]["cases"] = json!(rows(record).len());
    for outcome in OUTCOMES {
        record["totals"][outcome] = json!(
            rows(record)
                .iter()
                .filter(|row| row["outcome"] == outcome)
                .count()
        );
    }
}

/// How often each of [`OUTCOMES`] is among `outcomes`, which must hold nothing else.
pub fn tally(outcomes: impl IntoIterator<Item: AsRef<str>>) -> [usize; 4] {
    let mut counts = [0; 4];
    for outcome in outcomes {
        counts[OUTCOMES
            .iter()
            .position(|known| *known == outcome.as_ref())
            .unwrap()] += 1;
    }
    counts
}
