//! Values such as JSON holds: from JSON to canonical bytes, and why two differ.

mod explain;
mod fit;
mod json;
mod pointer;
mod projection;
mod tagged;
#[cfg(test)]
mod tests;
mod xml;

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, ensure};
use canon::value::Value;

pub use explain::{differences, explain};
pub use json::read_json;
pub use projection::{Options, Projection, with_status};
pub use xml::{read_xml, unescape};

use crate::{CANONICAL, Comparison, Explanation, Format, JSON, Model, Output, Question, Response};

pub struct Values;

impl Model for Values {
    fn name(&self) -> &'static str {
        "value"
    }

    fn formats(&self) -> &'static [Format] {
        &[Format {
            name: JSON,
            help: "A JSON value, which the kit canonicalizes",
            is_dump: false,
            syntaxes: &[JSON],
            advice_if_unstable: None,
        }]
    }

    fn check_comparison(&self, comparison: &Comparison) -> Option<Result<()>> {
        Some(projection(comparison).map(drop))
    }

    fn accept(&self, output: Output, _base: &str) -> Response {
        match output.format {
            CANONICAL | JSON => Response::Accepted(output),
            other => Response::nonsense(format!(
                "the engine emits {other}, but this suite compares values; say that it emits json"
            )),
        }
    }

    fn canonicalize<'a>(
        &self,
        output: &'a Output,
        comparison: &Comparison,
        expected: Option<&[u8]>,
    ) -> Result<Cow<'a, [u8]>> {
        let projection = projection(comparison)?;
        let mut value = projection.apply(read_output(output)?)?;
        if let Some(expected) = expected
            .filter(|_| projection.allows_extra_members())
            .and_then(read_xml)
            && let Some(expected) = result_in(&expected, output.http_status.is_some())
        {
            value = projection.fit(value, expected)?;
        }
        let xml = with_status(value, output.http_status)?.to_xml()?;
        Ok(xml.into_bytes().into())
    }

    fn check_canonical(&self, bytes: &[u8]) -> Result<()> {
        read_xml(bytes)
            .map(drop)
            .context("not the canonical form of a value")
    }

    fn check_baseline(
        &self,
        bytes: &[u8],
        comparison: &Comparison,
        is_request: bool,
    ) -> Result<()> {
        let value = read_xml(bytes).context("not the canonical form of a value")?;
        let result = result_in(&value, is_request);
        let result =
            result.context("not an answer to a request, which has a `status` and a `body`")?;
        ensure!(
            projection(comparison)?.has_been_applied(result),
            "not written with the `[compare]` options of its case, such as `part` and `unordered`; write it again"
        );
        Ok(())
    }

    fn explain(&self, expected: &[u8], found: &[u8], _input: &[u8]) -> Option<Explanation> {
        let lines = explain(expected, found)?;
        Some(Explanation {
            summary: lines.first()?.clone(),
            detail: lines.join("\n"),
        })
    }

    fn syntaxes(&self) -> Vec<&'static str> {
        vec![JSON]
    }

    fn answer(&self, question: &Question<'_>, _base: &str, _format: &str) -> Response {
        match read_json(question.content, question.name).map(|value| value.to_xml()) {
            Ok(Ok(canonical)) => Response::Accepted(Output::canonical(canonical.into_bytes())),
            Ok(Err(error)) => Response::crashed(format!("gave up: {error}")),
            Err(error) => error.into(),
        }
    }

    fn wiring_mistake(
        &self,
        output: &Output,
        _expected: &str,
    ) -> Option<(&'static str, &'static str)> {
        let text = encoding_rs::UTF_8.decode_with_bom_removal(&output.bytes).0;
        let is_json = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
        match (output.format, is_json) {
            (JSON, false) => Some((
                "the output is not JSON",
                "Give the result, and nothing else, as the output; log to standard error.",
            )),
            (CANONICAL, true) => Some((
                "the output is JSON, not its canonical form",
                "Say --emits json or emits = \"json\".",
            )),
            _ => None,
        }
    }
}

fn projection(comparison: &Comparison) -> Result<Projection> {
    Ok(Projection::new(comparison.options()?)?)
}

/// The value that an engine gave.
fn read_output(output: &Output) -> Result<Value> {
    let json = || read_json(&output.bytes, "output");
    match (output.format, output.http_status) {
        (JSON, Some(_)) if output.bytes.trim_ascii().is_empty() => Ok(Value::Null),
        (JSON, _) => json().map_err(|error| anyhow!("the result cannot be read as JSON: {error}")),
        _ => read_xml(&output.bytes).with_context(|| {
            let hint = if json().is_ok() {
                "; it is JSON, so give `--emits json`"
            } else {
                ""
            };
            format!("the result is not the canonical form of a value{hint}")
        }),
    }
}

/// The part of a canonical value that the comparison is about: for a request, the answer's body.
fn result_in(value: &Value, is_request: bool) -> Option<&Value> {
    match value {
        Value::Map(answer) if is_request => answer.get("status").and(answer.get("body")),
        _ => Some(value).filter(|_| !is_request),
    }
}

/// Why a result cannot be compared, or a comparison cannot be made as written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Incomparable(String);

impl From<canon::value::Error> for Incomparable {
    fn from(error: canon::value::Error) -> Self {
        Self(error.to_string())
    }
}
