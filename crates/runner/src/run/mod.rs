//! The one entry point for a run, and the one verdict.

mod asking;
mod describe;
mod hints;
mod known_failures;
mod plan;
mod probe;
mod request;
pub mod schedule;
mod trial;
mod verdict;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use anyhow::Result;
use jiff::Timestamp;

pub use asking::{skipped_by, stopped_after};
pub use describe::{describe_case, describe_suite};
pub use known_failures::KnownFailures;
pub use plan::Plan;
pub use trial::{Prepared, judge, kind_of};
pub use verdict::{Failure, Rules, Verdict};

use crate::engine::{self, Config, Description, Engine, Unavailable};
use crate::record::{Record, Run};
use base::Cancel;
use model::{Answer, Model, Question, Response};
use schedule::Job;
use suite::{Case, Kit, Selected, Selection, Suite};

/// What to run.
pub struct Spec<'a> {
    kit: &'a Kit,
    cases: Vec<Selected<'a>>,
    /// The filters that gave those cases.
    selection: Selection,
    /// The suites that were asked for, even those of which no case was selected.
    suites: Vec<&'a Suite>,
    /// The options that said where the suites are.
    arguments: &'a [String],
    /// These are started, asked and stopped one after another.
    pub engines: Vec<Subject<'a>>,
    pub known_failures: &'a [KnownFailures],
    /// The most cases at once; by default, as many as there are processors.
    pub jobs: Option<NonZeroUsize>,
    /// The seed of the order in which the cases are asked.
    pub order: String,
    /// How often each case is asked.
    pub repeat: NonZeroUsize,
    /// An engine is asked no further once this many of its failures count.
    pub max_failures: Option<NonZeroUsize>,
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

/// Puts the cases to each engine. After `cancel` is requested, the remaining ones are untested.
pub fn run(spec: &Spec<'_>, cancel: &Cancel, observer: &dyn Observer) -> Record {
    let start = Instant::now();
    let mut run = Run {
        started: Timestamp::now(),
        arguments: describe::describe_arguments(spec.arguments),
        filters: describe::describe_filters(&spec.selection),
        warnings: spec.all_warnings(),
        not_run: spec.not_run(),
        order: Some(spec.order.clone()),
        repeat: Some(spec.repeat.get()).filter(|&times| times > 1),
        ..Run::default()
    };
    observer.planned(spec.engines.len() * spec.all().count() * spec.repeat.get());
    let (mut engines, mut all_rows) = (Vec::new(), Vec::new());
    for &subject in &spec.engines {
        let mut ask = |engine: &dyn Engine, config: Option<&Config>| {
            let jobs = config.and_then(|config| config.jobs);
            engines.push(describe::describe_engine(
                engine.description().clone(),
                config,
            ));
            let asked = asking::rows(spec, engine, threads(spec.jobs, jobs), cancel, observer);
            run.warnings.extend(hints::warnings(
                engine.description(),
                &spec.suites,
                &asked.0,
            ));
            asked
        };
        let (rows, has_stopped) = match subject {
            Subject::Running(engine) => ask(engine, None),
            Subject::Configured(config) => {
                observer.engine_starts(config.name());
                let mut engine = start_or_stand_in(config, cancel);
                let rows = ask(&*engine, Some(config));
                run.errors.extend(
                    engine
                        .stop()
                        .err()
                        .map(|error| format!("{}: {error}", config.name())),
                );
                rows
            }
        };
        if has_stopped {
            run.stopped_after = spec.max_failures.map(NonZeroUsize::get);
        }
        all_rows.extend(rows);
    }
    observer.finished();
    let suites = spec
        .cases
        .iter()
        .map(|it| describe_suite(it.suite))
        .collect();
    run.interrupted = cancel.is_requested();
    run.duration_ms = milliseconds(start.elapsed());
    let mut record = Record::new(run, engines, suites, all_rows);
    for list in spec.known_failures {
        list.apply(spec.kit, &mut record);
    }
    record
}

impl<'a> Spec<'a> {
    pub fn new(kit: &'a Kit, selection: Selection) -> Result<Self> {
        let selection = selection.exact_in(kit);
        let cases = selection.apply(kit)?;
        Ok(Self {
            suites: kit.suites(&selection.suites)?,
            selection,
            ..Self::of(kit, cases)
        })
    }

    /// For just these cases, with no filters to record.
    pub fn of(kit: &'a Kit, cases: Vec<Selected<'a>>) -> Self {
        Self {
            kit,
            cases,
            selection: Selection::default(),
            suites: Vec::new(),
            arguments: &[],
            engines: Vec::new(),
            known_failures: &[],
            jobs: None,
            order: "0".to_owned(),
            repeat: NonZeroUsize::MIN,
            max_failures: None,
        }
    }

    fn not_run(&self) -> Vec<String> {
        let in_suites = self
            .cases
            .iter()
            .flat_map(|it| it.suite.not_run.iter().cloned());
        self.kit
            .not_run(&self.suites)
            .into_iter()
            .chain(in_suites)
            .collect()
    }

    fn all_warnings(&self) -> Vec<String> {
        let suites = || self.cases.iter().map(|selected| selected.suite);
        let cases = || suites().flat_map(|suite| &suite.cases);
        let unused = (self.selection.skips.iter())
            .filter(|skip| !cases().any(|case| skip.matches(&case.id)));
        self.kit
            .warnings(&self.suites)
            .into_iter()
            .chain(suites().flat_map(|suite| suite.warnings.iter().chain(&suite.not_run).cloned()))
            .chain(
                unused.map(|skip| {
                    format!("--skip {skip} matches no case of the suites that were run")
                }),
            )
            .collect()
    }

    fn all(&self) -> impl Iterator<Item = Job<'a>> {
        (self.cases.iter())
            .flat_map(|selected| selected.cases.iter().map(|&case| (selected.suite, case)))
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
