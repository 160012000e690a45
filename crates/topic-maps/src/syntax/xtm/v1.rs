//! XTM 1.0. Each function starts just inside its element and leaves it.

use std::borrow::Cow;

use canon::{AssociationId, Identity, ItemId, Locator, NameId, TopicId, xsd};

use super::post_processing::{Id, Postponed};
use super::{core, merge_map};
use crate::syntax::document::Document;
use crate::syntax::lenient::Departure;
use crate::syntax::load::Load;
use base::fault::{Fault, Position, Result, quoted};
use base::xml::{Cursor, Namespace, Tag};

pub(super) const XLINK: &str = "http://www.w3.org/1999/xlink";

struct Parser<'p, 'a, 'x> {
    load: &'p mut Load<'a>,
    document: &'a Document<'a>,
    xml: &'p mut Cursor<'x>,
    /// A `mergeMap` adds these themes to every scope.
    themes: &'p [TopicId],
    bases: &'p mut Bases,
    xlink: Namespace,
}

/// An element that has been entered. Any may have an id.
struct Element {
    at: Position,
    id: Option<Locator<'static>>,
}

/// The `xml:base` of the open elements that have one, with their depths.
#[derive(Default)]
pub(super) struct Bases(Vec<(usize, Locator<'static>)>);

impl Bases {
    /// Updates the base for the element just entered.
    #[inline]
    pub(super) fn enter(&mut self, xml: &Cursor<'_>, document: &Document<'_>) -> Result<()> {
        while self.0.pop_if(|(depth, _)| *depth >= xml.depth()).is_some() {}
        if let Some(reference) = xml.attribute(Namespace::XML, "base") {
            let base =
                document.resolve_against(self.current(document), reference, xml.element.at)?;
            xml.budget.spend_on_locator(base.as_str(), xml.element.at)?;
            self.0.push((xml.depth(), base.into_owned()));
        }
        Ok(())
    }

    fn current<'b>(&'b self, document: &'b Document<'b>) -> &'b Locator<'static> {
        self.0.last().map_or(&document.locator, |(_, base)| base)
    }
}

// topicMap ::= (topic | association | mergeMap)*
pub(super) fn topic_map<'a>(
    load: &mut Load<'a>,
    document: &'a Document<'a>,
    xml: &mut Cursor<'_>,
    themes: &[TopicId],
    bases: &mut Bases,
) -> Result<()> {
    load.state::<Postponed>().has_documents = true;
    let xlink = xml.namespaces.intern(XLINK);
    let mut p = Parser {
        load,
        document,
        xml,
        themes,
        bases,
        xlink,
    };
    let element = p.enter()?;
    p.identify(p.load.builder.map(), element);
    loop {
        if let Some(element) = p.eat("topic")? {
            p.topic(element)?;
        } else if let Some(element) = p.eat("association")? {
            p.association(element)?;
        } else if p.eat("mergeMap")?.is_some() {
            p.merge_map()?;
        } else {
            return p.xml.end();
        }
    }
}

impl<'x> Parser<'_, '_, 'x> {
    // mergeMap ::= @xlink:href topic-ref*
    fn merge_map(&mut self) -> Result<()> {
        let (at, target) = (self.xml.element.at, self.link()?);
        let mut themes = self.themes.to_vec();
        self.more_topic_refs(&mut themes)?;
        merge_map(self.load, &target, &themes, at)
    }

