//! A run whose cases are asked one at a time, as tests of the user's own test runner.
//!
//! That runner may leave tests out, reorder them, or share them among processes. So a test's result
//! depends on no other test, and only the test of the whole run makes a record.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use anyhow::{Context, Result, bail, ensure};
use base::text::{counted, one_line};
use base::{Cancel, lock};
use foldhash::HashMap;
use serde::Serialize;
use suite::{Case, Kit, Selected, Suite};

use super::{KnownFailures, Runner, Subject, Verdict, asking, hints, probe, schedule, trial};
use crate::assessment::{Assessment, Status};
use crate::engine::Engine;
use crate::record::{Outcome, Record, Response, Row, RunError, RunSpec};
use crate::report::{Console, Palette, Reports, Verbosity};

/// The name of the last test, in a run that has files to write. No case has it, since ids hold a `/`.
const WHOLE_RUN: &str = "reports";

/// What the options of a check come to. The outputs have been checked against the inputs.
pub struct Setup {
    pub kit: Kit,
    pub spec: RunSpec,
    pub known_failures: KnownFailures,
    pub writes_known_failures: bool,
    pub reports: Reports,
    pub byte_diff: bool,
}

/// The tests of one engine. Several threads may run them at once.
pub struct Stepwise {
    kit: Kit,
    spec: RunSpec,
    /// The test of a case shares this lock, and the whole run holds it alone.
    known_failures: RwLock<[KnownFailures; 1]>,
    /// The list of known failures, if it is to be rewritten.
    rewritten: Option<PathBuf>,
    reports: Reports,
    byte_diff: bool,
    tests: Vec<Test>,
    positions: HashMap<String, usize>,
    /// A record without rows, which has the engine and what is wrong with its known failures.
    blank: Record,
    /// An engine holds one fixture at a time, so if there are any, the tests take turns.
    turn: Option<Mutex<()>>,
    /// Whether the engine read a valid case in a probe, for each suite that needed one.
    probes: BTreeMap<String, OnceLock<bool>>,
    progress: Mutex<Progress>,
}

#[derive(Serialize)]
pub struct Test {
    /// The id of a case with any control characters escaped, or `reports`.
    pub name: String,
    /// `None` for the whole run.
    #[serde(skip)]
    id: Option<String>,
    pub tags: Vec<String>,
    /// It is known beforehand that the engine will not be asked.
    #[serde(skip)]
    pub is_untested: bool,
}

/// All that a test runner needs to know about a test that has been run.
#[derive(Serialize)]
pub struct TestResult {
    pub result: TestStatus,
    /// Why the test did not pass, in a line.
    pub reason: String,
    /// The same in full, with the input.
    pub explanation: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub response: Option<Response>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TestStatus {
    Pass,
    Fail,
    /// The case did not pass, but that is known or the case is disputed.
    Excused,
    Skip,
}

#[derive(Default)]
struct Progress {
    /// How many tests of cases have been started.
    started: usize,
    /// Those were not the first so many of the list, in turn.
    is_reordered: bool,
    /// By id, as they were judged: no rejection is confirmed, and no known failure marked.
    rows: HashMap<String, Row>,
    /// The suites of which the engine has read a valid case.
    earned: foldhash::HashSet<String>,
    failures: usize,
    /// The errors for which a test has failed already.
    told: Vec<RunError>,
}

impl Stepwise {
    pub fn new(setup: Setup, engine: &dyn Engine) -> Result<Self> {
        let Setup { kit, mut spec, .. } = setup;
        spec.filters = spec.filters.exact_in(&kit);
        let suites = kit.suites(&spec.filters.suites)?;
        let selected = spec.filters.apply(&kit)?;

        let mut tests = tests_of(&selected, &spec, engine)?;
        let rewritten = setup.known_failures.path();
        let rewritten = rewritten.filter(|_| setup.writes_known_failures);
        let rewritten = rewritten.map(PathBuf::from);
        if rewritten.is_some() || !setup.reports.0.is_empty() {
            tests.push(Test {
                name: WHOLE_RUN.to_owned(),
                id: None,
                tags: Vec::new(),
                is_untested: false,
            });
        }

        let known_failures = [setup.known_failures];
        let runner = Runner {
            known_failures: &known_failures,
            ..Runner::new(&kit, &spec, Subject::Running(engine))
        };
        let mut blank = runner.run_cases(&[], &suites).0;
        blank.runs[0].warnings = hints::about_suites(&kit, &suites, &selected, &spec.filters);

        let mut cases = suites.iter().flat_map(|suite| suite.cases.iter());
        let has_data = cases.any(|case| case.fixture.is_some() || case.mutates);
        let probes = suites.iter().map(|it| (it.id.clone(), OnceLock::new()));
        let positions = HashMap::from_iter(tests.iter().map(|it| it.name.clone()).zip(0..));
        ensure!(
            positions.len() == tests.len(),
            "two ids differ only in that one has an escape where the other has a control character"
        );
        Ok(Self {
            probes: probes.collect(),
            positions,
            turn: has_data.then(Mutex::default),
            known_failures: RwLock::new(known_failures),
            reports: setup.reports,
            byte_diff: setup.byte_diff,
            progress: Mutex::default(),
            kit,
            spec,
            rewritten,
            tests,
            blank,
        })
    }

