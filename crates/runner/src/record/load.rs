//! Reading a saved record, which may come from anyone.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use anyhow::ensure;
use indexmap::IndexSet;
use serde::Deserialize;

use super::{FORMAT, REVISION, Record, VERSION};
use base::{Diagnostic, Limits, ReadError, Reason, files};

impl Record {
    /// Reads the file at `path` (`-` is standard input), without asking whether its parts agree.
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        let (name, limits) = (Self::name_of(path), Limits::default());
        if let Some(record) = Self::streamed(path, limits) {
            return Ok(record);
        }
        let bytes = match path == Path::new("-") {
            true => files::read_from(std::io::stdin().lock(), &name, limits)?,
            false => files::read(path, limits)?,
        };
        Self::parse(&bytes, &name)
    }

    /// Reads a file without holding its text, which takes as much memory as its rows. If anything
    /// is unusual, the file is left for [`Self::parse`] to read or to explain.
    fn streamed(path: &Path, limits: Limits) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        if path == Path::new("-") || !metadata.is_file() || metadata.len() > limits.size {
            return None;
        }
        let file = BufReader::new(File::open(path).ok()?);
        let mut record: Self = serde_json::from_reader(file).ok()?;
        if record.format != FORMAT || record.version != VERSION || record.revision > REVISION {
            return None;
        }
        record.upgrade();
        Some(record)
    }

    /// Reads a stored record of any release, and upgrades it. `name` is for messages.
    pub fn parse(bytes: &[u8], name: &str) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        #[serde(expecting = "a run record")]
        struct Header {
            format: Option<String>,
            version: Option<serde_json::Value>,
        }

        // `decode` obeys a byte order mark: PowerShell's `>` writes UTF-16.
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        if is_malformed {
            let diagnostic = Diagnostic::new(name, format!("the text is not {}", encoding.name()));
            let diagnostic = diagnostic.at(&text, text.find('\u{FFFD}').unwrap_or(0));
            return Err(ReadError::rejected(Reason::Encoding, diagnostic).into());
        }
        let header: Header = parse(&text, name)?;
        if header.format.as_deref() != Some(FORMAT) {
            let message = format!("this is not a run record: its `format` is not \"{FORMAT}\"");
            return Err(rejected(Diagnostic::new(name, message)).into());
        }
        if let Some(version) = header.version.and_then(|version| version.as_u64()) {
            ensure!(
                version == u64::from(VERSION),
                "{name} is a record of version {version}; this cxtm reads version {VERSION}"
            );
        }
        let mut record: Self = parse(&text, name)?;
        ensure!(
            record.revision <= REVISION,
            "{name} is a record of a later cxtm, whose verdicts this one cannot tell"
        );
        record.upgrade();
        Ok(record)
    }

    /// What messages call the record at `path`.
    pub fn name_of(path: &Path) -> String {
        if path == Path::new("-") {
            "standard input".to_owned()
        } else {
            path.display().to_string()
        }
    }

    /// What keeps the record from being a row per engine and case.
    pub fn flaws(&self) -> Vec<String> {
        let mut flaws = IndexSet::new();
        let (mut engines, mut suites) = (HashSet::new(), HashSet::new());
        for engine in &self.engines {
            if !engines.insert(&*engine.name) {
                flaws.insert(format!("the engine {} is described twice", engine.name));
            }
        }
        for suite in &self.suites {
            if !suites.insert(&*suite.id) {
                flaws.insert(format!("the suite {} is described twice", suite.id));
            }
        }
        if self.cases.is_empty() || self.runs.is_empty() {
            flaws.insert("it holds no results".to_owned());
        }
        let mut check_names = |engine: &str, suite: &str| {
            if !engines.contains(engine) {
                flaws.insert(format!("the engine {engine} is not described"));
            }
            if !suites.contains(suite) {
                flaws.insert(format!("the suite {suite} is not described"));
            }
        };
        let mut pairs_run = HashSet::new();
        for run in &self.runs {
            for engine in &run.engines {
                for suite in &run.suites {
                    check_names(engine, suite);
                    pairs_run.insert((engine.as_str(), suite.as_str()));
                }
            }
        }
        self.cases
            .iter()
            .for_each(|row| check_names(&row.engine, row.suite()));

        let mut results = HashSet::new();
        for row in &self.cases {
            let (engine, suite) = (row.engine.as_str(), row.suite());
            if !results.insert((engine, &row.id)) {
                flaws.insert(format!("{engine} has more than one result for {}", row.id));
            }
            // Such a row would be in no verdict.
            if !pairs_run.contains(&(engine, suite)) {
                flaws.insert(format!(
                    "{engine} has results for {suite}, but no run of it"
                ));
            }
        }
        for engine in &self.engines {
            if self.rows_of(&engine.name).next().is_none() {
                flaws.insert(format!("the engine {} has no results", engine.name));
            }
        }
        for suite in &self.suites {
            if !self.runs.iter().any(|run| run.suites.contains(&suite.id)) {
                flaws.insert(format!("the suite {} is in no run", suite.id));
            }
        }
        for run in &self.runs {
            // Such an error would be in no verdict.
            for error in &run.problems {
                let is_elsewhere = |suite: &String| !run.suites.contains(suite);
                if !run.engines.contains(&error.engine)
                    || error.suite.as_ref().is_some_and(is_elsewhere)
                {
                    flaws.insert(
                        "a run has an error of an engine or suite that it did not run".to_owned(),
                    );
                }
            }
            if run.spec.order.is_none() != run.in_id_order {
                flaws.insert("a run does not say in which order it ran the cases".to_owned());
            }
            if let Some(shard) = run.spec.filters.shard.filter(|shard| !shard.exists()) {
                flaws.insert(format!("there is no shard {shard}"));
            }
        }
        Vec::from_iter(flaws)
    }
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str, name: &str) -> Result<T, ReadError> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message
            .rsplit_once(" at line ")
            .map_or(&*message, |(cause, _)| cause);
        let lines_before = text
            .split_inclusive('\n')
            .take(error.line().saturating_sub(1));
        let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        rejected(
            Diagnostic::new(name, format!("this is not a run record: {cause}")).at(text, offset),
        )
    })
}

fn rejected(diagnostic: Diagnostic) -> ReadError {
    let diagnostic = diagnostic.with_help("`cxtm check --report json=PATH` writes one");
    ReadError::rejected(Reason::Syntax, diagnostic)
}
