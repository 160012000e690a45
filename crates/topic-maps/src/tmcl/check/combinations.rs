//! Clause 7.15: where an association type has role combinations, each pair of roles of
//! different types matches one.

use canon::{Association, Item, Role};
use foldhash::HashMap;

use crate::tmcl::Rule;
use crate::tmcl::finding::Problem;
use crate::tmcl::index::Index;
use crate::tmcl::schema::{Constraint, Parameters, Side};

/// An association is reported once, with the first pair that matches no combination.
pub(super) fn check<'m>(
    index: &Index<'m>,
    constraints: &[Constraint<'m>],
    report: &mut impl FnMut(Rule, Item<'m>, Problem<'m>),
) {
    let combinations: Vec<_> = constraints
        .iter()
        .filter_map(|constraint| match constraint.kind {
            Parameters::RoleCombination { association, sides } => Some((association, sides)),
            _ => None,
        })
        .collect();
    if combinations.is_empty() {
        return;
    }
    let mut sides_by_type = HashMap::default();
    for association in index.map.associations() {
        let sides: &Vec<_> = sides_by_type
            .entry(association.r#type())
            .or_insert_with_key(|&own| {
                let applicable = combinations
                    .iter()
                    .filter(|(r#type, _)| index.is_subtype(own, *r#type));
                applicable.flat_map(|&(_, sides)| sides).collect()
            });
        if !sides.is_empty()
            && let Some((a, b)) = clash(index, association, sides)
        {
            report(
                Rule::RoleCombination,
                Item::Association(association),
                Problem::Combination(
                    [a, b].map(|role| (role, index.narrowest_type(role.player()))),
                ),
            );
        }
    }
}

/// `sides` holds the two halves of each combination next to each other.
fn clash<'m>(
    index: &Index<'m>,
    association: Association<'m>,
    sides: &[Side<'m>],
) -> Option<(Role<'m>, Role<'m>)> {
    let fits = |role: Role<'m>, side: Side<'m>| {
        index.is_subtype(role.r#type(), side.role) && index.is_instance(role.player(), side.player)
    };
    let mut roles: Vec<(Vec<usize>, _)> = association
        .roles()
        .map(|role| {
            (
                (0..sides.len())
                    .filter(|&side| fits(role, sides[side]))
                    .collect(),
                role,
            )
        })
        .collect();
    // Roles that fit the same sides are interchangeable, so it is enough to check two types in
    // each such group.
    roles.sort_by(|a, b| (&a.0, a.1.r#type().index()).cmp(&(&b.0, b.1.r#type().index())));
    roles.dedup_by(|a, b| a.0 == b.0 && a.1.r#type() == b.1.r#type());
    let kinds: Vec<_> = roles
        .chunk_by(|a, b| a.0 == b.0)
        .flat_map(|kind| kind.iter().take(2))
        .collect();
    let mut pairs = kinds
        .iter()
        .enumerate()
        .flat_map(|(at, &a)| kinds[at + 1..].iter().map(move |&b| (a, b)));
    pairs
        .find(|(a, b)| {
            a.1.r#type() != b.1.r#type()
                && !a
                    .0
                    .iter()
                    .any(|side| b.0.binary_search(&(side ^ 1)).is_ok())
        })
        .map(|(a, b)| (a.1, b.1))
}
