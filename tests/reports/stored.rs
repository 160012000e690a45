//! Records that users have stored. Never write a sample again: add one for a new revision.

use runner::assessment::{Assessment, Limit, Qualification};
use runner::record::Conformance::{self, Conforms, DoesNotConform, NotShown};
use runner::record::Problem;
use serde_json::Value;

use super::sample;
use super::verdicts::assert_holds_all_of;
use crate::support::{Folder, Run};

/// The suites, the engines and their records. A record's name starts with its revision.
fn stored() -> Folder {
    let folder = Folder::new();
    folder.copy("tests/formats/records", "");
    folder
}

/// Writes a stored record anew, and asserts that nothing is lost and that it has these verdicts.
#[track_caller]
fn open(folder: &Folder, name: &str, verdicts: &[Conformance]) -> Run {
    let run = folder.cxtm(&format!("report {name} --report json=run.json"));
    let record = run.exits(0).typed_record();
    let assessment = Assessment::of(&record);
    assert_eq!(assessment.misstatements(), [""; 0]);
    assert_eq!(
        Vec::from_iter(assessment.verdicts().map(|it| it.verdict)),
        verdicts
    );

    // Advice on an engine moves to that engine, and errors may come in another order.
    let mut old: Value = serde_json::from_str(&folder.read(name)).unwrap();
    let sentences = Vec::from_iter(record.warnings().chain(&record.runs[0].errors));
    for member in ["warnings", "errors"] {
        let stated = old["runs"][0].as_object_mut().unwrap().remove(member);
        let stated: Vec<String> =
            stated.map_or(Vec::new(), |it| serde_json::from_value(it).unwrap());
        for sentence in stated {
            assert!(sentences.contains(&&sentence), "{sentence}");
        }
    }
    assert_holds_all_of(&run.record, &old);
    run
}

#[test]
fn a_record_of_the_first_release() {
    let folder = sample();
    folder.write("old.json", include_str!("../formats/record-1.json"));
    let run = open(
        &folder,
        "old.json",
        &[Conformance::NotTested, DoesNotConform],
    );
    run.is_qualified_by(Qualification::InIdOrder);
    folder.cxtm("verify old.json --root .").exits(0);
}

#[test]
fn errors_of_two_engines_stay_with_their_own() {
    let folder = stored();
    for name in ["0-errors.json", "1-errors.json"] {
        let record = open(&folder, name, &[DoesNotConform, NotShown]).typed_record();
        let assessment = Assessment::of(&record);
        let engines = Vec::from_iter(assessment.errors().map(|it| &it.engine));
        assert_eq!(engines, ["untidy", "untidy", "stale", "stale"], "{name}");
        let last = assessment.errors().last().unwrap();
        assert_eq!(last.problem, Problem::PartlyUnsupported { cases: 1 });
        assert_eq!(record.engines[0].warnings.len(), 1);
        assert_eq!(record.cases[1].exit_status, Some(3));
        for engine in ["untidy", "stale"] {
            let line = format!("verify {name} --root . --engine {engine}.toml");
            folder.cxtm(&line).exits(0);
        }
    }
}

#[test]
fn a_repeated_run_still_conforms() {
    let folder = stored();
    let record = open(&folder, "0-repeat.json", &[Conforms]).typed_record();
    assert!(record.cases.iter().all(|row| row.times_asked == 2));
    folder
        .cxtm("verify 0-repeat.json --root . --engine right.toml")
        .exits(0);
}

#[test]
fn a_run_of_a_sub_manifest_does_not_stand_for_the_whole() {
    let folder = stored();
    let part = "--root w3c --manifest w3c/few/manifest.ttl";
    let (suite, limit) = ("n-triples".to_owned(), Limit::PartUnknown(part.to_owned()));
    open(&folder, "0-sub-manifest.json", &[Conforms])
        .is_qualified_by(Qualification::Limit { suite, limit });
    let verify = |suites| folder.cxtm(&format!("verify 0-sub-manifest.json {suites} --cmd cat"));
    verify(part).exits(0);
    verify("--root w3c").exits(1);
}
