//! The layout of W3C manifests. A suite is all the entries of one syntax, wherever they are listed.

mod addresses;
mod entry;
mod entry_files;
mod inline;
mod manifest_file;
mod obstacles;
mod table;
mod warnings;

use std::collections::btree_map::Entry as Slot;
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexSet;

use self::entry::Entry;
use self::manifest_file::ManifestFile;
pub use self::table::BUILT_IN as TEST_TYPES;
use self::table::{Table, UNKNOWN};
use crate::{Options, RDF};
use base::{Limits, files};
use suite::{Case, Layout, Manifest, Root, Suite};

/// What a user may say about a manifest.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// The root's public address, which gives test IRIs and bases where a manifest assumes none.
    pub published_at: Option<String>,
    /// The files whose test types are added to the built-in table.
    pub test_types: Vec<PathBuf>,
    pub numbers_by_value: bool,
}

/// By which rules a manifest becomes cases.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Current,
    /// Those of the first edition of the built-in table, by which stored claims were made.
    Earlier,
}

struct Manifests {
    /// The manifest that was asked for, and its content.
    path: String,
    bytes: Vec<u8>,
    settings: Settings,
    current: Contents,
    /// Only an audit needs this.
    earlier: OnceLock<Option<Contents>>,
}

/// What one reading finds.
struct Contents {
    /// The path of the manifest that was asked for, and its label.
    part: String,
    table: Table,
    /// The manifest of each suite, and its cases by id.
    suites: BTreeMap<String, (Manifest, BTreeMap<String, Case>)>,
    warnings: Vec<String>,
}

/// The entries of the manifest at `path`, and of those that it includes.
pub fn layout(root: &Root, path: &str, settings: &Settings) -> Result<Box<dyn Layout>> {
    let bytes = root
        .read(path)?
        .with_context(|| format!("{path} is missing"))?;
    layout_of(root, path, &bytes, settings)
}

pub fn layout_of(
    root: &Root,
    path: &str,
    bytes: &[u8],
    settings: &Settings,
) -> Result<Box<dyn Layout>> {
    Ok(Box::new(Manifests {
        path: path.to_owned(),
        bytes: bytes.to_owned(),
        settings: settings.clone(),
        current: Contents::read(root, path, bytes, settings, Reading::Current)?,
        earlier: OnceLock::new(),
    }))
}

impl Contents {
    fn read(
        root: &Root,
        path: &str,
        bytes: &[u8],
        settings: &Settings,
        reading: Reading,
    ) -> Result<Self> {
        let (table, address) = (settings.table(root, reading)?, settings.address()?);
        let mut files = vec![ManifestFile::read(
            path,
            bytes,
            address.as_deref(),
            reading,
        )?];
        let mut paths = IndexSet::from([path.to_owned()]);
        while let Some(last) = files.last() {
            paths.extend(last.includes.iter().cloned());
            let Some(path) = paths.get_index(files.len()) else {
                break;
            };
            let bytes = root
                .read(path)?
                .with_context(|| format!("{path} is included, but is missing"))?;
            files.push(ManifestFile::read(
                path,
                &bytes,
                address.as_deref(),
                reading,
            )?);
        }
        let (mut suites, mut seen, mut repeats) =
            (BTreeMap::new(), HashSet::new(), Default::default());
        for file in &files {
            for node in file
                .entries
                .iter()
                .filter(|&node| seen.insert((&file.path, node)))
            {
                let entry = Entry {
                    root,
                    table: &table,
                    file,
                    node,
                };
                let id = entry.test_type().map_or(UNKNOWN, |it| &it.syntax);
                let (manifest, cases) = match suites.entry(id.to_owned()) {
                    Slot::Occupied(known) => known.into_mut(),
                    Slot::Vacant(new) => {
                        new.insert((settings.manifest(id, &table, root)?, BTreeMap::new()))
                    }
                };
                let mut case = entry.case(manifest);
                case.make_id_unique(&mut repeats);
                cases.insert(case.id.clone(), case);
            }
        }
        let warnings = warnings::about_lists(root, &table, &files);
        if suites.is_empty() {
            let hint = warnings.first().map(|it| format!("; {it}"));
            bail!("{path} lists no entry{}", hint.unwrap_or_default());
        }
        let part = match &files[0].label {
            Some(label) => format!("{path} ({label})"),
            None => path.to_owned(),
        };
        Ok(Self {
            part,
            table,
            suites,
            warnings,
        })
    }

    fn suite(&self, id: &str) -> Option<Suite> {
        let (manifest, cases) = self.suites.get(id)?;
        let mut suite = Suite::new(
            id,
            manifest.clone(),
            Vec::from_iter(cases.values().cloned()),
        );
        suite.is_verdict_only =
            id != UNKNOWN && cases.values().all(|case| case.expect.allowed().is_empty());
        suite.part = Some(self.part.clone());
        let syntax = &self.table.syntaxes[id];
        if !syntax.is_built_in {
            suite.users_options = syntax.compare.clone();
        }
        Some(suite)
    }
}

impl Settings {
    fn table(&self, root: &Root, reading: Reading) -> Result<Table> {
        let mut table = Table::built_in(root.models(), reading)?;
        for path in &self.test_types {
            root.depends_on(&std::path::absolute(path)?);
            let bytes = files::read(path, Limits::default())?;
            table
                .add(&bytes, root.models())
                .with_context(|| path.display().to_string())?;
        }
        Ok(table)
    }

    /// The root is a folder, whether or not its address is typed with the last slash.
    fn address(&self) -> Result<Option<String>> {
        let Some(iri) = &self.published_at else {
            return Ok(None);
        };
        ensure!(
            oxrdf::NamedNode::new(iri).is_ok() && !iri.contains(['#', '?']),
            "--published-at needs the absolute address of a folder, such as https://example.org/tests/"
        );
        Ok(Some(format!("{}/", iri.trim_end_matches('/'))))
    }

    fn manifest(&self, id: &str, table: &Table, root: &Root) -> Result<Manifest> {
        let mut manifest = table.syntaxes[id].manifest(id, root.models())?;
        manifest.published_at = self.address()?;
        if self.numbers_by_value && manifest.model.name() == RDF {
            let options = Options {
                numbers_by_value: true,
                ..manifest.comparison.options()?
            };
            manifest.comparison = options.to_comparison();
        }
        Ok(manifest)
    }
}

impl Layout for Manifests {
    fn suite_ids(&self) -> Vec<String> {
        self.current.suites.keys().cloned().collect()
    }

    fn emits(&self) -> &'static str {
        RDF
    }

    fn warnings(&self) -> &[String] {
        &self.current.warnings
    }

    fn load(&self, _root: &Root, id: &str) -> Result<Suite> {
        let mut suite = self.current.suite(id).context("there is no such suite")?;
        suite.warnings.extend(warnings::about_address(&suite));
        Ok(suite)
    }

    fn former_ids(&self) -> &[&str] {
        &[UNKNOWN]
    }

    fn load_as_released(&self, root: &Root, id: &str) -> Option<Suite> {
        let (path, settings) = (&self.path, &self.settings);
        let read = || Contents::read(root, path, &self.bytes, settings, Reading::Earlier).ok();
        let mut suite = self.earlier.get_or_init(read).as_ref()?.suite(id)?;
        suite.is_superseded = true;
        Some(suite)
    }
}

/// The namespace of the manifest vocabulary.
const MF: &str = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#";

fn mf(name: &str) -> String {
    format!("{MF}{name}")
}
