//! What an engine did with one input, before it is compared with what the case expects.

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use super::CANONICAL;
use base::ReadError;

/// A response, with what the engine logged meanwhile.
#[derive(Debug, Clone)]
pub struct Answer {
    pub response: Response,
    /// The engine's standard error, bounded. It is for the report and never decides.
    pub stderr: String,
    /// Only the answer to a request case has this.
    pub exchange: Option<Exchange>,
}

/// What a server did with a request case, beyond its response.
#[derive(Debug, Clone, Default)]
pub struct Exchange {
    /// The status that answered the last request.
    pub status: u16,
    /// The members of a refusal's body that say something: they are neither null nor blank.
    pub members: Vec<String>,
    pub refused_step: Option<RefusedStep>,
}

/// The first request of a case, other than its last, that was answered with a 3xx or 4xx status.
#[derive(Debug, Clone, Copy)]
pub struct RefusedStep {
    /// From 1.
    pub number: usize,
    pub status: u16,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Response {
    Accepted(Output),
    /// The engine gave the explicit signal that the input is invalid.
    Rejected(Rejection),
    /// The engine said that it does not read this syntax.
    Unsupported {
        message: String,
    },
    Crashed {
        message: String,
        /// The status with which the engine's process exited, if that is how it crashed.
        exit_status: Option<i32>,
    },
    TimedOut {
        after: Duration,
    },
    /// The answer breaks the protocol, or is a dump that the model cannot read.
    Nonsense {
        message: String,
    },
    /// The output has more bytes than the kit was told to take, which need not be the engine's fault.
    TooLong {
        limit: usize,
        message: String,
    },
    /// The engine could not be asked. The same cause always has the same words.
    Unavailable {
        cause: String,
    },
    /// The case cannot be put to any engine, such as one whose fixture is missing.
    BrokenCase {
        message: String,
    },
    /// The run was cancelled before the engine had answered.
    Interrupted,
}

/// What an engine gave for an input that it accepted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Output {
    pub bytes: Vec<u8>,
    /// The name of a [`Format`](super::Format). A dump that has been read is in the canonical form.
    pub format: &'static str,
    /// The IRI that the engine read the input under. Only a dump needs it.
    pub base: String,
    /// Whether the kit removed duplicates from the dump that this was made from.
    pub duplicates_removed: bool,
}

impl Output {
    pub fn canonical(bytes: Vec<u8>) -> Self {
        Self::new(bytes, CANONICAL)
    }

    pub fn new(bytes: Vec<u8>, format: &'static str) -> Self {
        Self {
            bytes,
            format,
            base: String::new(),
            duplicates_removed: false,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Rejection {
    pub message: String,
    /// The check that refused the input, if the engine names one: one of the model's, or a name
    /// of the suite's own.
    pub check: Option<String>,
}

impl Response {
    /// The response of `work`, so that a panic fails one case and not the run.
    pub fn catching_panics(work: impl FnOnce() -> Self) -> Self {
        panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
            Self::crashed(format!("panicked: {}", text.unwrap_or("no message")))
        })
    }

    pub fn rejected(check: &str, message: String) -> Self {
        Self::Rejected(Rejection {
            message,
            check: Some(check.to_owned()),
        })
    }

    /// The reference engine's response to a syntax that it does not read.
    pub fn no_reader(syntax: &str) -> Self {
        Self::Unsupported {
            message: format!("the reference engine has no reader for {syntax}"),
        }
    }

    pub fn crashed(message: impl Into<String>) -> Self {
        Self::Crashed {
            message: message.into(),
            exit_status: None,
        }
    }

    pub fn nonsense(message: impl Into<String>) -> Self {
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
            exchange: None,
        }
    }
}

/// A document that is unreadable or past a limit has not been found invalid.
impl From<ReadError> for Response {
    fn from(error: ReadError) -> Self {
        match error.reason() {
            Some(reason) => Self::rejected(reason.as_str(), error.to_string()),
            None => Self::crashed(format!("gave up: {error}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_crash_with_its_message() {
        let response = Response::catching_panics(|| panic!("index {} is out of range", 7));
        assert_eq!(
            response,
            Response::crashed("panicked: index 7 is out of range")
        );
    }
}
