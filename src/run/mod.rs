//! Scheduling and verdicts: from selected cases and engines to a run record.

mod describe;
mod known_failures;
mod probe;
pub(crate) mod schedule;
mod trial;
mod verdict;

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::ProgressBar;
use jiff::Timestamp;

pub(crate) use describe::{describe_case, describe_suite};
pub(crate) use known_failures::KnownFailures;
pub(crate) use trial::judge;
pub(crate) use verdict::{Expectation, Verdict, verdict};

use crate::base::text::counted;
use crate::engine::{self, Answer, Config, Description, Engine, Response, Unavailable, interrupt};
use crate::record::{self, Outcome, Record, Row, Run};
use crate::suite::{Case, Kit, Selected, Selection, Suite};
use schedule::Job;

/// The cases that engines are to be asked about.
pub(crate) struct Plan<'a> {
    cases: Vec<Selected<'a>>,
    selection: Selection,
    /// About the parts of the tree that give no case.
    passed_over: Vec<String>,
    /// The most cases at once; by default, as many as there are processors.
    pub jobs: Option<NonZeroUsize>,
    /// Advances with every case; hidden by default.
    pub progress: ProgressBar,
}

/// One engine's share of a record.
struct Share {
    description: Description,
    rows: Vec<Row>,
    error: Option<String>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(kit: &'a Kit, selection: Selection) -> Result<Self> {
        let cases = selection.apply(kit)?;
        Ok(Self {
            passed_over: kit.passed_over(&kit.suites(&selection.suites)?),
            selection,
            ..Self::of(cases)
        })
    }

    /// A plan for just these cases, with no filters to record.
    pub(crate) fn of(cases: Vec<Selected<'a>>) -> Self {
        Self {
            cases,
            selection: Selection::default(),
            passed_over: Vec::new(),
            jobs: None,
            progress: ProgressBar::hidden(),
        }
    }

    /// Starts, asks and stops each engine in turn.
    pub(crate) fn run(&self, configs: &[Config]) -> Record {
        self.progress
            .set_length((configs.len() * self.all().count()) as u64);
        self.record(configs.iter().map(|config| self.share(config)))
    }

    /// Like [`Self::run`], for an engine that is running already.
    pub(crate) fn run_started(&self, engine: &dyn Engine) -> Record {
        self.record(std::iter::once_with(|| Share {
            description: engine.description().clone(),
            rows: self.rows(engine, None),
            error: None,
        }))
    }

    /// A row for every case, in order. `jobs` is the most questions that the engine takes at once.
    pub(crate) fn rows(&self, engine: &dyn Engine, jobs: Option<usize>) -> Vec<Row> {
        let declines = |suite: &Suite| engine.declines(&suite.manifest.syntax, suite.task());
        let exemptions: Vec<_> = self
            .all()
            .map(|(suite, case)| self.skipped(case).or_else(|| declines(suite)))
            .collect();
        let wanted = self
            .all()
            .zip(&exemptions)
            .filter(|(_, exemption)| exemption.is_none());
        let wanted: Vec<_> = wanted.map(|(job, _)| job).collect();
        self.progress.inc((exemptions.len() - wanted.len()) as u64);
        let tried = schedule::each(
            engine,
            &wanted,
            threads(self.jobs, jobs),
            |suite, case, obstacle| {
                let row = trial::trial(engine, suite, case, obstacle);
                self.progress.inc(1);
                row
            },
        );

        let mut tried = tried.into_iter();
        let mut rows: Vec<_> = (self.all().zip(exemptions))
            .map(|((suite, case), exemption)| match exemption {
                Some(why) => trial::unasked(suite, case, Verdict::new(Outcome::Untested, &why)),
                None => tried.next().expect("every wanted case was tried"),
            })
            .collect();
        let mut rest = &mut rows[..];
        for Selected { suite, cases } in &self.cases {
            let own;
            (own, rest) = rest.split_at_mut(cases.len());
            probe::confirm_rejections(engine, suite, &self.selection, own);
        }
        signed(rows, &engine.description().identity.name)
    }

    fn share(&self, config: &Config) -> Share {
        self.progress
            .set_message(crate::base::text::one_line(config.name()).into_owned());
        let started = match interrupt::requested() {
            true => Err(Unavailable(String::new())),
            false => engine::start(config),
        };
        match started {
            Ok(mut engine) => Share {
                rows: self.rows(&*engine, config.jobs),
                description: engine.description().clone(),
                error: engine
                    .stop()
                    .err()
                    .map(|error| format!("{}: {error}", config.name())),
            },
            Err(Unavailable(cause)) => self.share_without_engine(config, cause),
        }
    }

