//! A run as text for a terminal, in the order of the record.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use indexmap::IndexMap;

use super::{Cause, causes, summary};
use crate::assessment::Assessment;
use crate::record::{Outcome, Record, Response, Row};
use base::text::{counted, one_line, printable};

/// This many or more cases with the very same crash or other trouble are shown as one group.
const GROUP_FROM: usize = 3;
/// How many cases of a group are named.
const MOST_NAMED: usize = 10;
/// How much of the end of an engine's standard error is shown.
const LOG_LINES: usize = 15;
/// About two screens, less the table of suites.
const MOST_LINES: usize = 70;
/// How many causes are named, among all engines.
const MOST_CAUSES: usize = 20;
/// More excused failures than this are only counted.
const MOST_EXCUSED: usize = 5;

pub struct Console<'a> {
    pub verbosity: Verbosity,
    /// Whether to show the byte diff as well as the explanation.
    pub byte_diff: bool,
    /// What the command that repeats a case calls the kit.
    pub program: &'a str,
    pub palette: Palette,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Palette {
    /// For a stream that removes the colours where they are not wanted.
    Coloured,
    Plain,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verbosity {
    /// Only the totals.
    Quiet,
    /// As [`Self::Unbounded`] if that fits two screens, and else the causes with a few examples.
    Normal,
    /// What fails the run in full, and the rest in brief.
    Unbounded,
    /// Every case, and in full each that did not pass.
    Verbose,
}

impl Console<'_> {
    /// All but the last line.
    pub fn write_details(
        &self,
        out: &mut dyn Write,
        assessment: &Assessment<'_>,
    ) -> io::Result<()> {
        if self.verbosity == Verbosity::Quiet {
            return Ok(());
        }
        let record = assessment.record;
        let mut listing = Vec::new();
        let mut causes_by_engine = Vec::new();
        for engine in &record.engines {
            let rows = record.rows_of(&engine.name);
            self.write_rows(&mut listing, record, &Vec::from_iter(rows.clone()))?;
            causes_by_engine.push(causes(rows));
        }
        let not_passed = record
            .cases
            .iter()
            .filter(|row| row.outcome != Outcome::Passed);
        let is_cut = self.verbosity == Verbosity::Normal
            && lines(&listing) > MOST_LINES
            && not_passed.count() > GROUP_FROM;

        let mut text = Vec::new();
        let most = match self.verbosity {
            Verbosity::Normal => (MOST_CAUSES / record.engines.len().max(1)).max(1),
            _ => usize::MAX,
        };
        for (engine, causes) in record.engines.iter().zip(&causes_by_engine) {
            // One cause, or one case to each, would only say again what the listing says.
            let is_telling = causes.len() > 1 && causes[0].rows.len() > 1;
            let matters = self.verbosity == Verbosity::Verbose
                || record.rows_of(&engine.name).any(Row::counts_against);
            if matters && (is_telling || is_cut) {
                summary::write_causes(&mut text, engine, causes, most, self.palette)?;
            }
        }
        if is_cut {
            let examples = causes_by_engine.iter().flatten().map(Cause::example);
            self.add_examples(&mut text, record, examples)?;
        } else {
            text.extend(listing);
        }
        out.write_all(&text)?;
        summary::write_suites(out, assessment, self.palette)
    }

    pub fn write_totals(&self, out: &mut dyn Write, assessment: &Assessment<'_>) -> io::Result<()> {
        summary::write_totals(out, assessment, self.palette)
    }

    /// Adds as many of the examples that count as fit on two screens, and at least one.
    fn add_examples<'r>(
        &self,
        text: &mut Vec<u8>,
        record: &Record,
        examples: impl Iterator<Item = &'r Row>,
    ) -> io::Result<()> {
        for (index, row) in examples.filter(|row| row.counts_against()).enumerate() {
            let mut example = Vec::new();
            self.write_case(&mut example, record, row)?;
            if index > 0 && lines(text) + lines(&example) > MOST_LINES {
                break;
            }
            text.extend(example);
        }
        writeln!(
            text,
            "--verbose shows every case, as does --report html=report.html\n"
        )
    }

    /// One engine's rows: each in full, in a group of its like, or in one line.
    fn write_rows(&self, out: &mut dyn Write, record: &Record, rows: &[&Row]) -> io::Result<()> {
        let verbose = self.verbosity == Verbosity::Verbose;
        let mut groups = IndexMap::<_, Vec<_>>::new();
        for &row in rows {
            if verbose || row.outcome != Outcome::Passed {
                // With its id in the key, a row is a group of its own.
                let id = (verbose || !is_about_the_run(row)).then_some(&row.id);
                let key = (id, row.outcome, &row.message, &row.detail, &row.stderr);
                groups.entry(key).or_default().push(row);
            }
        }
        let mut brief = Vec::new();
        for group in groups.values() {
            let first = group[0];
            let never_answered =
                first.outcome == Outcome::Untested || first.response == Some(Response::Unavailable);
            let smallest_group = if never_answered { 2 } else { GROUP_FROM };
            if group.len() >= smallest_group {
                self.write_group(out, record, group)?;
                continue;
            }
            for &row in group {
                let matters = verbose || rows.len() == 1 || never_answered || !row.is_excused();
                if row.is_problem() && matters {
                    self.write_case(out, record, row)?;
                } else {
                    brief.push(row);
                }
            }
        }
        self.write_briefly(out, record, brief)
    }

    /// A line for each row, but only a count of the excused failures if there are many.
    fn write_briefly(
        &self,
        out: &mut dyn Write,
        record: &Record,
        mut rows: Vec<&Row>,
    ) -> io::Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        let is_excused = |row: &&Row| row.is_problem() && row.is_excused();
        let excused = Vec::from_iter(rows.iter().copied().filter(is_excused));
        if self.verbosity != Verbosity::Verbose && excused.len() > MOST_EXCUSED {
            let disputed = excused.iter().filter(|row| row.disputed).count();
            let mut counts = Vec::new();
            for (count, noun) in [
                (excused.len() - disputed, "known failure"),
                (disputed, "disputed failure"),
            ] {
                if count > 0 {
                    counts.push(counted(count, noun));
                }
            }
            let engine = label(record, excused[0]);
            writeln!(
                out,
                "{}{engine}, which --verbose lists",
                counts.join(" and ")
            )?;
            rows.retain(|row| !is_excused(row));
        }
        for row in rows {
            // The reason on the list may be out of date, so what happened is shown as well.
            let why = match &row.known_failure {
                Some(reason) if row.message.is_empty() || *reason == *row.message => reason.clone(),
                Some(reason) => format!("{reason}; in this run: {}", row.message),
                None => row.message.to_string(),
            };
            let colon = if why.is_empty() { "" } else { ": " };
            let (heading, engine) = (heading(row, self.palette), label(record, row));
            writeln!(out, "{heading}{engine}{colon}{}", one_line(&why))?;
        }
        writeln!(out)
    }

    /// One case in full, for a reader who has no command at hand that would show its input.
    pub(crate) fn write_case_and_input(
        &self,
        out: &mut dyn Write,
        record: &Record,
        row: &Row,
    ) -> io::Result<()> {
        self.write_case(out, record, row)?;
        let included = row.included.iter().map(|(name, text)| (&**name, &**text));
        for (name, text) in [("input", &*row.input)].into_iter().chain(included) {
            writeln!(out, "  {}:", one_line(name))?;
            write_block(out, Palette::Plain, text.lines())?;
        }
        Ok(())
    }

    fn write_case(&self, out: &mut dyn Write, record: &Record, row: &Row) -> io::Result<()> {
        writeln!(out, "{}{}", heading(row, self.palette), label(record, row))?;
        write_text(out, "", &row.description)?;
        write_text(out, "spec: ", &row.spec)?;
        write_text(out, "evidence: ", &row.evidence)?;
        write_text(out, "note: ", &row.note)?;
        write_text(
            out,
            "known failure: ",
            row.known_failure.as_deref().unwrap_or_default(),
        )?;
        self.write_cause(out, record, row)
    }

    fn write_group(&self, out: &mut dyn Write, record: &Record, rows: &[&Row]) -> io::Result<()> {
        let (first, style) = (rows[0], self.palette.of(rows[0].outcome));
        let mut suites: Vec<_> = rows.iter().map(|row| row.suite()).collect();
        suites.dedup();
        let cases = format!(
            "{} of {}",
            counted(rows.len(), "case"),
            one_line(&suites.join(", "))
        );
        write!(
            out,
            "{style}{}{style:#} {cases}{}",
            first.outcome,
            label(record, first)
        )?;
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
        self.write_cause(out, record, first)
    }

    fn write_cause(&self, out: &mut dyn Write, record: &Record, row: &Row) -> io::Result<()> {
        let bold = self.palette.bold();
        writeln!(out, "  {bold}{}{bold:#}", one_line(&row.message))?;
        // An explanation's message is its first difference.
        let said = row.is_explained() && !row.not_deterministic;
        write_block(out, self.palette, row.detail.lines().skip(said.into()))?;
        if self.byte_diff {
            write_block(out, self.palette, row.diff.lines())?;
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
        if let Some(command) = record.repeat(self.program, row) {
            writeln!(out, "  repeat: {}", one_line(&command))?;
        }
        writeln!(out)
    }
}

