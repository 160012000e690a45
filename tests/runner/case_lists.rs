//! Case lists as spreadsheets save them, and manifests as people type them.

use serde_json::{Value, json};

use super::toy;
use crate::support::{Folder, checkout, quote};

const CLEAN: &str = "case,kind,description,tags,reason,status\n\
    first.toy,valid,\"Café, \"\"noir\"\"\",a b,,disputed\n\
    third.toy,invalid,Flawed,b,syntax,agreed\n";

fn read(tree: &Folder, list: impl AsRef<[u8]>) -> Value {
    let run = tree
        .write("suites/toy.csv", list)
        .check_engine("--skip '*'");
    json!([run.rows(), run.digests(), run.stderr])
}

#[test]
fn every_way_of_saving_a_list_reads_like_the_clean_one() {
    let tree = toy();
    let clean = read(&tree, CLEAN);
    assert_eq!(clean[0][0]["description"], "Café, \"noir\"");
    let separated = |by: &str| {
        CLEAN
            .replace(',', by)
            .replace(&format!("Café{by}"), "Café,")
    };
    for list in [
        separated(";"),
        separated("\t"),
        format!("sep=;\n{}", separated(";")),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n,,,,,\n"),
        CLEAN.replace('\n', ",,\n"),
        format!("The toy cases,,,,,\n\n{CLEAN}"),
        CLEAN
            .replace("case,kind", " Case ,KIND")
            .replace("valid", "Valid")
            .replace("syntax", "SYNTAX"),
        CLEAN
            .replace("first.toy", "First.toy")
            .replace("a b", "\"A, B\"")
            .replace("disputed", "Disputed "),
        CLEAN.trim_end().to_owned(),
    ] {
        assert_eq!(read(&tree, &list), clean, "{list}");
    }
    let utf16 = format!("\u{feff}{}", separated("\t"));
    assert_eq!(
        read(
            &tree,
            utf16
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>()
        ),
        clean
    );
}

#[test]
fn a_list_that_cannot_be_understood_names_the_line_and_the_cause() {
    let tree = toy();
    for (list, words) in [
        (
            &b"name,kind\nfirst.toy,valid"[..],
            "one column must be called `case`",
        ),
        (b"case,kind\n\nfirst.toy,vaild", "line 3: `kind` is `vaild`"),
        (
            b"case,status\nfirst.toy,maybe",
            "line 2: `status` is `maybe`",
        ),
        (
            b"case,reason\nthird.toy,grammar",
            "line 2: `reason` is `grammar`",
        ),
        (b"case,kind\n,valid", "line 2: the `case` cell is empty"),
        (
            b"case\nfirst.toy\nfirst.toy",
            "line 3: first.toy already has a row",
        ),
        (b"case\n../first.toy", "or a path below"),
        (
            b"case,description\nfirst.toy,a,b",
            "line 2: the row has more cells",
        ),
        (
            b"case,description\nfirst.toy,\"a\nsecond.toy,b",
            "line 2: a quotation mark is never closed",
        ),
        (b"case,tags,Tags\n", "two columns are called `tags`"),
        (
            b"case,description\nfirst.toy,caf\xe9",
            "line 2: the text is not UTF-8",
        ),
    ] {
        tree.write("suites/toy.csv", list)
            .check_engine("")
            .exits_saying(2, "suites/toy.csv")
            .says(words);
    }
}

#[test]
fn a_column_that_is_nearly_ours_is_a_warning_and_others_are_ignored() {
    let tree = toy();
    tree.write(
        "suites/toy.csv",
        "case,staus,owner\nfirst.toy,disputed,me\n",
    );
    tree.check_engine("")
        .exits_saying(0, "is it meant to be `status`?")
        .omits("owner");
}

#[test]
fn a_mistake_in_a_manifest_is_named() {
    let tree = toy();
    for (manifest, words) in [
        ("extention = 'toy'", "unknown field `extention`"),
        ("title = 'Toy'", "`extension` is missing"),
        (
            "extension = 'toy'\nmodel = 'json'",
            "unknown variant `json`",
        ),
        (
            "extension = 'toy'\n[compare]\npart = '/a'",
            "need `model = \"value\"`",
        ),
        (
            "extension = 'toy'\nmodel = 'value'\n[compare]\nunorderd = []",
            "`unorderd`",
        ),
        (
            "extension = 'toy'\nbase-iri = 'tests/'",
            "`base-iri` is not an absolute IRI",
        ),
        ("format = 2\nnew = true", "format 2"),
    ] {
        tree.write("suites/toy.toml", manifest)
            .check_engine("")
            .exits_saying(2, "suites/toy.toml")
            .says(words);
    }
    tree.write(
        "suites/toy.toml",
        "\u{feff}extension = '.TOY'\r\nmodel = 'text'\r\n",
    )
    .check_engine("")
    .exits(0);
}

/// Saved claims hold the digest, so it must never change.
#[test]
fn the_samples_of_format_1_still_open_with_the_same_digest() {
    for sample in ["tests/formats/suite-1", "tests/formats/exported-suite-1"] {
        let (tree, root) = (Folder::new(), quote(checkout(sample)));
        tree.cxtm(&format!("lint --root {root}")).exits(0);
        tree.write(
            "engine.toml",
            "command = '{cxtm} canon {}'\nsetup = 'test -f {fixture}'",
        );
        let run = tree.cxtm(&format!(
            "check --root {root} --engine engine.toml --report json=run.json"
        ));
        run.has_outcomes("passed passed passed").exits(0);
        assert_eq!(
            run.digests(),
            ["sha256:a1d618692a949847d3bba41fc4c16a44baab496b8f68f167ea3d9f908c6adf56"]
        );
    }
}
