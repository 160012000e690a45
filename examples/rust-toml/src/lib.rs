//! Stands for a crate of yours: it reads TOML, and gives the JSON that toml-test expects.

use serde_json::json;
use toml::Value;
use toml::value::Datetime;

pub fn decode(document: &[u8]) -> Result<String, toml::de::Error> {
    let table = toml::from_slice(document)?;
    Ok(tagged(Value::Table(table)).to_string())
}

/// Each scalar is a text with the name of its type.
fn tagged(value: Value) -> serde_json::Value {
    let (kind, text) = match value {
        Value::Table(table) => {
            return table
                .into_iter()
                .map(|(key, it)| (key, tagged(it)))
                .collect();
        }
        Value::Array(items) => return items.into_iter().map(tagged).collect(),
        Value::String(text) => ("string", text),
        Value::Integer(number) => ("integer", number.to_string()),
        Value::Float(number) => ("float", number.to_string().to_lowercase()),
        Value::Boolean(truth) => ("bool", truth.to_string()),
        Value::Datetime(moment) => (kind_of(&moment), moment.to_string()),
    };
    json!({"type": kind, "value": text})
}

fn kind_of(moment: &Datetime) -> &'static str {
    match (moment.date, moment.time, moment.offset) {
        (None, ..) => "time-local",
        (_, None, _) => "date-local",
        (.., None) => "datetime-local",
        _ => "datetime",
    }
}
