//! `check` and the commands that look at suites or write them.

mod authoring;
mod built_in;
mod built_in_presets;
mod case_lists;
mod driving;
mod editions;
mod evidence;
#[cfg(unix)]
mod fetch;
mod harness;
mod judge;
mod known_failures;
mod layouts;
mod looking;
mod models;
mod order;
mod output;
mod preset_mistakes;
mod presets;
mod program_inputs;
mod program_limits;
mod programs;
mod selection;
mod subfolders;
#[cfg(feature = "trials")]
mod trials;
mod unearned;
mod verdicts;

use crate::support::{Folder, Run};

/// In the syntax `toy` a document is its own canonical form, and invalid if it says "flawed".
const RIGHT: &str = r#"grep -q flawed "$1" && exit 65; cat "$1""#;

/// The suite `toy`, with two valid cases and an invalid one, and an engine that passes it.
fn toy() -> Folder {
    let folder = Folder::new();
    folder.write("suites/toy.toml", "extension = 'toy'\nmodel = 'text'\n");
    folder.write("invalid/toy/third.toy", "flawed\n");
    folder.valid("first").valid("second").engine(RIGHT);
    folder
}

impl Folder {
    /// Adds a valid case to `toy`.
    fn valid(&self, name: &str) -> &Self {
        self.write(&format!("in/toy/{name}.toy"), format!("{name}\n"));
        self.write(
            &format!("baseline/toy/{name}.toy.cxtm"),
            format!("{name}\n"),
        )
    }

    /// Replaces the script behind `engine.toml`.
    fn engine(&self, script: &str) -> &Self {
        self.write("engine.toml", "command = 'sh engine.sh {}'\n")
            .write("engine.sh", script)
    }

    fn check_engine(&self, options: &str) -> Run {
        self.check(&format!("--engine engine.toml {options}"))
    }
}

impl Run {
    fn digests(&self) -> Vec<&str> {
        let suites = self.record["suites"].as_array().unwrap();
        suites
            .iter()
            .map(|suite| suite["digest"].as_str().unwrap())
            .collect()
    }
}
