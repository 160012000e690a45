//! A generated map, with nothing left to merge.

use canon::{Builder, Identity, ItemId, Locator, TopicId};

pub(super) const XSD: &str = "http://www.w3.org/2001/XMLSchema#";
pub(super) const STRING: &str = "http://www.w3.org/2001/XMLSchema#string";
pub(super) const ANY_URI: &str = "http://www.w3.org/2001/XMLSchema#anyURI";

/// Topics are referred to by their positions.
pub(super) struct Model {
    pub(super) map: Item<usize>,
    pub(super) topics: Vec<Topic>,
    pub(super) associations: Vec<Item<usize>>,
    /// The names of CTM's wildcards, in the order in which they must first appear.
    pub(super) wildcards: Vec<String>,
}

#[derive(Default)]
pub(super) struct Topic {
    /// The first is one by which the syntax can refer to the topic.
    pub(super) identifiers: Vec<Identifier>,
    pub(super) types: Vec<usize>,
    pub(super) supertypes: Vec<usize>,
    /// Names and occurrences.
    pub(super) statements: Vec<Item<usize>>,
    /// Whether the topic's two identifiers are written as two topics, which merge only because both
    /// reify one item.
    pub(super) is_joined_by_reification: bool,
}

#[derive(Clone, PartialEq)]
pub(super) struct Identifier {
    pub(super) kind: Identity,
    /// The IRI as it is written, so it may be relative. It never needs an escape.
    pub(super) iri: String,
}

