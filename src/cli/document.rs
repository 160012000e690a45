//! An input of `canon` or `diff`, and the model that it belongs to.

use std::path::Path;

use anyhow::{Context, Result};
use base::text::without_bom;
use model::{CANONICAL, Comparison, Content, Form, FormText, Model, Reader, Source};

use super::input::{self, InputOptions, UnsupportedSyntax};
use crate::catalog::MODELS;

pub(super) struct Document<'a> {
    pub path: &'a Path,
    pub name: String,
    /// `None` for a canonical form whose start is that of no model.
    pub kind: Option<Kind>,
    syntax: String,
    bytes: Vec<u8>,
}

/// What a document holds, and who reads it.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub model: &'static dyn Model,
    pub reader: &'static dyn Reader,
    pub content: &'static Content,
}

impl<'a> Document<'a> {
    /// Loads the document at `path`, in the syntax that is given or else that of its extension.
    /// A canonical form needs neither.
    pub(super) fn load(path: &'a Path, syntax: Option<&str>, input: &InputOptions) -> Result<Self> {
        let name = input::name(path);
        let mut id = syntax.map_or_else(|| extension(path), str::to_lowercase);
        let mut kind = Kind::of_syntax(&id);
        if syntax.is_some() && kind.is_none() {
            let known = Vec::from_iter(MODELS.iter().flat_map(readable_syntaxes));
            return Err(UnsupportedSyntax {
                id,
                known: known.join(", "),
            }
            .into());
        }
        let bytes = input.unpacked(path)?;
        // Several vocabularies share this extension.
        if syntax.is_none()
            && id == "xml"
            && let Some(declared) =
                (MODELS.iter()).find_map(|it| it.reader()?.syntax_of_xml(&bytes))
        {
            (id, kind) = (declared.to_owned(), Kind::of_syntax(declared));
        }
        let of_form = Kind::all().find(|it| it.opens(&bytes));
        if kind.is_none() {
            of_form.with_context(|| {
                format!("cannot tell the syntax of {name}: it needs an extension such as .ctm, .ttl or .json, or --syntax")
            })?;
            id = CANONICAL.to_owned();
        }
        if id == CANONICAL {
            kind = of_form;
        }
        Ok(Self {
            path,
            name,
            kind,
            syntax: id,
            bytes,
        })
    }

    pub(super) fn is_form(&self) -> bool {
        self.syntax == CANONICAL
    }

    /// A canonical form with all its mistakes, which reading it into the model would mend.
    pub(super) fn into_written_form(self) -> Form {
        Form::new(&self.name, FormText::Whole(self.bytes))
    }

    /// Has `reader` read it as if it came from `base`.
    pub(super) fn read(
        self,
        reader: &dyn Reader,
        base: &str,
        input: &InputOptions,
        comparison: &Comparison,
        compared_with: Option<&'static Content>,
    ) -> Result<Form> {
        reader.read(Source {
            name: &self.name,
            bytes: self.bytes,
            syntax: &self.syntax,
            base,
            limits: input.limits(),
            lenient: input.lenient,
            comparison,
            compared_with,
        })
    }
}

impl Kind {
    fn all() -> impl Iterator<Item = Self> {
        let mut all = Vec::new();
        for model in MODELS.iter() {
            for content in model.profile().contents {
                all.extend(model.reader().map(|reader| Self {
                    model,
                    reader,
                    content,
                }));
            }
        }
        all.into_iter()
    }

    fn of_syntax(id: &str) -> Option<Self> {
        Self::all().find(|it| it.reader.content(id) == Some(it.content))
    }

    /// Whether the bytes start as the canonical form of this kind does.
    fn opens(&self, bytes: &[u8]) -> bool {
        let start = without_bom(bytes).trim_ascii_start();
        let mut openings = self.content.openings.iter();
        openings.any(|it| start.starts_with(it.as_bytes()))
    }
}

/// A form that does not show its model goes to the first, which says what is wrong with it.
impl Default for Kind {
    fn default() -> Self {
        Self::all().next().expect("the command has models")
    }
}

fn readable_syntaxes(model: &'static dyn Model) -> Vec<&'static str> {
    let mut syntaxes = model.syntaxes();
    syntaxes.retain(|id| model.reader().is_some_and(|it| it.content(id).is_some()));
    syntaxes
}

/// In lower case, and before any `.gz`.
fn extension(path: &Path) -> String {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let name = Path::new(name.strip_suffix(".gz").unwrap_or(&name));
    name.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
