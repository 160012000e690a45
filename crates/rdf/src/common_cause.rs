//! Faults that change several terms of a row at once, so that only all rows together show them.

use foldhash::{HashMap, HashSet};
use oxrdf::Term;

use super::explain::{Column, Row};
use super::kind::Kind;

/// What would turn the `extra` rows into the `missing` ones, if one thing would.
pub(super) fn find(missing: &[Row], extra: &[Row]) -> Option<Kind> {
    if missing.is_empty() || extra.is_empty() {
        return None;
    }
    if outlines(missing, &|_| false) == outlines(extra, &|_| false) {
        return Some(Kind::BlankNodes);
    }
    let (old, new) = (iris(missing), iris(extra));
    let is_on_one_side = |iri: &str| old.contains(iri) != new.contains(iri);
    let is_rebased = outlines(missing, &is_on_one_side) == outlines(extra, &is_on_one_side)
        && have_same_ends(last_parts(&old, &new), last_parts(&new, &old));
    is_rebased.then_some(Kind::Base)
}

/// How often each row is there, once its terms are reduced to their outlines.
fn outlines(rows: &[Row], blurred: &dyn Fn(&str) -> bool) -> HashMap<Vec<(Column, String)>, usize> {
    let mut counts = HashMap::default();
    for row in rows {
        let mut cells = Vec::new();
        for (column, term) in row {
            cells.push((column.clone(), outline(term, blurred)));
        }
        *counts.entry(cells).or_default() += 1;
    }
    counts
}

/// A term without the labels of its blank nodes, and without the IRIs that are `blurred`.
fn outline(term: &Term, blurred: &dyn Fn(&str) -> bool) -> String {
    match term {
        Term::BlankNode(_) => "_".to_owned(),
        Term::NamedNode(node) if blurred(node.as_str()) => "<>".to_owned(),
        Term::Literal(literal) if blurred(literal.datatype().as_str()) => {
            format!("{:?}^^<>", literal.value())
        }
        Term::Triple(triple) => {
            let parts = parts(triple).map(|part| outline(&part, blurred));
            format!("<<( {} )>>", parts.join(" "))
        }
        _ => term.to_string(),
    }
}

fn parts(triple: &oxrdf::Triple) -> [Term; 3] {
    let triple = triple.clone();
    [
        triple.subject.into(),
        triple.predicate.into(),
        triple.object,
    ]
}

fn iris(rows: &[Row]) -> HashSet<&str> {
    let mut iris = HashSet::default();
    for (_, term) in rows.iter().flatten() {
        let mut term = term;
        while let Term::Triple(triple) = term {
            if let oxrdf::NamedOrBlankNode::NamedNode(subject) = &triple.subject {
                iris.insert(subject.as_str());
            }
            iris.insert(triple.predicate.as_str());
            term = &triple.object;
        }
        match term {
            Term::NamedNode(node) => iris.insert(node.as_str()),
            Term::Literal(literal) => iris.insert(literal.datatype().as_str()),
            _ => false,
        };
    }
    iris
}

/// Whether IRIs with these last parts could be the same references, resolved against two bases.
fn have_same_ends(old: HashSet<&str>, new: HashSet<&str>) -> bool {
    // The reference `<>` is the base itself, whose last part may be anything.
    !old.is_disjoint(&new) && old.difference(&new).count() <= 1
}

/// What follows the last `/` or `#` in the IRIs that the other side lacks.
fn last_parts<'a>(iris: &HashSet<&'a str>, others: &HashSet<&'a str>) -> HashSet<&'a str> {
    let own = iris.difference(others);
    own.filter_map(|iri| iri.rsplit(['/', '#']).next())
        .collect()
}
