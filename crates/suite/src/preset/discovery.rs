//! Finding the cases that a preset describes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::case::Builder;
use super::file::File;
use super::holders::Holders;
use super::json;
use super::scope::{Files, Scope};
use crate::{Case, CaseKind, Content, Manifest, Root, Source};

#[derive(Default)]
pub(super) struct Found {
    /// The cases of each suite, by id.
    pub suites: BTreeMap<String, BTreeMap<String, Case>>,
    /// The files in the shared folders, each with its path.
    pub shared: Vec<(String, Source)>,
    /// How many cases, or files of cases, the preset takes out.
    pub excepted: usize,
    pub warnings: Vec<String>,
    pub not_run: Vec<String>,
}

pub(super) fn find(
    root: &Root,
    file: &File,
    name: &str,
    manifest: &Manifest,
    expected_format: &'static str,
) -> Result<Found> {
    let (files, keys) = (&Files::new(root), &file.cases);
    let holders = Holders::find(files, keys)?;
    let builder = Builder {
        file,
        suite: name,
        manifest,
        expected_format,
    };
    let mut found = Found {
        not_run: holders.unmatched,
        ..Found::default()
    };
    // These are the files that tell an expected result, or whether a case is valid.
    let mut answer_files = BTreeSet::new();
    let (mut repeats, mut is_any_marked) = (BTreeMap::new(), false);
    for (path, holder) in &holders.files {
        let captures = &holder.glob.captures(path).unwrap_or_default();
        let whole = Scope {
            files,
            path,
            captures,
            steps: &[],
        };
        for steps in &elements(&whole, file, &mut found.not_run)? {
            let scope = Scope {
                steps,
                ..whole.clone()
            };
            let built = builder.build(
                &scope,
                holder.kind,
                &path[holder.prefix..],
                &mut answer_files,
            );
            let Some((suite, case)) = built.with_context(|| scope.shown())? else {
                found.excepted += 1;
                continue;
            };
            is_any_marked |= case.kind() != holder.kind && case.kind() == CaseKind::Invalid;
            case.add_to(found.suites.entry(suite).or_default(), &mut repeats);
        }
    }
    ensure!(
        !found.suites.is_empty(),
        "it matches no case: {}",
        found
            .not_run
            .first()
            .map_or("every case is excepted", String::as_str)
    );
    if !keys.invalid_if.is_empty() && !is_any_marked {
        found
            .not_run
            .push("`invalid-if` holds for no case of the preset".to_owned());
    }
    found.excepted += holders
        .excepted
        .iter()
        .filter(|path| !files.is_used(path))
        .count();
    let passed_over = holders
        .passed_over
        .iter()
        .filter(|(path, _)| !files.is_used(path));
    found
        .not_run
        .extend(passed_over.map(|(path, why)| format!("{path} is not run: {why}")));
    builder.add_files_beside(files, &mut found, &answer_files)?;
    found.shared = shared_files(&found, &answer_files)?;
    for (id, cases) in &found.suites {
        if keys.file_name.is_empty() {
            refuse_telling_extensions(cases)?;
        }
        if cases
            .values()
            .all(|case| case.kind() != CaseKind::Invalid && case.expect.allowed().is_empty())
        {
            found.warnings.push(format!(
                "{id} has neither an invalid case nor an expected result, so an engine that accepts everything passes"
            ));
        }
    }
    Ok(found)
}

/// The steps to each case in a file.
fn elements(whole: &Scope<'_>, file: &File, not_run: &mut Vec<String>) -> Result<Vec<Vec<String>>> {
    let (pointers, path) = (&file.cases.each, whole.path);
    if pointers.is_empty() {
        return Ok(vec![Vec::new()]);
    }
    let (json, mut elements, mut dead_ends) = (whole.files.json(path)?, Vec::new(), Vec::new());
    for pointer in pointers.iter() {
        let pointer = whole.fill(pointer)?.unwrap_or_default();
        ensure!(
            pointer.starts_with('/'),
            "`each` must be a JSON pointer, such as \"/tests/*\""
        );
        let found = json.each(&json::steps(&[], &pointer), &mut dead_ends);
        elements.extend(found.context(whole.shown())?);
    }
    // A group that one pointer passes by may hold the cases of another.
    let groups = elements
        .iter()
        .flat_map(|steps| (0..=steps.len()).map(|end| &steps[..end]));
    let groups: BTreeSet<_> = groups.collect();
    dead_ends.retain(|end| !groups.contains(&end[..]));
    let mut empty = BTreeSet::from_iter(
        dead_ends
            .iter()
            .map(|end| format!("{path}#{}", json::pointer(end))),
    );
    if elements.is_empty() {
        empty = BTreeSet::from([path.to_owned()]);
    }
    not_run.extend(
        empty
            .iter()
            .map(|place| format!("{place} is not run: `each` finds nothing in it")),
    );
    Ok(elements)
}

/// An engine that only refuses unknown extensions must not earn rejections by it.
fn refuse_telling_extensions(cases: &BTreeMap<String, Case>) -> Result<()> {
    let extensions = |side| {
        let cases = cases.values().filter(|case| case.kind().side() == side);
        BTreeSet::from_iter(cases.map(|case| Path::new(case.file_name()).extension()))
    };
    let (valid, invalid) = (extensions("in"), extensions("invalid"));
    ensure!(
        valid.is_empty() || invalid.is_empty() || !valid.is_disjoint(&invalid),
        "an input's extension would tell the engine whether it is valid; give them all one with `extension`"
    );
    Ok(())
}

/// The files in the folders that are inputs. None of them may tell an answer.
fn shared_files(found: &Found, answers: &BTreeSet<String>) -> Result<Vec<(String, Source)>> {
    let inputs = found
        .suites
        .values()
        .flat_map(BTreeMap::values)
        .flat_map(|case| &case.inputs);
    let folders: BTreeMap<_, _> = inputs
        .filter_map(|input| match &input.content {
            Content::Folder(folder) => Some((folder.path_of(""), folder)),
            Content::File { .. } => None,
        })
        .collect();
    let mut shared = Vec::new();
    for folder in folders.into_values() {
        for name in folder.files() {
            let path = folder.path_of(name);
            ensure!(
                !answers.contains(&path),
                "a folder in [inputs] holds {path}, which would tell the engine the answer"
            );
            shared.push((path, Source::file(folder, name)));
        }
    }
    Ok(shared)
}
