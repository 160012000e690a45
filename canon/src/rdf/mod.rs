//! The canonical form of RDF datasets and SPARQL results.
//!
//! Two datasets have the same bytes exactly if one is the other with its blank nodes renamed.
//!
//! ```
//! use canon::rdf::{Dataset, Term};
//!
//! let pair = |[a, b]: [&str; 2]| {
//!     let mut dataset = Dataset::new();
//!     dataset.insert(&[Term::Blank(a), Term::Iri("urn:knows"), Term::Blank(b)], None);
//!     dataset.canonicalize().map(|canonical| canonical.to_bytes())
//! };
//! assert_eq!(pair(["x", "y"])?, pair(["y", "z"])?);
//! assert_ne!(pair(["x", "y"])?, pair(["x", "x"])?);
//! # Ok::<(), canon::rdf::Error>(())
//! ```

mod labelling;
mod sorting;
mod table;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::num::NonZeroU32;

use self::table::{Shape, Table};

/// An RDF term. Nothing here checks that it is well-formed, or may stand where it does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Term<'a> {
    /// An IRI, which is compared code point by code point.
    Iri(&'a str),
    /// A blank node, by any label that tells it from the others.
    Blank(&'a str),
    /// A lexical form and the IRI of its datatype.
    Literal(&'a str, &'a str),
    /// A lexical form, a language tag in any letter case, and a base direction.
    LanguageString(&'a str, &'a str, Option<Direction>),
    /// A triple term of RDF 1.2.
    Triple(Box<[Term<'a>; 3]>),
}

/// The base direction of a language-tagged string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Left to right.
    Ltr,
    /// Right to left.
    Rtl,
}

/// Why there is no canonical form. It says nothing about whether two datasets are equal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The blank nodes are so alike that telling them apart takes more work than is allowed.
    #[error("the blank nodes are too alike to be labelled within the work limit")]
    WorkLimit,
    /// The rows hold more terms than can be numbered.
    #[error("there are more than 1,000,000,000 terms")]
    SizeLimit,
}

/// A set of quads.
#[derive(Debug, Default)]
pub struct Dataset(Table);

/// A bag of SPARQL solutions, whose blank nodes are renamed together.
#[derive(Debug, Default)]
pub struct Solutions(Table);

/// A dataset or a query result, ready to be written.
#[derive(Debug)]
pub struct Canonical(Form);

#[derive(Debug)]
enum Form {
    Rows(Box<table::Sorted>),
    Boolean(bool),
}

impl Dataset {
    /// An empty dataset.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a subject, a predicate and an object to a named graph, or else to the default graph.
    pub fn insert(&mut self, triple: &[Term<'_>; 3], graph: Option<&Term<'_>>) {
        self.0.start_row(None);
        (triple.iter().chain(graph)).for_each(|term| self.0.add_term(term));
        self.0.end_row();
    }

    /// Adds the quads of another dataset. Blank nodes with the same label are the same.
    pub fn append(&mut self, other: Self) {
        self.0.append(other.0);
    }

    /// Labels the blank nodes, and sorts.
    ///
    /// # Errors
    ///
    /// If the dataset is past a limit.
    pub fn canonicalize(self) -> Result<Canonical, Error> {
        Canonical::of(self.0, &Shape::DATASET)
    }
}

impl Solutions {
    /// No solutions, and no word on the variables in the head. They are written in version 1.
    pub fn new() -> Self {
        Self::default()
    }

    /// No solutions, under a head with these variables in any order. They are written in version 2.
    pub fn with_head<'a>(variables: impl IntoIterator<Item = &'a str>) -> Self {
        let mut table = Table::default();
        table.set_head(variables.into_iter().collect());
        Self(table)
    }

    /// Adds a solution: the names of its bound variables, without `?`, each with its term. Where
    /// order counts, `rank` is its place, which it shares with the solutions that it ties with.
    pub fn push(&mut self, bindings: &[(&str, Term<'_>)], rank: Option<NonZeroU32>) {
        let mut bindings = Vec::from_iter(bindings);
        bindings.sort_by_key(|(name, _)| name);
        self.0.start_row(rank);
        for (name, term) in bindings {
            self.0.add_binding(name, term);
        }
        self.0.end_row();
    }

    /// Labels the blank nodes, and sorts.
    ///
    /// # Errors
    ///
    /// If the solutions are past a limit.
    pub fn canonicalize(self) -> Result<Canonical, Error> {
        Canonical::of(self.0, &Shape::SOLUTIONS)
    }
}

impl Canonical {
    /// The result of an `ASK` query.
    pub fn boolean(answer: bool) -> Self {
        Self(Form::Boolean(answer))
    }

    /// Writes the XML.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn write_to(&self, mut out: impl Write) -> io::Result<()> {
        match &self.0 {
            Form::Rows(rows) => rows.write_to(&mut out),
            Form::Boolean(answer) => writeln!(out, "<boolean version=\"1\">{answer}</boolean>"),
        }
    }

    /// The XML, in memory.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_to(&mut bytes)
            .expect("writing to memory cannot fail");
        bytes
    }

    fn of(table: Table, shape: &'static Shape) -> Result<Self, Error> {
        Ok(Self(Form::Rows(Box::new(table.sort(shape)?))))
    }
}
