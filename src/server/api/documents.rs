//! Adding, listing, searching, correcting and removing the library's documents.

use axum::body::Bytes;
use axum::extract::{Query, State};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::{IntoParams, ToSchema};

use super::body::{parse, reply};
use crate::Document;
use crate::library::{Added, Correction, Filter, Library, Order, Record, Removed, SEARCH_RESULTS};
use crate::server::app::Shared;
use crate::server::edit::same_lineage;
use crate::server::failure::{Failure, Reply, Result};

const PAGE: u32 = 50;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Batch {
    documents: Vec<NewDocument>,
    /// Take a document whose id is stored with another text for an edit of that. The earlier version is kept.
    #[serde(default)]
    replace: bool,
}

/// Any other keys are kept as `fields`.
#[derive(Deserialize, ToSchema)]
struct NewDocument {
    /// A string or a number; by default, a hash of the text.
    #[serde(default)]
    id: Value,
    text: String,
    /// Classified with the text.
    title: Option<String>,
    /// Stored, never fetched.
    url: Option<String>,
    /// Such as 2024-03-01 or 2024-03-01T12:00Z.
    date: Option<String>,
    /// Stored; it is not a correction.
    label: Option<String>,
    #[serde(flatten)]
    #[schema(value_type = HashMap<String, Value>)]
    fields: Map<String, Value>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
pub(super) struct Listing {
    /// An id, a name or `uncategorised`.
    topic: Option<String>,
    /// This date or later.
    #[param(example = "2024-03-01")]
    since: Option<String>,
    /// Before this date.
    until: Option<String>,
    #[param(minimum = 0, maximum = 1)]
    min_confidence: Option<f32>,
    #[param(minimum = 0, maximum = 1)]
    max_confidence: Option<f32>,
    #[serde(default)]
    #[param(inline)]
    sort: Order,
    #[serde(default)]
    offset: u32,
    #[param(default = json!(PAGE))]
    limit: Option<u32>,
}

/// At least one condition is needed.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
pub(super) struct Removal {
    /// An id, a name or `uncategorised`.
    topic: Option<String>,
    /// This date or later.
    since: Option<String>,
    /// Before this date.
    #[param(example = "2020-01-01")]
    until: Option<String>,
    min_confidence: Option<f32>,
    max_confidence: Option<f32>,
    /// Spare the documents that have been corrected.
    #[serde(default)]
    uncorrected: bool,
    /// Only count them.
    #[serde(default)]
    dry_run: bool,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
pub(super) struct Search {
    #[param(example = "striker")]
    query: String,
    #[param(default = json!(SEARCH_RESULTS))]
    top: Option<u32>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
pub(super) struct Similar {
    /// The document's id.
    #[param(example = "a1")]
    id: String,
    #[param(default = json!(SEARCH_RESULTS))]
    top: Option<u32>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
pub(super) struct One {
    /// The document's id.
    #[param(example = "a1")]
    id: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewCorrection {
    id: String,
    /// Null for uncategorised, but never absent.
    #[serde(deserialize_with = "Option::deserialize")]
    #[schema(required)]
    topic_id: Option<u32>,
}

#[derive(Serialize, ToSchema)]
struct Documents {
    documents: Vec<Record>,
}

#[derive(Serialize, ToSchema)]
struct AddedDocuments {
    documents: Vec<Added>,
}

#[derive(Serialize, ToSchema)]
struct Corrections {
    corrections: Vec<Correction>,
}

fn documents(documents: Vec<Record>) -> Reply {
    reply(Documents { documents })
}

fn select(library: &Library, topic: Option<String>, since: Option<String>, until: Option<String>) -> Result<Filter> {
    Ok(Filter {
        topic: topic.map(|topic| library.find_topic(&topic)).transpose()?,
        since: since.as_deref().map(Filter::date).transpose()?,
        until: until.as_deref().map(Filter::date).transpose()?,
        ..Filter::default()
    })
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

/// Classify and store documents, all or none
#[utoipa::path(
    post, path = "/api/documents", operation_id = "addDocuments",
    request_body(content = Batch, example = json!({"documents": [
        {"id": "a1", "title": "Cup final", "text": "The striker scored twice.", "date": "2024-03-01", "desk": "night"}
    ]})),
    responses((status = OK, description = "What became of each", body = AddedDocuments)),
)]
pub(super) async fn add(State(app): Shared, body: Bytes) -> Reply {
    app.in_library(move |app, library| {
        let Batch { documents: batch, replace } = parse(&body)?;
        app.check_batch(batch.len(), "documents")?;
        let batch = batch.into_iter().map(NewDocument::into_document).collect::<Result<Vec<_>>>()?;
        let store = if replace { Library::replace } else { Library::add };
        reply(AddedDocuments { documents: store(library, &batch, Some(&app.loaded()))? })
    })
    .await
}

/// List documents
#[utoipa::path(
    get, path = "/api/documents", operation_id = "listDocuments",
    params(Listing),
    responses((status = OK, description = "The documents that match", body = Documents)),
)]
pub(super) async fn list(State(app): Shared, Query(listing): Query<Listing>) -> Reply {
    app.reading(move |app, library| {
        let Listing { topic, since, until, min_confidence, max_confidence, sort, offset, limit } = listing;
        let limit = Some(app.rows("limit", limit, PAGE)?);
        let filter = Filter {
            min_confidence,
            max_confidence,
            order: sort,
            offset,
            limit,
            ..select(library, topic, since, until)?
        };
        documents(library.list(&filter)?)
    })
    .await
}

/// Remove the documents that match, for good
#[utoipa::path(
    delete, path = "/api/documents", operation_id = "removeDocuments",
    params(Removal),
    responses((status = OK, description = "How many were removed, or would be", body = Removed)),
)]
pub(super) async fn remove_matching(State(app): Shared, Query(removal): Query<Removal>) -> Reply {
    app.in_library(move |app, library| {
        let Removal { topic, since, until, min_confidence, max_confidence, uncorrected, dry_run } = removal;
        if topic.is_none() && since.is_none() && until.is_none() && min_confidence.or(max_confidence).is_none() {
            return Err(Failure::bad_request(
                "say what to remove, with topic, since, until or a bound on the confidence",
            ));
        }
        // A topic's id comes from /api/topics, which shows a new model before the library has been reclassified with it.
        same_lineage(app.loaded().model().lineage(), library.overview()?.lineage)?;
        let filter = Filter { min_confidence, max_confidence, uncorrected, ..select(library, topic, since, until)? };
        if dry_run {
            return reply(Removed { removed: library.count(&filter)?, erased: false });
        }
        reply(app.check_erased(library.remove_matching(&filter)?))
    })
    .await
}

