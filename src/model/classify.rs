//! Sorting texts into a model's topics.

use ndarray::Array2;

use super::Model;
use super::answer::{Answer, Choice, ClassifyOptions, Reason};
use super::predict::{Prediction, Scratch};
use super::topic::Topic;
use crate::{AsText, Result};

/// The most words in an explanation.
const EXPLAINED: usize = 5;

impl Model {
    /// The topic of one text, by the default options.
    pub fn classify(&self, text: impl AsText) -> Result<Answer<'_>> {
        Ok(self.classify_batch(&[text], &ClassifyOptions::default())?.swap_remove(0))
    }

    /// The topic of each text, on all threads. An answer never depends on the rest of the batch.
    pub fn classify_batch(&self, texts: &[impl AsText], options: &ClassifyOptions) -> Result<Vec<Answer<'_>>> {
        options.check()?;
        self.predictor.map(texts, |scratch| self.answer(scratch, options))
    }

    /// The probability of each topic for each text: a row adds up to one, in the order of [`topics`](Self::topics).
    pub fn probabilities(&self, texts: &[impl AsText]) -> Result<Array2<f32>> {
        let rows = self.predictor.map(texts, |scratch| {
            self.predictor.predict(scratch);
            let sum = scratch.topics.iter().sum::<f32>().max(f32::MIN_POSITIVE);
            scratch.topics.iter().map(|probability| probability / sum).collect::<Vec<_>>()
        })?;
        Ok(Array2::from_shape_fn((rows.len(), self.topics.len()), |(row, topic)| rows[row][topic]))
    }

    pub(super) fn answer(&self, scratch: &mut Scratch, options: &ClassifyOptions) -> Answer<'_> {
        let prediction = self.predictor.predict(scratch);
        let top = likeliest(&scratch.topics, options.top).into_iter().map(|topic| (topic, scratch.topics[topic]));
        let mut answer = prediction.answer(&self.topics, options, top);
        if options.explain && answer.topic.is_some() {
            answer.words = self.explain(prediction.cluster, scratch);
        }
        answer
    }

    /// The text's terms that speak for `cluster`, by how much they add to its score.
    fn explain(&self, cluster: usize, scratch: &Scratch) -> Vec<&str> {
        let weights = &self.predictor.classifier.linear.terms;
        let support = |(term, weight): (usize, f32)| (term, weight * weights.row(term)[cluster]);
        let mut terms: Vec<_> =
            scratch.vectorizer.row().iter().map(support).filter(|(_, support)| *support > 0.0).collect();
        terms.sort_by(|a, b| b.1.total_cmp(&a.1));
        terms.iter().take(EXPLAINED).map(|&(term, _)| self.predictor.featurizer.vocabulary.word(term)).collect()
    }
}

impl Prediction {
    /// With the names of `topics`, and without an explanation. `top` gives the places and probabilities of the best topics.
    pub fn answer<'m>(
        &self,
        topics: &'m [Topic],
        options: &ClassifyOptions,
        top: impl Iterator<Item = (usize, f32)>,
    ) -> Answer<'m> {
        let choice = |(topic, probability): (usize, f32)| Choice {
            topic: &topics[topic].name,
            topic_id: topics[topic].id,
            confidence: rounded(probability),
        };
        let best = choice((self.topic, self.confidence));
        let doubt = (best.confidence < options.min_confidence).then_some(Reason::LowConfidence);
        let reason = self.reason.or(doubt).filter(|_| !options.force);
        let given = reason.is_none().then_some(best);
        let below = given.and(self.subtopic);
        let subtopic = below.and_then(|below| topics[self.topic].subtopics.get(below.subtopic));
        Answer {
            topic: given.map(|choice| choice.topic),
            topic_id: given.map(|choice| choice.topic_id),
            confidence: if reason.is_none() || self.reason.is_none() { best.confidence } else { 0.0 },
            similarity: rounded(self.similarity),
            reason,
            subtopic: subtopic.map(|subtopic| subtopic.name.as_str()),
            subtopic_id: subtopic.map(|subtopic| subtopic.id),
            subtopic_confidence: below.map(|below| rounded(below.confidence)),
            top: top.filter(|_| reason != Some(Reason::NoKnownWords)).map(choice).collect(),
            words: Vec::new(),
            best,
        }
    }
}

/// The places of the `count` highest probabilities above zero, best first; the first of equals.
fn likeliest(probabilities: &[f32], count: usize) -> Vec<usize> {
    let mut best: Vec<usize> = Vec::new();
    for (topic, &probability) in probabilities.iter().enumerate().take_while(|_| count > 0) {
        if probability > best.get(count - 1).map_or(0.0, |&last| probabilities[last]) {
            best.truncate(count - 1);
            best.insert(best.partition_point(|&other| probabilities[other] >= probability), topic);
        }
    }
    best
}

/// Four decimals are all that the figures mean.
fn rounded(value: f32) -> f32 {
    ((value * 1e4 + 0.5_f32.copysign(value)) as i32).clamp(-10_000, 10_000) as f32 / 1e4
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_likeliest_come_best_first_with_ties_in_order_and_no_zeros() {
        let likeliest = |count| super::likeliest(&[0.1, 0.3, 0.0, 0.2, 0.3, 0.1], count);
        assert_eq!([0, 1, 4, usize::MAX].map(likeliest), [vec![], vec![1], vec![1, 4, 3, 0], vec![1, 4, 3, 0, 5]]);
    }
}
