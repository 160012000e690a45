//! What makes a merged map invalid.

use std::collections::BTreeSet;

use super::Fault;
use super::model::{IDENTITIES, Map, Statement};

pub fn check(map: &Map, fault: Fault) -> Result<(), &'static str> {
    let metas: Vec<_> = map
        .statements()
        .into_iter()
        .map(|statement| &statement.meta)
        .chain([&map.meta])
        .collect();
    let identifiers = || metas.iter().flat_map(|meta| &meta.item_identifiers);
    let of_topics: BTreeSet<_> = map
        .topics
        .values()
        .flat_map(|topic| &topic.item_identifiers)
        .collect();

    if has_repeat(identifiers()) && fault != Fault::IdentifierOnTwoStatementsAccepted {
        return Err("two items share an item identifier");
    }
    if identifiers().any(|locator| of_topics.contains(locator))
        && fault != Fault::IdentifierOnTopicAndStatementAccepted
    {
        return Err("a topic and another item share an item identifier");
    }
    if has_repeat(metas.iter().flat_map(|meta| &meta.reifiers))
        && fault != Fault::ReifierOfTwoItemsAccepted
    {
        return Err("a topic reifies two items");
    }
    let mut names = map.topics.values().flat_map(|topic| &topic.names);
    if !names.all(variants_add_a_theme) && fault != Fault::VariantWithoutOwnThemeAccepted {
        return Err("a variant adds no theme to the scope of its name");
    }
    if map.topics.values().any(|topic| {
        IDENTITIES
            .iter()
            .all(|&identity| topic.locators(identity).is_empty())
    }) {
        return Err("a topic has no identity");
    }
    if map
        .associations
        .iter()
        .any(|association| association.children.is_empty())
    {
        return Err("an association has no roles");
    }
    Ok(())
}

fn variants_add_a_theme(name: &Statement) -> bool {
    name.children.iter().all(|variant| {
        variant
            .scope
            .iter()
            .any(|theme| !name.scope.contains(theme))
    })
}

fn has_repeat<T: Ord>(mut members: impl Iterator<Item = T>) -> bool {
    let mut seen = BTreeSet::new();
    !members.all(|member| seen.insert(member))
}
