//! HTML as a sequence of tokens, so that how a tag or a character is spelled makes no difference.

mod explain;
mod form;
#[cfg(test)]
mod tests;
mod tokens;

use anyhow::{Context, Result};

use self::tokens::Token;
use crate::{
    CANONICAL, Canonical, Comparison, Content, Explanation, Form, FormText, Format, LISTED, Model,
    Output, Profile, Question, Reader, Response, Source,
};

pub struct Html;

const HTML: &str = "html";

const DOCUMENT: Content = Content {
    noun: "page of HTML",
    openings: &[form::OPENING],
};

const PROFILE: Profile = Profile {
    contents: &[DOCUMENT],
    ..Profile::new(
        HTML,
        &[Format::new(HTML, "HTML, compared as tokens", &[HTML])],
    )
};

impl Model for Html {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn canonicalize<'a>(
        &self,
        output: &'a Output,
        _: &Comparison,
        _: Option<&[u8]>,
    ) -> Result<Canonical<'a>> {
        let tokens = match output.format {
            HTML => tokens::read(&output.bytes, "output")?,
            _ => form::read(&output.bytes).context(
                "the result is not the canonical form of HTML; if it is HTML, give `--emits html`",
            )?,
        };
        Ok(Canonical::new(form::write(&tokens)))
    }

    fn check_canonical(&self, bytes: &[u8], _: Option<&Comparison>) -> Result<()> {
        form::read(bytes).context("not the canonical form of HTML")?;
        Ok(())
    }

    fn explain(&self, expected: &[u8], found: &[u8], _input: &[u8]) -> Option<Explanation> {
        explain::differences(&form::read(expected)?, &form::read(found)?, LISTED)
    }

    fn reader(&self) -> Option<&dyn Reader> {
        Some(self)
    }
}

/// This serves `canon` and `diff`. HTML is what engines write, so the reference engine takes no case.
impl Reader for Html {
    fn syntaxes(&self) -> Vec<&'static str> {
        Vec::new()
    }

    fn answer(&self, _: &Question<'_>, _base: &str, _format: &str) -> Response {
        Response::Unsupported {
            message: String::new(),
        }
    }

    fn content(&self, syntax: &str) -> Option<&'static Content> {
        matches!(syntax, HTML | "htm").then_some(&DOCUMENT)
    }

    fn read(&self, source: Source<'_>) -> Result<Form> {
        let tokens = match source.syntax {
            CANONICAL => read_form(&source.bytes, source.name)?,
            _ => tokens::read(&source.bytes, source.name)?,
        };
        let text = FormText::Whole(form::write(&tokens));
        Ok(Form::new(source.name, text))
    }

    fn compare(&self, forms: [&Form; 2], limit: usize) -> Result<Option<Explanation>> {
        let [expected, found] = forms.map(|form| read_form(&form.bytes(), &form.name));
        Ok(explain::differences(&expected?, &found?, limit))
    }
}

fn read_form(bytes: &[u8], name: &str) -> Result<Vec<Token>> {
    form::read(bytes).with_context(|| format!("{name} is not the canonical form of HTML"))
}
