//! The mistakes that the second implementation can be told to make.

use std::fmt;

use cxtm::canon::Identity;

use super::model::{IDENTITIES, Key, StatementKind};

/// Declares [`Fault`] together with the list of its plain members, so that none is left untested.
macro_rules! faults {
    ($($plain:ident,)* ; $($(#[$doc:meta])* $family:ident($($parameter:ty),*),)*) => {
        /// One departure from the rules, or `None`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Fault {
            None,
            $($plain,)*
            $($(#[$doc])* $family($($parameter),*),)*
        }

        const PLAIN: &[Fault] = &[$(Fault::$plain),*];
    };
}

faults! {
    // Sorting.
    TopicOrderSwapsSubjectKeys,
    LocatorSetsComparedUnsorted,
    ScopesComparedUnsorted,
    RoleSetsComparedUnsorted,
    LocatorSetSizeIgnored,
    ScopeSizeIgnored,
    RoleSetSizeIgnored,
    LocatorsWrittenUnsorted,
    ThemesWrittenUnsorted,
    LocatorsSortedWithTheirBase,
    Utf16Order,
    OrderIgnoresCase,
    NumbersSortedBySize,
    StringsSortedAfterEscaping,
    ValuesSortedBeforeNfc,
    TopicNumbersComparedAsText,
    RolesPlayedByAssociationAlone,
    RolesPlayedByAssociationAsText,
    // Writing.
    NoNfc,
    NoNfcInLocators,
    NfkcForNfc,
    ValuesTrimmed,
    GreaterThanNotEscaped,
    CarriageReturnNotEscaped,
    QuotationMarksEscaped,
    TabAndLineFeedEscaped,
    BaseFolderKept,
    IriValuesKeepTheirBase,
    IntegersWrittenAsStored,
    LongIntegersWrittenAsStored,
    DerivedIntegersRewritten,
    DecimalsWrittenAsStored,
    DecimalsAsDoubles,
    WholeDecimalsWithoutPoint,
    BooleansRewritten,
    VariantValuesWrittenAsStored,
    VariantScopeOmitsThemesOfName,
    // Merging topics.
    NoMergeOfItemWithSubjectIdentifier,
    SubjectLocatorMatchesIdentifiers,
    LocatorsMatchInAnyCase,
    LocatorsMatchWithoutFinalSlash,
    MergedMapReifierTakenOver,
    // Removing duplicates.
    ValuesEqualInAnyCase,
    RolesEqualOnlyInSameOrder,
    RepeatedRolesCountInEquality,
    VariantsLostWithName,
    RoleReifiersLostWithAssociation,
    RoleIdentifiersLostWithAssociation,
    // Constraints.
    IdentifierOnTwoStatementsAccepted,
    IdentifierOnTopicAndStatementAccepted,
    ReifierOfTwoItemsAccepted,
    VariantWithoutOwnThemeAccepted,
    ConstraintsCheckedBeforeDuplicatesGo,
    ;
    TopicOrderIgnores(Identity),
    OrderIgnores(StatementKind, Key),
    /// The key changes places with the next one.
    OrderDelays(StatementKind, Key),
    NoMergeBy(Identity),
    ReifiersNotMergedFor(StatementKind),
    /// Duplicates are removed in only so many rounds.
    CascadeStopsAfter(usize),
    DuplicatesKept(StatementKind),
    EqualityIgnores(StatementKind, Key),
    ItemIdentifiersLostWith(StatementKind),
    ReifierLostWith(StatementKind),
}

impl Fault {
    pub fn all() -> Vec<Self> {
        let mut all = PLAIN.to_vec();
        all.extend((1..=3).map(Self::CascadeStopsAfter));
        for identity in IDENTITIES {
            all.extend([Self::TopicOrderIgnores(identity), Self::NoMergeBy(identity)]);
        }
        for kind in StatementKind::ALL {
            all.extend([
                Self::DuplicatesKept(kind),
                Self::ItemIdentifiersLostWith(kind),
                Self::ReifierLostWith(kind),
                Self::ReifiersNotMergedFor(kind),
            ]);
            for &key in kind.keys() {
                all.extend([
                    Self::OrderIgnores(kind, key),
                    Self::EqualityIgnores(kind, key),
                ]);
            }
            all.extend(
                kind.keys()
                    .windows(2)
                    .map(|two| Self::OrderDelays(kind, two[0])),
            );
        }
        all
    }
}

/// The name on a command line: `OrderIgnores(Name, Type)` is `order-ignores-name-type`.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = String::new();
        for character in format!("{self:?}").chars() {
            if character.is_uppercase() || !character.is_alphanumeric() {
                words.push(' ');
            }
            if character.is_alphanumeric() {
                words.push(character.to_ascii_lowercase());
            }
        }
        f.pad(&words.split_whitespace().collect::<Vec<_>>().join("-"))
    }
}
