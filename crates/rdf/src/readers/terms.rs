//! The checks of terms that every syntax shares.

use std::rc::Rc;

use base::fault::{Position, Result, quoted};
use base::limits::Budget;
use canon::Locator;
use oxiri::{Iri, IriRef};
use oxrdf::vocab::rdf;
use oxrdf::{BaseDirection, Literal, NamedNode, NamedOrBlankNode, Term, Triple};

use crate::syntax::bad_base;

/// What relative IRIs are resolved against, if anything.
#[derive(Clone, Default)]
pub(super) struct Base(Option<Rc<Locator<'static>>>);

impl Base {
    pub(super) fn new(iri: Option<&str>) -> Result<Self> {
        let Some(iri) = iri else {
            return Ok(Self(None));
        };
        Iri::parse(iri).map_err(|error| bad_base(iri, error))?;
        let locator = Locator::new(iri.to_owned()).map_err(|error| bad_base(iri, error))?;
        Ok(Self(Some(Rc::new(locator))))
    }

    /// The base that a document declares while this one is in force.
    pub(super) fn changed(&self, reference: &str, budget: &Budget, at: Position) -> Result<Self> {
        Self::new(Some(self.resolve(reference, budget, at)?.as_str()))
    }

    pub(super) fn as_str(&self) -> Option<&str> {
        self.0.as_deref().map(Locator::as_str)
    }

    pub(super) fn resolve(
        &self,
        reference: &str,
        budget: &Budget,
        at: Position,
    ) -> Result<NamedNode> {
        let parsed = IriRef::parse(reference);
        let parsed = parsed.map_err(|error| at.syntax(not_an_iri(reference, error)))?;
        match &self.0 {
            _ if parsed.is_absolute() => Ok(NamedNode::new_unchecked(reference)),
            // oxiri would keep the dot segments of the base, which RFC 3986 removes.
            Some(base) => {
                budget.spend_on_locator(base.as_str(), at)?;
                iri(base.resolve_decoded(reference).as_str().to_owned(), at)
            }
            None => iri(reference.to_owned(), at),
        }
    }
}

/// An IRI that must be absolute.
pub(super) fn iri(text: String, at: Position) -> Result<NamedNode> {
    match IriRef::parse(text.as_str()) {
        Ok(parsed) if parsed.is_absolute() => Ok(NamedNode::new_unchecked(text)),
        Ok(_) => Err(at.syntax(format!(
            "the IRI {} is relative, and there is no base to resolve it against",
            quoted(&text)
        ))),
        Err(error) => Err(at.syntax(not_an_iri(&text, error))),
    }
}

/// The IRI that a prefixed name stands for.
pub(super) fn expanded(
    namespace: &str,
    local: &str,
    budget: &Budget,
    at: Position,
) -> Result<NamedNode> {
    budget.spend_on_locator(namespace, at)?;
    iri([namespace, local].concat(), at)
}

fn not_an_iri(text: &str, error: oxiri::IriParseError) -> String {
    format!("{} is not an IRI: {error}", quoted(text))
}

pub(super) fn typed_literal(value: String, datatype: NamedNode, at: Position) -> Result<Literal> {
    if datatype == rdf::LANG_STRING || datatype == rdf::DIR_LANG_STRING {
        return Err(at.syntax(format!("a literal of the type {datatype} needs a language")));
    }
    Ok(Literal::new_typed_literal(value, datatype))
}

pub(super) fn tagged_literal(
    value: String,
    language: &str,
    direction: Option<BaseDirection>,
    at: Position,
) -> Result<Literal> {
    let literal = match direction {
        Some(it) => Literal::new_directional_language_tagged_literal(value, language, it),
        None => Literal::new_language_tagged_literal(value, language),
    };
    literal.map_err(|error| at.syntax(format!("{} is no language tag: {error}", quoted(language))))
}

pub(super) fn direction(text: &str, at: Position) -> Result<BaseDirection> {
    match text {
        "ltr" => Ok(BaseDirection::Ltr),
        "rtl" => Ok(BaseDirection::Rtl),
        _ => Err(at.syntax(format!(
            "expected the direction `ltr` or `rtl`, found {}",
            quoted(text)
        ))),
    }
}

pub(super) fn triple([subject, predicate, object]: [Term; 3], at: Position) -> Result<Triple> {
    let subject: NamedOrBlankNode = match subject {
        Term::NamedNode(node) => node.into(),
        Term::BlankNode(node) => node.into(),
        _ => return Err(at.syntax("the subject of a triple must be an IRI or a blank node")),
    };
    let Term::NamedNode(predicate) = predicate else {
        return Err(at.syntax("the predicate of a triple must be an IRI"));
    };
    Ok(Triple::new(subject, predicate, object))
}
