//! The reference engine's end of the HTTP protocol.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use axum::body::Body;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};

use super::{Served, classify, refusal};
use model::{Neighbours, Response};
use runner::engine::wire::{self, Base64, CASE_PATH, Handshake, PostedCase, Status};

const BODY_LIMIT: usize = 256 << 20;

/// Serves on the loopback address until `end`. `listening` is told the port. Open requests are
/// then dropped, and the work that they started on other threads is waited for.
pub(crate) fn listen(
    port: u16,
    routes: Router,
    listening: impl FnOnce(u16),
    end: impl Future<Output = ()>,
) -> Result<()> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    // Engines in process get as much stack as on a main thread.
    let runtime = builder
        .enable_all()
        .max_blocking_threads(16)
        .thread_stack_size(8 << 20)
        .build()?;
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
        let listener = listener.with_context(|| format!("cannot listen on port {port}"))?;
        listening(listener.local_addr()?.port());
        tokio::select! {
            served = axum::serve(listener, routes) => Ok(served?),
            () = end => Ok(()),
        }
    })
}

/// Listens for ever.
pub(crate) fn http(port: u16, served: Served, listening: impl FnOnce(u16)) -> Result<()> {
    let health = async move || {
        Json(Handshake {
            status: Some("ok".to_owned()),
            ..served.handshake()
        })
    };
    let unknown = async || {
        refuse(
            StatusCode::NOT_FOUND,
            "there are only GET /health and POST /case".to_owned(),
        )
    };
    let routes = Router::new()
        .route("/health", get(health))
        .route(
            CASE_PATH,
            post(async move |body| answer(served, body).await),
        )
        .fallback(unknown)
        .method_not_allowed_fallback(unknown);
    listen(port, routes, listening, std::future::pending())
}

async fn answer(served: Served, body: Body) -> axum::response::Response {
    let read = async {
        let body = axum::body::to_bytes(body, BODY_LIMIT).await;
        let body = body
            .with_context(|| format!("it broke off, or is longer than {} MiB", BODY_LIMIT >> 20))?;
        tokio::task::spawn_blocking(move || read_posted(served, &body)).await?
    };
    match read.await.map(classify) {
        Ok((_, Ok(output))) => ([("content-type", "application/xml")], output).into_response(),
        Ok((Status::Rejected, Err(refusal))) => {
            (StatusCode::BAD_REQUEST, Json(refusal)).into_response()
        }
        Ok((Status::Unsupported, Err(refusal))) => {
            refuse(StatusCode::UNSUPPORTED_MEDIA_TYPE, refusal.error)
        }
        Ok((_, Err(refusal))) => refuse(StatusCode::INTERNAL_SERVER_ERROR, refusal.error),
        // Not 400, which would say that the input is invalid.
        Err(error) => refuse(
            StatusCode::UNPROCESSABLE_ENTITY,
            format!("the body is not a case: {error:#}"),
        ),
    }
}

fn refuse(status: StatusCode, error: String) -> axum::response::Response {
    (status, Json(refusal(error, None))).into_response()
}

/// Includes come from the request alone, so a client can read nothing from this machine.
fn read_posted(served: Served, body: &[u8]) -> Result<Response> {
    let mut case: PostedCase = wire::object(body).map_err(|cause| anyhow!(cause))?;
    ensure!(
        case.protocol == wire::PROTOCOL,
        "this server speaks protocol {}",
        wire::PROTOCOL
    );
    ensure!(case.base.contains(':'), "`base` is not an absolute IRI");
    case.files
        .insert(case.name.clone(), Base64(case.input.0.clone()));
    Ok(served.read(
        &case.syntax,
        &case.name,
        &case.input.0,
        &case.base,
        Arc::new(PostedFiles(case.files)),
    ))
}

struct PostedFiles(BTreeMap<String, Base64>);

impl Neighbours for PostedFiles {
    fn read(&self, name: &str) -> io::Result<Cow<'_, [u8]>> {
        Ok(Cow::from(
            &self.0.get(name).ok_or(io::ErrorKind::NotFound)?.0,
        ))
    }
}
