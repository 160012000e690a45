//! The reader of CXTM itself.
//!
//! `scanner` and `parser` make a [`Document`], which explanations compare as it is written. This
//! file puts one into a builder. `rolePlayed` and the numbers of statements follow from the rest,
//! and are not used.

pub(crate) mod document;
mod parser;
mod pieces;
mod scanner;

use std::borrow::Cow;

use canon::{Builder, ItemId, Locator, TopicId, xsd};

use super::load::{Grammar, Load};
use super::{Diagnostic, ReadError, Reason};
use base::fault::{self, Position};
use document::{Document, Identity, Item, ItemKind};

pub(super) const GRAMMAR: Grammar = Grammar {
    encoding: base::xml::ENCODING,
    read,
};

fn read(load: &mut Load<'_>, source: &super::document::Document<'_>) -> fault::Result<()> {
    let document = Document::parse(source.text)
        .map_err(|bad| source.at(bad.offset).rejected(bad.reason, bad.message))?;
    // CXTM repeats a name's themes in each variant, but a faulty document may leave them out.
    for name in document.items(ItemKind::Name) {
        let inherited = document.themes(name).len() * name.parts.range().len();
        load.inherit(inherited, source.at(name.offset))?;
    }
    let mut loader = Loader {
        document: &document,
        base: Base::new(&source.locator),
        is_main: load.is_in_main_document(),
        builder: &mut load.builder,
        topics: Vec::new(),
        start: source.start,
        offset: 0,
    };
    let loaded = loader.topic_map();
    loaded.map_err(|error| {
        source
            .at(loader.offset)
            .rejected(Reason::Model, error.to_string())
    })
}

/// The document in `source` as it is written.
pub(crate) fn parse<'a>(source: &'a str, name: &str) -> Result<Document<'a>, ReadError> {
    Document::parse(source).map_err(|malformed| {
        let diagnostic = Diagnostic::new(name, malformed.message).at(source, malformed.offset);
        ReadError::rejected(malformed.reason, diagnostic)
    })
}

type Loaded<T> = Result<T, Box<dyn std::error::Error>>;

struct Loader<'a> {
    document: &'a Document<'a>,
    base: Base,
    builder: &'a mut Builder,
    /// The builder's id for each of the document's topics.
    topics: Vec<TopicId>,
    /// Whether this is the main document. The reifier of a merged-in map becomes an ordinary topic.
    is_main: bool,
    start: Position,
    /// Where the element that is being added starts.
    offset: usize,
}

