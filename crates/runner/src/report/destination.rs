//! `--report FORMAT=PATH`: where reports go.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::{FORMATS, Format};
use crate::assessment::Assessment;
use base::{Outputs, files};

/// The one format in which two reports, one after the other, are still a document.
const APPENDABLE: &str = "markdown";

/// The reports that a command was asked for.
#[derive(Clone, Debug, Default)]
pub struct Reports(pub Vec<Destination>);

#[derive(Clone, Debug)]
pub struct Destination {
    format: &'static Format,
    path: PathBuf,
    appends: bool,
}

impl Reports {
    /// Whether a report goes to standard output, where nothing else may then be printed.
    pub fn use_stdout(&self) -> bool {
        self.0
            .iter()
            .any(|to| files::descriptor(&to.path) == Some(1))
    }

    /// Finds out, before any work is done, whether every report can be written. The caller still
    /// has to keep the outputs off what it reads.
    pub fn outputs(&self) -> anyhow::Result<Outputs> {
        let mut outputs = Outputs::default();
        for to in &self.0 {
            // Adding to a file needs no room for a draft in its folder.
            if to.appends && to.path.is_file() {
                let opened = fs::File::options().append(true).open(&to.path);
                opened.with_context(|| to.failure())?;
                outputs.add(&to.path, &to.what())?;
            } else {
                outputs.add_writable(&to.path, &to.what())?;
            }
        }
        Ok(outputs)
    }

    /// Writes every report that can be written, and returns the first error.
    pub fn write(&self, assessment: &Assessment<'_>) -> anyhow::Result<()> {
        let write = |to: &Destination| to.write(assessment).with_context(|| to.failure());
        let results: Vec<_> = self.0.iter().map(write).collect();
        results.into_iter().collect()
    }
}

impl Destination {
    /// Reads `FORMAT=PATH`, or `FORMAT+=PATH` to append.
    pub fn parse(text: &str) -> Result<Self, String> {
        let Some((name, path)) = text.split_once('=').filter(|(_, path)| !path.is_empty()) else {
            return Err("expected FORMAT=PATH, such as html=report.html or json=-".to_owned());
        };
        Self::new(name, path.as_ref())
    }

    pub fn new(name: &str, path: &Path) -> Result<Self, String> {
        let (name, appends) = name
            .strip_suffix('+')
            .map_or((name, false), |name| (name, true));
        let format = FORMATS
            .iter()
            .find(|format| format.name.eq_ignore_ascii_case(name));
        let Some(format) = format else {
            let hint = if cfg!(feature = "earl") {
                ""
            } else {
                "; EARL needs the feature `rdf` of cxtm"
            };
            return Err(format!(
                "there is no format `{name}`; there are {}{hint}",
                format_names()
            ));
        };
        if appends && format.name != APPENDABLE {
            return Err(format!(
                "only {APPENDABLE} can be appended; a {} report needs a file to itself",
                format.name
            ));
        }
        Ok(Self {
            format,
            path: files::or_stdout(path).into(),
            appends,
        })
    }

    fn write(&self, assessment: &Assessment<'_>) -> anyhow::Result<()> {
        let render = |out: &mut dyn Write| (self.format.write)(assessment, out);
        // A file goes through a draft anyway, so a large report need not be held in memory.
        if !self.appends && files::is_replaced(&self.path) {
            let fill = |out: &mut dyn Write| render(out).map_err(io::Error::other);
            return Ok(files::write_with(&self.path, fill)?);
        }
        let mut bytes = Vec::new();
        // What is there may lack its last line end.
        if self.appends && fs::metadata(&self.path).is_ok_and(|old| old.len() > 0) {
            bytes.extend(b"\n\n");
        }
        render(&mut bytes)?;
        Ok(files::append_with(&self.path, |out| out.write_all(&bytes))?)
    }

    fn what(&self) -> String {
        format!("the {} report", self.format.name)
    }

    fn failure(&self) -> String {
        Outputs::failure(&self.path, &self.what())
    }
}

pub fn format_names() -> String {
    let names: Vec<_> = FORMATS.iter().map(|format| format.name).collect();
    names.join(", ")
}
