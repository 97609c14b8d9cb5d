//! Listing and renaming topics.

use axum::body::Bytes;
use axum::extract::{Path, State};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{parse, reply};
use crate::Topic;
use crate::server::app::Shared;
use crate::server::failure::Reply;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Renaming {
    name: String,
}

pub(super) async fn list(State(app): Shared) -> Reply {
    app.aside(|app| {
        let sorter = app.sorter();
        let shelves =
            app.lend(|library| library.shelves())?.filter(|shelves| shelves.lineage == sorter.model().lineage());
        let counted = |topic: &Topic| {
            let mut row = row(topic);
            if let Some(stored) =
                shelves.iter().flat_map(|shelves| &shelves.topics).find(|stored| stored.id == topic.id)
            {
                row["documents"] = stored.size.into();
            }
            row
        };
        reply(json!({ "topics": Vec::from_iter(sorter.model().topics().iter().map(counted)) }))
    })
    .await
}

pub(super) async fn rename(State(app): Shared, Path(id): Path<u32>, body: Bytes) -> Reply {
    app.aside(move |app| {
        app.rename(app.sorter().model().lineage(), id, &parse::<Renaming>(&body)?.name)?;
        reply(row(app.sorter().model().known_topic(id)?))
    })
    .await
}

fn row(topic: &Topic) -> Value {
    let Topic { id, name, size, terms, examples, subtopics, .. } = topic;
    let subtopics = Vec::from_iter(subtopics.iter().map(row));
    json!({ "id": id, "name": name, "size": size, "terms": terms, "examples": examples, "subtopics": subtopics })
}
