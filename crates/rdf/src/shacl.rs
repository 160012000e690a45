//! What SHACL's test suite compares of a validation report, by its rule for "full compliance".

use anyhow::{Result, bail, ensure};
use foldhash::HashSet;
use model::{CANONICAL, Output};
use oxrdf::vocab::rdf;
use oxrdf::{BlankNode, GraphName, NamedNode, Quad, Term};

use super::{Data, Graph, form, formats};

const NAMESPACE: &str = "http://www.w3.org/ns/shacl#";

/// The properties by which a result points into the data or the shapes.
pub(crate) const POINTERS: [&str; 4] = ["focusNode", "value", "sourceShape", "sourceConstraint"];

/// These limit the copy of a report. A circular path would be copied without end, and one that
/// uses each of its parts twice would double at every level.
const MOST_COPIES_PER_STATEMENT: usize = 64;
const FREE_COPIES: usize = 100_000;

/// The local name of a term of SHACL.
pub(crate) fn local_name(iri: &NamedNode) -> Option<&str> {
    iri.as_str().strip_prefix(NAMESPACE)
}

/// The part of an engine's report that is compared with the canonical `expected` one.
pub(super) fn read_output(output: &Output, expected: Option<&[u8]>) -> Result<Data> {
    let found = match output.format {
        CANONICAL => form::read(&output.bytes)?,
        _ => formats::read_emitted(output, expected, |document| Ok(document.read()?))?,
    };
    let Data::Dataset(found) = found else {
        bail!("the result is that of a query, not a validation report");
    };
    let mut messages = None;
    if let Some(Data::Dataset(expected)) = expected.map(form::read).transpose()? {
        let is_message = |quad: &Quad| local_name(&quad.predicate) == Some("resultMessage");
        let statements = expected.into_iter().filter(is_message);
        messages = Some(statements.map(|quad| quad.object).collect());
    }
    reduce(&found, messages.as_ref()).map(Data::Dataset)
}

/// What counts of the reports among the quads. Of their messages, only the given ones count.
pub(super) fn reduce(quads: &[Quad], messages: Option<&HashSet<Term>>) -> Result<Vec<Quad>> {
    let graph = Graph::of(quads);
    let mut copy = Reduction::new(&graph, messages);
    copy.most_quads += MOST_COPIES_PER_STATEMENT * quads.len();
    // A report may be a detail of a result, or be among the data that was validated.
    let mut mentioned = HashSet::default();
    for quad in quads {
        if local_name(&quad.predicate).is_some_and(|it| it == "detail" || POINTERS.contains(&it)) {
            mentioned.insert(&quad.object);
        }
    }
    for node in graph.subjects().filter(|it| !mentioned.contains(it)) {
        let types = graph.objects(node, rdf::TYPE.as_str());
        if types.into_iter().any(|it| is(it, "ValidationReport")) {
            copy.add_report(node)?;
        }
    }
    ensure!(
        !copy.quads.is_empty(),
        "the result holds no sh:ValidationReport"
    );
    Ok(copy.quads)
}

/// What counts of one report in a graph that holds much else.
pub(crate) fn report_at(graph: &Graph, report: &Term) -> Result<Vec<Quad>> {
    let mut copy = Reduction::new(graph, None);
    copy.add_report(report)?;
    Ok(copy.quads)
}

/// A copy of reports, in which each report, result and path has new blank nodes of its own.
struct Reduction<'a> {
    graph: &'a Graph,
    /// `None` keeps them all.
    messages: Option<&'a HashSet<Term>>,
    quads: Vec<Quad>,
    most_quads: usize,
}

impl<'a> Reduction<'a> {
    fn new(graph: &'a Graph, messages: Option<&'a HashSet<Term>>) -> Self {
        Self {
            graph,
            messages,
            quads: Vec::new(),
            most_quads: FREE_COPIES,
        }
    }

    fn add_report(&mut self, report: &Term) -> Result<()> {
        let copy = BlankNode::default();
        for (property, value) in self.graph.about(report) {
            let value = match local_name(property) {
                Some("result") => self.add_result(value)?,
                Some("conforms") => value.clone(),
                _ if *property == rdf::TYPE && is(value, "ValidationReport") => value.clone(),
                _ => continue,
            };
            self.add(&copy, property, value)?;
        }
        Ok(())
    }

    fn add_result(&mut self, result: &Term) -> Result<Term> {
        let copy = BlankNode::default();
        for (property, value) in self.graph.about(result) {
            let value = match local_name(property) {
                Some("resultPath") => self.add_path(value)?,
                Some("resultSeverity" | "sourceConstraintComponent") => value.clone(),
                Some(name) if POINTERS.contains(&name) => value.clone(),
                Some("resultMessage") if self.messages.is_none_or(|it| it.contains(value)) => {
                    value.clone()
                }
                _ if *property == rdf::TYPE && is(value, "ValidationResult") => value.clone(),
                _ => continue,
            };
            self.add(&copy, property, value)?;
        }
        Ok(copy.into())
    }

    /// Engines differ in whether results share a path, and paths their parts. A copy is a tree.
    fn add_path(&mut self, path: &'a Term) -> Result<Term> {
        let mut uncopied = Vec::new();
        let copy_of = |term: &'a Term, uncopied: &mut Vec<_>| {
            if !term.is_blank_node() {
                return term.clone();
            }
            let copy = BlankNode::default();
            uncopied.push((term, copy.clone()));
            copy.into()
        };
        let whole = copy_of(path, &mut uncopied);
        while let Some((node, copy)) = uncopied.pop() {
            for (property, part) in self.graph.about(node) {
                self.add(&copy, property, copy_of(part, &mut uncopied))?;
            }
        }
        Ok(whole)
    }

    fn add(&mut self, subject: &BlankNode, property: &NamedNode, value: Term) -> Result<()> {
        ensure!(
            self.quads.len() < self.most_quads,
            "a sh:resultPath has a cycle, or the report repeats its parts too often"
        );
        let (subject, property) = (subject.clone(), property.clone());
        self.quads
            .push(Quad::new(subject, property, value, GraphName::DefaultGraph));
        Ok(())
    }
}

fn is(term: &Term, name: &str) -> bool {
    matches!(term, Term::NamedNode(iri) if local_name(iri) == Some(name))
}
