//! `-o`: where the result of a command on one document goes.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::{input, interrupt};
use base::{Cancel, Outputs, files};

const WHAT: &str = "the output";

pub(super) struct Output<'a> {
    path: &'a Path,
    pub(super) outputs: Outputs,
}

impl<'a> Output<'a> {
    /// The file at `path`, or else standard output, if it can be written and is not `input`.
    pub(super) fn new(path: Option<&'a Path>, input: &Path) -> Result<Self> {
        let path = path.map_or(Path::new(files::STDOUT), files::or_stdout);
        let mut outputs = Outputs::default();
        outputs.add_writable(path, WHAT)?;
        outputs.protect([input::or_stdin(input)], "the input")?;
        Ok(Self { path, outputs })
    }

    pub(super) fn spare_included(&self, files: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
        self.outputs
            .protect(files, "a file that the input includes")
    }

    /// Writes what `fill` does. On an error or Ctrl-C a file stays as it was, and no draft is left.
    pub(super) fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let has_draft = files::is_replaced(self.path);
        let _progress = has_draft.then(|| super::progress::spinner("writing"));
        let cancel = has_draft.then(interrupt::watch).unwrap_or_default();
        files::write_with(self.path, |out| fill(&mut Stoppable(out, &cancel)))
            .with_context(|| Outputs::failure(self.path, WHAT))
    }
}

/// A writer that fails once it is cancelled.
struct Stoppable<'a>(&'a mut dyn Write, &'a Cancel);

impl Write for Stoppable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.check().and_then(|()| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
