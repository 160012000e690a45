//! XTM 1.0, which has no name types and no datatypes, and identifies an item only by its `id`.

use canon::{Association, Identity, Item, Name, Topic, TopicMap, xsd};

use super::loss::Loss;
use super::new_ids::NewIds;
use super::outline::{self, NameTypes, Outline, Relation, Shorthands};
use super::output::Output;
use super::xml::Xml;
use super::xtm2::Handle;
use base::chars::is_name as is_ncname;

const CORE: &str = "http://www.topicmaps.org/xtm/1.0/core.xtm#";
const HREF: &str = "xlink:href";
/// An element has one `id`, so a statement that needs more is repeated, and a reader merges the
/// copies. The cap keeps the output linear in the size of the map.
const MOST_COPIES: usize = 8;

pub(super) fn write(map: &TopicMap, out: &mut Output<'_>) {
    let shorthands = Shorthands {
        relations: &[Relation::InstanceOf],
        name_types: NameTypes::None,
    };
    let (outline, new_ids) = (&Outline::new(map, shorthands), NewIds::new(map));
    let handles = map.topics().map(|topic| {
        if let Some(id) = out.references.ids(topic, is_ncname).next() {
            return Handle::with_id(id.to_owned());
        }
        if !outline.needs_no_declaration(topic) || topic.reified().is_some() {
            return Handle::with_id(new_ids.invent(topic, out));
        }
        let (kind, locator) = outline::first_identifier(topic);
        Handle {
            is_declared: false,
            id: None,
            link: (element(kind), out.iri(locator).into_owned()),
        }
    });
    let handles = handles.collect();
    let class_instance = ["class-instance", "class", "instance"]
        .map(|name| map.find(Identity::SubjectIdentifier, &[CORE, name].concat()));
    Writer {
        map,
        outline,
        handles,
        new_ids,
        class_instance,
        xml: Xml::new(out),
    }
    .map();
}

struct Writer<'m, 'w, 'o> {
    map: &'m TopicMap,
    outline: &'w Outline<'m>,
    /// By [`Topic::index`].
    handles: Vec<Handle>,
    new_ids: NewIds<'m>,
    /// XTM 1.0's own topics for typing: the association type and the two role types.
    class_instance: [Option<Topic<'m>>; 3],
    xml: Xml<'w, 'o>,
}

impl<'m> Writer<'m, '_, '_> {
    fn map(mut self) {
        let ids = self.ids(Item::Map, 1);
        self.start("topicMap", ids.first());
        self.xml
            .attribute("xmlns", "http://www.topicmaps.org/xtm/1.0/");
        self.xml
            .attribute("xmlns:xlink", "http://www.w3.org/1999/xlink");
        self.map.topics().for_each(|topic| self.topic(topic));
        (self.outline.associations()).for_each(|association| self.association(association));
        self.xml.end("topicMap");
    }

