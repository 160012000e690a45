//! The keys that a preset has beyond those of a manifest.

use std::collections::BTreeMap;
use std::ops::Deref;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, de};
use toml::{Spanned, Value};

use super::glob::Glob;
use super::naming::check_input_name;
use super::place::{Condition, Place, Template};
use super::settings::NEEDS_MODEL;
use base::{text, toml_file};
use model::FIRST_INPUT;

/// The manifest has refused unknown keys at this level already.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct File {
    pub emits: Option<String>,
    pub expected_format: Option<String>,
    /// What every checkout of the suite holds, so that one can be recognized.
    pub landmark: Option<Glob>,
    pub cases: Cases,
    /// Once the file is parsed, there is at least one.
    #[serde(default, deserialize_with = "in_written_order")]
    pub inputs: IndexMap<String, Many<Place>>,
    #[serde(default)]
    pub bases: BTreeMap<String, Template>,
    pub model: Option<String>,
    /// Where the suite is kept, and the commit that the preset was written for.
    #[serde(rename = "repository")]
    _repository: Option<String>,
    #[serde(rename = "commit")]
    _commit: Option<String>,
    #[serde(default)]
    pub suites: BTreeMap<String, SuiteKeys>,
    #[serde(skip)]
    pub program: Option<Code>,
}

/// What one suite has in place of the preset's own keys.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct SuiteKeys {
    pub model: Option<String>,
    pub emits: Option<String>,
    pub expected_format: Option<String>,

    // The manifest reads these.
    #[serde(rename = "title")]
    _title: Option<IgnoredAny>,
    #[serde(rename = "syntax")]
    _syntax: Option<IgnoredAny>,
    #[serde(rename = "extension")]
    _extension: Option<IgnoredAny>,
    #[serde(rename = "compare")]
    _compare: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Cases {
    #[serde(alias = "files")]
    pub valid: Many<Glob>,
    pub invalid: Many<Glob>,
    pub except: Many<Glob>,
    pub only: Option<String>,
    pub each: Many<Template>,
    pub invalid_if: Many<Condition>,
    pub smoke_if: Many<Condition>,
    pub except_if: Many<Condition>,
    pub expected: Many<Place>,
    pub beside: Many<Glob>,
    pub file_name: Many<Template>,
    pub base: Many<Template>,
    pub suite: Many<Template>,
    pub name: Many<Template>,
    pub description: Many<Template>,
    pub tags: Many<Template>,
    pub reason: Many<Template>,
    pub spec: Many<Template>,
    pub criterion: Many<Template>,
    pub verdict_only: bool,
    pub round_trip: bool,
    pub read: Option<Reading>,
    jq: Option<Spanned<String>>,
}

/// How a file becomes a program's input.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Reading {
    Text,
    Bytes,
    Json,
    Yaml,
    Toml,
    Xml,
}

/// A jq program, and where it starts in the preset's file.
#[cfg_attr(not(feature = "jq"), allow(dead_code))]
pub(super) struct Code {
    pub text: String,
    pub line: usize,
    pub column: usize,
}

/// A string, or a list of strings.
pub(super) struct Many<T> {
    items: Vec<T>,
    /// Each item as the preset has it.
    pub written: Vec<String>,
}

