//! `cxtm lint`: looks for mistakes in suites.

use std::io::Write;

use super::Status;
use crate::location::Location;
use base::text::{counted, one_line};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The suites [default: all]
    #[arg(value_name = "SUITE")]
    suites: Vec<String>,
    #[command(flatten)]
    root: Location,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let kit = args.root.open()?;
    let suites = kit.suites(&args.suites)?;
    let mut out = anstream::stdout().lock();
    let mut findings = kit.warnings(&suites);
    for suite in &suites {
        findings.extend(kit.lint(suite)?);
    }
    for finding in &findings {
        writeln!(out, "{}", one_line(finding))?;
    }
    for doubt in suites.iter().flat_map(|suite| suite.doubts()) {
        writeln!(anstream::stderr(), "note: {}", one_line(&doubt))?;
    }
    let count = findings.len();
    let cases = suites.iter().map(|suite| suite.cases.len()).sum();
    writeln!(
        out,
        "{} in {} of {}",
        counted(count, "problem"),
        counted(cases, "case"),
        counted(suites.len(), "suite")
    )?;
    Ok(if count == 0 {
        Status::Success
    } else {
        Status::Failure
    })
}
