//! TM/XML, in which a topic is referred to by an XML name: its id, or a subject identifier as a QName.

use canon::{Association, Identity, Item, Name, Role, Topic, TopicMap, xsd};

use super::loss::Loss;
use super::new_ids::NewIds;
use super::outline::{self, NameTypes, Outline, Relation, Shorthands};
use super::output::Output;
use super::prefixes::{self, Prefixes};
use super::xml::Xml;
use base::chars::{is_name as is_ncname, is_name_char, is_name_start};

const NAMESPACE: &str = "http://psi.ontopia.net/xml/tm-xml/";
const RESERVED_NAMES: [&str; 5] = ["topic", "identifier", "locator", "value", "variant"];
/// No prefix may be bound to this.
const XMLNS: &str = "http://www.w3.org/2000/xmlns/";

pub(super) fn write(map: &TopicMap, out: &mut Output<'_>) {
    let shorthands = Shorthands {
        relations: &[Relation::InstanceOf],
        name_types: NameTypes::All,
    };
    let outline = &Outline::new(map, shorthands);
    let (new_ids, mut prefixes) = (NewIds::new(map), Prefixes::default());
    let handles = map.topics().map(|topic| {
        if let Some(id) = out.references.ids(topic, is_ncname).next() {
            return Handle::Id(id.to_owned());
        }
        let has_subject = outline::first_identifier(topic).0 != Identity::ItemIdentifier;
        if has_subject && !outline.is_mentioned(topic) {
            return Handle::Unnamed;
        }
        let mut subjects = topic.identifiers(Identity::SubjectIdentifier);
        match subjects.find_map(|locator| split(locator, out)) {
            Some((namespace, local)) => {
                let prefix = prefixes.declare(Identity::SubjectIdentifier, namespace);
                Handle::QName(format!("{prefix}:{local}"))
            }
            None => Handle::Invented(new_ids.invent(topic, out)),
        }
    });
    let handles: Vec<_> = handles.collect();
    let hosts = map.associations().map(host).collect();
    Writer {
        map,
        outline,
        handles: &handles,
        hosts,
        xml: Xml::new(out),
    }
    .map(&prefixes);
}

enum Handle {
    Id(String),
    Invented(String),
    QName(String),
    /// Nothing refers to the topic by name.
    Unnamed,
}

struct Writer<'m, 'w, 'o> {
    map: &'m TopicMap,
    outline: &'w Outline<'m>,
    /// By [`Topic::index`].
    handles: &'w [Handle],
    /// By [`Association::index`], the role under whose player it is written.
    hosts: Vec<Role<'m>>,
    xml: Xml<'w, 'o>,
}