    /// They are in the order in which `check` asks, which does not tell valid cases from invalid.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let warnings = self.blank.warnings();
        warnings.map(|warning| one_line(warning).into_owned())
    }

    /// Runs one of the [tests](Self::tests). The engine may be asked about other cases too.
    pub fn run(&self, name: &str, engine: &dyn Engine, cancel: &Cancel) -> Result<TestResult> {
        let position = self.positions.get(name);
        let position = *position.with_context(|| format!("there is no test `{name}`"))?;
        let runner = self.runner(engine, cancel);
        let Some(id) = &self.tests[position].id else {
            let result = self.run_whole(runner);
            return Ok(result.unwrap_or_else(|error| TestResult::of(&[format!("{error:#}")])));
        };

        let (suite, case) = self.case(id)?;
        let lists = self.known_failures.read();
        let lists = lists.unwrap_or_else(PoisonError::into_inner);
        let _turn = self.turn.as_ref().map(lock);
        let mut row = Arc::new(self.judge(position, (suite, case), &runner, engine));
        probe::confirm_rejections(suite, std::slice::from_mut(&mut row), |rows| {
            let probe = || probe::probe(engine, suite, &self.spec.filters, cancel, rows);
            let is_earned = lock(&self.progress).earned.contains(&suite.id);
            is_earned || *self.probes[&suite.id].get_or_init(probe)
        });
        let mut row = Arc::unwrap_or_clone(row);
        let error = match &self.rewritten {
            Some(list) => {
                let reason = || format!("to be listed in {}", list.display());
                row.known_failure = (row.outcome == Outcome::Failed).then(reason);
                None
            }
            None => lists[0].mark(&mut row, &Default::default()),
        };
        let mut progress = lock(&self.progress);
        progress.failures += usize::from(row.counts_against());
        progress.told.extend(error.clone());
        drop(progress);
        self.result_of(&row, error)
    }

    /// Fails for what the tests that were run show only together, and no test has failed for.
    /// The engine may be asked about other cases too.
    pub fn review(&self, engine: &dyn Engine, cancel: &Cancel) -> Result<TestResult> {
        let mut progress = lock(&self.progress);
        let mut record = self.blank.clone();
        record
            .cases
            .extend(progress.rows.values().cloned().map(Arc::new));
        let is_unsupported = |row: &Row| row.response == Some(Response::Unsupported);
        if record.rows().any(is_unsupported) {
            let others = self.ask_until_each_suite_has_a_pass(&progress.rows, engine, cancel)?;
            record.cases.extend(others.into_iter().map(Arc::new));
        }
        record.cases.sort_by(|a, b| a.id.cmp(&b.id));
        let assessment = Assessment::of(&record);
        let mut problems = progress.tell(&assessment);
        let cases = self.tests.iter().filter(|test| test.id.is_some());
        let is_whole = record.cases.len() == cases.count();
        if is_whole && assessment.status() == Status::NothingTested {
            problems.push(NOTHING_TESTED.to_owned());
        }
        Ok(TestResult::of(&problems))
    }

