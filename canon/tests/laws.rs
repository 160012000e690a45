//! The laws of the canonical form, on small random maps that are dense with merges and ties.

use std::collections::BTreeSet;

use canon::{Builder, Error, ErrorKind, Identity, ItemId, Locator, TopicId, xsd};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const BASE: &str = "file:///maps/m";
const IDENTITIES: [Identity; 3] = [
    Identity::SubjectIdentifier,
    Identity::SubjectLocator,
    Identity::ItemIdentifier,
];
/// All in NFC, and with every character that is escaped or that UTF-16 would sort otherwise.
const VALUES: [&str; 9] = [
    "",
    " ",
    "a",
    "A",
    "<&>",
    "&amp;",
    "\r",
    "\u{FF21}",
    "\u{10400}",
];

/// A kind of identity and a locator, by number.
type Ref = (usize, u8);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Statement {
    Identity(Ref, Ref),
    Name {
        topic: Ref,
        r#type: Ref,
        value: usize,
        scope: BTreeSet<Ref>,
        variants: BTreeSet<usize>,
    },
    Occurrence {
        topic: Ref,
        r#type: Ref,
        value: usize,
        is_string: bool,
        scope: BTreeSet<Ref>,
    },
    Association {
        r#type: Ref,
        roles: BTreeSet<(Ref, Ref)>,
        scope: BTreeSet<Ref>,
    },
}

/// A statement, with perhaps a reifier and an item identifier.
type Line = (Statement, Option<Ref>, Option<u8>);

fn statements(topic: BoxedStrategy<Ref>) -> impl Strategy<Value = Statement> {
    let (topic, value) = (|| topic.clone(), || 0..VALUES.len());
    let scope = || btree_set(topic(), 0..3);
    prop_oneof![
        (topic(), topic(), value(), scope(), btree_set(value(), 0..3)).prop_map(
            |(topic, r#type, value, scope, variants)| {
                Statement::Name {
                    topic,
                    r#type,
                    value,
                    scope,
                    variants,
                }
            }
        ),
        (topic(), topic(), value(), any::<bool>(), scope()).prop_map(
            |(topic, r#type, value, is_string, scope)| {
                Statement::Occurrence {
                    topic,
                    r#type,
                    value,
                    is_string,
                    scope,
                }
            }
        ),
        (topic(), btree_set((topic(), topic()), 1..3), scope()).prop_map(
            |(r#type, roles, scope)| Statement::Association {
                r#type,
                roles,
                scope
            }
        ),
    ]
}

fn merging_lines() -> impl Strategy<Value = Vec<Line>> {
    let topic = || (0..3_usize, 0..4_u8).boxed();
    let statement = prop_oneof![
        3 => statements(topic()),
        1 => (topic(), topic()).prop_map(|(a, b)| Statement::Identity(a, b)),
    ];
    let rarely = |numbers| proptest::option::weighted(0.2, numbers);
    let reifier = rarely(4..40_u8).prop_map(|number| number.map(|number| (2, number)));
    vec((statement, reifier, rarely(0..40_u8)), 0..16)
}

fn locator(number: u8) -> Locator<'static> {
    Locator::new(format!("{BASE}#t{number}")).unwrap()
}

fn topic(map: &mut Builder, (identity, number): Ref) -> TopicId {
    map.topic(IDENTITIES[identity], &locator(number)).unwrap()
}

