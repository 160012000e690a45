//! Which files hold a preset's cases, and which only look as if they did.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};

use super::file::Cases;
use super::files::Files;
use super::glob::Glob;
use super::place::within_root;
use crate::{CaseKind, Root};
use base::text;

const WRONG_ROOT: &str = "does --root name the top of the suite's checkout?";

#[derive(Default)]
pub(super) struct Holders<'a> {
    /// By path.
    pub files: BTreeMap<String, Holder<'a>>,
    /// The files that a glob matches and `except` takes out.
    pub excepted: BTreeSet<String>,
    /// The paths that may be meant as cases, each with why it is none.
    pub passed_over: BTreeMap<String, String>,
    /// A sentence for each glob that matches nothing.
    pub unmatched: Vec<String>,
}

/// A file that holds cases.
pub(super) struct Holder<'a> {
    pub glob: &'a Glob,
    pub kind: CaseKind,
    /// The length of the part of its path that the default name leaves out.
    pub prefix: usize,
}

impl<'a> Holders<'a> {
    /// A file that is both valid and invalid is invalid.
    pub(super) fn find(files: &Files<'_>, keys: &'a Cases) -> Result<Self> {
        let listed = keys
            .only
            .as_ref()
            .map(|path| read_list(files.root, path))
            .transpose()?;
        let mut found = Self::default();
        for path in listed.iter().flatten() {
            found
                .passed_over
                .insert(path.clone(), "it is listed, but matches no glob".to_owned());
        }
        for (globs, kind) in [
            (&keys.invalid, CaseKind::Invalid),
            (&keys.valid, CaseKind::Valid),
        ] {
            let prefix = common_folder(globs);
            for glob in globs.iter() {
                let mut paths = match &listed {
                    Some(listed) => listed.clone(),
                    None => found.list(files, glob)?,
                };
                paths.retain(|path| glob.matches(path));
                found.unmatched.extend(
                    paths
                        .is_empty()
                        .then(|| format!("`{glob}` matches no file")),
                );
                for path in paths {
                    if keys.excepts(&path) {
                        found.excepted.insert(path);
                    } else {
                        found
                            .files
                            .entry(path)
                            .or_insert(Holder { glob, kind, prefix });
                    }
                }
            }
        }
        if found.files.is_empty() && !found.unmatched.is_empty() {
            bail!(
                "it matches no case: {}; {WRONG_ROOT}",
                found.unmatched.join(", and ")
            );
        }
        found
            .passed_over
            .retain(|path, _| !found.files.contains_key(path) && !keys.excepts(path));
        Ok(found)
    }

    /// The files in which a glob searches. This notes what it nearly matches.
    fn list(&mut self, files: &Files<'_>, glob: &Glob) -> Result<Vec<String>> {
        let folder = files.folder(glob.folder())?;
        let paths: Vec<_> = folder
            .files()
            .iter()
            .map(|name| folder.path_of(name))
            .collect();
        let mut pass_over = |path: String, why: String| self.passed_over.insert(path, why);
        for path in paths
            .iter()
            .filter(|it| !glob.matches(it) && glob.matches_in_any_case(it))
        {
            pass_over(
                path.clone(),
                format!("it matches `{glob}` only in another letter case"),
            );
        }
        // Hidden folders hold the settings of tools, and are left alone.
        let hidden = folder.hidden_files().iter().filter(|name| {
            name.split('/')
                .rev()
                .skip(1)
                .all(|folder| !folder.starts_with('.'))
        });
        for path in hidden
            .map(|name| folder.path_of(name))
            .filter(|it| glob.matches(it))
        {
            pass_over(path, "it is hidden".to_owned());
        }
        for name in folder
            .links_to_other_folders()
            .filter(|_| glob.searches_subfolders())
        {
            pass_over(folder.path_of(name), "it is a link to a folder".to_owned());
        }
        Ok(paths)
    }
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
