//! Finding what qualifies an engine's results, on one suite or on all of them.

use indexmap::{IndexMap, IndexSet};

use super::{Limit, Qualification};
use crate::record::{
    Canonicalizer, Engine, Outcome, Problem, Record, Response, Row, Run, RunError, Suite,
};

/// An engine may give a message of its own for every case that it declines.
const MOST_REASONS: usize = 12;

/// An engine's results on some suites.
pub(super) struct Scope<'a> {
    pub engine: &'a Engine,
    pub suites: Vec<&'a Suite>,
    pub runs: Vec<&'a Run>,
    pub rows: Vec<&'a Row>,
    errors: Vec<RunError>,
}

impl<'a> Scope<'a> {
    pub(super) fn of_engine(record: &'a Record, engine: &'a Engine) -> Self {
        let name = &engine.name;
        let runs = Vec::from_iter(record.runs_of(name));
        let rows = Vec::from_iter(record.rows_of(name));
        let stored = runs.iter().flat_map(|run| &run.problems);
        let mut errors = Vec::from_iter(stored.filter(|error| error.engine == *name).cloned());
        errors.extend(errors_shown_by(name, &rows));
        Self {
            engine,
            suites: record.suites_of(name).collect(),
            runs,
            rows,
            errors,
        }
    }

    pub(super) fn narrowed_to(&self, suite: &'a Suite, rows: Vec<&'a Row>) -> Self {
        let mut runs = self.runs.clone();
        runs.retain(|run| run.suites.contains(&suite.id));
        let is_about_it = |error: &&RunError| error.suite.as_ref().is_none_or(|id| *id == suite.id);
        Self {
            engine: self.engine,
            suites: vec![suite],
            runs,
            rows,
            errors: self.errors.iter().filter(is_about_it).cloned().collect(),
        }
    }

    pub(super) fn qualifications(&self) -> Vec<Qualification> {
        let mut found = Vec::new();
        self.add_gaps(&mut found);
        self.add_counts(&mut found);
        self.add_circumstances(&mut found);
        for suite in &self.suites {
            self.add_limits(suite, &mut found);
        }
        if self.engine.canonicalizer == Canonicalizer::Kit {
            found.push(Qualification::KitCanonicalized(self.engine.emits.clone()));
        }
        let statuses = self.engine.reject_statuses.keys().copied();
        found.extend(statuses.map(Qualification::RejectStatus));
        found.extend(self.errors.iter().cloned().map(Qualification::Error));
        found
    }

    /// The cases that have no row, and those whose row says that they are untested.
    fn add_gaps(&self, found: &mut Vec<Qualification>) {
        let sizes = self.suites.iter().map(|suite| suite.cases);
        let cases = sizes
            .fold(0, usize::saturating_add)
            .saturating_sub(self.rows.len());
        if cases > 0 {
            // The filters of a combined run only list the rows that are left of it.
            let runs = self.runs.iter().filter(|run| !run.combined);
            let filters = runs.map(|run| run.spec.filters.to_string());
            let filters = IndexSet::<_>::from_iter(filters.filter(|it| !it.is_empty()));
            found.push(Qualification::LeftOut {
                cases,
                filters: Vec::from_iter(filters),
            });
        }

        // The message of an untested row is its reason: a skip, an unclaimed syntax, an interrupt.
        let mut by_reason = IndexMap::<_, (usize, IndexSet<_>)>::new();
        for row in self
            .rows
            .iter()
            .filter(|row| row.outcome == Outcome::Untested)
        {
            let is_listed = by_reason.len() < MOST_REASONS || by_reason.contains_key(&*row.message);
            let reason = if is_listed {
                &row.message
            } else {
                "for other reasons"
            };
            let (cases, suites) = by_reason.entry(reason).or_default();
            *cases += 1;
            suites.insert(row.suite());
        }
        for (reason, (cases, suites)) in by_reason {
            found.push(Qualification::WhyUntested {
                cases,
                suites: suites.into_iter().map(str::to_owned).collect(),
                reason: reason.to_owned(),
            });
        }
    }

