//! `cxtm compare`.

use super::Status;

#[derive(Debug, clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> anyhow::Result<Status> {
    anyhow::bail!("`compare` is not built yet")
}
