//! What is said about two results that differ.

use serde_json::json;

use super::*;

#[track_caller]
fn check_differences(unordered: &[&str], expected: &str, found: &str, lines: &[&str]) {
    let form = |json| form(&format!("unordered = {unordered:?}"), json, None, None);
    assert_eq!(explain(&form(expected), &form(found)).unwrap(), lines);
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
        |end: &str| read(&json!({"\u{1b}[2J": vec![format!("{long}{end}"); 100]}).to_string());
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
