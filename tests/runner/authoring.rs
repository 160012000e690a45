//! `bless` and `lint`.

use super::toy;
use crate::support::Folder;

const BLESS: &str = "bless --root . --engine engine.toml";
const BASELINE: &str = "baseline/toy/first.toy.cxtm";

/// A toy input, and so its output, which reads as CXTM.
fn map(name: &str) -> String {
    format!(
        "<topicMap>\n<itemIdentifiers>\n<locator>{name}</locator>\n</itemIdentifiers>\n</topicMap>\n"
    )
}

#[test]
fn bless_shows_and_writes_only_what_is_missing() {
    let tree = toy();
    tree.write("in/toy/new.toy", map("fresh"))
        .write("in/toy/first.toy", map("changed"));
    tree.cxtm(&format!("{BLESS} --dry-run"))
        .exits_saying(0, "would write")
        .says("    <locator>fresh");
    assert!(!tree.path("baseline/toy/new.toy.cxtm").exists());
    tree.cxtm(BLESS)
        .exits_saying(0, "    <locator>fresh")
        .says("1 baseline written");
    assert_eq!(
        (
            &*tree.read("baseline/toy/new.toy.cxtm"),
            &*tree.read(BASELINE)
        ),
        (&*map("fresh"), "first\n")
    );
}

#[test]
fn a_baseline_is_replaced_only_when_its_case_is_named_and_never_in_ci() {
    let tree = toy();
    tree.write("in/toy/first.toy", map("changed"));
    let named = format!("{BLESS} --case toy/in/first.toy");
    tree.cxtm(&format!("{BLESS} --case 'first.*'"))
        .exits_saying(0, "0 baselines written");
    tree.run(tree.command(&named).env("CI", "true"))
        .exits_saying(2, "CI is set");
    assert_eq!(tree.read(BASELINE), "first\n");
    tree.cxtm(&named)
        .exits_saying(0, "-first")
        .says("+<locator>changed");
    assert_eq!(tree.read(BASELINE), map("changed"));
}

#[test]
fn what_the_engine_does_not_accept_is_not_blessed() {
    for script in [
        "echo partial; exit 1",
        "exit 65",
        "exit 69",
        "true",
        "echo rubbish",
    ] {
        let tree = toy();
        tree.write("suites/toy.toml", "extension = 'toy'");
        tree.engine(script)
            .cxtm(&format!("{BLESS} --case first.toy"))
            .exits_saying(1, "cannot bless");
        assert_eq!(tree.read(BASELINE), "first\n");
    }
}

#[test]
fn bless_writes_nothing_outside_the_tree() {
    let (tree, outside) = (toy(), Folder::new());
    std::fs::remove_dir_all(tree.path("baseline")).unwrap();
    std::os::unix::fs::symlink(outside.path(""), tree.path("baseline")).unwrap();
    tree.cxtm(BLESS).exits_saying(2, "inside the suite's tree");
    assert!(!outside.path("toy").exists());
}

#[test]
fn lint_finds_each_kind_of_mistake() {
    let list = |more: &str| {
        format!(
            "case,description,tags,reason,mutates\nfirst.toy,One.,red\nthird.toy,Three.\n{more}"
        )
    };
    let clean = list("second.toy,Two.\n");
    for (file, content, finding) in [
        (
            "suites/toy.csv",
            list("second.toy,Two.\ngone.toy,Gone."),
            "toy.csv:5: gone.toy has no file",
        ),
        ("suites/toy.csv", list(""), "in/toy/second.toy has no row"),
        (
            "suites/toy.csv",
            list("second.toy, "),
            "toy.csv:4: second.toy has an empty description",
        ),
        (
            "suites/toy.csv",
            list("second.toy,Two.,rde"),
            "unknown tag `rde`",
        ),
        (
            "suites/toy.csv",
            list("second.toy,Two.,,syntax"),
            "has a `reason`, but is not invalid",
        ),
        (
            "suites/toy.csv",
            list("second.toy,Two.,,,yes"),
            "has no fixture to reload",
        ),
        (
            "baseline/toy/old.toy.cxtm",
            String::new(),
            "old.toy.cxtm is an orphan",
        ),
        (BASELINE, String::new(), "has an empty baseline"),
        (
            "in/toy/second.toy",
            "first\n".to_owned(),
            "second.toy is a duplicate of in/toy/first.toy",
        ),
        (
            "invalid/toy/fourth.tyo",
            String::new(),
            "fourth.tyo has no row",
        ),
    ] {
        let tree = toy();
        tree.write("suites/tags.txt", "# Colours\nred  like a rose\n")
            .write("suites/toy.csv", &clean);
        tree.cxtm("lint --root .")
            .exits_saying(0, "0 problems in 3 cases");
        tree.write(file, content)
            .cxtm("lint --root .")
            .exits_saying(1, finding)
            .says("1 problem in");
    }
    let tree = toy();
    tree.remove(BASELINE)
        .cxtm("lint --root .")
        .exits_saying(1, "has no baseline")
        .says("toy.csv is missing");
}
