//! A preset's suites as `export` writes them, and the layout that reads them back.
//!
//! Each case becomes plain files, for any runner to use. An index keeps what the public suite's
//! layout has no place for, such as named inputs, so that the copy has the digest of the original.

mod index;
mod write;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use self::index::{Entry, INDEX, Index, Input, PRESET, SHARED};
pub(super) use self::write::export;
use super::file::File;
use super::place::within_root;
use super::settings::Settings;
use super::{Preset, all_options};
use crate::manifest::check_options;
use crate::tree::{Folder, Tree};
use crate::{
    Case, CaseInput, CaseKind, Content, Expect, Expected, Export, Layout, Manifest, Notes,
    Obstacle, Results, Root, Source, Suite,
};
use base::text;
use model::{CANONICAL, Comparison};

struct Exported {
    /// Each suite's preset, and the path of its folder with the last slash.
    suites: BTreeMap<String, (Preset, String)>,
    emits: &'static str,
}

/// Makes the cases of one suite from its index.
struct Loader<'a> {
    root: &'a Root,
    id: &'a str,
    manifest: &'a Manifest,
    files: Arc<Folder>,
    /// The folder [`SHARED`] as a root, so that the folders in it have the paths that they had.
    shared: Tree,
    folders: HashMap<String, Arc<Folder>>,
}

/// Recognizes the folder that `export` has written, or that of one suite in it.
pub fn exported(root: &Root) -> Result<Option<Box<dyn Layout>>> {
    let Tree::Disk(path) = &root.tree else {
        return Ok(None);
    };
    let own_name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut candidates = vec![(own_name.into_owned(), String::new())];
    for child in root.tree.children("")? {
        candidates.push((child.name.clone(), format!("{}/", child.name)));
    }
    let (mut suites, mut emits) = (BTreeMap::new(), CANONICAL);
    let mut others = Vec::new();
    for (id, folder) in candidates {
        let path = format!("{folder}{PRESET}");
        if !root.has(&format!("{folder}{INDEX}")) || !root.has(&path) {
            others.extend(root.has(&format!("{folder}manifest.ttl")).then_some(id));
            continue;
        }
        let preset = Preset::of_text(&id, root.read(&path)?.unwrap_or_default());
        let file = File::parse(&preset.text).with_context(|| path.clone())?;
        if emits == CANONICAL {
            emits = Settings::usual_output(&preset, &file, root.models()).context(path)?;
        }
        suites.insert(id, (preset, folder));
    }
    if suites.is_empty() {
        return Ok(None);
    }
    ensure!(
        others.is_empty(),
        "it holds suites from a preset beside others, such as {}; give the folder of one suite as --root",
        others[0]
    );
    Ok(Some(Box::new(Exported { suites, emits })))
}

impl Layout for Exported {
    fn suite_ids(&self) -> Vec<String> {
        self.suites.keys().cloned().collect()
    }

    fn emits(&self) -> &'static str {
        self.emits
    }

    fn load(&self, root: &Root, id: &str) -> Result<Suite> {
        let (preset, folder) = &self.suites[id];
        let suite = load(root, preset, id, folder);
        suite.with_context(|| root.shown(&format!("{folder}{INDEX}")))
    }

    fn export(&self, _root: &Root, suite: &Suite) -> Result<Export> {
        export(&self.suites[&suite.id].0.text, &[], suite)
    }
}

