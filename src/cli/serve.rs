//! `cxtm serve`: the reference engine as an adapter.

use std::io;

use anyhow::Context;

use super::Status;
use super::engine_options::format_parser;
use crate::base::text::one_of;
use crate::catalog::MODELS;
use crate::engine::serve::{self, Served};
use crate::model::{CANONICAL, Format};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The protocol to speak
    transport: Transport,
    /// The port for HTTP, on 127.0.0.1 [default: the variable PORT, or else a free one]
    #[arg(long)]
    port: Option<u16>,
    /// What to give for a topic map: cxtm, or a dump as jtm or xtm
    #[arg(
        long,
        value_name = "FORMAT",
        default_value = "cxtm",
        hide_possible_values = true, value_parser = format_parser()
    )]
    emits: &'static Format,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Transport {
    /// JSON lines on standard input and output
    JsonLines,
    /// GET /health and POST /case
    Http,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let is_written = |format: &&Format| format.is_dump || format.name == CANONICAL;
    let written: Vec<_> = MODELS
        .formats()
        .filter(is_written)
        .map(|it| it.name.to_owned())
        .collect();
    anyhow::ensure!(
        is_written(&args.emits),
        "the reference engine emits {}",
        one_of(&written)
    );
    let served = Served {
        models: MODELS,
        emits: args.emits.name,
    };
    match args.transport {
        Transport::JsonLines => {
            anyhow::ensure!(args.port.is_none(), "--port goes with `serve http` only");
            serve::json_lines(io::stdin().lock(), io::stdout().lock(), served)?;
        }
        Transport::Http => {
            let port = match (args.port, std::env::var("PORT")) {
                (Some(port), _) => port,
                (None, Ok(port)) => port
                    .parse()
                    .context("the variable PORT holds no port number")?,
                (None, Err(_)) => 0,
            };
            serve::http(port, served, |port| {
                eprintln!("listening on http://127.0.0.1:{port}")
            })?;
        }
    }
    Ok(Status::Success)
}
