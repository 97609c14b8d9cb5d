//! Searching by meaning, and one document with those nearest to it.

use askama::Template;
use axum::extract::{Query, State};
use axum::http::Uri;
use serde::Deserialize;

use super::frame::Frame;
use super::listing::PAGE;
use super::{render, show};
use crate::library::{LibraryError, Record, TopicRef};
use crate::search::SearchError;
use crate::server::app::Shared;
use crate::server::failure::Reply;

#[derive(Template)]
#[template(path = "search.html", config = "src/server/askama.toml")]
struct SearchPage<'a> {
    frame: Frame<'a>,
    query: String,
    records: Vec<Record>,
    /// Why there are none.
    hint: Option<String>,
}

#[derive(Template)]
#[template(path = "document.html", config = "src/server/askama.toml")]
struct DocumentPage<'a> {
    frame: Frame<'a>,
    record: Record,
    similar: Vec<Record>,
}

#[derive(Deserialize)]
pub(super) struct Search {
    #[serde(default)]
    query: String,
}

#[derive(Deserialize)]
pub(super) struct One {
    id: String,
}

pub(super) async fn search(State(app): Shared, Query(Search { query }): Query<Search>, uri: Uri) -> Reply {
    app.in_library(move |app, library| {
        let (records, hint) = match app.search(library, &query, PAGE as usize) {
            Err(LibraryError::Search(error @ SearchError::NoKnownWords)) => (Vec::new(), Some(error.to_string())),
            other => (other?, None),
        };
        render(SearchPage { frame: Frame::new(app, library, &uri)?, query, records, hint })
    })
    .await
}

pub(super) async fn document(State(app): Shared, Query(One { id }): Query<One>, uri: Uri) -> Reply {
    app.in_library(move |app, library| {
        let similar = match library.similar(&id, 5) {
            Err(LibraryError::Search(SearchError::BlankDocument(_)) | LibraryError::NoModel) => Vec::new(),
            other => other?,
        };
        render(DocumentPage { frame: Frame::new(app, library, &uri)?, record: library.record(&id)?, similar })
    })
    .await
}
