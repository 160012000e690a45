//! What the internal subset declares. An external DTD is never read.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::dialect::{Forgive, Lapse};
use super::lexical::{self, Reference};
use crate::chars::surrogate_pair_message;
use crate::fault::{Position, Result};
use crate::limits::Budget;

#[derive(Default)]
pub(super) struct Dtd {
    /// Each entity has its replacement text, unless it is external.
    pub(super) entities: HashMap<String, Option<String>>,
    /// The external entities that are not XML.
    pub(super) unparsed: HashSet<String>,
    pub(super) parameter_entities: HashMap<String, Option<String>>,
    /// By element, then by attribute.
    pub(super) attributes: HashMap<String, IndexMap<String, AttributeRule>>,
    /// Some declarations may be in files that were not read.
    pub(super) is_partial: bool,
}

pub(super) struct AttributeRule {
    /// Whether the type is `CDATA`. A value of any other type is made of tokens, with one space
    /// between them.
    pub(super) is_text: bool,
    pub(super) default: Option<String>,
}

impl Dtd {
    /// If an attribute is declared twice, the first declaration counts.
    pub(super) fn declare_attribute(
        &mut self,
        element: &str,
        name: &str,
        is_text: bool,
        default: Option<String>,
    ) {
        let rules = self.attributes.entry(element.to_owned()).or_default();
        rules
            .entry(name.to_owned())
            .or_insert(AttributeRule { is_text, default });
    }

    /// The replacement text of an entity that is referred to inside the entities `open`.
    pub(super) fn expand<'o>(
        &self,
        name: &str,
        mut open: impl ExactSizeIterator<Item = &'o str>,
        budget: &Budget,
        at: Position,
    ) -> Result<&str> {
        let depth = open.len() + 1;
        if open.any(|open| open == name) {
            return Err(at.syntax(format!("the entity `&{name};` refers to itself")));
        }
        // An entity that we cannot read may well be valid, so the document is then unreadable, not
        // rejected.
        let text = match self.entities.get(name) {
            Some(Some(text)) => text,
            _ if self.unparsed.contains(name) => {
                return Err(at.syntax(format!(
                    "text cannot refer to the unparsed entity `&{name};`"
                )));
            }
            Some(None) => {
                return Err(at.unreadable(format!(
                    "`&{name};` is an external entity, and those are never read"
                )));
            }
            None if self.is_partial => {
                return Err(at.unreadable(format!(
                    "the entity `&{name};` is not declared in the document, and an external DTD is never read"
                )));
            }
            None => return Err(at.syntax(format!("the entity `&{name};` is not declared"))),
        };
        Self::account(text, depth, budget, at)?;
        Ok(text)
    }

    /// Counts one use of an entity against the limits.
    pub(super) fn account(text: &str, depth: usize, budget: &Budget, at: Position) -> Result<()> {
        budget.limits.check_depth(depth, "entities", at)?;
        budget.spend(text.len() + 16, "entities grow", at)
    }

    /// The value of an attribute that is written as `raw`, with its line ends normalised.
    pub(super) fn attribute_value(
        &self,
        raw: &str,
        forgive: Forgive<'_>,
        budget: &Budget,
        at: Position,
    ) -> Result<String> {
        let mut value = String::with_capacity(raw.len());
        // Each entity being expanded, and what follows the reference to it.
        let (mut rest, mut open) = (raw, Vec::<(&str, &str)>::new());
        loop {
            let (plain, special) = rest.split_at(
                rest.find(['&', '<', '\t', '\n', '\r'])
                    .unwrap_or(rest.len()),
            );
            value.push_str(plain);
            rest = special;
            match rest.as_bytes() {
                [] => match open.pop() {
                    Some((_, after)) => rest = after,
                    None => return Ok(value),
                },
                [b'<', ..] => {
                    return Err(
                        at.syntax("an attribute's value cannot hold `<`: write it as `&lt;`")
                    );
                }
                [b'&', ..] => match take_reference(&mut rest, forgive, at)? {
                    Reference::Character(c) => value.push(c),
                    Reference::Predefined(text) => value.push_str(text),
                    Reference::Entity(name) if self.entities.get(name) == Some(&None) => {
                        return Err(at.syntax(format!(
                            "an attribute's value cannot hold the external entity `&{name};`"
                        )));
                    }
                    Reference::Entity(name) => {
                        let text = self.expand(name, open.iter().map(|open| open.0), budget, at)?;
                        open.push((name, std::mem::replace(&mut rest, text)));
                    }
                },
                _ => {
                    value.push(' ');
                    rest = &rest[1..];
                }
            }
        }
    }
}

fn take_reference<'a>(
    rest: &mut &'a str,
    forgive: Forgive<'_>,
    at: Position,
) -> Result<Reference<'a>> {
    let start = *rest;
    lexical::take_reference(rest).or_else(|error| {
        let pair = || {
            let (high, after) = start[1..].split_once(";&")?;
            let (low, after) = after.split_once(';')?;
            Some((lexical::surrogate_pair(high, low)?, after))
        };
        let (c, after) = pair().ok_or_else(|| at.syntax(error.message))?;
        *rest = after;
        forgive(Lapse::SurrogatePair, at, &surrogate_pair_message(c))
            .map(|()| Reference::Character(c))
    })
}
