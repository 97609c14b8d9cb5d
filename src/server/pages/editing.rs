//! Renaming, merging, splitting and dropping topics.

use askama::Template;
use axum::Form;
use axum::extract::{Path, State};
use axum::http::{StatusCode, Uri};
use axum::response::IntoResponse;
use serde::Deserialize;

use super::frame::{Frame, Shown};
use super::{back_to, render, show};
use crate::server::app::{App, Shared};
use crate::server::edit::Edit;
use crate::server::failure::{Failure, Reply};

#[derive(Template)]
#[template(path = "edit.html", config = "src/server/askama.toml")]
struct EditPage<'a> {
    frame: &'a Frame<'a>,
    shown: Shown<'a>,
    /// Why the edit that was just asked for was not made.
    problem: Option<&'a str>,
    /// The name that was refused, to be mended rather than typed again.
    typed: Option<&'a str>,
}

#[derive(Deserialize)]
pub(super) struct Editing {
    id: u32,
    lineage: u64,
    #[serde(default)]
    name: String,
    into: Option<u32>,
}

pub(super) async fn page(State(app): Shared, Path(id): Path<u32>) -> Reply {
    app.blocking(move |app| show_forms(app, id, None, None)).await
}

pub(super) async fn rename(State(app): Shared, Form(form): Form<Editing>) -> Reply {
    app.blocking(move |app| apply(app, &form, Edit::Rename(form.name.clone()))).await
}

pub(super) async fn merge(State(app): Shared, Form(form): Form<Editing>) -> Reply {
    let into = form.into.ok_or_else(|| Failure::bad_request("choose the topic to merge it into"))?;
    app.blocking(move |app| apply(app, &form, Edit::MergeInto(into))).await
}

pub(super) async fn split(State(app): Shared, Form(form): Form<Editing>) -> Reply {
    app.blocking(move |app| apply(app, &form, Edit::Split)).await
}

pub(super) async fn drop(State(app): Shared, Form(form): Form<Editing>) -> Reply {
    app.blocking(move |app| apply(app, &form, Edit::Drop)).await
}

/// Leads to what has become of the topic, or shows the forms again with the reason for a refusal.
fn apply(app: &App, form: &Editing, edit: Edit) -> Reply {
    match (app.edit(form.lineage, form.id, &edit), &edit) {
        (Ok(()), Edit::Rename(_)) if app.has_library() => Ok(back_to(&format!("/topics/{}", form.id))),
        (Ok(()), Edit::MergeInto(into)) if app.has_library() => Ok(back_to(&format!("/topics/{into}"))),
        (Ok(()), _) => Ok(back_to("/")),
        (Err(failure), _) if failure.status.is_client_error() && form.lineage == app.loaded().model().lineage() => {
            let typed = matches!(edit, Edit::Rename(_)).then_some(&*form.name);
            Ok((failure.status, show_forms(app, form.id, Some(&failure.message), typed)?).into_response())
        }
        (Err(failure), _) => Err(failure),
    }
}

fn show_forms(app: &App, id: u32, problem: Option<&str>, typed: Option<&str>) -> Reply {
    let frame = Frame::anywhere(app, &Uri::from_static("/topics"))?;
    let shown =
        frame.topic(id).ok_or_else(|| Failure::new(StatusCode::NOT_FOUND, format!("there is no topic {id}")))?;
    render(EditPage { frame: &frame, shown, problem, typed })
}