    fn share_without_engine(&self, config: &Config, cause: String) -> Share {
        let description = config.description();
        let response = match interrupt::requested() {
            true => Response::Interrupted,
            false => Response::Unavailable { cause },
        };
        let rows = self.all().map(|(suite, case)| {
            self.progress.inc(1);
            match self
                .skipped(case)
                .or_else(|| description.declines(&suite.manifest.syntax))
            {
                Some(why) => trial::unasked(suite, case, Verdict::new(Outcome::Untested, &why)),
                None => judge(suite, case, |_| response.clone().into()),
            }
        });
        Share {
            rows: signed(rows.collect(), config.name()),
            error: None,
            description,
        }
    }

    fn record(&self, shares: impl Iterator<Item = Share>) -> Record {
        let start = Instant::now();
        let mut run = Run {
            started: Timestamp::now(),
            filters: describe::describe_filters(&self.selection),
            warnings: self.warnings(),
            ..Run::default()
        };
        let (mut engines, mut rows) = (Vec::new(), Vec::new());
        for share in shares {
            run.errors.extend(share.error);
            run.errors.extend(unavailability(&share.rows));
            run.errors.extend(dodged(&share.rows));
            engines.push(describe::describe_engine(share.description));
            rows.extend(share.rows);
        }
        self.progress.finish_and_clear();
        let suites = self
            .cases
            .iter()
            .map(|selected| describe_suite(selected.suite))
            .collect();
        run.interrupted = interrupt::requested();
        run.duration_ms = milliseconds(start.elapsed());
        Record::new(run, engines, suites, rows)
    }

    fn warnings(&self) -> Vec<String> {
        let suites = || self.cases.iter().map(|selected| selected.suite);
        let idle = (self.selection.skips.iter()).filter(|skip| {
            !suites()
                .flat_map(|suite| &suite.cases)
                .any(|case| skip.matches(&case.id))
        });
        (self.passed_over.iter().cloned())
            .chain(suites().flat_map(|suite| suite.warnings.iter().cloned()))
            .chain(
                idle.map(|skip| {
                    format!("--skip {skip} matches no case of the suites that were run")
                }),
            )
            .collect()
    }

    fn all(&self) -> impl Iterator<Item = Job<'a>> {
        self.cases
            .iter()
            .flat_map(|selected| selected.cases.iter().map(|&case| (selected.suite, case)))
    }

    fn skipped(&self, case: &Case) -> Option<String> {
        self.selection
            .skip(case)
            .map(|pattern| format!("skipped by --skip {pattern}"))
    }
}

/// How many cases run at once, given what the user and the engine allow.
pub(crate) fn threads(asked: Option<NonZeroUsize>, allowed: Option<usize>) -> usize {
    match (asked, allowed) {
        (Some(asked), allowed) => asked.get().min(allowed.unwrap_or(usize::MAX)),
        (None, Some(allowed)) => allowed,
        (None, None) => std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
    }
}

/// What the engine says to a case, whatever the case expects.
pub(crate) fn answer(
    engine: &dyn Engine,
    suite: &Suite,
    case: &Case,
    obstacle: Option<Response>,
) -> Answer {
    match (obstacle, case.input()) {
        (Some(response), _) => response.into(),
        (None, Ok(input)) => {
            let question = suite.question(case, &input.bytes);
            match engine::reaches_outside(&question) {
                Some(message) => Response::BrokenCase { message }.into(),
                None => engine.ask(&question),
            }
        }
        (None, Err(error)) => Response::BrokenCase {
            message: error.to_string(),
        }
        .into(),
    }
}

fn signed(mut rows: Vec<Row>, engine: &str) -> Vec<Row> {
    for row in &mut rows {
        engine.clone_into(&mut row.engine);
    }
    rows
}

/// No excuse covers an engine that could not be asked. The rows give the cause.
fn unavailability(rows: &[Row]) -> Option<String> {
    let mut unasked = rows
        .iter()
        .filter(|row| row.response == Some(record::Response::Unavailable));
    let engine = &unasked.next()?.engine;
    Some(format!(
        "{engine} could not be asked about {}",
        counted(1 + unasked.count(), "case")
    ))
}

/// An engine that supports a syntax only when it suits it could drop every case that it would fail.
fn dodged(rows: &[Row]) -> impl Iterator<Item = String> {
    let suites = rows.chunk_by(|a, b| a.suite() == b.suite());
    suites.filter_map(|rows| Some(format!("{} {}", rows[0].engine, dodge(rows.iter())?)))
}

/// The error that one run's rows of one engine and suite call for, less the engine's name.
pub(crate) fn dodge<'a>(mut rows: impl Iterator<Item = &'a Row> + Clone) -> Option<String> {
    let is_unsupported = |row: &&Row| row.response == Some(record::Response::Unsupported);
    let unsupported = rows.clone().filter(is_unsupported).count();
    let pass = rows.find(|row| row.outcome == Outcome::Passed)?;
    (unsupported > 0).then(|| {
        format!(
            "called {} of {} unsupported and answered others, so it has not passed that suite",
            counted(unsupported, "case"),
            pass.suite()
        )
    })
}

/// To the microsecond, which keeps the record short.
fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
