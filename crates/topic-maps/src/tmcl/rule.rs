//! The declarations and constraint types of level 1.

macro_rules! rules {
    ($($rule:ident = $clause:literal $name:literal,)*) => {
        /// A declaration (clause 6) or a type of constraint (clause 7).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = concat!("`tmcl:", $name, "`, clause ", $clause, ".")] $rule,)*
        }

        impl Rule {
            pub(super) const ALL: &[Self] = &[$(Self::$rule),*];

            /// The name of its topic in the TMCL vocabulary, such as `topic-name-constraint`.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$rule => $name,)* }
            }

            /// Its clause in the draft of 2010-05-03, such as `7.6`.
            pub fn clause(self) -> &'static str {
                match self { $(Self::$rule => $clause,)* }
            }
        }
    };
}

rules! {
    TopicType = "6.2" "topic-type",
    NameType = "6.3" "name-type",
    OccurrenceType = "6.4" "occurrence-type",
    AssociationType = "6.5" "association-type",
    RoleType = "6.6" "role-type",
    Overlap = "6.7" "overlap-declaration",
    Abstract = "7.2" "abstract-constraint",
    SubjectIdentifier = "7.3" "subject-identifier-constraint",
    SubjectLocator = "7.4" "subject-locator-constraint",
    ItemIdentifier = "7.5" "item-identifier-constraint",
    TopicName = "7.6" "topic-name-constraint",
    VariantName = "7.7" "variant-name-constraint",
    TopicOccurrence = "7.8" "topic-occurrence-constraint",
    TopicRole = "7.9" "topic-role-constraint",
    Scope = "7.10" "scope-constraint",
    ScopeRequired = "7.11" "scope-required-constraint",
    Reifier = "7.12" "reifier-constraint",
    TopicReifies = "7.13" "topic-reifies-constraint",
    AssociationRole = "7.14" "association-role-constraint",
    RoleCombination = "7.15" "role-combination-constraint",
    OccurrenceDatatype = "7.16" "occurrence-datatype-constraint",
    UniqueValue = "7.17" "unique-value-constraint",
    RegularExpression = "7.18" "regular-expression-constraint",
}

impl Rule {
    /// The rules whose instances are types, not constraints.
    pub(super) const TYPES: [Self; 5] = [
        Self::TopicType,
        Self::NameType,
        Self::OccurrenceType,
        Self::AssociationType,
        Self::RoleType,
    ];
}
