//! Where a suite's files lie: in the binary, or under one folder on disk that no read may leave.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use walkdir::WalkDir;

use super::Edition;
use base::files;
use base::{Digest, Limits};
use model::{NameIndex, Neighbours};

/// Paths in a tree are relative to its root and have `/` between their parts.
#[derive(Debug, Clone)]
pub(super) enum Tree {
    Embedded(Edition),
    /// The root, with every link followed.
    Disk(PathBuf),
}

/// The files in one folder of a tree and below it. Hidden files and litter are left out.
#[derive(Debug)]
pub struct Folder {
    tree: Tree,
    path: String,
    /// Sorted, and parallel to `entries`.
    names: Vec<String>,
    entries: Vec<Entry>,
    hidden: Vec<String>,
    index: OnceLock<NameIndex>,
    outside_link: OnceLock<Option<String>>,
}

#[derive(Debug)]
struct Entry {
    location: Location,
    digest: OnceLock<Digest>,
}

#[derive(Debug)]
enum Location {
    Embedded(&'static [u8]),
    /// A regular file that is known to lie inside the tree.
    File(PathBuf),
    /// A link or a special file, which is examined when it is read.
    Other,
}

/// The content of a file, which an embedded suite need not copy.
pub type Bytes = Cow<'static, [u8]>;

/// A name directly in a folder.
pub(super) struct Child {
    pub name: String,
    pub is_folder: bool,
}

impl Tree {
    /// What lies directly in `path`; nothing if there is no such folder.
    pub(super) fn children(&self, path: &str) -> io::Result<Vec<Child>> {
        let child = |path: &Path, is_folder| Child {
            name: path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            is_folder,
        };
        let mut children = Vec::new();
        match self {
            Self::Embedded(edition) => {
                let tops = edition.below(path).map(|(name, _)| {
                    name.split_once('/')
                        .map_or((name, false), |(folder, _)| (folder, true))
                });
                let mut tops = Vec::from_iter(tops);
                tops.dedup();
                children.extend(
                    tops.into_iter()
                        .map(|(name, is_folder)| child(Path::new(name), is_folder)),
                );
            }
            Self::Disk(root) => {
                if let Some(folder) = folder_inside(root, path)? {
                    for entry in fs::read_dir(folder)? {
                        let entry = entry?;
                        let kind = entry.file_type()?;
                        let is_folder = kind.is_dir() || kind.is_symlink() && entry.path().is_dir();
                        children.push(child(&entry.path(), is_folder));
                    }
                }
            }
        }
        children.retain(|child| !child.name.starts_with('.') && !is_litter(&child.name));
        children.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(children)
    }

    /// The file at `path`, or `None` if there is none.
    pub(super) fn read(&self, path: &str) -> io::Result<Option<Bytes>> {
        match self {
            Self::Embedded(edition) => Ok(edition.file(path).map(Cow::Borrowed)),
            Self::Disk(root) => match inside(root, path)? {
                // This is checked before opening, since opening a pipe waits for a writer.
                Some(real) if real.is_file() => Ok(Some(read_file(&real)?.into())),
                Some(_) => Err(io::Error::other("it is not a regular file")),
                None => Ok(None),
            },
        }
    }

    /// The folder at `path` as a tree of its own.
    pub(super) fn below(&self, path: &str) -> io::Result<Self> {
        match self {
            Self::Embedded(_) => Err(io::Error::other("an embedded folder cannot be a root")),
            Self::Disk(root) => Ok(Self::Disk(inside(root, path)?.unwrap_or(root.join(path)))),
        }
    }

    pub(super) fn has(&self, path: &str) -> bool {
        match self {
            Self::Embedded(edition) => edition.file(path).is_some(),
            Self::Disk(root) => inside(root, path).is_ok_and(|real| real.is_some()),
        }
    }

    /// Replaces or creates the file at `path`, atomically.
    pub(super) fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let Self::Disk(root) = self else {
            return Err(io::Error::other("the embedded suites cannot be changed"));
        };
        // A link anywhere on the way could lead the write out of the tree.
        for step in Path::new(path).ancestors() {
            inside(root, &step.to_string_lossy())?;
        }
        let file = root.join(path);
        fs::create_dir_all(file.parent().unwrap_or(root))?;
        files::write(&file, bytes)
    }

