//! XTM 2.0 and 2.1.

use std::collections::BTreeSet;

use canon::Identity;

use super::xml::{Attributes, Xml, attribute};
use super::{Pen, Place};
use crate::models::topic_maps::generate::model::{ANY_URI, Body, Identifier, STRING, Value};
use crate::models::topic_maps::generate::scatter::{Block, Document, Statement};

pub(super) fn spell(document: &Document, pen: Pen, version: &str) -> Vec<u8> {
    let mut speller = Speller {
        xml: Xml::new(pen, 30),
        is_2_1: version == "2.1",
        ids: BTreeSet::new(),
    };
    let (mut attributes, mut parts) = speller.meta(&document.map);
    let mut body: Vec<_> = document
        .blocks
        .iter()
        .map(|block| speller.topic(block))
        .collect();
    body.extend(document.associations.iter().map(|it| speller.statement(it)));
    let mut xml = speller.xml;
    xml.pen.random.shuffle(&mut body);
    xml.qualify_fault();
    xml.pen.insert_fault(Place::Topics, &mut body);
    parts.extend(body);
    let version = xml
        .pen
        .fault_in(Place::Version)
        .unwrap_or_else(|| version.to_owned());
    attributes.extend([
        ("version".to_owned(), version),
        xml.namespace("http://www.topicmaps.org/xtm/"),
    ]);
    let root = xml.own("topicMap");
    xml.document(&root, attributes, parts)
}

struct Speller {
    xml: Xml,
    is_2_1: bool,
    /// The `id` attributes so far, which must all differ.
    ids: BTreeSet<String>,
}

impl Speller {
    fn topic(&mut self, block: &Block) -> String {
        let id = block.identifiers[0].id().filter(|&id| {
            (!self.is_2_1 || self.xml.pen.random.chance(75)) && self.ids.insert(id.to_owned())
        });
        let mut children = Vec::new();
        for identifier in &block.identifiers[usize::from(id.is_some())..] {
            let name = match identifier.kind {
                Identity::SubjectIdentifier => "subjectIdentifier",
                Identity::SubjectLocator => "subjectLocator",
                Identity::ItemIdentifier => "itemIdentity",
            };
            children.push(self.link(name, &identifier.iri));
        }
        self.xml.pen.random.shuffle(&mut children);
        children.extend(self.references("instanceOf", &block.types));
        children.extend(block.statements.iter().map(|it| self.statement(it)));
        self.xml.element(
            "topic",
            id.map(|id| attribute("id", id)).unwrap_or_default(),
            children,
        )
    }

    fn statement(&mut self, item: &Statement) -> String {
        let (attributes, mut children) = self.meta(item);
        let (name, r#type, content) = match &item.body {
            Body::Map => ("topicMap", None, None),
            Body::Name { r#type, value } => (
                "name",
                r#type.as_ref(),
                Some(
                    self.xml
                        .text_element(&self.xml.own("value"), Vec::new(), value),
                ),
            ),
            Body::Variant { value } => ("variant", None, Some(self.value(value))),
            Body::Occurrence { r#type, value } => {
                ("occurrence", Some(r#type), Some(self.value(value)))
            }
            Body::Association { r#type } => ("association", Some(r#type), None),
            Body::Role { r#type, player } => ("role", Some(r#type), Some(self.reference(player))),
        };
        children.extend(self.references("type", r#type));
        children.extend(self.references("scope", &item.scope));
        children.extend(content);
        children.extend(item.children.iter().map(|child| self.statement(child)));
        self.xml.element(name, attributes, children)
    }

    /// The attributes and the first children of anything that can be reified.
    fn meta(&mut self, item: &Statement) -> (Attributes, Vec<String>) {
        let (mut attributes, mut children) = (Vec::new(), Vec::new());
        match &item.reifier {
            Some(reifier)
                if reifier.id().is_some() && (!self.is_2_1 || self.xml.pen.random.chance(50)) =>
            {
                attributes = attribute("reifier", &reifier.iri);
            }
            reifier => children.extend(self.references("reifier", reifier)),
        }
        children.extend(
            item.item_identifiers
                .iter()
                .map(|iri| self.link("itemIdentity", iri)),
        );
        (attributes, children)
    }

    fn value(&mut self, value: &Value) -> String {
        let is_short = self.xml.pen.random.chance(85);
        let attributes = match value.datatype {
            ANY_URI if is_short => return self.link("resourceRef", &value.text),
            STRING if is_short => Vec::new(),
            datatype => attribute("datatype", datatype),
        };
        self.xml
            .text_element(&self.xml.own("resourceData"), attributes, &value.text)
    }

    fn references<'t>(
        &mut self,
        name: &str,
        topics: impl IntoIterator<Item = &'t Identifier>,
    ) -> Option<String> {
        let children = topics
            .into_iter()
            .map(|topic| self.reference(topic))
            .collect();
        self.xml.wrapper(name, children)
    }

    fn reference(&mut self, topic: &Identifier) -> String {
        let name = match topic.kind {
            Identity::SubjectIdentifier => "subjectIdentifierRef",
            Identity::SubjectLocator => "subjectLocatorRef",
            Identity::ItemIdentifier => "topicRef",
        };
        self.link(name, &topic.iri)
    }

    fn link(&mut self, name: &str, iri: &str) -> String {
        self.xml.element(name, attribute("href", iri), Vec::new())
    }
}
