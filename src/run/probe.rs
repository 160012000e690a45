//! Rejections must be earned: an engine that accepts nothing has not told valid from invalid.

use super::{Verdict, schedule, trial};
use crate::engine::{Engine, Response};
use crate::record::{self, Outcome, Row};
use crate::suite::{Kind, Selection, Suite};

/// Each of these costs a whole time-out, so probing ends after a few.
const SILENCES: usize = 3;

/// Takes back the passes among one suite's rows, unless the engine accepts a valid case of it.
pub(super) fn confirm_rejections(
    engine: &dyn Engine,
    suite: &Suite,
    selection: &Selection,
    rows: &mut [Row],
) {
    let is_invalid = |row: &Row| row.kind == record::Kind::Invalid;
    let is_pass = |row: &Row| is_invalid(row) && row.outcome == Outcome::Passed;
    let is_proof = |row: &Row| !is_invalid(row) && row.response == Some(record::Response::Accepted);
    if !rows.iter().any(is_pass)
        || rows.iter().any(is_proof)
        || probe(engine, suite, selection, rows)
    {
        return;
    }
    for row in rows.iter_mut().filter(|row| is_pass(row)) {
        trial::enter(row, Verdict::unearned(&suite.id));
    }
}

/// Whether the engine accepts one of the valid cases that it has not been asked about. One
/// nearly always settles it; going on keeps a verdict from depending on the selection.
fn probe(engine: &dyn Engine, suite: &Suite, selection: &Selection, rows: &[Row]) -> bool {
    let asked: foldhash::HashSet<_> = rows
        .iter()
        .filter(|row| row.response.is_some())
        .map(|row| &row.id)
        .collect();
    let mut candidates: Vec<_> = suite
        .cases
        .iter()
        .filter(|case| case.kind != Kind::Invalid && !asked.contains(&case.id))
        .collect();
    candidates.sort_by_key(|case| (selection.skip(case).is_some(), case.mutates, case.disputed));
    let responses = candidates.into_iter().flat_map(|case| {
        schedule::each(engine, &[(suite, case)], 1, |suite, case, obstacle| {
            super::answer(engine, suite, case, obstacle).response
        })
    });
    let mut silences = 0;
    for response in responses {
        match response {
            Response::Accepted(_) => return true,
            Response::Interrupted => break,
            Response::TimedOut { .. } | Response::Unavailable { .. } => silences += 1,
            _ => {}
        }
        if silences == SILENCES {
            break;
        }
    }
    false
}
