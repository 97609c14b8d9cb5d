//! Chooses the number of topics, from one descent through ever fewer clusters.
//!
//! A division into k clusters scores G · C / k^p: G is the gain in left-out term likelihood over one topic,
//! C the mean cosine to the own centre, and p the price of complexity. No one price suits all corpora. A natural
//! count stays the best over a wide range of prices; where none does, topics shade into each other, and a low
//! price keeps them apart as far as the documents support it.

use serde::{Deserialize, Serialize};

use super::discover::Search;
use super::partition::Partition;
use super::points::Points;
use super::refine::Estimate;
use crate::knob;

/// The prices that are tried, evenly in √p, which gives large counts and small ones ranges of similar width.
const PRICES: std::ops::Range<f32> = 0.25..1.2;
const PRICE_STEPS: usize = 100;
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

pub(super) struct Level {
    pub partition: Partition,
    /// G · C.
    pub quality: f32,
}

impl Level {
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
        let Some((best, price)) = best_level(&levels, wanted_few) else {
            return (whole, vec![CountScore { topics: 1, score: 1.0 }]);
        };
        if levels[best].partition.count * 8 >= start * 7 && start < room.min(LAST_START) {
            start *= 4;
            continue;
        }
        let score = |level: &Level| CountScore { topics: level.partition.count, score: level.score(price) / levels[best].score(price) };
        let scores = levels.iter().rev().map(score).collect();
        return (levels.swap_remove(best).partition, scores);
    }
}

/// The levels from `start` clusters down to two.
pub(super) fn descend(points: &Points, whole: &Partition, start: usize, seed: u64) -> Vec<Level> {
    if start < 2 {
        return Vec::new();
    }
    let base = Estimate::of(points, whole).mean_fit.likelihood;
    let mut search = Search::start(points, start, seed);
    search.refine(2);
    let mut levels = Vec::new();
    loop {
        search.refine(knob("S3", 2.0) as usize);
        search.drop_empty();
        let (fit, count) = (search.estimate.mean_fit, search.partition.count);
        // Texts that share no terms can still share a meaning.
        let gain = (fit.likelihood - base).max(0.0) + if points.blend.has_sentences { knob("SGAIN", 1.0) * fit.cosine.max(0.0) } else { 1e-3 };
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

/// The best level, and the price at which to show it so.
pub(super) fn best_level(levels: &[Level], wanted_few: bool) -> Option<(usize, f32)> {
    let best_at = |price: f32| (0..levels.len()).max_by(|&a, &b| levels[a].score(price).total_cmp(&levels[b].score(price)));
    let (low, high) = (PRICES.start.sqrt(), PRICES.end.sqrt());
    let prices = (0..PRICE_STEPS).map(|step| (low + (high - low) * step as f32 / PRICE_STEPS as f32).powi(2));
    let winners = prices.map(|price| Some((best_at(price)?, price))).collect::<Option<Vec<_>>>()?;
    if knob("V", 0.0) > 0.0 { eprintln!("{}", winners.chunk_by(|a, b| a.0 == b.0).map(|r| format!("{}:{:.2}({})", levels[r[0].0].partition.count, r[0].1, r.len())).collect::<Vec<_>>().join(" ")); }
    let longest = winners.chunk_by(|a, b| a.0 == b.0).max_by_key(|run| run.len())?;
    if !wanted_few && longest.len() >= knob("NATURAL", 27.0) as usize {
        return Some(longest[longest.len() / 2]);
    }
    let price = if wanted_few { knob("HIGHP", 0.9) } else { knob("LOWP", 0.35) };
    Some((best_at(price)?, price))
}
