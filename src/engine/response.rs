//! What an engine did with one input, before it is compared with what the case expects.

use std::time::Duration;

/// A response, with what the engine logged meanwhile.
#[derive(Debug, Clone)]
pub(crate) struct Answer {
    pub response: Response,
    /// The engine's standard error, bounded. It is for the report and never decides.
    pub stderr: String,
    pub refused_step: Option<RefusedStep>,
}

/// The first request of a case, other than its last, that was answered with a 3xx or 4xx status.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RefusedStep {
    /// From 1.
    pub number: usize,
    pub status: u16,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Response {
    Accepted(Output),
    /// The engine gave the explicit signal that the input is invalid.
    Rejected(Rejection),
    /// The engine said that it does not read this syntax.
    Unsupported {
        message: String,
    },
    Crashed {
        message: String,
    },
    TimedOut {
        after: Duration,
    },
    /// The answer breaks the protocol, is too long, or is a dump that is not a merged map.
    Nonsense {
        message: String,
    },
    /// The engine could not be asked. The same cause always has the same words.
    Unavailable {
        cause: String,
    },
    /// The case cannot be put to any engine, such as a request file that holds no request.
    BrokenCase {
        message: String,
    },
    /// The user pressed Ctrl-C before the engine had answered.
    Interrupted,
}

/// What an engine gave for an input that it accepted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Output {
    /// The engine's own canonical form; for [`Task::Tmcl`](super::Task), nothing.
    Canonical(Vec<u8>),
    /// The CXTM that the kit wrote from the engine's JTM or XTM dump.
    FromDump {
        canonical: Vec<u8>,
        duplicates_removed: bool,
    },
    /// JSON, not yet checked. `http_status` is set for request cases.
    Json {
        json: Vec<u8>,
        http_status: Option<u16>,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Rejection {
    pub message: String,
    /// The check that refused the input, if the engine names one: a reader's reason, TMCL's
    /// `violation` or `schema`, or a name of the suite's own.
    pub check: Option<String>,
    /// The 4xx status that answered a request case.
    pub http_status: Option<u16>,
}

impl Response {
    pub(super) fn crashed(message: impl Into<String>) -> Self {
        Self::Crashed {
            message: message.into(),
        }
    }

    pub(super) fn nonsense(message: impl Into<String>) -> Self {
        Self::Nonsense {
            message: message.into(),
        }
    }
}

impl From<Response> for Answer {
    fn from(response: Response) -> Self {
        Self {
            response,
            stderr: String::new(),
            refused_step: None,
        }
    }
}
