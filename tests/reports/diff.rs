//! `cxtm diff`. The wording of explanations is tested beside the code.

use std::fs::File;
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
        .exits_saying(2, "only one input");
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
fn every_form_that_canon_writes_is_read() {
    let solutions = |rows: &str| format!("?x\n{rows}\n");
    let answer = |it: bool| format!(r#"{{"head": {{}}, "boolean": {it}}}"#);
    for (extension, right, wrong, options) in [
        ("ctm", CTM, "puccini .", ""),
        ("json", r#"{"a": 1}"#, r#"{"a": 2}"#, ""),
        (
            "json",
            "[0, [2, 1]]",
            "[0, [2]]",
            "--part /1 --unordered /1",
        ),
        ("json", "[2, 1]", "[2]", "--http-status 201 --unordered /"),
        ("ttl", "<#s> <p> [] .", "<#s> <q> [] .", ""),
        ("tsv", &solutions("2\n1"), &solutions("1\n2"), "--ordered"),
        ("srj", &answer(true), &answer(false), ""),
    ] {
        let folder = sample();
        let source = format!("a.{extension}");
        for (name, text) in [("wrong.cxtm", wrong), ("right.cxtm", right)] {
            folder.write(&source, text);
            folder
                .cxtm(&format!("canon {source} {options} -o {name}"))
                .exits(0);
        }
        for (form, status) in [("right.cxtm", 0), ("wrong.cxtm", 1)] {
            for arguments in [
                format!("right.cxtm {form}"),
                format!("{source} {form} {options}"),
                format!("{form} {source} {options}"),
                format!("- {source} {options}"),
            ] {
                let piped = File::open(folder.path(form)).unwrap();
                let mut command = folder.command(&format!("diff {arguments}"));
                folder.run(command.stdin(piped)).exits(status);
            }
        }
    }
}

#[test]
fn a_request_baseline_keeps_its_own_status() {
    let folder = sample();
    folder.write("a.json", "1");
    folder
        .cxtm("canon a.json --http-status 201 -o a.cxtm")
        .exits(0);
    folder
        .cxtm("diff a.cxtm a.json --http-status 200")
        .exits_saying(1, "/status: expected 201, found 200");
}

#[test]
fn a_damaged_form_is_rejected_with_its_line_even_beside_its_copy() {
    let folder = sample();
    for (source, text, from, place) in [
        ("a.json", "[1, true]", "true", "bad.cxtm:4:"),
        (
            "a.nt",
            "<a:a> <a:a> <a:a> .\n<a:b> <a:a> <a:a> .",
            "<iri>a:b",
            "bad.cxtm:3:",
        ),
    ] {
        let form = folder
            .write(source, text)
            .cxtm(&format!("canon {source}"))
            .output();
        folder.write("bad.cxtm", form.replace(from, "oops"));
        for other in [source, "bad.cxtm"] {
            folder
                .cxtm(&format!("diff {other} bad.cxtm"))
                .exits_saying(65, place);
        }
    }
    folder
        .cxtm("diff a.json a.nt")
        .exits_saying(2, "cannot be compared");
}
