//! The run record itself.

use std::io::Write;

use crate::record::Record;

pub(super) fn write(record: &Record, out: &mut dyn Write) -> anyhow::Result<()> {
    serde_json::to_writer_pretty(&mut *out, record)?;
    Ok(writeln!(out)?)
}
