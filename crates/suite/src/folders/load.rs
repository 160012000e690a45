//! Joins a suite's manifest, case list and files into cases.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;

use super::{BASELINE_SUFFIX, CaseFolder, SuitePaths, is_for_people, subfolders};
use crate::case_list::{CaseList, Row};
use crate::tree::Folder;
use crate::{
    Case, CaseInput, CaseKind, Expect, Expected, Manifest, Notes, RequestCase, Results, Root,
    Source, Suite, notes,
};
use model::{CANONICAL, Companions};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    Current,
    /// The first release ran no case in a subfolder, and took litter for part of the suite.
    Released,
}

/// A folder of cases, listed.
struct InputFolder<'a> {
    place: &'a CaseFolder,
    folder: Arc<Folder>,
}

/// A case's file, which may be missing, and its row, which may be too.
struct CaseFile<'a> {
    input: &'a InputFolder<'a>,
    name: String,
    row: Option<Row>,
}

pub(super) fn load(root: &Root, id: &str, paths: &SuitePaths, reading: Reading) -> Result<Suite> {
    let list = |path: &str| match reading {
        Reading::Current => root.list(path).map(Arc::new),
        Reading::Released => Ok(Arc::new(root.tree.folder_without(path, |_| false)?)),
    };
    let inputs = (paths.inputs.iter())
        .map(|place| {
            Ok(InputFolder {
                place,
                folder: list(&place.path)?,
            })
        })
        .collect::<Result<Vec<_>>>()?;
    let (baselines, fixtures) = (list(&paths.baselines)?, list(&paths.fixtures)?);
    let manifest = match root.read(&paths.manifest)? {
        Some(bytes) => Manifest::parse(id, &bytes, root.models()),
        None => manifest_for(root, id, paths, &inputs, &baselines),
    };
    let manifest = manifest.with_context(|| root.shown(&paths.manifest))?;
    let in_case_list = || root.shown(&paths.case_list);
    let case_list = root.read(&paths.case_list)?;
    let has_case_list = case_list.is_some();
    let case_list = case_list.map(|bytes| CaseList::parse(&bytes, &manifest, root.models()));
    let case_list = case_list
        .transpose()
        .with_context(in_case_list)?
        .unwrap_or_default();

    let all_files = || {
        inputs
            .iter()
            .flat_map(|input| input.folder.files().iter().map(move |name| (input, name)))
    };
    let is_case = |name: &str| {
        manifest.has_extension(name) && (reading == Reading::Current || !name.contains('/'))
    };
    let mut files = all_files()
        .filter(|(_, name)| is_case(name))
        .map(|(input, name)| CaseFile {
            input,
            name: name.clone(),
            row: None,
        })
        .collect();
    assign_rows(case_list.rows, &inputs, &mut files).with_context(in_case_list)?;
    let mut cases: Vec<_> = files
        .into_iter()
        .map(|file| file.into_case(id, &manifest, &baselines, &fixtures))
        .collect();
    cases.sort_by(|a, b| a.id.cmp(&b.id));
    if let Some([a, b]) = cases.array_windows().find(|[a, b]| a.id == b.id) {
        bail!(
            "{} and {} would both be the case {}",
            a.input().path(),
            b.input().path(),
            a.id
        );
    }
    notes::attach(root.catalog.notes, &mut cases)?;
    let warnings = case_list.warnings.iter();
    let mut suite = Suite {
        edition: root.edition(),
        warnings: warnings
            .map(|it| format!("{}: {it}", paths.case_list))
            .collect(),
        case_list: Some((paths.case_list.clone(), has_case_list)),
        ..Suite::new(id, manifest, cases)
    };
    subfolders::settle(root, &mut suite)?;

    // A row makes a case of a file whatever its extension.
    let taken: HashSet<_> = suite
        .cases
        .iter()
        .map(|case| (case.kind().side(), &case.input().name))
        .collect();
    suite.companions = all_files()
        .filter(|(input, name)| !taken.contains(&(input.place.kind.side(), name)))
        .map(|(input, name)| {
            (
                format!("{}/{name}", input.place.kind.side()),
                Source::file(&input.folder, name),
            )
        })
        .collect();
    suite.warnings.extend(orphan_baselines(&suite, &baselines));
    let not_run = inputs
        .iter()
        .flat_map(|input| hidden_cases(input, &suite.manifest).chain(strays(input, &suite)));
    suite.not_run = not_run.collect();
    Ok(suite)
}

