//! Searching, and one document with the other reports of its story and those nearest to it.

use askama::Template;
use axum::extract::{Query, State};
use axum::http::Uri;
use serde::Deserialize;

use super::frame::Frame;
use super::listing::PAGE;
use super::{render, show};
use crate::library::{LibraryError, Record, Story, TopicRef};
use crate::search::SearchError;
use crate::server::app::Shared;
use crate::server::failure::Reply;

/// The similar documents on a document's page.
const SIMILAR: usize = 5;

#[derive(Template)]
#[template(path = "search.html", config = "src/server/askama.toml")]
struct SearchPage<'a> {
    frame: Frame<'a>,
    query: String,
    found: Vec<Story>,
}

#[derive(Template)]
#[template(path = "document.html", config = "src/server/askama.toml")]
struct DocumentPage<'a> {
    frame: Frame<'a>,
    record: Record,
    others: Vec<Record>,
    similar: Vec<Story>,
}

impl DocumentPage<'_> {
    /// Whether it is this document that has just been filed, rather than a similar one.
    fn is_filed(&self) -> bool {
        self.frame.filed.as_ref().is_some_and(|filed| filed.record.number == self.record.number)
    }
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
    app.reading(move |app, library| {
        let records = match app.search(library, &query, PAGE as usize) {
            Err(LibraryError::Search(SearchError::NoKnownWords)) => Vec::new(),
            other => other?,
        };
        let found = Story::fold(records.into_iter().filter(Record::is_near));
        render(SearchPage { frame: Frame::new(app, library, &uri)?, query, found })
    })
    .await
}

pub(super) async fn document(State(app): Shared, Query(One { id }): Query<One>, uri: Uri) -> Reply {
    app.reading(move |app, library| {
        let (record, story) = (library.record(&id)?, library.story_of(&id)?);
        let others = Vec::from_iter(story.reports().filter(|other| other.number != record.number).cloned());
        let nearest = match library.similar(&id, SIMILAR + others.len()) {
            Err(LibraryError::Search(SearchError::BlankDocument(_)) | LibraryError::NoModel) => Vec::new(),
            other => other?,
        };
        let is_listed = |near: &Record| others.iter().any(|other| other.number == near.number);
        let similar = Story::fold(nearest.into_iter().filter(|near| near.is_near() && !is_listed(near)).take(SIMILAR));
        render(DocumentPage { frame: Frame::new(app, library, &uri)?, record, others, similar })
    })
    .await
}
