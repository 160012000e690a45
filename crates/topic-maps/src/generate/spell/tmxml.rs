//! TM/XML.

use canon::{Identity, psi};

use super::xml::{Attributes, Xml, attribute};
use super::{Site, Style};
use crate::generate::model::{Body, Identifier, STRING, Value};
use crate::generate::scatter::{Block, Document, Statement, core_subject};

pub(super) fn spell(document: &Document, style: Style) -> Vec<u8> {
    let mut speller = Speller {
        xml: Xml::new(style, 100),
    };
    let mut attributes = speller.attributes(&document.map);
    let mut parts = document
        .blocks
        .iter()
        .map(|block| speller.topic(block))
        .collect();
    let mut xml = speller.xml;
    if let Some(fault) = &mut xml.style.fault {
        fault.text = fault.text.replace("tm:", &xml.prefix);
    }
    xml.style.insert_fault(Site::Topics, &mut parts);
    attributes.push(xml.namespace("http://psi.ontopia.net/xml/tm-xml/"));
    let prefixes = xml.style.prefixes.iter();
    attributes
        .extend(prefixes.map(|(namespace, prefix)| (format!("xmlns:{prefix}"), namespace.clone())));
    let root = xml.style.random.new_word();
    xml.document(&root, attributes, parts)
}

struct Speller {
    xml: Xml,
}

impl Speller {
    fn topic(&mut self, block: &Block) -> String {
        let (mut attributes, mut children) = (Vec::new(), Vec::new());
        for identifier in &block.identifiers {
            let name = match identifier.kind {
                Identity::SubjectIdentifier => "identifier",
                Identity::SubjectLocator => "locator",
                Identity::ItemIdentifier => {
                    attributes = attribute("id", &self.reference(identifier));
                    continue;
                }
            };
            children.push(
                self.xml
                    .text_element(&self.xml.own(name), Vec::new(), &identifier.iri),
            );
        }
        children.extend(block.statements.iter().map(|it| self.statement(it)));
        let name = block.types.first().map(|r#type| self.reference(r#type));
        self.xml.any_element(
            &name.unwrap_or_else(|| self.xml.own("topic")),
            attributes,
            children,
        )
    }

    fn statement(&mut self, item: &Statement) -> String {
        let mut attributes = self.attributes(item);
        let (r#type, children) = match &item.body {
            Body::Map => unreachable!("a topic does not hold the map"),
            Body::Name { r#type, value } => {
                let mut children =
                    vec![
                        self.xml
                            .text_element(&self.xml.own("value"), Vec::new(), value),
                    ];
                children.extend(item.children.iter().map(|variant| self.statement(variant)));
                (
                    r#type
                        .clone()
                        .unwrap_or_else(|| core_subject(&psi::TOPIC_NAME)),
                    children,
                )
            }
            Body::Variant { value } => {
                return self.value(&self.xml.own("variant"), attributes, value);
            }
            Body::Occurrence { r#type, value } => {
                let name = self.reference(r#type);
                return self.value(&name, attributes, value);
            }
            Body::Association { r#type } => {
                (r#type.clone(), self.roles(&item.children, &mut attributes))
            }
            Body::Role { r#type, player } => {
                attributes.extend(attribute("topicref", &self.reference(player)));
                (r#type.clone(), Vec::new())
            }
        };
        let name = self.reference(&r#type);
        self.xml.any_element(&name, attributes, children)
    }

    /// The first role is the enclosing topic's. A single other one goes into attributes too.
    fn roles(&mut self, roles: &[Statement], attributes: &mut Attributes) -> Vec<String> {
        let mut children = Vec::new();
        for (position, role) in roles.iter().enumerate() {
            match &role.body {
                Body::Role { r#type, .. } if position == 0 => {
                    attributes.extend(attribute("role", &self.reference(r#type)))
                }
                Body::Role { r#type, player } if roles.len() == 2 => {
                    attributes.extend(attribute("otherrole", &self.reference(r#type)));
                    attributes.extend(attribute("topicref", &self.reference(player)));
                }
                _ => children.push(self.statement(role)),
            }
        }
        children
    }

    fn value(&mut self, name: &str, mut attributes: Attributes, value: &Value) -> String {
        if value.datatype != STRING || self.xml.style.random.chance(10) {
            attributes.extend(attribute("datatype", value.datatype));
        }
        self.xml.text_element(name, attributes, &value.text)
    }

    /// The scope and the reifier.
    fn attributes(&mut self, item: &Statement) -> Attributes {
        let mut attributes = Vec::new();
        let themes: Vec<_> = item
            .scope
            .iter()
            .map(|theme| self.reference(theme))
            .collect();
        if !themes.is_empty() {
            attributes.extend(attribute(
                "scope",
                &themes.join(self.xml.style.random.pick(&[" ", " ", "  "])),
            ));
        }
        if let Some(reifier) = &item.reifier {
            attributes.extend(attribute("reifier", &self.reference(reifier)));
        }
        attributes
    }

    fn reference(&mut self, topic: &Identifier) -> String {
        match (topic.id(), topic.split()) {
            (None, Some((namespace, name))) => {
                format!("{}:{name}", self.xml.style.prefix(namespace))
            }
            _ => topic.iri[1..].to_owned(),
        }
    }
}
