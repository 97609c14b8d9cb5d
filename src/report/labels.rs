//! How the topics compare with the labels that documents came with.

use std::collections::BTreeSet;

use super::format::share;
use crate::evaluate::{Evaluation, Evaluator};
use crate::{Answer, Document, Model, Result, Topic};

/// With more, the column holds something other than classes.
pub const MAX_LABELS: usize = 500;
/// A larger confusion matrix can't be read, and would swell the page.
const MAX_CELLS: usize = 25_000;

#[derive(Default)]
pub struct Labels {
    distinct: BTreeSet<String>,
    evaluator: Evaluator,
}

pub enum Comparison<'m> {
    NoLabels,
    TooManyLabels,
    Scored(Box<Evaluation>, Option<Matrix<'m>>),
}

/// The confusion matrix.
pub struct Matrix<'m> {
    /// None stands for no topic.
    pub columns: Vec<Option<&'m Topic>>,
    /// Each label with its cells.
    pub rows: Vec<(String, Vec<Cell>)>,
}

pub struct Cell {
    pub documents: usize,
    /// Of its row.
    pub share: f64,
    /// Whether the column's topic stands for the row's label.
    pub paired: bool,
}

impl Labels {
    pub fn add(&mut self, document: &Document, answer: &Answer) {
        let Some(label) = document.usable_label().filter(|_| self.distinct.len() <= MAX_LABELS) else { return };
        if !self.distinct.contains(label) {
            self.distinct.insert(label.to_owned());
        }
        self.evaluator.add(label, answer.topic, Some(answer.best.topic), answer.best.confidence);
    }

    pub fn finish(self, model: &Model) -> Result<Comparison<'_>> {
        Ok(match self.distinct.len() {
            0 => Comparison::NoLabels,
            labels @ ..=MAX_LABELS => {
                let evaluation = self.evaluator.finish(model.topics().iter().map(|topic| &topic.name))?;
                let matrix = (labels * model.topics().len() <= MAX_CELLS).then(|| Matrix::new(&evaluation, model));
                Comparison::Scored(Box::new(evaluation), matrix)
            }
            _ => Comparison::TooManyLabels,
        })
    }
}

impl<'m> Matrix<'m> {
    fn new(evaluation: &Evaluation, model: &'m Model) -> Self {
        let confusion = &evaluation.scores.confusion;
        let named = |name: &Option<String>| model.topics().iter().find(|topic| Some(&topic.name) == name.as_ref());
        let rows = evaluation.scores.classes.iter().zip(&confusion.counts).map(|(class, counts)| {
            let cells = counts.iter().zip(&confusion.topics).map(|(&documents, topic)| Cell {
                documents,
                share: share(documents, class.support),
                paired: topic.is_some() && *topic == class.topic,
            });
            (class.label.clone(), cells.collect())
        });
        Self { columns: confusion.topics.iter().map(named).collect(), rows: rows.collect() }
    }
}
