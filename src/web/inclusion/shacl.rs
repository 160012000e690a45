//! How a SHACL graph names another document: by an import, or in a query that it holds.

use std::sync::LazyLock;

use regex::Regex;

use super::{directives, first_link, words};
use model::outside::{Link, regex};
use model::{CANONICAL, Question, Response};

/// Prefixes can spell a property in many ways, so this searches the graph's canonical form.
pub(super) fn link(name: &str, content: &[u8]) -> Option<Link> {
    static IMPORT: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:owl#imports|shacl#shapesGraph|shacl#jsLibraryURL)\b"));
    // A query is put together from its text and from the prefixes that the graph declares for it.
    static QUERY: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            "shacl#(?:select|ask|construct|update|sparqlExpr|prefix|namespace)</iri><literal[^>]*>([^<]*)",
        )
    });
    let question = Question::new(&rdf::Rdf, "turtle", name, content);
    let Response::Accepted(graph) = question.reference_response(CANONICAL) else {
        return Some(Link::Obscure(
            "an error in its Turtle that may hide an import",
        ));
    };
    let graph = String::from_utf8_lossy(&graph.bytes);
    if let Some(property) = words(&IMPORT, &graph) {
        return Some(Link::Document(property));
    }
    for found in QUERY.captures_iter(&graph) {
        let Ok(query) = quick_xml::escape::unescape(&found[1]) else {
            return Some(Link::Obscure("a query that cannot be searched"));
        };
        if let Some(link) = first_link(query.as_bytes(), &[directives::in_sparql]) {
            return Some(link);
        }
    }
    None
}
