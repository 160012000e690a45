//! The `tmcl` suite keeps its promises. `cxtm check` sees only verdicts; these tests see why.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use cxtm::syntax::{Parsed, Reader, Syntax};
use cxtm::tmcl::Verdict;
use serde::Deserialize;

use super::validate;

#[derive(Deserialize)]
struct Row {
    case: String,
    spec: String,
    reason: String,
}

/// The cases whose `reason` is this one; that of a valid case is empty.
fn cases(reason: &str) -> Vec<(Row, Parsed)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = root.join(if reason.is_empty() {
        "in/tmcl"
    } else {
        "invalid/tmcl"
    });
    let rows = csv::Reader::from_path(root.join("suites/tmcl.csv"))
        .unwrap()
        .into_deserialize::<Row>();
    rows.map(Result::unwrap)
        .filter(|row| row.reason == reason)
        .map(|row| {
            let path = folder.join(&row.case);
            let parsed = Reader::new().read_file(&path, Syntax::from_path(&path).unwrap());
            (row, parsed.unwrap_or_else(|error| panic!("{error}")))
        })
        .collect()
}

#[test]
fn valid_cases_have_no_finding_and_no_idle_constraint() {
    for (row, parsed) in cases("") {
        let validation = validate(&parsed);
        assert_eq!(validation.verdict(), Verdict::Valid, "{}", row.case);
        let is_meant =
            |it: &&String| it.contains("no schema at all") || it.contains("ordinary characters");
        assert_eq!(
            validation.warnings().iter().find(|it| !is_meant(it)),
            None,
            "{}",
            row.case
        );
    }
}

#[test]
fn each_invalid_case_breaks_just_the_rule_in_its_row() {
    let mut messages = String::new();
    for (reason, verdict) in [
        ("violation", Verdict::Invalid),
        ("schema", Verdict::BadSchema),
    ] {
        for (row, parsed) in cases(reason) {
            let validation = validate(&parsed);
            assert_eq!(validation.verdict(), verdict, "{}", row.case);
            let [finding] = validation.findings() else {
                panic!("{} has {} findings", row.case, validation.findings().len());
            };
            assert_eq!(
                row.spec,
                format!("TMCL {}", finding.rule().clause()),
                "{}",
                row.case
            );
            writeln!(messages, "{}\n  {finding}", row.case).unwrap();
            if let Some(constraint) = finding.constraint_label() {
                writeln!(messages, "  {constraint}").unwrap();
            }
        }
    }
    insta::assert_snapshot!("messages", messages);
}

#[test]
fn every_clause_has_a_valid_case_and_a_violation() {
    let declarations = (2..=7).map(|clause| format!("TMCL 6.{clause}"));
    let constraints = (2..=18).map(|clause| format!("TMCL 7.{clause}"));
    let clauses: BTreeSet<_> = declarations.chain(constraints).collect();
    for reason in ["", "violation"] {
        let covered: BTreeSet<_> = cases(reason).into_iter().map(|(row, _)| row.spec).collect();
        assert_eq!(covered, clauses);
    }
}
