//! The suites under one root, whichever layout they are in.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use super::tree::{Bytes, Folder, Tree};
use super::{Catalog, Edition, Source, Suite, TAGS};
use base::lock;
use base::text::one_line;
use model::{CANONICAL, Models};

/// The suites that one way of laying out files finds under a root.
pub trait Layout: Send + Sync {
    fn suite_ids(&self) -> Vec<String>;

    /// About what seems meant to be part of a suite, and is part of none.
    fn warnings(&self) -> &[String] {
        &[]
    }

    /// What looks like cases, and is in no suite. It makes every run partial.
    fn not_run(&self) -> &[String] {
        &[]
    }

    /// What is wrong in a way that would make a run weaker than it seems, so that none is made.
    fn mistakes(&self) -> &[String] {
        &[]
    }

    /// What an engine emits, unless it says.
    fn emits(&self) -> &'static str {
        CANONICAL
    }

    fn load(&self, root: &Root, id: &str) -> Result<Suite>;

    /// The suite as earlier releases read the same files, so that their claims can be checked.
    fn load_as_released(&self, _root: &Root, _id: &str) -> Option<Suite> {
        None
    }

    /// The ids of suites that only earlier releases may have found in the same files.
    fn former_ids(&self) -> &[&str] {
        &[]
    }

    /// A suite as the public suite would lay it out.
    fn export(&self, _root: &Root, suite: &Suite) -> Result<Export> {
        bail!(
            "the suite {} can only be run from its own folder, and cannot be exported",
            suite.id
        )
    }
}

/// A row of the table of layouts. It gives `None` for a root that is not in its layout.
pub type Recognizer = fn(&Root) -> Result<Option<Box<dyn Layout>>>;

pub struct Export {
    /// Every file, by its path below the suite's folder.
    pub files: BTreeMap<String, Bytes>,
    /// In the order of the suite's cases.
    pub cases: Vec<ExportedCase>,
}

/// The paths of a case's first input and first result among the files of an [`Export`].
pub struct ExportedCase {
    pub input: String,
    pub baseline: Option<String>,
}

/// All that a layout may read.
pub struct Root {
    pub(super) tree: Tree,
    /// As the user named it; `None` for the embedded suites.
    path: Option<PathBuf>,
    pub catalog: &'static Catalog,
    /// The paths that have been asked for, whether or not they exist.
    asked: Mutex<BTreeSet<Asked>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Asked {
    File(String),
    Folder(String),
}

/// The suites of one root. Each is loaded when it is first asked for.
pub struct Kit {
    pub root: Root,
    /// Only a root that is known to hold just the files of a commit has one.
    pub origin: Option<Origin>,
    layout: Box<dyn Layout>,
    suites: BTreeMap<String, OnceLock<Suite>>,
    other_versions: BTreeMap<String, OnceLock<Vec<Suite>>>,
}

/// Where `cxtm fetch` got a suite. Run records hold it, so its members are part of their format.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Origin {
    /// The name of the preset, if it is a built-in one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preset: Option<String>,
    pub repository: String,
    pub commit: String,
}

impl Root {
    fn new(tree: Tree, path: Option<&Path>, catalog: &'static Catalog) -> Self {
        Self {
            tree,
            path: path.map(Path::to_owned),
            catalog,
            asked: Mutex::default(),
        }
    }

    /// The folder at `path` on disk.
    pub fn open(path: &Path, catalog: &'static Catalog) -> Result<Self> {
        let shown = path.display();
        let real = fs::canonicalize(path).with_context(|| unreadable(path))?;
        ensure!(real.is_dir(), "{shown} is not a folder");
        Ok(Self::new(Tree::Disk(real), Some(path), catalog))
    }

    pub fn models(&self) -> Models {
        self.catalog.models
    }

    /// The latest built-in suites, which lend their manifests and tags to suites that have none.
    pub(crate) fn built_in(&self) -> Tree {
        Tree::Embedded(self.catalog.latest_edition())
    }

    pub fn edition(&self) -> Option<Edition> {
        match self.tree {
            Tree::Embedded(edition) => Some(edition),
            Tree::Disk(_) => None,
        }
    }

