//! Runs the suites against a Rust engine from `cargo test`.
//!
//! Implement [`Engine`], and give it to a [`Check`]. The verdicts are those of `cxtm check`.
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

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

pub use engine::{Emits, Engine, Failure, Input, Response};
pub use runner::record::Outcome;

use crate::location::Location;
use base::Cancel;
use base::text::one_line;
use runner::record::Conclusion;
use runner::record::{Record, Row};
use runner::report::Destination;
use runner::report::Reports;
use runner::report::{Console, Verbosity};
use runner::run::{self, KnownFailures, Spec, Subject};
use suite::{Pattern, Selection};

/// Which cases to run, and what to do with the results. The methods are the options of
/// `cxtm check`, and those that add to a list can be called again.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Check {
    location: Location,
    suites: Vec<String>,
    cases: Vec<String>,
    skips: Vec<String>,
    tags: Vec<String>,
    known_failures: Vec<(String, String)>,
    reports: Vec<(String, PathBuf)>,
    jobs: Option<NonZeroUsize>,
}

/// The results of a run. It displays as `cxtm check` prints them.
#[derive(Clone, Debug)]
#[must_use = "a run fails no test until `assert_passed` is called"]
pub struct Summary(Record);

/// Why a check could not be run, or its reports not written.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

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
        self.suites.push(id.to_owned());
        self
    }

    /// Runs only the cases whose id or file name matches.
    pub fn case(mut self, glob: &str) -> Self {
        self.cases.push(glob.to_owned());
        self
    }

    /// Runs only the cases with this tag.
    pub fn tag(mut self, tag: &str) -> Self {
        self.tags.push(tag.to_owned());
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

    /// Runs at most this many cases at once; by default, one for each processor. A check that is
    /// run from a thread of rayon's uses only that thread.
    pub fn jobs(mut self, jobs: NonZeroUsize) -> Self {
        self.jobs = Some(jobs);
        self
    }

    /// Asks the engine about every selected case, and writes the reports.
    ///
    /// # Errors
    ///
    /// If a suite cannot be loaded, nothing is selected, or a report cannot be written. Cases that
    /// fail are not errors: see [`Summary::assert_passed`].
    pub fn run(&self, engine: &dyn Engine) -> Result<Summary, Error> {
        self.record(engine)
            .map(Summary)
            .map_err(|error| Error(format!("{error:#}")))
    }

    fn record(&self, engine: &dyn Engine) -> anyhow::Result<Record> {
        let patterns = |globs: &[String]| {
            globs
                .iter()
                .map(|glob| glob.parse())
                .collect::<Result<Vec<Pattern>, _>>()
        };
        let selection = Selection {
            suites: self.suites.clone(),
            cases: patterns(&self.cases)?,
            skips: patterns(&self.skips)?,
            tags: self.tags.clone(),
            ..Selection::default()
        };
        let kit = self.location.open()?;
        let known_failures = [KnownFailures::new(
            engine.name(),
            &self.known_failures,
            &Default::default(),
            &kit,
        )?];
        let linked = engine::Linked::new(engine)?;
        let mut spec = Spec::new(&kit, selection)?;
        spec.engines.push(Subject::Running(&linked));
        (spec.known_failures, spec.jobs) = (&known_failures, self.jobs);
        let reports = (self.reports.iter()).map(|(format, path)| Destination::new(format, path));
        let reports = reports.collect::<Result<_, _>>();
        let reports =
            Reports(reports.map_err(|why| anyhow::anyhow!("a report cannot be written: {why}"))?);
        kit.refuse_overwriting(&reports.outputs()?)?;

        let record = run::run(&spec, &Cancel::default(), &());
        reports.write(&record)?;
        Ok(record)
    }
}

impl Summary {
    /// Whether `cxtm check` would exit with 0: something was tested, and nothing failed or could
    /// not be told, apart from known failures and disputed cases.
    pub fn passed(&self) -> bool {
        Conclusion::of(&self.0) == Conclusion::Passed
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
        self.0.totals.count(outcome)
    }

    /// The id and the outcome of each case, in order.
    pub fn outcomes(&self) -> impl Iterator<Item = (&str, Outcome)> {
        self.0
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
            .0
            .cases
            .binary_search_by(|row| (row.suite(), row.id.as_str()).cmp(&key));
        Some(&self.0.cases[found.ok()?]).filter(|row| row.outcome != Outcome::Passed)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let console = Console {
            verbosity: Verbosity::Unbounded,
            byte_diff: false,
            program: "cxtm",
        };
        let (mut details, mut totals) = (Vec::new(), Vec::new());
        console
            .write_details(&mut details, &self.0)
            .map_err(|_| fmt::Error)?;
        console
            .write_totals(&mut totals, &self.0)
            .map_err(|_| fmt::Error)?;
        let plain =
            |text: &[u8]| anstream::adapter::strip_str(&String::from_utf8_lossy(text)).to_string();
        f.write_str(&plain(&details))?;
        for run in &self.0.runs {
            run.warnings
                .iter()
                .try_for_each(|text| writeln!(f, "warning: {}", one_line(text)))?;
            run.errors
                .iter()
                .try_for_each(|text| writeln!(f, "error: {}", one_line(text)))?;
        }
        f.write_str(plain(&totals).trim_end())
    }
}
