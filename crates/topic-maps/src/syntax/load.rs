//! The state of one reading: a builder, and the documents that feed it.
//!
//! Every syntax's reader works through this module, which knows none of them.

use std::any::Any;
use std::path::{Path, PathBuf};

use canon::{Builder, Identity, ItemId, Locator, NameId, TopicId, TopicMap};
use foldhash::HashSet;
use typed_arena::Arena;

use super::document::{Document, Mode};
use super::dump::Repeats;
use super::lenient::{Departure, relative_file};
use super::resolver::{
    Found, OTHER_TMCL_TEMPLATES, Resolver, TMCL_TEMPLATES, Unresolved, file_path,
};
use base::decode::{Rules, Texts, decode};
use base::fault::{Fault, Position, Result};
use base::limits::Budget;
use base::{Diagnostic, ReadError, lock};

/// The parser of a syntax.
#[derive(Clone, Copy)]
pub(super) struct Grammar {
    pub(super) encoding: Rules,
    pub(super) read: for<'a> fn(&mut Load<'a>, &'a Document<'a>) -> Result<()>,
}

pub(super) struct Load<'a> {
    pub(super) builder: Builder,
    pub(super) budget: &'a Budget,
    /// The reifiers of merged-in maps, which reify nothing in the result.
    pub(super) dropped_reifiers: Vec<TopicId>,
    /// Warnings about what is valid, but probably not meant.
    pub(super) doubts: Vec<(Position, &'static str)>,
    /// These are looked for only in a dump.
    pub(super) repeats: Option<Repeats>,
    /// The real paths of the documents that others name.
    pub(super) files_read: HashSet<PathBuf>,
    /// At most one value of each type. See [`Self::state`].
    states: Vec<Box<dyn Any>>,
    mode: Mode,
    resolver: &'a Resolver,
    texts: &'a Texts,
    arena: &'a Arena<Document<'a>>,
    /// Every document is kept to the end, since merging can find a fault in any of them.
    documents: Vec<&'a Document<'a>>,
    /// The documents being read, outermost first, with their real paths if they were opened here.
    open: Vec<(&'a Document<'a>, Option<PathBuf>)>,
    locators_read: HashSet<&'a str>,
}

impl<'a> Load<'a> {
    pub(super) fn new(
        mode: Mode,
        resolver: &'a Resolver,
        texts: &'a Texts,
        arena: &'a Arena<Document<'a>>,
        budget: &'a Budget,
    ) -> Self {
        Self {
            builder: Builder::new(),
            budget,
            dropped_reifiers: Vec::new(),
            doubts: Vec::new(),
            repeats: (mode == Mode::Dump).then(Repeats::default),
            states: Vec::new(),
            mode,
            resolver,
            texts,
            arena,
            documents: Vec::new(),
            open: Vec::new(),
            locators_read: HashSet::default(),
            files_read: HashSet::default(),
        }
    }

    /// Reads a document that the caller supplied. Any after the first is merged in.
    pub(super) fn read(
        &mut self,
        name: &str,
        bytes: Vec<u8>,
        base: &Locator<'_>,
        grammar: Grammar,
    ) -> Result<()> {
        if self.has_read(base) {
            return Ok(());
        }
        let document = self.add(name.to_owned(), bytes, base, grammar.encoding)?;
        self.budget.earn(document.text.len());
        self.enter(document, None, grammar.read)
    }

    /// Calls `read` with a main document that another `Load` has already decoded.
    pub(super) fn read_decoded(
        &mut self,
        document: &'a Document<'a>,
        read: impl FnOnce(&mut Self, &'a Document<'a>) -> Result<()>,
    ) -> Result<()> {
        self.documents.push(document);
        self.enter(document, None, read)
    }

    /// Merges in the document that is named at `at`, unless it has been read.
    pub(super) fn merge(
        &mut self,
        target: &Locator<'_>,
        grammar: Grammar,
        at: Position,
    ) -> Result<()> {
        if self.has_read(target) {
            return Ok(());
        }
        self.follow(target, grammar.encoding, at, grammar.read)
    }

