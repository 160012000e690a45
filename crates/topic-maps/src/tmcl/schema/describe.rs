//! Constraints in words. Most are made by templates and have no id, so the call names them.

use canon::{Identity, Topic};

use super::{Cardinality, Parameters};
use crate::tmcl::datatypes;
use crate::tmcl::finding::Source;
use crate::tmcl::labels::{Labels, quoted};

pub(super) fn source<'m>(
    topic: Topic<'m>,
    kind: &Parameters<'m>,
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

fn call(
    kind: &Parameters<'_>,
    Cardinality { min, max }: Cardinality,
    labels: Labels<'_>,
) -> String {
    let range = format!(
        "{min}, {}",
        max.map_or("*".to_owned(), |max| max.to_string())
    );
    let (first, template, topics, rest) = match *kind {
        Parameters::Abstract { topic } => (topic, "is-abstract", vec![], None),
        Parameters::Identifier {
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
        Parameters::TopicName { topic, name } => (topic, "has-name", vec![name], Some(range)),
        Parameters::VariantName { topic, name, theme } => {
            (topic, "has-variant", vec![name, theme], Some(range))
        }
        Parameters::TopicOccurrence { topic, occurrence } => {
            (topic, "has-occurrence", vec![occurrence], Some(range))
        }
        Parameters::TopicRole {
            topic,
            association,
            role,
        } => (topic, "plays-role", vec![role, association], Some(range)),
        Parameters::Scope {
            statement,
            theme_type,
        } => (statement, "has-scope", vec![theme_type], Some(range)),
        Parameters::ScopeRequired {
            topic,
            statement,
            theme,
        } => (topic, "requires-scope", vec![statement, theme], Some(range)),
        Parameters::Reifier { statement, reifier } => match (min, max) {
            (_, Some(0)) => (statement, "cannot-have-reifier", vec![], None),
            (0, _) => (statement, "may-have-reifier", vec![reifier], None),
            _ => (statement, "must-have-reifier", vec![reifier], None),
        },
        Parameters::TopicReifies { topic, statement } => match (min, max) {
            (_, Some(0)) => (topic, "cannot-reify", vec![], None),
            (0, _) => (topic, "may-reify", Vec::from_iter(statement), None),
            _ => (topic, "must-reify", Vec::from_iter(statement), None),
        },
        Parameters::AssociationRole { association, role } => {
            (association, "has-role", vec![role], Some(range))
        }
        Parameters::RoleCombination {
            association,
            sides: [a, b],
        } => (
            association,
            "role-combination",
            vec![a.role, a.player, b.role, b.player],
            None,
        ),
        Parameters::OccurrenceDatatype {
            occurrence,
            ref datatype,
        } => (
            occurrence,
            "has-datatype",
            vec![],
            Some(datatypes::label(datatype)),
        ),
        Parameters::UniqueValue { statement } => (statement, "has-unique-value", vec![], None),
        Parameters::RegularExpression {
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

fn counted(kind: &Parameters<'_>, labels: Labels<'_>) -> String {
    let label = |topic| labels.topic(topic);
    match *kind {
        Parameters::Identifier {
            identity: Identity::SubjectIdentifier,
            ..
        } => "matching subject identifiers".to_owned(),
        Parameters::Identifier {
            identity: Identity::SubjectLocator,
            ..
        } => "matching subject locators".to_owned(),
        Parameters::Identifier { .. } => "matching item identifiers".to_owned(),
        Parameters::TopicName { name, .. } => format!("{} names", label(name)),
        Parameters::VariantName { theme, .. } => {
            format!("variants with the theme {}", label(theme))
        }
        Parameters::TopicOccurrence { occurrence, .. } => {
            format!("{} occurrences", label(occurrence))
        }
        Parameters::TopicRole {
            association, role, ..
        } => format!(
            "{} roles in {} associations",
            label(role),
            label(association)
        ),
        Parameters::Scope { theme_type, .. } => format!("themes of type {}", label(theme_type)),
        Parameters::ScopeRequired {
            statement, theme, ..
        } => format!(
            "{} statements with the theme {}",
            label(statement),
            label(theme)
        ),
        Parameters::Reifier { .. } => "reifiers".to_owned(),
        Parameters::TopicReifies { .. } => "reified statements".to_owned(),
        Parameters::AssociationRole { role, .. } => format!("{} roles", label(role)),
        Parameters::Abstract { .. }
        | Parameters::RoleCombination { .. }
        | Parameters::OccurrenceDatatype { .. }
        | Parameters::UniqueValue { .. }
        | Parameters::RegularExpression { .. } => String::new(),
    }
}
