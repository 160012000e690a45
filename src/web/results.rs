//! A record as the answer to a request.

use axum::Json;
use axum::body::Bytes;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use super::negotiation::{SQLIB, Wanted, negotiate};
use super::{Refusal, blocking, parse};
use base::text::one_line;
use runner::assessment::{Assessment, Status};
use runner::record::{Outcome, Record, Row, Totals};
use runner::report::{self, html::View};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Update {
    earlier: Option<Value>,
    later: Value,
}

/// `POST /reports`: a record that the client has kept, in another format.
pub(super) async fn convert(headers: HeaderMap, body: Bytes) -> Result<Response, Refusal> {
    let wanted = negotiate(&headers)?;
    blocking(move || respond(&Assessment::of(&sound_record(&body, "the body")?), wanted)).await
}

/// `POST /results`: the latest result of each case, as a record and as the page shows it.
pub(super) async fn update(body: Bytes) -> Result<Json<Value>, Refusal> {
    blocking(move || {
        let Update { earlier, later } = parse(&body)?;
        let mut record = sound_record(later.to_string().as_bytes(), "`later`")?;
        let words = outline(&record);
        if let Some(earlier) = earlier {
            let earlier = sound_record(earlier.to_string().as_bytes(), "`earlier`")?;
            record = (earlier.updated_by(record)).map_err(|why| Refusal::bad(why.to_string()))?;
        }
        let view = View::of(&Assessment::of(&record)).map_err(anyhow::Error::from)?;
        Ok(Json(
            json!({"record": record, "view": view, "words": words}),
        ))
    })
    .await
}

/// A record from a client, whose parts agree with each other.
fn sound_record(bytes: &[u8], name: &str) -> Result<Record, Refusal> {
    let record = Record::parse(bytes, name).map_err(|error| Refusal::bad(format!("{error:#}")))?;
    let flaws = [record.flaws(), Assessment::of(&record).misstatements()].concat();
    match flaws.first() {
        Some(flaw) => Err(Refusal::bad(format!("the record is flawed: {flaw}"))),
        None => Ok(record),
    }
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

/// How one run went, in a line.
fn outline(record: &Record) -> String {
    let run = &record.runs[0];
    let mut parts = Vec::new();
    for engine in &record.engines {
        let (reached, missed): (Vec<_>, Vec<_>) =
            (record.rows_of(&engine.name)).partition(|row| run.reached(row));
        let counts = match (reached.len(), missed.len()) {
            (_, 0) => Totals::of(reached).brief(),
            (0, missed) => format!("{missed} not reached"),
            (_, missed) => format!("{}, {missed} not reached", Totals::of(reached).brief()),
        };
        parts.push(format!("{}: {counts}", engine.name));
    }
    parts.extend(record.warnings().take(3).map(|it| format!("warning: {it}")));
    let end = if run.interrupted { "stopped" } else { "ended" };
    one_line(&format!("The run {end}. {}", parts.join("; "))).into_owned()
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
        "results": Vec::from_iter(record.rows()),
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
        "cases": Vec::from_iter(record.rows().map(case)),
    })
}
