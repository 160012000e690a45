//! A scratch folder per case. Its name is random and no baseline lies in or above it.

use std::fs;
use std::io;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use tempfile::TempDir;

use super::Response;
use crate::syntax::file_iri;

/// Where an input that is not on disk is said to lie.
const IMAGINARY_FOLDER: &str = "/cxtm/case";

/// A staged input. Dropping it removes the folder.
pub(crate) struct Stage {
    folder: TempDir,
    path: String,
    base: String,
}

impl Stage {
    pub(crate) fn new<'a>(
        parent: &Path,
        name: &str,
        content: &[u8],
        companions: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    ) -> io::Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("")
            .rand_bytes(8)
            .tempdir_in(parent)?;
        for (name, content) in companions {
            write(folder.path(), name, content)?;
        }
        let path = write(folder.path(), name, content)?;
        let base = file_iri(&path)?;
        let path = path
            .into_os_string()
            .into_string()
            .map_err(|_| io::ErrorKind::InvalidFilename)?;
        Ok(Self { folder, path, base })
    }

    pub(crate) fn path(&self) -> &str {
        &self.path
    }

    /// The input's `file:` IRI.
    pub(crate) fn base(&self) -> &str {
        &self.base
    }

    /// Removes the folder's random name, so that a run gives the same messages each time.
    pub(super) fn hide_in(&self, text: &str) -> String {
        if text.is_empty() {
            return String::new();
        }
        let iri = &self.base[..=self.base.rfind('/').unwrap_or_default()];
        let folder = format!("{}{MAIN_SEPARATOR}", self.folder.path().display());
        text.replace(iri, "").replace(&folder, "")
    }

    pub(crate) fn hide_in_response(&self, mut response: Response) -> Response {
        if let Response::Rejected(super::Rejection { message, .. })
        | Response::Unsupported { message }
        | Response::Crashed { message }
        | Response::Nonsense { message } = &mut response
        {
            *message = self.hide_in(message);
        }
        response
    }
}

/// The folder of an input that is not on disk.
pub(super) fn imaginary_folder() -> PathBuf {
    std::path::absolute(IMAGINARY_FOLDER).unwrap_or_else(|_| IMAGINARY_FOLDER.into())
}

/// Why a file beyond an input's folder is not read. That is no finding about the input.
pub(super) fn outside() -> io::Error {
    io::Error::other("it is outside the case's folder")
}

/// The base of an input that is not on disk.
pub(super) fn imaginary_base(name: &str) -> String {
    file_iri(&imaginary_folder().join(name))
        .unwrap_or_else(|_| format!("file://{IMAGINARY_FOLDER}/"))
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
