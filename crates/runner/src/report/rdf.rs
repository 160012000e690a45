//! What the EARL reports and the test manifest share: test IRIs, and writing Turtle.

use std::fmt::Display;
use std::io::Write;

use indexmap::{IndexMap, IndexSet};
use oxrdf::{BlankNode, Literal, NamedNode, NamedOrBlankNode, Term, Triple};
use oxttl::TurtleSerializer;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::record::{Row, Suite};

const PREFIXES: &[(&str, &str)] = &[
    ("cxtm", "urn:cxtm:terms:"),
    ("dct", "http://purl.org/dc/terms/"),
    ("doap", "http://usefulinc.com/ns/doap#"),
    ("earl", "http://www.w3.org/ns/earl#"),
    ("foaf", "http://xmlns.com/foaf/0.1/"),
    (
        "mf",
        "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#",
    ),
    ("rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"),
    ("rdfs", "http://www.w3.org/2000/01/rdf-schema#"),
    ("xsd", "http://www.w3.org/2001/XMLSchema#"),
];

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b'/');

/// Triples in the order in which they are to be written.
#[derive(Debug, Default)]
pub(super) struct Graph {
    /// By subject, so that each is written once.
    triples: IndexMap<NamedOrBlankNode, IndexSet<Triple>>,
    blank_nodes: usize,
}

impl Graph {
    /// A new blank node. Labels are counted, so that a record always gives the same bytes.
    pub(super) fn blank(&mut self, role: &str) -> NamedOrBlankNode {
        self.blank_nodes += 1;
        BlankNode::new_unchecked(format!("{role}{}", self.blank_nodes)).into()
    }

    pub(super) fn add(
        &mut self,
        subject: &NamedOrBlankNode,
        predicate: &str,
        object: impl Into<Term>,
    ) {
        let triples = self.triples.entry(subject.clone()).or_default();
        triples.insert(Triple::new(subject.clone(), term(predicate), object));
    }

    /// Adds a string, unless there is none or it is empty.
    pub(super) fn add_text(
        &mut self,
        subject: &NamedOrBlankNode,
        predicate: &str,
        text: Option<impl Display>,
    ) {
        if let Some(text) = text
            .map(|text| text.to_string())
            .filter(|text| !text.is_empty())
        {
            self.add(subject, predicate, Literal::from(text));
        }
    }

    /// Writes Turtle that declares those prefixes that it uses.
    pub(super) fn write(&self, out: &mut dyn Write) -> anyhow::Result<()> {
        let mut turtle = TurtleSerializer::new();
        for &(prefix, namespace) in PREFIXES {
            if self
                .triples
                .values()
                .flatten()
                .any(|triple| uses(triple, namespace))
            {
                turtle = turtle.with_prefix(prefix, namespace)?;
            }
        }
        let mut turtle = turtle.for_writer(out);
        for triple in self.triples.values().flatten() {
            turtle.serialize_triple(triple)?;
        }
        turtle.finish()?;
        Ok(())
    }
}

fn uses(triple: &Triple, namespace: &str) -> bool {
    triple.predicate.as_str().starts_with(namespace)
        || match &triple.object {
            Term::NamedNode(node) => node.as_str().starts_with(namespace),
            Term::Literal(literal) => literal.datatype().as_str().starts_with(namespace),
            _ => false,
        }
}

/// The IRI for one of our own prefixed names, such as `earl:passed`.
pub(super) fn term(name: &str) -> NamedNode {
    let expand = |&(prefix, namespace): &(&str, &str)| {
        Some([namespace, name.strip_prefix(prefix)?.strip_prefix(':')?].concat())
    };
    NamedNode::new_unchecked(
        PREFIXES
            .iter()
            .find_map(expand)
            .expect("the prefix is in the table"),
    )
}

/// The suite's base, if it has one that is an IRI.
pub(super) fn declared_base(suite: &Suite) -> Option<NamedNode> {
    let base = suite.base.as_deref()?;
    let separator = if base.ends_with(['/', '#', ':']) {
        ""
    } else {
        "/"
    };
    NamedNode::new([base, separator].concat()).ok()
}

/// The IRI of `path` in a suite. Without a base it is a placeholder, the same in every file.
pub(super) fn iri_in(suite: &Suite, path: &str) -> NamedNode {
    let escape = |text| utf8_percent_encode(text, ESCAPED_IN_PATH);
    let base = declared_base(suite).map_or_else(
        || format!("urn:cxtm:suite:{}/", escape(&suite.id)),
        NamedNode::into_string,
    );
    NamedNode::new_unchecked(format!("{base}{}", escape(path)))
}

/// The case's path below its suite's folder: `in/x.ctm`.
pub(super) fn path_of(row: &Row) -> &str {
    row.id.split_once('/').map_or(&row.id, |(_, path)| path)
}

pub(super) fn manifest_iri(suite: &Suite) -> NamedNode {
    iri_in(suite, "manifest.ttl")
}

/// A criterion is an IRI, or else a name below the suite's base.
pub(super) fn criterion_iri(suite: &Suite, criterion: &str) -> NamedNode {
    let below_base = |_| {
        let joined = format!("{}{criterion}", iri_in(suite, "").as_str());
        NamedNode::new(joined).unwrap_or_else(|_| iri_in(suite, criterion))
    };
    NamedNode::new(criterion).unwrap_or_else(below_base)
}

/// The IRI of the test that a case belongs to: its criterion, or else the case itself.
fn test_iri(suite: &Suite, row: &Row) -> NamedNode {
    match &row.criterion {
        Some(criterion) => criterion_iri(suite, criterion),
        None => iri_in(suite, path_of(row)),
    }
}

/// Rows gathered by their test.
pub(super) fn tests<'a>(
    rows: impl IntoIterator<Item = (&'a Suite, &'a Row)>,
) -> IndexMap<NamedNode, Vec<&'a Row>> {
    let mut tests = IndexMap::<_, Vec<_>>::new();
    for (suite, row) in rows {
        tests.entry(test_iri(suite, row)).or_default().push(row);
    }
    tests
}
