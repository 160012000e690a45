//! From any stored record to one of today's. No other code knows that there were earlier ones.
//!
//! Anyone can make a record look old, so every step here may only lessen what a record claims.

use std::sync::Arc;

use super::{DUPLICATES_REMOVED, Outcome, Problem, REVISION, Record, Response, Row, RunError};
use crate::assessment::Assessment;

impl Record {
    pub(super) fn upgrade(&mut self) {
        if self.revision < REVISION {
            self.fill_in_revision_1();
        }
        self.adopt_foreign_errors();
    }

    fn fill_in_revision_1(&mut self) {
        self.revision = 1;
        for run in &mut self.runs {
            // Only the first release recorded no order.
            run.in_id_order = run.spec.order.is_none();
        }
        self.mark_unnamed_parts();
        self.take_back_helped_passes();
        self.count_answers();
        self.type_errors();
        self.move_warnings_to_engines();
        self.rows_mut().for_each(add_cause);
        // The totals stay as they are stated, so that an edited record still shows as one.
        let stated = self.totals;
        self.conclude();
        self.totals = stated;
    }

    /// A suite that is not built in may have been one manifest of many, or a preset's loose reading.
    fn mark_unnamed_parts(&mut self) {
        for run in self.runs.iter().filter(|run| !run.in_id_order) {
            for suite in &mut self.suites {
                suite.part_unknown |= suite.edition.is_none() && run.suites.contains(&suite.id);
            }
        }
    }

    /// The first release let a dump pass that matched only after the kit had removed duplicates.
    fn take_back_helped_passes(&mut self) {
        for row in self.cases.iter_mut().map(Arc::make_mut) {
            if row.outcome == Outcome::Passed && row.duplicates_removed {
                row.outcome = Outcome::Untested;
                row.message = DUPLICATES_REMOVED.into();
                self.totals.passed = self.totals.passed.saturating_sub(1);
                self.totals.untested = self.totals.untested.saturating_add(1);
            }
        }
    }

    /// Every round was asked, unless the run was interrupted or a failure may have stopped it.
    fn count_answers(&mut self) {
        for run in self.runs.iter().filter(|run| run.spec.repeat.is_some()) {
            for engine in &run.engines {
                let may_have_stopped =
                    run.interrupted || self.rows_of(engine).any(Row::counts_against);
                let times = if may_have_stopped {
                    1
                } else {
                    run.spec.rounds()
                };
                for row in self.cases.iter_mut().map(Arc::make_mut) {
                    if row.engine == *engine && row.response.is_some() && row.times_asked == 0 {
                        row.times_asked = times;
                    }
                }
            }
        }
    }

    /// Errors were stored as sentences, whose forms are now part of the stored format.
    fn type_errors(&mut self) {
        for run in self.runs.iter_mut().filter(|run| run.problems.is_empty()) {
            let stored = run
                .errors
                .iter()
                .filter(|message| !is_shown_by_rows(message));
            run.problems = untyped_errors(stored, &run.engines);
        }
    }

    /// Another program may add a sentence to `errors`. A record that states an error has one.
    fn adopt_foreign_errors(&mut self) {
        let stated: usize = self.runs.iter().map(|run| run.errors.len()).sum();
        if stated == 0 {
            return;
        }
        let own = Vec::from_iter(Assessment::of(self).errors().map(ToString::to_string));
        if stated > own.len() {
            for run in &mut self.runs {
                let foreign = run.errors.iter().filter(|message| !own.contains(message));
                run.problems.extend(untyped_errors(foreign, &run.engines));
            }
        }
    }

    fn move_warnings_to_engines(&mut self) {
        for run in &mut self.runs {
            for warning in std::mem::take(&mut run.warnings) {
                let name = owner(&warning, &run.engines);
                match self.engines.iter_mut().find(|it| Some(&it.name) == name) {
                    Some(engine) => engine.warnings.push(warning),
                    None => run.warnings.push(warning),
                }
            }
        }
    }
}

/// A sentence that names none of the `engines` is an error of them all.
fn untyped_errors<'a>(
    sentences: impl Iterator<Item = &'a String>,
    engines: &[String],
) -> Vec<RunError> {
    let mut errors = Vec::new();
    for sentence in sentences {
        for engine in owner(sentence, engines).map_or(engines, std::slice::from_ref) {
            let message = sentence.clone();
            errors.push(RunError::new(engine, None, Problem::Untyped { message }));
        }
    }
    errors
}

/// The engine that a stored sentence is about. Of two names that fit, it is the longer.
fn owner<'a>(sentence: &str, engines: &'a [String]) -> Option<&'a String> {
    let is_named = |name: &&String| {
        let rest = sentence.strip_prefix(name.as_str());
        rest.is_some_and(|rest| rest.starts_with([' ', ':']))
            || sentence.ends_with(&format!("` of {name} matches no case"))
    };
    engines
        .iter()
        .filter(is_named)
        .max_by_key(|name| name.len())
}

fn is_shown_by_rows(error: &str) -> bool {
    error.contains(" could not be asked about ")
        || error.contains(" unsupported and answered others, ")
}

/// A row held only a message: the kit's words, and after a colon the engine's.
fn add_cause(row: &mut Row) {
    if !row.is_problem() || !row.cause.is_empty() {
        return;
    }
    let (start, rest) = row.message.split_once(": ").unwrap_or((&row.message, ""));
    let exit_status = rest.strip_prefix("the command exited with status ");
    row.exit_status = exit_status.and_then(|status| status.parse().ok());
    let (cause, said) = match row.response {
        _ if row.not_deterministic => ("not deterministic", ""),
        _ if row.digests.output.is_some() => ("wrong output", ""),
        Some(Response::Nonsense) => ("the answer cannot be used", ""),
        Some(Response::Crashed) if row.exit_status.is_some() => (&*row.message, ""),
        Some(Response::Rejected | Response::Crashed) => (start, rest),
        Some(Response::Accepted) => (start, ""),
        Some(_) => (&*row.message, ""),
        None => ("the case is broken", ""),
    };
    (row.cause, row.said) = (cause.into(), said.into());
}
