//! Advice for when a run shows a mistake in how it was set up, and not in the engine.

use std::sync::Arc;

use crate::engine::{Description, Transport};
use crate::record::{Response, Row};
use model::store::REMOTE;
use suite::CaseKind;
use suite::{Kit, Selected, Selection, Suite};

/// Warnings about the `suites` that were asked for, and about the `selected` cases of them.
pub(super) fn about_suites(
    kit: &Kit,
    suites: &[&Suite],
    selected: &[Selected<'_>],
    filters: &Selection,
) -> Vec<String> {
    let mut warnings = kit.warnings(suites);
    for Selected { suite, .. } in selected {
        warnings.extend(suite.warnings.iter().chain(&suite.not_run).cloned());
    }
    for skip in &filters.skips {
        let mut cases = selected.iter().flat_map(|it| it.suite.cases.iter());
        if !cases.any(|case| skip.matches(&case.id)) {
            warnings.push(format!(
                "--skip {skip} matches no case of the suites that were run"
            ));
        }
    }
    warnings
}

/// Warnings about one engine's run of `suites`.
pub(super) fn about_engine(
    engine: &Description,
    suites: &[&Suite],
    rows: &[Arc<Row>],
) -> Vec<String> {
    let name = &engine.identity.name;
    let cases = || suites.iter().flat_map(|suite| suite.cases.iter());
    // The kit declines that tag for every endpoint, so it is no mistake of the user's.
    let declined = engine.declined_tags.keys().filter(|tag| *tag != REMOTE);
    let unused = declined.filter(|tag| !cases().any(|case| case.notes.tags.contains(tag)));
    let unused = unused
        .map(|tag| format!("{name} declines the tag `{tag}`, which no case of these suites has"));
    let status = usual_status(rows).filter(|_| engine.transport == Transport::Command);
    let status = status.map(|status| {
        format!(
            "{name} rejected no invalid case, and exited with status {status}, which counts as a crash; \
             if that is how it rejects, say --reject-status {status}, or reject-statuses = [{status}] in an engine file"
        )
    });
    unused.chain(status).collect()
}

/// The exit status of every invalid case that was not accepted, if they all have the same.
fn usual_status(rows: &[Arc<Row>]) -> Option<i32> {
    let mut refusals = rows.iter().filter(|row| {
        row.kind == CaseKind::Invalid
            && matches!(row.response, Some(Response::Rejected | Response::Crashed))
    });
    let status = refusals.next()?.exit_status?;
    refusals
        .all(|row| row.exit_status == Some(status))
        .then_some(status)
}
