//! What needs a person: the uncategorised, the doubtful, and corrections that have lost their topic.

use askama::Template;
use axum::extract::{Query, State};
use axum::http::Uri;
use serde::Deserialize;

use super::frame::Frame;
use super::listing::{Listing, PAGE};
use super::{render, show};
use crate::library::{Filter, Record, TopicRef};
use crate::server::app::Shared;
use crate::server::failure::Reply;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Queue {
    Uncategorised,
    Doubtful,
    Unmatched,
}

#[derive(Template)]
#[template(path = "review.html", config = "src/server/askama.toml")]
struct ReviewPage<'a> {
    frame: Frame<'a>,
    queue: Queue,
    listing: Listing,
    unmatched: u32,
    /// The first unmatched corrections: each document, with the name of the topic that it was filed under.
    lost: Vec<(Record, String)>,
}

#[derive(Deserialize)]
pub(super) struct View {
    show: Option<Queue>,
    page: Option<u32>,
}

pub(super) async fn review(State(app): Shared, Query(view): Query<View>, uri: Uri) -> Reply {
    app.in_library(move |app, library| {
        library.snapshot(|| {
            let frame = Frame::new(app, library, &uri)?;
            let queue =
                view.show.unwrap_or(if frame.overview.unreviewed > 0 { Queue::Uncategorised } else { Queue::Doubtful });
            let (filter, total, name) = if queue == Queue::Doubtful {
                (Filter { doubtful: true, ..Filter::default() }, frame.overview.doubtful, "doubtful")
            } else {
                let filter = Filter { topic: Some(TopicRef::Uncategorised), unreviewed: true, ..Filter::default() };
                (filter, frame.overview.unreviewed, "uncategorised")
            };
            let listing = Listing::new(library, filter, total, view.page, format!("/review?show={name}"))?;
            let mut corrections = library.corrections()?;
            corrections.retain(|correction| !correction.matched);
            let (unmatched, mut lost) = (corrections.len() as u32, Vec::new());
            for correction in corrections.into_iter().take(PAGE as usize) {
                lost.push((library.record(&correction.id)?, correction.topic.unwrap_or_default()));
            }
            render(ReviewPage { frame, queue, listing, unmatched, lost })
        })
    })
    .await
}
