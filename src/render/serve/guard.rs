//! Keeps other sites out, and keeps the browser from running or fetching anything but our own.

use axum::extract::Request;
use axum::http::header::{CONTENT_SECURITY_POLICY, HOST, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub(super) async fn check(request: Request, next: Next) -> Response {
    // A site that points its own name at 127.0.0.1 could otherwise read the store through a visitor's browser.
    let host = request.headers().get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let is_local = |host: Authority| ["localhost", "127.0.0.1", "[::1]"].contains(&host.host().to_lowercase().as_str());
    let mut response = match host.is_some_and(is_local) {
        true => next.run(request).await,
        false => {
            (StatusCode::FORBIDDEN, "Ask for localhost or 127.0.0.1. A proxy must set that Host.\n").into_response()
        }
    };
    let headers =
        [(CONTENT_SECURITY_POLICY, POLICY), (X_CONTENT_TYPE_OPTIONS, "nosniff"), (REFERRER_POLICY, "no-referrer")];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
