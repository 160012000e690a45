//! The one place where an answer becomes a verdict.

use crate::record::Outcome;
use base::Digest;
use base::byte_diff::{byte_summary, labelled_diff};
use base::text::clipped;
use model::{
    Answer, CANONICAL, Comparison, Model, Output, PastWorkLimit, RefusedStep, Rejection, Response,
};
use suite::{Case, CaseKind, Suite};

/// Why a match is no pass when the kit did some of the engine's work.
pub const DUPLICATES_REMOVED: &str = "the dump matches only after the kit removed duplicates from it; remove them in the engine before it dumps, or emit cxtm";

/// All that an answer is judged by.
pub struct Rules<'a> {
    pub model: &'static dyn Model,
    pub comparison: &'a Comparison,
    pub expectation: Expectation<'a>,
    /// The start of the case's input, if it is at hand. It serves only to explain.
    pub input: &'a [u8],
    /// What a byte diff calls the expected result and the output.
    pub sides: [&'static str; 2],
}

/// What a case requires of an engine.
#[derive(Debug, Clone, Copy)]
pub enum Expectation<'a> {
    /// Acceptance, with these canonical bytes.
    Output(&'a [u8]),
    /// Acceptance, with any result.
    Acceptance,
    /// Rejection, by this check, with this status and with these members in its body, where they are given.
    Rejection {
        check: Option<&'a str>,
        http_status: Option<u16>,
        members: &'a [String],
    },
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Verdict {
    pub outcome: Outcome,
    /// How the engine failed, if it did.
    pub failure: Option<Failure>,
    /// Why, in a line. Empty for a pass.
    pub message: String,
    /// The explanation, or the byte diff where there is none.
    pub detail: String,
    /// The byte diff, if `detail` is something else.
    pub diff: String,
    /// The digest of the canonical bytes that were compared with the baseline.
    pub output: Option<Digest>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    WrongOutput,
    WronglyRejected,
    WronglyAccepted,
    /// The input was rejected, but by another check or with another status than is expected.
    WrongCheck,
    Crash,
    TimeOut,
    /// The answer breaks the protocol, or holds no result that could be compared.
    Unusable,
}

impl<'a> Rules<'a> {
    /// The rules for a case, given the canonical form of the result that it expects.
    pub fn of(suite: &Suite, case: &'a Case, expected: Option<&'a [u8]>) -> Self {
        let expectation = match (expected, case.kind) {
            (_, CaseKind::Invalid) => Expectation::Rejection {
                check: case.reason.as_deref(),
                http_status: case.http_status,
                members: &case.error_members,
            },
            (Some(expected), _) => Expectation::Output(expected),
            (None, _) => Expectation::Acceptance,
        };
        Self {
            model: suite.manifest.model,
            comparison: &case.comparison,
            expectation,
            input: &[],
            sides: ["baseline", "output"],
        }
    }

    /// Judges one answer. A rejection that passes here may yet prove [`Verdict::unearned`].
    pub fn verdict(&self, answer: &Answer) -> Verdict {
        let verdict = self.on_response(&answer.response);
        match (answer.refused_step, verdict.outcome, self.expectation) {
            // A baseline shows what the earlier requests did, and may well expect a refusal.
            (_, _, Expectation::Output(_)) => verdict,
            (Some(RefusedStep { number, status }), Outcome::Passed, _) => Verdict::failed(
                Failure::WronglyRejected,
                &format!(
                    "answered request {number} with status {status}; every request before the last must succeed"
                ),
            ),
            _ => verdict,
        }
    }

    /// Judges an output that is in canonical form already.
    pub fn compare(&self, expected: &[u8], output: &[u8], duplicates_removed: bool) -> Verdict {
        if output == expected {
            let verdict = match duplicates_removed {
                true => Verdict::new(Outcome::Untested, DUPLICATES_REMOVED),
                false => Verdict::new(Outcome::Passed, ""),
            };
            return Verdict {
                output: Some(Digest::of(output)),
                ..verdict
            };
        }
        let diff = labelled_diff(self.sides, expected, output);
        let (message, detail, diff) = match self.model.explain(expected, output, self.input) {
            Some(explanation) if explanation.detail.is_empty() => {
                (explanation.summary, diff, String::new())
            }
            Some(explanation) => (explanation.summary, explanation.detail, diff),
            None => (byte_summary(expected, output), diff, String::new()),
        };
        Verdict {
            message,
            detail,
            diff,
            output: Some(Digest::of(output)),
            ..Verdict::failed(Failure::WrongOutput, "")
        }
    }

    fn on_response(&self, response: &Response) -> Verdict {
        use Outcome::{CantTell, Untested};
        match (response, self.expectation) {
            (Response::Accepted(output), Expectation::Output(expected)) => {
                match self
                    .model
                    .canonicalize(output, self.comparison, Some(expected))
                {
                    Ok(canonical) => self.compare(expected, &canonical, output.duplicates_removed),
                    Err(error) if error.is::<PastWorkLimit>() => {
                        Verdict::new(CantTell, &format!("the output cannot be compared: {error}"))
                    }
                    Err(error) => Verdict::failed(Failure::Unusable, &error.to_string()),
                }
            }
            (Response::Accepted(output), Expectation::Acceptance) => self.on_any_result(output),
            (Response::Accepted(_), Expectation::Rejection { check, .. }) => {
                let check = check.map(|check| format!(", which the check `{check}` must refuse"));
                Verdict::failed(
                    Failure::WronglyAccepted,
                    &format!("accepted an invalid input{}", check.unwrap_or_default()),
                )
            }
            (
                Response::Rejected(rejection),
                Expectation::Rejection {
                    check,
                    http_status,
                    members,
                },
            ) => match mismatch(rejection, check, http_status, members, self.model) {
                Some(how) => {
                    Verdict::failed(Failure::WrongCheck, &saying(&how, &rejection.message))
                }
                None => Verdict::new(Outcome::Passed, ""),
            },
            (Response::Rejected(rejection), _) => {
                let status = rejection
                    .http_status
                    .map(|status| format!(" with status {status}"));
                let check = rejection
                    .check
                    .as_ref()
                    .map(|check| format!(" by the check `{check}`"));
                let how = format!(
                    "rejected a valid input{}{}",
                    status.unwrap_or_default(),
                    check.unwrap_or_default()
                );
                Verdict::failed(Failure::WronglyRejected, &saying(&how, &rejection.message))
            }
            (Response::Crashed { message }, _) => {
                Verdict::failed(Failure::Crash, &saying("crashed", message))
            }
            (Response::TimedOut { after }, _) => Verdict::failed(
                Failure::TimeOut,
                &format!("timed out after {} s", after.as_secs_f64()),
            ),
            (Response::Nonsense { message } | Response::TooLong { message, .. }, _) => {
                Verdict::failed(Failure::Unusable, message)
            }
            (Response::Unavailable { cause: message } | Response::BrokenCase { message }, _) => {
                Verdict::new(CantTell, message)
            }
            (Response::Unsupported { message }, _) if message.trim().is_empty() => {
                Verdict::new(Untested, "the engine does not support the syntax")
            }
            (Response::Unsupported { message }, _) => Verdict::new(Untested, message),
            (Response::Interrupted, _) => Verdict::new(Untested, "the run was interrupted"),
        }
    }

    /// Any result will do, but a redirect is none, and an engine must keep to the format it names.
    fn on_any_result(&self, output: &Output) -> Verdict {
        let objection = match output.http_status {
            Some(200..300) => None,
            Some(status) => Some(format!(
                "answered with status {status}, which is not acceptance"
            )),
            None if output.format == CANONICAL => None,
            None => self
                .model
                .canonicalize(output, &Comparison::default(), None)
                .err()
                .filter(|error| !error.is::<PastWorkLimit>())
                .map(|error| error.to_string()),
        };
        objection.map_or(Verdict::new(Outcome::Passed, ""), |why| {
            Verdict::failed(Failure::Unusable, &why)
        })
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

    fn failed(failure: Failure, text: &str) -> Self {
        Self {
            failure: Some(failure),
            ..Self::new(Outcome::Failed, text)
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

/// How a rejection is not the expected one, if it is not.
fn mismatch(
    rejection: &Rejection,
    check: Option<&str>,
    http_status: Option<u16>,
    members: &[String],
    model: &dyn Model,
) -> Option<String> {
    if let Some(expected) = http_status.filter(|_| rejection.http_status != http_status) {
        let found = rejection
            .http_status
            .map_or("no status".to_owned(), |it| format!("status {it}"));
        return Some(format!("rejected with {found} instead of {expected}"));
    }
    if let Some(name) = members.iter().find(|it| !rejection.members.contains(it)) {
        return Some(format!("rejected with a body that lacks `{name}`"));
    }
    let expected = check?;
    match &rejection.check {
        Some(found) if found.to_lowercase() == expected => None,
        Some(found) => Some(format!(
            "rejected by the check `{found}` instead of `{expected}`"
        )),
        None => (model
            .verdict_checks()
            .iter()
            .any(|check| check.0 == expected))
        .then(|| format!("rejected as unreadable, naming no check, instead of by `{expected}`")),
    }
}

fn saying(what: &str, words: &str) -> String {
    match words.trim() {
        "" => what.to_owned(),
        words => format!("{what}: {words}"),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use Outcome::{CantTell, Failed, Passed, Untested};
    use model::text::Text;
    use model::value::Values;

    fn outcome(
        expectation: Expectation<'_>,
        response: &Response,
        model: &'static dyn Model,
    ) -> Outcome {
        let rules = Rules {
            model,
            comparison: &Comparison::default(),
            expectation,
            input: &[],
            sides: ["a", "b"],
        };
        rules.verdict(&response.clone().into()).outcome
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
            members: &[],
        }
    }

    #[test]
    fn every_response_has_its_outcome_for_a_valid_a_smoke_and_an_invalid_case() {
        let accepted = |bytes: &[u8]| Response::Accepted(Output::canonical(bytes.to_vec()));
        let maps = &Text;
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
                expectations.map(|it| outcome(it, &response, maps)),
                outcomes,
                "{response:?}"
            );
        }
    }

    #[test]
    fn a_redirect_does_not_pass_a_smoke_case() {
        for (status, result) in [(204, Passed), (302, Failed)] {
            let response = Response::Accepted(Output {
                format: "json",
                http_status: Some(status),
                ..Output::canonical(Vec::new())
            });
            assert_eq!(outcome(Expectation::Acceptance, &response, &Values), result);
        }
    }

    #[test]
    fn what_an_engine_says_is_bounded() {
        let verdict = Verdict::new(Failed, &format!("{0}\n{0}", "é".repeat(100_000)));
        assert!(verdict.message.len() < 600 && verdict.detail.len() < 9000);
    }
}
