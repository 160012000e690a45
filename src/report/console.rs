//! A run as text for a terminal, in the order of the record. It is written with colours, which
//! the stream removes where they are not wanted.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use indexmap::IndexMap;

use super::summary;
use crate::base::text::{counted, one_line, printable};
use crate::record::{Outcome, Record, Response, Row};

/// This many or more cases with the very same crash or other trouble are shown as one group.
const GROUP_FROM: usize = 3;
/// How many cases of a group are named.
const MOST_NAMED: usize = 10;
/// How much of the end of an engine's standard error is shown.
const LOG_LINES: usize = 15;

pub(crate) struct Console<'a> {
    pub verbosity: Verbosity,
    /// Whether to show the byte diff as well as the explanation.
    pub byte_diff: bool,
    /// The command that repeats the case of a row, if there is one.
    pub repeat: &'a dyn Fn(&Row) -> Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verbosity {
    /// Only the totals.
    Quiet,
    /// What fails the run in full, and the rest in brief.
    Normal,
    /// Every case, and in full each that did not pass.
    Verbose,
}

impl Console<'_> {
    /// All but the last line.
    pub(crate) fn write_details(&self, out: &mut dyn Write, record: &Record) -> io::Result<()> {
        if self.verbosity == Verbosity::Quiet {
            return Ok(());
        }
        for engine in &record.engines {
            let label = match record.engines.len() {
                1 => String::new(),
                _ => format!(" [{}]", one_line(&engine.name)),
            };
            self.write_rows(
                out,
                &record.rows_of(&engine.name).collect::<Vec<_>>(),
                &label,
            )?;
        }
        summary::write_causes(out, record)?;
        summary::write_suites(out, record)
    }

    pub(crate) fn write_totals(&self, out: &mut dyn Write, record: &Record) -> io::Result<()> {
        summary::write_totals(out, record)
    }

    fn write_rows(&self, out: &mut dyn Write, rows: &[&Row], label: &str) -> io::Result<()> {
        let verbose = self.verbosity == Verbosity::Verbose;
        let mut groups = IndexMap::<_, Vec<_>>::new();
        for &row in rows
            .iter()
            .filter(|row| verbose || row.outcome != Outcome::Passed)
        {
            let alone = (verbose || !is_about_the_run(row)).then_some(&row.id);
            groups
                .entry((alone, row.outcome, &row.message, &row.detail, &row.stderr))
                .or_default()
                .push(row);
        }
        let mut brief = Vec::new();
        for group in groups.values() {
            let first = group[0];
            let never_answered =
                first.outcome == Outcome::Untested || first.response == Some(Response::Unavailable);
            if group.len() >= if never_answered { 2 } else { GROUP_FROM } {
                self.write_group(out, group, label)?;
                continue;
            }
            for &row in group {
                let matters = verbose || rows.len() == 1 || never_answered || !row.is_excused();
                if row.is_problem() && matters {
                    self.write_case(out, row, label)?;
                } else {
                    brief.push(row);
                }
            }
        }
        for row in &brief {
            // The reason on the list may be out of date, so what happened is shown as well.
            let why = match &row.known_failure {
                Some(reason) if row.message.is_empty() || *reason == row.message => reason.clone(),
                Some(reason) => format!("{reason}; in this run: {}", row.message),
                None => row.message.clone(),
            };
            let colon = if why.is_empty() { "" } else { ": " };
            writeln!(out, "{}{label}{colon}{}", heading(row), one_line(&why))?;
        }
        if brief.is_empty() {
            Ok(())
        } else {
            writeln!(out)
        }
    }

    fn write_case(&self, out: &mut dyn Write, row: &Row, label: &str) -> io::Result<()> {
        writeln!(out, "{}{label}", heading(row))?;
        write_text(out, "", &row.description)?;
        write_text(out, "spec: ", &row.spec)?;
        write_text(out, "evidence: ", &row.evidence)?;
        write_text(out, "note: ", &row.note)?;
        write_text(
            out,
            "known failure: ",
            row.known_failure.as_deref().unwrap_or_default(),
        )?;
        self.write_cause(out, row)
    }

    fn write_group(&self, out: &mut dyn Write, rows: &[&Row], label: &str) -> io::Result<()> {
        let (first, style) = (rows[0], style_of(rows[0].outcome));
        let mut suites: Vec<_> = rows.iter().map(|row| row.suite()).collect();
        suites.dedup();
        let cases = format!(
            "{} of {}",
            counted(rows.len(), "case"),
            one_line(&suites.join(", "))
        );
        write!(out, "{style}{}{style:#} {cases}{label}", first.outcome)?;
        if first.outcome == Outcome::Untested {
            return writeln!(out, ": {}\n", one_line(&first.message));
        }
        writeln!(out, ", all alike")?;
        for row in rows.iter().take(MOST_NAMED) {
            writeln!(out, "    {}{}", one_line(&row.id), excuse(row))?;
        }
        if rows.len() > MOST_NAMED {
            writeln!(
                out,
                "    and {} more, which --verbose shows",
                rows.len() - MOST_NAMED
            )?;
        }
        self.write_cause(out, first)
    }

    fn write_cause(&self, out: &mut dyn Write, row: &Row) -> io::Result<()> {
        let bold = Style::new().bold();
        writeln!(out, "  {bold}{}{bold:#}", one_line(&row.message))?;
        // An explanation's message is its first difference.
        let is_said = |line: &str| !line.is_empty() && row.message.starts_with(line);
        let said = row.detail.lines().next().is_some_and(is_said);
        write_block(out, row.detail.lines().skip(said.into()))?;
        if self.byte_diff {
            write_block(out, row.diff.lines())?;
        }
        let log: Vec<_> = row.stderr.trim_end().lines().collect();
        if !log.iter().all(|line| row.message.contains(line.trim())) {
            let start = if self.verbosity == Verbosity::Verbose {
                0
            } else {
                log.len().saturating_sub(LOG_LINES)
            };
            writeln!(
                out,
                "  {}:",
                if start == 0 {
                    "standard error"
                } else {
                    "the end of standard error"
                }
            )?;
            for line in &log[start..] {
                writeln!(out, "    {}", printable(line))?;
            }
        }
        if let Some(command) = (self.repeat)(row) {
            writeln!(out, "  repeat: {}", one_line(&command))?;
        }
        writeln!(out)
    }
}