    /// Has `read` read the document that is named at `at`, unless it is being read.
    pub(super) fn follow(
        &mut self,
        target: &Locator<'_>,
        encoding: Rules,
        at: Position,
        read: impl FnOnce(&mut Self, &'a Document<'a>) -> Result<()>,
    ) -> Result<()> {
        let target = self.address(target, at)?;
        let name = self.name_of(&target);
        if self.mode == Mode::Dump {
            return Err(at.reference(format!(
                "the output must hold the whole map, and cannot name {name}"
            )));
        }
        if self.open.iter().any(|(open, _)| open.locator == target) {
            return Ok(());
        }
        let found = self.resolver.find(&target).map_err(|why| match why {
            Unresolved::Missing => at.reference(format!("there is no document {name}")),
            Unresolved::Refused(why) => at.unreadable(format!("cannot read {name}: {why}")),
        })?;
        let (bytes, path) = match found {
            Found::Bytes(bytes) => (bytes.into_owned(), None),
            // Symbolic links can give one file endlessly many locators, so a cycle is also looked
            // for by path.
            Found::File(path) if self.open.iter().any(|open| open.1.as_ref() == Some(&path)) => {
                return Ok(());
            }
            Found::File(path) => (
                base::files::load(&path, &name, at, self.budget.limits)?,
                Some(path),
            ),
        };
        let limits = self.budget.limits;
        limits.check_depth(self.open.len(), "includes and merges", at)?;
        let is_repeat = match &path {
            Some(path) => !self.files_read.insert(path.clone()),
            None => self.has_read(&target),
        };
        let document = self.add(name, bytes, &target, encoding)?;
        if is_repeat {
            let cost = document.text.len() + 1024;
            self.budget.spend(cost, "repeated merges grow", at)?;
        } else {
            self.budget.earn(document.text.len());
        }
        self.enter(document, path, read)
    }

