//! The topics that TMCL and the data model define. The standard declares them in a meta-schema,
//! which this table stands in for.

use canon::{Identity, Topic, TopicMap};

use super::Rule;

pub(super) const TMCL: &str = "http://psi.topicmaps.org/tmcl/";
pub(super) const TMDM: &str = "http://psi.topicmaps.org/iso13250/model/";

/// The constraint types of level 2, which need TMQL.
pub(super) const USER_DEFINED: [&str; 3] = [
    "user-defined-constraint",
    "denial-constraint",
    "requirement-constraint",
];

/// The association types that tie a constraint to a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    TopicType,
    Statement,
    Role,
    OtherTopicType,
    OtherRole,
    Scope,
    ScopeTopic,
    Construct,
    Reifier,
    Overlaps,
}

/// A key's present name comes first; the second names are those of the 2009 drafts.
pub(super) const KEYS: [(&str, Key); 12] = [
    ("constrained-topic-type", Key::TopicType),
    ("constrained-statement", Key::Statement),
    ("constrained-role", Key::Role),
    ("other-constrained-topic-type", Key::OtherTopicType),
    ("other-constrained-role", Key::OtherRole),
    ("constrained-scope", Key::Scope),
    ("allowed-scope", Key::Scope),
    ("constrained-scope-topic", Key::ScopeTopic),
    ("required-scope", Key::ScopeTopic),
    ("constrained-construct", Key::Construct),
    ("allowed-reifier", Key::Reifier),
    ("overlaps", Key::Overlaps),
];

/// The roles that the two sides of a key play.
pub(super) const CONSTRAINT_ROLES: [&str; 3] = ["constraint", "constrains", "allows"];
pub(super) const PARAMETER_ROLES: [&str; 2] = ["constrained", "allowed"];

impl Key {
    pub(super) fn as_str(self) -> &'static str {
        KEYS.iter()
            .find(|entry| entry.1 == self)
            .map_or("", |entry| entry.0)
    }
}

/// The topic of this name, if the map has it.
pub(super) fn find<'m>(map: &'m TopicMap, namespace: &str, name: &str) -> Option<Topic<'m>> {
    map.find(Identity::SubjectIdentifier, &format!("{namespace}{name}"))
}

/// The topics in `map` that count as instances of `declaration` without being declared.
pub(super) fn predeclared(map: &TopicMap, declaration: Rule) -> Vec<Topic<'_>> {
    let (tmcl, tmdm): (Vec<&str>, &[&str]) = match declaration {
        Rule::TopicType => (
            Rule::ALL
                .iter()
                .map(|rule| rule.as_str())
                .chain(USER_DEFINED)
                .chain(["constraint", "schema"])
                .collect(),
            &["subject"],
        ),
        Rule::NameType => (Vec::new(), &["topic-name"]),
        Rule::OccurrenceType => (
            vec![
                "card-min",
                "card-max",
                "datatype",
                "regexp",
                "description",
                "comment",
                "see-also",
                "version",
                "schema-resource",
            ],
            &[],
        ),
        Rule::AssociationType => (
            KEYS.iter()
                .map(|key| key.0)
                .chain(["belongs-to-schema", "includes-schema"])
                .collect(),
            &["type-instance", "supertype-subtype"],
        ),
        Rule::RoleType => (
            [
                &CONSTRAINT_ROLES[..],
                &PARAMETER_ROLES,
                &["container", "containee"],
            ]
            .concat(),
            &["type", "instance", "supertype", "subtype"],
        ),
        _ => (Vec::new(), &[]),
    };
    let tmcl = tmcl.into_iter().filter_map(|name| find(map, TMCL, name));
    tmcl.chain(tmdm.iter().filter_map(|name| find(map, TMDM, name)))
        .collect()
}
