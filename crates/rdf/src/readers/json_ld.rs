//! JSON-LD, which oxjsonld turns into quads. No context is ever fetched.

use std::sync::LazyLock;
use std::sync::{Arc, OnceLock};

use base::fault::{Position, Result, Source};
use oxjsonld::JsonLdParser;
use oxrdf::{BlankNode, GraphName, Literal, NamedNode, NamedOrBlankNode, Quad, Term};
use regex::Regex;

use super::terms::Base;
use super::{Sink, json_ld_growth};
use crate::guards::json_value;
use crate::syntax::bad_base;

pub(super) fn read(source: Source<'_>, base: &Base, mut sink: Sink<'_>) -> Result<()> {
    let (budget, at) = (sink.budget, Position::default());
    let mut parser = JsonLdParser::new();
    if let Some(base) = base.as_str() {
        parser = (parser.with_base_iri(base)).map_err(|error| bad_base(base, error))?;
    }
    budget.limits.with_stack(|| {
        json_ld_growth::check(&json_value(source)?, base.as_str(), budget)?;
        if !has_odd_label(source.text) {
            return each_quad(parser, source, &mut |quad| sink.add(quad, at));
        }
        // JSON-LD allows any label, but oxjsonld drops a node whose label Turtle would not allow,
        // unless it is told to check nothing. So one reading finds the errors, and one the quads.
        each_quad(parser.clone(), source, &mut |_| Ok(()))?;
        each_quad(
            parser.lenient(),
            source,
            &mut |quad| match is_well_formed(&quad) {
                true => sink.add(quad, at),
                false => Ok(()),
            },
        )
    })
}

fn each_quad(
    parser: JsonLdParser,
    source: Source<'_>,
    take: &mut dyn FnMut(Quad) -> Result<()>,
) -> Result<()> {
    let remote = Arc::new(OnceLock::new());
    let asked_for = Arc::clone(&remote);
    let quads = parser.for_slice(source.text);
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
        take(quad.map_err(|error| Position::default().syntax(error.to_string()))?)?;
    }
    Ok(())
}

fn has_odd_label(text: &str) -> bool {
    static LABEL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""_:[^"]*""#).expect("the pattern is valid"));
    let mut strings = LABEL.find_iter(text).map(|it| it.as_str());
    strings.any(|it| BlankNode::new(&it[3..it.len() - 1]).is_err())
}

/// JSON-LD leaves out a statement with an ill-formed IRI or language tag.
fn is_well_formed(quad: &Quad) -> bool {
    let is_iri = |iri: &str| NamedNode::new(iri).is_ok();
    let has_bad_subject =
        matches!(&quad.subject, NamedOrBlankNode::NamedNode(it) if !is_iri(it.as_str()));
    let has_bad_graph =
        matches!(&quad.graph_name, GraphName::NamedNode(it) if !is_iri(it.as_str()));
    let has_good_object = match &quad.object {
        Term::NamedNode(node) => is_iri(node.as_str()),
        Term::Literal(literal) => match literal.language() {
            Some(language) => Literal::new_language_tagged_literal("", language).is_ok(),
            None => is_iri(literal.datatype().as_str()),
        },
        _ => true,
    };
    !has_bad_subject && !has_bad_graph && has_good_object && is_iri(quad.predicate.as_str())
}
