//! Counts answers as they stream past.

use std::collections::BTreeMap;

use serde::Serialize;

use super::confidence::band_of;
use super::scores::{Group, Scores};

/// Collects labels and answers, in memory that depends on the labels and topics but not on the documents.
#[derive(Clone, Debug, Default)]
pub struct Evaluator {
    labels: Names,
    topics: Names,
    answered: Tallies,
    forced: Tallies,
}

/// The figures as the model answers, and with every answer forced.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    /// How many documents were scored.
    pub documents: usize,
    /// As answered: "no matching topic" counts as wrong. In JSON these are top-level keys.
    #[serde(flatten)]
    pub scores: Scores,
    /// With each document given its best topic, however poor the match. Topics are paired with labels afresh.
    pub forced: Scores,
}

/// Why there is no evaluation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EvaluationError {
    /// Nothing was added.
    #[error("there are no labelled documents to evaluate; give documents that each have a label")]
    NoDocuments,
    /// An answer named a topic that the model does not have.
    #[error("an answer has the topic {0:?}, which is not among the topics given; pass every topic's name")]
    UnknownTopic(String),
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
    /// Counts one document. `topic` is the answer, or `None` for no matching topic; `forced_topic` is the best topic
    /// anyway, `None` only for a text with no known word; `confidence` is that best topic's.
    pub fn add(&mut self, label: &str, topic: Option<&str>, forced_topic: Option<&str>, confidence: f32) {
        let label = self.labels.number(label);
        let confidence = if confidence.is_nan() { 0.0 } else { confidence.clamp(0.0, 1.0) };
        for (tallies, topic) in [(&mut self.answered, topic), (&mut self.forced, forced_topic)] {
            let topic = topic.map(|topic| self.topics.number(topic));
            let (documents, confidence_sum) = tallies.entry((label, topic, band_of(confidence))).or_default();
            *documents += 1;
            *confidence_sum += f64::from(confidence);
        }
    }

    /// Pairs the model's topics, including any that no document got, with the labels and scores the answers.
    pub fn finish(self, topic_names: impl IntoIterator<Item: AsRef<str>>) -> Result<Evaluation, EvaluationError> {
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
                Group { label: label_places[label], topic, band, documents, confidence_sum }
            });
            Scores::new(&labels, &topics, &groups.collect::<Vec<_>>())
        };
        let documents = self.answered.values().map(|&(documents, _)| documents).sum();
        Ok(Evaluation { documents, scores: score(&self.answered), forced: score(&self.forced) })
    }
}
