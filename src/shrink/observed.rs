//! What the two engines did with one input, and the way in which they disagree.

use std::collections::HashSet;

use crate::base::text;
use crate::engine::{Answer, Output, Rejection, Response, Task};
use crate::models::{topic_maps::explain, value};

pub(super) struct Observed {
    pub expected: Expected,
    /// The other files that the reference engine read.
    pub included: Vec<String>,
    pub answer: Answer,
}

/// The reference engine's verdict.
pub(super) enum Expected {
    Canonical(Vec<u8>),
    Rejection(Rejection),
}

/// A way to fail. What a variant holds must stay the same as well.
#[derive(PartialEq)]
pub(super) enum Failure {
    WrongOutput,
    WronglyRejected { check: Option<String> },
    WronglyAccepted,
    WrongCheck(String),
    Crash { how: String },
    TimeOut,
    Nonsense,
}

impl Expected {
    /// The reason for a rejection without its line numbers. Were any rejection good enough, an
    /// invalid input would shrink to some other mistake.
    pub(super) fn gist(&self) -> Option<(Option<&str>, String)> {
        let Self::Rejection(rejection) = self else {
            return None;
        };
        let message = rejection.message.replace(|c: char| c.is_ascii_digit(), "");
        Some((rejection.check.as_deref(), message))
    }
}

impl Observed {
    pub(super) fn failure(&self) -> Option<Failure> {
        Some(match (&self.expected, &self.answer.response) {
            (Expected::Canonical(expected), Response::Accepted(output)) => {
                match canonical(output) {
                    Ok(found) if found == *expected => return None,
                    Ok(_) => Failure::WrongOutput,
                    Err(_) => Failure::Nonsense,
                }
            }
            (Expected::Canonical(_), Response::Rejected(found)) => Failure::WronglyRejected {
                check: found.check.clone(),
            },
            (Expected::Rejection(_), Response::Accepted(_)) => Failure::WronglyAccepted,
            (Expected::Rejection(expected), Response::Rejected(found)) => {
                let (expected, found) = (expected.check.as_ref()?, found.check.as_ref()?);
                (!expected.eq_ignore_ascii_case(found))
                    .then(|| Failure::WrongCheck(found.clone()))?
            }
            // The rest of the message, such as a server's error page, may quote the input.
            (_, Response::Crashed { message }) => Failure::Crash {
                how: message.split(':').next().unwrap_or_default().to_owned(),
            },
            (_, Response::TimedOut { .. }) => Failure::TimeOut,
            (_, Response::Nonsense { .. }) => Failure::Nonsense,
            (
                _,
                Response::Unsupported { .. }
                | Response::Unavailable { .. }
                | Response::BrokenCase { .. }
                | Response::Interrupted,
            ) => return None,
        })
    }

    /// The words with which the engine rejected or crashed, if it did. Those with digits are
    /// positions and addresses, which change with every cut.
    pub(super) fn complaint(&self) -> Option<HashSet<String>> {
        let (message, log) = match &self.answer.response {
            Response::Rejected(rejection) => (&rejection.message, ""),
            Response::Crashed { message } => (message, &*self.answer.stderr),
            _ => return None,
        };
        let words = [message, log].map(|text| text.split(|c: char| !c.is_alphanumeric()));
        let words = words.into_iter().flatten();
        let words = words.filter(|word| !word.contains(|c: char| c.is_ascii_digit()));
        Some(words.map(str::to_owned).collect())
    }

    pub(super) fn describe(&self, task: Task) -> String {
        let way = match self.failure() {
            None => "no disagreement",
            Some(Failure::WrongOutput) => "wrong output",
            Some(Failure::WronglyRejected { .. }) => "wrongly rejected",
            Some(Failure::WronglyAccepted) => "wrongly accepted",
            Some(Failure::WrongCheck(_)) => "rejected by the wrong check",
            Some(Failure::Crash { .. }) => "crash",
            Some(Failure::TimeOut) => "time-out",
            Some(Failure::Nonsense) => "unusable answer",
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
        if let (Expected::Canonical(expected), Response::Accepted(output)) =
            (&self.expected, &self.answer.response)
        {
            match canonical(output) {
                Ok(found) if found == *expected => {}
                Ok(found) => lines.push(difference(task, expected, &found)),
                Err(why) => lines.push(why.to_string()),
            }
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

pub(super) fn canonical(output: &Output) -> Result<Vec<u8>, value::Unfit> {
    match output {
        Output::Canonical(canonical) | Output::FromDump { canonical, .. } => Ok(canonical.clone()),
        Output::Json { json, .. } => value::Comparison::default().canonicalize_json(json, None),
    }
}

fn difference(task: Task, expected: &[u8], found: &[u8]) -> String {
    let explained = match task {
        Task::Value => value::explain(expected, found).map(|lines| lines.join("\n")),
        _ => explain::topic_maps(expected, found).map(|explanation| explanation.detail),
    };
    explained.unwrap_or_else(|| {
        crate::base::byte_diff::labelled_diff(["reference", "engine"], expected, found)
    })
}

pub(super) fn in_words(response: &Response) -> String {
    match response {
        Response::Accepted(_) => "accepts".to_owned(),
        Response::Rejected(rejection) => refusal(rejection),
        Response::TimedOut { after } => format!("no answer within {} s", after.as_secs_f64()),
        Response::Interrupted => "interrupted".to_owned(),
        Response::Unsupported { message }
        | Response::Crashed { message }
        | Response::Nonsense { message }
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
