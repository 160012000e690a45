//! JSON-LD, which oxjsonld turns into quads. No context is ever fetched.

use std::sync::{Arc, OnceLock};

use base::fault::{Fault, Position, Result, Source};
use oxjsonld::{JsonLdParser, JsonLdSyntaxError};
use oxrdf::Quad;

use super::json_ld_repairs::Repairs;
use super::terms::Base;
use super::{Sink, json_ld_growth, json_ld_places};
use crate::guards::json_value;
use crate::syntax::bad_base;

/// For each level of JSON, oxjsonld takes as much stack as our readers take for several.
const LEVELS_FOR_JSON: u32 = 6 * canon::value::MAX_DEPTH as u32;

pub(super) fn read(source: Source<'_>, base: &Base, mut sink: Sink<'_>) -> Result<()> {
    let (budget, at) = (sink.budget, Position::default());
    let mut parser = JsonLdParser::new();
    if let Some(base) = base.as_str() {
        parser = (parser.with_base_iri(base)).map_err(|error| bad_base(base, error))?;
    }
    let document = json_value(source)?;
    let mut limits = budget.limits;
    limits.depth = limits.depth.saturating_add(LEVELS_FOR_JSON);
    limits.with_stack(|| {
        json_ld_growth::check(&document, base.as_str(), budget)?;
        let repairs = Repairs::of(&document, base.as_str())?;
        if repairs.has_odd_label {
            // This reading finds the errors, and the lenient one the quads.
            each_quad(parser.clone(), source, &mut |_| Ok(()))?;
            parser = parser.lenient();
        }
        each_quad(parser, source, &mut |quad| match repairs.keeps(&quad) {
            true => sink.add(quad, at),
            false => Ok(()),
        })
    })
}

fn each_quad(
    parser: JsonLdParser,
    source: Source<'_>,
    take: &mut dyn FnMut(Quad) -> Result<()>,
) -> Result<()> {
    let remote = Arc::new(OnceLock::new());
    let asked_for = Arc::clone(&remote);
    let quads = parser.clone().for_slice(source.text);
    let quads = quads.with_load_document_callback(move |iri, _| {
        asked_for.get_or_init(|| iri.to_owned());
        Err("no context is fetched".into())
    });
    for quad in quads {
        if let Some(iri) = remote.get() {
            let written = source.text.find(iri.as_str()).map(|it| source.at(it));
            let message = format!("the context <{iri}> is remote, and those are never fetched");
            let fault = written.unwrap_or_default().unreadable(message);
            return Err(fault.with_help("put the context itself in place of its address"));
        }
        take(quad.map_err(|error| located(&error, &parser, source))?)?;
    }
    Ok(())
}

fn located(error: &JsonLdSyntaxError, parser: &JsonLdParser, source: Source<'_>) -> Fault {
    let message = error.to_string();
    let has_error = |text: &str| {
        let mut errors = parser.clone().for_slice(text).filter_map(|quad| quad.err());
        errors.any(|it| it.to_string() == message)
    };
    let at = json_ld_places::find(source, has_error);
    at.unwrap_or_default().syntax(message)
}
