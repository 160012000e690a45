//! XTM 2.0 and 2.1. They differ in that 2.0 gives every topic an id and refers to it by that.

use canon::{Association, Identity, Item, Locator, Name, Topic, TopicMap, xsd};

use super::loss::Loss;
use super::new_ids::NewIds;
use super::outline::{self, NameTypes, Outline, Relation, Shorthands};
use super::output::Output;
use super::xml::Xml;
use crate::syntax::{Reader, Syntax};
use base::chars::is_name as is_ncname;

const NAMESPACE: &str = "http://www.topicmaps.org/xtm/";
const TOPIC_REF: &str = "topicRef";
const SHORTHANDS: Shorthands = Shorthands {
    relations: &[Relation::InstanceOf],
    name_types: NameTypes::AllButDefault,
};

pub(super) fn write_2_0(map: &TopicMap, out: &mut Output<'_>) {
    let (outline, new_ids) = (Outline::new(map, SHORTHANDS), NewIds::new(map));
    let handles = map.topics().map(|topic| {
        if let Some(id) = out.references.ids(topic, is_ncname).next() {
            return Handle::with_id(id.to_owned());
        }
        // A `topicRef` into another document makes its topic without a `topic` element.
        let (kind, locator) = outline::first_identifier(topic);
        let is_shorthand_pointer = locator.split_once('#').is_some_and(|(_, id)| is_ncname(id));
        let is_foreign = kind == Identity::ItemIdentifier && is_shorthand_pointer;
        if outline.is_implied(topic) || is_foreign && outline.needs_no_declaration(topic) {
            let link = (TOPIC_REF, out.iri(locator).into_owned());
            return Handle {
                is_declared: false,
                id: None,
                link,
            };
        }
        Handle::with_id(new_ids.invent(topic, out))
    });
    let handles = handles.collect();
    Writer {
        map,
        outline: &outline,
        handles,
        xml: Xml::new(out),
    }
    .map("2.0");
}

pub(super) fn write_2_1(map: &TopicMap, out: &mut Output<'_>) {
    let outline = Outline::new(map, SHORTHANDS);
    let handles = map.topics().map(|topic| {
        if let Some(id) = out.references.ids(topic, is_ncname).next() {
            return Handle::with_id(id.to_owned());
        }
        let (kind, locator) = outline::first_identifier(topic);
        let element = match kind {
            Identity::SubjectIdentifier => "subjectIdentifierRef",
            Identity::SubjectLocator => "subjectLocatorRef",
            Identity::ItemIdentifier => TOPIC_REF,
        };
        let link = (element, out.references.to(locator).into_owned());
        Handle {
            is_declared: !outline.is_implied(topic),
            id: None,
            link,
        }
    });
    let handles = handles.collect();
    Writer {
        map,
        outline: &outline,
        handles,
        xml: Xml::new(out),
    }
    .map("2.1");
}

/// How a topic is declared and referred to.
pub(super) struct Handle {
    pub(super) is_declared: bool,
    pub(super) id: Option<String>,
    /// The name of the element that refers to it, and that element's target.
    pub(super) link: (&'static str, String),
}

impl Handle {
    pub(super) fn with_id(id: String) -> Self {
        Self {
            is_declared: true,
            link: (TOPIC_REF, format!("#{id}")),
            id: Some(id),
        }
    }
}

struct Writer<'m, 'w, 'o> {
    map: &'m TopicMap,
    outline: &'w Outline<'m>,
    /// By [`Topic::index`].
    handles: Vec<Handle>,
    xml: Xml<'w, 'o>,
}

impl<'m> Writer<'m, '_, '_> {
    fn map(mut self, version: &str) {
        self.xml.start("topicMap");
        self.xml.attribute("xmlns", NAMESPACE);
        self.xml.attribute("version", version);
        self.meta(Item::Map);
        self.map.topics().for_each(|topic| self.topic(topic));
        (self.outline.associations()).for_each(|association| self.association(association));
        self.xml.end("topicMap");
    }

