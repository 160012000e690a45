//! `cxtm canon`: the canonical form of one document.

use std::path::PathBuf;

use anyhow::{bail, ensure};

use super::Status;
use super::input::{self, InputOptions};
use super::output::Output;
use model::value;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A topic map, RDF or SPARQL results, gzipped or not, or JSON; `-` is standard input
    file: PathBuf,
    /// Write to this file, which is left as it was on any failure
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write dates and times in XML Schema's canonical form [default: as they are]
    #[arg(long)]
    canonical_dates: bool,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    rdf: super::rdf_options::RdfOptions,
    #[command(flatten)]
    json: super::json_options::JsonOptions,
    /// Write a request case's baseline: the JSON is the body of an answer with this status
    #[arg(long, value_name = "STATUS", help_heading = "JSON",
          value_parser = clap::value_parser!(u16).range(200..400))]
    http_status: Option<u16>,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let output = Output::new(args.output.as_deref(), &args.file)?;
    let rdf_syntax = args.input.rdf_syntax_of(&args.file);
    args.rdf.check(rdf_syntax, &args.input)?;
    if args.is_json() {
        let json = args.input.bytes(&args.file)?;
        let body = args.json.read(&json, &input::name(&args.file))?;
        let canonical = value::with_status(body, args.http_status)?.to_xml()?;
        output.write(|out| out.write_all(canonical.as_bytes()))?;
        return Ok(Status::Success);
    }
    if args.json.is_given() || args.http_status.is_some() {
        bail!("the JSON options apply only to a .json file, or with --syntax json");
    }
    if let Some(syntax) = rdf_syntax {
        ensure!(
            !args.canonical_dates,
            "--canonical-dates applies only to topic maps"
        );
        let canonical = args.input.with_rdf([&args.file; 2], syntax, |it| {
            args.rdf.canonicalize(it, false)
        })?;
        output.write(|out| canonical.write_to(out))?;
        return Ok(Status::Success);
    }
    let parsed = args.input.read(&args.file)?;
    output.spare_included(&parsed.included)?;
    let progress = super::progress::spinner("sorting");
    let mut canonical = parsed.map.canonicalize(&parsed.base);
    if args.canonical_dates {
        canonical = canonical.with_canonical_dates();
    }
    let warnings = canonical.warnings();
    drop(progress);
    warnings.iter().for_each(|warning| super::warn(warning));
    output.write(|out| canonical.write_to(out))?;
    Ok(Status::Success)
}

impl Args {
    fn is_json(&self) -> bool {
        let syntax = self.input.syntax.as_deref().map(AsRef::as_ref);
        (syntax.or(self.file.extension())).is_some_and(|id| id.eq_ignore_ascii_case("json"))
    }
}
