//! SHACL's validation tests, whose expected report stands in the file that holds the data.

use super::manifests::manifest;
use crate::support::Folder;

const PREFIXES: &str = "PREFIX sh: <http://www.w3.org/ns/shacl#>
    PREFIX sht: <http://www.w3.org/ns/shacl-test#>
    PREFIX ex: <urn:ex:>\n";

const REPORT: &str = "a sh:ValidationReport ; sh:conforms false ;
    sh:result [ a sh:ValidationResult ; sh:focusNode _:f ; sh:resultPath [ sh:inversePath ex:p ] ; sh:resultMessage 'Too few' ] ,
              [ a sh:ValidationResult ; sh:focusNode _:f ; sh:resultPath [ sh:inversePath ex:p ] ; sh:value 1 ]";

fn suite(statements: &str) -> Folder {
    let text = manifest(":t", &format!("{PREFIXES}{statements}"));
    Folder::with(&[("manifest.ttl", &text)])
}

fn entry(file: &str, result: &str) -> String {
    format!(
        ":t a sht:Validate ; rdfs:label 'Fails' ; mf:status sht:approved ;
            mf:action [ sht:dataGraph <{file}> ; sht:shapesGraph <{file}> ] ; mf:result {result} ."
    )
}

#[track_caller]
fn check_report(folder: &Folder, report: &str, outcome: &str) {
    folder
        .write("found.ttl", format!("{PREFIXES}{report}"))
        .check("--cmd 'cat found.ttl' --emits turtle")
        .has_outcomes(outcome);
}

#[test]
fn only_what_the_suite_compares_of_a_report_counts() {
    let inline = suite(&entry("", &format!("[ {REPORT} ]")));
    let in_a_file = suite(&entry("", "<report.ttl>"));
    in_a_file.write("report.ttl", format!("{PREFIXES} [] {REPORT} ; ex:by 1 ."));
    let whole = "ex:report a sh:ValidationReport, ex:Own ; sh:conforms false ; ex:took 3 ; sh:result ex:one, _:two .
        ex:one a sh:ValidationResult ; sh:focusNode _:x ; sh:resultPath _:path ; sh:resultMessage 'Too few', 'Zu wenige' .
        _:two a sh:ValidationResult ; sh:focusNode _:x ; sh:resultPath _:path ; sh:value 1 ;
            sh:detail [ a sh:ValidationResult ; sh:focusNode ex:deep ], [ a sh:ValidationReport ] .
        _:path sh:inversePath ex:p . _:x a sh:ValidationReport . ex:other a ex:Thing .";
    for folder in [&inline, &in_a_file] {
        check_report(folder, whole, "passed");
    }
    for (old, new) in [
        ("sh:conforms false", "sh:conforms true"),
        ("'Too few', ", ""),
        ("ex:one, ", ""),
        ("sh:value 1", "sh:value 01"),
        ("sh:value 1", "sh:value 1 ; sh:resultSeverity sh:Info"),
        (
            "sh:focusNode _:x ; sh:resultPath _:path ; sh:value",
            "sh:focusNode _:y ; sh:resultPath _:path ; sh:value",
        ),
        ("sh:inversePath ex:p", "sh:inversePath ex:q"),
        ("sh:inversePath ex:p", "sh:inversePath _:path"),
        ("sh:ValidationReport, ", ""),
        ("ex:Thing", "sh:ValidationReport"),
    ] {
        check_report(&inline, &whole.replace(old, new), "failed");
    }
}

