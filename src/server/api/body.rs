//! The JSON bodies of requests and replies.

use axum::Json;
use axum::response::IntoResponse;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::server::failure::{Failure, Reply, Result};

pub(super) fn reply(value: impl Serialize) -> Reply {
    Ok(Json(value).into_response())
}

/// A body as JSON, whatever type it declares: `curl -d` declares a form, and the middleware has checked the origin.
pub(super) fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    serde_json::from_slice(body)
        .map_err(|error| Failure::bad_request(format!("the body is not the JSON expected: {error}")))
}
