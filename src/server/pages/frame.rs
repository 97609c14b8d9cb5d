//! What every page shows around its content.

use axum::http::Uri;
use url::form_urlencoded;

use crate::library::{Library, Overview, Record, TopicRef, TopicSize};
use crate::server::app::App;
use crate::server::failure::Result;
use crate::server::feeds::feed_path;

/// The parameter that names a document just corrected, so that the next page can say so and offer to undo it.
pub(super) const FILED: &str = "filed";

/// The parameter that has the next page confirm a removal.
pub(super) const REMOVED: &str = "removed";

pub(super) struct Frame<'a> {
    app: &'a App,
    /// The library's topics, or else the model's.
    pub overview: Overview,
    /// This page's address, for a form to come back to.
    pub back: String,
    pub filed: Option<Record>,
    pub has_removed: bool,
}

impl<'a> Frame<'a> {
    pub fn new(app: &'a App, library: &Library, uri: &Uri) -> Result<Self> {
        let pairs = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
        let has_removed = pairs.into_iter().any(|(name, _)| name == REMOVED);
        let (filed, kept): (Vec<_>, Vec<_>) =
            pairs.filter(|(name, _)| name != REMOVED).partition(|(name, _)| name == FILED);
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(kept).finish();
        let back = if query.is_empty() { uri.path().into() } else { format!("{}?{query}", uri.path()) };
        let filed =
            filed.first().and_then(|(_, id)| library.record(id).ok()).filter(|record| record.assignment.corrected);
        Ok(Self { app, overview: library.overview()?, back, filed, has_removed })
    }

    /// For a page that works without a library too.
    pub fn anywhere(app: &'a App, uri: &Uri) -> Result<Self> {
        let of_model = || {
            let loaded = app.loaded();
            let topics = loaded.model().topics().iter().map(|topic| TopicSize {
                id: topic.id,
                name: topic.name.clone(),
                size: topic.size as u32,
                terms: topic.terms.clone(),
            });
            let (lineage, documents) = (loaded.model().lineage(), loaded.model().summary().documents as u32);
            let overview = Overview { topics: topics.collect(), lineage, documents, ..Overview::default() };
            Self { app, overview, back: uri.path().into(), filed: None, has_removed: false }
        };
        Ok(app.with_library(|library| Self::new(app, library, uri))?.unwrap_or_else(of_model))
    }

    pub fn has_library(&self) -> bool {
        self.app.has_library()
    }

    pub fn feed(&self, topic: &TopicRef) -> String {
        feed_path(self.app, *topic)
    }

    /// A bar's width for a topic, as a percentage of the largest.
    pub fn width(&self, topic: &TopicSize) -> u64 {
        let largest = self.overview.topics.iter().map(|topic| topic.size).fold(1, u32::max);
        100 * u64::from(topic.size) / u64::from(largest)
    }
}
