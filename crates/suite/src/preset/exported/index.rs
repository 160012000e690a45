//! `cases.json`, which says all about an exported suite that the names of its files cannot.
//!
//! Paths start from the suite's folder. Users keep these files, so the format is versioned.

use serde::{Deserialize, Serialize};

use crate::CaseKind;

pub(super) const INDEX: &str = "cases.json";
/// The preset as it was, for what it says of the suite as a whole.
pub(super) const PRESET: &str = "preset.toml";
/// The folders that are inputs lie here, under the paths that they had.
pub(super) const SHARED: &str = "shared";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Index {
    pub format: u32,
    pub verdict_only: bool,
    pub excepted: usize,
    pub not_run: Vec<String>,
    /// The paths of the files in [`SHARED`].
    pub shared: Vec<String>,
    pub cases: Vec<Entry>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Entry {
    /// The id without the suite, and without `in` or `invalid`.
    pub name: String,
    pub kind: CaseKind,
    pub inputs: Vec<Input>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub results: Vec<ExpectedFile>,
    /// Whether an output must be readable, although any will do.
    #[serde(skip_serializing_if = "is_default")]
    pub readable: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub round_trip: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub check: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub compare: toml::Table,
    #[serde(skip_serializing_if = "is_default")]
    pub untested: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub broken: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub spec: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub criterion: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Input {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// That of a file, or for a folder its path below [`SHARED`].
    pub path: String,
    /// What an engine finds the file under. A folder has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub file_name: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub base: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub base_is_address: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct ExpectedFile {
    pub path: String,
    pub format: String,
    /// Whether it was cut from a larger file, so that a CRLF at its end is meant.
    #[serde(default, skip_serializing_if = "is_default")]
    pub verbatim: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