impl Loader<'_> {
    fn topic_map(&mut self) -> Loaded<()> {
        let document = self.document;
        for topic in &document.topics {
            self.go_to(topic.offset);
            let id = self.builder.new_topic()?;
            self.topics.push(id);
            for identity in Identity::ALL {
                for locator in document.locators(topic, identity) {
                    self.builder.add_identity(
                        id,
                        identity.in_model(),
                        &self.base.restore(locator),
                    )?;
                }
            }
        }
        self.go_to(document.map.offset);
        self.attach(self.builder.map(), &document.map)?;
        for (index, topic) in document.topics.iter().enumerate() {
            for name in &document.items(ItemKind::Name)[topic.names.range()] {
                self.name(self.topics[index], name)?;
            }
            for occurrence in &document.items(ItemKind::Occurrence)[topic.occurrences.range()] {
                self.occurrence(self.topics[index], occurrence)?;
            }
        }
        document
            .items(ItemKind::Association)
            .iter()
            .try_for_each(|item| self.association(item))
    }

    fn name(&mut self, topic: TopicId, name: &Item) -> Loaded<()> {
        self.go_to(name.offset);
        let value = self.document.value(name).unwrap_or_default();
        let id = self.builder.name(
            topic,
            Some(self.required(name.r#type)),
            value,
            &self.scope(name),
        )?;
        self.attach(id.into(), name)?;
        for variant in &self.document.items(ItemKind::Variant)[name.parts.range()] {
            self.go_to(variant.offset);
            let (value, datatype) = self.base.literal(self.document, variant)?;
            let id = self
                .builder
                .variant(id, &value, &datatype, &self.scope(variant))?;
            self.attach(id, variant)?;
        }
        Ok(())
    }

    fn occurrence(&mut self, topic: TopicId, occurrence: &Item) -> Loaded<()> {
        self.go_to(occurrence.offset);
        let (value, datatype) = self.base.literal(self.document, occurrence)?;
        let (r#type, scope) = (self.required(occurrence.r#type), self.scope(occurrence));
        let id = self
            .builder
            .occurrence(topic, r#type, &value, &datatype, &scope)?;
        self.attach(id, occurrence)
    }

    fn association(&mut self, association: &Item) -> Loaded<()> {
        self.go_to(association.offset);
        let id = self
            .builder
            .association(self.required(association.r#type), &self.scope(association))?;
        self.attach(id.into(), association)?;
        for role in &self.document.items(ItemKind::Role)[association.parts.range()] {
            self.go_to(role.offset);
            let id =
                self.builder
                    .role(id, self.required(role.r#type), self.required(role.player))?;
            self.attach(id, role)?;
        }
        Ok(())
    }

    fn attach(&mut self, id: ItemId, item: &Item) -> Loaded<()> {
        for locator in self.document.texts(item.item_identifiers) {
            self.builder
                .add_item_identifier(id, &self.base.restore(locator))?;
        }
        let is_dropped = !self.is_main && id == self.builder.map();
        if let Some(reifier) = item.reifier.filter(|_| !is_dropped) {
            self.builder.reify(id, self.topics[reifier as usize])?;
        }
        Ok(())
    }

    fn scope(&self, item: &Item) -> Vec<TopicId> {
        let themes = self.document.themes(item).iter();
        themes.map(|&theme| self.topics[theme as usize]).collect()
    }

    fn required(&self, topic: Option<document::TopicId>) -> TopicId {
        self.topics[topic.expect("the grammar requires this reference") as usize]
    }

    fn go_to(&mut self, offset: usize) {
        self.offset = offset;
        self.builder.set_origin(self.start.plus(offset).0);
    }
}

/// Undoes the shortening of locators. How much was cut off is not written down, so this picks the
/// likeliest locator that the same base shortens to the same text.
struct Base {
    /// The base without its fragment, its query and any trailing `/`.
    document: String,
    /// The length of its folder, without the last `/`.
    folder: usize,
}

impl Base {
    fn new(base: &Locator<'_>) -> Self {
        let text = base.as_str();
        let document = text[..text.find(['#', '?']).unwrap_or(text.len())].trim_end_matches('/');
        let path = document.find("//").map_or(0, |slashes| slashes + 2);
        let folder = document[path..]
            .rfind('/')
            .map_or(document.len(), |slash| path + slash);
        Self {
            document: document.to_owned(),
            folder,
        }
    }

    fn restore<'t>(&self, text: &'t str) -> Locator<'t> {
        Locator::new(text).unwrap_or_else(|_| {
            let (folder, file) = self.document.split_at(self.folder);
            let restored = if text.is_empty() || text.starts_with(['#', '?']) {
                [&self.document, text].concat()
            } else if text.starts_with(file.trim_start_matches('/')) {
                // If it were put beside the document, it would start with the base, and
                // canonicalizing would cut that off. So it is put below the document.
                [&self.document, "/", text].concat()
            } else {
                [folder, "/", text].concat()
            };
            Locator::new(restored).expect("the base has a scheme")
        })
    }

    /// The value and the datatype of a variant or an occurrence.
    fn literal<'d>(
        &self,
        document: &'d Document<'_>,
        item: &Item,
    ) -> Loaded<(Cow<'d, str>, Locator<'d>)> {
        let datatype = Locator::new(document.datatype(item).unwrap_or_default())?;
        let value = document.value(item).unwrap_or_default();
        let value = if datatype == xsd::ANY_URI {
            self.restore(value).into_text()
        } else {
            value.into()
        };
        Ok((value, datatype))
    }
}
