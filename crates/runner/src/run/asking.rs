//! Putting all the cases of a run to one engine.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::schedule::{self, Job};
use super::{Observer, Spec, Verdict, declined_tag, declines, judge, probe, trial};
use crate::engine::Engine;
use crate::record::{Outcome, Row};
use base::Cancel;
use base::text::counted;
use suite::{Pattern, Selected};

/// A row for every case, in order, and whether the limit on failures left any untested.
pub(super) fn rows(
    spec: &Spec<'_>,
    engine: &dyn Engine,
    threads: usize,
    cancel: &Cancel,
    observer: &dyn Observer,
) -> (Vec<Row>, bool) {
    let name = &engine.description().identity.name;
    let (mut rows, mut wanted) = (Vec::new(), Vec::new());
    for (suite, case) in spec.all() {
        let skipped = spec.selection.skip(case).map(skipped_by);
        let exemption = skipped
            .or_else(|| case.why_unknown())
            .or_else(|| declines(engine, suite))
            .or_else(|| declined_tag(&engine.description().declined_tags, case));
        wanted.extend(exemption.is_none().then_some((suite, case)));
        rows.push(exemption.map(|why| trial::unasked(case, Verdict::new(Outcome::Untested, &why))));
    }
    observer.advanced((rows.len() - wanted.len()) * spec.repeat.get());

    let failures = AtomicUsize::new(0);
    let limit = spec.max_failures.map_or(usize::MAX, usize::from);
    let is_stopped = || cancel.is_requested() || failures.load(Ordering::Relaxed) >= limit;
    let ask_all = |round: usize| {
        let order = schedule::shuffled(&wanted, &format!("{} {round}", spec.order));
        let jobs: Vec<Job<'_>> = order.iter().map(|&at| wanted[at]).collect();
        let rows = schedule::each(engine, &jobs, threads, &is_stopped, |suite, case, ask| {
            let row = judge(suite, case, ask);
            let is_known = spec
                .known_failures
                .iter()
                .any(|list| list.excuses(name, &row));
            failures.fetch_add(
                usize::from(round == 0 && row.counts_against() && !is_known),
                Ordering::Relaxed,
            );
            observer.advanced(1);
            row
        });
        let mut rows: Vec<_> = order.into_iter().zip(rows).collect();
        rows.sort_unstable_by_key(|(at, _)| *at);
        rows.into_iter().map(|(_, row)| row)
    };
    let mut judged: Vec<_> = ask_all(0).collect();
    for round in (1..spec.repeat.get()).take_while(|_| !is_stopped()) {
        judged
            .iter_mut()
            .zip(ask_all(round))
            .for_each(|(row, again)| combine(row, again));
    }
    let mut has_stopped = false;
    for row in judged
        .iter_mut()
        .filter(|row| was_not_reached(row) && !cancel.is_requested())
    {
        row.message = stopped_after(limit);
        has_stopped = true;
    }

    let mut judged = judged.into_iter();
    let mut rows: Vec<_> = rows
        .into_iter()
        .filter_map(|row| row.or_else(|| judged.next()))
        .collect();
    let mut rest = &mut rows[..];
    for Selected { suite, cases } in &spec.cases {
        let own;
        (own, rest) = rest.split_at_mut(cases.len());
        probe::confirm_rejections(engine, suite, &spec.selection, cancel, own);
    }
    rows.iter_mut().for_each(|row| row.engine.clone_from(name));
    (rows, has_stopped)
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
        _ if other.message == row.message => "gave another output".to_owned(),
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
