//! The options of every command that reads a document.

use std::io;
use std::path::Path;

use anyhow::{Context, anyhow};
use canon::Locator;

use super::progress;
use base::fault::Position;
use base::files;

use topic_maps::syntax::{Limits, Loaded, Parsed, Reader, Syntax};

#[derive(Debug, clap::Args)]
pub(super) struct InputOptions {
    /// The input's syntax: ctm, xtm, ltm, jtm, tmxml or cxtm; for canon and diff also json, turtle, trig, n-triples, n-quads, rdf-xml, json-ld, srx, srj or tsv [default: by its extension]
    #[arg(long)]
    pub(super) syntax: Option<String>,
    /// Read the input as if it came from this address [default: its own]
    #[arg(long, value_name = "IRI")]
    base: Option<String>,
    /// Accept, with a warning, the departures from the standards that real tools write
    #[arg(long)]
    pub(super) lenient: bool,
    /// Refuse a document larger than this, once unpacked
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().size >> 20, help_heading = "Limits")]
    max_size: u64,
    /// Refuse nesting deeper than this: elements, embedded topics, template calls, includes
    #[arg(long, value_name = "LEVELS", default_value_t = Limits::default().depth, help_heading = "Limits",
          value_parser = clap::value_parser!(u32).range(1..=i64::from(base::limits::DEEPEST)))]
    max_depth: u32,
    /// Refuse gzip data, entities or templates that grow by more than this
    #[arg(long, value_name = "FACTOR", default_value_t = Limits::default().expansion, help_heading = "Limits")]
    max_expansion: u64,
}

/// Exit status 69, by which an adapter says that it does not read a syntax.
#[derive(Debug, thiserror::Error)]
#[error("there is no reader for the syntax `{id}`; there are readers for {known}")]
pub(super) struct UnsupportedSyntax {
    pub id: String,
    pub known: String,
}

impl InputOptions {
    /// Reads the map at `path` (`-` is standard input) and prints any warnings.
    pub(super) fn read(&self, path: &Path) -> anyhow::Result<Parsed> {
        self.read_all(&[path])
    }

    /// Reads the first of `paths` as [`read`](Self::read) does, and merges the others into it,
    /// each by its own extension and address.
    pub(super) fn read_all(&self, paths: &[&Path]) -> anyhow::Result<Parsed> {
        let (path, others) = paths.split_first().context("no input was given")?;
        let reader = Reader::new().lenient(self.lenient).limits(self.limits());
        let progress = progress::spinner("reading");
        let main = Loaded {
            name: name(path),
            syntax: self.syntax_of(path)?,
            bytes: self.bytes(path)?,
            base: Locator::for_document(&self.base_of(path)?)
                .context("--base")?
                .into_owned(),
        };
        let other = |path: &&Path| Ok(reader.input(path, syntax_by_name(path)?)?);
        let others = others.iter().map(other).collect::<anyhow::Result<_>>()?;
        let parsed = reader.read_all(main, others)?;
        drop(progress);
        for warning in &parsed.warnings {
            super::warn(&warning.to_string());
        }
        Ok(parsed)
    }

    pub(super) fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.size = self.max_size.saturating_mul(1 << 20);
        limits.depth = self.max_depth;
        limits.expansion = self.max_expansion;
        limits
    }

    /// The bytes at `path`, or of standard input, within the size limit.
    fn bytes(&self, path: &Path) -> anyhow::Result<Vec<u8>> {
        Ok(if is_stdin(path) {
            files::read_from(io::stdin().lock(), &name(path), self.limits())?
        } else {
            files::read(path, self.limits())?
        })
    }

    /// Like [`Self::bytes`], but unpacked if they are gzipped.
    pub(super) fn unpacked(&self, path: &Path) -> anyhow::Result<Vec<u8>> {
        let (at, name) = (Position::default(), name(path));
        let bytes = self.limits().unpack(self.bytes(path)?, at);
        let bytes = bytes.map_err(|fault| fault.about(&name))?;
        // A reader would unpack it again, and so allow the growth twice.
        if bytes.starts_with(b"\x1f\x8b") {
            return Err(at
                .encoding("the gzip data holds gzip data")
                .about(&name)
                .into());
        }
        Ok(bytes)
    }

    fn syntax_of(&self, path: &Path) -> anyhow::Result<Syntax> {
        let Some(id) = self.syntax.clone() else {
            return syntax_by_name(path).map_err(|error| anyhow!("{error}, or --syntax"));
        };
        let known = Syntax::all_ids();
        Ok(Syntax::from_id(&id).ok_or(UnsupportedSyntax { id, known })?)
    }

    /// Standard input counts as a file in the current folder, so that includes are found.
    pub(super) fn base_of(&self, path: &Path) -> io::Result<String> {
        self.base.clone().map_or_else(|| files::file_iri(path), Ok)
    }
}

fn syntax_by_name(path: &Path) -> anyhow::Result<Syntax> {
    Syntax::from_path(path).with_context(|| {
        format!(
            "cannot tell the syntax of {}: it needs the extension .ctm, .xtm, .ltm, .jtm, .xml or .cxtm",
            name(path)
        )
    })
}

/// What to call the input in messages.
pub(super) fn name(path: &Path) -> String {
    if is_stdin(path) {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

/// The file that the input is read from.
pub(super) fn or_stdin(path: &Path) -> &Path {
    if is_stdin(path) {
        Path::new("/dev/stdin")
    } else {
        path
    }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}
