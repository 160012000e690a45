//! How readers fail. A fault holds only a number for its place; it becomes a [`ReadError`], with a
//! file, a line and an excerpt, once reading has stopped.

use canon::ErrorKind;

use super::{Diagnostic, ReadError, Reason};

pub(super) type Result<T> = std::result::Result<T, Fault>;

/// A byte in one of the documents being read. It fits the builder's origins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Position(pub(super) u64);

/// Boxed, since every function of every reader returns it.
#[derive(Debug)]
pub(super) struct Fault(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: Kind,
    at: Position,
    message: String,
    help: Option<&'static str>,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Rejected(Reason),
    Unreadable,
    Limit,
}

const OFFSET_BITS: u32 = 40;

impl Position {
    /// The start of a document. Zero is kept for no place at all.
    pub(super) fn start_of(document: usize) -> Self {
        Self((document as u64 + 1) << OFFSET_BITS)
    }

    pub(super) fn plus(self, offset: usize) -> Self {
        Self(self.0 + offset as u64)
    }

    /// The number of the document and the offset in it.
    pub(super) fn split(self) -> Option<(usize, usize)> {
        let document = (self.0 >> OFFSET_BITS).checked_sub(1)?;
        Some((document as usize, (self.0 % (1 << OFFSET_BITS)) as usize))
    }

    pub(super) fn encoding(self, message: impl Into<String>) -> Fault {
        self.fault(Kind::Rejected(Reason::Encoding), message.into())
    }

    pub(super) fn syntax(self, message: impl Into<String>) -> Fault {
        self.fault(Kind::Rejected(Reason::Syntax), message.into())
    }

    pub(super) fn reference(self, message: impl Into<String>) -> Fault {
        self.fault(Kind::Rejected(Reason::Reference), message.into())
    }

    /// Something is named here that may be valid, but that we cannot or will not read.
    pub(super) fn unreadable(self, message: impl Into<String>) -> Fault {
        self.fault(Kind::Unreadable, message.into())
    }

    pub(super) fn limit(self, message: impl Into<String>) -> Fault {
        self.fault(Kind::Limit, message.into())
    }

    pub(super) fn rejected(self, reason: Reason, message: String) -> Fault {
        self.fault(Kind::Rejected(reason), message)
    }

    #[cold]
    fn fault(self, kind: Kind, message: String) -> Fault {
        Fault(Box::new(Details {
            kind,
            at: self,
            message,
            help: None,
        }))
    }
}

impl Fault {
    pub(super) fn with_help(mut self, help: &'static str) -> Self {
        self.0.help = Some(help);
        self
    }

    /// `place` makes the diagnostic for a message at a position.
    pub(super) fn into_error(self, place: impl Fn(Position, String) -> Diagnostic) -> ReadError {
        let mut diagnostic = place(self.0.at, self.0.message);
        if let Some(help) = self.0.help {
            diagnostic = diagnostic.with_help(help);
        }
        match self.0.kind {
            Kind::Rejected(reason) => ReadError::Rejected { reason, diagnostic },
            Kind::Unreadable => ReadError::Unreadable(diagnostic),
            Kind::Limit => ReadError::Limit(diagnostic),
        }
    }
}

impl From<canon::Error> for Fault {
    fn from(error: canon::Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::TooLarge => Kind::Limit,
            _ => Kind::Rejected(Reason::Model),
        };
        Position(error.origin()).fault(kind, error.to_string())
    }
}

/// "a", "a or b", "a, b or c".
pub(super) fn alternatives(choices: &[String]) -> String {
    match choices {
        [rest @ .., last] if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => choices.concat(),
    }
}

/// The start of `text`, quoted for a message.
pub(super) fn quoted(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(60)];
    let shown = shown.split(['\r', '\n']).next().unwrap_or(shown);
    let more = if shown.len() < text.len() { "…" } else { "" };
    format!("`{shown}{more}`")
}
