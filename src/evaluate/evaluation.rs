//! The result of an evaluation.

use serde::Serialize;

use super::comparison::Comparison;
use super::confidence::PrecisionTarget;
use super::level::Level;
use super::scores::Scores;

/// The figures as the model answers, and with every answer forced.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// How many documents were scored.
    pub documents: usize,
    /// As answered: "no matching topic" counts as wrong. In JSON these are top-level keys.
    #[serde(flatten)]
    pub scores: Scores,
    /// With each document given its best topic, however poor the match. Topics are paired with labels afresh.
    pub forced: Scores,
    /// The threshold that reaches a precision, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub precision: Option<PrecisionTarget>,
    /// The same figures for a model's subtopics. A topic that has none stands for itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtopics: Option<Box<Evaluation>>,
    /// For a model with subtopics, the level that has the higher macro-F1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_level: Option<Level>,
    /// How a second model did on the same documents, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
}

impl Evaluation {
    /// The figures of the level that fits the labels better.
    pub fn at_best_level(&self) -> &Self {
        self.subtopics.as_deref().filter(|_| self.best_level == Some(Level::Subtopics)).unwrap_or(self)
    }
}
