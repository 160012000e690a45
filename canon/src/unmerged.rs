//! What a builder was told, before any merging: the input for a second implementation that checks
//! this one. Not part of the stable interface.
//!
//! Topics, names and associations are referred to by their positions.

#![allow(missing_docs)]

use crate::rows::{Attachment, Characteristic, ItemKind};
use crate::tables::NONE;
use crate::{Builder, Identity, TopicId};

#[derive(Clone, Debug, Default)]
pub struct Unmerged {
    pub topic_count: usize,
    pub identities: Vec<(usize, Identity, String)>,
    /// Topics that shared an identity which was later removed.
    pub same_topics: Vec<(usize, usize)>,
    pub map: Meta,
    pub names: Vec<Statement>,
    /// Their scopes include the themes of their names.
    pub variants: Vec<Statement>,
    pub occurrences: Vec<Statement>,
    pub associations: Vec<Association>,
    pub roles: Vec<Role>,
}

#[derive(Clone, Debug, Default)]
pub struct Meta {
    pub item_identifiers: Vec<String>,
    pub reifiers: Vec<usize>,
}

/// A name, variant or occurrence.
#[derive(Clone, Debug)]
pub struct Statement {
    pub parent: usize,
    pub r#type: Option<usize>,
    pub value: String,
    pub datatype: Option<String>,
    pub scope: Vec<usize>,
    pub meta: Meta,
}

#[derive(Clone, Debug)]
pub struct Association {
    pub r#type: usize,
    pub scope: Vec<usize>,
    pub meta: Meta,
}

#[derive(Clone, Debug)]
pub struct Role {
    pub parent: usize,
    pub r#type: usize,
    pub player: usize,
    pub meta: Meta,
}

/// The position of a topic.
pub fn position(topic: TopicId) -> usize {
    topic.index as usize
}

impl Unmerged {
    pub fn of(recorded: &Builder) -> Self {
        let locator = |id| recorded.locators.get(id).to_owned();
        let scope = |id| {
            recorded
                .scopes
                .get(id)
                .iter()
                .map(|&theme| theme as usize)
                .collect()
        };
        let statements = |rows: &[Characteristic], kind| {
            let statement = |row: &Characteristic| Statement {
                parent: row.parent as usize,
                r#type: (kind != ItemKind::Variant).then_some(row.r#type as usize),
                value: recorded.values.get(row.value).to_owned(),
                datatype: (kind != ItemKind::Name)
                    .then(|| recorded.datatypes.get(row.datatype).to_owned()),
                scope: scope(row.scope),
                meta: Meta::default(),
            };
            rows.iter().map(statement).collect()
        };
        let mut all = Self {
            topic_count: recorded.topic_count as usize,
            names: statements(&recorded.names, ItemKind::Name),
            variants: statements(&recorded.variants, ItemKind::Variant),
            occurrences: statements(&recorded.occurrences, ItemKind::Occurrence),
            ..Self::default()
        };
        for row in &recorded.associations {
            all.associations.push(Association {
                r#type: row.r#type as usize,
                scope: scope(row.scope),
                meta: Meta::default(),
            });
        }
        for row in &recorded.roles {
            let [parent, r#type, player] =
                [row.parent, row.r#type, row.player].map(|id| id as usize);
            all.roles.push(Role {
                parent,
                r#type,
                player,
                meta: Meta::default(),
            });
        }
        for (id, owners) in (0..).zip(&recorded.owners) {
            for (identity, &owner) in Identity::ALL
                .into_iter()
                .zip(owners)
                .filter(|(_, owner)| **owner != NONE)
            {
                all.identities.push((owner as usize, identity, locator(id)));
            }
        }
        for claim in &recorded.claims {
            if recorded.owners[claim.locator as usize][claim.identity as usize] == claim.owner {
                all.identities
                    .push((claim.topic as usize, claim.identity, locator(claim.locator)));
            } else {
                all.same_topics
                    .push((claim.topic as usize, claim.owner as usize));
            }
        }
        recorded
            .item_identifiers
            .iter()
            .for_each(|given| all.meta(given).item_identifiers.push(locator(given.target)));
        recorded
            .reifiers
            .iter()
            .for_each(|given| all.meta(given).reifiers.push(given.target as usize));
        all
    }

    fn meta(&mut self, attachment: &Attachment) -> &mut Meta {
        let at = attachment.item.1 as usize;
        match attachment.item.0 {
            ItemKind::Map => &mut self.map,
            ItemKind::Name => &mut self.names[at].meta,
            ItemKind::Variant => &mut self.variants[at].meta,
            ItemKind::Occurrence => &mut self.occurrences[at].meta,
            ItemKind::Association => &mut self.associations[at].meta,
            ItemKind::Role => &mut self.roles[at].meta,
        }
    }
}
