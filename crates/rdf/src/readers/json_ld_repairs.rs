//! The rare shapes of JSON-LD that oxjsonld misreads. Each is mended, or else refused.

use base::fault::{Position, Result, quoted};
use canon::Locator;
use canon::value::{Map, Value};
use foldhash::HashSet;
use oxrdf::{BlankNode, GraphName, Literal, NamedNode, NamedOrBlankNode, Quad, Term};

use super::json_ld_growth::strings;

/// What a look at the whole document finds.
#[derive(Default)]
pub(super) struct Repairs<'a> {
    /// oxjsonld drops a node whose label Turtle would not allow, unless it checks nothing at all.
    pub(super) has_odd_label: bool,
    /// It keeps the dot segments of a base, and of a reference that starts with `//`.
    keeps_dots: bool,
    /// The IRIs that the document itself writes with dot segments, up to any query or fragment.
    dotted: HashSet<&'a str>,
    /// The terms that bring a context, and those whose values are maps by index or by type.
    scoped: HashSet<&'a str>,
    index_maps: HashSet<&'a str>,
    type_maps: HashSet<&'a str>,
    /// `@type`, and the terms that stand for it.
    type_keys: HashSet<&'a str>,
}

impl<'a> Repairs<'a> {
    pub(super) fn of(document: &'a Value, base: Option<&'a str>) -> Result<Self> {
        let mut repairs = Self::default();
        repairs.type_keys.insert("@type");
        if let Some(base) = base {
            repairs.note_text(base, true);
        }
        repairs.survey(document, "");
        repairs.check_index_maps(document, "", false)?;
        Ok(repairs)
    }

    /// The quad as it should be, unless JSON-LD leaves it out.
    pub(super) fn mend(&self, mut quad: Quad) -> Option<Quad> {
        if self.keeps_dots {
            self.remove_dots(&mut quad.predicate);
            if let NamedOrBlankNode::NamedNode(node) = &mut quad.subject {
                self.remove_dots(node);
            }
            if let Term::NamedNode(node) = &mut quad.object {
                self.remove_dots(node);
            }
            if let GraphName::NamedNode(node) = &mut quad.graph_name {
                self.remove_dots(node);
            }
        }
        Some(quad).filter(|quad| !self.has_odd_label || is_well_formed(quad))
    }

    fn remove_dots(&self, node: &mut NamedNode) {
        let iri = node.as_str();
        if !self.dotted.contains(up_to_query(iri))
            && let Ok(locator) = Locator::new(iri)
        {
            *node = NamedNode::new_unchecked(locator.resolve_decoded(iri).as_str());
        }
    }

    /// Looks at the value of the member `key`.
    fn survey(&mut self, value: &'a Value, key: &'a str) {
        match value {
            Value::String(text) => {
                self.note_text(text, key == "@base");
                if text == "@type" && !key.starts_with('@') {
                    self.type_keys.insert(key);
                }
            }
            Value::List(items) => items.iter().for_each(|it| self.survey(it, key)),
            Value::Map(object) => {
                self.note_definition(key, object);
                for (key, value) in object.entries() {
                    self.note_text(key, false);
                    self.survey(value, key);
                }
            }
            _ => {}
        }
    }

    fn note_text(&mut self, text: &'a str, is_base: bool) {
        if let Some(label) = text.strip_prefix("_:") {
            self.has_odd_label |= BlankNode::new(label).is_err();
        }
        let start = up_to_query(text);
        if start
            .split('/')
            .any(|segment| matches!(segment, "." | ".."))
        {
            self.keeps_dots |= text.starts_with("//") || is_base && Locator::new(text).is_ok();
            self.dotted.insert(start);
        }
    }

    /// The object may be no definition at all, which at worst notes a term too many.
    fn note_definition(&mut self, term: &'a str, definition: &'a Map) {
        let has = |key: &str, word: &str| {
            (definition.get(key)).is_some_and(|value| strings(value).any(|it| it == word))
        };
        for (terms, is_one) in [
            (&mut self.scoped, definition.get("@context").is_some()),
            (&mut self.index_maps, has("@container", "@index")),
            (&mut self.type_maps, has("@container", "@type")),
            (&mut self.type_keys, has("@id", "@type")),
        ] {
            if is_one {
                terms.insert(term);
            }
        }
    }

    /// The context of a node's type reaches into the node's index maps, but not in oxjsonld.
    fn check_index_maps(&self, value: &Value, key: &str, has_scoped_type: bool) -> Result<()> {
        let object = match value {
            Value::Map(object) if key != "@context" => object,
            Value::List(items) => {
                return (items.iter())
                    .try_for_each(|it| self.check_index_maps(it, key, has_scoped_type));
            }
            _ => return Ok(()),
        };
        let types = object
            .entries()
            .iter()
            .filter(|it| self.type_keys.contains(it.0.as_str()));
        let mut types = types.flat_map(|it| strings(&it.1));
        let has_scoped_type = has_scoped_type || types.any(|it| self.scoped.contains(it));
        for (member, value) in object.entries() {
            let member = member.as_str();
            if has_scoped_type && self.index_maps.contains(member) && matches!(value, Value::Map(_))
            {
                return Err(Position::default().unreadable(format!(
                    "the index map {} is in a node whose type brings a context, which the kit cannot read",
                    quoted(member)
                )));
            }
            let is_scoped_type = self.type_maps.contains(key) && self.scoped.contains(member);
            self.check_index_maps(value, member, is_scoped_type)?;
        }
        Ok(())
    }
}

fn up_to_query(iri: &str) -> &str {
    &iri[..iri.find(['?', '#']).unwrap_or(iri.len())]
}

/// JSON-LD leaves out a statement with an ill-formed IRI or language tag.
fn is_well_formed(quad: &Quad) -> bool {
    let is_iri = |iri: &str| NamedNode::new(iri).is_ok();
    let has_bad_subject =
        matches!(&quad.subject, NamedOrBlankNode::NamedNode(it) if !is_iri(it.as_str()));
    let has_bad_graph =
        matches!(&quad.graph_name, GraphName::NamedNode(it) if !is_iri(it.as_str()));
    let has_good_object = match &quad.object {
        Term::NamedNode(node) => is_iri(node.as_str()),
        Term::Literal(literal) => match literal.language() {
            Some(language) => Literal::new_language_tagged_literal("", language).is_ok(),
            None => is_iri(literal.datatype().as_str()),
        },
        _ => true,
    };
    !has_bad_subject && !has_bad_graph && has_good_object && is_iri(quad.predicate.as_str())
}
