//! Finding the cases that a preset describes.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};

use super::case::{Builder, Built};
use super::file::File;
use super::glob::Glob;
use super::json;
use super::place::within_root;
use super::scope::{Files, Scope};
use crate::base::text;
use crate::suite::{Case, CaseKind, Content, Manifest, Root, Source};

#[derive(Default)]
pub(super) struct Found {
    /// The cases of each suite, by id.
    pub suites: BTreeMap<String, BTreeMap<String, Case>>,
    /// The files in the shared folders, each with its path.
    pub shared: Vec<(String, Source)>,
    pub warnings: Vec<String>,
    pub not_run: Vec<String>,
}

/// A file that holds cases.
struct Holder<'a> {
    glob: &'a Glob,
    kind: CaseKind,
    /// The length of the part of its path that the default name leaves out.
    prefix: usize,
}

pub(super) fn find(
    root: &Root,
    file: &File,
    name: &str,
    manifest: &Manifest,
    expected_format: &'static str,
) -> Result<Found> {
    let (files, keys, mut found) = (&Files::new(root), &file.cases, Found::default());
    let listed = keys
        .only
        .as_ref()
        .map(|path| read_list(root, path))
        .transpose()?;
    let holders = holders(files, file, listed.as_deref(), &mut found.not_run)?;
    let builder = Builder::new(file, name, manifest, expected_format)?;
    let (mut answers, mut repeats, mut is_any_marked) = (BTreeSet::new(), BTreeMap::new(), false);
    for (path, holder) in &holders {
        let captures = &holder.glob.captures(path).unwrap_or_default();
        let whole = Scope {
            files,
            path,
            captures,
            steps: &[],
        };
        let elements = elements(&whole, file)?;
        if elements.is_empty() {
            found
                .not_run
                .push(format!("{path} is not run: `each` finds nothing in it"));
        }
        for steps in &elements {
            let scope = Scope {
                steps,
                ..whole.clone()
            };
            let built = builder.build(&scope, holder.kind, &path[holder.prefix..]);
            let Some(Built {
                suite,
                mut case,
                answer_files,
            }) = built.with_context(|| scope.shown())?
            else {
                continue;
            };
            is_any_marked |= case.kind != holder.kind && case.kind == CaseKind::Invalid;
            answers.extend(answer_files);
            let (cases, first_id) = (found.suites.entry(suite).or_default(), case.id.clone());
            while cases.contains_key(&case.id) {
                let count: &mut usize = repeats.entry(first_id.clone()).or_insert(1);
                *count += 1;
                case.id = format!("{first_id} ({count})");
            }
            cases.insert(case.id.clone(), case);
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
            .warnings
            .push("`invalid-if` holds for no case of the preset".to_owned());
    }
    let is_left_over = |path: &&String| {
        !holders.contains_key(*path) && !files.is_used(path) && !is_excepted(file, path)
    };
    let left_over = listed.iter().flatten().filter(is_left_over);
    found.not_run.extend(
        left_over.map(|path| format!("{path} is not run: it is listed, but matches no glob")),
    );
    builder.add_files_beside(files, &mut found, &answers)?;
    found.shared = shared_files(&found, &answers)?;
    Ok(found)
}

/// The paths in a list file, a line each, which start from its own folder.
fn read_list(root: &Root, path: &str) -> Result<Vec<String>> {
    let path = within_root(path)?;
    let missing = || format!("there is no list {}; {WRONG_ROOT}", root.shown(&path));
    let bytes = root.read(&path)?.with_context(missing)?;
    let text = text::decode(&bytes).context(path.clone())?;
    let lines = text.lines().map(str::trim).zip(1..);
    let lines = lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    let resolve = |(line, number): (&str, usize)| {
        let line = line.replace('\\', "/");
        let joined = if line.starts_with('/') {
            line
        } else {
            format!("{path}/../{line}")
        };
        within_root(&joined).with_context(|| format!("{path}:{number}"))
    };
    lines.map(resolve).collect()
}

const WRONG_ROOT: &str = "does --root name the top of the suite's checkout?";

fn is_excepted(file: &File, path: &str) -> bool {
    file.cases.except.iter().any(|glob| glob.matches(path))
}

/// The files that hold cases, by path. A file that is both valid and invalid is invalid.
fn holders<'a>(
    files: &Files<'_>,
    file: &'a File,
    listed: Option<&[String]>,
    not_run: &mut Vec<String>,
) -> Result<BTreeMap<String, Holder<'a>>> {
    let (mut holders, mut near_misses) = (BTreeMap::new(), BTreeMap::new());
    let keys = &file.cases;
    for (globs, kind) in [
        (&keys.invalid, CaseKind::Invalid),
        (&keys.valid, CaseKind::Valid),
    ] {
        let prefix = common_folder(globs);
        for glob in globs.iter() {
            let folder = files.folder(glob.folder())?;
            let present = || {
                folder
                    .files()
                    .iter()
                    .map(|name| folder.path_of(name))
                    .collect()
            };
            let paths: Vec<_> = listed.map_or_else(present, <[_]>::to_vec);
            if !paths.iter().any(|path| glob.matches(path)) {
                not_run.push(format!("`{glob}` matches no file"));
            }
            for path in paths.into_iter().filter(|path| !is_excepted(file, path)) {
                if glob.matches(&path) {
                    holders.entry(path).or_insert(Holder { glob, kind, prefix });
                } else if listed.is_none() && glob.matches_in_any_case(&path) {
                    near_misses.insert(path, glob);
                }
            }
        }
    }
    if holders.is_empty() && !not_run.is_empty() {
        bail!(
            "it matches no case: {}; {WRONG_ROOT}",
            not_run.join(", and ")
        );
    }
    near_misses.retain(|path, _| !holders.contains_key(path));
    not_run.extend(near_misses.iter().map(|(path, glob)| {
        format!("{path} is not run: it matches `{glob}` only in another letter case")
    }));
    Ok(holders)
}

/// The length of the longest folder that holds the matches of all the globs, with its slash.
fn common_folder(globs: &[Glob]) -> usize {
    let folders: Vec<_> = globs
        .iter()
        .map(|glob| format!("{}/", glob.folder()))
        .collect();
    let first = folders.first().map_or("", String::as_str);
    let ends = first.match_indices('/').map(|(at, _)| at + 1);
    let mut shared =
        ends.filter(|&end| end > 1 && folders.iter().all(|it| it.starts_with(&first[..end])));
    shared.next_back().unwrap_or(0)
}

/// The steps to each case in a file.
fn elements(whole: &Scope<'_>, file: &File) -> Result<Vec<Vec<String>>> {
    if file.cases.each.is_empty() {
        return Ok(vec![Vec::new()]);
    }
    let (json, mut elements) = (whole.files.json(whole.path)?, Vec::new());
    for pointer in file.cases.each.iter() {
        let pointer = whole.fill(pointer)?.unwrap_or_default();
        ensure!(
            pointer.starts_with('/'),
            "`each` must be a JSON pointer, such as \"/tests/*\""
        );
        elements.extend(
            json.each(&json::steps(&[], &pointer))
                .context(whole.shown())?,
        );
    }
    Ok(elements)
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
