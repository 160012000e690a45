//! Keeping the latest result of each case, for someone who edits an engine and runs some cases again.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, ensure};

use super::{Outcome, Problem, Record, Response, Row, Run, RunError};

impl Record {
    /// The latest result of each case, from this record and the run that followed it. Both must
    /// be without [flaws](Self::flaws).
    ///
    /// A case that `later` did not reach keeps its result. If results of both remain, every run is
    /// marked as [`combined`](Run::combined), since the engine may have been edited in between.
    pub fn updated_by(mut self, mut later: Self) -> Result<Self> {
        ensure!(later.runs.len() == 1, "the later record must be of one run");
        ensure!(
            self.runs.len() == 1 || self.runs.iter().all(|run| run.combined),
            "the earlier record joins shards or engines, and cannot be updated"
        );
        let is_intact = self.drop_what_is_outdated_by(&later);
        let known = self.keys();
        let run = &later.runs[0];
        (later.cases).retain(|row| run.reached(row) || !known.contains(&key(row)));
        if later.cases.is_empty() && is_intact {
            return Ok(self);
        }
        let replaced = later.keys();
        self.cases.retain(|row| !replaced.contains(&key(row)));
        if self.cases.is_empty() {
            return Ok(later);
        }

        // Every run looks for unmatched entries in the whole list of known failures, so the later
        // run's findings replace the earlier ones.
        for run in &mut self.runs {
            run.problems
                .retain(|it| !matches!(it.problem, Problem::KnownFailureUnmatched { .. }));
        }
        self.narrow_to_rows();
        later.narrow_to_rows();
        self.engines.retain(|it| later.engine(&it.name).is_none());
        self.add(later);
        self.engines.sort_by(|a, b| a.name.cmp(&b.name));
        self.sort_and_conclude();
        Ok(self)
    }

    /// Drops the results of an engine that is gone, and of a suite or kit that has changed. Says
    /// whether all results are left.
    fn drop_what_is_outdated_by(&mut self, later: &Self) -> bool {
        let mut unchanged = HashSet::new();
        for suite in self.suites.iter().filter(|_| self.kit == later.kit) {
            if later.suite(&suite.id).is_none_or(|it| it == suite) {
                unchanged.insert(suite.id.as_str());
            }
        }
        let before = self.cases.len();
        self.cases
            .retain(|row| unchanged.contains(row.suite()) && later.engine(&row.engine).is_some());
        self.cases.len() == before
    }

    /// Makes the runs say that they selected just the rows that are left, so that `verify` finds a
    /// run for each row and a row for each selected case. Drops all that has no row any more.
    fn narrow_to_rows(&mut self) {
        let mut narrowed = Vec::new();
        for run in &self.runs {
            // A run that was stopped may have reached a case with one engine and not with another.
            for engine in &run.engines {
                let rows = Vec::from_iter(self.rows_of(engine).filter(|row| run.lists(row)));
                if !rows.is_empty() {
                    narrowed.push(run.narrowed_to(engine, &rows));
                }
            }
        }
        self.engines.retain(|engine| {
            narrowed
                .iter()
                .any(|run| run.engines.contains(&engine.name))
        });
        self.suites
            .retain(|suite| narrowed.iter().any(|run| run.suites.contains(&suite.id)));
        self.runs = narrowed;
    }

    fn keys(&self) -> HashSet<(String, String)> {
        self.rows().map(key).collect()
    }
}

impl Run {
    /// Whether one of this run's rows is a real result. If not, the run ended before it judged the case.
    pub fn reached(&self, row: &Row) -> bool {
        match (row.outcome, row.response) {
            (Outcome::Untested, None) => !self.interrupted && self.stopped_after.is_none(),
            // A rejection passes only once the engine has read a valid case, which a stop may prevent.
            (Outcome::CantTell, Some(Response::Rejected)) => !self.interrupted,
            _ => true,
        }
    }

    /// Whether a row is this run's. That is known if the run is alone in its record, or lists its ids.
    fn lists(&self, row: &Row) -> bool {
        let ids = self.spec.filters.ids.as_ref();
        ids.is_none_or(|ids| ids.contains(&row.id))
    }

    fn narrowed_to(&self, engine: &str, rows: &[&Row]) -> Self {
        let ids = BTreeSet::from_iter(rows.iter().map(|row| row.id.clone()));
        let is_about_rows = |error: &RunError| match &error.problem {
            Problem::KnownFailurePasses { case } | Problem::KnownFailureChanged { case, .. } => {
                ids.contains(case)
            }
            _ => error.suite.is_none(),
        };
        let mut run = self.clone();
        run.combined = true;
        run.engines = vec![engine.to_owned()];
        run.suites = rows.iter().map(|row| row.suite().to_owned()).collect();
        run.problems
            .retain(|error| error.engine == engine && is_about_rows(error));
        if rows.iter().all(|row| self.reached(row)) {
            (run.interrupted, run.stopped_after) = (false, None);
        }
        // Drop the shard: applied again to these ids, it would select only some of them.
        (run.spec.filters.ids, run.spec.filters.shard) = (Some(ids), None);
        run
    }
}

fn key(row: &Row) -> (String, String) {
    (row.engine.clone(), row.id.clone())
}
