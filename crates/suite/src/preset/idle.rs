//! The keys of a preset that do nothing in any case, as those with a misspelt place do.

use super::file::Cases;
use super::place::{Condition, Template, Test};
use super::scope::Scope;

/// The items that have done nothing so far, each with its key and as it is written.
pub(super) struct IdleKeys<'a>(Vec<(&'static str, &'a str, Item<'a>)>);

enum Item<'a> {
    /// It must come to some text.
    Template(&'a Template),
    /// Its place must exist, and have the value that it is compared with.
    Condition(&'a Condition),
}

impl<'a> IdleKeys<'a> {
    pub(super) fn of(keys: &'a Cases) -> Self {
        let mut items = Vec::new();
        for (key, templates) in [
            ("reason", &keys.reason),
            ("tags", &keys.tags),
            ("criterion", &keys.criterion),
            ("base", &keys.base),
        ] {
            for (template, written) in templates.iter().zip(&templates.written) {
                items.push((key, &**written, Item::Template(template)));
            }
        }
        for (key, conditions) in [
            ("invalid-if", &keys.invalid_if),
            ("except-if", &keys.except_if),
            ("smoke-if", &keys.smoke_if),
        ] {
            // A lone `invalid-if` that never holds makes the run partial, which says enough.
            let is_seen_anyway =
                |it: &Condition| key == "invalid-if" && conditions.len() == 1 && !it.is_negated;
            for (condition, written) in conditions.iter().zip(&conditions.written) {
                if !is_seen_anyway(condition) {
                    items.push((key, &**written, Item::Condition(condition)));
                }
            }
        }
        Self(items)
    }

    /// Forgets the items that do something in this case.
    pub(super) fn try_on(&mut self, scope: &Scope<'_>) {
        self.0
            .retain(|(.., item)| !item.works_in(scope).unwrap_or(false));
    }

    pub(super) fn mistakes(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(key, written, _)| {
            format!("in `{key}`, `{written}` finds nothing in any case; is it misspelt?")
        })
    }
}

impl Item<'_> {
    fn works_in(&self, scope: &Scope<'_>) -> anyhow::Result<bool> {
        match self {
            Self::Template(template) => Ok(scope.fill(template)?.is_some()),
            Self::Condition(condition) => match condition.test {
                Test::Equals(_) => Ok(scope.holds(condition)? != condition.is_negated),
                _ => Ok(scope.locate(&condition.place)?.source.exists()),
            },
        }
    }
}
