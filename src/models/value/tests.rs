use canon::value::{MAX_DEPTH, Value, to_value};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;
use crate::syntax::Reason;

fn read(json: &str) -> Value {
    read_json(json.as_bytes(), "test.json").unwrap()
}

fn compared(part: &str, unordered: &[&str], json: &str) -> Result<Value, Incomparable> {
    Projection::new(part, unordered, false)?.apply(read(json))
}

#[track_caller]
fn check_differences(unordered: &[&str], expected: &str, found: &str, lines: &[&str]) {
    let projection = Projection::new("", unordered, false).unwrap();
    let form = |json: &str| projection.canonicalize_json(json.as_bytes(), None).unwrap();
    assert_eq!(explain(&form(expected), &form(found)).unwrap(), lines);
}

#[test]
fn spelling_of_json_does_not_matter() {
    let saved_on_windows = "\u{FEFF}{\r\n\t\"b\": \"\\u00e9\\/\",\r\n\t\"a\": 10E-1\r\n}\r\n";
    assert_eq!(read(saved_on_windows), read(r#"{"a":1,"b":"é/"}"#));
    assert_ne!(read("9007199254740993"), read("9007199254740992"));
    assert_ne!(read(r#""é""#), read(r#""e\u0301""#));
}

#[test]
fn what_json_forbids_is_rejected_with_its_cause() {
    for (json, reason, cause) in [
        (&b""[..], Reason::Syntax, "found the end of the text"),
        (b"[1,]", Reason::Syntax, "expected a JSON value, found `]`"),
        (b"{\"a\":1,}", Reason::Syntax, "a key in double quotes"),
        (b"[1 2]", Reason::Syntax, "expected `,` or `]`"),
        (b"{} {}", Reason::Syntax, "nothing after the value"),
        (b"01", Reason::Syntax, "found `01`"),
        (b"1.", Reason::Syntax, "found `1.`"),
        (b"+1", Reason::Syntax, "found `+1`"),
        (b"NaN", Reason::Syntax, "found `NaN`"),
        (b"\"\\", Reason::Syntax, "not closed"),
        (b"\"\t\"", Reason::Syntax, "must be escaped"),
        (b"\"\\ud800\"", Reason::Syntax, "surrogate"),
        (b"\"\\\xC3\xA9\"", Reason::Syntax, "escape is malformed"),
        (b"\"\xE9\"", Reason::Encoding, "not UTF-8"),
        (
            b"{\"a\":1,\n\"\\u0061\":1}",
            Reason::Model,
            "the key \"a\" is repeated",
        ),
    ] {
        let error = read_json(json, "test.json").unwrap_err();
        assert_eq!(error.reason(), Some(reason), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_limit_is_no_rejection() {
    for json in ["[".repeat(1_000_000), "1e1000000000".to_owned()] {
        let error = read_json(json.as_bytes(), "test.json").unwrap_err();
        assert_eq!(error.reason(), None);
        assert!(error.to_string().contains("limit"), "{error}");
    }
}

#[test]
fn the_deepest_value_goes_through_every_step_on_an_ordinary_stack() {
    let projection = Projection::new(&"/*".repeat(MAX_DEPTH), &["/**"], true).unwrap();
    let form = |leaf| {
        let json = format!(
            "{}{leaf}{}",
            r#"{"a":"#.repeat(MAX_DEPTH),
            "}".repeat(MAX_DEPTH)
        );
        projection.canonicalize_json(json.as_bytes(), None).unwrap()
    };
    assert!(explain(&form(1), &form(2)).unwrap()[0].ends_with("expected 1, found 2"));
}

#[test]
fn only_the_part_is_compared() {
    let result = r#"{"data": [{"id": 1, "at": 5}, {"id": 2, "at": 6}], "a/b": 3}"#;
    for (part, kept) in [
        ("/", result),
        ("/a~1b", r#"{"a/b": 3}"#),
        ("/data/*/id", r#"{"data": [{"id": 1}, {"id": 2}]}"#),
        ("/data/1/at", r#"{"data": [{"at": 6}]}"#),
    ] {
        assert_eq!(compared(part, &[], result), Ok(read(kept)), "{part}");
    }
}

#[test]
fn a_part_that_is_absent_never_makes_results_equal() {
    let error = compared("/dat", &[], r#"{"data": 1}"#).unwrap_err();
    assert_eq!(
        error.0,
        r#"the result has no /dat to compare: / is {"data": 1}"#
    );
    assert!(compared("/*/id", &[], r#"[{"id": 1}, {}]"#).is_err());
    assert!(compared("/2", &[], "[0, 1]").is_err());
}

#[test]
fn only_the_named_lists_are_unordered() {
    let alike = |unordered: &str, other| {
        compared("", &[unordered], "[[1, 2], [3]]") == compared("", &[unordered], other)
    };
    assert!(alike("/", "[[3], [1, 2]]"));
    assert!(!alike("/", "[[2, 1], [3]]"));
    assert!(alike("/*", "[[2, 1], [3]]"));
    assert!(!alike("/*", "[[3], [1, 2]]"));
    assert!(!alike("/1", "[[2, 1], [3]]"));
    assert!(alike("/**", "[[3], [2, 1]]"));
    assert!(!alike("/**", "[[3], [3], [2, 1]]"));
}

#[test]
fn a_mistyped_pointer_is_explained() {
    for (part, unordered, cause) in [
        ("data", "/", "must start with `/`"),
        ("/a~b", "/", "`~0`"),
        ("/", "/**/a", "can only come last"),
        ("/data", "/rows", "outside the compared part"),
    ] {
        let error = Projection::new(part, &[unordered], false).unwrap_err();
        assert!(error.0.contains(cause), "{error}");
    }
}

#[test]
fn normalising_reaches_keys_and_can_make_them_collide() {
    let nfc = |json| {
        Projection::new("", &[""; 0], true)
            .unwrap()
            .apply(read(json))
    };
    assert_eq!(
        nfc(r#"{"e\u0301": ["e\u0301"]}"#),
        Ok(read(r#"{"é": ["é"]}"#))
    );
    assert!(
        nfc(r#"{"e\u0301": 1, "é": 2}"#)
            .unwrap_err()
            .0
            .contains("repeated")
    );
}

#[test]
fn the_status_of_an_http_answer_is_part_of_the_result() {
    let form = |body: &str, status| {
        Projection::default()
            .canonicalize_json(body.as_bytes(), Some(status))
            .unwrap()
    };
    assert_eq!(
        explain(&form("[]", 201), &form("[]", 200)).unwrap(),
        ["/status: expected 201, found 200"]
    );
    assert_eq!(
        read_xml(&form("", 204)),
        Some(read(r#"{"status": 204, "body": null}"#))
    );
}

#[test]
fn differences_are_given_by_path() {
    check_differences(
        &[],
        r#"{"data": [1, 2, {"name": "Ada", "age": 36}], "a/b": "é"}"#,
        r#"{"data": [1, 2, {"name": "Eve", "city": null}], "a/b": "e\u0301"}"#,
        &[
            "/a~1b: expected \"é\", found \"e\u{301}\": the same text in another Unicode form",
            "/data/2/age: missing; expected 36",
            r#"/data/2/name: expected "Ada", found "Eve""#,
            "/data/2/city: not expected; found null",
        ],
    );
}

#[test]
fn rows_are_missing_extra_or_out_of_order() {
    check_differences(
        &[],
        "[1, 2, 3, 4]",
        "[2, 3, 4]",
        &["/: expected 4 rows, found 3", "/0: missing row 1"],
    );
    check_differences(
        &[],
        "[1, 2, 3]",
        "[1, 3, 2]",
        &[
            "/: the same rows in another order",
            "/1: expected 2, found 3",
        ],
    );
    check_differences(
        &["/"],
        "[1, 1, 2]",
        "[2, 1, 2]",
        &["/: missing row 1", "/: extra row 2"],
    );
}

#[test]
fn an_explanation_is_bounded_and_safe_to_print() {
    let long = "x".repeat(10_000);
    let rows =
        |end: &str| to_value(&json!({"\u{1b}[2J": vec![format!("{long}{end}"); 100]})).unwrap();
    let lines = differences(&rows("a"), &rows("b"));
    assert_eq!(lines.last().unwrap(), "and 70 more differences");
    assert!(lines[0].ends_with("xb\""), "{}", lines[0]);
    assert!(
        lines
            .iter()
            .all(|line| line.len() < 500 && !line.contains('\u{1b}'))
    );
}

#[test]
fn only_the_exact_canonical_form_is_read_back() {
    let xml = read(r#"{"a": 1, "b": 2}"#).to_xml().unwrap();
    for (from, to) in [
        ("\n", "\r\n"),
        (">1<", ">1.0<"),
        ("\"a\"", "\"c\""),
        ("\"1\"", "\"2\""),
    ] {
        assert_eq!(read_xml(xml.replace(from, to).as_bytes()), None, "{to}");
    }
}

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

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn reading_json_and_serializing_agree(document in documents()) {
        prop_assert_eq!(Ok(read(&format!("{document:#}"))), to_value(&document));
    }

    #[test]
    fn the_canonical_form_is_xml_with_an_element_a_line_and_loses_nothing(
        document in documents(),
        unordered in prop::sample::subsequence(&["/", "/*", "/*/**"], 0..2),
    ) {
        let value = compared("", &unordered, &document.to_string()).unwrap();
        let xml = value.to_xml().unwrap();
        let tree = roxmltree::Document::parse(&xml).unwrap();
        let openings = xml.lines().filter(|line| !line.trim_start().starts_with("</"));
        prop_assert_eq!(tree.descendants().filter(|node| node.is_element()).count(), openings.count());
        prop_assert_eq!(read_xml(xml.as_bytes()), Some(value));
    }

    #[test]
    fn lists_have_differences_exactly_if_they_differ(
        a in prop::collection::vec(0..3, 0..4),
        b in prop::collection::vec(0..3, 0..4),
    ) {
        let lines = differences(&to_value(&a).unwrap(), &to_value(&b).unwrap());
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
