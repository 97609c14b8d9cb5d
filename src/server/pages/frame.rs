//! What every page shows around its content.

use axum::http::Uri;
use url::form_urlencoded;

use super::listing::Listing;
use super::numbers::{numbers_in, spell};
use crate::library::{Library, Overview, Record, Story, Subtopic, TopicRef, TopicSize};
use crate::server::app::App;
use crate::server::failure::Result;
use crate::server::feeds::feed_path;

/// The parameters that name the documents just filed and the one after them, so that the next page can say so in their
/// place and offer to undo it.
pub(super) const FILED: &str = "filed";
pub(super) const NEXT: &str = "next";

/// The parameter that has the next page confirm a removal.
pub(super) const REMOVED: &str = "removed";

pub(super) struct Frame<'a> {
    app: &'a App,
    /// The library's topics, or else the model's.
    pub overview: Overview,
    /// This page's address, for a form to come back to.
    pub back: String,
    pub filed: Option<Filed>,
    pub has_removed: bool,
    /// Whether the library still shows the topics of an earlier model.
    pub is_behind: bool,
}

/// What has just been filed.
pub(super) struct Filed {
    pub record: Record,
    /// Its number and those of the reports that went with it.
    pub numbers: String,
    pub others: u32,
    next: i64,
}

/// A topic or subtopic.
pub(super) struct Shown<'a> {
    pub id: u32,
    pub name: &'a str,
    pub terms: &'a [String],
    /// Itself, or the topic that it belongs to.
    pub topic: &'a TopicSize,
    /// The ids and names of those that it can be merged into.
    pub siblings: Vec<(u32, &'a str)>,
}

impl Shown<'_> {
    pub fn is_subtopic(&self) -> bool {
        self.id != self.topic.id
    }
}

impl<'a> Frame<'a> {
    pub fn new(app: &'a App, library: &Library, uri: &Uri) -> Result<Self> {
        let pairs = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
        let value = |wanted: &str| pairs.into_iter().find(|(name, _)| name == wanted).map(|(_, value)| value);
        let kept = pairs.filter(|(name, _)| ![FILED, NEXT, REMOVED].contains(&&**name));
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(kept).finish();
        let back = if query.is_empty() { uri.path().into() } else { format!("{}?{query}", uri.path()) };
        let numbers = Vec::from_iter(numbers_in(&value(FILED).unwrap_or_default()));
        let filed = numbers.first().and_then(|number| library.record(&format!("@{number}")).ok()).map(|record| Filed {
            record,
            others: numbers.len() as u32 - 1,
            numbers: spell(numbers.iter().copied()),
            next: value(NEXT).and_then(|next| next.parse().ok()).unwrap_or(0),
        });
        let (has_removed, is_behind) = (value(REMOVED).is_some(), !library.is_classified_by(&app.loaded())?);
        Ok(Self { app, overview: library.overview()?, back, filed, has_removed, is_behind })
    }

    /// For a page that works without a library too.
    pub fn anywhere(app: &'a App, uri: &Uri) -> Result<Self> {
        let of_model = || {
            let loaded = app.loaded();
            let subtopic =
                |topic: &crate::Topic| Subtopic { id: topic.id, name: topic.name.clone(), terms: topic.terms.clone() };
            let topics = loaded.model().topics().iter().map(|topic| TopicSize {
                id: topic.id,
                name: topic.name.clone(),
                size: topic.size as u32,
                terms: topic.terms.clone(),
                subtopics: topic.subtopics.iter().map(subtopic).collect(),
            });
            let (lineage, documents) = (loaded.model().lineage(), loaded.model().summary().documents as u32);
            let overview = Overview { topics: topics.collect(), lineage, documents, ..Overview::default() };
            Self { app, overview, back: uri.path().into(), filed: None, has_removed: false, is_behind: false }
        };
        Ok(app.with_library(|library| Self::new(app, library, uri))?.unwrap_or_else(of_model))
    }

    /// Makes forms come back to the same page of `listing`.
    pub fn showing(self, listing: &Listing) -> Self {
        Self { back: listing.pinned.clone().unwrap_or(self.back), ..self }
    }

    pub fn has_library(&self) -> bool {
        self.app.has_library()
    }

    pub fn has_token(&self) -> bool {
        self.app.access.has_token()
    }

    pub fn feed(&self, topic: &TopicRef, by_story: bool) -> String {
        feed_path(self.app, *topic, by_story)
    }

    pub fn topic(&self, id: u32) -> Option<Shown<'_>> {
        let topics = &self.overview.topics;
        topics.iter().find_map(|topic| {
            let (name, terms, mut siblings): (_, _, Vec<_>) = match topic.subtopics.iter().find(|own| own.id == id) {
                Some(own) => {
                    (&own.name, &own.terms, topic.subtopics.iter().map(|other| (other.id, &*other.name)).collect())
                }
                None if topic.id == id => {
                    (&topic.name, &topic.terms, topics.iter().map(|other| (other.id, &*other.name)).collect())
                }
                None => return None,
            };
            siblings.retain(|(other, _)| *other != id);
            Some(Shown { id, name, terms, topic, siblings })
        })
    }

    /// Where among `stories` to say what has just been filed: at that story, or else where it was.
    pub fn place_of_filed(&self, stories: &[Story]) -> Option<usize> {
        let filed = self.filed.as_ref()?;
        let place = |number| stories.iter().position(|story| story.reports().any(|record| record.number == number));
        Some(place(filed.record.number).or_else(|| place(filed.next)).unwrap_or(stories.len()))
    }
}
