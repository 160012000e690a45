//! The cases that an engine is known to fail. They keep their outcome and do not fail the run.

#[cfg(feature = "rewrite")]
mod rewrite;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use base::text::counted;
use foldhash::HashMap;
use serde::Deserialize;

use super::Redaction;
use crate::engine::Config;
use crate::record::{Outcome, Problem, Record, Response, Row, RunError};
use base::{Outputs, toml_file};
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(default)]
    known_failures: BTreeMap<String, String>,
    #[serde(default)]
    known_failure_kinds: BTreeMap<String, String>,
}

/// The kind of a case that may pass at one time and fail at another.
const FLAKY: &str = "flaky";

/// The ways to fail.
const KINDS: [&str; 8] = [
    "wrong-output",
    "rejected",
    "accepted",
    "wrong-check",
    "crashed",
    "timed-out",
    "nonsense",
    FLAKY,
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
        let known = Self::new(
            config.name(),
            &config.known_failures,
            &config.known_failure_kinds,
            kit,
        )?;
        match path {
            Some(path) => known.with_list(path, kit),
            None => Ok(known),
        }
    }

    /// Adds the list in a file, which is empty until it has been written.
    pub fn with_list(mut self, path: PathBuf, kit: &Kit) -> Result<Self> {
        let list = bytes_at(&path).and_then(|bytes| List::parse(&bytes, kit));
        self.listed =
            list.with_context(|| format!("cannot use the known failures in {}", path.display()))?;
        self.path = Some(path);
        Ok(self)
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Keeps the run's other outputs out of the list, which is one of them if it is to be rewritten.
    pub fn reserve(&self, outputs: &mut Outputs, is_rewritten: bool) -> Result<()> {
        match self.path() {
            Some(list) if is_rewritten => outputs.add_writable(list, "the known failures"),
            list => outputs.protect(list, "a list of known failures"),
        }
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

    /// Marks one row, if it has an entry. Gives an error if that is out of date.
    pub(super) fn mark(&self, row: &mut Row, redaction: &Redaction) -> Option<RunError> {
        if row.engine != self.engine || row.outcome == Outcome::CantTell {
            return None;
        }
        let problem = self.entry(&row.id)?.mark(row, redaction)?;
        Some(RunError::new(&self.engine, Some(row.suite()), problem))
    }

    /// Marks the engine's rows, and gives the run an error for each entry that is out of date.
    /// The record has been redacted already, so the list's own words are redacted as they enter it.
    pub(super) fn apply(&self, kit: &Kit, record: &mut Record, redaction: &Redaction) {
        let engine = &self.engine;
        let mut errors = Vec::new();
        for row in record
            .cases
            .iter_mut()
            .filter(|row| self.entry(&row.id).is_some())
        {
            errors.extend(self.mark(Arc::make_mut(row), redaction));
        }
        let mut elsewhere = 0;
        let unmatched = [&self.inline, &self.listed].map(|list| list.unmatched(kit));
        let is_part = unmatched.iter().any(|it| !it.is_empty()) && is_only_a_part(kit);
        for pattern in unmatched.concat() {
            let pattern = pattern.to_string();
            // One list may serve several roots and manifests.
            let suite = pattern.split_once('/').map(|(suite, _)| suite);
            if is_part || suite.is_some_and(|id| !kit.has_suite(id)) {
                elsewhere += 1;
            } else {
                errors.push(RunError::new(
                    engine,
                    None,
                    Problem::KnownFailureUnmatched {
                        pattern: redaction.text(&pattern),
                    },
                ));
            }
        }
        record.runs[0].problems.extend(errors);
        let described = record.engines.iter_mut().find(|it| it.name == *engine);
        if elsewhere > 0
            && let Some(described) = described
        {
            described.warnings.push(format!(
                "{engine} has {} for cases that these suites do not hold",
                counted(elsewhere, "known failure")
            ));
        }
    }
}

impl Entry {
    /// Marks the row of a case that the entry matches. Gives what is out of date about the entry.
    fn mark(&self, row: &mut Row, redaction: &Redaction) -> Option<Problem> {
        let reason = redaction.text(&self.reason);
        if row.outcome == Outcome::Failed && !self.allows(row) {
            return Some(Problem::KnownFailureChanged {
                case: row.id.clone(),
                found: kind_of(row).to_owned(),
                listed: self.kind.unwrap_or_default().to_owned(),
                reason,
            });
        }
        row.known_failure = Some(reason);
        row.flaky = self.kind == Some(FLAKY);
        let case = row.id.clone();
        (row.outcome == Outcome::Passed && !row.flaky)
            .then_some(Problem::KnownFailurePasses { case })
    }

    fn allows(&self, failure: &Row) -> bool {
        self.kind
            .is_none_or(|kind| kind == FLAKY || kind == kind_of(failure))
    }
}

/// Which of the [`KINDS`] a failure is.
fn kind_of(row: &Row) -> &'static str {
    match (row.response, row.kind == CaseKind::Invalid) {
        _ if row.not_deterministic => FLAKY,
        (Some(Response::Rejected), _) if row.kind == CaseKind::Either => "wrong-check",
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
    fn parse(bytes: &[u8], kit: &Kit) -> Result<Self> {
        let file: File = toml_file::parse(bytes)?;
        Self::new(file.known_failures, &file.known_failure_kinds, kit)
    }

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
            let stated = kinds.get(&text);
            let kind = stated
                .and_then(|stated| KINDS.into_iter().find(|it| stated.eq_ignore_ascii_case(it)));
            if let (Some(stated), None) = (stated, kind) {
                bail!(
                    "the kind of `{text}` is `{stated}`, but must be one of {}",
                    KINDS.join(", ")
                );
            }
            list.by_text.insert(text, index);
            list.entries.push(Entry {
                pattern,
                reason,
                kind,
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
                .flat_map(|suite| suite.cases.iter())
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
                .flat_map(|suite| suite.cases.iter())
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

/// Whether the suites come from a manifest, beside which others may list more of their cases.
fn is_only_a_part(kit: &Kit) -> bool {
    kit.ids()
        .any(|id| kit.suite(id).is_ok_and(|suite| suite.part.is_some()))
}

fn bytes_at(path: &Path) -> Result<Vec<u8>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        bytes => Ok(bytes?),
    }
}
