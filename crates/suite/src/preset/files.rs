//! The files under a root, as a preset asks for them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::json::Json;
use crate::tree::Folder;
use crate::{Root, Source};

/// Each file is looked up, listed or parsed once.
pub(super) struct Files<'a> {
    pub root: &'a Root,
    sources: RefCell<HashMap<String, Source>>,
    folders: RefCell<HashMap<String, Result<Arc<Folder>, String>>>,
    parsed: RefCell<HashMap<String, Result<Rc<Json>, String>>>,
}

impl<'a> Files<'a> {
    pub(super) fn new(root: &'a Root) -> Self {
        Self {
            root,
            sources: RefCell::default(),
            folders: RefCell::default(),
            parsed: RefCell::default(),
        }
    }

    pub(super) fn source(&self, path: &str) -> Source {
        let mut sources = self.sources.borrow_mut();
        let source = sources.entry(path.to_owned());
        source.or_insert_with(|| self.root.file(path)).clone()
    }

    #[cfg(feature = "jq")]
    pub(super) fn note_use(&self, path: &str) {
        self.source(path);
    }

    /// Whether the preset has pointed at the file.
    pub(super) fn is_used(&self, path: &str) -> bool {
        self.sources.borrow().contains_key(path)
    }

    pub(super) fn folder(&self, path: &str) -> Result<Arc<Folder>> {
        cached(&self.folders, path, || Ok(Arc::new(self.root.list(path)?)))
    }

    /// The folder that the input `name` is.
    pub(super) fn input_folder(&self, path: &str, name: &str) -> Result<Arc<Folder>> {
        let folder = self.folder(path)?;
        ensure!(
            !folder.files().is_empty(),
            "the folder {path}/ of the input `{name}` is missing or empty"
        );
        Ok(folder)
    }

    /// The JSON in a file, or an error that names the file.
    pub(super) fn json(&self, path: &str) -> Result<Rc<Json>> {
        self.parsed(path).with_context(|| path.to_owned())
    }

    /// The same with an error that does not.
    pub(super) fn parsed(&self, path: &str) -> Result<Rc<Json>> {
        cached(&self.parsed, path, || {
            Ok(Rc::new(Json::parse(&self.source(path).load()?)?))
        })
    }
}

/// A failure is kept too, since every case may ask for the same bad file.
fn cached<T: Clone>(
    cache: &RefCell<HashMap<String, Result<T, String>>>,
    key: &str,
    make: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let mut cache = cache.borrow_mut();
    let entry = cache.entry(key.to_owned());
    let made = entry.or_insert_with(|| make().map_err(|error| format!("{error:#}")));
    made.clone().map_err(|cause| anyhow!(cause))
}