fn load(root: &Root, preset: &Preset, id: &str, folder: &str) -> Result<Suite> {
    let bytes = root.read(&format!("{folder}{INDEX}"))?.unwrap_or_default();
    let index: Index = serde_json::from_str(&text::decode(&bytes)?)?;
    ensure!(
        index.format == 1,
        "it has format {}, and this cxtm reads format 1",
        index.format
    );
    let file = File::parse(&preset.text)?;
    let manifest = Settings::of(preset, &file, id, root.models())?.manifest;
    let mut loader = Loader {
        root,
        id,
        manifest: &manifest,
        files: Arc::new(root.list(folder.trim_end_matches('/'))?),
        shared: root.tree.below(&format!("{folder}{SHARED}"))?,
        folders: HashMap::new(),
    };
    let mut cases = BTreeMap::new();
    for entry in index.cases {
        let name = entry.name.clone();
        let case = loader
            .case(entry)
            .with_context(|| format!("the case `{name}`"))?;
        let twin = cases.insert(case.id.clone(), case);
        ensure!(twin.is_none(), "it lists the case `{name}` twice");
    }
    let cases = Vec::from_iter(cases.into_values());
    let mut companions = Vec::new();
    for path in index.shared {
        let file = Source::file(&loader.files, format!("{SHARED}/{path}"));
        companions.push((path, file));
    }
    Ok(Suite {
        is_verdict_only: index.verdict_only,
        excepted: index.excepted,
        not_run: index.not_run,
        users_options: all_options(&manifest.comparison, &cases),
        companions,
        ..Suite::new(id, manifest, cases)
    })
}

impl Loader<'_> {
    fn case(&mut self, entry: Entry) -> Result<Case> {
        let mut inputs = Vec::new();
        for input in &entry.inputs {
            inputs.push(self.input(input)?);
        }
        ensure!(
            inputs.first().and_then(CaseInput::source).is_some(),
            "its first input must be a file"
        );
        let comparison = Comparison::of(&entry.compare);
        check_options(
            self.manifest.model,
            &comparison,
            "these options",
            self.root.models(),
        )?;
        let expect = Expect {
            comparison: comparison.into(),
            check: entry.check.clone(),
            ..Expect::new(entry.kind, self.results(&entry)?)
        };
        let id = format!("{}/{}/{}", self.id, entry.kind.side(), entry.name);
        let untested = entry.untested.map(Obstacle::Unknown);
        Ok(Case {
            request: self.manifest.sends_requests.then(Box::default),
            obstacle: entry
                .broken
                .map(Obstacle::Broken)
                .or(untested)
                .map(Box::new),
            notes: Arc::new(Notes {
                description: entry.description,
                tags: entry.tags,
                spec: entry.spec,
                criterion: entry.criterion,
                is_smoke: entry.kind == CaseKind::Smoke,
                is_round_trip: entry.round_trip,
                ..Notes::default()
            }),
            ..Case::new(id, inputs, expect)
        })
    }

    fn input(&mut self, input: &Input) -> Result<CaseInput> {
        let content = match input.file_name.clone() {
            Some(file_name) => Content::File {
                file_name: file_name.into(),
                source: Source::file(&self.files, &input.path),
            },
            None => Content::Folder(self.folder(&input.path)?),
        };
        Ok(CaseInput {
            name: input.name.as_deref().map(Arc::from),
            base: input.base.clone(),
            base_is_address: input.base_is_address,
            content,
        })
    }

    fn folder(&mut self, path: &str) -> Result<Arc<Folder>> {
        if let Some(known) = self.folders.get(path) {
            return Ok(Arc::clone(known));
        }
        let folder = Arc::new(self.shared.folder(&within_root(path)?)?);
        ensure!(
            !folder.files().is_empty(),
            "the folder {SHARED}/{path} is missing or empty"
        );
        self.folders.insert(path.to_owned(), Arc::clone(&folder));
        Ok(folder)
    }

    fn results(&self, entry: &Entry) -> Result<Results> {
        let (model, mut results) = (self.manifest.model, Vec::new());
        for file in &entry.results {
            if !model.has_format(&file.format) {
                bail!("the model {} does not read {}", model.name(), file.format);
            }
            let mut source = Source::file(&self.files, &file.path);
            if file.verbatim && source.exists() {
                source.part = Some(source.load()?.into());
            }
            results.push(Expected::new(
                source,
                self.root.models().format(&file.format)?.name,
            ));
        }
        Ok(match results.is_empty() {
            false => Results::OneOf(results),
            true if entry.readable => Results::Readable,
            true => Results::Ignored,
        })
    }
}
