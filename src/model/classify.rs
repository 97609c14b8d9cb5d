//! Sorting texts into a model's topics.

use ndarray::Array2;

use super::verdict::Verdict;
use super::workspace::Workspace;
use super::{Answer, Choice, ClassifyOptions, Model, Reason};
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
        self.map_texts(texts, |workspace| self.answer(workspace, options))
    }

    /// The probability of each topic for each text: a row adds up to one, in the order of [`topics`](Self::topics).
    pub fn probabilities(&self, texts: &[impl AsText]) -> Result<Array2<f32>> {
        let rows = self.map_texts(texts, |workspace| {
            self.judge(workspace);
            let sum: f32 = workspace.probabilities.iter().sum();
            workspace.probabilities.iter().map(|probability| probability / sum).collect::<Vec<_>>()
        })?;
        Ok(Array2::from_shape_fn((rows.len(), self.topics.len()), |(row, topic)| rows[row][topic]))
    }

    pub(super) fn answer(&self, workspace: &mut Workspace, options: &ClassifyOptions) -> Answer<'_> {
        let verdict = &self.judge(workspace);
        let choice = |topic: usize| Choice {
            topic: &self.topics[topic].name,
            topic_id: self.topics[topic].id,
            confidence: rounded(workspace.probabilities[topic]),
        };
        let best = choice(verdict.topic);
        let doubt = (best.confidence < options.min_confidence).then_some(Reason::LowConfidence);
        let reason = verdict.reason.or(doubt).filter(|_| !options.force);
        let given = reason.is_none().then_some(best);
        let found = given.and(verdict.subtopic);
        let subtopic =
            found.and_then(|found| self.topics[verdict.topic].subtopics.iter().find(|topic| topic.id == found.id));
        let listed = if reason == Some(Reason::NoKnownWords) { 0 } else { options.top };
        Answer {
            topic: given.map(|choice| choice.topic),
            topic_id: given.map(|choice| choice.topic_id),
            confidence: if reason.is_none() || verdict.reason.is_none() { best.confidence } else { 0.0 },
            similarity: rounded(verdict.similarity),
            reason,
            subtopic: subtopic.map(|subtopic| subtopic.name.as_str()),
            subtopic_id: subtopic.map(|subtopic| subtopic.id),
            subtopic_confidence: found
                .map(|found| rounded(workspace.scores.probabilities[verdict.part] * found.probability)),
            top: likeliest(&workspace.probabilities, listed).into_iter().map(choice).collect(),
            words: if options.explain && given.is_some() { self.explain(verdict, workspace) } else { Vec::new() },
            best,
        }
    }

    /// The text's terms that are likelier in the chosen part than in the corpus, by how much they add to its score.
    fn explain(&self, verdict: &Verdict, workspace: &Workspace) -> Vec<&str> {
        let support = |(term, weight): (usize, f32)| (term, weight * self.classifier.lift(term, verdict.part));
        let mut terms: Vec<_> =
            workspace.reader.row().iter().map(support).filter(|(_, support)| *support > 0.0).collect();
        terms.sort_by(|a, b| b.1.total_cmp(&a.1));
        terms.iter().take(EXPLAINED).map(|&(term, _)| self.locator.vocabulary.word(term)).collect()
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
