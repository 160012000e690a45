//! Keeping a command from writing over what it reads, or twice to one place.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};

use super::files;

/// The files that a command is going to write. No check changes any file.
#[derive(Debug, Default)]
pub struct Outputs(HashMap<FileIdentity, Output>);

#[derive(Debug)]
struct Output {
    path: PathBuf,
    /// What is written, such as `the html report`.
    what: String,
}

/// What all the names of one file have in common.
#[derive(Debug, PartialEq, Eq, Hash)]
enum FileIdentity {
    /// A regular file, by its device and number.
    #[cfg(unix)]
    File(u64, u64),
    /// A terminal or a pipe that the process was given open.
    Descriptor(u32),
    /// Anything else, and what does not exist yet, with every link followed.
    Path(PathBuf),
}

impl Outputs {
    /// Adds the file that `what` goes to, unless something else goes there.
    pub fn add(&mut self, path: &Path, what: &str) -> Result<()> {
        let (place, output) = (
            FileIdentity::of(path),
            Output {
                path: path.to_owned(),
                what: what.to_owned(),
            },
        );
        if let Some(other) = self.0.get(&place) {
            bail!("{}: {} goes there too", output.failure(), other.what);
        }
        self.0.insert(place, output);
        Ok(())
    }

    /// As [`Self::add`], and finds out whether the file can be written.
    pub fn add_writable(&mut self, path: &Path, what: &str) -> Result<()> {
        check_writable(path).with_context(|| Self::failure(path, what))?;
        self.add(path, what)
    }

    /// Whether any output is a file on disk, so that inputs are worth listing.
    pub fn has_files(&self) -> bool {
        self.0
            .values()
            .any(|output| is_file_or_missing(&output.path))
    }

    /// Fails if an output is one of `inputs`, each of which is `what`. They need not exist.
    pub fn protect(&self, inputs: impl IntoIterator<Item: AsRef<Path>>, what: &str) -> Result<()> {
        for input in inputs {
            let input = input.as_ref();
            // Writing takes nothing from a device, such as /dev/null or a terminal.
            if let Some(output) = self.0.get(&FileIdentity::of(input))
                && is_file_or_missing(input)
            {
                bail!("{}: it is {what}", output.failure());
            }
        }
        Ok(())
    }

    /// Fails if an output lies in or below one of `folders`, each of which is `what`.
    pub fn protect_folders(
        &self,
        folders: impl IntoIterator<Item: AsRef<Path>>,
        what: &str,
    ) -> Result<()> {
        let folders: Vec<_> = folders.into_iter().map(|it| real(it.as_ref())).collect();
        for output in self.0.values() {
            let is_inside = |path: PathBuf| folders.iter().any(|folder| path.starts_with(folder));
            ensure!(
                !files::links(&output.path).any(is_inside),
                "{}: it would lie in {what}",
                output.failure()
            );
        }
        Ok(())
    }

    /// How an error about writing `what` to `path` starts.
    pub fn failure(path: &Path, what: &str) -> String {
        match path == Path::new(files::STDOUT) {
            true => format!("cannot write {what} to standard output"),
            false => format!("cannot write {what} to {}", path.display()),
        }
    }
}

impl Output {
    fn failure(&self) -> String {
        Outputs::failure(&self.path, &self.what)
    }
}

impl FileIdentity {
    fn of(path: &Path) -> Self {
        #[cfg(unix)]
        if let Some(file) = fs::metadata(path).ok().filter(fs::Metadata::is_file) {
            use std::os::unix::fs::MetadataExt;
            return Self::File(file.dev(), file.ino());
        }
        files::descriptor(path).map_or_else(|| Self::Path(real(path)), Self::Descriptor)
    }
}

fn is_file_or_missing(path: &Path) -> bool {
    fs::metadata(path).ok().is_none_or(|it| it.is_file())
}

fn real(path: &Path) -> PathBuf {
    files::links(path).last().unwrap_or_else(|| path.to_owned())
}

fn check_writable(path: &Path) -> Result<()> {
    match (fs::metadata(path), files::descriptor(path)) {
        (Ok(found), _) if found.is_dir() => bail!("it is a folder"),
        (Ok(_), Some(_)) | (_, Some(1)) => return Ok(()),
        // Opening a pipe to try it would end its reader's input.
        (Ok(found), _) if !found.is_file() => return Ok(()),
        (Err(error), _) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
        _ => {}
    }
    ensure!(
        !path.to_string_lossy().ends_with(std::path::is_separator),
        "it names a folder"
    );
    let folder = real(path).with_file_name("");
    ensure!(
        folder.is_dir(),
        "there is no such folder as {}",
        folder.display()
    );
    Ok(tempfile::tempfile_in(&folder).map(drop)?)
}
