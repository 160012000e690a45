//! The circumstances of a run: kit, engines, suites and filters.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::IndexSet;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Digest, is_default};
use base::text::counted;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kit {
    pub name: String,
    pub version: String,
}

/// One invocation of `check`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub started: Timestamp,
    pub duration_ms: f64,
    /// The names of the engines that it ran.
    pub engines: Vec<String>,
    /// The ids of the suites that it ran.
    pub suites: IndexSet<String>,
    /// The options that said where the suites are.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arguments: Vec<String>,
    #[serde(default)]
    pub filters: Filters,
    #[serde(default, skip_serializing_if = "is_default")]
    pub interrupted: bool,
    /// The seed of the order in which the cases were asked. Runs of the first release have none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub order: Option<String>,
    /// How often each case was asked, if more than once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeat: Option<usize>,
    /// The number of failures at which an engine was asked no further, if one reached it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stopped_after: Option<usize>,
    /// The files and folders that look like cases and were not run, a sentence each.
    #[serde(default, skip_serializing_if = "is_default")]
    pub not_run: Vec<String>,
    /// What fails the run besides its cases, such as a known failure that now passes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub errors: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub warnings: Vec<String>,
    /// In a joined record, the kit that made this run if it is not the record's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kit: Option<Kit>,
}

/// Which cases of its suites a run was asked for. A case that `skips` names has a row,
/// `untested`; one that another filter leaves out has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Filters {
    pub cases: Vec<String>,
    pub skips: Vec<String>,
    pub tags: Vec<String>,
    /// A case needed every one of the tags, and not just one.
    #[serde(skip_serializing_if = "is_default")]
    pub all_tags: bool,
    /// The ids of the only cases that were wanted, such as those that an earlier run did not pass.
    #[serde(skip_serializing_if = "is_default")]
    pub failed_before: Option<Vec<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub shard: Option<Shard>,
}

/// Part `index`, from 1, of `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

/// Who an engine is and how it was run. It holds no environment value and no URL credential.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Engine {
    /// Unique in a record.
    pub name: String,
    /// The name that the engine gave in its handshake.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reported_name: Option<String>,
    /// The version that it gave there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reported_version: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub version: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub homepage: Option<String>,
    /// The IRI of the project.
    #[serde(default, skip_serializing_if = "is_default")]
    pub project: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub repository: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub download_page: Option<String>,
    /// The date of the release.
    #[serde(default, skip_serializing_if = "is_default")]
    pub released: Option<jiff::civil::Date>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub language: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub developer: Option<Agent>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub assertor: Option<Agent>,
    /// `in-process`, `command`, `json-lines` or `http`.
    pub transport: String,
    /// For people to read: nothing ever runs it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub command: Option<String>,
    /// The options that chose the engine, if a command line did. Nothing runs these either.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arguments: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub url: Option<String>,
    /// The names of the variables that the engine file sets.
    #[serde(default, skip_serializing_if = "is_default")]
    pub environment: Vec<String>,
    /// `cxtm`, `jtm`, `xtm`, `json`, `text` or `rdf`.
    pub emits: String,
    pub canonicalizer: Canonicalizer,
    /// The syntaxes that the engine claims; `None` if it was asked about all.
    #[serde(default, skip_serializing_if = "is_default")]
    pub syntaxes: Option<Vec<String>>,
    /// The tags of the cases that the engine is not to be asked about, each with its reason.
    #[serde(default, skip_serializing_if = "is_default")]
    pub declined_tags: BTreeMap<String, String>,
    /// The exit statuses besides 65 that counted as rejection, each with the check it stands for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reject_statuses: BTreeMap<i32, Option<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub timeout_seconds: Option<f64>,
}

/// A person, an organisation or a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agent {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub iri: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub homepage: Option<String>,
    /// `person`, `organization` or `software`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Option<String>,
}

/// Who wrote the canonical form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Canonicalizer {
    #[default]
    Engine,
    /// The kit, from what the engine emitted.
    Kit,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Suite {
    pub id: String,
    #[serde(default)]
    pub title: String,
    /// The standard that the suite tests.
    #[serde(default, skip_serializing_if = "is_default")]
    pub standard: Option<String>,
    /// Of a built-in suite. The first release, which had edition 1, did not say.
    #[serde(default, skip_serializing_if = "is_default")]
    pub edition: Option<u32>,
    /// The IRI that the IRIs of its tests start with.
    #[serde(default, skip_serializing_if = "is_default")]
    pub base: Option<String>,
    /// The format that an engine may emit and in which the suite's inputs are written too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub input_format: Option<String>,
    /// No output is compared, whatever the case.
    #[serde(default, skip_serializing_if = "is_default")]
    pub verdict_only: bool,
    /// How many cases, or files of cases, its preset takes out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub excepted: usize,
    /// The address that the user gave to the root of a W3C manifest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub published_at: Option<String>,
    /// How its results are compared, if that is more lenient than its standard.
    #[serde(default, skip_serializing_if = "is_default")]
    pub caveat: Option<String>,
    /// Of all its cases, whatever the filters.
    pub digest: Digest,
    /// How many cases it has, whatever the filters.
    pub cases: usize,
    /// How many cases each criterion has, whatever the filters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub criteria: BTreeMap<String, usize>,
}

impl Kit {
    pub(super) fn this() -> Self {
        Self {
            name: "cxtm".to_owned(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
        }
    }
}

impl Engine {
    /// The name, and the version if there is one.
    pub fn label(&self) -> String {
        match &self.version {
            Some(version) => format!("{} {version}", self.name),
            None => self.name.clone(),
        }
    }
}

impl Canonicalizer {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Engine => "engine",
            Self::Kit => "kit",
        }
    }
}

/// The options that ask for these filters.
impl fmt::Display for Filters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lists = [
            ("case", &self.cases),
            ("skip", &self.skips),
            ("tag", &self.tags),
        ];
        let options = lists
            .into_iter()
            .flat_map(|(option, values)| {
                values
                    .iter()
                    .map(move |value| format!("--{option} {value}"))
            })
            .chain(self.all_tags.then(|| "--all-tags".to_owned()))
            .chain(
                self.failed_before
                    .as_ref()
                    .map(|ids| format!("a list of {}", counted(ids.len(), "case"))),
            )
            .chain(
                self.shard
                    .map(|shard| format!("--shard {}/{}", shard.index, shard.count)),
            );
        f.write_str(&options.collect::<Vec<_>>().join(" "))
    }
}
