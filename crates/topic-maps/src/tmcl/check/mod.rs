//! Clause 7: each constraint, applied to the topics or statements that it is about.

mod allowed;
mod combinations;
mod reification;
mod search;
mod tallies;

use std::collections::hash_map::Entry;
use std::sync::Arc;

use canon::{Identity, Item, Topic};
use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::finding::{Culprit, Problem};
use super::index::{Index, type_of};
use super::labels::Labels;
use super::pattern::Pattern;
use super::schema::{Constraint, Parameters};
use super::{Finding, Rule, datatypes};
use allowed::Allowed;
use search::Search;

pub(super) fn constraints<'m>(
    index: &Index<'m>,
    constraints: &[Constraint<'m>],
    labels: Labels<'m>,
) -> Vec<Finding<'m>> {
    let mut allowed = Allowed::new(index.map);
    let mut findings = Vec::new();
    let search = Search::new(index);
    let miscounts = tallies::miscounts(&search, constraints, &mut allowed);
    let expected = reification::expected_types(constraints);
    for ((constraint, miscounts), expected) in constraints.iter().zip(miscounts).zip(expected) {
        Check {
            index,
            labels,
            constraint,
            search: &search,
            allowed: &mut allowed,
            findings: &mut findings,
        }
        .run(miscounts, expected);
    }
    let mut report = |rule: Rule, item, problem| {
        findings.push(Finding {
            rule,
            source: None,
            culprit: Culprit::Statement(item),
            problem,
            labels,
        });
    };
    combinations::check(index, constraints, &mut report);
    allowed.report_the_rest(index, &mut report);
    findings
}

struct Check<'a, 'm> {
    index: &'a Index<'m>,
    labels: Labels<'m>,
    constraint: &'a Constraint<'m>,
    search: &'a Search<'a, 'm>,
    allowed: &'a mut Allowed<'m>,
    findings: &'a mut Vec<Finding<'m>>,
}

