//! Pasting a text to classify.

use askama::Template;
use axum::Form;
use axum::extract::State;
use axum::http::Uri;
use serde::Deserialize;

use super::frame::Frame;
use super::{render, show};
use crate::server::app::Shared;
use crate::server::failure::Reply;
use crate::{Answer, ClassifyOptions};

#[derive(Template)]
#[template(path = "classify.html", config = "src/server/askama.toml")]
struct ClassifyPage<'a> {
    frame: Frame<'a>,
    text: &'a str,
    answer: Option<Answer<'a>>,
}

#[derive(Deserialize)]
pub(super) struct Pasted {
    text: String,
}

pub(super) async fn blank(State(app): Shared, uri: Uri) -> Reply {
    app.blocking(move |app| render(ClassifyPage { frame: Frame::anywhere(app, &uri)?, text: "", answer: None })).await
}

pub(super) async fn answer(State(app): Shared, uri: Uri, Form(Pasted { text }): Form<Pasted>) -> Reply {
    app.blocking(move |app| {
        let (loaded, options) = (app.loaded(), ClassifyOptions { top: 4, explain: true, ..ClassifyOptions::default() });
        let answer = loaded.model().classify_batch(&[&text], &options)?.pop();
        render(ClassifyPage { frame: Frame::anywhere(app, &uri)?, text: &text, answer })
    })
    .await
}
