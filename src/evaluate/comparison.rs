//! Two models on the same documents.

use std::collections::BTreeMap;

use serde::Serialize;

use super::bootstrap;
use super::figures::Classes;
use super::level::Level;
use super::scores::Scores;
use crate::Answer;
use crate::stats::{SIGNIFICANCE, mcnemar_p_value};

/// How a model differs from another on the same documents, each at the level that fits the labels better.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The level at which the model is compared.
    pub level: Level,
    /// The level at which the other is.
    pub against_level: Level,
    /// The two accuracies.
    pub accuracy: Difference,
    /// The two macro-F1 scores.
    pub macro_f1: Difference,
    /// How many documents only the model gets right.
    pub only_model_right: usize,
    /// How many only the other gets right.
    pub only_against_right: usize,
    /// The chance of so uneven a split between equally accurate models, by McNemar's exact test.
    pub p_value: f64,
    /// Whether `p_value` is under 0.05: the accuracies differ by more than chance.
    pub significant: bool,
}

/// One figure of two models.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The model's figure.
    pub model: f64,
    /// The other's.
    pub against: f64,
    /// `model − against`.
    pub difference: f64,
    /// The 95% interval of the difference, from resamples that both models share.
    pub interval: [f64; 2],
}

/// An answer's topic and subtopic.
type Names<'m> = [Option<&'m str>; 2];

/// Documents counted by label and by the answers of both models.
#[derive(Default)]
pub(super) struct Pairs<'m>(BTreeMap<(String, [Names<'m>; 2]), usize>);

impl<'m> Pairs<'m> {
    pub fn add(&mut self, label: &str, answers: [&Answer<'m>; 2]) {
        let names = answers.map(|answer| [Level::Topics, Level::Subtopics].map(|level| level.name(answer)));
        *self.0.entry((label.to_owned(), names)).or_default() += 1;
    }

    /// `sides` has each model's level, and its scores at that level.
    pub fn compare(&self, sides: [(Level, &Scores); 2]) -> Comparison {
        let labels = &sides[0].1.confusion.labels;
        let place = |label: &str| labels.binary_search_by(|other| other.as_str().cmp(label)).ok();
        let mut cells = BTreeMap::<(usize, [Option<usize>; 2]), usize>::new();
        for ((label, names), documents) in &self.0 {
            let predicted = [0, 1].map(|side| {
                let (level, scores) = sides[side];
                scores.label_of(names[side][level as usize]).and_then(place)
            });
            *cells.entry((place(label).expect("every label was scored"), predicted)).or_default() += documents;
        }

        let counts = Vec::from_iter(cells.values().copied());
        let intervals = bootstrap::intervals(&counts, &|counts| {
            let [model, against] = [0, 1].map(|side| {
                let cells =
                    cells.keys().zip(counts).map(|(&(label, predicted), &count)| (label, predicted[side], count));
                Classes::new(labels.len(), cells)
            });
            vec![model.accuracy() - against.accuracy(), model.macro_f1() - against.macro_f1()]
        });
        let difference = |figure: fn(&Scores) -> f64, interval| {
            let [model, against] = sides.map(|(_, scores)| figure(scores));
            Difference { model, against, difference: model - against, interval }
        };
        let [only_model_right, only_against_right] = [[true, false], [false, true]].map(|wanted| {
            let fitting =
                cells.iter().filter(|((label, predicted), _)| predicted.map(|got| got == Some(*label)) == wanted);
            fitting.map(|(_, documents)| documents).sum()
        });
        let p_value = mcnemar_p_value(only_model_right, only_against_right);
        Comparison {
            level: sides[0].0,
            against_level: sides[1].0,
            accuracy: difference(|scores| scores.accuracy, intervals[0]),
            macro_f1: difference(|scores| scores.macro_f1, intervals[1]),
            only_model_right,
            only_against_right,
            p_value,
            significant: p_value < SIGNIFICANCE,
        }
    }
}
