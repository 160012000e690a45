//! Finding the cases that a preset's keys describe.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::case::{self, Builder, TellsAnswer};
use super::file::File;
use super::found::{Found, Search};
use super::holders::Holder;
use super::idle::IdleKeys;
use super::json;
use super::scope::Scope;
use crate::CaseKind;

struct Walk<'a> {
    search: &'a Search<'a>,
    found: &'a mut Found,
    idle: IdleKeys<'a>,
    /// Whether `invalid-if` has made any case invalid.
    is_any_marked: bool,
}

pub(super) fn find(search: &Search<'_>, found: &mut Found) -> Result<()> {
    let (file, files) = (search.file, search.files);
    let mut walk = Walk {
        search,
        found,
        idle: IdleKeys::of(&file.cases),
        is_any_marked: false,
    };
    for (path, holder) in &search.holders.files {
        let whole = Scope {
            files,
            path,
            captures: &holder.glob.captures(path).unwrap_or_default(),
            steps: &[],
        };
        match elements(&whole, file, &mut walk.found.not_run) {
            Ok(elements) => {
                for steps in &elements {
                    walk.visit(
                        &Scope {
                            steps,
                            ..whole.clone()
                        },
                        holder,
                    )?;
                }
            }
            Err(error) => walk.add_broken(&whole, holder, error),
        }
    }
    if !file.cases.invalid_if.is_empty() && !walk.is_any_marked {
        let sentence = "`invalid-if` holds for no case of the preset";
        walk.found.not_run.push(sentence.to_owned());
    }
    walk.found.mistakes.extend(walk.idle.mistakes());
    case::add_files_beside(file, files, found)
}

impl Walk<'_> {
    fn visit(&mut self, scope: &Scope<'_>, holder: &Holder<'_>) -> Result<()> {
        match self.add_case(scope, holder) {
            Err(error) if error.is::<TellsAnswer>() => return Err(scope.blame(error)),
            Err(error) => self.add_broken(scope, holder, error),
            Ok(()) => {}
        }
        Ok(())
    }

    fn add_case(&mut self, scope: &Scope<'_>, holder: &Holder<'_>) -> Result<()> {
        let file = self.search.file;
        let answers = case::answers(scope, file)?;
        // In a round trip the expected result is the engine's to read.
        let skipped = if file.cases.round_trip {
            file.cases.expected.len()
        } else {
            0
        };
        let paths = answers[skipped..].iter().filter_map(|it| it.path.clone());
        self.found.answer_files.extend(paths);
        self.idle.try_on(scope);
        if scope.any_holds(&file.cases.except_if)? {
            self.found.excepted += 1;
            return Ok(());
        }
        let suite = case::suite_of(scope, file)?.unwrap_or_else(|| self.search.name.to_owned());
        let builder = Builder {
            file,
            suite: &suite,
            settings: &*self.search.settings(&suite)?,
        };
        let case = builder.build(scope, holder.kind, &scope.path[holder.prefix..], &answers)?;
        self.is_any_marked |= case.kind() != holder.kind && case.kind() == CaseKind::Invalid;
        self.found.add(suite, case);
        Ok(())
    }

    fn add_broken(&mut self, scope: &Scope<'_>, holder: &Holder<'_>, error: anyhow::Error) {
        let suite = case::suite_of(scope, self.search.file).ok().flatten();
        let (name, source) = (
            &scope.shown()[holder.prefix..],
            scope.files.source(scope.path),
        );
        self.found
            .add_broken(suite, name, source, scope.blame(error));
    }
}

/// The steps to each case in a file.
fn elements(whole: &Scope<'_>, file: &File, not_run: &mut Vec<String>) -> Result<Vec<Vec<String>>> {
    let (pointers, path) = (&file.cases.each, whole.path);
    if pointers.is_empty() {
        return Ok(vec![Vec::new()]);
    }
    let (json, mut elements, mut dead_ends) = (whole.files.parsed(path)?, Vec::new(), Vec::new());
    for pointer in pointers.iter() {
        let pointer = whole.fill(pointer)?.unwrap_or_default();
        ensure!(
            pointer.starts_with('/'),
            "`each` must be a JSON pointer, such as \"/tests/*\""
        );
        let found = json.each(&json::steps(&[], &pointer), &mut dead_ends);
        elements.extend(found?);
    }
    // A group that one pointer passes by may hold the cases of another.
    let mut dead_ends = BTreeSet::from_iter(dead_ends);
    for steps in &elements {
        for end in 0..=steps.len() {
            dead_ends.remove(&steps[..end]);
        }
    }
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
