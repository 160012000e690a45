//! A record as the answer to a request.

use axum::Json;
use axum::body::Bytes;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::negotiation::{SQLIB, Wanted, negotiate};
use super::{Refusal, blocking};
use base::text::one_line;
use runner::assessment::{Assessment, Status};
use runner::record::{Outcome, Record, Row};
use runner::report::{self, html::View};

/// `POST /reports`: a record that the client has kept, in another format.
pub(super) async fn convert(headers: HeaderMap, body: Bytes) -> Result<Response, Refusal> {
    let wanted = negotiate(&headers)?;
    blocking(move || {
        let record =
            Record::parse(&body, "the body").map_err(|error| Refusal::bad(format!("{error:#}")))?;
        let assessment = Assessment::of(&record);
        match record
            .flaws()
            .into_iter()
            .chain(assessment.misstatements())
            .next()
        {
            Some(flaw) => Err(Refusal::bad(format!("the record is flawed: {flaw}"))),
            None => respond(&assessment, wanted),
        }
    })
    .await
}

pub(super) fn respond(assessment: &Assessment<'_>, wanted: Wanted) -> Result<Response, Refusal> {
    let Wanted::Export(export) = wanted else {
        return Ok(Json(run_response(assessment)).into_response());
    };
    let body = match export.name {
        SQLIB => sqlib_report(assessment.record).to_string().into_bytes(),
        name => report::render(name, assessment)?,
    };
    let headers = [
        (header::CONTENT_TYPE, export.content_type()),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename=\"{}\"", export.file),
        ),
    ];
    Ok((headers, body).into_response())
}

/// The last line of a run's progress.
pub(super) fn last_event(assessment: &Assessment<'_>) -> anyhow::Result<Value> {
    let record = assessment.record;
    let mut words = Vec::new();
    if assessment.status() == Status::Interrupted {
        words.push("stopped".to_owned());
    }
    for it in &assessment.engines {
        words.push(format!("{}: {}", it.engine.name, it.totals.brief()));
    }
    words.extend(record.warnings().take(3).map(|it| format!("warning: {it}")));
    Ok(
        json!({"record": record, "view": View::of(assessment)?, "words": one_line(&words.join("; "))}),
    )
}

/// The counts are those of `results`. What each engine achieved is under `engines`.
fn run_response(assessment: &Assessment<'_>) -> Value {
    let record = assessment.record;
    let mut engines = Vec::new();
    for it in &assessment.engines {
        engines.push(
            json!({"name": it.engine.name, "ok": it.status == Status::Passed, "totals": it.totals}),
        );
    }
    json!({
        "ok": assessment.status() == Status::Passed,
        "requested": record.totals.cases,
        "passed": record.totals.passed,
        "failed": record.totals.failed,
        "cantTell": record.totals.cant_tell,
        "untested": record.totals.untested,
        "engines": engines,
        "verdicts": record.verdicts,
        "errors": Vec::from_iter(assessment.errors().map(ToString::to_string)),
        "warnings": Vec::from_iter(record.warnings()),
        "results": record.cases,
    })
}

/// The flat export of sqlib. It has three outcomes, and its scripts take no `failed` and no
/// `cantTell` for success, so a case that is untested is `cantTell` there.
fn sqlib_report(record: &Record) -> Value {
    let (totals, started) = (record.totals, record.runs.first().map(|run| run.started));
    let not_run = totals.cant_tell + totals.untested;
    let case = |row: &Row| {
        let text = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        json!({
            "testId": row.id,
            "caseId": row.id,
            "caseName": row.description,
            "position": 1,
            "outcome": if row.outcome == Outcome::Untested { Outcome::CantTell } else { row.outcome },
            "durationMs": row.duration_ms,
            "subject": row.engine,
            "subjectVersionId": record.engine(&row.engine).map(|engine| &engine.version),
            "ranAt": started,
            "message": text(&row.marked_message()),
            "detail": text(&row.detail),
        })
    };
    json!({
        "format": "sqlib-test-report",
        "version": 1,
        "suite": Vec::from_iter(record.suites.iter().map(|suite| suite.id.as_str())).join(" "),
        "ranAt": started,
        "totals": {
            "tests": totals.cases, "testsPassed": totals.passed, "testsFailed": totals.failed, "testsNotRun": not_run,
            "cases": totals.cases, "casesPassed": totals.passed, "casesFailed": totals.failed, "casesCantTell": not_run,
            "durationMs": record.runs.iter().map(|run| run.duration_ms).sum::<f64>(),
        },
        "cases": Vec::from_iter(record.cases.iter().map(case)),
    })
}
