//! The cases that an engine is known to fail. They keep their outcome and do not fail the run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::engine::Config;
use crate::record::{Outcome, Record, Response, Row};
use base::{files, toml_file};
use suite::CaseKind;
use suite::{self, Kit, Pattern};

/// One engine's known failures.
pub struct KnownFailures {
    engine: String,
    /// Those in the engine file, which is never rewritten.
    inline: List,
    listed: List,
    path: Option<PathBuf>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    format: Option<u32>,
    #[serde(default)]
    known_failures: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    known_failure_kinds: BTreeMap<String, String>,
}

/// The kind of a case that may pass at one time and fail at another.
const FLAKY: &str = "flaky";

/// The ways to fail, each with how the kit's own message about it starts.
const KINDS: [(&str, Option<&str>); 8] = [
    ("wrong-output", None),
    ("rejected", Some("rejected a valid input")),
    ("accepted", Some("accepted an invalid input")),
    ("wrong-check", Some("rejected by the check `")),
    ("crashed", Some("crashed: ")),
    ("timed-out", Some("timed out after ")),
    ("nonsense", None),
    (FLAKY, None),
];

struct Entry {
    pattern: Pattern,
    reason: String,
    /// One of [`KINDS`]. `None` allows any failure.
    kind: Option<&'static str>,
}

#[derive(Default)]
struct List {
    entries: Vec<Entry>,
    /// Most entries name one case, and there may be as many as there are cases.
    by_text: HashMap<String, usize>,
    globs: Vec<usize>,
}

impl KnownFailures {
    pub fn new(
        engine: &str,
        entries: &[(String, String)],
        kinds: &BTreeMap<String, String>,
        kit: &Kit,
    ) -> Result<Self> {
        Ok(Self {
            engine: engine.to_owned(),
            inline: List::new(entries.iter().cloned(), kinds, kit)
                .with_context(|| format!("the known failures of {engine}"))?,
            listed: List::default(),
            path: None,
        })
    }

