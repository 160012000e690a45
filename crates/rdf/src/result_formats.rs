//! The formats of a query's result that a case may be a test of.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use base::text::without_bom;
use model::RequiredFormat;
use oxrdf::{BlankNode, Literal, Term};
use regex::bytes::Regex;

use super::appearance::by_opening;
use super::data::Data;
use super::syntax::Syntax;

pub(super) const CSV: &str = "csv";

/// The input that tells an engine which format a case is a test of.
pub(super) const FORMAT_INPUT: &str = "format";

/// Each is named by its usual extension.
pub(super) static REQUIRED: [RequiredFormat; 4] = [
    RequiredFormat {
        name: "srj",
        title: "SPARQL results JSON",
        media_type: "application/sparql-results+json",
        is_used_by: |bytes| by_opening(bytes) == Some(Syntax::ResultsJson),
    },
    RequiredFormat {
        name: "srx",
        title: "SPARQL results XML",
        media_type: "application/sparql-results+xml",
        is_used_by: |bytes| by_opening(bytes) == Some(Syntax::ResultsXml),
    },
    RequiredFormat {
        name: "tsv",
        title: "SPARQL results TSV",
        media_type: "text/tab-separated-values",
        is_used_by: |bytes| by_opening(bytes) == Some(Syntax::ResultsTsv),
    },
    RequiredFormat {
        name: CSV,
        title: "SPARQL results CSV",
        media_type: "text/csv",
        is_used_by: has_csv_head,
    },
];

fn has_csv_head(bytes: &[u8]) -> bool {
    static HEAD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^"?\w+"?(,"?\w+"?)*(\r|\n|$)"#).expect("the pattern is valid")
    });
    HEAD.is_match(without_bom(bytes))
}

/// CSV does not tell an IRI from a literal, so every value but a blank node is read as a string.
pub(super) fn read_csv(bytes: &[u8]) -> Result<Data> {
    let bytes = without_bom(bytes);
    let mut reader = csv::Reader::from_reader(bytes);
    let unreadable = "the result cannot be read as SPARQL results CSV";
    let head = reader.headers().context(unreadable)?;
    let variables = Vec::from_iter(head.iter().map(str::to_owned));
    let distinct = foldhash::HashSet::from_iter(&variables);
    ensure!(
        has_csv_head(bytes) && distinct.len() == variables.len(),
        "{unreadable}: its first line is not a list of different variables"
    );
    let (mut rows, mut record) = (Vec::new(), csv::StringRecord::new());
    loop {
        // The reader skips empty lines. With one variable, each is a solution that leaves it unbound.
        if variables.len() == 1 {
            let skipped = empty_lines_at(bytes, reader.position().byte() as usize);
            rows.resize(rows.len() + skipped, Vec::new());
        }
        match reader.read_record(&mut record) {
            Ok(true) => {}
            Ok(false) => break,
            Err(error) => anyhow::bail!("{unreadable}: {error}"),
        }
        let mut solution = Vec::new();
        for (name, text) in variables.iter().zip(&record) {
            if !text.is_empty() {
                solution.push((name.clone(), term(text)));
            }
        }
        solution.sort_by(|a, b| a.0.cmp(&b.0));
        rows.push(solution);
    }
    Ok(Data::Solutions {
        variables: Some(variables),
        rows,
    })
}

/// `offset` is the end of a record, which may be in the middle of its CRLF.
fn empty_lines_at(bytes: &[u8], offset: usize) -> usize {
    let (before, mut rest) = bytes.split_at(offset);
    if before.ends_with(b"\r") {
        rest = rest.strip_prefix(b"\n").unwrap_or(rest);
    }
    let line_ends = rest.iter().take_while(|byte| b"\r\n".contains(byte));
    line_ends.filter(|&&byte| byte == b'\n').count()
}

fn term(text: &str) -> Term {
    match text.strip_prefix("_:") {
        Some(label) => BlankNode::new_unchecked(label).into(),
        None => Literal::new_simple_literal(text).into(),
    }
}
