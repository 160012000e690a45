//! `cxtm report`.

use super::Status;

#[derive(Debug, clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> anyhow::Result<Status> {
    anyhow::bail!("`report` is not built yet")
}
