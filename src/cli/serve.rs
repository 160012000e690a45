//! `cxtm serve`: the workbench, or the reference engine as an adapter.

use std::io::{self, Write};

use anyhow::{Context, Result, ensure};

use super::Status;
use super::engine_options::format_parser;
use super::run_options::RunOptions;
use crate::adapter::{self, Served};
use crate::catalog::MODELS;
use base::text::one_of;
use model::{CANONICAL, Format};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    service: Service,
    /// The port, on 127.0.0.1 [default: the variable PORT, or else a free one]
    #[arg(long, global = true)]
    port: Option<u16>,
}

#[derive(Debug, clap::Subcommand)]
enum Service {
    /// A page and an API that run suites against engines
    Web(Box<RunOptions>),
    /// The reference engine, by JSON lines on standard input and output
    JsonLines(AdapterOptions),
    /// The reference engine, by GET /health and POST /case
    Http(AdapterOptions),
}

#[derive(Debug, clap::Args)]
struct AdapterOptions {
    /// The output format for a topic map: cxtm, jtm or xtm [default: cxtm]
    #[arg(long, value_name = "FORMAT", hide_possible_values = true, value_parser = format_parser())]
    emits: Option<&'static Format>,
}

pub(super) fn run(args: Args) -> Result<Status> {
    match args.service {
        Service::JsonLines(options) => {
            ensure!(
                args.port.is_none(),
                "--port goes with `serve http` and `serve web` only"
            );
            adapter::json_lines(
                io::stdin().lock(),
                io::stdout().lock(),
                served(options.emits)?,
            )?;
        }
        #[cfg(feature = "server")]
        Service::Http(options) => {
            adapter::http(port(args.port)?, served(options.emits)?, announce)?
        }
        #[cfg(feature = "server")]
        Service::Web(options) => {
            // A mistake in the options shows now, and not at the first request.
            let first = options.plan(false)?;
            first.spec.filters.apply(&first.kit)?;
            let plan = move || options.plan(false);
            crate::web::serve(port(args.port)?, plan, &super::interrupt::watch(), announce)?;
        }
        #[cfg(not(feature = "server"))]
        _ => anyhow::bail!("this cxtm was built without its feature `server`"),
    }
    Ok(Status::Success)
}

fn served(emits: Option<&'static Format>) -> Result<Served> {
    let is_written = |format: &&Format| format.is_dump || format.name == CANONICAL;
    let written = Vec::from_iter(
        MODELS
            .formats()
            .filter(is_written)
            .map(|it| it.name.to_owned()),
    );
    ensure!(
        emits.as_ref().is_none_or(is_written),
        "the reference engine emits {}",
        one_of(&written)
    );
    Ok(Served {
        models: MODELS,
        emits: emits.map_or(CANONICAL, |it| it.name),
    })
}

fn port(given: Option<u16>) -> Result<u16> {
    match (given, std::env::var("PORT")) {
        (Some(port), _) => Ok(port),
        (None, Ok(port)) => port
            .parse()
            .context("the variable PORT holds no port number"),
        (None, Err(_)) => Ok(0),
    }
}

/// In one piece, so that a script which reads the line never sees half of it.
fn announce(port: u16) {
    let _ = io::stderr().write_all(format!("listening on http://127.0.0.1:{port}\n").as_bytes());
}
