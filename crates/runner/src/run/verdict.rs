//! The one place where an answer becomes a verdict.

use base::Digest;
use base::byte_diff::{byte_summary, labelled_diff};
use base::text::clipped;
use model::{
    Answer, CANONICAL, CHECKS_OF_READING, CannotTell, Comparison, Model, Output, Rejection,
    RequiredFormat, Response,
};
use suite::{Case, RequestCase, Suite, Validity};

use super::request;
use crate::record::{DUPLICATES_REMOVED, Outcome};

/// All that an answer is judged by: what a case expects, with its results in canonical form.
#[derive(Clone)]
pub struct Rules<'a> {
    pub model: &'static dyn Model,
    pub comparison: &'a Comparison,
    pub validity: Validity,
    /// The results that are allowed. If there are none, any will do.
    pub results: Vec<&'a [u8]>,
    /// The check that must refuse the input.
    pub check: Option<&'a str>,
    /// The format that the case is a test of.
    pub format: Option<&'static RequiredFormat>,
    pub request: Option<&'a RequestCase>,
    /// The start of the case's input, if it is at hand. It serves only to explain.
    pub input: &'a [u8],
    /// What a byte diff calls the expected result and the output.
    pub sides: [&'static str; 2],
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Verdict {
    pub outcome: Outcome,
    /// How the engine failed, if it did.
    pub failure: Option<Failure>,
    /// What all cases that end in this way have in common. Empty for a pass.
    pub cause: String,
    /// The first line of the engine's own message.
    pub said: String,
    /// Why, in a line. Empty for a pass.
    pub message: String,
    /// The explanation, or the byte diff where there is none.
    pub detail: String,
    /// The byte diff, if `detail` is something else.
    pub diff: String,
    /// The digest of the canonical bytes that were compared with the expected ones.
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

/// The most bytes of a message, and of what follows it. An engine may have written them.
const MOST_MESSAGE: usize = 500;
const MOST_DETAIL: usize = 8 << 10;

impl<'a> Rules<'a> {
    /// The rules for a case, given the canonical forms of the results that it allows.
    pub fn of(suite: &Suite, case: &'a Case, results: Vec<&'a [u8]>) -> Self {
        Self {
            model: suite.manifest.model,
            comparison: &case.expect.comparison,
            validity: case.expect.verdict,
            results,
            check: case.expect.check.as_deref(),
            format: case.expect.format,
            request: case.request.as_deref(),
            input: &[],
            sides: ["baseline", "output"],
        }
    }

    /// Rules that accept any result, for the caller to narrow to what the reference engine did.
    pub fn against_reference(model: &'static dyn Model, comparison: &'a Comparison) -> Self {
        Self {
            model,
            comparison,
            validity: Validity::Accept,
            results: Vec::new(),
            check: None,
            format: None,
            request: None,
            input: &[],
            sides: ["reference", "engine"],
        }
    }

    /// Judges one answer. A rejection that passes here may yet prove unearned.
    pub fn verdict(&self, answer: &Answer) -> Verdict {
        let verdict = self.on_response(&answer.response);
        match &answer.exchange {
            Some(exchange) => request::review(self, &answer.response, exchange, verdict),
            None => verdict,
        }
    }

    fn on_response(&self, response: &Response) -> Verdict {
        use Outcome::{CantTell, Untested};
        match response {
            Response::Accepted(output) => match self.format {
                Some(format) => self.on_test_of(format, output),
                None => self.on_acceptance(output),
            },
            Response::Rejected(rejection) => self.on_rejection(rejection, None),
            Response::Crashed {
                message,
                exit_status: Some(_),
            } => Verdict::failed(Failure::Crash, &format!("crashed: {message}")),
            Response::Crashed { message, .. } => {
                Verdict::quoting(Failure::Crash, "crashed", message)
            }
            Response::TimedOut { after } => {
                let seconds = after.as_secs_f64();
                Verdict::failed(Failure::TimeOut, &format!("timed out after {seconds} s"))
            }
            Response::Nonsense { message } => {
                Verdict::failed(Failure::Unusable, message).caused_by("the answer cannot be used")
            }
            Response::TooLong { message, .. } => Verdict::failed(Failure::Unusable, message),
            Response::Unavailable { cause } => Verdict::new(CantTell, cause),
            Response::BrokenCase { message } => Verdict::broken(message),
            Response::Unsupported { message } if message.trim().is_empty() => {
                Verdict::new(Untested, "the engine does not support the syntax")
            }
            Response::Unsupported { message } => Verdict::new(Untested, message),
            Response::Interrupted => Verdict::new(Untested, "the run was interrupted"),
        }
    }

    /// An answer in the engine's usual format is no fault, but it shows nothing of the one under test.
    fn on_test_of(&self, format: &RequiredFormat, output: &Output) -> Verdict {
        if (format.is_used_by)(&output.bytes) {
            return self.on_acceptance(&Output::new(output.bytes.clone(), format.name));
        }
        match self.model.is_readable(output) {
            true => Verdict::new(Outcome::Untested, &not_written(format)),
            false => Verdict::unreadable(&anyhow::anyhow!("the result is not {}", format.title)),
        }
    }

    fn on_acceptance(&self, output: &Output) -> Verdict {
        if self.validity == Validity::Reject {
            let mut text = "accepted an invalid input".to_owned();
            if let Some(check) = self.check {
                text += &format!(", which the check `{check}` must refuse");
            }
            return Verdict::failed(Failure::WronglyAccepted, &text);
        }
        if self.results.is_empty() {
            return self.on_any_result(output);
        }
        // The output has a form for each allowed result, since the model may fit one to the other.
        let (mut misses, mut errors) = (Vec::new(), Vec::new());
        for result in &self.results {
            match self
                .model
                .canonicalize(output, self.comparison, Some(result))
            {
                Ok(form) if *form.bytes == **result => {
                    return self.compare(result, result, output.duplicates_removed);
                }
                Ok(form) => misses.push((*result, form.bytes)),
                Err(error) => errors.push(error),
            }
        }
        // The result that could not be compared may be the one that the engine gave.
        if let Some(error) = errors.iter().find(|it| it.is::<CannotTell>()) {
            let cause = "the output cannot be compared";
            return Verdict::new(Outcome::CantTell, &format!("{cause}: {error}")).caused_by(cause);
        }
        if misses.len() > 1 {
            misses.sort_by_cached_key(|(result, form)| self.distance(result, form));
        }
        let Some((nearest, form)) = misses.first() else {
            return Verdict::unreadable(&errors[0]);
        };
        let mut verdict = self.compare(nearest, form, output.duplicates_removed);
        if let count @ 2.. = self.results.len() {
            verdict.message +=
                &format!(" (against the nearest of {count} results that are allowed)");
        }
        verdict
    }

    /// How far two forms lie apart: first by the model's count of differences, and then by the bytes
    /// between what they have in common at each end.
    fn distance(&self, expected: &[u8], output: &[u8]) -> (usize, usize) {
        let explanation = self.model.explain(expected, output, self.input);
        let pairs = expected.iter().zip(output);
        let start = pairs.take_while(|(a, b)| a == b).count();
        let (expected, output) = (&expected[start..], &output[start..]);
        let pairs = expected.iter().rev().zip(output.iter().rev());
        let end = pairs.take_while(|(a, b)| a == b).count();
        let count = explanation.map_or(usize::MAX, |it| it.count);
        (count, expected.len() + output.len() - 2 * end)
    }

    /// Any result will do, but an engine must keep to the format that it names.
    fn on_any_result(&self, output: &Output) -> Verdict {
        if output.format == CANONICAL {
            return Verdict::passed();
        }
        match self
            .model
            .canonicalize(output, &Comparison::default(), None)
        {
            Err(error) if !error.is::<CannotTell>() => Verdict::unreadable(&error),
            _ => Verdict::passed(),
        }
    }

    /// Judges an output that is in canonical form already.
    pub fn compare(&self, expected: &[u8], output: &[u8], duplicates_removed: bool) -> Verdict {
        let mut verdict = if output != expected {
            self.explain(expected, output)
        } else if duplicates_removed {
            Verdict::new(Outcome::Untested, DUPLICATES_REMOVED)
        } else {
            Verdict::passed()
        };
        verdict.output = Some(Digest::of(output));
        verdict
    }

    fn explain(&self, expected: &[u8], output: &[u8]) -> Verdict {
        let mut verdict = Verdict::failed(Failure::WrongOutput, "wrong output");
        verdict.detail = labelled_diff(self.sides, expected, output);
        let Some(explanation) = self.model.explain(expected, output, self.input) else {
            verdict.message = byte_summary(expected, output);
            return verdict;
        };
        verdict.cause = explanation.cause();
        verdict.message = explanation.summary();
        let detail = explanation.detail();
        if !detail.is_empty() {
            verdict.diff = std::mem::replace(&mut verdict.detail, detail);
        }
        verdict
    }

    /// `status` is that of the answer to a request case.
    pub(super) fn on_rejection(&self, rejection: &Rejection, status: Option<u16>) -> Verdict {
        if self.validity == Validity::Accept {
            let mut cause = "rejected a valid input".to_owned();
            if let Some(status) = status {
                cause += &format!(" with status {status}");
            }
            if let Some(check) = &rejection.check {
                cause += &format!(" by the check `{check}`");
            }
            return Verdict::quoting(Failure::WronglyRejected, &cause, &rejection.message);
        }
        let cause = match (self.check, &rejection.check) {
            (Some(expected), Some(found)) if found.to_lowercase() != expected => {
                format!("rejected by the check `{found}` instead of `{expected}`")
            }
            (Some(expected), None) if !CHECKS_OF_READING.contains(&expected) => {
                format!("rejected as unreadable, naming no check, instead of by `{expected}`")
            }
            _ => return Verdict::passed(),
        };
        Verdict::quoting(Failure::WrongCheck, &cause, &rejection.message)
    }
}

impl Verdict {
    /// The first line of `text` is the message and the cause, and the rest is the detail.
    pub(super) fn new(outcome: Outcome, text: &str) -> Self {
        let (message, detail) = first_line_and_rest(text);
        Self {
            outcome,
            cause: message.clone(),
            message,
            detail,
            ..Self::default()
        }
    }

    pub(super) fn failed(failure: Failure, text: &str) -> Self {
        Self {
            failure: Some(failure),
            ..Self::new(Outcome::Failed, text)
        }
    }

    /// A failure whose message ends in the engine's own words.
    pub(super) fn quoting(failure: Failure, cause: &str, words: &str) -> Self {
        let words = words.trim();
        if words.is_empty() {
            return Self::failed(failure, cause);
        }
        let mut verdict = Self::failed(failure, &format!("{cause}: {words}")).caused_by(cause);
        verdict.said = first_line_and_rest(words).0;
        verdict
    }

    /// The verdict on a case that cannot be put to any engine.
    pub(super) fn broken(why: &str) -> Self {
        Self::new(Outcome::CantTell, why).caused_by("the case is broken")
    }

    /// The verdict on a rejection by an engine that may well reject everything.
    pub(super) fn unearned(suite: &str) -> Self {
        let message = format!(
            "the engine accepted no valid case of {suite} with a readable result, so its rejections there prove nothing"
        );
        Self::new(Outcome::CantTell, &message)
    }

    fn passed() -> Self {
        Self::new(Outcome::Passed, "")
    }

    fn unreadable(error: &anyhow::Error) -> Self {
        Self::failed(Failure::Unusable, &error.to_string()).caused_by("the output cannot be read")
    }

    fn caused_by(mut self, cause: &str) -> Self {
        self.cause = clipped(cause, MOST_MESSAGE);
        self
    }
}

/// Why a test of a format is untested although the engine has answered.
pub(crate) fn not_written(format: &RequiredFormat) -> String {
    format!(
        "a test of {}, which the engine did not write; the input `format` asks for it",
        format.title
    )
}

fn first_line_and_rest(text: &str) -> (String, String) {
    let text = text.trim();
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    (
        clipped(first.trim_end(), MOST_MESSAGE),
        clipped(rest, MOST_DETAIL),
    )
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use model::Exchange;
    use model::text::Text;

    use super::*;
    use Outcome::{CantTell, Failed, Passed, Untested};
    use Validity::{Accept, Either, Reject};

    fn judge(
        validity: Validity,
        results: &[&str],
        check: Option<&str>,
        answer: &Answer,
    ) -> Verdict {
        let comparison = Comparison::default();
        let rules = Rules {
            validity,
            results: results.iter().map(|it| it.as_bytes()).collect(),
            check,
            ..Rules::against_reference(&Text, &comparison)
        };
        rules.verdict(answer)
    }

    fn accepted(text: &str) -> Response {
        Response::Accepted(Output::canonical(text.into()))
    }

    fn rejected(check: Option<&str>) -> Response {
        Response::Rejected(Rejection {
            check: check.map(str::to_owned),
            message: "line 1\nline 2".to_owned(),
        })
    }

    #[test]
    fn every_response_has_its_outcome_for_each_kind_of_case() {
        let cases: [(_, &[&str]); 5] = [
            (Accept, &["a\n"]),
            (Accept, &["a\n", "b\n"]),
            (Accept, &[]),
            (Reject, &[]),
            (Either, &["a\n"]),
        ];
        let message = || "why".to_owned();
        for (response, outcomes) in [
            (accepted("a\n"), [Passed, Passed, Passed, Failed, Passed]),
            (accepted("b\n"), [Failed, Passed, Passed, Failed, Failed]),
            (accepted("a\r\n"), [Failed, Failed, Passed, Failed, Failed]),
            (accepted("a"), [Failed, Failed, Passed, Failed, Failed]),
            (rejected(None), [Failed, Failed, Failed, Passed, Passed]),
            (Response::crashed("why"), [Failed; 5]),
            (
                Response::TimedOut {
                    after: Duration::ZERO,
                },
                [Failed; 5],
            ),
            (Response::nonsense("why"), [Failed; 5]),
            (Response::Unsupported { message: message() }, [Untested; 5]),
            (Response::Interrupted, [Untested; 5]),
            (Response::Unavailable { cause: message() }, [CantTell; 5]),
            (Response::BrokenCase { message: message() }, [CantTell; 5]),
        ] {
            let answer = response.into();
            let found =
                cases.map(|(validity, results)| judge(validity, results, None, &answer).outcome);
            assert_eq!(found, outcomes, "{answer:?}");
        }
    }

    #[test]
    fn only_a_check_of_reading_may_be_left_unnamed() {
        for (expected, found, outcome) in [
            (Some("syntax"), Some("SYNTAX"), Passed),
            (Some("syntax"), Some("model"), Failed),
            (Some("syntax"), Some("violation"), Failed),
            (Some("syntax"), None, Passed),
            (None, Some("model"), Passed),
            (Some("violation"), Some("violation"), Passed),
            (Some("violation"), Some("schema"), Failed),
            (Some("violation"), None, Failed),
            (Some("stratification"), None, Failed),
        ] {
            let verdict = judge(Reject, &[], expected, &rejected(found).into());
            assert_eq!(verdict.outcome, outcome, "{expected:?} {found:?}");
        }
    }

    #[test]
    fn a_redirect_does_not_pass_a_smoke_case() {
        for (status, outcome) in [(204, Passed), (302, Failed)] {
            let mut answer = Answer::from(accepted(""));
            answer.exchange = Some(Exchange {
                status,
                ..Exchange::default()
            });
            assert_eq!(judge(Accept, &[], None, &answer).outcome, outcome);
        }
    }

    #[test]
    fn the_engines_words_are_kept_apart_from_the_cause() {
        let verdict = judge(Accept, &[], None, &rejected(None).into());
        assert_eq!(
            [verdict.cause, verdict.said],
            ["rejected a valid input", "line 1"]
        );
    }

    #[test]
    fn what_an_engine_says_is_bounded() {
        let verdict = Verdict::new(Failed, &format!("{0}\n{0}", "é".repeat(100_000)));
        assert!(verdict.message.len() < 600 && verdict.detail.len() < 9000);
    }
}
