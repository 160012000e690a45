//! XTM 2.0 and 2.1, ISO/IEC 13250-3. Each function starts just inside its element and leaves it.

use std::borrow::Cow;

use canon::{AssociationId, Identity, ItemId, Locator, NameId, TopicId, xsd};

use super::merge_map;
use crate::syntax::document::Document;
use crate::syntax::lenient::Departure;
use crate::syntax::load::Load;
use base::fault::{Position, Result, quoted};
use base::xml::{Cursor, Tag};

struct Parser<'p, 'a, 'x> {
    load: &'p mut Load<'a>,
    document: &'a Document<'a>,
    xml: &'p mut Cursor<'x>,
    /// An XTM 1.0 `mergeMap` adds these themes to every scope.
    themes: &'p [TopicId],
    is_2_1: bool,
}

/// What every reifiable element starts with, kept until its item exists.
struct Reifiable<'x> {
    at: Position,
    reifier: Option<TopicId>,
    item_identifiers: Vec<(Position, Locator<'x>)>,
}

// topicMap ::= @version reifiable mergeMap* (topic | association)*
pub(super) fn topic_map<'a>(
    load: &mut Load<'a>,
    document: &'a Document<'a>,
    xml: &mut Cursor<'_>,
    themes: &[TopicId],
) -> Result<()> {
    let Tag {
        at,
        values: [version, reifier],
    } = xml.tag(["version", "reifier"])?;
    let version = version.ok_or_else(|| xml.lacks("version"))?;
    let version = version.trim_ascii();
    if !matches!(version, "2.0" | "2.1") {
        return Err(at.syntax(format!(
            "expected the version `2.0` or `2.1`, found {}",
            quoted(version)
        )));
    }
    let mut p = Parser {
        load,
        document,
        xml,
        themes,
        is_2_1: version == "2.1",
    };
    p.head(reifier, at)?;
    loop {
        if p.xml.eat("topic")? {
            p.topic()?;
        } else if p.xml.eat("association")? {
            p.association()?;
        } else if p.xml.is_before("mergeMap")?
            || p.xml.is_before("itemIdentity")?
            || p.xml.is_before("reifier")?
        {
            let message = format!("<{}> comes too late in <topicMap>", p.xml.element.qualified);
            document.tolerate(Departure::CHILD_ORDER, p.xml.element.at, &message)?;
            p.head(None, at)?;
        } else {
            return p.xml.end();
        }
    }
}

impl<'x> Parser<'_, '_, 'x> {
    /// What comes before a map's topics and associations.
    fn head(&mut self, reifier: Option<Cow<'x, str>>, at: Position) -> Result<()> {
        let mut reifiable = self.reifiable_with(reifier, at)?;
        if let Some(reifier) = reifiable.reifier.take() {
            self.load.reify_map(reifier, at)?;
        }
        self.attach(self.load.builder.map(), reifiable)?;
        while self.xml.eat("mergeMap")? {
            let (at, target) = self.href()?;
            if target.as_str().contains('#') {
                return Err(at.syntax("the `href` of <mergeMap> cannot have a fragment"));
            }
            merge_map(self.load, &target, self.themes, at)?;
        }
        Ok(())
    }

    // topic ::= @id (itemIdentity | subjectIdentifier | subjectLocator)* instanceOf?
    //           (name | occurrence)*
    fn topic(&mut self) -> Result<()> {
        let Tag { at, values: [id] } = self.xml.tag(["id"])?;
        let (topic, mut has_identity) = (self.load.at(at).new_topic()?, id.is_some());
        let mut from_id = match id {
            Some(id) => {
                // The public suite has an id on two topics, which then merge.
                let locator = self.document.id_locator(&self.document.locator, &id, at)?;
                self.load
                    .identify(topic, Identity::ItemIdentifier, &locator, at)?;
                Some(locator)
            }
            None if self.is_2_1 => None,
            None => {
                return Err(self
                    .xml
                    .lacks("id")
                    .with_help("it is optional only in XTM 2.1"));
            }
        };
        while let Some(identity) = self.eat_identity()? {
            let (at, locator) = self.href()?;
            // Writers take the `id` from the item identifiers and list them all, which is no repeat.
            if identity == Identity::ItemIdentifier
                && from_id.take_if(|it| *it == locator).is_some()
            {
                continue;
            }
            self.load.identify(topic, identity, &locator, at)?;
            has_identity = true;
        }
        if !has_identity {
            return Err(at.syntax("a <topic> needs an `id`, or an <itemIdentity>, <subjectIdentifier> or <subjectLocator>"));
        }
        while self.xml.eat("instanceOf")? {
            for r#type in self.topic_refs()? {
                self.load.builder.type_instance(r#type, topic)?;
            }
            if !self.xml.is_before("instanceOf")? {
                break;
            }
            let message = "a <topic> has only one <instanceOf>, which holds all its types";
            self.document.tolerate(
                Departure::REPEATED_INSTANCE_OF,
                self.xml.element.at,
                message,
            )?;
        }
        loop {
            if self.xml.eat("name")? {
                self.name(topic)?;
            } else if self.xml.eat("occurrence")? {
                self.occurrence(topic)?;
            } else {
                return self.xml.end();
            }
        }
    }

