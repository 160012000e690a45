//! A record as the answer to a request.

use axum::Json;
use axum::body::Bytes;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::negotiation::{SQLIB, Wanted, negotiate};
use super::{Refusal, blocking, parse};
use base::text::one_line;
use runner::record::{Conclusion, Outcome, Record, Row, Totals};
use runner::report::{self, html::View};

/// `POST /reports`: a record that the client has kept, in another format.
pub(super) async fn convert(headers: HeaderMap, body: Bytes) -> Result<Response, Refusal> {
    let wanted = negotiate(&headers)?;
    blocking(move || {
        let record: Record = parse(&body)?;
        match record.flaws().into_iter().chain(record.miscount()).next() {
            Some(flaw) => Err(Refusal::bad(format!("the record is flawed: {flaw}"))),
            None => respond(&record, wanted),
        }
    })
    .await
}

pub(super) fn respond(record: &Record, wanted: Wanted) -> Result<Response, Refusal> {
    let Wanted::Export(export) = wanted else {
        return Ok(Json(run_response(record)).into_response());
    };
    let body = match export.name {
        SQLIB => sqlib_report(record).to_string().into_bytes(),
        name => report::render(name, record)?,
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
pub(super) fn last_event(record: &Record) -> anyhow::Result<Value> {
    let totals = record.engines.iter().map(|engine| {
        format!(
            "{}: {}",
            engine.name,
            Totals::of(record.rows_of(&engine.name)).brief()
        )
    });
    let stopped = (Conclusion::of(record) == Conclusion::Interrupted).then(|| "stopped".to_owned());
    let warnings = record.runs.iter().flat_map(|run| &run.warnings);
    let words = stopped
        .into_iter()
        .chain(totals)
        .chain(warnings.take(3).map(|it| format!("warning: {it}")));
    let words = Vec::from_iter(words).join("; ");
    Ok(json!({"record": record, "view": View::of(record)?, "words": one_line(&words)}))
}

fn run_response(record: &Record) -> Value {
    let (totals, runs) = (record.totals, || record.runs.iter());
    json!({
        "ok": Conclusion::of(record) == Conclusion::Passed,
        "requested": totals.cases,
        "passed": totals.passed,
        "failed": totals.failed,
        "cantTell": totals.cant_tell,
        "untested": totals.untested,
        "errors": Vec::from_iter(runs().flat_map(|run| &run.errors)),
        "warnings": Vec::from_iter(runs().flat_map(|run| &run.warnings)),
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
