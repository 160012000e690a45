//! Taking apart a manifest that also holds a test's data, shapes and expected report, as SHACL's do.

use std::fmt::Write;
use std::sync::Arc;

use anyhow::Result;
use foldhash::HashSet;
use indexmap::IndexSet;
use oxrdf::vocab::rdf;
use oxrdf::{NamedNode, Term};

use super::manifest_file::ManifestFile;
use super::mf;
use crate::{Document, Graph, Syntax, shacl};

impl ManifestFile {
    /// The report at a node, in N-Triples.
    pub(super) fn report(&self, node: &Term) -> Result<String> {
        let mut text = Text::new(self);
        for quad in shacl::report_at(&self.graph, node)? {
            text.add(&quad.subject.into(), &quad.predicate, &quad.object);
        }
        Ok(text.lines)
    }

    /// All that the file says besides being a manifest, in Turtle.
    pub(super) fn without_tests(&self) -> Arc<[u8]> {
        let write = || Arc::from(self.write_without_tests().as_bytes());
        Arc::clone(self.as_input.get_or_init(write))
    }

    fn write_without_tests(&self) -> String {
        let (graph, namespace) = (&self.graph, mf(""));
        let is_of_manifests = |iri: &NamedNode| iri.as_str().starts_with(&namespace);
        let mut hidden = self.nodes_of_tests();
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
        // Lists, actions and paths go too, except for a path that a shape shares with a result.
        let parts = blank_nodes_under(graph, hidden_values);
        let of_data = statements.iter().filter(|it| !parts.contains(it.0));
        let shared = blank_nodes_under(graph, of_data.map(|it| it.2).collect());
        hidden.extend(parts.difference(&shared));

        let mut text = Text::new(self);
        // Some engines lend a file's prefixes to the queries in it, so they get those too.
        let is_turtle = |line: &String| {
            let document = Document::new("", line.as_str(), Syntax::Turtle, None);
            document.read().is_ok()
        };
        text.lines
            .extend(self.prefixes.declarations().filter(is_turtle));
        for (subject, property, value) in statements {
            if !hidden.contains(subject) {
                text.add(subject, property, value);
            }
        }
        text.lines
    }

    /// The tests, whether or not they are listed, with their reports and the results in those.
    fn nodes_of_tests(&self) -> HashSet<&Term> {
        let (graph, result) = (&self.graph, mf("result"));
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
    file: &'a ManifestFile,
    labels: IndexSet<String>,
    lines: String,
}

impl<'a> Text<'a> {
    fn new(file: &'a ManifestFile) -> Self {
        Self {
            file,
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
        NamedNode::new_unchecked(self.file.addresses.base(iri))
    }
}
