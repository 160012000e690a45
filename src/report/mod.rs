//! Reports: a file per format. Each renders a run record and decides nothing.

mod badge;
mod causes;
mod console;
mod csv;
mod destination;
mod earl;
mod html;
mod json;
mod junit;
mod manifest;
mod markdown;
mod matrix;
mod rdf;
mod summary;
pub(crate) mod table;

use std::io::Write;

use causes::causes;
pub(crate) use console::{Console, Verbosity};
pub(crate) use destination::{Destination, Reports, format_names};
pub(crate) use manifest::manifest;

use crate::record::Record;

type Writer = fn(&Record, &mut dyn Write) -> anyhow::Result<()>;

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
    Format::new("earl", earl::write),
    Format::new("earl-extended", earl::write_extended),
    Format::new("badge", badge::write),
];

impl Format {
    const fn new(name: &'static str, write: Writer) -> Self {
        Self { name, write }
    }
}