impl<'m> Check<'_, 'm> {
    fn run(&mut self, miscounts: Vec<(Topic<'m>, usize)>, expected: Option<Arc<[Topic<'m>]>>) {
        match self.constraint.kind {
            Parameters::Abstract { topic } => self.r#abstract(topic),
            Parameters::Identifier {
                identity,
                construct,
                ref pattern,
            } => self.identifier(identity, construct, pattern.as_ref()),
            Parameters::TopicName { .. }
            | Parameters::TopicOccurrence { .. }
            | Parameters::TopicRole { .. }
            | Parameters::ScopeRequired { .. } => {
                for (topic, count) in miscounts {
                    self.count(Culprit::Topic(topic), count);
                }
            }
            Parameters::VariantName { topic, name, theme } => self.variant_name(topic, name, theme),
            Parameters::Scope {
                statement,
                theme_type,
            } => self.scope(statement, theme_type),
            Parameters::Reifier { statement, .. } => self.reifier(statement, expected),
            Parameters::TopicReifies { topic, .. } => self.topic_reifies(topic, expected),
            Parameters::AssociationRole { association, role } => {
                self.association_role(association, role)
            }
            // These are alternatives, so they are checked together.
            Parameters::RoleCombination { .. } => {}
            Parameters::OccurrenceDatatype {
                occurrence,
                ref datatype,
            } => self.occurrence_datatype(occurrence, datatype),
            Parameters::UniqueValue { statement } => self.unique_value(statement),
            Parameters::RegularExpression {
                statement,
                ref pattern,
            } => self.regular_expression(statement, pattern),
        }
    }

    /// Clause 7.2.
    fn r#abstract(&mut self, r#type: Topic<'m>) {
        for topic in self.index.direct_instances(r#type) {
            self.report(Culprit::Topic(topic), Problem::Abstract(r#type));
        }
    }

    /// Clauses 7.3 to 7.5.
    fn identifier(&mut self, identity: Identity, r#type: Topic<'m>, pattern: Option<&Pattern>) {
        let index = self.index;
        let matches = |locator: &&str| pattern.is_none_or(|pattern| pattern.matches(locator));
        for topic in index.instances(r#type) {
            self.count(
                Culprit::Topic(topic),
                topic.identifiers(identity).filter(matches).count(),
            );
        }
        if identity != Identity::ItemIdentifier {
            return;
        }
        let roles = self.search.roles_of_type(r#type);
        for item in index.statements(r#type).chain(roles.map(Item::Role)) {
            let count = match item {
                Item::Name(it) => it.item_identifiers().filter(matches).count(),
                Item::Occurrence(it) => it.item_identifiers().filter(matches).count(),
                Item::Association(it) => it.item_identifiers().filter(matches).count(),
                Item::Role(it) => it.item_identifiers().filter(matches).count(),
                Item::Map | Item::Variant(_) => continue,
            };
            self.count(Culprit::Statement(item), count);
        }
    }

    /// Clause 7.7.
    fn variant_name(&mut self, topic_type: Topic<'m>, name_type: Topic<'m>, theme: Topic<'m>) {
        let index = self.index;
        let names: Vec<_> = if self.constraint.cardinality.allows(0) {
            self.search
                .variant_candidates(topic_type, theme)
                .into_iter()
                .collect()
        } else {
            index
                .instances(topic_type)
                .into_iter()
                .flat_map(Topic::names)
                .collect()
        };
        for name in names
            .into_iter()
            .filter(|name| index.is_subtype(name.r#type(), name_type))
        {
            let variants = name
                .variants()
                .filter(|variant| variant.scope().any(|it| it == theme));
            let count = variants
                .inspect(|variant| self.allowed.variants[variant.index()] = true)
                .count();
            self.count(Culprit::Statement(Item::Name(name)), count);
        }
    }

    /// Clause 7.10.
    fn scope(&mut self, statement_type: Topic<'m>, theme_type: Topic<'m>) {
        let index = self.index;
        let statements: Vec<_> = if self.constraint.cardinality.allows(0) {
            self.search
                .scope_candidates(statement_type, theme_type)
                .into_iter()
                .collect()
        } else {
            index.statements(statement_type).collect()
        };
        for statement in statements {
            let themes = themes(statement).filter(|&theme| index.is_instance(theme, theme_type));
            let count = themes
                .inspect(|&theme| self.allowed.themes.extend([(statement, theme)]))
                .count();
            self.count(Culprit::Statement(statement), count);
        }
    }

    /// Clause 7.12.
    fn reifier(&mut self, statement_type: Topic<'m>, expected: Option<Arc<[Topic<'m>]>>) {
        let index = self.index;
        for statement in index.statements(statement_type) {
            let culprit = Culprit::Statement(statement);
            let reifier = match statement {
                Item::Name(it) => it.reifier(),
                Item::Occurrence(it) => it.reifier(),
                Item::Association(it) => it.reifier(),
                Item::Map | Item::Variant(_) | Item::Role(_) => continue,
            };
            match (reifier, expected.clone()) {
                (Some(reifier), Some(expected))
                    if !expected.iter().any(|&it| index.is_instance(reifier, it)) =>
                {
                    self.report(culprit, Problem::WrongReifier { reifier, expected });
                }
                _ => self.count(culprit, usize::from(reifier.is_some())),
            }
        }
    }

    /// Clause 7.13.
    fn topic_reifies(&mut self, topic_type: Topic<'m>, expected: Option<Arc<[Topic<'m>]>>) {
        let index = self.index;
        for topic in index.instances(topic_type) {
            match (topic.reified(), expected.clone()) {
                (Some(reified), Some(expected))
                    if !expected.iter().any(|&it| is_of_type(index, reified, it)) =>
                {
                    self.report(
                        Culprit::Topic(topic),
                        Problem::WrongReified { reified, expected },
                    );
                }
                (reified, _) => self.count(Culprit::Topic(topic), usize::from(reified.is_some())),
            }
        }
    }

    /// Clause 7.14.
    fn association_role(&mut self, association_type: Topic<'m>, role_type: Topic<'m>) {
        let mut counts = IndexMap::<_, usize, RandomState>::default();
        if !self.constraint.cardinality.allows(0) {
            counts.extend(self.index.associations(association_type).map(|it| (it, 0)));
        }
        for role in self.search.roles(association_type, role_type) {
            self.allowed.roles[role.index()] = true;
            *counts.entry(role.parent()).or_default() += 1;
        }
        for (association, count) in counts {
            self.count(Culprit::Statement(Item::Association(association)), count);
        }
    }

    /// Clause 7.16.
    fn occurrence_datatype(&mut self, r#type: Topic<'m>, datatype: &str) {
        let index = self.index;
        for occurrence in index
            .occurrences(r#type)
            .filter(|it| !datatypes::derives(it.datatype(), datatype))
        {
            self.report(
                Culprit::Statement(Item::Occurrence(occurrence)),
                Problem::Datatype(occurrence.datatype()),
            );
        }
    }

    /// Clause 7.17.
    fn unique_value(&mut self, r#type: Topic<'m>) {
        let mut first = HashMap::default();
        for (statement, value) in values(self.index, r#type) {
            match first.entry(value) {
                Entry::Vacant(entry) => {
                    entry.insert(statement);
                }
                Entry::Occupied(entry) => self.report(
                    Culprit::Statement(statement),
                    Problem::Repeats(*entry.get()),
                ),
            }
        }
    }

    /// Clause 7.18.
    fn regular_expression(&mut self, r#type: Topic<'m>, pattern: &Pattern) {
        for (statement, _) in
            values(self.index, r#type).filter(|(_, value)| !pattern.matches(value))
        {
            self.report(Culprit::Statement(statement), Problem::NoMatch);
        }
    }

    fn count(&mut self, culprit: Culprit<'m>, found: usize) {
        if !self.constraint.cardinality.allows(found) {
            self.report(culprit, Problem::Count(found, self.constraint.cardinality));
        }
    }

    fn report(&mut self, culprit: Culprit<'m>, problem: Problem<'m>) {
        let source = Some(Arc::clone(&self.constraint.source));
        self.findings.push(Finding {
            rule: self.constraint.rule,
            source,
            culprit,
            problem,
            labels: self.labels,
        });
    }
}

fn is_of_type<'m>(index: &Index<'m>, item: Item<'m>, r#type: Topic<'m>) -> bool {
    type_of(item).is_some_and(|own| index.is_subtype(own, r#type))
}

fn values<'m>(index: &Index<'m>, r#type: Topic<'m>) -> impl Iterator<Item = (Item<'m>, &'m str)> {
    let names = index.names(r#type).map(|it| (Item::Name(it), it.value()));
    names.chain(
        index
            .occurrences(r#type)
            .map(|it| (Item::Occurrence(it), it.value())),
    )
}

/// The themes of a name, occurrence or association.
fn themes(statement: Item<'_>) -> impl Iterator<Item = Topic<'_>> {
    let (name, occurrence, association) = match statement {
        Item::Name(it) => (Some(it.scope()), None, None),
        Item::Occurrence(it) => (None, Some(it.scope()), None),
        Item::Association(it) => (None, None, Some(it.scope())),
        Item::Map | Item::Variant(_) | Item::Role(_) => (None, None, None),
    };
    (name.into_iter().flatten())
        .chain(occurrence.into_iter().flatten())
        .chain(association.into_iter().flatten())
}
