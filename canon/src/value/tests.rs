use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde::{Serialize, Serializer};

use super::*;

fn number(text: &str) -> Number {
    text.parse().unwrap()
}

/// The canonical form without its root element.
fn inner(data: &(impl Serialize + ?Sized)) -> String {
    let xml = canonicalize(data).unwrap();
    let lines: Vec<_> = xml.lines().map(str::trim_start).collect();
    lines[1..lines.len() - 1].concat()
}

/// A map as a streaming serializer may present it: in any order, and with repeats.
struct Entries<K, V>(Vec<(K, V)>);

impl<K: Serialize, V: Serialize> Serialize for Entries<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

#[test]
fn version_1_is_fixed_to_the_byte() {
    let text = "\"&<>\\\t\n\r\0\u{85}\u{2028}\u{FFFF}é";
    let items = [
        to_value(&BTreeMap::from([(text, text)])),
        to_value(&Unordered([0; 0])),
        to_value(&[0; 0]),
        // UTF-16 would put these two the other way round.
        to_value("\u{10000}"),
        to_value("\u{FF5E}"),
        to_value(&10),
        to_value(&9),
        to_value(&false),
        to_value(&()),
    ];
    let xml = canonicalize(&Unordered(items.map(Result::unwrap))).unwrap();
    let expected = r#"<value version="1">
<bag>
  <null></null>
  <boolean>false</boolean>
  <number>9</number>
  <number>10</number>
  <string>～</string>
  <string>𐀀</string>
  <list></list>
  <bag></bag>
  <map>
    <string key="&quot;&amp;&lt;&gt;\\\t\n\r\u0000\u0085\u2028\uFFFFé">"&amp;&lt;&gt;\\\t\n\r\u0000\u0085\u2028\uFFFFé</string>
  </map>
</bag>
</value>
"#;
    assert_eq!(xml, expected);
}

#[test]
fn a_number_has_one_spelling() {
    for (canonical, spellings) in [
        ("1", "1.0 1e0 10e-1 0.1E+1 +001"),
        ("0", "-0 0.000 0e99999999999999999999"),
        ("-0.025", "-25e-3 -0.0250"),
        ("100000000000000000000", "1e20"),
        ("1e21", "1000000000000000000000"),
        ("0.000000000000000000001", "1e-21"),
        ("1.5e-22", "15e-23"),
        ("1e999999999", "0.1e1000000000"),
        (
            "12345678901234567890123456789.5",
            "123456789012345678901234567895e-1",
        ),
    ] {
        for spelling in spellings.split(' ').chain([canonical]) {
            assert_eq!(number(spelling).to_string(), canonical, "{spelling}");
        }
    }
}

#[test]
fn text_that_is_no_number_and_exponents_past_the_limit_are_refused() {
    for text in [
        "", "-", ".", "1e", "e1", "1.2.3", "--1", "0x10", "NaN", "1 ", "١",
    ] {
        assert_eq!(text.parse::<Number>(), Err(Error::NotANumber(text.into())));
    }
    for text in [
        "1e1000000000",
        "10e999999999",
        "0.1e-999999999",
        "1e99999999999999999999",
    ] {
        assert_eq!(text.parse::<Number>(), Err(Error::ExponentLimit), "{text}");
    }
    for float in [f64::NAN, f64::INFINITY] {
        assert!(matches!(to_value(&float), Err(Error::NotANumber(_))));
    }
}

#[test]
fn every_rust_number_is_its_shortest_decimal() {
    assert_eq!(inner(&0.1f32), "<number>0.1</number>");
    assert_eq!(inner(&-0.0f64), inner(&0u8));
    assert_eq!(inner(&u128::MAX), format!("<number>{}</number>", u128::MAX));
}

#[test]
fn serde_types_are_shaped_as_their_json() {
    #[derive(Serialize)]
    enum Shape {
        Dot,
        Circle(u8),
        Line(u8, char),
        Square { side: Option<u8> },
    }
    let shapes = [
        Shape::Dot,
        Shape::Circle(1),
        Shape::Line(2, 'x'),
        Shape::Square { side: None },
    ];
    assert_eq!(
        shapes.map(|shape| inner(&shape)),
        [
            "<string>Dot</string>",
            r#"<map><number key="Circle">1</number></map>"#,
            r#"<map><list key="Line"><number>2</number><string>x</string></list></map>"#,
            r#"<map><map key="Square"><null key="side"></null></map></map>"#,
        ]
    );
    assert_eq!(
        inner(&HashMap::from([(7, true)])),
        r#"<map><boolean key="7">true</boolean></map>"#
    );
}

#[test]
fn sets_are_bags_whatever_their_order_of_iteration() {
    let bag = inner(&Unordered(Vec::from_iter(0..50)));
    assert!(bag.starts_with("<bag><number>0</number><number>1</number><number>2</number>"));
    assert_eq!(inner(&HashSet::<u8>::from_iter(0..50)), bag);
    assert_eq!(inner(&BTreeSet::from_iter(0..50)), bag);
    assert_eq!(inner(&BinaryHeap::from_iter(0..50)), bag);
    assert!(inner(&vec![HashSet::from([1])]).starts_with("<list><bag>"));
    assert!(to_value(&Unordered("text")).is_err());
}

#[test]
fn a_map_with_compound_keys_is_a_bag_of_pairs() {
    let pairs = [((1, 2), "a"), ((0, 9), "b")];
    assert_eq!(inner(&HashMap::from(pairs)), inner(&Unordered(pairs)));
}

