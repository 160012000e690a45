//! What an engine is asked.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{
    CANONICAL, Model, NameIndex, Output, RequiredFormat, Response, Root, outside, request_file,
};
use base::files::file_iri;

/// One input for an engine. It holds nothing that tells a valid case from an invalid one.
#[derive(Clone)]
pub struct Question<'a> {
    pub model: &'static dyn Model,
    /// The suite's syntax, such as `ctm`.
    pub syntax: &'a str,
    /// If the input is an HTTP request, which is sent as it is, the root of its suite on disk.
    pub request_root: Option<&'a Path>,
    /// The input's file name, without a folder.
    pub name: &'a str,
    pub content: &'a [u8],
    /// The IRI to read the input under. `None` means the address of wherever it is put.
    pub base: Option<&'a str>,
    /// The files that the input may include.
    pub neighbours: Arc<dyn Neighbours>,
    /// All the inputs by name, the one above first. Empty if the suite names none.
    pub inputs: &'a [NamedInput],
    /// Whether only the verdict counts, so that the output need not even be readable.
    pub ignores_output: bool,
    /// The format that the suite lays down for an engine which names one of another model.
    pub format: Option<&'static str>,
    /// The format to ask the engine for, if the case is a test of one.
    pub required_format: Option<&'static RequiredFormat>,
}

/// The name of the only input of a case, if its suite gives it none.
pub const FIRST_INPUT: &str = "input";

/// Several files may have one name.
pub struct NamedInput {
    pub name: String,
    /// `None` means the address of wherever it is put.
    pub base: Option<String>,
    pub content: Given,
}

pub enum Given {
    /// A path below the folder of the first input, and the bytes.
    File(String, Cow<'static, [u8]>),
    /// Many cases may share it.
    Folder(Arc<dyn Neighbours>),
}

impl<'a> Question<'a> {
    /// A question about one document, which includes no other.
    pub fn new(
        model: &'static dyn Model,
        syntax: &'a str,
        name: &'a str,
        content: &'a [u8],
    ) -> Self {
        Self {
            model,
            syntax,
            request_root: None,
            name,
            content,
            base: None,
            neighbours: Arc::new(()),
            inputs: &[],
            ignores_output: !model.profile().has_results,
            format: None,
            required_format: None,
        }
    }

    /// The reference engine's response, in the canonical form or as a dump in `format`.
    pub fn reference_response(&self, format: &str) -> Response {
        let Some(reader) = self.model.reader() else {
            return Response::no_reader(self.syntax);
        };
        Response::catching_panics(|| reader.answer(self, &self.base_in_memory(), format))
    }

    /// Why the question cannot be put to any engine, if it cannot.
    pub fn defect(&self) -> Option<String> {
        if self.request_root.is_none() {
            let by_syntax = self.model.reader().and_then(|it| it.reaches_outside(self));
            return by_syntax.or_else(|| outside::search_xml(self));
        }
        let cause = request_file::parse(self.content, &Root::new("")).err()?;
        Some(format!("{} is not a request: {cause}", self.name))
    }

    /// The base for an engine that is not given the input as a file.
    pub fn base_in_memory(&self) -> String {
        let folder = Path::new("/cxtm/case");
        let made_up = || file_iri(&folder.join(self.name)).unwrap_or_default();
        self.base.map_or_else(made_up, str::to_owned)
    }

    /// The response of an engine that read the input under `base` and gave `bytes` in `format`.
    pub fn accepted(&self, bytes: Vec<u8>, format: &'static str, base: &str) -> Response {
        if self.ignores_output {
            return Response::Accepted(Output::canonical(Vec::new()));
        }
        let format = match self.format {
            Some(laid_down) if !self.model.has_format(format) => laid_down,
            _ => format,
        };
        let mut output = Output::new(bytes, format);
        if format != CANONICAL {
            output.base = base.to_owned();
        }
        Response::catching_panics(|| self.model.accept(output))
    }
}

/// The files in an input's folder and below it.
pub trait Neighbours: Send + Sync {
    /// The paths of those that an engine may be handed, relative to that folder, with `/` between
    /// the parts.
    fn names(&self) -> &[String] {
        &[]
    }

    /// An index of [`Self::names`], which a folder of many cases should keep.
    fn index(&self) -> Cow<'_, NameIndex> {
        Cow::Owned(NameIndex::of(self.names()))
    }

    /// Why an engine must not be given all these files, which a folder of many cases should keep.
    fn reaches_outside(&self) -> Option<String> {
        outside::search_folder(self)
    }

    /// The content of one of them.
    fn read(&self, name: &str) -> io::Result<Cow<'_, [u8]>>;
}

/// No files at all.
impl Neighbours for () {
    fn read(&self, _name: &str) -> io::Result<Cow<'_, [u8]>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

/// A folder on disk, out of which no link is followed.
impl Neighbours for PathBuf {
    fn read(&self, name: &str) -> io::Result<Cow<'_, [u8]>> {
        let real = self.join(name).canonicalize()?;
        // The kind of file is checked first, since opening a pipe waits for a writer.
        if !real.starts_with(self.canonicalize()?) || !real.is_file() {
            return Err(io::Error::other(
                "it is not a regular file in the case's folder",
            ));
        }
        Ok(std::fs::read(real)?.into())
    }
}
