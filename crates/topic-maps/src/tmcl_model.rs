//! The model of TMCL suites: a map holds its own schema, and only the verdict on it is compared.

use super::syntax::{Parsed, Syntax};
use super::tmcl::{self, Verdict};
use super::{notation, reference};
use model::{Canonical, Comparison, Model, Notation, Output, Profile, Question, Reader, Response};

const TMCL: &str = "tmcl";

/// The model of suites that ask whether a map is valid against its schema.
pub struct Tmcl;

const PROFILE: Profile = Profile {
    has_results: false,
    verdict_checks: &[("violation", "a violation"), ("schema", "a bad schema")],
    default_syntax: Some(TMCL),
    ..Profile::new(TMCL, &[])
};

impl Model for Tmcl {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn canonicalize<'a>(
        &self,
        _: &'a Output,
        _: &Comparison,
        _: Option<&[u8]>,
    ) -> anyhow::Result<Canonical<'a>> {
        Ok(Canonical::new(Vec::new()))
    }

    fn check_canonical(&self, _: &[u8], _: Option<&Comparison>) -> anyhow::Result<()> {
        Ok(())
    }

    fn reader(&self) -> Option<&dyn Reader> {
        Some(self)
    }
}

impl Reader for Tmcl {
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
