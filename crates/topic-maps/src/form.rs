//! Maps for `canon` and `diff`, whose canonical forms are never held as text unless they came so.

use std::io::{self, Write};

use anyhow::{Context, Result};
use canon::Locator;
use model::{Explanation, Form, FormText, Source, Stream};
use serde::Deserialize;
use typed_arena::Arena;

use crate::explain;
use crate::syntax::cxtm::{self, document::Document};
use crate::syntax::{Diagnostic, Parsed, ReadError, Reader, Reason, Syntax};

/// What `canon` may ask for. A suite has no options.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Options {
    canonical_dates: bool,
}

pub(crate) struct Map {
    pub parsed: Parsed,
    pub canonical_dates: bool,
}

impl Stream for Map {
    fn write_to(&self, out: &mut dyn Write) -> io::Result<Vec<String>> {
        let mut canonical = self.parsed.map.canonicalize(&self.parsed.base);
        if self.canonical_dates {
            canonical = canonical.with_canonical_dates();
        }
        canonical.write_to(out)?;
        Ok(canonical.warnings())
    }
}

pub(crate) fn read(source: Source<'_>) -> Result<Form> {
    let Options { canonical_dates } = source.comparison.options()?;
    let syntax = Syntax::from_id(source.syntax).context("not a syntax of Topic Maps")?;
    let base = Locator::for_document(source.base).context("--base")?;
    let reader = Reader::new().lenient(source.lenient).limits(source.limits);
    let parsed = reader
        .named(source.name)
        .read(source.bytes, &base, syntax)?;
    Ok(Form {
        name: source.name.to_owned(),
        warnings: parsed.warnings.iter().map(ToString::to_string).collect(),
        included: parsed.included.clone(),
        kept: None,
        text: FormText::Streamed(Box::new(Map {
            parsed,
            canonical_dates,
        })),
    })
}

pub(crate) fn compare([expected, found]: [&Form; 2], limit: usize) -> Result<Option<Explanation>> {
    // An arena cannot be shared between threads, but each can be lent to one.
    let [first, second] = &mut [Arena::new(), Arena::new()];
    let (expected, found) = rayon::join(
        move || document(expected, first),
        move || document(found, second),
    );
    Ok(explain::differences(&expected?, &found?, limit))
}

fn document<'a>(form: &'a Form, store: &'a mut Arena<u8>) -> Result<Document<'a>> {
    let bytes = match &form.text {
        FormText::Streamed(map) => return Ok(Document::of(&**map, store)?),
        FormText::Whole(bytes) => bytes,
    };
    let text = str::from_utf8(bytes).map_err(|error| {
        let diagnostic = Diagnostic::new(&form.name, "the bytes are not UTF-8")
            .at(&String::from_utf8_lossy(bytes), error.valid_up_to());
        ReadError::rejected(Reason::Encoding, diagnostic)
    })?;
    Ok(cxtm::parse(text, &form.name)?)
}
