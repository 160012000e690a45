//! Putting all the cases of a run to one engine.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::schedule::{self, Job};
use super::{Runner, Verdict, declined_tag, declines, trial};
use crate::engine::Engine;
use crate::record::{Outcome, Row, RunSpec};
use base::lock;
use base::text::counted;
use foldhash::HashMap;
use suite::{Case, Pattern, Selected, Selection, Suite};

/// A row for every case, in order, and whether the limit on failures left any untested. The
/// rejections that pass are still to be confirmed.
pub(super) fn rows(
    runner: &Runner<'_>,
    spec: &RunSpec,
    cases: &[Selected<'_>],
    engine: &dyn Engine,
    threads: usize,
) -> (Vec<Arc<Row>>, bool) {
    let earlier = HashMap::from_iter(runner.judged.iter().map(|row| (&row.id, row)));
    let mut rows = Vec::with_capacity(cases.iter().map(|it| it.cases.len()).sum());
    let (mut jobs, mut positions) = (Vec::new(), Vec::new());
    let empty = Arc::new(Row::default());
    for Selected { suite, cases } in cases {
        for &case in cases {
            let exemption = exemption(engine, suite, case, &spec.filters);
            let row = match exemption {
                Some(why) => Some(trial::unasked(case, Verdict::new(Outcome::Untested, &why))),
                None => earlier.get(&case.id).map(|&row| row.clone()),
            };
            if row.is_none() {
                jobs.push((*suite, case));
                positions.push(rows.len());
            }
            // A case that is to be asked has an empty row until it is judged.
            rows.push(row.map_or_else(
                || Arc::clone(&empty),
                |row| Arc::new(of_engine(engine, row)),
            ));
        }
    }
    runner
        .observer
        .advanced((rows.len() - jobs.len()) * spec.rounds());

    let asking = Asking {
        runner,
        spec,
        engine,
        threads,
        jobs: &jobs,
        positions: &positions,
        failures: AtomicUsize::new(0),
    };
    asking.round(0, &mut rows);
    for round in (1..spec.rounds()).take_while(|_| !asking.is_stopped()) {
        asking.round(round, &mut rows);
    }
    let mut has_stopped = false;
    for &position in &positions {
        if was_not_reached(&rows[position]) && !runner.cancel.is_requested() {
            Arc::make_mut(&mut rows[position]).message = stopped_after(asking.limit()).into();
            has_stopped = true;
        }
    }
    (rows, has_stopped)
}

fn of_engine(engine: &dyn Engine, mut row: Row) -> Row {
    row.engine.clone_from(&engine.description().identity.name);
    row
}

/// Why the engine is not asked about a case, if it is not.
pub(super) fn exemption(
    engine: &dyn Engine,
    suite: &Suite,
    case: &Case,
    filters: &Selection,
) -> Option<String> {
    let skipped = filters.skip(case).map(skipped_by);
    skipped
        .or_else(|| case.why_unknown())
        .or_else(|| declines(engine, suite))
        .or_else(|| declined_tag(&engine.description().declined_tags, case))
}

struct Asking<'a> {
    runner: &'a Runner<'a>,
    spec: &'a RunSpec,
    engine: &'a dyn Engine,
    threads: usize,
    jobs: &'a [Job<'a>],
    /// The position of each job's row.
    positions: &'a [usize],
    /// How many failures count so far.
    failures: AtomicUsize,
}

impl Asking<'_> {
    /// Asks each case once, in the round's own order, and enters the answer in its row.
    fn round(&self, round: usize, rows: &mut [Arc<Row>]) {
        let order = schedule::shuffled(self.jobs, self.spec, round);
        let shuffled = Vec::from_iter(order.iter().map(|&at| self.jobs[at]));
        let rows = Mutex::new(rows);
        let take = |index: usize, new: Row| {
            if round == 0 && new.counts_against() && !self.is_known(&new) {
                self.failures.fetch_add(1, Ordering::Relaxed);
            }
            self.runner.observer.advanced(1);
            let (position, new) = (self.positions[order[index]], of_engine(self.engine, new));
            let mut rows = lock(&rows);
            let row = Arc::make_mut(&mut rows[position]);
            let counts = self.spec.rounds() > 1 && new.response.is_some();
            let times_asked = row.times_asked + usize::from(counts);
            match round {
                0 => *row = new,
                _ => combine(row, new),
            }
            row.times_asked = times_asked;
            if let Some(counterpart) = self.runner.repeated.get(position) {
                // The time that a case takes is never the same, and no audit looks at it.
                row.duration_ms = counterpart.duration_ms;
                if *row == **counterpart {
                    rows[position] = Arc::clone(counterpart);
                }
            }
        };
        // With a limit on failures, any answer may stop the run, so no case is sent ahead.
        let may_work_ahead = self.spec.max_failures.is_none();
        let (engine, is_stopped) = (self.engine, || self.is_stopped());
        schedule::judge_each(
            engine,
            &shuffled,
            self.threads,
            &is_stopped,
            may_work_ahead,
            &take,
        );
    }

    fn is_known(&self, row: &Row) -> bool {
        let name = &self.engine.description().identity.name;
        self.runner
            .known_failures
            .iter()
            .any(|list| list.excuses(name, row))
    }

    fn limit(&self) -> usize {
        self.spec.max_failures.map_or(usize::MAX, usize::from)
    }

    fn is_stopped(&self) -> bool {
        self.runner.cancel.is_requested() || self.failures.load(Ordering::Relaxed) >= self.limit()
    }
}

/// Why a case that `--skip` matches was not asked.
pub fn skipped_by(pattern: &Pattern) -> String {
    format!("skipped by --skip {pattern}")
}

/// Why a case was not asked after an engine had reached the limit on failures.
pub fn stopped_after(failures: usize) -> String {
    format!("the run stopped after {}", counted(failures, "failure"))
}

fn was_not_reached(row: &Row) -> bool {
    row.outcome == Outcome::Untested && row.response.is_none()
}

/// Takes another answer to the same case into its row. The row then shows an answer that is wrong,
/// if there is one.
fn combine(row: &mut Row, mut other: Row) {
    let answer = |row: &Row| {
        (
            row.outcome,
            row.response,
            row.check.clone(),
            row.digests.output.clone(),
        )
    };
    let is_settled = row.not_deterministic || row.outcome == Outcome::CantTell;
    if is_settled || was_not_reached(&other) || answer(row) == answer(&other) {
        return;
    }
    if other.outcome == Outcome::CantTell {
        // The engine could not be asked again, so a pass is unconfirmed. A failure stands.
        if row.outcome != Outcome::Failed {
            *row = other;
        }
        return;
    }
    if row.outcome != Outcome::Failed && other.outcome != Outcome::Passed {
        std::mem::swap(row, &mut other);
    }
    let other = match other.outcome {
        Outcome::Passed => "passed".to_owned(),
        _ if other.digests.output.is_some() && row.digests.output.is_some() => {
            "gave another output".to_owned()
        }
        _ => format!("gave this: {}", other.message),
    };
    row.message = format!(
        "not deterministic: {}; at another time it {other}",
        row.message
    )
    .into();
    row.outcome = Outcome::Failed;
    row.not_deterministic = true;
    row.cause = "not deterministic".into();
    row.said = "".into();
}
