//! The model of request suites: the value of an HTTP answer is its status and its JSON body.

use anyhow::{Context, Result};

use super::kind::Kind;
use super::packed::Value;
use super::{
    PROFILE, Values, check_projected, explain, projected, read_output, read_xml, with_status,
};
use crate::{Canonical, Comparison, Explanation, JSON, LISTED, Model, Output, Profile};

/// A manifest calls this the model `value` too, with `input = "request"`.
pub struct HttpAnswers;

impl HttpAnswers {
    /// An answer as this model reads it: the status on a line of its own, and then the body.
    pub fn output(status: u16, body: &[u8]) -> Output {
        Output::new([format!("{status}\n").as_bytes(), body].concat(), JSON)
    }
}

impl Model for HttpAnswers {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn check_options(&self, comparison: &Comparison) -> Result<Option<&'static str>> {
        Values.check_options(comparison)
    }

    fn canonicalize<'a>(
        &self,
        output: &'a Output,
        comparison: &Comparison,
        expected: Option<&[u8]>,
    ) -> Result<Canonical<'a>> {
        // A preset may keep the expected value of a request case as plain JSON.
        let Some((status, body)) = split(&output.bytes) else {
            return Values.canonicalize(output, comparison, expected);
        };
        let body = match body.trim_ascii() {
            [] => Value::Null,
            _ => read_output(body, JSON)?,
        };
        let expected_body = || body_of(&read_xml(expected?)?).map(Value::into_owned);
        let body = projected(body, comparison, expected_body)?;
        let canonical = with_status(body, Some(status))?.to_xml()?;
        Ok(Canonical::new(canonical))
    }

    fn check_canonical(&self, bytes: &[u8], as_baseline: Option<&Comparison>) -> Result<()> {
        let answer = read_xml(bytes).context("not the canonical form of a value")?;
        let Some(comparison) = as_baseline else {
            return Ok(());
        };
        let body = body_of(&answer)
            .context("not an answer to a request, which has a `status` and a `body`")?;
        check_projected(&body, comparison)
    }

    fn explain(&self, expected: &[u8], found: &[u8], _input: &[u8]) -> Option<Explanation> {
        let (expected, found) = (read_xml(expected)?, read_xml(found)?);
        let mut differences = explain::differences(&expected, &found, LISTED);
        let status = |answer| status_and_body(answer).map(|(status, _)| status);
        if status(&expected) != status(&found) {
            differences.suspect(Kind::HttpStatus);
        }
        differences.finish()
    }
}

fn split(output: &[u8]) -> Option<(u16, &[u8])> {
    let (status, rest) = output.split_at_checked(3)?;
    let status = str::from_utf8(status).ok()?.parse().ok()?;
    Some((status, rest.strip_prefix(b"\n")?))
}

fn body_of<'v>(answer: &'v Value<'_>) -> Option<Value<'v>> {
    match answer {
        Value::Map(members) => members.get("status").and(members.get("body")),
        _ => None,
    }
}

/// The two members of a value that is just what [`with_status`] makes.
pub(super) fn status_and_body<'v>(answer: &'v Value<'_>) -> Option<(u16, Value<'v>)> {
    let Value::Map(members) = answer else {
        return None;
    };
    match (members.len(), members.get("status")?) {
        (2, Value::Number(status)) => Some((status.as_str().parse().ok()?, members.get("body")?)),
        _ => None,
    }
}
