//! Chooses the number of topics, from one descent through ever fewer clusters.
//!
//! A division into k clusters scores G · C / k^p: G is the gain in left-out term likelihood over one cluster, C the
//! mean cosine to the own centre, and p a penalty on complexity. No one penalty suits all corpora. A natural count stays
//! the best over a wide range of penalties, and the smallest such is chosen. Where none does, the best at a usual
//! penalty is. If those are too many to read, topics shade into each other: a few broad ones are chosen, and subtopics hold the detail.

use serde::Serialize;

use super::em::Mixture;
use super::partition::Partition;
use super::points::Points;
use super::search::{Search, sample};

/// The penalties that are tried, evenly in √p, which gives large counts and small ones ranges of similar width.
const PENALTIES: std::ops::Range<f32> = 0.25..1.2;
const PENALTY_STEPS: usize = 100;
/// A count is natural if it wins at this many; on a smooth curve none wins at more than about 25.
const NATURAL_STEPS: f32 = 29.5;
/// An uneven division needs more, since its largest cluster tends to be a mixture of what is left: its steps count by
/// its evenness to this power.
const EVENNESS_POWER: i32 = 3;
/// Where no count is, the best at this penalty is taken. In a smaller corpus than this, chance makes clusters too, so the
/// penalty rises by so much with each factor of e. Chosen for macro-F1.
const USUAL_PENALTY: f32 = 0.35;
const LARGE_CORPUS: f32 = 500.0;
const PENALTY_PER_LOG: f32 = 0.3;
/// A count stands out only if its topics have this many documents on average.
const MIN_TOPIC_SIZE: usize = 10;
/// So few may stand out in any corpus.
const ALWAYS_ALLOWED: usize = 4;
/// The most topics that are chosen: as many as fit on a screen.
const MAX_TOPICS: usize = 25;
/// The descent starts from this many clusters, so that each of those topics gets one or more.
const START: usize = 64;
/// It starts from at most this many times √n for n documents, and in a tiny corpus from up to this many.
const START_PER_ROOT: f32 = 1.2;
const MIN_START: usize = 8;
/// The number of broad topics: over many corpora, no rule that looks at the documents does better.
const BROAD_TOPICS: usize = 9;
/// A much larger corpus is judged by this many documents, which is some 300 for each topic that could be chosen.
const SAMPLE: usize = 7500;
/// Up to this many clusters a merge moves many documents, and a step of EM costs little, so more are taken.
const FEW: usize = 6;
/// Keeps a gain or a cosine that is no better than chance above zero.
const FLOOR: f32 = 1e-3;

/// How well one number of topics describes the documents.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CountScore {
    /// The number of topics.
    pub topics: usize,
    /// Its score, as a share of that of the chosen number.
    pub score: f32,
}

pub(super) struct Choice {
    pub partition: Partition,
    pub scores: Vec<CountScore>,
    pub is_natural: bool,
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

    fn score(&self, penalty: f32) -> f32 {
        self.quality / (self.partition.count as f32).powf(penalty)
    }
}

/// The division with the best count.
pub(super) fn choose(points: &Points, seed: u64) -> Choice {
    if points.len() > SAMPLE + SAMPLE / 2 {
        let (_, some) = sample(points, SAMPLE, seed);
        let choice = choose(&some, seed);
        return Choice { partition: Mixture::of(&some, &choice.partition).extend_to(points), ..choice };
    }
    let whole = Partition::hard((0..points.len()).map(|_| 0), 1);
    let room = ((START_PER_ROOT * (points.len() as f32).sqrt()) as usize).max((points.len() / 2).min(MIN_START));
    let mut levels = descend(points, &whole, START.min(room), seed);
    let Some((best, penalty, is_natural)) = best_level(&levels, points.len()) else {
        return Choice { partition: whole, scores: vec![CountScore { topics: 1, score: 1.0 }], is_natural: false };
    };
    let score = |level: &Level| CountScore {
        topics: level.partition.count,
        score: level.score(penalty) / levels[best].score(penalty),
    };
    let scores = levels.iter().rev().map(score).collect();
    Choice { partition: levels.swap_remove(best).partition, scores, is_natural }
}

/// The levels from `start` clusters down to two.
fn descend(points: &Points, whole: &Partition, start: usize, seed: u64) -> Vec<Level> {
    if start < 2 {
        return Vec::new();
    }
    let base = Mixture::of(points, whole).mean_fit.likelihood;
    let mut search = Search::start(points, start, seed);
    search.refine(2);
    let mut levels = Vec::new();
    loop {
        search.refine(if search.partition.count <= FEW { FEW } else { 2 });
        search.drop_empty();
        let (fit, count) = (search.mixture.mean_fit, search.partition.count);
        // Texts that share no terms can still share a meaning.
        let by_meaning = if points.has_sentences { fit.cosine.max(0.0) } else { 0.0 };
        let gain = (fit.likelihood - base).max(FLOOR) + by_meaning;
        if count >= 2 {
            levels.push(Level { partition: search.partition.clone(), quality: gain * fit.cosine.max(FLOOR) });
        }
        if count <= 2 {
            return levels;
        }
        // Counts that can't be chosen only show whether a smaller one stands out, so they go by in sixths.
        search.merge(count - if count > MAX_TOPICS + 1 { count / 6 } else { 1 });
    }
}

/// The best level for so many `documents`, the penalty at which to show the scores, and whether its count is natural.
fn best_level(levels: &[Level], documents: usize) -> Option<(usize, f32, bool)> {
    let count = |level: usize| levels[level].partition.count;
    let best_at = |penalty: f32, most: usize| {
        let allowed = (0..levels.len()).filter(|&level| count(level) <= most);
        allowed.max_by(|&a, &b| levels[a].score(penalty).total_cmp(&levels[b].score(penalty)))
    };
    let (low, high) = (PENALTIES.start.sqrt(), PENALTIES.end.sqrt());
    let penalties = (0..PENALTY_STEPS).map(|step| (low + (high - low) * step as f32 / PENALTY_STEPS as f32).powi(2));
    let winners =
        penalties.map(|penalty| Some((best_at(penalty, usize::MAX)?, penalty))).collect::<Option<Vec<_>>>()?;
    // Among few documents, chance alone makes many clusters stand out.
    let stands_out = |run: &&[(usize, f32)]| {
        let level = run[0].0;
        count(level) <= MAX_TOPICS.min(documents / MIN_TOPIC_SIZE).max(ALWAYS_ALLOWED)
            && run.len() as f32 * levels[level].evenness().powi(EVENNESS_POWER) >= NATURAL_STEPS
    };
    if let Some(run) = winners.chunk_by(|a, b| a.0 == b.0).rfind(stands_out) {
        return Some((run[0].0, run[run.len() / 2].1, true));
    }
    let penalty = USUAL_PENALTY + PENALTY_PER_LOG * (LARGE_CORPUS / documents as f32).ln().max(0.0);
    let best = best_at(penalty, usize::MAX)?;
    if count(best) <= MAX_TOPICS {
        return Some((best, penalty, true));
    }
    Some((best_at(0.0, BROAD_TOPICS).unwrap_or(levels.len() - 1), penalty, false))
}
