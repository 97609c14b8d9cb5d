//! What every request passes through: access, the body's limits, the form of errors, headers and metrics.

use std::error::Error;
use std::time::Instant;

use axum::Json;
use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::{DefaultBodyLimit, MatchedPath, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::access::{is_open, text};
use super::app::{App, Shared};
use super::failure::{ErrorBody, Failure, Result};
use super::{Event, Limits, pages};

/// The pages have no script and load nothing from elsewhere, so text that escaped its quoting could do neither.
const POLICY: &str = "default-src 'none'; style-src 'self'; style-src-attr 'unsafe-inline'; img-src data:; \
                      form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

pub(super) async fn handle(State(app): Shared, request: Request, next: Next) -> Response {
    let (start, route) = (Instant::now(), request.extensions().get::<MatchedPath>().cloned());
    let is_browser = text(request.headers(), "accept").is_some_and(|accept| accept.contains("text/html"));
    let page = (is_browser && !request.uri().path().starts_with("/api/"))
        .then(|| if request.method() == Method::GET { request.uri().clone() } else { Uri::default() });

    let mut response = serve(&app, request, next).await.into_response();
    let is_written = text(response.headers(), "content-type").is_some_and(|kind| kind.starts_with("text/html"));
    if response.status().as_u16() >= 400 && !is_written {
        response = explain(&app, response, page).await;
    }
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    if text(headers, "content-type") != Some("application/json") {
        headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
        headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("private, no-cache"));
    }
    app.metrics.record(route.as_ref().map_or("other", MatchedPath::as_str), response.status(), start.elapsed());
    response
}

async fn serve(app: &App, request: Request, next: Next) -> Result<Response> {
    let (head, body) = request.into_parts();
    app.access.check(&head)?;
    // The forms that anyone may send are tiny.
    let bytes = if is_open(&head) { 4096 } else { app.limits.body_bytes };
    let body = if body.is_end_stream() { body } else { read(body, bytes, &app.limits).await? };
    let mut request = Request::from_parts(head, body);
    // The body is already within our own limits.
    DefaultBodyLimit::disable().apply(&mut request);
    Ok(next.run(request).await)
}

async fn read(body: Body, limit: usize, limits: &Limits) -> Result<Body> {
    let too_large = || {
        let message = format!("the body is larger than the limit of {limit} bytes; send less at a time");
        Failure::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    match tokio::time::timeout(limits.body_time, to_bytes(body, limit)).await {
        Ok(Ok(bytes)) => Ok(bytes.into()),
        // The limit's error has no cause, and a broken connection's has.
        Ok(Err(error)) if error.source().and_then(Error::source).is_none() => Err(too_large()),
        Ok(Err(error)) => Err(Failure::bad_request(format!("the body can't be read: {error}"))),
        Err(_) => Err(Failure::new(
            StatusCode::REQUEST_TIMEOUT,
            format!("the body did not arrive within {:?}", limits.body_time),
        )),
    }
}

/// Rewrites an error as JSON or, for a browser that asked for `page`, as a page.
async fn explain(app: &App, response: Response, page: Option<Uri>) -> Response {
    let (mut head, body) = response.into_parts();
    let body = to_bytes(body, usize::MAX).await.unwrap_or_default();
    let message = match head.status {
        StatusCode::NOT_FOUND if body.is_empty() => {
            "there is nothing at this address; /openapi.json lists the API".into()
        }
        StatusCode::METHOD_NOT_ALLOWED => "this address takes another method; see the Allow header".into(),
        _ => String::from_utf8_lossy(&body).into_owned(),
    };
    match head.status {
        StatusCode::UNAUTHORIZED => {
            drop(head.headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")))
        }
        StatusCode::SERVICE_UNAVAILABLE => drop(head.headers.insert(header::RETRY_AFTER, HeaderValue::from(1))),
        StatusCode::INTERNAL_SERVER_ERROR => app.report(Event::Fault(message.clone())),
        _ => {}
    }
    head.headers.remove(header::CONTENT_TYPE);
    head.headers.remove(header::CONTENT_LENGTH);
    match page {
        Some(uri) => (head.status, head.headers, pages::failure(head.status, &message, &uri)).into_response(),
        None => (head.status, head.headers, Json(ErrorBody { error: message })).into_response(),
    }
}
