//! `cxtm convert`.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::Status;
use super::input::{self, InputOptions};
use super::output::Output;
use topic_maps::syntax::{Syntax, write};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The document, or - for standard input
    file: PathBuf,
    /// The syntax to write: ctm, xtm21, xtm2, xtm1, ltm, jtm, jtm11, tmxml or cxtm [default: by
    /// the extension of the output file]
    #[arg(long, value_name = "SYNTAX", required_unless_present = "output")]
    to: Option<String>,
    /// Write to this file and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the nearest map that the syntax can hold, and list the differences as warnings
    #[arg(long)]
    allow_loss: bool,
    #[command(flatten)]
    input: InputOptions,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let syntax = target(args.to.as_deref(), args.output.as_deref())?;
    let output = Output::new(args.output.as_deref(), &args.file)?;
    let parsed = args.input.read(&args.file)?;
    output.spare_included(&parsed.included)?;
    let (map, base) = (&parsed.map, &parsed.base);
    if !args.allow_loss {
        // A dry run, because a refusal must leave nothing on standard output.
        let losses = write::losses(map, base, syntax);
        if !losses.is_empty() {
            bail!(
                "{} cannot hold all of {}, so nothing was written. The result would have:\n\
                 {losses}Give --allow-loss to accept this, or choose a syntax that holds more, such as jtm.",
                syntax.id(),
                input::name(&args.file),
            );
        }
    }
    let mut losses = write::Losses::default();
    output.write(|out| write::write(map, base, syntax, out).map(|it| losses = it))?;
    losses
        .paragraphs()
        .for_each(|loss| super::warn(&loss.to_string()));
    if let Some(locator) = losses.tied_locator {
        super::warn(&format!(
            "<{locator}> is kept, but its canonical form depends on the input's name; to get the same CXTM, read the output with --base set to the input's address"
        ));
    }
    Ok(Status::Success)
}

fn target(id: Option<&str>, output: Option<&Path>) -> anyhow::Result<Syntax> {
    let known = Syntax::all_ids();
    match id {
        Some(id) => Ok(Syntax::from_id(id).ok_or_else(|| NoWriter(id.to_owned()))?),
        // Not `Syntax::from_path`, which looks through a `.gz` that nothing here would pack.
        None => (output.and_then(Path::extension))
            .and_then(|extension| Syntax::from_id(extension.to_str()?))
            .with_context(|| {
                format!("cannot tell which syntax to write; give --to, one of {known}")
            }),
    }
}

/// Exit status 69.
#[derive(Debug, thiserror::Error)]
#[error("there is no writer for the syntax `{0}`; there are writers for {known}", known = Syntax::all_ids())]
pub(super) struct NoWriter(String);
