//! Putting all the cases of a run to one engine.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::schedule::{self, Job};
use super::{Runner, Verdict, declined_tag, declines, judge, trial};
use crate::engine::Engine;
use crate::record::{Outcome, Row, RunSpec};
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
) -> (Vec<Row>, bool) {
    let earlier = HashMap::from_iter(runner.judged.iter().map(|row| (&row.id, row)));
    // A case that is to be asked has a gap here until it is judged.
    let (mut rows, mut wanted) = (Vec::new(), Vec::new());
    for Selected { suite, cases } in cases {
        for &case in cases {
            let exemption = exemption(engine, suite, case, &spec.filters);
            let row = match exemption {
                Some(why) => Some(trial::unasked(case, Verdict::new(Outcome::Untested, &why))),
                None => earlier.get(&case.id).map(|&row| row.clone()),
            };
            if row.is_none() {
                wanted.push((*suite, case));
            }
            rows.push(row);
        }
    }
    runner
        .observer
        .advanced((rows.len() - wanted.len()) * spec.rounds());

    let asking = Asking {
        runner,
        spec,
        engine,
        threads,
        failures: AtomicUsize::new(0),
    };
    let mut judged = asking.all_rounds(&wanted);
    let mut has_stopped = false;
    if !runner.cancel.is_requested() {
        for row in judged.iter_mut().filter(|row| was_not_reached(row)) {
            row.message = stopped_after(asking.limit());
            has_stopped = true;
        }
    }
    let mut judged = judged.into_iter();
    let mut rows: Vec<_> = rows
        .into_iter()
        .filter_map(|row| row.or_else(|| judged.next()))
        .collect();
    for row in &mut rows {
        row.engine.clone_from(&engine.description().identity.name);
    }
    (rows, has_stopped)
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
    /// How many failures count so far.
    failures: AtomicUsize,
}

impl Asking<'_> {
    fn all_rounds(&self, jobs: &[Job<'_>]) -> Vec<Row> {
        let mut rows = self.round(jobs, 0);
        if self.spec.rounds() == 1 {
            return rows;
        }
        let mut times = Vec::from_iter(rows.iter().map(|row| usize::from(row.response.is_some())));
        for round in (1..self.spec.rounds()).take_while(|_| !self.is_stopped()) {
            for (position, again) in self.round(jobs, round).into_iter().enumerate() {
                times[position] += usize::from(again.response.is_some());
                combine(&mut rows[position], again);
            }
        }
        for (row, times) in rows.iter_mut().zip(times) {
            row.times_asked = times;
        }
        rows
    }

    /// Asks each case once, in the round's own order. The rows are in the order of `jobs`.
    fn round(&self, jobs: &[Job<'_>], round: usize) -> Vec<Row> {
        let order = schedule::shuffled(jobs, self.spec, round);
        let shuffled = Vec::from_iter(order.iter().map(|&at| jobs[at]));
        let is_stopped = || self.is_stopped();
        let rows = schedule::each(
            self.engine,
            &shuffled,
            self.threads,
            &is_stopped,
            |suite, case, ask| {
                let row = judge(suite, case, ask);
                if round == 0 && row.counts_against() && !self.is_known(&row) {
                    self.failures.fetch_add(1, Ordering::Relaxed);
                }
                self.runner.observer.advanced(1);
                row
            },
        );
        let mut rows = Vec::from_iter(order.into_iter().zip(rows));
        rows.sort_unstable_by_key(|(at, _)| *at);
        rows.into_iter().map(|(_, row)| row).collect()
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
    );
    row.outcome = Outcome::Failed;
    row.not_deterministic = true;
    row.cause = "not deterministic".to_owned();
    row.said.clear();
}