    fn topic(&mut self, topic: Topic<'m>) {
        let Some(id) = self.handles[topic.index()].id.clone() else {
            return;
        };
        self.start("topic", Some(&id));
        for r#type in self.outline.related(topic, Relation::InstanceOf) {
            self.references("instanceOf", [r#type]);
        }
        let references = self.xml.out.references;
        let mut identities: Vec<_> = outline::identifiers(topic)
            .filter(|&(kind, it)| {
                kind != Identity::ItemIdentifier || references.fragment(it) != Some(&id)
            })
            .map(|(kind, locator)| (element(kind), self.xml.out.iri(locator).into_owned()))
            .collect();
        // The DTD wants the subject locator first.
        identities.sort_by_key(|&(name, _)| name != element(Identity::SubjectLocator));
        if topic.reified().is_some() {
            let target = format!("#{}", self.reification_id(topic));
            identities.push((element(Identity::SubjectIdentifier), target));
        }
        self.xml.links("subjectIdentity", HREF, &identities);
        topic.names().for_each(|name| self.name(name));
        for occurrence in topic.occurrences() {
            let item = Item::Occurrence(occurrence);
            self.check_datatype(item, occurrence.datatype());
            self.copies("occurrence", item, |writer, _| {
                writer.references("instanceOf", [occurrence.r#type()]);
                writer.references("scope", occurrence.scope());
                writer.value(occurrence.value(), occurrence.datatype());
            });
        }
        self.xml.end("topic");
    }

    fn name(&mut self, name: Name<'m>) {
        if let Some(r#type) = self.outline.name_type(name) {
            let example = format_args!("{type} of {}", Item::Name(name));
            self.xml.out.lose(Loss::NameType, example);
        }
        self.copies("baseName", Item::Name(name), |writer, copy| {
            writer.references("scope", name.scope());
            writer.xml.text_element("baseNameString", name.value());
            for variant in name.variants().filter(|_| copy == 0) {
                writer.check_datatype(Item::Variant(variant), variant.datatype());
                writer.copies("variant", Item::Variant(variant), |writer, _| {
                    writer.references("parameters", outline::own_themes(variant));
                    writer.xml.start("variantName");
                    writer.value(variant.value(), variant.datatype());
                    writer.xml.end("variantName");
                });
            }
        });
    }

    fn association(&mut self, association: Association<'m>) {
        self.check_class_instance(association);
        let ids = self.ids(Item::Association(association), MOST_COPIES);
        let roles: Vec<_> = (association.roles())
            .map(|role| (role, self.ids(Item::Role(role), MOST_COPIES)))
            .collect();
        let copies = roles
            .iter()
            .map(|(_, ids)| ids.len())
            .fold(ids.len().max(1), usize::max);
        for copy in 0..copies {
            self.start("association", ids.get(copy));
            self.references("instanceOf", [association.r#type()]);
            self.references("scope", association.scope());
            for (role, ids) in &roles {
                self.start("member", ids.get(copy));
                self.references("roleSpec", [role.r#type()]);
                let (element, target) = &self.handles[role.player().index()].link;
                self.xml.link(element, HREF, target);
                self.xml.end("member");
            }
            self.xml.end("association");
        }
    }

    /// A reader turns an association of XTM 1.0's own typing vocabulary into the data model's.
    fn check_class_instance(&mut self, association: Association<'m>) {
        let [r#type, class, instance] = self.class_instance;
        let has_role = |r#type| {
            association
                .roles()
                .any(|role| Some(role.r#type()) == r#type)
        };
        if Some(association.r#type()) == r#type && has_role(class) && has_role(instance) {
            self.xml
                .out
                .lose(Loss::ClassInstance, Item::Association(association));
        }
    }

    fn check_datatype(&mut self, item: Item<'m>, datatype: &str) {
        if datatype != xsd::STRING.as_str() && datatype != xsd::ANY_URI.as_str() {
            self.xml
                .out
                .lose(Loss::Datatype, format_args!("<{datatype}> of {item}"));
        }
    }

    fn value(&mut self, value: &str, datatype: &str) {
        if datatype == xsd::ANY_URI.as_str() {
            let iri = self.xml.out.iri(value);
            self.xml.link("resourceRef", HREF, &iri);
        } else {
            self.xml.text_element("resourceData", value);
        }
    }

    /// Writes the element of `item` once for each id that it needs. `content` gets the copy's number.
    fn copies(&mut self, name: &str, item: Item<'m>, content: impl Fn(&mut Self, usize)) {
        let ids = self.ids(item, MOST_COPIES);
        for copy in 0..ids.len().max(1) {
            self.start(name, ids.get(copy));
            content(self, copy);
            self.xml.end(name);
        }
    }

    /// The ids, `most` at most, that give `item` its reifier and its item identifiers.
    fn ids(&mut self, item: Item<'m>, most: usize) -> Vec<String> {
        let reifier = outline::reifier(self.map, item);
        let mut ids = Vec::from_iter(reifier.map(|topic| self.reification_id(topic)));
        for locator in outline::item_identifiers(self.map, item) {
            // An id that is also a subject identifier would be read as reification.
            let is_free = self
                .map
                .find(Identity::SubjectIdentifier, locator)
                .is_none();
            match self.xml.out.references.fragment(locator) {
                Some(id) if is_ncname(id) && is_free && ids.len() < most => ids.push(id.to_owned()),
                _ => self.xml.out.lose_item_identifiers(item, [locator]),
            }
        }
        ids
    }

    /// The id that links a reifier to its item. A reader removes it from both, so it is no loss.
    fn reification_id(&self, reifier: Topic<'m>) -> String {
        self.new_ids
            .unused("reified", reifier, self.xml.out.references)
    }

    fn start(&mut self, name: &str, id: Option<&String>) {
        self.xml.start(name);
        if let Some(id) = id {
            self.xml.attribute("id", id);
        }
    }

    fn references(&mut self, name: &str, topics: impl IntoIterator<Item = Topic<'m>>) {
        let links = topics
            .into_iter()
            .map(|topic| &self.handles[topic.index()].link);
        self.xml.links(name, HREF, links);
    }
}

fn element(kind: Identity) -> &'static str {
    match kind {
        Identity::SubjectIdentifier => "subjectIndicatorRef",
        Identity::SubjectLocator => "resourceRef",
        Identity::ItemIdentifier => "topicRef",
    }
}
