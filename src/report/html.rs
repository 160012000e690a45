//! One self-contained page. Its script only filters: without it, everything is shown.

use std::borrow::Cow;
use std::io::Write;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use sha2::{Digest as _, Sha256};

use super::causes::{Cause, causes};
use super::matrix::{self, Line};
use crate::base::text;
use crate::record::{Engine, Outcome, Record, Row, Totals};

const STYLE: &str = include_str!("../../templates/report.css");
const SCRIPT: &str = include_str!("../../templates/report.js");

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    record: &'a Record,
    title: String,
    /// The page's policy lets this script run and no other.
    script_hash: String,
    script: &'a str,
    caveats: Vec<String>,
    /// Each with the position of its engine.
    causes: Vec<(usize, Cause<'a>)>,
    suites: Vec<Line<'a>>,
    engines: Vec<Totals>,
    tags: Vec<Line<'a>>,
    rows: Vec<&'a Row>,
}

pub(super) fn write(record: &Record, out: &mut dyn Write) -> anyhow::Result<()> {
    let mut rows: Vec<_> = record.cases.iter().collect();
    rows.sort_by_key(|row| match row.outcome {
        Outcome::Failed | Outcome::CantTell if row.is_excused() => 2,
        Outcome::Failed => 0,
        Outcome::CantTell => 1,
        Outcome::Untested => 3,
        Outcome::Passed => 4,
    });
    let engines = record.engines.iter().enumerate();
    let causes = engines.flat_map(|(index, engine)| {
        causes(record.rows_of(&engine.name))
            .into_iter()
            .map(move |cause| (index, cause))
    });
    // A browser hashes the script after it has turned a checkout's CRLF into line feeds.
    let script = SCRIPT.replace('\r', "");
    let page = Page {
        record,
        title: record
            .engines
            .iter()
            .map(Engine::label)
            .collect::<Vec<_>>()
            .join(", "),
        script_hash: BASE64_STANDARD.encode(Sha256::digest(&script)),
        script: &script,
        caveats: record.caveats(),
        causes: causes.collect(),
        suites: matrix::by_suite(record),
        engines: matrix::by_engine(record),
        tags: matrix::by_tag(record),
        rows,
    };
    // Askama has escaped the markup; this spells out control characters and direction overrides.
    Ok(writeln!(
        out,
        "{}",
        text::printable(&page.render()?.replace("\r\n", "\n"))
    )?)
}

impl Page<'_> {
    fn column(&self, row: &Row) -> usize {
        self.record
            .engines
            .iter()
            .position(|engine| engine.name == row.engine)
            .unwrap_or_default()
    }

    fn has_engines(&self) -> bool {
        self.record.engines.len() > 1
    }

    /// The lines of an explanation or a diff, each with the class that colours it.
    fn lines<'t>(&self, text: &'t str) -> impl Iterator<Item = (&'static str, &'t str)> {
        let is_diff = text.starts_with("--- ");
        text.lines().map(move |line| match line.as_bytes() {
            _ if !is_diff => ("", line),
            [b'-', b'-', b'-', b' ', ..] | [b'+', b'+', b'+', b' ', ..] | [b'@', ..] => {
                ("hunk", line)
            }
            [b'-', ..] => ("removed", line),
            [b'+', ..] => ("added", line),
            _ => ("", line),
        })
    }

    /// What is known about an engine, as terms and their values.
    fn facts<'e>(&self, engine: &'e Engine) -> Vec<(&'static str, Cow<'e, str>)> {
        let some = |text: &'e Option<String>| text.as_deref().map(Cow::from);
        let facts = [
            ("Description", some(&engine.description)),
            ("Calls itself", some(&engine.reported_name)),
            ("Homepage", some(&engine.homepage)),
            (
                "Developer",
                engine
                    .developer
                    .as_ref()
                    .map(|agent| Cow::from(&agent.name)),
            ),
            (
                "Asserted by",
                engine.assertor.as_ref().map(|agent| Cow::from(&agent.name)),
            ),
            ("Transport", Some(Cow::from(&engine.transport))),
            ("Command", some(&engine.command)),
            ("URL", some(&engine.url)),
            ("Emits", Some(Cow::from(&engine.emits))),
            (
                "Canonical form by",
                Some(format!("the {}", engine.canonicalizer.as_str()).into()),
            ),
            (
                "Claims",
                engine
                    .syntaxes
                    .as_ref()
                    .map(|syntaxes| syntaxes.join(", ").into()),
            ),
            (
                "Time allowed",
                engine
                    .timeout_seconds
                    .map(|seconds| format!("{seconds} s a case").into()),
            ),
        ];
        facts
            .into_iter()
            .filter_map(|(term, value)| Some((term, value?)))
            .collect()
    }
}
