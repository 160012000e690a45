//! The entry point: options, and bytes in, map out.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use canon::{Locator, TopicMap};

use super::resolver::{Resolver, file_locator};
use super::{Diagnostic, ReadError, Syntax};

/// Reads documents, with whatever they include or merge in, into maps.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    pub(super) lenient: bool,
    pub(super) limits: Limits,
    pub(super) resolver: Resolver,
    pub(super) name: Option<String>,
}

/// What a reader refuses, so that no input can exhaust time or memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The bytes in one document, once unpacked.
    pub size: u64,
    /// The levels of nesting: elements, embedded topics, template calls and includes.
    pub depth: u32,
    /// The factor by which gzip data, entities or templates may grow.
    pub expansion: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            size: 4 << 30,
            depth: 1000,
            expansion: 100,
        }
    }
}

/// A document that was accepted.
#[derive(Debug)]
#[non_exhaustive]
pub struct Parsed {
    /// The merged, valid map.
    pub map: TopicMap,
    /// The document's locator: the base of its canonical form.
    pub base: Locator<'static>,
    /// What was accepted although it is doubtful.
    pub warnings: Vec<Diagnostic>,
}

impl Reader {
    /// A strict reader with the default limits, which follows includes to any regular local file.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to accept, with a warning, the departures from the standards that real tools write.
    pub fn lenient(mut self, lenient: bool) -> Self {
        self.lenient = lenient;
        self
    }

    /// Replaces the limits.
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Follows includes and merges only to files under `folder`, wherever links lead.
    pub fn within(mut self, folder: impl Into<PathBuf>) -> Self {
        self.resolver = Resolver::Within(folder.into());
        self
    }

    /// Takes included files from `files`, by absolute path, and never from disk.
    pub(crate) fn with_files(
        mut self,
        files: impl Fn(&Path) -> Option<Cow<'static, [u8]>> + Send + Sync + 'static,
    ) -> Self {
        self.resolver = Resolver::Memory(Arc::new(files));
        self
    }

    /// What to call the document in messages, in place of its file name.
    pub(crate) fn named(mut self, name: &str) -> Self {
        self.name = Some(name.to_owned());
        self
    }

    /// Reads the file at `path`, with its own address as the base.
    ///
    /// # Errors
    ///
    /// If the document is invalid, unreadable or past a limit.
    pub fn read_file(&self, path: &Path, syntax: Syntax) -> Result<Parsed, ReadError> {
        let name = path.display().to_string();
        let base = file_locator(path).map_err(|error| unreadable(&name, &error))?;
        self.clone()
            .named(&name)
            .read(self.bytes(path)?, &base, syntax)
    }

    /// Reads `bytes`, gzipped or not, as the document at `base`.
    ///
    /// # Errors
    ///
    /// If the document is invalid or past a limit, or names one that is unreadable.
    pub fn read(
        &self,
        bytes: impl Into<Vec<u8>>,
        base: &Locator<'_>,
        syntax: Syntax,
    ) -> Result<Parsed, ReadError> {
        let _ = (bytes.into(), base, syntax);
        Err(ReadError::Unreadable(Diagnostic::new(
            "",
            "the readers are not built yet",
        )))
    }

    /// Reads an engine's dump of its model (XTM or JTM), doing none of the engine's work: locators
    /// are not decoded again, no other document is read, and topics that still need merging are a
    /// rejection. `map.duplicates_removed()` says how many equal statements were dropped.
    pub(crate) fn read_dump(
        &self,
        bytes: impl Into<Vec<u8>>,
        base: &Locator<'_>,
        syntax: Syntax,
    ) -> Result<Parsed, ReadError> {
        self.read(bytes, base, syntax)
    }

    /// The bytes of the file at `path`, within the size limit.
    pub(crate) fn bytes(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
        let size = file
            .metadata()
            .map_err(|error| unreadable(&name, &error))?
            .len();
        self.bytes_from(file, &name, size)
    }

    /// All of `source`, which is expected to hold `size` bytes, within the size limit.
    pub(crate) fn bytes_from(
        &self,
        source: impl Read,
        name: &str,
        size: u64,
    ) -> Result<Vec<u8>, ReadError> {
        self.limits.check_size(name, size)?;
        let mut bytes = Vec::with_capacity(size as usize);
        let mut source = source.take(self.limits.size.saturating_add(1));
        source
            .read_to_end(&mut bytes)
            .map_err(|error| unreadable(name, &error))?;
        self.limits.check_size(name, bytes.len() as u64)?;
        Ok(bytes)
    }
}

impl Limits {
    pub(super) fn check_size(&self, name: &str, size: u64) -> Result<(), ReadError> {
        if size <= self.size {
            return Ok(());
        }
        let message = format!(
            "the document is larger than the limit of {} MiB",
            self.size >> 20
        );
        Err(ReadError::Limit(
            Diagnostic::new(name, message).with_help("--max-size raises the limit"),
        ))
    }
}

fn unreadable(name: &str, error: &std::io::Error) -> ReadError {
    ReadError::Unreadable(Diagnostic::new(name, format!("cannot be read: {error}")))
}
