//! The pages: plain HTML and forms, with no script.

mod classify;
mod editing;
mod filing;
mod frame;
mod front;
mod listing;
mod numbers;
mod review;
mod search;
mod session;
mod show;
mod topic;

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};

use super::app::App;
use super::failure::{Failure, Reply};
use crate::report::STYLESHEET;

pub(super) fn routes() -> Router<Arc<App>> {
    let style = [STYLESHEET, include_str!("../assets/pages.css")].concat();
    Router::new()
        .route("/", get(front::front))
        .route("/topics/{topic}", get(topic::topic))
        .route("/topics/{topic}/edit", get(editing::page))
        .route("/document", get(search::document))
        .route("/search", get(search::search))
        .route("/classify", get(classify::blank).post(classify::answer))
        .route("/review", get(review::review))
        .route("/correct", post(filing::correct))
        .route("/undo", post(filing::undo))
        .route("/remove", post(filing::remove))
        .route("/rename", post(editing::rename))
        .route("/merge", post(editing::merge))
        .route("/split", post(editing::split))
        .route("/drop", post(editing::drop))
        .route("/sign-in", get(session::form).post(session::sign_in))
        .route("/sign-out", post(session::sign_out))
        .route("/style.css", get(([(header::CONTENT_TYPE, "text/css; charset=utf-8")], style)))
}

fn render(page: impl Template) -> Reply {
    Ok(Html(page.render().map_err(Failure::internal)?).into_response())
}

/// Leads to a path on this server, and nowhere else.
fn back_to(path: &str) -> Response {
    let is_plain = path.bytes().all(|byte| byte.is_ascii_graphic()) && path.parse::<Uri>().is_ok();
    let is_local = path.starts_with('/') && !path[1..].starts_with(['/', '\\']) && is_plain;
    Redirect::to(if is_local { path } else { "/" }).into_response()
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
