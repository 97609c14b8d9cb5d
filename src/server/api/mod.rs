//! The JSON API, which `openapi.json` describes.

mod classify;
mod documents;
mod topics;

use std::sync::Arc;

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::{get, patch, post};
use axum::{Json, Router};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::app::{App, Shared};
use super::failure::{Failure, Reply, Result};

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/api/classify", post(classify::classify))
        .route("/api/topics", get(topics::list))
        .route("/api/topics/{id}", patch(topics::rename))
        .route("/api/documents", get(documents::list).post(documents::add))
        .route("/api/document", get(documents::show))
        .route("/api/search", get(documents::search))
        .route("/api/similar", get(documents::similar))
        .route("/api/corrections", get(documents::corrections).post(documents::correct).delete(documents::uncorrect))
        .route("/health", get(health))
        .route("/openapi.json", get(([(header::CONTENT_TYPE, "application/json")], description())))
}

fn description() -> String {
    include_str!("openapi.json").replace("$VERSION", env!("CARGO_PKG_VERSION"))
}

async fn health(State(app): Shared) -> Reply {
    let model = format!("{:016x}", app.sorter().fingerprint());
    reply(json!({ "status": "ok", "version": env!("CARGO_PKG_VERSION"), "model": model }))
}

fn reply(value: impl Serialize) -> Reply {
    Ok(Json(value).into_response())
}

/// A body as JSON, whatever type it declares: `curl -d` declares a form, and the gate has checked the origin.
fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    serde_json::from_slice(body)
        .map_err(|error| Failure::bad_request(format!("the body is not the JSON expected: {error}")))
}
