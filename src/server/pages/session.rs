//! Signing in and out.

use axum::Form;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::{FailurePage, back_to, render};
use crate::server::app::Shared;

#[derive(Deserialize)]
pub(super) struct SignIn {
    token: String,
    back: String,
}

pub(super) async fn form(State(app): Shared) -> Response {
    let page = FailurePage { status: StatusCode::UNAUTHORIZED, message: "", back: "/".into() };
    if app.access.has_token() { render(page).into_response() } else { back_to("/") }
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

pub(super) async fn sign_out(State(app): Shared) -> Response {
    (app.access.expired_cookie().map(|cookie| [(header::SET_COOKIE, cookie)]), back_to("/sign-in")).into_response()
}