    fn topic(&mut self, topic: Topic<'m>) {
        let Handle {
            is_declared: true,
            id,
            ..
        } = &self.handles[topic.index()]
        else {
            return;
        };
        self.xml.start("topic");
        if let Some(id) = id {
            self.xml.attribute("id", id);
        }
        for (kind, locator) in outline::identifiers(topic) {
            let is_id = id.is_some() && self.xml.out.references.fragment(locator) == id.as_deref();
            let element = match kind {
                Identity::SubjectIdentifier => "subjectIdentifier",
                Identity::SubjectLocator => "subjectLocator",
                Identity::ItemIdentifier if is_id => continue,
                Identity::ItemIdentifier => "itemIdentity",
            };
            link(&mut self.xml, element, locator);
        }
        self.references(
            "instanceOf",
            self.outline.related(topic, Relation::InstanceOf),
        );
        topic.names().for_each(|name| self.name(name));
        for occurrence in topic.occurrences() {
            self.xml.start("occurrence");
            self.meta(Item::Occurrence(occurrence));
            self.references("type", [occurrence.r#type()]);
            self.references("scope", occurrence.scope());
            self.value(
                Item::Occurrence(occurrence),
                occurrence.value(),
                occurrence.datatype(),
            );
            self.xml.end("occurrence");
        }
        self.xml.end("topic");
    }

    fn name(&mut self, name: Name<'m>) {
        self.xml.start("name");
        self.meta(Item::Name(name));
        self.references("type", self.outline.name_type(name));
        self.references("scope", name.scope());
        self.xml.text_element("value", name.value());
        for variant in name.variants() {
            self.xml.start("variant");
            self.meta(Item::Variant(variant));
            self.references("scope", outline::own_themes(variant));
            self.value(Item::Variant(variant), variant.value(), variant.datatype());
            self.xml.end("variant");
        }
        self.xml.end("name");
    }

    fn association(&mut self, association: Association<'m>) {
        self.xml.start("association");
        self.meta(Item::Association(association));
        self.references("type", [association.r#type()]);
        self.references("scope", association.scope());
        for role in association.roles() {
            self.xml.start("role");
            self.meta(Item::Role(role));
            self.references("type", [role.r#type()]);
            let (element, target) = &self.handles[role.player().index()].link;
            self.xml.link(element, "href", target);
            self.xml.end("role");
        }
        self.xml.end("association");
    }

    fn value(&mut self, item: Item<'m>, value: &str, datatype: &str) {
        if datatype == xsd::ANY_URI.as_str() {
            return link(&mut self.xml, "resourceRef", value);
        }
        if datatype == xsd::ANY_TYPE.as_str() && value.contains(['<', '>', '&', '\r']) {
            if is_canonical_xml(value) {
                self.xml.start(MARKUP_WRAPPER);
                MARKUP_ATTRIBUTES
                    .iter()
                    .for_each(|(name, value)| self.xml.attribute(name, value));
                return self.xml.end_with_markup(MARKUP_WRAPPER, value);
            }
            self.xml.out.lose(Loss::Markup, item);
        }
        self.xml.start("resourceData");
        if datatype != xsd::STRING.as_str() {
            let datatype = self.xml.out.absolute_iri(datatype);
            self.xml.attribute("datatype", &datatype);
        }
        self.xml.end_with_text("resourceData", value);
    }

    fn meta(&mut self, item: Item<'m>) {
        if let Some(reifier) = outline::reifier(self.map, item) {
            match &self.handles[reifier.index()].link {
                (TOPIC_REF, target) => self.xml.attribute("reifier", target),
                _ => self.references("reifier", [reifier]),
            }
        }
        for locator in outline::item_identifiers(self.map, item) {
            link(&mut self.xml, "itemIdentity", locator);
        }
    }

    fn references(&mut self, name: &str, topics: impl IntoIterator<Item = Topic<'m>>) {
        let links = topics
            .into_iter()
            .map(|topic| &self.handles[topic.index()].link);
        self.xml.links(name, "href", links);
    }
}

fn link(xml: &mut Xml<'_, '_>, name: &str, locator: &str) {
    let iri = xml.out.iri(locator);
    xml.link(name, "href", &iri);
}

/// This element has a prefix so that the default namespace can be undeclared on it. Otherwise
/// embedded XML would fall into XTM's namespace.
const MARKUP_WRAPPER: &str = "xtm:resourceData";
const MARKUP_ATTRIBUTES: [(&str, &str); 3] = [
    ("xmlns:xtm", NAMESPACE),
    ("xmlns", ""),
    ("datatype", "http://www.w3.org/2001/XMLSchema#anyType"),
];

/// Whether `markup` comes back unchanged from a reader, which canonicalizes embedded XML. Other
/// syntaxes let any string claim the datatype.
fn is_canonical_xml(markup: &str) -> bool {
    let attributes = MARKUP_ATTRIBUTES
        .map(|(name, value)| format!(" {name}='{value}'"))
        .concat();
    let document = format!(
        "<topicMap xmlns='{NAMESPACE}' version='2.0'><topic id='t'><occurrence>\
         <type><topicRef href='#t'/></type>\
         <{MARKUP_WRAPPER}{attributes}>{markup}</{MARKUP_WRAPPER}>\
         </occurrence></topic></topicMap>"
    );
    let base = Locator::new("urn:x:markup").expect("it has a scheme");
    let reader = Reader::new().with_files(|_| Err(std::io::ErrorKind::NotFound.into()));
    reader
        .read(document, &base, Syntax::Xtm2)
        .is_ok_and(|parsed| {
            let mut occurrences = parsed.map.topics().flat_map(Topic::occurrences);
            occurrences.any(|occurrence| occurrence.value() == markup)
        })
}
