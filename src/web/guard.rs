//! Keeps out the pages of other sites, which a browser would let send requests to this port.

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::Refusal;

pub(super) async fn guard(request: Request, next: Next) -> Response {
    let mut response = match is_local(request.headers()) {
        true => next.run(request).await,
        false => Refusal(
            StatusCode::FORBIDDEN,
            "the Host or Origin is not this server".to_owned(),
        )
        .into_response(),
    };
    // What axum refuses by itself, such as a long body, gets the form of every other error.
    let kind = response.headers().get(header::CONTENT_TYPE);
    if response.status().is_client_error() && kind.is_none_or(|kind| kind != "application/json") {
        let reason = response.status().canonical_reason().unwrap_or_default();
        response = Refusal(response.status(), reason.to_lowercase()).into_response();
    }
    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ] {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Any port will do in `Host`, so that the server can be reached through a forwarded one.
fn is_local(headers: &HeaderMap) -> bool {
    let hosts = Vec::from_iter(
        headers
            .get_all(header::HOST)
            .iter()
            .map(HeaderValue::to_str),
    );
    let [Ok(host)] = hosts[..] else {
        return false;
    };
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    let own = format!("http://{host}");
    let mut origins = headers.get_all(header::ORIGIN).iter();
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
        && port.parse::<u16>().is_ok()
        && origins.all(|origin| origin.as_bytes().eq_ignore_ascii_case(own.as_bytes()))
}
