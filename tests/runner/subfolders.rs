//! Cases in subfolders, and what else lies among the cases.

use serde_json::{Value, json};

use super::toy;
use crate::support::{EMPTY_MAP, Folder};

fn nested() -> Folder {
    let tree = Folder::with(&[
        ("in/ctm/top.ctm", "%include <parts/one.ctm>"),
        ("in/ctm/parts/one.ctm", "%include <two.ctm>"),
        ("in/ctm/parts/two.ctm", ""),
        ("in/ctm/deep/er/case.ctm", "%include <beside.sub>"),
        ("in/ctm/deep/er/beside.sub", ""),
        ("invalid/ctm/more/a.ctm", "# This is like b.ctm.\n("),
        ("invalid/ctm/more/b.ctm", ")"),
    ]);
    tree.write("baseline/ctm/top.ctm.cxtm", EMPTY_MAP);
    tree.cxtm("bless --root .")
        .exits_saying(0, "1 baseline written");
    tree
}

#[test]
fn files_in_subfolders_are_cases_unless_a_case_includes_them() {
    let tree = nested();
    for engine in ["", "--cmd '{cxtm} canon {}'"] {
        let run = tree.check(engine);
        run.exits(0).has_no_warning();
        let ids = [
            "ctm/in/deep/er/case.ctm",
            "ctm/in/top.ctm",
            "ctm/invalid/more/a.ctm",
            "ctm/invalid/more/b.ctm",
        ];
        assert_eq!(run.column("id"), ids);
    }
    tree.write("suites/ctm.csv", "case,kind\nparts/two.ctm,smoke\n");
    assert_eq!(tree.check("").exits(0).rows().len(), 5);
    let digest = tree.check("").digests().concat();
    tree.cxtm("export out --root .").exits(0);
    assert_eq!(
        tree.cxtm("check --root out --report json=run.json")
            .digests()
            .concat(),
        digest
    );
}

#[test]
fn what_looks_like_a_case_and_is_not_run_makes_every_report_incomplete() {
    for stray in [
        "in/toy/.hidden.toy",
        "invalid/toy/fourth.tyo",
        "in/fifth.toy",
        "Invalid/toy/x.toy",
    ] {
        let tree = toy();
        let run = tree.write(stray, "x").check_engine("");
        assert_eq!(run.exits(0).typed_record().runs[0].not_run.len(), 1);
        for format in [
            "markdown",
            "html",
            "junit",
            "badge",
            "earl",
            "earl-extended",
            "csv",
        ] {
            let report = tree
                .cxtm(&format!("report run.json --report {format}=-"))
                .output();
            let word = match format {
                "earl-extended" | "csv" => "partialRun",
                _ => "incomplete",
            };
            assert!(
                report.contains(word) && !report.contains(">100%"),
                "{stray} {format}"
            );
            assert!(format != "csv" || report.ends_with(",true,,\n"));
        }
        let mut claim: Value = serde_json::from_str(&tree.read("run.json")).unwrap();
        claim["runs"][0]["notRun"] = json!([]);
        tree.write("claim.json", claim.to_string())
            .cxtm("verify claim.json --root .")
            .says("the run is incomplete");
    }
}

#[test]
fn litter_changes_nothing() {
    let tree = toy();
    let digest = tree.check_engine("").digests().concat();
    for litter in [
        "in/toy/Thumbs.db",
        "invalid/toy/sub/desktop.ini",
        "in/toy/._first.toy",
        "baseline/toy/thumbs.db",
        "in/Thumbs.db",
    ] {
        tree.write(litter, "x");
    }
    assert_eq!(
        tree.check_engine("").has_no_warning().digests().concat(),
        digest
    );
}

#[test]
fn a_claim_of_the_first_release_is_checked_against_what_that_release_ran() {
    let tree = Folder::new();
    tree.copy("tests/formats/subfolders-1", "")
        .write("in/ctm/Thumbs.db", "x");
    tree.cxtm("verify record.json --root . --engine engine.toml")
        .exits_saying(
            0,
            "1 case run again, each with the claimed outcome (0 passed,",
        )
        .says("left out the 1 case in subfolders of ctm")
        .says("1 case in which the kit removed duplicate");
}
