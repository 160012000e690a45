//! Suites: manifests, case lists, discovery in both layouts, and the embedded copy.
//!
//! Nothing here asks an engine or gives a verdict.

mod case_list;
mod digest;
mod export;
mod layout;
mod lint;
mod load;
mod manifest;
mod notes;
mod selection;
mod sheet;
mod tree;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fmt, fs, io};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;
use serde::de::DeserializeOwned;

pub(crate) use manifest::Manifest;
pub(crate) use selection::{Pattern, Selected, Selection, Shard, file_name};
pub(crate) use tree::{Content, Folder};

use crate::engine::{Question, Task};
use crate::model::{Compared, Model};
use crate::record::Digest;
use layout::Places;
use tree::Tree;

/// Added to the name of an input to give that of its baseline, whatever the model.
const BASELINE_SUFFIX: &str = ".cxtm";

/// The vocabulary of tags: in `suites/`, or at the top of the public layout.
pub(crate) const TAGS: &str = "tags.txt";

/// The suites of one tree. Each is loaded when it is first asked for.
#[derive(Debug)]
pub(crate) struct Kit {
    /// As the user named it; `None` for the embedded suites.
    root: Option<PathBuf>,
    tree: Tree,
    suites: BTreeMap<String, (Places, OnceLock<Suite>)>,
    /// About what belongs to no suite.
    warnings: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Suite {
    pub id: String,
    pub manifest: Manifest,
    /// Sorted by id, which puts those in `in` first.
    pub cases: Vec<Case>,
    /// What is odd about the suite without stopping it from being run.
    pub warnings: Vec<String>,
    pub fixtures: Folder,
    /// The folders of cases, by their names in the public layout.
    inputs: Vec<(&'static str, Arc<Folder>)>,
    baselines: Folder,
    companions: Vec<Companion>,
    manifest_file: Option<Cow<'static, [u8]>>,
    case_list_file: Option<Cow<'static, [u8]>>,
    case_list_path: String,
}

#[derive(Debug)]
pub(crate) struct Case {
    /// `<suite>/<in|invalid>/<name>`.
    pub id: String,
    /// The input's file name.
    pub name: String,
    pub kind: Kind,
    pub description: String,
    pub tags: Vec<String>,
    pub spec: Option<String>,
    /// The check that must refuse an invalid case, in lower case.
    pub reason: Option<String>,
    pub disputed: bool,
    pub criterion: Option<String>,
    /// Why a case of the public suite may fail through no fault of the engine.
    pub note: Option<String>,
    /// The file in the suite's fixtures that the engine loads first.
    pub fixture: Option<String>,
    /// Whether the case changes the engine's data.
    pub mutates: bool,
    pub compared: Compared,
    /// The status that must refuse an invalid request.
    pub http_status: Option<u16>,
    /// The folder of the input, and of the files that it may include.
    pub folder: Arc<Folder>,
    /// Where the case's row is, if it has one.
    line: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Valid,
    Invalid,
    /// Must be accepted, and has no baseline.
    Smoke,
}

/// The middle part of a case's id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    In,
    Invalid,
}

/// A file among the cases that is not one: the target of an include or a merge.
#[derive(Debug)]
struct Companion {
    side: Side,
    name: String,
    folder: Arc<Folder>,
}

impl Kit {
    /// The suites under `root`, or else the embedded ones.
    pub(crate) fn open(root: Option<&Path>) -> Result<Self> {
        let Some(root) = root else {
            return Self::in_tree(Tree::Embedded, "", None);
        };
        let unreadable = || format!("the suites in {} cannot be read", root.display());
        let real = fs::canonicalize(root).with_context(unreadable)?;
        ensure!(real.is_dir(), "{} is not a folder", root.display());
        let name = real
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let kit = Self::in_tree(Tree::Disk(real), &name, Some(root)).with_context(unreadable)?;
        ensure!(
            !kit.suites.is_empty(),
            "{} holds no suites: expected suites/ID.toml with in/ID/, or ID/in/ as in the public suite{}",
            root.display(),
            kit.hints(&[])
        );
        Ok(kit)
    }

    fn in_tree(tree: Tree, name: &str, root: Option<&Path>) -> Result<Self> {
        let found = layout::discover(&tree, name)?;
        let suites = found
            .suites
            .into_iter()
            .map(|(id, places)| (id, (places, OnceLock::new())))
            .collect();
        Ok(Self {
            root: root.map(Path::to_owned),
            tree,
            suites,
            warnings: found.warnings,
        })
    }

    /// A warning for each part of the tree that is in no suite, and each of `suites` without cases.
    pub(crate) fn passed_over(&self, suites: &[&Suite]) -> Vec<String> {
        let empty = suites.iter().filter_map(|suite| suite.emptiness());
        self.warnings.iter().cloned().chain(empty).collect()
    }

    /// The same, to end an error about cases that were not found.
    fn hints(&self, suites: &[&Suite]) -> String {
        let warnings = self.passed_over(suites).into_iter();
        warnings
            .flat_map(|warning| ["; ".to_owned(), warning])
            .collect()
    }

    /// The ids of the suites, sorted.
    pub(crate) fn ids(&self) -> impl Iterator<Item = &str> {
        self.suites.keys().map(String::as_str)
    }

    /// The suite with this id. If there is none, the error lists those there are.
    pub(crate) fn suite(&self, id: &str) -> Result<&Suite> {
        let Some((places, loaded)) = self.suites.get(id) else {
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
            None => load::load(self, id, places).map(|suite| loaded.get_or_init(|| suite)),
        }
    }

