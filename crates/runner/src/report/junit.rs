//! JUnit XML: a `<testsuite>` for each engine and suite, as the Jenkins xUnit plugin's schema allows.
//!
//! All text goes through [`text`], which spells out the characters that XML cannot hold.

use std::io::Write;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Property, Report, TestCase, TestCaseStatus, TestSuite};

use crate::record::{Conclusion, Outcome, Record, Row};
use base::text;

pub(super) fn write(record: &Record, out: &mut dyn Write) -> anyhow::Result<()> {
    let mut report = Report::new("cxtm");
    report.set_time(duration(
        record.runs.iter().map(|run| run.duration_ms).sum(),
    ));
    let caveats = record.caveats().join("\n");
    for (index, ((engine, id), rows)) in record.groups().into_iter().enumerate() {
        let name = text::one_line(&format!("{engine}.{id}")).into_owned();
        let mut suite = TestSuite::new(&name);
        suite.set_time(duration(rows.iter().map(|row| row.duration_ms).sum()));
        if let Some(run) = record.runs_of(engine).next() {
            suite
                .extra
                .insert("timestamp".into(), format!("{:.0}", run.started).into());
        }
        suite.add_property(property(
            "kit",
            &format!("{} {}", record.kit.name, record.kit.version),
        ));
        suite.add_properties(
            record
                .engine(engine)
                .map(|engine| property("engine", &engine.label())),
        );
        suite.add_properties(
            record
                .suite(id)
                .map(|suite| property("digest", suite.digest.as_str())),
        );
        let edition = record.suite(id).and_then(|suite| suite.edition);
        suite.add_properties(edition.map(|number| property("edition", &number.to_string())));
        if index == 0 && !caveats.is_empty() {
            suite.set_system_err(&*text::printable(&caveats));
        }
        suite.add_test_cases(rows.into_iter().map(|row| case(row, &name)));
        report.add_test_suite(suite);
    }
    report.add_test_suites(troubles(record));
    // The schema has no such attribute on `<testsuites>`, and quick-junit always writes it.
    let skipped = format!(" skipped=\"{}\"", report.skipped);
    Ok(out.write_all(report.to_string()?.replacen(&skipped, "", 1).as_bytes())?)
}

/// An error for each reason that fails the run and that no case shows, so that viewers turn red.
fn troubles(record: &Record) -> Option<TestSuite> {
    let ending = match Conclusion::of(record) {
        Conclusion::Interrupted => Some("the run was interrupted"),
        Conclusion::NothingTested => Some("nothing was tested"),
        Conclusion::Passed | Conclusion::Failed => None,
    };
    let errors = record.runs.iter().flat_map(|run| &run.errors);
    let mut suite = TestSuite::new("run");
    for trouble in ending.into_iter().chain(errors.map(String::as_str)) {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status
            .set_message(&*text::one_line(trouble))
            .set_type("run")
            .set_description(&*text::printable(trouble));
        let name = text::one_line(trouble.lines().next().unwrap_or_default());
        let mut case = TestCase::new(&*name, status);
        case.set_classname("run");
        suite.add_test_case(case);
    }
    (suite.tests > 0).then_some(suite)
}

fn case(row: &Row, class: &str) -> TestCase {
    let mut status = match row.outcome {
        Outcome::Passed => TestCaseStatus::success(),
        Outcome::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Outcome::CantTell => TestCaseStatus::non_success(NonSuccessKind::Error),
        Outcome::Untested => TestCaseStatus::skipped(),
    };
    status.set_message(&*text::one_line(&row.marked_message()));
    if row.is_problem() {
        let evidence = match row.evidence.as_str() {
            "" => String::new(),
            evidence => format!("Evidence: {evidence}"),
        };
        let parts = [
            &row.description,
            &evidence,
            &row.note,
            &row.detail,
            &row.diff,
        ]
        .map(|part| part.trim_end());
        let body: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        status
            .set_type(row.outcome.as_str())
            .set_description(&*text::printable(&body.join("\n\n")));
    }
    let mut case = TestCase::new(&*text::one_line(&row.id), status);
    case.set_classname(class)
        .set_time(duration(row.duration_ms));
    // A case that passed has no message to carry its mark.
    if let Some(excuse) = row.excuse() {
        case.set_system_out(&*text::printable(&excuse));
    }
    if !row.stderr.is_empty() {
        case.set_system_err(&*text::printable(&row.stderr));
    }
    case
}

fn property(name: &str, value: &str) -> Property {
    Property::new(name, &*text::one_line(value))
}

fn duration(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default()
}
