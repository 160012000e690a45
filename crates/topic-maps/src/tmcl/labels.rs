//! Naming topics and statements as their author wrote them, in the manner of CTM.

use canon::{Association, Identity, Item, Topic};

use super::vocabulary::{TMCL, TMDM};
use base::text::clipped;

/// How many identifiers of a topic are considered, and how many roles or themes are shown.
const MEMBERS: usize = 8;
/// How many characters of a value are shown.
const CHARACTERS: usize = 100;
/// How many bytes of an identifier are shown, beyond the length of the document's own.
const LOCATOR_BYTES: usize = 500;

#[derive(Clone, Copy, Debug)]
pub(super) struct Labels<'m> {
    document: &'m str,
}

impl<'m> Labels<'m> {
    pub(super) fn new(base: &'m str) -> Self {
        Self {
            document: base.split_once('#').map_or(base, |(document, _)| document),
        }
    }

    /// An id in the document if the topic has one, else the most telling of its other identifiers.
    pub(super) fn topic(self, topic: Topic<'_>) -> String {
        // A topic is named in each of its findings, so a long identifier is cut short.
        let all = |identity| {
            topic
                .identifiers(identity)
                .take(MEMBERS)
                .map(|it| clipped(it, self.document.len() + LOCATOR_BYTES))
        };
        let written = || all(Identity::ItemIdentifier).filter(|locator| !is_generated(locator));
        (written()
            .filter_map(|locator| self.id(&locator).map(str::to_owned))
            .min())
        .or_else(|| {
            all(Identity::SubjectIdentifier)
                .min()
                .as_deref()
                .map(subject_identifier)
        })
        .or_else(|| {
            all(Identity::SubjectLocator)
                .min()
                .map(|locator| format!("=<{locator}>"))
        })
        .or_else(|| {
            let locator = written()
                .min()
                .or_else(|| all(Identity::ItemIdentifier).min())?;
            Some(format!("^<{}>", self.relative(&locator)))
        })
        .unwrap_or_default()
    }

    /// Like [`Self::topic`], but nothing for a topic that only a CTM wildcard identifies.
    pub(super) fn written(self, topic: Topic<'_>) -> Option<String> {
        let has = |identity| topic.identifiers(identity).len() > 0;
        let written = has(Identity::SubjectIdentifier)
            || has(Identity::SubjectLocator)
            || !topic
                .identifiers(Identity::ItemIdentifier)
                .all(is_generated);
        written.then(|| self.topic(topic))
    }

    pub(super) fn any_of(self, topics: &[Topic<'_>]) -> String {
        let shown = topics.iter().take(MEMBERS).map(|&topic| self.topic(topic));
        let rest = (topics.len() > MEMBERS).then(|| "another".to_owned());
        base::text::one_of(&Vec::from_iter(shown.chain(rest)))
    }

    pub(super) fn item(self, item: Item<'_>) -> String {
        match item {
            Item::Map => "the map".to_owned(),
            Item::Name(name) => {
                let r#type = match self.topic(name.r#type()) {
                    default if default == "tm:topic-name" => String::new(),
                    other => other + " ",
                };
                let (value, scope) = (quoted(name.value()), self.scope(name.scope()));
                format!(
                    "the {type}name {value}{scope} of {}",
                    self.topic(name.parent())
                )
            }
            Item::Variant(variant) => format!(
                "the variant {}{} of {}",
                quoted(variant.value()),
                self.scope(variant.scope()),
                self.item(Item::Name(variant.parent()))
            ),
            Item::Occurrence(occurrence) => format!(
                "the {} occurrence {}{} of {}",
                self.topic(occurrence.r#type()),
                quoted(occurrence.value()),
                self.scope(occurrence.scope()),
                self.topic(occurrence.parent())
            ),
            Item::Association(association) => {
                format!("the association {}", self.association(association))
            }
            Item::Role(role) => format!(
                "the {} role of {} in {}",
                self.topic(role.r#type()),
                self.topic(role.player()),
                self.association(role.parent())
            ),
        }
    }

    fn association(self, association: Association<'_>) -> String {
        let roles = association.roles().map(|role| {
            format!(
                "{}: {}",
                self.topic(role.r#type()),
                self.topic(role.player())
            )
        });
        format!(
            "{}({}){}",
            self.topic(association.r#type()),
            list(roles),
            self.scope(association.scope())
        )
    }

    fn scope<'t>(self, themes: impl ExactSizeIterator<Item = Topic<'t>>) -> String {
        match themes.len() {
            0 => String::new(),
            _ => format!(" @{}", list(themes.map(|theme| self.topic(theme)))),
        }
    }

    fn id(self, locator: &str) -> Option<&str> {
        locator.strip_prefix(self.document)?.strip_prefix('#')
    }

    fn relative(self, locator: &str) -> &str {
        let folder = self
            .document
            .rfind('/')
            .map_or("", |slash| &self.document[..=slash]);
        let fragment = locator
            .strip_prefix(self.document)
            .filter(|rest| rest.starts_with('#'));
        fragment
            .or_else(|| locator.strip_prefix(folder))
            .unwrap_or(locator)
    }
}

/// `value` in quotes, cut short if it is long.
pub(super) fn quoted(value: &str) -> String {
    match value.char_indices().nth(CHARACTERS) {
        Some((end, _)) => format!("{:?}…", &value[..end]),
        None => format!("{value:?}"),
    }
}

fn subject_identifier(locator: &str) -> String {
    [("tmcl", TMCL), ("tm", TMDM)]
        .into_iter()
        .find_map(|(prefix, namespace)| {
            Some(format!("{prefix}:{}", locator.strip_prefix(namespace)?))
        })
        .unwrap_or_else(|| format!("<{locator}>"))
}

fn is_generated(locator: &str) -> bool {
    locator.contains("#$__")
}

fn list(members: impl ExactSizeIterator<Item = String>) -> String {
    let rest = if members.len() > MEMBERS { ", …" } else { "" };
    members.take(MEMBERS).collect::<Vec<_>>().join(", ") + rest
}
