//! A CI job summary: the totals, the verdicts, the causes and the matrix, then as many failures as fit.
//!
//! Text that could be markup, a link or a mention stands in code spans and fences.

use std::io::Write;

use super::causes;
use crate::assessment::Assessment;
use crate::record::{Outcome, Record, Row, Totals};
use base::text::{self, counted};

/// Under the 65,536 characters of a GitHub comment; a job summary may have 1 MiB.
const MOST_BYTES: usize = 60_000;
/// For each section before the failures, so that those get their share.
const MOST_SECTION_BYTES: usize = 10_000;
const MOST_EXPLAINED: usize = 20;
const MOST_DETAIL_LINES: usize = 30;
const MOST_LINE_BYTES: usize = 300;

pub(super) fn write(assessment: &Assessment<'_>, out: &mut dyn Write) -> anyhow::Result<()> {
    let record = assessment.record;
    let mut page = "## Conformance results\n\n".to_owned();
    // A sum over several engines would describe none of them.
    if let [engine] = &assessment.engines[..] {
        let cases = counted(engine.totals.cases, "case");
        page += &format!("**{}** of {cases}\n\n", engine.totals);
    }
    page += &fit(verdicts(assessment), MOST_SECTION_BYTES, "verdict");
    let causes = listed_causes(record);
    if !causes.is_empty() {
        page += "\n### Causes\n\n";
        page += &fit(causes, MOST_SECTION_BYTES, "cause");
    }
    page += "\n### Results by suite\n\n";
    page += &fit(table(assessment), MOST_SECTION_BYTES, "row");

    let caveats = assessment.caveats();
    if !caveats.is_empty() {
        page += "\n### Left out or not counted\n\n";
        page += &fit(
            caveats
                .iter()
                .map(|caveat| format!("- {}\n", prose(caveat)))
                .collect(),
            MOST_SECTION_BYTES,
            "note",
        );
    }

    let mut problems: Vec<_> = record.rows().filter(|row| row.is_problem()).collect();
    problems.sort_by_key(|row| (row.is_excused(), row.outcome != Outcome::Failed));
    if !problems.is_empty() {
        page += "\n### Failures\n\n";
        let items = problems
            .iter()
            .enumerate()
            .map(|(index, row)| failure(record, row, index < MOST_EXPLAINED));
        page += &fit(items.collect(), MOST_BYTES - page.len(), "case");
    }
    Ok(out.write_all(page.as_bytes())?)
}

/// The lines of the matrix: for one engine a column per outcome, for several a column per engine.
fn table(assessment: &Assessment<'_>) -> Vec<String> {
    let engines = &assessment.engines;
    let labels = Vec::from_iter(engines.iter().map(|it| cell(&it.engine.label())));
    let (corner, headings) = match &labels[..] {
        [label] => (
            label.as_str(),
            Outcome::ALL.map(|outcome| outcome.to_string()).into(),
        ),
        _ => ("Suite", labels.clone()),
    };
    let rule = "--:|".repeat(headings.len());
    let mut lines = vec![format!(
        "| {corner} | {} |\n|---|{rule}\n",
        headings.join(" | ")
    )];
    for suite in &assessment.record.suites {
        let totals = Vec::from_iter(engines.iter().map(|it| it.totals_on(&suite.id)));
        lines.push(table_line(&cell(&suite.id), &totals));
    }
    lines.push(table_line(
        "**all**",
        &Vec::from_iter(engines.iter().map(|it| it.totals)),
    ));
    lines
}

/// `totals` has an item for each engine.
fn table_line(name: &str, totals: &[Totals]) -> String {
    let cells: Vec<_> = match totals {
        [totals] => Outcome::ALL
            .map(|outcome| totals.count(outcome).to_string())
            .into(),
        _ => totals.iter().map(|totals| totals.brief()).collect(),
    };
    format!("| {name} | {} |\n", cells.join(" | "))
}

