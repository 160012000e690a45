//! Which part of a result is compared, and how.

use std::collections::BTreeMap;

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::explain::brief;
use super::from_toml::TomlVersion;
use super::number::Number;
use super::packed::{Map, Packer, Value};
use super::pointer::{Paths, Pointer, Step};
use super::tagged::{Method, Tagged};
use super::{Incomparable, fit};

/// What a manifest or a case's row says about comparing results. The default compares everything.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Options {
    pub part: String,
    pub unordered: Vec<String>,
    pub sets: Vec<String>,
    pub keep_order: Vec<String>,
    pub any_case: Vec<String>,
    pub numbers: Numbers,
    pub ignore: Vec<String>,
    pub extra_members: Vec<String>,
    pub normalize: bool,
    pub tagged: BTreeMap<String, Method>,
    pub tag_members: Option<[String; 2]>,
    /// What engines must write, if the suite tests that.
    pub output: Option<TomlVersion>,
}

/// When two plain numbers are equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Numbers {
    #[default]
    Decimal,
    Float64,
}

/// The [`Options`], checked. Every pointer starts at the whole result, which `""` and `/` stand for.
#[derive(Clone, Debug, Default)]
pub(super) struct Projection {
    part: Pointer,
    unordered: Vec<Pointer>,
    sets: Vec<Pointer>,
    keep_order: Vec<Pointer>,
    any_case: Vec<Pointer>,
    numbers: Numbers,
    ignore: Vec<Pointer>,
    extra_members: Vec<Pointer>,
    normalize: bool,
    tagged: Tagged,
}

impl Projection {
    pub(super) fn new(options: Options) -> Result<Self, Incomparable> {
        let part = Pointer::parse(&options.part)?;
        let ignore = part.related(&options.ignore, "ignored member", Pointer::parse_deep)?;
        // Ignoring every member of everything would make all results equal.
        if let Some(all) = ignore
            .iter()
            .find(|pointer| !pointer.0.iter().any(|step| matches!(step, Step::Name(_))))
        {
            return Err(Incomparable(format!(
                "`ignore` must name a member, as /data/*/id does, and {all} names none"
            )));
        }
        Ok(Self {
            unordered: part.related(&options.unordered, "unordered list", Pointer::parse)?,
            sets: part.related(&options.sets, "set", Pointer::parse)?,
            extra_members: part.related(
                &options.extra_members,
                "map with extra members",
                Pointer::parse,
            )?,
            keep_order: part.related(&options.keep_order, "ordered list", Pointer::parse_deep)?,
            any_case: part.related(&options.any_case, "string in any case", Pointer::parse_deep)?,
            numbers: options.numbers,
            ignore,
            part,
            normalize: options.normalize,
            tagged: Tagged::new(options.tagged, options.tag_members),
        })
    }

    /// What is compared of a value. Expected results and outputs both go through this.
    pub(super) fn apply<'v>(&self, mut value: Value<'v>) -> Result<Value<'v>, Incomparable> {
        if self.normalize {
            value = normalized(value)?;
        }
        value = self
            .tagged
            .apply(without(value, &Paths::of(&self.ignore))?)?;
        value = in_lower_case(value, &Paths::of(&self.any_case))?;
        if self.numbers == Numbers::Float64 {
            value = rounded(value)?;
        }
        let [bags, sets, lists] =
            [&self.unordered, &self.sets, &self.keep_order].map(|it| Paths::of(it));
        self.keep(with_bags(value, &bags, &sets, &lists)?, 0)
    }

    /// Drops the members of `found` that `expected` lacks, where extra ones are allowed. Both are
    /// what [`Self::apply`] gave.
    pub(super) fn fit<'v>(
        &self,
        found: Value<'v>,
        expected: &Value<'_>,
    ) -> Result<Value<'v>, Incomparable> {
        let moved = self.after_keeping(expected);
        let fitted = fit::fit(found, expected, &Paths::of(&moved.extra_members))?;
        let (sets, lists) = (Paths::of(&moved.sets), Paths::of(&moved.keep_order));
        with_bags(fitted, &Paths::of(&[]), &sets, &lists)
    }

    pub(super) fn allows_extra_members(&self) -> bool {
        !self.extra_members.is_empty()
    }

    /// Whether `value` could be what [`Self::apply`] gave.
    pub(super) fn has_been_applied(&self, value: &Value<'_>) -> bool {
        self.after_keeping(value)
            .apply(value.view())
            .is_ok_and(|again| again == *value)
    }

    /// The pointers as they lead into `kept`: the one item that a part keeps of a list is at index 0.
    fn after_keeping(&self, kept: &Value<'_>) -> Self {
        let mut moved = self.clone();
        for (depth, step) in self.part.0.iter().enumerate() {
            if matches!(step, Step::Name(_)) && starts_with_list(kept, depth) {
                let lists = [
                    &mut moved.unordered,
                    &mut moved.sets,
                    &mut moved.keep_order,
                    &mut moved.any_case,
                    &mut moved.extra_members,
                ];
                let pointers = lists.into_iter().flatten().chain([&mut moved.part]);
                let steps = pointers.filter_map(|pointer| pointer.0.get_mut(depth));
                steps
                    .filter(|it| *it == step)
                    .for_each(|it| *it = Step::name("0"));
            }
        }
        moved
    }

    /// Drops what is not on the way to the part. The part stays in its place, so that paths into
    /// the canonical form are paths into the result.
    fn keep<'v>(&self, value: Value<'v>, depth: usize) -> Result<Value<'v>, Incomparable> {
        let step = match self.part.0.get(depth) {
            None | Some(Step::Within) => return Ok(value),
            Some(step) => step,
        };
        let found = match (&value, step) {
            (Value::List(_) | Value::Bag(_) | Value::Map(_), Step::Each) => true,
            (Value::Map(map), Step::Name(key)) => map.get(key).is_some(),
            (Value::List(items), _) => (0..items.len()).any(|at| step.admits(&at.to_string())),
            _ => false,
        };
        // Were an absent part merely left out, a mistyped pointer would make all results equal.
        if !found {
            let place = Pointer(self.part.0[..depth].to_vec());
            let (part, found) = (&self.part, brief(&value));
            return Err(Incomparable(format!(
                "the result has no {part} to compare: {place} is {found}"
            )));
        }
        rebuild(value, |name, child| {
            let kept = step.admits(name).then(|| self.keep(child, depth + 1));
            kept.transpose()
        })
    }
}

