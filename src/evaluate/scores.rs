//! The figures for one set of answers.

use std::collections::BTreeMap;

use serde::Serialize;

use super::bootstrap;
use super::confidence::{Group, Threshold, thresholds};
use super::figures::{ClassCounts, FIGURES, Table};
use super::matching::{Matching, match_topics};
use crate::stats::share;

/// How well one set of answers fits the labels. A document with no topic, or with a topic that stands for no
/// label, counts as wrong.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Scores {
    /// The share of all documents whose topic stands for their label.
    pub accuracy: f64,
    /// The mean of the labels' F1.
    pub macro_f1: f64,
    /// The F1 of all labels' counts together; above `accuracy` when some documents are put under no label.
    pub micro_f1: f64,
    /// The mean of the labels' F1, weighted by their support.
    pub weighted_f1: f64,
    /// Normalised mutual information, with the documents that have no topic as one more group.
    pub nmi: f64,
    /// The adjusted Rand index, over the same groups.
    pub ari: f64,
    /// The share of all documents that have their topic's commonest label.
    pub purity: f64,
    /// The share of documents with a topic.
    pub answered: f64,
    /// How far the answers' confidence is from the share of them that are right; none without an answer.
    pub calibration_error: Option<f64>,
    /// The 95% interval of each of the figures above.
    pub intervals: Intervals,
    /// How topics were paired with labels.
    pub matching: Matching,
    /// The label that each topic stands for, if any.
    pub topic_labels: BTreeMap<String, Option<String>>,
    /// Each label's figures, sorted by label.
    pub classes: Vec<ClassScores>,
    /// Where each label's documents went.
    pub confusion: Confusion,
    /// Accuracy and the share answered, by rising confidence.
    pub thresholds: Vec<Threshold>,
}

/// The lower and upper end of each figure's 95% bootstrap interval, with the pairing of topics and labels held fixed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are those of `Scores`")]
pub struct Intervals {
    pub accuracy: [f64; 2],
    pub macro_f1: [f64; 2],
    pub micro_f1: [f64; 2],
    pub weighted_f1: [f64; 2],
    pub nmi: [f64; 2],
    pub ari: [f64; 2],
    pub purity: [f64; 2],
    pub answered: [f64; 2],
    pub calibration_error: Option<[f64; 2]>,
}

/// One label's figures.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClassScores {
    /// The label.
    pub label: String,
    /// The topic that stands for it, if any; of several, the one with most of its documents.
    pub topic: Option<String>,
    /// The share of the documents put under the label that have it.
    pub precision: f64,
    /// The share of the label's documents that were put under it.
    pub recall: f64,
    /// The harmonic mean of precision and recall.
    pub f1: f64,
    /// How many documents have the label.
    pub support: usize,
    /// The lower end of the 95% bootstrap interval of `f1`.
    pub f1_low: f64,
    /// Its upper end.
    pub f1_high: f64,
}

/// Documents counted by label and topic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Confusion {
    /// The rows.
    pub labels: Vec<String>,
    /// The columns: topics in the order of their labels, then those without one, then `None` for no topic.
    pub topics: Vec<Option<String>>,
    /// `counts[row][column]`.
    pub counts: Vec<Vec<usize>>,
}

/// Documents of one label that got the same wrong answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mistake<'s> {
    /// Their label.
    pub label: &'s str,
    /// The topic that they got, if any.
    pub topic: Option<&'s str>,
    /// The label that this topic stands for, if any.
    pub predicted_label: Option<&'s str>,
    /// How many they are.
    pub documents: usize,
}

impl Scores {
    /// The label that a topic stands for.
    pub fn label_of(&self, topic: Option<&str>) -> Option<&str> {
        self.topic_labels.get(topic?)?.as_deref()
    }

