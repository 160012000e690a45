//! JTM 1.0 and 1.1, with prefixes, escapes and members in any order.

use canon::Identity;

use super::{Encoding, Site, Style};
use crate::generate::model::{Body, Identifier, STRING, Value, XSD};
use crate::generate::scatter::{Block, Document, Statement};

type Members = Vec<(String, String)>;

const USUAL_ORDER: &str = "version item_type prefixes subject_identifiers subject_locators \
    item_identifiers instance_of value datatype type player scope reifier variants names \
    occurrences roles topics associations";

pub(super) fn spell(document: &Document, mut style: Style, version: &str) -> Vec<u8> {
    if version == "1.0" {
        style.abbreviations = 0;
    }
    let is_tidy = style.is_plain || style.random.chance(50);
    Speller { style, is_tidy }.document(document, version)
}

struct Speller {
    style: Style,
    /// Whether members come in the usual order, so that an engine which needs it fails only some cases.
    is_tidy: bool,
}

impl Speller {
    fn document(mut self, document: &Document, version: &str) -> Vec<u8> {
        let mut members = self.members(&document.map);
        let mut topics = document
            .blocks
            .iter()
            .map(|block| self.topic(block))
            .collect();
        let mut associations = document
            .associations
            .iter()
            .map(|it| self.statement(it))
            .collect();
        self.style.insert_fault(Site::Topics, &mut topics);
        self.style
            .insert_fault(Site::Associations, &mut associations);
        let newline = self.style.newline;
        for (key, items) in [("topics", topics), ("associations", associations)] {
            self.array(
                &mut members,
                key,
                items
                    .iter()
                    .map(|item| format!("{newline}{item}"))
                    .collect(),
            );
        }
        let version = self
            .style
            .fault_in(Site::Version)
            .unwrap_or_else(|| version.to_owned());
        let item_type = self
            .style
            .random
            .pick(&["topicmap", "topicmap", "TopicMap", "TOPICMAP"]);
        members.push(("version".into(), self.string(&version)));
        members.push(("item_type".into(), self.string(item_type)));
        if !self.style.prefixes.is_empty() {
            let prefixes = self.style.prefixes.clone().into_iter();
            let prefixes = prefixes
                .map(|(namespace, prefix)| (prefix, self.string(&namespace)))
                .collect();
            members.push(("prefixes".into(), self.object(prefixes)));
        }
        let text =
            self.object(members) + &self.style.fault_in(Site::End).unwrap_or_default() + newline;
        Encoding::Utf8.encode(&text)
    }

    fn topic(&mut self, block: &Block) -> String {
        let mut members = Members::new();
        for (key, kind) in [
            ("subject_identifiers", Identity::SubjectIdentifier),
            ("subject_locators", Identity::SubjectLocator),
            ("item_identifiers", Identity::ItemIdentifier),
        ] {
            let identifiers = block.identifiers.iter().filter(|it| it.kind == kind);
            let locators = identifiers.map(|it| self.locator("", &it.iri)).collect();
            self.array(&mut members, key, locators);
        }
        if !block.types.is_empty() {
            let types = block.types.iter().map(|it| self.reference(it)).collect();
            self.array(&mut members, "instance_of", types);
        }
        for (key, is_name) in [("names", true), ("occurrences", false)] {
            let statements = block.statements.iter().filter(|it| it.is_name() == is_name);
            let objects = statements.map(|it| self.statement(it)).collect();
            self.array(&mut members, key, objects);
        }
        self.object(members)
    }

    fn statement(&mut self, item: &Statement) -> String {
        let members = self.members(item);
        self.object(members)
    }

    fn members(&mut self, item: &Statement) -> Members {
        let mut members = Members::new();
        let children = item
            .children
            .iter()
            .map(|child| self.statement(child))
            .collect();
        let r#type = match &item.body {
            Body::Map => None,
            Body::Name { r#type, value } => {
                members.push(("value".into(), self.string(value)));
                self.array(&mut members, "variants", children);
                r#type.as_ref()
            }
            Body::Variant { value } => {
                self.value(&mut members, value);
                None
            }
            Body::Occurrence { r#type, value } => {
                self.value(&mut members, value);
                Some(r#type)
            }
            Body::Association { r#type } => {
                self.array(&mut members, "roles", children);
                Some(r#type)
            }
            Body::Role { r#type, player } => {
                members.push(("player".into(), self.reference(player)));
                Some(r#type)
            }
        };
        members.extend(r#type.map(|it| ("type".into(), self.reference(it))));
        if !matches!(item.body, Body::Map | Body::Role { .. }) {
            let themes = item.scope.iter().map(|it| self.reference(it)).collect();
            self.array(&mut members, "scope", themes);
        }
        let locators = item
            .item_identifiers
            .iter()
            .map(|iri| self.locator("", iri))
            .collect();
        self.array(&mut members, "item_identifiers", locators);
        match &item.reifier {
            Some(reifier) => members.push(("reifier".into(), self.reference(reifier))),
            None if self.style.random.chance(8) => members.push(("reifier".into(), "null".into())),
            None => {}
        }
        members
    }

    fn value(&mut self, members: &mut Members, value: &Value) {
        members.push(("value".into(), self.string(&value.text)));
        if value.datatype != STRING || self.style.random.chance(15) {
            let datatype = match value.datatype.strip_prefix(XSD) {
                // This prefix needs no declaration.
                Some(name) if self.style.random.chance(self.style.abbreviations) => {
                    self.string(&format!("[xsd:{name}]"))
                }
                _ => self.locator("", value.datatype),
            };
            members.push(("datatype".into(), datatype));
        }
    }

    fn reference(&mut self, topic: &Identifier) -> String {
        let tag = match topic.kind {
            Identity::SubjectIdentifier => "si:",
            Identity::SubjectLocator => "sl:",
            Identity::ItemIdentifier => "ii:",
        };
        self.locator(tag, &topic.iri)
    }

    fn locator(&mut self, tag: &str, iri: &str) -> String {
        let text = match self.style.abbreviate(iri) {
            Some((prefix, name)) => format!("{tag}[{prefix}:{name}]"),
            None => format!("{tag}{iri}"),
        };
        self.string(&text)
    }

    /// An empty array is mostly left out.
    fn array(&mut self, members: &mut Members, key: &str, items: Vec<String>) {
        if !items.is_empty() || self.style.random.chance(6) {
            members.push((
                key.into(),
                format!("[{}]", items.join(&format!(",{}", self.gap()))),
            ));
        }
    }

    fn object(&mut self, mut members: Members) -> String {
        if self.is_tidy {
            members.sort_by_key(|(key, _)| USUAL_ORDER.split(' ').position(|it| it == key));
        } else {
            self.style.random.shuffle(&mut members);
        }
        let members: Vec<_> = (members.iter())
            .map(|(key, value)| format!("\"{key}\":{}{value}", self.gap()))
            .collect();
        format!("{{{}}}", members.join(", "))
    }

    fn string(&mut self, text: &str) -> String {
        let mut quoted = String::from('"');
        for c in text.chars() {
            match c {
                '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(c.escape_default()),
                _ if !self.style.wants_escape(c) => quoted.push(c),
                '/' => quoted += "\\/",
                _ => {
                    for &mut unit in c.encode_utf16(&mut [0; 2]) {
                        quoted += &format!("\\u{}", self.style.hex(unit, 4));
                    }
                }
            }
        }
        quoted + "\""
    }

    fn gap(&mut self) -> &'static str {
        match self.style.comment() {
            Some(_) => self.style.random.pick(&["", "\t", self.style.newline]),
            None => " ",
        }
    }
}
