//! Turns scores into the probability that a topic is right, without labels.

use serde::{Deserialize, Serialize};

use super::Found;
use super::points::Points;
use super::refine::Estimate;
use crate::linalg::kernels::{argmax, softmax};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Calibration {
    temperature: f32,
    trust: Vec<f32>,
    /// The mean confidence to expect on new documents.
    pub expected: f32,
}

impl Calibration {
    pub(super) fn fit(points: &Points, estimate: &Estimate, found: &Found) -> Self {
        let mut calibration = Self { temperature: 3.0, trust: vec![1.0; found.partition.count], expected: 0.0 };
        let count = found.partition.count;
        let confidences = estimate.map_scores(points, &found.partition, |_, scores| {
            calibration.apply(&mut scores[..count], 1);
            scores[argmax(&scores[..count])]
        });
        calibration.expected = confidences.iter().sum::<f32>() / points.len() as f32;
        calibration
    }

    /// Replaces `scores` by probabilities.
    pub(super) fn apply(&self, scores: &mut [f32], _terms: usize) {
        let factor = self.temperature.recip();
        scores.iter_mut().for_each(|score| *score *= factor);
        softmax(scores);
        let trust = self.trust[argmax(scores)];
        let floor = (1.0 - trust) / scores.len() as f32;
        scores.iter_mut().for_each(|probability| *probability = trust * *probability + floor);
    }

    pub(super) fn is_consistent(&self, clusters: usize) -> bool {
        self.trust.len() == clusters
    }
}
