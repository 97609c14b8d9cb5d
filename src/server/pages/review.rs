//! What needs a person: the uncategorised, the doubtful, and corrections that have lost their topic. Also what a person
//! has filed.

use askama::Template;
use axum::extract::{Query, State};
use axum::http::Uri;
use serde::Deserialize;

use super::frame::Frame;
use super::listing::{Listing, PAGE, Paging};
use super::{render, show};
use crate::library::{Filter, Order, Story, TopicRef};
use crate::server::app::Shared;
use crate::server::failure::Reply;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Queue {
    Uncategorised,
    Doubtful,
    Filed,
    Unmatched,
}

#[derive(Template)]
#[template(path = "review.html", config = "src/server/askama.toml")]
struct ReviewPage<'a> {
    frame: Frame<'a>,
    queue: Queue,
    listing: Listing,
    matched: u32,
    unmatched: u32,
    /// For each story of the unmatched, the name of the topic that it was filed under.
    lost_topics: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct View {
    show: Option<Queue>,
}

pub(super) async fn review(
    State(app): Shared,
    Query(view): Query<View>,
    Query(paging): Query<Paging>,
    uri: Uri,
) -> Reply {
    app.reading(move |app, library| {
        let frame = Frame::new(app, library, &uri)?;
        let is_only_uncategorised = frame.overview.doubtful == 0 && frame.overview.unreviewed > 0;
        let queue = view.show.unwrap_or(if is_only_uncategorised { Queue::Uncategorised } else { Queue::Doubtful });
        let (matched, unmatched): (Vec<_>, Vec<_>) =
            library.corrections()?.into_iter().partition(|correction| correction.matched);
        let list = |name, filter| Listing::new(library, filter, &paging, "/review".into(), ("show", name));
        let (by_doubt, mut lost_topics) = (Filter { order: Order::Doubt, ..Filter::default() }, Vec::new());
        let listing = match queue {
            Queue::Uncategorised => list("uncategorised", Filter { topic: Some(TopicRef::Uncategorised), ..by_doubt })?,
            Queue::Doubtful => list("doubtful", Filter { doubtful: true, ..by_doubt })?,
            Queue::Filed => list("filed", Filter { corrected: true, ..Filter::default() })?,
            Queue::Unmatched => {
                let mut listing = Listing::default();
                for correction in unmatched.iter().take(PAGE as usize) {
                    listing.stories.push(Story { lead: library.record(&correction.id)?, others: Vec::new() });
                    lost_topics.push(correction.topic.clone().unwrap_or_default());
                }
                listing
            }
        };
        let (matched, unmatched) = (matched.len() as u32, unmatched.len() as u32);
        render(ReviewPage { frame: frame.showing(&listing), queue, listing, matched, unmatched, lost_topics })
    })
    .await
}
