//! The pages: plain HTML and forms, with no script.

mod actions;
mod browse;
mod classify;
mod frame;
mod review;
mod search;

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::http::{StatusCode, Uri, header};
use axum::response::Html;
use axum::routing::{get, post};

use super::app::App;
use super::failure::{Failure, Result};
use crate::report::STYLESHEET;

type Page = Result<Html<String>>;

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
        .route("/rename", post(actions::rename))
        .route("/sign-in", post(actions::sign_in))
        .route("/style.css", get(([(header::CONTENT_TYPE, "text/css; charset=utf-8")], style)))
}

fn render(page: impl Template) -> Page {
    page.render().map(Html).map_err(Failure::internal)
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
pub(super) fn failure(status: StatusCode, message: &str, uri: &Uri) -> Page {
    let back = uri.path_and_query().map_or("/", |path| path.as_str()).into();
    render(FailurePage { status, message: if status == StatusCode::UNAUTHORIZED { "" } else { message }, back })
}
