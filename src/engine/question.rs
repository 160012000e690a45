//! What an engine is asked.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use super::NameIndex;

/// One input for an engine. It holds nothing that tells a valid case from an invalid one.
#[derive(Clone)]
pub(crate) struct Question<'a> {
    /// The suite's syntax: `ctm`, `xtm21`, `tmcl`, or whatever a manifest names.
    pub syntax: &'a str,
    pub task: Task,
    /// The input's file name, without a folder.
    pub name: &'a str,
    pub content: &'a [u8],
    /// The files that the input may include.
    pub neighbours: Arc<dyn Neighbours>,
}

/// What the engine is to do with an input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Task {
    /// Read a topic map and give its CXTM, or a dump.
    TopicMap,
    /// Read a document and give a JSON value, or the value's canonical form.
    Value,
    /// Check a topic map against the TMCL schema in it. Only the verdict counts.
    Tmcl,
    /// The input is an HTTP request, which is sent as it is.
    Request,
}

/// The files in an input's folder and below it.
pub(crate) trait Neighbours: Send + Sync {
    /// Their paths, relative to that folder, with `/` between the parts.
    fn names(&self) -> &[String];

    /// An index of [`Self::names`], which a folder of many cases should keep.
    fn index(&self) -> Cow<'_, NameIndex> {
        Cow::Owned(NameIndex::of(self.names()))
    }

    /// The content of one of them.
    fn read(&self, name: &str) -> io::Result<Cow<'_, [u8]>>;
}

/// The neighbours of an input that has none.
pub(crate) struct Alone;

impl Neighbours for Alone {
    fn names(&self) -> &[String] {
        &[]
    }

    fn read(&self, _name: &str) -> io::Result<Cow<'_, [u8]>> {
        Err(io::ErrorKind::NotFound.into())
    }
}