    /// The suites with these ids, or all if none is given, in the order of their ids.
    pub(crate) fn suites(&self, ids: &[String]) -> Result<Vec<&Suite>> {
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

    /// Gives a case a new baseline on disk. The loaded suite does not change.
    pub(crate) fn write_baseline(&self, suite: &Suite, case: &Case, bytes: &[u8]) -> Result<()> {
        let path = suite.baseline_path(case);
        let written = self.tree.write(&path, bytes);
        written.with_context(|| format!("{} cannot be written", self.shown(&path)))
    }

    /// The file that lists the tags which the tree's suites may use, if there is one.
    pub(crate) fn tags_file(&self) -> Result<Option<Cow<'static, [u8]>>> {
        let read = |path: &str| {
            self.tree
                .read(path)
                .with_context(|| format!("{} cannot be read", self.shown(path)))
        };
        Ok(read(&format!("suites/{TAGS}"))?.or(read(TAGS)?))
    }

    /// A path in the tree, as the user would write it.
    pub(crate) fn shown(&self, path: &str) -> String {
        self.root.as_ref().map_or(path.to_owned(), |root| {
            root.join(path).display().to_string()
        })
    }
}

impl Suite {
    pub(crate) fn case(&self, id: &str) -> Option<&Case> {
        let index = self
            .cases
            .binary_search_by(|case| case.id.as_str().cmp(id))
            .ok()?;
        Some(&self.cases[index])
    }

    /// Why the suite has no cases, if it has none.
    fn emptiness(&self) -> Option<String> {
        self.cases.is_empty().then(|| {
            let extensions = self.manifest.extensions.join(" or .");
            format!(
                "the suite {} has no cases: none of its inputs ends in .{extensions}",
                self.id
            )
        })
    }

    pub(crate) fn task(&self) -> Task {
        match self.manifest.model {
            _ if self.manifest.sends_requests => Task::Request,
            Model::TopicMaps => Task::TopicMap,
            Model::Value => Task::Value,
            Model::Tmcl => Task::Tmcl,
        }
    }

    /// What an engine is told about a case, whose input is `content`.
    pub(crate) fn question<'a>(&'a self, case: &'a Case, content: &'a [u8]) -> Question<'a> {
        Question {
            syntax: &self.manifest.syntax,
            task: self.task(),
            name: &case.name,
            content,
            neighbours: case.folder.clone(),
        }
    }

    pub(crate) fn needs_baseline(&self, case: &Case) -> bool {
        case.kind == Kind::Valid && self.manifest.model.has_baselines()
    }

    /// The baseline of a case, or `None` if it needs none.
    pub(crate) fn baseline(&self, case: &Case) -> io::Result<Option<Content>> {
        self.needs_baseline(case)
            .then(|| self.baselines.load(&case.baseline_name()))
            .transpose()
    }

    pub(crate) fn has_baseline(&self, case: &Case) -> bool {
        self.baselines.contains(&case.baseline_name())
    }

    pub(crate) fn baseline_digest(&self, case: &Case) -> Option<Digest> {
        self.needs_baseline(case)
            .then(|| self.baselines.digest(&case.baseline_name()))?
    }

    /// Where in the tree the baseline of a case lies, or would.
    pub(crate) fn baseline_path(&self, case: &Case) -> String {
        self.baselines.path_of(&case.baseline_name())
    }

    /// The files beside a case that are not cases, which it may include.
    pub(crate) fn companions_of<'a>(&'a self, case: &'a Case) -> impl Iterator<Item = &'a str> {
        let beside = self
            .companions
            .iter()
            .filter(|file| Arc::ptr_eq(&file.folder, &case.folder));
        beside.map(|file| file.name.as_str())
    }
}

impl Case {
    pub(crate) fn input(&self) -> io::Result<Content> {
        self.folder.load(&self.name)
    }

    pub(crate) fn input_digest(&self) -> Option<Digest> {
        self.folder.digest(&self.name)
    }

    /// Where in the tree the input lies.
    pub(crate) fn path(&self) -> String {
        self.folder.path_of(&self.name)
    }

    fn baseline_name(&self) -> String {
        format!("{}{BASELINE_SUFFIX}", self.name)
    }
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Valid => "valid",
            Self::Invalid => "invalid",
            Self::Smoke => "smoke",
        }
    }

    fn side(self) -> Side {
        match self {
            Self::Valid | Self::Smoke => Side::In,
            Self::Invalid => Side::Invalid,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::In => "in",
            Self::Invalid => "invalid",
        })
    }
}

/// Reads a TOML file whose `format`, if it has one, must be 1. That is checked first, so that a
/// file from the future is not blamed for its keys.
pub(crate) fn parse_versioned<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: Option<i64>,
    }
    let text = decode(bytes)?;
    let format = toml::from_str::<Versioned>(&text)?.format.unwrap_or(1);
    ensure!(
        format == 1,
        "it has format {format}, and this cxtm reads format 1"
    );
    Ok(toml::from_str(&text)?)
}

/// Text in UTF-8, or in the encoding that its byte order mark declares.
fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, encoding, true) => {
            let line = 1 + text
                .lines()
                .take_while(|line| !line.contains('\u{FFFD}'))
                .count();
            Err(anyhow!(
                "line {line}: the text is not {}; save the file as UTF-8",
                encoding.name()
            ))
        }
    }
}
