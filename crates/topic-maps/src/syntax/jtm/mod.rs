//! The reader of JTM 1.0 and 1.1, JSON Topic Maps.

mod json;
mod messages;
mod objects;

use std::borrow::Cow;

use canon::{Identity, ItemId, Locator, TopicId, xsd};
use foldhash::HashMap;

use self::json::{Member, Members, Object, Raw};
use super::document::Document;
use super::lenient::Departure;
use super::load::{Grammar, Load};
use base::decode::Rules;
use base::fault::{Position, Result, quoted};

pub(super) const GRAMMAR: Grammar = Grammar {
    encoding: Rules::UTF_8_ONLY,
    read,
};

const XSD: &str = "http://www.w3.org/2001/XMLSchema#";

struct Parser<'p, 'a> {
    load: &'p mut Load<'a>,
    document: &'a Document<'a>,
    /// This is `None` in version 1.0, which has no prefixes.
    prefixes: Option<HashMap<Cow<'a, str>, Cow<'a, str>>>,
}

fn read<'a>(load: &mut Load<'a>, document: &'a Document<'a>) -> Result<()> {
    let limits = load.budget.limits;
    let mut parser = Parser {
        load,
        document,
        prefixes: None,
    };
    (parser.document()).or_else(|fault| json::check_depth(document, limits).and(Err(fault)))?;
    let is_reifier = |name: &str| {
        name == r#""reifier""#
            || serde_json::from_str::<String>(name).is_ok_and(|it| it == "reifier")
    };
    match json::null_members(document.text).find(|name| !is_reifier(name)) {
        Some(name) => {
            let message =
                format!("the member {name} is `null`, which only a reifier may be: leave it out");
            document.tolerate(Departure::NULL_MEMBER, document.position_of(name), &message)
        }
        None => Ok(()),
    }
}

