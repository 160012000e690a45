//! Values such as JSON holds: from JSON to canonical bytes, and why two differ.

mod answers;
mod explain;
mod fit;
mod from_toml;
mod json;
mod kind;
mod number;
mod packed;
mod pointer;
mod projection;
mod tagged;
#[cfg(test)]
mod tests;
mod xml;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base::ReadError;

pub use answers::HttpAnswers;
use from_toml::{TomlVersion, read_toml};
use json::read_json;
use packed::Value;
use projection::{Options, Projection, with_status};
pub use xml::unescape;
use xml::{read_form, read_xml};

use crate::{
    CANONICAL, Canonical, Comparison, Content, Explanation, Form, FormText, Format, JSON, LISTED,
    Model, Output, Profile, Question, Reader, Response, Source,
};

/// The option of a single document that makes it the body of an HTTP answer with this status.
const HTTP_STATUS: &str = "http-status";

const TOML: &str = "toml";

pub struct Values;

const VALUE: Content = Content {
    noun: "value",
    openings: &["<value version="],
};

const PROFILE: Profile = Profile {
    contents: &[VALUE],
    ..Profile::new(
        "value",
        &[
            Format::new(JSON, "A JSON value, which the kit canonicalizes", &[JSON]),
            Format {
                // Even an empty output can be read as TOML, without being meant as such.
                looks_like: Some(r#"(?m)^[\w."-]+ = "#),
                ..Format::new(TOML, "TOML, for a suite that tests writing it", &[TOML])
            },
        ],
    )
};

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
        let toml_version = comparison.options::<Options>()?.output;
        // The suite's own results, which are read with nothing expected, may be in any format.
        if expected.is_some() {
            check_format(output.format, toml_version.is_some())?;
        }
        let value = read_emitted(output, toml_version)?;
        let value = projected(value, comparison, || read_xml(expected?))?;
        Ok(Canonical::new(value.to_xml()?))
    }

    fn check_canonical(&self, bytes: &[u8], as_baseline: Option<&Comparison>) -> Result<()> {
        let value = read_xml(bytes).context("not the canonical form of a value")?;
        as_baseline.map_or(Ok(()), |comparison| check_projected(&value, comparison))
    }

    /// Whatever can be read has a canonical form, so none is made.
    fn is_readable(&self, output: &Output) -> bool {
        read_emitted(output, None).is_ok()
    }

    fn explain(&self, expected: &[u8], found: &[u8], _input: &[u8]) -> Option<Explanation> {
        explain::differences(&read_xml(expected)?, &read_xml(found)?, LISTED).finish()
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
            Ok(Ok(canonical)) => Response::Accepted(Output::canonical(canonical)),
            Ok(Err(error)) => Response::crashed(format!("gave up: {error}")),
            Err(error) => error.into(),
        }
    }

    fn content(&self, syntax: &str) -> Option<&'static Content> {
        syntax.eq_ignore_ascii_case(JSON).then_some(&VALUE)
    }

    fn read(&self, source: Source<'_>) -> Result<Form> {
        let mut comparison = source.comparison.clone();
        let status = comparison.0.remove(HTTP_STATUS);
        let mut status: Option<u16> = status.map(toml::Value::try_into).transpose()?;
        let projection = projection(&comparison)?;
        let value = if source.syntax == CANONICAL {
            let mut value = read_form(&source.bytes, source.name)?;
            // The baseline of a request case keeps its own status.
            if let (Some(_), Some((own, body))) = (status, answers::status_and_body(&value)) {
                (status, value) = (Some(own), body.into_owned());
            }
            match projection.has_been_applied(&value) {
                true => value,
                false => projection.apply(value)?,
            }
        } else {
            projection
                .apply(read_json(&source.bytes, source.name)?)?
                .into_owned()
        };
        drop(source.bytes);
        let value = with_status(value, status)?;
        let text = FormText::Whole(value.to_xml()?);
        Ok(Form::new(source.name, text).keeping(value))
    }

    fn compare(&self, forms: [&Form; 2], limit: usize) -> Result<Option<Explanation>> {
        let [expected, found] = forms.map(|form| match form.kept::<Value<'static>>() {
            Some(value) => Ok(value.view()),
            None => read_form(&form.bytes(), &form.name),
        });
        Ok(explain::differences(&expected?, &found?, limit).finish())
    }
}

/// Reads the JSON document called `name` as a tree.
pub fn read_json_tree(bytes: &[u8], name: &str) -> Result<canon::value::Value, ReadError> {
    read_json(bytes, name).map(|value| value.to_tree())
}

fn projection(comparison: &Comparison) -> Result<Projection> {
    Ok(Projection::new(comparison.options()?)?)
}

/// What is compared of a value. The expected one is read only if the options need it.
fn projected<'v>(
    value: Value<'v>,
    comparison: &Comparison,
    expected: impl FnOnce() -> Option<Value<'static>>,
) -> Result<Value<'v>> {
    let projection = projection(comparison)?;
    let value = projection.apply(value)?;
    if projection.allows_extra_members()
        && let Some(expected) = expected()
    {
        return Ok(projection.fit(value, &expected)?);
    }
    Ok(value)
}

fn check_projected(baseline: &Value<'_>, comparison: &Comparison) -> Result<()> {
    ensure!(
        projection(comparison)?.has_been_applied(baseline),
        "not written with the `[compare]` options of its case, such as `part` and `unordered`; write it again"
    );
    Ok(())
}

/// A suite that tests writing TOML takes nothing else, and no other suite takes it. An engine could
/// otherwise pass either kind by copying its input.
fn check_format(format: &str, tests_writing_toml: bool) -> Result<()> {
    match (format == TOML, tests_writing_toml) {
        (false, true) => bail!("the suite needs TOML as the output, and the engine emits {format}"),
        (true, false) => {
            bail!("the engine emits toml, but the suite's `[compare]` does not set `output`")
        }
        _ => Ok(()),
    }
}

/// The value that an engine gave, in any format.
fn read_emitted(output: &Output, toml_version: Option<TomlVersion>) -> Result<Value<'_>> {
    match output.format {
        TOML => read_toml(&output.bytes, toml_version.unwrap_or(TomlVersion::V1_1))
            .map_err(|error| anyhow!("the result cannot be read as TOML: {error}")),
        format => read_output(&output.bytes, format),
    }
}

/// The same for JSON and the canonical form.
fn read_output<'v>(bytes: &'v [u8], format: &str) -> Result<Value<'v>> {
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
struct Incomparable(String);

impl From<canon::value::Error> for Incomparable {
    fn from(error: canon::value::Error) -> Self {
        Self(error.to_string())
    }
}
