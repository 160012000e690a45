//! Which part of a result is compared, and how.

use canon::value::{Map, Value};
use unicode_normalization::UnicodeNormalization;

use super::explain::brief;
use super::pointer::{Pointer, Step};
use super::{Incomparable, read_json, read_xml};

/// What a manifest or a case's row says about comparing results. The default compares everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Projection {
    part: Pointer,
    unordered: Vec<Pointer>,
    normalize: bool,
}

impl Projection {
    /// Every pointer starts at the whole result, which `""` and `/` stand for.
    pub(crate) fn new(
        part: &str,
        unordered: &[impl AsRef<str>],
        normalize: bool,
    ) -> Result<Self, Incomparable> {
        let part = Pointer::parse(part)?;
        let unordered = unordered.iter().map(|text| Pointer::parse(text.as_ref()));
        let unordered = unordered.collect::<Result<Vec<_>, _>>()?;
        if let Some(stray) = unordered.iter().find(|pointer| !pointer.overlaps(&part)) {
            return Err(Incomparable(format!(
                "the unordered list {stray} lies outside the compared part {part}; both pointers start at the whole result"
            )));
        }
        Ok(Self {
            part,
            unordered,
            normalize,
        })
    }

    /// The canonical form of an engine's JSON. An HTTP answer is `{"status": …, "body": …}`.
    pub(crate) fn canonicalize_json(
        &self,
        json: &[u8],
        http_status: Option<u16>,
    ) -> Result<Vec<u8>, Incomparable> {
        let result = match http_status {
            Some(_) if json.trim_ascii().is_empty() => Value::Null,
            _ => read_json(json, "output").map_err(|error| {
                Incomparable(format!("the result cannot be read as JSON: {error}"))
            })?,
        };
        let value = with_status(self.apply(result)?, http_status)?;
        Ok(value.to_xml()?.into_bytes())
    }

    /// The same for an engine that writes the canonical form of its whole result itself.
    pub(crate) fn canonicalize_xml(&self, xml: &[u8]) -> Result<Vec<u8>, Incomparable> {
        let Some(result) = read_xml(xml) else {
            let hint = match read_json(xml, "output") {
                Ok(_) => "; it is JSON, so give `--emits json`",
                Err(_) => "",
            };
            return Err(Incomparable(format!(
                "the result is not the canonical form of a value{hint}"
            )));
        };
        Ok(self.apply(result)?.to_xml()?.into_bytes())
    }

    pub(crate) fn apply(&self, mut value: Value) -> Result<Value, Incomparable> {
        if self.normalize {
            value = normalized(value)?;
        }
        let unordered: Vec<_> = self.unordered.iter().map(|pointer| &*pointer.0).collect();
        self.keep(with_bags(value, &unordered)?, 0)
    }

    /// Whether `value` could be what [`Self::apply`] gave.
    pub(super) fn has_been_applied(&self, value: &Value) -> bool {
        // The one item that a part keeps of a list has moved to index 0.
        let (mut again, mut inner) = (self.clone(), Some(value));
        for (depth, step) in self.part.0.iter().enumerate() {
            if let (Some(Value::List(_)), Step::Name(_)) = (inner, step) {
                let pointers = again.unordered.iter_mut().chain([&mut again.part]);
                let steps = pointers.filter_map(|pointer| pointer.0.get_mut(depth));
                steps
                    .filter(|it| *it == step)
                    .for_each(|it| *it = Step::name("0"));
            }
            inner = match inner {
                Some(Value::List(items)) => items.first(),
                Some(Value::Bag(bag)) => bag.items().first(),
                Some(Value::Map(map)) => map.entries().first().map(|entry| &entry.1),
                _ => None,
            };
        }
        again
            .apply(value.clone())
            .is_ok_and(|again| again == *value)
    }

    /// Drops what is not on the way to the part. The part stays in its place, so that paths into
    /// the canonical form are paths into the result.
    fn keep(&self, value: Value, depth: usize) -> Result<Value, Incomparable> {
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

/// The result of a request case, if there is a status; otherwise just `body`.
pub(crate) fn with_status(body: Value, http_status: Option<u16>) -> Result<Value, Incomparable> {
    let Some(status) = http_status else {
        return Ok(body);
    };
    let status = canon::value::to_value(&status)?;
    let members = [("status".into(), status), ("body".into(), body)];
    Ok(Value::Map(Map::new(members)?))
}

/// Turns the lists at the ends of `paths` into bags.
fn with_bags(value: Value, paths: &[&[Step]]) -> Result<Value, Incomparable> {
    if paths.is_empty() {
        return Ok(value);
    }
    let value = rebuild(value, |name, child| {
        let onward = paths.iter().filter_map(|&path| match path {
            [Step::Within] => Some(path),
            [step, rest @ ..] if step.admits(name) => Some(rest),
            _ => None,
        });
        with_bags(child, &onward.collect::<Vec<_>>()).map(Some)
    })?;
    let here = paths.iter().any(|path| matches!(path, [] | [Step::Within]));
    Ok(match value {
        Value::List(items) if here => Value::Bag(items.into_iter().collect()),
        other => other,
    })
}

fn normalized(value: Value) -> Result<Value, Incomparable> {
    Ok(
        match rebuild(value, |_, child| normalized(child).map(Some))? {
            Value::String(text) => Value::String(text.nfc().collect()),
            Value::Map(map) => {
                let entries = map.into_entries().into_iter();
                let map = Map::new(entries.map(|(key, value)| (key.nfc().collect(), value)));
                Value::Map(map.map_err(|error| Incomparable(format!("once normalised, {error}")))?)
            }
            other => other,
        },
    )
}

/// Replaces or drops each child of `value`. `change` gets its key or index; in a bag, `*`.
fn rebuild(
    value: Value,
    mut change: impl FnMut(&str, Value) -> Result<Option<Value>, Incomparable>,
) -> Result<Value, Incomparable> {
    let mut kept = Vec::new();
    Ok(match value {
        Value::List(items) => {
            for (index, item) in items.into_iter().enumerate() {
                kept.extend(change(&index.to_string(), item)?);
            }
            Value::List(kept)
        }
        Value::Bag(bag) => {
            for item in bag.into_items() {
                kept.extend(change("*", item)?);
            }
            Value::Bag(kept.into_iter().collect())
        }
        Value::Map(map) => {
            let mut entries = Vec::new();
            for (key, value) in map.into_entries() {
                entries.extend(change(&key, value)?.map(|value| (key, value)));
            }
            Value::Map(Map::new(entries)?)
        }
        scalar => scalar,
    })
}
