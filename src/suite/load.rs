//! Joins a suite's manifest, case list and files into cases.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;

use super::case_list::{CaseList, Row};
use super::layout::{Inputs, Places, is_for_people};
use super::tree::Tree;
use super::{BASELINE_SUFFIX, Case, Companion, Folder, Kind, Kit, Manifest, Side, Suite, notes};
use crate::engine::Companions;

/// A folder of cases, listed.
struct Shelf<'a> {
    place: &'a Inputs,
    folder: Arc<Folder>,
}

/// A case's file, which may be missing, and its row, which may be too.
struct Slot<'a> {
    shelf: &'a Shelf<'a>,
    name: String,
    row: Option<Row>,
}

pub(super) fn load(kit: &Kit, id: &str, places: &Places) -> Result<Suite> {
    let list = |path: &str| {
        (kit.tree.folder(path)).with_context(|| format!("{} cannot be listed", kit.shown(path)))
    };
    let read = |path: &str| {
        (kit.tree.read(path)).with_context(|| format!("{} cannot be read", kit.shown(path)))
    };
    let shelves = (places.inputs.iter())
        .map(|place| {
            Ok(Shelf {
                place,
                folder: Arc::new(list(&place.path)?),
            })
        })
        .collect::<Result<Vec<_>>>()?;
    let baselines = list(&places.baselines)?;
    let manifest_file = read(&places.manifest)?;
    let manifest = match &manifest_file {
        Some(bytes) => Manifest::parse(id, bytes),
        None => manifest_for(id, places, &shelves, &baselines),
    };
    let manifest = manifest.with_context(|| kit.shown(&places.manifest))?;
    let case_list_file = read(&places.case_list)?;
    let in_case_list = || kit.shown(&places.case_list);
    let case_list = case_list_file
        .as_ref()
        .map(|bytes| CaseList::parse(bytes, &manifest));
    let case_list = case_list
        .transpose()
        .with_context(in_case_list)?
        .unwrap_or_default();

    let mut slots = Vec::new();
    let mut companions = Vec::new();
    for shelf in &shelves {
        for name in shelf.folder.files().iter().cloned() {
            if !name.contains('/') && manifest.has_extension(&name) {
                slots.push(Slot {
                    shelf,
                    name,
                    row: None,
                });
            } else {
                let (side, folder) = (shelf.place.side, Arc::clone(&shelf.folder));
                companions.push(Companion { side, name, folder });
            }
        }
    }
    place_rows(case_list.rows, &shelves, &mut slots).with_context(in_case_list)?;
    let mut cases: Vec<_> = slots
        .into_iter()
        .map(|slot| slot.into_case(id, &manifest))
        .collect();
    cases.sort_by(|a, b| a.id.cmp(&b.id));
    if let Some([a, b]) = cases.array_windows().find(|[a, b]| a.id == b.id) {
        bail!(
            "{} and {} would both be the case {}",
            a.path(),
            b.path(),
            a.id
        );
    }
    notes::attach(&mut cases);

    let mut suite = Suite {
        id: id.to_owned(),
        manifest,
        cases,
        warnings: Vec::new(),
        companions,
        inputs: shelves
            .iter()
            .map(|shelf| (shelf.place.name, Arc::clone(&shelf.folder)))
            .collect(),
        baselines,
        fixtures: list(&places.fixtures)?,
        manifest_file,
        case_list_file,
        case_list_path: places.case_list.clone(),
    };
    // A row makes a case of a file whatever its extension.
    let ids: HashSet<_> = suite
        .cases
        .iter()
        .map(|case| (case.kind.side(), &case.name))
        .collect();
    suite
        .companions
        .retain(|file| !ids.contains(&(file.side, &file.name)));
    let in_list = |warning| format!("{}: {warning}", places.case_list);
    suite.warnings = (case_list.warnings.into_iter().map(in_list))
        .chain(orphan_baselines(&suite))
        .chain(
            shelves
                .iter()
                .flat_map(|shelf| passed_over(shelf, &suite.manifest)),
        )
        .chain(shelves.iter().flat_map(|shelf| strays(shelf, &suite)))
        .collect();
    Ok(suite)
}

/// The manifest of a suite that has none: that of our suite of the same id, or what its files show.
fn manifest_for(
    id: &str,
    places: &Places,
    shelves: &[Shelf],
    baselines: &Folder,
) -> Result<Manifest> {
    if let Some(bytes) = Tree::Embedded.read(&format!("suites/{id}.toml"))? {
        // These are other tests than ours, so they must not get our IRIs.
        return Ok(Manifest {
            base_iri: None,
            ..Manifest::parse(id, &bytes)?
        });
    }
    ensure!(
        places.is_public,
        "there is no such file; the suite {id} needs one, with `model` and `extension` in it"
    );
    let inputs = || shelves.iter().flat_map(|shelf| shelf.folder.files());
    let extension = |name: &String| Some(Path::new(name).extension()?.to_str()?.to_owned());
    let has_baseline = |name: &&String| baselines.contains(&format!("{name}{BASELINE_SUFFIX}"));
    let mut extensions: BTreeSet<_> = inputs()
        .filter(has_baseline)
        .filter_map(extension)
        .collect();
    if extensions.is_empty() {
        extensions.extend(inputs().filter_map(extension).filter(|it| it != "sub"));
    }
    if extensions.is_empty() {
        extensions.insert(id.to_owned());
    }
    Manifest::inferred(id, extensions.into_iter().collect())
}

