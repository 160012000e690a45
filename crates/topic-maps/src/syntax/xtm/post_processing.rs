//! Bringing what XTM 1.0 documents said into the data model, once every document is read.

use canon::{Builder, Identity, ItemId, Locator, TopicId, psi};
use foldhash::{HashMap, HashSet};

use super::core;
use crate::syntax::load::Load;
use base::fault::{Position, Result};

#[derive(Default)]
pub(super) struct Postponed {
    pub(super) has_documents: bool,
    /// The ids of all elements but topics. Each becomes an item identifier, or else a link to a
    /// reifier.
    pub(super) ids: Vec<Id>,
    /// What [`Builder::find`] gives for the subject identifiers that `topic` elements state.
    pub(super) declared: HashSet<TopicId>,
    /// The documents that were merged in, with their themes. Each set of those is a sorted list of the
    /// numbers in `themes`, since topic ids have no order.
    merged: HashSet<(Locator<'static>, Vec<usize>)>,
    themes: HashMap<TopicId, usize>,
}

pub(super) struct Id {
    pub(super) at: Position,
    pub(super) item: ItemId,
    pub(super) locator: Locator<'static>,
    /// Whether the item is a merged-in map, whose reifier stays an ordinary topic.
    pub(super) is_merged_map: bool,
}

impl Postponed {
    pub(super) fn is_first_merge(&mut self, target: &Locator<'_>, themes: &[TopicId]) -> bool {
        let mut number = |&theme| {
            let next = self.themes.len();
            *self.themes.entry(theme).or_insert(next)
        };
        let mut themes: Vec<_> = themes.iter().map(&mut number).collect();
        themes.sort_unstable();
        themes.dedup();
        self.merged
            .insert((target.without_fragment().into_owned(), themes))
    }
}

pub(in crate::syntax) fn post_process(load: &mut Load<'_>) -> Result<()> {
    let postponed = std::mem::take(load.state::<Postponed>());
    if postponed.has_documents {
        reify(load, &postponed)?;
        convert_typing(&mut load.builder)?;
    }
    Ok(())
}

/// A topic whose subject identifier is the id of an item reifies it, and both lose the locator.
fn reify(load: &mut Load<'_>, postponed: &Postponed) -> Result<()> {
    let mut links = Vec::new();
    for id in &postponed.ids {
        let reifier = load.builder.find(Identity::SubjectIdentifier, &id.locator);
        match reifier {
            Some(reifier) if id.is_merged_map => load.dropped_reifiers.push(reifier),
            Some(reifier) => load.at(id.at).reify(id.item, reifier)?,
            None => {}
        }
        // A reifier that is only referred to keeps the locator, or it would be left without any
        // identity.
        if reifier.is_some_and(|reifier| postponed.declared.contains(&reifier)) {
            links.push(&id.locator);
        } else {
            load.at(id.at).add_item_identifier(id.item, &id.locator)?;
        }
    }
    for link in links {
        load.builder
            .remove_identity(Identity::SubjectIdentifier, link);
    }
    Ok(())
}

/// Where `class-instance` is in use, its three subjects become those of the data model.
fn convert_typing(builder: &mut Builder) -> Result<()> {
    let subjects = [
        (&*core::CLASS_INSTANCE, &psi::TYPE_INSTANCE),
        (&*core::CLASS, &psi::TYPE),
        (&*core::INSTANCE, &psi::INSTANCE),
    ];
    let find = |(old, _): (&Locator<'_>, _)| builder.find(Identity::SubjectIdentifier, old);
    let [Some(r#type), Some(class), Some(instance)] = subjects.map(find) else {
        return Ok(());
    };
    // The association may refer to them by other identifiers, so only a merged copy can tell. If
    // the copy is invalid, that is found again later.
    let is_in_use = builder.clone().finish().map_or(true, |map| {
        map.associations().any(|association| {
            let has = |role| {
                association
                    .roles()
                    .any(|own| Some(own.r#type()) == map.topic(role))
            };
            Some(association.r#type()) == map.topic(r#type) && has(class) && has(instance)
        })
    });
    for (old, new) in subjects.into_iter().filter(|_| is_in_use) {
        if let Some(topic) = builder.remove_identity(Identity::SubjectIdentifier, old) {
            builder.add_identity(topic, Identity::SubjectIdentifier, new)?;
        }
    }
    Ok(())
}
