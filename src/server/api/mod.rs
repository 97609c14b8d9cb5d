//! The JSON API. `/openapi.json` is generated from the attributes of the handlers that are routed here.

mod body;
mod classify;
mod description;
mod documents;
mod metrics;
mod topics;

use std::sync::Arc;

use axum::extract::State;
use axum::routing::get;
use axum::{Json, Router};
use serde::Serialize;
use utoipa::{OpenApi, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::app::{App, Shared};
use super::failure::Reply;
use super::feeds;

pub(super) fn routes() -> Router<Arc<App>> {
    let (router, mut api) = OpenApiRouter::with_openapi(description::Base::openapi())
        .routes(routes!(classify::classify))
        .routes(routes!(topics::list))
        .routes(routes!(topics::rename))
        .routes(routes!(documents::list, documents::add, documents::remove_matching))
        .routes(routes!(documents::show, documents::remove))
        .routes(routes!(documents::search))
        .routes(routes!(documents::similar))
        .routes(routes!(documents::corrections, documents::correct, documents::uncorrect))
        .routes(routes!(feeds::atom))
        .routes(routes!(feeds::opml))
        .routes(routes!(metrics::show))
        .routes(routes!(health))
        .split_for_parts();
    description::add_errors_and_access(&mut api);
    router.route("/openapi.json", get(Json(api)))
}

#[derive(Serialize, ToSchema)]
struct Health {
    /// Always "ok".
    status: &'static str,
    version: &'static str,
    /// Changes with the model.
    model: String,
}

/// Whether the server is up
#[utoipa::path(get, path = "/health", security(()), responses((status = OK, description = "It is", body = Health)))]
async fn health(State(app): Shared) -> Reply {
    let model = format!("{:016x}", app.loaded().fingerprint());
    body::reply(Health { status: "ok", version: env!("CARGO_PKG_VERSION"), model })
}
