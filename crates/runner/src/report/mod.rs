//! Reports: a file per format. Each renders an assessment and its record, and decides nothing.

mod badge;
mod causes;
mod console;
mod csv;
mod destination;
#[cfg(feature = "earl")]
mod earl;
pub mod html;
mod json;
mod junit;
#[cfg(feature = "earl")]
mod manifest;
mod markdown;
#[cfg(feature = "earl")]
mod rdf;
mod summary;
pub mod table;

use std::io::Write;

use anyhow::Context;
use causes::{Cause, causes};
pub use console::{Console, Palette, Verbosity};
pub use destination::{Destination, Reports, format_names};
#[cfg(feature = "earl")]
pub use manifest::manifest;

use crate::assessment::Assessment;

type Writer = fn(&Assessment<'_>, &mut dyn Write) -> anyhow::Result<()>;

#[derive(Debug)]
struct Format {
    name: &'static str,
    write: Writer,
}

const FORMATS: &[Format] = &[
    Format::new("json", json::write),
    Format::new("junit", junit::write),
    Format::new("csv", csv::write),
    Format::new("markdown", markdown::write),
    Format::new("html", html::write),
    #[cfg(feature = "earl")]
    Format::new("earl", earl::write),
    #[cfg(feature = "earl")]
    Format::new("earl-extended", earl::write_extended),
    Format::new("badge", badge::write),
];

/// The report of a record in the format with this name.
pub fn render(name: &str, assessment: &Assessment<'_>) -> anyhow::Result<Vec<u8>> {
    let format = FORMATS.iter().find(|format| format.name == name);
    let mut bytes = Vec::new();
    (format.context("there is no such format")?.write)(assessment, &mut bytes)?;
    Ok(bytes)
}

impl Format {
    const fn new(name: &'static str, write: Writer) -> Self {
        Self { name, write }
    }
}
