//! The options that say where the suites are, and the choice of a layout for them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use suite::{CaseKind, Kit, Layout, Origin, Preset, Recognizer, Root, folders};

use crate::catalog::{self, CATALOG};
use crate::fetched::{Entry, Pin, State};

/// The first that recognizes a root is used.
const LAYOUTS: &[Recognizer] = &[suite::exported, folders::own, folders::public];

/// The W3C manifest by which a root is recognized.
pub(crate) const USUAL_MANIFEST: &str = "manifest.ttl";

// This is no doc comment, since clap would show it as the description of each command.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct Location {
    /// The folder that holds the suites [default: the preset's fetched suite, or else the built-in Topic Maps suites]
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR"))]
    pub root: Option<PathBuf>,
    /// Use the suite of a built-in preset (see `cxtm list --presets`) or of a preset file; get it with `cxtm fetch`, or give a checkout as --root
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME|FILE.toml"))]
    pub preset: Option<PathBuf>,
    /// Use this edition of the built-in Topic Maps suites [default: the latest]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", conflicts_with_all = ["root", "preset", "manifest"]))]
    pub edition: Option<u32>,
    /// Use this W3C manifest and those that it includes; --root is by default its folder
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE.ttl", conflicts_with = "preset", help_heading = W3C))]
    pub manifest: Option<PathBuf>,
    /// The root's public address, which gives test IRIs and bases where there is no mf:assumedTestBase
    #[cfg_attr(feature = "cli", arg(long, value_name = "IRI", help_heading = W3C))]
    pub published_at: Option<String>,
    /// Add these test types to the table that `show test-types` prints (repeatable)
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE.toml", help_heading = W3C))]
    pub test_types: Vec<PathBuf>,
    /// Compare the numbers in results by value, and not as terms; every report says so
    #[cfg_attr(feature = "cli", arg(long, help_heading = W3C))]
    pub numbers_by_value: bool,
}

const W3C: &str = "W3C manifests";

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
            let (root, path) = root_and_path_of(manifest, root)?;
            return Kit::open(&root, &CATALOG, |root| self.w3c_layout(root, &path));
        }
        if let Some(name) = &self.preset {
            self.refuse_w3c_options()?;
            let preset = catalog::preset(name)?;
            return match root {
                Some(root) => Kit::open(root, &CATALOG, |root| preset.layout(root)),
                None => open_fetched(preset, name),
            };
        }
        match root {
            Some(root) => self.open_folder(root),
            None => self.open_built_in(),
        }
    }

    /// The arguments, unquoted, that choose these suites again.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        for (flag, path) in [
            ("--preset", &self.preset),
            ("--root", &self.root),
            ("--manifest", &self.manifest),
        ] {
            if let Some(path) = path {
                arguments.extend([flag.to_owned(), path.display().to_string()]);
            }
        }
        if let Some(number) = self.edition {
            arguments.extend(["--edition".to_owned(), number.to_string()]);
        }
        arguments.extend(self.w3c_arguments());
        arguments
    }

    fn open_built_in(&self) -> Result<Kit> {
        ensure!(
            cfg!(feature = "topic-maps"),
            "the built-in suites need the feature `topic-maps` of cxtm; turn it on, or give a root"
        );
        let edition = match self.edition {
            Some(number) => CATALOG.edition(number)?,
            None => CATALOG.latest_edition(),
        };
        Kit::built_in(edition, &CATALOG, |root| self.recognize(root))
    }

    fn open_folder(&self, root: &Path) -> Result<Kit> {
        let kit = Kit::open(root, &CATALOG, |root| self.recognize(root));
        if kit.as_ref().is_ok_and(has_valid_case) {
            return kit;
        }
        let fitting = catalog::presets().filter(|preset| preset.fits(root));
        let flags: Vec<_> = fitting.map(|it| format!("--preset {}", it.name)).collect();
        ensure!(
            flags.is_empty(),
            "{} holds another project's suite; give {}",
            root.display(),
            flags.join(" or ")
        );
        kit
    }

    fn recognize(&self, root: &Root) -> Result<Box<dyn Layout>> {
        let layout = LAYOUTS
            .iter()
            .find_map(|recognize| recognize(root).transpose());
        let layout = layout.context("it is in no known layout")??;
        if layout.suite_ids().is_empty() && root.file(USUAL_MANIFEST).exists() {
            return self.w3c_layout(root, USUAL_MANIFEST);
        }
        self.refuse_w3c_options()?;
        Ok(layout)
    }

    #[cfg(feature = "rdf")]
    fn w3c_layout(&self, root: &Root, path: &str) -> Result<Box<dyn Layout>> {
        let settings = rdf::w3c::Settings {
            published_at: self
                .published_at
                .as_deref()
                .map(runner::run::without_credentials),
            test_types: self.test_types.clone(),
            numbers_by_value: self.numbers_by_value,
        };
        rdf::w3c::layout(root, path, &settings)
    }

    #[cfg(not(feature = "rdf"))]
    fn w3c_layout(&self, _root: &Root, _path: &str) -> Result<Box<dyn Layout>> {
        bail!("a W3C manifest needs the feature `rdf` of cxtm")
    }

    fn w3c_arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        if let Some(iri) = &self.published_at {
            arguments.extend(["--published-at".to_owned(), iri.clone()]);
        }
        for path in &self.test_types {
            arguments.extend(["--test-types".to_owned(), path.display().to_string()]);
        }
        if self.numbers_by_value {
            arguments.push("--numbers-by-value".to_owned());
        }
        arguments
    }

    fn refuse_w3c_options(&self) -> Result<()> {
        match self.w3c_arguments().first() {
            Some(flag) => bail!("{flag} applies only to a W3C manifest; give --manifest"),
            None => Ok(()),
        }
    }
}