impl<'m, 'w> Writer<'m, 'w, '_> {
    fn map(mut self, prefixes: &Prefixes<'m>) {
        self.xml.start("topicmap");
        self.xml.attribute("xmlns:tm", NAMESPACE);
        for (prefix, _, namespace) in prefixes.iter() {
            self.xml.attribute(&format!("xmlns:{prefix}"), namespace);
        }
        self.attributes(Item::Map, []);
        self.map.topics().for_each(|topic| self.topic(topic));
        self.xml.end("topicmap");
    }

    fn topic(&mut self, topic: Topic<'m>) {
        let hosted: Vec<_> = (topic.roles_played())
            .filter(|role| self.hosts[role.parent().index()] == *role)
            .filter(|role| self.outline.is_written_out(role.parent()))
            .collect();
        let handle = &self.handles[topic.index()];
        let is_as_it_is = !matches!(handle, Handle::Invented(_)) && topic.reified().is_none();
        if is_as_it_is && hosted.is_empty() && self.outline.needs_no_declaration(topic) {
            return;
        }
        let id = match handle {
            Handle::Id(id) | Handle::Invented(id) => Some(id.as_str()),
            Handle::QName(_) | Handle::Unnamed => None,
        };
        let subjects = || outline::identifiers(topic).filter(|it| it.0 != Identity::ItemIdentifier);
        let mut types = self.outline.related(topic, Relation::InstanceOf);
        let element = types
            .next()
            .map_or("tm:topic", |r#type| self.name_of(r#type));
        self.start_topic(element, id, subjects());
        topic.names().for_each(|name| self.name(name));
        for occurrence in topic.occurrences() {
            let element = self.name_of(occurrence.r#type());
            self.xml.start(element);
            self.attributes(Item::Occurrence(occurrence), occurrence.scope());
            self.end_with_value(element, occurrence.value(), occurrence.datatype());
        }
        hosted.into_iter().for_each(|role| self.association(role));
        self.xml.end(element);

        // An element has one type and one id, so each further one gets an element that merges with it.
        for r#type in types {
            let element = self.name_of(r#type);
            self.start_topic(element, id, subjects().take(usize::from(id.is_none())));
            self.xml.end(element);
        }
        let shared = subjects().next();
        for locator in topic.identifiers(Identity::ItemIdentifier) {
            match (self.xml.out.references.fragment(locator), shared) {
                (Some(own), _) if Some(own) == id => {}
                (Some(other), Some(shared)) if is_ncname(other) => {
                    self.start_topic("tm:topic", Some(other), [shared]);
                    self.xml.end("tm:topic");
                }
                _ => self.xml.out.lose_topic_item_identifier(topic, locator),
            }
        }
    }

    fn start_topic(
        &mut self,
        element: &str,
        id: Option<&str>,
        subjects: impl IntoIterator<Item = (Identity, &'m str)>,
    ) {
        self.xml.start(element);
        if let Some(id) = id {
            self.xml.attribute("id", id);
        }
        for (kind, locator) in subjects {
            let element = if kind == Identity::SubjectLocator {
                "tm:locator"
            } else {
                "tm:identifier"
            };
            let iri = self.xml.out.iri(locator);
            self.xml.text_element(element, &iri);
        }
    }

    fn name(&mut self, name: Name<'m>) {
        let element = self.name_of(name.r#type());
        self.xml.start(element);
        self.attributes(Item::Name(name), name.scope());
        self.xml.text_element("tm:value", name.value());
        for variant in name.variants() {
            self.xml.start("tm:variant");
            self.attributes(Item::Variant(variant), outline::own_themes(variant));
            self.end_with_value("tm:variant", variant.value(), variant.datatype());
        }
        self.xml.end(element);
    }

    fn association(&mut self, host: Role<'m>) {
        let association = host.parent();
        let element = self.name_of(association.r#type());
        self.xml.start(element);
        self.xml.attribute("role", self.name_of(host.r#type()));
        self.attributes(Item::Association(association), association.scope());
        self.xml
            .out
            .lose_item_identifiers(Item::Role(host), host.item_identifiers());
        if host.reifier().is_some() {
            self.xml.out.lose(Loss::RoleReifier, Item::Role(host));
        }
        for role in association.roles().filter(|&role| role != host) {
            let r#type = self.name_of(role.r#type());
            let is_child = association.roles().len() > 2 || role.reifier().is_some();
            if is_child {
                self.xml.start(r#type);
            } else {
                self.xml.attribute("otherrole", r#type);
            }
            self.xml.attribute("topicref", self.name_of(role.player()));
            self.attributes(Item::Role(role), []);
            if is_child {
                self.xml.end(r#type);
            }
        }
        self.xml.end(element);
    }

    /// The scope and the reifier.
    fn attributes(&mut self, item: Item<'m>, themes: impl IntoIterator<Item = Topic<'m>>) {
        let themes: Vec<_> = themes
            .into_iter()
            .map(|theme| self.name_of(theme))
            .collect();
        if !themes.is_empty() {
            self.xml.attribute("scope", &themes.join(" "));
        }
        if let Some(reifier) = outline::reifier(self.map, item) {
            self.xml.attribute("reifier", self.name_of(reifier));
        }
        self.xml
            .out
            .lose_item_identifiers(item, outline::item_identifiers(self.map, item));
    }

    fn end_with_value(&mut self, element: &str, value: &str, datatype: &str) {
        if datatype != xsd::STRING.as_str() {
            let datatype = self.xml.out.absolute_iri(datatype);
            self.xml.attribute("datatype", &datatype);
        }
        let is_iri = datatype == xsd::ANY_URI.as_str();
        let text = if is_iri {
            self.xml.out.iri(value)
        } else {
            value.into()
        };
        self.xml.end_with_text(element, &text);
    }

    fn name_of(&self, topic: Topic<'m>) -> &'w str {
        match &self.handles[topic.index()] {
            Handle::Id(name) | Handle::Invented(name) | Handle::QName(name) => name,
            Handle::Unnamed => unreachable!("every topic that is mentioned has a name"),
        }
    }
}

/// The role under whose player the association is written. That role has no place for a reifier, so
/// one without a reifier is preferred.
fn host(association: Association<'_>) -> Role<'_> {
    (association.roles())
        .min_by_key(|role| role.reifier().is_some())
        .expect("every association has a role")
}

/// A namespace is neither resolved nor decoded, so only one that needs neither will do.
fn split<'m>(locator: &'m str, out: &Output<'_>) -> Option<(&'m str, &'m str)> {
    prefixes::split(locator, is_name_start, is_name_char).filter(|&(namespace, local)| {
        let is_reserved =
            namespace == XMLNS || namespace == NAMESPACE && RESERVED_NAMES.contains(&local);
        !is_reserved && out.references.is_plain(locator)
    })
}
