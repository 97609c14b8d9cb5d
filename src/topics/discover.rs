//! Finds topics: the best of as many searches as are affordable, and rivals on samples to check it against.

use rand::SeedableRng;
use rayon::prelude::*;

use super::calibration::Rival;
use super::count::{CountScore, choose};
use super::partition::Partition;
use super::points::Points;
use super::search::{Search, search, some_of};
use super::seed::{k_means, nearest};
use super::{Found, Random};
use crate::text::mix;

/// Searches are repeated until they add up to about this much work, in entries × topics: some 50 ms.
const BUDGET: usize = 8_000_000;

/// What to look for.
#[derive(Clone, Copy)]
pub(crate) struct Quest {
    /// The number of topics, at most one for each document; none to have it chosen.
    pub count: Option<usize>,
    /// Without it, the topics are those of k-means alone.
    pub refine: bool,
    /// Subtopics are many small searches, each of which gets less effort, and they are wanted few.
    pub is_for_subtopics: bool,
    pub seed: u64,
}

impl Quest {
    pub fn new(count: Option<usize>, seed: u64) -> Self {
        Self { count, refine: true, is_for_subtopics: false, seed }
    }

    /// The topics, and the score of each count if one was chosen.
    pub fn pursue(self, points: &Points) -> (Found, Vec<CountScore>) {
        let (count, start, scores) = match self.count {
            Some(count) => (count, None, Vec::new()),
            None => {
                let (partition, scores) = choose(points, self.is_for_subtopics, self.seed);
                (partition.count, Some(partition), scores)
            }
        };
        // Several searches are affordable where one takes milliseconds.
        let work = (points.terms.entries().values.len() + 30 * points.len()) * (count + 20);
        let runs = if self.is_for_subtopics { 1 } else { (BUDGET / work).clamp(1, 8) as u64 };
        let rivals = if self.is_for_subtopics { 1 } else { runs.max(2) };
        let best = || match self.refine {
            true => {
                best_of((0..runs).into_par_iter().map(|run| self.run(points, count, start.as_ref(), run)).collect())
            }
            false => textbook(points, count, self.seed),
        };
        let rival = |index| self.rival(points, count, index);
        // A search over many terms keeps all threads busy by itself, and side by side they would need more memory.
        let (partition, rivals) = match points.terms.width() * count > 250_000 {
            true => (best(), (0..rivals).map(rival).collect()),
            false => rayon::join(best, || (0..rivals).into_par_iter().map(rival).collect()),
        };
        (Found { partition, rivals }, scores)
    }

    /// One whole search. The first goes on from `start`, if there is one.
    fn run(self, points: &Points, count: usize, start: Option<&Partition>, index: u64) -> (Partition, f64) {
        let mut search = match start {
            Some(start) if index == 0 => {
                let mut search = Search::resume(points, start.clone(), self.seed);
                search.refine(2);
                search
            }
            _ => search(points, count, mix(self.seed, index)),
        };
        search.repair();
        search.finish(count)
    }

    /// A quick search on a random half of the documents, or on less of a large corpus.
    fn rival(self, points: &Points, count: usize, index: u64) -> Rival {
        let seed = mix(!self.seed, index);
        let (rows, some) = some_of(points, (points.len() / 2).min(100 * count + 500).max(2 * count), seed);
        let some = some.compact();
        Rival {
            rows,
            partition: if self.refine { search(&some, count, seed).partition } else { textbook(&some, count, seed) },
        }
    }
}

fn best_of(mut runs: Vec<(Partition, f64)>) -> Partition {
    runs.sort_by(|a, b| b.1.total_cmp(&a.1));
    runs.swap_remove(0).0
}

/// k-means alone: the tightest of a few starts, each on enough documents to place its centres well.
fn textbook(points: &Points, count: usize, seed: u64) -> Partition {
    let run = |index: u64| {
        let centres = k_means(
            &points.positions,
            count,
            (200 * count).min(10_000),
            20,
            &mut Random::seed_from_u64(mix(seed, index)),
        );
        let nearest = nearest(&points.positions, &centres);
        let search = Search::resume(points, Partition::hard(nearest.iter().map(|found| found.0), count), seed);
        (search.finish(count).0, nearest.iter().map(|found| f64::from(found.1)).sum())
    };
    best_of((0..4).into_par_iter().map(run).collect())
}
