//! Reading JSON, and reading the canonical form back.

use base::Reason;
use canon::value::MAX_DEPTH;

use super::*;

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
fn only_the_exact_canonical_form_is_read_back() {
    let xml = read(r#"{"a": 1, "b": 2}"#).to_xml().unwrap();
    let xml = String::from_utf8(xml).unwrap();
    for (from, to) in [
        ("\n", "\r\n"),
        (">1<", ">1.0<"),
        ("\"a\"", "\"c\""),
        ("\"1\"", "\"2\""),
        ("</value>\n", "</value>"),
        ("</value>\n", "</value>\n\n"),
    ] {
        assert_eq!(read_xml(xml.replace(from, to).as_bytes()), None, "{to}");
    }
}