/// Remove one document, for good
#[utoipa::path(
    delete, path = "/api/document", operation_id = "removeDocument",
    params(One),
    responses((status = OK, description = "It was removed", body = Removed)),
)]
pub(super) async fn remove(State(app): Shared, Query(one): Query<One>) -> Reply {
    app.in_library(move |app, library| reply(app.check_erased(library.remove(&[one.id])?))).await
}

/// Get one document
#[utoipa::path(
    get, path = "/api/document", operation_id = "getDocument",
    params(One),
    responses((status = OK, description = "The document", body = Record)),
)]
pub(super) async fn show(State(app): Shared, Query(one): Query<One>) -> Reply {
    app.reading(move |_, library| reply(library.record(&one.id)?)).await
}

/// Search by words and by meaning
#[utoipa::path(
    get, path = "/api/search", operation_id = "search",
    params(Search),
    responses((status = OK, description = "Those that have the words, and then the nearest in meaning", body = Documents)),
)]
pub(super) async fn search(State(app): Shared, Query(search): Query<Search>) -> Reply {
    let top = app.rows("top", search.top, SEARCH_RESULTS)? as usize;
    app.in_library(move |app, library| documents(app.search(library, &search.query, top)?)).await
}

/// Find the documents nearest to one
#[utoipa::path(
    get, path = "/api/similar", operation_id = "similar",
    params(Similar),
    responses((status = OK, description = "The nearest documents, best first", body = Documents)),
)]
pub(super) async fn similar(State(app): Shared, Query(one): Query<Similar>) -> Reply {
    let top = app.rows("top", one.top, SEARCH_RESULTS)? as usize;
    app.in_library(move |_, library| documents(library.similar(&one.id, top)?)).await
}

/// List the corrections
#[utoipa::path(
    get, path = "/api/corrections", operation_id = "listCorrections",
    responses((status = OK, description = "Every correction, unmatched ones first", body = Corrections)),
)]
pub(super) async fn corrections(State(app): Shared) -> Reply {
    app.in_library(|_, library| reply(Corrections { corrections: library.corrections()? })).await
}

/// Correct a document's topic
#[utoipa::path(
    post, path = "/api/corrections", operation_id = "correct",
    request_body(content = NewCorrection, example = json!({"id": "a1", "topic_id": 1})),
    responses((status = OK, description = "The corrected document", body = Record)),
)]
pub(super) async fn correct(State(app): Shared, body: Bytes) -> Reply {
    app.in_library(move |app, library| {
        let NewCorrection { id, topic_id } = parse(&body)?;
        // The id comes from /api/topics, which shows a new model before the library has been reclassified with it.
        same_lineage(app.loaded().model().lineage(), library.overview()?.lineage)?;
        reply(library.correct(&id, Some(topic_id.into()))?)
    })
    .await
}

/// Give a document back to the model
#[utoipa::path(
    delete, path = "/api/corrections", operation_id = "undoCorrection",
    params(One),
    responses((status = OK, description = "The document, with the model's answer", body = Record)),
)]
pub(super) async fn uncorrect(State(app): Shared, Query(one): Query<One>) -> Reply {
    app.in_library(move |_, library| reply(library.correct(&one.id, None)?)).await
}
