//! Finds the statements that meet two conditions, starting from the one that fewer meet.

use std::cell::OnceCell;
use std::iter::once;

use canon::{Association, Item, Name, Role, Topic};
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::{is_of_type, themes};
use crate::tmcl::index::{Groups, Index};

/// Its tables are made on first use, since many schemas need neither.
pub(super) struct Search<'a, 'm> {
    pub index: &'a Index<'m>,
    roles: OnceCell<Groups<Role<'m>>>,
    /// Statements and variants, by the number of each of their themes.
    themed: OnceCell<Groups<Item<'m>>>,
}

impl<'a, 'm> Search<'a, 'm> {
    pub(super) fn new(index: &'a Index<'m>) -> Self {
        Self {
            index,
            roles: OnceCell::new(),
            themed: OnceCell::new(),
        }
    }

    pub(super) fn roles_of_type(&self, r#type: Topic<'m>) -> impl Iterator<Item = Role<'m>> {
        let index = self.index;
        index.below(self.roles.get_or_init(|| index.roles_by_type()), r#type)
    }

    /// The roles of type `role` in associations of type `association`.
    pub(super) fn roles(
        &self,
        association: Topic<'m>,
        role: Topic<'m>,
    ) -> impl Iterator<Item = Role<'m>> {
        let index = self.index;
        let held = index.associations(association).flat_map(Association::roles);
        shorter(held, self.roles_of_type(role)).filter(move |it| {
            index.is_subtype(it.r#type(), role)
                && index.is_subtype(it.parent().r#type(), association)
        })
    }

    pub(super) fn statements_with_theme(
        &self,
        r#type: Topic<'m>,
        theme: Topic<'m>,
    ) -> impl Iterator<Item = Item<'m>> {
        let index = self.index;
        shorter(index.statements(r#type), self.themed(theme)).filter(move |&item| {
            is_of_type(index, item, r#type) && themes(item).any(|it| it == theme)
        })
    }

    /// Some statements of `type`, including all that have an instance of `theme_type` as a theme.
    pub(super) fn scope_candidates(
        &self,
        r#type: Topic<'m>,
        theme_type: Topic<'m>,
    ) -> IndexSet<Item<'m>, RandomState> {
        let index = self.index;
        let scoped = self.of_instances(theme_type, |theme| self.themed(theme));
        shorter(index.statements(r#type).map(Some), scoped)
            .flatten()
            .filter(|&item| is_of_type(index, item, r#type))
            .collect()
    }

    /// Some names of instances of `type`, including all that have a variant with `theme`.
    pub(super) fn variant_candidates(
        &self,
        r#type: Topic<'m>,
        theme: Topic<'m>,
    ) -> IndexSet<Name<'m>, RandomState> {
        let varied = self.themed(theme).map(|item| match item {
            Item::Variant(it) => Some(it.parent()),
            _ => None,
        });
        shorter(self.of_instances(r#type, Topic::names), varied)
            .flatten()
            .filter(|name| self.index.is_instance(name.parent(), r#type))
            .collect()
    }

    /// Lists what `has` gives for each instance. A `None` stands for the instance itself, so that
    /// `shorter` also counts those that have nothing.
    fn of_instances<I: Iterator>(
        &self,
        r#type: Topic<'m>,
        has: impl Fn(Topic<'m>) -> I,
    ) -> impl Iterator<Item = Option<I::Item>> {
        let index = self.index;
        let instances = index.spans(r#type).flat_map(|span| index.placed(span));
        instances.flat_map(move |&topic| once(None).chain(has(topic).map(Some)))
    }

    fn themed(&self, theme: Topic<'m>) -> impl Iterator<Item = Item<'m>> {
        let groups = self.themed.get_or_init(|| {
            let map = self.index.map;
            let names = || map.topics().flat_map(Topic::names);
            let statements = (names().map(Item::Name))
                .chain(
                    map.topics()
                        .flat_map(Topic::occurrences)
                        .map(Item::Occurrence),
                )
                .chain(map.associations().map(Item::Association));
            let mut entries = Vec::new();
            for item in statements {
                entries.extend(themes(item).map(|theme| (theme.index(), item)));
            }
            for variant in names().flat_map(Name::variants) {
                entries.extend(
                    variant
                        .scope()
                        .map(|theme| (theme.index(), Item::Variant(variant))),
                );
            }
            Groups::new(map.topics().len(), entries.iter().copied())
        });
        groups.get(theme.index()..theme.index() + 1).iter().copied()
    }
}

/// The items of the shorter iterator. Both are advanced in step, so the longer one costs no more
/// than that.
fn shorter<T>(a: impl Iterator<Item = T>, mut b: impl Iterator<Item = T>) -> std::vec::IntoIter<T> {
    let (mut from_a, mut from_b) = (Vec::new(), Vec::new());
    for item in a {
        from_a.push(item);
        match b.next() {
            Some(item) => from_b.push(item),
            None => return from_b.into_iter(),
        }
    }
    from_a.into_iter()
}
