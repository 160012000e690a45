//! The cases that an engine is known to fail. They keep their outcome and do not fail the run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::base::{files, toml_file};
use crate::engine::Config;
use crate::record::{Outcome, Record, Row};
use crate::suite::{self, Kit, Pattern};

/// One engine's known failures.
pub(crate) struct KnownFailures {
    engine: String,
    /// Those in the engine file, which is never rewritten.
    inline: List,
    listed: List,
    path: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    format: Option<u32>,
    #[serde(default)]
    known_failures: BTreeMap<String, String>,
}

/// Patterns with their reasons.
#[derive(Default)]
struct List {
    entries: Vec<(Pattern, String)>,
    /// Most entries name one case, and there may be as many as there are cases.
    by_text: HashMap<String, usize>,
    globs: Vec<usize>,
}

impl KnownFailures {
    pub(crate) fn new(engine: &str, entries: &[(String, String)]) -> Result<Self> {
        Ok(Self {
            engine: engine.to_owned(),
            inline: List::new(entries.iter().cloned())
                .with_context(|| format!("the known failures of {engine}"))?,
            listed: List::default(),
            path: None,
        })
    }

    /// Those in the engine file and in its list, which is `path` if that is given.
    pub(crate) fn of(config: &Config, path: Option<&Path>) -> Result<Self> {
        let beside = || Some(config.file.as_ref()?.with_extension("known-failures.toml"));
        let path = path
            .map(Path::to_owned)
            .or(config.known_failures_file.clone())
            .or_else(beside);
        let mut known = Self::new(config.name(), &config.known_failures)?;
        if let Some(path) = &path {
            known.listed = read(path)
                .with_context(|| format!("cannot use the known failures in {}", path.display()))?;
        }
        Ok(Self { path, ..known })
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Marks the engine's rows, and gives the run an error for each entry that is out of date.
    pub(crate) fn apply(&self, kit: &Kit, record: &mut Record) {
        let mut errors = Vec::new();
        for row in record
            .cases
            .iter_mut()
            .filter(|row| row.engine == self.engine && row.outcome != Outcome::CantTell)
        {
            row.known_failure = self
                .inline
                .reason(&row.id)
                .or(self.listed.reason(&row.id))
                .map(str::to_owned);
            if row.known_failure.is_some() && row.outcome == Outcome::Passed {
                errors.push(format!(
                    "{} now passes {}; remove it from the known failures",
                    self.engine, row.id
                ));
            }
        }
        for pattern in self
            .inline
            .unmatched(kit)
            .into_iter()
            .chain(self.listed.unmatched(kit))
        {
            errors.push(format!(
                "the known failure `{pattern}` of {} matches no case",
                self.engine
            ));
        }
        if let Some(run) = record.runs.last_mut() {
            run.errors.extend(errors);
        }
    }

    /// Makes the list agree with a run, and writes it. Reasons stay, and so do the entries about
    /// which the run says nothing. Returns how many entries there are.
    pub(crate) fn rewrite(&mut self, kit: &Kit, record: &Record) -> Result<usize> {
        let path = self
            .path
            .as_deref()
            .context("there is no file for the known failures")?;
        let rows = || record.rows_of(&self.engine);
        let passed: foldhash::HashSet<_> = rows()
            .filter(|row| row.outcome == Outcome::Passed)
            .map(|row| &row.id)
            .collect();
        let is_whole = is_whole(kit);
        let mut kept = BTreeMap::new();
        for ((pattern, reason), ids) in self.listed.entries.iter().zip(self.listed.matches(kit)) {
            if ids.iter().any(|id| passed.contains(id)) {
                let failing = ids.iter().filter(|id| !passed.contains(*id));
                kept.extend(failing.map(|id| (Pattern::escape(id), reason.clone())));
            } else if !ids.is_empty() || !is_whole {
                kept.insert(pattern.to_string(), reason.clone());
            }
        }
        let is_new = |row: &&Row| {
            self.inline
                .reason(&row.id)
                .or(self.listed.reason(&row.id))
                .is_none()
        };
        let failures = rows()
            .filter(|row| row.outcome == Outcome::Failed && !row.disputed)
            .filter(is_new);
        kept.extend(failures.map(|row| (Pattern::escape(&row.id), row.message.clone())));

        let file = File {
            format: Some(1),
            known_failures: kept,
        };
        let written = files::write(path, toml::to_string(&file)?);
        written
            .with_context(|| format!("cannot write the known failures to {}", path.display()))?;
        self.listed = List::new(file.known_failures)?;
        Ok(self.listed.entries.len())
    }
}

impl List {
    fn new(entries: impl IntoIterator<Item = (String, String)>) -> Result<Self> {
        let mut list = Self::default();
        for (index, (text, reason)) in entries.into_iter().enumerate() {
            ensure!(!reason.trim().is_empty(), "`{text}` has no reason");
            let pattern: Pattern = text.parse()?;
            list.globs.extend(pattern.has_wildcard().then_some(index));
            list.by_text.insert(text, index);
            list.entries.push((pattern, reason));
        }
        Ok(list)
    }

    /// The indices of the entries that match a case, the most exact first.
    fn matching(&self, id: &str) -> impl Iterator<Item = usize> {
        let exact = [id, suite::file_name(id)]
            .into_iter()
            .filter_map(|text| self.by_text.get(text));
        exact
            .chain(
                self.globs
                    .iter()
                    .filter(|&&index| self.entries[index].0.matches(id)),
            )
            .copied()
    }

    fn reason(&self, id: &str) -> Option<&str> {
        self.matching(id)
            .next()
            .map(|index| self.entries[index].1.as_str())
    }

    /// For each entry, the ids that it matches in the whole kit, whatever was selected.
    fn matches<'a>(&self, kit: &'a Kit) -> Vec<Vec<&'a String>> {
        let mut matches = vec![Vec::new(); self.entries.len()];
        if !self.entries.is_empty() {
            for case in kit
                .ids()
                .filter_map(|id| kit.suite(id).ok())
                .flat_map(|suite| &suite.cases)
            {
                self.matching(&case.id)
                    .for_each(|index| matches[index].push(&case.id));
            }
        }
        matches
    }

    fn unmatched(&self, kit: &Kit) -> Vec<&Pattern> {
        let is_whole = !self.entries.is_empty() && is_whole(kit);
        let entries = self.entries.iter().zip(self.matches(kit));
        entries
            .filter(|(_, ids)| ids.is_empty() && is_whole)
            .map(|((pattern, _), _)| pattern)
            .collect()
    }
}

/// While a suite cannot be loaded, an entry that matches nothing else may be about that one.
fn is_whole(kit: &Kit) -> bool {
    kit.ids().all(|id| kit.suite(id).is_ok())
}

/// A list is empty until it has been written.
fn read(path: &Path) -> Result<List> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(List::default()),
        bytes => List::new(toml_file::parse::<File>(&bytes?)?.known_failures),
    }
}
