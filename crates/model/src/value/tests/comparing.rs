//! Which results count as the same under the options of a suite.

use serde_json::json;

use super::*;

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
fn some_lists_keep_their_order_among_bags() {
    for bags in ["unordered", "sets"] {
        let options = format!("{bags} = ['/**']\nkeep-order = ['/**/steps', '/**/raw/**']");
        let expected = r#"[0, {"steps": [[1, 2], 3, 3], "raw": {"a": [[4, 5]]}}]"#;
        for (right, other, is_equal) in [
            ("[1, 2]", "[2, 1]", true),
            ("[1, 2], 3", "3, [1, 2]", false),
            ("3, 3", "3", false),
            ("4, 5", "5, 4", false),
        ] {
            let found = expected.replace(right, other);
            assert_eq!(matches(&options, expected, &found), is_equal, "{found}");
        }
    }
}

#[test]
fn only_the_chosen_strings_may_be_in_any_case() {
    let options = "unordered = ['/']\nany-case = ['/**/language']";
    let expected = r#"[{"language": "de", "text": "a"}, {"language": "en-GB"}]"#;
    assert!(matches(
        options,
        expected,
        &expected.replace("en-GB", "EN-gb")
    ));
    assert!(!matches(
        options,
        expected,
        &expected.replace("\"a\"", "\"A\"")
    ));
    assert!(!matches(
        options,
        expected,
        &expected.replace("language", "Language")
    ));
}

#[test]
fn numbers_may_be_compared_as_floats() {
    for (expected, found, is_equal) in [
        ("0.1", "0.10000000000000001", true),
        (
            "[{\"a\": 9007199254740993}]",
            "[{\"a\": 9007199254740992}]",
            true,
        ),
        ("1e-400", "-0", true),
        ("0.3", "0.30000000000000004", false),
        ("1e400", "1e401", false),
        ("0.1", "\"0.1\"", false),
    ] {
        assert_eq!(
            matches("numbers = 'float64'", expected, found),
            is_equal,
            "{found}"
        );
        assert!(!matches("", expected, found), "{found}");
    }
}
