//! `list`, `show` and `export`.

use super::toy;
use crate::support::Folder;

fn described() -> Folder {
    let tree = toy();
    let rows = "first.toy,The first.,red round,,\nsecond.toy,The second.,red,,disputed\nthird.toy,Flawed.,,syntax,\n";
    tree.write(
        "suites/toy.csv",
        format!("case,description,tags,reason,status\n{rows}"),
    );
    tree
}

#[test]
fn list_shows_the_cases_and_counts_them_by_tag_and_suite() {
    let tree = described();
    insta::assert_snapshot!(tree.cxtm("list --root .").exits(0).stdout, @r"
    toy/in/first.toy  The first.
    toy/in/second.toy  (disputed) The second.
    toy/invalid/third.toy  Flawed.

    tag    toy
    red      2
    round    1

    suite  cases  valid  invalid  smoke  disputed  title
    toy        3      2        1      0         1  toy
    ");
    assert_eq!(
        tree.cxtm("list --root . --ids --tag round").stdout,
        "toy/in/first.toy\n"
    );
    tree.cxtm("list --root . --counts")
        .says("round")
        .omits("first");
}

#[test]
fn show_gives_a_case_with_what_it_includes() {
    let tree = described();
    tree.write("in/toy/first.toy", b"a.sub\r\n\xe9\x1b")
        .write("in/toy/a.sub", "part\n")
        .write("in/toy/b.sub", "");
    insta::assert_snapshot!(tree.cxtm("show toy/in/first.toy --root .").exits(0).stdout, @r"
    case         toy/in/first.toy
    kind         valid
    description  The first.
    tags         red round

    --- in/toy/first.toy
    a.sub\r
    \xe9\u{1b}

    --- in/toy/a.sub
    part

    --- baseline/toy/first.toy.cxtm
    first
    ");
    assert_eq!(
        tree.command("show first.toy --root . --input")
            .output()
            .unwrap()
            .stdout,
        b"a.sub\r\n\xe9\x1b"
    );
    assert_eq!(
        tree.cxtm("show first.toy --root . --baseline").stdout,
        "first\n"
    );
    tree.cxtm("show third.toy --root . --baseline")
        .exits_saying(2, "without a baseline");
    tree.cxtm("show '*d.toy' --root .")
        .exits_saying(2, "matches 2 cases");
    tree.cxtm("show frist.toy --root .")
        .exits_saying(2, "toy/in/first.toy");
}

#[test]
fn an_export_is_the_same_suite_in_the_public_layout() {
    let tree = described();
    tree.write("in/toy/parts/a.sub", "part")
        .cxtm("export out --root .")
        .exits(0);
    assert_eq!(tree.read("out/toy/baseline/first.toy.cxtm"), "first\n");
    assert!(tree.read("out/toy/manifest.ttl").contains("mf:Manifest"));
    let exported = tree.cxtm("check --root out --engine engine.toml --report json=run.json");
    assert_eq!(
        exported.has_outcomes("passed passed passed").digests(),
        tree.check_engine("").digests()
    );
}

#[test]
fn an_export_replaces_nothing_and_mixes_with_nothing() {
    let tree = described();
    tree.cxtm("export out --root .").exits(0);
    tree.cxtm("export out --root .").exits(0);
    tree.write("out/toy/in/first.toy", "mine")
        .cxtm("export out --root .")
        .exits_saying(2, "is different");
    assert_eq!(tree.read("out/toy/in/first.toy"), "mine");
    tree.write("other/toy/in/old.toy", "")
        .cxtm("export other --root .")
        .exits_saying(2, "old.toy");
}
