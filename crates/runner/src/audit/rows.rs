//! Whether one row could have been written by a run of the case at hand.

use std::time::Duration;

use crate::engine::{NEEDS_HTTP, unclaimed};
use crate::record::{Engine, Outcome, Response, Row, Run};
use crate::run::{self, Failure, Prepared, Rules, describe_case};
use base::Digest;
use model::{self, Output, Rejection};
use suite::{Case, Pattern, Suite};

/// What the rest of the claim says about a row.
pub(super) struct Circumstances<'a> {
    pub run: &'a Run,
    pub engine: &'a Engine,
    pub suite: &'a Suite,
    pub case: &'a Case,
    /// The filter by which the run skipped the case.
    pub skip: Option<&'a Pattern>,
    /// How many of the engine's failures count.
    pub failures: usize,
    /// The run asked the engine about some case of the suite.
    pub was_asked: bool,
}

/// The first thing that is wrong with `row`.
pub(super) fn discrepancy(row: &Row, circumstances: &Circumstances<'_>) -> Option<String> {
    let &Circumstances {
        run, suite, case, ..
    } = circumstances;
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
        _ if row.not_deterministic => (row.outcome != Outcome::Failed || run.spec.repeat.is_none())
            .then(|| {
                "answers that differ fail a case, and only a run with --repeat sees them".to_owned()
            }),
        None => unasked(row, circumstances).map(str::to_owned),
        Some(_) if circumstances.skip.is_some() => Some("the run skipped it".to_owned()),
        Some(_) if case.why_unknown().is_some() => Some("the kit cannot run it".to_owned()),
        Some(_) if !claims(circumstances) => {
            Some("the engine does not claim its syntax".to_owned())
        }
        Some(_) if run::declined_tag(&circumstances.engine.declined_tags, case).is_some() => {
            Some("the engine declines one of its tags".to_owned())
        }
        Some(response) => answered(row, response, suite, case).or_else(|| {
            let objection = match Prepared::new(suite, case) {
                Err(_) => "the case is broken, so it is not run",
                Ok(prepared) if !is_expected(row, &prepared) => "it has another expected result",
                Ok(_) => return None,
            };
            Some(objection.to_owned())
        }),
    };
    let objection = objection.or_else(|| traces_of_another_outcome(row, run))?;
    Some(format!("claimed {}, but {objection}", row.outcome))
}

/// The reason that the circumstances give for an untested row, whatever the row itself says.
pub(super) fn why_untested(row: &Row, circumstances: &Circumstances<'_>) -> Option<String> {
    let &Circumstances {
        run,
        engine,
        suite,
        case,
        skip,
        was_asked,
        failures,
        ..
    } = circumstances;
    let manifest = &suite.manifest;
    // The record does not list what an engine in the same process claims.
    let may_decline_unlisted = engine.transport == "in-process" && !was_asked;
    let declined = run::declined_tag(&engine.declined_tags, case);
    Some(match (row.response, skip) {
        (Some(Response::Accepted), _) => match case.expect.format {
            Some(format) => run::not_written(format),
            None => crate::record::DUPLICATES_REMOVED.to_owned(),
        },
        (Some(_), _) => "the engine answered that it does not support them".to_owned(),
        (None, Some(pattern)) => run::skipped_by(pattern),
        _ if case.why_unknown().is_some() => case.why_unknown()?,
        _ if !claims(circumstances)
            || may_decline_unlisted && !run.interrupted && run.stopped_after.is_none() =>
        {
            unclaimed(&manifest.syntax)
        }
        _ if manifest.sends_requests && engine.transport != "http" => NEEDS_HTTP.to_owned(),
        _ if declined.is_some() => declined?,
        _ if run.interrupted => "the run was interrupted".to_owned(),
        _ => run::stopped_after(
            run.stopped_after
                .filter(|limit| (1..=failures).contains(limit))?,
        ),
    })
}

fn expected_digest(row: &Row) -> Option<&Digest> {
    row.digests
        .expected
        .as_ref()
        .or(row.digests.baseline.as_ref())
}

/// Whether the result that the row names is one that the case allows.
fn is_expected(row: &Row, prepared: &Prepared<'_>) -> bool {
    let allowed = prepared.result_digests();
    match expected_digest(row) {
        Some(digest) => allowed.contains(digest) || prepared.earlier_digests().contains(digest),
        None => allowed.is_empty(),
    }
}

