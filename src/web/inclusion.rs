//! Keeps a pasted document from making an engine read anything else.
//!
//! An outside engine cannot be told to leave files alone, and its parser is not ours. So the words
//! are refused wherever they stand, even in a comment.

use regex::Regex;

/// The syntaxes to which a pattern applies, and the pattern.
const INCLUSIONS: &[(&str, &str)] = &[
    ("", r"<!DOCTYPE|<!ENTITY|/2001/XInclude"),
    ("ctm|ltm|tmcl", r"[%#]\s*(?:include|mergemap)"),
    ("xtm|tmcl", r"<(?:[^\s<>]*:)?mergeMap"),
    // XTM 1.0 merges in the document that a reference points to.
    (
        "xtm|tmcl",
        r#"topicRef\s(?:[^<>"']|"[^"]*"|'[^']*')*?href\s*=\s*["'][^#]"#,
    ),
    (
        "^sparql-(?:query|update)$",
        r"\b(?:load|from|using|service)\b|\\u",
    ),
];

/// What in the text might make an engine read another file.
pub(super) fn find<'a>(syntax: &str, text: &'a str) -> Option<&'a str> {
    let regex =
        |pattern: &str| Regex::new(&format!("(?i){pattern}")).expect("the pattern is valid");
    let applicable = INCLUSIONS
        .iter()
        .filter(|(syntaxes, _)| regex(syntaxes).is_match(syntax));
    let found = applicable
        .filter_map(|(_, pattern)| regex(pattern).find(text))
        .next();
    // Another encoding would hide those words.
    let declared = regex(r#"(?:<\?xml[^>]*encoding\s*=|%encoding|\A\W*?@)\s*["']([^"']*)|\x00"#);
    let mut encodings = declared.captures_iter(text);
    let other = encodings.find(|it| {
        it.get(1)
            .is_none_or(|name| !name.as_str().eq_ignore_ascii_case("utf-8"))
    });
    Some(found.or(other.map(|it| it.get_match()))?.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_name_a_file_is_found() {
        for (syntax, text) in [
            ("ctm", "%include <a.ctm>"),
            ("ctm", "%encoding \"utf-7\""),
            ("ctm", "%\0i\0"),
            ("ltm", "#MERGEMAP \"a\""),
            ("ltm", "@\"ibm037\""),
            ("xtm2", "<t:mergeMap href='a'/>"),
            ("xtm1", "<topicRef id='>' xlink:href = 'a.xtm#t'/>"),
            ("rdfxml", "<!DOCTYPE a SYSTEM 'a'>"),
            ("sparql-update", "load <a>"),
        ] {
            assert!(find(syntax, text).is_some(), "{text}");
        }
        for (syntax, text) in [
            ("ctm", "%encoding \"UTF-8\" included - \"from\"."),
            (
                "xtm1",
                "<?xml version='1.0' encoding='utf-8'?><topicRef xlink:href='#t'/>",
            ),
            ("turtle", "# include\n<a> <b> 'load' ."),
        ] {
            assert_eq!(find(syntax, text), None);
        }
    }
}
