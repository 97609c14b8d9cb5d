//! Turns scores into the probability that a topic is right, without labels.
//!
//! Two things can be wrong: the text may lie between topics, which its softened scores show, and the topic
//! itself may be an accident of this fit, which shows when searches on other samples divide its documents otherwise.

use serde::{Deserialize, Serialize};

use super::partition::Partition;
use super::points::Points;
use super::refine::Estimate;
use crate::evaluate::best_match;
use crate::linalg::kernels::{argmax, ln, softmax};

/// The result of a search on some of the documents.
pub(crate) struct Rival {
    pub rows: Vec<usize>,
    pub partition: Partition,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Calibration {
    /// For each cluster, the probability that it is a real topic and not an accident.
    trust: Vec<f32>,
    /// The mean confidence to expect on new documents.
    pub expected: f32,
}

/// Replaces the scores of a text with this many `terms` by their softmax at a temperature. Scores count the
/// terms as independent witnesses, which they are less and less as a text grows.
fn soften(scores: &mut [f32], terms: usize) {
    let temperature = 2.1 + 0.4 * ln(terms.clamp(1, 30) as f32);
    softmax(scores, temperature.recip());
}

impl Calibration {
    pub(super) fn fit(points: &Points, estimate: &mut Estimate, partition: &Partition, rivals: &[Rival]) -> Self {
        let count = partition.count;
        let answers = estimate.map_scores(points, partition, |row, scores, likelihoods| {
            let scores = &mut scores[..count];
            soften(scores, points.terms.row(row).columns.len());
            let best = argmax(scores);
            (best, scores[best], argmax(&likelihoods[..count]) == partition.members[row].best())
        });

        // A real topic is found again by some rival, though any one of them may have bad luck.
        let mut found_again = vec![if rivals.is_empty() { 1.0_f32 } else { 0.0 }; count];
        let mut overall = if rivals.is_empty() { 1.0 } else { 0.0 };
        for Rival { rows, partition: theirs } in rivals {
            let ours = Partition::hard(rows.iter().map(|&row| answers[row].0), count);
            let names = best_match(&ours.overlaps(theirs));
            // A document on a border says little about its cluster, so each counts by the square of its probability.
            let mut tallies = vec![(1e-3, 1e-3); count];
            for (&row, member) in rows.iter().zip(&theirs.members) {
                let (best, probability, _) = answers[row];
                tallies[best].0 += probability * probability * f32::from(names[best] == Some(member.best()));
                tallies[best].1 += probability * probability;
            }
            // A rival has no say on a cluster of which it saw nothing.
            let mut is_seen = vec![false; count];
            rows.iter().for_each(|&row| is_seen[partition.members[row].best()] = true);
            tallies.iter_mut().zip(is_seen).filter(|(_, is_seen)| !is_seen).for_each(|(tally, _)| tally.0 = tally.1);
            found_again.iter_mut().zip(&tallies).for_each(|(best, (agreed, all))| *best = best.max(agreed / all));
            let (agreed, all) = tallies.iter().fold((0.0, 0.0), |sum, tally| (sum.0 + tally.0, sum.1 + tally.1));
            overall += agreed / all / rivals.len() as f32;
        }

        // A document helped to make the latent space, so among a handful of texts its position proves nothing.
        // Its terms, left out, do: in a sound fit they alone place two documents in three.
        let placed = answers.iter().filter(|answer| answer.2).count() as f32 / points.len() as f32;
        // A lone cluster was never told apart from anything.
        let support = if count == 1 {
            0.2
        } else if points.blend.has_sentences {
            1.0
        } else {
            above_chance(placed, count) / 0.66
        };
        let trust = |(found_again, size): (&f32, &f32)| {
            // The verdict on one cluster is noisy, hence the mean with the verdict on all.
            let stability = above_chance((found_again + overall) / 2.0, count);
            // The rule of succession, with half a failure: few documents can't make a topic certain.
            stability.min(support) * (size + 0.5) / (size + 1.0)
        };
        let mut calibration =
            Self { trust: found_again.iter().zip(&estimate.sizes).map(trust).collect(), expected: 0.0 };
        let confidence = |&(best, probability, _): &(usize, f32, bool)| calibration.temper(best)(probability);
        calibration.expected = answers.iter().map(confidence).sum::<f32>() / points.len() as f32;
        calibration
    }

    /// Spreads the doubt about the `best` cluster evenly over all, which keeps their order.
    fn temper(&self, best: usize) -> impl Fn(f32) -> f32 {
        let (trust, floor) = (self.trust[best], (1.0 - self.trust[best]) / self.trust.len().max(2) as f32);
        move |probability| trust * probability + floor
    }

    /// Replaces the `scores` of a text with this many `terms` by probabilities.
    pub(super) fn apply(&self, scores: &mut [f32], terms: usize) {
        soften(scores, terms);
        let temper = self.temper(argmax(scores));
        scores.iter_mut().for_each(|probability| *probability = temper(*probability));
    }

    pub(super) fn is_consistent(&self, clusters: usize) -> bool {
        self.trust.len() == clusters
    }
}

/// Rescales a rate of agreement so that guessing among `count` clusters gives next to nothing (Cohen's kappa).
fn above_chance(rate: f32, count: usize) -> f32 {
    let chance = 1.0 / count.max(2) as f32;
    ((rate - chance) / (1.0 - chance)).max(0.05)
}
