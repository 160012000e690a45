use canon::value::{MAX_DEPTH, Value, to_value};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::projection::Options;
use super::*;
use base::Reason;

fn read(json: &str) -> Value {
    read_json(json.as_bytes(), "test.json").unwrap()
}

fn projection_of(
    part: &str,
    unordered: &[&str],
    normalize: bool,
) -> Result<Projection, Incomparable> {
    let unordered = unordered.iter().map(|it| it.to_string()).collect();
    Projection::new(Options {
        part: part.to_owned(),
        unordered,
        normalize,
        ..Options::default()
    })
}

/// The canonical form of an engine's JSON under the `[compare]` table `options`.
fn form(options: &str, json: &str, http_status: Option<u16>, expected: Option<&[u8]>) -> Vec<u8> {
    let (model, output): (&dyn Model, _) = match http_status {
        Some(status) => (&HttpAnswers, HttpAnswers::output(status, json.as_bytes())),
        None => (&Values, Output::new(json.into(), JSON)),
    };
    model
        .canonicalize(&output, &toml::from_str(options).unwrap(), expected)
        .unwrap()
        .bytes
        .into_owned()
}

fn matches(options: &str, expected: &str, found: &str) -> bool {
    let expected = form(options, expected, None, None);
    Values
        .check_canonical(&expected, Some(&toml::from_str(options).unwrap()))
        .unwrap();
    form(options, found, None, Some(&expected)) == expected
}

fn compared(part: &str, unordered: &[&str], json: &str) -> Result<Value, Incomparable> {
    projection_of(part, unordered, false)?.apply(read(json))
}

fn explain(expected: &[u8], found: &[u8]) -> Option<Vec<String>> {
    Some(lines(Values.explain(expected, found, &[])?))
}

fn differences(expected: &Value, found: &Value) -> Vec<String> {
    let explanation = explain::differences(expected, found, LISTED).finish();
    explanation.map(lines).unwrap_or_default()
}

fn lines(explanation: Explanation) -> Vec<String> {
    explanation.detail().lines().map(str::to_owned).collect()
}

#[track_caller]
fn check_differences(unordered: &[&str], expected: &str, found: &str, lines: &[&str]) {
    let form = |json| form(&format!("unordered = {unordered:?}"), json, None, None);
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
    let part = "/*".repeat(MAX_DEPTH);
    let options = format!(
        "part = '{part}'\nunordered = ['/**']\nnormalize = true\nignore = ['/**/b']\ntagged = {{ a = 'decimal' }}"
    );
    let form = |leaf| {
        let json = format!(
            "{}{leaf}{}",
            r#"{"a":"#.repeat(MAX_DEPTH),
            "}".repeat(MAX_DEPTH)
        );
        form(&options, &json, None, None)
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
        let error = projection_of(part, &[unordered], false).unwrap_err();
        assert!(error.0.contains(cause), "{error}");
    }
}

#[test]
fn normalising_reaches_keys_and_can_make_them_collide() {
    let nfc = |json| projection_of("", &[], true).unwrap().apply(read(json));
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
    let form = |body, status| form("", body, Some(status), None);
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
            "/a~1b: expected \"⟨U+00E9⟩\", found \"e⟨U+0301⟩\": the same text in another Unicode form",
            "/data/2/age: missing; expected 36",
            r#"/data/2/name: expected "Ada", found "Eve""#,
            "/data/2/city: not expected; found null",
        ],
    );
}

