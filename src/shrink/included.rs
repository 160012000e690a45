//! The files that an input includes. A user's folder may hold anything, so an engine is given only
//! those that the reference engine asks for.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

use base::lock;
use model::Neighbours;

pub(super) struct Folder {
    path: PathBuf,
    names: Vec<String>,
    read: Mutex<BTreeSet<String>>,
}

impl Folder {
    /// The folder at `path`, of which an engine is shown `names`.
    pub(super) fn new(path: &Path, names: Vec<String>) -> Self {
        Self {
            path: path.to_owned(),
            names,
            read: Mutex::default(),
        }
    }

    /// The files that have been read so far.
    pub(super) fn names_read(&self) -> Vec<String> {
        let read = lock(&self.read);
        read.iter().cloned().collect()
    }
}

impl Neighbours for Folder {
    fn names(&self) -> &[String] {
        &self.names
    }

    fn read(&self, name: &str) -> io::Result<Cow<'_, [u8]>> {
        let path = self.path.join(name);
        // Reading a pipe or a device might never end.
        if !path.is_file() {
            return Err(io::ErrorKind::NotFound.into());
        }
        let content = fs::read(path)?;
        let mut read = lock(&self.read);
        read.insert(name.to_owned());
        Ok(content.into())
    }
}