    /// The document that is meant by `target`, which the one being read names at `at`.
    pub(super) fn address(&self, target: &Locator<'_>, at: Position) -> Result<Locator<'static>> {
        let target = target.without_fragment().into_owned();
        let (text, (document, _)) = (target.as_str(), &self.open[self.open.len() - 1]);
        let is_odd = relative_file(text).is_some() || OTHER_TMCL_TEMPLATES.contains(&text);
        if !is_odd || self.resolver.find(&target).is_ok() {
            return Ok(target);
        }
        if let Some(relative) = relative_file(text) {
            document.tolerate_relative_file(text, at)?;
            return Ok(document.locator.resolve_decoded(relative).into_owned());
        }
        let message =
            format!("the address of TMCL's template library is <{TMCL_TEMPLATES}>, not <{text}>");
        document.tolerate(Departure::LIBRARY_ADDRESS, at, &message)?;
        Ok(target.resolve_decoded(TMCL_TEMPLATES))
    }

    /// Refers to the topic with an identity that is written at `at`.
    #[inline]
    pub(super) fn topic(
        &mut self,
        identity: Identity,
        locator: &Locator<'_>,
        at: Position,
    ) -> Result<TopicId> {
        self.budget.spend_on_locator(locator.as_str(), at)?;
        Ok(self.builder.topic(identity, locator)?)
    }

    /// Gives `topic` an identity that is written at `at`.
    pub(super) fn identify(
        &mut self,
        topic: TopicId,
        identity: Identity,
        locator: &Locator<'_>,
        at: Position,
    ) -> Result<()> {
        self.budget.spend_on_locator(locator.as_str(), at)?;
        if let Some(repeats) = &mut self.repeats {
            repeats.identifier(identity, locator);
        }
        Ok(self.at(at).add_identity(topic, identity, locator)?)
    }

    /// Gives anything but a topic an item identifier that is written at `at`.
    pub(super) fn identify_item(
        &mut self,
        item: ItemId,
        locator: &Locator<'_>,
        at: Position,
    ) -> Result<()> {
        if let Some(repeats) = &mut self.repeats {
            repeats.identifier(Identity::ItemIdentifier, locator);
        }
        Ok(self.at(at).add_item_identifier(item, locator)?)
    }

    /// Adds a variant that is written at `at`.
    pub(super) fn variant(
        &mut self,
        name: NameId,
        (value, datatype): (&str, &Locator<'_>),
        themes: &[TopicId],
        at: Position,
    ) -> Result<ItemId> {
        self.inherit(self.builder.theme_count(name)?, at)?;
        Ok(self.at(at).variant(name, value, datatype, themes)?)
    }

    /// Counts themes against the expansion limit, since each variant gets a copy of its name's.
    pub(super) fn inherit(&self, themes: usize, at: Position) -> Result<()> {
        self.budget
            .spend(8 * themes, "the scopes of variants grow", at)
    }

    /// Passes on `topics`, which the document lists as a set.
    #[inline]
    pub(super) fn set_of(&mut self, topics: Vec<TopicId>) -> Vec<TopicId> {
        if let Some(repeats) = &mut self.repeats {
            repeats.set(&topics);
        }
        topics
    }

    /// The topic that an id means in the last of `chain`, a list of documents in which each
    /// includes the next: it has an item identifier in every one.
    pub(super) fn topic_by_id(
        &mut self,
        chain: &[&Document<'_>],
        id: &str,
        at: Position,
    ) -> Result<TopicId> {
        let locator = chain[0].locator.with_fragment(id);
        let topic = self.topic(Identity::ItemIdentifier, &locator, at)?;
        for document in &chain[1..] {
            let locator = document.locator.with_fragment(id);
            self.budget
                .spend(8, "the ids of included documents grow", at)?;
            self.identify(topic, Identity::ItemIdentifier, &locator, at)?;
        }
        Ok(topic)
    }

    /// Returns the builder, set to report the faults of the next calls at `at`.
    #[inline]
    pub(super) fn at(&mut self, at: Position) -> &mut Builder {
        self.builder.set_origin(at.0);
        &mut self.builder
    }

    /// What a syntax's reader keeps from one document to the next, in a type of its own.
    pub(super) fn state<T: Any + Default>(&mut self) -> &mut T {
        if !self.states.iter().any(|state| state.is::<T>()) {
            self.states.push(Box::new(T::default()));
        }
        let found = self
            .states
            .iter_mut()
            .find_map(|state| state.downcast_mut());
        found.expect("it was there, or has just been added")
    }

    /// The locator of the main document.
    pub(super) fn base(&self) -> &'a Locator<'static> {
        &self.documents[0].locator
    }

    /// Whether the main document is being read, and not one that it includes or merges in.
    pub(super) fn is_in_main_document(&self) -> bool {
        matches!(self.open[..], [(open, _)] if open.start == Position::start_of(0))
    }

    /// Reifies the map. In a merged-in document, the reifier stays an ordinary topic instead.
    pub(super) fn reify_map(&mut self, reifier: TopicId, at: Position) -> Result<()> {
        if self.is_in_main_document() {
            let map = self.builder.map();
            self.at(at).reify(map, reifier)?;
        } else {
            self.dropped_reifiers.push(reifier);
        }
        Ok(())
    }

    pub(super) fn finish(&mut self) -> Result<TopicMap> {
        let builder = std::mem::take(&mut self.builder);
        Ok(match self.mode {
            Mode::Dump => builder.finish_without_merging()?,
            Mode::Strict | Mode::Lenient => builder.finish()?,
        })
    }

    /// One warning for each kind of departure, at its first place, and one for each doubt.
    pub(super) fn warnings(&self) -> Vec<Diagnostic> {
        let mut seen = HashSet::default();
        let departures = self
            .documents
            .iter()
            .flat_map(|it| lock(&it.departures).clone());
        let departures = departures.map(|(Departure(warning), at)| (at, warning));
        let all = departures
            .filter(|(_, warning)| seen.insert(*warning))
            .chain(self.doubts.iter().copied());
        all.map(|(at, message)| self.diagnostic(at, message.to_owned(), ""))
            .collect()
    }

    /// `name` is that of the main document, which takes the faults that have no place.
    pub(super) fn error(&self, fault: Fault, name: &str) -> ReadError {
        fault.into_error(|at, message| self.diagnostic(at, message, name))
    }

    fn diagnostic(&self, at: Position, mut message: String, name: &str) -> Diagnostic {
        if let Some(main) = self.documents.first() {
            // Identifiers are shown as the author wrote them, and alike in any folder.
            message = message.replace(&format!("<{}#", main.locator), "<#");
            message = message.replace(&format!("<{}", folder_of(&main.locator)), "<");
        }
        match at
            .split()
            .map(|(number, offset)| (self.documents[number], offset))
        {
            Some((document, _)) if document.text.is_empty() => {
                Diagnostic::new(&document.name, message)
            }
            Some((document, offset)) => {
                Diagnostic::new(&document.name, message).at(document.text, offset)
            }
            None => Diagnostic::new(name, message),
        }
    }

    fn has_read(&self, locator: &Locator<'_>) -> bool {
        let locator = locator.without_fragment();
        self.locators_read.contains(locator.as_str())
    }

    /// Unpacks and decodes a document. It is kept even if that fails, to show the place.
    fn add(
        &mut self,
        name: String,
        bytes: Vec<u8>,
        locator: &Locator<'_>,
        encoding: Rules,
    ) -> Result<&'a Document<'a>> {
        let start = Position::start_of(self.documents.len());
        // A `.gz` file that is too short to be recognised as gzip data would otherwise pass for an
        // empty map.
        let unpacked =
            match bytes.len() < 2 && locator.as_str().to_ascii_lowercase().ends_with(".gz") {
                true => Err(start.encoding("the gzip data is cut off")),
                false => self.budget.limits.unpack(bytes, start),
            };
        let (text, outcome) = match unpacked.map(|bytes| decode(bytes, encoding, self.texts)) {
            Ok(Ok(text)) => (text, Ok(())),
            Ok(Err(bad)) => (
                self.texts.keep(bad.text),
                Err(start.plus(bad.offset).encoding(bad.message)),
            ),
            Err(fault) => ("", Err(fault)),
        };
        let document = &*self.arena.alloc(Document {
            name,
            locator: locator.without_fragment().into_owned(),
            text,
            start,
            mode: self.mode,
            departures: Default::default(),
        });
        self.documents.push(document);
        self.locators_read.insert(document.locator.as_str());
        outcome.map(|()| document)
    }

    fn enter(
        &mut self,
        document: &'a Document<'a>,
        path: Option<PathBuf>,
        read: impl FnOnce(&mut Self, &'a Document<'a>) -> Result<()>,
    ) -> Result<()> {
        self.open.push((document, path));
        let limits = self.budget.limits;
        limits.with_stack(|| read(self, document))?;
        self.open.pop();
        Ok(())
    }

    /// The name of `target` in messages. A file in or below the main document's folder gets a path
    /// that starts as the main document's name does.
    fn name_of(&self, target: &Locator<'_>) -> String {
        let main = self.documents[0];
        let Some(path) = file_path(target) else {
            return target.to_string();
        };
        let beside = file_path(&main.locator).and_then(|own| {
            let rest = path.strip_prefix(own.parent()?).ok()?;
            rest.file_name()?;
            Some(Path::new(&main.name).parent()?.join(rest))
        });
        beside.unwrap_or(path).display().to_string()
    }
}

/// Up to the last slash, or all if there is none.
fn folder_of<'l>(locator: &'l Locator<'_>) -> &'l str {
    let text = locator.as_str();
    &text[..text.rfind('/').map_or(text.len(), |slash| slash + 1)]
}
