//! The tables of layouts and models that the front ends offer, and the options that choose among them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

pub(crate) use crate::models::MODELS;
use crate::suite::{CaseKind, Edition, Kit, Layout, Preset, Recognizer, Root, folders};
use crate::w3c;

/// The first that recognizes a root is used.
const LAYOUTS: &[Recognizer] = &[folders::own, folders::public];

// Where the suites are, and how they are read.
#[derive(Debug, Clone, Default, clap::Args)]
pub(crate) struct Location {
    /// Use the suites in this folder: in cxtm's layout or the public suite's, or with a manifest.ttl [default: the built-in suites]
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// Read --root as this preset describes: a built-in one (see `list --presets`) or a file
    #[arg(long, value_name = "NAME|FILE.toml")]
    pub preset: Option<PathBuf>,
    /// Use this W3C manifest and those that it includes; --root is by default its folder
    #[arg(long, value_name = "FILE.ttl", conflicts_with = "preset", help_heading = w3c::HEADING)]
    pub manifest: Option<PathBuf>,
    /// Use this edition of the built-in suites [default: the latest]
    #[arg(long, value_name = "N", conflicts_with_all = ["root", "preset", "manifest"])]
    pub edition: Option<u32>,
    #[command(flatten)]
    pub w3c: w3c::Settings,
}

impl Location {
    pub(crate) fn folder(root: &Path) -> Self {
        Self {
            root: Some(root.to_owned()),
            ..Self::default()
        }
    }

    pub(crate) fn open(&self) -> Result<Kit> {
        let root = self.root.as_deref();
        ensure!(
            self.edition.is_none() || root.is_none() && self.manifest.is_none(),
            "only the built-in suites have editions"
        );
        if let Some(manifest) = &self.manifest {
            ensure!(
                self.preset.is_none(),
                "give a manifest or a preset, not both"
            );
            let (root, path) = w3c::place(manifest, root)?;
            return Kit::open(&root, MODELS, |root| w3c::layout(root, &path, &self.w3c));
        }
        if let Some(name) = &self.preset {
            self.refuse_w3c_settings()?;
            let preset = Preset::named(name)?;
            let root = root.context("a preset needs --root, the folder that holds the suite")?;
            return Kit::open(root, MODELS, |root| preset.layout(root));
        }
        let Some(root) = root else {
            let edition = self
                .edition
                .map_or(Ok(Edition::LATEST), Edition::numbered)?;
            return Kit::built_in(edition, MODELS, |root| self.recognize(root));
        };
        let kit = Kit::open(root, MODELS, |root| self.recognize(root));
        if kit.as_ref().is_ok_and(has_valid_case) {
            return kit;
        }
        let fitting = Preset::built_in().filter(|preset| preset.fits(root));
        let flags: Vec<_> = fitting.map(|it| format!("--preset {}", it.name)).collect();
        if !flags.is_empty() {
            bail!(
                "{} holds another project's suite; give {}",
                root.display(),
                flags.join(" or ")
            );
        }
        kit
    }

    /// The arguments, unquoted, that choose these suites again.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let paths = [
            ("--preset", &self.preset),
            ("--root", &self.root),
            ("--manifest", &self.manifest),
        ];
        let paths = paths.into_iter().filter_map(|(flag, path)| {
            Some([flag.to_owned(), path.as_ref()?.display().to_string()])
        });
        let edition = self
            .edition
            .map(|number| ["--edition".to_owned(), number.to_string()]);
        paths
            .chain(edition)
            .flatten()
            .chain(self.w3c.arguments())
            .collect()
    }

    fn recognize(&self, root: &Root) -> Result<Box<dyn Layout>> {
        let layout = LAYOUTS
            .iter()
            .find_map(|recognize| recognize(root).transpose());
        let layout = layout.context("it is in no known layout")??;
        if layout.suite_ids().is_empty() && root.file(w3c::USUAL_NAME).exists() {
            return w3c::layout(root, w3c::USUAL_NAME, &self.w3c);
        }
        self.refuse_w3c_settings()?;
        Ok(layout)
    }

    fn refuse_w3c_settings(&self) -> Result<()> {
        match self.w3c.arguments().first() {
            Some(flag) => bail!("{flag} applies only to a W3C manifest; give --manifest"),
            None => Ok(()),
        }
    }
}

/// Any folder called `invalid` looks like a suite, so it takes a valid case to be one.
fn has_valid_case(kit: &Kit) -> bool {
    let suites = kit.ids().filter_map(|id| kit.suite(id).ok());
    suites
        .flat_map(|suite| &suite.cases)
        .any(|case| case.kind != CaseKind::Invalid)
}