    /// The file at `path`, or `None` if there is none.
    pub fn read(&self, path: &str) -> Result<Option<Bytes>> {
        self.asked().insert(Asked::File(path.to_owned()));
        (self.tree.read(path)).with_context(|| format!("{} cannot be read", self.shown(path)))
    }

    /// The folder at `path`, which is empty if there is none.
    pub fn list(&self, path: &str) -> Result<Folder> {
        self.asked().insert(Asked::Folder(path.to_owned()));
        (self.tree.folder(path)).with_context(|| format!("{} cannot be listed", self.shown(path)))
    }

    /// The file at `path`, which may be missing.
    pub fn file(&self, path: &str) -> Source {
        self.depends_on(Path::new(path));
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        Source::file(&Arc::new(self.tree.folder_with_only(folder, name)), name)
    }

    /// Whether there is a file or folder at `path`. A link that leads outside the root is none.
    pub fn has(&self, path: &str) -> bool {
        self.tree.has(path)
    }

    /// Keeps outputs off a file, whose path is absolute or starts from the root.
    pub fn depends_on(&self, path: &Path) {
        self.asked()
            .insert(Asked::File(path.to_string_lossy().into_owned()));
    }

    /// Replaces a file on disk. A suite that is loaded already does not change.
    pub fn write(&self, file: &Source, bytes: &[u8]) -> Result<()> {
        let path = file.path();
        (self.tree.write(&path, bytes))
            .with_context(|| format!("{} cannot be written", self.shown(&path)))
    }

    /// The file that lists the tags which the suites may use, if there is one.
    pub fn tags_file(&self) -> Result<Option<Bytes>> {
        Ok(self.read(&format!("suites/{TAGS}"))?.or(self.read(TAGS)?))
    }

    pub(super) fn asked(&self) -> MutexGuard<'_, BTreeSet<Asked>> {
        lock(&self.asked)
    }

    /// A path in the tree, as the user would write it.
    pub fn shown(&self, path: &str) -> String {
        (self.path.as_ref()).map_or(path.to_owned(), |root| {
            root.join(path).display().to_string()
        })
    }
}

fn unreadable(root: &Path) -> String {
    format!("the suites in {} cannot be read", root.display())
}

impl Kit {
    /// The suites in the folder `path`, in the layout that `find` gives.
    pub fn open(
        path: &Path,
        catalog: &'static Catalog,
        find: impl FnOnce(&Root) -> Result<Box<dyn Layout>>,
    ) -> Result<Self> {
        let shown = path.display();
        let root = Root::open(path, catalog)?;
        let layout = find(&root).with_context(|| unreadable(path))?;
        let kit = Self::new(root, layout);
        ensure!(
            !kit.suites.is_empty(),
            "{shown} holds no suites in the kit's own layouts (suites/ID.toml with in/ID/, or ID/in/); another project's suite needs --preset or --manifest{}",
            kit.hints(&[])
        );
        Ok(kit)
    }

    pub fn built_in(
        edition: Edition,
        catalog: &'static Catalog,
        find: impl FnOnce(&Root) -> Result<Box<dyn Layout>>,
    ) -> Result<Self> {
        let root = Root::new(Tree::Embedded(edition), None, catalog);
        let layout = find(&root)?;
        Ok(Self::new(root, layout))
    }

    fn new(root: Root, layout: Box<dyn Layout>) -> Self {
        let ids = layout.suite_ids();
        let former = layout.former_ids().iter().map(|&id| id.to_owned());
        let all_ids = ids.iter().cloned().chain(former);
        Self {
            other_versions: all_ids.map(|id| (id, OnceLock::new())).collect(),
            suites: ids.into_iter().map(|id| (id, OnceLock::new())).collect(),
            root,
            origin: None,
            layout,
        }
    }

    /// A warning for each part of the root that is in no suite, and each of `suites` without cases.
    pub fn warnings(&self, suites: &[&Suite]) -> Vec<String> {
        [
            self.layout.mistakes(),
            self.layout.warnings(),
            &self.not_run(suites),
        ]
        .concat()
    }

    /// Fails if a new run would be weaker than it seems. A claim that was made with the same
    /// mistakes can still be checked.
    pub fn refuse_mistakes(&self) -> Result<()> {
        let mistakes = self.layout.mistakes();
        ensure!(mistakes.is_empty(), "{}", mistakes.join("; "));
        Ok(())
    }

