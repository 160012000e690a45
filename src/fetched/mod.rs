//! The cache of suites that `cxtm fetch` has got. Each commit has a folder, which holds its files
//! and their digest.

#[cfg(feature = "cli")]
mod git;
mod pin;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result};
use base::Digest;
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

pub(crate) use pin::Pin;

const FILES: &str = "files";
const DIGEST: &str = "digest";

/// The place of one commit in the cache.
pub(crate) struct Entry {
    pub pin: Pin,
    folder: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Missing,
    /// The files are no longer those of the commit.
    Changed,
    Intact,
}

impl Entry {
    pub(crate) fn of(pin: Pin) -> Result<Self> {
        let cache = cache_folder().context("there is no folder for a cache; set CXTM_CACHE")?;
        let folder = std::path::absolute(cache)?
            .join("suites")
            .join(pin.commit());
        Ok(Self { pin, folder })
    }

    pub(crate) fn root(&self) -> PathBuf {
        self.folder.join(FILES)
    }

    /// This reads every file, since a record that names the commit must be about its files.
    pub(crate) fn state(&self) -> State {
        let Ok(stored) = fs::read(self.folder.join(DIGEST)) else {
            return State::Missing;
        };
        match digest_of(&self.root()) {
            Ok(digest) if digest.to_string().as_bytes() == stored => State::Intact,
            _ => State::Changed,
        }
    }
}

#[cfg(feature = "cli")]
impl Entry {
    /// Makes the entry intact. It appears whole or not at all, however the process ends.
    pub(crate) fn fetch(&self) -> Result<()> {
        let parent = self.folder.with_file_name("");
        let unwritable = || format!("cannot write to the cache {}", parent.display());
        fs::create_dir_all(&parent).with_context(unwritable)?;
        let lock = fs::File::create(self.folder.with_extension("lock")).with_context(unwritable)?;
        lock.lock().with_context(unwritable)?;
        // Another process may have done the work while this one waited.
        if self.state() == State::Intact {
            return Ok(());
        }

        let prefix = format!("{}.draft-", self.pin.commit());
        for sibling in fs::read_dir(&parent)?.flatten() {
            // An interrupted fetch left this, and its git may still be writing there.
            if sibling.file_name().to_string_lossy().starts_with(&prefix) {
                let _ = fs::remove_dir_all(sibling.path());
            }
        }
        let draft = base::files::private_folder(&parent, &prefix).with_context(unwritable)?;
        let new = draft.path().join("new");
        let files = new.join(FILES);
        fs::create_dir_all(&files)?;
        git::export(&self.pin, &draft.path().join("git"), &files)?;
        fs::write(new.join(DIGEST), digest_of(&files)?.to_string())?;

        if self.folder.exists() {
            fs::rename(&self.folder, draft.path().join("old")).with_context(unwritable)?;
        }
        fs::rename(new, &self.folder).with_context(unwritable)
    }
}

fn cache_folder() -> Option<PathBuf> {
    let variable = |name| {
        env::var_os(name)
            .filter(|it| !it.is_empty())
            .map(PathBuf::from)
    };
    if let Some(folder) = variable("CXTM_CACHE") {
        return Some(folder);
    }
    let system = if cfg!(windows) {
        variable("LOCALAPPDATA")?
    } else if cfg!(target_os = "macos") {
        env::home_dir()?.join("Library/Caches")
    } else {
        let stated = variable("XDG_CACHE_HOME").filter(|it| it.is_absolute());
        stated.or_else(|| Some(env::home_dir()?.join(".cache")))?
    };
    Some(system.join("cxtm"))
}

/// A digest of the names and contents of all that lies in a folder. Links are not followed.
fn digest_of(folder: &Path) -> io::Result<Digest> {
    let mut entries = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        entries.push(entry?);
    }
    entries.retain(|entry| !entry.file_type().is_dir());
    let lines = entries.par_iter().map(|entry| line_for(entry, folder));
    Ok(Digest::of(lines.collect::<io::Result<Vec<_>>>()?.concat()))
}

fn line_for(entry: &DirEntry, folder: &Path) -> io::Result<Vec<u8>> {
    let (path, kind) = (entry.path(), entry.file_type());
    let content = if kind.is_symlink() {
        let target = fs::read_link(path)?;
        format!("link {}", Digest::of(target.as_os_str().as_encoded_bytes()))
    } else if kind.is_file() {
        format!("file {}", Digest::of(fs::read(path)?))
    } else {
        "special".to_owned()
    };
    let name = path.strip_prefix(folder).unwrap_or(path).as_os_str();
    Ok([name.as_encoded_bytes(), b"\0", content.as_bytes(), b"\0"].concat())
}
