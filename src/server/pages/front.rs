//! The front page: each topic's main recent stories, and how the feeds are doing.

use askama::Template;
use axum::extract::State;
use axum::http::Uri;
use jiff::Timestamp;

use super::frame::Frame;
use super::{render, show};
use crate::library::{Library, Story, Subscription, TopicRef, TopicSize};
use crate::server::app::Shared;
use crate::server::failure::Reply;

/// The stories of each topic.
const STORIES: usize = 4;

/// The subtopics that are linked for each topic; its own page has them all.
const SUBTOPICS: usize = 5;

#[derive(Template)]
#[template(path = "front.html", config = "src/server/askama.toml")]
struct FrontPage<'a> {
    frame: &'a Frame<'a>,
    /// Each topic with its stories, those that have none last.
    sections: Vec<(&'a TopicSize, Vec<Story>)>,
    feeds: Vec<Subscription>,
}

impl FrontPage<'_> {
    fn last_fetch(&self) -> Option<Timestamp> {
        self.feeds.iter().filter_map(|feed| feed.fetched).max()
    }

    fn failing(&self) -> Vec<&Subscription> {
        self.feeds.iter().filter(|feed| feed.error.is_some()).collect()
    }
}

pub(super) async fn front(State(app): Shared, uri: Uri) -> Reply {
    app.blocking(move |app| {
        let of_library = app.with_library(|library| {
            app.assign_few_stories(library);
            library.snapshot(|| page(&Frame::new(app, library, &uri)?, Some(library)))
        })?;
        of_library.map_or_else(|| page(&Frame::anywhere(app, &uri)?, None), Ok)
    })
    .await
}

fn page(frame: &Frame, library: Option<&Library>) -> Reply {
    let topics = &frame.overview.topics;
    let (mut stories, mut feeds) = (vec![Vec::new(); topics.len()], Vec::new());
    if let Some(library) = library {
        stories = library.main_stories(&Vec::from_iter(topics.iter().map(|topic| TopicRef::Id(topic.id))), STORIES)?;
        feeds = library.describe_subscriptions(false)?;
    }
    let mut sections = Vec::from_iter(topics.iter().zip(stories));
    sections.sort_by_key(|(_, stories)| stories.is_empty());
    render(FrontPage { frame, sections, feeds })
}
