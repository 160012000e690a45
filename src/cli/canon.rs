//! `cxtm canon`: the canonical form of one document.

use std::path::PathBuf;

use super::Status;
use super::document::Document;
use super::form_options::FormOptions;
use super::input::InputOptions;
use super::output::Output;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A topic map, RDF, SPARQL results or JSON, gzipped or not; `-` is standard input
    file: PathBuf,
    /// Write to this file, which is left as it was on any failure
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    options: FormOptions,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let output = Output::new(args.output.as_deref(), &args.file)?;
    let progress = super::progress::spinner("reading");
    let document = Document::load(&args.file, args.input.syntax.as_deref(), &args.input)?;
    let kind = document.kind.unwrap_or_default();
    let comparison = args.options.comparison(kind.model)?;
    let base = args.input.base_of(&args.file)?;
    let form = document.read(kind.reader, &base, &args.input, &comparison, None)?;
    drop(progress);

    form.warnings.iter().for_each(|it| super::warn(it));
    output.spare_included(&form.included)?;
    let mut late_warnings = Vec::new();
    output.write(|out| form.write_to(out).map(|it| late_warnings = it))?;
    late_warnings.iter().for_each(|it| super::warn(it));
    Ok(Status::Success)
}
