//! What is wrong, kept as data and put into words only when it is shown.

use std::fmt;
use std::sync::Arc;

use canon::{Item, Role, Topic};

use super::Rule;
use super::datatypes;
use super::index::type_of;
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
    /// The type is that of the topic which has the statement, or plays the role.
    NotAllowed {
        r#type: Option<Topic<'m>>,
    },
    ThemeNotAllowed {
        theme: Topic<'m>,
        r#type: Option<Topic<'m>>,
    },
    WrongReifier {
        reifier: Topic<'m>,
        expected: Arc<[Topic<'m>]>,
    },
    WrongReified {
        reified: Item<'m>,
        expected: Arc<[Topic<'m>]>,
    },
    /// Two roles, each with the type of its player.
    Combination([(Role<'m>, Option<Topic<'m>>); 2]),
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

    /// The line of CTM that would allow what no constraint does.
    fn remedy(&self) -> Option<String> {
        let Culprit::Statement(item) = self.culprit else {
            return None;
        };
        let (first, template, arguments) = match (&self.problem, item) {
            (&Problem::NotAllowed { r#type }, item) => match item {
                Item::Name(it) => (r#type, "has-name", vec![Some(it.r#type())]),
                Item::Occurrence(it) => (r#type, "has-occurrence", vec![Some(it.r#type())]),
                Item::Variant(it) => {
                    let own = it
                        .scope()
                        .find(|&theme| it.parent().scope().all(|other| other != theme));
                    (r#type, "has-variant", vec![Some(it.parent().r#type()), own])
                }
                Item::Role(it) if self.rule == Rule::TopicRole => (
                    r#type,
                    "plays-role",
                    vec![Some(it.r#type()), Some(it.parent().r#type())],
                ),
                Item::Role(it) => (
                    Some(it.parent().r#type()),
                    "has-role",
                    vec![Some(it.r#type())],
                ),
                Item::Association(_) | Item::Map => return None,
            },
            (&Problem::ThemeNotAllowed { r#type, .. }, _) => {
                (type_of(item), "has-scope", vec![r#type])
            }
            (Problem::Combination(sides), _) => {
                let sides = sides
                    .iter()
                    .flat_map(|&(role, player)| [Some(role.r#type()), player]);
                (type_of(item), "role-combination", sides.collect())
            }
            _ => return None,
        };
        let label =
            |topic: Option<_>| topic.map_or("tm:subject".to_owned(), |it| self.labels.topic(it));
        let bounds = if self.rule == Rule::RoleCombination {
            ""
        } else {
            ", 0, *"
        };
        let arguments = Vec::from_iter(arguments.into_iter().map(label)).join(", ");
        Some(format!(
            "{} {template}({arguments}{bounds}) .",
            label(first)
        ))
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
        let any_of = |types: &[Topic<'_>]| self.labels.any_of(types);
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
            Problem::NotAllowed { .. } => write!(f, "no {rule} allows {culprit}"),
            Problem::ThemeNotAllowed { theme, .. } => {
                write!(
                    f,
                    "no {rule} allows the theme {} on {culprit}",
                    topic(theme)
                )
            }
            Problem::WrongReifier {
                reifier,
                ref expected,
            } => {
                write!(
                    f,
                    "{culprit} is reified by {}, which is not an instance of {}",
                    topic(reifier),
                    any_of(expected)
                )
            }
            Problem::WrongReified {
                reified,
                ref expected,
            } => {
                write!(
                    f,
                    "{culprit} reifies {}, which is not of type {}",
                    item(reified),
                    any_of(expected)
                )
            }
            Problem::Combination(sides) => {
                let [a, b] = sides.map(|(role, _)| {
                    format!("{} as {}", topic(role.player()), topic(role.r#type()))
                });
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
        }?;
        self.remedy()
            .map_or(Ok(()), |line| write!(f, "; `{line}` would"))
    }
}
