//! LTM 1.3, which has no name types and no datatypes, and whose reification adds identifiers.

use std::fmt::Write;

use canon::{Association, Identity, Item, Name, Occurrence, Topic, TopicMap, xsd};

use super::loss::Loss;
use super::new_ids::NewIds;
use super::outline::{self, NameTypes, Outline, Relation, Shorthands};
use super::output::Output;
use super::prefixes::{self, Prefixes};

/// `~ r` gives an item and its reifier the identifier `base#--reified--r`.
pub(super) const REIFIED: &str = "#--reified--";

pub(super) fn write(map: &TopicMap, out: &mut Output<'_>) {
    let shorthands = Shorthands {
        relations: &[Relation::InstanceOf],
        name_types: NameTypes::None,
    };
    let outline = &Outline::new(map, shorthands);
    let base_uri = base_uri(map).filter(|&base| base != out.references.document());
    if base_uri.is_some() {
        out.references.keep_to_fragments();
    }
    let mut writer = Writer {
        map,
        outline,
        base_uri,
        heads: Vec::new(),
        out,
    };
    let (new_ids, mut prefixes) = (NewIds::new(map), Prefixes::default());
    writer.heads = map
        .topics()
        .map(|topic| writer.head(topic, &new_ids, &mut prefixes))
        .collect();
    writer.directives(&prefixes);
    for topic in map.topics() {
        writer.topic(topic);
        topic
            .occurrences()
            .for_each(|occurrence| writer.occurrence(occurrence));
    }
    outline
        .associations()
        .for_each(|association| writer.association(association));
}

struct Writer<'m, 'w, 'o> {
    map: &'m TopicMap,
    outline: &'w Outline<'m>,
    base_uri: Option<&'m str>,
    /// By [`Topic::index`].
    heads: Vec<Head<'m>>,
    out: &'w mut Output<'o>,
}

/// The id or prefixed name that refers to a topic.
#[derive(Default)]
struct Head<'m> {
    /// The identifier that it gives the topic, unless it is invented.
    identifier: Option<(Identity, &'m str)>,
    text: String,
}

impl<'m> Writer<'m, '_, '_> {
    fn directives(&mut self, prefixes: &Prefixes<'m>) {
        self.out.put("@\"utf-8\"\n#VERSION \"1.3\"\n");
        if let Some(base) = self.base_uri {
            let base = self.out.absolute_iri(base);
            self.out.put_all(&["#BASEURI \"", &base, "\"\n"]);
        }
        for (prefix, kind, namespace) in prefixes.iter() {
            self.out.put_all(&["#PREFIX ", prefix]);
            self.identity((kind, namespace));
            self.out.put("\n");
        }
        let mut locators = self.reifier(Item::Map, "#TOPICMAP ~", "\n");
        let id = locators
            .iter()
            .enumerate()
            .find_map(|(at, locator)| Some((at, self.id(locator)?)));
        // A map has one `#TOPICMAP`.
        if let (Some((at, id)), None) = (id, self.map.reifier()) {
            self.out.put_all(&["#TOPICMAP ", id, "\n"]);
            locators.remove(at);
        }
        self.out.lose_item_identifiers(Item::Map, locators);
        self.out.put("\n");
    }

