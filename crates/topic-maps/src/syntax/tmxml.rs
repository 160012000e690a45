//! The reader of TM/XML, in which element names are topics, and an element's depth and shape say
//! what it is. Each function starts just inside its element and leaves it.

use std::borrow::Cow;

use canon::{AssociationId, Identity, ItemId, Locator, TopicId, xsd};

use super::document::Document;
use super::load::{Grammar, Load};
use super::xtm;
use base::chars::{SPACE, is_space};
use base::fault::{Position, Result, quoted};
use base::xml::{self, Cursor, Namespace, Tag};

pub(super) const GRAMMAR: Grammar = Grammar {
    encoding: xml::ENCODING,
    read,
};

const NAMESPACE: &str = "http://psi.ontopia.net/xml/tm-xml/";

struct Parser<'p, 'a, 'x> {
    load: &'p mut Load<'a>,
    document: &'a Document<'a>,
    xml: &'p mut Cursor<'x>,
}

const IS_XTM: &str = "this looks like XTM, but is read as TM/XML; --syntax xtm reads it as XTM";

fn read<'a>(load: &mut Load<'a>, document: &'a Document<'a>) -> Result<()> {
    document.read_xml(xml::Dialect::PLAIN, load.budget, |xml| {
        // The root of TM/XML may have any name, so XTM in an .xml file can pass as valid TM/XML.
        // That deserves a warning.
        let is_xtm = xtm::NAMESPACES.contains(&xml.namespaces.iri(xml.element.namespace));
        load.doubts
            .extend(is_xtm.then_some((xml.element.at, IS_XTM)));
        let namespace = xml.namespaces.intern(NAMESPACE);
        xml.use_vocabulary(namespace);
        let read = Parser {
            load,
            document,
            xml,
        }
        .topic_map();
        read.map_err(|fault| {
            if is_xtm {
                fault.with_help(IS_XTM)
            } else {
                fault
            }
        })
    })
}

impl<'x> Parser<'_, '_, 'x> {
    // topic-map ::= @reifier? topic*
    fn topic_map(&mut self) -> Result<()> {
        let Tag {
            at,
            values: [reifier],
        } = self.xml.tag(["reifier"])?;
        if let Some(reifier) = self.opt_topic_ref(reifier, at)? {
            self.load.reify_map(reifier, at)?;
        }
        while self.xml.child()? {
            self.topic()?;
        }
        Ok(())
    }

