//! What reading a document can report.

use std::fmt;

use crate::text;

/// Why a document gave no map. Only [`Rejected`](Self::Rejected) says that it is invalid.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The document was read and found invalid.
    #[error("{diagnostic}")]
    #[non_exhaustive]
    Rejected {
        /// The check that refused it.
        reason: Reason,
        /// Where and why.
        diagnostic: Diagnostic,
    },
    /// The document, or one that it names, could not be read.
    #[error("{0}")]
    Unreadable(Diagnostic),
    /// The document is past one of the [`Limits`](super::Limits).
    #[error("{0}")]
    Limit(Diagnostic),
}

/// The check that refused a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The bytes are not in the document's encoding, or that encoding is unknown.
    Encoding,
    /// The text breaks the grammar or a content model.
    Syntax,
    /// A prefix, template, variable or other document does not resolve.
    Reference,
    /// The map breaks a constraint of the data model.
    Model,
}

/// A message about a place in a document.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    file: String,
    message: String,
    help: Option<String>,
    place: Option<SourceLine>,
}

#[derive(Clone, Debug)]
pub struct SourceLine {
    pub line: usize,
    pub column: usize,
    /// The line, made printable and cut to the part around the place.
    pub excerpt: String,
    pub offset_in_excerpt: usize,
}

/// How many characters are shown on each side of a place: a whole map may be one line.
const CONTEXT: usize = 100;
/// Messages quote the document, which may hold a token of any length.
const LONGEST_MESSAGE: usize = 2000;

impl ReadError {
    #[doc(hidden)]
    pub fn rejected(reason: Reason, diagnostic: Diagnostic) -> Self {
        Self::Rejected { reason, diagnostic }
    }

    /// The check that refused the document, if it is invalid.
    pub fn reason(&self) -> Option<Reason> {
        match self {
            Self::Rejected { reason, .. } => Some(*reason),
            Self::Unreadable(_) | Self::Limit(_) => None,
        }
    }

    /// Where and why reading stopped.
    pub fn diagnostic(&self) -> &Diagnostic {
        match self {
            Self::Rejected { diagnostic, .. }
            | Self::Unreadable(diagnostic)
            | Self::Limit(diagnostic) => diagnostic,
        }
    }
}

impl Reason {
    /// The name used in case lists and adapter protocols.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Encoding => "encoding",
            Self::Syntax => "syntax",
            Self::Reference => "reference",
            Self::Model => "model",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Diagnostic {
    #[doc(hidden)]
    pub fn source_line(&self) -> Option<&SourceLine> {
        self.0.place.as_ref()
    }

    #[doc(hidden)]
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// A message about `file` as a whole.
    #[doc(hidden)]
    pub fn new(file: &str, message: impl Into<String>) -> Self {
        let mut message = message.into();
        if message.len() > LONGEST_MESSAGE {
            let start = message.floor_char_boundary(LONGEST_MESSAGE / 2);
            let end = message.ceil_char_boundary(message.len() - LONGEST_MESSAGE / 2);
            message.replace_range(start..end, "…");
        }
        Self(Box::new(Details {
            file: file.to_owned(),
            message,
            help: None,
            place: None,
        }))
    }

    /// Points at the byte `offset` in `source`, the file's text.
    #[doc(hidden)]
    pub fn at(mut self, source: &str, offset: usize) -> Self {
        let (before, after) = source.split_at(source.floor_char_boundary(offset));
        let bytes = source.as_bytes();
        let line_ends = memchr::memchr2_iter(b'\n', b'\r', before.as_bytes());
        let line = 1 + line_ends
            .filter(|&at| !bytes[at..].starts_with(b"\r\n"))
            .count();
        let before = &before[before.rfind(['\n', '\r']).map_or(0, |end| end + 1)..];
        let after = &after[..after.find(['\n', '\r']).unwrap_or(after.len())];
        let start = before
            .char_indices()
            .nth_back(CONTEXT)
            .map_or(0, |(at, _)| at);
        let end = after
            .char_indices()
            .nth(CONTEXT)
            .map_or(after.len(), |(at, _)| at);
        let left = [
            if start > 0 { "…" } else { "" },
            &text::printable(&before[start..]),
        ]
        .concat();
        let excerpt = [
            left.as_str(),
            &*text::printable(&after[..end]),
            if end < after.len() { "…" } else { "" },
        ]
        .concat();
        self.0.place = Some(SourceLine {
            line,
            column: before.chars().count() + 1,
            excerpt,
            offset_in_excerpt: left.len(),
        });
        self
    }

    #[doc(hidden)]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// The name of the document, which may be one that the input includes.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The line and the column in characters, both from 1, unless the whole file is meant.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.0
            .place
            .as_ref()
            .map(|place| (place.line, place.column))
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::one_line(self.file()))?;
        if let Some((line, column)) = self.position() {
            write!(f, ":{line}:{column}")?;
        }
        write!(f, ": {}", text::one_line(self.message()))?;
        self.0
            .help
            .iter()
            .try_for_each(|help| write!(f, " ({help})"))
    }
}