    fn add_counts(&self, found: &mut Vec<Qualification>) {
        let (mut failures, mut known, mut disputed, mut cant_tell, mut untested) = (0, 0, 0, 0, 0);
        let (mut flaky, mut unrepeated, mut deduplicated) = (0, 0, 0);
        let rounds = self
            .runs
            .iter()
            .map(|run| run.spec.rounds())
            .min()
            .unwrap_or(1);
        for row in &self.rows {
            deduplicated += usize::from(row.duplicates_removed);
            match row.outcome {
                Outcome::Passed => {
                    flaky += usize::from(row.flaky);
                    unrepeated += usize::from(row.times_asked.max(1) < rounds);
                }
                Outcome::Failed | Outcome::CantTell if row.disputed => disputed += 1,
                Outcome::Failed if row.is_known_failure() => known += 1,
                Outcome::Failed => failures += 1,
                Outcome::CantTell => cant_tell += 1,
                Outcome::Untested => untested += usize::from(!row.disputed),
            }
        }
        for (count, qualification) in [
            (failures, Qualification::Failures(failures)),
            (untested, Qualification::Untested(untested)),
            (cant_tell, Qualification::CantTell(cant_tell)),
            (known, Qualification::KnownFailures(known)),
            (flaky, Qualification::Flaky(flaky)),
            (unrepeated, Qualification::FewerRepeats(unrepeated)),
            (disputed, Qualification::Disputed(disputed)),
            (deduplicated, Qualification::DuplicatesRemoved(deduplicated)),
        ] {
            if count > 0 {
                found.push(qualification);
            }
        }
    }

    fn add_circumstances(&self, found: &mut Vec<Qualification>) {
        let not_run = self.runs.iter().flat_map(|run| &run.not_run);
        let not_run = IndexSet::<_>::from_iter(not_run.cloned());
        if !not_run.is_empty() {
            found.push(Qualification::NotRun(Vec::from_iter(not_run)));
        }
        if self.runs.iter().any(|run| run.interrupted) {
            found.push(Qualification::Interrupted);
        }
        if self.runs.iter().any(|run| run.combined) {
            found.push(Qualification::Combined);
        }
        if self.runs.iter().any(|run| run.in_id_order) {
            found.push(Qualification::InIdOrder);
        }
        let has_variables = !self.engine.environment.is_empty();
        if self.runs.len() > 1 && has_variables && self.engine.fingerprint.is_none() {
            found.push(Qualification::UnknownVariables);
        }
    }

    /// How far a pass of the suite reaches.
    fn add_limits(&self, suite: &Suite, found: &mut Vec<Qualification>) {
        let mut limits = Vec::new();
        limits.extend(suite.part.clone().map(Limit::Part));
        if suite.part_unknown {
            let run = self.runs.iter().find(|run| run.suites.contains(&suite.id));
            let arguments = run.map(|run| run.spec.arguments.join(" "));
            limits.push(Limit::PartUnknown(arguments.unwrap_or_default()));
        }
        if suite.excepted > 0 {
            limits.push(Limit::Excepted(suite.excepted));
        }
        if suite.round_trips > 0 {
            limits.push(Limit::RoundTrips(suite.round_trips));
        }
        if suite.verdict_only {
            limits.push(Limit::VerdictOnly);
        }
        limits.extend(suite.caveat.clone().map(Limit::LooseComparison));
        if !suite.users_options.is_empty() {
            limits.push(Limit::UsersOptions(suite.users_options.clone()));
        }
        let mut input_formats = suite.input_format.iter().chain(&suite.other_input_formats);
        if input_formats.any(|it| *it == self.engine.emits) {
            limits.push(Limit::InputIsOutput(self.engine.emits.clone()));
        }
        for limit in limits {
            let suite = suite.id.clone();
            found.push(Qualification::Limit { suite, limit });
        }
    }
}

/// The errors that no single row is, but that the rows show together.
fn errors_shown_by(engine: &str, rows: &[&Row]) -> Vec<RunError> {
    let mut errors = Vec::new();
    let is_unasked = |row: &&&Row| row.response == Some(Response::Unavailable);
    let cases = rows.iter().filter(is_unasked).count();
    if cases > 0 {
        errors.push(RunError::new(engine, None, Problem::NotAsked { cases }));
    }
    let mut by_suite = IndexMap::<_, (usize, bool)>::new();
    for row in rows {
        let (unsupported, has_pass) = by_suite.entry(row.suite()).or_default();
        *unsupported += usize::from(row.response == Some(Response::Unsupported));
        *has_pass |= row.outcome == Outcome::Passed;
    }
    for (suite, (cases, has_pass)) in by_suite {
        if cases > 0 && has_pass {
            errors.push(RunError::new(
                engine,
                Some(suite),
                Problem::PartlyUnsupported { cases },
            ));
        }
    }
    errors
}
