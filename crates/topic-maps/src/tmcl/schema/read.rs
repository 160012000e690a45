//! Finding the constraint topics in a map, and what is wrong with them.

use std::borrow::Cow;
use std::cell::Cell;
use std::sync::Arc;

use canon::{Identity, Item, Locator, Occurrence, Topic, xsd};
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::{Cardinality, Constraint, Parameters, Schema, Side, describe};
use crate::tmcl::finding::{Culprit, Problem, Source};
use crate::tmcl::index::{self, Index};
use crate::tmcl::labels::{Labels, quoted};
use crate::tmcl::pattern::{Pattern, PatternError};
use crate::tmcl::vocabulary::{CONSTRAINT_ROLES, KEYS, Key, PARAMETER_ROLES, USER_DEFINED};
use crate::tmcl::{Error, Finding, Rule, datatypes, declarations};

impl<'m> Schema<'m> {
    pub(in crate::tmcl) fn read(
        index: &Index<'m>,
        labels: Labels<'m>,
        is_lenient: bool,
    ) -> Result<Self, Error> {
        let instances = |name| {
            index
                .tmcl(name)
                .map_or_else(Vec::new, |r#type| index.instances(r#type))
        };
        let mut schema = Self::default();
        let mut reader = Reader::new(index, labels, is_lenient, &mut schema.warnings);
        let mut unsupported = USER_DEFINED
            .into_iter()
            .flat_map(instances)
            .next()
            .map(|topic| {
                format!(
                    "{} is a user-defined constraint, which needs TMQL and belongs to TMCL level 2",
                    labels.topic(topic)
                )
            });
        let mut seen = HashSet::default();
        for &rule in Rule::ALL.iter().filter(|rule| !Rule::TYPES.contains(rule)) {
            for topic in instances(rule.as_str()) {
                seen.insert(topic);
                match reader.add(rule, topic, &mut schema) {
                    Ok(()) => {}
                    Err(Flaw::Fault(fault)) => schema.faults.push(reader.fault(rule, topic, fault)),
                    Err(Flaw::Unsupported(why)) => {
                        unsupported.get_or_insert_with(|| {
                            format!("{why}, in {}", reader.label(rule, topic))
                        });
                    }
                }
            }
        }
        for &topic in reader.ties.keys().filter(|topic| !seen.contains(topic)) {
            schema.warnings.push(format!(
                "{} is tied to parameters like a constraint, but is not an instance of any type of constraint, so it has no effect",
                labels.topic(topic)
            ));
        }
        if reader.has_string_datatype.get() {
            schema
                .warnings
                .push("took datatypes that are given as strings for IRIs".to_owned());
        }
        // A fault makes the schema bad even if it also has parts that we cannot check.
        match unsupported {
            Some(why) if schema.faults.is_empty() => Err(Error(why)),
            _ => Ok(schema),
        }
    }
}

enum Flaw {
    Fault(String),
    Unsupported(String),
}

struct Reader<'a, 'm> {
    index: &'a Index<'m>,
    labels: Labels<'m>,
    /// The parameters of each topic that has any.
    ties: IndexMap<Topic<'m>, Vec<(Key, Topic<'m>)>>,
    declared: HashSet<(Rule, Topic<'m>)>,
    patterns: HashMap<&'m str, Pattern>,
    is_lenient: bool,
    has_string_datatype: Cell<bool>,
}

impl<'a, 'm> Reader<'a, 'm> {
    fn new(
        index: &'a Index<'m>,
        labels: Labels<'m>,
        is_lenient: bool,
        warnings: &mut Vec<String>,
    ) -> Self {
        let find = |names: &[&str]| -> Vec<_> {
            names.iter().filter_map(|name| index.tmcl(name)).collect()
        };
        let (constraint_roles, parameter_roles) = (find(&CONSTRAINT_ROLES), find(&PARAMETER_ROLES));
        let mut ties = IndexMap::<_, Vec<_>>::new();
        let mut known = HashSet::default();
        for (name, key) in KEYS {
            for association in index
                .tmcl(name)
                .into_iter()
                .flat_map(|r#type| index.associations(r#type))
            {
                match index::players(association, &constraint_roles, &parameter_roles) {
                    Some((constraint, parameter)) if known.insert((constraint, key, parameter)) => {
                        ties.entry(constraint).or_default().push((key, parameter));
                    }
                    Some(_) => {}
                    None => warnings.push(format!(
                        "{} does not have the two roles that tie a constraint to a parameter, so it has no effect",
                        labels.item(Item::Association(association))
                    )),
                }
            }
        }
        let declared = Rule::TYPES.into_iter().flat_map(|rule| {
            declarations::declared(index, rule)
                .into_iter()
                .map(move |topic| (rule, topic))
        });
        Self {
            index,
            labels,
            ties,
            declared: declared.collect(),
            patterns: HashMap::default(),
            is_lenient,
            has_string_datatype: Cell::new(false),
        }
    }

    fn add(&mut self, rule: Rule, topic: Topic<'m>, schema: &mut Schema<'m>) -> Result<(), Flaw> {
        if rule == Rule::Overlap {
            self.parameters(topic, Key::Overlaps)
                .next()
                .ok_or_else(|| missing(Key::Overlaps.as_str()))?;
            for r#type in self.parameters(topic, Key::Overlaps) {
                schema
                    .overlaps
                    .entry(r#type)
                    .or_default()
                    .push(topic.index());
            }
            return Ok(());
        }
        let cardinality = self.cardinality(rule, topic)?;
        let kind = self.kind(rule, topic)?;
        let source = Arc::new(describe::source(topic, &kind, cardinality, self.labels));
        schema.warnings.extend(
            self.misplaced(&kind)
                .map(|why| format!("{why}, but is constrained as one by {}", source.label)),
        );
        if let Parameters::Identifier {
            pattern: Some(pattern),
            ..
        }
        | Parameters::RegularExpression { pattern, .. } = &kind
            && pattern.looks_anchored()
        {
            schema.warnings.push(format!(
                "`^` and `$` are ordinary characters in XML Schema, where a pattern always matches the whole value: leave them out of {}, or write `\\^` and `[$]`",
                source.label
            ));
        }
        schema.constraints.push(Constraint {
            rule,
            kind,
            cardinality,
            source,
        });
        Ok(())
    }

    fn kind(&mut self, rule: Rule, constraint: Topic<'m>) -> Result<Parameters<'m>, Flaw> {
        let pattern = self.pattern(constraint)?;
        let key = |key: Key| {
            self.parameter(constraint, key)?
                .ok_or_else(|| missing(key.as_str()))
        };
        let (topic, statement, role) = (
            || key(Key::TopicType),
            || key(Key::Statement),
            || key(Key::Role),
        );
        Ok(match rule {
            Rule::Abstract => Parameters::Abstract { topic: topic()? },
            Rule::SubjectIdentifier => Parameters::Identifier {
                identity: Identity::SubjectIdentifier,
                construct: topic()?,
                pattern,
            },
            Rule::SubjectLocator => Parameters::Identifier {
                identity: Identity::SubjectLocator,
                construct: topic()?,
                pattern,
            },
            Rule::ItemIdentifier => Parameters::Identifier {
                identity: Identity::ItemIdentifier,
                construct: key(Key::Construct)?,
                pattern,
            },
            Rule::TopicName => Parameters::TopicName {
                topic: topic()?,
                name: statement()?,
            },
            Rule::VariantName => Parameters::VariantName {
                topic: topic()?,
                name: statement()?,
                theme: key(Key::ScopeTopic)?,
            },
            Rule::TopicOccurrence => Parameters::TopicOccurrence {
                topic: topic()?,
                occurrence: statement()?,
            },
            Rule::TopicRole => Parameters::TopicRole {
                topic: topic()?,
                association: statement()?,
                role: role()?,
            },
            Rule::Scope => Parameters::Scope {
                statement: statement()?,
                theme_type: key(Key::Scope)?,
            },
            Rule::ScopeRequired => Parameters::ScopeRequired {
                topic: topic()?,
                statement: statement()?,
                theme: key(Key::ScopeTopic)?,
            },
            Rule::Reifier => Parameters::Reifier {
                statement: statement()?,
                reifier: key(Key::Reifier)?,
            },
            Rule::TopicReifies => Parameters::TopicReifies {
                topic: topic()?,
                statement: self.parameter(constraint, Key::Statement)?,
            },
            Rule::AssociationRole => Parameters::AssociationRole {
                association: statement()?,
                role: role()?,
            },
            Rule::RoleCombination => Parameters::RoleCombination {
                association: statement()?,
                sides: [
                    Side {
                        role: role()?,
                        player: topic()?,
                    },
                    Side {
                        role: key(Key::OtherRole)?,
                        player: key(Key::OtherTopicType)?,
                    },
                ],
            },
            Rule::OccurrenceDatatype => Parameters::OccurrenceDatatype {
                occurrence: statement()?,
                datatype: self.datatype(constraint)?,
            },
            Rule::UniqueValue => Parameters::UniqueValue {
                statement: statement()?,
            },
            Rule::RegularExpression => Parameters::RegularExpression {
                statement: statement()?,
                pattern: pattern.ok_or_else(|| missing("regexp"))?,
            },
            Rule::TopicType
            | Rule::NameType
            | Rule::OccurrenceType
            | Rule::AssociationType
            | Rule::RoleType
            | Rule::Overlap => {
                unreachable!("a declaration is not a constraint")
            }
        })
    }

    /// The statement or role type of a constraint, if it is not declared as the kind of type that
    /// the constraint is about.
    fn misplaced(&self, kind: &Parameters<'m>) -> Option<String> {
        use Rule::{AssociationType, NameType, OccurrenceType, RoleType};
        let expect = |r#type: Topic<'m>, rules: &[Rule]| {
            (!rules
                .iter()
                .any(|&rule| self.declared.contains(&(rule, r#type))))
            .then(|| {
                let names: Vec<_> = rules
                    .iter()
                    .map(|rule| format!("tmcl:{}", rule.as_str()))
                    .collect();
                format!(
                    "{} is not declared a {}",
                    self.labels.topic(r#type),
                    names.join(" or ")
                )
            })
        };
        match *kind {
            Parameters::Abstract { .. } | Parameters::Identifier { .. } => None,
            Parameters::TopicName { name, .. } | Parameters::VariantName { name, .. } => {
                expect(name, &[NameType])
            }
            Parameters::TopicOccurrence { occurrence, .. }
            | Parameters::OccurrenceDatatype { occurrence, .. } => {
                expect(occurrence, &[OccurrenceType])
            }
            Parameters::TopicRole {
                association, role, ..
            }
            | Parameters::AssociationRole { association, role } => {
                expect(association, &[AssociationType]).or_else(|| expect(role, &[RoleType]))
            }
            Parameters::RoleCombination { association, sides } => {
                expect(association, &[AssociationType])
                    .or_else(|| sides.iter().find_map(|side| expect(side.role, &[RoleType])))
            }
            Parameters::Scope { statement, .. }
            | Parameters::ScopeRequired { statement, .. }
            | Parameters::Reifier { statement, .. } => {
                expect(statement, &[NameType, OccurrenceType, AssociationType])
            }
            Parameters::TopicReifies { statement, .. } => {
                expect(statement?, &[NameType, OccurrenceType, AssociationType])
            }
            Parameters::UniqueValue { statement }
            | Parameters::RegularExpression { statement, .. } => {
                expect(statement, &[NameType, OccurrenceType])
            }
        }
    }

    fn cardinality(&self, rule: Rule, constraint: Topic<'m>) -> Result<Cardinality, Flaw> {
        let bound = |name: &str| -> Result<Option<usize>, Flaw> {
            let Some(occurrence) = self.occurrence(constraint, name)? else {
                return Ok(None);
            };
            let text = occurrence.value().trim_ascii();
            if (name, text) == ("card-max", "*") {
                return Ok(None);
            }
            let digits = text.strip_prefix('+').unwrap_or(text);
            if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(Flaw::Fault(format!(
                    "{name} is {}, which is not a whole number of 0 or more",
                    quoted(text)
                )));
            }
            // A number that does not fit becomes the largest that does, which no count reaches
            // either.
            let number = digits.parse().unwrap_or(usize::MAX);
            if number > 1 && matches!(rule, Rule::Reifier | Rule::TopicReifies) {
                return Err(Flaw::Fault(format!(
                    "{name} is {number}, but reification is one to one, so only 0 and 1 are allowed"
                )));
            }
            Ok(Some(number))
        };
        match (bound("card-min")?.unwrap_or(0), bound("card-max")?) {
            (min, Some(max)) if min > max => Err(Flaw::Fault(format!(
                "card-min is {min}, which is above the card-max of {max}"
            ))),
            (min, max) => Ok(Cardinality { min, max }),
        }
    }

    fn datatype(&self, constraint: Topic<'m>) -> Result<Cow<'m, str>, Flaw> {
        let occurrence = self
            .occurrence(constraint, "datatype")?
            .ok_or_else(|| missing("datatype"))?;
        if occurrence.datatype() == xsd::ANY_URI.as_str() {
            return Ok(occurrence.value().into());
        }
        let text = occurrence.value().trim_ascii();
        let is_meant_as_iri =
            occurrence.datatype() == xsd::STRING.as_str() && Locator::new(text).is_ok();
        if is_meant_as_iri && self.is_lenient {
            self.has_string_datatype.set(true);
            return Ok(text
                .strip_prefix("xsd:")
                .map_or(text.into(), |name| [datatypes::XSD, name].concat().into()));
        }
        Err(Flaw::Fault(format!(
            "the datatype {} is given as an {}, but must be an IRI{}",
            quoted(occurrence.value()),
            datatypes::label(occurrence.datatype()),
            if is_meant_as_iri {
                "; --lenient accepts this"
            } else {
                ""
            }
        )))
    }

    fn pattern(&mut self, constraint: Topic<'m>) -> Result<Option<Pattern>, Flaw> {
        let Some(text) = self
            .occurrence(constraint, "regexp")?
            .map(Occurrence::value)
        else {
            return Ok(None);
        };
        if !self.patterns.contains_key(text) {
            let pattern = Pattern::new(text).map_err(|error| match error {
                PatternError::Malformed(why) => Flaw::Fault(format!(
                    "{} is not a regular expression of XML Schema: {why}",
                    quoted(text)
                )),
                PatternError::Untranslatable(why) => Flaw::Unsupported(format!(
                    "the regular expression {} cannot be translated: {why}",
                    quoted(text)
                )),
            })?;
            self.patterns.insert(text, pattern);
        }
        Ok(self.patterns.get(text).cloned())
    }

    fn occurrence(
        &self,
        constraint: Topic<'m>,
        name: &str,
    ) -> Result<Option<Occurrence<'m>>, Flaw> {
        let r#type = self.index.tmcl(name);
        at_most_one(
            name,
            constraint
                .occurrences()
                .filter(|occurrence| Some(occurrence.r#type()) == r#type),
        )
    }

    fn parameter(&self, constraint: Topic<'m>, key: Key) -> Result<Option<Topic<'m>>, Flaw> {
        at_most_one(key.as_str(), self.parameters(constraint, key))
    }

    fn parameters(&self, constraint: Topic<'m>, key: Key) -> impl Iterator<Item = Topic<'m>> {
        self.ties
            .get(&constraint)
            .into_iter()
            .flatten()
            .filter(move |tie| tie.0 == key)
            .map(|tie| tie.1)
    }

    fn fault(&self, rule: Rule, topic: Topic<'m>, fault: String) -> Finding<'m> {
        let source = Source {
            topic,
            label: self.label(rule, topic),
            counted: String::new(),
        };
        Finding {
            rule,
            source: Some(Arc::new(source)),
            culprit: Culprit::Topic(topic),
            problem: Problem::Fault(fault),
            labels: self.labels,
        }
    }

    /// Names a constraint that is too broken to be shown as a template call.
    fn label(&self, rule: Rule, constraint: Topic<'m>) -> String {
        self.labels
            .written(constraint)
            .unwrap_or_else(|| match self.ties.get(&constraint) {
                Some(ties) => {
                    let parameters: Vec<_> = ties
                        .iter()
                        .take(5)
                        .map(|tie| self.labels.topic(tie.1))
                        .collect();
                    format!("the {} on {}", rule.as_str(), parameters.join(", "))
                }
                None => self.labels.topic(constraint),
            })
    }
}

fn at_most_one<T>(name: &str, mut values: impl Iterator<Item = T>) -> Result<Option<T>, Flaw> {
    match (values.next(), values.next()) {
        (_, Some(_)) => Err(Flaw::Fault(format!("there is more than one tmcl:{name}"))),
        (first, None) => Ok(first),
    }
}

fn missing(name: &str) -> Flaw {
    Flaw::Fault(format!("there is no tmcl:{name}"))
}
