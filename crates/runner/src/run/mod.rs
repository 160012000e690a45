//! The one entry point for a run, and the one verdict.

mod asking;
mod describe;
mod hints;
mod known_failures;
mod plan;
mod probe;
mod redaction;
mod request;
pub mod schedule;
mod stepwise;
mod trial;
mod verdict;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use base::Cancel;
use jiff::Timestamp;
use model::{Answer, Model, Question, Response};
use suite::{Case, Kit, Selected, Suite};

pub use asking::{skipped_by, stopped_after};
pub use describe::{describe_case, describe_suite};
pub use known_failures::KnownFailures;
pub use plan::Plan;
pub use redaction::{Redaction, without_credentials};
pub use stepwise::{Setup, Stepwise, Test, TestResult, TestStatus};
pub use trial::{Prepared, judge, kind_of};
pub(crate) use verdict::not_written;
pub use verdict::{Failure, Rules, Verdict};

use crate::engine::{self, Config, Description, Engine, Unavailable};
use crate::record::{Problem, Record, Row, Run, RunError, RunSpec};

/// A run that is ready to start. It has no global state, so one process can make many.
pub struct Runner<'a> {
    pub kit: &'a Kit,
    pub spec: &'a RunSpec,
    /// These are started, asked and stopped one after another.
    pub engines: Vec<Subject<'a>>,
    pub known_failures: &'a [KnownFailures],
    /// The rows of the cases that the only engine has been asked already, as part of this run.
    pub judged: &'a [Row],
    /// The rows of a run that this one repeats, in the same order. They decide nothing: a new row that
    /// proves equal to its counterpart shares it, which saves a quarter of an audit's memory.
    pub repeated: &'a [Arc<Row>],
    /// After this is requested, the remaining cases are untested.
    pub cancel: Cancel,
    pub observer: &'a dyn Observer,
}

