//! What the two engines did with one input, and the way in which they disagree.

use std::collections::HashSet;

use base::text;
use model::{Answer, Comparison, Model, Rejection, Response};
use runner::run::{Failure, Rules, Verdict};
use suite::Validity;

/// No dump or message is this many times as long as the canonical form that it stands for.
const MOST_GROWTH: usize = 16;

pub(super) struct Observed {
    pub expected: Expected,
    /// The other files that the reference engine read.
    pub included: Vec<String>,
    answer: Answer,
    verdict: Verdict,
}

/// The reference engine's verdict.
pub(super) enum Expected {
    Canonical(Vec<u8>),
    Rejection(Rejection),
}

/// What tells apart failures of one kind, besides the engine's words.
#[derive(PartialEq, Eq)]
pub(super) enum Particular<'a> {
    None,
    /// The check that the engine named in its rejection.
    Check(Option<&'a str>),
    /// The status with which a crashed engine exited.
    ExitStatus(Option<i32>),
    /// The limit that the output went past.
    Limit(usize),
}

impl Expected {
    /// The reason for a rejection without its line numbers. Were any rejection good enough, an
    /// invalid input would shrink to some other mistake.
    pub(super) fn reason_without_numbers(&self) -> Option<(Option<&str>, String)> {
        let Self::Rejection(rejection) = self else {
            return None;
        };
        let message = rejection.message.replace(|c: char| c.is_ascii_digit(), "");
        Some((rejection.check.as_deref(), message))
    }
}

impl Observed {
    /// Judges the engine's answer as `check` would, with the reference engine's as what is expected.
    pub(super) fn new(
        model: &'static dyn Model,
        expected: Expected,
        included: Vec<String>,
        answer: Answer,
    ) -> Self {
        let comparison = Comparison::default();
        let mut rules = Rules::against_reference(model, &comparison);
        match &expected {
            Expected::Canonical(bytes) => rules.results.push(bytes),
            Expected::Rejection(rejection) => {
                rules.validity = Validity::Reject;
                rules.check = rejection.check.as_deref();
            }
        }
        let verdict = rules.verdict(&answer);
        Self {
            expected,
            included,
            answer,
            verdict,
        }
    }

    /// How the engine failed, if it did.
    pub(super) fn failure(&self) -> Option<(Failure, Particular<'_>)> {
        let particular = match &self.answer.response {
            Response::Rejected(rejection) => Particular::Check(rejection.check.as_deref()),
            Response::Crashed { exit_status, .. } => Particular::ExitStatus(*exit_status),
            Response::TooLong { limit, .. } => Particular::Limit(*limit),
            _ => Particular::None,
        };
        Some((self.verdict.failure?, particular))
    }

    /// The kit's own message, if it cut off an output that may have been right. Cutting such an
    /// input would only find the size at which it meets the limit.
    pub(super) fn limit_reached(&self) -> Option<&str> {
        match (&self.answer.response, &self.expected) {
            (Response::TooLong { limit, message }, Expected::Canonical(bytes)) => {
                (bytes.len() > limit / MOST_GROWTH).then_some(message)
            }
            _ => None,
        }
    }

    /// The words with which the engine rejected or crashed, if it did. Those with digits are
    /// positions and addresses, which change with every cut.
    pub(super) fn words_of_refusal(&self) -> Option<HashSet<String>> {
        let (message, log) = match &self.answer.response {
            Response::Rejected(rejection) => (&rejection.message, ""),
            Response::Crashed { message, .. } => (message, &*self.answer.stderr),
            _ => return None,
        };
        let words = [message, log].map(|text| text.split(|c: char| !c.is_alphanumeric()));
        let words = words.into_iter().flatten();
        let words = words.filter(|word| !word.contains(|c: char| c.is_ascii_digit()));
        Some(words.map(str::to_owned).collect())
    }

    pub(super) fn describe(&self) -> String {
        let way = match self.verdict.failure {
            None => "no disagreement",
            Some(Failure::WrongOutput) => "wrong output",
            Some(Failure::WronglyRejected) => "wrongly rejected",
            Some(Failure::WronglyAccepted) => "wrongly accepted",
            Some(Failure::WrongCheck) => "rejected by the wrong check",
            Some(Failure::Crash) => "crash",
            Some(Failure::TimeOut) => "time-out",
            Some(Failure::Unusable) => "unusable answer",
        };
        let expected = match &self.expected {
            Expected::Canonical(_) => "accepts".to_owned(),
            Expected::Rejection(rejection) => refusal(rejection),
        };
        let found = in_words(&self.answer.response);
        let (expected, found) = (text::one_line(&expected), text::one_line(&found));
        let mut lines = vec![format!(
            "{way}\n  reference: {expected}\n  engine:    {found}"
        )];
        match (self.verdict.failure, &self.answer.response) {
            (Some(Failure::WrongOutput), _) => lines.push(self.verdict.detail.clone()),
            (Some(Failure::Unusable), Response::Accepted(_)) => {
                lines.push(self.verdict.message.clone())
            }
            _ => {}
        }
        if !self.answer.stderr.trim().is_empty() {
            lines.push(format!(
                "The engine's standard error:\n{}",
                self.answer.stderr
            ));
        }
        let lines: Vec<_> = lines.iter().map(|line| line.trim_end()).collect();
        text::printable(&lines.join("\n")).into_owned()
    }
}

pub(super) fn in_words(response: &Response) -> String {
    match response {
        Response::Accepted(_) => "accepts".to_owned(),
        Response::Rejected(rejection) => refusal(rejection),
        Response::TimedOut { after } => format!("no answer within {} s", after.as_secs_f64()),
        Response::Interrupted => "interrupted".to_owned(),
        Response::Unsupported { message }
        | Response::Crashed { message, .. }
        | Response::Nonsense { message }
        | Response::TooLong { message, .. }
        | Response::BrokenCase { message }
        | Response::Unavailable { cause: message } => message.clone(),
    }
}

fn refusal(rejection: &Rejection) -> String {
    match &rejection.check {
        Some(check) => format!("rejects ({check}): {}", rejection.message),
        None => format!("rejects: {}", rejection.message),
    }
}
