//! XTM 1.0, within its DTD, and XTM 2.0 and 2.1. A method that is for one of the two grammars ends in its number.

use std::collections::BTreeSet;

use canon::Identity;

use super::xml::{Attributes, Xml, attribute};
use super::{Site, Style};
use crate::generate::model::{ANY_URI, Body, Identifier, STRING, Value};
use crate::generate::scatter::{Block, Document, Statement};

pub(super) fn spell(document: &Document, style: Style, version: &'static str) -> Vec<u8> {
    let is_1 = version == "1.0";
    let mut speller = Speller {
        xml: Xml::new(style, if is_1 { 20 } else { 30 }),
        version,
        ids: BTreeSet::new(),
    };
    let (mut attributes, mut parts) = match is_1 {
        true => (id_of(&document.map), Vec::new()),
        false => speller.meta(&document.map),
    };
    let topic = if is_1 {
        Speller::topic_1
    } else {
        Speller::topic_2
    };
    let statement = if is_1 {
        Speller::statement_1
    } else {
        Speller::statement_2
    };
    let mut body = Vec::from_iter(document.blocks.iter().map(|it| topic(&mut speller, it)));
    body.extend(
        document
            .associations
            .iter()
            .map(|it| statement(&mut speller, it)),
    );
    let mut xml = speller.xml;
    xml.style.random.shuffle(&mut body);
    xml.qualify_fault();
    xml.style.insert_fault(Site::Topics, &mut body);
    parts.extend(body);
    if is_1 {
        attributes.push(xml.namespace("http://www.topicmaps.org/xtm/1.0/"));
        attributes.extend(attribute("xmlns:xlink", "http://www.w3.org/1999/xlink"));
    } else {
        let wrong = xml.style.fault_in(Site::Version);
        attributes.extend(attribute("version", wrong.as_deref().unwrap_or(version)));
        attributes.push(xml.namespace("http://www.topicmaps.org/xtm/"));
    }
    let root = xml.own("topicMap");
    xml.document(&root, attributes, parts)
}

struct Speller {
    xml: Xml,
    version: &'static str,
    /// The `id` attributes so far, which must all differ.
    ids: BTreeSet<String>,
}

impl Speller {
    fn topic_1(&mut self, block: &Block) -> String {
        let mut children: Vec<_> = block
            .types
            .iter()
            .filter_map(|it| self.references("instanceOf", [it]))
            .collect();
        let mut identifiers: Vec<_> = block.identifiers[1..].iter().collect();
        identifiers.sort_by_key(|it| it.kind != Identity::SubjectLocator);
        children.extend(self.references("subjectIdentity", identifiers));
        children.extend(block.statements.iter().map(|it| self.statement_1(it)));
        self.xml.element(
            "topic",
            attribute("id", &block.identifiers[0].iri[1..]),
            children,
        )
    }

    fn statement_1(&mut self, item: &Statement) -> String {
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
                let value = self.value_1(value);
                (
                    "variant",
                    None,
                    self.xml.wrapper("variantName", vec![value]),
                )
            }
            Body::Occurrence { r#type, value } => (
                "occurrence",
                self.references("instanceOf", [r#type]),
                Some(self.value_1(value)),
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
        children.extend(item.children.iter().map(|child| self.statement_1(child)));
        self.xml.element(name, id_of(item), children)
    }

    fn value_1(&mut self, value: &Value) -> String {
        match value.datatype {
            ANY_URI => self.link("resourceRef", &value.text),
            _ => self
                .xml
                .text_element(&self.xml.own("resourceData"), Vec::new(), &value.text),
        }
    }

    fn topic_2(&mut self, block: &Block) -> String {
        let id = block.identifiers[0].id().filter(|&id| {
            (self.version == "2.0" || self.xml.style.random.chance(75))
                && self.ids.insert(id.to_owned())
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
        self.xml.style.random.shuffle(&mut children);
        children.extend(self.references("instanceOf", &block.types));
        children.extend(block.statements.iter().map(|it| self.statement_2(it)));
        self.xml.element(
            "topic",
            id.map(|id| attribute("id", id)).unwrap_or_default(),
            children,
        )
    }

    fn statement_2(&mut self, item: &Statement) -> String {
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
            Body::Variant { value } => ("variant", None, Some(self.value_2(value))),
            Body::Occurrence { r#type, value } => {
                ("occurrence", Some(r#type), Some(self.value_2(value)))
            }
            Body::Association { r#type } => ("association", Some(r#type), None),
            Body::Role { r#type, player } => ("role", Some(r#type), Some(self.reference(player))),
        };
        children.extend(self.references("type", r#type));
        children.extend(self.references("scope", &item.scope));
        children.extend(content);
        children.extend(item.children.iter().map(|child| self.statement_2(child)));
        self.xml.element(name, attributes, children)
    }

    /// The attributes and the first children of anything that can be reified.
    fn meta(&mut self, item: &Statement) -> (Attributes, Vec<String>) {
        let (mut attributes, mut children) = (Vec::new(), Vec::new());
        match &item.reifier {
            Some(reifier)
                if reifier.id().is_some()
                    && (self.version == "2.0" || self.xml.style.random.chance(50)) =>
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

    fn value_2(&mut self, value: &Value) -> String {
        let is_short = self.xml.style.random.chance(85);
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
            Identity::SubjectIdentifier if self.version == "1.0" => "subjectIndicatorRef",
            Identity::SubjectLocator if self.version == "1.0" => "resourceRef",
            Identity::SubjectIdentifier => "subjectIdentifierRef",
            Identity::SubjectLocator => "subjectLocatorRef",
            Identity::ItemIdentifier => "topicRef",
        };
        self.link(name, &topic.iri)
    }

    fn link(&mut self, name: &str, iri: &str) -> String {
        if self.version != "1.0" {
            return self.xml.element(name, attribute("href", iri), Vec::new());
        }
        let mut attributes = attribute("xlink:href", iri);
        if self.xml.style.random.chance(5) {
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