    /// The folder at `path` as if it held nothing but `name`, which spares listing it.
    pub(super) fn folder_with_only(&self, path: &str, name: &str) -> Folder {
        let mut folder = Folder {
            tree: self.clone(),
            path: path.to_owned(),
            names: Vec::new(),
            entries: Vec::new(),
            hidden: Vec::new(),
            index: OnceLock::new(),
            outside_link: OnceLock::new(),
        };
        if matches!(self, Self::Disk(root) if root.join(folder.path_of(name)).symlink_metadata().is_ok())
        {
            folder.names.push(name.to_owned());
            folder.entries.push(Entry {
                location: Location::Other,
                digest: OnceLock::new(),
            });
        }
        folder
    }

    /// Lists the folder at `path`, which is empty if it does not exist.
    pub(super) fn folder(&self, path: &str) -> io::Result<Folder> {
        self.folder_without(path, is_litter)
    }

    /// The same, with the files that are to be ignored altogether chosen by their paths.
    pub(super) fn folder_without(
        &self,
        path: &str,
        is_ignored: fn(&str) -> bool,
    ) -> io::Result<Folder> {
        let mut files = Vec::new();
        match self {
            Self::Embedded(edition) => {
                files.extend(
                    edition
                        .below(path)
                        .map(|(name, bytes)| (name.to_owned(), Location::Embedded(bytes))),
                );
            }
            Self::Disk(root) => {
                if let Some(folder) = folder_inside(root, path)? {
                    list_disk(&folder, &mut files)?;
                }
            }
        }
        files.retain(|(name, _)| !is_ignored(name));
        files.sort_by(|a, b| a.0.cmp(&b.0));
        let (hidden, files): (Vec<_>, Vec<_>) = files
            .into_iter()
            .partition(|(name, _)| name.split('/').any(|part| part.starts_with('.')));
        let (names, entries) = files
            .into_iter()
            .map(|(name, location)| {
                (
                    name,
                    Entry {
                        location,
                        digest: OnceLock::new(),
                    },
                )
            })
            .unzip();
        Ok(Folder {
            tree: self.clone(),
            path: path.to_owned(),
            names,
            entries,
            index: OnceLock::new(),
            outside_link: OnceLock::new(),
            hidden: hidden.into_iter().map(|(name, _)| name).collect(),
        })
    }
}

impl Folder {
    /// The paths of the files, relative to this folder, sorted.
    pub fn files(&self) -> &[String] {
        &self.names
    }

    pub(super) fn hidden_files(&self) -> &[String] {
        &self.hidden
    }

    /// The links to folders whose files this one does not hold anyway.
    pub(super) fn links_to_other_folders(&self) -> impl Iterator<Item = &String> {
        let real = |path: &str| fs::canonicalize(self.root()?.join(path)).ok();
        let own = real(&self.path).unwrap_or_default();
        let files = self.names.iter().zip(&self.entries);
        let others = files.filter(|(_, entry)| matches!(entry.location, Location::Other));
        others.map(|(name, _)| name).filter(move |name| {
            real(&self.path_of(name))
                .is_some_and(|target| target.is_dir() && !target.starts_with(&own))
        })
    }

    pub fn contains(&self, name: &str) -> bool {
        self.entry(name).is_ok()
    }

    /// The root of the tree, unless that is embedded.
    pub(super) fn root(&self) -> Option<&Path> {
        match &self.tree {
            Tree::Embedded(_) => None,
            Tree::Disk(root) => Some(root),
        }
    }

    /// The path of a file from the root of the tree.
    pub fn path_of(&self, name: &str) -> String {
        match self.path.as_str() {
            "" => name.to_owned(),
            path => format!("{path}/{name}"),
        }
    }

