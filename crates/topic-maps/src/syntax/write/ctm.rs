//! CTM, which holds everything but the item identifiers of what is not a topic.

use std::borrow::Cow;
use std::fmt::Write;

use canon::{Association, Identity, Item, Name, Topic, TopicMap, numbers, xsd};
use indexmap::IndexMap;

use super::outline::{self, NameTypes, Outline, Relation, Shorthands};
use super::output::Output;
use super::prefixes::{self, Prefixes};
use base::chars::{is_name as is_ncname, is_name_char, is_name_start};

const SHORTHANDS: Shorthands = Shorthands {
    relations: &[Relation::InstanceOf, Relation::SubtypeOf],
    name_types: NameTypes::AllButDefault,
};
const CTM_INTEGER: &str = "http://psi.topicmaps.org/iso13250/ctm-integer";

pub(super) fn write(map: &TopicMap, out: &mut Output<'_>) {
    let outline = &Outline::new(map, SHORTHANDS);
    let prefixes = choose_prefixes(map, outline, out);
    let mut writer = Writer {
        map,
        outline,
        prefixes,
        heads: Vec::new(),
        out,
    };
    writer.heads = map.topics().map(|topic| writer.head(topic)).collect();
    writer.map();
}

struct Writer<'m, 'w, 'o> {
    map: &'m TopicMap,
    outline: &'w Outline<'m>,
    prefixes: Prefixes<'m>,
    /// By [`Topic::index`].
    heads: Vec<Head<'m>>,
    out: &'w mut Output<'o>,
}

/// The identifier that opens a topic's block and refers to it.
struct Head<'m> {
    identifier: (Identity, &'m str),
    text: String,
}

impl<'m> Writer<'m, '_, '_> {
    fn map(mut self) {
        self.out.put("%encoding \"UTF-8\"\n%version 1.0\n");
        for (prefix, _, namespace) in self.prefixes.iter() {
            self.out
                .put_all(&["%prefix ", prefix, " <", namespace, ">\n"]);
        }
        self.out
            .lose_item_identifiers(Item::Map, self.map.item_identifiers());
        if let Some(reifier) = self.map.reifier() {
            self.reference("\n~ ", reifier, "\n");
        }
        for topic in self.map.topics() {
            if !self.outline.needs_no_declaration(topic) {
                self.block(topic);
            }
        }
        for (position, association) in self.outline.associations().enumerate() {
            self.out.put(if position == 0 { "\n" } else { "" });
            self.association(association);
        }
    }

