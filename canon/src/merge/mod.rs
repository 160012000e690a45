//! From what was recorded to a merged, valid map.
//!
//! 1. Topics that share an identity are united.
//! 2. Reifiers of equal statements are united, until nothing changes (`reifiers`).
//! 3. The topics are now final, so one pass removes the duplicate statements (`duplicates`).
//! 4. The constraints are checked (`constraints`). Sooner would be wrong: two statements may share
//!    an item identifier or a reifier if they turn out to be equal.

mod congruence;
mod constraints;
mod duplicates;
mod reifiers;

use std::sync::OnceLock;

use crate::rows::{Attachment, ItemKind};
use crate::tables::{Groups, NONE, Scopes, UnionFind};
use crate::{Builder, Error, ErrorKind, Identity, TopicMap, parallel};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Merging {
    Allowed,
    Forbidden,
}

pub(crate) fn finish(mut recorded: Builder, merging: Merging) -> Result<TopicMap, Error> {
    let mut topics = UnionFind::new(recorded.topic_count as usize);
    unite_by_identity(&recorded, &mut topics, merging)?;
    reifiers::unite(&recorded, &mut topics, merging)?;
    let renumbering = Renumbering::of(&recorded, topics);
    let (count, topic) = (renumbering.topic_count, |id: u32| {
        renumbering.topics[id as usize]
    });

    for owner in recorded
        .owners
        .as_flattened_mut()
        .iter_mut()
        .filter(|owner| **owner != NONE)
    {
        *owner = topic(*owner);
    }
    let ((identifiers, names, variants, occurrences), (associations, roles)) = parallel::join(
        recorded.roles.len(),
        || {
            let names = duplicates::characteristics(
                &recorded,
                &recorded.names,
                count,
                &renumbering,
                topic,
                topic,
            );
            let (name_count, name) = (names.kept.items.len(), |id: u32| names.moved[id as usize]);
            let variants = duplicates::characteristics(
                &recorded,
                &recorded.variants,
                name_count,
                &renumbering,
                name,
                |_| 0,
            );
            let occurrences = duplicates::characteristics(
                &recorded,
                &recorded.occurrences,
                count,
                &renumbering,
                topic,
                topic,
            );
            (
                identifiers(&recorded.owners, count),
                names,
                variants,
                occurrences,
            )
        },
        || duplicates::associations(&recorded, &renumbering),
    );

    let moved = |attachment: &mut Attachment| {
        let (kind, id) = &mut attachment.item;
        *id = match kind {
            ItemKind::Map => 0,
            ItemKind::Name => names.moved[*id as usize],
            ItemKind::Variant => variants.moved[*id as usize],
            ItemKind::Occurrence => occurrences.moved[*id as usize],
            ItemKind::Association => associations.moved[*id as usize],
            ItemKind::Role => roles.moved[*id as usize],
        };
    };
    recorded
        .item_identifiers
        .iter_mut()
        .chain(&mut recorded.reifiers)
        .for_each(moved);
    recorded
        .reifiers
        .iter_mut()
        .for_each(|reifier| reifier.target = topic(reifier.target));
    for attachments in [&mut recorded.item_identifiers, &mut recorded.reifiers] {
        attachments.sort_unstable();
        attachments.dedup_by_key(|attachment| (attachment.target, attachment.item));
    }
    let by_item = |attachments: &[Attachment]| {
        let mut pairs: Vec<_> = attachments
            .iter()
            .map(|attachment| (attachment.item, attachment.target))
            .collect();
        pairs.sort_unstable();
        pairs
    };

    let given = names.moved.len()
        + variants.moved.len()
        + occurrences.moved.len()
        + associations.moved.len();
    let kept = names.kept.items.len()
        + variants.kept.items.len()
        + occurrences.kept.items.len()
        + associations.kept.len();
    let map = TopicMap {
        builder_id: recorded.builder_id,
        topic_of_id: renumbering.topics,
        locators: std::mem::take(&mut recorded.locators),
        owners: std::mem::take(&mut recorded.owners),
        values: std::mem::take(&mut recorded.values),
        datatypes: std::mem::take(&mut recorded.datatypes),
        scopes: renumbering.merged_scopes.themes,
        identifiers,
        names: names.kept,
        variants: variants.kept,
        occurrences: occurrences.kept,
        associations: associations.kept,
        roles: roles.kept.roles,
        item_identifiers: by_item(&recorded.item_identifiers),
        reifiers: by_item(&recorded.reifiers),
        reified: recorded
            .reifiers
            .iter()
            .map(|reifier| (reifier.target, reifier.item))
            .collect(),
        roles_played: OnceLock::new(),
        duplicates_removed: given - kept + roles.kept.repeats,
    };
    constraints::check(&map, &recorded, &variants.moved, &associations.moved)?;
    Ok(map)
}

