//! `--report FORMAT=PATH`: where reports go.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::{FORMATS, Format};
use crate::base::files;
use crate::record::Record;

/// The reports that a command was asked for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reports(pub Vec<Destination>);

#[derive(Clone, Debug)]
pub(crate) struct Destination {
    format: &'static Format,
    /// `None` is standard output.
    path: Option<PathBuf>,
}

impl Reports {
    /// Whether a report goes to standard output, where nothing else may then be printed.
    pub(crate) fn use_stdout(&self) -> bool {
        self.0.iter().any(|to| to.path.is_none())
    }

    /// Finds out, before any work is done, whether every report can be written. No file changes.
    pub(crate) fn check(&self) -> anyhow::Result<()> {
        let mut taken = Vec::new();
        for to in &self.0 {
            let place = to.path.as_deref().map(writable).transpose();
            let place = place.with_context(|| to.failure())?;
            ensure!(
                !taken.contains(&place),
                "two reports would go to {}",
                to.name()
            );
            taken.push(place);
        }
        Ok(())
    }

    /// Refuses to write a report over a file that the command reads, which is `what`.
    pub(crate) fn refuse_overwriting(
        &self,
        inputs: impl IntoIterator<Item: AsRef<Path>>,
        what: &str,
    ) -> anyhow::Result<()> {
        let inputs: Vec<_> = inputs.into_iter().flat_map(fs::canonicalize).collect();
        for to in &self.0 {
            let place = to
                .path
                .as_ref()
                .and_then(|path| fs::canonicalize(path).ok());
            let is_input = place.is_some_and(|place| inputs.contains(&place));
            ensure!(!is_input, "{}: it is {what}", to.failure());
        }
        Ok(())
    }

    /// Writes every report that can be written, and returns the first error.
    pub(crate) fn write(&self, record: &Record) -> anyhow::Result<()> {
        let write = |to: &Destination| to.write(record).with_context(|| to.failure());
        let results: Vec<_> = self.0.iter().map(write).collect();
        results.into_iter().collect()
    }
}

impl Destination {
    /// Reads `FORMAT=PATH`.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let Some((name, path)) = text.split_once('=').filter(|(_, path)| !path.is_empty()) else {
            return Err("expected FORMAT=PATH, such as html=report.html or json=-".to_owned());
        };
        Self::new(name, path.as_ref())
    }

    pub(crate) fn new(name: &str, path: &Path) -> Result<Self, String> {
        let format = FORMATS
            .iter()
            .find(|format| format.name.eq_ignore_ascii_case(name));
        let format = format
            .ok_or_else(|| format!("there is no format `{name}`; there are {}", format_names()))?;
        Ok(Self {
            format,
            path: (path != Path::new("-")).then(|| path.into()),
        })
    }

    fn write(&self, record: &Record) -> anyhow::Result<()> {
        let mut bytes = Vec::new();
        (self.format.write)(record, &mut bytes)?;
        match &self.path {
            Some(path) => files::write(path, bytes)?,
            None => {
                let mut out = io::stdout().lock();
                out.write_all(&bytes)?;
                out.flush()?;
            }
        }
        Ok(())
    }

    fn name(&self) -> String {
        let path = self.path.as_ref();
        path.map_or("standard output".to_owned(), |path| {
            path.display().to_string()
        })
    }

    fn failure(&self) -> String {
        format!(
            "cannot write the {} report to {}",
            self.format.name,
            self.name()
        )
    }
}

pub(crate) fn format_names() -> String {
    let names: Vec<_> = FORMATS.iter().map(|format| format.name).collect();
    names.join(", ")
}

/// The one true name of `path`, if a file can be put there.
fn writable(path: &Path) -> anyhow::Result<PathBuf> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => bail!("it is a folder"),
        // Opening a pipe to try it would end its reader's input.
        Ok(found) if !found.is_file() => return Ok(path.to_owned()),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
        _ => {}
    }
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), names_folder) else {
        bail!("it names a folder");
    };
    let folder =
        fs::canonicalize(folder).with_context(|| format!("the folder {}", folder.display()))?;
    tempfile::tempfile_in(&folder)?;
    Ok(folder.join(name))
}