#[test]
fn a_repeated_key_is_an_error_even_with_the_same_value() {
    let repeated = Entries(vec![("a", 1), ("b", 2), ("a", 1)]);
    assert_eq!(to_value(&repeated), Err(Error::RepeatedKey("a".into())));
    let compound = Entries(vec![([1], 1), ([1], 2)]);
    assert!(matches!(to_value(&compound), Err(Error::RepeatedKey(_))));
}

#[test]
fn only_the_struct_of_serde_json_passes_for_a_number() {
    #[derive(Serialize)]
    #[serde(rename = "$serde_json::private::Number")]
    struct Arbitrary {
        #[serde(rename = "$serde_json::private::Number")]
        text: &'static str,
    }
    assert_eq!(inner(&Arbitrary { text: "1.0" }), inner(&1));
    let lookalike = BTreeMap::from([("$serde_json::private::Number", "1.0")]);
    assert!(inner(&lookalike).starts_with("<map>"));
}

#[test]
fn nesting_is_allowed_up_to_the_limit() {
    let nested = |depth| (0..depth).fold(Value::Null, |value, _| Value::List(vec![value]));
    let deepest = canonicalize(&nested(MAX_DEPTH)).unwrap();
    assert!(deepest.contains(&format!("\n{:32}<null>", "")));
    assert_eq!(nested(MAX_DEPTH + 1).to_xml(), Err(Error::DepthLimit));
    assert_eq!(to_value(&nested(MAX_DEPTH + 1)), Err(Error::DepthLimit));
}

#[test]
fn a_cycle_is_an_error_and_no_stack_overflow() {
    struct Cycle;
    impl Serialize for Cycle {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_some(self)
        }
    }
    assert_eq!(to_value(&Cycle), Err(Error::DepthLimit));
}

/// Small values from few parts, so that two of them are often equal or nearly so.
fn values() -> impl Strategy<Value = Value> {
    const PIECES: &[&str] = &[
        "1", "\\", "n", "\n", "\"", "&", "amp;", "é", "e\u{301}", "\0", "u0000",
    ];
    const NUMBERS: &[&str] = &["0", "1", "-1", "10", "0.1", "1e21", "1e-21"];
    let text = || prop::collection::vec(select(PIECES), 0..3).prop_map(|pieces| pieces.concat());
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::Boolean),
        select(NUMBERS).prop_map(|text| Value::Number(number(text))),
        text().prop_map(Value::String),
    ];
    leaf.prop_recursive(3, 8, 2, move |value| {
        let items = || prop::collection::vec(value.clone(), 0..3);
        prop_oneof![
            items().prop_map(Value::List),
            items().prop_map(|items| Value::Bag(items.into_iter().collect())),
            prop::collection::btree_map(text(), value.clone(), 0..3)
                .prop_map(|entries| Value::Map(Map::new(entries).unwrap())),
        ]
    })
}

type Numbered = Vec<(usize, Value)>;

fn shuffled() -> impl Strategy<Value = (Numbered, Numbered)> {
    prop::collection::vec(values(), 0..6).prop_flat_map(|items| {
        let items = Vec::from_iter(items.into_iter().enumerate());
        (Just(items.clone()), Just(items).prop_shuffle())
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn different_values_have_different_bytes(values in prop::collection::vec(values(), 30)) {
        let values = BTreeSet::from_iter(values);
        let forms: BTreeSet<_> = values.iter().map(|value| value.to_xml().unwrap()).collect();
        prop_assert_eq!(forms.len(), values.len());
    }

    #[test]
    fn order_counts_in_lists_only((a, b) in shuffled()) {
        let items = |entries: &[(usize, Value)]| Vec::from_iter(entries.iter().map(|entry| entry.1.clone()));
        prop_assert_eq!(inner(&Unordered(items(&a))), inner(&Unordered(items(&b))));
        prop_assert_eq!(inner(&items(&a)) == inner(&items(&b)), items(&a) == items(&b));
        prop_assert_eq!(inner(&Entries(a)), inner(&Entries(b)));
    }

    #[test]
    fn a_value_passes_through_serde_unchanged(value in values()) {
        prop_assert_eq!(to_value(&value), Ok(value));
    }

    #[test]
    fn moving_the_point_changes_no_number(digits in "[0-9]{1,40}", point in 0..40usize, power in -60..60i64) {
        let (whole, fraction) = digits.split_at(point % digits.len());
        let moved = number(&format!("0{whole}.{fraction}00e{}", power + fraction.len() as i64));
        prop_assert_eq!(&moved, &number(&format!("{digits}e{power}")));
        prop_assert_eq!(number(&moved.to_string()), moved);
    }

    #[test]
    fn numbers_are_ordered_by_size(a in -999..999, b in -999..999, powers in [-3..3, -3..3]) {
        let (a, b) = (format!("{a}e{}", powers[0]), format!("{b}e{}", powers[1]));
        let float = |text: &str| text.parse::<f64>().unwrap();
        prop_assert_eq!(Some(number(&a).cmp(&number(&b))), float(&a).partial_cmp(&float(&b)));
    }

    #[test]
    fn a_float_keeps_its_exact_value(float in prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL) {
        let Ok(Value::Number(number)) = to_value(&float) else { panic!("{float} is no number") };
        prop_assert_eq!(number.to_string().parse(), Ok(float));
    }
}
