//! Comma-separated values, as RFC 4180 has them.

use anyhow::{Result, ensure};

use crate::preset::jq::meter;
use crate::preset::jq::value::Value;

/// An array of the rows, each an array of strings.
pub(in crate::preset::jq) fn parse(text: &str) -> Result<Value> {
    meter::spend(text.len());
    // The reader would take all the later rows for the rest of the field.
    ensure!(
        text.matches('"').count().is_multiple_of(2),
        "it is not CSV: a quotation mark is not closed"
    );
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    for row in reader.records() {
        rows.push(row?.iter().map(Value::text).collect::<Value>());
    }
    Ok(Value::from_iter(rows))
}
