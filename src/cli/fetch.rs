//! `cxtm fetch`: the only command that gets a suite from elsewhere.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Status;
use crate::catalog;
use crate::fetched::{Entry, Pin, State};
use base::text::one_line;
use runner::run::without_credentials;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Suites are kept in the folder CXTM_CACHE, or else in your user's cache folder. Each suite's path is printed."
)]
pub(super) struct Args {
    /// A built-in preset (see `list --presets`), or a file that names a repository and a commit
    #[arg(value_name = "PRESET", required = true)]
    presets: Vec<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let mut entries = Vec::new();
    for name in &args.presets {
        let pin = Pin::of(&catalog::preset(name)?)?.with_context(|| {
            format!(
                "the preset {} names no repository; get its suite as its first lines say, and give --root",
                name.display()
            )
        })?;
        entries.push(Entry::of(pin)?);
    }
    for entry in entries {
        if entry.state() != State::Intact {
            let repository = without_credentials(entry.pin.repository());
            let what = format!("{} at {}", one_line(&repository), entry.pin.commit());
            writeln!(anstream::stderr(), "fetching {what}")?;
            entry.fetch().with_context(|| {
                format!("cannot fetch {what} (a copy that you already have can be given as --root)")
            })?;
        }
        let root = entry.root().display().to_string();
        writeln!(anstream::stdout(), "{}", one_line(&root))?;
    }
    Ok(Status::Success)
}
