//! What a model makes of one text, before any option is applied.

use super::familiarity::Evidence;
use super::workspace::Workspace;
use super::{Model, Reason};
use crate::linalg::kernels::argmax;

/// An answer in the model's own terms.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    /// The best topic's place in the model, and its best part.
    pub topic: usize,
    pub part: usize,
    pub confidence: f32,
    pub similarity: f32,
    /// The best part of all, which may have no topic.
    pub cluster: usize,
    pub subtopic: Option<SubVerdict>,
    /// 1 for a typical text, and 0 or less for one unlike any topic.
    pub familiarity: f32,
    pub reason: Option<Reason>,
}

/// The best of a part's subtopics.
#[derive(Clone, Copy)]
pub(super) struct SubVerdict {
    pub cluster: usize,
    pub id: u32,
    /// Within the part.
    pub probability: f32,
    pub similarity: f32,
}

impl Model {
    /// Scores the text in `workspace`.
    pub(super) fn judge(&self, workspace: &mut Workspace) -> Verdict {
        let Workspace { reader, position, in_space, scores, sub_scores, probabilities } = workspace;
        let row = reader.row();
        let is_blank =
            row.columns.is_empty() && position[self.locator.space.axes.width..].iter().all(|&value| value == 0.0);
        self.classifier.score(row, position, scores);
        probabilities.clear();
        probabilities.resize(self.topics.len(), 0.0);
        let mut outside = 0.0;
        for (part, probability) in self.parts.iter().zip(&scores.probabilities) {
            *part.topic.map_or(&mut outside, |topic| &mut probabilities[topic]) += probability;
        }
        let topic = argmax(probabilities);
        let own = (0..self.parts.len()).rev().filter(|&part| self.parts[part].topic == Some(topic));
        let part = own.max_by(|&a, &b| scores.probabilities[a].total_cmp(&scores.probabilities[b])).unwrap_or(0);

        let (known, unknown) = reader.known_and_unknown();
        let evidence = Evidence { known, unknown, in_space: *in_space, similarity: scores.cosines[part] };
        let familiarity = if is_blank { f32::MIN } else { self.familiarity.of(&evidence) };
        let reason = match () {
            () if is_blank => Some(Reason::NoKnownWords),
            () if familiarity <= 0.0 || outside > probabilities[topic] => Some(Reason::Unfamiliar),
            () => None,
        };
        let subtopic = self.parts[part].subtopics.as_ref().map(|subtopics| {
            subtopics.classifier.score(row, position, sub_scores);
            let cluster = argmax(&sub_scores.probabilities);
            let id = subtopics.ids[cluster];
            let own = subtopics.ids.iter().zip(&sub_scores.probabilities).filter(|(other, _)| **other == id);
            SubVerdict {
                cluster,
                id,
                probability: own.map(|(_, share)| share).sum(),
                similarity: sub_scores.cosines[cluster],
            }
        });
        let cluster = if outside > probabilities[topic] { argmax(&scores.probabilities) } else { part };
        Verdict {
            topic,
            part,
            cluster,
            confidence: probabilities[topic],
            similarity: scores.cosines[part],
            subtopic,
            familiarity,
            reason,
        }
    }
}
