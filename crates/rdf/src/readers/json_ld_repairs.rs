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
    /// The terms that bring a context.
    scoped: HashSet<&'a str>,
    /// Terms, each with a keyword that is its container.
    containers: HashSet<(&'a str, &'a str)>,
    /// Terms, each with a keyword that it stands for.
    aliases: HashSet<(&'a str, &'a str)>,
}

impl<'a> Repairs<'a> {
    pub(super) fn of(document: &'a Value, base: Option<&'a str>) -> Result<Self> {
        let mut repairs = Self::default();
        if let Some(base) = base {
            repairs.note_text(base, true);
        }
        repairs.survey(document, "");
        if let Some(iri) = repairs.dotted {
            let message = format!("the kit cannot resolve JSON-LD's IRIs with {}", quoted(iri));
            let fault = Position::default().unreadable(message);
            return Err(fault.with_help("write it without the segments `.` and `..`"));
        }
        repairs.check_containers(document, "", false)?;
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
                if text.starts_with('@') {
                    self.aliases.insert((key, text));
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
        if definition.get("@context").is_some() {
            self.scoped.insert(term);
        }
        for (key, value) in definition.entries() {
            let keywords = strings(value).filter(|it| it.starts_with('@'));
            match key.as_str() {
                "@container" => self.containers.extend(keywords.map(|it| (term, it))),
                "@id" => self.aliases.extend(keywords.map(|it| (term, it))),
                _ => {}
            }
        }
    }

    fn means(&self, key: &str, keyword: &str) -> bool {
        key == keyword || self.aliases.contains(&(key, keyword))
    }

    fn is_container(&self, key: &str, keyword: &str) -> bool {
        self.containers.contains(&(key, keyword))
    }

    /// Checks the value of the member `key`, which a type map may have given a type with a context.
    fn check_containers(&self, value: &Value, key: &str, has_scoped_type: bool) -> Result<()> {
        for object in objects(value).filter(|_| key != "@context") {
            let types = object
                .entries()
                .iter()
                .filter(|it| self.means(&it.0, "@type"));
            let mut types = types.flat_map(|it| strings(&it.1));
            let has_scoped_type = has_scoped_type || types.any(|it| self.scoped.contains(it));
            for (member, value) in object.entries() {
                // The context of a node's type should reach into its index maps, but does not.
                if has_scoped_type
                    && self.is_container(member, "@index")
                    && matches!(value, Value::Map(_))
                {
                    return refuse(
                        "the index map",
                        member,
                        "is in a node whose type brings a context",
                    );
                }
                // oxjsonld panics at these.
                let is_map =
                    self.is_container(member, "@id") || self.is_container(member, "@index");
                if self.is_container(member, "@graph") && self.holds_set_or_list(value, is_map) {
                    return refuse("the graph container", member, "holds a `@set` or a `@list`");
                }
                let is_scoped_type =
                    self.is_container(key, "@type") && self.scoped.contains(member.as_str());
                self.check_containers(value, member, is_scoped_type)?;
            }
        }
        Ok(())
    }

    fn holds_set_or_list(&self, value: &Value, is_map: bool) -> bool {
        let mut members = objects(value).flat_map(Map::entries);
        members.any(|(key, value)| {
            self.means(key, "@set")
                || self.means(key, "@list")
                || is_map && self.holds_set_or_list(value, false)
        })
    }
}

/// The objects in an array and the arrays in it, or else the value itself if it is one.
fn objects(value: &Value) -> Box<dyn Iterator<Item = &Map> + '_> {
    match value {
        Value::List(items) => Box::new(items.iter().flat_map(objects)),
        Value::Map(object) => Box::new(std::iter::once(object)),
        _ => Box::new(std::iter::empty()),
    }
}

fn refuse(what: &str, term: &str, how: &str) -> Result<()> {
    let message = format!("{what} {} {how}, which the kit cannot read", quoted(term));
    Err(Position::default().unreadable(message))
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
