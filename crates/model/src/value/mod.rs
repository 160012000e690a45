//! Values such as JSON holds: from JSON to canonical bytes, and why two differ.

mod answers;
mod explain;
mod fit;
mod json;
mod pointer;
mod projection;
mod tagged;
#[cfg(test)]
mod tests;
mod xml;

use anyhow::{Context, Result, anyhow, ensure};
use canon::value::Value;

pub use answers::HttpAnswers;
pub use explain::{differences, explain};
pub use json::read_json;
pub use projection::{Options, Projection, with_status};
pub use xml::{read_xml, unescape};

use crate::{
    CANONICAL, Canonical, Comparison, Explanation, Format, JSON, Model, Output, Profile, Question,
    Reader, Response,
};

pub struct Values;

const PROFILE: Profile = Profile::new(
    "value",
    &[Format {
        name: JSON,
        help: "A JSON value, which the kit canonicalizes",
        is_dump: false,
        syntaxes: &[JSON],
        advice_if_unstable: None,
    }],
);

impl Model for Values {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn check_options(&self, comparison: &Comparison) -> Result<Option<&'static str>> {
        projection(comparison)?;
        Ok(None)
    }

    fn canonicalize<'a>(
        &self,
        output: &'a Output,
        comparison: &Comparison,
        expected: Option<&[u8]>,
    ) -> Result<Canonical<'a>> {
        let value = read_output(&output.bytes, output.format)?;
        let value = projected(value, comparison, || read_xml(expected?))?;
        Ok(Canonical::new(value.to_xml()?.into_bytes()))
    }

    fn check_canonical(&self, bytes: &[u8], as_baseline: Option<&Comparison>) -> Result<()> {
        let value = read_xml(bytes).context("not the canonical form of a value")?;
        as_baseline.map_or(Ok(()), |comparison| check_projected(&value, comparison))
    }

    fn explain(&self, expected: &[u8], found: &[u8], _input: &[u8]) -> Option<Explanation> {
        let lines = explain(expected, found)?;
        Some(Explanation {
            summary: lines.first()?.clone(),
            detail: lines.join("\n"),
        })
    }

    fn reader(&self) -> Option<&dyn Reader> {
        Some(self)
    }
}

impl Reader for Values {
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

/// What is compared of a value. The expected one is read only if the options need it.
fn projected(
    value: Value,
    comparison: &Comparison,
    expected: impl FnOnce() -> Option<Value>,
) -> Result<Value> {
    let projection = projection(comparison)?;
    let value = projection.apply(value)?;
    if projection.allows_extra_members()
        && let Some(expected) = expected()
    {
        return Ok(projection.fit(value, &expected)?);
    }
    Ok(value)
}

fn check_projected(baseline: &Value, comparison: &Comparison) -> Result<()> {
    ensure!(
        projection(comparison)?.has_been_applied(baseline),
        "not written with the `[compare]` options of its case, such as `part` and `unordered`; write it again"
    );
    Ok(())
}

/// The value that an engine gave.
fn read_output(bytes: &[u8], format: &str) -> Result<Value> {
    let json = || read_json(bytes, "output");
    match format {
        JSON => json().map_err(|error| anyhow!("the result cannot be read as JSON: {error}")),
        _ => read_xml(bytes).with_context(|| {
            let hint = if json().is_ok() {
                "; it is JSON, so give `--emits json`"
            } else {
                ""
            };
            format!("the result is not the canonical form of a value{hint}")
        }),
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
