//! The sums of a run on the terminal: causes, results by suite, and the totals.

use std::io::{self, Write};

use indexmap::IndexSet;

use super::console::style_of;
use super::{Cause, table};
use crate::record::{Conclusion, Engine, Outcome, Record, Row, Totals};
use base::text::{clipped, counted, one_line};

/// The `most` largest of an engine's causes, in two lines each.
pub(super) fn write_causes(
    out: &mut dyn Write,
    engine: &Engine,
    causes: &[Cause<'_>],
    most: usize,
) -> io::Result<()> {
    const WIDTH: usize = 110;
    let Some(largest) = causes.first() else {
        return Ok(());
    };
    let cases = |causes: &[Cause<'_>]| counted(causes.iter().map(|it| it.rows.len()).sum(), "case");
    let (bold, width) = (
        anstyle::Style::new().bold(),
        largest.rows.len().to_string().len() + 2,
    );
    writeln!(
        out,
        "{bold}Causes in {}{bold:#}, of {}:",
        one_line(&engine.name),
        cases(causes)
    )?;
    let (named, rest) = causes.split_at(most.min(causes.len()));
    for cause in named {
        writeln!(
            out,
            "{:width$}  {}",
            cause.rows.len(),
            one_line(&clipped(&cause.title, WIDTH))
        )?;
        let remark = cause
            .remark()
            .map(|it| format!(" ({it})"))
            .unwrap_or_default();
        writeln!(
            out,
            "{:width$}  such as {}{}",
            "",
            one_line(&cause.example().id),
            one_line(&remark)
        )?;
    }
    if !rest.is_empty() {
        writeln!(
            out,
            "  and {}, of {}",
            counted(rest.len(), "more cause"),
            cases(rest)
        )?;
    }
    writeln!(out)
}

/// A line for each suite: its outcomes, or with several engines a column for each.
pub(super) fn write_suites(out: &mut dyn Write, record: &Record) -> io::Result<()> {
    let groups = record.groups();
    let cells = |suite: Option<&str>| -> Vec<String> {
        let totals = |engine: &str| match suite {
            Some(id) => Totals::of(groups.get(&(engine, id)).into_iter().flatten().copied()),
            None => Totals::of(record.rows_of(engine)),
        };
        match &record.engines[..] {
            [engine] => Outcome::ALL
                .map(|outcome| totals(&engine.name).count(outcome).to_string())
                .into(),
            engines => engines
                .iter()
                .map(|engine| fraction(totals(&engine.name)))
                .collect(),
        }
    };
    let header = match &record.engines[..] {
        [_] if record.suites.len() == 1 => return Ok(()),
        [_] => Outcome::ALL.map(|outcome| outcome.to_string()).into(),
        engines => engines.iter().map(|engine| engine.name.clone()).collect(),
    };
    let line = |name: &str, cells: Vec<String>| [vec![name.to_owned()], cells].concat();
    let mut lines = vec![line("suite", header)];
    lines.extend(
        record
            .suites
            .iter()
            .map(|suite| line(&suite.id, cells(Some(&suite.id)))),
    );
    if record.engines.len() > 1 && record.suites.len() > 1 {
        lines.push(line("all", cells(None)));
    }
    // A column for each of many engines would not fit the terminal.
    if record.engines.len() > record.suites.len().max(4) {
        "engine".clone_into(&mut lines[0][0]);
        let column = |at: usize| lines.iter().map(|line| line[at].clone()).collect();
        lines = (0..lines[0].len()).map(column).collect();
    }
    table::write(out, &lines, false)?;
    writeln!(out)
}

/// The last line, which scripts read: it starts `N passed, N failed`.
pub(super) fn write_totals(out: &mut dyn Write, record: &Record) -> io::Result<()> {
    let count = |is: fn(&Row) -> bool| {
        record
            .cases
            .iter()
            .filter(|row| row.is_problem() && is(row))
            .count()
    };
    let known = count(Row::is_known_failure);
    let disputed = count(|row| row.disputed && !row.is_known_failure());
    let errors = record.runs.iter().map(|run| run.errors.len()).sum();
    let not_run = record.runs.iter().map(|run| run.not_run.len()).sum();
    let conclusion = Conclusion::of(record);
    let remarks = [
        (known > 0, counted(known, "known failure")),
        (disputed > 0, format!("{disputed} disputed")),
        (
            not_run > 0,
            format!("partial: {} not run", counted(not_run, "file")),
        ),
        (errors > 0, counted(errors, "error")),
        (
            conclusion == Conclusion::Interrupted,
            "interrupted".to_owned(),
        ),
        (
            conclusion == Conclusion::NothingTested,
            "nothing was tested".to_owned(),
        ),
    ];
    let caveats = record.suites.iter().filter_map(|it| it.caveat.as_deref());
    let remarks: Vec<_> = remarks
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, text)| text)
        .chain(IndexSet::<_>::from_iter(
            caveats.map(one_line).map(String::from),
        ))
        .collect();
    let remarks = if remarks.is_empty() {
        String::new()
    } else {
        format!(" ({})", remarks.join(", "))
    };
    let failures = count(|row| row.counts_against() && row.outcome == Outcome::Failed);
    let deciding = match (failures, count(Row::counts_against) - failures) {
        _ if !record.cases.iter().any(Row::is_problem) => String::new(),
        (1, 0) => "; 1 failure counts".to_owned(),
        (_, 0) => format!("; {failures} failures count"),
        (_, untold) => format!(
            "; {} and {untold} cantTell count",
            counted(failures, "failure")
        ),
    };
    let style = style_of(if conclusion == Conclusion::Passed {
        Outcome::Passed
    } else {
        Outcome::Failed
    });
    writeln!(out, "{style}{}{remarks}{deciding}{style:#}", record.totals)
}

/// Passes out of cases, with whatever else is not a failure spelled out.
fn fraction(totals: Totals) -> String {
    if totals.untested == totals.cases {
        return Outcome::Untested.to_string();
    }
    let others = [Outcome::CantTell, Outcome::Untested]
        .into_iter()
        .filter(|&it| totals.count(it) > 0);
    let others: String = others
        .map(|outcome| format!(", {} {outcome}", totals.count(outcome)))
        .collect();
    format!("{}/{}{others}", totals.passed, totals.cases)
}
