//! Adding, listing, searching and correcting the library's documents.

use axum::body::Bytes;
use axum::extract::{Query, State};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{parse, reply};
use crate::Document;
use crate::library::{Filter, Order, SEARCH_RESULTS};
use crate::server::app::Shared;
use crate::server::failure::{Failure, Reply, Result};
use crate::server::keeper::same_lineage;

const PAGE: u32 = 50;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Batch {
    documents: Vec<NewDocument>,
}

#[derive(Deserialize)]
struct NewDocument {
    #[serde(default)]
    id: Value,
    text: String,
    title: Option<String>,
    url: Option<String>,
    date: Option<String>,
    label: Option<String>,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Listing {
    topic: Option<String>,
    since: Option<String>,
    until: Option<String>,
    min_confidence: Option<f32>,
    max_confidence: Option<f32>,
    #[serde(default)]
    sort: Order,
    #[serde(default)]
    offset: u32,
    limit: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Search {
    query: String,
    top: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct One {
    id: String,
    top: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewCorrection {
    id: String,
    /// Null, but never absent.
    #[serde(deserialize_with = "Option::deserialize")]
    topic_id: Option<u32>,
}

#[derive(Serialize)]
struct Documents<T> {
    documents: Vec<T>,
}

fn documents(documents: Vec<impl Serialize>) -> Reply {
    reply(Documents { documents })
}

impl NewDocument {
    /// As a reader makes a document of a row.
    fn into_document(self) -> Result<Document> {
        let id = match self.id {
            Value::String(id) => id,
            Value::Null => String::new(),
            Value::Number(id) => id.to_string(),
            _ => return Err(Failure::bad_request("a document's id must be a string or a number")),
        };
        let date = self.date.as_deref().map(Filter::date).transpose()?;
        let titled = crate::input::titled(self.title.as_deref().unwrap_or_default(), &self.text);
        Ok(Document { id, url: self.url, date, label: self.label, fields: self.fields, ..titled })
    }
}

pub(super) async fn add(State(app): Shared, body: Bytes) -> Reply {
    app.in_library(move |app, library| {
        let batch = parse::<Batch>(&body)?.documents;
        app.check_batch(batch.len(), "documents")?;
        let batch = batch.into_iter().map(NewDocument::into_document).collect::<Result<Vec<_>>>()?;
        documents(library.add(&batch, Some(&app.sorter()))?)
    })
    .await
}

pub(super) async fn list(State(app): Shared, Query(listing): Query<Listing>) -> Reply {
    app.in_library(move |app, library| {
        let Listing { topic, since, until, min_confidence, max_confidence, sort, offset, limit } = listing;
        let filter = Filter {
            shelf: topic.map(|topic| library.shelf(&topic)).transpose()?,
            since: since.as_deref().map(Filter::date).transpose()?,
            until: until.as_deref().map(Filter::date).transpose()?,
            min_confidence,
            max_confidence,
            order: sort,
            offset,
            limit: Some(app.rows("limit", limit, PAGE)?),
            ..Filter::default()
        };
        documents(library.list(&filter)?)
    })
    .await
}

pub(super) async fn show(State(app): Shared, Query(one): Query<One>) -> Reply {
    app.in_library(move |_, library| reply(library.record(&one.id)?)).await
}

pub(super) async fn search(State(app): Shared, Query(search): Query<Search>) -> Reply {
    let top = app.rows("top", search.top, SEARCH_RESULTS)? as usize;
    app.in_library(move |app, library| documents(app.search(library, &search.query, top)?)).await
}

pub(super) async fn similar(State(app): Shared, Query(one): Query<One>) -> Reply {
    let top = app.rows("top", one.top, SEARCH_RESULTS)? as usize;
    app.in_library(move |_, library| documents(library.similar(&one.id, top)?)).await
}

pub(super) async fn corrections(State(app): Shared) -> Reply {
    app.in_library(|_, library| reply(json!({ "corrections": library.corrections()? }))).await
}

pub(super) async fn correct(State(app): Shared, body: Bytes) -> Reply {
    app.in_library(move |app, library| {
        let NewCorrection { id, topic_id } = parse(&body)?;
        // The id comes from /api/topics, which shows a new model before the library has adopted it.
        same_lineage(app.sorter().model().lineage(), library.shelves()?.lineage)?;
        reply(library.correct(&id, Some(topic_id.into()))?)
    })
    .await
}

pub(super) async fn uncorrect(State(app): Shared, Query(one): Query<One>) -> Reply {
    app.in_library(move |_, library| reply(library.correct(&one.id, None)?)).await
}
