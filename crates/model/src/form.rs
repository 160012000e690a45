//! A document on its way to the canonical form, for the commands `canon` and `diff`.

use std::any::Any;
use std::borrow::Cow;
use std::io::{self, Write};
use std::path::PathBuf;

use base::Limits;

use crate::Comparison;

/// One of the things that a model's documents hold, such as a dataset or a query's result.
#[derive(Debug, PartialEq, Eq)]
pub struct Content {
    pub noun: &'static str,
    /// Its canonical form starts with one of these.
    pub openings: &'static [&'static str],
}

/// A document that a user named.
pub struct Source<'a> {
    /// What to call it in messages.
    pub name: &'a str,
    /// These are not gzipped.
    pub bytes: Vec<u8>,
    /// An id or an extension that the reader knows, or [`CANONICAL`](crate::CANONICAL).
    pub syntax: &'a str,
    pub base: &'a str,
    pub limits: Limits,
    /// Whether to accept, with a warning, the departures from the standards that real tools write.
    pub lenient: bool,
    /// The options of a suite, and any that the reader has for single documents.
    pub comparison: &'a Comparison,
    /// What the document that it will be compared with holds.
    pub compared_with: Option<&'static Content>,
}

/// The canonical form of a document.
pub struct Form {
    pub name: String,
    pub text: FormText,
    /// What was accepted although it is doubtful.
    pub warnings: Vec<String>,
    /// The files that the document includes.
    pub included: Vec<PathBuf>,
    /// What the reader keeps for its own [`compare`](crate::Reader::compare), such as the
    /// document's abbreviations.
    pub kept: Option<Box<dyn Any + Send + Sync>>,
}

pub enum FormText {
    Whole(Vec<u8>),
    /// A form that is several times larger than what it is made from is written only when needed.
    Streamed(Box<dyn Stream>),
}

pub trait Stream: Send + Sync {
    /// Writes the form. It gives the warnings that only show once the content has been sorted.
    fn write_to(&self, out: &mut dyn Write) -> io::Result<Vec<String>>;
}

impl Form {
    pub fn new(name: &str, text: FormText) -> Self {
        Self {
            name: name.to_owned(),
            text,
            warnings: Vec::new(),
            included: Vec::new(),
            kept: None,
        }
    }

    pub fn keeping(mut self, kept: impl Any + Send + Sync) -> Self {
        self.kept = Some(Box::new(kept));
        self
    }

    pub fn kept<T: Any>(&self) -> Option<&T> {
        self.kept.as_ref()?.downcast_ref()
    }

    /// See [`Stream::write_to`].
    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<Vec<String>> {
        match &self.text {
            FormText::Whole(bytes) => out.write_all(bytes).map(|()| Vec::new()),
            FormText::Streamed(stream) => stream.write_to(out),
        }
    }

    pub fn bytes(&self) -> Cow<'_, [u8]> {
        if let FormText::Whole(bytes) = &self.text {
            return bytes.into();
        }
        let mut bytes = Vec::new();
        self.write_to(&mut bytes)
            .expect("writing to memory cannot fail");
        bytes.into()
    }

    /// Whether the two have the same bytes. This writes out at most one of them.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let (held, streamed) = match other.text {
            FormText::Whole(_) => (other.bytes(), self),
            FormText::Streamed(_) => (self.bytes(), other),
        };
        let mut rest = Expecting(&held);
        streamed.write_to(&mut rest).is_ok() && rest.0.is_empty()
    }
}

/// A writer that fails at anything but these bytes, in their order.
struct Expecting<'a>(&'a [u8]);

impl Write for Expecting<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let rest = self.0.strip_prefix(bytes);
        self.0 = rest.ok_or(io::ErrorKind::InvalidData)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