impl Palette {
    pub fn bold(self) -> Style {
        self.allow(Style::new().bold())
    }

    pub(super) fn of(self, outcome: Outcome) -> Style {
        let colour = match outcome {
            Outcome::Passed => AnsiColor::Green,
            Outcome::Failed => AnsiColor::Red,
            Outcome::CantTell => AnsiColor::Yellow,
            Outcome::Untested => AnsiColor::Cyan,
        };
        self.allow(colour.on_default().bold())
    }

    fn allow(self, style: Style) -> Style {
        match self {
            Self::Coloured => style,
            Self::Plain => Style::new(),
        }
    }
}

fn lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// Whether a row says more about the engine or the run than about its case.
fn is_about_the_run(row: &Row) -> bool {
    row.outcome != Outcome::Failed
        || !matches!(row.response, Some(Response::Accepted | Response::Rejected))
}

/// Names the engine, if there is a choice.
fn label(record: &Record, row: &Row) -> String {
    match record.engines.len() {
        1 => String::new(),
        _ => format!(" [{}]", one_line(&row.engine)),
    }
}

fn heading(row: &Row, palette: Palette) -> String {
    let style = if row.is_excused() {
        Style::new()
    } else {
        palette.of(row.outcome)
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

fn write_block<'a>(
    out: &mut dyn Write,
    palette: Palette,
    lines: impl Iterator<Item = &'a str>,
) -> io::Result<()> {
    for line in lines {
        let style = match line.as_bytes().first() {
            Some(b'-') => AnsiColor::Red.on_default(),
            Some(b'+') => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        let style = palette.allow(style);
        writeln!(out, "    {style}{}{style:#}", printable(line))?;
    }
    Ok(())
}
