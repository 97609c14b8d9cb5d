//! The forms that file or remove documents. A filing leads back to its own place on the page that it was made on.

use axum::Form;
use axum::extract::State;
use serde::Deserialize;

use super::back_to;
use super::frame::{FILED, NEXT, REMOVED};
use super::numbers::{numbers_in, spell};
use crate::library::TopicRef;
use crate::server::app::Shared;
use crate::server::edit::same_lineage;
use crate::server::failure::Reply;

#[derive(Deserialize)]
pub(super) struct Correction {
    /// Percent-encoded once more, because a browser rewrites the line breaks in a form's values.
    id: String,
    /// The numbers of the reports that were folded beneath it, which go with it.
    #[serde(default)]
    others: String,
    /// None gives the documents back to the model.
    topic: Option<String>,
    lineage: u64,
    back: String,
    /// The number of the document after it in its list, which marks its place once it has left.
    #[serde(default)]
    next: i64,
}

#[derive(Deserialize)]
pub(super) struct Undoing {
    numbers: String,
    back: String,
}

#[derive(Deserialize)]
pub(super) struct Removal {
    /// As in a [`Correction`].
    id: String,
}

pub(super) async fn correct(State(app): Shared, Form(form): Form<Correction>) -> Reply {
    app.in_library(move |app, library| {
        same_lineage(form.lineage, library.overview()?.lineage)?;
        let topic = form.topic.map(|topic| library.find_topic(&topic)).transpose()?;
        let numbers =
            Vec::from_iter([library.record(&decode(&form.id))?.number].into_iter().chain(numbers_in(&form.others)));
        app.check_batch(numbers.len(), "documents")?;
        library.correct_all(&ids(&numbers), topic)?;
        let joint = if form.back.contains('?') { '&' } else { '?' };
        Ok(back_to(&format!("{}{joint}{FILED}={}&{NEXT}={}#filed", form.back, spell(numbers), form.next)))
    })
    .await
}

pub(super) async fn undo(State(app): Shared, Form(form): Form<Undoing>) -> Reply {
    app.in_library(move |app, library| {
        let numbers = Vec::from_iter(numbers_in(&form.numbers));
        app.check_batch(numbers.len(), "documents")?;
        library.undo_corrections(&ids(&numbers))?;
        Ok(back_to(&format!("{}#d{}", form.back, numbers.first().unwrap_or(&0))))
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

fn ids(numbers: &[i64]) -> Vec<String> {
    numbers.iter().map(|number| format!("@{number}")).collect()
}

fn decode(id: &str) -> String {
    url::form_urlencoded::parse(id.as_bytes()).map(|(id, _)| id).collect()
}
