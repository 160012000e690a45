//! The sentence that says whether an engine conforms, and the terminal's view of a long run.

use serde_json::{Value, json};

use super::{MENDED, record, recount, row, rows, sample};
use crate::support::Folder;

/// The words about the last suite of a record, from its verb on.
fn sentence(record: &Value) -> String {
    let text = sample().render(record, "markdown");
    let line = text
        .lines()
        .rfind(|line| line.starts_with("- `") && line.contains("` **"));
    let (_, words) = line.unwrap().split_once(" **").unwrap();
    let (verb, rest) = words.split_once("**").unwrap();
    format!("{verb}: {}", rest.split_once("`: ").unwrap().1)
}

#[test]
fn an_engine_conforms_only_if_it_passed_every_agreed_case() {
    assert_eq!(
        sentence(&record()),
        "does not conform to: 6 failures, 2 more known or disputed, 1 case without a verdict"
    );

    let mut clean = sample().save_run("run.json", &format!("toy {MENDED}"));
    assert_eq!(
        sentence(&clean),
        "is not shown to conform to: 12 of 13 cases passed, 1 case without a verdict"
    );
    rows(&mut clean)
        .iter_mut()
        .for_each(|row| row["outcome"] = json!("passed"));
    let with = |change: &dyn Fn(&mut Value)| {
        let mut record = clean.clone();
        change(&mut record);
        recount(&mut record);
        sentence(&record)
    };
    assert_eq!(with(&|_| ()), "conforms to: 13 of 13 cases passed");
    assert_eq!(
        with(&|it| row(it, "disputed")["outcome"] = json!("failed")),
        "conforms to: 12 of 13 cases passed, and the rest are disputed"
    );
    let known = |it: &mut Value| {
        row(it, "tosca")["outcome"] = json!("failed");
        row(it, "tosca")["knownFailure"] = json!("later");
    };
    assert_eq!(
        with(&known),
        "does not conform to: 1 known or disputed failure"
    );
    for gap in [
        &(|it: &mut Value| rows(it).truncate(1)) as &dyn Fn(&mut Value),
        &|it| row(it, "tosca")["outcome"] = json!("untested"),
        &|it| row(it, "tosca")["flaky"] = json!(true),
        &|it| it["runs"][0]["errors"] = json!(["the teardown failed"]),
        &|it| it["runs"][0]["notRun"] = json!(["a file"]),
    ] {
        assert!(
            with(gap).starts_with("is not shown to conform to"),
            "{}",
            with(gap)
        );
    }
}

#[test]
fn a_long_run_prints_its_causes_in_two_screens() {
    let folder = Folder::new();
    folder.write(
        "lose.sh",
        r#""$CXTM" canon --base "$2" "$1" >"$$" || exit; sed '/<scope>/,/<\/scope>/d' "$$""#,
    );
    let check = "check xtm2 --tag scope --cmd 'sh lose.sh {} {base}'";
    let run = folder.cxtm(check);
    let text = run.exits(1).text();
    assert!(
        text.lines().count() <= 80 && text.starts_with("Causes in lose.sh"),
        "{text}"
    );
    assert!(
        text.lines()
            .nth(1)
            .unwrap()
            .ends_with("a statement has the wrong scope"),
        "{text}"
    );
    run.says("repeat: ").says("--verbose shows every case");
    assert!(
        folder
            .cxtm(&format!("{check} --verbose"))
            .text()
            .lines()
            .count()
            > 100
    );
}

#[test]
fn a_failure_keeps_the_files_that_it_includes_and_the_options_that_repeat_it() {
    let folder = Folder::with(&[
        ("suites/ctm.csv", "case\na.ctm\n"),
        ("in/ctm/a.ctm", "%include <b.sub>"),
        ("in/ctm/b.sub", "b ."),
    ]);
    folder.cxtm("bless --root .").exits(0);
    let record = folder.save_run("run.json", "--cmd 'false http://me:secret@example.org/'");
    assert_eq!(record["cases"][0]["included"], json!({"b.sub": "b ."}));
    assert_eq!(record["runs"][0]["arguments"], json!(["--root", "."]));
    assert_eq!(
        record["engines"][0]["arguments"],
        json!(["--cmd", "false http://example.org/"])
    );
}
