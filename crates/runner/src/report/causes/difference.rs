//! The kind of difference that an explanation describes, told from the models' wording.

use std::sync::LazyLock;

use regex::Regex;

use crate::record::Row;

/// The patterns of lines and their kinds, in which `$1` is what a pattern captures. One fault often
/// leads to others, so the first pattern that any line has decides.
const KINDS: &[(&str, &str)] = &[
    (
        r"\(not in NFC\)|another Unicode form|Unicode normalization form",
        "text is in another Unicode form than NFC",
    ),
    (r"^same map, but ", "the same map in another order"),
    (
        r" has a duplicate of the (?:name|variant|occurrence|association|role|type) ",
        "a duplicate statement is kept",
    ),
    (r"^topics .* should have merged$", "topics are not merged"),
    (
        r"^topics .* should not have merged$| are shared out wrongly",
        "topics are wrongly merged",
    ),
    (
        r" has the (?:item|subject) (?:identifier|locator) .* instead of ",
        "an identifier is wrong",
    ),
    (r" is reified by .* instead of ", "a reifier is wrong"),
    (r" lacks the topic ", "missing topic"),
    // A topic's type is an association too.
    (
        r" lacks (?:the|a second) (?:association|type) ",
        "missing association",
    ),
    (
        r" lacks (?:the|a second) (name|variant|occurrence|role|reifier|(?:item|subject) (?:identifier|locator)) ",
        "missing $1",
    ),
    (
        r" has (?:an extra|a duplicate of the) (topic|name|variant|occurrence|association|role|type|reifier|(?:item|subject) (?:identifier|locator)) ",
        "extra $1",
    ),
    (r"^/status: expected ", "wrong HTTP status"),
    (
        r": the same rows in another order$|^wrong order: ",
        "the same rows in another order",
    ),
    (r"^wrong (subject|predicate|object|graph) in ", "wrong $1"),
    (r"^wrong \?\S* in ", "wrong binding"),
    (r": missing; expected ", "missing member"),
    (r": not expected; found ", "extra member"),
    (r"^missing: |: missing row ", "missing rows"),
    (r"^unexpected: |: extra row ", "extra rows"),
    (r#": expected …?".*, found …?""#, "wrong string"),
    (r": expected -?\d.*, found -?\d", "wrong number"),
    (r"(?:^|: )expected .*, found ", "wrong value"),
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let compile = |(pattern, _): &(&str, &str)| Regex::new(&format!("(?m){pattern}"));
    let patterns: Result<_, _> = KINDS.iter().map(compile).collect();
    patterns.expect("the patterns are valid")
});

/// A statement that one side has and the other lacks, cut into the parts of its equality.
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?m) (lacks the|has an extra) (name|variant|occurrence|association|type) (.*?)(?:\^\^(\S+))?(?: of type (\S+))?(?: in scope (.*))?$"#;
    Regex::new(pattern).expect("the pattern is valid")
});
const PARTS: [&str; 4] = ["value", "datatype", "type", "scope"];

/// `None` if the row holds no explanation, so that its message is all there is to go by.
pub(super) fn kind(row: &Row) -> Option<String> {
    row.digests.output.as_ref()?;
    // A byte diff quotes the output, which may say anything.
    let is_explained = !row.detail.is_empty() && !row.detail.starts_with("--- ");
    let text = if is_explained {
        &row.detail
    } else {
        &row.message
    };
    let mut kinds = PATTERNS
        .iter()
        .zip(KINDS)
        .filter_map(|(pattern, (_, kind))| {
            let mut words = String::new();
            pattern.captures(text)?.expand(kind, &mut words);
            Some(words)
        });
    if PATTERNS[0].is_match(text) {
        return kinds.next();
    }
    changed_part(text).or_else(|| kinds.next())
}

/// Which part is wrong, if a missing statement and an extra one differ in just that.
fn changed_part(text: &str) -> Option<String> {
    let statements: Vec<_> = STATEMENT.captures_iter(text).take(20).collect();
    let (missing, extra): (Vec<_>, Vec<_>) =
        statements.iter().partition(|it| &it[1] == "lacks the");
    let pairs = missing
        .iter()
        .flat_map(|a| extra.iter().map(move |b| (a, b)));
    let changes = pairs.filter(|(a, b)| a[2] == b[2]).filter_map(|(a, b)| {
        let differs = |part: &usize| {
            a.get(3 + part).map(|it| it.as_str()) != b.get(3 + part).map(|it| it.as_str())
        };
        match Vec::from_iter((0..PARTS.len()).filter(differs))[..] {
            [0] if matches!(&a[2], "association" | "type") => None,
            [part] => Some(part),
            _ => None,
        }
    });
    // Any two names of a topic differ in their value, so that explains the least.
    Some(format!(
        "a statement has the wrong {}",
        PARTS[changes.max()?]
    ))
}