    /// Those in the engine file and in its list, which is `path` if that is given.
    pub fn of(config: &Config, path: Option<&Path>, kit: &Kit) -> Result<Self> {
        let beside = || Some(config.file.as_ref()?.with_extension("known-failures.toml"));
        let path = path
            .map(Path::to_owned)
            .or(config.known_failures_file.clone())
            .or_else(beside);
        let mut known = Self::new(
            config.name(),
            &config.known_failures,
            &config.known_failure_kinds,
            kit,
        )?;
        if let Some(path) = &path {
            known.listed = read(path, kit)
                .with_context(|| format!("cannot use the known failures in {}", path.display()))?;
        }
        Ok(Self { path, ..known })
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Whether a row of `engine` is a failure that is known.
    pub fn excuses(&self, engine: &str, row: &Row) -> bool {
        engine == self.engine
            && row.outcome == Outcome::Failed
            && self.entry(&row.id).is_some_and(|it| it.allows(row))
    }

    fn entry(&self, id: &str) -> Option<&Entry> {
        self.inline.entry(id).or_else(|| self.listed.entry(id))
    }

    /// Marks the engine's rows, and gives the run an error for each entry that is out of date.
    pub fn apply(&self, kit: &Kit, record: &mut Record) {
        let mut errors = Vec::new();
        for row in record
            .cases
            .iter_mut()
            .filter(|row| row.engine == self.engine && row.outcome != Outcome::CantTell)
        {
            let Some(entry) = self.entry(&row.id) else {
                continue;
            };
            let (engine, id) = (&self.engine, &row.id);
            if row.outcome == Outcome::Failed && !entry.allows(row) {
                errors.push(format!(
                    "{engine} now fails {id} as `{}`, but its known failure is of the kind `{}`: {}",
                    kind_of(row), entry.kind.unwrap_or_default(), entry.reason
                ));
                continue;
            }
            (row.known_failure, row.flaky) =
                (Some(entry.reason.clone()), entry.kind == Some(FLAKY));
            if row.outcome == Outcome::Passed && !row.flaky {
                errors.push(format!(
                    "{engine} now passes {id}; remove it from the known failures"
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
    pub fn rewrite(&mut self, kit: &Kit, record: &Record) -> Result<usize> {
        let path = self
            .path
            .clone()
            .context("there is no file for the known failures")?;
        let failure = || format!("cannot write the known failures to {}", path.display());
        // Another shard may have written the list meanwhile, or be writing it now. The lock is on
        // the folder, since writing replaces the file. Only some systems can open a folder.
        let real = fs::canonicalize(&path).or_else(|_| std::path::absolute(&path))?;
        let folder = fs::File::open(real.with_file_name("")).ok();
        folder
            .iter()
            .try_for_each(fs::File::lock)
            .with_context(failure)?;
        self.listed = read(&path, kit).with_context(failure)?;

        let rows = || record.rows_of(&self.engine);
        let passed: foldhash::HashSet<_> = rows()
            .filter(|row| row.outcome == Outcome::Passed)
            .map(|row| &row.id)
            .collect();
        let is_whole = is_whole(kit);
        let mut file = File {
            format: Some(1),
            ..File::default()
        };
        for (
            Entry {
                pattern,
                reason,
                kind,
            },
            ids,
        ) in self.listed.entries.iter().zip(self.listed.matches(kit))
        {
            if *kind != Some(FLAKY) && ids.iter().any(|id| passed.contains(id)) {
                let failing = ids.iter().filter(|id| !passed.contains(*id));
                failing.for_each(|id| file.add((*id).clone(), reason, *kind));
            } else if !ids.is_empty() || !is_whole {
                file.add(pattern.to_string(), reason, *kind);
            }
        }
        for row in rows()
            .filter(|row| row.outcome == Outcome::Failed && self.inline.entry(&row.id).is_none())
        {
            let (key, kind) = (row.id.clone(), Some(kind_of(row)));
            match self.listed.entry(&row.id) {
                None if !row.disputed => file.add(key, &row.message, kind),
                Some(old) if !old.allows(row) => file.add(
                    key,
                    &format!("{} (before: {})", row.message, old.reason),
                    kind,
                ),
                Some(old) if old.kind.is_none() && file.known_failures.contains_key(&key) => {
                    file.add(key, &old.reason, kind)
                }
                _ => {}
            }
        }
        files::write(&path, toml::to_string(&file)?).with_context(failure)?;
        self.listed = file.into_list(kit)?;
        Ok(self.listed.entries.len())
    }
}

impl File {
    fn add(&mut self, key: String, reason: &str, kind: Option<&str>) {
        self.known_failure_kinds
            .extend(kind.map(|kind| (key.clone(), kind.to_owned())));
        self.known_failures.insert(key, reason.to_owned());
    }

    fn into_list(self, kit: &Kit) -> Result<List> {
        List::new(self.known_failures, &self.known_failure_kinds, kit)
    }
}

impl Entry {
    fn allows(&self, failure: &Row) -> bool {
        self.kind
            .is_none_or(|kind| kind == FLAKY || kind == kind_of(failure))
    }
}

/// Which of the [`KINDS`] a failure is.
fn kind_of(row: &Row) -> &'static str {
    match (row.response, row.kind == CaseKind::Invalid) {
        _ if row.not_deterministic => FLAKY,
        (Some(Response::Accepted), false) => "wrong-output",
        (Some(Response::Accepted), true) => "accepted",
        (Some(Response::Rejected), false) => "rejected",
        (Some(Response::Rejected), true) => "wrong-check",
        (Some(Response::Crashed), _) => "crashed",
        (Some(Response::TimedOut), _) => "timed-out",
        _ => "nonsense",
    }
}

impl List {
    fn new(
        entries: impl IntoIterator<Item = (String, String)>,
        kinds: &BTreeMap<String, String>,
        kit: &Kit,
    ) -> Result<Self> {
        let mut list = Self::default();
        for (index, (text, reason)) in entries.into_iter().enumerate() {
            ensure!(!reason.trim().is_empty(), "`{text}` has no reason");
            let pattern = text.parse::<Pattern>()?.exact_in(kit);
            list.globs.extend(pattern.has_wildcard().then_some(index));
            // Where no kind is stated, a reason that the kit once wrote may still show it.
            let stated = kinds.get(&text);
            let kind = KINDS.iter().find(|(name, start)| match stated {
                Some(stated) => stated.eq_ignore_ascii_case(name),
                None => {
                    !pattern.has_wildcard() && start.is_some_and(|start| reason.starts_with(start))
                }
            });
            if let (Some(stated), None) = (stated, kind) {
                bail!(
                    "the kind of `{text}` is `{stated}`, but must be one of {}",
                    KINDS.map(|kind| kind.0).join(", ")
                );
            }
            list.by_text.insert(text, index);
            list.entries.push(Entry {
                pattern,
                reason,
                kind: kind.map(|kind| kind.0),
            });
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
                    .filter(|&&index| self.entries[index].pattern.matches(id)),
            )
            .copied()
    }

    fn entry(&self, id: &str) -> Option<&Entry> {
        self.matching(id).next().map(|index| &self.entries[index])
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
        // A list stays usable when the kit is upgraded, and with --edition.
        let is_of_another_edition = |pattern: &Pattern| {
            let suites = kit
                .ids()
                .filter(|_| kit.root.edition().is_some())
                .flat_map(|id| kit.other_versions(id));
            suites
                .flat_map(|suite| &suite.cases)
                .any(|case| pattern.matches(&case.id))
        };
        let entries = self.entries.iter().zip(self.matches(kit));
        entries
            .filter(|(entry, ids)| {
                ids.is_empty() && is_whole && !is_of_another_edition(&entry.pattern)
            })
            .map(|(entry, _)| &entry.pattern)
            .collect()
    }
}

/// While a suite cannot be loaded, an entry that matches nothing else may be about that one.
fn is_whole(kit: &Kit) -> bool {
    kit.ids().all(|id| kit.suite(id).is_ok())
}

/// A list is empty until it has been written.
fn read(path: &Path, kit: &Kit) -> Result<List> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(List::default()),
        bytes => toml_file::parse::<File>(&bytes?)?.into_list(kit),
    }
}
