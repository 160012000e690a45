//! Whether an engine conforms, in a sentence for each suite that it was run on.

use crate::record::{Engine, Outcome, Record, Row, Run, Suite};
use base::text::counted;

pub(super) struct Statement<'a> {
    pub engine: &'a Engine,
    pub suite: &'a Suite,
    /// The latest run of the engine on the suite.
    pub run: &'a Run,
    pub rows: Vec<&'a Row>,
    /// `Passed` if it conforms, `Failed` if it does not, and `Untested` if it was never asked.
    pub outcome: Outcome,
    pub grounds: String,
}

/// The statements about each engine.
pub(super) fn statements(record: &Record) -> Vec<Vec<Statement<'_>>> {
    let mut groups = record.groups();
    let of_engine = |engine| {
        let name = &(engine as &Engine).name;
        let statement = |suite| {
            let id = &(suite as &Suite).id;
            let rows = groups.swap_remove(&(name.as_str(), id.as_str()));
            Statement::new(record, engine, suite, rows.unwrap_or_default())
        };
        record.suites_of(name).filter_map(statement).collect()
    };
    record.engines.iter().map(of_engine).collect()
}

impl<'a> Statement<'a> {
    fn new(
        record: &'a Record,
        engine: &'a Engine,
        suite: &'a Suite,
        rows: Vec<&'a Row>,
    ) -> Option<Self> {
        let runs = record
            .runs_of(&engine.name)
            .filter(|run| run.suites.contains(&suite.id));
        let count = |is: &dyn Fn(&Row) -> bool| rows.iter().filter(|row| is(row)).count();
        let agreed = |outcome| count(&|row| row.outcome == outcome && !row.disputed);
        let say = |count: usize, what: &str| {
            (count > 0).then(|| format!("{} {what}", counted(count, "case")))
        };

        // The engine's own list keeps a build green, but cannot make the engine conform.
        let known = count(&|row| row.is_known_failure() && !row.disputed);
        let failures = agreed(Outcome::Failed) - known;
        let disputed = count(&|row| row.disputed && row.outcome == Outcome::Failed);
        let is_about_another = |error: &String| {
            let names = |it: &Engine| {
                error
                    .strip_prefix(&it.name)
                    .is_some_and(|rest| rest.starts_with([' ', ':']))
            };
            !names(engine) && record.engines.iter().any(names)
        };
        let has_error = runs
            .clone()
            .flat_map(|run| &run.errors)
            .any(|error| !is_about_another(error));
        let is_untested = rows.iter().all(|row| row.outcome == Outcome::Untested);
        let gaps = [
            say(suite.cases.saturating_sub(rows.len()), "left out"),
            say(
                if is_untested {
                    rows.len()
                } else {
                    agreed(Outcome::Untested)
                },
                "untested",
            ),
            say(agreed(Outcome::CantTell), "without a verdict"),
            say(
                count(&|row| row.outcome == Outcome::Passed && row.flaky),
                "listed as flaky",
            ),
            say(
                count(&|row| row.outcome == Outcome::Passed && row.duplicates_removed),
                "passed with the kit's help",
            ),
            (runs.clone().any(|run| !run.not_run.is_empty()))
                .then(|| "files that were not run".to_owned()),
            has_error.then(|| "an error in the run".to_owned()),
        ];
        let gaps: Vec<_> = gaps.into_iter().flatten().collect();
        let passed = count(&|row| row.outcome == Outcome::Passed);

        let (outcome, mut grounds) = match (failures, known + disputed) {
            (0, excused) if known > 0 => (
                Outcome::Failed,
                vec![format!("{}, excused for now", counted(excused, "failure"))],
            ),
            (1.., 0) => (Outcome::Failed, vec![counted(failures, "failure")]),
            (1.., excused) => (
                Outcome::Failed,
                vec![
                    counted(failures, "failure"),
                    format!("{excused} more excused"),
                ],
            ),
            _ if is_untested => (Outcome::Untested, Vec::new()),
            _ => (
                if gaps.is_empty() && passed > 0 {
                    Outcome::Passed
                } else {
                    Outcome::CantTell
                },
                vec![format!(
                    "{passed} of {} passed",
                    counted(suite.cases, "case")
                )],
            ),
        };
        grounds.extend(gaps);
        if outcome == Outcome::Passed {
            let limits = [
                (passed < rows.len()).then(|| "and the rest are disputed".to_owned()),
                (suite.excepted > 0)
                    .then(|| format!("not counting {} that the preset excepts", suite.excepted)),
                suite
                    .verdict_only
                    .then(|| "with no output compared".to_owned()),
                suite
                    .caveat
                    .as_ref()
                    .map(|caveat| format!("though {caveat}")),
                (suite.input_format.as_ref() == Some(&engine.emits))
                    .then(|| "though copying an input can pass its case".to_owned()),
            ];
            grounds.extend(limits.into_iter().flatten());
        }
        Some(Self {
            engine,
            suite,
            run: runs.max_by_key(|run| run.started)?,
            rows,
            outcome,
            grounds: grounds.join(", "),
        })
    }

    /// What stands between the engine and the suite's title.
    pub(super) fn verb(&self) -> &'static str {
        match self.outcome {
            Outcome::Passed => "conforms to",
            Outcome::Failed => "does not conform to",
            Outcome::CantTell => "is not shown to conform to",
            Outcome::Untested => "was not tested on",
        }
    }

    pub(super) fn title(&self) -> &str {
        if self.suite.title.is_empty() {
            &self.suite.id
        } else {
            &self.suite.title
        }
    }
}