/// Anything but a topic. `T` is what refers to a topic.
#[derive(Clone)]
pub(super) struct Item<T> {
    pub(super) body: Body<T>,
    /// In a model, a variant has only the themes that its name lacks.
    pub(super) scope: Vec<T>,
    pub(super) reifier: Option<T>,
    pub(super) item_identifiers: Vec<String>,
    /// A name's variants, or an association's roles.
    pub(super) children: Vec<Item<T>>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Body<T> {
    Map,
    Name { r#type: Option<T>, value: String },
    Variant { value: Value },
    Occurrence { r#type: T, value: Value },
    Association { r#type: T },
    Role { r#type: T, player: T },
}

#[derive(Clone, PartialEq)]
pub(super) struct Value {
    pub(super) text: String,
    pub(super) datatype: &'static str,
}

impl Identifier {
    pub(super) fn new(kind: Identity, iri: impl Into<String>) -> Self {
        Self {
            kind,
            iri: iri.into(),
        }
    }

    /// The fragment of an item identifier in the document itself.
    pub(super) fn id(&self) -> Option<&str> {
        self.iri
            .strip_prefix('#')
            .filter(|_| self.kind == Identity::ItemIdentifier)
    }

    pub(super) fn split(&self) -> Option<(&str, &str)> {
        split(&self.iri)
    }

    /// Whether two topics that have these identifiers are the same.
    pub(super) fn matches(&self, other: &Self) -> bool {
        let is_locator = |it: &Self| it.kind == Identity::SubjectLocator;
        self.iri == other.iri && is_locator(self) == is_locator(other)
    }
}

/// The namespace and the name that ends it, if `iri` is absolute and has them.
pub(super) fn split(iri: &str) -> Option<(&str, &str)> {
    let (namespace, name) = iri.split_at(iri.rfind(['/', '#', ':'])? + 1);
    let is_name = !name.is_empty() && !name.contains(['?', '=']);
    (namespace.contains(':') && is_name).then_some((namespace, name))
}

impl<T> Item<T> {
    pub(super) fn new(body: Body<T>, scope: Vec<T>, children: Vec<Self>) -> Self {
        Self {
            body,
            scope,
            reifier: None,
            item_identifiers: Vec::new(),
            children,
        }
    }

    pub(super) fn is_name(&self) -> bool {
        matches!(self.body, Body::Name { .. })
    }

    pub(super) fn value(&self) -> Option<&Value> {
        match &self.body {
            Body::Variant { value } | Body::Occurrence { value, .. } => Some(value),
            _ => None,
        }
    }
}

impl Item<usize> {
    /// Whether these two siblings would be duplicates.
    pub(super) fn equals(&self, other: &Self) -> bool {
        let within = |a: &Self, b: &Self| {
            (a.children.iter()).all(|role| b.children.iter().any(|it| it.body == role.body))
        };
        self.body == other.body
            && self.scope == other.scope
            && (self.is_name() || within(self, other) && within(other, self))
    }
}

impl Model {
    /// The map of a document at `base`.
    pub(super) fn to_map(&self, base: &Locator<'_>) -> canon::TopicMap {
        let recorder = Recorder {
            builder: Builder::new(),
            base,
            topics: Vec::new(),
        };
        let map = recorder.model(self).expect("a model is valid and merged");
        assert_eq!(map.duplicates_removed(), 0, "a model has no duplicates");
        map
    }
}

struct Recorder<'b> {
    builder: Builder,
    base: &'b Locator<'b>,
    topics: Vec<TopicId>,
}

impl Recorder<'_> {
    /// Merging is forbidden, so that the baseline does not depend on the code that merges.
    fn model(mut self, model: &Model) -> Result<canon::TopicMap, canon::Error> {
        for topic in &model.topics {
            let id = self.builder.new_topic()?;
            self.topics.push(id);
            for Identifier { kind, iri } in &topic.identifiers {
                self.builder
                    .add_identity(id, *kind, &self.base.resolve_decoded(iri))?;
            }
        }
        self.meta(self.builder.map(), &model.map)?;
        for (topic, id) in model.topics.iter().zip(self.topics.clone()) {
            for &r#type in &topic.types {
                self.builder.type_instance(self.topics[r#type], id)?;
            }
            for &supertype in &topic.supertypes {
                self.builder.supertype_subtype(self.topics[supertype], id)?;
            }
            topic
                .statements
                .iter()
                .try_for_each(|statement| self.statement(id, statement))?;
        }
        model
            .associations
            .iter()
            .try_for_each(|association| self.association(association))?;
        self.builder.finish_without_merging()
    }

    fn statement(&mut self, parent: TopicId, item: &Item<usize>) -> Result<(), canon::Error> {
        let scope = self.scope(item);
        if let Body::Occurrence { r#type, value } = &item.body {
            let (text, datatype) = self.value(value);
            let id =
                self.builder
                    .occurrence(parent, self.topics[*r#type], &text, &datatype, &scope)?;
            self.meta(id, item)?;
        } else if let Body::Name { r#type, value } = &item.body {
            let name =
                self.builder
                    .name(parent, r#type.map(|it| self.topics[it]), value, &scope)?;
            self.meta(name.into(), item)?;
            for (variant, value) in item
                .children
                .iter()
                .filter_map(|it| Some((it, it.value()?)))
            {
                let (text, datatype) = self.value(value);
                let id = self
                    .builder
                    .variant(name, &text, &datatype, &self.scope(variant))?;
                self.meta(id, variant)?;
            }
        }
        Ok(())
    }

    fn association(&mut self, item: &Item<usize>) -> Result<(), canon::Error> {
        if let Body::Association { r#type } = item.body {
            let association = self
                .builder
                .association(self.topics[r#type], &self.scope(item))?;
            self.meta(association.into(), item)?;
            for role in &item.children {
                if let Body::Role { r#type, player } = role.body {
                    let id =
                        self.builder
                            .role(association, self.topics[r#type], self.topics[player])?;
                    self.meta(id, role)?;
                }
            }
        }
        Ok(())
    }

    fn meta(&mut self, id: ItemId, item: &Item<usize>) -> Result<(), canon::Error> {
        for iri in &item.item_identifiers {
            self.builder
                .add_item_identifier(id, &self.base.resolve_decoded(iri))?;
        }
        item.reifier.map_or(Ok(()), |reifier| {
            self.builder.reify(id, self.topics[reifier])
        })
    }

    fn scope(&self, item: &Item<usize>) -> Vec<TopicId> {
        item.scope.iter().map(|&theme| self.topics[theme]).collect()
    }

    fn value(&self, value: &Value) -> (String, Locator<'static>) {
        let text = match value.datatype {
            ANY_URI => self.base.resolve_decoded(&value.text).to_string(),
            _ => value.text.clone(),
        };
        (text, self.base.resolve_decoded(value.datatype))
    }
}