    /// The wrong cells of the confusion matrix, largest first.
    pub fn mistakes(&self) -> Vec<Mistake<'_>> {
        let Confusion { labels, topics, counts } = &self.confusion;
        let mut mistakes = Vec::new();
        for (label, row) in labels.iter().zip(counts) {
            for (topic, &documents) in topics.iter().zip(row).filter(|(_, documents)| **documents > 0) {
                let topic = topic.as_deref();
                mistakes.push(Mistake { label, topic, predicted_label: self.label_of(topic), documents });
            }
        }
        mistakes.retain(|mistake| mistake.predicted_label != Some(mistake.label));
        mistakes.sort_by_key(|mistake| std::cmp::Reverse(mistake.documents));
        mistakes
    }

    /// `groups` must be sorted by label and topic.
    pub(super) fn new(matching: Matching, labels: &[&str], topics: &[&str], groups: &[Group]) -> Self {
        let mut counts = vec![vec![0; topics.len() + 1]; labels.len()];
        for group in groups {
            counts[group.label][group.topic.unwrap_or(topics.len())] += group.documents;
        }
        let (matching, label_of) = match_topics(matching, labels, topics, &counts);
        let table = Table { labels: labels.len(), label_of: &label_of, groups };
        let sizes = Vec::from_iter(groups.iter().map(|group| group.documents));
        let (figures, classes) = table.figures(&sizes);
        let intervals = bootstrap::intervals(&sizes, &|sizes| {
            let (figures, classes) = table.figures(sizes);
            figures.into_iter().chain(classes.0.iter().map(ClassCounts::f1)).collect()
        });

        let class = |(label, class): (usize, &ClassCounts)| {
            let own = (0..topics.len()).rev().filter(|&topic| label_of[topic] == Some(label));
            let [f1_low, f1_high] = within_unit(intervals[FIGURES + label]);
            ClassScores {
                label: labels[label].to_owned(),
                topic: own.max_by_key(|&topic| counts[label][topic]).map(|topic| topics[topic].to_owned()),
                precision: share(class.right, class.predicted),
                recall: share(class.right, class.support),
                f1: class.f1(),
                support: class.support,
                f1_low,
                f1_high,
            }
        };
        let answers = groups
            .iter()
            .filter_map(|group| Some((group.band, group.documents, label_of[group.topic?] == Some(group.label))));
        let named = |(&topic, label): (&&str, &Option<usize>)| (topic.into(), label.map(|label| labels[label].into()));
        let [accuracy, macro_f1, micro_f1, weighted_f1, nmi, ari, purity, answered, calibration_error] = figures;
        Self {
            accuracy,
            macro_f1,
            micro_f1,
            weighted_f1,
            nmi,
            ari,
            purity,
            answered,
            calibration_error: Some(calibration_error).filter(|error| !error.is_nan()),
            intervals: Intervals::new(std::array::from_fn(|figure| intervals[figure])),
            matching,
            topic_labels: topics.iter().zip(&label_of).map(named).collect(),
            classes: classes.0.iter().enumerate().map(class).collect(),
            confusion: Confusion::new(labels, topics, &label_of, &counts),
            thresholds: thresholds(answers, sizes.iter().sum()),
        }
    }
}

impl Intervals {
    fn new(intervals: [[f64; 2]; FIGURES]) -> Self {
        let [accuracy, macro_f1, micro_f1, weighted_f1, nmi, ari, purity, answered, calibration_error] = intervals;
        Self {
            accuracy: within_unit(accuracy),
            macro_f1: within_unit(macro_f1),
            micro_f1: within_unit(micro_f1),
            weighted_f1: within_unit(weighted_f1),
            nmi: within_unit(nmi),
            ari: ari.map(|end| end.min(1.0)),
            purity: within_unit(purity),
            answered: within_unit(answered),
            calibration_error: Some(within_unit(calibration_error)).filter(|[low, _]| !low.is_nan()),
        }
    }
}

fn within_unit(interval: [f64; 2]) -> [f64; 2] {
    interval.map(|end| end.clamp(0.0, 1.0))
}

impl Confusion {
    fn new(labels: &[&str], topics: &[&str], label_of: &[Option<usize>], counts: &[Vec<usize>]) -> Self {
        let mut columns: Vec<usize> = (0..=topics.len()).collect();
        columns.sort_by_key(|&column| label_of.get(column).copied().flatten().unwrap_or(usize::MAX));
        Self {
            labels: labels.iter().map(|&label| label.to_owned()).collect(),
            topics: columns.iter().map(|&column| topics.get(column).map(|&topic| topic.to_owned())).collect(),
            counts: counts.iter().map(|row| columns.iter().map(|&column| row[column]).collect()).collect(),
        }
    }
}
