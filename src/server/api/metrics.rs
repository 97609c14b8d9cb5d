//! The route that gives the server's counters.

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;

use crate::server::app::Shared;
use crate::server::failure::{Failure, Reply};

/// Prometheus metrics
#[utoipa::path(
    get, path = "/metrics", operation_id = "metrics",
    responses((status = OK, description = "Counters, histograms and gauges", body = String, content_type = "text/plain")),
)]
pub(super) async fn show(State(app): Shared) -> Reply {
    app.blocking(|app| {
        let (mut out, overview) = (String::new(), app.with_library(|library| library.overview())?);
        app.metrics.write(&mut out, app.loaded().model().topics().len(), overview).map_err(Failure::internal)?;
        Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], out).into_response())
    })
    .await
}
