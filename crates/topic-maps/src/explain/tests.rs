//! Explanations of small maps with one mistake each.

use canon::Locator;
use model::Model;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::topic_maps;
use crate::TopicMaps;
use crate::syntax::{Reader, Syntax};

fn cxtm(ctm: &str) -> String {
    let base = Locator::for_document("file:///map.ctm").unwrap();
    let map = Reader::new().read(ctm, &base, Syntax::Ctm).unwrap().map;
    String::from_utf8(map.canonicalize(&base).to_bytes()).unwrap()
}

fn explain(baseline: &str, output: &str) -> Vec<String> {
    let explanation = topic_maps(baseline.as_bytes(), output.as_bytes());
    let detail = explanation.map(|it| it.detail()).unwrap_or_default();
    detail.lines().map(str::to_owned).collect()
}

#[track_caller]
fn check(right: &str, wrong: &str, lines: &[&str]) {
    assert_eq!(explain(&cxtm(right), &cxtm(wrong)), lines);
}

/// `text` with `one` and `other` in each other's place.
fn swapped(text: &str, one: &str, other: &str) -> String {
    text.replace(one, "\0")
        .replace(other, one)
        .replace('\0', other)
}

#[test]
fn statements_are_named_by_their_topics_identifiers() {
    check(
        r#"puccini - "Puccini" @short; - "Giacomo" ."#,
        r#"puccini - "Giacomo" . short ."#,
        &[r#"topic #puccini lacks the name "Puccini" in scope #short"#],
    );
    check(
        "t born: 1858 .",
        r#"t born: "1858" ."#,
        &[
            r#"topic #t lacks the occurrence "1858"^^xsd:integer of type #born"#,
            r#"topic #t has an extra occurrence "1858" of type #born"#,
        ],
    );
    check(
        r#"t - "n" ("v" @sort) ."#,
        r#"t - "n" . sort ."#,
        &[r#"the name "n" of #t lacks the variant "v" in scope #sort"#],
    );
    check(
        "t isa opera .",
        "t . opera .",
        &["topic #t lacks the type #opera"],
    );
    check(
        "wrote(who: a, what: b)",
        "wrote(who: b, what: a)",
        &[
            "the map lacks the association #wrote(#who: #a, #what: #b)",
            "the map has an extra association #wrote(#what: #a, #who: #b)",
        ],
    );
}

#[test]
fn reifiers_are_compared() {
    check("~ r", "r .", &["the map lacks the reifier #r"]);
    check(
        r#"t - "n" ~ a . b ."#,
        r#"t - "n" ~ b . a ."#,
        &[r#"the name "n" of #t is reified by #b instead of #a"#],
    );
    check(
        "k(r: p) x .",
        "k(r: p ~ x)",
        &["the role #r: #p of the association #k(#r: #p) has an extra reifier #x"],
    );
}

#[test]
fn a_wrong_identifier_is_one_difference_though_it_renumbers_every_topic() {
    let map = |first: &str, second: &str| {
        format!(
            r#"{first} - "One" . {second} - "Two" . m isa {first}; n: "x" @{second} . k(r: {first}, s: {second})"#
        )
    };
    check(
        &map("a", "b"),
        &map("z", "y"),
        &[
            "topic #a has the item identifier #z instead of #a",
            "topic #b has the item identifier #y instead of #b",
        ],
    );
    check(
        "t = http://example.org/t .",
        "t http://example.org/t .",
        &[
            "topic #t has an extra subject identifier http://example.org/t",
            "topic #t lacks the subject locator http://example.org/t",
        ],
    );
}

#[test]
fn merging_is_explained_once_whatever_follows_from_it() {
    let merged = r#"a ^<#b>; - "n" . k(r: a)"#;
    let apart = r#"a - "n" . b - "n" . k(r: a) k(r: b)"#;
    check(merged, apart, &["topics #a and #b should have merged"]);
    check(apart, merged, &["topics #a and #b should not have merged"]);
}

#[test]
fn what_a_model_would_mend_is_seen() {
    let right = cxtm(r#"t - "a"; - "b" @x, y ."#);
    let order = |what: &str| vec![format!("same map, but the {what}")];
    let names = cxtm(r#"t - "a"; - "b" ."#);
    assert_eq!(
        explain(&names, &swapped(&names, ">a<", ">b<")),
        order(r#"names of #t are in the wrong order: "a" should come before "b""#)
    );
    assert_eq!(
        explain(
            &right,
            &swapped(&right, "Topic topicref=\"2\"", "Topic topicref=\"3\"")
        ),
        order(
            r#"themes of the name "b" in scope #x, #y of #t are in the wrong order: #x should come before #y"#
        )
    );
    assert_eq!(
        explain(&right, &swapped(&right, "#x", "#y")),
        order("topics are in the wrong order: #x should come before #y")
    );
    let roles = cxtm("k(r: p) k(s: p)");
    assert_eq!(
        explain(&roles, &swapped(&roles, "association.1", "association.2")),
        order(
            "roles played of #p are in the wrong order: #r: #p in #k(#r: #p) should come before #s: #p in #k(#s: #p)"
        )
    );
    assert_eq!(
        explain(&names, &names.replace(">b<", ">a<")),
        [
            r#"topic #t lacks the name "b""#,
            r#"topic #t has a duplicate of the name "a""#
        ]
    );
}

#[test]
fn what_the_eye_would_miss_is_spelled_out() {
    let right = cxtm(r#"t - "é" ."#);
    assert_eq!(
        explain(&right, &right.replace('é', "e\u{301}")),
        [
            r#"topic #t lacks the name "⟨U+00E9⟩""#,
            r#"topic #t has an extra name "e⟨U+0301⟩" (not in NFC)"#
        ]
    );
    assert_eq!(
        explain(&right, &right.replace('é', "\u{1b}\n"))[1],
        r#"topic #t has an extra name "⟨U+001B⟩⟨LF⟩""#
    );
}

#[test]
fn the_byte_diff_is_left_to_say_what_is_not_a_matter_of_the_model() {
    let right = cxtm(r#"t - "n" ."#);
    for wrong in [
        right.replace('\n', "\r\n"),
        right.replace("></type>", "/>"),
        right[..50].to_owned(),
        String::new(),
    ] {
        assert!(topic_maps(right.as_bytes(), wrong.as_bytes()).is_none());
    }
}

#[test]
fn many_differences_are_counted_and_few_are_shown() {
    let right = cxtm(&(0..1000).map(|n| format!("t{n} .\n")).collect::<String>());
    let explanation = topic_maps(right.as_bytes(), cxtm("").as_bytes()).unwrap();
    assert_eq!(
        explanation.summary(),
        "the map lacks the topic #t0 (and 999 more differences)"
    );
    assert_eq!(explanation.detail().lines().count(), 31);
}

#[test]
fn a_cause_is_titled_by_the_most_telling_kind_of_difference() {
    let cause = |right: &str, wrong: &str| {
        let explanation = TopicMaps.explain(right.as_bytes(), wrong.as_bytes(), &[]);
        explanation.unwrap().cause()
    };
    let many = String::from_iter((0..100).map(|n| format!("a{n} .\n")));
    for (right, wrong, title) in [
        (
            r#"t - "n" @s ."#,
            r#"t - "n" ."#,
            "a statement has the wrong scope",
        ),
        ("k(r: p) @s", "k(r: p)", "a statement has the wrong scope"),
        (
            r#"t - k: "n" ."#,
            r#"t - "n" . k ."#,
            "a statement has the wrong type",
        ),
        (
            "t o: 1 .",
            r#"t o: "1" ."#,
            "a statement has the wrong datatype",
        ),
        (
            r#"t - "n" ."#,
            r#"t - "x lacks the topic y" ."#,
            "a statement has the wrong value",
        ),
        ("a ^<#b> .", "a . b .", "topics are not merged"),
        ("a . b .", "a ^<#b> .", "topics are wrongly merged"),
        ("t isa k .", "t . k .", "missing association"),
        (r#"t - "n" . u ."#, "t .", "missing topic"),
        ("t .", r#"t - "n" ."#, "extra name"),
        // The telling difference comes after all that are listed.
        (
            &format!("{many} z o: 1 ."),
            "z o: 2 .",
            "a statement has the wrong value",
        ),
    ] {
        assert_eq!(cause(&cxtm(right), &cxtm(wrong)), title, "{wrong}");
    }
    let right = cxtm(r#"t - "é" ."#);
    for (from, to, title) in [
        ("é", "e\u{301}", "text is in another Unicode form"),
        ("\n", "\r\n", "text has other line ends"),
    ] {
        assert_eq!(cause(&right, &right.replace(from, to)), title);
    }
}

/// CTM over so few topics that two maps have much in common.
fn statements() -> impl Strategy<Value = Vec<String>> {
    let statement = (0..9, "[a-d]", "[a-d]", "[a-d]").prop_map(|(form, a, b, c)| match form {
        0 => format!("{a} - \"{b}\" ."),
        1 => format!("{a} - {b}: \"n\" @{c} ."),
        2 => format!("{a} - \"{b}\" (\"v\" @{c}) ."),
        3 => format!("{a} {b}: \"{c}\" ."),
        4 => format!("{a} isa {b} ."),
        5 => format!("k({a}: {b}, r: {c})"),
        6 => format!("{a} http://example.org/{b} ."),
        7 => format!("{a} = http://example.org/{b} ."),
        _ => format!("k({a}: {b}) @{c} ~ r{a}{b}{c}"),
    });
    prop::collection::vec(statement, 0..6)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn different_maps_are_always_explained_and_never_called_the_same(common in statements(), one in statements(), other in statements()) {
        let [right, wrong] = [one, other].map(|own| cxtm(&[&common[..], &own[..own.len().min(2)]].concat().join("\n")));
        let lines = explain(&right, &wrong);
        prop_assert_eq!(lines.is_empty(), right == wrong);
        prop_assert!(!lines.iter().any(|line| line.starts_with("same map")), "{lines:?}");
    }

    #[test]
    fn a_mangled_output_gives_the_same_explanation_every_time(map in statements(), from: prop::sample::Index, to: prop::sample::Index, digit in "[0-9]") {
        let right = cxtm(&map.join("\n"));
        let mut lines: Vec<_> = right.lines().map(str::to_owned).collect();
        let (from, to) = (from.index(lines.len()), to.index(lines.len()));
        lines[from] = lines[from].replace(|c: char| c.is_ascii_digit(), &digit);
        let renumbered = lines.join("\n");
        lines.swap(from, to);
        for wrong in [renumbered, lines.join("\n")] {
            prop_assert_eq!(explain(&right, &wrong), explain(&right, &wrong));
        }
    }
}
