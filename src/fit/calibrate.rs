//! Calibrates a clustering without labels, and makes a classifier of it.

use crate::cluster::{Mixture, Partition, Points, Resample, Sums, stability};
use crate::linalg::kernels::argmax;
use crate::model::predict::{Calibration, Classifier, Cluster, ClusterStats, Temperature};

/// In a sound fit, the terms alone place this share of left-out documents above chance.
const SOUND_PLACING: f32 = 0.66;
/// The trust in a cluster is its stability to this power: one that is often found again may still not be a class that
/// people would draw. Chosen for calibration.
const STABILITY_POWER: f32 = 1.5;
/// The trust in a lone cluster, which was never told apart from anything.
const LONE_TRUST: f32 = 0.2;
/// The least trust, which keeps the order of the probabilities.
const MIN_TRUST: f32 = 0.05;

/// What a teacher gives.
pub(super) struct Taught {
    pub classifier: Classifier,
    /// The training documents' answers.
    pub partition: Partition,
    /// The mean confidence to expect on new documents.
    pub confidence: f32,
}

/// How far the clusters of a partition can be relied on.
pub(super) struct Assessment {
    pub calibration: Calibration,
    /// For each cluster, the share of its documents that resamples put together again, beyond chance.
    pub stability: Vec<f32>,
    /// Each document's best cluster and its probability, when it is left out.
    answers: Vec<(usize, f32)>,
}

impl Assessment {
    /// `mixture` was estimated from `points` and `partition`.
    pub fn of(points: &Points, mixture: &mut Mixture, partition: &Partition, resamples: &[Resample]) -> Self {
        let (count, temperature) = (partition.count, Temperature::OF_MIXTURE);
        let results = mixture.map_scores(points, partition, |row, scores, likelihoods| {
            let scores = &mut scores[..count];
            temperature.softmax(scores, points.terms.row(row).columns.len());
            let best = argmax(scores);
            ((best, scores[best]), argmax(&likelihoods[..count]) == partition.members[row].best())
        });
        let (answers, are_placed): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        // A document helped to make the latent space, so among a handful of texts its position proves nothing. Its terms,
        // left out, do.
        let placed = are_placed.iter().filter(|&&is_placed| is_placed).count() as f32 / points.len() as f32;
        let support = match count {
            1 => LONE_TRUST,
            _ if points.has_sentences => 1.0,
            _ => above_chance(placed, count) / SOUND_PLACING,
        };
        let stability =
            Vec::from_iter(stability(partition, &answers, resamples).into_iter().map(|rate| above_chance(rate, count)));
        let trust = |(stability, size): (&f32, &f32)| stability.powf(STABILITY_POWER).min(support) * succession(*size);
        let trust = stability.iter().zip(&mixture.sizes).map(trust).collect();
        Self { calibration: Calibration::of_mixture(trust), stability, answers }
    }

    /// The mixture as a classifier. `owner` gives each cluster's topic.
    pub fn teach(self, points: &Points, partition: Partition, owner: impl Fn(usize) -> Option<usize>) -> Taught {
        let sums = Sums::of_each(points, &partition).into_iter().enumerate();
        let clusters = sums.map(|(cluster, sums)| Cluster::new(owner(cluster), ClusterStats::new(sums))).collect();
        let confidence = |(row, &(best, probability)): (usize, &(usize, f32))| {
            self.calibration.spread(best, points.terms.row(row).columns.len())(probability)
        };
        let confidence = self.answers.iter().enumerate().map(confidence).sum::<f32>() / points.len() as f32;
        let classifier = Classifier::of_mixture(
            points.origin.clone(),
            clusters,
            points.score_weights,
            points.terms.width(),
            self.calibration,
        );
        Taught { classifier, partition, confidence }
    }
}

/// The rule of succession, with half a failure: few documents can't make a topic certain.
pub(super) fn succession(documents: f32) -> f32 {
    (documents + 0.5) / (documents + 1.0)
}

/// Rescales a rate of agreement so that guessing among `count` clusters gives next to nothing (Cohen's kappa).
fn above_chance(rate: f32, count: usize) -> f32 {
    let chance = 1.0 / count.max(2) as f32;
    ((rate - chance) / (1.0 - chance)).max(MIN_TRUST)
}
