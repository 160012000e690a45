//! An SVG badge. It says 100% only if every case of its suites passed.

use std::io::Write;

use askama::Template;

use crate::record::{Outcome, Record};
use base::text;

#[derive(Template)]
#[template(path = "badge.svg", escape = "html")]
struct Badge {
    title: String,
    label: Part,
    value: Part,
    colour: &'static str,
}

struct Part {
    text: String,
    width: usize,
}

const PADDING: usize = 6;

pub(super) fn write(record: &Record, out: &mut dyn Write) -> anyhow::Result<()> {
    let totals = record.totals;
    let left_out = record
        .engines
        .iter()
        .map(|engine| record.left_out(&engine.name))
        .fold(0, usize::saturating_add);
    let is_partial = record
        .engines
        .iter()
        .any(|engine| record.is_partial(&engine.name));
    let value = match left_out {
        0 if is_partial => format!("partial · {}, files not run", totals.brief()),
        0 => format!("{} · {}", totals.percentage(), totals.brief()),
        _ => format!("partial · {}, {left_out} left out", totals.brief()),
    };
    let colour = match totals.outcome() {
        Outcome::Passed if !is_partial => "#1a7f37",
        Outcome::Failed => "#c62828",
        Outcome::CantTell => "#9a6700",
        Outcome::Passed | Outcome::Untested => "#57606a",
    };
    // One suite's result must not pass for that of them all.
    let suites: Vec<_> = record
        .suites
        .iter()
        .map(|suite| suite.id.as_str())
        .collect();
    let label = match suites.len() {
        ..=3 => format!("cxtm {}", suites.join(" ")),
        count => format!("cxtm, {count} suites"),
    };
    let engines: Vec<_> = record.engines.iter().map(|engine| engine.label()).collect();
    let mut title = vec![format!(
        "{} on {}: {totals}",
        engines.join(", "),
        suites.join(", ")
    )];
    title.extend(record.caveats());
    let title = text::one_line(&title.join("; ")).into_owned();
    let badge = Badge {
        title,
        label: Part::new(&label),
        value: Part::new(&value),
        colour,
    };
    Ok(writeln!(out, "{}", badge.render()?)?)
}

impl Part {
    /// The width is an estimate for 11-pixel Verdana; `textLength` fits the text to it.
    fn new(text: &str) -> Self {
        let text = text::one_line(text).into_owned();
        let tenths = |c| match c {
            ' ' | ',' | '.' | '·' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' => 39,
            '%' | 'm' | 'w' => 105,
            _ => 67,
        };
        let width = text.chars().map(tenths).sum::<usize>() / 10 + 2 * PADDING;
        Self { text, width }
    }
}
