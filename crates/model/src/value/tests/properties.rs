//! What holds for any document.

use base::Reason;
use canon::value::to_value;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::number::Number;
use super::*;

fn documents() -> impl Strategy<Value = serde_json::Value> {
    let text = || r#"(?s)(.|[\x00-\x1F"\\<>&\u{85}\u{2028}\u{FFFF}]| key="){0,4}"#;
    let leaf = prop_oneof![
        Just(json!(null)),
        any::<bool>().prop_map(Into::into),
        any::<i64>().prop_map(Into::into),
        (-1e6..1e6).prop_map(Into::into),
        text().prop_map(Into::into),
    ];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Into::into),
            prop::collection::btree_map(text(), inner, 0..4).prop_map(serde_json::Value::from_iter),
        ]
    })
}

/// Spellings of numbers with many zeros, of which some round to the same float or to none.
const NUMBER: &str = "-?(0|[19]0{0,22}[01]?)(\\.0{0,22}[015]0?)?(e-?(1|20|400))?";

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn reading_json_and_serializing_agree(document in documents()) {
        prop_assert_eq!(Ok(read(&format!("{document:#}")).to_tree()), to_value(&document));
    }

    #[test]
    fn the_canonical_form_is_xml_with_an_element_a_line_and_loses_nothing(
        document in documents(),
        unordered in prop::sample::subsequence(&["/", "/*", "/*/**"], 0..2),
    ) {
        let value = compared("", &unordered, &document.to_string()).unwrap();
        let xml = String::from_utf8(value.to_xml().unwrap()).unwrap();
        prop_assert_eq!(&xml, &value.to_tree().to_xml().unwrap());
        let tree = roxmltree::Document::parse(&xml).unwrap();
        let openings = xml.lines().filter(|line| !line.trim_start().starts_with("</"));
        prop_assert_eq!(tree.descendants().filter(|node| node.is_element()).count(), openings.count());
        prop_assert_eq!(read_xml(xml.as_bytes()), Some(value));
    }

    #[test]
    fn values_are_ordered_as_their_trees_are(a in documents(), b in documents()) {
        for (a, b) in [(json!(a), json!(b)), (json!([a]), json!([a, b])), (json!({"k": a}), json!({"k": b}))] {
            let [a, b] = [a, b].map(|it| read(&it.to_string()));
            prop_assert_eq!(a.cmp(&b), a.to_tree().cmp(&b.to_tree()));
        }
    }

    #[test]
    fn numbers_are_spelled_and_sorted_as_in_trees(texts in prop::collection::vec(NUMBER, 0..20)) {
        let bag = compared("", &["/"], &format!("[{}]", texts.join(","))).unwrap();
        let numbers = texts.iter().map(|it| canon::value::Value::Number(it.parse().unwrap()));
        let tree = canon::value::Value::Bag(numbers.collect());
        prop_assert_eq!(bag.to_xml().unwrap(), tree.to_xml().unwrap().into_bytes());
    }

    #[test]
    fn a_plain_number_is_its_own_canonical_spelling(text in "[-+]?[01.e-]{0,4}|-?(1|0\\.)0{17,22}1?") {
        if Number::plain(&text).is_some() {
            prop_assert_eq!(text.parse::<canon::value::Number>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn rows_with_extra_members_match_exactly_if_some_order_of_them_does(
        expected in prop::collection::vec(prop::collection::btree_map("[ab]", 0..2, 0..3), 3),
        found in prop::collection::vec(prop::collection::btree_map("[abc]", 0..2, 1..4), 3),
    ) {
        let fits = |at: usize, other: usize| expected[at].iter().all(|(key, value)| found[other].get(key) == Some(value));
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let exists = orders.iter().any(|order| (0..3).all(|at| fits(at, order[at])));
        let options = "extra-members = ['/*']\nunordered = ['/']";
        prop_assert_eq!(matches(options, &json!(expected).to_string(), &json!(found).to_string()), exists);
    }

    #[test]
    fn lists_have_differences_exactly_if_they_differ(
        a in prop::collection::vec(0..3, 0..4),
        b in prop::collection::vec(0..3, 0..4),
    ) {
        let lines = differences(&read(&format!("{a:?}")), &read(&format!("{b:?}")));
        prop_assert_eq!(lines.is_empty(), a == b);
    }

    #[test]
    fn damaged_json_is_judged_as_serde_json_judges_it(
        document in documents(),
        at in any::<prop::sample::Index>(),
        byte in prop::sample::select(&br#"{}[],:"\-+.e0 x"#[..]),
    ) {
        let mut json = document.to_string().into_bytes();
        let at = at.index(json.len());
        json[at] = byte;
        let theirs = serde_json::from_slice::<serde_json::Value>(&json);
        // They part on purpose over repeated keys and numbers that no float holds.
        prop_assume!(!theirs.as_ref().is_err_and(|error| error.to_string().contains("out of range")));
        match read_json(&json, "test.json") {
            Err(error) if error.reason() == Some(Reason::Model) => {}
            ours => prop_assert_eq!(ours.is_ok(), theirs.is_ok()),
        }
    }
}
