//! The files under the root, as a program sees them.

pub(super) mod csv;
mod json;
mod toml;
mod xml;
mod yaml;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, anyhow, ensure};

use super::meter::{self, DEEPEST_VALUE};
use super::value::{Handle, Value};
use crate::Bytes;
use crate::preset::file::Reading;
use crate::preset::files::Files;
use crate::preset::glob::Glob;
use crate::preset::place::within_root;
use base::text;

pub(super) struct Documents<'a> {
    pub files: &'a Files<'a>,
    /// What has been read for the file at hand, so that a program may read in a loop.
    known: RefCell<HashMap<(String, Reading), Value>>,
    /// The paths that have earned the program steps, which each does once.
    earned: RefCell<HashSet<String>>,
}

impl<'a> Documents<'a> {
    pub(super) fn new(files: &'a Files<'a>) -> Self {
        Self {
            files,
            known: RefCell::default(),
            earned: RefCell::default(),
        }
    }

    /// Forgets what was read for the file before.
    pub(super) fn begin_file(&self) {
        self.known.take();
        self.earned.take();
    }

    /// An array of the values in a file that the program asks for. Only a stream has several.
    pub(super) fn read(&self, path: &str, way: Reading) -> Result<Value> {
        let key = (within_root(path)?, way);
        if let Some(values) = self.known.borrow().get(&key) {
            return Ok(values.clone());
        }
        self.files.note_use(&key.0);
        let values = self.values_in(&key.0, way).context(key.0.clone())?;
        self.known.borrow_mut().insert(key, values.clone());
        Ok(values)
    }

    /// The same for a file that holds cases. The error does not name it.
    pub(super) fn values_in(&self, path: &str, way: Reading) -> Result<Value> {
        let bytes = self.bytes(path)?;
        match way {
            Reading::Bytes => Ok(Value::from_iter([Value::text(bytes)])),
            Reading::Text => Ok(Value::from_iter([Value::text(as_text(&bytes)?)])),
            Reading::Xml => Ok(Value::from_iter([self.xml(path, bytes)?])),
            _ => parse(&text::decode(&bytes)?, way),
        }
    }

    fn bytes(&self, path: &str) -> Result<Bytes> {
        let bytes = self
            .files
            .root
            .read(path)?
            .context("there is no such file")?;
        if self.earned.borrow_mut().insert(path.to_owned()) {
            meter::earn(bytes.len());
        }
        meter::spend(100 + bytes.len());
        Ok(bytes)
    }

    fn xml(&self, path: &str, bytes: Bytes) -> Result<Value> {
        // An entity that cannot be read matters only if the document refers to it.
        let unread = RefCell::new(Vec::new());
        let entity = |address: &str| {
            let text = self.entity(path, address);
            let note = |error| {
                unread
                    .borrow_mut()
                    .push(format!("; `{address}` cannot be read: {error:#}"))
            };
            text.map_err(note).ok()
        };
        let root = xml::parse(&xml::decode(bytes)?, &entity);
        root.map_err(|error| anyhow!("{error}{}", unread.take().concat()))
    }

    /// The text of an external entity of the XML file at `path`.
    fn entity(&self, path: &str, address: &str) -> Result<String> {
        ensure!(
            !address.starts_with('/') && !address.contains(':'),
            "only a relative path to a file under the root is followed"
        );
        let path = within_root(&format!("{path}/../{address}"))?;
        self.files.note_use(&path);
        let bytes = self.bytes(&path)?;
        // Unlike a document, an entity may declare an encoding without a version.
        match bytes.strip_prefix(b"<?xml encoding") {
            Some(rest) => xml::decode([b"<?xml version='1.0' encoding", rest].concat().into()),
            None => xml::decode(bytes),
        }
    }

    pub(super) fn handle(kind: Handle, path: &str) -> Result<Value> {
        Ok(Value::Handle(kind, within_root(path)?.as_str().into()))
    }

    pub(super) fn exists(&self, path: &str) -> Result<bool> {
        Ok(self.files.root.has(&within_root(path)?))
    }

    /// The sorted paths of the files that match.
    pub(super) fn glob(&self, pattern: &str) -> Result<Value> {
        const STEPS_TO_COMPILE: usize = 2000;
        meter::spend(STEPS_TO_COMPILE + pattern.len());
        let glob = Glob::try_from(pattern.to_owned())?;
        let folder = self.files.folder(glob.folder())?;
        meter::spend(folder.files().len());
        let paths = folder.files().iter().map(|name| folder.path_of(name));
        Ok(paths
            .filter(|it| glob.matches(it))
            .map(Value::from)
            .collect())
    }
}

/// An array of the values in a text.
pub(super) fn parse(text: &str, way: Reading) -> Result<Value> {
    Ok(Value::from_iter(match way {
        Reading::Json => json::parse(text)?,
        Reading::Yaml => yaml::parse(text)?,
        Reading::Toml => vec![toml::parse(text)?],
        Reading::Xml => vec![xml::parse(text, &|_| None)?],
        Reading::Text | Reading::Bytes => vec![Value::text(text)],
    }))
}

/// Text without a byte order mark. What is not UTF-8 stays, and so spoils only the case that has it.
///
/// A file whose every line ends in CRLF was saved or checked out on Windows. In any other file a
/// carriage return is part of a test.
fn as_text(bytes: &[u8]) -> Result<Vec<u8>> {
    let bytes = match bytes {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Cow::Owned(text::decode(bytes)?.as_bytes().to_vec()),
        _ => Cow::Borrowed(text::without_bom(bytes)),
    };
    let mut line_feeds = memchr::memchr_iter(b'\n', &bytes);
    if !line_feeds.all(|at| bytes[..at].ends_with(b"\r")) {
        return Ok(bytes.into_owned());
    }
    let mut text = Vec::with_capacity(bytes.len());
    for &byte in bytes.iter() {
        if byte == b'\n' {
            text.pop();
        }
        text.push(byte);
    }
    Ok(text)
}

/// A file that is nested too deeply breaks its own cases, where the meter would stop the run.
fn check_depth(depth: usize) -> Result<()> {
    const DEEPEST: usize = DEEPEST_VALUE as usize / 2;
    ensure!(
        depth < DEEPEST,
        "it is nested deeper than the limit of {DEEPEST} levels"
    );
    Ok(())
}
