//! Reports: a file per format. Each renders a run record and decides nothing.

mod causes;
mod destination;
mod json;
mod manifest;
mod rdf;

use std::io::Write;

pub(crate) use causes::causes;
pub(crate) use destination::Reports;
pub(crate) use manifest::manifest;

use crate::record::Record;

#[derive(Debug)]
struct Format {
    name: &'static str,
    write: fn(&Record, &mut dyn Write) -> anyhow::Result<()>,
}

const FORMATS: &[Format] = &[Format {
    name: "json",
    write: json::write,
}];
