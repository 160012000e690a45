//! The cases that a preset finds under a root, and what must hold of them all.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::Preset;
use super::file::File;
use super::files::Files;
use super::holders::Holders;
use super::idle_pointers::IdlePointers;
use super::settings::Settings;
use crate::{Case, CaseInput, CaseKind, Content, Expect, Obstacle, Results, Source};

/// What it takes to find a preset's cases.
pub(super) struct Search<'a> {
    preset: &'a Preset,
    /// The suite of a case, unless the preset says.
    pub name: &'a str,
    pub file: &'a File,
    pub files: &'a Files<'a>,
    pub holders: Holders<'a>,
    settings: RefCell<HashMap<Option<String>, Rc<Settings>>>,
}

#[derive(Default)]
pub(super) struct Found {
    /// The cases of each suite, which `finish` sorts by id.
    pub suites: BTreeMap<String, Vec<Case>>,
    /// The files in the shared folders, each with its path.
    pub shared: Vec<(String, Source)>,
    /// How many cases, or files of cases, the preset takes out.
    pub excepted: usize,
    /// How many more it takes out that are known to belong to one suite.
    pub excepted_from: BTreeMap<String, usize>,
    pub warnings: Vec<String>,
    pub not_run: Vec<String>,
    /// What is wrong with the preset in a way that would make a run weaker than it seems.
    pub mistakes: Vec<String>,
    /// What may be misspelt. `finish` sorts these into the mistakes and the warnings.
    pub remarks: Vec<Remark>,
    /// The files that tell an expected result, or whether a case is valid.
    pub answer_files: BTreeSet<String>,
    uses_of_ids: HashMap<String, usize>,
    /// The names of inputs and of their files, of which all cases share one copy.
    names: HashSet<Arc<str>>,
    broken: Vec<Broken>,
}

/// A sentence on something in a preset that does nothing in any case.
pub(super) enum Remark {
    /// It would weaken the run.
    Mistake(String),
    /// It may be meant, or can only make the run stricter.
    Doubt(String),
}

/// A case, or a file of cases, that could not be made.
struct Broken {
    /// `None` if not even that could be found out.
    suite: Option<String>,
    name: String,
    file: Source,
    why: String,
}

impl<'a> Search<'a> {
    pub(super) fn new(preset: &'a Preset, file: &'a File, files: &'a Files<'a>) -> Result<Self> {
        Ok(Self {
            preset,
            name: &preset.name,
            file,
            files,
            holders: Holders::find(files, &file.cases)?,
            settings: RefCell::default(),
        })
    }

    /// The settings for making the cases of a suite. Suites without keys of their own share them.
    pub(super) fn settings(&self, suite: &str) -> Result<Rc<Settings>> {
        let key = self
            .file
            .suites
            .contains_key(suite)
            .then(|| suite.to_owned());
        if let Some(known) = self.settings.borrow().get(&key) {
            return Ok(Rc::clone(known));
        }
        let models = self.files.root.models();
        let settings = Rc::new(Settings::of(self.preset, self.file, suite, models)?);
        self.settings.borrow_mut().insert(key, Rc::clone(&settings));
        Ok(settings)
    }
}

impl Found {
    pub(super) fn add(&mut self, suite: String, mut case: Case) {
        case.make_id_unique(&mut self.uses_of_ids);
        for input in &mut case.inputs {
            input.name.iter_mut().for_each(|name| self.share(name));
            if let Content::File { file_name, .. } = &mut input.content {
                self.share(file_name);
            }
        }
        let cases = self.suites.entry(suite).or_default();
        if let Some(last) = cases.last().filter(|last| last.notes == case.notes) {
            case.notes = Arc::clone(&last.notes);
        }
        cases.push(case);
    }

    fn share(&mut self, name: &mut Arc<str>) {
        match self.names.get(name) {
            Some(known) => *name = Arc::clone(known),
            None => drop(self.names.insert(Arc::clone(name))),
        }
    }

    pub(super) fn add_broken(
        &mut self,
        suite: Option<String>,
        name: &str,
        file: Source,
        error: anyhow::Error,
    ) {
        self.broken.push(Broken {
            suite,
            name: name.to_owned(),
            file,
            why: format!("{error:#}"),
        });
    }

