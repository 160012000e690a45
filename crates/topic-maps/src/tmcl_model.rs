//! The model of TMCL suites: a map holds its own schema, and only the verdict on it is compared.

use super::syntax::{Parsed, Syntax};
use super::tmcl::{self, Verdict};
use super::{notation, reference};
use model::{Model, Notation, Output, Question, Response};

const TMCL: &str = "tmcl";

/// The model of suites that ask whether a map is valid against its schema.
pub struct Tmcl;

impl Model for Tmcl {
    fn name(&self) -> &'static str {
        TMCL
    }

    fn has_baselines(&self) -> bool {
        false
    }

    fn verdict_checks(&self) -> &'static [(&'static str, &'static str)] {
        &[("violation", "a violation"), ("schema", "a bad schema")]
    }

    fn default_syntax(&self) -> Option<&'static str> {
        Some(TMCL)
    }

    fn accept(&self, _output: Output, _base: &str) -> Response {
        Response::Accepted(Output::canonical(Vec::new()))
    }

    fn check_canonical(&self, _bytes: &[u8]) -> anyhow::Result<()> {
        Ok(())
    }

    fn syntaxes(&self) -> Vec<&'static str> {
        vec![TMCL]
    }

    fn answer(&self, question: &Question<'_>, base: &str, _format: &str) -> Response {
        reference::answer(
            question,
            base,
            Syntax::from_path(question.name.as_ref()),
            validate,
        )
    }

    fn reaches_outside(&self, question: &Question<'_>) -> Option<String> {
        reference::reaches_outside(question, Syntax::from_path(question.name.as_ref())?)
    }

    fn notation(
        &self,
        syntax: Option<&str>,
        extension: &str,
        _text: &[u8],
    ) -> Option<(&'static str, &'static dyn Notation)> {
        let written_in = Syntax::from_id(extension).filter(|_| syntax == Some(TMCL))?;
        Some((TMCL, notation::of(written_in)))
    }
}

fn validate(parsed: &Parsed) -> Response {
    let validation = match tmcl::validate(&parsed.map, &parsed.base) {
        Ok(validation) => validation,
        Err(error) => return Response::crashed(format!("gave up: {error}")),
    };
    let first = validation.findings().first();
    let message = first.map(ToString::to_string).unwrap_or_default();
    match validation.verdict() {
        Verdict::Valid => Response::Accepted(Output::canonical(Vec::new())),
        Verdict::Invalid => Response::rejected("violation", message),
        Verdict::BadSchema => Response::rejected("schema", message),
    }
}
