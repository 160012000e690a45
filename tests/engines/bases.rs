//! Neither the base nor the file's name tells an engine the verdict.

use std::collections::BTreeMap;

use crate::rdf::manifests::manifest;
use crate::support::Folder;

/// The base that an engine is given with each input, by the input's text.
fn bases(folder: &Folder, options: &str) -> BTreeMap<String, String> {
    folder.write("engine.sh", r#"echo "$(cat "$1")|$2" >>seen"#);
    folder.check(&format!(
        "{options} --jobs 1 --cmd 'sh engine.sh {{}} {{base}}'"
    ));
    let mut bases = BTreeMap::new();
    for line in folder.read("seen").lines() {
        let (input, base) = line.split_once('|').unwrap();
        bases.insert(input.to_owned(), base.to_owned());
    }
    bases
}

fn w3c_suite(entries: &str) -> Folder {
    let statements = "
        :bad a rdft:TestTurtleNegativeSyntax ; mf:action <negative/bad.ttl> .
        :good a rdft:TestTurtlePositiveSyntax ; mf:action <good.ttl> .
        :plain a rdft:TestTurtleEval ; mf:action <plain.ttl> ; mf:result <plain.nt> .
        :own a rdft:TestTurtleEval ; mf:action <own.ttl> ; mf:result <own.nt> .";
    Folder::with(&[
        ("manifest.ttl", &manifest(entries, statements)),
        ("negative/bad.ttl", "bad"),
        ("good.ttl", "# good"),
        ("plain.ttl", "<s> <a:p> 'x' ."),
        ("plain.nt", "<http://e.example/t/s> <a:p> \"x\" ."),
        ("own.ttl", "<> <a:p> 'x' ."),
        ("own.nt", "<http://e.example/t/own.ttl> <a:p> \"x\" ."),
    ])
}

const PUBLISHED: &str = "--published-at http://e.example/t/";

#[test]
fn only_a_result_that_holds_the_address_gets_it() {
    let folder = w3c_suite(":bad :good :plain :own");
    folder
        .check(PUBLISHED)
        .has_outcomes("passed passed passed passed");
    let bases = bases(&folder, PUBLISHED);
    for input in ["bad", "# good", "<s> <a:p> 'x' ."] {
        assert_eq!(bases[input], "http://e.example/t/input.ttl");
    }
    assert_eq!(bases["<> <a:p> 'x' ."], "http://e.example/t/own.ttl");
}

#[test]
fn a_neutral_base_never_means_invalid() {
    let bases = bases(&w3c_suite(":bad :own"), PUBLISHED);
    assert_eq!(bases["bad"], bases["<> <a:p> 'x' ."]);
}

#[test]
fn a_preset_hides_a_base_made_from_a_path_and_keeps_one_that_is_data() {
    let neutral = "http://e.example/cases/input.txt";
    for (base, expected) in [
        ("http://e.example/{path}", [neutral; 2]),
        ("{text:{path}}", ["urn:one", "urn:two"]),
    ] {
        let preset =
            format!("[cases]\nvalid = 'cases/good/*'\ninvalid = 'cases/bad/*'\nbase = '{base}'");
        let folder = Folder::with(&[
            ("p.toml", &preset),
            ("cases/good/y.txt", "urn:one"),
            ("cases/bad/n.txt", "urn:two"),
        ]);
        let bases = bases(&folder, "--preset p.toml");
        assert_eq!(Vec::from_iter(bases.values()), expected);
    }
}

#[test]
fn a_file_has_a_neutral_name_where_only_verdicts_count() {
    let folder = Folder::with(&[
        ("in/tmcl/good.ctm", "a ."),
        ("invalid/tmcl/bad.ctm", "a"),
        ("suites/tmcl.toml", "model = 'tmcl'\nextension = 'ctm'"),
    ]);
    let bases = bases(&folder, "");
    assert_eq!(bases.len(), 2);
    assert!(
        bases.values().all(|base| base.ends_with("/input.ctm")),
        "{bases:?}"
    );
}
