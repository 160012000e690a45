//! A dataset or a query's result in memory, and the way from there to the canonical form.

use std::num::NonZeroU32;

use anyhow::Result;
use canon::rdf::{self, Canonical, Direction};
use indexmap::IndexSet;
use oxrdf::{
    BaseDirection, BlankNode, GraphName, GraphNameRef, NamedNode, NamedOrBlankNode, Quad, Term,
    TermRef, TripleRef,
};

use super::options::Options;
use super::{numbers, result_set};
use model::CannotTell;

pub enum Data {
    Dataset(Vec<Quad>),
    Solutions {
        /// The names in the head, in any order. `None` if the document has no head.
        variables: Option<Vec<String>>,
        /// In the order in which they were given.
        rows: Vec<Solution>,
    },
    Boolean(bool),
}

/// The bound variables, sorted by name.
pub type Solution = Vec<(String, Term)>;

/// The term that a solution has for a variable.
pub(crate) fn bound<'a>(solution: &'a Solution, name: &str) -> Option<&'a Term> {
    let at = solution.binary_search_by_key(&name, |(name, _)| name);
    Some(&solution[at.ok()?].1)
}

impl Data {
    pub fn canonicalize(self, options: &Options) -> Result<Canonical> {
        match self {
            Self::Boolean(answer) => Ok(Canonical::boolean(answer)),
            Self::Dataset(quads) => {
                let mut dataset = rdf::Dataset::new();
                for quad in quads {
                    insert(&mut dataset, quad, options);
                }
                within_limit(dataset.canonicalize())
            }
            Self::Solutions {
                variables,
                mut rows,
            } => {
                for (_, term) in rows
                    .iter_mut()
                    .flatten()
                    .filter(|_| options.numbers_by_value)
                {
                    numbers::normalize(term);
                }
                let mut solutions = match &variables {
                    Some(names) => rdf::Solutions::with_head(names.iter().map(String::as_str)),
                    None => rdf::Solutions::new(),
                };
                let mut rank = 0;
                for (at, row) in rows.iter().enumerate() {
                    if options.ordered && !(at > 0 && options.is_tie(&rows[at - 1], row)) {
                        rank += 1;
                    }
                    let bindings = row
                        .iter()
                        .map(|(name, it)| (name.as_str(), term(it.as_ref())));
                    solutions.push(&Vec::from_iter(bindings), NonZeroU32::new(rank));
                }
                within_limit(solutions.canonicalize())
            }
        }
    }

    /// The query's result that a graph describes in the result-set vocabulary, or else the same data.
    pub(crate) fn or_result_set(self) -> Result<Self> {
        let described = match &self {
            Self::Dataset(quads) => result_set::read(quads)?,
            _ => None,
        };
        Ok(described.unwrap_or(self))
    }
}

pub(super) fn insert(dataset: &mut rdf::Dataset, mut quad: Quad, options: &Options) {
    if options.numbers_by_value {
        numbers::normalize(&mut quad.object);
    }
    let graph = match quad.graph_name.as_ref() {
        GraphNameRef::NamedNode(node) => Some(rdf::Term::Iri(node.as_str())),
        GraphNameRef::BlankNode(node) => Some(rdf::Term::Blank(node.as_str())),
        GraphNameRef::DefaultGraph => None,
    };
    dataset.insert(&triple(quad.as_ref().into()), graph.as_ref());
}

pub(super) fn within_limit(canonical: Result<Canonical, rdf::Error>) -> Result<Canonical> {
    Ok(canonical.map_err(|error| CannotTell(error.to_string()))?)
}

/// The quads of one of several files, which share no blank node. Its default graph becomes `graph`.
pub(super) fn apart(mut quads: Vec<Quad>, file: usize, graph: Option<&NamedNode>) -> Vec<Quad> {
    // The new labels can be written in any syntax, which not all those of a store can.
    let mut numbers = IndexSet::new();
    let mut rename = |node: &mut BlankNode| {
        let (number, _) = numbers.insert_full(node.clone());
        *node = BlankNode::new_unchecked(format!("b{file}-{number}"))
    };
    for quad in &mut quads {
        match (&mut quad.graph_name, graph) {
            (GraphName::BlankNode(node), _) => rename(node),
            (name @ GraphName::DefaultGraph, Some(graph)) => *name = graph.clone().into(),
            _ => {}
        }
        let (mut subject, mut object) = (&mut quad.subject, &mut quad.object);
        loop {
            if let NamedOrBlankNode::BlankNode(node) = subject {
                rename(node);
            }
            match object {
                Term::Triple(inner) => (subject, object) = (&mut inner.subject, &mut inner.object),
                Term::BlankNode(node) => break rename(node),
                _ => break,
            }
        }
    }
    quads
}

fn triple(triple: TripleRef<'_>) -> [rdf::Term<'_>; 3] {
    [
        triple.subject.into(),
        triple.predicate.into(),
        triple.object,
    ]
    .map(term)
}

fn term(term: TermRef<'_>) -> rdf::Term<'_> {
    match term {
        TermRef::NamedNode(node) => rdf::Term::Iri(node.as_str()),
        TermRef::BlankNode(node) => rdf::Term::Blank(node.as_str()),
        TermRef::Triple(inner) => rdf::Term::Triple(Box::new(triple(inner.as_ref()))),
        TermRef::Literal(literal) => match literal.language() {
            None => rdf::Term::Literal(literal.value(), literal.datatype().as_str()),
            Some(language) => {
                let direction = literal.direction().map(|direction| match direction {
                    BaseDirection::Ltr => Direction::Ltr,
                    BaseDirection::Rtl => Direction::Rtl,
                });
                rdf::Term::LanguageString(literal.value(), language, direction)
            }
        },
    }
}
