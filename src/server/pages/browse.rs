//! The overview of topics, and the documents of one.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::Uri;
use serde::Deserialize;

use super::frame::Frame;
use super::listing::Listing;
use super::{render, show};
use crate::library::{Filter, Library, Order, Record, TopicRef, TopicSize};
use crate::server::app::Shared;
use crate::server::failure::Reply;

const ORDERS: [(Order, &str, &str); 3] = [
    (Order::Newest, "newest", "Newest"),
    (Order::Confidence, "confidence", "Most certain"),
    (Order::Doubt, "doubt", "Least certain"),
];

#[derive(Template)]
#[template(path = "overview.html", config = "src/server/askama.toml")]
struct OverviewPage<'a> {
    frame: &'a Frame<'a>,
    /// Each topic, with its newest documents.
    cards: Vec<(&'a TopicSize, Vec<Record>)>,
}

#[derive(Template)]
#[template(path = "topic.html", config = "src/server/askama.toml")]
struct TopicPage<'a> {
    frame: &'a Frame<'a>,
    topic_ref: TopicRef,
    /// None for the uncategorised.
    topic: Option<&'a TopicSize>,
    name: String,
    size: u32,
    sort: &'static str,
    listing: Listing,
}

#[derive(Deserialize)]
pub(super) struct View {
    #[serde(default)]
    sort: Order,
    page: Option<u32>,
}

pub(super) async fn overview(State(app): Shared, uri: Uri) -> Reply {
    app.blocking(move |app| {
        let page = |frame: Frame, library: Option<&Library>| {
            let mut cards = Vec::new();
            for topic in &frame.overview.topics {
                let filter = Filter { topic: Some(TopicRef::Id(topic.id)), limit: Some(3), ..Filter::default() };
                cards.push((topic, library.map_or(Ok(Vec::new()), |library| library.list(&filter))?));
            }
            render(OverviewPage { frame: &frame, cards })
        };
        let of_library =
            app.with_library(|library| library.snapshot(|| page(Frame::new(app, library, &uri)?, Some(library))))?;
        of_library.map_or_else(|| page(Frame::anywhere(app, &uri)?, None), Ok)
    })
    .await
}

pub(super) async fn topic(State(app): Shared, Path(topic): Path<String>, Query(view): Query<View>, uri: Uri) -> Reply {
    app.in_library(move |app, library| {
        library.snapshot(|| {
            let frame = Frame::new(app, library, &uri)?;
            // A subtopic is shown among the documents of its topic.
            let topic_ref = library.parent_topic(library.find_topic(&topic)?)?;
            let topic = frame.overview.topics.iter().find(|topic| TopicRef::Id(topic.id) == topic_ref);
            let size = topic.map_or(frame.overview.uncategorised, |topic| topic.size);
            let (order, sort, _) = ORDERS.into_iter().find(|(order, ..)| *order == view.sort).unwrap_or(ORDERS[0]);
            let filter = Filter { topic: Some(topic_ref), order, ..Filter::default() };
            let listing = Listing::new(library, filter, size, view.page, format!("/topics/{topic_ref}?sort={sort}"))?;
            render(TopicPage {
                frame: &frame,
                topic_ref,
                topic,
                name: library.topic_name(topic_ref)?,
                size,
                sort,
                listing,
            })
        })
    })
    .await
}
