//! Whether the stated confidence can be acted on.

use serde::Serialize;

use super::share;

/// The lower edges of the bands that confidences are counted in: tenths, with the last cut finer.
const EDGES: [f64; 12] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99];
/// The calibration error's usual number of equal bins.
const BINS: usize = 10;

/// What refusing every answer under a confidence would give.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Threshold {
    /// The least confidence accepted.
    pub min_confidence: f64,
    /// The share of all documents that still get a topic.
    pub answered: f64,
    /// The share of those that are right; none if no answer is left.
    pub accuracy: Option<f64>,
}

/// The band of a confidence within 0 to 1, compared in `f32` as a model compares it.
pub(super) fn band_of(confidence: f32) -> usize {
    EDGES[1..].partition_point(|&edge| edge as f32 <= confidence)
}

/// The answers in each band of confidence.
#[derive(Default)]
pub(super) struct Bands([Band; EDGES.len()]);

#[derive(Default)]
struct Band {
    answers: usize,
    right: usize,
    confidence_sum: f64,
}

impl Bands {
    pub fn add(&mut self, band: usize, answers: usize, confidence_sum: f64, right: bool) {
        let band = &mut self.0[band];
        band.answers += answers;
        band.right += if right { answers } else { 0 };
        band.confidence_sum += confidence_sum;
    }

    /// Expected calibration error (Naeini et al. 2015): Σ over bins of |Σ confidence − right answers| / answers.
    pub fn calibration_error(&self) -> Option<f64> {
        let mut gaps = [0.0; BINS];
        for (index, band) in self.0.iter().enumerate() {
            gaps[index.min(BINS - 1)] += band.confidence_sum - band.right as f64;
        }
        let (answers, _) = self.at_least(0);
        (answers > 0).then(|| gaps.iter().map(|gap| gap.abs()).sum::<f64>() / answers as f64)
    }

    pub fn thresholds(&self, documents: usize) -> Vec<Threshold> {
        let threshold = |(band, min_confidence)| {
            let (answers, right) = self.at_least(band);
            let accuracy = (answers > 0).then(|| share(right, answers));
            Threshold { min_confidence, answered: share(answers, documents), accuracy }
        };
        EDGES.into_iter().enumerate().map(threshold).collect()
    }

    /// The answers and the right answers in this band and above.
    fn at_least(&self, band: usize) -> (usize, usize) {
        self.0[band..].iter().fold((0, 0), |(answers, right), band| (answers + band.answers, right + band.right))
    }
}
