//! Checks the `toml` crate against TOML 1.0. The variable `TOML_TEST` holds the absolute path of a
//! checkout of <https://github.com/toml-lang/toml-test>.

use cxtm::harness::{Check, Engine, Error, Failure, Input, Response};
use serde_json::json;
use toml::Value;
use toml::value::Datetime;

#[test]
fn only_the_known_failures_fail() -> Result<(), Error> {
    let root = std::env::var_os("TOML_TEST").expect("TOML_TEST must name a checkout of toml-test");
    let summary = Check::new()
        .preset("toml-1.0")
        .root(root)
        .known_failures("known-failures.toml")
        .run(&Toml)?;
    summary.assert_passed();
    println!("{summary}");
    Ok(())
}

struct Toml;

impl Engine for Toml {
    fn name(&self) -> &str {
        "toml"
    }

    fn read(&self, input: &Input<'_>) -> Result<Response, Failure> {
        Ok(match toml::from_slice(input.bytes()) {
            Ok(table) => Response::accepted(tagged(Value::Table(table)).to_string()),
            Err(error) => Response::rejected(error),
        })
    }
}

/// The JSON that toml-test expects, in which each scalar is a text with the name of its type.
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
