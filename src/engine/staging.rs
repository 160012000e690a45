//! A scratch folder per case. Its name is random and no baseline lies in or above it.

use std::fs;
use std::io;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use tempfile::TempDir;

use super::Unavailable;
use crate::base::files::file_iri;
use crate::model::{Companions, Question, Rejection, Response};

/// A staged input. Dropping it removes the folder.
pub(crate) struct Stage {
    folder: TempDir,
    path: String,
    /// The `file:` IRI of the folder, with its last slash.
    folder_iri: String,
    base: String,
}

impl Stage {
    /// Stages the input of a question, with the files that it includes, below `parent`.
    pub(crate) fn of(question: &Question<'_>, parent: &Path) -> Result<Self, Unavailable> {
        let companions = Companions::of(question);
        let mut stage = Self::new(parent, question.name, question.content, companions.iter())?;
        stage.base = question.base.map_or(stage.base, str::to_owned);
        Ok(stage)
    }

    pub(super) fn new<'a>(
        parent: &Path,
        name: &str,
        content: &[u8],
        companions: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    ) -> Result<Self, Unavailable> {
        let stage = || -> io::Result<Self> {
            let folder = tempfile::Builder::new()
                .prefix("")
                .rand_bytes(8)
                .tempdir_in(parent)?;
            for (name, content) in companions {
                write(folder.path(), name, content)?;
            }
            let path = write(folder.path(), name, content)?;
            Ok(Self {
                base: file_iri(&path)?,
                path: path
                    .to_str()
                    .ok_or(io::ErrorKind::InvalidFilename)?
                    .to_owned(),
                folder_iri: file_iri(folder.path())? + "/",
                folder,
            })
        };
        stage().map_err(|error| Unavailable(format!("cannot stage an input: {}", error.kind())))
    }

    pub(crate) fn path(&self) -> &str {
        &self.path
    }

    /// The base that the case names, or else the input's `file:` IRI.
    pub(crate) fn base(&self) -> &str {
        &self.base
    }

    /// Removes the folder's random name, so that a run gives the same messages each time.
    pub(super) fn hide_in(&self, text: &str) -> String {
        if text.is_empty() {
            return String::new();
        }

        let folder = format!("{}{MAIN_SEPARATOR}", self.folder.path().display());
        text.replace(&self.folder_iri, "").replace(&folder, "")
    }

    pub(crate) fn hide_in_response(&self, mut response: Response) -> Response {
        if let Response::Rejected(Rejection { message, .. })
        | Response::Unsupported { message }
        | Response::Crashed { message }
        | Response::Nonsense { message } = &mut response
        {
            *message = self.hide_in(message);
        }
        response
    }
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
