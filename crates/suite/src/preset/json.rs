//! The parts of a JSON file, each with its original bytes.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use indexmap::IndexMap;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use base::{json_pointer, text};

/// A value, which is split into its items or members when the first of them is asked for.
pub(super) struct Json {
    file: Rc<str>,
    range: Range<usize>,
    children: OnceCell<Result<Rc<Children>, Box<str>>>,
}

/// By key, or by index.
type Children = IndexMap<String, Json>;

/// A shorter value is split anew each time, since its parts would take many times its own size.
const SHORTEST_KEPT: usize = 512;

impl Json {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        let file = Rc::from(text::decode(bytes)?);
        let top: &RawValue = serde_json::from_str(&file).context("it is not JSON")?;
        Ok(Self::of(&file, top.get()))
    }

    /// The value as it is written.
    pub(super) fn text(&self) -> &str {
        &self.file[self.range.clone()]
    }

    pub(super) fn line(&self) -> String {
        line_of(&self.file, self.text())
    }

    pub(super) fn get(&self, steps: &[String]) -> Result<Option<Self>> {
        let Some((step, rest)) = steps.split_first() else {
            return Ok(Some(Self::of(&self.file, self.text())));
        };
        let children = self.children()?;
        children.get(step).map_or(Ok(None), |child| child.get(rest))
    }

    /// The steps to each value that a pointer matches, in which `*` is every item or member.
    /// `dead_ends` gains the steps to each object that lacks the member which comes next.
    pub(super) fn each(
        &self,
        pattern: &[String],
        dead_ends: &mut Vec<Vec<String>>,
    ) -> Result<Vec<Vec<String>>> {
        let mut found = vec![Vec::new()];
        for step in pattern {
            for steps in std::mem::take(&mut found) {
                let (is_object, children) = self.children_at(&steps)?;
                if step != "*" && is_object && !children.contains_key(step) {
                    dead_ends.push(steps.clone());
                }
                for key in children.keys().filter(|key| step == "*" || *key == step) {
                    found.push([&steps[..], std::slice::from_ref(key)].concat());
                }
            }
        }
        Ok(found)
    }

    /// Whether the value that these steps are known to lead to is an object, and its children.
    fn children_at(&self, steps: &[String]) -> Result<(bool, Rc<Children>)> {
        let children = self.children()?;
        match steps.split_first() {
            Some((step, rest)) => children[step].children_at(rest),
            None => Ok((self.text().starts_with('{'), children)),
        }
    }

    fn of(file: &Rc<str>, part: &str) -> Self {
        let start = offset_of(file, part);
        Self {
            file: Rc::clone(file),
            range: start..start + part.len(),
            children: OnceCell::new(),
        }
    }

    fn children(&self) -> Result<Rc<Children>> {
        if self.range.len() < SHORTEST_KEPT {
            return self.split().map(Rc::new);
        }
        let split = || {
            self.split()
                .map(Rc::new)
                .map_err(|error| format!("{error:#}").into())
        };
        let children = self.children.get_or_init(split).clone();
        children.map_err(|cause| anyhow!("{cause}"))
    }

    fn split(&self) -> Result<Children> {
        let (file, json, mut children) = (&self.file, self.text(), IndexMap::new());
        if json.starts_with('[') {
            for item in serde_json::from_str::<Vec<&RawValue>>(json)? {
                children.insert(children.len().to_string(), Self::of(file, item.get()));
            }
        } else if json.starts_with('{') {
            for (key, value) in members(json)? {
                let lone = || format!("{}: a key has a lone surrogate", line_of(file, key));
                let name = serde_json::from_str(key).ok().with_context(lone)?;
                if children.insert(name, Self::of(file, value)).is_some() {
                    return Err(repeated_key(file, key));
                }
            }
        }
        Ok(children)
    }
}

/// Each key and value of an object, as slices of its text.
pub(super) fn members(object: &str) -> Result<Vec<(&str, &str)>> {
    struct Members;

    impl<'de> Visitor<'de> for Members {
        type Value = Vec<(&'de str, &'de str)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let mut members = Vec::new();
            while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
                members.push((key.get(), value.get()));
            }
            Ok(members)
        }
    }

    Ok(serde_json::Deserializer::from_str(object).deserialize_map(Members)?)
}

/// Letting one of two members with the same key win could lose a case.
pub(super) fn repeated_key(file: &str, key: &str) -> anyhow::Error {
    let (line, key) = (line_of(file, key), text::clipped(key, 80));
    anyhow!("{line}: an object has the key {key} twice")
}

/// The line on which a slice of a file starts, for a message.
pub(super) fn line_of(file: &str, part: &str) -> String {
    let before = &file.as_bytes()[..offset_of(file, part)];
    format!("line {}", 1 + memchr::memchr_iter(b'\n', before).count())
}

fn offset_of(file: &str, part: &str) -> usize {
    part.as_ptr().addr() - file.as_ptr().addr()
}

/// Follows a JSON pointer from `start`. The step `..` goes up.
pub(super) fn steps(start: &[String], pointer: &str) -> Vec<String> {
    let mut steps = start.to_vec();
    for step in pointer.split('/').skip(1) {
        match step {
            ".." => drop(steps.pop()),
            _ => steps.push(json_pointer::unescape(step)),
        }
    }
    steps
}

pub(super) fn pointer(steps: &[String]) -> String {
    let escaped = steps.iter().map(|step| json_pointer::escape(step));
    escaped.flat_map(|step| ["/".to_owned(), step]).collect()
}
