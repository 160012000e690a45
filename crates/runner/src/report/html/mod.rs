//! One self-contained page. The workbench shares its parts.

mod cases;
mod summary;
mod tally;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Write;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use sha2::{Digest as _, Sha256};

use crate::assessment::Assessment;
use crate::record::{Engine, Record, Row};
use base::text;
use cases::Cases;
use summary::Summary;
use tally::Tally;

const STYLE: &str = include_str!("report.css");
const SHARED_SCRIPTS: &[&str] = &[
    include_str!("dom.js"),
    include_str!("theme.js"),
    include_str!("characters.js"),
    include_str!("case.js"),
    include_str!("cases.js"),
];
/// How many problems a browser without scripts is shown.
const MOST_WITHOUT_SCRIPT: usize = 500;

/// A page's only script, and the hash by which its policy lets that run and no other.
pub struct Script {
    pub text: String,
    pub hash: String,
}

/// What both pages show of a record.
#[derive(serde::Serialize)]
pub struct View {
    /// The verdicts, causes and caveats, as HTML.
    summary: String,
    cases: Cases,
}

/// What the report and the workbench have in common: the head, and the list of cases.
#[derive(Template)]
#[template(path = "page.html")]
pub struct Page<'a> {
    pub title: String,
    /// What the page is, for the browser's tab.
    pub kind: &'a str,
    /// The line above the title, which names the kit.
    pub kit: String,
    pub script: Script,
    /// Whether the script may send requests to the page's own server.
    pub calls_server: bool,
    /// HTML for the header.
    pub navigation: &'a dyn Display,
    /// HTML that stands before the cases.
    pub before: &'a dyn Display,
    /// HTML that stands between the filter and the cases.
    pub actions: &'a dyn Display,
    /// HTML that stands after the cases.
    pub after: &'a dyn Display,
}

/// The parts of the page that only the report has.
#[derive(Template)]
#[template(path = "report.html", blocks = ["before", "actions", "after"])]
struct Report<'a> {
    record: &'a Record,
    summary: String,
    /// As JSON.
    cases: String,
    tags: BTreeMap<&'a str, Vec<(&'a Engine, Tally)>>,
    problems: Vec<&'a Row>,
}

pub(super) fn write(assessment: &Assessment<'_>, out: &mut dyn Write) -> anyhow::Result<()> {
    let record = assessment.record;
    let view = View::of(assessment)?;
    let labels: Vec<_> = record.engines.iter().map(Engine::label).collect();
    let problems = record.rows().filter(|row| row.is_problem());
    let report = Report {
        record,
        summary: view.summary,
        cases: inert(&serde_json::to_string(&view.cases)?),
        tags: by_tag(record),
        problems: problems.take(MOST_WITHOUT_SCRIPT).collect(),
    };
    let page = Page {
        title: labels.join(", "),
        kind: "conformance report",
        kit: format!(
            "Conformance report · {} {}",
            record.kit.name, record.kit.version
        ),
        script: Script::after_cases(&[include_str!("report.js")]),
        calls_server: false,
        navigation: &"",
        before: &report.as_before(),
        actions: &report.as_actions(),
        after: &report.as_after(),
    };
    Ok(writeln!(out, "{}", render(&page)?)?)
}

/// JSON that cannot end the element which holds it, and that [`render`] leaves as it is.
fn inert(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        match c == '<' || text::is_unprintable(c) {
            true => escaped += &format!("\\u{:04x}", u32::from(c)),
            false => escaped.push(c),
        }
    }
    escaped
}

/// Askama escapes the markup, and this spells out control characters and direction overrides.
pub fn render(template: &impl Template) -> askama::Result<String> {
    Ok(text::printable(&template.render()?.replace("\r\n", "\n")).into_owned())
}

impl View {
    pub fn of(assessment: &Assessment<'_>) -> askama::Result<Self> {
        let summary = Summary::of(assessment);
        Ok(Self {
            cases: Cases::of(assessment.record, summary.causes()),
            summary: render(&summary)?,
        })
    }
}

impl Script {
    /// The scripts of the list of cases, followed by a page's own.
    pub fn after_cases(own: &[&str]) -> Self {
        // A browser hashes the script after it has turned a checkout's CRLF into line feeds.
        let text = [SHARED_SCRIPTS, own].concat().concat().replace('\r', "");
        Self {
            hash: BASE64_STANDARD.encode(Sha256::digest(&text)),
            text,
        }
    }
}

fn by_tag(record: &Record) -> BTreeMap<&str, Vec<(&Engine, Tally)>> {
    let mut tags = BTreeMap::<_, Vec<_>>::new();
    for engine in &record.engines {
        let mut tagged = BTreeMap::<_, Vec<_>>::new();
        for row in record.rows_of(&engine.name) {
            for tag in &row.tags {
                tagged.entry(tag.as_str()).or_default().push(row);
            }
        }
        for (tag, rows) in tagged {
            let tally = Tally::new(&rows, 0, &[("engine", &engine.name), ("tag", tag)]);
            tags.entry(tag).or_default().push((engine, tally));
        }
    }
    tags
}

impl Report<'_> {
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
