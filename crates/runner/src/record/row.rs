//! What one engine did with one case.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Digest, Text, is_default};
use suite::CaseKind;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    /// `SUITE/in/FILE` or `SUITE/invalid/FILE`.
    pub id: String,
    /// The name of one of the record's engines.
    pub engine: String,
    pub outcome: Outcome,
    pub kind: CaseKind,
    /// `None` if the engine was not asked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub response: Option<Response>,
    /// The case list marks the case as disputed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disputed: bool,
    /// The engine file's reason, if it lists the case as a known failure.
    #[serde(default, skip_serializing_if = "is_default")]
    pub known_failure: Option<String>,
    /// The engine's list allows the case to pass at one time and fail at another.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flaky: bool,
    /// The case was asked more than once, and the answers differed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub not_deterministic: bool,
    #[serde(default)]
    pub description: Text,
    #[serde(default)]
    pub tags: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spec: Text,
    /// What the expected result rests on, and why a disputed case is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub evidence: Text,
    /// The IRI of the test that the case belongs to, perhaps relative to the suite's base.
    #[serde(default, skip_serializing_if = "is_default")]
    pub criterion: Option<String>,
    /// The check that must refuse an invalid case.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<String>,
    /// The check that the engine named when it refused the input.
    #[serde(default, skip_serializing_if = "is_default")]
    pub check: Option<String>,
    #[serde(default)]
    pub duration_ms: f64,
    /// The status with which the engine's process exited, if that is how it crashed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exit_status: Option<i32>,
    /// How many times the case was asked, if the run was to ask more than once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub times_asked: usize,
    /// What the kit found wrong, in words that fit every case which ends in this way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cause: Text,
    /// The first line of the engine's own message about a case that it did not pass.
    #[serde(default, skip_serializing_if = "is_default")]
    pub said: Text,
    /// Why the outcome is what it is, in a line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub message: Text,
    /// The explanation, or the byte diff where there is none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub detail: Text,
    /// The byte diff, if `detail` is something else.
    #[serde(default, skip_serializing_if = "is_default")]
    pub diff: Text,
    /// What is known about a disputed case.
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Text,
    /// The start of the input of a failed case: see [`Row::excerpt`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub input: Text,
    /// The same of the files that the input mentions, by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub included: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stderr: Text,
    /// The kit removed duplicates from the engine's dump.
    #[serde(default, skip_serializing_if = "is_default")]
    pub duplicates_removed: bool,
    /// The engine failed a valid case with an output that does not read as a result at all.
    #[serde(default, skip_serializing_if = "is_default")]
    pub output_unreadable: bool,
    #[serde(default)]
    pub digests: Digests,
}

/// The verdict on one case, in the words of EARL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    /// The engine did what the case expects.
    Passed,
    /// The engine did something else, crashed or hung.
    Failed,
    /// The engine could not be asked, or the case is broken.
    CantTell,
    /// The case was skipped, or the engine does not claim its syntax.
    #[default]
    Untested,
}

/// Why a match is no pass when the kit did some of the engine's work.
pub const DUPLICATES_REMOVED: &str = "the output matches only after the kit removed duplicates from it; remove them in the engine, or emit cxtm";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Response {
    Accepted,
    Rejected,
    Unsupported,
    Crashed,
    TimedOut,
    Nonsense,
    Unavailable,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digests {
    #[serde(default, skip_serializing_if = "is_default")]
    pub input: Option<Digest>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub baseline: Option<Digest>,
    /// Of the canonical form of the expected result, if the suite stores it in another.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expected: Option<Digest>,
    /// Of the canonical bytes that were compared with the baseline.
    #[serde(default, skip_serializing_if = "is_default")]
    pub output: Option<Digest>,
}

impl Row {
    /// The id of the case's suite.
    pub fn suite(&self) -> &str {
        self.id.split('/').next().unwrap_or_default()
    }

    /// The bytes that the row keeps of its case's files.
    pub fn size(&self) -> usize {
        self.input.len() + self.included.values().map(String::len).sum::<usize>()
    }

    /// Whether the row failed or cannot be told, excused or not.
    pub fn is_problem(&self) -> bool {
        matches!(self.outcome, Outcome::Failed | Outcome::CantTell)
    }

    /// Whether `detail` lists differences in the model's terms, so that the byte diff stands apart.
    pub(crate) fn is_explained(&self) -> bool {
        !self.diff.is_empty()
    }

    /// Whether the row is kept from affecting the exit status.
    pub(crate) fn is_excused(&self) -> bool {
        self.disputed || self.is_known_failure()
    }

    /// Whether the row makes the run fail.
    pub(crate) fn counts_against(&self) -> bool {
        self.is_problem() && !self.is_excused()
    }

    /// Only a failure can be a known one: an entry says nothing about a case without a verdict.
    pub(crate) fn is_known_failure(&self) -> bool {
        self.outcome == Outcome::Failed && self.known_failure.is_some()
    }

    /// Whether the row shows that the engine can read a valid input, which earns its rejections.
    pub(crate) fn earns_rejections(&self) -> bool {
        self.kind != CaseKind::Invalid
            && self.response == Some(Response::Accepted)
            && !self.output_unreadable
    }

    /// Why the row is excused, if it is: `disputed`, `known failure: REASON` or both.
    pub(crate) fn excuse(&self) -> Option<String> {
        let known = self
            .known_failure
            .as_ref()
            .map(|reason| match reason.as_str() {
                "" => "known failure".to_owned(),
                reason if self.flaky => format!("known failure, flaky: {reason}"),
                reason => format!("known failure: {reason}"),
            });
        match (self.disputed, known) {
            (true, Some(known)) => Some(format!("disputed; {known}")),
            (true, None) => Some("disputed".to_owned()),
            (false, known) => known,
        }
    }

    /// The message, after the excuse in brackets if there is one.
    pub fn marked_message(&self) -> String {
        match self.excuse() {
            Some(excuse) => format!("[{excuse}] {}", self.message).trim_end().to_owned(),
            None => self.message.to_string(),
        }
    }

    /// As much of an input as a record keeps, as text.
    pub fn excerpt(input: &[u8]) -> String {
        const KEPT: usize = 8 << 10;
        let text = base::text::legible(&input[..input.len().min(KEPT)]);
        match input.len().saturating_sub(KEPT) {
            0 => text,
            rest => format!("{text}\n… and {rest} more bytes"),
        }
    }
}

impl Outcome {
    pub const ALL: [Self; 4] = [Self::Passed, Self::Failed, Self::CantTell, Self::Untested];

    /// The name used in reports: `passed`, `failed`, `cantTell` or `untested`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::CantTell => "cantTell",
            Self::Untested => "untested",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Response {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Rejected => "rejected",
            Self::Unsupported => "unsupported",
            Self::Crashed => "crashed",
            Self::TimedOut => "timedOut",
            Self::Nonsense => "nonsense",
            Self::Unavailable => "unavailable",
        }
    }
}
