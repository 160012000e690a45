//! The canonical order. Every sort is stable, so items that a fault ties stay in source order.

use super::Fault;
use super::model::{IDENTITIES, Key, Map, Statement, Topic};
use super::text::{Text, escape};

/// Numbers the topics from 1 and sorts every list of statements.
pub fn sort(map: &mut Map, text: Text) {
    let mut topics: Vec<_> = map.topics.iter().collect();
    topics.sort_by_cached_key(|(_, topic)| (rank_topic(topic, text), stored_locators(topic)));
    let numbers = topics
        .iter()
        .zip(1..)
        .map(|((old, _), new)| (**old, new))
        .collect();
    map.renumber(&numbers);
    map.sibling_lists()
        .for_each(|siblings| sort_statements(siblings, text));
}

/// The roles that `player` plays, as the numbers of association and role.
pub fn roles_played(map: &Map, player: usize, fault: Fault) -> Vec<(usize, usize)> {
    let mut played = Vec::new();
    for (association, a) in map.associations.iter().zip(1..) {
        let roles = association.children.iter().zip(1..);
        played.extend(
            roles
                .filter(|(role, _)| role.player == Some(player))
                .map(|(role, r)| (role.r#type, a, r)),
        );
    }
    match fault {
        Fault::RolesPlayedByAssociationAlone => {}
        Fault::RolesPlayedByAssociationAsText => {
            played.sort_by_key(|&(r#type, a, _)| (r#type, a.to_string()))
        }
        _ => played.sort_unstable(),
    }
    played.into_iter().map(|(_, a, r)| (a, r)).collect()
}

/// The locators as they are written, in order.
pub fn sorted_locators(locators: &[String], text: Text) -> Vec<String> {
    let mut locators = locators.to_vec();
    if text.fault != Fault::LocatorsWrittenUnsorted {
        locators.sort_by_cached_key(|locator| rank_locator(locator, text));
    }
    locators
        .iter()
        .map(|locator| text.locator(locator))
        .collect()
}

/// A value whose derived order is the canonical one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Characters(Vec<u32>),
    Number(Option<usize>),
    /// The size, then the members in ascending order.
    Set(usize, Vec<Rank>),
    Keys(Vec<Rank>),
}

fn rank_topic(topic: &Topic, text: Text) -> Rank {
    let mut identities = IDENTITIES.to_vec();
    identities.retain(|&identity| text.fault != Fault::TopicOrderIgnores(identity));
    if text.fault == Fault::TopicOrderSwapsSubjectKeys {
        identities.swap(0, 1);
    }
    let set = |identity| {
        let members = topic
            .locators(identity)
            .iter()
            .map(|locator| rank_locator(locator, text));
        rank_set(
            members,
            text.fault == Fault::LocatorSetsComparedUnsorted,
            text.fault == Fault::LocatorSetSizeIgnored,
        )
    };
    Rank::Keys(identities.into_iter().map(set).collect())
}

/// The rules leave open the order of topics that are written alike; this is the kit's choice.
fn stored_locators(topic: &Topic) -> [Vec<String>; 3] {
    IDENTITIES.map(|identity| {
        let mut locators = topic.locators(identity).to_vec();
        locators.sort();
        locators
    })
}

fn sort_statements(siblings: &mut [Statement], text: Text) {
    siblings
        .sort_by_cached_key(|statement| (rank_statement(statement, text), statement.value.clone()));
    siblings
        .iter_mut()
        .for_each(|statement| sort_statements(&mut statement.children, text));
}

fn rank_statement(statement: &Statement, text: Text) -> Rank {
    let (kind, fault) = (statement.kind, text.fault);
    let mut keys = kind.keys().to_vec();
    keys.retain(|&key| fault != Fault::OrderIgnores(kind, key));
    if let Some(at) = keys
        .iter()
        .position(|&key| fault == Fault::OrderDelays(kind, key))
    {
        keys.swap(at, at + 1);
    }
    let rank = |key| match key {
        Key::Value if fault == Fault::ValuesSortedBeforeNfc => rank_string(&statement.value, fault),
        Key::Value => rank_string(&text.value(statement), fault),
        Key::Datatype => rank_string(&text.string(&statement.datatype), fault),
        Key::Type => rank_reference(statement.r#type, fault),
        Key::Player => rank_reference(statement.player, fault),
        Key::Scope => {
            let themes = statement
                .scope
                .iter()
                .map(|&theme| rank_reference(Some(theme), fault));
            rank_set(
                themes,
                fault == Fault::ScopesComparedUnsorted,
                fault == Fault::ScopeSizeIgnored,
            )
        }
        Key::Roles => {
            let roles = statement
                .children
                .iter()
                .map(|role| rank_statement(role, text));
            rank_set(
                roles,
                fault == Fault::RoleSetsComparedUnsorted,
                fault == Fault::RoleSetSizeIgnored,
            )
        }
    };
    Rank::Keys(keys.into_iter().map(rank).collect())
}

fn rank_set(members: impl Iterator<Item = Rank>, unsorted: bool, sizeless: bool) -> Rank {
    let mut members: Vec<_> = members.collect();
    if !unsorted {
        members.sort();
    }
    Rank::Set(if sizeless { 0 } else { members.len() }, members)
}

fn rank_reference(topic: Option<usize>, fault: Fault) -> Rank {
    match topic {
        Some(number) if fault == Fault::TopicNumbersComparedAsText => {
            rank_string(&number.to_string(), fault)
        }
        _ => Rank::Number(topic),
    }
}

fn rank_locator(locator: &str, text: Text) -> Rank {
    match text.fault {
        Fault::LocatorsSortedWithTheirBase => rank_string(locator, text.fault),
        _ => rank_string(&text.locator(locator), text.fault),
    }
}

fn rank_string(string: &str, fault: Fault) -> Rank {
    let code_points = |string: &str| string.chars().map(u32::from).collect();
    Rank::Characters(match fault {
        Fault::Utf16Order => string.encode_utf16().map(u32::from).collect(),
        Fault::OrderIgnoresCase => code_points(&string.to_lowercase()),
        Fault::StringsSortedAfterEscaping => code_points(&escape(string, fault)),
        Fault::NumbersSortedBySize if string.parse::<u64>().is_ok() => {
            code_points(&format!("{string:0>20}"))
        }
        _ => code_points(string),
    })
}
