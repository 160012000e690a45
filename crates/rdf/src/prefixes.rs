//! Terms as Turtle writes them, with the prefixes that the documents at hand declare.

use std::sync::LazyLock;

use indexmap::IndexMap;
use oxrdf::vocab::xsd;
use oxrdf::{Literal, Term};
use regex::bytes::Regex;

/// Documents declare their prefixes at the top, and more than these would only slow things down.
const HEAD: usize = 64 << 10;
const LONGEST_TERM: usize = 200;

/// Namespaces by their prefixes.
pub(super) struct Prefixes(IndexMap<String, String>);

impl Prefixes {
    /// The declarations of Turtle, TriG, SPARQL and XML. A prefix keeps its first meaning.
    pub(super) fn declared_in(documents: &[&[u8]]) -> Self {
        static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r#"(?i)(?:prefix\s+([\w.-]*):\s*<|xmlns:([\w.-]+)\s*=\s*["'])([a-z][\w+.-]*:[^\s<>"']*)"#;
            Regex::new(pattern).expect("the pattern is valid")
        });
        let heads = documents.iter().copied().map(Self::head);
        let declared = heads.flat_map(|head| DECLARATION.captures_iter(head));
        let declared = declared.map(|it| it.extract().1.map(String::from_utf8_lossy));
        let usual = [
            ["rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"].map(Into::into),
            ["xsd", "http://www.w3.org/2001/XMLSchema#"].map(Into::into),
        ];
        let mut prefixes = IndexMap::new();
        for [prefix, namespace] in declared.chain(usual) {
            prefixes
                .entry(prefix.into_owned())
                .or_insert(namespace.into_owned());
        }
        Self(prefixes)
    }

    /// Each prefix as Turtle declares it.
    pub(super) fn declarations(&self) -> impl Iterator<Item = String> {
        let prefixes = self.0.iter();
        prefixes.map(|(prefix, namespace)| format!("@prefix {prefix}: <{namespace}> .\n"))
    }

    /// The part of a document in which declarations are looked for.
    pub(super) fn head(document: &[u8]) -> &[u8] {
        &document[..document.len().min(HEAD)]
    }

    /// A term, which is cut to the part around its first difference from `other` if it is long.
    pub(super) fn show(&self, term: &Term, other: Option<&Term>) -> String {
        let text = self.spell(term);
        if text.len() <= LONGEST_TERM {
            return text;
        }
        let other = other.map(|other| self.spell(other)).unwrap_or_default();
        let same = text
            .bytes()
            .zip(other.bytes())
            .take_while(|(a, b)| a == b)
            .count();
        let start = text.floor_char_boundary(same.saturating_sub(LONGEST_TERM / 2));
        let end = text.floor_char_boundary(start + LONGEST_TERM);
        let mark = |is_cut| if is_cut { "…" } else { "" };
        [mark(start > 0), &text[start..end], mark(end < text.len())].concat()
    }

    fn spell(&self, term: &Term) -> String {
        match term {
            Term::NamedNode(node) => self.iri(node.as_str()),
            Term::Literal(literal)
                if literal.language().is_none() && literal.datatype() != xsd::STRING =>
            {
                let text = Literal::new_simple_literal(literal.value());
                format!("{text}^^{}", self.iri(literal.datatype().as_str()))
            }
            Term::Triple(triple) => {
                let (subject, object) = (
                    self.spell(&triple.subject.clone().into()),
                    self.spell(&triple.object),
                );
                format!(
                    "<<( {subject} {} {object} )>>",
                    self.iri(triple.predicate.as_str())
                )
            }
            other => other.to_string(),
        }
    }

    fn iri(&self, iri: &str) -> String {
        let is_plain = |name: &&str| {
            name.chars()
                .all(|c| c.is_alphanumeric() || "_-".contains(c))
        };
        let names = self.0.iter().filter_map(|(prefix, namespace)| {
            let name = iri.strip_prefix(namespace).filter(is_plain)?;
            Some(format!("{prefix}:{name}"))
        });
        names
            .min_by_key(String::len)
            .unwrap_or_else(|| format!("<{iri}>"))
    }
}