    fn eat_identity(&mut self) -> Result<Option<Identity>> {
        Ok(if self.xml.eat("itemIdentity")? {
            Some(Identity::ItemIdentifier)
        } else if self.xml.eat("subjectIdentifier")? {
            Some(Identity::SubjectIdentifier)
        } else {
            self.xml
                .eat("subjectLocator")?
                .then_some(Identity::SubjectLocator)
        })
    }

    // name ::= reifiable type? scope? value variant*
    fn name(&mut self, topic: TopicId) -> Result<()> {
        let (reifiable, r#type, scope) = (self.reifiable()?, self.opt_type()?, self.scope()?);
        if !self.xml.eat("value")? {
            return Err(self.xml.missing());
        }
        self.xml.tag([])?;
        let name = self
            .load
            .builder
            .name(topic, r#type, &self.xml.text()?, &scope)?;
        self.attach(name.into(), reifiable)?;
        while self.xml.eat("variant")? {
            self.variant(name)?;
        }
        self.xml.end()
    }

    // variant ::= reifiable scope (resourceRef | resourceData)
    fn variant(&mut self, name: NameId) -> Result<()> {
        let reifiable = self.reifiable()?;
        if !self.xml.eat("scope")? {
            return Err(self.xml.missing());
        }
        let (themes, (value, datatype)) = (self.topic_refs()?, self.resource()?);
        let variant = self
            .load
            .variant(name, (&value, &datatype), &themes, reifiable.at)?;
        self.attach(variant, reifiable)?;
        self.xml.end()
    }

    // occurrence ::= reifiable type scope? (resourceRef | resourceData)
    fn occurrence(&mut self, topic: TopicId) -> Result<()> {
        let (reifiable, r#type, scope) = (self.reifiable()?, self.r#type()?, self.scope()?);
        let (value, datatype) = self.resource()?;
        let occurrence = self
            .load
            .builder
            .occurrence(topic, r#type, &value, &datatype, &scope)?;
        self.attach(occurrence, reifiable)?;
        self.xml.end()
    }

    // association ::= reifiable type scope? role+
    fn association(&mut self) -> Result<()> {
        let (reifiable, r#type, scope) = (self.reifiable()?, self.r#type()?, self.scope()?);
        let association = self.load.at(reifiable.at).association(r#type, &scope)?;
        self.attach(association.into(), reifiable)?;
        if !self.xml.eat("role")? {
            return Err(self.xml.missing());
        }
        self.role(association)?;
        while self.xml.eat("role")? {
            self.role(association)?;
        }
        self.xml.end()
    }

    // role ::= reifiable type topic-ref
    fn role(&mut self, association: AssociationId) -> Result<()> {
        let (reifiable, r#type, player) = (self.reifiable()?, self.r#type()?, self.topic_ref()?);
        let role = self.load.builder.role(association, r#type, player)?;
        self.attach(role, reifiable)?;
        self.xml.end()
    }

    fn resource(&mut self) -> Result<(Cow<'x, str>, Locator<'x>)> {
        if self.xml.eat("resourceRef")? {
            return Ok((self.href()?.1.into_text(), xsd::ANY_URI.clone()));
        }
        if !self.xml.eat("resourceData")? {
            return Err(self.xml.missing());
        }
        let Tag {
            at,
            values: [datatype],
        } = self.xml.tag(["datatype"])?;
        let datatype = self.document.datatype(datatype, at)?;
        let reserved = self.xml.element.namespace;
        let value = match self.xml.text_up_to_child()? {
            start if datatype == xsd::ANY_TYPE => {
                self.xml.canonical_content(start, reserved)?.into()
            }
            (text, true) => return self.document.markup(self.xml, text, datatype, reserved),
            (text, _) if datatype == xsd::ANY_URI => {
                self.document.resolve_content(&text, at)?.into_text()
            }
            (text, _) => text,
        };
        Ok((value, datatype))
    }

    #[inline]
    fn reifiable(&mut self) -> Result<Reifiable<'x>> {
        let Tag {
            at,
            values: [reifier],
        } = self.xml.tag(["reifier"])?;
        self.reifiable_with(reifier, at)
    }

    // reifiable ::= (@reifier | reifier)? itemIdentity*
    #[inline]
    fn reifiable_with(
        &mut self,
        attribute: Option<Cow<'x, str>>,
        at: Position,
    ) -> Result<Reifiable<'x>> {
        let mut reifier = None;
        if let Some(reference) = attribute {
            let locator = self
                .document
                .resolve(self.document.trimmed(reference), at)?;
            reifier = Some(
                self.load
                    .builder
                    .topic(Identity::ItemIdentifier, &locator)?,
            );
        }
        if self.eat_since_2_1("reifier")? {
            if reifier.is_some() {
                let message = "<reifier> cannot be used together with the attribute `reifier`";
                return Err(self.xml.element.at.syntax(message));
            }
            reifier = Some(self.lone_topic_ref()?);
        }
        let mut item_identifiers = Vec::new();
        while self.xml.eat("itemIdentity")? {
            item_identifiers.push(self.href()?);
        }
        Ok(Reifiable {
            at,
            reifier,
            item_identifiers,
        })
    }

    #[inline]
    fn attach(&mut self, item: ItemId, reifiable: Reifiable<'x>) -> Result<()> {
        if let Some(reifier) = reifiable.reifier {
            self.load.at(reifiable.at).reify(item, reifier)?;
        }
        for (at, locator) in reifiable.item_identifiers {
            self.load.identify_item(item, &locator, at)?;
        }
        Ok(())
    }

    fn r#type(&mut self) -> Result<TopicId> {
        self.opt_type()?.ok_or_else(|| self.xml.missing())
    }

    // type ::= topic-ref
    fn opt_type(&mut self) -> Result<Option<TopicId>> {
        self.xml
            .eat("type")?
            .then(|| self.lone_topic_ref())
            .transpose()
    }

    // scope ::= topic-ref+
    #[inline]
    fn scope(&mut self) -> Result<Vec<TopicId>> {
        let mut scope = match self.xml.eat("scope")? {
            true => self.topic_refs()?,
            false => Vec::new(),
        };
        scope.extend_from_slice(self.themes);
        Ok(scope)
    }

    /// The content of an element that holds one reference.
    fn lone_topic_ref(&mut self) -> Result<TopicId> {
        self.xml.tag([])?;
        let topic = self.topic_ref()?;
        self.xml.end().map(|()| topic)
    }

    /// The content of an element that holds one or more references.
    fn topic_refs(&mut self) -> Result<Vec<TopicId>> {
        self.xml.tag([])?;
        let mut topics = vec![self.topic_ref()?];
        while let Some(topic) = self.opt_topic_ref()? {
            topics.push(topic);
        }
        self.xml.end().map(|()| self.load.set_of(topics))
    }

    fn topic_ref(&mut self) -> Result<TopicId> {
        self.opt_topic_ref()?.ok_or_else(|| self.xml.missing())
    }

    // topic-ref ::= topicRef | subjectIdentifierRef | subjectLocatorRef
    fn opt_topic_ref(&mut self) -> Result<Option<TopicId>> {
        let identity = if self.xml.eat("topicRef")? {
            Identity::ItemIdentifier
        } else if self.eat_since_2_1("subjectIdentifierRef")? {
            Identity::SubjectIdentifier
        } else if self.eat_since_2_1("subjectLocatorRef")? {
            Identity::SubjectLocator
        } else {
            return Ok(None);
        };
        let (at, locator) = self.href()?;
        if identity == Identity::ItemIdentifier {
            if !self.is_2_1 {
                check_fragment(&locator, at)?;
            }
            // A match by subject identifier adds no item identifier.
            let find = |identity| self.load.builder.find(identity, &locator);
            if let Some(topic) = find(identity).or_else(|| find(Identity::SubjectIdentifier)) {
                return Ok(Some(topic));
            }
        }
        Ok(Some(self.load.builder.topic(identity, &locator)?))
    }

    #[inline(always)]
    fn eat_since_2_1(&mut self, local: &'static str) -> Result<bool> {
        if self.is_2_1 {
            return self.xml.eat(local);
        }
        match self.xml.is_before(local)? {
            true => Err((self.xml.element.at).syntax(format!("<{local}> needs `version=\"2.1\"`"))),
            false => Ok(false),
        }
    }

    /// An empty element with an `href`.
    #[inline]
    fn href(&mut self) -> Result<(Position, Locator<'x>)> {
        let Tag { at, values: [href] } = self.xml.tag(["href"])?;
        let href = href.ok_or_else(|| self.xml.lacks("href"))?;
        let locator = self.document.resolve(self.document.trimmed(href), at)?;
        self.xml.end()?;
        Ok((at, locator))
    }
}

/// In XTM 2.0 a `topicRef` points at an element by its bare name.
fn check_fragment(locator: &Locator<'_>, at: Position) -> Result<()> {
    let text = locator.as_str();
    match text.get(locator.without_fragment().as_str().len() + 1..) {
        None | Some("") => Err(at
            .syntax("the `href` of <topicRef> needs a fragment")
            .with_help("it is optional only in XTM 2.1")),
        Some(fragment) if fragment.ends_with(')') && fragment.contains('(') => {
            Err(at.syntax("the fragment of <topicRef> must be a bare name, not an XPointer scheme"))
        }
        Some(_) => Ok(()),
    }
}
