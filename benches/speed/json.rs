//! Judging one large JSON output, beside `python3 -m json.tool` on the same file.

use std::fs;

use anyhow::{Result, ensure};

use crate::{Bench, CXTM, row};

/// The default number of topics makes an output of 40 MB.
const BYTES_PER_TOPIC: usize = 400;
const JSON_TOOL: &[&str] = &["python3", "-m", "json.tool", "json/case.in"];
/// The engine only copies its input, so nearly all the time is the kit's.
const CHECK: &[&str] = &[
    CXTM,
    "check",
    "--preset=large.toml",
    "--root=json",
    "--cmd=cat {}",
];
const PRESET: &str = r#"
title = "One large output"
model = "value"

[cases]
valid = "*.in"
expected = "{stem}.json"

[compare]
"#;

/// A document whose member `data` is one long list.
struct Shape {
    title: &'static str,
    /// The row with a number, as the engine spells it and as the suite does.
    row: fn(usize) -> [String; 2],
    /// The `[compare]` table.
    options: &'static str,
    /// Whether the suite has the rows in the reverse order.
    is_reversed: bool,
}

const SHAPES: [Shape; 4] = [
    Shape {
        title: "small objects",
        row: object,
        options: "",
        is_reversed: false,
    },
    Shape {
        title: "numbers",
        row: number,
        options: "",
        is_reversed: false,
    },
    Shape {
        title: "small objects, with `unordered`, `ignore` and `numbers`",
        row: object,
        options: "unordered = ['/**']\nignore = ['/**/active']\nnumbers = 'float64'",
        is_reversed: true,
    },
    Shape {
        title: "small objects, with `unordered` and `extra-members`",
        row: object,
        options: "unordered = ['/data']\nextra-members = ['/data/*']",
        is_reversed: true,
    },
];

pub fn print(bench: &Bench) -> Result<()> {
    println!("| `check` of one JSON output | Seconds | Ratio | Peak MiB |\n|---|---|---|---|");
    fs::create_dir(bench.path("json"))?;
    for shape in SHAPES {
        let (mut output, mut expected) = shape.rows(bench.topics * BYTES_PER_TOPIC);
        if shape.is_reversed {
            expected.reverse();
        }
        let expected = format!(r#"{{"status": "ok", "data": [{}]}}"#, expected.join(", "));
        fs::write(bench.path("json/case.json"), expected)?;
        fs::write(bench.path("large.toml"), [PRESET, shape.options].concat())?;
        measure(bench, &format!("{}, passing", shape.title), &output, 0)?;

        // The row that is lost moves all the others, and one in the middle is wrong.
        let count = output.len();
        output[count / 2] = (shape.row)(count)[0].clone();
        measure(bench, "the same, failing", &output[1..], 1)?;
        let report = fs::read_to_string(bench.path("output"))?;
        ensure!(report.contains("missing row"), "not explained: {report}");
    }
    Ok(())
}

fn measure(bench: &Bench, work: &str, rows: &[String], status: i32) -> Result<()> {
    let output = format!(r#"{{"data":[{}],"status":"ok"}}"#, rows.join(","));
    let work = format!("{:.0} MB, {work}", output.len() as f64 / 1e6);
    fs::write(bench.path("json/case.in"), output)?;
    let (yardstick, cost) = bench.beside(JSON_TOOL, CHECK, status)?;
    let ratio = format!("{:.2} times `json.tool`", cost.seconds / yardstick.seconds);
    row(&work, cost, &ratio);
    Ok(())
}

impl Shape {
    /// The rows of an output of `size` bytes, and those that are expected.
    fn rows(&self, size: usize) -> (Vec<String>, Vec<String>) {
        let (mut output, mut expected, mut written) = (Vec::new(), Vec::new(), 0);
        while written < size {
            let [as_output, as_expected] = (self.row)(output.len());
            written += as_output.len() + 1;
            output.push(as_output);
            expected.push(as_expected);
        }
        (output, expected)
    }
}

fn object(id: usize) -> [String; 2] {
    let (score, active) = (id % 1000, id.is_multiple_of(3));
    let tags = format!(r#"["t{}","u{}"]"#, id % 7, id % 11);
    [
        format!(
            r#"{{"id":{id},"name":"user {id}","tags":{tags},"score":{score}.5,"active":{active}}}"#
        ),
        format!(
            r#"{{"score": {score}.50, "active": {active}, "tags": {tags}, "name": "user {id}", "id": {id}}}"#
        ),
    ]
}

/// Numbers below a million, in no order. Every other one has a fraction.
fn number(index: usize) -> [String; 2] {
    let whole = index as u64 * 618_031 % 999_983;
    match index % 2 {
        0 => [format!("{whole}"), format!("{whole}.0")],
        _ => [format!("{whole}.25"), format!("{whole}.250")],
    }
}
