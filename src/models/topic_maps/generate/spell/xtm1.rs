//! XTM 1.0, within its DTD.

use canon::Identity;

use super::xml::{Attributes, Xml, attribute};
use super::{Pen, Place};
use crate::models::topic_maps::generate::model::{ANY_URI, Body, Identifier, Value};
use crate::models::topic_maps::generate::scatter::{Block, Document, Statement};

pub(super) fn spell(document: &Document, pen: Pen) -> Vec<u8> {
    let mut speller = Speller {
        xml: Xml::new(pen, 20),
    };
    let mut parts: Vec<_> = document
        .blocks
        .iter()
        .map(|block| speller.topic(block))
        .collect();
    parts.extend(document.associations.iter().map(|it| speller.statement(it)));
    let mut xml = speller.xml;
    xml.pen.random.shuffle(&mut parts);
    xml.qualify_fault();
    xml.pen.insert_fault(Place::Topics, &mut parts);
    let mut attributes = id_of(&document.map);
    attributes.push(xml.namespace("http://www.topicmaps.org/xtm/1.0/"));
    attributes.extend(attribute("xmlns:xlink", "http://www.w3.org/1999/xlink"));
    let root = xml.own("topicMap");
    xml.document(&root, attributes, parts)
}

struct Speller {
    xml: Xml,
}

impl Speller {
    fn topic(&mut self, block: &Block) -> String {
        let mut children: Vec<_> = block
            .types
            .iter()
            .filter_map(|it| self.references("instanceOf", [it]))
            .collect();
        let mut identifiers: Vec<_> = block.identifiers[1..].iter().collect();
        identifiers.sort_by_key(|it| it.kind != Identity::SubjectLocator);
        children.extend(self.references("subjectIdentity", identifiers));
        children.extend(block.statements.iter().map(|it| self.statement(it)));
        self.xml.element(
            "topic",
            attribute("id", &block.identifiers[0].iri[1..]),
            children,
        )
    }

    fn statement(&mut self, item: &Statement) -> String {
        let scope_name = if matches!(item.body, Body::Variant { .. }) {
            "parameters"
        } else {
            "scope"
        };
        let scope = self.references(scope_name, &item.scope);
        let (name, head, content) = match &item.body {
            Body::Map => ("topicMap", None, None),
            Body::Name { value, .. } => (
                "baseName",
                None,
                Some(
                    self.xml
                        .text_element(&self.xml.own("baseNameString"), Vec::new(), value),
                ),
            ),
            Body::Variant { value } => {
                let value = self.value(value);
                (
                    "variant",
                    None,
                    self.xml.wrapper("variantName", vec![value]),
                )
            }
            Body::Occurrence { r#type, value } => (
                "occurrence",
                self.references("instanceOf", [r#type]),
                Some(self.value(value)),
            ),
            Body::Association { r#type } => {
                ("association", self.references("instanceOf", [r#type]), None)
            }
            Body::Role { r#type, player } => (
                "member",
                self.references("roleSpec", [r#type]),
                Some(self.reference(player)),
            ),
        };
        let mut children: Vec<_> = [head, scope, content].into_iter().flatten().collect();
        children.extend(item.children.iter().map(|child| self.statement(child)));
        self.xml.element(name, id_of(item), children)
    }

    fn value(&mut self, value: &Value) -> String {
        match value.datatype {
            ANY_URI => self.link("resourceRef", &value.text),
            _ => self
                .xml
                .text_element(&self.xml.own("resourceData"), Vec::new(), &value.text),
        }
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
            Identity::SubjectIdentifier => "subjectIndicatorRef",
            Identity::SubjectLocator => "resourceRef",
            Identity::ItemIdentifier => "topicRef",
        };
        self.link(name, &topic.iri)
    }

    fn link(&mut self, name: &str, iri: &str) -> String {
        let mut attributes = attribute("xlink:href", iri);
        if self.xml.pen.random.chance(5) {
            attributes.extend(attribute("xlink:type", "simple"));
        }
        self.xml.element(name, attributes, Vec::new())
    }
}

fn id_of(item: &Statement) -> Attributes {
    item.item_identifiers
        .iter()
        .flat_map(|iri| attribute("id", &iri[1..]))
        .collect()
}
