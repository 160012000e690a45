//! Earlier editions of the built-in suites, and claims about them.

use serde_json::{Value, json};

use crate::support::Folder;

/// Claims hold these digests. Add lines for a new edition, and never change one.
const DIGESTS: &str = include_str!("../formats/editions.txt");

#[test]
fn no_case_changes_without_a_new_edition() {
    let skim = |option: &str| {
        Folder::new()
            .cxtm(&format!("check --skip '*' --report json=run.json {option}"))
            .record
    };
    let latest = skim("")["suites"][0]["edition"].as_u64().unwrap();
    let mut found = String::new();
    for edition in 1..=latest {
        for suite in skim(&format!("--edition {edition}"))["suites"]
            .as_array()
            .unwrap()
        {
            let [id, digest] = ["id", "digest"].map(|member| suite[member].as_str().unwrap());
            found += &format!("{} {id} {digest}\n", suite["edition"]);
        }
    }
    assert!(
        found == DIGESTS,
        "docs/suites.md says how to make an edition; the digests are now:\n{found}"
    );
}

#[test]
fn a_claim_is_checked_and_repeated_against_its_own_edition() {
    let tree = Folder::new();
    let run = tree.cxtm(
        "check tmxml jtm11 --edition 1 --cmd '\"$CXTM\" canon {}' --report json=run.json"
            .replace("\"$CXTM\"", crate::support::CXTM)
            .as_str(),
    );
    run.exits_saying(1, "failed tmxml/invalid/identifier-after-statement.xml")
        .says("--edition 1 --case");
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
        verify(
            edit,
            &format!("--cmd '{} canon {{}}'", crate::support::CXTM),
        )
        .exits_saying(0, "The claim holds")
        .says("on edition 1 of its suites")
        .says("tmxml, removed: invalid/identifier-after-statement.xml (not passed)")
        .says("tmxml, added: in/identifier-after-statement.xml")
        .omits("otherwise than");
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
