//! Listing and renaming topics.

use axum::body::Bytes;
use axum::extract::{Path, State};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::body::{parse, reply};
use crate::Topic;
use crate::server::app::Shared;
use crate::server::edit::Edit;
use crate::server::failure::{Failure, Reply};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Renaming {
    name: String,
}

#[derive(Serialize, ToSchema)]
struct Topics<'m> {
    topics: Vec<TopicRow<'m>>,
}

#[derive(Serialize, ToSchema)]
struct TopicRow<'m> {
    #[serde(flatten)]
    topic: &'m Topic,
    /// How many of the library's documents it holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    documents: Option<u32>,
}

/// List the topics
#[utoipa::path(
    get, path = "/api/topics", operation_id = "listTopics",
    responses((status = OK, description = "The model's topics", body = Topics)),
)]
pub(super) async fn list(State(app): Shared) -> Reply {
    app.blocking(|app| {
        let loaded = app.loaded();
        let overview = app.with_library(|library| library.overview())?;
        let overview = overview.filter(|overview| overview.lineage == loaded.model().lineage());
        let size = |id| Some(overview.as_ref()?.topics.iter().find(|stored| stored.id == id)?.size);
        let rows = loaded.model().topics().iter().map(|topic| TopicRow { topic, documents: size(topic.id) });
        reply(Topics { topics: rows.collect() })
    })
    .await
}

/// Rename a topic, in the model file
#[utoipa::path(
    patch, path = "/api/topics/{id}", operation_id = "renameTopic",
    params(("id" = u32, Path, example = 1)),
    request_body(content = Renaming, example = json!({"name": "Sport"})),
    responses((status = OK, description = "The renamed topic", body = Topic)),
)]
pub(super) async fn rename(State(app): Shared, Path(id): Path<u32>, body: Bytes) -> Reply {
    app.blocking(move |app| {
        app.edit(app.loaded().model().lineage(), id, &Edit::Rename(parse::<Renaming>(&body)?.name))?;
        reply(app.loaded().model().topic(id).ok_or_else(|| Failure::internal("the model has been replaced"))?)
    })
    .await
}
