//! The run record itself.

use std::io::Write;

use crate::assessment::Assessment;

pub(super) fn write(assessment: &Assessment<'_>, out: &mut dyn Write) -> anyhow::Result<()> {
    serde_json::to_writer_pretty(&mut *out, assessment.record)?;
    Ok(writeln!(out)?)
}
