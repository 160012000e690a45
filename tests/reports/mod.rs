//! Reports, audits and `diff`, through the command line. The sample engine is a shell script.

mod claims;
mod compare;
mod conformance;
mod cxtm_reader;
mod diff;
mod earl;
mod forgery;
mod formats;
mod junit;
mod outputs;
mod saved_runs;
mod stored;
mod verdicts;

use std::sync::OnceLock;

use runner::record::Record;
use serde_json::{Value, json};

use crate::support::Folder;

const OUTCOMES: [&str; 4] = ["passed", "failed", "cantTell", "untested"];
/// Of the sample engine on the sample suites, in the order of [`OUTCOMES`].
const TOTALS: [usize; 4] = [4, 8, 1, 1];

/// A scratch copy of `sample/`.
pub fn sample() -> Folder {
    let folder = Folder::new();
    folder.copy("tests/reports/sample", "");
    folder
}

impl Folder {
    /// Saves the record of a run as `name`, and returns it.
    fn save_run(&self, name: &str, options: &str) -> Value {
        let run = self.cxtm(&format!("check --root . {options} --report json={name}"));
        assert!(matches!(run.status, 0 | 1), "{}", run.text());
        serde_json::from_str(&self.read(name)).unwrap()
    }

    fn render(&self, record: &Value, format: &str) -> String {
        self.write("rendered.json", record.to_string());
        self.cxtm(&format!("report rendered.json --report {format}=-"))
            .output()
    }
}

/// The sample engine with its faults mended, for `--cmd`.
const MENDED: &str = "--cmd 'env MENDED=1 sh engine.sh {}'";

/// The record of the sample engine on all of the sample suites.
fn record() -> Value {
    static RECORD: OnceLock<Value> = OnceLock::new();
    RECORD
        .get_or_init(|| sample().save_run("run.json", "--engine engine.toml"))
        .clone()
}

fn rows(record: &mut Value) -> &mut Vec<Value> {
    record["cases"].as_array_mut().unwrap()
}

/// The row of the case of `toy` with this file name, less its extension.
fn row<'a>(record: &'a mut Value, name: &str) -> &'a mut Value {
    let ids = ["in", "invalid"].map(|side| json!(format!("toy/{side}/{name}.toy")));
    rows(record)
        .iter_mut()
        .find(|row| ids.contains(&row["id"]))
        .unwrap()
}

/// Makes the totals, verdicts and errors agree with the rows, as a careful forger would.
fn recount(record: &mut Value) {
    let mut typed = Record::parse(record.to_string().as_bytes(), "the record").unwrap();
    typed.conclude();
    *record = json!(typed);
}

/// How often each of [`OUTCOMES`] is among `outcomes`, which must hold nothing else.
fn tally(outcomes: impl IntoIterator<Item: AsRef<str>>) -> [usize; 4] {
    let mut counts = [0; 4];
    for outcome in outcomes {
        counts[OUTCOMES
            .iter()
            .position(|known| *known == outcome.as_ref())
            .unwrap()] += 1;
    }
    counts
}
