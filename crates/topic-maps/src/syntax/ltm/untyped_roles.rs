//! A role without a type takes the type of its player. If that has several, it takes the first in
//! canonical order.

use canon::{Identity, Locator, Topic};

use super::Shared;
use crate::syntax::load::Load;
use base::fault::Result;

/// Adds the associations that have untyped roles. Types are known only after merging, so a copy of
/// the rest of the map is merged first.
pub(in crate::syntax) fn type_roles(load: &mut Load<'_>) -> Result<()> {
    let mut postponed = std::mem::take(&mut load.state::<Shared>().postponed);
    if postponed.is_empty() {
        return Ok(());
    }
    let map = load.builder.clone().finish()?;
    let mut numbers = vec![0; map.topics().len()];
    for (number, topic) in map.canonicalize(load.base()).topics().enumerate() {
        numbers[topic.index()] = number;
    }
    let first_type = |topic: Topic<'_>| {
        let r#type = topic.types().min_by_key(|r#type| numbers[r#type.index()])?;
        let identities = [
            Identity::SubjectIdentifier,
            Identity::SubjectLocator,
            Identity::ItemIdentifier,
        ];
        identities.into_iter().find_map(|identity| {
            let locator = Locator::new(r#type.identifiers(identity).next()?).ok()?;
            load.builder.find(identity, &locator)
        })
    };
    let first_types: Vec<_> = map.topics().map(first_type).collect();
    for role in postponed
        .iter_mut()
        .flat_map(|association| &mut association.roles)
    {
        role.r#type = (role.r#type).or_else(|| first_types[map.topic(role.player)?.index()]);
    }
    postponed
        .into_iter()
        .try_for_each(|association| association.add(load))
}