    /// Reads a file; an error names it.
    pub fn load(&self, name: &str) -> io::Result<Bytes> {
        let bytes = self.bytes(name).map_err(|error| {
            let message = format!("{} cannot be read: {error}", self.path_of(name));
            io::Error::new(error.kind(), message)
        })?;
        self.entry(name)?.digest.get_or_init(|| Digest::of(&bytes));
        Ok(bytes)
    }

    /// The digest of a file, which is read only if it has not been yet.
    pub fn digest(&self, name: &str) -> Option<Digest> {
        let digest = &self.entry(name).ok()?.digest;
        if digest.get().is_none() {
            self.load(name).ok()?;
        }
        digest.get().cloned()
    }

    fn bytes(&self, name: &str) -> io::Result<Bytes> {
        match &self.entry(name)?.location {
            Location::Embedded(bytes) => Ok(Cow::Borrowed(bytes)),
            Location::File(path) => Ok(read_file(path)?.into()),
            Location::Other => (self.tree.read(&self.path_of(name))?)
                .ok_or_else(|| io::Error::other(LEADS_OUTSIDE)),
        }
    }

    fn entry(&self, name: &str) -> io::Result<&Entry> {
        match self
            .names
            .binary_search_by(|known| known.as_str().cmp(name))
        {
            Ok(index) => Ok(&self.entries[index]),
            Err(_) => Err(io::Error::new(
                io::ErrorKind::NotFound,
                "there is no such file",
            )),
        }
    }
}

impl Neighbours for Folder {
    fn names(&self) -> &[String] {
        &self.names
    }

    fn index(&self) -> Cow<'_, NameIndex> {
        Cow::Borrowed(self.index.get_or_init(|| NameIndex::of(&self.names)))
    }

    fn reaches_outside(&self) -> Option<String> {
        let search = || model::outside::search_folder(self);
        self.outside_link.get_or_init(search).clone()
    }

    fn read(&self, name: &str) -> io::Result<Cow<'_, [u8]>> {
        self.bytes(name)
    }
}

/// This is also said of a dangling link, so that a published report does not tell which files exist.
const LEADS_OUTSIDE: &str = "it is a link that leads to nothing inside the suite's tree";

/// Whether a file is one that Windows or macOS leaves in folders of its own accord.
fn is_litter(path: &str) -> bool {
    const NAMES: [&str; 6] = [
        "Thumbs.db",
        "ehthumbs.db",
        "desktop.ini",
        ".DS_Store",
        "__MACOSX",
        "Icon\r",
    ];
    path.split('/').any(|part| {
        part.starts_with("._") || NAMES.iter().any(|name| name.eq_ignore_ascii_case(part))
    })
}

/// The real path of `path`, if it exists. It is an error for it to lie outside `root`.
fn inside(root: &Path, path: &str) -> io::Result<Option<PathBuf>> {
    match fs::canonicalize(root.join(path)) {
        Ok(real) if real.starts_with(root) => Ok(Some(real)),
        Ok(_) => Err(io::Error::other(LEADS_OUTSIDE)),
        Err(error) => match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Ok(None),
            _ => Err(error),
        },
    }
}

fn folder_inside(root: &Path, path: &str) -> io::Result<Option<PathBuf>> {
    Ok(inside(root, path)?.filter(|real| real.is_dir()))
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let (size, limit) = (file.metadata()?.len(), Limits::default().size);
    if size > limit {
        let message = format!("it is larger than the limit of {} MiB", limit >> 20);
        return Err(io::Error::other(message));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn list_disk(folder: &Path, files: &mut Vec<(String, Location)>) -> io::Result<()> {
    let entries = WalkDir::new(folder).min_depth(1).into_iter();
    for entry in entries.filter_entry(|entry| entry.file_name() != ".git") {
        let entry = entry?;
        let (name, kind) = (relative(entry.path(), folder), entry.file_type());
        if kind.is_file() {
            files.push((name, Location::File(entry.into_path())));
        } else if !kind.is_dir() {
            files.push((name, Location::Other));
        }
    }
    Ok(())
}

fn relative(path: &Path, folder: &Path) -> String {
    let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
    name.replace(std::path::MAIN_SEPARATOR, "/")
}
