//! The stories of one topic or subtopic.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::Uri;
use serde::Deserialize;

use super::frame::{Frame, Shown};
use super::listing::{Listing, Paging};
use super::{render, show};
use crate::library::{Filter, Order, TopicRef};
use crate::server::app::Shared;
use crate::server::failure::Reply;
use crate::server::feeds::moved;

const ORDERS: [(Order, &str, &str); 3] = [
    (Order::Newest, "newest", "Newest"),
    (Order::Confidence, "confidence", "Most certain"),
    (Order::Doubt, "doubt", "Least certain"),
];

#[derive(Template)]
#[template(path = "topic.html", config = "src/server/askama.toml")]
struct TopicPage<'a> {
    frame: &'a Frame<'a>,
    topic_ref: TopicRef,
    /// None for the uncategorised.
    shown: Option<Shown<'a>>,
    name: String,
    sort: &'static str,
    listing: Listing,
}

impl TopicPage<'_> {
    fn is_within(&self, id: &u32) -> bool {
        self.shown.as_ref().is_some_and(|shown| shown.topic.id == *id)
    }
}

#[derive(Deserialize)]
pub(super) struct View {
    #[serde(default)]
    sort: Order,
}

pub(super) async fn topic(
    State(app): Shared,
    Path(topic): Path<String>,
    Query(view): Query<View>,
    Query(paging): Query<Paging>,
    uri: Uri,
) -> Reply {
    if let Some(survivor) = app.survivor_of(&topic) {
        return Ok(moved(&format!("/topics/{survivor}"), &uri));
    }
    app.reading(move |app, library| {
        let topic_ref = library.find_topic(&topic)?;
        let (order, sort, _) = ORDERS.into_iter().find(|(order, ..)| *order == view.sort).unwrap_or(ORDERS[0]);
        let filter = Filter { topic: Some(topic_ref), order, ..Filter::default() };
        let listing = Listing::new(library, filter, &paging, format!("/topics/{topic_ref}"), ("sort", sort))?;
        let frame = Frame::new(app, library, &uri)?.showing(&listing);
        let shown = if let TopicRef::Id(id) = topic_ref { frame.topic(id) } else { None };
        render(TopicPage { frame: &frame, topic_ref, shown, name: library.topic_name(topic_ref)?, sort, listing })
    })
    .await
}
