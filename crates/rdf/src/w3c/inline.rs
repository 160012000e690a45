//! Taking apart a manifest that also holds a test's data, shapes and expected report, as SHACL's do.

use std::fmt::Write;
use std::sync::Arc;

use anyhow::Result;
use foldhash::HashSet;
use indexmap::IndexSet;
use oxrdf::vocab::rdf;
use oxrdf::{NamedNode, Term};

use super::addresses::Addresses;
use super::manifest_file::{ManifestFile, read_graph};
use super::{MF, mf};
use crate::prefixes::Prefixes;
use crate::{Document, Graph, Syntax, shacl};

impl ManifestFile {
    /// The report at a node, in N-Triples.
    pub(super) fn report(&self, node: &Term) -> Result<String> {
        let mut text = Text::new(&self.addresses);
        for quad in shacl::report_at(&self.graph, node)? {
            text.add(&quad.subject.into(), &quad.predicate, &quad.object);
        }
        Ok(text.lines)
    }

    /// All that the file says besides being a manifest, in Turtle.
    pub(super) fn without_tests(&self) -> Arc<[u8]> {
        let write = || without_tests(&self.graph, &self.prefixes, &self.addresses);
        Arc::clone(self.as_input.get_or_init(write))
    }
}

/// The same for another file, which may describe tests without listing any. `None` if it says
/// nothing of tests, or cannot be read. `addresses` are those that the expected report has.
pub(super) fn other_without_tests(
    path: &str,
    bytes: &[u8],
    addresses: &Addresses,
) -> Option<Arc<[u8]>> {
    let graph = read_graph(path, bytes, addresses.reading).ok()?;
    let mut statements = graph.subjects().flat_map(|it| graph.about(it));
    if !statements.any(|(property, _)| is_of_manifests(property)) {
        return None;
    }
    Some(without_tests(
        &graph,
        &Prefixes::declared_in(&[bytes]),
        addresses,
    ))
}

fn without_tests(graph: &Graph, prefixes: &Prefixes, addresses: &Addresses) -> Arc<[u8]> {
    let mut hidden = nodes_of_tests(graph);
    let mut statements = Vec::new();
    let mut hidden_values = Vec::new();
    for subject in graph.subjects() {
        for (property, value) in graph.about(subject) {
            let is_type = *property == rdf::TYPE
                && matches!(value, Term::NamedNode(class) if is_of_manifests(class));
            if !hidden.contains(subject) && !is_of_manifests(property) && !is_type {
                statements.push((subject, property, value));
            } else if !is_pointer(property) {
                hidden_values.push(value);
            }
        }
    }
    // The blank nodes of tests, such as lists, actions and paths, are left out too. Those that
    // the data also leads to stay, as a path does that a shape shares with a result.
    let parts = blank_nodes_under(graph, hidden_values);
    let of_data = statements.iter().filter(|it| !parts.contains(it.0));
    let shared = blank_nodes_under(graph, of_data.map(|it| it.2).collect());
    hidden.extend(parts.difference(&shared));

    let mut text = Text::new(addresses);
    // Some engines lend a file's prefixes to the queries in it, so they get those too.
    let is_turtle = |line: &String| {
        let document = Document::new("", line.as_str(), Syntax::Turtle, None);
        document.read().is_ok()
    };
    text.lines.extend(prefixes.declarations().filter(is_turtle));
    for (subject, property, value) in statements {
        if !hidden.contains(subject) {
            text.add(subject, property, value);
        }
    }
    Arc::from(text.lines.as_bytes())
}

/// The tests, whether or not they are listed, with their reports and the results in those.
fn nodes_of_tests(graph: &Graph) -> HashSet<&Term> {
    let result = mf("result");
    let is_test = |node: &&Term| !graph.objects(node, &result).is_empty();
    let mut unvisited = Vec::from_iter(graph.subjects().filter(is_test));
    let mut nodes = HashSet::default();
    while let Some(node) = unvisited.pop() {
        if !nodes.insert(node) {
            continue;
        }
        for (property, value) in graph.about(node) {
            let name = shacl::local_name(property);
            if property.as_str() == result || matches!(name, Some("result" | "detail")) {
                unvisited.push(value);
            }
        }
    }
    nodes
}

fn is_of_manifests(iri: &NamedNode) -> bool {
    iri.as_str().starts_with(MF)
}

fn is_pointer(property: &NamedNode) -> bool {
    shacl::local_name(property).is_some_and(|name| shacl::POINTERS.contains(&name))
}

/// The blank nodes among these terms, and those that they lead to other than by a result's pointers.
fn blank_nodes_under<'a>(graph: &'a Graph, mut unvisited: Vec<&'a Term>) -> HashSet<&'a Term> {
    let mut nodes = HashSet::default();
    while let Some(node) = unvisited.pop() {
        if node.is_blank_node() && nodes.insert(node) {
            let statements = graph.about(node).iter();
            unvisited.extend(statements.filter(|it| !is_pointer(&it.0)).map(|it| &it.1));
        }
    }
    nodes
}

/// N-Triples with public IRIs. Its labels are numbers, so that it is the same at every reading.
struct Text<'a> {
    addresses: &'a Addresses,
    labels: IndexSet<String>,
    lines: String,
}

impl<'a> Text<'a> {
    fn new(addresses: &'a Addresses) -> Self {
        Self {
            addresses,
            labels: IndexSet::new(),
            lines: String::new(),
        }
    }

    fn add(&mut self, subject: &Term, property: &NamedNode, value: &Term) {
        let triple = self.triple(subject, property, value);
        let _ = writeln!(self.lines, "{triple} .");
    }

    fn triple(&mut self, subject: &Term, property: &NamedNode, value: &Term) -> String {
        let property = self.iri(property.as_str());
        format!("{} {property} {}", self.term(subject), self.term(value))
    }

    fn term(&mut self, term: &Term) -> String {
        match term {
            Term::NamedNode(iri) => self.iri(iri.as_str()).to_string(),
            Term::BlankNode(node) => {
                format!("_:b{}", self.labels.insert_full(node.as_str().to_owned()).0)
            }
            Term::Literal(literal) if literal.language().is_some() => literal.to_string(),
            Term::Literal(literal) => {
                let datatype = self.iri(literal.datatype().as_str());
                oxrdf::Literal::new_typed_literal(literal.value(), datatype).to_string()
            }
            Term::Triple(inner) => {
                let subject = inner.subject.clone().into();
                let triple = self.triple(&subject, &inner.predicate, &inner.object);
                format!("<<( {triple} )>>")
            }
        }
    }

    fn iri(&self, iri: &str) -> NamedNode {
        NamedNode::new_unchecked(self.addresses.base(iri))
    }
}