/// Topics are the same if they share an identity, or if a subject identifier of one is an item
/// identifier of the other.
fn unite_by_identity(
    recorded: &Builder,
    topics: &mut UnionFind,
    merging: Merging,
) -> Result<(), Error> {
    // Where merging is forbidden, a topic that is only referred to may still be united with a
    // declared one. Only uniting two declared topics counts as a merge.
    let mut is_declared = Vec::new();
    if merging == Merging::Forbidden {
        is_declared.resize(recorded.topic_count as usize, false);
        recorded
            .declared
            .iter()
            .for_each(|&(topic, _)| is_declared[topic as usize] = true);
    }
    for claim in &recorded.claims {
        let (topic, owner) = (topics.find(claim.topic), topics.find(claim.owner));
        if merging == Merging::Forbidden && topic != owner {
            if is_declared[topic as usize] && is_declared[owner as usize] {
                let (identity, locator) =
                    (claim.identity.words(), recorded.locators.get(claim.locator));
                return Err(not_merged(
                    claim.origin,
                    &format!("both have the {identity} <{locator}>"),
                ));
            }
            is_declared[owner as usize] |= is_declared[topic as usize];
        }
        topics.unite(topic, owner);
    }
    for (locator, owners) in (0..).zip(&recorded.owners) {
        let (indicated, identified) = (
            owners[Identity::SubjectIdentifier as usize],
            owners[Identity::ItemIdentifier as usize],
        );
        if indicated == NONE || identified == NONE {
            continue;
        }
        if merging == Merging::Forbidden && topics.find(indicated) != topics.find(identified) {
            let locator = recorded.locators.get(locator);
            return Err(not_merged(
                0,
                &format!(
                    "<{locator}> is a subject identifier of one and an item identifier of the other"
                ),
            ));
        }
        topics.unite(indicated, identified);
    }
    Ok(())
}

fn not_merged(origin: u64, why: &str) -> Error {
    Error::new(
        ErrorKind::NotMerged,
        origin,
        format!("two topics still need merging: {why}"),
    )
}

/// Three groups for each topic, one for each kind of identity.
fn identifiers(owners: &[[u32; 3]], topic_count: usize) -> Groups<u32> {
    let owned = (0_u32..)
        .zip(owners.as_flattened())
        .filter(|(_, owner)| **owner != NONE);
    Groups::collect(
        topic_count * 3,
        owned.map(|(slot, owner)| (owner * 3 + slot % 3, slot / 3)),
    )
}

/// The final number of each recorded topic and scope.
struct Renumbering {
    topics: Vec<u32>,
    topic_count: usize,
    scopes: Vec<u32>,
    merged_scopes: Scopes,
}

impl Renumbering {
    fn of(recorded: &Builder, mut united: UnionFind) -> Self {
        let mut topics = vec![NONE; recorded.topic_count as usize];
        let mut topic_count = 0;
        for id in 0..recorded.topic_count {
            let representative = united.find(id) as usize;
            if topics[representative] == NONE {
                topics[representative] = topic_count as u32;
                topic_count += 1;
            }
            topics[id as usize] = topics[representative];
        }
        let (mut merged_scopes, mut themes) = (Scopes::default(), Vec::new());
        let merge_scope = |scope| {
            themes.clear();
            themes.extend(
                recorded
                    .scopes
                    .get(scope)
                    .iter()
                    .map(|&theme| topics[theme as usize]),
            );
            merged_scopes.intern(&mut themes)
        };
        let scopes = (0..recorded.scopes.themes.len()).map(merge_scope).collect();
        Self {
            topics,
            topic_count,
            scopes,
            merged_scopes,
        }
    }
}
