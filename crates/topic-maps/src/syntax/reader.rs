//! The entry point: options, and bytes in, map out.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use canon::unmerged::{self, Unmerged};
use canon::{Locator, TopicMap};
use typed_arena::Arena;

use super::document::Mode;
use super::dump::Dump;
use super::load::Load;
use super::resolver::{Resolver, file_locator};
use super::{Diagnostic, Limits, ReadError, Syntax, ltm, xtm};
use base::decode::Texts;
use base::fault;
use base::files;
use base::limits::Budget;

/// Reads documents, with whatever they include or merge in, into maps.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    mode: Mode,
    resolver: Resolver,
    limits: Limits,
    name: Option<String>,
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
    /// The files that were included or merged in.
    #[doc(hidden)]
    pub included: Vec<PathBuf>,
}

/// A document to be read.
#[doc(hidden)]
pub struct Loaded {
    /// What to call it in messages.
    pub name: String,
    pub bytes: Vec<u8>,
    pub base: Locator<'static>,
    pub syntax: Syntax,
}

impl Reader {
    /// A strict reader with the default limits, which follows includes to any regular local file.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to accept, with a warning, the departures from the standards that real tools write.
    pub fn lenient(mut self, lenient: bool) -> Self {
        self.mode = if lenient { Mode::Lenient } else { Mode::Strict };
        self
    }

    /// Replaces the limits.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Follows includes and merges only to files under `folder`, wherever links lead.
    pub fn within(mut self, folder: impl Into<PathBuf>) -> Self {
        self.resolver = Resolver::Within(folder.into());
        self
    }

    /// Takes included and merged documents from `documents`, by locator, and never from disk.
    ///
    /// The locators may have any scheme. Naming a document that is not among them is a rejection,
    /// except for TMCL's template library, which is built in. This replaces any earlier call, and
    /// [`within`](Self::within).
    ///
    /// ```
    /// # use topic_maps as cxtm;
    /// use cxtm::canon::Locator;
    /// use cxtm::syntax::{Reader, Syntax};
    ///
    /// let base = Locator::for_document("http://example.org/opera.ctm")?;
    /// let reader = Reader::new().with_documents([(base.resolve("works.ctm")?, "tosca .")]);
    /// let parsed = reader.read("%include <works.ctm>", &base, Syntax::Ctm)?;
    /// assert_eq!(parsed.map.topics().len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_documents<'l>(
        mut self,
        documents: impl IntoIterator<Item = (Locator<'l>, impl Into<Vec<u8>>)>,
    ) -> Self {
        let documents = documents
            .into_iter()
            .map(|(locator, bytes)| (locator.without_fragment().to_string(), bytes.into()));
        self.resolver = Resolver::Documents(Arc::new(documents.collect()));
        self
    }

    /// Takes included files from `files`, by absolute path, and never from disk.
    pub(crate) fn with_files(
        mut self,
        files: impl Fn(&Path) -> std::io::Result<Cow<'static, [u8]>> + Send + Sync + 'static,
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
        self.read_all(self.input(path, syntax)?, Vec::new())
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
        self.read_all(self.input_at(base, bytes.into(), syntax), Vec::new())
    }

    /// Reads `main` and merges `others` into it.
    #[doc(hidden)]
    pub fn read_all(&self, main: Loaded, others: Vec<Loaded>) -> Result<Parsed, ReadError> {
        let base = main.base.clone();
        self.record(main, others, |load| {
            Ok(Parsed {
                map: load.finish()?,
                base,
                warnings: load.warnings(),
                included: load.files_read.drain().collect(),
            })
        })
    }

    /// Reads an engine's dump of its model (XTM or JTM), doing none of the engine's work: locators
    /// are not decoded again, no other document is read, and topics that still need merging are a
    /// rejection.
    pub(crate) fn read_dump(
        &self,
        bytes: impl Into<Vec<u8>>,
        base: &Locator<'_>,
        syntax: Syntax,
    ) -> Result<Dump, ReadError> {
        let mut reader = self.clone();
        reader.mode = Mode::Dump;
        reader.record(
            self.input_at(base, bytes.into(), syntax),
            Vec::new(),
            |load| {
                let map = load.finish()?;
                let had_repeats = load.repeats.as_ref().is_some_and(|it| it.are_in(&map));
                Ok(Dump { map, had_repeats })
            },
        )
    }

    /// What the file states before any merging, and the reifiers of the maps that it merges in:
    /// the input for a second implementation of merging. Not part of the stable interface.
    #[doc(hidden)]
    pub fn read_unmerged(
        &self,
        path: &Path,
        syntax: Syntax,
    ) -> Result<(Unmerged, Vec<usize>), ReadError> {
        self.record(self.input(path, syntax)?, Vec::new(), |load| {
            let dropped = load.dropped_reifiers.iter().copied();
            let dropped = dropped.map(unmerged::position).collect();
            Ok((Unmerged::of(&load.builder), dropped))
        })
    }

    /// The file at `path`, with its own address as the base.
    #[doc(hidden)]
    pub fn input(&self, path: &Path, syntax: Syntax) -> Result<Loaded, ReadError> {
        let name = path.display().to_string();
        let bytes = files::read(path, self.limits)?;
        let base = file_locator(path).map_err(|error| {
            ReadError::Unreadable(Diagnostic::new(&name, format!("cannot read it: {error}")))
        })?;
        Ok(Loaded {
            name,
            bytes,
            base,
            syntax,
        })
    }

    fn input_at(&self, base: &Locator<'_>, bytes: Vec<u8>, syntax: Syntax) -> Loaded {
        let file_name = base.as_str().rsplit('/').next().unwrap_or_default();
        Loaded {
            name: self.name.as_deref().unwrap_or(file_name).to_owned(),
            bytes,
            base: base.clone().into_owned(),
            syntax,
        }
    }

    /// Feeds the documents to a builder, and has `finish` make the result of it.
    fn record<T>(
        &self,
        main: Loaded,
        others: Vec<Loaded>,
        finish: impl FnOnce(&mut Load<'_>) -> fault::Result<T>,
    ) -> Result<T, ReadError> {
        let texts = Texts::default();
        let (arena, budget, name) = (Arena::new(), Budget::new(self.limits), main.name.clone());
        let mut load = Load::new(self.mode, &self.resolver, &texts, &arena, &budget);
        let mut inputs = [main].into_iter().chain(others);
        inputs
            .try_for_each(|input| {
                load.read(
                    &input.name,
                    input.bytes,
                    &input.base,
                    input.syntax.grammar(),
                )
            })
            .and_then(|()| xtm::post_process(&mut load))
            .and_then(|()| ltm::type_roles(&mut load))
            .and_then(|()| finish(&mut load))
            .map_err(|fault| load.error(fault, &name))
    }
}
