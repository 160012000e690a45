//! Runs the suites against a Rust engine from `cargo test`.
//!
//! Implement [`Engine`], and give it to a [`Check`]. The verdicts are those of `cxtm check`.
//! [`Check::run`] makes one test of all the cases. With the feature `trials`, `Check::trials` makes
//! a test of each.
//!
//! ```
//! use cxtm::harness::{Check, Engine, Failure, Input, Response};
//! use cxtm::syntax::{Reader, Syntax};
//!
//! struct MyEngine;
//!
//! impl Engine for MyEngine {
//!     fn name(&self) -> &str {
//!         "my-engine"
//!     }
//!
//!     fn read(&self, input: &Input<'_>) -> Result<Response, Failure> {
//!         // The kit's own reader stands in for yours here.
//!         match Reader::new().read_file(input.path(), Syntax::Ctm) {
//!             Ok(parsed) => {
//!                 let cxtm = parsed.map.canonicalize(&parsed.base).to_bytes();
//!                 Ok(Response::accepted(cxtm))
//!             }
//!             Err(error) if error.reason().is_some() => Ok(Response::rejected(error)),
//!             Err(error) => Err(error.into()),
//!         }
//!     }
//! }
//!
//! Check::new().suite("ctm").run(&MyEngine)?.assert_passed();
//! # Ok::<(), cxtm::harness::Error>(())
//! ```

mod engine;
#[cfg(feature = "trials")]
mod trials;

use std::collections::BTreeMap;
use std::fmt;
use std::io::Write;
use std::num::NonZeroUsize;
use std::ops::Deref;
use std::path::{Path, PathBuf};

pub use engine::{Emits, Engine, Failure, Input, InputFile, Response};
#[cfg(feature = "trials")]
pub use libtest_mimic;
pub use runner::record::{Conformance, Outcome};

use crate::failed_in;
use crate::location::Location;
use anyhow::{anyhow, ensure};
use base::text::one_line;
use runner::assessment::{Assessment, Status};
use runner::engine::{Agent, Identity};
use runner::record::{Record, Row, RunSpec};
use runner::report::{Console, Destination, Palette, Reports, Verbosity};
use runner::run::{KnownFailures, Runner, Setup, Subject};
use suite::{Kit, Pattern, Shard};

/// Which cases to run, and what to do with the results. The methods are the options of
/// `cxtm check`, and those that add to a list can be called again.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Check {
    location: Location,
    spec: RunSpec,
    /// These globs are parsed by [`Self::run`], which can fail.
    cases: Vec<String>,
    skips: Vec<String>,
    known_failures: Vec<(String, String)>,
    known_failures_file: Option<PathBuf>,
    writes_known_failures: bool,
    failed_in: Option<PathBuf>,
    identity: Identity,
    declined_tags: BTreeMap<String, String>,
    reports: Vec<(String, PathBuf)>,
    shown: Shown,
}

/// The results of a run. It displays as `cxtm check` prints them.
#[derive(Clone, Debug)]
#[must_use = "a run fails no test until `assert_passed` is called"]
pub struct Summary {
    record: Record,
    shown: Shown,
}

/// What a summary displays beyond the failures that count.
#[derive(Clone, Copy, Debug, Default)]
struct Shown {
    every_case: bool,
    byte_diff: bool,
}

/// Why a check could not be run, or its reports not written.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn of(error: anyhow::Error) -> Self {
        Self(format!("{error:#}"))
    }
}

impl Check {
    /// A check of every case in the built-in suites.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses the suites in this folder.
    pub fn root(mut self, folder: impl Into<PathBuf>) -> Self {
        self.location.root = Some(folder.into());
        self
    }

    /// Reads the [root](Self::root) as a built-in preset, or the one in this file, describes.
    pub fn preset(mut self, name_or_file: impl Into<PathBuf>) -> Self {
        self.location.preset = Some(name_or_file.into());
        self
    }

    /// Runs this W3C manifest, and those that it includes.
    pub fn manifest(mut self, file: impl Into<PathBuf>) -> Self {
        self.location.manifest = Some(file.into());
        self
    }

