//! A schema is closed: what no constraint allows is a violation.

use canon::{Item, Topic, TopicMap};
use foldhash::HashSet;

use crate::tmcl::Rule;
use crate::tmcl::finding::Problem;
use crate::tmcl::index::Index;

/// What some constraint has counted, by each item's number.
pub(super) struct Allowed<'m> {
    pub names: Vec<bool>,
    pub variants: Vec<bool>,
    pub occurrences: Vec<bool>,
    /// A role must be allowed twice: to its player, and to its association.
    pub players: Vec<bool>,
    pub roles: Vec<bool>,
    pub themes: HashSet<(Item<'m>, Topic<'m>)>,
}

impl<'m> Allowed<'m> {
    pub(super) fn new(map: &'m TopicMap) -> Self {
        let roles = map
            .associations()
            .map(|association| association.roles().len())
            .sum();
        Self {
            names: vec![false; map.topics().map(|topic| topic.names().len()).sum()],
            variants: vec![
                false;
                map.topics()
                    .flat_map(Topic::names)
                    .map(|name| name.variants().len())
                    .sum()
            ],
            occurrences: vec![false; map.topics().map(|topic| topic.occurrences().len()).sum()],
            players: vec![false; roles],
            roles: vec![false; roles],
            themes: HashSet::default(),
        }
    }

    pub(super) fn report_the_rest(
        &self,
        index: &Index<'m>,
        report: &mut impl FnMut(Rule, Item<'m>, Problem<'m>),
    ) {
        for topic in index.map.topics() {
            for name in topic.names() {
                if !self.names[name.index()] {
                    report(Rule::TopicName, Item::Name(name), Problem::NotAllowed);
                }
                self.report_themes(Item::Name(name), name.scope(), report);
                for variant in name
                    .variants()
                    .filter(|variant| !self.variants[variant.index()])
                {
                    report(
                        Rule::VariantName,
                        Item::Variant(variant),
                        Problem::NotAllowed,
                    );
                }
            }
            for occurrence in topic
                .occurrences()
                .filter(|it| !index.is_exempt(it.r#type()))
            {
                // The public suite lets an untyped topic have any occurrence, though not any name.
                if !self.occurrences[occurrence.index()] && !index.types(topic).is_empty() {
                    report(
                        Rule::TopicOccurrence,
                        Item::Occurrence(occurrence),
                        Problem::NotAllowed,
                    );
                }
                self.report_themes(Item::Occurrence(occurrence), occurrence.scope(), report);
            }
        }
        for association in index
            .map
            .associations()
            .filter(|it| !index.is_exempt(it.r#type()))
        {
            for role in association.roles() {
                if !self.players[role.index()] {
                    report(Rule::TopicRole, Item::Role(role), Problem::NotAllowed);
                }
                if !self.roles[role.index()] {
                    report(Rule::AssociationRole, Item::Role(role), Problem::NotAllowed);
                }
            }
            self.report_themes(Item::Association(association), association.scope(), report);
        }
    }

    fn report_themes(
        &self,
        statement: Item<'m>,
        themes: impl Iterator<Item = Topic<'m>>,
        report: &mut impl FnMut(Rule, Item<'m>, Problem<'m>),
    ) {
        for theme in themes.filter(|&theme| !self.themes.contains(&(statement, theme))) {
            report(Rule::Scope, statement, Problem::ThemeNotAllowed(theme));
        }
    }
}