/// Gives each row to its file. A row without a file gets a slot too, so that it is not lost.
fn place_rows<'a>(rows: Vec<Row>, shelves: &'a [Shelf], slots: &mut Vec<Slot<'a>>) -> Result<()> {
    // Spreadsheets change letter case, and some file systems the Unicode form.
    let loosely = |name: &str| name.to_lowercase().nfc().collect::<String>();
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for (index, slot) in slots.iter().enumerate() {
        by_name.entry(loosely(&slot.name)).or_default().push(index);
    }
    for row in rows {
        let line = row.line.unwrap_or_default();
        let fits = |shelf: &Shelf| row.kind.is_none_or(|kind| kind.side() == shelf.place.side);
        let alike = by_name.entry(loosely(&row.name)).or_default();
        let mut found: Vec<_> = alike
            .iter()
            .copied()
            .filter(|&at| fits(slots[at].shelf))
            .collect();
        if found.iter().any(|&at| slots[at].name == row.name) {
            found.retain(|&at| slots[at].name == row.name);
        }
        let slot = match found[..] {
            [at] => &mut slots[at],
            [] => {
                let fitting = || shelves.iter().filter(|shelf| fits(shelf));
                let holding = fitting().find(|shelf| shelf.folder.contains(&row.name));
                let shelf = holding
                    .or(fitting().next())
                    .context("the suite has no folders")?;
                alike.push(slots.len());
                slots.push_mut(Slot {
                    shelf,
                    name: row.name.clone(),
                    row: None,
                })
            }
            _ => bail!(
                "line {line}: several files could be {}; give its `kind` and exact name",
                row.name
            ),
        };
        if let Some(earlier) = slot.row.as_ref().and_then(|row| row.line) {
            bail!(
                "line {line}: {} already has a row, on line {earlier}",
                row.name
            );
        }
        slot.row = Some(row);
    }
    Ok(())
}

impl Slot<'_> {
    fn into_case(self, suite: &str, manifest: &Manifest) -> Case {
        let row = self.row.unwrap_or_else(|| Row::blank(manifest));
        let place = self.shelf.place;
        Case {
            id: format!("{suite}/{}/{}", place.side, self.name),
            name: self.name,
            kind: row.kind.unwrap_or(match place.side {
                Side::In => Kind::Valid,
                Side::Invalid => Kind::Invalid,
            }),
            description: row.description,
            tags: row.tags,
            spec: row.spec,
            reason: row.reason.or(place.reason.map(str::to_owned)),
            disputed: row.disputed,
            criterion: row.criterion,
            note: None,
            fixture: row.fixture,
            mutates: row.mutates,
            compared: row.compared,
            http_status: row.http_status,
            folder: Arc::clone(&self.shelf.folder),
            line: row.line,
        }
    }
}

fn orphan_baselines(suite: &Suite) -> Vec<String> {
    let expecting = suite.cases.iter().filter(|case| suite.needs_baseline(case));
    let expected: HashSet<_> = expecting.map(Case::baseline_name).collect();
    let orphans = suite
        .baselines
        .files()
        .iter()
        .filter(|name| !expected.contains(*name));
    orphans
        .map(|name| {
            format!(
                "{} is an orphan: no case has this baseline",
                suite.baselines.path_of(name)
            )
        })
        .collect()
}

/// The files that look like cases and are not.
fn passed_over(shelf: &Shelf, manifest: &Manifest) -> Vec<String> {
    let folder = &shelf.folder;
    let nested = folder.files().iter().filter(|name| name.contains('/'));
    (nested.map(|name| (name, "it lies in a subfolder")))
        .chain(
            folder
                .hidden_files()
                .iter()
                .map(|name| (name, "it is hidden")),
        )
        .filter(|(name, _)| manifest.has_extension(name))
        .map(|(name, why)| {
            format!(
                "{} is not run as a case, because {why}",
                folder.path_of(name)
            )
        })
        .collect()
}

/// Files that are neither cases nor, it seems, included by any: most likely a mistyped extension.
fn strays(shelf: &Shelf, suite: &Suite) -> Vec<String> {
    let is_suspect = |name: &str| {
        let is_target = name
            .rsplit_once('.')
            .is_some_and(|(_, it)| it.starts_with("sub"));
        !is_target && !is_for_people(name) && !suite.manifest.has_extension(name)
    };
    let is_here = |folder| Arc::ptr_eq(folder, &shelf.folder);
    let beside = suite.companions.iter().filter(|file| is_here(&file.folder));
    let mut strays: BTreeSet<_> = beside
        .map(|file| &*file.name)
        .filter(|name| is_suspect(name))
        .collect();
    // One warning says it all for a suite without cases.
    let Some(first) = strays.first().filter(|_| !suite.cases.is_empty()) else {
        return Vec::new();
    };
    // A target is mostly named after its case, so few inputs are read.
    let stem = first.split('.').next().unwrap_or_default();
    let mut cases: Vec<_> = suite
        .cases
        .iter()
        .filter(|case| is_here(&case.folder))
        .collect();
    cases.sort_by_key(|case| !case.name.starts_with(stem));
    for case in cases {
        let Ok(input) = case.input() else { continue };
        for (name, _) in Companions::of(&suite.question(case, &input.bytes)).iter() {
            strays.remove(name);
        }
        if strays.is_empty() {
            break;
        }
    }
    let warning = |name| {
        format!(
            "{} has no row, is not a case by its extension, and no case names it, so it is not run",
            shelf.folder.path_of(name)
        )
    };
    strays.into_iter().map(warning).collect()
}