    /// The public address of a W3C manifest's root, from which test IRIs and bases follow.
    pub fn published_at(mut self, iri: &str) -> Self {
        self.location.published_at = Some(iri.to_owned());
        self
    }

    /// Adds the test types in this file to those that a W3C manifest may use.
    pub fn test_types(mut self, file: impl Into<PathBuf>) -> Self {
        self.location.test_types.push(file.into());
        self
    }

    /// Compares the numbers in the results of a W3C manifest by value, and not as terms.
    pub fn numbers_by_value(mut self) -> Self {
        self.location.numbers_by_value = true;
        self
    }

    /// Uses this edition of the built-in suites, and not the latest, as `--edition` does.
    pub fn edition(mut self, number: u32) -> Self {
        self.location.edition = Some(number);
        self
    }

    /// Runs this suite, and no others but those named likewise.
    pub fn suite(mut self, id: &str) -> Self {
        self.spec.filters.suites.push(id.to_owned());
        self
    }

    /// Runs only the cases whose id or file name matches.
    pub fn case(mut self, glob: &str) -> Self {
        self.cases.push(glob.to_owned());
        self
    }

    /// Runs only the cases with this tag.
    pub fn tag(mut self, tag: &str) -> Self {
        self.spec.filters.tags.push(tag.to_owned());
        self
    }

    /// Requires every [tag](Self::tag), and not just one of them.
    pub fn all_tags(mut self) -> Self {
        self.spec.filters.all_tags = true;
        self
    }

    /// Runs only the cases that are `failed` or `cantTell` in this record.
    pub fn failed_in(mut self, record: impl Into<PathBuf>) -> Self {
        self.failed_in = Some(record.into());
        self
    }

    /// Runs only part `index`, from 1, of `count` equal parts.
    pub fn shard(mut self, index: usize, count: usize) -> Self {
        self.spec.filters.shard = Some(Shard { index, count });
        self
    }

    /// Asks the cases in the order that this number or text gives.
    pub fn order(mut self, seed: &str) -> Self {
        self.spec.order = Some(seed.to_owned());
        self
    }

    /// Asks each case this many times, and fails it if the answers differ.
    pub fn repeat(mut self, times: NonZeroUsize) -> Self {
        self.spec.repeat = Some(times);
        self
    }

    /// Stops asking once this many failures count.
    pub fn max_failures(mut self, failures: NonZeroUsize) -> Self {
        self.spec.max_failures = Some(failures);
        self
    }

    /// Reports the cases with this tag as untested, as `[declined-tags]` in an engine file does.
    pub fn decline_tag(mut self, tag: &str, reason: &str) -> Self {
        let reason = Vec::from_iter(reason.split_whitespace()).join(" ");
        self.declined_tags.insert(tag.to_lowercase(), reason);
        self
    }

    /// Lets the cases in this list fail, as `--known-failures` does.
    pub fn known_failures(mut self, file: impl Into<PathBuf>) -> Self {
        self.known_failures_file = Some(file.into());
        self
    }

    /// Makes the [list of known failures](Self::known_failures) agree with this run, so that no
    /// failure fails it. It needs the feature `write-known-failures`.
    #[cfg(feature = "write-known-failures")]
    pub fn write_known_failures(mut self) -> Self {
        self.writes_known_failures = true;
        self
    }

    /// Reports the cases whose id or file name matches as untested.
    pub fn skip(mut self, glob: &str) -> Self {
        self.skips.push(glob.to_owned());
        self
    }

    /// Lets the matching cases fail. The run fails if one of them passes, or none matches.
    pub fn known_failure(mut self, glob: &str, reason: &str) -> Self {
        self.known_failures
            .push((glob.to_owned(), reason.to_owned()));
        self
    }

    /// Writes a report in one of the formats of `--report`, such as `junit` or `html`.
    /// `markdown+` appends. A path among the suites' files is an error.
    pub fn report(mut self, format: &str, path: impl AsRef<Path>) -> Self {
        self.reports
            .push((format.to_owned(), path.as_ref().to_owned()));
        self
    }

