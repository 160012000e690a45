use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

fn form(html: &str) -> Vec<u8> {
    let output = Output::new(html.into(), HTML);
    let canonical = Html.canonicalize(&output, &Comparison::default(), None);
    canonical.unwrap().bytes.into_owned()
}

#[test]
fn spelling_and_layout_make_no_difference() {
    for (one, other) in [
        ("<a href=x title='y'>", "<A TITLE=\"y\"  href=\"x\">"),
        ("a<br />\nb", "a<br>b"),
        ("<input checked>", "<input checked=\"\"/>"),
        ("&quot;&#233;&eacute;&amp;", "\"é&#xE9;&"),
        ("<ul>\n<li> a\n\tb </li>\n</ul>\n", "<ul><li>a b</li></ul>"),
        (
            "\u{FEFF}<pre>a\r\n</pre><!--\r\n-->",
            "<pre>a\n</pre><!--\n-->",
        ),
        ("<pre>a\n\n<p>b</pre>", "<pre>a<p>b</pre>"),
        ("<pre></pre>\n<b>a  b</b>", "<pre></pre><b>a b</b>"),
    ] {
        assert_eq!(form(one), form(other), "{one}");
    }
}

#[test]
fn all_else_does() {
    for (one, other) in [
        ("<b>a</b> <b>b</b>", "<b>a</b><b>b</b>"),
        ("a <br>", "a<br>"),
        ("<p>a\u{A0}b</p>", "<p>a b</p>"),
        ("<p>\u{A0}</p>", "<p></p>"),
        (
            "<pre><code>a  b</code></pre>",
            "<pre><code>a b</code></pre>",
        ),
        ("<pre><pre></pre> </pre>", "<pre><pre></pre></pre>"),
        ("<a title='a  b'>", "<a title='a b'>"),
        ("&lt;b&gt;", "<b>"),
        ("<p>a", "<p>a</p>"),
        ("<script>a<b</script>", "<script>a&lt;b</script>"),
        ("<!-- a  b -->", "<!-- a b -->"),
        ("<!ELEMENT a>", "<!--ELEMENT a-->"),
        ("<![CDATA[a]]>", "<![CDATA[b]]>"),
        ("<?php a ?>", "<?php b ?>"),
        ("<!DOCTYPE a>", "<!DOCTYPE b>"),
        ("a\0", "a"),
    ] {
        assert_ne!(form(one), form(other), "{one}");
    }
}

#[test]
fn what_a_tokenizer_drops_is_kept_as_it_is_written() {
    for (html, kept) in [
        ("<p>a &amp; <div id='x'\n*b*\n", "<div id='x'\n*b*"),
        ("é<?php a", "<?php a"),
        ("é<a b=1 b=2>c", "<a b=1 b=2>"),
        ("é</a b=1>c", "</a b=1>"),
        ("a</>b", "</>"),
        ("é<!-- a", "<!-- a"),
        ("é<!-->b", "<!-->"),
        ("é<!x>b", "<!x>"),
        ("é</3>b", "</3>"),
        ("é<?xml a?>b", "<?xml a?>"),
        ("é<?a b?>c", "<?a b?>"),
        ("é<![CDATA[a]]>b", "<![CDATA[a]]>"),
        ("é<!doctype a>b", "<!doctype a>"),
    ] {
        let mut tokens = tokens::read(html.as_bytes(), "").unwrap();
        tokens.retain(|it| matches!(it, Token::Verbatim(_)));
        assert_eq!(tokens, [Token::Verbatim(kept.to_owned())], "{html}");
    }
}

#[test]
fn bytes_that_are_not_utf_8_have_no_form() {
    let output = Output::new(b"<p>\xE9</p>".to_vec(), HTML);
    assert!(!(&Html as &dyn Model).is_readable(&output));
}

#[test]
fn a_difference_is_named_and_placed() {
    let expected = "<ul><li><img src=a><a href=x>one</a></li></ul><pre>b\n</pre>";
    for (right, wrong, cause, summary) in [
        (
            "href=x",
            "href=y",
            "an attribute has the wrong value",
            r#"in ul > li > a: expected `href="x"`, found `href="y"`"#,
        ),
        (
            " src=a",
            "",
            "missing attribute",
            r#"in ul > li > img: missing `src="a"`"#,
        ),
        (
            "one",
            "<b>two</b>",
            "extra tags",
            "in ul > li > a: expected `one`, found `<b>two</b>`",
        ),
        (
            "<img src=a>",
            "&lt;img>",
            "missing tags",
            r#"in ul > li: expected `<img src="a">`, found `&lt;img&gt;`"#,
        ),
        (
            "b\n",
            "b",
            "text has other white space",
            "in pre: expected `b⟨LF⟩`, found `b`",
        ),
        ("</pre>", "</pre>c", "extra text", "at the top: extra `c`"),
    ] {
        let found = form(&expected.replace(right, wrong));
        let explanation = Html.explain(&form(expected), &found, &[]).unwrap();
        assert_eq!(
            [explanation.cause(), explanation.summary()],
            [cause, summary]
        );
    }
}

#[test]
fn a_long_document_is_explained_from_its_first_difference() {
    let long = "<p>a</p>".repeat(3000);
    let [expected, found] = ["", "<hr>"].map(|it| form(&format!("{long}{it}{long}")));
    let explanation = Html.explain(&expected, &found, &[]).unwrap();
    assert_eq!(explanation.summary(), "at the top: extra `<hr>`");
}

fn soup() -> impl Strategy<Value = String> {
    let pieces = "<|>|</|/|<!|<!--|-->|<?|?|p|pre|br|script|title| a|=|\"|'| |\n|\r|&|amp;|é|\0";
    let piece = select(Vec::from_iter(pieces.split('|')));
    prop::collection::vec(piece, 0..14).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn forms_read_back_and_every_difference_is_explained(one in soup(), other in soup()) {
        let forms = [&one, &other].map(|it| form(it));
        prop_assert!(Html.check_canonical(&forms[0], None).is_ok());
        let explanation = Html.explain(&forms[0], &forms[1], &[]);
        prop_assert_eq!(explanation.is_some(), forms[0] != forms[1]);
    }

    #[test]
    fn a_character_counts_wherever_it_stands(before in soup(), after in soup()) {
        let [one, other] = ['☃', '☂'].map(|c| form(&format!("{before}{c}{after}")));
        prop_assert_ne!(one, other);
    }
}
