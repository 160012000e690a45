//! The readers of each syntax. All XML goes through `base::xml`, and every statement through a
//! [`Sink`], which holds it to the limits.

mod json_ld;
mod json_ld_growth;
mod json_ld_places;
mod json_ld_repairs;
pub(super) mod lines;
mod plain_line;
mod rdf_xml;
mod results;
mod results_json;
mod results_tsv;
mod results_xml;
mod terms;
mod turtle;
mod turtle_tokens;

use base::fault::{Position, Result, Source};
use base::limits::Budget;
use base::xml::{self, Cursor, Dialect};
use oxrdf::{GraphName, NamedOrBlankNode, Quad, Term};

use self::terms::Base;
use super::data::Data;
use super::guards::check_triple_depth;
use super::syntax::Syntax;

/// A statement with no more text than this is an ordinary one, and does not count as growth.
const ORDINARY_STATEMENT: usize = 256;

/// Gives `take` each statement of a document whose syntax holds graphs.
pub(super) fn each_quad(
    syntax: Syntax,
    source: Source<'_>,
    base: Option<&str>,
    budget: &Budget,
    take: &mut dyn FnMut(Quad),
) -> Result<()> {
    if matches!(syntax, Syntax::NTriples | Syntax::NQuads) {
        return lines::read(syntax, source, take);
    }
    let (base, sink) = (Base::new(base)?, Sink { budget, take });
    match syntax {
        Syntax::RdfXml => rdf_xml::read(source, base, sink),
        Syntax::JsonLd => json_ld::read(source, &base, sink),
        _ => turtle::read(source, base, syntax == Syntax::TriG, sink),
    }
}

/// The result in a document whose syntax holds no graphs.
pub(super) fn result(syntax: Syntax, source: Source<'_>, budget: &Budget) -> Result<Data> {
    match syntax {
        Syntax::ResultsXml => results_xml::read(source, budget),
        Syntax::ResultsJson => results_json::read(source),
        _ => results_tsv::read(source, budget),
    }
}

/// The syntax that the root element of an XML document declares, if it is one of ours.
pub(super) fn syntax_of_root(source: Source<'_>, budget: &Budget) -> Option<Syntax> {
    let mut syntax = None;
    let look = |cursor: &mut Cursor<'_>| {
        if rdf_xml::is_at_root(cursor) {
            syntax = Some(Syntax::RdfXml);
        } else if results_xml::is_at_root(cursor) {
            syntax = Some(Syntax::ResultsXml);
        }
        Ok(())
    };
    // The rest is left unread, which the XML reader takes for a fault.
    let _ = xml::read(source, Dialect::PLAIN, budget, look);
    syntax
}

struct Sink<'a> {
    budget: &'a Budget,
    take: &'a mut dyn FnMut(Quad),
}

impl Sink<'_> {
    fn add(&mut self, quad: Quad, at: Position) -> Result<()> {
        self.account(&quad, at)?;
        (self.take)(quad);
        Ok(())
    }

    /// A long term may be written once and stand in any number of statements.
    fn account(&self, quad: &Quad, at: Position) -> Result<()> {
        let mut size = size_of_node(&quad.subject) + quad.predicate.as_str().len();
        size += match &quad.graph_name {
            GraphName::NamedNode(node) => node.as_str().len(),
            GraphName::BlankNode(node) => node.as_str().len(),
            GraphName::DefaultGraph => 0,
        };
        let (mut object, mut depth) = (&quad.object, 0);
        size += loop {
            match object {
                Term::NamedNode(node) => break node.as_str().len(),
                Term::BlankNode(node) => break node.as_str().len(),
                Term::Literal(literal) => {
                    let kind = literal.language().unwrap_or(literal.datatype().as_str());
                    break literal.value().len() + kind.len();
                }
                Term::Triple(inner) => {
                    size += size_of_node(&inner.subject) + inner.predicate.as_str().len();
                    (object, depth) = (&inner.object, depth + 1);
                }
            }
        };
        check_triple_depth(depth, at)?;
        let excess = size.saturating_sub(ORDINARY_STATEMENT);
        self.budget.spend(excess, "repeated terms grow", at)
    }
}

fn size_of_node(node: &NamedOrBlankNode) -> usize {
    match node {
        NamedOrBlankNode::NamedNode(node) => node.as_str().len(),
        NamedOrBlankNode::BlankNode(node) => node.as_str().len(),
    }
}
