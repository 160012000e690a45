//! JUnit XML: a `<testsuite>` for each engine and suite, as the Jenkins xUnit plugin's schema allows.
//!
//! All text goes through [`text`], which spells out the characters that XML cannot hold.

use std::io::{self, Write};

use base::text;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::assessment::{Assessment, Status, SuiteAssessment};
use crate::record::{Outcome, Record, Row};

type Writer<'a> = quick_xml::Writer<&'a mut dyn Write>;

pub(super) fn write(assessment: &Assessment<'_>, out: &mut dyn Write) -> anyhow::Result<()> {
    let (record, troubles) = (assessment.record, troubles(assessment));
    let sum =
        |count: fn(&SuiteAssessment<'_>) -> usize| assessment.verdicts().map(count).sum::<usize>();
    let mut xml = Writer::new_with_indent(out, ' ', 4);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    // The schema has these sums, and viewers turn red by them.
    let attributes = [
        ("name", "cxtm".to_owned()),
        (
            "tests",
            (sum(|it| it.totals.cases) + troubles.len()).to_string(),
        ),
        ("failures", sum(|it| it.totals.failed).to_string()),
        (
            "errors",
            (sum(|it| it.totals.cant_tell) + troubles.len()).to_string(),
        ),
        (
            "time",
            seconds(record.runs.iter().map(|run| run.duration_ms).sum()),
        ),
    ];
    element(&mut xml, "testsuites", &attributes, |xml| {
        let mut caveats = assessment.caveats().join("\n");
        for suite in assessment.verdicts().filter(|it| !it.rows.is_empty()) {
            write_suite(xml, record, suite, &std::mem::take(&mut caveats))?;
        }
        write_troubles(xml, &troubles)
    })?;
    Ok(writeln!(xml.get_mut())?)
}

fn write_suite(
    xml: &mut Writer<'_>,
    record: &Record,
    it: &SuiteAssessment<'_>,
    caveats: &str,
) -> io::Result<()> {
    let name = format!("{}.{}", it.engine.name, it.suite.id);
    let attributes = [
        ("name", name.clone()),
        ("tests", it.totals.cases.to_string()),
        ("skipped", it.totals.untested.to_string()),
        ("errors", it.totals.cant_tell.to_string()),
        ("failures", it.totals.failed.to_string()),
        (
            "time",
            seconds(it.rows.iter().map(|row| row.duration_ms).sum()),
        ),
        ("timestamp", format!("{:.0}", it.run.started)),
    ];
    let mut properties = vec![
        ("kit", format!("{} {}", record.kit.name, record.kit.version)),
        ("engine", it.engine.label()),
        ("digest", it.suite.digest.to_string()),
    ];
    properties.extend(
        it.suite
            .edition
            .map(|number| ("edition", number.to_string())),
    );
    element(xml, "testsuite", &attributes, |xml| {
        element(xml, "properties", &[], |xml| {
            for (name, value) in properties {
                leaf(
                    xml,
                    "property",
                    &[("name", name.to_owned()), ("value", value)],
                    "",
                )?;
            }
            Ok(())
        })?;
        for row in &it.rows {
            write_case(xml, row, &name)?;
        }
        write_log(xml, "system-err", caveats)
    })
}

fn write_case(xml: &mut Writer<'_>, row: &Row, class: &str) -> io::Result<()> {
    let attributes = [
        ("name", row.id.clone()),
        ("classname", class.to_owned()),
        ("time", seconds(row.duration_ms)),
    ];
    let message = ("message", row.marked_message());
    let kind = ("type", row.outcome.to_string());
    element(xml, "testcase", &attributes, |xml| {
        match row.outcome {
            Outcome::Passed => {}
            Outcome::Failed => leaf(xml, "failure", &[message, kind], &explanation(row))?,
            Outcome::CantTell => leaf(xml, "error", &[message, kind], &explanation(row))?,
            Outcome::Untested => leaf(xml, "skipped", &[message], "")?,
        }
        // A case that passed has no message to carry its mark.
        write_log(xml, "system-out", &row.excuse().unwrap_or_default())?;
        write_log(xml, "system-err", &row.stderr)
    })
}

fn explanation(row: &Row) -> String {
    let evidence = match row.evidence.as_str() {
        "" => String::new(),
        evidence => format!("Evidence: {evidence}"),
    };
    let parts: [&str; 5] = [
        &row.description,
        &evidence,
        &row.note,
        &row.detail,
        &row.diff,
    ];
    let parts = parts.into_iter().map(|part| part.trim_end());
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join("\n\n")
}

/// Each reason that fails the run and that no case shows.
fn troubles(assessment: &Assessment<'_>) -> Vec<String> {
    let mut troubles = match assessment.status() {
        Status::Interrupted => vec!["the run was interrupted".to_owned()],
        Status::NothingTested => vec!["nothing was tested".to_owned()],
        Status::Passed | Status::Failed => Vec::new(),
    };
    troubles.extend(assessment.errors().map(ToString::to_string));
    troubles
}

fn write_troubles(xml: &mut Writer<'_>, troubles: &[String]) -> io::Result<()> {
    if troubles.is_empty() {
        return Ok(());
    }
    let run = || "run".to_owned();
    let attributes = [
        ("name", run()),
        ("tests", troubles.len().to_string()),
        ("skipped", 0.to_string()),
        ("errors", troubles.len().to_string()),
        ("failures", 0.to_string()),
    ];
    element(xml, "testsuite", &attributes, |xml| {
        for trouble in troubles {
            let name = trouble.lines().next().unwrap_or_default().to_owned();
            element(
                xml,
                "testcase",
                &[("name", name), ("classname", run())],
                |xml| {
                    leaf(
                        xml,
                        "error",
                        &[("message", trouble.clone()), ("type", run())],
                        trouble,
                    )
                },
            )?;
        }
        Ok(())
    })
}

fn write_log(xml: &mut Writer<'_>, name: &str, log: &str) -> io::Result<()> {
    if log.is_empty() {
        Ok(())
    } else {
        leaf(xml, name, &[], log)
    }
}

fn element<'a>(
    xml: &mut Writer<'a>,
    name: &str,
    attributes: &[(&str, String)],
    content: impl FnOnce(&mut Writer<'a>) -> io::Result<()>,
) -> io::Result<()> {
    start(xml, name, attributes).write_inner_content(content)?;
    Ok(())
}

fn leaf(
    xml: &mut Writer<'_>,
    name: &str,
    attributes: &[(&str, String)],
    content: &str,
) -> io::Result<()> {
    let element = start(xml, name, attributes);
    match content {
        "" => element.write_empty()?,
        _ => element.write_text_content(BytesText::new(&text::printable(content)))?,
    };
    Ok(())
}

fn start<'x, 'a>(
    xml: &'x mut Writer<'a>,
    name: &'x str,
    attributes: &[(&str, String)],
) -> quick_xml::ElementWriter<'x, &'a mut dyn Write> {
    let mut element = xml.create_element(name);
    for (key, value) in attributes {
        element = element.with_attribute((*key, &*text::one_line(value)));
    }
    element
}

/// A record may come from anyone, and the schema has no negative or endless time.
fn seconds(milliseconds: f64) -> String {
    let duration = std::time::Duration::try_from_secs_f64(milliseconds / 1000.0);
    format!("{:.3}", duration.unwrap_or_default().as_secs_f64())
}