/// The manifest of a suite that has none: that of our suite of the same id, or what its files show.
fn manifest_for(
    root: &Root,
    id: &str,
    paths: &SuitePaths,
    inputs: &[InputFolder],
    baselines: &Folder,
) -> Result<Manifest> {
    if let Some(bytes) = root.built_in().read(&format!("suites/{id}.toml"))? {
        // These are other tests than ours, so they must not get our IRIs.
        return Ok(Manifest {
            base_iri: None,
            ..Manifest::parse(id, &bytes, root.models())?
        });
    }
    ensure!(
        paths.is_public,
        "there is no such file; the suite {id} needs one, with `model` and `extension` in it"
    );
    let names = || inputs.iter().flat_map(|input| input.folder.files());
    let extension = |name: &String| Some(Path::new(name).extension()?.to_str()?.to_owned());
    let has_baseline = |name: &&String| baselines.contains(&format!("{name}{BASELINE_SUFFIX}"));
    let mut extensions: BTreeSet<_> = names().filter(has_baseline).filter_map(extension).collect();
    if extensions.is_empty() {
        extensions.extend(names().filter_map(extension).filter(|it| it != "sub"));
    }
    if extensions.is_empty() {
        extensions.insert(id.to_owned());
    }
    Manifest::inferred(id, extensions.into_iter().collect(), root.models())
}

/// Gives each row to its file. A row without a file becomes a case too, so that it is not lost.
fn assign_rows<'a>(
    rows: Vec<Row>,
    inputs: &'a [InputFolder],
    files: &mut Vec<CaseFile<'a>>,
) -> Result<()> {
    // Spreadsheets change letter case, and some file systems the Unicode form.
    let loosely = |name: &str| name.to_lowercase().nfc().collect::<String>();
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for (index, file) in files.iter().enumerate() {
        by_name.entry(loosely(&file.name)).or_default().push(index);
    }
    for row in rows {
        let line = row.line.unwrap_or_default();
        let fits = |input: &InputFolder| {
            row.kind
                .is_none_or(|kind| kind.side() == input.place.kind.side())
        };
        let alike = by_name.entry(loosely(&row.name)).or_default();
        let mut found: Vec<_> = alike
            .iter()
            .copied()
            .filter(|&at| fits(files[at].input))
            .collect();
        if found.iter().any(|&at| files[at].name == row.name) {
            found.retain(|&at| files[at].name == row.name);
        }
        let file = match found[..] {
            [at] => &mut files[at],
            [] => {
                let fitting = || inputs.iter().filter(|input| fits(input));
                let holding = fitting().find(|input| input.folder.contains(&row.name));
                let input = holding
                    .or(fitting().next())
                    .context("the suite has no folders")?;
                alike.push(files.len());
                files.push_mut(CaseFile {
                    input,
                    name: row.name.clone(),
                    row: None,
                })
            }
            _ => bail!(
                "line {line}: several files could be {}; give its `kind` and exact name",
                row.name
            ),
        };
        if let Some(earlier) = file.row.as_ref().and_then(|row| row.line) {
            bail!(
                "line {line}: {} already has a row, on line {earlier}",
                row.name
            );
        }
        file.row = Some(row);
    }
    Ok(())
}