    /// Whether "unsupported" is a fair answer depends on the answers to the other cases, whose
    /// tests may have been left out or run in another process. This gives the rows that settle it.
    fn ask_until_each_suite_has_a_pass(
        &self,
        asked: &HashMap<String, Row>,
        engine: &dyn Engine,
        cancel: &Cancel,
    ) -> Result<Vec<Row>> {
        let runner = self.runner(engine, cancel);
        let passes = asked.values().filter(|row| row.outcome == Outcome::Passed);
        let mut settled = foldhash::HashSet::from_iter(passes.map(Row::suite));
        let mut rows = Vec::new();
        for id in self.tests.iter().filter_map(|test| test.id.as_ref()) {
            let (suite, case) = self.case(id)?;
            if asked.contains_key(id) || settled.contains(suite.id.as_str()) {
                continue;
            }
            let row = self.ask((suite, case), &runner, engine);
            if row.outcome == Outcome::Passed {
                settled.insert(&suite.id);
            }
            rows.push(row);
        }
        Ok(rows)
    }

    fn runner<'a>(&'a self, engine: &'a dyn Engine, cancel: &Cancel) -> Runner<'a> {
        Runner {
            cancel: cancel.clone(),
            ..Runner::new(&self.kit, &self.spec, Subject::Running(engine))
        }
    }

    fn ask(
        &self,
        (suite, case): schedule::Job<'_>,
        runner: &Runner<'_>,
        engine: &dyn Engine,
    ) -> Row {
        let cases = vec![case];
        let (mut rows, _) =
            asking::rows(runner, &self.spec, &[Selected { suite, cases }], engine, 1);
        Arc::unwrap_or_clone(rows.remove(0))
    }

    fn case(&self, id: &str) -> Result<(&Suite, &Case)> {
        let suite = self.kit.suite(id.split('/').next().unwrap_or_default())?;
        let case = suite.case(id).context("the suite has no such case")?;
        Ok((suite, case))
    }

    /// Asks about one case, and keeps its row for the whole run.
    fn judge(
        &self,
        position: usize,
        (suite, case): schedule::Job<'_>,
        runner: &Runner<'_>,
        engine: &dyn Engine,
    ) -> Row {
        let mut progress = lock(&self.progress);
        if let Some(limit) = self.spec.max_failures
            && progress.failures >= limit.get()
        {
            let why = asking::stopped_after(limit.get());
            return trial::unasked(case, Verdict::new(Outcome::Untested, &why));
        }
        progress.is_reordered |= position != progress.started;
        progress.started += 1;
        drop(progress);

        let row = self.ask((suite, case), runner, engine);

        let mut progress = lock(&self.progress);
        if row.earns_rejections() {
            progress.earned.insert(suite.id.clone());
        }
        // A test that is run again until it passes has still failed.
        if !progress.rows.get(&row.id).is_some_and(Row::is_problem) {
            progress.rows.insert(row.id.clone(), row.clone());
        }
        row
    }

    fn result_of(&self, row: &Row, error: Option<RunError>) -> Result<TestResult> {
        let result = match row.outcome {
            _ if error.is_some() || row.counts_against() => TestStatus::Fail,
            Outcome::Passed => TestStatus::Pass,
            Outcome::Untested => TestStatus::Skip,
            Outcome::Failed | Outcome::CantTell => TestStatus::Excused,
        };
        let mut explanation = Vec::new();
        if row.is_problem() {
            let console = Console {
                verbosity: Verbosity::Verbose,
                byte_diff: self.byte_diff,
                program: "cxtm",
                palette: Palette::Plain,
            };
            console.write_case_and_input(&mut explanation, &self.blank, row)?;
        }
        let mut explanation = String::from_utf8_lossy(&explanation).into_owned();
        let reason = match (&error, result) {
            (Some(error), _) => one_line(&error.to_string()).into_owned(),
            (None, TestStatus::Pass) => String::new(),
            (None, _) => one_line(&row.marked_message()).into_owned(),
        };
        if error.is_some() {
            explanation = format!("{reason}\n{explanation}");
        }
        Ok(TestResult {
            result,
            reason,
            explanation: explanation.trim_end().to_owned(),
            outcome: Some(row.outcome),
            response: row.response,
        })
    }

