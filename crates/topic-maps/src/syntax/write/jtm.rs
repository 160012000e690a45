//! JTM 1.0 and 1.1, which hold any map. Each topic and association is one line.

use canon::{Association, Identity, Item, Name, Topic, TopicMap, xsd};

use super::outline::{self, IDENTITIES, NameTypes, Outline, Relation, Shorthands};
use super::output::Output;

pub(super) fn write_1_0(map: &TopicMap, out: &mut Output<'_>) {
    write(map, out, "1.0", &[]);
}

pub(super) fn write_1_1(map: &TopicMap, out: &mut Output<'_>) {
    write(map, out, "1.1", &[Relation::InstanceOf]);
}

fn write(map: &TopicMap, out: &mut Output<'_>, version: &str, relations: &'static [Relation]) {
    let name_types = NameTypes::AllButDefault;
    let outline = &Outline::new(
        map,
        Shorthands {
            relations,
            name_types,
        },
    );
    let references = map.topics().map(|topic| reference(topic, out)).collect();
    let mut writer = Writer {
        map,
        outline,
        references,
        out,
        is_first_member: true,
    };
    writer.object(|writer| {
        writer.text("version", version);
        writer.text("item_type", "topicmap");
        writer.meta(Item::Map);
        let topics = map.topics().filter(|&topic| !outline.is_implied(topic));
        writer.lines("topics", topics, Writer::topic);
        writer.lines("associations", outline.associations(), Writer::association);
    });
    out.put("\n");
}

struct Writer<'m, 'w, 'o> {
    map: &'m TopicMap,
    outline: &'w Outline<'m>,
    /// By [`Topic::index`], as JSON strings.
    references: Vec<String>,
    out: &'w mut Output<'o>,
    is_first_member: bool,
}

impl<'m> Writer<'m, '_, '_> {
    fn topic(&mut self, topic: Topic<'m>) {
        let keys = [
            "subject_identifiers",
            "subject_locators",
            "item_identifiers",
        ];
        for (key, kind) in keys.into_iter().zip(IDENTITIES) {
            self.array(key, topic.identifiers(kind), Self::locator);
        }
        let types = self.outline.related(topic, Relation::InstanceOf);
        self.array("instance_of", types, Self::reference);
        self.objects("names", topic.names(), Self::name);
        self.objects("occurrences", topic.occurrences(), |writer, occurrence| {
            writer.value(occurrence.value(), occurrence.datatype());
            writer.property("type", Some(occurrence.r#type()));
            writer.array("scope", occurrence.scope(), Self::reference);
            writer.meta(Item::Occurrence(occurrence));
        });
    }

    fn name(&mut self, name: Name<'m>) {
        self.text("value", name.value());
        self.property("type", self.outline.name_type(name));
        self.array("scope", name.scope(), Self::reference);
        self.meta(Item::Name(name));
        self.objects("variants", name.variants(), |writer, variant| {
            writer.value(variant.value(), variant.datatype());
            writer.array("scope", outline::own_themes(variant), Self::reference);
            writer.meta(Item::Variant(variant));
        });
    }

    fn association(&mut self, association: Association<'m>) {
        self.property("type", Some(association.r#type()));
        self.array("scope", association.scope(), Self::reference);
        self.meta(Item::Association(association));
        self.objects("roles", association.roles(), |writer, role| {
            writer.property("type", Some(role.r#type()));
            writer.property("player", Some(role.player()));
            writer.meta(Item::Role(role));
        });
    }

    fn value(&mut self, value: &str, datatype: &str) {
        self.key("value");
        if datatype == xsd::ANY_URI.as_str() {
            self.locator(value);
        } else {
            self.out.put(&string(value));
        }
        if datatype != xsd::STRING.as_str() {
            let datatype = self.out.absolute_iri(datatype);
            self.text("datatype", &datatype);
        }
    }

    fn meta(&mut self, item: Item<'m>) {
        let locators = outline::item_identifiers(self.map, item);
        self.array("item_identifiers", locators, Self::locator);
        self.property("reifier", outline::reifier(self.map, item));
    }

    fn property(&mut self, key: &str, topic: Option<Topic<'m>>) {
        if let Some(topic) = topic {
            self.key(key);
            self.reference(topic);
        }
    }

    fn reference(&mut self, topic: Topic<'m>) {
        self.out.put(&self.references[topic.index()]);
    }

    fn locator(&mut self, locator: &str) {
        let iri = self.out.iri(locator);
        self.out.put(&string(&iri));
    }

    fn text(&mut self, key: &str, text: &str) {
        self.key(key);
        self.out.put(&string(text));
    }

    fn lines<T>(&mut self, key: &str, items: impl Iterator<Item = T>, members: fn(&mut Self, T)) {
        self.list(key, ["[\n  ", ",\n  ", "\n]"], items, |writer, item| {
            writer.object(|writer| members(writer, item));
        });
    }

    fn objects<T>(&mut self, key: &str, items: impl Iterator<Item = T>, members: fn(&mut Self, T)) {
        self.array(key, items, |writer, item| {
            writer.object(|writer| members(writer, item))
        });
    }

    fn array<T>(
        &mut self,
        key: &str,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T),
    ) {
        self.list(key, ["[", ", ", "]"], items, write);
    }

    /// Writes nothing if there are no items.
    fn list<T>(
        &mut self,
        key: &str,
        [open, separator, close]: [&str; 3],
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T),
    ) {
        let mut items = items.into_iter();
        let Some(first) = items.next() else { return };
        self.key(key);
        self.out.put(open);
        write(self, first);
        for item in items {
            self.out.put(separator);
            write(self, item);
        }
        self.out.put(close);
    }

    fn object(&mut self, members: impl FnOnce(&mut Self)) {
        self.out.put("{");
        self.is_first_member = true;
        members(self);
        self.out.put("}");
    }

    fn key(&mut self, key: &str) {
        let separator = if std::mem::take(&mut self.is_first_member) {
            ""
        } else {
            ", "
        };
        self.out.put_all(&[separator, "\"", key, "\": "]);
    }
}

fn reference(topic: Topic<'_>, out: &Output<'_>) -> String {
    let (kind, locator) = outline::first_identifier(topic);
    let tag = match kind {
        Identity::SubjectIdentifier => "si:",
        Identity::SubjectLocator => "sl:",
        Identity::ItemIdentifier => "ii:",
    };
    string(&[tag, &out.references.to(locator)].concat())
}

fn string(text: &str) -> String {
    serde_json::to_string(text).expect("any string is JSON")
}