    fn topic(&mut self, topic: Topic<'m>) {
        let head = self.heads[topic.index()].identifier;
        let is_as_it_is = head.is_some() && self.outline.needs_no_declaration(topic);
        if is_as_it_is || self.outline.is_implied(topic) {
            return;
        }
        let others = |kind| {
            (topic.identifiers(kind).map(move |it| (kind, it))).filter(move |&it| Some(it) != head)
        };
        self.reference("[", topic, "");
        for (position, r#type) in self
            .outline
            .related(topic, Relation::InstanceOf)
            .enumerate()
        {
            self.reference(if position == 0 { " : " } else { " " }, r#type, "");
        }
        topic.names().for_each(|name| self.name(name));
        // A bracket holds one id and one subject locator, so each further one gets its own.
        let mut subject_locators = others(Identity::SubjectLocator);
        (subject_locators.next().into_iter())
            .chain(others(Identity::SubjectIdentifier))
            .for_each(|identifier| self.identity(identifier));
        self.out.put("]\n");
        for identifier in subject_locators {
            self.reference("[", topic, "");
            self.identity(identifier);
            self.out.put("]\n");
        }
        let shared = outline::first_identifier(topic);
        for (_, locator) in others(Identity::ItemIdentifier) {
            match self.id(locator) {
                Some(id) if shared.0 != Identity::ItemIdentifier => {
                    self.out.put_all(&["[", id]);
                    self.identity(shared);
                    self.out.put("]\n");
                }
                _ => self.out.lose_topic_item_identifier(topic, locator),
            }
        }
    }

    fn name(&mut self, name: Name<'m>) {
        if let Some(r#type) = self.outline.name_type(name) {
            self.out.lose(
                Loss::NameType,
                format_args!("{type} of {}", Item::Name(name)),
            );
        }
        self.out
            .put_all(&[" = \"", &escape(name.value(), '"'), "\""]);
        self.tail(Item::Name(name), name.scope());
        for variant in name.variants() {
            self.check_is_string(Item::Variant(variant), variant.datatype());
            self.out
                .put_all(&[" (\"", &escape(variant.value(), '"'), "\""]);
            self.tail(Item::Variant(variant), outline::own_themes(variant));
            self.out.put(")");
        }
    }

    fn occurrence(&mut self, occurrence: Occurrence<'m>) {
        self.reference("{", occurrence.parent(), ", ");
        self.reference("", occurrence.r#type(), ", ");
        if occurrence.datatype() == xsd::ANY_URI.as_str() {
            let iri = self.out.iri(occurrence.value());
            self.out.put_all(&["\"", &iri, "\"}"]);
        } else {
            self.check_is_string(Item::Occurrence(occurrence), occurrence.datatype());
            self.out
                .put_all(&["[[", &escape(occurrence.value(), ']'), "]]}"]);
        }
        self.tail(Item::Occurrence(occurrence), occurrence.scope());
        self.out.put("\n");
    }

    fn association(&mut self, association: Association<'m>) {
        self.reference("", association.r#type(), "(");
        for (position, role) in association.roles().enumerate() {
            self.reference(if position == 0 { "" } else { ", " }, role.player(), " : ");
            self.reference("", role.r#type(), "");
            self.tail(Item::Role(role), []);
        }
        self.out.put(")");
        self.tail(Item::Association(association), association.scope());
        self.out.put("\n");
    }

    fn check_is_string(&mut self, item: Item<'m>, datatype: &str) {
        if datatype != xsd::STRING.as_str() {
            self.out
                .lose(Loss::Datatype, format_args!("<{datatype}> of {item}"));
        }
    }

    /// The scope and the reifier.
    fn tail(&mut self, item: Item<'m>, themes: impl IntoIterator<Item = Topic<'m>>) {
        for (position, theme) in themes.into_iter().enumerate() {
            self.reference(if position == 0 { " / " } else { " " }, theme, "");
        }
        let locators = self.reifier(item, " ~ ", "");
        self.out.lose_item_identifiers(item, locators);
    }

    /// Writes the reifier of `item`, if any, and returns the item identifiers that this does not give.
    fn reifier(&mut self, item: Item<'m>, before: &str, after: &str) -> Vec<&'m str> {
        let mut locators = outline::item_identifiers(self.map, item);
        if let Some(reifier) = outline::reifier(self.map, item) {
            self.reference(before, reifier, after);
            let link = self.link(&self.heads[reifier.index()].text);
            let is_known = self.map.find(Identity::SubjectIdentifier, &link) == Some(reifier);
            if !is_known || !locators.contains(&link.as_str()) {
                self.out.lose(Loss::InventedReification, item);
            }
            locators.retain(|&locator| locator != link);
        }
        locators
    }

    /// The identifier that `~ id` creates.
    fn link(&self, id: &str) -> String {
        [
            self.base_uri.unwrap_or(self.out.references.document()),
            REIFIED,
            id,
        ]
        .concat()
    }

    fn identity(&mut self, (kind, locator): (Identity, &str)) {
        let mark = if kind == Identity::SubjectLocator {
            " %\""
        } else {
            " @\""
        };
        let iri = self.out.iri(locator);
        self.out.put_all(&[mark, &iri, "\""]);
    }

    fn reference(&mut self, before: &str, topic: Topic<'m>, after: &str) {
        self.out
            .put_all(&[before, &self.heads[topic.index()].text, after]);
    }

    fn id(&self, locator: &'m str) -> Option<&'m str> {
        let id = self.out.references.fragment(locator)?;
        (id.starts_with(is_id_start) && id.chars().all(is_id_char)).then_some(id)
    }

    fn head(
        &mut self,
        topic: Topic<'m>,
        new_ids: &NewIds<'m>,
        prefixes: &mut Prefixes<'m>,
    ) -> Head<'m> {
        if self.outline.is_implied(topic) {
            return Head::default();
        }
        // A reifier that came from LTM must keep the id that its `--reified--` identifier ends in.
        // No reifier may take an id whose `--reified--` identifier belongs to another topic.
        let owner = |id| {
            topic
                .reified()
                .and_then(|_| self.map.find(Identity::SubjectIdentifier, &self.link(id)))
        };
        let ids = (topic.identifiers(Identity::ItemIdentifier))
            .filter_map(|it| Some((it, self.id(it)?)))
            .filter(|&(_, id)| owner(id).is_none_or(|owner| owner == topic));
        if let Some((locator, id)) = ids.min_by_key(|&(_, id)| owner(id).is_none()) {
            return Head {
                identifier: Some((Identity::ItemIdentifier, locator)),
                text: id.to_owned(),
            };
        }
        // Only an id may follow `~`.
        let subjects = outline::identifiers(topic)
            .filter(|&(kind, _)| kind != Identity::ItemIdentifier && topic.reified().is_none());
        for (kind, locator) in subjects {
            if let Some((namespace, local)) = prefixes::split(locator, is_id_start, is_id_char)
                && self.out.references.can_reach(namespace)
            {
                let text = format!("{}:{local}", prefixes.declare(kind, namespace));
                return Head {
                    identifier: Some((kind, locator)),
                    text,
                };
            }
        }
        Head {
            identifier: None,
            text: new_ids.invent(topic, self.out),
        }
    }
}

/// The `#BASEURI` under which the map's first `--reified--` identifier was made.
fn base_uri(map: &TopicMap) -> Option<&str> {
    let reified = map.topics().filter_map(Topic::reified);
    let mut locators = reified.flat_map(|item| outline::item_identifiers(map, item));
    locators.find_map(|locator| {
        let (base, fragment) = locator.split_at(locator.find('#')?);
        fragment.starts_with(REIFIED).then_some(base)
    })
}

fn is_id_start(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '_'
}

fn is_id_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// Escapes the content of a string or of data, so that it holds no `"` or `]]` that would close it.
fn escape(text: &str, closer: char) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let needs_escape = match (c, chars.peek()) {
            ('\\', next) => next == Some(&'u'),
            (']', None | Some(']')) => closer == ']',
            _ => c.is_control() && !matches!(c, '\n' | '\t'),
        };
        if needs_escape {
            // All six digits are written, or the escape would take in digits from the text after
            // it.
            let _ = write!(escaped, "\\u{:06X}", u32::from(c));
        } else if c == '"' && closer == '"' {
            escaped.push_str("\"\"");
        } else {
            escaped.push(c);
        }
    }
    escaped
}
