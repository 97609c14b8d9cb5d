//! The library's documents as what a model learns from.

use std::time::Duration;

use jiff::Timestamp;

use super::{Filter, Library, LibraryError, Result};
use crate::{Corpus, Document, Fitted, Model, Progress, UpdateOptions};

impl Library {
    /// `model` updated on the documents of the latest `window`, and on every correction, whatever its date. None if
    /// the window has no document.
    pub fn update_model(&self, model: &Model, window: Duration, progress: &dyn Progress) -> Result<Option<Fitted>> {
        let since = Some(Timestamp::now().checked_sub(window).unwrap_or(Timestamp::MIN));
        let corpus = self.snapshot(|| {
            let (mut labels, mut corpus) = (self.corrected_names(model)?, Corpus::new());
            let mut numbers = self.numbers(&Filter { since, ..Filter::default() })?;
            if !numbers.is_empty() {
                numbers.extend(labels.keys());
            }
            numbers.sort_unstable();
            numbers.dedup();
            for number in numbers {
                let record = self.record_at(number)?;
                corpus.extend([Document { label: labels.remove(&number), ..Document::new(record.id, record.text) }])?;
            }
            Ok::<_, LibraryError>(corpus)
        })?;
        let options = UpdateOptions { use_labels: true, ..UpdateOptions::default() };
        Ok((!corpus.is_empty()).then(|| model.update(&corpus, options, progress)).transpose()?)
    }

    /// The ids and texts of the documents that pass `filter`.
    pub fn corpus(&self, filter: &Filter) -> Result<Corpus> {
        let mut corpus = Corpus::new();
        self.for_each(filter, |record| Ok::<_, LibraryError>(corpus.extend([Document::new(record.id, record.text)])?))?;
        Ok(corpus)
    }
}
