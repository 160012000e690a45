//! Rejections must be earned: an engine that reads nothing has not told valid from invalid.

use std::sync::Arc;

use super::{Verdict, declined_tag, judge, schedule, trial};
use crate::engine::Engine;
use crate::record::{Outcome, Response, Row};
use base::Cancel;
use suite::{CaseKind, Selection, Suite};

/// A probe that gets no answer costs a whole time-out, so probing ends after this many.
const MOST_UNANSWERED: usize = 3;

/// Takes back the passes among one suite's rows, unless the engine gives a result for a valid case of it.
/// If the rows do not show that, `is_shown_elsewhere` finds out, as [`probe`] does.
pub(super) fn confirm_rejections(
    suite: &Suite,
    rows: &mut [Arc<Row>],
    is_shown_elsewhere: impl FnOnce(&[Arc<Row>]) -> bool,
) {
    let is_pass =
        |row: &Row| row.response == Some(Response::Rejected) && row.outcome == Outcome::Passed;
    if !rows.iter().any(|row| is_pass(row))
        || rows.iter().any(|row| row.earns_rejections())
        || is_shown_elsewhere(rows)
    {
        return;
    }
    for row in rows.iter_mut().filter(|row| is_pass(row)) {
        trial::enter(Arc::make_mut(row), Verdict::unearned(&suite.id));
    }
}

/// Whether the engine reads one of the valid cases that it has not been asked about. One
/// nearly always settles it; going on keeps a verdict from depending on the selection.
pub(super) fn probe(
    engine: &dyn Engine,
    suite: &Suite,
    selection: &Selection,
    cancel: &Cancel,
    rows: &[Arc<Row>],
) -> bool {
    let asked: foldhash::HashSet<_> = rows
        .iter()
        .filter(|row| row.response.is_some())
        .map(|row| &row.id)
        .collect();
    let mut candidates: Vec<_> = suite
        .cases
        .iter()
        .filter(|case| case.kind() != CaseKind::Invalid && !asked.contains(&case.id))
        .collect();
    let declined = &engine.description().declined_tags;
    candidates.sort_by_cached_key(|case| {
        let is_exempt = selection.skip(case).is_some() || declined_tag(declined, case).is_some();
        (is_exempt, case.mutates, case.disputed)
    });
    let probes = candidates.into_iter().flat_map(|case| {
        schedule::each(
            engine,
            &[(suite, case)],
            1,
            &|| cancel.is_requested(),
            judge,
        )
    });
    let mut unanswered = 0;
    for row in probes {
        if row.earns_rejections() {
            return true;
        }
        if matches!(
            row.response,
            Some(Response::TimedOut | Response::Unavailable)
        ) {
            unanswered += 1;
        }
        if unanswered == MOST_UNANSWERED || cancel.is_requested() {
            break;
        }
    }
    false
}
