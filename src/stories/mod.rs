//! Groups the documents that report one event. It needs no model, and uses dates where there are any.
//!
//! [`Stories`] takes documents and gives each a story's id. It turns them into TF-IDF vectors (`vectors`, `stock`) and then
//! clusters those bottom-up (`merge`), comparing only the pairs that an inverted index suggests (`index`). `cluster`
//! says how alike two clusters are.
//!
//! ```
//! use latenta::Document;
//! use latenta::stories::Stories;
//!
//! let headlines = ["Storm closes the harbour bridge", "Bakers win a prize", "Harbour bridge shut by storm"];
//! let documents = headlines.map(|text| Document::new(text, text));
//! let mut stories = Stories::new();
//! documents.iter().for_each(|document| stories.add(document));
//! assert_eq!(stories.finish(), [0, 1, 0]);
//!
//! // Later, more documents join those stories or start new ones.
//! let mut stories = Stories::new().first_id(2);
//! documents.iter().zip([0, 1, 0]).for_each(|(document, id)| stories.add_assigned(document, id));
//! stories.add(&Document::new("d", "Library opens on Sundays"));
//! stories.add(&Document::new("e", "Harbour bridge reopens after the storm"));
//! assert_eq!(stories.finish(), [2, 0]);
//! ```

mod cluster;
mod index;
mod merge;
mod stock;
mod vectors;

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};

use crate::text::Token;
use crate::{Document, Language};
use cluster::Cluster;
use stock::StockPhrases;

/// How far before the oldest new document to look for those to give to [`Stories::add_assigned`]. Only the last week's
/// stories can be joined, but the weeks before show which words are rare and which phrases are stock.
pub const RECENT: SignedDuration = SignedDuration::from_hours(28 * 24);

/// Documents that are waiting to be grouped. Only the opening words and the date of each are kept.
#[derive(Debug, Default)]
pub struct Stories {
    openings: Vec<Box<str>>,
    dates: Vec<Option<Timestamp>>,
    /// The story of each document that has one already.
    assigned: Vec<Option<u64>>,
    language: Option<Language>,
    first_id: u64,
    tokens: Vec<Token>,
}

impl Stories {
    /// Starts with no documents.
    pub fn new() -> Self {
        Self::default()
    }

    /// The language of the stop words and stems. By default it is detected.
    #[must_use]
    pub fn language(self, language: Language) -> Self {
        Self { language: Some(language), ..self }
    }

    /// The lowest id to give a new story; 0 by default. New ids are also above all those of the assigned documents.
    #[must_use]
    pub fn first_id(self, first_id: u64) -> Self {
        Self { first_id, ..self }
    }

    /// Adds a document that needs a story.
    pub fn add(&mut self, document: &Document) {
        self.push(document, None);
    }

    /// Adds a document that has a story, which new documents may join. It keeps its id: two such stories never merge.
    pub fn add_assigned(&mut self, document: &Document, story_id: u64) {
        self.first_id = self.first_id.max(story_id.saturating_add(1));
        self.push(document, Some(story_id));
    }

    /// The story of each document given to [`add`](Self::add), in that order. New stories are numbered as they first
    /// occur. The work is done on the current rayon pool, and its size doesn't change the result.
    pub fn finish(mut self) -> Vec<u64> {
        // In order of date, the documents that are compared lie near each other in memory.
        let mut order = Vec::from_iter(0..self.dates.len());
        order.sort_by_key(|&index| self.dates[index].unwrap_or(Timestamp::MAX));
        let stock = StockPhrases::new(&self.openings, &self.dates);
        let texts = order.iter().map(|&index| std::mem::take(&mut self.openings[index])).collect();
        let vectors = vectors::tf_idf(texts, &stock, self.language);
        let cluster = |(vector, &index): (_, &usize)| Cluster::new(vector, self.dates[index], self.assigned[index]);
        let mut roots = vec![0; order.len()];
        for (root, &index) in
            merge::agglomerate(vectors.into_iter().zip(&order).map(cluster).collect()).into_iter().zip(&order)
        {
            roots[index] = root;
        }

        let known = roots.iter().zip(&self.assigned).filter_map(|(&root, &story_id)| Some((root, story_id?)));
        let (mut ids, mut next_id) = (HashMap::<_, _>::from_iter(known), self.first_id);
        let mut new_id = || {
            let id = next_id;
            next_id = id.saturating_add(1);
            id
        };
        let new = roots.iter().zip(&self.assigned).filter(|(_, story_id)| story_id.is_none());
        new.map(|(&root, _)| *ids.entry(root).or_insert_with(&mut new_id)).collect()
    }

    fn push(&mut self, document: &Document, story_id: Option<u64>) {
        self.openings.push(vectors::opening(&document.text, &mut self.tokens).into());
        self.dates.push(document.date);
        self.assigned.push(story_id);
    }
}
