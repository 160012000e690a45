//! `cxtm report`: reading records, joining them, and where reports go.

use runner::assessment::Assessment;
use serde_json::{Value, json};

use super::{MENDED, record, row, rows, sample};
use crate::support::Folder;

fn joined(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(
        &folder
            .cxtm(&format!("report {arguments} --report json=-"))
            .output(),
    )
    .unwrap()
}

#[test]
fn a_saved_run_gives_the_reports_that_the_run_itself_gave() {
    let folder = sample();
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
    folder
        .cxtm(&format!(
            "check --root . --engine engine.toml {}",
            options("run")
        ))
        .exits(1);
    folder
        .cxtm(&format!("report run.json {}", options("again")))
        .exits(0);
    for format in formats {
        assert_eq!(
            folder.read(&format!("run.{format}")),
            folder.read(&format!("again.{format}")),
            "{format}"
        );
    }
}

#[test]
fn shards_join_into_a_whole_run_that_can_be_verified() {
    let folder = sample();
    for shard in 1..=3 {
        folder.save_run(
            &format!("{shard}.json"),
            &format!("--engine engine.toml --shard {shard}/3"),
        );
    }
    let mut whole = joined(&folder, "3.json 1.json 2.json");
    let results = |record: &mut Value| {
        rows(record)
            .iter()
            .map(|row| json!([row["id"], row["outcome"]]))
            .collect::<Vec<_>>()
    };
    assert_eq!(results(&mut whole), results(&mut record()));
    assert_eq!(whole["totals"], record()["totals"]);
    folder.write("whole.json", whole.to_string());
    folder
        .cxtm("verify whole.json --root . --engine engine.toml")
        .exits_saying(0, "The claim holds")
        .omits("left out by");

    let run = folder.cxtm("report 1.json 3.json --report badge=-");
    run.exits_saying(0, "no result of sample for 5 cases");
    assert!(run.stdout.contains("incomplete"));
    let part = folder.cxtm("report 1.json 3.json --report json=run.json");
    assert_eq!(
        Assessment::of(&part.typed_record()).engines[0].left_out(),
        5
    );
}

#[test]
fn engines_are_laid_side_by_side_even_with_one_name() {
    let folder = sample();
    folder.write("a.json", record().to_string());
    folder.save_run("b.json", &format!("toy {MENDED}"));
    let run = folder.cxtm("report a.json b.json --report markdown=-");
    run.exits_saying(0, "| Suite | `sample 1.0` | `engine.sh` |")
        .exits_saying(0, "| `other` | 1 untested | not run |");
    assert!(!run.stdout.contains("** of "), "{}", run.stdout);
    assert_eq!(joined(&folder, "a.json b.json --only sample"), record());

    folder.replace("engine.toml", "1.0", "2.0");
    folder.save_run("c.json", "--engine engine.toml");
    folder
        .cxtm("report a.json c.json --report markdown=-")
        .exits_saying(0, "| `sample (a.json) 1.0` | `sample (c.json) 2.0` |");
}

#[test]
fn records_that_do_not_add_up_are_not_joined() {
    let folder = sample();
    folder.write("a.json", record().to_string());
    folder
        .cxtm("report a.json a.json --report csv=-")
        .exits_saying(2, "both hold the result of sample for other/in/plain.toy");
    folder.replace("in/toy/plain.toy", "plain", "changed");
    folder.save_run("b.json", MENDED);
    folder
        .cxtm("report a.json b.json --report csv=-")
        .exits_saying(2, "different versions of the suite toy");
}

#[test]
fn a_report_that_cannot_be_written_is_found_before_the_run() {
    let folder = sample();
    folder.write("a.json", record().to_string());
    for (reports, words) in [
        ("html=missing/report.html", "cannot write the html report"),
        ("html=in", "it is a folder"),
        ("html=new/", "it names a folder"),
        ("csv=x --report json=./x", "the csv report goes there too"),
        (
            "csv=- --report json=-",
            "to standard output: the csv report goes there too",
        ),
        ("csv=- --report json=/dev/stdout", "goes there too"),
        ("csv=/dev/fd/2 --report json=/dev/stderr", "goes there too"),
        ("json+=x", "only markdown can be appended"),
        ("pdf=x", "there is no format `pdf`"),
        ("html", "expected FORMAT=PATH"),
    ] {
        folder
            .cxtm(&format!(
                "check --root . --cmd 'touch was-run' --report {reports}"
            ))
            .exits_saying(2, words);
        folder
            .cxtm(&format!("report a.json --report {reports}"))
            .exits_saying(2, words);
        assert!(!folder.path("was-run").exists() && !folder.path("x").exists());
    }
    folder
        .cxtm("report a.json --report html=a.json")
        .exits_saying(2, "one of the records being read");
    folder
        .cxtm("report a.json")
        .exits_saying(2, "say what to write");
}

#[test]
fn a_record_is_read_however_it_was_saved() {
    let folder = sample();
    let text = serde_json::to_string_pretty(&record())
        .unwrap()
        .replace('\n', "\r\n");
    let text = format!(
        "\u{FEFF}{}",
        text.replacen('{', "{\"fromALaterKit\": 1,", 1)
    );
    folder.write("utf-8.json", &text);
    folder.write(
        "utf-16.json",
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_eq!(joined(&folder, "utf-8.json"), record());
    assert_eq!(joined(&folder, "utf-16.json"), record());
}

#[test]
fn what_is_not_a_record_is_refused_with_the_cause() {
    let folder = sample();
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
        folder.write("bad.json", content);
        folder
            .cxtm("report bad.json --report html=-")
            .exits_saying(status, words);
    }
    folder
        .cxtm("report absent.json --report html=-")
        .exits_saying(2, "absent.json");
}
