//! Collapsing equal statements, once the topics are final.

use super::Renumbering;
use crate::Builder;
use crate::rows::{AssociationRow, Characteristic, RoleRow};
use crate::tables::{Groups, Index};

/// The rows that remain, and which of them each recorded row became.
pub(super) struct Collapsed<T> {
    pub(super) kept: T,
    pub(super) moved: Vec<u32>,
}

pub(super) struct Roles {
    pub(super) roles: Groups<RoleRow>,
    /// How many roles repeated another in the same association.
    pub(super) repeats: usize,
}

/// Collapses names, variants or occurrences, and groups them by parent.
pub(super) fn characteristics(
    recorded: &Builder,
    rows: &[Characteristic],
    parent_count: usize,
    renumbering: &Renumbering,
    parent: impl Fn(u32) -> u32,
    r#type: impl Fn(u32) -> u32,
) -> Collapsed<Groups<Characteristic>> {
    let by_parent = Groups::collect(
        parent_count,
        rows.iter().map(|row| parent(row.parent)).zip(0_u32..),
    );
    let numbers = |row: &Characteristic| (row.r#type, row.scope, row.datatype);
    let text = |row: &Characteristic| recorded.values.get(row.value);
    let compare = |a: &Characteristic, b: &Characteristic| {
        numbers(a)
            .cmp(&numbers(b))
            .then_with(|| text(a).cmp(text(b)))
    };

    let mut kept = Groups::with_capacity(parent_count, rows.len());
    let mut moved = vec![0; rows.len()];
    let mut siblings = Vec::new();
    for parent in 0..by_parent.len() {
        siblings.clear();
        siblings.extend(by_parent.get(parent).iter().map(|&id| {
            let row = rows[id as usize];
            let scope = renumbering.scopes[row.scope as usize];
            (
                Characteristic {
                    parent,
                    r#type: r#type(row.r#type),
                    scope,
                    ..row
                },
                id,
            )
        }));
        siblings.sort_unstable_by(|a, b| compare(&a.0, &b.0));
        for equal in siblings.chunk_by(|a, b| compare(&a.0, &b.0).is_eq()) {
            equal
                .iter()
                .for_each(|&(_, id)| moved[id as usize] = kept.items.len() as u32);
            kept.items.push(equal[0].0);
        }
        kept.push([]);
    }
    Collapsed { kept, moved }
}

/// Collapses the roles in each association, and then the associations.
pub(super) fn associations(
    recorded: &Builder,
    renumbering: &Renumbering,
) -> (Collapsed<Vec<AssociationRow>>, Collapsed<Roles>) {
    let count = recorded.associations.len();
    let topic = |id: u32| renumbering.topics[id as usize];
    let by_parent = Groups::collect(
        count,
        recorded.roles.iter().map(|role| role.parent).zip(0_u32..),
    );

    let mut associations = Collapsed {
        kept: Vec::with_capacity(count),
        moved: Vec::with_capacity(count),
    };
    let mut roles: Groups<RoleRow> = Groups::with_capacity(count, recorded.roles.len());
    let mut moved_roles = vec![0; recorded.roles.len()];
    let mut index = Index::with_capacity(count);
    let (mut given, mut pairs, mut repeats) = (Vec::new(), Vec::new(), 0);
    for (id, row) in (0..).zip(&recorded.associations) {
        let row = AssociationRow {
            r#type: topic(row.r#type),
            scope: renumbering.scopes[row.scope as usize],
        };
        given.clear();
        given.extend(by_parent.get(id).iter().map(|&id| {
            let role = recorded.roles[id as usize];
            ((topic(role.r#type), topic(role.player)), id)
        }));
        given.sort_unstable();
        pairs.clear();
        pairs.extend(given.chunk_by(|a, b| a.0 == b.0).map(|equal| equal[0].0));
        repeats += given.len() - pairs.len();

        let hash = index.hash((row, &pairs));
        let has_pairs = |other| {
            roles
                .get(other)
                .iter()
                .map(|role| (role.r#type, role.player))
                .eq(pairs.iter().copied())
        };
        let equal = index.find(hash, |other| {
            associations.kept[other as usize] == row && has_pairs(other)
        });
        let parent = equal.unwrap_or_else(|| {
            let parent = associations.kept.len() as u32;
            associations.kept.push(row);
            roles.push(pairs.iter().map(|&(r#type, player)| RoleRow {
                parent,
                r#type,
                player,
            }));
            index.insert(hash, parent)
        });
        associations.moved.push(parent);
        for (counterpart, equal) in roles.range(parent).zip(given.chunk_by(|a, b| a.0 == b.0)) {
            equal
                .iter()
                .for_each(|&(_, id)| moved_roles[id as usize] = counterpart);
        }
    }
    (
        associations,
        Collapsed {
            kept: Roles { roles, repeats },
            moved: moved_roles,
        },
    )
}
