//! The cases of a suite tree, read with none of the runner's code.

use std::fs;
use std::path::{Path, PathBuf};

use cxtm::syntax::{Reason, Syntax};
use serde::Deserialize;

use crate::second::{self, Fault, Input};

pub const SUITES: [&str; 8] = [
    "ctm", "xtm1", "xtm2", "xtm21", "ltm", "jtm", "jtm11", "tmxml",
];

/// A case that is decided after reading: a valid one, or one that breaks the data model.
pub struct Case {
    pub suite: &'static str,
    pub name: String,
    pub is_disputed: bool,
    pub baseline: Option<String>,
    input: Input,
}

#[derive(Deserialize)]
struct Row {
    case: String,
    kind: String,
    reason: String,
    status: String,
}

impl Case {
    pub fn passes_with(&self, fault: Fault) -> bool {
        self.read_with(fault).ok() == self.baseline
    }

    pub fn read_with(&self, fault: Fault) -> Result<String, &'static str> {
        second::canonicalize(&self.input, fault)
    }

    pub fn id(&self) -> String {
        format!("{}/{}", self.suite, self.name)
    }
}

/// The cases that the lists under `root` name, in the kit's layout.
pub fn listed(root: &Path) -> Vec<Case> {
    let mut cases = Vec::new();
    for suite in SUITES {
        let list = root.join(format!("suites/{suite}.csv"));
        let mut rows = csv::Reader::from_path(&list)
            .unwrap_or_else(|error| panic!("{}: {error}", list.display()));
        for row in rows.deserialize() {
            let Row {
                case: name,
                kind,
                reason,
                status,
            } = row.unwrap();
            let (folder, baseline) = match kind.as_str() {
                "valid" => (
                    "in",
                    Some(
                        fs::read_to_string(root.join(format!("baseline/{suite}/{name}.cxtm")))
                            .expect(&name),
                    ),
                ),
                _ if reason == Reason::Model.as_str() => ("invalid", None),
                _ => continue,
            };
            let input = Input::read(&root.join(folder).join(suite).join(&name), syntax(suite));
            let input = input.unwrap_or_else(|error| {
                panic!("{suite}/{name} is refused before merging: {error}")
            });
            cases.push(Case {
                suite,
                name,
                is_disputed: status == "disputed",
                baseline,
                input,
            });
        }
    }
    cases
}

/// The cases under `root` in the public suite's layout, less the invalid ones that a reader refuses.
pub fn public(root: &Path) -> Vec<Case> {
    let mut cases = Vec::new();
    for suite in SUITES {
        let folder = root.join(suite);
        for path in files(&folder.join("in"), suite)
            .into_iter()
            .chain(files(&folder.join("invalid"), suite))
        {
            let name = path.file_name().unwrap().to_string_lossy().into_owned();
            let baseline = path.starts_with(folder.join("in")).then(|| {
                fs::read_to_string(folder.join(format!("baseline/{name}.cxtm"))).expect(&name)
            });
            match Input::read(&path, syntax(suite)) {
                Ok(input) => cases.push(Case {
                    suite,
                    name,
                    is_disputed: false,
                    baseline,
                    input,
                }),
                Err(error) => assert!(baseline.is_none(), "{suite}/{name}: {error}"),
            }
        }
    }
    cases
}

fn files(folder: &Path, suite: &str) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let paths = entries.map(|entry| entry.unwrap().path());
    paths
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == syntax(suite).extension())
        })
        .collect()
}

fn syntax(suite: &str) -> Syntax {
    Syntax::from_id(suite).expect("a suite is named for its syntax")
}
