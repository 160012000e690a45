//! The circumstances of a run: kit, engines, suites and filters.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Digest, RunError, RunSpec, is_default};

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
    #[serde(flatten)]
    pub spec: RunSpec,
    #[serde(default, skip_serializing_if = "is_default")]
    pub interrupted: bool,
    /// Its results were put together with those of another time, when the engine may have differed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub combined: bool,
    /// The cases were asked in the order of their ids, and not in one that a seed gives.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_id_order: bool,
    /// The number of failures at which an engine was asked no further, if one reached it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stopped_after: Option<usize>,
    /// The files and folders that look like cases and were not run, a sentence each.
    #[serde(default, skip_serializing_if = "is_default")]
    pub not_run: Vec<String>,
    /// What fails the run besides its cases, such as a known failure that now passes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub problems: Vec<RunError>,
    /// Those, and the errors that the rows show, as sentences.
    #[serde(default, skip_serializing_if = "is_default")]
    pub errors: Vec<String>,
    /// Advice on the suites and the filters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub warnings: Vec<String>,
    /// In a joined record, the kit that made this run if it is not the record's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kit: Option<Kit>,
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
    /// This differs if two engine files do, be it only in the value of a variable.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fingerprint: Option<String>,
    /// Advice on how the engine was described.
    #[serde(default, skip_serializing_if = "is_default")]
    pub warnings: Vec<String>,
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
    /// Only a built-in suite has one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub edition: Option<u32>,
    /// The IRI that the IRIs of its tests start with.
    #[serde(default, skip_serializing_if = "is_default")]
    pub base: Option<String>,
    /// The format that an engine may emit and in which the suite's inputs are written too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub input_format: Option<String>,
    /// Any further formats of which the same is true.
    #[serde(default, skip_serializing_if = "is_default")]
    pub other_input_formats: Vec<String>,
    /// No output is compared, whatever the case.
    #[serde(default, skip_serializing_if = "is_default")]
    pub verdict_only: bool,
    /// How many cases, or files of cases, its preset takes out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub excepted: usize,
    /// How many of its cases are declared to expect their own input.
    #[serde(default, skip_serializing_if = "is_default")]
    pub round_trips: usize,
    /// The address that the user gave to the root of a W3C manifest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub published_at: Option<String>,
    /// How its results are compared, if that is more lenient than its standard.
    #[serde(default, skip_serializing_if = "is_default")]
    pub caveat: Option<String>,
    /// The options for comparing that come from a user's preset or table, each as `KEY = VALUE`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub users_options: Vec<String>,
    /// The W3C manifest that lists its cases.
    #[serde(default, skip_serializing_if = "is_default")]
    pub part: Option<String>,
    /// The suite may have a `part` or `usersOptions` that were not recorded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub part_unknown: bool,
    /// The commit that its files are, if the kit fetched them. Nothing ever follows the address.
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: Option<suite::Origin>,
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
