//! Clause 6: the rules that hold even with no schema.

use canon::{Association, Identity, Item, Topic};
use foldhash::{HashMap, HashMapExt};

use super::finding::{Culprit, Problem};
use super::index::Index;
use super::labels::Labels;
use super::{Finding, Rule, vocabulary};

/// For each type, the overlap declarations that are tied to it, in ascending order.
pub(super) type Overlaps<'m> = HashMap<Topic<'m>, Vec<usize>>;

pub(super) fn check<'m>(
    index: &Index<'m>,
    overlaps: &Overlaps<'m>,
    labels: Labels<'m>,
) -> Vec<Finding<'m>> {
    let map = index.map;
    let mut declarations = Declarations {
        index,
        labels,
        findings: Vec::new(),
    };
    let typings = map.topics().flat_map(|topic| {
        index
            .types(topic)
            .iter()
            .map(move |&r#type| (r#type, Culprit::Topic(topic)))
    });
    let statement = |r#type, item| (r#type, Culprit::Statement(item));
    let names = map.topics().flat_map(Topic::names);
    let occurrences = map.topics().flat_map(Topic::occurrences);
    let roles = map.associations().flat_map(Association::roles);

    declarations.types(Rule::TopicType, typings);
    declarations.types(
        Rule::NameType,
        names.map(|it| statement(it.r#type(), Item::Name(it))),
    );
    declarations.types(
        Rule::OccurrenceType,
        occurrences.map(|it| statement(it.r#type(), Item::Occurrence(it))),
    );
    declarations.types(
        Rule::AssociationType,
        map.associations()
            .map(|it| statement(it.r#type(), Item::Association(it))),
    );
    declarations.types(
        Rule::RoleType,
        roles.map(|it| statement(it.r#type(), Item::Role(it))),
    );
    declarations.overlaps(overlaps);
    declarations.findings
}

/// The topics that are declared as `declaration`, or count as declared.
pub(super) fn declared<'m>(index: &Index<'m>, declaration: Rule) -> Vec<Topic<'m>> {
    let mut topics = vocabulary::predeclared(index.map, declaration);
    topics.extend(
        index
            .tmcl(declaration.as_str())
            .into_iter()
            .flat_map(|it| index.instances(it)),
    );
    topics
}

/// The declared types and the constraints, and any topic that stands for the schema itself.
pub(super) fn schema_topics<'m>(index: &Index<'m>) -> impl Iterator<Item = Topic<'m>> {
    let kinds = Rule::ALL
        .iter()
        .map(|rule| rule.as_str())
        .chain(["constraint", "schema"]);
    kinds
        .filter_map(|name| index.tmcl(name))
        .flat_map(|kind| index.instances(kind))
}

pub(super) fn has_schema(index: &Index<'_>) -> bool {
    schema_topics(index).next().is_some()
}

/// Warnings for undeclared types whose id is declared in another file: the usual mistake when a
/// schema is kept apart from its data.
pub(super) fn same_id_warnings<'m>(
    index: &Index<'m>,
    findings: &[Finding<'m>],
    labels: Labels<'m>,
) -> Vec<String> {
    let ids = |topic: Topic<'m>| {
        topic
            .identifiers(Identity::ItemIdentifier)
            .filter_map(|locator| Some(locator.split_once('#')?.1))
    };
    let mut warnings = Vec::new();
    for rule in Rule::TYPES {
        let declared = declared(index, rule).into_iter();
        let by_id: HashMap<_, _> = declared
            .flat_map(|topic| ids(topic).map(move |id| (id, topic)))
            .collect();
        for used in findings
            .iter()
            .filter(|finding| finding.rule == rule)
            .filter_map(Finding::topic)
        {
            warnings.extend(ids(used).find_map(|id| by_id.get(id)).map(|&namesake| {
                format!(
                    "{} is not the same topic as {}: an id is local to its file, so give both one subject identifier, or include the schema",
                    labels.topic(used),
                    labels.topic(namesake)
                )
            }));
        }
    }
    warnings
}

struct Declarations<'a, 'm> {
    index: &'a Index<'m>,
    labels: Labels<'m>,
    findings: Vec<Finding<'m>>,
}

impl<'m> Declarations<'_, 'm> {
    /// 6.2 to 6.6. An undeclared type is reported once, with its first use.
    fn types(&mut self, rule: Rule, uses: impl Iterator<Item = (Topic<'m>, Culprit<'m>)>) {
        let mut settled = vec![false; self.index.map.topics().len()];
        for topic in declared(self.index, rule) {
            settled[topic.index()] = true;
        }
        uses.for_each(|(r#type, example)| {
            if !std::mem::replace(&mut settled[r#type.index()], true) {
                self.report(rule, r#type, Problem::Undeclared { example });
            }
        });
    }

    /// 6.7. A topic is reported once, with the first pair of types that clash.
    fn overlaps(&mut self, overlaps: &Overlaps<'m>) {
        let index = self.index;
        let mut clashes = HashMap::new();
        for topic in index
            .map
            .topics()
            .filter(|&topic| index.types(topic).len() > 1)
        {
            let types = index.types(topic);
            if let Some((a, b)) = *clashes
                .entry(types)
                .or_insert_with(|| clash(index, overlaps, types))
            {
                self.report(Rule::Overlap, topic, Problem::Overlap(a, b));
            }
        }
    }

    fn report(&mut self, rule: Rule, topic: Topic<'m>, problem: Problem<'m>) {
        self.findings.push(Finding {
            rule,
            source: None,
            culprit: Culprit::Topic(topic),
            problem,
            labels: self.labels,
        });
    }
}

/// Two of `types` that one topic may not have together.
fn clash<'m>(
    index: &Index<'m>,
    overlaps: &Overlaps<'m>,
    types: &[Topic<'m>],
) -> Option<(Topic<'m>, Topic<'m>)> {
    let declarations = |r#type| overlaps.get(&r#type).map_or(&[][..], Vec::as_slice);
    let has = |r#type, declaration| declarations(r#type).binary_search(declaration).is_ok();
    let mut types = types.to_vec();
    types.retain(|&r#type| !index.is_universal(r#type));
    types.sort_by_key(|&r#type| index.rank(r#type));

    // A topic can validly have very many types if they form a chain of subtypes, or share one
    // overlap declaration. Both are checked without trying every pair.
    let is_chain = types
        .windows(2)
        .all(|pair| index.is_subtype(pair[0], pair[1]));
    if is_chain
        || declarations(types[0])
            .iter()
            .any(|one| types.iter().all(|&r#type| has(r#type, one)))
    {
        return None;
    }
    let mut pairs = types
        .iter()
        .enumerate()
        .flat_map(|(at, &a)| types[at + 1..].iter().map(move |&b| (a, b)));
    pairs.find(|&(a, b)| !index.is_subtype(a, b) && !declarations(a).iter().any(|one| has(b, one)))
}