/// The suite of a preset as `cxtm fetch` got it. `name` is what the user called the preset.
fn open_fetched(preset: Preset, name: &Path) -> Result<Kit> {
    let pin = Pin::of(&preset)?.context(
        "a preset needs --root, the folder that holds the suite, unless it names a `repository` and a `commit`",
    )?;
    let (entry, name) = (Entry::of(pin)?, name.to_string_lossy());
    let (root, word) = (entry.root(), shlex::try_quote(&name)?);
    match entry.state() {
        State::Missing => bail!(
            "the suite of {name} has not been fetched; run `cxtm fetch {word}`, or give a checkout as --root"
        ),
        State::Changed => bail!(
            "the files in {} are no longer those that were fetched; `cxtm fetch {word}` puts them back",
            root.display()
        ),
        State::Intact => {}
    }
    let origin = Origin {
        preset: (preset.is_built_in && preset.name == name).then(|| preset.name.clone()),
        repository: runner::run::without_credentials(entry.pin.repository()),
        commit: entry.pin.commit().to_owned(),
    };
    let mut kit = Kit::open(&root, &CATALOG, |root| preset.layout(root))?;
    kit.origin = Some(origin);
    Ok(kit)
}

/// The root for a manifest, and the manifest's path from it.
fn root_and_path_of(manifest: &Path, root: Option<&Path>) -> Result<(PathBuf, String)> {
    let shown = manifest.display();
    ensure!(manifest.is_file(), "the manifest {shown} is not a file");
    let folder = manifest.parent().filter(|it| *it != Path::new(""));
    let folder = folder.unwrap_or(Path::new("."));
    let root = root.unwrap_or(folder);
    let real = |path: &Path| {
        path.canonicalize()
            .with_context(|| format!("{} cannot be read", path.display()))
    };
    let path = real(folder)?.join(manifest.file_name().unwrap_or_default());
    let Ok(path) = path.strip_prefix(real(root)?) else {
        bail!(
            "the manifest {shown} is not under the root {}",
            root.display()
        );
    };
    let path = path.to_string_lossy();
    Ok((
        root.to_owned(),
        path.replace(std::path::MAIN_SEPARATOR, "/"),
    ))
}

/// Any folder called `invalid` looks like a suite, so it takes a valid case to be one.
fn has_valid_case(kit: &Kit) -> bool {
    let suites = kit.ids().filter_map(|id| kit.suite(id).ok());
    suites
        .flat_map(|suite| suite.cases.iter())
        .any(|case| case.kind() != CaseKind::Invalid)
}
