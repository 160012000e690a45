//! Whether one row could have been written by a run of the case at hand.

use std::time::Duration;

use crate::base::Digest;
use crate::model::{self, Output, Rejection};
use crate::record::{Engine, Outcome, Response, Row, Run};
use crate::run::{Failure, Prepared, Rules, describe_case};
use crate::suite::{Case, Suite};

/// What the rest of the claim says about a row.
pub(super) struct Circumstances<'a> {
    pub run: &'a Run,
    pub engine: &'a Engine,
    pub is_skipped: bool,
    /// The run asked the engine about some case of the suite.
    pub was_asked: bool,
}

/// The first thing that is wrong with `row`.
pub(super) fn discrepancy(
    row: &Row,
    suite: &Suite,
    case: &Case,
    circumstances: &Circumstances<'_>,
) -> Option<String> {
    let truth = describe_case(case);
    let agreements = [
        ("kind", row.kind == truth.kind),
        ("input", row.digests.input == truth.digests.input),
        ("baseline", row.digests.baseline == truth.digests.baseline),
        ("reason", row.reason == truth.reason),
        ("criterion", row.criterion == truth.criterion),
        (
            "status (agreed or disputed)",
            row.disputed == truth.disputed,
        ),
    ];
    if let Some((what, _)) = agreements.into_iter().find(|(_, agrees)| !agrees) {
        return Some(format!("the claim gives it another {what} than it has"));
    }
    let objection = match row.response {
        None => unasked(row, suite, case, circumstances),
        Some(_) if circumstances.is_skipped => Some("the run skipped it".to_owned()),
        Some(_) if !claims(circumstances.engine, suite) => {
            Some("the engine does not claim its syntax".to_owned())
        }
        Some(response) => answered(row, response, suite, case).or_else(|| {
            Prepared::new(suite, case)
                .err()
                .map(|_| "the case is broken, so no engine is asked".to_owned())
        }),
    };
    let objection = objection.or_else(|| traces_of_another_outcome(row, circumstances.run))?;
    Some(format!("claimed {}, but {objection}", row.outcome))
}

fn claims(engine: &Engine, suite: &Suite) -> bool {
    engine
        .syntaxes
        .as_ref()
        .is_none_or(|syntaxes| syntaxes.contains(&suite.manifest.syntax))
}

fn unasked(
    row: &Row,
    suite: &Suite,
    case: &Case,
    circumstances: &Circumstances<'_>,
) -> Option<String> {
    let objection = match row.outcome {
        Outcome::Passed | Outcome::Failed => "the engine gave no response",
        // An engine declines a syntax as a whole or not at all.
        Outcome::Untested
            if circumstances.is_skipped
                || circumstances.run.interrupted
                || !circumstances.was_asked =>
        {
            return None;
        }
        Outcome::Untested => "nothing in the run kept it from being tested",
        Outcome::CantTell if is_broken(suite, case) => return None,
        Outcome::CantTell => "the case is not broken, and the engine's response is missing",
    };
    Some(objection.to_owned())
}

/// Judges a stand-in for the recorded response, and objects unless that gives the row's outcome.
fn answered(row: &Row, response: Response, suite: &Suite, case: &Case) -> Option<String> {
    // Digests stand in for the canonical forms, which the record does not keep.
    let expected = (case.expected.as_ref()).map(|_| {
        row.digests
            .baseline
            .as_ref()
            .map_or("missing", Digest::as_str)
            .as_bytes()
    });
    let output = row.digests.output.as_ref().map_or("", Digest::as_str);
    let (rules, message) = (Rules::of(suite, case, expected), String::new());
    let stand_in = match response {
        Response::Accepted => model::Response::Accepted(Output::canonical(Vec::new())),
        // The record does not keep the HTTP status, so the right one is assumed.
        Response::Rejected => model::Response::Rejected(Rejection {
            check: row.check.clone(),
            http_status: case.http_status,
            message,
        }),
        Response::Unsupported => model::Response::Unsupported { message },
        Response::Crashed => model::Response::Crashed { message },
        Response::TimedOut => model::Response::TimedOut {
            after: Duration::ZERO,
        },
        Response::Nonsense => model::Response::Nonsense { message },
        Response::Unavailable => model::Response::Unavailable { cause: message },
    };
    let verdict = match (response, expected) {
        (Response::Accepted, Some(expected)) => rules.compare(expected, output.into()),
        _ => rules.verdict(&stand_in.into()),
    };
    // A run may take a pass back on grounds that the row does not keep.
    let is_taken_back = match (response, row.outcome) {
        (Response::Accepted, Outcome::Failed) => expected.is_none(),
        (Response::Rejected, Outcome::Failed) => {
            case.http_status.is_some() || suite.manifest.sends_requests
        }
        (Response::Rejected, Outcome::CantTell) => true,
        _ => false,
    };
    let objection = match (response, verdict.failure) {
        _ if row.outcome == verdict.outcome
            || verdict.outcome == Outcome::Passed && is_taken_back =>
        {
            return None;
        }
        (_, Some(Failure::WrongOutput)) => "its output's digest is not the baseline's",
        (_, Some(Failure::WronglyAccepted)) => "the engine accepted an invalid input",
        (_, Some(Failure::WronglyRejected)) => "the engine rejected a valid input",
        (_, Some(Failure::WrongCheck)) => "the engine rejected it by the wrong check",
        (Response::Accepted, _) if expected.is_some() => "its output's digest is the baseline's",
        (Response::Accepted, _) => "the engine accepted it",
        (Response::Rejected, _) => "the engine rejected it as it should",
        (Response::Crashed, _) => "the engine crashed",
        (Response::TimedOut, _) => "the engine timed out",
        (Response::Nonsense, _) => "the engine answered nonsense",
        (Response::Unsupported, _) => "the engine did not support it",
        (Response::Unavailable, _) => "the engine could not be asked",
    };
    Some(objection.to_owned())
}

fn is_broken(suite: &Suite, case: &Case) -> bool {
    let lacks_fixture = case
        .fixture
        .as_ref()
        .is_some_and(|file| file.load().is_err());
    lacks_fixture || Prepared::new(suite, case).is_err()
}

/// What only a row with another outcome would hold.
fn traces_of_another_outcome(row: &Row, run: &Run) -> Option<String> {
    let is_passed = row.outcome == Outcome::Passed;
    let is_explained = match row.outcome {
        Outcome::Passed => [&row.input, &row.diff, &row.message, &row.detail]
            .iter()
            .any(|text| !text.is_empty()),
        Outcome::Untested => !row.input.is_empty() || !row.diff.is_empty(),
        Outcome::Failed | Outcome::CantTell => false,
    };
    let objection = if row.digests.output.is_some() && row.response != Some(Response::Accepted) {
        "it has the digest of an output that was never given"
    } else if is_explained {
        "it still holds the explanation of a failure"
    } else if is_passed && row.known_failure.is_some() && run.errors.is_empty() {
        "it is a known failure, and the run does not say that it now passes"
    } else {
        return None;
    };
    Some(objection.to_owned())
}