impl CaseFile<'_> {
    fn into_case(
        self,
        suite: &str,
        manifest: &Manifest,
        baselines: &Arc<Folder>,
        fixtures: &Arc<Folder>,
    ) -> Case {
        let row = self.row.unwrap_or_else(|| Row::blank(manifest));
        let place = self.input.place;
        let kind = row.kind.unwrap_or(place.kind);
        let id = format!("{suite}/{}/{}", kind.side(), self.name);
        let baseline = Source::file(baselines, format!("{}{BASELINE_SUFFIX}", self.name));
        let results = match kind {
            _ if !manifest.model.profile().has_results => Results::Ignored,
            CaseKind::Valid => Results::only(Expected::new(baseline, CANONICAL)),
            _ if manifest.sends_requests => Results::Ignored,
            _ => Results::Readable,
        };
        let expect = Expect {
            check: row.reason.or(place.reason.map(str::to_owned)),
            comparison: row.comparison.into(),
            ..Expect::new(kind, results)
        };
        let mut request = RequestCase {
            status: row.http_status,
            error_members: row.error_members,
        };
        if kind != CaseKind::Invalid {
            request.error_members.clear();
        }
        let input = CaseInput::unnamed(Source::file(&self.input.folder, self.name));
        Case {
            neighbours: self.input.folder.clone(),
            request: manifest.sends_requests.then(|| request.into()),
            fixture: row.fixture.map(|name| Source::file(fixtures, name).into()),
            mutates: row.mutates,
            disputed: row.disputed,
            notes: Arc::new(Notes {
                description: row.description,
                tags: row.tags,
                spec: row.spec,
                evidence: row.evidence,
                criterion: row.criterion,
                note: None,
                is_smoke: kind == CaseKind::Smoke,
                is_round_trip: false,
                line: row.line,
            }),
            ..Case::new(id, vec![input], expect)
        }
    }
}

fn orphan_baselines(suite: &Suite, baselines: &Folder) -> Vec<String> {
    let used: HashSet<_> = suite
        .cases
        .iter()
        .filter_map(|case| Some(&case.expect.baseline()?.name))
        .collect();
    let orphans = baselines.files().iter().filter(|name| !used.contains(name));
    orphans
        .map(|name| {
            format!(
                "{} is an orphan: no case has this baseline",
                baselines.path_of(name)
            )
        })
        .collect()
}

fn hidden_cases(input: &InputFolder, manifest: &Manifest) -> impl Iterator<Item = String> {
    let hidden = input
        .folder
        .hidden_files()
        .iter()
        .filter(|name| manifest.has_extension(name));
    hidden.map(|name| {
        format!(
            "{} is not run as a case, because it is hidden",
            input.folder.path_of(name)
        )
    })
}

/// Files that are neither cases nor, it seems, included by any: most likely a mistyped extension.
fn strays(input: &InputFolder, suite: &Suite) -> Vec<String> {
    let is_suspect = |name: &str| {
        let is_target = name
            .rsplit_once('.')
            .is_some_and(|(_, it)| it.starts_with("sub"));
        !is_target && !is_for_people(name) && !suite.manifest.has_extension(name)
    };
    let is_here = |folder| Arc::ptr_eq(folder, &input.folder);
    let beside = suite
        .companions
        .iter()
        .map(|(_, file)| file)
        .filter(|file| is_here(&file.folder));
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
        .filter(|case| is_here(&case.input().folder))
        .collect();
    cases.sort_by_key(|case| !case.name().starts_with(stem));
    for case in cases {
        let Ok(content) = case.input().load() else {
            continue;
        };
        for (name, _) in Companions::of(&suite.question(case, &content)).iter() {
            strays.remove(&*subfolders::beside(case, name));
        }
        if strays.is_empty() {
            break;
        }
    }
    let warning = |name| {
        format!(
            "{} has no row, is not a case by its extension, and no case names it, so it is not run",
            input.folder.path_of(name)
        )
    };
    strays.into_iter().map(warning).collect()
}
