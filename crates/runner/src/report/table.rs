//! Columns of text for a terminal.

use std::io::{self, Write};

use base::text::one_line;

/// Writes rows under a header, with the first column to the left and the others to the right.
/// The last is free text if `ends_in_text`.
pub fn write(
    out: &mut dyn Write,
    rows: &[Vec<String>],
    ends_in_text: bool,
    header: anstyle::Style,
) -> io::Result<()> {
    let rows: Vec<Vec<_>> = rows
        .iter()
        .map(|row| row.iter().map(|cell| one_line(cell)).collect())
        .collect();
    let columns = rows.first().map_or(0, Vec::len);
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<_> = (0..columns).map(width).collect();
    for (index, row) in rows.iter().enumerate() {
        let cells =
            row.iter()
                .zip(&widths)
                .enumerate()
                .map(|(column, (cell, &width))| match column {
                    0 => format!("{cell:<width$}"),
                    _ if ends_in_text && column + 1 == columns => cell.to_string(),
                    _ => format!("{cell:>width$}"),
                });
        let style = if index == 0 {
            header
        } else {
            anstyle::Style::new()
        };
        writeln!(
            out,
            "{style}{}{style:#}",
            cells.collect::<Vec<_>>().join("  ").trim_end()
        )?;
    }
    Ok(())
}
