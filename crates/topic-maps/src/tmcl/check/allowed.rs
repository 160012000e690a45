//! A schema is closed: what no constraint allows is a violation.

use canon::{Item, Topic, TopicMap};
use foldhash::HashSet;

use crate::tmcl::finding::Problem;
use crate::tmcl::index::Index;
use crate::tmcl::{Rule, declarations, vocabulary};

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
        // The meta-schema would allow a schema to name its own topics, in any way.
        let predeclared = Rule::TYPES
            .into_iter()
            .flat_map(|rule| vocabulary::predeclared(index.map, rule));
        let own: HashSet<_> = declarations::schema_topics(index)
            .chain(predeclared)
            .collect();
        let not_allowed = |topic| Problem::NotAllowed {
            r#type: index.narrowest_type(topic),
        };
        for topic in index.map.topics() {
            for name in topic.names().filter(|_| !own.contains(&topic)) {
                if !self.names[name.index()] {
                    report(Rule::TopicName, Item::Name(name), not_allowed(topic));
                }
                self.report_themes(index, Item::Name(name), name.scope(), report);
                for variant in name
                    .variants()
                    .filter(|variant| !self.variants[variant.index()])
                {
                    report(
                        Rule::VariantName,
                        Item::Variant(variant),
                        not_allowed(topic),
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
                        not_allowed(topic),
                    );
                }
                self.report_themes(
                    index,
                    Item::Occurrence(occurrence),
                    occurrence.scope(),
                    report,
                );
            }
        }
        for association in index
            .map
            .associations()
            .filter(|it| !index.is_exempt(it.r#type()))
        {
            for role in association.roles() {
                if !self.players[role.index()] {
                    report(
                        Rule::TopicRole,
                        Item::Role(role),
                        not_allowed(role.player()),
                    );
                }
                if !self.roles[role.index()] {
                    report(
                        Rule::AssociationRole,
                        Item::Role(role),
                        not_allowed(role.player()),
                    );
                }
            }
            self.report_themes(
                index,
                Item::Association(association),
                association.scope(),
                report,
            );
        }
    }

    fn report_themes(
        &self,
        index: &Index<'m>,
        statement: Item<'m>,
        themes: impl Iterator<Item = Topic<'m>>,
        report: &mut impl FnMut(Rule, Item<'m>, Problem<'m>),
    ) {
        for theme in themes.filter(|&theme| !self.themes.contains(&(statement, theme))) {
            report(
                Rule::Scope,
                statement,
                Problem::ThemeNotAllowed {
                    theme,
                    r#type: index.narrowest_type(theme),
                },
            );
        }
    }
}
