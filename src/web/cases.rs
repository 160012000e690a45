//! `GET /tests` and `GET /tests/{id}`: the cases that the command line selects.

use axum::Json;
use axum::extract::{Path, State};
use serde_json::{Value, json};

use super::{MOST_DOCUMENT_BYTES, Refusal, Shared, blocking};
use base::text::printable;
use runner::run::schedule::Job;
use runner::run::{Plan, Prepared};

pub(super) fn offered(plan: &Plan) -> anyhow::Result<Vec<Job<'_>>> {
    let selected = plan.spec.filters.apply(&plan.kit)?.into_iter();
    Ok(selected
        .flat_map(|it| it.cases.into_iter().map(move |case| (it.suite, case)))
        .collect())
}

pub(super) async fn list(State(bench): Shared) -> Result<Json<Value>, Refusal> {
    blocking(move || {
        let plan = (bench.plan)()?;
        let tests = Vec::from_iter(offered(&plan)?.into_iter().map(describe));
        Ok(Json(json!({"tests": tests})))
    })
    .await
}

pub(super) async fn show(
    State(bench): Shared,
    Path(id): Path<String>,
) -> Result<Json<Value>, Refusal> {
    blocking(move || {
        let plan = (bench.plan)()?;
        let found = offered(&plan)?.into_iter().find(|(_, case)| case.id == id);
        let (suite, case) = found.ok_or_else(|| Refusal::missing("test", &id))?;
        let prepared = Prepared::without_result(suite, case)
            .map_err(|error| Refusal::bad(format!("{error:#}")))?;
        let text = str::from_utf8(prepared.input()).ok();
        let mut test = describe((suite, case));
        test["text"] = json!(text.filter(|text| text.len() <= MOST_DOCUMENT_BYTES));
        test["input"] = json!(prepared.excerpt());
        test["included"] = json!(prepared.included());
        Ok(Json(test))
    })
    .await
}

fn describe((suite, case): Job<'_>) -> Value {
    json!({
        "id": case.id,
        "suite": suite.id,
        "kind": case.kind().name(),
        "description": printable(&case.notes.description),
        "tags": case.notes.tags,
        "disputed": case.disputed,
        "evidence": printable(&case.evidence()),
    })
}
