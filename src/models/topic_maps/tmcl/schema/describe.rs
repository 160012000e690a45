//! Constraints in words. Most are made by templates and have no id, so the call names them.

use canon::{Identity, Topic};

use super::{Cardinality, Kind};
use crate::tmcl::datatypes;
use crate::tmcl::finding::Source;
use crate::tmcl::labels::{Labels, quoted};

pub(super) fn source<'m>(
    topic: Topic<'m>,
    kind: &Kind<'m>,
    cardinality: Cardinality,
    labels: Labels<'m>,
) -> Source<'m> {
    let call = call(kind, cardinality, labels);
    let label = match labels.written(topic) {
        Some(id) => format!("{id}, which is {call}"),
        None => call,
    };
    Source {
        topic,
        label,
        counted: counted(kind, labels),
    }
}

fn call(kind: &Kind<'_>, Cardinality { min, max }: Cardinality, labels: Labels<'_>) -> String {
    let range = format!(
        "{min}, {}",
        max.map_or("*".to_owned(), |max| max.to_string())
    );
    let (first, template, topics, rest) = match *kind {
        Kind::Abstract { topic } => (topic, "is-abstract", vec![], None),
        Kind::Identifier {
            identity,
            construct,
            ref pattern,
        } => {
            let template = match identity {
                Identity::SubjectIdentifier => "has-subject-identifier",
                Identity::SubjectLocator => "has-subject-locator",
                Identity::ItemIdentifier => "has-item-identifier",
            };
            let pattern = quoted(pattern.as_ref().map_or(".*", |pattern| pattern.as_str()));
            (
                construct,
                template,
                vec![],
                Some(format!("{range}, {pattern}")),
            )
        }
        Kind::TopicName { topic, name } => (topic, "has-name", vec![name], Some(range)),
        Kind::VariantName { topic, name, theme } => {
            (topic, "has-variant", vec![name, theme], Some(range))
        }
        Kind::TopicOccurrence { topic, occurrence } => {
            (topic, "has-occurrence", vec![occurrence], Some(range))
        }
        Kind::TopicRole {
            topic,
            association,
            role,
        } => (topic, "plays-role", vec![role, association], Some(range)),
        Kind::Scope {
            statement,
            theme_type,
        } => (statement, "has-scope", vec![theme_type], Some(range)),
        Kind::ScopeRequired {
            topic,
            statement,
            theme,
        } => (topic, "requires-scope", vec![statement, theme], Some(range)),
        Kind::Reifier { statement, reifier } => match (min, max) {
            (_, Some(0)) => (statement, "cannot-have-reifier", vec![], None),
            (0, _) => (statement, "may-have-reifier", vec![reifier], None),
            _ => (statement, "must-have-reifier", vec![reifier], None),
        },
        Kind::TopicReifies { topic, statement } => match (min, max) {
            (_, Some(0)) => (topic, "cannot-reify", vec![], None),
            (0, _) => (topic, "may-reify", Vec::from_iter(statement), None),
            _ => (topic, "must-reify", Vec::from_iter(statement), None),
        },
        Kind::AssociationRole { association, role } => {
            (association, "has-role", vec![role], Some(range))
        }
        Kind::RoleCombination {
            association,
            sides: [a, b],
        } => (
            association,
            "role-combination",
            vec![a.role, a.player, b.role, b.player],
            None,
        ),
        Kind::OccurrenceDatatype {
            occurrence,
            datatype,
        } => (
            occurrence,
            "has-datatype",
            vec![],
            Some(datatypes::label(datatype)),
        ),
        Kind::UniqueValue { statement } => (statement, "has-unique-value", vec![], None),
        Kind::RegularExpression {
            statement,
            ref pattern,
        } => (
            statement,
            "matches-regexp",
            vec![],
            Some(quoted(pattern.as_str())),
        ),
    };
    let arguments: Vec<_> = topics
        .into_iter()
        .map(|topic| labels.topic(topic))
        .chain(rest)
        .collect();
    format!(
        "{} {template}({})",
        labels.topic(first),
        arguments.join(", ")
    )
}

fn counted(kind: &Kind<'_>, labels: Labels<'_>) -> String {
    let label = |topic| labels.topic(topic);
    match *kind {
        Kind::Identifier {
            identity: Identity::SubjectIdentifier,
            ..
        } => "matching subject identifiers".to_owned(),
        Kind::Identifier {
            identity: Identity::SubjectLocator,
            ..
        } => "matching subject locators".to_owned(),
        Kind::Identifier { .. } => "matching item identifiers".to_owned(),
        Kind::TopicName { name, .. } => format!("{} names", label(name)),
        Kind::VariantName { theme, .. } => format!("variants with the theme {}", label(theme)),
        Kind::TopicOccurrence { occurrence, .. } => format!("{} occurrences", label(occurrence)),
        Kind::TopicRole {
            association, role, ..
        } => format!(
            "{} roles in {} associations",
            label(role),
            label(association)
        ),
        Kind::Scope { theme_type, .. } => format!("themes of type {}", label(theme_type)),
        Kind::ScopeRequired {
            statement, theme, ..
        } => format!(
            "{} statements with the theme {}",
            label(statement),
            label(theme)
        ),
        Kind::Reifier { .. } => "reifiers".to_owned(),
        Kind::TopicReifies { .. } => "reified statements".to_owned(),
        Kind::AssociationRole { role, .. } => format!("{} roles", label(role)),
        Kind::Abstract { .. }
        | Kind::RoleCombination { .. }
        | Kind::OccurrenceDatatype { .. }
        | Kind::UniqueValue { .. }
        | Kind::RegularExpression { .. } => String::new(),
    }
}