/// An engine under test.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// The run starts and stops it.
    Configured(&'a Config),
    /// It is running already.
    Running(&'a dyn Engine),
}

/// Hears how a run is getting on. `()` ignores it all.
pub trait Observer: Sync {
    /// The run will have this many rows.
    fn planned(&self, _rows: usize) {}

    fn engine_starts(&self, _name: &str) {}

    /// This many more cases are done. Several threads call this at once.
    fn advanced(&self, _cases: usize) {}

    fn finished(&self) {}
}

impl Observer for () {}

impl<'a> Runner<'a> {
    /// A run of one engine that nobody watches, and in which no failure is known.
    pub fn new(kit: &'a Kit, spec: &'a RunSpec, engine: Subject<'a>) -> Self {
        Self {
            kit,
            spec,
            engines: vec![engine],
            known_failures: &[],
            judged: &[],
            repeated: &[],
            cancel: Cancel::default(),
            observer: &(),
        }
    }

    /// Puts the cases that the filters select to each engine.
    pub fn run(&self) -> Result<Record> {
        Ok(self.run_selected()?.0)
    }

    fn run_selected(&self) -> Result<(Record, Redaction)> {
        let filters = &self.spec.filters;
        let suites = self.kit.suites(&filters.suites)?;
        Ok(self.run_cases(&filters.apply(self.kit)?, &suites))
    }

    /// Puts just these cases to each engine. `suites` are all that were asked for, even those of
    /// which no case was selected. Any text that is added to the record later needs its redaction.
    pub(crate) fn run_cases(
        &self,
        cases: &[Selected<'_>],
        suites: &[&Suite],
    ) -> (Record, Redaction) {
        let start = Instant::now();
        let mut spec = self.spec.clone();
        spec.order = Some(spec.seed().to_owned());
        spec.repeat.take_if(|times| times.get() == 1);
        spec.filters = spec.filters.exact_in(self.kit);

        let size: usize = cases.iter().map(|selected| selected.cases.len()).sum();
        self.observer
            .planned(self.engines.len() * size * spec.rounds());
        let mut run = Run {
            started: Timestamp::now(),
            suites: cases.iter().map(|it| it.suite.id.clone()).collect(),
            warnings: hints::about_suites(self.kit, suites, cases, &spec.filters),
            not_run: self.kit.not_run(suites),
            spec,
            ..Run::default()
        };
        for selected in cases {
            run.not_run.extend(selected.suite.not_run.iter().cloned());
        }
        let mut record = Record::new(run);
        let mut redaction = Redaction::default();
        for &subject in &self.engines {
            match subject {
                Subject::Running(engine) => self.ask(engine, None, cases, suites, &mut record),
                Subject::Configured(config) => {
                    self.observer.engine_starts(config.name());
                    let mut engine = start_or_stand_in(config, &self.cancel);
                    redaction.extend(config.redaction());
                    redaction.extend(engine.redaction());
                    self.ask(&*engine, Some(config), cases, suites, &mut record);
                    if let Err(Unavailable(message)) = engine.stop() {
                        let error =
                            RunError::new(config.name(), None, Problem::Teardown { message });
                        record.runs[0].problems.push(error);
                    }
                }
            }
        }
        self.observer.finished();

        record.suites = cases.iter().map(|it| describe_suite(it.suite)).collect();
        for suite in &mut record.suites {
            suite.origin.clone_from(&self.kit.origin);
        }
        record.runs[0].interrupted = self.cancel.is_requested();
        record.runs[0].duration_ms = milliseconds(start.elapsed());
        redaction.apply(&mut record);
        for list in self.known_failures {
            list.apply(self.kit, &mut record, &redaction);
        }
        record.conclude();
        (record, redaction)
    }

    /// Adds one engine and its rows to the record.
    fn ask(
        &self,
        engine: &dyn Engine,
        config: Option<&Config>,
        cases: &[Selected<'_>],
        suites: &[&Suite],
        record: &mut Record,
    ) {
        let run = &mut record.runs[0];
        let threads = threads(run.spec.jobs, config.and_then(|config| config.jobs));
        let (mut rows, has_stopped) = asking::rows(self, &run.spec, cases, engine, threads);
        let mut rest = &mut rows[..];
        for Selected { suite, cases } in cases {
            let own;
            (own, rest) = rest.split_at_mut(cases.len());
            probe::confirm_rejections(suite, own, |rows| {
                probe::probe(engine, suite, &run.spec.filters, &self.cancel, rows)
            });
        }
        if has_stopped {
            run.stopped_after = run.spec.max_failures.map(NonZeroUsize::get);
        }
        let mut described = describe::describe_engine(engine.description().clone(), config);
        described.warnings = hints::about_engine(engine.description(), suites, &rows);
        run.engines.push(described.name.clone());
        record.engines.push(described);
        record.cases.append(&mut rows);
    }
}

/// Stands in for an engine that did not start, and gives the cause as its answer to every case.
struct NotStarted(Description, Unavailable);

impl Engine for NotStarted {
    fn description(&self) -> &Description {
        &self.0
    }

    fn declines(
        &self,
        _model: &'static dyn Model,
        syntax: &str,
        _is_request: bool,
    ) -> Option<String> {
        self.0.declines(syntax)
    }

    fn ask(&self, _question: &Question<'_>) -> Answer {
        Response::Unavailable {
            cause: self.1.to_string(),
        }
        .into()
    }

    fn load_fixture(&self, _name: &str, _content: &[u8]) -> Result<(), Unavailable> {
        Err(self.1.clone())
    }
}

pub fn start_or_stand_in(config: &Config, cancel: &Cancel) -> Box<dyn Engine> {
    let started = match cancel.is_requested() {
        true => Err(Unavailable("the run was interrupted".to_owned())),
        false => engine::start(config, cancel),
    };
    started.unwrap_or_else(|cause| Box::new(NotStarted(config.description(), cause)))
}

/// Why an engine is not to be asked about a suite, if it is not.
pub fn declines(engine: &dyn Engine, suite: &Suite) -> Option<String> {
    let manifest = &suite.manifest;
    engine.declines(manifest.model, &manifest.syntax, manifest.sends_requests)
}

/// Why a case is not put to an engine that declines these tags, if it is not.
pub fn declined_tag(declined: &BTreeMap<String, String>, case: &Case) -> Option<String> {
    let (tag, reason) = declined
        .iter()
        .find(|(tag, _)| case.notes.tags.contains(tag))?;
    Some(format!(
        "the engine declines the tag {tag}, saying: {reason}"
    ))
}

/// How many cases run at once, given what the user and the engine allow.
pub fn threads(asked: Option<NonZeroUsize>, allowed: Option<usize>) -> usize {
    match (asked, allowed) {
        (Some(asked), allowed) => asked.get().min(allowed.unwrap_or(usize::MAX)),
        (None, Some(allowed)) => allowed,
        (None, None) => std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
    }
}

/// This is rounded to the microsecond, which keeps the record short.
fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
