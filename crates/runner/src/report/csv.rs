//! The record's rows for a spreadsheet, without their long texts.

use std::io::Write;

use crate::assessment::Assessment;
use crate::record::{Digest, Row};
use base::text;

type Column = (&'static str, fn(&Row) -> String);

const COLUMNS: &[Column] = &[
    ("id", |row| row.id.clone()),
    ("engine", |row| row.engine.clone()),
    ("outcome", |row| row.outcome.to_string()),
    ("kind", |row| row.kind.name().to_owned()),
    ("response", |row| {
        row.response
            .map_or("", |response| response.as_str())
            .to_owned()
    }),
    ("disputed", |row| row.disputed.to_string()),
    ("knownFailure", |row| match row.known_failure.as_deref() {
        Some("") => "no reason given".to_owned(),
        reason => reason.unwrap_or_default().to_owned(),
    }),
    ("description", |row| row.description.to_string()),
    ("tags", |row| row.tags.join(" ")),
    ("spec", |row| row.spec.to_string()),
    ("criterion", |row| row.criterion.clone().unwrap_or_default()),
    ("reason", |row| row.reason.clone().unwrap_or_default()),
    ("check", |row| row.check.clone().unwrap_or_default()),
    ("durationMs", |row| row.duration_ms.to_string()),
    ("message", |row| row.message.to_string()),
    ("note", |row| row.note.to_string()),
    ("duplicatesRemoved", |row| {
        row.duplicates_removed.to_string()
    }),
    ("inputDigest", |row| digest(row.digests.input.as_ref())),
    ("baselineDigest", |row| {
        digest(row.digests.baseline.as_ref())
    }),
    ("outputDigest", |row| digest(row.digests.output.as_ref())),
];

pub(super) fn write(assessment: &Assessment<'_>, out: &mut dyn Write) -> anyhow::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(COLUMNS.iter().map(|(name, _)| *name).chain([
        "partialRun",
        "caveat",
        "evidence",
    ]))?;
    for engine in &assessment.engines {
        let is_partial = engine.is_partial().to_string();
        for suite in &engine.suites {
            let caveat = inert(&suite.comparison_caveats().join("; "));
            for row in &suite.rows {
                let cells = COLUMNS.iter().map(|(_, cell)| inert(&cell(row)));
                csv.write_record(cells.chain([
                    is_partial.clone(),
                    caveat.clone(),
                    inert(&row.evidence),
                ]))?;
            }
        }
    }
    Ok(csv.flush()?)
}

fn digest(digest: Option<&Digest>) -> String {
    digest.map(Digest::to_string).unwrap_or_default()
}

/// `cell` on one line, with an apostrophe before whatever a spreadsheet would take for a formula.
/// Where the list separator is `;`, a spreadsheet starts a new cell after each.
fn inert(cell: &str) -> String {
    let guard = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    text::one_line(cell)
        .split(';')
        .map(guard)
        .collect::<Vec<_>>()
        .join(";")
}