    // topic ::= @id? (tm:identifier | tm:locator | association | name | occurrence)*
    fn topic(&mut self) -> Result<()> {
        let Tag { at, values: [id] } = self.xml.tag(["id"])?;
        let (topic, mut has_identity) = (self.load.at(at).new_topic()?, id.is_some());
        if let Some(id) = id {
            let locator = self.document.id_locator(&self.document.locator, &id, at)?;
            self.load
                .identify(topic, Identity::ItemIdentifier, &locator, at)?;
        }
        if !self.xml.is_in("topic") {
            let r#type = self.element_type()?;
            self.load.builder.type_instance(r#type, topic)?;
        }
        while self.xml.child()? {
            let identity = if self.xml.is_in("identifier") {
                Identity::SubjectIdentifier
            } else if self.xml.is_in("locator") {
                Identity::SubjectLocator
            } else {
                self.statement(topic)?;
                continue;
            };
            let at = self.xml.tag([])?.at;
            let locator = self.document.resolve_content(&self.xml.text()?, at)?;
            self.load.identify(topic, identity, &locator, at)?;
            has_identity = true;
        }
        match has_identity {
            true => Ok(()),
            false => Err(at.syntax("a topic needs an `id`, a <tm:identifier> or a <tm:locator>")),
        }
    }

    // name       ::= @scope? @reifier? tm:value tm:variant*
    // occurrence ::= @scope? @reifier? @datatype? text
    fn statement(&mut self, topic: TopicId) -> Result<()> {
        let element = self.xml.element.qualified;
        if self.xml.is_in("topic") {
            return Err((self.xml.element.at).syntax(format!(
                "a statement needs a type, and <{element}> means none"
            )));
        }
        let r#type = self.element_type()?;
        if self.xml.attribute(Namespace::NONE, "role").is_some() {
            return self.association(topic, r#type);
        }
        let Tag {
            at,
            values: [scope, reifier, datatype],
        } = self.xml.tag(["scope", "reifier", "datatype"])?;
        let (scope, reifier) = (self.scope(scope, at)?, self.opt_topic_ref(reifier, at)?);
        let (text, has_child) = self.xml.text_up_to_child()?;
        let own = has_child.then(|| self.xml.namespaces.intern(NAMESPACE));
        if own != Some(self.xml.element.namespace) {
            let (value, datatype) = match own {
                Some(own) => self.document.markup(
                    self.xml,
                    text,
                    self.document.datatype(datatype, at)?,
                    own,
                )?,
                None => self.typed_value(text, datatype, at)?,
            };
            let occurrence = self
                .load
                .builder
                .occurrence(topic, r#type, &value, &datatype, &scope)?;
            return self.reify(occurrence, reifier, at);
        }
        if !text.bytes().all(is_space) {
            return Err(at.syntax(format!("<{element}> cannot hold both text and elements")));
        }
        if !self.xml.is_in("value") {
            return Err(self.xml.element.at.syntax(format!(
                "expected either text alone or <tm:value> first in <{element}>, found <{}>",
                self.xml.element.qualified
            )));
        }
        if datatype.is_some() {
            return Err(at.syntax("a name cannot have a `datatype`"));
        }
        self.xml.tag([])?;
        let name = self
            .load
            .builder
            .name(topic, Some(r#type), &self.xml.text()?, &scope)?;
        self.reify(name.into(), reifier, at)?;
        while self.xml.eat("variant")? {
            let Tag {
                at,
                values: [scope, reifier, datatype],
            } = self.xml.tag(["scope", "reifier", "datatype"])?;
            let themes = self.scope(Some(scope.ok_or_else(|| self.xml.lacks("scope"))?), at)?;
            let (reifier, text) = (self.opt_topic_ref(reifier, at)?, self.xml.text()?);
            let (value, datatype) = self.typed_value(text, datatype, at)?;
            let variant = self.load.variant(name, (&value, &datatype), &themes, at)?;
            self.reify(variant, reifier, at)?;
        }
        self.xml.end()
    }

    // association ::= @role @scope? @reifier? (@otherrole @topicref | role*)
    fn association(&mut self, topic: TopicId, r#type: TopicId) -> Result<()> {
        let Tag { at, values } =
            self.xml
                .tag(["role", "scope", "reifier", "otherrole", "topicref"])?;
        let [role, scope, reifier, other_role, other_player] = values;
        let (scope, reifier) = (self.scope(scope, at)?, self.opt_topic_ref(reifier, at)?);
        let association = self.load.at(at).association(r#type, &scope)?;
        self.reify(association.into(), reifier, at)?;
        let role = self.topic_ref(&role.unwrap_or_default(), at)?;
        self.load.builder.role(association, role, topic)?;
        match (
            self.opt_topic_ref(other_role, at)?,
            self.opt_topic_ref(other_player, at)?,
        ) {
            (Some(r#type), Some(player)) => {
                self.load.builder.role(association, r#type, player)?;
                self.xml.end()
            }
            (Some(_), None) => Err(self.xml.lacks("topicref")),
            (None, Some(_)) => Err(self.xml.lacks("otherrole")),
            (None, None) => {
                while self.xml.child()? {
                    self.role(association)?;
                }
                Ok(())
            }
        }
    }

    // role ::= @topicref @reifier?
    fn role(&mut self, association: AssociationId) -> Result<()> {
        let Tag {
            at,
            values: [player, reifier],
        } = self.xml.tag(["topicref", "reifier"])?;
        let player = self
            .opt_topic_ref(player, at)?
            .ok_or_else(|| self.xml.lacks("topicref"))?;
        let (r#type, reifier) = (self.element_type()?, self.opt_topic_ref(reifier, at)?);
        let role = self.load.builder.role(association, r#type, player)?;
        self.reify(role, reifier, at)?;
        self.xml.end()
    }

    fn typed_value(
        &self,
        text: Cow<'x, str>,
        datatype: Option<Cow<'x, str>>,
        at: Position,
    ) -> Result<(Cow<'x, str>, Locator<'x>)> {
        let datatype = self.document.datatype(datatype, at)?;
        Ok(match datatype == xsd::ANY_URI {
            true => (
                self.document.resolve_content(&text, at)?.into_text(),
                datatype,
            ),
            false => (text, datatype),
        })
    }

    fn reify(&mut self, item: ItemId, reifier: Option<TopicId>, at: Position) -> Result<()> {
        Ok(reifier.map_or(Ok(()), |reifier| self.load.at(at).reify(item, reifier))?)
    }

    fn scope(&mut self, references: Option<Cow<'x, str>>, at: Position) -> Result<Vec<TopicId>> {
        let references = references
            .as_deref()
            .unwrap_or_default()
            .split_ascii_whitespace();
        references
            .map(|reference| self.topic_ref(reference, at))
            .collect()
    }

    /// The topic that the name of the element just entered stands for.
    fn element_type(&mut self) -> Result<TopicId> {
        let name = self.xml.element;
        self.topic_named(name.namespace, name.local, name.at)
    }

    fn opt_topic_ref(
        &mut self,
        reference: Option<Cow<'x, str>>,
        at: Position,
    ) -> Result<Option<TopicId>> {
        reference
            .map(|reference| self.topic_ref(&reference, at))
            .transpose()
    }

    /// In an attribute the default namespace does not apply.
    fn topic_ref(&mut self, reference: &str, at: Position) -> Result<TopicId> {
        let reference = reference.trim_matches(SPACE);
        let Some((prefix, local)) = reference.split_once(':') else {
            return self.topic_named(Namespace::NONE, reference, at);
        };
        let namespace = self.xml.namespaces.get(prefix);
        if prefix.is_empty() || namespace == Namespace::NONE {
            let message = format!(
                "the prefix {} of {} is not declared",
                quoted(prefix),
                quoted(reference)
            );
            return Err(at
                .reference(message)
                .with_help("a topic is `prefix:name` or an id, never a full IRI"));
        }
        self.topic_named(namespace, local, at)
    }

    fn topic_named(&mut self, namespace: Namespace, local: &str, at: Position) -> Result<TopicId> {
        if namespace == Namespace::NONE {
            let locator = self
                .document
                .id_locator(&self.document.locator, local, at)?;
            return self.load.topic(Identity::ItemIdentifier, &locator, at);
        }
        let iri = [self.xml.namespaces.iri(namespace), local].concat();
        let locator = self.document.resolve(iri.as_str().into(), at)?;
        self.load.topic(Identity::SubjectIdentifier, &locator, at)
    }
}
