//! Chooses the number of topics, by scoring every level of one descent from many clusters.

use serde::{Deserialize, Serialize};

use super::discover::Search;
use super::merge::Merger;
use super::points::Points;
use super::refine::Estimate;
use super::Partition;
use crate::knob;
use crate::linalg::kernels::add_scaled;

/// How well one number of topics describes the documents.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CountScore {
    /// The number of topics.
    pub topics: usize,
    /// Its score, as a share of the best.
    pub score: f32,
}

pub(crate) struct Level { pub count: usize, pub gain: f32, pub cosine: f32, pub partition: Partition }

pub(crate) fn levels(points: &Points, seed: u64) -> Vec<Level> {
    let most = ((1.2 * (points.len() as f32).sqrt()) as usize).clamp(2, 64).min(points.len());
    let mut search = Search::start(points, most, seed);
    let own = |estimate: &Estimate, partition: &Partition| {
        let mut sums = [0.0; 2];
        for (member, own) in partition.members.iter().zip(&estimate.own) {
            member.iter().zip(own).for_each(|((_, weight), own)| add_scaled(&mut sums, weight, &[own.likelihood, own.cosine]));
        }
        sums.map(|sum| sum / points.len() as f32)
    };
    let one = Partition::hard((0..points.len()).map(|_| 0), 1);
    let base = own(&Estimate::of(points, &one), &one)[0];
    let mut levels = Vec::new();
    while search.partition.count >= 2 {
        search.refine(knob("S3", 3.0) as usize);
        search.estimate.gather(points, &search.partition, true);
        let [likelihood, cosine] = own(&search.estimate, &search.partition);
        let count = search.partition.count;
        levels.push(Level { count, gain: likelihood - base, cosine, partition: search.partition.clone() });
        let mut merger = Merger::new(&mut search.estimate);
        (0..(count / 8).max(1)).for_each(|_| _ = merger.join_cheapest(|_| true));
        search.partition.rename(&merger.names());
    }
    levels
}

/// The best number of topics, and the score of each that was tried.
pub(crate) fn choose_count(points: &Points, seed: u64) -> (usize, Vec<CountScore>) {
    let score = |level: &Level| CountScore { topics: level.count, score: level.gain.max(1e-3) * level.cosine.max(1e-3) / (level.count as f32).powf(0.75) };
    let mut scores: Vec<_> = levels(points, seed).iter().rev().map(score).collect();
    let best = scores.iter().copied().max_by(|a, b| a.score.total_cmp(&b.score)).unwrap_or(CountScore { topics: 1, score: 1.0 });
    scores.iter_mut().for_each(|count| count.score /= best.score);
    (best.topics, scores)
}
