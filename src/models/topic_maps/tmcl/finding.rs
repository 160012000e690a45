//! What is wrong, kept as data and put into words only when it is shown.

use std::fmt;
use std::sync::Arc;

use canon::{Item, Role, Topic};

use super::Rule;
use super::datatypes;
use super::labels::Labels;
use super::schema::Cardinality;

/// A violation in the data or a fault in the schema. It is displayed as one sentence.
#[derive(Clone, Debug)]
pub struct Finding<'m> {
    pub(super) rule: Rule,
    pub(super) source: Option<Arc<Source<'m>>>,
    pub(super) culprit: Culprit<'m>,
    pub(super) problem: Problem<'m>,
    pub(super) labels: Labels<'m>,
}

/// The constraint that findings come from.
#[derive(Debug)]
pub(super) struct Source<'m> {
    pub topic: Topic<'m>,
    pub label: String,
    /// What it counts, in the plural and in the words of the schema.
    pub counted: String,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Culprit<'m> {
    Topic(Topic<'m>),
    Statement(Item<'m>),
}

#[derive(Clone, Debug)]
pub(super) enum Problem<'m> {
    /// The culprit is used as a type; `example` has that type.
    Undeclared {
        example: Culprit<'m>,
    },
    Overlap(Topic<'m>, Topic<'m>),
    Abstract(Topic<'m>),
    Count(usize, Cardinality),
    NotAllowed,
    ThemeNotAllowed(Topic<'m>),
    WrongReifier {
        reifier: Topic<'m>,
        expected: Topic<'m>,
    },
    WrongReified {
        reified: Item<'m>,
        expected: Topic<'m>,
    },
    Combination(Role<'m>, Role<'m>),
    Datatype(&'m str),
    Repeats(Item<'m>),
    NoMatch,
    /// The culprit is a malformed constraint.
    Fault(String),
}

impl<'m> Finding<'m> {
    /// The declaration or type of constraint that is broken.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The constraint that is broken. There is none if a declaration is missing, or if what is
    /// wrong is that no constraint allows a statement.
    pub fn constraint(&self) -> Option<Topic<'m>> {
        self.source.as_ref().map(|source| source.topic)
    }

    /// The topic at fault: itself, or as the owner of a name, variant or occurrence, or as the
    /// player of a role.
    pub fn topic(&self) -> Option<Topic<'m>> {
        match self.culprit {
            Culprit::Topic(topic) => Some(topic),
            Culprit::Statement(Item::Name(name)) => Some(name.parent()),
            Culprit::Statement(Item::Variant(variant)) => Some(variant.parent().parent()),
            Culprit::Statement(Item::Occurrence(occurrence)) => Some(occurrence.parent()),
            Culprit::Statement(Item::Role(role)) => Some(role.player()),
            Culprit::Statement(Item::Association(_) | Item::Map) => None,
        }
    }

    /// The statement, variant or role at fault.
    pub fn statement(&self) -> Option<Item<'m>> {
        match self.culprit {
            Culprit::Topic(_) => None,
            Culprit::Statement(item) => Some(item),
        }
    }

    /// [`Self::constraint`] as a call of the template that makes it, after its id if it has one.
    pub fn constraint_label(&self) -> Option<String> {
        self.source.as_ref().map(|source| source.label.clone())
    }

    /// [`Self::topic`] by its id in the document, or else by another of its identifiers.
    pub fn topic_label(&self) -> Option<String> {
        self.topic().map(|topic| self.labels.topic(topic))
    }

    /// [`Self::statement`] in words.
    pub fn statement_label(&self) -> Option<String> {
        self.statement().map(|item| self.labels.item(item))
    }

    fn label(&self, culprit: Culprit<'m>) -> String {
        match culprit {
            Culprit::Topic(topic) => self.labels.topic(topic),
            Culprit::Statement(item) => self.labels.item(item),
        }
    }
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let topic = |topic| self.labels.topic(topic);
        let item = |item| self.labels.item(item);
        let (culprit, rule) = (self.label(self.culprit), self.rule.as_str());
        match self.problem {
            Problem::Undeclared { example } => {
                write!(
                    f,
                    "{culprit} is the type of {}, but is not an instance of tmcl:{rule}",
                    self.label(example)
                )
            }
            Problem::Overlap(a, b) => {
                write!(
                    f,
                    "{culprit} is an instance of both {} and {}, which are not declared to overlap",
                    topic(a),
                    topic(b)
                )
            }
            Problem::Abstract(r#type) => {
                write!(
                    f,
                    "{culprit} is a direct instance of {}, which is abstract",
                    topic(r#type)
                )
            }
            Problem::Count(found, expected) => {
                let counted = self.source.as_ref().map_or("", |source| &source.counted);
                let amount = if found < expected.min { "few" } else { "many" };
                write!(
                    f,
                    "{culprit} has too {amount} {counted}: found {found}, expected {expected}"
                )
            }
            Problem::NotAllowed => write!(f, "no {rule} allows {culprit}"),
            Problem::ThemeNotAllowed(theme) => {
                write!(
                    f,
                    "no {rule} allows the theme {} on {culprit}",
                    topic(theme)
                )
            }
            Problem::WrongReifier { reifier, expected } => {
                write!(
                    f,
                    "{culprit} is reified by {}, which is not an instance of {}",
                    topic(reifier),
                    topic(expected)
                )
            }
            Problem::WrongReified { reified, expected } => {
                write!(
                    f,
                    "{culprit} reifies {}, which is not of type {}",
                    item(reified),
                    topic(expected)
                )
            }
            Problem::Combination(a, b) => {
                let [a, b] = [a, b]
                    .map(|role| format!("{} as {}", topic(role.player()), topic(role.r#type())));
                write!(f, "no {rule} allows {a} together with {b} in {culprit}")
            }
            Problem::Datatype(found) => {
                write!(
                    f,
                    "{culprit} has the wrong datatype: {}",
                    datatypes::label(found)
                )
            }
            Problem::Repeats(first) => write!(f, "{culprit} has the same value as {}", item(first)),
            Problem::NoMatch => write!(f, "{culprit} does not match the regular expression"),
            Problem::Fault(ref fault) => f.write_str(fault),
        }
    }
}
