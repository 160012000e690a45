//! The keys that a preset has beyond those of a manifest.

use std::collections::BTreeMap;
use std::ops::Deref;

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, de};
use toml::{Spanned, Value};

use super::glob::Glob;
use super::place::{Condition, Place, Template};
use base::toml_file;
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
    model: Option<String>,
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
}

/// A string, or a list of strings.
pub(super) struct Many<T>(Vec<T>);

impl File {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        let mut file: Self = toml_file::parse(bytes)?;
        let cases = &file.cases;
        ensure!(
            cases.valid.len() + cases.invalid.len() > 0,
            "[cases] needs `valid`, `invalid` or `files`, to say which files hold cases"
        );
        ensure!(
            cases.expected.is_empty() || file.model.is_some(),
            "`expected` needs a `model`: \"value\" compares JSON, and \"text\" anything else"
        );
        ensure!(
            cases.expected.iter().all(|place| !place.is_folder()),
            "`expected` must be a file or a part of one, not a folder"
        );
        for (position, (name, places)) in file.inputs.iter().enumerate() {
            let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
            ensure!(
                !name.is_empty() && name.chars().all(is_plain),
                "[inputs] `{name}` may hold only letters, digits, `-` and `_`"
            );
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
            let place = case_itself.to_owned().try_into()?;
            file.inputs
                .insert(FIRST_INPUT.to_owned(), Many(vec![place]));
        }
        Ok(file)
    }
}

impl Cases {
    pub(super) fn excepts(&self, path: &str) -> bool {
        self.except.iter().any(|glob| glob.matches(path))
    }
}

impl<T> Default for Many<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for Many<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: TryFrom<String, Error = anyhow::Error>> Deserialize<'de> for Many<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let values = match Value::deserialize(deserializer)? {
            Value::Array(values) if !values.is_empty() => values,
            value => vec![value],
        };
        let items = values.into_iter().map(|value| match value {
            Value::String(text) => T::try_from(text).map_err(de::Error::custom),
            _ => Err(de::Error::custom(
                "expected a string, or a list of one or more strings",
            )),
        });
        items.collect::<Result<_, _>>().map(Self)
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
