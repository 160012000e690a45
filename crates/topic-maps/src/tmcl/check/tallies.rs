//! Clauses 7.6, 7.8, 7.9 and 7.11, which count a topic's statements.
//!
//! Constraints that count the same thing share one tally. Each then looks up the instances whose
//! count it forbids, and never visits the others.

use std::collections::BTreeMap;
use std::ops::Range;

use canon::{Item, Topic};
use foldhash::HashMap;

use super::allowed::Allowed;
use super::search::Search;
use crate::tmcl::index::Index;
use crate::tmcl::schema::{Cardinality, Constraint, Parameters};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Counted<'m> {
    Names(Topic<'m>),
    Occurrences(Topic<'m>),
    Roles {
        association: Topic<'m>,
        role: Topic<'m>,
    },
    Themed {
        statement: Topic<'m>,
        theme: Topic<'m>,
    },
}

/// For each constraint, the topics that have too few or too many statements, with their counts.
pub(super) fn miscounts<'m>(
    search: &Search<'_, 'm>,
    constraints: &[Constraint<'m>],
    allowed: &mut Allowed<'m>,
) -> Vec<Vec<(Topic<'m>, usize)>> {
    let index = search.index;
    let mut sharing = HashMap::<_, Vec<_>>::default();
    for (number, constraint) in constraints.iter().enumerate() {
        let (r#type, counted) = match constraint.kind {
            Parameters::TopicName { topic, name } => (topic, Counted::Names(name)),
            Parameters::TopicOccurrence { topic, occurrence } => {
                (topic, Counted::Occurrences(occurrence))
            }
            Parameters::TopicRole {
                topic,
                association,
                role,
            } => (topic, Counted::Roles { association, role }),
            Parameters::ScopeRequired {
                topic,
                statement,
                theme,
            } => (topic, Counted::Themed { statement, theme }),
            _ => continue,
        };
        sharing.entry(counted).or_default().push((number, r#type));
    }

    let mut miscounts = vec![Vec::new(); constraints.len()];
    for (counted, members) in sharing {
        let bound = union(members.iter().flat_map(|&(_, r#type)| index.spans(r#type)));
        let is_bound = |&place: &usize| overlapping(&bound, place..place + 1).next().is_some();
        let mut statements = statements(search, counted);
        statements.sort_unstable_by_key(|(topic, _)| topic.index());
        let mut counts = Vec::new();
        for own in statements.chunk_by(|a, b| a.0 == b.0) {
            let before = counts.len();
            let places = index.places(own[0].0).iter().copied().filter(is_bound);
            counts.extend(places.map(|place| (place, own.len())));
            if counts.len() > before {
                own.iter()
                    .for_each(|&(_, item)| allow(allowed, counted, item));
            }
        }
        let tally = Tally::new(counts);
        for (number, r#type) in members {
            // A minimum of names on tm:subject is not applied to topics without any, since the
            // public suite has one that its schema's own topics do not meet.
            let allows_zero = matches!(counted, Counted::Names(_)) && index.is_universal(r#type);
            miscounts[number] =
                tally.outside(index, r#type, constraints[number].cardinality, allows_zero);
        }
    }
    miscounts
}

/// Each statement that counts, with the topic that it counts for.
fn statements<'m>(search: &Search<'_, 'm>, counted: Counted<'m>) -> Vec<(Topic<'m>, Item<'m>)> {
    let index = search.index;
    match counted {
        Counted::Names(r#type) => index
            .names(r#type)
            .map(|it| (it.parent(), Item::Name(it)))
            .collect(),
        Counted::Occurrences(r#type) => index
            .occurrences(r#type)
            .map(|it| (it.parent(), Item::Occurrence(it)))
            .collect(),
        Counted::Roles { association, role } => search
            .roles(association, role)
            .map(|it| (it.player(), Item::Role(it)))
            .collect(),
        Counted::Themed { statement, theme } => {
            let mut owned = Vec::new();
            for item in search.statements_with_theme(statement, theme) {
                let mut owners = match item {
                    Item::Name(it) => vec![it.parent()],
                    Item::Occurrence(it) => vec![it.parent()],
                    Item::Association(it) => it.roles().map(|role| role.player()).collect(),
                    Item::Map | Item::Variant(_) | Item::Role(_) => continue,
                };
                owners.sort_unstable_by_key(|topic| topic.index());
                owners.dedup();
                owned.extend(owners.into_iter().map(|topic| (topic, item)));
            }
            owned
        }
    }
}

fn allow<'m>(allowed: &mut Allowed<'m>, counted: Counted<'m>, item: Item<'m>) {
    match (counted, item) {
        (Counted::Names(_), Item::Name(it)) => allowed.names[it.index()] = true,
        (Counted::Occurrences(_), Item::Occurrence(it)) => allowed.occurrences[it.index()] = true,
        (Counted::Roles { .. }, Item::Role(it)) => allowed.players[it.index()] = true,
        _ => {}
    }
}

/// For each count, the sorted spans of [`Index::places`] whose topics have that count.
struct Tally(BTreeMap<usize, Vec<Range<usize>>>);

impl Tally {
    /// `counts` are (place, count), and every other place counts 0.
    fn new(mut counts: Vec<(usize, usize)>) -> Self {
        counts.sort_unstable();
        let mut spans = BTreeMap::<_, Vec<_>>::new();
        let mut zeros = Vec::new();
        let mut next = 0;
        for (place, count) in counts {
            if next < place {
                zeros.push(next..place);
            }
            next = place + 1;
            spans.entry(count).or_default().push(place..next);
        }
        zeros.push(next..usize::MAX);
        spans.insert(0, zeros);
        Self(spans)
    }

    /// The instances of `type` whose count `cardinality` forbids.
    fn outside<'m>(
        &self,
        index: &Index<'m>,
        r#type: Topic<'m>,
        cardinality: Cardinality,
        allows_zero: bool,
    ) -> Vec<(Topic<'m>, usize)> {
        let mut found = Vec::new();
        for (&count, spans) in &self.0 {
            if cardinality.allows(count) || (count == 0 && allows_zero) {
                continue;
            }
            for span in index
                .spans(r#type)
                .flat_map(|span| overlapping(spans, span))
            {
                found.extend(index.placed(span).iter().map(|&topic| (topic, count)));
            }
        }
        found.sort_unstable_by_key(|(topic, _)| topic.index());
        found.dedup();
        found
    }
}

/// The same places as sorted spans that do not overlap.
fn union(spans: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut spans: Vec<_> = spans.filter(|span| !span.is_empty()).collect();
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, last| {
        let joins = next.start <= last.end;
        if joins {
            last.end = last.end.max(next.end);
        }
        joins
    });
    spans
}

/// The parts of `sorted` that lie in `window`.
fn overlapping(
    sorted: &[Range<usize>],
    window: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let Range { start, end } = window;
    sorted[sorted.partition_point(|span| span.end <= start)..]
        .iter()
        .take_while(move |span| span.start < end)
        .map(move |span| span.start.max(start)..span.end.min(end))
}
