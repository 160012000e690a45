//! The command that runs one case again. It is for people to read and copy: the kit never runs it.

use super::{Record, Row};
use base::text::one_line;

impl Record {
    /// The shell words after the program, before and after the case's id, if there is a command.
    pub(crate) fn repeat_around(&self, row: &Row) -> Option<[String; 2]> {
        let engine = self.engine(&row.engine)?;
        let mut runs = self.runs_of(&row.engine);
        let run = runs.find(|run| run.suites.contains(row.suite()))?;
        let mut before = vec!["check", row.suite()];
        before.extend(run.spec.arguments.iter().map(String::as_str));
        before.push("--case");

        let times = run
            .spec
            .repeat
            .filter(|_| row.not_deterministic)
            .map(|it| it.to_string());
        let mut after = Vec::from_iter(times.iter().flat_map(|times| ["--repeat", times]));
        match &engine.arguments {
            Some(arguments) => after.extend(arguments.iter().map(String::as_str)),
            None if engine.transport == "in-process" => return None,
            // The record does not say how the engine was named.
            None => after.extend(["--engine", "ENGINE.toml"]),
        }
        Some([shlex::try_join(before).ok()?, shlex::try_join(after).ok()?])
    }

    pub fn repeat(&self, program: &str, row: &Row) -> Option<String> {
        let [before, after] = self.repeat_around(row)?;
        // `--case` takes an id as it is printed, and no argument could hold a NUL.
        let id = one_line(&row.id);
        let (program, id) = (shlex::try_quote(program).ok()?, shlex::try_quote(&id).ok()?);
        Some(
            format!("{program} {before} {id} {after}")
                .trim_end()
                .to_owned(),
        )
    }
}
