//! JSON, and streams of it. Numbers keep their spelling, and strings their lone surrogates.

use std::collections::hash_map::Entry;
use std::fmt;

use anyhow::{Context, Result, ensure};
use serde::de::{Deserializer, Visitor};
use serde_json::value::RawValue;

use super::check_depth;
use crate::preset::jq::meter;
use crate::preset::jq::value::{Ambiguous, Members, Shared, Text, Value};
use crate::preset::json::{line_of, members, repeated_key};

/// Each key by its spelling, since the cases of a file have the same few.
type Keys<'a> = foldhash::HashMap<&'a str, Text>;

pub(super) fn parse(file: &str) -> Result<Vec<Value>> {
    let (mut values, mut keys) = (Vec::new(), Keys::default());
    for json in serde_json::Deserializer::from_str(file).into_iter::<&RawValue>() {
        values.push(value(
            file,
            json.context("it is not JSON")?.get(),
            0,
            &mut keys,
        )?);
    }
    Ok(values)
}

/// `json` is a slice of `file`, and is known to be well-formed.
fn value<'a>(file: &str, json: &'a str, depth: usize, keys: &mut Keys<'a>) -> Result<Value> {
    check_depth(depth).with_context(|| line_of(file, json))?;
    meter::spend(json.len() / 16);
    Ok(match json.as_bytes()[0] {
        b'n' => Value::Null,
        b't' => true.into(),
        b'f' => false.into(),
        b'"' => Value::Text(string(json)?),
        b'[' => {
            let items: Vec<&RawValue> = serde_json::from_str(json)?;
            let items = items
                .iter()
                .map(|it| value(file, it.get(), depth + 1, keys));
            items.collect::<Result<_>>()?
        }
        b'{' => {
            let mut object = Members::default();
            for (key, member) in members(json)? {
                let member = value(file, member, depth + 1, keys)?;
                let name = match keys.entry(key) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(string(key)?),
                };
                if object.insert(name.clone(), member).is_some() {
                    // The line is found by a search from the start of the file.
                    meter::spend_on_bytes(file.len());
                    let error = repeated_key(file, key);
                    ensure!(depth > 0, error);
                    let (json, why) = (json.into(), error.to_string());
                    return Ok(Value::Ambiguous(Ambiguous { json, why }.into()));
                }
            }
            Value::Object(Shared::new(object))
        }
        _ => Value::number(json, json).context("a number is malformed")?,
    })
}

fn string(json: &str) -> Result<Text> {
    struct Bytes;

    impl Visitor<'_> for Bytes {
        type Value = Text;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Text, E> {
            Ok(Text::new(bytes.to_vec()))
        }
    }

    // Only when it is asked for bytes does serde_json let a lone surrogate through.
    Ok(serde_json::Deserializer::from_str(json).deserialize_bytes(Bytes)?)
}
