//! The sums of a run on the terminal: causes, results by suite, and the totals.

use std::io::{self, Write};

use indexmap::IndexSet;

use super::console::Palette;
use super::{Cause, table};
use crate::assessment::{Assessment, EngineAssessment, Limit, Qualification, Status};
use crate::record::{Engine, Outcome, Totals};
use base::text::{clipped, counted, one_line};

/// The `most` largest of an engine's causes, in two lines each.
pub(super) fn write_causes(
    out: &mut dyn Write,
    engine: &Engine,
    causes: &[Cause<'_>],
    most: usize,
    palette: Palette,
) -> io::Result<()> {
    const WIDTH: usize = 110;
    let Some(largest) = causes.first() else {
        return Ok(());
    };
    let cases = |causes: &[Cause<'_>]| counted(causes.iter().map(|it| it.rows.len()).sum(), "case");
    let (bold, width) = (palette.bold(), largest.rows.len().to_string().len() + 2);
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
pub(super) fn write_suites(
    out: &mut dyn Write,
    assessment: &Assessment<'_>,
    palette: Palette,
) -> io::Result<()> {
    let (engines, suites) = (&assessment.engines, &assessment.record.suites);
    let mut lines = match &engines[..] {
        [_] if suites.len() == 1 => return Ok(()),
        [engine] => outcomes_by_suite(engine),
        _ => engines_by_suite(assessment),
    };
    // A column for each of many engines would not fit the terminal.
    if engines.len() > suites.len().max(4) {
        "engine".clone_into(&mut lines[0][0]);
        let column = |at: usize| lines.iter().map(|line| line[at].clone()).collect();
        lines = (0..lines[0].len()).map(column).collect();
    }
    table::write(out, &lines, false, palette.bold())?;
    writeln!(out)
}

fn outcomes_by_suite(engine: &EngineAssessment<'_>) -> Vec<Vec<String>> {
    let mut lines = vec![line("suite", Outcome::ALL.map(|it| it.to_string()))];
    for it in &engine.suites {
        let counts = Outcome::ALL.map(|outcome| it.totals.count(outcome).to_string());
        lines.push(line(&it.suite.id, counts));
    }
    lines
}

fn engines_by_suite(assessment: &Assessment<'_>) -> Vec<Vec<String>> {
    let (engines, suites) = (&assessment.engines, &assessment.record.suites);
    let mut lines = vec![line(
        "suite",
        engines.iter().map(|it| it.engine.name.clone()),
    )];
    for suite in suites {
        lines.push(line(
            &suite.id,
            engines.iter().map(|it| fraction(it.totals_on(&suite.id))),
        ));
    }
    if suites.len() > 1 {
        lines.push(line("all", engines.iter().map(|it| fraction(it.totals))));
    }
    lines
}

fn line(name: &str, cells: impl IntoIterator<Item = String>) -> Vec<String> {
    [name.to_owned()].into_iter().chain(cells).collect()
}

/// The last line, which scripts read. For one engine it starts `N passed, N failed`. Several
/// engines get such a line each, and the last says how many of them passed.
pub(super) fn write_totals(
    out: &mut dyn Write,
    assessment: &Assessment<'_>,
    palette: Palette,
) -> io::Result<()> {
    let mut write = |status: Status, line: &str| {
        let style = palette.of(if status == Status::Passed {
            Outcome::Passed
        } else {
            Outcome::Failed
        });
        writeln!(out, "{style}{}{style:#}", one_line(line))
    };
    let engines = &assessment.engines;
    if let [engine] = &engines[..] {
        return write(engine.status, &totals_line(engine));
    }
    for it in engines {
        write(
            it.status,
            &format!("{}: {}", it.engine.name, totals_line(it)),
        )?;
    }
    let passed = engines
        .iter()
        .filter(|it| it.status == Status::Passed)
        .count();
    write(
        assessment.status(),
        &format!("{passed} of {} engines passed", engines.len()),
    )
}

fn totals_line(engine: &EngineAssessment<'_>) -> String {
    let mut remarks = IndexSet::new();
    let (mut failures, mut cant_tell) = (0, 0);
    for qualification in &engine.qualifications {
        match qualification {
            Qualification::Failures(count) => failures = *count,
            Qualification::CantTell(count) => cant_tell = *count,
            other => remarks.extend(remark(other)),
        }
    }
    let errors = engine.errors().count();
    if errors > 0 {
        remarks.insert(counted(errors, "error"));
    }
    if engine.status == Status::NothingTested {
        remarks.insert("nothing was tested".to_owned());
    }
    let mut line = engine.totals.to_string();
    if !remarks.is_empty() {
        line += &format!(" ({})", Vec::from_iter(remarks).join(", "));
    }
    line + &match (failures, cant_tell) {
        _ if engine.totals.failed + engine.totals.cant_tell == 0 => String::new(),
        (1, 0) => "; 1 failure counts".to_owned(),
        (_, 0) => format!("; {failures} failures count"),
        _ => format!(
            "; {} and {cant_tell} cantTell count",
            counted(failures, "failure")
        ),
    }
}

/// The words for what would make the counts mislead.
fn remark(qualification: &Qualification) -> Option<String> {
    Some(match qualification {
        Qualification::KnownFailures(count) => counted(*count, "known failure"),
        Qualification::Disputed(count) => format!("{count} disputed"),
        Qualification::NotRun(files) => {
            format!("incomplete: {} not run", counted(files.len(), "file"))
        }
        Qualification::Interrupted => "interrupted".to_owned(),
        Qualification::Combined => "from several runs".to_owned(),
        Qualification::Limit {
            limit: Limit::LooseComparison(how),
            ..
        } => how.clone(),
        Qualification::Limit {
            limit: Limit::RoundTrips(count),
            ..
        } => counted(*count, "round trip"),
        _ => return None,
    })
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
