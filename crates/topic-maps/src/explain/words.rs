//! Naming topics and statements in the map's own identifiers. All text is bounded and printable.

use std::fmt::{self, Write};

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::kind::Thing;
use super::side::Side;
use crate::syntax::cxtm::document::{Identity, Item, ItemKind, TopicId};
use base::byte_diff::{code_point, push_visible};

const CORE: &str = "http://psi.topicmaps.org/iso13250/model/";
const XSD: &str = "http://www.w3.org/2001/XMLSchema#";
const MOST_CHARACTERS: usize = 100;
const MOST_LISTED: usize = 6;

/// What a difference is about.
pub(super) enum Owner<'a> {
    Map,
    Topic(&'a Side<'a>, TopicId),
    Item {
        side: &'a Side<'a>,
        kind: ItemKind,
        index: usize,
        owner: &'a Owner<'a>,
    },
}

impl Owner<'_> {
    /// The name to use after "of".
    pub(super) fn short(&self) -> String {
        match self {
            Self::Topic(side, topic) => side.topic(*topic),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Owner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Map => f.write_str("the map"),
            Self::Topic(side, topic) => write!(f, "topic {}", side.topic(topic)),
            Self::Item {
                side,
                kind,
                index,
                owner,
            } => {
                write!(
                    f,
                    "the {} {}",
                    kind.name(),
                    side.statement(kind, index, None)
                )?;
                match owner {
                    Self::Map => Ok(()),
                    _ => write!(f, " of {}", owner.short()),
                }
            }
        }
    }
}

