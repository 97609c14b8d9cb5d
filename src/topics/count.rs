//! Chooses the number of topics, from one descent through ever fewer clusters.
//!
//! A division into k clusters scores G · C / k^p: G is the gain in left-out term likelihood over one topic,
//! C the mean cosine to the own centre, and p the price of complexity. No one price suits all corpora. A natural
//! count stays the best over a wide range of prices, and the smallest such is chosen; where none does, topics shade into each other, and a low
//! price keeps them apart as far as the documents support it.

use serde::{Deserialize, Serialize};

use super::partition::Partition;
use super::points::Points;
use super::refine::Estimate;
use super::search::Search;

/// The prices that are tried, evenly in √p, which gives large counts and small ones ranges of similar width.
const PRICES: std::ops::Range<f32> = 0.25..1.2;
const PRICE_STEPS: usize = 100;
/// A count is natural if it wins at this many; on a smooth curve none wins at more than about 25. An uneven
/// division needs more, since its largest cluster tends to be a mixture of what is left.
const NATURAL_STEPS: f32 = 29.5;
/// Below so many documents any two that share a word make a fine cluster, which only this price discourages.
const TINY: (usize, f32) = (60, 1.1);
/// The price where few topics are wanted.
const HIGH_PRICE: f32 = 0.9;
/// The descent starts from this many clusters, and from four times as many if the best count is near that.
const FIRST_START: usize = 64;
const LAST_START: usize = 256;
/// Where few are wanted, it starts from this many.
const FEW: usize = 12;

/// How well one number of topics describes the documents.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CountScore {
    /// The number of topics.
    pub topics: usize,
    /// Its score, as a share of the best.
    pub score: f32,
}

struct Level {
    partition: Partition,
    /// G · C.
    quality: f32,
}

impl Level {
    /// The perplexity of the clusters' sizes over their number: 1 if they are equal.
    fn evenness(&self) -> f32 {
        let shares =
            self.partition.groups().into_iter().map(|rows| rows.len() as f32 / self.partition.members.len() as f32);
        (-shares.map(|share| share * share.ln()).sum::<f32>()).exp() / self.partition.count as f32
    }

    fn score(&self, price: f32) -> f32 {
        self.quality / (self.partition.count as f32).powf(price)
    }
}

/// The division with the best count, and the score of each count that was tried.
pub(super) fn choose(points: &Points, wanted_few: bool, seed: u64) -> (Partition, Vec<CountScore>) {
    let whole = Partition::hard((0..points.len()).map(|_| 0), 1);
    let room = ((1.2 * (points.len() as f32).sqrt()) as usize).max((points.len() / 2).min(8));
    let room = if wanted_few { room.min(FEW) } else { room };
    let mut start = FIRST_START;
    loop {
        let mut levels = descend(points, &whole, start.min(room), seed);
        let Some((best, price)) = best_level(&levels, points.len(), wanted_few) else {
            return (whole, vec![CountScore { topics: 1, score: 1.0 }]);
        };
        if levels[best].partition.count * 8 >= start * 7 && start < room.min(LAST_START) {
            start *= 4;
            continue;
        }
        let score = |level: &Level| CountScore {
            topics: level.partition.count,
            score: level.score(price) / levels[best].score(price),
        };
        let scores = levels.iter().rev().map(score).collect();
        return (levels.swap_remove(best).partition, scores);
    }
}

/// The levels from `start` clusters down to two.
fn descend(points: &Points, whole: &Partition, start: usize, seed: u64) -> Vec<Level> {
    if start < 2 {
        return Vec::new();
    }
    let base = Estimate::of(points, whole).mean_fit.likelihood;
    let mut search = Search::start(points, start, seed);
    search.refine(2);
    let mut levels = Vec::new();
    loop {
        // Among few clusters a merge moves many documents, and a step costs little.
        search.refine(if search.partition.count <= 6 { 6 } else { 2 });
        search.drop_empty();
        let (fit, count) = (search.estimate.mean_fit, search.partition.count);
        // Texts that share no terms can still share a meaning.
        let by_meaning = if points.blend.has_sentences { fit.cosine.max(0.0) } else { 0.0 };
        let gain = (fit.likelihood - base).max(1e-3) + by_meaning;
        if count >= 2 {
            levels.push(Level { partition: search.partition.clone(), quality: gain * fit.cosine.max(1e-3) });
        }
        if count <= 2 {
            return levels;
        }
        // Larger counts need be right only to within a few per cent.
        search.merge(count - if count > 26 { count / 6 } else { 1 });
    }
}

/// The best level for so many `documents`, and the price at which to show it so.
fn best_level(levels: &[Level], documents: usize, wanted_few: bool) -> Option<(usize, f32)> {
    let best_at =
        |price: f32| (0..levels.len()).max_by(|&a, &b| levels[a].score(price).total_cmp(&levels[b].score(price)));
    let (low, high) = (PRICES.start.sqrt(), PRICES.end.sqrt());
    let prices = (0..PRICE_STEPS).map(|step| (low + (high - low) * step as f32 / PRICE_STEPS as f32).powi(2));
    let winners = prices.map(|price| Some((best_at(price)?, price))).collect::<Option<Vec<_>>>()?;
    let natural = winners
        .chunk_by(|a, b| a.0 == b.0)
        .rfind(|run| run.len() as f32 * levels[run[0].0].evenness().powi(3) >= NATURAL_STEPS);
    // In a small corpus chance makes clusters too, so the price rises from 0.35 at 5,000 documents to 0.65 at 700.
    let price = (0.35 + 0.15 * (5000.0 / documents as f32).ln()).clamp(0.35, 0.65);
    match natural {
        _ if documents < TINY.0 => Some((best_at(TINY.1)?, TINY.1)),
        _ if wanted_few => Some((best_at(HIGH_PRICE)?, HIGH_PRICE)),
        Some(run) => Some(run[run.len() / 2]),
        None => Some((best_at(price)?, price)),
    }
}