impl<'a> Parser<'_, 'a> {
    /// Members come in any order, so the top level is listed before any of it is read.
    fn document(&mut self) -> Result<()> {
        let mut members = Members::of(self.document.text, self.document)?;
        let (at, version) = members.take_string("version")?;
        match (&*version, members.take_optional("prefixes")) {
            ("1.0", None) => {}
            ("1.0", Some(prefixes)) => {
                return Err(prefixes.at.syntax("`prefixes` needs version 1.1"));
            }
            ("1.1", prefixes) => self.prefixes(prefixes)?,
            _ => {
                return Err(at.syntax(format!(
                    "expected the version `1.0` or `1.1`, found {}",
                    quoted(&version)
                )));
            }
        }
        let (start, parent) = (members.at, members.take_optional("parent"));
        let parent =
            parent.map(|parent| json::parse::<Vec<Raw<'a>>>(parent.value.get(), self.document));
        let parent = parent.transpose()?.unwrap_or_default();
        let (at, item_type) = members.take_string("item_type")?;
        match item_type.to_ascii_lowercase().as_str() {
            "topicmap" => self.topic_map(members),
            "topic" => self.topic(start, &members.rest()?),
            "association" => self.association(start, &members.rest()?),
            "name" => {
                let topic = self.parent(&parent, start)?;
                self.name(topic, &members.rest()?)
            }
            "occurrence" => {
                let topic = self.parent(&parent, start)?;
                self.occurrence(topic, &members.rest()?)
            }
            "variant" | "role" => Err(at.reference(format!(
                "a lone {item_type} makes no map, since the document cannot describe its parent"
            ))),
            _ => Err(at.syntax(format!(
                "expected `topicmap`, `topic`, `name`, `variant`, `occurrence`, `association` or \
                 `role`, found {}",
                quoted(&item_type)
            ))),
        }
    }

    fn prefixes(&mut self, declared: Option<Member<'a>>) -> Result<()> {
        let mut prefixes = HashMap::from_iter([("xsd".into(), XSD.into())]);
        if let Some(declared) = declared {
            for Member { name, value, .. } in Members::of(declared.value.get(), self.document)?.list
            {
                let (at, iri) = json::string(value, self.document)?;
                if name == "xsd" && iri != XSD {
                    return Err(at.reference(format!("the prefix `xsd` can only be <{XSD}>")));
                }
                prefixes.insert(name, iri);
            }
        }
        self.prefixes = Some(prefixes);
        Ok(())
    }

    fn topic_map(&mut self, mut members: Members<'a>) -> Result<()> {
        let (topics, associations) = (
            members.take_optional("topics"),
            members.take_optional("associations"),
        );
        let is_known =
            |member: &&Member<'_>| matches!(&*member.name, "item_identifiers" | "reifier");
        if let Some(Member { at, name, .. }) = members.list.iter().find(|member| !is_known(member))
        {
            return Err(at.syntax(format!(
                "unknown member {}, expected one of `topics`, `associations`, `item_identifiers`, `reifier`",
                quoted(name)
            )));
        }
        let map: objects::Map<'a> = members.rest()?;
        self.attach(self.load.builder.map(), &map.item_identifiers, None)?;
        if let Some(reifier) = map.reifier {
            let (at, topic) = (
                self.document.position_of(reifier.get()),
                self.topic_ref(reifier)?,
            );
            self.load.reify_map(topic, at)?;
        }
        let limits = self.load.budget.limits;
        if let Some(topics) = topics {
            json::for_each(topics.value, self.document, limits, |at, topic| {
                self.topic(at, topic)
            })?;
        }
        if let Some(associations) = associations {
            json::for_each(
                associations.value,
                self.document,
                limits,
                |at, association| self.association(at, association),
            )?;
        }
        Ok(())
    }

    /// The topic that a lone name or occurrence belongs to. All the `references` identify it.
    fn parent(&mut self, references: &[Raw<'a>], at: Position) -> Result<TopicId> {
        if references.is_empty() {
            return Err(
                at.syntax("a lone name or occurrence needs a `parent` that identifies its topic")
            );
        }
        let topic = self.load.at(at).new_topic()?;
        for reference in references {
            let (at, identity, locator) = self.identity(reference)?;
            self.load.identify(topic, identity, &locator, at)?;
        }
        Ok(topic)
    }

    fn topic(&mut self, at: Position, object: &objects::Topic<'a>) -> Result<()> {
        let identifiers = [
            (Identity::ItemIdentifier, &object.item_identifiers),
            (Identity::SubjectIdentifier, &object.subject_identifiers),
            (Identity::SubjectLocator, &object.subject_locators),
        ];
        if identifiers.iter().all(|(_, locators)| locators.is_empty()) {
            return Err(at.syntax(
                "a topic needs an item identifier, a subject identifier or a subject locator",
            ));
        }
        if object.instance_of.is_some() && self.prefixes.is_none() {
            return Err(at.syntax("`instance_of` needs version 1.1"));
        }
        let topic = self.load.at(at).new_topic()?;
        for (identity, locators) in identifiers {
            for locator in locators {
                let (at, locator) = self.locator(locator)?;
                self.load.identify(topic, identity, &locator, at)?;
            }
        }
        for r#type in self.topic_refs(object.instance_of.as_deref().unwrap_or_default())? {
            self.load.builder.type_instance(r#type, topic)?;
        }
        for Object(name) in &object.names {
            self.name(topic, name)?;
        }
        for Object(occurrence) in &object.occurrences {
            self.occurrence(topic, occurrence)?;
        }
        Ok(())
    }

    fn name(&mut self, topic: TopicId, object: &objects::Name<'a>) -> Result<()> {
        let (_, value) = json::string(object.value, self.document)?;
        let r#type = object
            .r#type
            .map(|r#type| self.topic_ref(r#type))
            .transpose()?;
        let scope = self.topic_refs(&object.scope)?;
        let name = self.load.builder.name(topic, r#type, &value, &scope)?;
        self.attach(name.into(), &object.item_identifiers, object.reifier)?;
        for Object(object) in &object.variants {
            let (at, value, datatype) = self.typed_value(object.value, object.datatype)?;
            let themes = self.topic_refs(&object.scope)?;
            let variant = self.load.variant(name, (&value, &datatype), &themes, at)?;
            self.attach(variant, &object.item_identifiers, object.reifier)?;
        }
        Ok(())
    }

    fn occurrence(&mut self, topic: TopicId, object: &objects::Occurrence<'a>) -> Result<()> {
        let (_, value, datatype) = self.typed_value(object.value, object.datatype)?;
        let (r#type, scope) = (
            self.topic_ref(object.r#type)?,
            self.topic_refs(&object.scope)?,
        );
        let occurrence = self
            .load
            .builder
            .occurrence(topic, r#type, &value, &datatype, &scope)?;
        self.attach(occurrence, &object.item_identifiers, object.reifier)
    }

    fn association(&mut self, at: Position, object: &objects::Association<'a>) -> Result<()> {
        if object.roles.is_empty() {
            return Err(at.syntax("an association needs at least one role"));
        }
        let (r#type, scope) = (
            self.topic_ref(object.r#type)?,
            self.topic_refs(&object.scope)?,
        );
        let association = self.load.at(at).association(r#type, &scope)?;
        self.attach(association.into(), &object.item_identifiers, object.reifier)?;
        for Object(object) in &object.roles {
            let (r#type, player) = (
                self.topic_ref(object.r#type)?,
                self.topic_ref(object.player)?,
            );
            let role = self.load.builder.role(association, r#type, player)?;
            self.attach(role, &object.item_identifiers, object.reifier)?;
        }
        Ok(())
    }

    fn attach(
        &mut self,
        item: ItemId,
        identifiers: &[Raw<'a>],
        reifier: Option<Raw<'a>>,
    ) -> Result<()> {
        for locator in identifiers {
            let (at, locator) = self.locator(locator)?;
            self.load.identify_item(item, &locator, at)?;
        }
        if let Some(reifier) = reifier {
            let (at, topic) = (
                self.document.position_of(reifier.get()),
                self.topic_ref(reifier)?,
            );
            self.load.at(at).reify(item, topic)?;
        }
        Ok(())
    }

    fn typed_value(
        &self,
        value: Raw<'a>,
        datatype: Option<Raw<'a>>,
    ) -> Result<(Position, Cow<'a, str>, Locator<'a>)> {
        let (at, mut value) = json::string(value, self.document)?;
        let datatype = match datatype {
            Some(datatype) => self.locator(datatype)?.1,
            None => xsd::STRING.clone(),
        };
        if datatype == xsd::ANY_URI {
            value = self.resolve(value, at)?.into_text();
        }
        Ok((at, value, datatype))
    }

    fn topic_refs(&mut self, references: &[Raw<'a>]) -> Result<Vec<TopicId>> {
        let topics = references.iter().map(|reference| self.topic_ref(reference));
        let topics = topics.collect::<Result<_>>()?;
        Ok(self.load.set_of(topics))
    }

    fn topic_ref(&mut self, reference: Raw<'a>) -> Result<TopicId> {
        let (_, identity, locator) = self.identity(reference)?;
        Ok(self.load.builder.topic(identity, &locator)?)
    }

    #[inline]
    fn identity(&self, reference: Raw<'a>) -> Result<(Position, Identity, Locator<'a>)> {
        let (at, text) = json::string(reference, self.document)?;
        let identity = match text.get(..3) {
            Some("si:") => Identity::SubjectIdentifier,
            Some("sl:") => Identity::SubjectLocator,
            Some("ii:") => Identity::ItemIdentifier,
            _ => {
                let found = quoted(&text);
                return Err(at.syntax(format!(
                    "expected `si:`, `sl:` or `ii:` and a locator, found {found}"
                )));
            }
        };
        let locator = match text {
            Cow::Borrowed(text) => text[3..].into(),
            Cow::Owned(text) => text[3..].to_owned().into(),
        };
        Ok((at, identity, self.resolve(locator, at)?))
    }

    fn locator(&self, locator: Raw<'a>) -> Result<(Position, Locator<'a>)> {
        let (at, text) = json::string(locator, self.document)?;
        Ok((at, self.resolve(text, at)?))
    }

    #[inline]
    fn resolve(&self, reference: Cow<'a, str>, at: Position) -> Result<Locator<'a>> {
        let Some(bracketed) = reference.strip_prefix('[') else {
            return self.document.resolve(reference, at);
        };
        let prefixes = self.prefixes.as_ref();
        let prefixes = prefixes.ok_or_else(|| at.syntax("`[prefix:rest]` needs version 1.1"))?;
        let parts = bracketed
            .strip_suffix(']')
            .and_then(|inner| inner.split_once(':'));
        let (prefix, rest) = parts.ok_or_else(|| {
            at.syntax(format!(
                "expected `[prefix:rest]`, found {}",
                quoted(&reference)
            ))
        })?;
        let iri = prefixes.get(prefix);
        let iri = iri.ok_or_else(|| {
            at.reference(format!("the prefix {} is not declared", quoted(prefix)))
        })?;
        let expanded = [iri, rest].concat();
        self.load.budget.spend_on_locator(&expanded, at)?;
        self.document.resolve(expanded.into(), at)
    }
}
