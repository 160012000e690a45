//! A libtest-mimic trial for each case.

use std::sync::Arc;

use base::Cancel;
use libtest_mimic::{Completion, Failed, Trial};
use runner::run::{Stepwise, TestResult, TestStatus};

use super::engine::Linked;
use super::{Check, Engine, Error};

impl Check {
    /// A trial for each selected case, named by its id, so that `cargo test NAME` and nextest can
    /// choose among them. It needs the feature `trials`, and a test with `harness = false`.
    ///
    /// An untested case, and a known or disputed failure, count as ignored. If there are reports
    /// or known failures to write, a last trial called `reports` completes the run and writes them.
    ///
    /// ```no_run
    /// use cxtm::harness::libtest_mimic::{self, Arguments};
    /// use cxtm::harness::{Check, Engine, Error};
    ///
    /// fn run(engine: impl Engine + Send + 'static) -> Result<std::process::ExitCode, Error> {
    ///     let trials = Check::new().preset("toml-1.0").trials(engine)?;
    ///     Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// If a suite cannot be loaded, nothing would be tested, or a report cannot be written.
    pub fn trials(&self, engine: impl Engine + Send + 'static) -> Result<Vec<Trial>, Error> {
        let (setup, linked) = self.set_up(Box::new(engine)).map_err(Error::of)?;
        let stepwise = Stepwise::new(setup, &linked).map_err(Error::of)?;
        for warning in stepwise.warnings() {
            eprintln!("warning: {warning}");
        }
        // An engine in Rust cannot call a case unsupported, so no answer can change the review.
        let review = stepwise.review(&linked, &Cancel::default());
        let review = review.map_err(Error::of)?;
        let mut trials = trials_of(&Arc::new((stepwise, linked)));
        if review.result == TestStatus::Fail {
            trials.push(Trial::ignorable_test("known-failures", || {
                completion(review)
            }));
        }
        Ok(trials)
    }
}

fn trials_of<E: Engine + Send + 'static>(shared: &Arc<(Stepwise, Linked<Box<E>>)>) -> Vec<Trial> {
    // Nextest shows a trial that turns out to be ignored as passed, so it is told beforehand.
    let is_nextest = std::env::var_os("NEXTEST").is_some();
    let mut trials = Vec::new();
    for test in shared.0.tests() {
        let (shared, name) = (Arc::clone(shared), test.name.clone());
        let trial = Trial::ignorable_test(&test.name, move || {
            let (stepwise, engine) = &*shared;
            completion(stepwise.run(&name, engine, &Cancel::default())?)
        });
        trials.push(trial.with_ignored_flag(is_nextest && test.is_untested));
    }
    trials
}

fn completion(result: TestResult) -> Result<Completion, Failed> {
    match result.result {
        TestStatus::Pass => Ok(Completion::Completed),
        TestStatus::Fail => Err(result.explanation.into()),
        TestStatus::Excused | TestStatus::Skip => Ok(Completion::ignored_with(result.reason)),
    }
}
