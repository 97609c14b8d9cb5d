//! The pages: plain HTML and forms, with no script.

mod actions;
mod browse;
mod classify;
mod frame;
mod listing;
mod review;
mod search;
mod show;

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse};
use axum::routing::{get, post};

use super::app::App;
use super::failure::{Failure, Reply};
use crate::report::STYLESHEET;

pub(super) fn routes() -> Router<Arc<App>> {
    let style = [STYLESHEET, include_str!("../assets/pages.css")].concat();
    Router::new()
        .route("/", get(browse::overview))
        .route("/topics/{topic}", get(browse::topic))
        .route("/document", get(search::document))
        .route("/search", get(search::search))
        .route("/classify", get(classify::blank).post(classify::answer))
        .route("/review", get(review::review))
        .route("/correct", post(actions::correct))
        .route("/remove", post(actions::remove))
        .route("/rename", post(actions::rename))
        .route("/sign-in", post(actions::sign_in))
        .route("/style.css", get(([(header::CONTENT_TYPE, "text/css; charset=utf-8")], style)))
}

fn render(page: impl Template) -> Reply {
    Ok(Html(page.render().map_err(Failure::internal)?).into_response())
}

/// Shows nothing of the model or the library, since the visitor may have no right to them.
#[derive(Template)]
#[template(path = "failure.html", config = "src/server/askama.toml")]
struct FailurePage<'a> {
    status: StatusCode,
    message: &'a str,
    back: String,
}

/// The page for a request to `uri` that failed: the form for the token, if that is what it lacks.
pub(super) fn failure(status: StatusCode, message: &str, uri: &Uri) -> Reply {
    let back = uri.path_and_query().map_or("/", |path| path.as_str()).into();
    render(FailurePage { status, message: if status == StatusCode::UNAUTHORIZED { "" } else { message }, back })
}
