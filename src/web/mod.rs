//! `cxtm serve web`: the run API and the workbench. It starts programs, so only this machine may ask.

mod cases;
mod document;
mod draft;
mod guard;
mod inclusion;
mod negotiation;
mod queue;
mod results;
mod runs;

use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};

use crate::adapter;
use base::Cancel;
use negotiation::{EXPORTS, Export};
use queue::Queue;
use runner::report::html::{self, Page, Script};
use runner::run::Plan;

/// The longest body of a request to run, which may name every case of a large suite.
const MOST_RUN_BYTES: usize = 16 << 20;
const MOST_RECORD_BYTES: usize = 256 << 20;
const MOST_DOCUMENT_BYTES: usize = 1 << 20;

struct Bench {
    /// Reads the suites and engine files, which every request does anew.
    plan: Box<dyn Fn() -> anyhow::Result<Plan> + Send + Sync>,
    queue: Queue,
}

type Shared = State<Arc<Bench>>;

/// An answer that is no report.
struct Refusal(StatusCode, String);

#[derive(Template)]
#[template(path = "workbench.html", blocks = ["navigation", "before", "controls", "after"])]
struct Workbench {
    exports: &'static [Export],
}

/// Serves until `cancel` is requested, and then waits for the engines to end.
pub(crate) fn serve(
    port: u16,
    plan: impl Fn() -> anyhow::Result<Plan> + Send + Sync + 'static,
    cancel: &Cancel,
    listening: impl FnOnce(u16),
) -> anyhow::Result<()> {
    let limit = DefaultBodyLimit::max;
    let description = (
        [(header::CONTENT_TYPE, "application/json")],
        include_str!("../../docs/openapi.json"),
    );
    let routes = Router::new()
        .route("/", get(page))
        .route("/openapi.json", get(description))
        .route("/tests", get(cases::list))
        .route("/tests/run", post(runs::run_many))
        .route("/tests/{*id}", get(cases::show).post(runs::run_one))
        .route("/runs", get(runs::list))
        .route("/runs/{number}/stop", post(runs::stop))
        .route(
            "/results",
            post(results::update).layer(limit(MOST_RECORD_BYTES)),
        )
        .route(
            "/reports",
            post(results::convert).layer(limit(MOST_RECORD_BYTES)),
        )
        .route(
            "/documents",
            post(document::read).layer(limit(MOST_DOCUMENT_BYTES)),
        )
        .route("/documents/{*id}", get(draft::show))
        .layer(limit(MOST_RUN_BYTES))
        .layer(middleware::from_fn(guard::guard))
        .with_state(Arc::new(Bench {
            plan: Box::new(plan),
            queue: Queue::default(),
        }));
    let cancelled = async {
        while !cancel.is_requested() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    };
    adapter::listen(port, routes, listening, cancelled)
}

async fn page(State(bench): Shared) -> Result<Html<String>, Refusal> {
    // The page is served even while an engine file is broken, and then shows the error.
    let names = move || {
        Ok(Vec::from_iter(
            (bench.plan)()?
                .engines
                .iter()
                .map(|it| it.name().to_owned()),
        ))
    };
    let names = blocking(names).await;
    let workbench = Workbench { exports: EXPORTS };
    let page = Page {
        title: names.map_or("cxtm".to_owned(), |names| names.join(", ")),
        kind: "workbench",
        kit: format!("Workbench · cxtm {}", env!("CARGO_PKG_VERSION")),
        script: Script::after_cases(&[
            include_str!("server.js"),
            include_str!("spelling.js"),
            include_str!("document.js"),
            include_str!("workbench.js"),
        ]),
        calls_server: true,
        navigation: &workbench.as_navigation(),
        before: &workbench.as_before(),
        actions: &workbench.as_controls(),
        after: &workbench.as_after(),
    };
    Ok(Html(html::render(&page).map_err(anyhow::Error::from)?))
}

/// Does work that reads files or waits for an engine, off the thread that serves.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(anyhow::Error::from)?
}

/// The JSON of a body, whatever its stated type: `curl -d` calls it a form.
fn parse<T: serde::de::DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(base::text::without_bom(body))
        .map_err(|error| Refusal::bad(format!("the body cannot be read: {error}")))
}

impl Refusal {
    fn bad(why: impl Into<String>) -> Self {
        Self(StatusCode::BAD_REQUEST, why.into())
    }

    fn missing(what: &str, name: &str) -> Self {
        Self(
            StatusCode::NOT_FOUND,
            format!("there is no {what} `{name}`"),
        )
    }
}

/// A suite or engine file that cannot be read is not the client's fault.
impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        Self(StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}"))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(serde_json::json!({"error": self.1}))).into_response()
    }
}
