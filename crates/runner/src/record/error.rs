//! What fails a run besides its cases.

use std::fmt;

use base::text::counted;
use serde::{Deserialize, Serialize};

use super::is_default;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunError {
    pub engine: String,
    /// `None` if the error is about all of the engine's suites.
    #[serde(default, skip_serializing_if = "is_default")]
    pub suite: Option<String>,
    #[serde(flatten)]
    pub problem: Problem,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Problem {
    /// The engine did not stop cleanly.
    Teardown {
        message: String,
    },
    KnownFailurePasses {
        case: String,
    },
    /// A known failure fails in another way than its list says.
    KnownFailureChanged {
        case: String,
        found: String,
        listed: String,
        reason: String,
    },
    KnownFailureUnmatched {
        pattern: String,
    },
    /// The rows show this, so no record stores it. No known failure excuses it.
    NotAsked {
        cases: usize,
    },
    /// The rows show this too. An engine that may call single cases unsupported could drop every
    /// case that it would fail.
    PartlyUnsupported {
        cases: usize,
    },
    /// An error of which the record has only the sentence.
    Untyped {
        message: String,
    },
}

impl RunError {
    pub fn new(engine: &str, suite: Option<&str>, problem: Problem) -> Self {
        Self {
            engine: engine.to_owned(),
            suite: suite.map(str::to_owned),
            problem,
        }
    }
}

impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let engine = &self.engine;
        match &self.problem {
            Problem::Teardown { message } => write!(f, "{engine}: {message}"),
            Problem::KnownFailurePasses { case } => write!(
                f,
                "{engine} now passes {case}; remove it from the known failures"
            ),
            Problem::KnownFailureChanged {
                case,
                found,
                listed,
                reason,
            } => write!(
                f,
                "{engine} now fails {case} as `{found}`, but its known failure is of the kind `{listed}`: {reason}"
            ),
            Problem::KnownFailureUnmatched { pattern } => write!(
                f,
                "the known failure `{pattern}` of {engine} matches no case"
            ),
            Problem::NotAsked { cases } => write!(
                f,
                "{engine} could not be asked about {}",
                counted(*cases, "case")
            ),
            Problem::PartlyUnsupported { cases } => write!(
                f,
                "{engine} called {} of {} unsupported and answered others, so it has not passed that suite; \
                 to leave out optional features, list their tags under [declined-tags] in an engine file",
                counted(*cases, "case"),
                self.suite.as_deref().unwrap_or_default()
            ),
            Problem::Untyped { message } => f.write_str(message),
        }
    }
}
