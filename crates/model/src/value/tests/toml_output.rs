//! Outputs that are read back as TOML.

use super::*;

/// The canonical form of an output in a suite with these options, as it is judged.
fn judged(options: &str, format: &'static str, text: &str) -> Result<Vec<u8>> {
    let output = Output::new(text.into(), format);
    let canonical = Values.canonicalize(&output, &toml::from_str(options)?, Some(b""))?;
    Ok(canonical.bytes.into_owned())
}

#[test]
fn every_scalar_is_tagged() {
    for (written, tag, text) in [
        ("'1'", "string", "1"),
        ("0x1_f", "integer", "31"),
        ("+1", "integer", "1"),
        ("1_0.5", "float", "10.5"),
        ("-inf", "float", "-inf"),
        ("true", "bool", "true"),
        ("2001-02-03 04:05:06z", "datetime", "2001-02-03T04:05:06Z"),
        ("2001-02-03t04:05", "datetime-local", "2001-02-03T04:05:00"),
        ("2001-02-03", "date-local", "2001-02-03"),
        ("04:05:06.70", "time-local", "04:05:06.7"),
    ] {
        let json = format!(r#"{{"a": {{"b": [{{"type": "{tag}", "value": "{text}"}}]}}}}"#);
        let found = judged("output = 'toml-1.1'", TOML, &format!("a.b = [{written}]"));
        assert_eq!(found.unwrap(), form("", &json, None, None), "{written}");
    }
}

#[test]
fn version_1_0_lacks_what_came_later() {
    let is_read = |version, text| judged(&format!("output = 'toml-{version}'"), TOML, text).is_ok();
    for newer in [
        r#"a = "\e""#,
        r#""\x41" = 1"#,
        r#"a = """\\\x41""""#,
        "a = 04:05",
        "a = {b = 1, }",
        "a = [{b = [1],\nc = 2}]",
    ] {
        assert!(is_read("1.1", newer) && !is_read("1.0", newer), "{newer}");
    }
    for older in [
        r#"a = "\\x41""#,
        r"a = '\e' # \x",
        "a = {b = [\n1,\n]}\r\n[[c]]\n",
        "",
    ] {
        assert!(is_read("1.0", older), "{older}");
    }
    for broken in ["a = ", "a = 1\na = 1", "a = 9223372036854775808"] {
        assert!(!is_read("1.1", broken), "{broken}");
    }
}

#[test]
fn an_engine_cannot_choose_the_format_of_its_input() {
    let canonical = String::from_utf8(form("", "{}", None, None)).unwrap();
    assert!(judged("output = 'toml-1.0'", JSON, "{}").is_err());
    assert!(judged("output = 'toml-1.0'", CANONICAL, &canonical).is_err());
    assert!(judged("", TOML, "a = 1").is_err());
    // The suite may still keep its expected result as JSON.
    assert_eq!(
        form("output = 'toml-1.0'", "{}", None, None),
        canonical.as_bytes()
    );
}
