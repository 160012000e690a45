//! `cxtm diff`. The wording of explanations is tested beside the code.

use std::io::Write;

use crate::support::Sample;

const CTM: &str = "puccini - \"Puccini\" @short .\n";
const LTM: &str = "[puccini = \"Puccini\" / short]\n";

#[test]
fn maps_in_other_syntaxes_and_folders_are_the_same() {
    let sample = Sample::new();
    sample.write("one/a.ctm", CTM);
    sample.write("two/deeper/b.ltm", LTM);
    sample
        .run("diff one/a.ctm two/deeper/b.ltm")
        .expect(0, "are the same map");
    sample.write("b.txt", LTM);
    sample
        .run("diff one/a.ctm b.txt")
        .expect(2, "cannot tell the syntax of b.txt");
    sample
        .run("diff one/a.ctm b.txt --syntax ctm,ltm")
        .expect(0, "are the same map");
}

#[test]
fn differences_are_explained_or_shown_as_bytes() {
    let sample = Sample::new();
    sample.write("a.ctm", CTM);
    sample.write("b.ctm", "puccini - \"Giacomo\" @short .");
    insta::assert_snapshot!(sample.run("diff a.ctm b.ctm").expect(1, "").stdout, @r#"
    topic #puccini lacks the name "Puccini" in scope #short
    topic #puccini has an extra name "Giacomo" in scope #short
    b.ctm has 2 differences from a.ctm
    "#);
    sample
        .run("diff a.ctm b.ctm --limit 1")
        .expect(1, "… and 1 more difference\n");
    sample
        .run("diff a.ctm b.ctm --bytes")
        .expect(1, "-<value>Puccini</value>\n+<value>Giacomo</value>\n");
}

#[test]
fn cxtm_is_taken_as_it_is_written() {
    let sample = Sample::new();
    sample.write("a.ctm", CTM);
    let canonical = sample.run("canon a.ctm").expect(0, "").stdout;
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(canonical.as_bytes()).unwrap();
    sample.write("b.cxtm.gz", packed.finish().unwrap());
    sample
        .run("diff a.ctm b.cxtm.gz")
        .expect(0, "are the same map");

    for (saved, sign) in [
        (canonical.replace('\n', "\r\n"), "⟨CR⟩"),
        (format!("\u{FEFF}{canonical}"), "⟨BOM⟩"),
    ] {
        sample.write("b.cxtm", saved);
        sample
            .run("diff a.ctm b.cxtm")
            .expect(1, "same map, but the canonical form is spelled differently")
            .expect(1, sign);
        assert_eq!(sample.run("canon b.cxtm").expect(0, "").stdout, canonical);
    }
}

#[test]
fn an_input_that_is_no_map_is_never_the_same_map() {
    let sample = Sample::new();
    sample.write("a.ctm", CTM);
    sample.write("bad.ctm", "puccini -");
    sample.write("bad.cxtm", "<topicMap>\n<topics>");
    sample.write("latin.cxtm", b"<topicMap>\n\xE9");
    sample.run("diff a.ctm bad.ctm").expect(65, "bad.ctm:1");
    sample.run("diff a.ctm bad.cxtm").expect(65, "bad.cxtm:2:1");
    sample
        .run("diff bad.cxtm bad.cxtm")
        .expect(65, "bad.cxtm:2:1");
    sample
        .run("diff a.ctm latin.cxtm")
        .expect(65, "error[encoding]");
    sample.run("diff a.ctm absent.ctm").expect(2, "absent.ctm");
    sample
        .run("diff - - --syntax ctm")
        .expect(2, "only one map");
}

#[test]
fn json_files_are_compared_as_values() {
    let sample = Sample::new();
    sample.write("a.json", r#"{"name": "Ada", "tags": [1, 2]}"#);
    sample.write("b.json", r#"{"tags": [2, 1], "name": "Ada"}"#);
    sample.run("diff a.json b.json").expect(1, "/tags");
    sample
        .run("diff a.json b.json --unordered /tags")
        .expect(0, "are the same value");
}

#[test]
fn a_status_is_no_option_of_diff() {
    let sample = Sample::new();
    sample.write("a.json", "1");
    sample
        .run("diff a.json a.json --http-status 200")
        .expect(2, "unexpected argument '--http-status'");
}