    // topic ::= @id instanceOf* subjectIdentity? (baseName | occurrence)*
    fn topic(&mut self, Element { at, id }: Element) -> Result<()> {
        let id = id.ok_or_else(|| self.xml.lacks("id"))?;
        let topic = self.load.builder.topic(Identity::ItemIdentifier, &id)?;
        while let Some(r#type) = self.opt_wrapped_ref("instanceOf")? {
            self.load.builder.type_instance(r#type, topic)?;
        }
        if self.eat("subjectIdentity")?.is_some() {
            while let Some((identity, locator)) = self.opt_identity()? {
                self.load.at(at).add_identity(topic, identity, &locator)?;
                if identity == Identity::SubjectIdentifier {
                    let found = self.load.builder.find(identity, &locator);
                    self.load.state::<Postponed>().declared.extend(found);
                }
            }
            self.xml.end()?;
        }
        loop {
            if let Some(element) = self.eat("baseName")? {
                self.base_name(topic, element)?;
            } else if let Some(element) = self.eat("occurrence")? {
                self.occurrence(topic, element)?;
            } else {
                return self.xml.end();
            }
        }
    }

    // baseName ::= scope? baseNameString variant*
    fn base_name(&mut self, topic: TopicId, element: Element) -> Result<()> {
        let mut r#type = None;
        if self.xml.is_before("instanceOf")? {
            let message = "a <baseName> cannot have <instanceOf>: XTM 1.0 has no typed names";
            self.document
                .tolerate(Departure::TYPED_NAME, self.xml.element.at, message)?;
            r#type = self.opt_wrapped_ref("instanceOf")?;
        }
        let scope = self.scope()?;
        self.expect("baseNameString")?;
        let name = self
            .load
            .builder
            .name(topic, r#type, &self.xml.text()?, &scope)?;
        self.identify(name.into(), element);
        self.variants(name, &mut Vec::new())
    }

    // variant     ::= parameters variantName? variant*
    // variantName ::= resourceRef | resourceData
    /// The rest of a name or variant, whose variants inherit `themes`.
    fn variants(&mut self, name: NameId, themes: &mut Vec<TopicId>) -> Result<()> {
        let inherited = themes.len();
        while let Some(element) = self.eat("variant")? {
            self.expect("parameters")?;
            themes.push(self.topic_ref()?);
            self.more_topic_refs(themes)?;
            if self.eat("variantName")?.is_some() {
                let (value, datatype) = self.resource()?;
                self.xml.end()?;
                let variant = self
                    .load
                    .variant(name, (&value, &datatype), themes, element.at)?;
                self.identify(variant, element);
            }
            self.variants(name, themes)?;
            themes.truncate(inherited);
        }
        self.xml.end()
    }

    // occurrence ::= instanceOf? scope? (resourceRef | resourceData)
    fn occurrence(&mut self, topic: TopicId, element: Element) -> Result<()> {
        let (r#type, scope) = (self.r#type(&core::OCCURRENCE)?, self.scope()?);
        let (value, datatype) = self.resource()?;
        let occurrence = self
            .load
            .builder
            .occurrence(topic, r#type, &value, &datatype, &scope)?;
        self.identify(occurrence, element);
        self.xml.end()
    }

    // association ::= instanceOf? scope? member+
    fn association(&mut self, element: Element) -> Result<()> {
        let (r#type, scope) = (self.r#type(&core::ASSOCIATION)?, self.scope()?);
        let association = self.load.at(element.at).association(r#type, &scope)?;
        self.identify(association.into(), element);
        let mut member = Some(self.expect("member")?);
        while let Some(element) = member {
            self.member(association, element)?;
            member = self.eat("member")?;
        }
        self.xml.end()
    }

    // member ::= roleSpec? topic-ref*
    fn member(&mut self, association: AssociationId, element: Element) -> Result<()> {
        let r#type = self.opt_wrapped_ref("roleSpec")?;
        let r#type = r#type.map_or_else(|| core::null_topic(&mut self.load.builder), Ok)?;
        let player = self.opt_topic_ref()?;
        let player = player.map_or_else(|| core::null_topic(&mut self.load.builder), Ok)?;
        let (role, mut others) = (
            self.load.builder.role(association, r#type, player)?,
            Vec::new(),
        );
        self.more_topic_refs(&mut others)?;
        // One id cannot identify several roles.
        if others.is_empty() {
            self.identify(role, element);
        }
        for player in others {
            self.load.builder.role(association, r#type, player)?;
        }
        Ok(())
    }

    fn resource(&mut self) -> Result<(Cow<'x, str>, Locator<'x>)> {
        if self.eat("resourceRef")?.is_some() {
            let locator = self.link()?;
            return self
                .xml
                .end()
                .map(|()| (locator.into_text(), xsd::ANY_URI.clone()));
        }
        self.expect("resourceData")?;
        let reserved = self.xml.element.namespace;
        match self.xml.text_up_to_child()? {
            (text, false) => Ok((text, xsd::STRING.clone())),
            (text, true) => self
                .document
                .markup(self.xml, text, xsd::STRING.clone(), reserved),
        }
    }

    fn r#type(&mut self, default: &core::Subject) -> Result<TopicId> {
        match self.opt_wrapped_ref("instanceOf")? {
            Some(r#type) => Ok(r#type),
            None => Ok(self
                .load
                .builder
                .topic(Identity::SubjectIdentifier, default)?),
        }
    }

    // scope ::= topic-ref+
    fn scope(&mut self) -> Result<Vec<TopicId>> {
        let mut scope = self.themes.to_vec();
        if self.eat("scope")?.is_some() {
            scope.push(self.topic_ref()?);
            self.more_topic_refs(&mut scope)?;
        }
        Ok(scope)
    }

    /// The one reference in the element `wrapper`, if that is next.
    #[inline]
    fn opt_wrapped_ref(&mut self, wrapper: &'static str) -> Result<Option<TopicId>> {
        if self.eat(wrapper)?.is_none() {
            return Ok(None);
        }
        let topic = self.topic_ref()?;
        self.xml.end().map(|()| Some(topic))
    }

    /// The rest of an element that holds references.
    fn more_topic_refs(&mut self, topics: &mut Vec<TopicId>) -> Result<()> {
        while let Some(topic) = self.opt_topic_ref()? {
            topics.push(topic);
        }
        self.xml.end()
    }

    fn topic_ref(&mut self) -> Result<TopicId> {
        self.opt_topic_ref()?.ok_or_else(|| self.xml.missing())
    }

    fn opt_topic_ref(&mut self) -> Result<Option<TopicId>> {
        let Some((identity, locator)) = self.opt_identity()? else {
            return Ok(None);
        };
        Ok(Some(self.load.builder.topic(identity, &locator)?))
    }

    // topic-ref ::= topicRef | subjectIndicatorRef | resourceRef
    fn opt_identity(&mut self) -> Result<Option<(Identity, Locator<'x>)>> {
        let identity = if self.eat("topicRef")?.is_some() {
            Identity::ItemIdentifier
        } else if self.eat("subjectIndicatorRef")?.is_some() {
            Identity::SubjectIdentifier
        } else if self.eat("resourceRef")?.is_some() {
            Identity::SubjectLocator
        } else {
            return Ok(None);
        };
        let locator = self.link()?;
        self.xml.end().map(|()| Some((identity, locator)))
    }

    /// Where the element just entered points.
    fn link(&mut self) -> Result<Locator<'x>> {
        let at = self.xml.element.at;
        if let Some(other) = self
            .xml
            .attribute(self.xlink, "type")
            .filter(|r#type| r#type != "simple")
        {
            return Err(at.syntax(format!(
                "expected the `xlink:type` `simple`, found {}",
                quoted(&other)
            )));
        }
        let href = self
            .xml
            .attribute(self.xlink, "href")
            .ok_or_else(|| self.xml.lacks("xlink:href"))?;
        let locator = self.document.resolve_against(
            self.bases.current(self.document),
            self.document.trimmed(href),
            at,
        )?;
        self.load.budget.spend_on_locator(locator.as_str(), at)?;
        Ok(locator)
    }

    /// Whether the id is an item identifier or a link to a reifier is known only at the end.
    fn identify(&mut self, item: ItemId, Element { at, id }: Element) {
        if let Some(locator) = id {
            let is_merged_map = item == self.load.builder.map() && !self.load.is_in_main_document();
            self.load.state::<Postponed>().ids.push(Id {
                at,
                item,
                locator,
                is_merged_map,
            });
        }
    }

    fn expect(&mut self, local: &'static str) -> Result<Element> {
        self.eat(local)?.ok_or_else(|| self.xml.missing())
    }

    #[inline(always)]
    fn eat(&mut self, local: &'static str) -> Result<Option<Element>> {
        self.xml.eat(local)?.then(|| self.enter()).transpose()
    }

    #[cold]
    fn with_link_help(&self, fault: Fault) -> Fault {
        match self.xml.attribute(Namespace::NONE, "href") {
            Some(_) => fault.with_help("XTM 1.0 links with `xlink:href`"),
            None => fault,
        }
    }

    fn enter(&mut self) -> Result<Element> {
        let Tag { at, values: [id] } = self
            .xml
            .tag(["id"])
            .map_err(|fault| self.with_link_help(fault))?;
        self.bases.enter(self.xml, self.document)?;
        let Some(id) = id else {
            return Ok(Element { at, id: None });
        };
        let locator = self
            .document
            .id_locator(self.bases.current(self.document), &id, at)?;
        self.load.budget.spend_on_locator(locator.as_str(), at)?;
        Ok(Element {
            at,
            id: Some(locator),
        })
    }
}
