//! Advice for when the rows show a mistake in how an engine was described, and not in the engine.

use crate::engine::{Description, Transport};
use crate::record::{Response, Row};
use suite::CaseKind;
use suite::Suite;

/// Warnings about one engine's run of `suites`.
pub(super) fn warnings(engine: &Description, suites: &[&Suite], rows: &[Row]) -> Vec<String> {
    let name = &engine.identity.name;
    let cases = || suites.iter().flat_map(|suite| &suite.cases);
    let declined = engine.declined_tags.keys();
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
fn usual_status(rows: &[Row]) -> Option<i32> {
    let mut refusals = rows.iter().filter(|row| {
        row.kind == CaseKind::Invalid
            && matches!(row.response, Some(Response::Rejected | Response::Crashed))
    });
    let status = refusals.next()?.exit_status?;
    refusals
        .all(|row| row.exit_status == Some(status))
        .then_some(status)
}
