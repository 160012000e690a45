//! `cxtm doctor`: what is wrong with an adapter's wiring, in plain words.

use std::io::{self, Write};

use anyhow::{Result, ensure};

use super::engine_options::EngineOptions;
use super::{Status, interrupt};
use crate::doctor::{self, Finding, Trial};
use crate::location::Location;
use base::text::{one_line, printable};
use runner::engine::{self, Config, Description, Unavailable};
use runner::run::Redaction;

/// The most lines shown from each end of a log.
const LOG_LINES: usize = 6;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The suites to take cases from [default: all]
    #[arg(value_name = "SUITE")]
    suites: Vec<String>,
    #[command(flatten)]
    root: Location,
    #[command(flatten)]
    engine: EngineOptions,
}

pub(super) fn run(args: Args) -> Result<Status> {
    ensure!(
        args.engine.is_given(),
        "name the adapter to try, with --cmd or --engine; `cxtm init` writes one"
    );
    let kit = args.root.open()?;
    kit.refuse_mistakes()?;
    let suites = kit.suites(&args.suites)?;
    let config = args.engine.config(kit.emits())?;
    let out = &mut anstream::stdout();

    let cancel = interrupt::watch();
    let mut engine = match engine::start(&config, &cancel) {
        Ok(engine) => engine,
        Err(Unavailable(cause)) => {
            ensure!(!cancel.is_requested(), "interrupted");
            write_problem(out, "the engine does not start", &cause)?;
            return Ok(Status::Failure);
        }
    };
    let redaction = engine.redaction();
    let compares_output = suites.iter().any(|suite| !suite.is_verdict_only);
    write_engine(out, engine.description(), compares_output, &redaction)?;
    let trials = doctor::examine(&*engine, &suites, &cancel);
    let stopped = engine.stop();
    ensure!(!cancel.is_requested(), "interrupted");

    let counted: Vec<_> = trials.iter().filter(|trial| trial.counts()).collect();
    write_tallies(out, &counted)?;
    let findings = doctor::diagnose(engine.description(), &counted);
    let mut problems: Vec<_> = findings
        .iter()
        .map(|finding| (&*finding.problem, evidence(finding)))
        .collect();
    if counted.is_empty() {
        let mut syntaxes: Vec<_> = suites.iter().map(|suite| &*suite.manifest.syntax).collect();
        syntaxes.dedup();
        let advice = format!("Their syntaxes are spelled {}.", syntaxes.join(", "));
        problems.push((
            "the engine claims none of the suites that have cases to try",
            advice,
        ));
    }
    if let Err(Unavailable(cause)) = stopped {
        problems.push(("the engine does not stop cleanly", cause));
    }
    for (problem, lines) in &problems {
        write_problem(out, &redaction.text(problem), &redaction.text(lines))?;
    }
    if !problems.is_empty() {
        return Ok(Status::Failure);
    }
    write_all_clear(out, &counted, &redaction.text(&args.check_command(&config)))?;
    Ok(Status::Success)
}

impl Args {
    fn check_command(&self, config: &Config) -> String {
        let mut words = vec!["cxtm".to_owned(), "check".to_owned()];
        words.extend(self.suites.iter().cloned());
        words.extend(self.root.arguments());
        words.extend(config.arguments.iter().cloned());
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }
}

fn write_engine(
    out: &mut impl Write,
    engine: &Description,
    compares_output: bool,
    redaction: &Redaction,
) -> io::Result<()> {
    let identity = &engine.identity;
    let name = identity.reported_name.as_ref().unwrap_or(&identity.name);
    let release = format!("{name} {}", identity.version.as_deref().unwrap_or_default());
    let transport = engine.transport.name();
    let output = match compares_output {
        true => format!("emits {}", engine.emits),
        false => "its output is not compared".to_owned(),
    };
    writeln!(
        out,
        "{}: transport {transport}, {output}",
        one_line(&redaction.text(release.trim_end()))
    )
}

fn write_tallies(out: &mut impl Write, trials: &[&Trial]) -> io::Result<()> {
    for trials in trials.chunk_by(|a, b| a.row.suite() == b.row.suite()) {
        let passed = trials.iter().filter(|trial| trial.passed()).count();
        let suite = one_line(trials[0].row.suite());
        writeln!(out, "  {suite:8} {passed} of {} as expected", trials.len())?;
    }
    Ok(())
}

/// The case that showed a problem, what the engine logged, and what to do.
fn evidence(finding: &Finding<'_>) -> String {
    let row = &finding.seen_in.row;
    let log = if row.stderr.trim().is_empty() && row.digests.output.is_none() {
        &row.detail
    } else {
        &row.stderr
    };
    let mut log: Vec<_> = log.trim().lines().collect();
    if log.len() > 2 * LOG_LINES {
        log.splice(LOG_LINES..log.len() - LOG_LINES, ["…"]);
    }
    let log: String = log.iter().map(|line| format!("| {line}\n")).collect();
    let case = [&*row.id, &row.message].join(": ");
    format!(
        "{}\n{log}{}",
        one_line(case.trim_end_matches(": ")),
        finding.advice
    )
}

fn write_problem(out: &mut impl Write, problem: &str, lines: &str) -> io::Result<()> {
    let style = anstyle::AnsiColor::Red.on_default().bold();
    writeln!(out, "\n{style}problem{style:#}: {}", one_line(problem))?;
    printable(lines)
        .lines()
        .try_for_each(|line| writeln!(out, "  {line}"))
}

fn write_all_clear(out: &mut impl Write, trials: &[&Trial], next: &str) -> io::Result<()> {
    let failed: Vec<_> = trials.iter().filter(|trial| !trial.passed()).collect();
    if !failed.is_empty() {
        writeln!(
            out,
            "\nThese failures seem to be the engine's, not the adapter's:"
        )?;
    }
    for Trial { row, .. } in failed {
        writeln!(out, "  {}: {}", one_line(&row.id), one_line(&row.message))?;
    }
    writeln!(out, "\nThe adapter looks right. Next: {}", one_line(next))
}
