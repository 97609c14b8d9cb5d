//! Editing the topics in the model's file.

use std::time::{Duration, Instant};

use axum::http::StatusCode;

use super::app::App;
use super::failure::{Failure, Result};
use super::lock;
use crate::library::{Filter, TopicRef};
use crate::{Count, Error, Model};

/// An edit is answered once the library shows it, or after this long if the library is large.
const PATIENCE: Duration = Duration::from_secs(5);

/// A topic without subtopics is split by its latest this many documents, which takes a second or two.
const SPLIT_DOCUMENTS: u32 = 20_000;

pub(super) enum Edit {
    Rename(String),
    MergeInto(u32),
    Split,
    Drop,
}

impl App {
    /// Edits the topic `id` of the models of this `lineage`, and serves the result. The edit is made to what the file
    /// holds once no other program is writing it, so neither's work is lost.
    pub(super) fn edit(&self, lineage: u64, id: u32, edit: &Edit) -> Result<()> {
        let file = lock(&self.file).clone();
        file.edit(|model| {
            same_lineage(lineage, model.lineage())?;
            self.apply(model, id, edit).map(|()| true)
        })?;
        self.reload(&mut lock(&self.file))?;

        let (start, loaded) = (Instant::now(), self.loaded());
        if self.with_library(|library| library.is_classified_by(&loaded))? == Some(true) {
            // Only names have changed.
            return Ok(self.reclassify_library(&())?);
        }
        while start.elapsed() < PATIENCE
            && self.with_library(|library| library.is_classified_by(&self.loaded()))? == Some(false)
        {
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(())
    }

    fn apply(&self, model: &mut Model, id: u32, edit: &Edit) -> Result<()> {
        match edit {
            Edit::Rename(name) if TopicRef::means_uncategorised(name) => {
                let message = format!("{:?} stands for the documents with no topic; choose another name", name.trim());
                return Err(Failure::bad_request(message));
            }
            Edit::Rename(name) => model.rename(id, name)?,
            Edit::MergeInto(other) => model.merge(&[*other, id])?,
            Edit::Drop => model.drop_topic(id)?,
            Edit::Split => match model.split(id) {
                Err(Error::NoSubtopics { .. }) if self.has_library() => {
                    let own =
                        Filter { topic: Some(TopicRef::Id(id)), limit: Some(SPLIT_DOCUMENTS), ..Filter::default() };
                    let corpus = self.with_library(|library| library.corpus(&own))?.unwrap_or_default();
                    model.split_with(id, &corpus, Count::Auto, &())?;
                }
                outcome => drop(outcome?),
            },
        }
        Ok(())
    }

    /// The topic that the one named by `id` has been merged into.
    pub(super) fn survivor_of(&self, id: &str) -> Option<u32> {
        let (id, loaded) = (id.parse().ok()?, self.loaded());
        // Until the library has been sorted with an unrelated model, its ids are those of the one before.
        let is_related = loaded.model().lineage() == lock(&self.library_model).model().lineage();
        is_related.then_some(loaded.model())?.topic(id).map(|topic| topic.id).filter(|&survivor| survivor != id)
    }
}

/// Refuses a topic id that was chosen among the topics of an unrelated model.
pub(super) fn same_lineage(chosen_in: u64, current: u64) -> Result<()> {
    let message = "the model has been replaced by one with other topics; look at those, and try again";
    if chosen_in == current { Ok(()) } else { Err(Failure::new(StatusCode::CONFLICT, message)) }
}