impl Side<'_> {
    /// A topic, by the identifier that its author most likely typed.
    pub(super) fn topic(&self, topic: TopicId) -> String {
        self.labels(topic).next().unwrap_or_default()
    }

    /// Names several topics. They may share identifiers, so each is named by one that tells it from
    /// those before it.
    pub(super) fn topics(&self, topics: &[TopicId]) -> String {
        let mut labels = Vec::new();
        for &topic in topics.iter().take(MOST_LISTED) {
            let label = self.labels(topic).find(|label| !labels.contains(label));
            labels.push(label.unwrap_or_default());
        }
        let last = match topics.len() - labels.len() {
            0 => labels.pop().unwrap_or_default(),
            more => format!("{more} more"),
        };
        match labels.is_empty() {
            true => last,
            false => format!("{} and {last}", labels.join(", ")),
        }
    }

    /// What an item is called when it is missing or extra.
    pub(super) fn thing(&self, kind: ItemKind, index: usize) -> Thing {
        match self.typing(kind, self.item(kind, index)) {
            Some(_) => Thing::Type,
            None => Thing::Item(kind),
        }
    }

    /// Whose the item is, and the item itself. `other` is a value to tell this one from.
    pub(super) fn owner_and_item(
        &self,
        owner: &Owner<'_>,
        kind: ItemKind,
        index: usize,
        other: Option<&str>,
    ) -> (String, String) {
        let item = self.item(kind, index);
        match self.typing(kind, item) {
            Some([instance, r#type]) => (
                Owner::Topic(self, instance).to_string(),
                self.topic(r#type) + &self.scope(item),
            ),
            None => (owner.to_string(), self.statement(kind, index, other)),
        }
    }

    /// Describes an item by the properties that its equality depends on, leaving out the default
    /// type and datatype.
    pub(super) fn statement(&self, kind: ItemKind, index: usize, other: Option<&str>) -> String {
        let item = self.item(kind, index);
        let topic =
            |topic: Option<TopicId>| topic.map(|topic| self.topic(topic)).unwrap_or_default();
        let mut words = match kind {
            ItemKind::Role => format!("{}: {}", topic(item.r#type), topic(item.player)),
            ItemKind::Association => {
                let roles = list(
                    item.parts
                        .range()
                        .map(|role| self.statement(ItemKind::Role, role, None)),
                );
                format!("{}({roles})", topic(item.r#type))
            }
            ItemKind::Name | ItemKind::Variant | ItemKind::Occurrence => {
                quoted(self.document.value(item).unwrap_or_default(), other)
            }
        };
        if let Some(datatype) = self.document.datatype(item) {
            let _ = match datatype.strip_prefix(XSD) {
                Some("string") => Ok(()),
                Some(name) => write!(words, "^^xsd:{}", visible(name, None)),
                None => write!(words, "^^{}", locator(datatype, None)),
            };
        }
        if kind == ItemKind::Occurrence
            || kind == ItemKind::Name && !self.is_core(item.r#type, "topic-name")
        {
            let _ = write!(words, " of type {}", topic(item.r#type));
        }
        words + &self.scope(item)
    }

    /// Whether the topic is one of the data model's own, with nothing said about it.
    pub(super) fn is_bare_core_topic(&self, topic: TopicId) -> bool {
        let topic = &self.document.topics[topic as usize];
        let identities = topic.identities.map(|span| self.document.texts(span));
        matches!(identities, [[identifier], [], []] if identifier.starts_with(CORE))
            && topic
                .statements()
                .iter()
                .all(|(_, span)| span.range().is_empty())
    }

    /// Every way to name a topic, best first. The last is its number.
    fn labels(&self, topic: TopicId) -> impl Iterator<Item = String> {
        let topic = &self.document.topics[topic as usize];
        let [identifiers, locators, items] =
            Identity::ALL.map(|identity| self.document.locators(topic, identity).iter());
        // A reader makes up identifiers with a `$` for topics that have no name of their own.
        let is_local = |text: &str| text.starts_with('#') && !text.starts_with("#$");
        let local = items.clone().filter(move |text| is_local(text));
        let others = items.filter(move |text| !is_local(text));
        (local.chain(identifiers).map(|text| locator(text, None)))
            .chain(locators.map(|text| format!("={}", locator(text, None))))
            .chain(others.map(|text| locator(text, None)))
            .chain([format!("number {}", topic.number)])
    }

    fn scope(&self, item: &Item) -> String {
        match self.document.themes(item) {
            [] => String::new(),
            themes => format!(
                " in scope {}",
                list(themes.iter().map(|&theme| self.topic(theme)))
            ),
        }
    }

    /// The instance and the type, if the item is an association that says no more than that.
    fn typing(&self, kind: ItemKind, item: &Item) -> Option<[TopicId; 2]> {
        if kind != ItemKind::Association || !self.is_core(item.r#type, "type-instance") {
            return None;
        }
        let roles @ [_, _] = &self.document.items(ItemKind::Role)[item.parts.range()] else {
            return None;
        };
        let player = |name| {
            roles
                .iter()
                .find(|role| self.is_core(role.r#type, name))?
                .player
        };
        Some([player("instance")?, player("type")?])
    }

    fn is_core(&self, topic: Option<TopicId>, name: &str) -> bool {
        topic.is_some_and(|topic| {
            let identifiers = self.document.locators(
                &self.document.topics[topic as usize],
                Identity::SubjectIdentifier,
            );
            identifiers
                .iter()
                .any(|identifier| identifier.strip_prefix(CORE) == Some(name))
        })
    }
}

/// A locator, in quotes only if its ends could not be seen without them.
pub(super) fn locator(text: &str, other: Option<&str>) -> String {
    if text.is_empty() || text.contains(' ') || !is_nfc(text) {
        quoted(text, other)
    } else {
        visible(text, other)
    }
}

fn quoted(text: &str, other: Option<&str>) -> String {
    format!(
        "\"{}\"{}",
        visible(text, other),
        if is_nfc(text) { "" } else { " (not in NFC)" }
    )
}

/// `text`, cut if it is long to the part where it differs from `other`.
fn visible(text: &str, other: Option<&str>) -> String {
    let spell_out_all = other.is_some_and(|other| text != other && text.nfc().eq(other.nfc()));
    let common = other.map_or(0, |other| {
        text.chars()
            .zip(other.chars())
            .take_while(|(a, b)| a == b)
            .count()
    });
    let length = text.chars().count();
    let start = common
        .saturating_sub(MOST_CHARACTERS / 2)
        .min(length.saturating_sub(MOST_CHARACTERS));
    let mut shown = String::from(if start > 0 { "…" } else { "" });
    for c in text.chars().skip(start).take(MOST_CHARACTERS) {
        if spell_out_all && !c.is_ascii() {
            shown += &code_point(c);
        } else {
            push_visible(&mut shown, c);
        }
    }
    shown
        + if start + MOST_CHARACTERS < length {
            "…"
        } else {
            ""
        }
}

fn list(members: impl ExactSizeIterator<Item = String>) -> String {
    let more = members
        .len()
        .checked_sub(MOST_LISTED)
        .filter(|&more| more > 0);
    let members = members
        .take(MOST_LISTED)
        .chain(more.map(|more| format!("and {more} more")));
    members.collect::<Vec<_>>().join(", ")
}
