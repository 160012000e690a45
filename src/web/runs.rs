//! The routes that run cases.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::Json;
use axum::body::{Body, Bytes};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use super::cases::offered;
use super::negotiation::{Wanted, negotiate};
use super::queue::{Ticket, Turn, Work};
use super::{Bench, Refusal, Shared, blocking, parse, results};
use runner::assessment::{Assessment, Status};
use runner::record::Outcome;
use runner::run::{Observer, Plan};
use suite::Case;

/// How often progress is sent.
const TICK: Duration = Duration::from_millis(100);

/// Any other member is refused, so that nobody takes a request to be able to name an engine.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Selector {
    tags: Option<Vec<String>>,
    r#match: Option<Match>,
    tests: Option<BTreeSet<String>>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Match {
    Any,
    All,
}

#[derive(Default)]
struct Progress {
    planned: AtomicUsize,
    done: AtomicUsize,
}

/// `POST /tests/run`.
pub(super) async fn run_many(
    State(bench): Shared,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response, Refusal> {
    let (wanted, selector) = (negotiate(&headers)?, parse::<Selector>(&body)?);
    if selector.tags.is_some() == selector.tests.is_some() {
        return Err(Refusal::bad("give either `tags` or `tests`"));
    }
    start(bench, selector, wanted, false).await
}

/// `POST /tests/{id}/run`, where the slashes of the id need not be escaped.
pub(super) async fn run_one(
    State(bench): Shared,
    Path(path): Path<String>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let id = path
        .strip_suffix("/run")
        .ok_or_else(|| Refusal::missing("route", &format!("POST /tests/{path}")))?;
    let selector = Selector {
        tests: Some([id.to_owned()].into()),
        ..Selector::default()
    };
    start(bench, selector, negotiate(&headers)?, true).await
}

/// `GET /runs`, by which a client can tell what it would wait for.
pub(super) async fn list(State(bench): Shared) -> Json<Value> {
    let runs = bench.queue.runs().into_iter();
    let runs = Vec::from_iter(runs.map(|(number, work)| json!({"run": number, "work": work})));
    Json(json!({"runs": runs}))
}

/// `POST /runs/{number}/stop`. The run still gives its record, with the remaining cases untested.
pub(super) async fn stop(
    State(bench): Shared,
    Path(number): Path<u64>,
) -> Result<StatusCode, Refusal> {
    match bench.queue.stop(number) {
        true => Ok(StatusCode::NO_CONTENT),
        false => Err(Refusal::missing("run", &number.to_string())),
    }
}

async fn start(
    bench: Arc<Bench>,
    selector: Selector,
    wanted: Wanted,
    needs_verdict: bool,
) -> Result<Response, Refusal> {
    let (ticket, turn) = bench.queue.wait(Work::Tests).await?;
    let plan = blocking(move || selector.narrow((bench.plan)()?)).await?;
    if wanted == Wanted::Progress {
        return Ok(stream(plan, ticket, turn));
    }
    let cancel = ticket.cancel.clone();
    blocking(move || {
        let record = plan.runner(&cancel, &()).run()?;
        drop(turn);
        let has_verdict = record
            .cases
            .iter()
            .any(|row| matches!(row.outcome, Outcome::Passed | Outcome::Failed));
        let assessment = Assessment::of(&record);
        if needs_verdict && !has_verdict && assessment.status() != Status::Interrupted {
            let why = record.cases.first().map_or("", |row| &row.message);
            return Err(Refusal::bad(format!("the test cannot be run: {why}")));
        }
        results::respond(&assessment, wanted)
    })
    .await
}

/// The body owns the ticket, so that a connection which closes cancels the run.
fn stream(plan: Plan, ticket: Ticket, turn: Turn) -> Response {
    let progress = Arc::new(Progress::default());
    let (cancel, observer) = (ticket.cancel.clone(), Arc::clone(&progress));
    let work = tokio::task::spawn_blocking(move || {
        let record = plan.runner(&cancel, &*observer).run()?;
        drop(turn);
        anyhow::Ok(json!({"record": record}).to_string())
    });
    let lines = futures_util::stream::unfold(Some((work, ticket, progress)), async |state| {
        let (mut work, ticket, progress) = state?;
        let (line, state) = match tokio::time::timeout(TICK, &mut work).await {
            Ok(ended) => {
                let line = ended.map_err(anyhow::Error::from).flatten();
                (
                    line.unwrap_or_else(|error| json!({"error": format!("{error:#}")}).to_string()),
                    None,
                )
            }
            Err(_) => {
                let event = json!({"run": ticket.number, "planned": progress.planned, "done": progress.done});
                (event.to_string(), Some((work, ticket, progress)))
            }
        };
        Some((Ok::<_, Infallible>(line + "\n"), state))
    });
    (
        [(header::CONTENT_TYPE, "application/x-ndjson")],
        Body::from_stream(lines),
    )
        .into_response()
}

impl Selector {
    /// Selects among the cases that the command line does.
    fn narrow(self, mut plan: Plan) -> Result<Plan, Refusal> {
        let cases = Vec::from_iter(offered(&plan)?.into_iter().map(|(_, case)| case));
        let (tags, all_tags) = (
            self.tags.unwrap_or_default(),
            self.r#match == Some(Match::All),
        );
        let has = |case: &Case, tag: &String| case.notes.tags.contains(&tag.to_lowercase());
        if let Some(tag) = tags
            .iter()
            .find(|tag| !cases.iter().any(|case| has(case, tag)))
        {
            return Err(Refusal::missing("tag", tag));
        }
        let is_wanted = |case: &&&Case| match &self.tests {
            Some(ids) => ids.contains(&case.id),
            None if all_tags => !tags.is_empty() && tags.iter().all(|tag| has(case, tag)),
            None => tags.iter().any(|tag| has(case, tag)),
        };
        let ids = BTreeSet::from_iter(cases.iter().filter(is_wanted).map(|case| case.id.clone()));
        if let Some(id) = self.tests.iter().flatten().find(|id| !ids.contains(*id)) {
            return Err(Refusal::missing("test", id));
        }
        // A report of no tests would read as a pass.
        if ids.is_empty() {
            return Err(Refusal::bad("no test is selected"));
        }
        let is_all = ids.len() == cases.len();
        let selection = &mut plan.spec.filters;
        if !tags.is_empty() && selection.tags.is_empty() && selection.shard.is_none() {
            (selection.tags, selection.all_tags) = (tags, all_tags);
        } else if !is_all {
            // Drop the shard: applied again to these ids, it would select only some of them.
            (selection.ids, selection.shard) = (Some(ids), None);
        }
        Ok(plan)
    }
}

impl Observer for Progress {
    fn planned(&self, rows: usize) {
        self.planned.store(rows, Ordering::Relaxed);
    }

    fn advanced(&self, cases: usize) {
        self.done.fetch_add(cases, Ordering::Relaxed);
    }
}
