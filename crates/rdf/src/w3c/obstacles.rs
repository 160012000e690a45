//! Why an entry is put to no engine.

use oxrdf::Term;

use super::Reading;
use super::entry::{Entry, tag};
use super::table::Syntax;

impl Entry<'_> {
    /// The status by which the suite's keepers have taken the test back, if they have.
    pub(super) fn retirement(&self) -> Option<String> {
        let mut values = self.table.tags.iter().flat_map(|it| self.values(it));
        let status = values.find(|value| self.table.retired.contains(&tag(value)))?;
        Some(format!(
            "the suite marks the test as {}, so it does not count",
            tag(status)
        ))
    }

    /// Why the kit cannot tell what the entry asks, if it cannot. An entry with more in it than
    /// the engine is given would be another test.
    pub(super) fn unknown(&self, syntax: Option<&Syntax>) -> Option<String> {
        if self.file.graph.about(self.node).is_empty() {
            return Some("the manifest lists the test, but does not describe it".to_owned());
        }
        let what = match syntax {
            Some(syntax) => {
                let property = self.unknown_property(syntax)?;
                format!("the property {}", self.shown_iri(property))
            }
            None => {
                let types = self.values(oxrdf::vocab::rdf::TYPE.as_str());
                let types = Vec::from_iter(types.into_iter().map(|it| self.shown_iri(it)));
                match types.is_empty() {
                    true => "a row for an entry without a type".to_owned(),
                    false => format!("the type {}", types.join(", ")),
                }
            }
        };
        Some(format!(
            "the table of test types does not have {what}; see --test-types"
        ))
    }

    fn unknown_property(&self, syntax: &Syntax) -> Option<&str> {
        let mut known_of_parts = Vec::from_iter(self.table.ignored.iter().map(String::as_str));
        let mut known_of_entry = known_of_parts.clone();
        let harmless = self.table.notes.iter().chain(&self.table.tags);
        known_of_entry.extend(harmless.map(String::as_str));
        // The parts of an entry are its action and its result, and the nodes that describe graphs.
        let (mut parts, mut graphs) = (Vec::new(), Vec::new());
        for place in syntax.inputs.iter().chain(&syntax.expected) {
            known_of_parts.extend(place.steps());
            known_of_parts.extend(place.file.as_deref());
            known_of_parts.extend(place.label.as_deref());
            known_of_entry.extend(place.steps().take(1));
            if place.steps().count() > 1 {
                parts.extend(self.follow(place.steps().take(1)));
            }
            if place.file.is_some() {
                graphs.extend(self.follow(place.steps()));
            }
        }
        let unknown = self.property_besides(&known_of_parts, &parts);
        // The first edition of the table looked at actions and results only.
        if self.file.addresses.reading == Reading::Earlier {
            return unknown;
        }
        unknown
            .or_else(|| self.property_besides(&known_of_parts, &graphs))
            .or_else(|| self.property_besides(&known_of_entry, &[self.node]))
    }

    /// The first property of these nodes that is not `known`.
    fn property_besides(&self, known: &[&str], nodes: &[&Term]) -> Option<&str> {
        let statements = nodes.iter().flat_map(|node| self.file.graph.about(node));
        let mut properties = statements.map(|(property, _)| property.as_str());
        properties.find(|it| !is_among(it, known))
    }

    fn shown_iri(&self, iri: &str) -> String {
        self.table.abbreviate(&self.file.addresses.criterion(iri))
    }
}

/// A name of the table may offer several IRIs, and a namespace stands for all that are in it.
fn is_among(iri: &str, names: &[&str]) -> bool {
    let mut known = names.iter().flat_map(|name| name.split('|'));
    known.any(|it| it == iri || it.ends_with(['#', '/']) && iri.starts_with(it))
}
