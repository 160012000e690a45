//! The grammar of CXTM. Siblings may come in any order, and topics be numbered in any way.

use std::borrow::Cow;

use foldhash::HashMap;

use super::document::{Document, Item, ItemKind, RolePlayed, Span, Topic, TopicId};
use super::scanner::{Malformed, Result, Scanner, Tag, malformed};
use crate::syntax::Reason;

/// Every entry of a document's vectors takes more than 7 bytes to write.
const LONGEST: u64 = 7 * u32::MAX as u64;

impl<'a> Document<'a> {
    pub(crate) fn parse(source: &'a str) -> Result<Self> {
        if source.len() as u64 > LONGEST {
            return Err(malformed(
                0,
                format!("CXTM can be read up to {LONGEST} bytes"),
            ));
        }
        let mut document = Self::default();
        let mut parser = Parser::new(source, &mut document, |text| text)?;
        parser.start()?;
        parser.topics_and_associations()?;
        parser.end()?;
        Ok(document)
    }

    /// Turns the numbers by which topics were referred to into their positions.
    fn resolve_topic_numbers(&mut self) -> Result<()> {
        let count = self.topics.len() as u32;
        let is_canonical = self
            .topics
            .iter()
            .zip(1..)
            .all(|(topic, number)| topic.number == number);
        let mut positions = HashMap::default();
        for (topic, position) in self.topics.iter().zip(0..).filter(|_| !is_canonical) {
            if positions.insert(topic.number, position).is_some() {
                return Err(malformed(
                    topic.offset,
                    format!("two topics have the number {}", topic.number),
                ));
            }
        }
        for item in self.items.iter_mut().flatten().chain([&mut self.map]) {
            let references = [&mut item.r#type, &mut item.player, &mut item.reifier];
            for topic in references
                .into_iter()
                .flatten()
                .chain(&mut self.themes[item.scope.range()])
            {
                let position = if is_canonical {
                    topic.checked_sub(1).filter(|&position| position < count)
                } else {
                    positions.get(topic).copied()
                };
                *topic = position.ok_or_else(|| Malformed {
                    reason: Reason::Reference,
                    offset: item.offset,
                    message: format!("no topic has the number {topic}"),
                })?;
            }
        }
        Ok(())
    }
}

pub(super) struct Parser<'p, 's, 'a, K> {
    xml: Scanner<'s>,
    document: &'p mut Document<'a>,
    /// Turns a text of the source into one that the document can hold.
    keep: K,
}

// topicMap ::= itemIdentifiers? topic* association*
impl<'p, 's, 'a, K: Fn(Cow<'s, str>) -> Cow<'a, str>> Parser<'p, 's, 'a, K> {
    pub(super) fn new(source: &'s str, document: &'p mut Document<'a>, keep: K) -> Result<Self> {
        let xml = Scanner::new(source)?;
        Ok(Self {
            xml,
            document,
            keep,
        })
    }

    pub(super) fn start(&mut self) -> Result<()> {
        let Tag {
            offset,
            values: [reifier],
        } = self.xml.open("topicMap", ["reifier"])?;
        self.xml.skip_between_tags()?;
        self.document.map = Item {
            offset,
            reifier: opt_number(reifier, "reifier", offset)?,
            item_identifiers: self.locators("itemIdentifiers")?,
            ..Item::default()
        };
        Ok(())
    }

    pub(super) fn topics_and_associations(&mut self) -> Result<()> {
        while let Some(tag) = self.xml.opt_open("topic", ["number"])? {
            self.topic(&tag)?;
        }
        self.items(ItemKind::Association, Self::association)
            .map(drop)
    }

    pub(super) fn end(&mut self) -> Result<()> {
        self.xml.close("topicMap")?;
        self.xml.end()?;
        self.document.resolve_topic_numbers()
    }

    // topic ::= subjectIdentifiers? subjectLocators? itemIdentifiers? name* occurrence* rolePlayed*
    fn topic(&mut self, tag: &Tag<'s, 1>) -> Result<()> {
        self.xml.skip_between_tags()?;
        let topic = Topic {
            offset: tag.offset,
            number: number(tag.values[0], "number", tag.offset)?,
            identities: [
                self.locators("subjectIdentifiers")?,
                self.locators("subjectLocators")?,
                self.locators("itemIdentifiers")?,
            ],
            names: self.items(ItemKind::Name, Self::name)?,
            occurrences: self.items(ItemKind::Occurrence, Self::occurrence)?,
            roles_played: self.roles_played()?,
        };
        push(&mut self.document.topics, topic);
        self.xml.close("topic")
    }

    // name ::= value type scope? variant* itemIdentifiers?
    fn name(&mut self, item: &mut Item) -> Result<()> {
        item.literal = self.literal(false)?;
        item.r#type = Some(self.topic_ref("type")?);
        item.scope = self.scope()?;
        item.parts = self.items(ItemKind::Variant, Self::variant)?;
        Ok(())
    }

    // variant ::= value datatype scope? itemIdentifiers?
    fn variant(&mut self, item: &mut Item) -> Result<()> {
        item.literal = self.literal(true)?;
        item.scope = self.scope()?;
        Ok(())
    }

    // occurrence ::= value datatype type scope? itemIdentifiers?
    fn occurrence(&mut self, item: &mut Item) -> Result<()> {
        item.literal = self.literal(true)?;
        item.r#type = Some(self.topic_ref("type")?);
        item.scope = self.scope()?;
        Ok(())
    }