    /// Checks what was found as a whole.
    pub(super) fn finish(&mut self, search: &Search<'_>) -> Result<()> {
        let (files, holders) = (search.files, &search.holders);
        if self.suites.is_empty() {
            return Err(match (self.broken.first(), self.not_run.first()) {
                (Some(broken), _) => anyhow!("{}", broken.why),
                (_, Some(why)) => anyhow!("it matches no case: {why}"),
                _ => anyhow!("it matches no case: every case is excluded"),
            });
        }
        let excepted = holders.excepted.iter();
        self.excepted += excepted.filter(|path| !files.is_used(path)).count();
        for (path, why) in &holders.passed_over {
            if !files.is_used(path) {
                self.not_run.push(format!("{path} is not run: {why}"));
            }
        }
        self.shared = shared_files(self, &self.answer_files)?;
        for (id, cases) in &self.suites {
            if search.file.cases.file_name.is_empty() {
                refuse_telling_extensions(cases)?;
            }
            let can_fail = |it: &Case| it.kind() == CaseKind::Invalid || has_result(it);
            if !cases.iter().any(can_fail) {
                self.warnings.push(format!(
                    "{id} has neither an invalid case nor an expected result, so an engine that accepts everything passes"
                ));
            }
        }
        // A built-in preset is tested on its whole suite, and a root may hold only a part of that.
        match search.preset.is_built_in {
            true => self.mistakes.clear(),
            false => {
                self.add_mistakes(search);
                self.add_remarks(search)?;
            }
        }
        for mistake in &mut self.mistakes {
            *mistake = format!("{}: {mistake}", search.preset.shown());
        }
        // What seems to be misspelt may stand only in what is broken, and such a run fails anyway.
        if !self.broken.is_empty() {
            self.warnings.append(&mut self.mistakes);
        }
        self.add_broken_cases();
        self.uses_of_ids = HashMap::new();
        for cases in self.suites.values_mut() {
            cases.sort_unstable_by(|a, b| a.id.cmp(&b.id));
        }
        Ok(())
    }

    fn add_mistakes(&mut self, search: &Search<'_>) {
        let file = search.file;
        for id in file
            .suites
            .keys()
            .filter(|id| !self.suites.contains_key(*id))
        {
            self.mistakes
                .push(format!("[suites.{id}] names a suite that has no case"));
        }
        let cases = self.suites.values().flatten();
        let compared = Vec::from_iter(cases.filter(|it| has_result(it)));
        let names_results = !compared.is_empty() || !file.cases.expected.is_empty();
        if let Some(model) = &file.model
            && !names_results
            && !file.cases.verdict_only
        {
            self.mistakes.push(format!(
                "it has `model = \"{model}\"` but no `expected`, so no output would be compared; if only accepting and rejecting count, say `verdict-only = true` under [cases]"
            ));
        }
        // In a few cases an input may equal its result by chance.
        const FEW: usize = 3;
        if compared.len() > FEW && compared.iter().all(|it| is_undeclared_round_trip(it)) {
            self.mistakes.push(
                "every case expects its own input; if that is meant, say `round-trip = true` under [cases]".to_owned(),
            );
        }
    }

    fn add_remarks(&mut self, search: &Search<'_>) -> Result<()> {
        let mut pointers = IdlePointers::default();
        for (id, cases) in &self.suites {
            let model = search.settings(id)?.manifest.model;
            cases.iter().for_each(|case| pointers.try_on(case, model));
        }
        for remark in self.remarks.drain(..).chain(pointers.remarks()) {
            match remark {
                Remark::Mistake(sentence) => self.mistakes.push(sentence),
                Remark::Doubt(sentence) => {
                    let preset = search.preset.shown();
                    self.warnings.push(format!("{preset}: {sentence}"));
                }
            }
        }
        Ok(())
    }

    /// What belongs to no known suite is a case of each, so that none can pass without it.
    fn add_broken_cases(&mut self) {
        let all = Vec::from_iter(self.suites.keys().cloned());
        for broken in std::mem::take(&mut self.broken) {
            for suite in broken.suite.as_ref().map_or(&all[..], std::slice::from_ref) {
                let case = Case {
                    obstacle: Some(Obstacle::Broken(broken.why.clone()).into()),
                    ..Case::new(
                        format!("{suite}/in/{}", broken.name),
                        vec![CaseInput::unnamed(broken.file.clone())],
                        Expect::new(CaseKind::Valid, Results::Ignored),
                    )
                };
                self.add(suite.clone(), case);
            }
        }
    }
}

pub(super) fn has_result(case: &Case) -> bool {
    !case.expect.allowed().is_empty()
}

fn is_undeclared_round_trip(case: &Case) -> bool {
    let expected = case.expect.baseline().and_then(|it| it.part.as_ref());
    !case.notes.is_round_trip && expected.is_some() && expected == case.input().part.as_ref()
}

/// An engine that only refuses unknown extensions must not earn rejections by it.
fn refuse_telling_extensions(cases: &[Case]) -> Result<()> {
    let extensions = |side| {
        let cases = cases.iter().filter(|case| case.kind().side() == side);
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
        .flatten()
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
