//! One of the two inputs of `cxtm diff`.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use anyhow::bail;
use typed_arena::Arena;

use super::Args;
use crate::cli::input::{self, InputOptions};

use topic_maps::syntax::cxtm::{self, document::Document};
use topic_maps::syntax::{Diagnostic, Parsed, Syntax};

#[derive(Clone, Copy)]
pub(super) enum AnySyntax {
    TopicMaps(Syntax),
    Rdf(rdf::Syntax),
}

impl AnySyntax {
    pub(super) fn rdf(self) -> Option<rdf::Syntax> {
        match self {
            Self::Rdf(syntax) => Some(syntax),
            Self::TopicMaps(_) => None,
        }
    }
}

pub(super) struct Form {
    pub name: String,
    pub content: Content,
}

pub(super) enum Content {
    /// A map, whose canonical form is several times larger and so is written only when needed.
    Map(Box<Parsed>),
    /// CXTM as it is written. Reading it into the model would mend the mistakes that are looked for.
    Cxtm(String),
    /// The canonical form, and the start of the document for its prefixes.
    Rdf(Vec<u8>, Vec<u8>),
}

impl Form {
    pub(super) fn read(
        args: &Args,
        path: &Path,
        syntax: AnySyntax,
        other: AnySyntax,
    ) -> anyhow::Result<Self> {
        let may_be_result = other.rdf().is_some_and(|it| !it.holds_graphs());
        let of_rdf = |document: rdf::Document<'_>| {
            let (name, head) = (
                document.name.to_owned(),
                rdf::Prefixes::head(&document.bytes).to_vec(),
            );
            let canonical = args.rdf.canonicalize(document, may_be_result)?.to_bytes();
            let content = Content::Rdf(canonical, head);
            Ok(Self { name, content })
        };
        match syntax {
            AnySyntax::Rdf(syntax) => args.input.with_rdf([path, &args.expected], syntax, of_rdf),
            AnySyntax::TopicMaps(syntax) => Self::of_map(&args.input, path, syntax),
        }
    }

    fn of_map(options: &InputOptions, path: &Path, syntax: Syntax) -> anyhow::Result<Self> {
        let (name, bytes) = (input::name(path), options.bytes(path)?);
        let reader = options.reader().named(&name);
        let content = match syntax {
            Syntax::Cxtm => Content::Cxtm(reader.exact_text(bytes, &name)?),
            _ => Content::Map(reader.read(bytes, &options.base_of(path)?, syntax)?.into()),
        };
        Ok(Self { name, content })
    }

    pub(super) fn warnings(&self) -> &[Diagnostic] {
        match &self.content {
            Content::Map(parsed) => &parsed.warnings,
            _ => &[],
        }
    }

    pub(super) fn bytes(&self) -> Cow<'_, [u8]> {
        match &self.content {
            Content::Map(parsed) => parsed.map.canonicalize(&parsed.base).to_bytes().into(),
            Content::Cxtm(text) => text.as_bytes().into(),
            Content::Rdf(canonical, _) => canonical.into(),
        }
    }

    pub(super) fn has_bytes(&self, bytes: &[u8]) -> bool {
        let Content::Map(parsed) = &self.content else {
            return *self.bytes() == *bytes;
        };
        let mut rest = Expecting(bytes);
        let written = parsed.map.canonicalize(&parsed.base).write_to(&mut rest);
        written.is_ok() && rest.0.is_empty()
    }

    /// What it holds, unless that is a map.
    pub(super) fn rdf_noun(&self) -> Option<&'static str> {
        match self.content {
            Content::Map(_) => None,
            _ => rdf::noun(&self.bytes()),
        }
    }

    pub(super) fn head(&self) -> &[u8] {
        match &self.content {
            Content::Rdf(_, head) => head,
            _ => &[],
        }
    }

    pub(super) fn document<'a>(&'a self, store: &'a mut Arena<u8>) -> anyhow::Result<Document<'a>> {
        match &self.content {
            Content::Map(parsed) => {
                Ok(Document::of(&parsed.map.canonicalize(&parsed.base), store)?)
            }
            Content::Cxtm(text) => Ok(cxtm::parse(text, &self.name)?),
            Content::Rdf(..) => bail!("{} holds no map", self.name),
        }
    }
}

/// A writer that fails at anything but these bytes, in their order.
struct Expecting<'a>(&'a [u8]);

impl Write for Expecting<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self
            .0
            .strip_prefix(bytes)
            .ok_or(io::ErrorKind::InvalidData)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
