//! How JSON Schema and JSON-LD name another document.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::words;
use base::text::clipped;
use model::outside::regex;

/// A keyword whose value is the address of another document, or cannot be read.
///
/// Each keyword is looked at where it stands, since parsers differ on which of two equal keys counts.
pub(super) fn link(text: &str) -> Option<String> {
    static KEYWORD: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r#"["'](\$(?:ref|dynamicRef|recursiveRef|schema)|@context|@import|expandContext)["']\s*(:)?"#,
        )
    });
    // Under the address that an id gives, some validators fetch even a reference to a fragment.
    static ID: LazyLock<Regex> = LazyLock::new(|| regex(r##""\$?id"\s*:\s*"[^"#][^"]*""##));
    let text: &str = &with_plain_keywords(text);
    for found in KEYWORD.captures_iter(text) {
        let (keyword, rest) = (&found[1], &text[found.get_match().end()..]);
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        let (Some(_), Some(Ok(value))) = (found.get(2), values.next()) else {
            return Some(keyword.to_owned());
        };
        if is_address(keyword, &value) {
            return Some(format!(
                "\"{keyword}\": {}",
                clipped(&value.to_string(), 80)
            ));
        }
    }
    let has_reference = text.contains("$ref") || text.contains("Ref\"");
    has_reference.then(|| words(&ID, text))?
}

/// Decodes the escapes that can spell a keyword: letters, `$` and `@`. Other escapes must stay,
/// since a decoded quotation mark would end a value early and hide an address after it.
fn with_plain_keywords(text: &str) -> Cow<'_, str> {
    static ESCAPE: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\\u00(24|[46][[:xdigit:]]|[57][0-9Aa])"));
    ESCAPE.replace_all(text, |escape: &Captures<'_>| {
        let code = u8::from_str_radix(&escape[1], 16).expect("the digits are hexadecimal");
        char::from(code).to_string()
    })
}

/// A JSON-LD processor that is given a string takes it for the address of the document.
pub(super) fn link_as_document(text: &str) -> Option<String> {
    let start = text.trim_start_matches(|c: char| !c.is_ascii_graphic());
    let is_document = start.is_empty() || start.starts_with(['{', '[']);
    (!is_document).then(|| start.trim_end().to_owned())
}

fn is_address(keyword: &str, value: &Value) -> bool {
    // Validators have the standard's own schemas built in.
    static BUILT_IN: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"^https?://json-schema\.org/(?:draft-0[3467]|draft/(?:2019-09|2020-12))/schema#?$")
    });
    match value {
        Value::String(target) if keyword == "$schema" => !BUILT_IN.is_match(target),
        Value::String(target) if keyword.starts_with('$') => !target.starts_with('#'),
        Value::String(_) => true,
        Value::Array(items) => items.iter().any(|item| is_address(keyword, item)),
        _ => false,
    }
}
