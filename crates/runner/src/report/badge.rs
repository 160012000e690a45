//! An SVG badge, which is green exactly when every verdict is "conforms".

use std::io::Write;

use askama::Template;
use base::text::{self, counted};

use crate::assessment::{Assessment, EngineAssessment, Qualification, Status};
use crate::record::Conformance;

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
/// A longer name of a manifest is whole only in the title.
const MOST_PART_BYTES: usize = 60;

pub(super) fn write(assessment: &Assessment<'_>, out: &mut dyn Write) -> anyhow::Result<()> {
    let mut title = Vec::new();
    for it in &assessment.engines {
        let suites = Vec::from_iter(it.suites.iter().map(|it| it.suite.id.as_str()));
        title.push(format!(
            "{} on {}: {}",
            it.engine.label(),
            suites.join(", "),
            it.totals
        ));
    }
    title.extend(assessment.caveats());
    let value = match &assessment.engines[..] {
        [engine] => result(engine),
        engines => {
            let results = engines
                .iter()
                .map(|it| format!("{}: {}", it.engine.name, result(it)));
            Vec::from_iter(results).join(" | ")
        }
    };
    let badge = Badge {
        title: text::one_line(&title.join("; ")).into_owned(),
        label: Part::new(&label(assessment)),
        value: Part::new(&value),
        colour: colour(assessment),
    };
    Ok(writeln!(out, "{}", badge.render()?)?)
}

/// One suite's result must not pass for that of them all, nor one manifest's for a whole suite's.
fn label(assessment: &Assessment<'_>) -> String {
    let suites = &assessment.record.suites;
    let label = match suites.len() {
        ..=3 => format!(
            "cxtm {}",
            Vec::from_iter(suites.iter().map(|it| &*it.id)).join(" ")
        ),
        count => format!("cxtm, {count} suites"),
    };
    match suites.iter().find_map(|suite| suite.part.as_ref()) {
        Some(part) => format!("{label} in {}", text::clipped(part, MOST_PART_BYTES)),
        None => label,
    }
}

fn result(engine: &EngineAssessment<'_>) -> String {
    let counts = engine.totals.brief();
    let mut result = match engine.left_out() {
        0 if engine.is_partial() => format!("incomplete · {counts}, files not run"),
        0 => format!("{} · {counts}", engine.totals.percentage()),
        left_out => format!("incomplete · {counts}, {left_out} left out"),
    };
    if engine.qualifications.contains(&Qualification::Combined) {
        result = format!("incomplete · {counts}, from several runs");
    }
    let errors = engine.errors().count();
    if errors > 0 {
        result += &format!(", {}", counted(errors, "error"));
    }
    if engine.status == Status::Interrupted {
        result += ", interrupted";
    }
    result
}

fn colour(assessment: &Assessment<'_>) -> &'static str {
    const GREEN: &str = "#1a7f37";
    const RED: &str = "#c62828";
    const AMBER: &str = "#9a6700";
    const GREY: &str = "#57606a";
    let verdicts = Vec::from_iter(assessment.verdicts().map(|it| it.verdict));
    if verdicts
        .iter()
        .all(|verdict| *verdict == Conformance::Conforms)
    {
        GREEN
    } else if verdicts.contains(&Conformance::DoesNotConform) {
        RED
    } else if assessment.status() == Status::Failed {
        AMBER
    } else {
        GREY
    }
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
