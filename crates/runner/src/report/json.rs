//! The run record itself.

use std::io::{BufWriter, Write};

use crate::assessment::Assessment;

pub(super) fn write(assessment: &Assessment<'_>, out: &mut dyn Write) -> anyhow::Result<()> {
    // JSON is written in very small pieces, each of which would be a dynamic call.
    let mut out = BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer_pretty(&mut out, assessment.record)?;
    writeln!(out)?;
    Ok(out.flush()?)
}