fn claims(Circumstances { engine, suite, .. }: &Circumstances<'_>) -> bool {
    engine
        .syntaxes
        .as_ref()
        .is_none_or(|syntaxes| syntaxes.contains(&suite.manifest.syntax))
}

fn unasked(row: &Row, circumstances: &Circumstances<'_>) -> Option<&'static str> {
    match row.outcome {
        Outcome::Passed | Outcome::Failed => Some("the engine gave no response"),
        Outcome::Untested if why_untested(row, circumstances).is_some() => None,
        Outcome::Untested => Some("nothing in the run kept it from being tested"),
        Outcome::CantTell if is_broken(circumstances.suite, circumstances.case) => None,
        Outcome::CantTell => Some("the case is not broken, and the engine's response is missing"),
    }
}

/// Judges a stand-in for the recorded response, and objects unless that gives the row's outcome.
fn answered(row: &Row, response: Response, suite: &Suite, case: &Case) -> Option<String> {
    // Digests stand in for the canonical forms, which the record does not keep.
    let expected = expected_digest(row).map_or("missing".to_owned(), Digest::to_string);
    let expected = case.expect.allowed().first().map(|_| expected.as_bytes());
    let output = row
        .digests
        .output
        .as_ref()
        .map(Digest::to_string)
        .unwrap_or_default();
    let (rules, message) = (
        Rules::of(suite, case, Vec::from_iter(expected)),
        String::new(),
    );
    let stand_in = match response {
        Response::Accepted => model::Response::Accepted(Output::canonical(Vec::new())),
        // The record does not keep the HTTP status or body, so the right ones are assumed.
        Response::Rejected => model::Response::Rejected(Rejection {
            check: row.check.clone(),
            message,
        }),
        Response::Unsupported => model::Response::Unsupported { message },
        Response::Crashed => model::Response::crashed(message),
        Response::TimedOut => model::Response::TimedOut {
            after: Duration::ZERO,
        },
        Response::Nonsense => model::Response::Nonsense { message },
        Response::Unavailable => model::Response::Unavailable { cause: message },
    };
    let verdict = match (response, expected) {
        (Response::Accepted, Some(expected)) => {
            rules.compare(expected, output.as_bytes(), row.duplicates_removed)
        }
        _ => rules.verdict(&stand_in.into()),
    };
    // A run may take a pass back on grounds that the row does not keep.
    let is_taken_back = match (response, row.outcome) {
        (Response::Accepted, Outcome::Failed) => expected.is_none(),
        (Response::Rejected, Outcome::Failed) => case.request.is_some(),
        (Response::Rejected, Outcome::CantTell) => true,
        _ => false,
    };
    let was_given_up = (response, row.outcome) == (Response::Accepted, Outcome::CantTell)
        && expected.is_some()
        && output.is_empty()
        && suite.manifest.model.profile().may_not_tell;
    let was_in_another_format = (response, row.outcome) == (Response::Accepted, Outcome::Untested)
        && case.expect.format.is_some()
        && output.is_empty();
    let objection = match (response, verdict.failure) {
        _ if row.outcome == verdict.outcome
            || was_in_another_format
            || was_given_up
            || verdict.outcome == Outcome::Passed && is_taken_back =>
        {
            return None;
        }
        (_, Some(Failure::WrongOutput)) => "its output's digest is not the baseline's",
        (_, Some(Failure::WronglyAccepted)) => "the engine accepted an invalid input",
        (_, Some(Failure::WronglyRejected)) => "the engine rejected a valid input",
        (_, Some(Failure::WrongCheck)) => "the engine rejected it by the wrong check",
        (Response::Accepted, _) if verdict.outcome == Outcome::Untested => {
            "the kit removed duplicates from its output"
        }
        (Response::Accepted, _) if expected.is_some() => "its output's digest is the baseline's",
        (Response::Accepted, _) => "the engine accepted it",
        (Response::Rejected, _) => "the engine rejected it as it should",
        (Response::Crashed, _) => "the engine crashed",
        (Response::TimedOut, _) => "the engine timed out",
        (Response::Nonsense, _) => "the engine broke the protocol",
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
    } else if is_passed && row.known_failure.is_some() && !row.flaky && run.problems.is_empty() {
        "it is a known failure, and the run does not say that it now passes"
    } else {
        return None;
    };
    Some(objection.to_owned())
}
