//! The one function that turns an expectation and a response into a verdict.

use crate::base::byte_diff::{byte_diff, byte_summary};
use crate::engine::{Output, RefusedStep, Rejection, Response};
use crate::model::{Compared, Model};
use crate::record::Outcome;

/// What a case requires of an engine.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Expectation<'a> {
    /// Acceptance, with these canonical bytes.
    Output(&'a [u8]),
    /// Acceptance, with any result.
    Acceptance,
    /// Rejection, by this check and with this status where they are given.
    Rejection {
        check: Option<&'a str>,
        http_status: Option<u16>,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Verdict {
    pub outcome: Outcome,
    /// Why, in a line. Empty for a pass.
    pub message: String,
    /// The explanation, or the byte diff where there is none.
    pub detail: String,
    /// The byte diff, if `detail` is something else.
    pub diff: String,
    /// The canonical bytes that were compared with the baseline.
    pub output: Option<Vec<u8>>,
}

/// Judges one response. A rejection that passes here may yet prove [`Verdict::unearned`].
pub(crate) fn verdict(
    expectation: &Expectation<'_>,
    response: Response,
    model: Model,
    compared: &Compared,
) -> Verdict {
    use Outcome::{CantTell, Failed, Untested};
    match (response, *expectation) {
        (Response::Accepted(output), Expectation::Output(baseline)) => {
            match model.canonicalize(output, compared) {
                Ok(output) => compare(baseline, output, model),
                Err(error) => Verdict::new(Failed, &error.to_string()),
            }
        }
        (Response::Accepted(output), Expectation::Acceptance) => accept(output, model),
        (Response::Accepted(_), Expectation::Rejection { check, .. }) => {
            let check = check.map(|check| format!(", which the check `{check}` must refuse"));
            Verdict::new(
                Failed,
                &format!("accepted an invalid input{}", check.unwrap_or_default()),
            )
        }
        (Response::Rejected(rejection), Expectation::Rejection { check, http_status }) => {
            match mismatch(&rejection, check, http_status, model) {
                Some(how) => Verdict::new(Failed, &saying(&how, &rejection.message)),
                None => Verdict::new(Outcome::Passed, ""),
            }
        }
        (Response::Rejected(rejection), Expectation::Output(_) | Expectation::Acceptance) => {
            let status = rejection
                .http_status
                .map(|status| format!(" with status {status}"));
            let check = rejection
                .check
                .map(|check| format!(" by the check `{check}`"));
            let how = format!(
                "rejected a valid input{}{}",
                status.unwrap_or_default(),
                check.unwrap_or_default()
            );
            Verdict::new(Failed, &saying(&how, &rejection.message))
        }
        (Response::Crashed { message }, _) => Verdict::new(Failed, &saying("crashed", &message)),
        (Response::TimedOut { after }, _) => Verdict::new(
            Failed,
            &format!("timed out after {} s", after.as_secs_f64()),
        ),
        (Response::Nonsense { message }, _) => Verdict::new(Failed, &message),
        (Response::Unavailable { cause: message } | Response::BrokenCase { message }, _) => {
            Verdict::new(CantTell, &message)
        }
        (Response::Unsupported { message }, _) if message.trim().is_empty() => {
            Verdict::new(Untested, "the engine does not support the syntax")
        }
        (Response::Unsupported { message }, _) => Verdict::new(Untested, &message),
        (Response::Interrupted, _) => Verdict::new(Untested, "the run was interrupted"),
    }
}

impl Verdict {
    /// The first line of `text` is the message, and the rest the detail. Both are bounded, since
    /// an engine may have written them.
    pub(super) fn new(outcome: Outcome, text: &str) -> Self {
        let text = text.trim();
        let (message, detail) = text.split_once('\n').unwrap_or((text, ""));
        Self {
            outcome,
            message: clipped(message.trim_end(), 500),
            detail: clipped(detail, 8 << 10),
            ..Self::default()
        }
    }

    /// Takes back a pass that rests on the last request of a case alone, if an earlier one was
    /// refused. A baseline shows what the earlier ones did, and may well expect a refusal.
    pub(super) fn after(self, refused: Option<RefusedStep>, expectation: &Expectation<'_>) -> Self {
        match (refused, self.outcome, expectation) {
            (_, _, Expectation::Output(_)) => self,
            (Some(RefusedStep { number, status }), Outcome::Passed, _) => Self::new(
                Outcome::Failed,
                &format!(
                    "answered request {number} with status {status}; every request before the last must succeed"
                ),
            ),
            _ => self,
        }
    }

    /// The verdict on a rejection by an engine that may well reject everything.
    pub(super) fn unearned(suite: &str) -> Self {
        let message = format!(
            "the engine accepted no valid case of {suite} with a readable result, so its rejections there prove nothing"
        );
        Self::new(Outcome::CantTell, &message)
    }
}

fn compare(baseline: &[u8], output: Vec<u8>, model: Model) -> Verdict {
    if output == baseline {
        return Verdict {
            outcome: Outcome::Passed,
            output: Some(output),
            ..Verdict::default()
        };
    }
    let diff = byte_diff(baseline, &output);
    let (message, detail, diff) = match model.explain(baseline, &output) {
        Some(explanation) => (explanation.summary, explanation.detail, diff),
        None => (byte_summary(baseline, &output), diff, String::new()),
    };
    Verdict {
        outcome: Outcome::Failed,
        message,
        detail,
        diff,
        output: Some(output),
    }
}

/// Any result will do, but a redirect is none, and an engine that emits JSON must print JSON.
fn accept(output: Output, model: Model) -> Verdict {
    if let Output::Json {
        http_status: Some(status),
        ..
    } = output
        && !(200..300).contains(&status)
    {
        return Verdict::new(
            Outcome::Failed,
            &format!("answered with status {status}, which is not acceptance"),
        );
    }
    if matches!(
        output,
        Output::Json {
            http_status: None,
            ..
        }
    ) && let Err(error) = model.canonicalize(output, &Compared::default())
    {
        return Verdict::new(Outcome::Failed, &error.to_string());
    }
    Verdict::new(Outcome::Passed, "")
}

/// How a rejection is not the expected one, if it is not.
fn mismatch(
    rejection: &Rejection,
    check: Option<&str>,
    http_status: Option<u16>,
    model: Model,
) -> Option<String> {
    if let Some(expected) = http_status.filter(|_| rejection.http_status != http_status) {
        let found = rejection
            .http_status
            .map_or("no status".to_owned(), |it| format!("status {it}"));
        return Some(format!("rejected with {found} instead of {expected}"));
    }
    let expected = check?;
    match &rejection.check {
        Some(found) if found.to_lowercase() == expected => None,
        Some(found) => Some(format!(
            "rejected by the check `{found}` instead of `{expected}`"
        )),
        None => (model.verdicts().contains(&expected)).then(|| {
            format!("rejected as unreadable, naming no check, instead of by `{expected}`")
        }),
    }
}

fn saying(what: &str, words: &str) -> String {
    match words.trim() {
        "" => what.to_owned(),
        words => format!("{what}: {words}"),
    }
}

fn clipped(text: &str, limit: usize) -> String {
    match text.floor_char_boundary(limit) {
        end if end < text.len() => format!("{}…", &text[..end]),
        _ => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use Outcome::{CantTell, Failed, Passed, Untested};

    fn outcome(expectation: Expectation<'_>, response: &Response, model: Model) -> Outcome {
        verdict(&expectation, response.clone(), model, &Compared::default()).outcome
    }

    fn rejected(check: Option<&str>) -> Response {
        Response::Rejected(Rejection {
            check: check.map(str::to_owned),
            ..Rejection::default()
        })
    }

    fn rejection(check: Option<&str>) -> Expectation<'_> {
        Expectation::Rejection {
            check,
            http_status: None,
        }
    }

    #[test]
    fn every_response_has_its_outcome_for_a_valid_a_smoke_and_an_invalid_case() {
        let accepted = |bytes: &[u8]| Response::Accepted(Output::Canonical(bytes.to_vec()));
        let message = || "why".to_owned();
        for (response, outcomes) in [
            (accepted(b"map\n"), [Passed, Passed, Failed]),
            (accepted(b"map\r\n"), [Failed, Passed, Failed]),
            (accepted(b"map"), [Failed, Passed, Failed]),
            (rejected(None), [Failed, Failed, Passed]),
            (Response::Crashed { message: message() }, [Failed; 3]),
            (
                Response::TimedOut {
                    after: Duration::ZERO,
                },
                [Failed; 3],
            ),
            (Response::Nonsense { message: message() }, [Failed; 3]),
            (Response::Unsupported { message: message() }, [Untested; 3]),
            (Response::Interrupted, [Untested; 3]),
            (Response::Unavailable { cause: message() }, [CantTell; 3]),
            (Response::BrokenCase { message: message() }, [CantTell; 3]),
        ] {
            let expectations = [
                Expectation::Output(b"map\n"),
                Expectation::Acceptance,
                rejection(None),
            ];
            assert_eq!(
                expectations.map(|it| outcome(it, &response, Model::TopicMaps)),
                outcomes,
                "{response:?}"
            );
        }
    }

    #[test]
    fn checks_differ_only_where_both_are_named_or_the_check_is_a_verdict() {
        for (model, expected, found, result) in [
            (Model::TopicMaps, Some("syntax"), Some("SYNTAX"), Passed),
            (Model::TopicMaps, Some("syntax"), Some("model"), Failed),
            (Model::TopicMaps, Some("syntax"), None, Passed),
            (Model::TopicMaps, None, Some("model"), Passed),
            (Model::Tmcl, Some("violation"), Some("violation"), Passed),
            (Model::Tmcl, Some("violation"), Some("schema"), Failed),
            (Model::Tmcl, Some("violation"), None, Failed),
            (Model::Tmcl, Some("schema"), None, Failed),
            (Model::Tmcl, Some("syntax"), Some("violation"), Failed),
            (Model::Tmcl, Some("syntax"), None, Passed),
        ] {
            assert_eq!(
                outcome(rejection(expected), &rejected(found), model),
                result,
                "{expected:?} {found:?}"
            );
        }
    }

    #[test]
    fn a_redirect_does_not_pass_a_smoke_case() {
        for (status, result) in [(204, Passed), (302, Failed)] {
            let response = Response::Accepted(Output::Json {
                json: Vec::new(),
                http_status: Some(status),
            });
            assert_eq!(
                outcome(Expectation::Acceptance, &response, Model::Value),
                result
            );
        }
    }

    #[test]
    fn what_an_engine_says_is_bounded() {
        let verdict = Verdict::new(Failed, &format!("{0}\n{0}", "é".repeat(100_000)));
        assert!(verdict.message.len() < 600 && verdict.detail.len() < 9000);
    }
}