#[test]
fn the_engine_gets_the_data_and_nothing_of_any_test() {
    let data = "_:f a ex:Thing ; ex:list (01 [ ex:p <relative> ]) . <> ex:imports ex:other .
        ex:shape sh:path _:shared . _:shared sh:inversePath ex:q .";
    let tests = format!(
        ":unlisted mf:result ex:report . ex:report {REPORT} ; sh:result ex:result .
         ex:result sh:resultPath _:shared ; sh:detail [ sh:resultPath (ex:a ex:b) ] . <> a mf:Manifest ."
    );
    let own = suite(&format!("{data} {tests} {}", entry("", "ex:report")));
    let other = suite(&entry("other.ttl", &format!("[ {REPORT} ]")));
    other.write("other.ttl", own.read("manifest.ttl"));
    let without_list = suite(&entry("other.ttl", &format!("[ {REPORT} ]")));
    without_list
        .write("other.ttl", own.read("manifest.ttl"))
        .replace("other.ttl", "<> mf:entries (:t) .", "");
    for (folder, name) in [
        (own, "manifest.ttl"),
        (other, "other.ttl"),
        (without_list, "other.ttl"),
    ] {
        let base = format!("BASE <http://e.example/{name}>");
        folder
            .write("wanted.ttl", format!("{base} {PREFIXES} {data}"))
            .write("engine.sh", r#"ls "${1%/*}" >names; cp "$1" "$2" ."#)
            .check(
                "--published-at http://e.example/ --cmd 'sh engine.sh {input:data} {input:shapes}'",
            );
        assert_eq!(folder.read("names"), "data.ttl\nshapes.ttl\n");
        assert!(folder.read("shapes.ttl").contains("@prefix ex: <urn:ex:>"));
        folder.cxtm("diff wanted.ttl data.ttl").exits(0);
        folder.cxtm("diff wanted.ttl shapes.ttl").exits(0);
        // The texts are the same at each reading, and so is the suite's digest.
        folder
            .cxtm("verify run.json --root . --published-at http://e.example/")
            .exits(0);
    }
}

#[test]
fn a_report_in_the_file_of_an_input_breaks_the_case() {
    suite(&entry("both.ttl", "<both.ttl>"))
        .write("both.ttl", format!("{PREFIXES} [] {REPORT} ."))
        .check("--cmd cat --emits turtle")
        .has_outcomes("cantTell");
    suite(&format!("{} [] {REPORT} .", entry("", "<>")))
        .replace("manifest.ttl", "<> mf:entries", "[] mf:entries")
        .check("--cmd cat --emits turtle")
        .has_outcomes("cantTell");
}

#[test]
fn a_result_that_stands_in_two_graphs_is_one_result() {
    let report = "[ a sh:ValidationReport ; sh:result [ sh:value 1 ], [ sh:value 1 ] ]";
    let folder = suite(&entry("", report));
    for (second, outcome) in [("ex:two", "passed"), ("ex:one", "failed")] {
        let found = format!(
            "{PREFIXES} ex:r a sh:ValidationReport ; sh:result ex:one .
             ex:one sh:value 1 . ex:two sh:value 1 . ex:g {{ ex:r sh:result {second} }}"
        );
        folder
            .write("found.trig", found)
            .check("--cmd 'cat found.trig' --emits trig")
            .has_outcomes(outcome);
    }
}

#[test]
fn the_data_has_the_base_that_the_expected_report_has() {
    let base = "<> mf:assumedTestBase <http://e.example/> .";
    let folder = suite(&format!(
        "{base} {}",
        entry("other.ttl", &format!("[ {REPORT} ]"))
    ));
    folder
        .write("other.ttl", manifest("", "<s> <p> <o> ."))
        .check("--cmd 'cp {} given.ttl'");
    assert!(folder.read("given.ttl").contains("<http://e.example/s>"));
}

#[test]
fn a_failure_is_a_rejection() {
    let folder = suite(&entry("", "sht:Failure"));
    check_report(&folder, &format!("[] {REPORT} ."), "failed");
    let run = folder.check("--cmd 'sh -c \"exit 65\"'");
    assert_eq!(run.column("id"), ["shacl/invalid/t"]);
    assert_eq!(run.column("description"), ["Fails"]);
    run.has_responses("rejected");
}
