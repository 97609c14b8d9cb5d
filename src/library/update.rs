//! The library's documents as what a model learns from.

use std::time::Duration;

use jiff::Timestamp;

use super::{Filter, Library, LibraryError, Result};
use crate::{Corpus, Document, Fitted, Model, Progress, UpdateOptions};

impl Library {
    /// `model` updated on the documents of the latest `window`, and on every correction, whatever its date. None if
    /// the window has no document.
    pub fn update_model(&self, model: &Model, window: Duration, progress: &dyn Progress) -> Result<Option<Fitted>> {
        let (since, mut corpus) = (Timestamp::now().checked_sub(window).unwrap_or(Timestamp::MIN), Corpus::new());
        self.add_window_to(&mut corpus, model, since)?;
        let options = UpdateOptions { use_labels: true, ..UpdateOptions::default() };
        Ok((!corpus.is_empty()).then(|| model.update(&corpus, options, progress)).transpose()?)
    }

    /// Adds the documents from `since` on to `corpus`. If there are any, it also adds the earlier ones that have a
    /// correction. A correction that matches a topic of `model` is the document's label.
    pub(crate) fn add_window_to(&self, corpus: &mut Corpus, model: &Model, since: Timestamp) -> Result<()> {
        self.snapshot(|| {
            let mut labels = self.corrected_names(model)?;
            let mut numbers = self.numbers(&Filter { since: Some(since), ..Filter::default() })?;
            if !numbers.is_empty() {
                numbers.extend(labels.keys());
            }
            numbers.sort_unstable();
            numbers.dedup();
            for number in numbers {
                let record = self.record_at(number)?;
                let document = Document::new(record.id, record.text);
                corpus.extend([Document {
                    label: labels.remove(&number),
                    date: Some(record.date),
                    title: record.title,
                    url: record.url,
                    ..document
                }])?;
            }
            Ok(())
        })
    }

    /// The ids and texts of the documents that pass `filter`.
    pub fn corpus(&self, filter: &Filter) -> Result<Corpus> {
        let mut corpus = Corpus::new();
        self.for_each(filter, |record| Ok::<_, LibraryError>(corpus.extend([Document::new(record.id, record.text)])?))?;
        Ok(corpus)
    }
}
