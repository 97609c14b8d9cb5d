//! How the topics compare with the labels that documents came with.

use std::collections::BTreeMap;

use super::entry::{Entry, Shortlist};
use super::matrix::Matrix;
use crate::evaluate::{EvaluateOptions, Evaluation, Level, ModelEvaluator};
use crate::{Answer, Document, Model, Result};

/// With more, the column holds something other than classes.
pub const MAX_LABELS: usize = 500;
/// The documents that are kept of each label in each topic, at first.
const EXAMPLES: usize = 50;
/// Past this many examples in all, which is about 10 MB, each list is halved.
const MAX_EXAMPLES: usize = 20_000;

pub struct Labels<'m> {
    model: &'m Model,
    /// Taken at the end.
    evaluator: Option<ModelEvaluator<'m>>,
    /// The most confident answers, by label and by the id of the subtopic or topic.
    examples: BTreeMap<String, BTreeMap<Option<u32>, Shortlist<'m>>>,
    kept: usize,
    /// How long a list of examples may be.
    most: usize,
}

pub enum Agreement<'r> {
    NoLabels,
    TooManyLabels,
    Scored(Box<Evaluation>, Matrix<'r>),
}

impl<'m> Labels<'m> {
    pub fn new(model: &'m Model) -> Result<Self> {
        let evaluator = Some(ModelEvaluator::new(model, None, &EvaluateOptions::default())?);
        Ok(Self { model, evaluator, examples: BTreeMap::new(), kept: 0, most: EXAMPLES })
    }

    pub fn add(&mut self, document: &Document, answer: &Answer<'m>) {
        let Some(label) = document.usable_label().filter(|_| self.examples.len() <= MAX_LABELS) else { return };
        self.evaluator.iter_mut().for_each(|evaluator| evaluator.count(label, answer));
        let list = self.examples.entry(label.to_owned()).or_default().entry(Level::Subtopics.id(answer)).or_default();
        self.kept -= list.entries().len();
        list.offer(self.most, answer.subtopic_confidence.unwrap_or(answer.confidence), || Entry::new(document, answer));
        self.kept += list.entries().len();
        if self.kept > MAX_EXAMPLES && self.most > 1 {
            (self.most, self.kept) = (self.most / 2, 0);
            for list in self.examples.values_mut().flat_map(BTreeMap::values_mut) {
                list.truncate(self.most);
                self.kept += list.entries().len();
            }
        }
    }

    pub fn finish(&mut self) -> Result<Agreement<'_>> {
        Ok(match (self.evaluator.take(), self.examples.len()) {
            (None, _) | (_, 0) => Agreement::NoLabels,
            (Some(evaluator), ..=MAX_LABELS) => {
                let evaluation = evaluator.finish()?;
                let examples =
                    self.examples.values().map(|lists| lists.values().flat_map(Shortlist::entries).collect());
                let matrix = Matrix::new(self.model, &evaluation, examples.collect());
                Agreement::Scored(Box::new(evaluation), matrix)
            }
            _ => Agreement::TooManyLabels,
        })
    }
}
