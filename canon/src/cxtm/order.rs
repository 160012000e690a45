//! The canonical order. Only topics are compared by their text; everything else by their numbers.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::normalize::Normalizer;
use crate::rows::AssociationRow;
use crate::tables::Groups;
use crate::{Identity, TopicMap, parallel};

#[derive(Debug)]
pub(super) struct Order<'m> {
    /// The map's three groups of identifiers for each topic, normalised and sorted.
    pub(super) identifiers: Groups<Cow<'m, str>>,
    /// The topics in order.
    pub(super) topics: Vec<u32>,
    /// The number of each topic, from 1.
    pub(super) numbers: Vec<u32>,
    /// The numbers of each scope's themes, ascending.
    pub(super) scopes: Groups<u32>,
    /// The associations in order.
    pub(super) associations: Vec<(u32, AssociationRow)>,
    /// The sorted roles of each association, at the index of its number less 1.
    pub(super) roles: Groups<NumberedRole>,
    /// The roles that each topic plays, at the index of its number less 1. Each is the numbers of
    /// its type, its association and itself. They are in the order of the associations.
    pub(super) roles_played: Groups<[u32; 3]>,
}

/// The fields are in the order of the sort keys. No two roles of an association tie on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NumberedRole {
    pub(super) player: u32,
    pub(super) r#type: u32,
    pub(super) id: u32,
}

impl<'m> Order<'m> {
    pub(super) fn of(map: &'m TopicMap, normalizer: &Normalizer) -> Self {
        let identifiers = map
            .identifiers
            .map_sorted(|_, &locator| normalizer.locator(map.locators.get(locator)));
        let topics = sort_topics(map, &identifiers);
        let mut numbers = vec![0; topics.len()];
        (1..)
            .zip(&topics)
            .for_each(|(number, &topic)| numbers[topic as usize] = number);
        let number = |topic: u32| numbers[topic as usize];

        let scopes = map.scopes.map_sorted(|_, &theme| number(theme));
        let roles = map.roles.map_sorted(|id, role| NumberedRole {
            player: number(role.player),
            r#type: number(role.r#type),
            id,
        });
        let sorted = sort_associations(map, &numbers, &scopes, &roles);
        // These are gathered in tight loops, where cache misses overlap, so that rendering can read
        // them in sequence.
        let roles = roles.reordered(&sorted);
        let played = (0..roles.len()).flat_map(|index| {
            (1..)
                .zip(roles.get(index))
                .map(move |(position, role)| (role.player - 1, [role.r#type, index + 1, position]))
        });
        let row = |&id: &u32| (id, map.associations[id as usize]);
        let (associations, roles_played) = parallel::join(
            sorted.len(),
            || sorted.iter().map(row).collect(),
            || Groups::collect(topics.len(), played),
        );
        Self {
            identifiers,
            topics,
            numbers,
            scopes,
            associations,
            roles,
            roles_played,
        }
    }

    pub(super) fn compare_scopes(&self, a: u32, b: u32) -> Ordering {
        if a == b {
            Ordering::Equal
        } else {
            compare_sets(self.scopes.get(a), self.scopes.get(b))
        }
    }

    /// Two topics that the standard's keys do not tell apart.
    pub(super) fn first_tie(&self) -> Option<(u32, u32)> {
        self.topics
            .array_windows()
            .map(|&[a, b]| (a, b))
            .find(|&(a, b)| compare_topics(&self.identifiers, a, b).is_eq())
    }
}

fn sort_topics(map: &TopicMap, identifiers: &Groups<Cow<'_, str>>) -> Vec<u32> {
    // Each topic is sorted with a copy of its leading keys, which settle most comparisons: which
    // set of identifiers is the first that is not empty (a later one sorts lower), its size and its
    // first member.
    let key = |topic: u32| {
        let mut sets = (0..3).map(|identity| (2 - identity, identifiers.get(topic * 3 + identity)));
        sets.find_map(|(rank, set)| Some((rank, set.len() as u32, &**set.first()?)))
    };
    let mut keyed = parallel::map(map.topics().len() as u32, |topic| (key(topic), topic));
    let unnormalised = |topic: u32| {
        Identity::ALL.map(|identity| {
            let mut locators: Vec<_> = map.topic_at(topic).identifiers(identity).collect();
            locators.sort_unstable();
            locators
        })
    };
    parallel::sort_by(&mut keyed, |&(ref a_key, a), &(ref b_key, b)| {
        a_key
            .cmp(b_key)
            .then_with(|| compare_topics(identifiers, a, b))
            .then_with(|| unnormalised(a).cmp(&unnormalised(b)))
    });
    keyed.into_iter().map(|(_, topic)| topic).collect()
}

/// Compares by subject identifiers, then subject locators, then item identifiers.
fn compare_topics(identifiers: &Groups<Cow<'_, str>>, a: u32, b: u32) -> Ordering {
    let mut by_set = (0..3).map(|identity| {
        compare_sets(
            identifiers.get(a * 3 + identity),
            identifiers.get(b * 3 + identity),
        )
    });
    by_set
        .find(|order| order.is_ne())
        .unwrap_or(Ordering::Equal)
}

/// Sorts by type, then roles, then scope.
fn sort_associations(
    map: &TopicMap,
    numbers: &[u32],
    scopes: &Groups<u32>,
    roles: &Groups<NumberedRole>,
) -> Vec<u32> {
    let pair = |role: &NumberedRole| u64::from(role.player) << 32 | u64::from(role.r#type);
    // As for topics, the leading keys are copied: the type, the number of roles and the first two.
    let key = |id: u32| {
        let (r#type, roles) = (
            numbers[map.associations[id as usize].r#type as usize],
            roles.get(id),
        );
        (
            u64::from(r#type) << 32 | roles.len() as u64,
            roles.first().map_or(0, pair),
            roles.get(1).map_or(0, pair),
        )
    };
    let mut keyed = parallel::map(roles.len(), |id| (key(id), id));
    let scope = |id: u32| scopes.get(map.associations[id as usize].scope);
    parallel::sort_by(&mut keyed, |&(ref a_key, a), &(ref b_key, b)| {
        let by_roles = || {
            roles
                .get(a)
                .iter()
                .map(pair)
                .cmp(roles.get(b).iter().map(pair))
        };
        a_key
            .cmp(b_key)
            .then_with(by_roles)
            .then_with(|| compare_sets(scope(a), scope(b)))
    });
    keyed.into_iter().map(|(_, id)| id).collect()
}

/// Of two sorted sets the smaller is lower, whatever its members.
fn compare_sets<T: Ord>(a: &[T], b: &[T]) -> Ordering {
    a.len().cmp(&b.len()).then_with(|| a.cmp(b))
}