pub(super) fn style_of(outcome: Outcome) -> Style {
    let color = match outcome {
        Outcome::Passed => AnsiColor::Green,
        Outcome::Failed => AnsiColor::Red,
        Outcome::CantTell => AnsiColor::Yellow,
        Outcome::Untested => AnsiColor::Cyan,
    };
    color.on_default().bold()
}

/// Whether a row says more about the engine or the run than about its case.
fn is_about_the_run(row: &Row) -> bool {
    row.outcome != Outcome::Failed
        || !matches!(row.response, Some(Response::Accepted | Response::Rejected))
}

fn heading(row: &Row) -> String {
    let style = if row.is_excused() {
        Style::new()
    } else {
        style_of(row.outcome)
    };
    format!(
        "{style}{}{style:#} {}{}",
        row.outcome,
        one_line(&row.id),
        excuse(row)
    )
}

fn excuse(row: &Row) -> &'static str {
    match (&row.known_failure, row.disputed) {
        (Some(_), _) => " (known failure)",
        (None, true) => " (disputed)",
        (None, false) => "",
    }
}

/// Every line is indented, so that no text can pass for a line of ours.
fn write_text(out: &mut dyn Write, label: &str, text: &str) -> io::Result<()> {
    for (index, line) in text.lines().enumerate() {
        writeln!(
            out,
            "  {}{}",
            if index == 0 { label } else { "" },
            printable(line)
        )?;
    }
    Ok(())
}

fn write_block<'a>(out: &mut dyn Write, lines: impl Iterator<Item = &'a str>) -> io::Result<()> {
    for line in lines {
        let style = match line.as_bytes().first() {
            Some(b'-') => AnsiColor::Red.on_default(),
            Some(b'+') => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        writeln!(out, "    {style}{}{style:#}", printable(line))?;
    }
    Ok(())
}
