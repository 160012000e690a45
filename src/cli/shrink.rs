//! `cxtm shrink`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, anyhow, ensure};

use super::engine_options::EngineOptions;
use super::output::Output;
use super::{Status, interrupt, warn};
use crate::shrink::{self, Shrunk, Specimen};
use base::{files, text};
use runner::engine;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A document on which the engine disagrees with the reference engine
    file: PathBuf,
    /// Write the result here [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The input's syntax: a Topic Maps suite's id, tmcl or json [default: by its extension and version]
    #[arg(long)]
    syntax: Option<String>,
    /// Keep a smaller input only if the engine's message, its standard error or the differences contain this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    matching: Option<String>,
    #[command(flatten)]
    engine: EngineOptions,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    ensure!(
        args.engine.is_given(),
        "name the engine that fails, with --cmd or --engine"
    );
    let input = Specimen::read(&args.file, args.syntax.as_deref(), crate::catalog::MODELS)?;
    let config = args.engine.config(model::CANONICAL)?;
    let output = Output::new(args.output.as_deref(), &args.file)?;
    output.spare_included(input.included())?;
    config.refuse_overwriting(&output.outputs)?;
    let cancel = interrupt::watch();
    let mut engine = engine::start(&config, &cancel)?;
    let progress = super::progress::spinner("shrinking");
    let shrunk = shrink::shrink(
        &input,
        &*engine,
        args.matching.as_deref(),
        &cancel,
        &|size| progress.set_message(format!("shrinking: {} left", text::counted(size, "byte"))),
    );
    drop(progress);
    if let Err(trouble) = engine.stop() {
        warn(&trouble.to_string());
    }
    let redaction = engine.redaction();
    let mut shrunk = shrunk.map_err(|error| anyhow!(redaction.text(&format!("{error:#}"))))?;
    shrunk.failure = redaction.text(&shrunk.failure);
    match &args.output {
        Some(path) => files::write(files::or_stdout(path), &shrunk.text)
            .with_context(|| format!("cannot write {}", path.display()))?,
        None if io::stdout().is_terminal() => {
            let shown = String::from_utf8_lossy(&shrunk.text).replace("\r\n", "\n");
            writeln!(io::stdout(), "{}", text::printable(shown.trim_end()))?;
        }
        None => io::stdout()
            .write_all(&shrunk.text)
            .and_then(|()| io::stdout().flush())?,
    }
    summarize(&input, &shrunk)?;
    if shrunk.text.trim_ascii().is_empty() {
        warn("the engine fails even on an empty input; `cxtm doctor` checks its adapter");
    }
    Ok(shrunk.doubt.map_or(Status::Success, |doubt| {
        warn(&redaction.text(&doubt));
        Status::Failure
    }))
}

fn summarize(input: &Specimen, shrunk: &Shrunk) -> io::Result<()> {
    let mut stderr = io::stderr().lock();
    writeln!(
        stderr,
        "Shrunk from {} to {} bytes in {}: {}",
        input.text.len(),
        shrunk.text.len(),
        text::counted(shrunk.engine_calls, "engine call"),
        shrunk.failure
    )?;
    if !shrunk.included.is_empty() {
        let names = shrunk.included.join(", ");
        writeln!(
            stderr,
            "It needs these files beside it: {}",
            text::one_line(&names)
        )?;
    }
    Ok(())
}
