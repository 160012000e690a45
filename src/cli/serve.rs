//! `cxtm serve`: the reference engine as an adapter.

use std::io;

use anyhow::Context;

use super::Status;
use crate::engine::{Emits, serve};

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
        hide_possible_values = true
    )]
    emits: Emits,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Transport {
    /// JSON lines on standard input and output
    JsonLines,
    /// GET /health and POST /case
    Http,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    anyhow::ensure!(
        args.emits != Emits::Json,
        "the reference engine emits cxtm, jtm or xtm"
    );
    match args.transport {
        Transport::JsonLines => {
            anyhow::ensure!(args.port.is_none(), "--port goes with `serve http` only");
            serve::json_lines(io::stdin().lock(), io::stdout().lock(), args.emits)?;
        }
        Transport::Http => {
            let port = match (args.port, std::env::var("PORT")) {
                (Some(port), _) => port,
                (None, Ok(port)) => port
                    .parse()
                    .context("the variable PORT holds no port number")?,
                (None, Err(_)) => 0,
            };
            serve::http(port, args.emits, |port| {
                eprintln!("listening on http://127.0.0.1:{port}")
            })?;
        }
    }
    Ok(Status::Success)
}
