//! Counts answers as they stream past.

use std::collections::BTreeMap;

use super::confidence::{Group, PrecisionTarget, band_of, step_of};
use super::evaluation::Evaluation;
use super::matching::Matching;
use super::scores::Scores;

/// The confusion matrix grows with the labels. Public sets of classes have up to a few thousand; a column with more
/// nearly always holds ids or free text.
const MAX_LABELS: usize = 5000;

/// Collects labels and answers, in memory that depends on the labels and topics but not on the documents.
#[derive(Clone, Debug, Default)]
pub struct Evaluator {
    matching: Matching,
    precision: Option<f64>,
    labels: Names,
    topics: Names,
    answered: Tallies,
    forced: Tallies,
    /// The answers by label, topic and exact confidence, which only the search for a precision needs.
    exact: BTreeMap<(usize, usize, u16), usize>,
}

/// Why there is no evaluation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EvaluationError {
    /// Nothing was added.
    #[error("there are no labelled documents to evaluate; give documents that each have a label")]
    NoDocuments,
    /// An answer named a topic that the model does not have.
    #[error("an answer has the topic {0:?}, which is not among the topics given; pass every topic's name")]
    UnknownTopic(String),
    /// The labels can't be classes.
    #[error("there are over {MAX_LABELS} different labels, which is the limit; name a column of classes as the label")]
    TooManyLabels,
}

/// The documents and the sum of their confidences, by label, topic and band of confidence.
type Tallies = BTreeMap<(usize, Option<usize>, usize), (usize, f64)>;

/// Numbers names in the order that they first come.
#[derive(Clone, Debug, Default)]
struct Names(BTreeMap<String, usize>);

impl Names {
    fn number(&mut self, name: &str) -> usize {
        self.0.get(name).copied().unwrap_or_else(|| {
            let next = self.0.len();
            self.0.insert(name.to_owned(), next);
            next
        })
    }

    /// By number, where each name stands in a list.
    fn places(&self, place: impl Fn(&str) -> Option<usize>) -> Result<Vec<usize>, EvaluationError> {
        let mut places = vec![0; self.0.len()];
        for (name, &number) in &self.0 {
            places[number] = place(name).ok_or_else(|| EvaluationError::UnknownTopic(name.clone()))?;
        }
        Ok(places)
    }
}

impl Evaluator {
    pub(super) fn new(matching: Matching, precision: Option<f64>) -> Self {
        Self { matching, precision, ..Self::default() }
    }

    /// Counts one document. `topic` is the answer, or `None` for no matching topic; `forced_topic` is the best topic
    /// anyway, `None` only for a text with no known word; `confidence` is that best topic's.
    pub fn add(&mut self, label: &str, topic: Option<&str>, forced_topic: Option<&str>, confidence: f32) {
        if self.check().is_err() {
            return;
        }
        let label = self.labels.number(label);
        let confidence = if confidence.is_nan() { 0.0 } else { confidence.clamp(0.0, 1.0) };
        for (tallies, topic) in [(&mut self.answered, topic), (&mut self.forced, forced_topic)] {
            let topic = topic.map(|topic| self.topics.number(topic));
            let (documents, confidence_sum) = tallies.entry((label, topic, band_of(confidence))).or_default();
            *documents += 1;
            *confidence_sum += f64::from(confidence);
        }
        if let Some(topic) = topic.filter(|_| self.precision.is_some()) {
            *self.exact.entry((label, self.topics.number(topic), step_of(confidence))).or_default() += 1;
        }
    }

    /// Fails as soon as there are too many labels.
    pub(super) fn check(&self) -> Result<(), EvaluationError> {
        if self.labels.0.len() > MAX_LABELS { Err(EvaluationError::TooManyLabels) } else { Ok(()) }
    }

    pub(super) fn has_seen(&self, topic: &str) -> bool {
        self.topics.0.contains_key(topic)
    }

    /// Pairs the model's topics, including any that no document got, with the labels and scores the answers.
    pub fn finish(self, topic_names: impl IntoIterator<Item: AsRef<str>>) -> Result<Evaluation, EvaluationError> {
        self.check()?;
        if self.answered.is_empty() {
            return Err(EvaluationError::NoDocuments);
        }
        let topic_names: Vec<_> = topic_names.into_iter().collect();
        let topics: Vec<&str> = topic_names.iter().map(AsRef::as_ref).collect();
        // Sorted, so that the order of the documents cannot decide a tie in the matching.
        let labels: Vec<&str> = self.labels.0.keys().map(String::as_str).collect();
        let label_places = self.labels.places(|name| labels.binary_search(&name).ok())?;
        let topic_places = self.topics.places(|name| topics.iter().position(|&topic| topic == name))?;

        let score = |tallies: &Tallies| {
            let groups = tallies.iter().map(|(&(label, topic, band), &(documents, confidence_sum))| {
                let topic = topic.map(|topic| topic_places[topic]);
                let mean_confidence = confidence_sum / documents as f64;
                Group { label: label_places[label], topic, band, documents, mean_confidence }
            });
            // Sorted, so that the resamples don't depend on the order of the documents either.
            let mut groups = Vec::from_iter(groups);
            groups.sort_by_key(|group| (group.label, group.topic, group.band));
            Scores::new(self.matching, &labels, &topics, &groups)
        };
        let documents = self.answered.values().map(|&(documents, _)| documents).sum();
        let scores = score(&self.answered);
        let forced = if self.forced == self.answered { scores.clone() } else { score(&self.forced) };
        let exact = self.exact.iter().map(|(&(label, topic, step), &answers)| {
            let predicted = scores.label_of(Some(topics[topic_places[topic]]));
            (step.into(), answers, predicted == Some(labels[label_places[label]]))
        });
        let precision = self.precision.map(|target| PrecisionTarget::new(target, exact, documents));
        Ok(Evaluation { documents, scores, forced, precision, subtopics: None, best_level: None, comparison: None })
    }
}
