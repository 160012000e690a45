//! How readers fail. A fault holds only a number for its place; it becomes a [`ReadError`], with a
//! file, a line and an excerpt, once reading has stopped.

use super::{Diagnostic, ReadError, Reason};

pub type Result<T> = std::result::Result<T, Fault>;

/// The place of a byte in one of the documents being read. It is one number, so that the builder
/// can keep it as an item's origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position(pub u64);

/// The text of one of the documents being read, or what is left of it.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub text: &'a str,
    pub start: Position,
}

/// Why reading stopped. It is boxed, since every function of every reader returns it.
#[derive(Debug)]
pub struct Fault(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: FaultKind,
    at: Position,
    message: String,
    help: Option<&'static str>,
}

#[derive(Clone, Copy, Debug)]
enum FaultKind {
    Rejected(Reason),
    Unreadable,
    Limit,
}

const OFFSET_BITS: u32 = 40;

impl Position {
    /// The start of a document. Zero is kept for no place at all.
    pub fn start_of(document: usize) -> Self {
        Self((document as u64 + 1) << OFFSET_BITS)
    }

    pub fn plus(self, offset: usize) -> Self {
        Self(self.0 + offset as u64)
    }

    /// The number of the document and the offset in it.
    pub fn split(self) -> Option<(usize, usize)> {
        let document = (self.0 >> OFFSET_BITS).checked_sub(1)?;
        Some((document as usize, (self.0 % (1 << OFFSET_BITS)) as usize))
    }

    pub fn encoding(self, message: impl Into<String>) -> Fault {
        self.fault(FaultKind::Rejected(Reason::Encoding), message.into())
    }

    pub fn syntax(self, message: impl Into<String>) -> Fault {
        self.fault(FaultKind::Rejected(Reason::Syntax), message.into())
    }

    pub fn reference(self, message: impl Into<String>) -> Fault {
        self.fault(FaultKind::Rejected(Reason::Reference), message.into())
    }

    /// Something is named here that may be valid, but that we cannot or will not read.
    pub fn unreadable(self, message: impl Into<String>) -> Fault {
        self.fault(FaultKind::Unreadable, message.into())
    }

    pub fn limit(self, message: impl Into<String>) -> Fault {
        self.fault(FaultKind::Limit, message.into())
    }

    pub fn rejected(self, reason: Reason, message: String) -> Fault {
        self.fault(FaultKind::Rejected(reason), message)
    }

    #[cold]
    fn fault(self, kind: FaultKind, message: String) -> Fault {
        Fault(Box::new(Details {
            kind,
            at: self,
            message,
            help: None,
        }))
    }
}

impl<'a> Source<'a> {
    /// Removes the first `length` bytes and returns them. A lexer advances in this way.
    #[inline]
    pub fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.text) = self.text.split_at(length);
        self.start = self.start.plus(length);
        taken
    }

    /// The fault of a text whose first character starts no token.
    #[cold]
    pub fn no_token(&self) -> Fault {
        let c = self.text.chars().next().unwrap_or_default();
        let message = format!("no token starts with {c:?} (U+{:04X})", u32::from(c));
        self.start.syntax(message)
    }

    pub fn at(&self, offset: usize) -> Position {
        self.start.plus(offset)
    }

    /// The position of `part`, which is a slice of the text.
    pub fn position_of(&self, part: &str) -> Position {
        self.at(part.as_ptr().addr() - self.text.as_ptr().addr())
    }
}

impl From<canon::Error> for Fault {
    fn from(error: canon::Error) -> Self {
        let at = Position(error.origin());
        match error.kind() {
            canon::ErrorKind::TooLarge => at.limit(error.to_string()),
            _ => at.rejected(Reason::Model, error.to_string()),
        }
    }
}

impl Fault {
    pub fn with_help(mut self, help: &'static str) -> Self {
        self.0.help = Some(help);
        self
    }

    /// Where the grammar is broken, if that is what is wrong and no help is known yet.
    pub(crate) fn place_of_unexpected(&self) -> Option<Position> {
        let is_syntax = matches!(self.0.kind, FaultKind::Rejected(Reason::Syntax));
        (is_syntax && self.0.help.is_none()).then_some(self.0.at)
    }

    /// The error for a fault of the file `name` as a whole.
    pub fn about(self, name: &str) -> ReadError {
        self.into_error(|_, message| Diagnostic::new(name, message))
    }

    /// `place` makes the diagnostic for a message at a position.
    pub fn into_error(self, place: impl Fn(Position, String) -> Diagnostic) -> ReadError {
        let mut diagnostic = place(self.0.at, self.0.message);
        if let Some(help) = self.0.help {
            diagnostic = diagnostic.with_help(help);
        }
        match self.0.kind {
            FaultKind::Rejected(reason) => ReadError::Rejected { reason, diagnostic },
            FaultKind::Unreadable => ReadError::Unreadable(diagnostic),
            FaultKind::Limit => ReadError::Limit(diagnostic),
        }
    }
}

/// The start of `text`, quoted for a message.
pub fn quoted(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(60)];
    let shown = shown.split(['\r', '\n']).next().unwrap_or(shown);
    let more = if shown.len() < text.len() { "…" } else { "" };
    format!("`{shown}{more}`")
}
