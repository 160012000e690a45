//! Presets: manifests that also say where the cases are, so that a suite runs as it lies.

mod case;
mod discovery;
mod exported;
mod file;
mod files;
mod found;
mod glob;
mod holders;
mod idle;
mod idle_pointers;
#[cfg(feature = "jq")]
mod jq;
mod json;
mod naming;
mod place;
mod scope;
mod settings;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

pub use self::exported::exported;
use self::file::File;
use self::files::Files;
use self::found::{Found, Search, has_result};
use self::settings::Settings;
use super::tree::{Bytes, Tree};
use super::{Case, Export, Layout, Manifest, Root, Suite};
use base::{Limits, toml_file};
use model::{Comparison, Models};

pub struct Preset {
    /// The id of its suite, unless it names its suites itself.
    pub name: String,
    pub text: Bytes,
    /// A built-in preset compares results as its suite's own rules say.
    pub is_built_in: bool,
    /// The text that earlier releases had under this name, if it gave other cases.
    pub released: Option<&'static [u8]>,
    /// `None` unless it was read from a file.
    path: Option<PathBuf>,
}

/// What a preset found under a root.
struct Discovered {
    preset: Preset,
    file: File,
    /// All but the cases.
    found: Found,
    cases: BTreeMap<String, Arc<Vec<Case>>>,
    emits: &'static str,
}

/// One thing that a preset's program yields, before it is taken for a case.
pub struct Yielded {
    /// The file that the program has read.
    pub path: String,
    /// The value as JSON, or the error in its place.
    pub json: Result<Vec<u8>>,
}

impl Preset {
    pub fn of_text(name: &str, text: impl Into<Bytes>) -> Self {
        Self {
            name: name.to_owned(),
            text: text.into(),
            is_built_in: true,
            released: None,
            path: None,
        }
    }

    pub fn from_file(path: &Path) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default();
        Ok(Self {
            name: name.to_string_lossy().into_owned(),
            text: base::files::read(path, Limits::default())?.into(),
            is_built_in: false,
            released: None,
            path: Some(path.to_owned()),
        })
    }

    pub fn manifest(&self, suite: &str, models: Models) -> Result<Manifest> {
        Manifest::of_preset(suite, &self.text, models)
    }

    /// Whether a folder has the preset's landmark.
    pub fn fits(&self, folder: &Path) -> bool {
        let landmark = toml_file::parse::<File>(&self.text).map(|file| file.landmark);
        match (landmark, folder.canonicalize()) {
            (Ok(Some(landmark)), Ok(folder)) => landmark.occurs_in(&Tree::Disk(folder)),
            _ => false,
        }
    }

    /// Finds the cases under a root.
    pub fn layout(self, root: &Root) -> Result<Box<dyn Layout>> {
        let shown = self.shown();
        self.find(root).context(shown)
    }

    /// Hands `take` all that the preset's program yields for the files that are wanted, whether it
    /// is a case or not.
    #[cfg(feature = "jq")]
    pub fn trace(
        &self,
        root: &Root,
        is_wanted: &dyn Fn(&str) -> bool,
        take: &mut dyn FnMut(Yielded) -> Result<()>,
    ) -> Result<()> {
        let mut trace = || {
            let (file, files) = (File::parse(&self.text)?, Files::new(root));
            let code = file
                .program
                .as_ref()
                .context("it has no program under `jq`")?;
            let mut search = Search::new(self, &file, &files)?;
            search.holders.files.retain(|path, _| is_wanted(path));
            anyhow::ensure!(
                !search.holders.files.is_empty(),
                "none of its files matches"
            );
            jq::trace(&search, code, take)
        };
        trace().with_context(|| self.shown())
    }

    fn shown(&self) -> String {
        match &self.path {
            Some(path) => format!("the preset {}", path.display()),
            None => format!("the preset {}", self.name),
        }
    }

    fn find(self, root: &Root) -> Result<Box<dyn Layout>> {
        if let Some(path) = &self.path {
            root.depends_on(&std::path::absolute(path)?);
        }
        // The manifest comes first, since it has the better message for a key that is unknown.
        self.manifest(&self.name, root.models())?;
        let (file, files) = (File::parse(&self.text)?, Files::new(root));
        let emits = Settings::usual_output(&self, &file, root.models())?;
        let search = Search::new(&self, &file, &files)?;
        let mut found = Found::default();
        found.not_run.clone_from(&search.holders.unmatched);
        match &file.program {
            None => discovery::find(&search, &mut found)?,
            #[cfg(feature = "jq")]
            Some(code) => jq::find(&search, code, &mut found)?,
            #[cfg(not(feature = "jq"))]
            Some(_) => anyhow::bail!("a program under `jq` needs the feature `jq` of cxtm"),
        }
        found.finish(&search)?;
        let suites = std::mem::take(&mut found.suites).into_iter();
        Ok(Box::new(Discovered {
            cases: suites.map(|(id, cases)| (id, Arc::new(cases))).collect(),
            preset: self,
            file,
            found,
            emits,
        }))
    }
}

impl Layout for Discovered {
    fn suite_ids(&self) -> Vec<String> {
        self.cases.keys().cloned().collect()
    }

    fn warnings(&self) -> &[String] {
        &self.found.warnings
    }

    fn not_run(&self) -> &[String] {
        &self.found.not_run
    }

    fn mistakes(&self) -> &[String] {
        &self.found.mistakes
    }

    fn emits(&self) -> &'static str {
        self.emits
    }

    fn load_as_released(&self, root: &Root, id: &str) -> Option<Suite> {
        let released = Preset::of_text(&self.preset.name, self.preset.released?);
        let layout = released.find(root).ok()?;
        let has_suite = layout.suite_ids().iter().any(|it| it == id);
        has_suite.then(|| layout.load(root, id).ok())?
    }

    fn load(&self, root: &Root, id: &str) -> Result<Suite> {
        let settings = Settings::of(&self.preset, &self.file, id, root.models())?;
        let cases = Arc::clone(&self.cases[id]);
        Ok(Suite {
            excepted: self.found.excepted + self.found.excepted_from.get(id).unwrap_or(&0),
            is_verdict_only: match self.file.program {
                Some(_) => !cases.iter().any(has_result),
                None => !settings.has_results,
            },
            users_options: match self.preset.is_built_in {
                true => Comparison::default(),
                false => all_options(&settings.manifest.comparison, &cases),
            },
            companions: self.found.shared.clone(),
            ..Suite::new(id, settings.manifest, cases)
        })
    }

    fn export(&self, _root: &Root, suite: &Suite) -> Result<Export> {
        exported::export(&self.preset.text, &self.found.not_run, suite)
    }
}

/// The options of a suite, with the first few other values that its cases give to each.
fn all_options(of_suite: &Comparison, cases: &[Case]) -> Comparison {
    const MOST_VALUES: usize = 8;
    let mut all = of_suite.0.clone();
    for (key, value) in cases.iter().flat_map(|case| &case.expect.comparison.0) {
        if of_suite.0.get(key) == Some(value) {
            continue;
        }
        let as_list = |it: &toml::Value| it.as_array().cloned().unwrap_or_else(|| vec![it.clone()]);
        let mut values = all.get(key).map(as_list).unwrap_or_default();
        for value in as_list(value) {
            let value = if values.len() < MOST_VALUES {
                value
            } else {
                "…".into()
            };
            if !values.contains(&value) {
                values.push(value);
            }
        }
        all.insert(key.clone(), values.into());
    }
    Comparison::of(&all)
}
