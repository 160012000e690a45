//! `cxtm report`.

use std::mem::discriminant;
use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::{Status, input, interrupt};
use base::text::counted;
use base::{Diagnostic, ReadError, Reason};
use runner::assessment::Assessment;
use runner::record::{Record, RunError};
use runner::report::{Destination, Reports, format_names};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Records from `cxtm check --report json=PATH`; `-` is standard input
    #[arg(value_name = "RUN.json", required = true)]
    records: Vec<PathBuf>,
    #[command(flatten)]
    reports: ReportOptions,
    /// Report only this engine (repeatable)
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
}

#[derive(Debug, clap::Args)]
pub(super) struct ReportOptions {
    #[arg(long = "report", value_name = "FORMAT=PATH", value_parser = Destination::parse,
          help = format!("Write a report; repeatable, and `-` is standard output. `markdown+=PATH` appends. Formats: {}", format_names()))]
    destinations: Vec<Destination>,
}

impl ReportOptions {
    pub(super) fn reports(&self) -> Reports {
        Reports(self.destinations.clone())
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let reports = args.reports.reports();
    ensure!(
        !reports.0.is_empty(),
        "say what to write, such as --report html=report.html or --report markdown=-"
    );
    let outputs = reports.outputs()?;
    let records = args.records.iter().map(|path| input::or_stdin(path));
    outputs.protect(records, "one of the records being read")?;
    ensure_one_stdin(&args.records)?;
    let parts = args
        .records
        .iter()
        .map(|path| Ok((Record::name_of(path), load(path)?)));
    let parts: Vec<_> = parts.collect::<anyhow::Result<_>>()?;
    let mut known_errors = Vec::new();
    for (_, part) in &parts {
        known_errors.extend(
            Assessment::of(part)
                .errors()
                .map(|it| (it.suite.clone(), discriminant(&it.problem))),
        );
    }
    let mut record = Record::join(parts)?;
    if !args.only.is_empty() {
        record.keep_engines(&args.only)?;
    }
    let assessment = Assessment::of(&record);
    // Some errors only show once the shards are joined. No `check` has failed for those, so this
    // command has to.
    let is_new = |error: &&RunError| {
        !known_errors.contains(&(error.suite.clone(), discriminant(&error.problem)))
    };
    let new_errors = Vec::from_iter(assessment.errors().filter(is_new));
    // A forgotten shard would otherwise show only in the small print.
    for it in assessment.engines.iter().filter(|it| it.left_out() > 0) {
        let left_out = counted(it.left_out(), "case");
        super::warn(&format!(
            "the records hold no result of {} for {left_out} of its suites",
            it.engine.name
        ));
    }
    if outputs.has_files() {
        // From here Ctrl-C waits, so that it leaves no draft.
        interrupt::watch();
    }
    reports.write(&assessment)?;
    for error in &new_errors {
        super::complain(&anyhow::anyhow!("{error}"));
    }
    Ok(if new_errors.is_empty() {
        Status::Success
    } else {
        Status::Failure
    })
}

pub(super) fn ensure_one_stdin<'a>(
    paths: impl IntoIterator<Item = &'a PathBuf>,
) -> anyhow::Result<()> {
    let from_stdin = paths.into_iter().filter(|path| *path == Path::new("-"));
    ensure!(
        from_stdin.count() < 2,
        "only one record can come from standard input"
    );
    Ok(())
}

/// A record that has a row per engine and case. Its rows count, whatever its totals say.
pub(super) fn load(path: &Path) -> anyhow::Result<Record> {
    let (name, record) = (Record::name_of(path), Record::load(path)?);
    if let Some(flaw) = record.flaws().into_iter().next() {
        let diagnostic =
            Diagnostic::new(&name, flaw).with_help("`cxtm verify` lists all that is wrong with it");
        return Err(ReadError::rejected(Reason::Model, diagnostic).into());
    }
    for misstatement in Assessment::of(&record).misstatements() {
        super::warn(&format!("{name} has been edited: {misstatement}"));
    }
    Ok(record)
}
