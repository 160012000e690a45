//! The kit's own suites.

use runner::record::Outcome;
use suite::CaseKind;

use crate::support::{Folder, checkout, quote};

#[test]
fn they_have_no_lint() {
    Folder::new().cxtm("lint").exits_saying(0, "of 9 suites");
}

#[test]
fn the_reference_engine_passes_every_case_for_the_reason_in_its_row() {
    let run = Folder::new().cxtm("check --verbose --report json=run.json");
    assert_eq!(run.digests().len(), 9);
    for row in run.typed_record().cases {
        assert_eq!(row.outcome, Outcome::Passed, "{row:#?}");
        assert_eq!(
            row.kind == CaseKind::Invalid,
            row.reason.is_some(),
            "{row:#?}"
        );
        assert_eq!(row.check, row.reason, "{row:#?}");
    }
    run.exits(0);
}

#[test]
fn their_digests_are_the_same_embedded_exported_and_checked_out() {
    let tree = Folder::new();
    tree.cxtm("export out").exits(0);
    tree.cxtm("lint --root out").exits(0);
    let skim = |root: &str| tree.cxtm(&format!("check --skip '*' --report json=run.json {root}"));
    let mut embedded = skim("");
    for suite in embedded.record["suites"].as_array_mut().unwrap() {
        suite.as_object_mut().unwrap().remove("edition").unwrap();
    }
    for root in ["out".to_owned(), quote(checkout(""))] {
        let on_disk = skim(&format!("--root {root}"));
        assert_eq!(
            on_disk.record["suites"], embedded.record["suites"],
            "{root}"
        );
        assert!(on_disk.rows() == embedded.rows(), "{root}");
    }
}

#[test]
fn one_changed_byte_or_an_invalid_case_made_valid_fails_and_is_named() {
    let tree = Folder::new();
    tree.cxtm("export . ctm").exits(0);
    let rows = tree.check("").exits(0).typed_record().cases;
    let agreed = |kind| rows.iter().find(|row| row.kind == kind && !row.disputed);
    let valid = &agreed(CaseKind::Valid).unwrap().id;
    let invalid = &agreed(CaseKind::Invalid).unwrap().id;
    let assert_fails_only = |id: &str| {
        let run = tree.check("");
        let rows = run.exits_saying(1, id).typed_record().cases;
        let failures = rows.iter().filter(|row| row.is_problem());
        let failures = Vec::from_iter(failures.map(|row| (row.id.clone(), row.outcome)));
        assert_eq!(failures, [(id.to_owned(), Outcome::Failed)]);
    };

    let path = format!("{}.cxtm", valid.replace("/in/", "/baseline/"));
    let baseline = tree.read(&path);
    tree.write(&path, baseline.replacen("<locator>#", "<locator>#x", 1));
    assert_fails_only(valid);

    tree.write(&path, baseline).write(invalid, tree.read(valid));
    assert_fails_only(invalid);
}