    /// The IRI of the engine's project, and its home page. An EARL report needs them.
    pub fn project(mut self, iri: &str, homepage: &str) -> Self {
        self.identity.project = Some(iri.to_owned());
        self.identity.homepage = Some(homepage.to_owned());
        self
    }

    /// Who makes the engine. An EARL report needs it.
    pub fn developer(mut self, name: &str, iri: &str) -> Self {
        self.identity.developer = Some(agent(name, iri));
        self
    }

    /// Who vouches for the run. An EARL report needs it.
    pub fn assertor(mut self, name: &str, iri: &str) -> Self {
        self.identity.assertor = Some(agent(name, iri));
        self
    }

    /// Runs at most this many cases at once; by default, one for each processor. A check that is
    /// run from a thread of rayon's uses only that thread.
    pub fn jobs(mut self, jobs: NonZeroUsize) -> Self {
        self.spec.jobs = Some(jobs);
        self
    }

    /// Makes the summary display every case, and in full each that did not pass.
    pub fn verbose(mut self) -> Self {
        self.shown.every_case = true;
        self
    }

    /// Makes the summary display the byte diff of a failure as well as its explanation.
    pub fn byte_diff(mut self) -> Self {
        self.shown.byte_diff = true;
        self
    }

    /// Asks the engine about every selected case, and writes the reports.
    ///
    /// # Errors
    ///
    /// If a suite cannot be loaded, nothing is selected, or a report cannot be written. Cases that
    /// fail are not errors: see [`Summary::assert_passed`].
    pub fn run(&self, engine: &dyn Engine) -> Result<Summary, Error> {
        match self.record(engine) {
            Ok(record) => Ok(Summary {
                record,
                shown: self.shown,
            }),
            Err(error) => Err(Error::of(error)),
        }
    }

    fn record(&self, engine: &dyn Engine) -> anyhow::Result<Record> {
        let (setup, linked) = self.set_up(engine)?;
        let runner = Runner::new(&setup.kit, &setup.spec, Subject::Running(&linked));
        let record = match setup.writes_known_failures {
            #[cfg(feature = "write-known-failures")]
            true => {
                let lists = &mut [setup.known_failures];
                let (record, written) = runner.run_and_rewrite(lists, |_, _| ())?;
                written?;
                record
            }
            _ => Runner {
                known_failures: &[setup.known_failures],
                ..runner
            }
            .run()?,
        };
        setup.reports.write(&Assessment::of(&record))?;
        Ok(record)
    }

    /// Reads the suites and the known failures, and finds out whether every output may be written.
    fn set_up<E: Deref<Target: Engine>>(
        &self,
        engine: E,
    ) -> anyhow::Result<(Setup, engine::Linked<E>)> {
        let spec = self.spec_for(engine.name())?;
        for (tag, reason) in &self.declined_tags {
            ensure!(!reason.is_empty(), "the declined tag `{tag}` has no reason");
        }
        let kit = self.location.open()?;
        kit.refuse_mistakes()?;
        let known = self.known_failures_of(engine.name(), &kit)?;
        let reports = self.reports()?;
        let mut outputs = reports.outputs()?;
        known.reserve(&mut outputs, self.writes_known_failures)?;
        outputs.protect(&self.failed_in, "the record that `failed_in` reads")?;
        kit.refuse_overwriting(&outputs)?;

        let (identity, declined) = (self.identity.clone(), self.declined_tags.clone());
        let linked = engine::Linked::new(engine, identity, kit.emits(), declined)?;
        let setup = Setup {
            kit,
            spec,
            known_failures: known,
            writes_known_failures: self.writes_known_failures,
            reports,
            byte_diff: self.shown.byte_diff,
        };
        Ok((setup, linked))
    }

    fn spec_for(&self, engine: &str) -> anyhow::Result<RunSpec> {
        let mut spec = self.spec.clone();
        spec.arguments = self.location.arguments();
        spec.filters.cases = patterns(&self.cases)?;
        spec.filters.skips = patterns(&self.skips)?;
        if let Some(shard) = spec.filters.shard {
            ensure!(shard.exists(), "there is no shard {shard}");
        }
        if let Some(path) = &self.failed_in {
            let record = Record::load(path)?;
            spec.filters.ids = Some(failed_in::ids(&record, path, &[engine])?);
        }
        Ok(spec)
    }

