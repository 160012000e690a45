//! Looking things up in a small graph, such as a manifest.

use anyhow::{Context, Result, ensure};
use foldhash::HashSet;
use indexmap::IndexMap;
use oxrdf::vocab::rdf;
use oxrdf::{NamedNode, Quad, Term};

/// The statements about each subject, in the order of the document, so that no result depends on
/// the labels that a parser makes up.
pub struct Graph(IndexMap<Term, Vec<(NamedNode, Term)>>);

impl Graph {
    pub fn of(quads: &[Quad]) -> Self {
        let (mut subjects, mut seen) = (IndexMap::<_, Vec<_>>::new(), HashSet::default());
        for quad in quads {
            // A statement that stands in several graphs is still one statement.
            if !seen.insert((&quad.subject, &quad.predicate, &quad.object)) {
                continue;
            }
            let statements = subjects.entry(quad.subject.clone().into()).or_default();
            statements.push((quad.predicate.clone(), quad.object.clone()));
        }
        Self(subjects)
    }

    pub fn subjects(&self) -> impl Iterator<Item = &Term> {
        self.0.keys()
    }

    pub fn about(&self, subject: &Term) -> &[(NamedNode, Term)] {
        self.0.get(subject).map_or(&[], Vec::as_slice)
    }

    pub fn objects<'a>(&'a self, subject: &Term, predicate: &str) -> Vec<&'a Term> {
        let statements = self.about(subject).iter();
        statements
            .filter(|it| it.0.as_str() == predicate)
            .map(|it| &it.1)
            .collect()
    }

    /// The object, where there may be at most one.
    pub fn object(&self, subject: &Term, predicate: &str) -> Result<Option<&Term>> {
        let objects = self.objects(subject, predicate);
        ensure!(
            objects.len() < 2,
            "<{predicate}> has several values, where one is expected"
        );
        Ok(objects.first().copied())
    }

    /// The items of a list, or else the term itself.
    pub fn items<'a>(&'a self, mut list: &'a Term) -> Result<Vec<&'a Term>> {
        let is_nil = |term: &Term| matches!(term, Term::NamedNode(node) if *node == rdf::NIL);
        if !is_nil(list) && self.objects(list, rdf::FIRST.as_str()).is_empty() {
            return Ok(vec![list]);
        }
        let mut items = Vec::new();
        while !is_nil(list) {
            let part = |predicate| self.object(list, predicate)?.context("a list is cut off");
            items.push(part(rdf::FIRST.as_str())?);
            list = part(rdf::REST.as_str())?;
            ensure!(items.len() <= self.0.len(), "a list has a cycle");
        }
        Ok(items)
    }
}
