//! `cxtm validate`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use super::Status;
use super::input::{self, InputOptions};
use base::text;
use topic_maps::tmcl::{self, Finding, Validation, Verdict};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The map, with or without its schema; `-` is standard input
    file: PathBuf,
    /// A schema to merge into the map first, in any syntax; may be repeated
    #[arg(long, value_name = "FILE")]
    schema: Vec<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputOptions,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let paths: Vec<&Path> = std::iter::once(&args.file)
        .chain(&args.schema)
        .map(PathBuf::as_path)
        .collect();
    let parsed = args.input.read_all(&paths)?;
    let validation = tmcl::validate_as(&parsed.map, &parsed.base, args.input.lenient)?;
    let mut out = BufWriter::new(io::stdout().lock());
    if args.json {
        write_json(&mut out, &validation)?;
    } else {
        write_text(&mut out, &input::name(&args.file), &validation)?;
    }
    out.flush()?;
    Ok(match validation.verdict() {
        Verdict::Valid => Status::Success,
        Verdict::Invalid => Status::Failure,
        Verdict::BadSchema => Status::BadSchema,
    })
}

fn write_text(out: &mut impl Write, name: &str, validation: &Validation<'_>) -> io::Result<()> {
    let is_bad = validation.verdict() == Verdict::BadSchema;
    let noun = if is_bad { "fault" } else { "violation" };
    for finding in validation.findings() {
        writeln!(
            out,
            "{noun}[{}]: {}",
            finding.rule().as_str(),
            text::one_line(&finding.to_string())
        )?;
        if let Some(constraint) = finding.constraint_label() {
            writeln!(out, "  constraint: {}", text::one_line(&constraint))?;
        }
    }
    // A warning may be the cause of all the findings, so it must not scroll away.
    out.flush()?;
    for warning in validation.warnings() {
        super::warn(&text::one_line(warning));
    }
    let (name, count) = (
        text::one_line(name),
        text::counted(validation.findings().len(), noun),
    );
    match validation.verdict() {
        Verdict::Valid => writeln!(out, "{name} is valid"),
        Verdict::Invalid => writeln!(out, "{name} is invalid: {count}"),
        Verdict::BadSchema => writeln!(out, "the schema is bad: {count}; the data was not checked"),
    }
}

#[derive(Serialize)]
struct JsonResult<'a> {
    format: &'static str,
    version: u32,
    verdict: &'static str,
    #[serde(serialize_with = "json_findings")]
    findings: &'a [Finding<'a>],
    warnings: &'a [String],
}

#[derive(Serialize)]
struct JsonFinding {
    rule: &'static str,
    clause: &'static str,
    constraint: Option<String>,
    topic: Option<String>,
    statement: Option<String>,
    message: String,
}

fn write_json(out: &mut impl Write, validation: &Validation<'_>) -> io::Result<()> {
    let result = JsonResult {
        format: "cxtm-validation",
        version: 1,
        verdict: validation.verdict().as_str(),
        findings: validation.findings(),
        warnings: validation.warnings(),
    };
    serde_json::to_writer_pretty(&mut *out, &result)?;
    writeln!(out)
}

/// One at a time, since there may be millions.
fn json_findings<S: Serializer>(
    findings: &[Finding<'_>],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(findings.iter().map(|finding| JsonFinding {
        rule: finding.rule().as_str(),
        clause: finding.rule().clause(),
        constraint: finding.constraint_label(),
        topic: finding.topic_label(),
        statement: finding.statement_label(),
        message: finding.to_string(),
    }))
}
