//! What every page shows around its content, and how values are written.

use axum::http::Uri;
use url::form_urlencoded;

use crate::library::{Filter, Library, Record, Shelf, Shelves, TopicSize};
use crate::server::app::App;
use crate::server::failure::Result;
use crate::server::feeds::feed_path;

/// Documents on a page.
pub(super) const PAGE: u32 = 30;

/// The parameter that names a document just corrected, so that the next page can say so and offer to undo it.
pub(super) const FILED: &str = "filed";

pub(super) struct Frame<'a> {
    app: &'a App,
    /// The library's topics, or else the model's.
    pub shelves: Shelves,
    /// This page's address, for a form to come back to.
    pub back: String,
    pub filed: Option<Record>,
}

impl<'a> Frame<'a> {
    pub fn new(app: &'a App, library: &Library, uri: &Uri) -> Result<Self> {
        let pairs = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
        let (filed, kept): (Vec<_>, Vec<_>) = pairs.partition(|(name, _)| name == FILED);
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(kept).finish();
        let back = if query.is_empty() { uri.path().into() } else { format!("{}?{query}", uri.path()) };
        let filed = filed.first().and_then(|(_, id)| library.record(id).ok()).filter(|record| record.verdict.corrected);
        Ok(Self { app, shelves: library.shelves()?, back, filed })
    }

    /// For a page that works without a library too.
    pub fn anywhere(app: &'a App, uri: &Uri) -> Result<Self> {
        let of_model = || {
            let sorter = app.sorter();
            let topics = sorter.model().topics().iter().map(|topic| TopicSize {
                id: topic.id,
                name: topic.name.clone(),
                size: topic.size as u32,
                terms: topic.terms.clone(),
            });
            let (lineage, documents) = (sorter.model().lineage(), sorter.model().summary().documents as u32);
            let shelves = Shelves { topics: topics.collect(), lineage, documents, ..Shelves::default() };
            Self { app, shelves, back: uri.path().into(), filed: None }
        };
        Ok(app.lend(|library| Self::new(app, library, uri))?.unwrap_or_else(of_model))
    }

    pub fn has_library(&self) -> bool {
        self.app.has_library()
    }

    pub fn feed(&self, shelf: &Shelf) -> String {
        feed_path(self.app, *shelf)
    }

    /// A bar's width for a topic, as a percentage of the largest.
    pub fn width(&self, topic: &TopicSize) -> u64 {
        let largest = self.shelves.topics.iter().map(|topic| topic.size).fold(1, u32::max);
        100 * u64::from(topic.size) / u64::from(largest)
    }
}

/// One page of a list.
pub(super) struct Listing {
    pub records: Vec<Record>,
    /// From 1.
    pub page: u32,
    pub pages: u32,
    /// The start of each page's address.
    pub address: String,
}

impl Listing {
    /// Page `page` of the `total` documents that pass `filter`; the last, if corrections have emptied that one.
    pub fn new(library: &Library, filter: Filter, total: u32, page: Option<u32>, address: String) -> Result<Self> {
        let pages = total.div_ceil(PAGE).max(1);
        let page = page.unwrap_or(1).clamp(1, pages);
        let records = library.list(&Filter { offset: (page - 1) * PAGE, limit: Some(PAGE), ..filter })?;
        Ok(Self { records, page, pages, address })
    }
}

/// Functions for the templates, which pass everything by reference or by value as they see fit.
pub(super) mod show {
    use std::borrow::Borrow;

    use crate::library::{Record, Shelf, TopicSize};
    use crate::report::format;

    /// The classes that give a topic's mark its colour and shape.
    pub fn class(topic: impl Into<Shelf>) -> String {
        match topic.into() {
            Shelf::Topic(id) => crate::report::topic_class(id),
            Shelf::Uncategorised => String::new(),
        }
    }

    pub fn count(count: impl Borrow<u32>) -> String {
        format::count(*count.borrow() as usize)
    }

    pub fn documents(count: impl Borrow<u32>) -> String {
        format::counted(*count.borrow() as usize, "document")
    }

    pub fn percent(share: impl Borrow<f32>) -> String {
        format::percent(f64::from(*share.borrow()))
    }

    pub fn terms(topic: &TopicSize) -> String {
        topic.terms[..topic.terms.len().min(10)].join(", ")
    }

    /// The start of what follows the heading.
    pub fn summary(record: &Record) -> String {
        record.title.as_ref().map(|_| crate::excerpt(record.body())).unwrap_or_default()
    }

    /// A message as a sentence.
    pub fn sentence(message: &str) -> String {
        let mut letters = message.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
    }
}
