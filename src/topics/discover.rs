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

    /// The topics with their rivals, and the score of each count if one was chosen.
    pub fn pursue(self, points: &Points) -> (Found, Vec<CountScore>) {
        let (count, start, scores) = self.count(points);
        let rivals = if self.is_for_subtopics { 1 } else { self.runs(points, count).max(2) };
        let best = || self.best(points, count, start.as_ref());
        let rival = |index| self.rival(points, count, index);
        // A search over many terms keeps all threads busy by itself, and side by side they would need more memory.
        let (partition, rivals) = match points.terms.width() * count > 250_000 {
            true => (best(), (0..rivals).map(rival).collect()),
            false => rayon::join(best, || (0..rivals).into_par_iter().map(rival).collect()),
        };
        (Found { partition, rivals }, scores)
    }

    /// The topics alone.
    pub fn divide(self, points: &Points) -> Partition {
        let (count, start, _) = self.count(points);
        self.best(points, count, start.as_ref())
    }

    /// The number of topics; if it had to be chosen, also the division that showed it and the score of each number.
    pub fn count(self, points: &Points) -> (usize, Option<Partition>, Vec<CountScore>) {
        let Some(count) = self.count else {
            let (partition, scores) = choose(points, self.is_for_subtopics, self.seed);
            return (partition.count, Some(partition), scores);
        };
        (count, None, Vec::new())
    }

    /// Several searches are affordable where one takes milliseconds.
    fn runs(self, points: &Points, count: usize) -> u64 {
        let work = (points.terms.entries().values.len() + 30 * points.len()) * (count + 20);
        if self.is_for_subtopics { 1 } else { (BUDGET / work).clamp(1, 8) as u64 }
    }

    fn best(self, points: &Points, count: usize, start: Option<&Partition>) -> Partition {
        match self.refine {
            true => best_of(self.runs(points, count), &|index| self.run(points, count, start, index)),
            false => textbook(points, count, self.seed),
        }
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

/// The partition that fits best, of so many `runs`; the first of equals.
fn best_of(runs: u64, run: &(dyn Fn(u64) -> (Partition, f64) + Sync)) -> Partition {
    let mut runs: Vec<_> = (0..runs).into_par_iter().map(run).collect();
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
    best_of(4, &run)
}
