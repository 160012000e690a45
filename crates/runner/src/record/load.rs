//! Reading a saved record, which may come from anyone.

use std::collections::HashSet;
use std::path::Path;

use anyhow::ensure;
use indexmap::IndexSet;
use serde::Deserialize;

use super::{FORMAT, Record, Totals, VERSION};
use base::{Diagnostic, Limits, ReadError, Reason, files};

impl Record {
    /// Reads the file at `path` (`-` is standard input), without asking whether its parts agree.
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        #[serde(expecting = "a run record")]
        struct Header {
            format: Option<String>,
            version: Option<serde_json::Value>,
        }

        let (name, limits) = (Self::name_of(path), Limits::default());
        let bytes = match path == Path::new("-") {
            true => files::read_from(std::io::stdin().lock(), &name, limits)?,
            false => files::read(path, limits)?,
        };
        // `decode` obeys a byte order mark: PowerShell's `>` writes UTF-16.
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            let diagnostic = Diagnostic::new(&name, format!("the text is not {}", encoding.name()));
            let diagnostic = diagnostic.at(&text, text.find('\u{FFFD}').unwrap_or(0));
            return Err(ReadError::rejected(Reason::Encoding, diagnostic).into());
        }
        let header: Header = parse(&text, &name)?;
        if header.format.as_deref() != Some(FORMAT) {
            let message = format!("this is not a run record: its `format` is not \"{FORMAT}\"");
            return Err(rejected(Diagnostic::new(&name, message)).into());
        }
        if let Some(version) = header.version.and_then(|version| version.as_u64()) {
            ensure!(
                version == u64::from(VERSION),
                "{name} is a record of version {version}; this cxtm reads version {VERSION}"
            );
        }
        Ok(parse(&text, &name)?)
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
        let mut flaws = Vec::new();
        let mut distinct = |what: &str, names: Vec<&String>| {
            let mut seen = HashSet::new();
            for name in names
                .into_iter()
                .filter(|name| !seen.insert(name.to_string()))
            {
                flaws.push(format!("the {what} {name} is described twice"));
            }
            seen
        };
        let engines = distinct(
            "engine",
            self.engines.iter().map(|engine| &engine.name).collect(),
        );
        let suites = distinct("suite", self.suites.iter().map(|suite| &suite.id).collect());
        if self.cases.is_empty() || self.runs.is_empty() {
            flaws.push("it holds no results".to_owned());
        }

        let mut seen = HashSet::new();
        for row in &self.cases {
            if !seen.insert((&row.engine, &row.id)) {
                flaws.push(format!(
                    "{} has more than one result for {}",
                    row.engine, row.id
                ));
            }
        }
        let mut undescribed = IndexSet::new();
        let of_runs = self.runs.iter().flat_map(|run| &run.engines);
        let named = self.cases.iter().map(|row| &row.engine).chain(of_runs);
        undescribed.extend(
            named
                .filter(|name| !engines.contains(*name))
                .map(|name| ("engine", name.as_str())),
        );
        let of_runs = self
            .runs
            .iter()
            .flat_map(|run| &run.suites)
            .map(String::as_str);
        let named = self.cases.iter().map(|row| row.suite()).chain(of_runs);
        undescribed.extend(
            named
                .filter(|id| !suites.contains(*id))
                .map(|id| ("suite", id)),
        );
        flaws.extend(
            undescribed
                .iter()
                .map(|(what, name)| format!("the {what} {name} is not described")),
        );
        for engine in self
            .engines
            .iter()
            .filter(|engine| self.rows_of(&engine.name).next().is_none())
        {
            flaws.push(format!("the engine {} has no results", engine.name));
        }
        let is_run = |id: &String| self.runs.iter().any(|run| run.suites.contains(id));
        for suite in self.suites.iter().filter(|suite| !is_run(&suite.id)) {
            flaws.push(format!("the suite {} is in no run", suite.id));
        }
        flaws
    }

    /// How the stated totals differ from those of the rows, if they do.
    pub fn miscount(&self) -> Option<String> {
        let (stated, counted) = (self.totals, Totals::of(&self.cases));
        (stated != counted).then(|| {
            format!(
                "the totals say {stated} of {}, but the rows add up to {counted} of {}",
                stated.cases, counted.cases
            )
        })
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
