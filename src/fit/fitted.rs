//! A new model, and what its fit has to tell.

use std::ops::Range;

use super::notes::Note;
use super::update::changes::Change;
use crate::model::predict::Prediction;
use crate::{Answer, Model, Topic};

/// A new model, and what its fit has to tell.
#[derive(Debug)]
#[non_exhaustive]
pub struct Fitted {
    /// The model.
    pub model: Model,
    /// Its topics, with the excerpts of their examples even if the model keeps none.
    pub topics: Vec<Topic>,
    /// What was chosen, left out or is in doubt.
    pub notes: Vec<Note>,
    /// After an update, what became of each topic.
    pub changes: Vec<Change>,
    pub(super) assignments: Vec<Assignment>,
}

/// A training document's prediction, and its second-best topic with that one's probability.
pub(super) type Assignment = (Prediction, Option<(usize, f32)>);

impl Fitted {
    /// The answers for the documents at these `positions` of the corpus, as the fit gave them. A document whose label was
    /// used has that label, with a confidence of 1. With `with_second`, [`Answer::top`] lists the two best topics.
    ///
    /// They describe [`topics`](Self::topics), whatever edits the model has had since.
    pub fn answers(&self, positions: Range<usize>, with_second: bool) -> Vec<Answer<'_>> {
        let answer = |(prediction, second): &Assignment| {
            let top = [(prediction.topic, prediction.confidence)].into_iter().chain(*second).filter(|_| with_second);
            prediction.answer(&self.topics, &Default::default(), top)
        };
        self.assignments.iter().take(positions.end).skip(positions.start).map(answer).collect()
    }
}
