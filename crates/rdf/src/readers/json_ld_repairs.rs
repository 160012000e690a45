//! The rare shapes of JSON-LD that oxjsonld misreads. Each is mended, or else refused.

use base::fault::{Position, Result, quoted};
use canon::value::{Map, Value};
use foldhash::HashSet;
use oxiri::IriRef;
use oxrdf::{BlankNode, GraphName, Literal, NamedNode, NamedOrBlankNode, Quad, Term};

use super::json_ld_growth::strings;

/// What a look at the whole document finds.
#[derive(Default)]
pub(super) struct Repairs<'a> {
    /// oxjsonld drops a node whose label Turtle would not allow, unless it checks nothing at all.
    pub(super) has_odd_label: bool,
    /// A base, or a reference that starts with `//`, whose dot segments it would keep.
    dotted: Option<&'a str>,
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
        if let Some(iri) = repairs.dotted {
            let message = format!("the kit cannot resolve JSON-LD's IRIs with {}", quoted(iri));
            let fault = Position::default().unreadable(message);
            return Err(fault.with_help("write it without the segments `.` and `..`"));
        }
        repairs.check_index_maps(document, "", false)?;
        Ok(repairs)
    }

    /// JSON-LD leaves out a statement with an ill-formed IRI or language tag.
    pub(super) fn keeps(&self, quad: &Quad) -> bool {
        !self.has_odd_label || is_well_formed(quad)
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
        if (is_base || text.starts_with("//"))
            && let Ok(iri) = IriRef::parse(text)
            && (iri.is_absolute() || iri.authority().is_some())
            && has_dot_segment(iri.path(), is_base)
        {
            self.dotted = Some(text);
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

/// The last segment of a base is dropped anyway.
fn has_dot_segment(path: &str, is_base: bool) -> bool {
    let mut segments = path.rsplit('/').skip(usize::from(is_base));
    segments.any(|it| matches!(it, "." | ".."))
}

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
