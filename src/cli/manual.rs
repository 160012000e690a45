//! `cxtm completions` and `cxtm man`, which are both made from the table of options.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::CommandFactory;

use super::{Command, Status, interrupt};
use base::files;

#[derive(Debug, clap::Args)]
pub(super) struct Completions {
    /// The shell that is to read the script
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

#[derive(Debug, clap::Args)]
pub(super) struct Pages {
    /// The folder for cxtm.1 and a page for each command, such as ~/.local/share/man/man1
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Completions {
    pub(super) fn print(self) -> Result<Status> {
        // The generator would panic at a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Command::command(), "cxtm", &mut script);
        io::stdout().write_all(&script)?;
        Ok(Status::Success)
    }
}

impl Pages {
    pub(super) fn write(self) -> Result<Status> {
        // From here Ctrl-C waits, so that it leaves no draft.
        interrupt::watch();
        let mut command = Command::command().disable_help_subcommand(true);
        command.build();
        fs::create_dir_all(&self.folder)
            .and_then(|()| write_pages(&command, &self.folder))
            .with_context(|| format!("cannot write to {}", self.folder.display()))?;
        Ok(Status::Success)
    }
}

fn write_pages(command: &clap::Command, folder: &Path) -> io::Result<()> {
    let page = clap_mangen::Man::new(command.clone());
    let page = page.source(concat!("cxtm ", env!("CARGO_PKG_VERSION")));
    files::write_with(&folder.join(page.get_filename()), |out| page.render(out))?;
    let mut commands = command.get_subcommands().filter(|it| !it.is_hide_set());
    commands.try_for_each(|command| write_pages(command, folder))
}
