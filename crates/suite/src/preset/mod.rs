//! Presets: manifests that also say where the cases are, so that a suite runs as it lies.

mod case;
mod discovery;
mod file;
mod glob;
mod holders;
mod json;
mod place;
mod scope;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use self::discovery::Found;
use self::file::File;
use super::tree::{Bytes, Tree};
use super::{Layout, Manifest, Root, Suite};
use base::{Limits, files, toml_file};
use model::{CANONICAL, Comparison, Models};

pub struct Preset {
    /// The id of its suite, unless it names its suites itself.
    pub name: String,
    pub text: Bytes,
    /// A built-in preset compares results as its suite's own rules say.
    pub is_built_in: bool,
    /// `None` unless it was read from a file.
    path: Option<PathBuf>,
}

/// What a preset found under a root.
struct Discovered {
    preset: Preset,
    found: Found,
    is_verdict_only: bool,
    emits: &'static str,
}

impl Preset {
    pub fn of_text(name: &str, text: impl Into<Bytes>) -> Self {
        Self {
            name: name.to_owned(),
            text: text.into(),
            is_built_in: true,
            path: None,
        }
    }

    pub fn from_file(path: &Path) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default();
        Ok(Self {
            name: name.to_string_lossy().into_owned(),
            text: files::read(path, Limits::default())?.into(),
            is_built_in: false,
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
        let shown = (self.path.as_ref()).map_or(self.name.clone(), |it| it.display().to_string());
        self.find(root)
            .with_context(|| format!("the preset {shown}"))
    }

    fn find(self, root: &Root) -> Result<Box<dyn Layout>> {
        if let Some(path) = &self.path {
            root.depends_on(&std::path::absolute(path)?);
        }
        let manifest = self.manifest(&self.name, root.models())?;
        let file = File::parse(&self.text)?;
        let is_verdict_only = file.cases.expected.is_empty();
        let model = manifest.model;
        let format = |key: &str, name: &Option<String>| match name {
            None => {
                let usual = model.formats().iter().find(|it| !it.is_dump);
                Ok(usual
                    .filter(|_| !is_verdict_only)
                    .map_or(CANONICAL, |it| it.name))
            }
            Some(name) if model.has_format(name) => Ok(root.models().format(name)?.name),
            Some(name) => bail!(
                "`{key}` is {name}, which the model {} does not read",
                model.name()
            ),
        };
        let expected_format = format("expected-format", &file.expected_format)?;
        Ok(Box::new(Discovered {
            emits: format("emits", &file.emits)?,
            found: discovery::find(root, &file, &self.name, &manifest, expected_format)?,
            is_verdict_only,
            preset: self,
        }))
    }
}

impl Layout for Discovered {
    fn suite_ids(&self) -> Vec<String> {
        self.found.suites.keys().cloned().collect()
    }

    fn warnings(&self) -> &[String] {
        &self.found.warnings
    }

    fn not_run(&self) -> &[String] {
        &self.found.not_run
    }

    fn emits(&self) -> &'static str {
        self.emits
    }

    fn load(&self, root: &Root, id: &str) -> Result<Suite> {
        let manifest = self.preset.manifest(id, root.models())?;
        let cases = self.found.suites[id].values().cloned().collect();
        Ok(Suite {
            excepted: self.found.excepted,
            is_verdict_only: self.is_verdict_only,
            users_options: match self.preset.is_built_in {
                true => Comparison::default(),
                false => manifest.comparison.clone(),
            },
            companions: self.found.shared.clone(),
            ..Suite::new(id, manifest, cases)
        })
    }
}
