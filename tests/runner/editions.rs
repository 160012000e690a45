//! Earlier editions of the built-in suites, and claims about them.
//!
//! To make an edition, copy each file that will change or be removed to the same path under
//! `editions/N`, where N is the present edition. List the paths of new files in `added.txt` there,
//! and add the new digests to `tests/formats/editions.txt`.

use runner::record::Outcome;
use serde_json::{Value, json};

use crate::support::{CXTM, Folder};

/// Claims hold these digests. Add lines for a new edition, and never change one.
const DIGESTS: &str = include_str!("../formats/editions.txt");

#[test]
fn no_case_changes_without_a_new_edition() {
    let skim = |option: &str| {
        let line = format!("check --skip '*' --report json=run.json {option}");
        Folder::new().cxtm(&line).typed_record().suites
    };
    let mut found = String::new();
    for edition in 1..=skim("")[0].edition.unwrap() {
        for suite in skim(&format!("--edition {edition}")) {
            found += &format!("{} {} {}\n", suite.edition.unwrap(), suite.id, suite.digest);
        }
    }
    assert!(
        found == DIGESTS,
        "the top of this file says how to make an edition; the digests are now:\n{found}"
    );
}

#[test]
fn a_claim_is_checked_and_repeated_against_its_own_edition() {
    let tree = Folder::new();
    let engine = format!("--cmd '{CXTM} canon {{}}'");
    let run = tree.cxtm(&format!(
        "check tmxml jtm11 --edition 1 {engine} --report json=run.json"
    ));
    run.exits_saying(1, "--edition 1 --case");
    let since_removed = run.typed_row("tmxml/invalid/identifier-after-statement.xml");
    assert_eq!(since_removed.outcome, Outcome::Failed);
    let verify = |edit: &dyn Fn(&mut Value), options: &str| {
        let mut claim = run.record.clone();
        claim["suites"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(edit);
        tree.write("claim.json", claim.to_string())
            .cxtm(&format!("verify claim.json {options}"))
    };
    let as_first_release =
        |suite: &mut Value| drop(suite.as_object_mut().unwrap().remove("edition"));
    for edit in [&as_first_release as &dyn Fn(&mut Value), &|_| ()] {
        verify(edit, &engine)
            .exits_saying(0, "The claim holds")
            .says("on edition 1 of its suites")
            .says("tmxml, removed: invalid/identifier-after-statement.xml (not passed)")
            .says("tmxml, added: in/identifier-after-statement.xml")
            .omits("differently from");
    }
    verify(&|_| (), "--edition 2").exits_saying(1, "about edition 1");
    verify(&|suite| suite["edition"] = json!(2), "").exits_saying(1, "about another suite");
    verify(&|suite| suite["edition"] = json!(99), "").exits_saying(2, "needs a later kit");
}

#[test]
fn only_the_built_in_suites_have_editions() {
    Folder::new()
        .cxtm("check --edition 99")
        .fails(2, "no edition 99");
    Folder::new()
        .cxtm("check --edition 1 --root .")
        .fails(2, "--root");
}

#[test]
fn a_known_failure_may_name_a_case_of_another_edition() {
    let tree = Folder::new();
    for (case, status) in [("identifier-after-statement", 0), ("never-was", 1)] {
        tree.write(
            "list.toml",
            format!("[known-failures]\n'tmxml/invalid/{case}.xml' = 'x'\n"),
        );
        tree.cxtm("check tmxml --known-failures list.toml")
            .exits(status);
    }
}