    fn block(&mut self, topic: Topic<'m>) {
        self.reference("\n", topic, "");
        let mut separators = std::iter::once("\n    ").chain(std::iter::repeat(";\n    "));
        let mut next_fact = |out: &mut Output<'_>| out.put(separators.next().unwrap_or_default());
        for (relation, keyword) in [
            (Relation::InstanceOf, "isa "),
            (Relation::SubtypeOf, "ako "),
        ] {
            for other in self.outline.related(topic, relation) {
                next_fact(self.out);
                self.reference(keyword, other, "");
            }
        }
        for identifier in outline::identifiers(topic) {
            if identifier != self.heads[topic.index()].identifier {
                next_fact(self.out);
                let identity = self.identity(identifier);
                self.out.put(&identity);
            }
        }
        for name in topic.names() {
            next_fact(self.out);
            self.name(name);
        }
        for occurrence in topic.occurrences() {
            next_fact(self.out);
            self.reference("", occurrence.r#type(), ": ");
            self.literal(occurrence.value(), occurrence.datatype());
            self.tail(Item::Occurrence(occurrence), occurrence.scope());
        }
        self.out.put(" .\n");
    }

    fn name(&mut self, name: Name<'m>) {
        self.out.put("- ");
        if let Some(r#type) = self.outline.name_type(name) {
            self.reference("", r#type, ": ");
        }
        self.out.put(&string(name.value()));
        self.tail(Item::Name(name), name.scope());
        for variant in name.variants() {
            self.out.put(" (");
            self.literal(variant.value(), variant.datatype());
            self.tail(Item::Variant(variant), outline::own_themes(variant));
            self.out.put(")");
        }
    }

    fn association(&mut self, association: Association<'m>) {
        self.reference("", association.r#type(), "(");
        for (position, role) in association.roles().enumerate() {
            self.reference(if position == 0 { "" } else { ", " }, role.r#type(), ": ");
            self.reference("", role.player(), "");
            self.tail(Item::Role(role), []);
        }
        self.out.put(")");
        self.tail(Item::Association(association), association.scope());
        self.out.put("\n");
    }

    /// The scope and the reifier.
    fn tail(&mut self, item: Item<'m>, themes: impl IntoIterator<Item = Topic<'m>>) {
        for (position, theme) in themes.into_iter().enumerate() {
            self.reference(if position == 0 { " @" } else { ", " }, theme, "");
        }
        if let Some(reifier) = outline::reifier(self.map, item) {
            self.reference(" ~ ", reifier, "");
        }
        self.out
            .lose_item_identifiers(item, outline::item_identifiers(self.map, item));
    }

    fn literal(&mut self, value: &'m str, datatype: &'m str) {
        let text = match Form::of(value, datatype) {
            Form::String => string(value),
            Form::Iri => self.iri(value),
            Form::Bare => value.to_owned(),
            Form::Typed => {
                let qname = self.qname(datatype);
                let datatype =
                    qname.unwrap_or_else(|| format!("<{}>", self.out.absolute_iri(datatype)));
                format!("{}^^{datatype}", string(value))
            }
        };
        self.out.put(&text);
    }

    fn reference(&mut self, before: &str, topic: Topic<'m>, after: &str) {
        self.out
            .put_all(&[before, &self.heads[topic.index()].text, after]);
    }

    fn head(&mut self, topic: Topic<'m>) -> Head<'m> {
        let by_id = topic
            .identifiers(Identity::ItemIdentifier)
            .find_map(|locator| {
                let id = self.out.references.fragment(locator)?;
                (is_name(id) && !["def", "end", "isa", "ako"].contains(&id)).then(|| Head {
                    identifier: (Identity::ItemIdentifier, locator),
                    text: id.to_owned(),
                })
            });
        by_id.unwrap_or_else(|| {
            let identifier = outline::first_identifier(topic);
            Head {
                identifier,
                text: self.identity(identifier),
            }
        })
    }

    fn identity(&mut self, (kind, locator): (Identity, &'m str)) -> String {
        let mark = match kind {
            Identity::SubjectIdentifier => "",
            Identity::SubjectLocator => "= ",
            Identity::ItemIdentifier => "^ ",
        };
        [mark, &self.iri(locator)].concat()
    }

    fn iri(&mut self, locator: &'m str) -> String {
        self.qname(locator).unwrap_or_else(|| {
            let mut iri = self.out.iri(locator);
            if iri.is_empty() {
                // `<>` is not a token, so the document can name itself only in full.
                self.out.note_name_dependence(locator);
                iri = Cow::Owned(self.out.absolute_iri(locator).into_owned());
            }
            format!("<{iri}>")
        })
    }

    fn qname(&self, locator: &'m str) -> Option<String> {
        let (namespace, local) = split(locator)?;
        let prefix = self.prefixes.get(Identity::SubjectIdentifier, namespace)?;
        Some(format!("{prefix}:{local}"))
    }
}

#[derive(PartialEq)]
enum Form {
    String,
    Iri,
    Bare,
    Typed,
}

impl Form {
    /// A reader canonicalizes a bare number, so only one that is canonical already may be bare.
    fn of(value: &str, datatype: &str) -> Self {
        let is_bare = match datatype.strip_prefix(prefixes::XSD) {
            _ if datatype == xsd::STRING.as_str() => return Self::String,
            _ if datatype == xsd::ANY_URI.as_str() => return Self::Iri,
            Some("integer") => numbers::integer(value).is_some_and(|it| it == value),
            Some("decimal") => numbers::decimal(value).is_some_and(|it| it == value),
            Some("date") => (value.parse::<jiff::civil::Date>())
                .is_ok_and(|date| date.year() > 0 && date.to_string() == value),
            _ => datatype == CTM_INTEGER && value == "*",
        };
        if is_bare { Self::Bare } else { Self::Typed }
    }
}

/// A prefix for each namespace that several identifiers share, and `xsd` if a literal needs it.
fn choose_prefixes<'m>(map: &'m TopicMap, outline: &Outline<'m>, out: &Output<'_>) -> Prefixes<'m> {
    let mut counts = IndexMap::<&str, usize>::new();
    let topics = map.topics().filter(|&topic| !outline.is_implied(topic));
    for (_, locator) in topics.flat_map(outline::identifiers) {
        if let Some((namespace, _)) = split(locator) {
            *counts.entry(namespace).or_default() += 1;
        }
    }
    let mut namespaces: Vec<_> = (counts.into_iter())
        .filter(|&(namespace, count)| count > 1 && out.references.is_plain(namespace))
        .map(|(namespace, _)| namespace)
        .collect();
    let needs_xsd = |value, datatype: &str| {
        datatype.starts_with(prefixes::XSD) && Form::of(value, datatype) == Form::Typed
    };
    let mut variants = map.topics().flat_map(Topic::names).flat_map(Name::variants);
    let mut occurrences = map.topics().flat_map(Topic::occurrences);
    if occurrences.any(|it| needs_xsd(it.value(), it.datatype()))
        || variants.any(|it| needs_xsd(it.value(), it.datatype()))
    {
        namespaces.push(prefixes::XSD);
    }
    let mut prefixes = Prefixes::default();
    for namespace in namespaces {
        prefixes.declare(Identity::SubjectIdentifier, namespace);
    }
    prefixes
}

/// Splits `locator` into the namespace and local part of a QNAME, if the split falls where people
/// would expect it.
fn split(locator: &str) -> Option<(&str, &str)> {
    prefixes::split(locator, is_name_start, is_name_char).filter(|(namespace, local)| {
        namespace.ends_with(['/', '#', ':']) && !namespace.ends_with("//") && is_name(local)
    })
}

fn is_name(text: &str) -> bool {
    is_ncname(text) && !text.ends_with('.')
}

fn string(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' | '\r' | '\t' => quoted.extend(c.escape_default()),
            _ if c.is_control() => _ = write!(quoted, "\\u{:04X}", u32::from(c)),
            _ => quoted.push(c),
        }
    }
    quoted.push('"');
    quoted
}