impl File {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        let mut file: Self = toml_file::parse(bytes)?;
        let cases = &file.cases;
        ensure!(
            cases.valid.len() + cases.invalid.len() > 0,
            "[cases] needs `valid`, `invalid` or `files`, to say which files hold cases"
        );
        for (id, keys) in &file.suites {
            ensure!(
                keys.emits.is_none() || keys.model.is_some() && keys.model != file.model,
                "[suites.{id}] can have its own `emits` only with another `model`"
            );
        }
        if let Some(program) = &cases.jq {
            file.program = Some(Code::of(program, &text::decode(bytes)?));
            file.check_keys_beside_program()?;
            return Ok(file);
        }
        ensure!(cases.read.is_none(), "`read` needs a program under `jq`");
        ensure!(
            cases.expected.is_empty() || file.model.is_some(),
            NEEDS_MODEL
        );
        ensure!(
            cases.expected.iter().all(|place| !place.is_folder()),
            "`expected` must be a file or a part of one, not a folder"
        );
        for (position, (name, places)) in file.inputs.iter().enumerate() {
            check_input_name(name).context("[inputs]")?;
            ensure!(
                !["expected", "each", "except", "only"].contains(&name.as_str())
                    && !name.ends_with("-if"),
                "`{name}` stands under [inputs], but belongs under [cases]"
            );

            ensure!(
                !places.iter().any(Place::is_folder) || position > 0 && places.len() == 1,
                "[inputs] `{name}`: a folder cannot be the first input, or one of several choices"
            );
        }
        for name in file.bases.keys() {
            ensure!(
                file.inputs.contains_key(name),
                "[bases] has `{name}`, which [inputs] lacks"
            );
        }
        if file.inputs.is_empty() {
            let case_itself = if cases.each.is_empty() { "{path}" } else { "#" };
            let place = Many::of(vec![case_itself.to_owned()])?;
            file.inputs.insert(FIRST_INPUT.to_owned(), place);
        }
        Ok(file)
    }

    /// A key that the program's members stand in for would be ignored.
    fn check_keys_beside_program(&self) -> Result<()> {
        let cases = &self.cases;
        let lengths = [
            ("invalid", cases.invalid.len()),
            ("each", cases.each.len()),
            ("invalid-if", cases.invalid_if.len()),
            ("smoke-if", cases.smoke_if.len()),
            ("except-if", cases.except_if.len()),
            ("expected", cases.expected.len()),
            ("beside", cases.beside.len()),
            ("file-name", cases.file_name.len()),
            ("base", cases.base.len()),
            ("suite", cases.suite.len()),
            ("name", cases.name.len()),
            ("description", cases.description.len()),
            ("tags", cases.tags.len()),
            ("reason", cases.reason.len()),
            ("spec", cases.spec.len()),
            ("criterion", cases.criterion.len()),
            ("[inputs]", self.inputs.len()),
            ("[bases]", self.bases.len()),
        ];
        match lengths.iter().find(|(_, length)| *length > 0) {
            Some((key, _)) => {
                bail!("`{key}` cannot be used with `jq`; the program describes each case itself")
            }
            None => Ok(()),
        }
    }
}

impl Code {
    fn of(program: &Spanned<String>, file: &str) -> Self {
        let (before, rest) = file.split_at(program.span().start);
        let has_three = rest.starts_with("'''") || rest.starts_with("\"\"\"");
        let quotes = if has_three { 3 } else { 1 };
        let line = 1 + before.matches('\n').count();
        let start_of_line = before.rsplit('\n').next().unwrap_or_default();
        // TOML drops a line end that follows the quotation marks.
        let (line, column) = match rest[quotes..].starts_with(['\r', '\n']) {
            true => (line + 1, 1),
            false => (line, 1 + start_of_line.chars().count() + quotes),
        };
        Self {
            text: program.get_ref().replace("\r\n", "\n"),
            line,
            column,
        }
    }
}

#[cfg(feature = "jq")]
impl Reading {
    pub(super) fn named(name: &str) -> Result<Self> {
        Ok(Self::deserialize(de::value::StrDeserializer::<
            de::value::Error,
        >::new(name))?)
    }
}

impl<T: TryFrom<String, Error = anyhow::Error>> Many<T> {
    fn of(written: Vec<String>) -> Result<Self> {
        let items = written.iter().cloned().map(T::try_from);
        let items = items.collect::<Result<_>>()?;
        Ok(Self { items, written })
    }
}

impl Cases {
    pub(super) fn excepts(&self, path: &str) -> bool {
        self.except.iter().any(|glob| glob.matches(path))
    }
}

impl<T> Default for Many<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            written: Vec::new(),
        }
    }
}

impl<T> Deref for Many<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<'de, T: TryFrom<String, Error = anyhow::Error>> Deserialize<'de> for Many<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let values = match Value::deserialize(deserializer)? {
            Value::Array(values) if !values.is_empty() => values,
            value => vec![value],
        };
        let items = values.into_iter().map(|value| match value {
            Value::String(text) => Ok(text),
            _ => Err(de::Error::custom(
                "expected a string, or a list of one or more strings",
            )),
        });
        Self::of(items.collect::<Result<_, _>>()?).map_err(de::Error::custom)
    }
}

/// A TOML table comes sorted by key, but the first input that is written is the main one.
fn in_written_order<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<IndexMap<String, Many<Place>>, D::Error> {
    let mut inputs = IndexMap::<String, Spanned<Many<Place>>>::deserialize(deserializer)?;
    inputs.sort_by_cached_key(|_, places| places.span().start);
    Ok(inputs
        .into_iter()
        .map(|(name, places)| (name, places.into_inner()))
        .collect())
}
