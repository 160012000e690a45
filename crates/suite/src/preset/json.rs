//! The parts of a JSON file, each with its original bytes.

use std::cell::OnceCell;
use std::fmt;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use indexmap::IndexMap;
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use base::json_pointer;
use base::text::without_bom;

/// A value, which is split into its items or members when the first of them is asked for.
pub(super) struct Json {
    pub bytes: Arc<[u8]>,
    children: OnceCell<Result<Children, String>>,
}

/// By key, or by index.
#[derive(Default)]
struct Children(IndexMap<String, Json>);

impl Json {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        let bytes = without_bom(bytes);
        Ok(Self::of(serde_json::from_slice(bytes)?))
    }

    pub(super) fn get(&self, steps: &[String]) -> Result<Option<&Self>> {
        let mut value = self;
        for step in steps {
            match value.children()?.get(step) {
                Some(child) => value = child,
                None => return Ok(None),
            }
        }
        Ok(Some(value))
    }

    /// The steps to each value that a pointer matches, in which `*` is every item or member.
    /// `dead_ends` gains the steps to each object that lacks the member which comes next.
    pub(super) fn each(
        &self,
        pattern: &[String],
        dead_ends: &mut Vec<Vec<String>>,
    ) -> Result<Vec<Vec<String>>> {
        let mut found = vec![(Vec::new(), self)];
        for step in pattern {
            for (steps, value) in std::mem::take(&mut found) {
                if step != "*"
                    && value.bytes.starts_with(b"{")
                    && !value.children()?.contains_key(step)
                {
                    dead_ends.push(steps.clone());
                }
                let children = value.children()?.iter();
                for (key, child) in children.filter(|(key, _)| step == "*" || *key == step) {
                    found.push(([&steps[..], std::slice::from_ref(key)].concat(), child));
                }
            }
        }
        Ok(found.into_iter().map(|(steps, _)| steps).collect())
    }

    fn of(raw: &RawValue) -> Self {
        Self {
            bytes: raw.get().as_bytes().into(),
            children: OnceCell::new(),
        }
    }

    fn children(&self) -> Result<&IndexMap<String, Self>> {
        let children = self.children.get_or_init(|| match self.bytes.first() {
            Some(b'[' | b'{') => serde_json::from_slice(&self.bytes).map_err(|error| {
                // The position would be within this part, and not within the file.
                let text = error.to_string();
                text.rsplit_once(" at line ")
                    .map_or(&*text, |it| it.0)
                    .to_owned()
            }),
            _ => Ok(Children::default()),
        });
        children
            .as_ref()
            .map(|it| &it.0)
            .map_err(|cause| anyhow!("{cause}"))
    }
}

impl<'de> Deserialize<'de> for Children {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Children {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            self.0.insert(self.0.len().to_string(), Json::of(item));
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = members.next_entry::<String, _>()? {
            // Letting one of the two win could lose a case.
            if self.0.insert(key.clone(), Json::of(value)).is_some() {
                return Err(de::Error::custom(format!(
                    "an object has the key `{key}` twice"
                )));
            }
        }
        Ok(self)
    }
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
