//! SPARQL results TSV, whose cells are terms as Turtle writes them.

use base::fault::{Result, Source, quoted};
use base::limits::Budget;
use base::text::counted;
use oxrdf::Term;

use super::results::Table;
use super::terms::Base;
use super::turtle_tokens::Scanner;
use crate::data::Data;

/// A name is written once and stands in every row. One of this length does not count as growth.
const ORDINARY_NAME: usize = 128;

pub(super) fn read(source: Source<'_>, budget: &Budget) -> Result<Data> {
    // The standard has no form for a boolean. Oxigraph writes the word, and Jena a header before it.
    let word = (source.text.strip_prefix("?_askResult")).unwrap_or(source.text);
    if let Ok(answer) = word.trim_ascii().parse() {
        return Ok(Data::Boolean(answer));
    }
    let Some(header) = source.text.lines().next() else {
        return Err(source
            .start
            .syntax("expected a line of variables, found the end"));
    };
    if header.contains('\r') {
        return Err(source
            .start
            .syntax("a line must end with a line feed, and not with a carriage return alone"));
    }
    let (mut table, mut names) = (Table::default(), Vec::new());
    for cell in cells(header).filter(|_| !header.is_empty()) {
        let at = source.position_of(cell);
        let Some(name) = cell.strip_prefix(['?', '$']) else {
            let message = format!("expected a variable such as `?x`, found {}", quoted(cell));
            return Err(at.syntax(message));
        };
        table.declare(name, at)?;
        names.push(name);
    }
    // With one column or none an empty line is a solution. With more, editors leave it at the end.
    let text = match names.len() {
        0 | 1 => source.text,
        _ => source.text.trim_end_matches(['\r', '\n']),
    };
    for line in text.lines().skip(1) {
        let (at, count) = (source.position_of(line), cells(line).count());
        if count != names.len() && !(names.is_empty() && line.is_empty()) {
            let expected = counted(names.len(), "column");
            return Err(at.syntax(format!("expected {expected}, found {count}")));
        }
        for (name, text) in names.iter().zip(cells(line)) {
            if !text.is_empty() {
                let start = source.position_of(text);
                let excess = name.len().saturating_sub(ORDINARY_NAME);
                budget.spend(excess, "the names of variables grow", start)?;
                table.bind(name, term(Source { text, start }, budget)?, start)?;
            }
        }
        table.end_row(at)?;
    }
    Ok(table.finish())
}

fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.split('\t').map(|cell| cell.trim_matches(' '))
}

fn term(cell: Source<'_>, budget: &Budget) -> Result<Term> {
    let mut scanner = Scanner::new(cell, Base::default(), budget);
    let term = scanner.term(0)?;
    match scanner.peek() {
        "" => Ok(term),
        _ => Err(scanner.expected("a tab or the end of the line")),
    }
}
