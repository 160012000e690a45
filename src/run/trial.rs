//! One case put to one engine, and the row that records it.

use std::time::Instant;

use super::{Expectation, Verdict, describe_case, verdict};
use crate::engine::{self, Answer, Engine, Output, Response};
use crate::record::{self, Digest, Outcome, Row};
use crate::suite::{Case, Content, Kind, Suite};

/// Asks the engine about a case, unless there is an `obstacle`, and judges the answer.
pub(super) fn trial(
    engine: &dyn Engine,
    suite: &Suite,
    case: &Case,
    obstacle: Option<Response>,
) -> Row {
    judge(suite, case, |input| match obstacle {
        Some(response) => response.into(),
        None => engine.ask(&suite.question(case, input)),
    })
}

/// The row for what `ask` answers to the input of a case. A broken case is not asked.
pub(crate) fn judge(suite: &Suite, case: &Case, ask: impl FnOnce(&[u8]) -> Answer) -> Row {
    let (input, baseline) = match files(suite, case) {
        Ok(files) => files,
        Err(message) => return unasked(suite, case, Verdict::new(Outcome::CantTell, &message)),
    };
    let expectation = match (&baseline, case.kind) {
        (_, Kind::Invalid) => Expectation::Rejection {
            check: case.reason.as_deref(),
            http_status: case.http_status,
        },
        (Some(baseline), _) => Expectation::Output(&baseline.bytes),
        (None, _) => Expectation::Acceptance,
    };
    let start = Instant::now();
    let Answer {
        response,
        stderr,
        refused_step,
    } = ask(&input.bytes);
    let mut row = Row {
        duration_ms: super::milliseconds(start.elapsed()),
        response: kind_of(&response),
        ..describe_case(suite, case)
    };
    match &response {
        Response::Rejected(rejection) => row.check.clone_from(&rejection.check),
        Response::Accepted(Output::FromDump {
            duplicates_removed, ..
        }) => row.duplicates_removed = *duplicates_removed,
        _ => {}
    }
    let model = suite.manifest.model;
    let output = match &response {
        Response::Accepted(output) if case.kind != Kind::Invalid => Some(output.clone()),
        _ => None,
    };
    let verdict = verdict(&expectation, response, model, &case.compared);
    enter(&mut row, verdict.after(refused_step, &expectation));
    row.output_unreadable =
        row.outcome == Outcome::Failed && output.is_some_and(|it| model.read(&it).is_err());
    if row.is_problem() {
        row.input = Row::excerpt(&input.bytes);
    }
    row.stderr = stderr;
    row
}

/// The row of a case about which the engine was not asked.
pub(super) fn unasked(suite: &Suite, case: &Case, verdict: Verdict) -> Row {
    let mut row = describe_case(suite, case);
    enter(&mut row, verdict);
    row
}

/// Writes a verdict into a row.
pub(super) fn enter(row: &mut Row, verdict: Verdict) {
    row.outcome = verdict.outcome;
    row.message = verdict.message;
    row.detail = verdict.detail;
    row.diff = verdict.diff;
    row.digests.output = verdict.output.map(Digest::of);
}

/// The input and the baseline of a case, or why the case is broken.
fn files(suite: &Suite, case: &Case) -> Result<(Content, Option<Content>), String> {
    let input = case.input().map_err(|error| error.to_string())?;
    if suite.needs_baseline(case) && !suite.has_baseline(case) {
        return Err(format!(
            "the case has no baseline: {} is missing",
            suite.baseline_path(case)
        ));
    }
    let baseline = suite.baseline(case).map_err(|error| error.to_string())?;
    if baseline.as_ref().is_some_and(|it| it.bytes.is_empty()) {
        return Err(format!(
            "the case has no baseline: {} is empty",
            suite.baseline_path(case)
        ));
    }
    match engine::reaches_outside(&suite.question(case, &input.bytes)) {
        Some(message) => Err(message),
        None => Ok((input, baseline)),
    }
}

fn kind_of(response: &Response) -> Option<record::Response> {
    Some(match response {
        Response::Accepted(_) => record::Response::Accepted,
        Response::Rejected(_) => record::Response::Rejected,
        Response::Unsupported { .. } => record::Response::Unsupported,
        Response::Crashed { .. } => record::Response::Crashed,
        Response::TimedOut { .. } => record::Response::TimedOut,
        Response::Nonsense { .. } => record::Response::Nonsense,
        Response::Unavailable { .. } => record::Response::Unavailable,
        Response::BrokenCase { .. } | Response::Interrupted => return None,
    })
}
