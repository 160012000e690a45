//! A table as spreadsheets save it: any usual separator, a title above the header, empty rows.

use anyhow::{Context, Result, bail, ensure};

/// The rows under the header.
pub(super) struct Sheet {
    /// In lower case, with `-` between words.
    pub columns: Vec<String>,
    pub records: Vec<Record>,
}

pub(super) struct Record {
    pub line: u64,
    /// Trimmed.
    pub cells: Vec<String>,
}

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// Appended as a last row. A quotation mark that is never closed swallows it, which the `csv` crate
/// would not report.
const END: &str = "\0";

impl Sheet {
    /// Reads the table whose header is the first row with a cell that says `key`.
    pub(super) fn parse(bytes: &[u8], key: &str) -> Result<Self> {
        let text = base::text::decode(bytes)?
            .replace("\r\n", "\n")
            .replace('\r', "\n")
            + "\n"
            + END;
        let (separator, header) = find_header(&text, key)
            .with_context(|| format!("no row is a header: one column must be called `{key}`"))?;
        let columns: Vec<_> = header.cells.iter().map(|cell| column(cell)).collect();
        let mut seen = std::collections::HashSet::new();
        if let Some(name) = columns
            .iter()
            .find(|name| !name.is_empty() && !seen.insert(*name))
        {
            bail!("line {}: two columns are called `{name}`", header.line);
        }

        let mut records: Vec<_> = records(&text, separator).collect();
        if let Some(last) = records.pop().filter(|last| last.cells != [END]) {
            bail!("line {}: a quotation mark is never closed", last.line);
        }
        records.retain(|record| {
            record.line > header.line
                && record.cells != header.cells
                && record.cells.iter().any(|cell| !cell.is_empty())
        });
        for record in &records {
            ensure!(
                record
                    .cells
                    .iter()
                    .skip(columns.len())
                    .all(String::is_empty),
                "line {}: the row has more cells than the header; put quotation marks around a \
                 cell that holds {:?}",
                record.line,
                char::from(separator)
            );
        }
        Ok(Self { columns, records })
    }

    /// The cell of `record` in a column, unless it is empty or there is no such column.
    pub(super) fn cell<'a>(&self, record: &'a Record, column: &str) -> Option<&'a str> {
        let index = self.columns.iter().position(|name| name == column)?;
        record
            .cells
            .get(index)
            .map(String::as_str)
            .filter(|cell| !cell.is_empty())
    }
}

/// The first row that has a cell `key` under any separator, and that separator.
fn find_header(text: &str, key: &str) -> Option<(u8, Record)> {
    let mut first: Option<(u8, Record)> = None;
    for separator in SEPARATORS {
        let end = first.as_ref().map_or(u64::MAX, |(_, header)| header.line);
        let mut earlier = records(text, separator).take_while(|record| record.line < end);
        if let Some(header) = earlier.find(|row| row.cells.iter().any(|it| column(it) == key)) {
            first = Some((separator, header));
        }
    }
    first
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = Record> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .delimiter(separator)
        .has_headers(false)
        .flexible(true);
    // Reading text from memory, with rows of any length, cannot fail.
    let records = reader
        .from_reader(text.as_bytes())
        .into_records()
        .map_while(Result::ok);
    records.map(|record| {
        // A record's position is that of the blank lines before it.
        let (line, offset) = record
            .position()
            .map_or((1, 0), |at| (at.line(), at.byte()));
        let blank = text.as_bytes()[offset as usize..]
            .iter()
            .take_while(|&&byte| byte == b'\n');
        Record {
            line: line + blank.count() as u64,
            cells: record.iter().map(|cell| cell.trim().to_owned()).collect(),
        }
    })
}

fn column(cell: &str) -> String {
    cell.to_lowercase().replace([' ', '_'], "-")
}