#[test]
fn a_cause_is_titled_by_the_most_telling_kind_of_difference() {
    let tagged = |tag: &str, text: &str| json!({"type": tag, "value": text});
    let many = |last| Vec::from_iter((0..100).map(|it| json!(it + 1000)).chain([last]));
    for (expected, found, cause) in [
        (
            tagged("float", "1.0"),
            tagged("integer", "1"),
            "a float is an integer",
        ),
        (
            json!({"t": "float", "v": "1"}),
            json!({"t": "int", "v": "1"}),
            "a float is an integer",
        ),
        (json!(1.5), json!(1), "a float is an integer"),
        (json!(1.5), json!(7), "wrong number"),
        (json!(100_000_000), json!(100_000_001), "wrong number"),
        (
            json!(9_007_199_254_740_993_u64),
            json!(9_007_199_254_740_992_u64),
            "a number has another precision",
        ),
        (
            tagged("float", "1.5"),
            tagged("float", "2.5"),
            "wrong float",
        ),
        (
            tagged("float", "1"),
            tagged("mine", "1"),
            "a float is a scalar of some other type",
        ),
        (tagged("integer", "1"), json!(1), "a scalar has no tag"),
        (
            tagged("integer", "1"),
            json!({"a": 1}),
            "an integer is a map",
        ),
        (json!(1), json!("1"), "a number is a string"),
        (json!([]), json!(null), "a list is null"),
        (
            json!("a"),
            json!("the map lacks the topic #t"),
            "wrong string",
        ),
        (json!("a"), json!(" a"), "text has other white space"),
        (
            json!({"é": 1}),
            json!({"e\u{301}": 1}),
            "text is in another Unicode form",
        ),
        (
            json!({"A": 1}),
            json!({"a": 1}),
            "a member has the wrong key",
        ),
        (json!({"a": 1, "b": 1}), json!({"a": 2}), "missing member"),
        (json!({"status": 1}), json!({"status": 2}), "wrong number"),
        (
            json!([1, 2]),
            json!([2, 1]),
            "the same rows in another order",
        ),
        (json!([1, 2]), json!([1]), "missing rows"),
        // The telling difference comes after all that are listed.
        (
            json!(many(json!({}))),
            json!(Vec::from_iter(
                (0..100).map(|it| json!(it)).chain([json!({"a": 1})])
            )),
            "extra member",
        ),
    ] {
        let [right, wrong] = [expected, found].map(|it| form("", &it.to_string(), None, None));
        assert_eq!(Values.explain(&right, &wrong, &[]).unwrap().cause(), cause);
    }
    let [right, wrong] = [(201, "[1]"), (200, "[]")].map(|it| form("", it.1, Some(it.0), None));
    let explanation = HttpAnswers.explain(&right, &wrong, &[]).unwrap();
    assert_eq!(explanation.cause(), "wrong HTTP status");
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
    assert_eq!(lines.last().unwrap(), "… and 70 more differences");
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

#[test]
fn tagged_scalars_are_compared_by_value() {
    for (method, same, others) in [
        (
            "float64",
            &["1e3", "1000.0", "+1000", "1000.00000000000000001"][..],
            &["1000.0000000001", "1_000", ""][..],
        ),
        ("float64", &["nan", "-nan", "NaN"], &["inf", "0"]),
        ("float64", &["inf", "+inf", "Infinity"], &["-inf", "1e999"]),
        ("float64", &["0", "-0.0"], &["1e-300"]),
        (
            "decimal",
            &["10", "1e1", "+10.0"],
            &["10.00000000000000000001"],
        ),
        ("any-case", &["true", "True"], &["false"]),
        (
            "instant",
            &[
                "1979-05-27T07:32:00Z",
                "1979-05-27 00:32:00.000-07:00",
                "1979-05-28t00:02:00+16:30",
                "1979-05-27T07:32:00z",
            ],
            &[
                "1979-05-27T07:32:00",
                "1979-05-27T07:32:00-07:00",
                "1979-05-27T07:32:00.001Z",
                "1979-05-27T07:32Z",
            ],
        ),
        (
            "instant",
            &["9999-12-31T23:59:59Z", "9999-12-31T23:59:59+00:00"],
            &["9999-12-31T23:59:59-01:00"],
        ),
        (
            "local-date-time",
            &["2000-02-29T01:02:03.5", "2000-02-29 01:02:03.5000000001"],
            &["2000-02-29T01:02:03.5Z"],
        ),
        (
            "local-time",
            &["23:59:59", "23:59:59.0"],
            &["23:59:60", "235959"],
        ),
        (
            "local-date",
            &["2000-02-29"],
            &["20000229", "2000-02-29T00:00:00"],
        ),
    ] {
        let options = format!("tagged = {{ t = '{method}' }}");
        let tagged = |tag, text| json!({"a": [{"type": tag, "value": text}]}).to_string();
        for text in same.iter().chain(others) {
            let is_match = matches(&options, &tagged("t", same[0]), &tagged("t", text));
            assert_eq!(is_match, same.contains(text), "{method} {text}");
            assert!(!matches(
                &options,
                &tagged("t", same[0]),
                &tagged("u", text)
            ));
        }
    }
    let with_third = |text| json!({"type": "t", "value": text, "more": 1}).to_string();
    assert!(!matches(
        "tagged = { t = 'float64' }",
        &with_third("1"),
        &with_third("1.0")
    ));
}

#[test]
fn sets_ignored_members_and_extra_members_allow_just_what_they_say() {
    let rows = "extra-members = ['/*']\nunordered = ['/']";
    for (options, expected, found, is_match) in [
        ("sets = ['/']", "[1, 2, 1]", "[2, 2, 1]", true),
        ("sets = ['/']", "[1, 2]", "[1, 1]", false),
        (
            "ignore = ['/**/at']",
            r#"{"at": 1, "a": [{"at": 2}]}"#,
            r#"{"a": [{"at": 3}]}"#,
            true,
        ),
        (
            "ignore = ['/at']",
            r#"{"a": {"at": 2}}"#,
            r#"{"a": {"at": 3}}"#,
            false,
        ),
        (
            "extra-members = ['/']",
            r#"{"a": {}}"#,
            r#"{"a": {}, "b": 1}"#,
            true,
        ),
        (
            "extra-members = ['/']",
            r#"{"a": {}}"#,
            r#"{"a": {"b": 1}}"#,
            false,
        ),
        (
            "extra-members = ['/**']",
            r#"{"a": [{}]}"#,
            r#"{"a": [{"b": 1}]}"#,
            true,
        ),
        ("extra-members = ['/**']", r#"{"a": null}"#, "{}", false),
        ("extra-members = ['/*']", "[{}]", "[{}, {}]", false),
        (
            "extra-members = ['/1']\npart = '/1'",
            r#"[0, {"a": 1}]"#,
            r#"[5, {"a": 1, "b": 2}]"#,
            true,
        ),
        // The first row that is found fits both expected ones, and has to give way.
        (
            rows,
            r#"[{"a": 1}, {"a": 1, "b": 2}]"#,
            r#"[{"a": 1, "b": 2}, {"a": 1, "c": 3}]"#,
            true,
        ),
        (
            rows,
            r#"[{"a": 1}, {"a": 2}]"#,
            r#"[{"a": 1, "b": 1}, {"a": 1, "b": 2}]"#,
            false,
        ),
        (
            rows,
            r#"[{"a": 1}]"#,
            r#"[{"a": 1, "b": 1}, {"a": 1, "b": 2}]"#,
            false,
        ),
    ] {
        assert_eq!(
            matches(options, expected, found),
            is_match,
            "{options} {found}"
        );
    }
}

#[test]
fn a_row_is_told_from_its_partner_however_long_it_is() {
    let long = "x".repeat(500);
    let explained = |expected: serde_json::Value, found: serde_json::Value| {
        let [expected, found] =
            [expected, found].map(|rows| form("unordered = ['/']", &rows.to_string(), None, None));
        explain(&expected, &found).unwrap().join("\n")
    };
    let lines = explained(
        json!([{"id": 1}, {"id": 2}]),
        json!([{"id": 1, "age": 3}, {"id": 2, "age": 4}]),
    );
    assert!(
        lines.contains("/*/age: not expected; found 3") && !lines.contains("missing"),
        "{lines}"
    );
    let lines = explained(json!([{"a": long, "z": 1}]), json!([{"a": long, "z": 2}]));
    assert!(lines.contains("/*/z: expected 1, found 2"), "{lines}");
    let lines = explained(
        json!([format!("{long}a"), 1]),
        json!([format!("{long}b"), 2]),
    );
    assert!(lines.contains("xa\"") && lines.contains("xb\""), "{lines}");
    let lines = explained(json!(["a"]), json!(["a\u{200B}\u{E000}"]));
    assert!(lines.contains("a⟨U+200B⟩⟨U+E000⟩"), "{lines}");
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