    fn known_failures_of(&self, engine: &str, kit: &Kit) -> anyhow::Result<KnownFailures> {
        let known = KnownFailures::new(engine, &self.known_failures, &BTreeMap::new(), kit)?;
        let Some(path) = &self.known_failures_file else {
            ensure!(
                !self.writes_known_failures,
                "`write_known_failures` needs the file that `known_failures` names"
            );
            return Ok(known);
        };
        ensure!(
            self.writes_known_failures || path.exists(),
            "there is no file {}",
            path.display()
        );
        known.with_list(path.clone(), kit)
    }

    fn reports(&self) -> anyhow::Result<Reports> {
        let mut reports = Reports::default();
        for (format, path) in &self.reports {
            let destination = Destination::new(format, path);
            reports
                .0
                .push(destination.map_err(|why| anyhow!("a report cannot be written: {why}"))?);
        }
        Ok(reports)
    }
}

fn agent(name: &str, iri: &str) -> Agent {
    Agent {
        name: name.to_owned(),
        iri: Some(iri.to_owned()),
        homepage: None,
        kind: None,
    }
}

fn patterns(globs: &[String]) -> anyhow::Result<Vec<Pattern>> {
    globs.iter().map(|glob| Ok(glob.parse()?)).collect()
}

impl Summary {
    /// Whether `cxtm check` would exit with 0: something was tested, and no case is `failed` or
    /// `cantTell`, apart from known failures and disputed cases.
    pub fn passed(&self) -> bool {
        Assessment::of(&self.record).status() == Status::Passed
    }

    /// The verdict on a suite, as reports give it. `None` if the suite was not run.
    pub fn conformance(&self, suite: &str) -> Option<Conformance> {
        let stated = self.record.verdicts.iter().find(|it| it.suite == suite);
        stated.map(|it| it.verdict)
    }

    /// Fails the calling test unless the run [passed](Self::passed).
    ///
    /// # Panics
    ///
    /// If it did not, with every failure explained.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "\n{self}");
    }

    /// How many cases had this outcome.
    pub fn count(&self, outcome: Outcome) -> usize {
        self.record.totals.count(outcome)
    }

    /// The id and the outcome of each case, in order.
    pub fn outcomes(&self) -> impl Iterator<Item = (&str, Outcome)> {
        self.record
            .cases
            .iter()
            .map(|row| (row.id.as_str(), row.outcome))
    }

    /// Why the case with this id did not pass, in a line. `None` if it passed or was not selected.
    pub fn message(&self, id: &str) -> Option<&str> {
        self.row(id).map(|row| row.message.as_str())
    }

    /// What there is to say beyond the [message](Self::message), such as a line for each difference.
    pub fn detail(&self, id: &str) -> Option<&str> {
        self.row(id)
            .map(|row| row.detail.as_str())
            .filter(|detail| !detail.is_empty())
    }

    fn row(&self, id: &str) -> Option<&Row> {
        let key = (id.split('/').next().unwrap_or_default(), id);
        let found = self
            .record
            .cases
            .binary_search_by(|row| (row.suite(), row.id.as_str()).cmp(&key));
        Some(&*self.record.cases[found.ok()?]).filter(|row| row.outcome != Outcome::Passed)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let console = Console {
            verbosity: match self.shown.every_case {
                true => Verbosity::Verbose,
                false => Verbosity::Unbounded,
            },
            byte_diff: self.shown.byte_diff,
            program: "cxtm",
            palette: Palette::Plain,
        };
        let assessment = Assessment::of(&self.record);
        let mut text = Vec::new();
        let mut write = || {
            console.write_details(&mut text, &assessment)?;
            for warning in self.record.warnings() {
                writeln!(text, "warning: {}", one_line(warning))?;
            }
            for error in assessment.errors() {
                writeln!(text, "error: {}", one_line(&error.to_string()))?;
            }
            console.write_totals(&mut text, &assessment)
        };
        write().map_err(|_| fmt::Error)?;
        f.write_str(String::from_utf8_lossy(&text).trim_end())
    }
}
