//! `cxtm serve`: the reference engine as an adapter.

use std::io;

use anyhow::Context;

use super::Status;
use crate::engine::serve;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The protocol to speak
    transport: Transport,
    /// The port for HTTP, on 127.0.0.1 [default: the variable PORT, or else a free one]
    #[arg(long)]
    port: Option<u16>,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Transport {
    /// JSON lines on standard input and output
    JsonLines,
    /// GET /health and POST /case
    Http,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    match args.transport {
        Transport::JsonLines => {
            anyhow::ensure!(args.port.is_none(), "--port goes with `serve http` only");
            serve::json_lines(io::stdin().lock(), io::stdout().lock())?;
        }
        Transport::Http => {
            let port = match (args.port, std::env::var("PORT")) {
                (Some(port), _) => port,
                (None, Ok(port)) => port
                    .parse()
                    .context("the variable PORT holds no port number")?,
                (None, Err(_)) => 0,
            };
            serve::http(port, |port| {
                eprintln!("listening on http://127.0.0.1:{port}")
            })?;
        }
    }
    Ok(Status::Success)
}
