//! The constraints that a map holds.

mod describe;
mod read;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use canon::{Identity, Topic};

use super::declarations::Overlaps;
use super::finding::Source;
use super::pattern::Pattern;
use super::{Finding, Rule};

#[derive(Default)]
pub(super) struct Schema<'m> {
    pub constraints: Vec<Constraint<'m>>,
    pub overlaps: Overlaps<'m>,
    pub faults: Vec<Finding<'m>>,
    pub warnings: Vec<String>,
}

pub(super) struct Constraint<'m> {
    pub rule: Rule,
    pub kind: Parameters<'m>,
    pub cardinality: Cardinality,
    pub source: Arc<Source<'m>>,
}

/// A constraint's parameters. All the topics but `theme` are types.
pub(super) enum Parameters<'m> {
    Abstract {
        topic: Topic<'m>,
    },
    Identifier {
        identity: Identity,
        construct: Topic<'m>,
        pattern: Option<Pattern>,
    },
    TopicName {
        topic: Topic<'m>,
        name: Topic<'m>,
    },
    VariantName {
        topic: Topic<'m>,
        name: Topic<'m>,
        theme: Topic<'m>,
    },
    TopicOccurrence {
        topic: Topic<'m>,
        occurrence: Topic<'m>,
    },
    TopicRole {
        topic: Topic<'m>,
        association: Topic<'m>,
        role: Topic<'m>,
    },
    Scope {
        statement: Topic<'m>,
        theme_type: Topic<'m>,
    },
    ScopeRequired {
        topic: Topic<'m>,
        statement: Topic<'m>,
        theme: Topic<'m>,
    },
    Reifier {
        statement: Topic<'m>,
        reifier: Topic<'m>,
    },
    TopicReifies {
        topic: Topic<'m>,
        statement: Option<Topic<'m>>,
    },
    AssociationRole {
        association: Topic<'m>,
        role: Topic<'m>,
    },
    RoleCombination {
        association: Topic<'m>,
        sides: [Side<'m>; 2],
    },
    OccurrenceDatatype {
        occurrence: Topic<'m>,
        datatype: Cow<'m, str>,
    },
    UniqueValue {
        statement: Topic<'m>,
    },
    RegularExpression {
        statement: Topic<'m>,
        pattern: Pattern,
    },
}

/// One half of a role combination: a type of role and a type of player.
#[derive(Clone, Copy)]
pub(super) struct Side<'m> {
    pub role: Topic<'m>,
    pub player: Topic<'m>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cardinality {
    pub min: usize,
    pub max: Option<usize>,
}

impl Cardinality {
    pub(super) fn allows(self, count: usize) -> bool {
        self.min <= count && self.max.is_none_or(|max| count <= max)
    }
}

impl fmt::Display for Cardinality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.min, self.max) {
            (min, None) => write!(f, "at least {min}"),
            (min, Some(max)) if min == max => write!(f, "{min}"),
            (0, Some(max)) => write!(f, "at most {max}"),
            (min, Some(max)) => write!(f, "{min} to {max}"),
        }
    }
}