    /// Completes the run, and writes its files.
    fn run_whole(&self, runner: Runner<'_>) -> Result<TestResult> {
        let lists = self.known_failures.write();
        let mut lists = lists.unwrap_or_else(PoisonError::into_inner);
        let mut progress = lock(&self.progress);

        // A record states the order of its questions, so a pass from another order is asked again.
        // Fixtures and repeats make an order that single tests cannot follow. A failure stands.
        let is_in_order = !progress.is_reordered && self.turn.is_none() && self.spec.rounds() == 1;
        let standing = progress.rows.values();
        let standing = standing.filter(|row| is_in_order || row.is_problem());
        let runner = Runner {
            judged: &Vec::from_iter(standing.cloned()),
            ..runner
        };
        let (record, written) = match self.rewritten {
            #[cfg(feature = "rewrite")]
            Some(_) => runner.run_and_rewrite(&mut *lists, |_, _| ())?,
            _ => {
                let known_failures = &mut *lists;
                let runner = Runner {
                    known_failures,
                    ..runner
                };
                (runner.run()?, Ok(()))
            }
        };
        let assessment = Assessment::of(&record);
        written.and(self.reports.write(&assessment))?;

        let mut problems = progress.tell(&assessment);
        let is_new = |row: &&Row| !progress.rows.get(&row.id).is_some_and(Row::is_problem);
        let failures = record.rows().filter(|row| row.counts_against());
        let failures = Vec::from_iter(failures.filter(is_new));
        if let Some(first) = failures.first() {
            problems.push(format!(
                "the whole run has {} besides those of the tests in this process, such as {}: {}",
                counted(failures.len(), "failure"),
                first.id,
                first.message
            ));
        }
        match assessment.status() {
            Status::NothingTested => problems.push(NOTHING_TESTED.to_owned()),
            Status::Interrupted => bail!("the run was interrupted"),
            Status::Passed | Status::Failed => {}
        }
        Ok(TestResult::of(&problems))
    }
}

const NOTHING_TESTED: &str = "nothing was tested";

fn tests_of(selected: &[Selected<'_>], spec: &RunSpec, engine: &dyn Engine) -> Result<Vec<Test>> {
    let mut jobs = Vec::new();
    for Selected { suite, cases } in selected {
        jobs.extend(cases.iter().map(|&case| (*suite, case)));
    }
    let exemption = |(suite, case)| asking::exemption(engine, suite, case, &spec.filters);
    let mut tests = Vec::new();
    for position in schedule::shuffled(&jobs, spec, 0) {
        let (_, case) = jobs[position];
        tests.push(Test {
            name: one_line(&case.id).into_owned(),
            id: Some(case.id.clone()),
            tags: case.notes.tags.clone(),
            is_untested: exemption(jobs[position]).is_some(),
        });
    }
    ensure!(
        !tests.iter().all(|test| test.is_untested),
        "nothing would be tested: {}",
        jobs.first()
            .copied()
            .and_then(exemption)
            .unwrap_or_default()
    );
    Ok(tests)
}

impl Progress {
    /// The errors of a run for which no test has failed yet.
    fn tell(&mut self, assessment: &Assessment<'_>) -> Vec<String> {
        let mut sentences = Vec::new();
        for error in assessment.errors() {
            if !self.told.contains(error) {
                sentences.push(error.to_string());
                self.told.push(error.clone());
            }
        }
        sentences
    }
}

impl TestResult {
    /// The result of a test that is about no single case.
    fn of(problems: &[String]) -> Self {
        let lines = Vec::from_iter(problems.iter().map(|problem| one_line(problem)));
        Self {
            result: match problems {
                [] => TestStatus::Pass,
                _ => TestStatus::Fail,
            },
            reason: lines.first().cloned().unwrap_or_default().into_owned(),
            explanation: lines.join("\n"),
            outcome: None,
            response: None,
        }
    }
}
