//! `cxtm verify`.

use super::Status;

#[derive(Debug, clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> anyhow::Result<Status> {
    anyhow::bail!("`verify` is not built yet")
}