    /// Those of the [warnings](Self::warnings) that are about what looks like cases.
    pub fn not_run(&self, suites: &[&Suite]) -> Vec<String> {
        let empty = suites.iter().filter_map(|suite| suite.why_empty());
        self.layout.not_run().iter().cloned().chain(empty).collect()
    }

    /// The same warnings as the end of an error about cases that were not found.
    pub(super) fn hints(&self, suites: &[&Suite]) -> String {
        let warnings = self.warnings(suites).into_iter();
        warnings
            .flat_map(|warning| ["; ".to_owned(), warning])
            .collect()
    }

    pub fn emits(&self) -> &'static str {
        self.layout.emits()
    }

    pub fn has_case(&self, id: &str) -> bool {
        let suite = id
            .split('/')
            .next()
            .filter(|suite| self.suites.contains_key(*suite));
        suite.is_some_and(|suite| self.suite(suite).is_ok_and(|it| it.case(id).is_some()))
    }

    /// The other ids that a terminal shows as `shown`, since it spells out their control characters.
    pub(super) fn ids_shown_as(&self, shown: &str) -> Vec<String> {
        let suite = shown.split('/').next().filter(|_| shown.contains('\\'));
        let suite = suite.and_then(|id| self.suite(id).ok());
        let ids = suite
            .iter()
            .flat_map(|it| it.cases.iter())
            .map(|case| &case.id);
        ids.filter(|id| *id != shown && one_line(id) == shown)
            .cloned()
            .collect()
    }

    /// The ids of the suites, sorted.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.suites.keys().map(String::as_str)
    }

    pub fn has_suite(&self, id: &str) -> bool {
        self.suites.contains_key(id)
    }

    /// The suite with this id. If there is none, the error lists those there are.
    pub fn suite(&self, id: &str) -> Result<&Suite> {
        let Some(loaded) = self.suites.get(id) else {
            let ids = self.ids().collect::<Vec<_>>().join(", ");
            let hint = if id.contains(['/', '.']) {
                "; --case selects a case and --root a folder"
            } else {
                ""
            };
            bail!("there is no suite `{id}`; the suites are {ids}{hint}");
        };
        match loaded.get() {
            Some(suite) => Ok(suite),
            None => self
                .layout
                .load(&self.root, id)
                .map(|suite| loaded.get_or_init(|| suite)),
        }
    }

    /// The suite with this id, or else a version of it that another release has.
    pub fn any_version(&self, id: &str) -> Option<Result<&Suite>> {
        match self.has_suite(id) {
            true => Some(self.suite(id)),
            false => self.other_versions(id).first().map(Ok),
        }
    }

    /// The suite with this id as other releases have it: in its other editions, or as the same
    /// files were once read.
    pub fn other_versions(&self, id: &str) -> &[Suite] {
        let load = || match self.root.edition() {
            None => Vec::from_iter(self.layout.load_as_released(&self.root, id)),
            Some(edition) => {
                let catalog = self.root.catalog;
                let others = catalog.all_editions().filter(|it| *it != edition);
                let roots = others.map(|it| Root::new(Tree::Embedded(it), None, catalog));
                roots
                    .filter_map(|root| self.layout.load(&root, id).ok())
                    .collect()
            }
        };
        self.other_versions
            .get(id)
            .map_or(&[], |it| it.get_or_init(load))
    }

    /// The suites with these ids, or all if none is given, in the order of their ids.
    pub fn suites(&self, ids: &[String]) -> Result<Vec<&Suite>> {
        // Shells complete the name of a folder with a slash.
        let mut ids: Vec<_> = ids.iter().map(|id| id.trim_end_matches('/')).collect();
        if ids.is_empty() {
            ids.extend(self.ids());
        }
        ids.sort_unstable();
        ids.dedup();
        let loaded: Vec<_> = ids.par_iter().map(|id| self.suite(id)).collect();
        loaded.into_iter().collect()
    }

    pub fn export(&self, suite: &Suite) -> Result<Export> {
        self.layout.export(&self.root, suite)
    }
}