fn verdicts(assessment: &Assessment<'_>) -> Vec<String> {
    let mut items = Vec::new();
    for it in assessment.verdicts() {
        let (engine, title) = (code(&it.engine.label()), code(it.title()));
        // Each ground is shortened by itself, so that a long one hides no other.
        let grounds = Vec::from_iter(it.grounds().iter().map(|ground| prose(ground))).join(", ");
        items.push(format!(
            "- {engine} **{}** {title}: {grounds}\n",
            it.verdict.verb()
        ));
    }
    items
}

fn listed_causes(record: &Record) -> Vec<String> {
    let causes = record
        .engines
        .iter()
        .flat_map(|engine| causes(record.rows_of(&engine.name)));
    let item = |cause: super::Cause<'_>| {
        let (example, remark) = (cause.example(), cause.remark());
        format!(
            "- {}{}: {}, such as {}{}\n",
            counted(cause.rows.len(), "case"),
            on(record, &example.engine),
            prose(&cause.title),
            code(&example.id),
            remark
                .map(|it| format!(" ({})", prose(&it)))
                .unwrap_or_default()
        )
    };
    causes.map(item).collect()
}

fn failure(record: &Record, row: &Row, is_explained: bool) -> String {
    let mut item = format!(
        "- **{}** {}{}",
        row.outcome,
        code(&row.id),
        on(record, &row.engine)
    );
    let message = row.marked_message();
    if !message.is_empty() {
        item += &format!(": {}", prose(&message));
    }
    item.push('\n');
    if is_explained && !row.evidence.is_empty() {
        item += &format!("  Evidence: {}\n", prose(&row.evidence));
    }
    if !is_explained || row.detail.is_empty() || row.detail.trim_end() == row.message.as_str() {
        return item;
    }
    let lines = row
        .detail
        .lines()
        .take(MOST_DETAIL_LINES)
        .map(|line| format!("  {}\n", shortened(line)));
    let mut detail: String = lines.collect();
    if row.detail.lines().count() > MOST_DETAIL_LINES {
        detail += "  …\n";
    }
    let fence = backticks(&detail, 3);
    let language = if row.digests.output.is_some() && !row.is_explained() {
        "diff"
    } else {
        "text"
    };
    format!("{item}  {fence}{language}\n{detail}  {fence}\n")
}

/// Names the engine, if there is a choice.
fn on(record: &Record, engine: &str) -> String {
    if record.engines.len() > 1 {
        format!(" on {}", code(engine))
    } else {
        String::new()
    }
}

/// As many `items` as fit in `room` bytes, and the number of the rest.
fn fit(items: Vec<String>, room: usize, noun: &str) -> String {
    const ROOM_FOR_NOTE: usize = 100;
    let mut text = String::new();
    for (index, item) in items.iter().enumerate() {
        if text.len() + item.len() + ROOM_FOR_NOTE > room {
            let rest = counted(items.len() - index, &format!("more {noun}"));
            return format!("{text}\n… and {rest}, which the HTML report lists.\n");
        }
        text += item;
    }
    text
}

/// `text` as it is if it is plain words, and else as code.
fn prose(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || " ,:;()'-".contains(c);
    match text.starts_with(char::is_alphanumeric) && text.chars().all(is_plain) {
        true => shortened(text),
        false => code(text),
    }
}

fn code(text: &str) -> String {
    let text = shortened(text);
    let ticks = backticks(&text, 1);
    let space = if text.is_empty() || text.starts_with(['`', ' ']) || text.ends_with('`') {
        " "
    } else {
        ""
    };
    format!("{ticks}{space}{text}{space}{ticks}")
}

/// In a table a bar ends the cell even inside a code span.
fn cell(text: &str) -> String {
    code(text).replace('|', "\\|")
}

fn shortened(line: &str) -> String {
    text::one_line(&text::clipped(line, MOST_LINE_BYTES)).into_owned()
}

/// A run of at least `least` backticks that is longer than any in `text`.
fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
