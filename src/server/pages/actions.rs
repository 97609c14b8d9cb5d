//! The forms that change something. Each leads back to the page that it was on.

use axum::Form;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::frame::{FILED, REMOVED};
use super::{FailurePage, render};
use crate::library::TopicRef;
use crate::server::app::Shared;
use crate::server::failure::Reply;
use crate::server::reload::same_lineage;

#[derive(Deserialize)]
pub(super) struct Correction {
    /// Percent-encoded once more, because a browser rewrites the line breaks in a form's values.
    id: String,
    /// None undoes the correction.
    topic: Option<String>,
    lineage: u64,
    back: String,
}

#[derive(Deserialize)]
pub(super) struct Removal {
    /// As in a [`Correction`].
    id: String,
}

#[derive(Deserialize)]
pub(super) struct Renaming {
    id: u32,
    name: String,
    lineage: u64,
    back: String,
}

#[derive(Deserialize)]
pub(super) struct SignIn {
    token: String,
    back: String,
}

pub(super) async fn correct(State(app): Shared, Form(form): Form<Correction>) -> Reply {
    app.in_library(move |_, library| {
        same_lineage(form.lineage, library.overview()?.lineage)?;
        let topic = form.topic.map(|topic| library.find_topic(&topic)).transpose()?;
        library.correct(&decode(&form.id), topic)?;
        let joint = if form.back.contains('?') { '&' } else { '?' };
        Ok(back_to(&if topic.is_some() { format!("{}{joint}{FILED}={}", form.back, form.id) } else { form.back }))
    })
    .await
}

/// Leads to the document's topic, since its own page is gone.
pub(super) async fn remove(State(app): Shared, Form(form): Form<Removal>) -> Reply {
    app.in_library(move |app, library| {
        let record = library.record(&decode(&form.id))?;
        app.check_erased(library.remove(&[record.id])?);
        Ok(back_to(&format!("/topics/{}?{REMOVED}", TopicRef::from(record.assignment.topic_id))))
    })
    .await
}

pub(super) async fn rename(State(app): Shared, Form(form): Form<Renaming>) -> Reply {
    app.blocking(move |app| app.rename(form.lineage, form.id, &form.name).map(|()| back_to(&form.back))).await
}

pub(super) async fn sign_in(State(app): Shared, headers: HeaderMap, Form(form): Form<SignIn>) -> Response {
    let status = StatusCode::UNAUTHORIZED;
    match app.access.cookie(&form.token, &headers) {
        Some(cookie) => ([(header::SET_COOKIE, cookie)], back_to(&form.back)).into_response(),
        None => {
            (status, render(FailurePage { status, message: "that is not the token", back: form.back })).into_response()
        }
    }
}

fn decode(id: &str) -> String {
    url::form_urlencoded::parse(id.as_bytes()).map(|(id, _)| id).collect()
}

/// Leads to a path on this server, and nowhere else.
fn back_to(path: &str) -> Response {
    let is_local =
        path.starts_with('/') && !path[1..].starts_with(['/', '\\']) && path.is_ascii() && path.parse::<Uri>().is_ok();
    Redirect::to(if is_local { path } else { "/" }).into_response()
}
