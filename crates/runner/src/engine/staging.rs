//! A scratch folder per case. Its name is random and no baseline lies in or above it.

use std::collections::hash_map::{Entry, HashMap};
use std::fs;
use std::io;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::{Arc, Mutex};

use indexmap::IndexMap;
use serde::Serialize;
use tempfile::TempDir;

use super::{Unavailable, wire};
use base::files::{file_iri, private_folder};
use base::lock;
use model::{Companions, FIRST_INPUT, Given, Neighbours, Question, Rejection, Response};

/// Where the cases of one run are staged. Dropping it removes them all.
pub struct Stages {
    parent: TempDir,
    /// The folders that are inputs, by address. Holding one keeps its address from being used again.
    shared: Mutex<HashMap<usize, SharedFolder>>,
}

type SharedFolder = (Arc<dyn Neighbours>, PathBuf);

/// A staged case. Dropping it removes the folder.
pub struct Stage {
    folder: TempDir,
    /// The `file:` IRI of the folder, with its last slash.
    folder_iri: String,
    /// Never empty.
    inputs: Vec<StagedInput>,
}

#[derive(Debug, Serialize)]
pub struct StagedInput {
    #[serde(skip)]
    pub name: String,
    pub path: String,
    pub base: String,
}

impl Stages {
    pub fn new() -> Result<Self, Unavailable> {
        Ok(Self {
            parent: scratch_folder()?,
            shared: Mutex::default(),
        })
    }

    /// Stages the inputs of a question, with the files that the first includes.
    pub fn stage(&self, question: &Question<'_>) -> Result<Stage, Unavailable> {
        self.write_inputs(question).map_err(cannot_stage)
    }

    pub(super) fn stage_file(&self, name: &str, content: &[u8]) -> Result<Stage, Unavailable> {
        self.write_file(name, content).map_err(cannot_stage)
    }

    fn write_inputs(&self, question: &Question<'_>) -> io::Result<Stage> {
        let folder = self.folder()?;
        for (name, content) in Companions::of(question).iter() {
            write(folder.path(), name, content)?;
        }
        let name = question.inputs.first().map_or(FIRST_INPUT, |it| &it.name);
        let path = write(folder.path(), question.name, question.content)?;
        let mut inputs = vec![StagedInput::new(name, &path, question.base)?];
        for input in question.inputs.iter().skip(1) {
            let path = match &input.content {
                Given::File(name, _) if folder.path().join(name).exists() => {
                    return Err(io::ErrorKind::AlreadyExists.into());
                }
                Given::File(name, content) => write(folder.path(), name, content)?,
                Given::Folder(files) => self.share(files)?,
            };
            inputs.push(StagedInput::new(&input.name, &path, input.base.as_deref())?);
        }
        Stage::new(folder, inputs)
    }

    fn write_file(&self, name: &str, content: &[u8]) -> io::Result<Stage> {
        let folder = self.folder()?;
        let path = write(folder.path(), name, content)?;
        Stage::new(folder, vec![StagedInput::new(FIRST_INPUT, &path, None)?])
    }

    /// The copy of a folder, which is made when a case first needs it.
    fn share(&self, files: &Arc<dyn Neighbours>) -> io::Result<PathBuf> {
        let mut shared = lock(&self.shared);
        let (_, path) = match shared.entry(Arc::as_ptr(files).addr()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let folder = self.folder()?;
                for name in files.names() {
                    write(folder.path(), name, &files.read(name)?)?;
                }
                new.insert((Arc::clone(files), folder.keep()))
            }
        };
        Ok(path.clone())
    }

    fn folder(&self) -> io::Result<TempDir> {
        private_folder(self.parent.path(), "")
    }
}

impl StagedInput {
    fn new(name: &str, path: &Path, base: Option<&str>) -> io::Result<Self> {
        let base = match base {
            Some(base) => base.to_owned(),
            None if path.is_dir() => file_iri(path)? + "/",
            None => file_iri(path)?,
        };
        let path = path.to_str().ok_or(io::ErrorKind::InvalidFilename)?;
        Ok(Self {
            name: name.to_owned(),
            path: path.to_owned(),
            base,
        })
    }
}

impl Stage {
    fn new(folder: TempDir, inputs: Vec<StagedInput>) -> io::Result<Self> {
        Ok(Self {
            folder_iri: file_iri(folder.path())? + "/",
            folder,
            inputs,
        })
    }

    pub fn inputs(&self) -> &[StagedInput] {
        &self.inputs
    }

    /// Writes the JSON file that lists the inputs by name, and gives its path.
    pub(super) fn write_index(&self) -> Result<String, Unavailable> {
        let mut index = IndexMap::<_, Vec<_>>::new();
        for input in &self.inputs {
            index.entry(&input.name).or_default().push(input);
        }
        let path = write(self.folder.path(), ".inputs.json", &wire::to_json(&index));
        Ok(path.map_err(cannot_stage)?.to_string_lossy().into_owned())
    }

    pub fn path(&self) -> &str {
        &self.inputs[0].path
    }

    /// The base that the case names, or else the input's `file:` IRI.
    pub fn base(&self) -> &str {
        &self.inputs[0].base
    }

    /// Removes the folder's random name, so that a run gives the same messages each time.
    pub(super) fn hide_in(&self, text: &str) -> String {
        if text.is_empty() {
            return String::new();
        }

        let folder = format!("{}{MAIN_SEPARATOR}", self.folder.path().display());
        let mut text = text.replace(&self.folder_iri, "").replace(&folder, "");
        for input in &self.inputs {
            let is_shared_folder = !input.path.starts_with(&folder);
            if is_shared_folder {
                text = text.replace(&input.path, &input.name);
            }
        }
        text
    }

    pub fn hide_in_response(&self, mut response: Response) -> Response {
        if let Response::Rejected(Rejection { message, .. })
        | Response::Unsupported { message }
        | Response::Crashed { message, .. }
        | Response::Nonsense { message } = &mut response
        {
            *message = self.hide_in(message);
        }
        response
    }
}

pub(super) fn scratch_folder() -> Result<TempDir, Unavailable> {
    let folder = private_folder(&std::env::temp_dir(), "cxtm-");
    folder.map_err(|error| Unavailable(format!("cannot make a scratch folder: {error}")))
}

fn cannot_stage(error: io::Error) -> Unavailable {
    Unavailable(format!("cannot stage an input: {}", error.kind()))
}

fn write(folder: &Path, name: &str, content: &[u8]) -> io::Result<PathBuf> {
    if !Path::new(name)
        .components()
        .all(|part| matches!(part, Component::Normal(_)))
    {
        return Err(io::ErrorKind::InvalidFilename.into());
    }
    let path = folder.join(name);
    if let Some(parent) = path.parent().filter(|parent| *parent != folder) {
        fs::create_dir_all(parent)?;
    }
    fs::write(&path, content)?;
    Ok(path)
}
