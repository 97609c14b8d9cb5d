//! The figures for one set of answers.

use std::collections::BTreeMap;

use serde::Serialize;

use super::agreement::Contingency;
use super::confidence::{Bands, Threshold};
use super::matching::{Matching, match_topics};
use super::share;

/// How well one set of answers fits the labels. A document with no topic, or with a topic that stands for no
/// label, counts as wrong.
#[derive(Clone, Debug, PartialEq, Serialize)]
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

/// One label's figures.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClassScores {
    /// The label.
    pub label: String,
    /// The topic that stands for it, if any.
    pub topic: Option<String>,
    /// The share of that topic's documents that have the label.
    pub precision: f64,
    /// The share of the label's documents that got that topic.
    pub recall: f64,
    /// The harmonic mean of precision and recall.
    pub f1: f64,
    /// How many documents have the label.
    pub support: usize,
}

/// Documents counted by label and topic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Confusion {
    /// The rows.
    pub labels: Vec<String>,
    /// The columns: topics in the order of their labels, then those without one, then `None` for no topic.
    pub topics: Vec<Option<String>>,
    /// `counts[row][column]`.
    pub counts: Vec<Vec<usize>>,
}

/// Documents that share a label, a topic and a band of confidence.
pub(super) struct Group {
    pub label: usize,
    pub topic: Option<usize>,
    pub band: usize,
    pub documents: usize,
    pub confidence_sum: f64,
}

impl Scores {
    pub(super) fn new(labels: &[&str], topics: &[&str], groups: &[Group]) -> Self {
        let no_topic = topics.len();
        let mut counts = vec![vec![0; no_topic + 1]; labels.len()];
        for group in groups {
            counts[group.label][group.topic.unwrap_or(no_topic)] += group.documents;
        }
        let table = Contingency::new(&counts);
        let (matching, label_of) = match_topics(labels, topics, &counts);

        let (mut right, mut predicted) = (0, 0);
        let mut classes = Vec::with_capacity(labels.len());
        for (label, &support) in table.row_sums.iter().enumerate() {
            let topic = label_of.iter().position(|&matched| matched == Some(label));
            let (hits, size) = topic.map_or((0, 0), |topic| (counts[label][topic], table.column_sums[topic]));
            right += hits;
            predicted += size;
            classes.push(ClassScores {
                label: labels[label].to_owned(),
                topic: topic.map(|topic| topics[topic].to_owned()),
                precision: share(hits, size),
                recall: share(hits, support),
                f1: share(2 * hits, size + support),
                support,
            });
        }

        let mut bands = Bands::default();
        for group in groups {
            if let Some(topic) = group.topic {
                bands.add(group.band, group.documents, group.confidence_sum, label_of[topic] == Some(group.label));
            }
        }

        let commonest = |topic: usize| counts.iter().map(|row| row[topic]).max().unwrap_or(0);
        let named = |(&topic, label): (&&str, &Option<usize>)| (topic.into(), label.map(|label| labels[label].into()));
        Self {
            accuracy: share(right, table.total),
            macro_f1: classes.iter().map(|class| class.f1).sum::<f64>() / labels.len() as f64,
            micro_f1: share(2 * right, predicted + table.total),
            weighted_f1: classes.iter().map(|class| class.f1 * class.support as f64).sum::<f64>() / table.total as f64,
            nmi: table.nmi(),
            ari: table.ari(),
            purity: share((0..no_topic).map(commonest).sum(), table.total),
            answered: share(table.total - table.column_sums[no_topic], table.total),
            calibration_error: bands.calibration_error(),
            matching,
            topic_labels: topics.iter().zip(&label_of).map(named).collect(),
            classes,
            confusion: Confusion::new(labels, topics, &label_of, &counts),
            thresholds: bands.thresholds(table.total),
        }
    }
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
