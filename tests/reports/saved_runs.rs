//! `cxtm report`: reading records, joining them, and where reports go.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{MENDED, Sample, record, row, rows};

fn joined(sample: &Sample, arguments: &str) -> Value {
    serde_json::from_str(
        &sample
            .run(&format!("report {arguments} --report json=-"))
            .expect(0, "")
            .stdout,
    )
    .unwrap()
}

#[test]
fn a_saved_run_gives_the_reports_that_the_run_itself_gave() {
    let sample = Sample::new();
    let formats = [
        "json",
        "junit",
        "csv",
        "markdown",
        "html",
        "earl",
        "earl-extended",
        "badge",
    ];
    let options = |stem: &str| {
        formats
            .map(|format| format!("--report {format}={stem}.{format}"))
            .join(" ")
    };
    sample
        .run(&format!(
            "check --root . --engine engine.toml {}",
            options("run")
        ))
        .expect(1, "");
    sample
        .run(&format!("report run.json {}", options("again")))
        .expect(0, "");
    for format in formats {
        assert_eq!(
            sample.read(&format!("run.{format}")),
            sample.read(&format!("again.{format}")),
            "{format}"
        );
    }
}

#[test]
fn shards_join_into_a_whole_run_that_can_be_verified() {
    let sample = Sample::new();
    for shard in 1..=3 {
        sample.check(
            &format!("{shard}.json"),
            &format!("--engine engine.toml --shard {shard}/3"),
        );
    }
    let mut whole = joined(&sample, "3.json 1.json 2.json");
    let results = |record: &mut Value| {
        rows(record)
            .iter()
            .map(|row| json!([row["id"], row["outcome"]]))
            .collect::<Vec<_>>()
    };
    assert_eq!(results(&mut whole), results(&mut record()));
    assert_eq!(whole["totals"], record()["totals"]);
    sample.write("whole.json", whole.to_string());
    let run = sample
        .run("verify whole.json --root . --engine engine.toml")
        .expect(0, "The claim holds");
    assert!(!run.text.contains("left out by"), "{}", run.text);

    let run = sample
        .run("report 1.json 3.json --report badge=-")
        .expect(0, "no result of sample for 5 cases");
    assert!(run.stdout.contains("partial"));
}

#[test]
fn engines_are_laid_side_by_side_even_with_one_name() {
    let sample = Sample::new();
    sample.write("a.json", record().to_string());
    sample.check("b.json", &format!("toy {MENDED}"));
    let run = sample.run("report a.json b.json --report markdown=-");
    run.expect(0, "| Suite | `sample 1.0` | `env` |")
        .expect(0, "| `other` | 1 untested | not run |");
    assert_eq!(joined(&sample, "a.json b.json --only sample"), record());

    sample.replace("engine.toml", "1.0", "2.0");
    sample.check("c.json", "--engine engine.toml");
    sample
        .run("report a.json c.json --report markdown=-")
        .expect(0, "| `sample (a.json) 1.0` | `sample (c.json) 2.0` |");
}

#[test]
fn records_that_do_not_add_up_are_not_joined() {
    let sample = Sample::new();
    sample.write("a.json", record().to_string());
    sample
        .run("report a.json a.json --report csv=-")
        .expect(2, "both hold the result of sample for other/in/plain.toy");
    sample.replace("in/toy/plain.toy", "plain", "changed");
    sample.check("b.json", MENDED);
    sample
        .run("report a.json b.json --report csv=-")
        .expect(2, "different versions of the suite toy");
}

#[test]
fn a_report_that_cannot_be_written_is_found_before_the_run() {
    let sample = Sample::new();
    sample.write("a.json", record().to_string());
    for (reports, words) in [
        ("html=missing/report.html", "cannot write the html report"),
        ("html=in", "it is a folder"),
        ("html=new/", "it names a folder"),
        ("csv=x --report json=./x", "two reports would go to"),
        (
            "csv=- --report json=-",
            "two reports would go to standard output",
        ),
        ("pdf=x", "there is no format `pdf`"),
        ("html", "expected FORMAT=PATH"),
    ] {
        sample
            .run(&format!(
                "check --root . --cmd 'touch was-run' --report {reports}"
            ))
            .expect(2, words);
        sample
            .run(&format!("report a.json --report {reports}"))
            .expect(2, words);
        assert!(!sample.path("was-run").exists() && !sample.path("x").exists());
    }
    sample
        .run("report a.json --report html=a.json")
        .expect(2, "one of the records being read");
    sample.run("report a.json").expect(2, "say what to write");
}

#[test]
fn a_record_is_read_however_it_was_saved() {
    let sample = Sample::new();
    let text = serde_json::to_string_pretty(&record())
        .unwrap()
        .replace('\n', "\r\n");
    let text = format!(
        "\u{FEFF}{}",
        text.replacen('{', "{\"fromALaterKit\": 1,", 1)
    );
    sample.write("utf-8.json", &text);
    sample.write(
        "utf-16.json",
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_eq!(joined(&sample, "utf-8.json"), record());
    assert_eq!(joined(&sample, "utf-16.json"), record());
}

#[test]
fn what_is_not_a_record_is_refused_with_the_cause() {
    let sample = Sample::new();
    let edited = |edit: fn(&mut Value)| {
        let mut record = record();
        edit(&mut record);
        serde_json::to_vec_pretty(&record).unwrap()
    };
    for (content, status, words) in [
        (Vec::new(), 65, "this is not a run record"),
        (b"{}".to_vec(), 65, "its `format` is not"),
        (b"{\n\"\xE9\"}".to_vec(), 65, "the text is not UTF-8"),
        (edited(|_| {})[..2000].to_vec(), 65, "bad.json:"),
        (vec![b'['; 100_000], 65, "this is not a run record"),
        (
            edited(|record| record["version"] = json!(2)),
            2,
            "a record of version 2",
        ),
        (
            edited(|record| record["version"] = json!("1")),
            65,
            "invalid type",
        ),
        (
            edited(|record| row(record, "plain")["outcome"] = json!("fine")),
            65,
            "unknown variant `fine`",
        ),
        (
            edited(|record| row(record, "plain")["engine"] = json!("x")),
            65,
            "the engine x is not described",
        ),
    ] {
        sample.write("bad.json", content);
        sample
            .run("report bad.json --report html=-")
            .expect(status, words);
    }
    sample
        .run("report absent.json --report html=-")
        .expect(2, "absent.json");
}

#[test]
fn the_stored_sample_of_version_1_is_still_read_and_its_digests_still_hold() {
    let sample = Sample::new();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/record-1.json");
    sample.write("stored.json", std::fs::read(stored).unwrap());
    assert_eq!(
        joined(&sample, "stored.json"),
        serde_json::from_str::<Value>(&sample.read("stored.json")).unwrap()
    );
    sample
        .run("verify stored.json --root .")
        .expect(0, "The claim is consistent");
}
