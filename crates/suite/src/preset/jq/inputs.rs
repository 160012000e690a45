//! The inputs of a case that a program yields, and the bytes that its values stand for.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::case::Maker;
use super::members::label;
use super::meter::{self, Lease};
use super::value::{Handle, Value, text};
use crate::preset::naming::{check_input_name, iri};
use crate::preset::place::within_root;
use crate::preset::settings::Settings;
use crate::{CaseInput, Content, Source};
use model::FIRST_INPUT;

/// The texts of a case, as they are made.
pub(super) struct Texts<'a> {
    /// The file that they come from.
    pub file: Source,
    pub memory: &'a mut Lease,
    /// Why the case cannot be asked, if one of its texts is no Unicode.
    pub flaw: Option<String>,
}

impl Maker<'_> {
    pub(super) fn inputs(
        &self,
        settings: &Settings,
        texts: &mut Texts<'_>,
    ) -> Result<Vec<CaseInput>> {
        let members = &self.members;
        let mut named = members.entries("inputs")?;
        match members.given("input") {
            Some(input) if named.is_empty() => named.push((FIRST_INPUT.to_owned(), input)),
            Some(_) => bail!("a case has `input` or `inputs`, and not both"),
            None => ensure!(
                !named.is_empty(),
                "the case has neither `input` nor `inputs`"
            ),
        }
        let mut inputs = Vec::with_capacity(named.len());
        for (name, value) in &named {
            check_input_name(name)?;
            let extension = settings
                .manifest
                .extensions
                .first()
                .filter(|_| inputs.is_empty());
            inputs.push(self.input(name, value, extension, texts)?);
        }
        let Content::File { file_name, .. } = &mut inputs[0].content else {
            bail!("a folder cannot be the first input");
        };
        if let Some(name) = members.text("file-name")? {
            *file_name = staged_path(&name).context("`file-name`")?.into();
        }
        self.set_bases(&mut inputs)?;
        inputs.extend(self.files_beside(&inputs[0], texts)?);
        Ok(inputs)
    }

    pub(super) fn input(
        &self,
        name: &str,
        value: &Value,
        extension: Option<&String>,
        texts: &mut Texts<'_>,
    ) -> Result<CaseInput> {
        let content = match value {
            Value::Handle(Handle::Folder, path) => {
                let path = String::from_utf8_lossy(path);
                Content::Folder(self.search.files.input_folder(&path, name)?)
            }
            _ => {
                let source = self.source(name, value, texts)?;
                let own = std::path::Path::new(&source.name).extension();
                let own = own
                    .and_then(|it| it.to_str())
                    .filter(|_| source.part.is_none());
                let extension = extension.map(String::as_str).or(own).unwrap_or("txt");
                // The suite's own name for a file often tells whether it is valid.
                let file_name = [name, ".", extension].concat().into();
                Content::File { file_name, source }
            }
        };
        Ok(CaseInput::named(name, content))
    }

    fn set_bases(&self, inputs: &mut [CaseInput]) -> Result<()> {
        let mut bases = self.members.entries("bases")?;
        let first = inputs[0].name.as_deref().unwrap_or_default().to_owned();
        bases.extend(self.members.get("base").map(|base| (first, base)));
        for (name, base) in bases.iter().filter(|(_, base)| !base.is_null()) {
            let input = inputs
                .iter_mut()
                .find(|it| it.name.as_deref() == Some(name));
            let input =
                input.with_context(|| format!("`bases` has `{name}`, which is not an input"))?;
            let base = label(base).context("a base")?;
            // A base that ends in the name of the input's file says where that lies, and no more.
            let file = input.source().filter(|it| it.part.is_none());
            input.base_is_address = file.is_some_and(|it| base.ends_with(&format!("/{}", it.name)));
            input.base = Some(iri(&base)?);
        }
        Ok(())
    }

    /// An object says under which path each file is put. A list of files keeps their paths from the
    /// folder of the first input.
    fn files_beside(&self, first: &CaseInput, texts: &mut Texts<'_>) -> Result<Vec<CaseInput>> {
        let mut files = Vec::new();
        if let Some(Value::Object(_)) = self.members.get("beside") {
            for (path, value) in self.members.entries("beside")? {
                let path = staged_path(&path).context("`beside`")?;
                let source = self.source(&path, value, texts)?;
                files.push((path.into(), source));
            }
        } else if let Some(first) = first.source() {
            let folder = first.folder.path_of("");
            for value in self.members.list("beside") {
                ensure!(
                    matches!(value, Value::Handle(Handle::File, _)),
                    "`beside` must be an object or a list of file(PATH), but holds {value}"
                );
                let source = self.source("beside", value, texts)?;
                let path = source.path();
                let name = path.strip_prefix(&folder).with_context(|| {
                    format!(
                        "{path} is not below the input's folder; make `beside` an object of paths"
                    )
                })?;
                if path != first.path() {
                    files.push((name.into(), source));
                }
            }
        }
        let beside =
            |(file_name, source)| CaseInput::named("beside", Content::File { file_name, source });
        Ok(files.into_iter().map(beside).collect())
    }

    /// The bytes that a value stands for in the member or input `name`.
    pub(super) fn source(
        &self,
        name: &str,
        value: &Value,
        texts: &mut Texts<'_>,
    ) -> Result<Source> {
        /// About what it takes to name a file in a case.
        const SOURCE_SIZE: usize = 256;
        texts.memory.grow(SOURCE_SIZE + 2 * name.len());
        match value {
            Value::Text(text) => Ok(texts.text(name, text)),
            Value::Handle(Handle::Bytes, bytes) => Ok(texts.bytes(name, bytes)),
            Value::Handle(Handle::File, path) => {
                Ok(self.search.files.source(&String::from_utf8_lossy(path)))
            }
            Value::Null => bail!("`{name}` is null; is a key misspelt, or missing from the file?"),
            _ => bail!(
                "`{name}` must be a string or file(PATH), but is {value}; `tojson` makes a string of any value"
            ),
        }
    }
}

impl Texts<'_> {
    pub(super) fn text(&mut self, name: &str, text: &[u8]) -> Source {
        if let Some(flaw) = text::flaw(text) {
            let why = format!("its text has {flaw}, which Unicode cannot hold");
            self.flaw.get_or_insert(why);
        }
        self.bytes(name, text)
    }

    fn bytes(&mut self, name: &str, bytes: &[u8]) -> Source {
        meter::spend_on_bytes(bytes.len());
        self.memory.grow(size_of::<Source>() + bytes.len());
        Source {
            name: [&self.file.name, "#", name].concat(),
            part: Some(bytes.into()),
            folder: Arc::clone(&self.file.folder),
        }
    }
}

/// A path below the folder in which an engine finds a case's files.
fn staged_path(path: &str) -> Result<String> {
    let inside = within_root(path).ok().filter(|it| !it.is_empty());
    inside.with_context(|| format!("`{path}` is not a path within the case's folder"))
}
