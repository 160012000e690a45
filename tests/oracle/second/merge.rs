//! Merging: unite topics, remove duplicates, and repeat until nothing changes.

use std::collections::BTreeMap;

use cxtm::canon::Identity;

use super::Fault;
use super::model::{IDENTITIES, Key, Map, Statement, StatementKind, extend_set};

type Pair = (usize, usize);

pub fn merge(map: &mut Map, known_to_be_one: &[Pair], fault: Fault) {
    let mut pairs = sharing_an_identity(map, fault);
    pairs.extend(known_to_be_one);
    for round in 1.. {
        unite(map, &pairs);
        if fault == Fault::CascadeStopsAfter(round - 1) {
            return;
        }
        map.sibling_lists()
            .for_each(|siblings| remove_duplicates(siblings, fault));
        pairs = reifying_one_item(map);
        if pairs.is_empty() {
            return;
        }
    }
}

/// Merging only ever pools identities, so these pairs need to be found only once.
fn sharing_an_identity(map: &Map, fault: Fault) -> Vec<Pair> {
    let mut holders: BTreeMap<String, Vec<(usize, Identity)>> = BTreeMap::new();
    for (&number, topic) in &map.topics {
        for identity in IDENTITIES {
            for locator in topic.locators(identity) {
                let locator = match fault {
                    Fault::LocatorsMatchInAnyCase => locator.to_lowercase(),
                    Fault::LocatorsMatchWithoutFinalSlash => {
                        locator.trim_end_matches('/').to_owned()
                    }
                    _ => locator.clone(),
                };
                holders.entry(locator).or_default().push((number, identity));
            }
        }
    }
    let mut pairs = Vec::new();
    for holders in holders.values() {
        for &(a, as_a) in holders {
            let matching = holders
                .iter()
                .filter(|(_, as_b)| identities_match(as_a, *as_b, fault));
            pairs.extend(matching.map(|&(b, _)| (a, b)));
        }
    }
    pairs
}

fn identities_match(a: Identity, b: Identity, fault: Fault) -> bool {
    if a == b {
        fault != Fault::NoMergeBy(a)
    } else if a == Identity::SubjectLocator || b == Identity::SubjectLocator {
        fault == Fault::SubjectLocatorMatchesIdentifiers
    } else {
        fault != Fault::NoMergeOfItemWithSubjectIdentifier
    }
}

fn reifying_one_item(map: &Map) -> Vec<Pair> {
    let metas = map
        .statements()
        .into_iter()
        .map(|statement| &statement.meta)
        .chain([&map.meta]);
    metas
        .flat_map(|meta| meta.reifiers.windows(2).map(|two| (two[0], two[1])))
        .collect()
}

fn unite(map: &mut Map, pairs: &[Pair]) {
    let mut survivor: BTreeMap<usize, usize> =
        map.topics.keys().map(|&topic| (topic, topic)).collect();
    for (a, b) in pairs {
        let (a, b) = (survivor[a], survivor[b]);
        if a != b {
            survivor
                .values_mut()
                .filter(|topic| **topic == a.max(b))
                .for_each(|topic| *topic = a.min(b));
        }
    }
    map.renumber(&survivor);
}

fn remove_duplicates(siblings: &mut Vec<Statement>, fault: Fault) {
    let mut position_of = BTreeMap::new();
    for statement in std::mem::take(siblings) {
        let at = *position_of
            .entry(essence(&statement, fault))
            .or_insert(siblings.len());
        if at == siblings.len() || fault == Fault::DuplicatesKept(statement.kind) {
            siblings.push(statement);
        } else {
            absorb(&mut siblings[at], statement, fault);
        }
    }
    // This also pairs the roles of equal associations, which `absorb` only pooled.
    siblings
        .iter_mut()
        .for_each(|statement| remove_duplicates(&mut statement.children, fault));
}

/// One of the properties in which equal statements agree.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Property {
    Text(String),
    Topic(Option<usize>),
    Topics(Vec<usize>),
    Roles(Vec<Vec<Property>>),
}

fn essence(statement: &Statement, fault: Fault) -> Vec<Property> {
    let property = |key: &Key| match key {
        Key::Value if fault == Fault::ValuesEqualInAnyCase => {
            Property::Text(statement.value.to_lowercase())
        }
        Key::Value => Property::Text(statement.value.clone()),
        Key::Datatype => Property::Text(statement.datatype.clone()),
        Key::Type => Property::Topic(statement.r#type),
        Key::Player => Property::Topic(statement.player),
        Key::Scope => {
            let mut themes = statement.scope.clone();
            themes.sort_unstable();
            Property::Topics(themes)
        }
        Key::Roles => {
            let mut roles: Vec<_> = statement
                .children
                .iter()
                .map(|role| essence(role, fault))
                .collect();
            if fault != Fault::RolesEqualOnlyInSameOrder {
                roles.sort();
            }
            if fault != Fault::RepeatedRolesCountInEquality {
                roles.dedup();
            }
            Property::Roles(roles)
        }
    };
    let keys = statement.kind.keys().iter();
    keys.filter(|&&key| fault != Fault::EqualityIgnores(statement.kind, key))
        .map(property)
        .collect()
}

fn absorb(survivor: &mut Statement, mut duplicate: Statement, fault: Fault) {
    let kind = survivor.kind;
    if fault != Fault::ItemIdentifiersLostWith(kind) {
        extend_set(
            &mut survivor.meta.item_identifiers,
            duplicate.meta.item_identifiers,
        );
    }
    let is_reified = !survivor.meta.reifiers.is_empty();
    let loses_reifier = if is_reified {
        Fault::ReifiersNotMergedFor(kind)
    } else {
        Fault::ReifierLostWith(kind)
    };
    if fault != loses_reifier {
        extend_set(&mut survivor.meta.reifiers, duplicate.meta.reifiers);
    }
    match (kind, fault) {
        (StatementKind::Name, Fault::VariantsLostWithName) => duplicate.children.clear(),
        (StatementKind::Association, Fault::RoleReifiersLostWithAssociation) => {
            duplicate
                .children
                .iter_mut()
                .for_each(|role| role.meta.reifiers.clear());
        }
        (StatementKind::Association, Fault::RoleIdentifiersLostWithAssociation) => {
            duplicate
                .children
                .iter_mut()
                .for_each(|role| role.meta.item_identifiers.clear());
        }
        _ => {}
    }
    survivor.children.extend(duplicate.children);
}