    // association ::= type role* scope? itemIdentifiers?
    fn association(&mut self, item: &mut Item) -> Result<()> {
        item.r#type = Some(self.topic_ref("type")?);
        item.parts = self.items(ItemKind::Role, Self::role)?;
        item.scope = self.scope()?;
        Ok(())
    }

    // role ::= player type itemIdentifiers?
    fn role(&mut self, item: &mut Item) -> Result<()> {
        item.player = Some(self.topic_ref("player")?);
        item.r#type = Some(self.topic_ref("type")?);
        Ok(())
    }

    /// Any number of elements of one kind: their attributes, `content`, and their item identifiers.
    #[inline(always)]
    fn items(
        &mut self,
        kind: ItemKind,
        content: impl Fn(&mut Self, &mut Item) -> Result<()>,
    ) -> Result<Span> {
        let start = self.document.items(kind).len();
        while let Some(Tag { offset, values }) =
            self.xml.opt_open(kind.name(), ["number", "reifier"])?
        {
            self.xml.skip_between_tags()?;
            number(values[0], "number", offset)?;
            let mut item = Item {
                offset,
                reifier: opt_number(values[1], "reifier", offset)?,
                ..Item::default()
            };
            content(self, &mut item)?;
            item.item_identifiers = self.locators("itemIdentifiers")?;
            push(&mut self.document.items[kind as usize], item);
            self.xml.close(kind.name())?;
        }
        Ok(Span::new(start..self.document.items(kind).len()))
    }

    fn literal(&mut self, has_datatype: bool) -> Result<Span> {
        let start = self.document.texts.len();
        self.xml.open("value", [])?;
        self.rest_of_text("value")?;
        if has_datatype {
            self.xml.open("datatype", [])?;
            self.rest_of_text("datatype")?;
        }
        Ok(Span::new(start..self.document.texts.len()))
    }

    // subjectIdentifiers, subjectLocators, itemIdentifiers ::= locator*
    #[inline(always)]
    fn locators(&mut self, name: &str) -> Result<Span> {
        let start = self.document.texts.len();
        if self.xml.opt_open(name, [])?.is_some() {
            self.xml.skip_between_tags()?;
            while self.xml.opt_open("locator", [])?.is_some() {
                self.rest_of_text("locator")?;
            }
            self.xml.close(name)?;
        }
        Ok(Span::new(start..self.document.texts.len()))
    }

    // scope ::= scopingTopic*
    fn scope(&mut self) -> Result<Span> {
        let start = self.document.themes.len();
        if self.xml.opt_open("scope", [])?.is_some() {
            self.xml.skip_between_tags()?;
            while let Some(tag) = self.xml.opt_open("scopingTopic", ["topicref"])? {
                self.document
                    .themes
                    .push(number(tag.values[0], "topicref", tag.offset)?);
                self.rest_of_empty("scopingTopic")?;
            }
            self.xml.close("scope")?;
        }
        Ok(Span::new(start..self.document.themes.len()))
    }

    fn roles_played(&mut self) -> Result<Span> {
        let start = self.document.roles_played.len();
        while let Some(Tag {
            offset,
            values: [reference],
        }) = self.xml.opt_open("rolePlayed", ["ref"])?
        {
            let played = reference.and_then(role_played).ok_or_else(|| {
                malformed(
                    offset,
                    "expected an attribute such as ref=\"association.1.role.2\"".to_owned(),
                )
            })?;
            push(&mut self.document.roles_played, played);
            self.rest_of_empty("rolePlayed")?;
        }
        Ok(Span::new(start..self.document.roles_played.len()))
    }

    #[inline(always)]
    fn topic_ref(&mut self, name: &str) -> Result<TopicId> {
        let tag = self.xml.open(name, ["topicref"])?;
        self.rest_of_empty(name)?;
        number(tag.values[0], "topicref", tag.offset)
    }

    #[inline(always)]
    fn rest_of_text(&mut self, name: &str) -> Result<()> {
        push(&mut self.document.texts, (self.keep)(self.xml.text()?));
        self.xml.close(name)
    }

    #[inline(always)]
    fn rest_of_empty(&mut self, name: &str) -> Result<()> {
        self.xml.skip_between_tags()?;
        self.xml.close(name)
    }
}

/// A vector that doubles its way up leaves as much again behind in the heap, a fifth of the memory
/// of a large `diff`. A block of 32 MiB gets pages of its own, which cost nothing until they are used.
fn push<T>(vector: &mut Vec<T>, entry: T) {
    if vector.len() == 1 << 14 {
        vector.reserve((32 << 20) / size_of::<T>());
    }
    vector.push(entry);
}

fn role_played(reference: &str) -> Option<RolePlayed> {
    let (association, role) = reference.strip_prefix("association.")?.split_once('.')?;
    Some(RolePlayed {
        association: association.parse().ok()?,
        role: role.strip_prefix("role.")?.parse().ok()?,
    })
}

fn number(value: Option<&str>, attribute: &str, offset: usize) -> Result<u32> {
    let number = value.and_then(|value| value.parse().ok());
    number.ok_or_else(|| {
        malformed(
            offset,
            format!("expected the attribute `{attribute}` with a whole number"),
        )
    })
}

fn opt_number(value: Option<&str>, attribute: &str, offset: usize) -> Result<Option<u32>> {
    value.map(|_| number(value, attribute, offset)).transpose()
}