fn add(map: &mut Builder, statement: &Statement) -> Result<Option<ItemId>, Error> {
    let topics = |map: &mut Builder, refs: &BTreeSet<Ref>| {
        Vec::from_iter(refs.iter().map(|&one| topic(map, one)))
    };
    Ok(Some(match statement {
        Statement::Identity(subject, (identity, number)) => {
            let subject = topic(map, *subject);
            map.add_identity(subject, IDENTITIES[*identity], &locator(*number))?;
            return Ok(None);
        }
        Statement::Name {
            topic: parent,
            r#type,
            value,
            scope,
            variants,
        } => {
            let (parent, r#type, scope) =
                (topic(map, *parent), topic(map, *r#type), topics(map, scope));
            let name = map.name(parent, Some(r#type), VALUES[*value], &scope)?;
            for value in variants {
                let theme = topic(map, (0, 99));
                map.variant(name, VALUES[*value], &xsd::STRING, &[theme])?;
            }
            name.into()
        }
        Statement::Occurrence {
            topic: parent,
            r#type,
            value,
            is_string,
            scope,
        } => {
            let (parent, r#type, scope) =
                (topic(map, *parent), topic(map, *r#type), topics(map, scope));
            let datatype = if *is_string {
                &xsd::STRING
            } else {
                &xsd::ANY_TYPE
            };
            map.occurrence(parent, r#type, VALUES[*value], datatype, &scope)?
        }
        Statement::Association {
            r#type,
            roles,
            scope,
        } => {
            let (r#type, scope) = (topic(map, *r#type), topics(map, scope));
            let association = map.association(r#type, &scope)?;
            for &(r#type, player) in roles {
                let (r#type, player) = (topic(map, r#type), topic(map, player));
                map.role(association, r#type, player)?;
            }
            association.into()
        }
    }))
}

/// `None` if the map is invalid.
fn canonical<'l>(lines: impl IntoIterator<Item = &'l Line>) -> Option<String> {
    let mut map = Builder::new();
    for (statement, reifier, identifier) in lines {
        let Some(item) = add(&mut map, statement).unwrap() else {
            continue;
        };
        if let Some(reifier) = reifier {
            let reifier = topic(&mut map, *reifier);
            map.reify(item, reifier).unwrap();
        }
        if let Some(number) = identifier {
            map.add_item_identifier(item, &Locator::new(format!("{BASE}#i{number}")).unwrap())
                .unwrap();
        }
    }
    let bytes = map
        .finish()
        .ok()?
        .canonicalize(&Locator::new(BASE).unwrap())
        .to_bytes();
    Some(String::from_utf8(bytes).unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(13250), failure_persistence: None, ..ProptestConfig::with_cases(500) })]

    #[test]
    fn order_and_repetition_change_nothing(
        (lines, shuffled) in merging_lines().prop_flat_map(|lines| (Just(lines.clone()), Just(lines).prop_shuffle())),
        repeats in vec(1..4_usize, 16),
    ) {
        let expected = canonical(&lines);
        prop_assert_eq!(&canonical(&shuffled), &expected);
        let repeated = shuffled.iter().zip(repeats).flat_map(|(line, times)| std::iter::repeat_n(line, times));
        prop_assert_eq!(&canonical(repeated.rev()), &expected);
    }

    /// Subject identifiers never merge with subject locators, so here two sets of statements are
    /// the same map only if they are the same set. Few topics make near misses likely.
    #[test]
    fn different_maps_have_different_bytes(
        shared in btree_set(statements((0..2_usize, 0..2_u8).boxed()), 0..3),
        endings in btree_set(statements((0..2_usize, 0..1_u8).boxed()), 2..8),
    ) {
        let without_variants = |statement: &Statement| match statement.clone() {
            Statement::Name { topic, r#type, value, scope, .. } => {
                Statement::Name { topic, r#type, value, scope, variants: BTreeSet::new() }
            }
            other => other,
        };
        let mut seen = BTreeSet::new();
        let is_new = |ending: &&Statement| shared.iter().all(|other| without_variants(other) != without_variants(ending));
        for ending in endings.iter().filter(is_new) {
            for (reifier, identifier) in [(None, None), (Some((0, 0)), None), (Some((1, 0)), None), (None, Some(1))] {
                let mut lines: Vec<Line> = shared.iter().map(|statement| (statement.clone(), None, None)).collect();
                lines.push((ending.clone(), reifier, identifier));
                prop_assert!(seen.insert(canonical(&lines).unwrap()), "{lines:?}");
            }
        }
    }
}

#[test]
fn misuse_is_an_error() {
    let (mut one, mut other) = (Builder::new(), Builder::new());
    let (own, foreign) = (topic(&mut one, (0, 0)), topic(&mut other, (0, 0)));
    let kind = |result: Result<_, Error>| result.map(drop::<ItemId>).unwrap_err().kind();
    assert_eq!(
        kind(one.occurrence(own, foreign, "", &xsd::STRING, &[])),
        ErrorKind::ForeignId
    );
    assert_eq!(
        kind(one.occurrence(own, own, "relative", &xsd::ANY_URI, &[])),
        ErrorKind::RelativeLocator
    );
    assert_eq!(
        one.reify(other.map(), own).unwrap_err().kind(),
        ErrorKind::ForeignId
    );

    one.association(own, &[]).unwrap();
    assert_eq!(
        one.finish().unwrap_err().kind(),
        ErrorKind::AssociationWithoutRoles
    );
    other.new_topic().unwrap();
    assert_eq!(
        other.finish().unwrap_err().kind(),
        ErrorKind::TopicWithoutIdentity
    );
}
