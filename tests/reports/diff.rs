//! `cxtm diff`. The wording of explanations is tested beside the code.

use std::io::Write;

use super::sample;

const CTM: &str = "puccini - \"Puccini\" @short .\n";
const LTM: &str = "[puccini = \"Puccini\" / short]\n";

#[test]
fn maps_in_other_syntaxes_and_folders_are_the_same() {
    let folder = sample();
    folder.write("one/a.ctm", CTM);
    folder.write("two/deeper/b.ltm", LTM);
    folder
        .cxtm("diff one/a.ctm two/deeper/b.ltm")
        .exits_saying(0, "are the same map");
    folder.write("b.txt", LTM);
    folder
        .cxtm("diff one/a.ctm b.txt")
        .exits_saying(2, "cannot tell the syntax of b.txt");
    folder
        .cxtm("diff one/a.ctm b.txt --syntax ctm,ltm")
        .exits_saying(0, "are the same map");
}

#[test]
fn differences_are_explained_or_shown_as_bytes() {
    let folder = sample();
    folder.write("a.ctm", CTM);
    folder.write("b.ctm", "puccini - \"Giacomo\" @short .");
    insta::assert_snapshot!(folder.cxtm("diff a.ctm b.ctm").exits(1).stdout, @r#"
    topic #puccini lacks the name "Puccini" in scope #short
    topic #puccini has an extra name "Giacomo" in scope #short
    b.ctm has 2 differences from a.ctm
    "#);
    folder
        .cxtm("diff a.ctm b.ctm --limit 1")
        .exits_saying(1, "… and 1 more difference\n");
    folder
        .cxtm("diff a.ctm b.ctm --bytes")
        .exits_saying(1, "-<value>Puccini</value>\n+<value>Giacomo</value>\n");
}

#[test]
fn cxtm_is_taken_as_it_is_written() {
    let folder = sample();
    folder.write("a.ctm", CTM);
    let canonical = folder.cxtm("canon a.ctm").output();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(canonical.as_bytes()).unwrap();
    folder.write("b.cxtm.gz", packed.finish().unwrap());
    folder
        .cxtm("diff a.ctm b.cxtm.gz")
        .exits_saying(0, "are the same map");

    for (saved, sign) in [
        (canonical.replace('\n', "\r\n"), "⟨CR⟩"),
        (format!("\u{FEFF}{canonical}"), "⟨BOM⟩"),
    ] {
        folder.write("b.cxtm", saved);
        folder
            .cxtm("diff a.ctm b.cxtm")
            .exits_saying(1, "same map, but the canonical form is spelled differently")
            .says(sign);
        assert_eq!(folder.cxtm("canon b.cxtm").output(), canonical);
    }
}

#[test]
fn an_input_that_is_no_map_is_never_the_same_map() {
    let folder = sample();
    folder.write("a.ctm", CTM);
    folder.write("bad.ctm", "puccini -");
    folder.write("bad.cxtm", "<topicMap>\n<topics>");
    folder.write("latin.cxtm", b"<topicMap>\n\xE9");
    folder
        .cxtm("diff a.ctm bad.ctm")
        .exits_saying(65, "bad.ctm:1");
    folder
        .cxtm("diff a.ctm bad.cxtm")
        .exits_saying(65, "bad.cxtm:2:1");
    folder
        .cxtm("diff bad.cxtm bad.cxtm")
        .exits_saying(65, "bad.cxtm:2:1");
    folder
        .cxtm("diff a.ctm latin.cxtm")
        .exits_saying(65, "error[encoding]");
    folder
        .cxtm("diff a.ctm absent.ctm")
        .exits_saying(2, "absent.ctm");
    folder
        .cxtm("diff - - --syntax ctm")
        .exits_saying(2, "only one map");
}

#[test]
fn json_files_are_compared_as_values() {
    let folder = sample();
    folder.write("a.json", r#"{"name": "Ada", "tags": [1, 2]}"#);
    folder.write("b.json", r#"{"tags": [2, 1], "name": "Ada"}"#);
    folder.cxtm("diff a.json b.json").exits_saying(1, "/tags");
    folder
        .cxtm("diff a.json b.json --unordered /tags")
        .exits_saying(0, "are the same value");
}

#[test]
fn a_status_is_no_option_of_diff() {
    let folder = sample();
    folder.write("a.json", "1");
    folder
        .cxtm("diff a.json a.json --http-status 200")
        .exits_saying(2, "unexpected argument '--http-status'");
}
