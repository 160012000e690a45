//! Whether one row could have been written by a run of the case at hand.

use crate::engine::{self, Rejection};
use crate::record::{Engine, Kind, Outcome, Response, Row, Run};
use crate::run::{describe_case, judge};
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
    let truth = describe_case(suite, case);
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
            cannot_be_asked(suite, case)
                .then(|| "the case is broken, so no engine is asked".to_owned())
        }),
    };
    let objection = objection.or_else(|| leftovers(row, circumstances.run))?;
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

fn is_broken(suite: &Suite, case: &Case) -> bool {
    let lacks_fixture = case
        .fixture
        .as_ref()
        .is_some_and(|name| suite.fixtures.load(name).is_err());
    // Only a transport can tell whether a request file holds a request.
    lacks_fixture || suite.manifest.sends_requests || cannot_be_asked(suite, case)
}

fn cannot_be_asked(suite: &Suite, case: &Case) -> bool {
    judge(suite, case, |_| engine::Response::Interrupted.into()).outcome == Outcome::CantTell
}

fn answered(row: &Row, response: Response, suite: &Suite, case: &Case) -> Option<String> {
    let outcome = row.outcome;
    let (is_possible, objection) = match (response, row.kind) {
        (Response::Accepted, Kind::Valid) if suite.needs_baseline(case) => {
            match row.digests.output.is_some() && row.digests.output == row.digests.baseline {
                true => (
                    outcome == Outcome::Passed,
                    "its output's digest is the baseline's",
                ),
                false => (
                    outcome == Outcome::Failed,
                    "its output's digest is not the baseline's",
                ),
            }
        }
        (Response::Accepted, Kind::Invalid) => (
            outcome == Outcome::Failed,
            "the engine accepted an invalid input",
        ),
        (Response::Accepted, _) => (
            matches!(outcome, Outcome::Passed | Outcome::Failed),
            "the engine accepted it",
        ),
        (Response::Rejected, Kind::Invalid) => {
            // The record does not keep the HTTP status, so the right one is assumed.
            let rejection = Rejection {
                check: row.check.clone(),
                http_status: case.http_status,
                ..Rejection::default()
            };
            match judge(suite, case, |_| {
                engine::Response::Rejected(rejection).into()
            })
            .outcome
            {
                Outcome::Passed => (
                    match outcome {
                        // `cantTell` is for a rejection that was not earned.
                        Outcome::Passed | Outcome::CantTell => true,
                        // By another status, or after a refused request.
                        Outcome::Failed => {
                            case.http_status.is_some() || suite.manifest.sends_requests
                        }
                        Outcome::Untested => false,
                    },
                    "the engine rejected it as it should",
                ),
                _ => (
                    outcome == Outcome::Failed,
                    "the engine rejected it by the wrong check",
                ),
            }
        }
        (Response::Rejected, _) => (
            outcome == Outcome::Failed,
            "the engine rejected a valid input",
        ),
        (Response::Crashed, _) => (outcome == Outcome::Failed, "the engine crashed"),
        (Response::TimedOut, _) => (outcome == Outcome::Failed, "the engine timed out"),
        (Response::Nonsense, _) => (outcome == Outcome::Failed, "the engine answered nonsense"),
        (Response::Unsupported, _) => (
            outcome == Outcome::Untested,
            "the engine did not support it",
        ),
        (Response::Unavailable, _) => (
            outcome == Outcome::CantTell,
            "the engine could not be asked",
        ),
    };
    (!is_possible).then(|| objection.to_owned())
}

/// What only a row with another outcome would hold.
fn leftovers(row: &Row, run: &Run) -> Option<String> {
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