/// Whether one comes to a list by going `depth` times to the first child.
fn starts_with_list(value: &Value<'_>, depth: usize) -> bool {
    let first = match value {
        _ if depth == 0 => return matches!(value, Value::List(_)),
        Value::List(items) | Value::Bag(items) => items.iter().next(),
        Value::Map(map) => map.entries().next().map(|(_, first)| first),
        _ => None,
    };
    first.is_some_and(|first| starts_with_list(&first, depth - 1))
}

/// The result of a request case, if there is a status; otherwise just `body`.
pub(super) fn with_status(
    body: Value<'_>,
    http_status: Option<u16>,
) -> Result<Value<'_>, Incomparable> {
    let Some(status) = http_status else {
        return Ok(body);
    };
    let status = status.to_string();
    let members = [
        ("body", body),
        ("status", Value::Number(Number::parse(&status)?)),
    ];
    Ok(Value::Map(Map::new(members)?))
}

/// Drops the members of maps at the ends of `paths`.
fn without<'v>(value: Value<'v>, paths: &Paths<'_>) -> Result<Value<'v>, Incomparable> {
    if paths.is_empty() {
        return Ok(value);
    }
    let is_map = matches!(value, Value::Map(_));
    rebuild(value, |name, child| match paths.below(name) {
        below if is_map && below.end_here() => Ok(None),
        below => without(child, &below).map(Some),
    })
}

/// Turns the lists at the ends of `bags` and `sets` into bags, except those at the ends of `lists`.
/// A set is a bag without repeats.
fn with_bags<'v>(
    value: Value<'v>,
    bags: &Paths<'_>,
    sets: &Paths<'_>,
    lists: &Paths<'_>,
) -> Result<Value<'v>, Incomparable> {
    if bags.is_empty() && sets.is_empty() {
        return Ok(value);
    }
    let value = rebuild(value, |name, child| {
        with_bags(
            child,
            &bags.below(name),
            &sets.below(name),
            &lists.below(name),
        )
        .map(Some)
    })?;
    Ok(match value {
        value if lists.end_here() => value,
        Value::List(items) | Value::Bag(items) if sets.end_here() => Value::set(&items),
        Value::List(items) if bags.end_here() => Value::bag(&items),
        other => other,
    })
}

/// Puts the strings at the ends of `paths` in lower case.
fn in_lower_case<'v>(value: Value<'v>, paths: &Paths<'_>) -> Result<Value<'v>, Incomparable> {
    match value {
        _ if paths.is_empty() => Ok(value),
        Value::String(text) if paths.end_here() => Ok(Value::String(text.to_lowercase().into())),
        _ => rebuild(value, |name, child| {
            in_lower_case(child, &paths.below(name)).map(Some)
        }),
    }
}

/// Replaces each number by the shortest decimal that reads as the same 64-bit float. A number that
/// is too large for one stays as it is, and so equals nothing but itself.
fn rounded(value: Value<'_>) -> Result<Value<'_>, Incomparable> {
    let Value::Number(number) = &value else {
        return rebuild(value, |_, child| rounded(child).map(Some));
    };
    match number.to_f64() {
        float if float.is_finite() => {
            Ok(Value::Number(Number::parse(&format!("{float:e}"))?).into_owned())
        }
        _ => Ok(value),
    }
}

fn normalized(value: Value<'_>) -> Result<Value<'_>, Incomparable> {
    Ok(
        match rebuild(value, |_, child| normalized(child).map(Some))? {
            Value::String(text) => Value::String(composed(&text).into()),
            Value::Map(map) => {
                let map = Map::new(map.entries().map(|(key, value)| (composed(key), value)));
                Value::Map(map.map_err(|error| Incomparable(format!("once normalised, {error}")))?)
            }
            other => other,
        },
    )
}

/// The text in Unicode form C.
fn composed(text: &str) -> String {
    match text.is_ascii() {
        true => text.to_owned(),
        false => text.nfc().collect(),
    }
}

/// Replaces or drops each child of `value`. `change` gets its key or index; in a bag, `*`.
pub(super) fn rebuild<'v>(
    value: Value<'v>,
    mut change: impl for<'c> FnMut(&str, Value<'c>) -> Result<Option<Value<'c>>, Incomparable>,
) -> Result<Value<'v>, Incomparable> {
    let mut kept = Packer::default();
    Ok(match value {
        Value::List(items) => {
            for (index, item) in items.iter().enumerate() {
                if let Some(item) = change(&index.to_string(), item)? {
                    kept.push(&item);
                }
            }
            Value::List(kept.into_items())
        }
        Value::Bag(items) => {
            for item in items.iter() {
                if let Some(item) = change("*", item)? {
                    kept.push(&item);
                }
            }
            drop(items);
            Value::bag(&kept.into_items())
        }
        Value::Map(map) => {
            for (key, value) in map.entries() {
                if let Some(value) = change(key, value)? {
                    kept.push_member(key, &value);
                }
            }
            Value::Map(kept.into_map()?)
        }
        scalar => scalar,
    })
}
