//! Telling the cases in subfolders from the files there that other cases include.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use rayon::prelude::*;

use crate::{Case, Root, Source, Suite};
use base::lock;
use model::{CANONICAL, Companions, Neighbours};

/// Gives each case in a subfolder that folder as its own, and drops those that are only included.
pub(super) fn settle(root: &Root, suite: &mut Suite) -> Result<()> {
    let mut folders = HashMap::<_, Arc<dyn Neighbours>>::new();
    for case in Arc::make_mut(&mut suite.cases) {
        let input = case.input().clone();
        let Some((folder, _)) = input.name.rsplit_once('/') else {
            continue;
        };
        let path = input.folder.path_of(folder);
        if !folders.contains_key(&path) {
            folders.insert(path.clone(), Arc::new(root.list(&path)?));
        }
        case.neighbours = Arc::clone(&folders[&path]);
    }

    // A row or a baseline settles that a file is a case, whatever includes it.
    let is_in_doubt = |case: &&Case| {
        case.input().name.contains('/')
            && case.notes.line.is_none()
            && !case.expect.baseline().is_some_and(Source::exists)
    };
    let doubtful: HashSet<_> = suite
        .cases
        .iter()
        .filter(is_in_doubt)
        .map(|case| case.input().path())
        .collect();
    if doubtful.is_empty() {
        return Ok(());
    }
    let includes: Vec<_> = (suite.cases.par_iter())
        .map(|case| (case.input().path(), included_by(suite, case, &doubtful)))
        .collect();
    // Files that only include each other stay cases, or nothing would run them.
    let included: HashSet<_> = includes.iter().flat_map(|(_, paths)| paths).collect();
    let of_cases = includes.iter().filter(|(path, _)| !included.contains(path));
    let dropped: HashSet<_> = of_cases.flat_map(|(_, paths)| paths).collect();
    Arc::make_mut(&mut suite.cases).retain(|case| !dropped.contains(&case.input().path()));
    Ok(())
}

/// The path, below the suite's folder of inputs, of the file that a case knows as `name`.
pub(super) fn beside(case: &Case, name: &str) -> String {
    let folder_end = case.input().name.rfind('/').map_or(0, |slash| slash + 1);
    [&case.input().name[..folder_end], name].concat()
}

/// Those of `paths` that a case includes, itself or through other files.
///
/// A name may stand in a comment, so the reference engine decides wherever it reads the syntax.
/// Elsewhere a file is included if the case spells out its path.
fn included_by(suite: &Suite, case: &Case, paths: &HashSet<String>) -> Vec<String> {
    let Ok(input) = case.input().load() else {
        return Vec::new();
    };
    let mut question = suite.question(case, &input);
    let path_of = |name: &str| {
        Some(case.input().folder.path_of(&beside(case, name))).filter(|path| paths.contains(path))
    };
    let named = question.clone();
    let mentioned = Companions::of(&named);
    let mut mentioned = mentioned
        .iter()
        .filter_map(|(name, _)| Some((name, path_of(name)?)))
        .peekable();
    if mentioned.peek().is_none() || !question.model.reads(question.syntax) {
        let text = String::from_utf8_lossy(&input);
        return mentioned
            .filter(|(name, _)| text.contains(name))
            .map(|(_, path)| path)
            .collect();
    }
    let watched = Arc::new(Watched(Arc::clone(&case.neighbours), Mutex::default()));
    question.neighbours = watched.clone();
    question.reference_response(CANONICAL);
    let read = lock(&watched.1);
    mentioned
        .filter(|(name, _)| read.contains(*name))
        .map(|(_, path)| path)
        .collect()
}

/// Neighbours that note which of them are read.
struct Watched(Arc<dyn Neighbours>, Mutex<HashSet<String>>);

impl Neighbours for Watched {
    fn read(&self, name: &str) -> io::Result<Cow<'_, [u8]>> {
        lock(&self.1).insert(name.to_owned());
        self.0.read(name)
    }
}
