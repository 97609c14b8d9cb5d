//! Finds topics: too many clusters first, refined and merged down.

use rand::SeedableRng;
use rand::seq::index::sample;
use rayon::prelude::*;

use super::calibration::Rival;
use super::count::{CountScore, choose};
use super::merge::Merger;
use super::partition::{Membership, Partition};
use super::points::Points;
use super::refine::{Estimate, Guide};
use super::seed::{halves, k_means, nearest};
use super::{Found, Random};
use crate::text::mix;

/// Steps of refinement between two rounds of merging: enough to price merges, since later rounds go on refining.
const STEPS_BETWEEN: usize = 3;
/// The share of the topics that a round of merging leaves.
const ROUND_KEEPS: f32 = 0.7;
/// Searches are repeated until they add up to about this much work, in entries × topics: some 50 ms.
const BUDGET: usize = 8_000_000;

/// One search for topics.
pub(super) struct Search<'a> {
    points: &'a Points,
    pub partition: Partition,
    /// The topics as they were estimated in the last step.
    pub estimate: Estimate,
    /// How well the partition fitted then.
    pub fit: f64,
    random: Random,
}

impl<'a> Search<'a> {
    /// Starts from `count` k-means clusters.
    pub fn start(points: &'a Points, count: usize, seed: u64) -> Self {
        let mut random = Random::seed_from_u64(seed);
        // The sample grows with the clusters and not with the corpus; for hundreds, less than in proportion.
        let sample = (30 * count).min(3000.max(6 * count));
        let centres = k_means(&points.positions, count, sample, 4, &mut random);
        let partition = Partition::hard(nearest(&points.positions, &centres).into_iter().map(|found| found.0), count);
        Self { random, ..Self::resume(points, partition, seed) }
    }

    pub fn resume(points: &'a Points, partition: Partition, seed: u64) -> Self {
        Self { points, partition, estimate: Estimate::default(), fit: f64::MIN, random: Random::seed_from_u64(seed) }
    }

    pub fn refine(&mut self, steps: usize) {
        self.fit = self.estimate.refine(self.points, &mut self.partition, &Guide::default(), steps);
    }

    /// Merges down to `count` topics at once. It follows a step of refinement, whose estimate it uses.
    pub fn merge(&mut self, count: usize) {
        let mut merger = Merger::new(self.points, &mut self.estimate);
        (count..self.partition.count).for_each(|_| _ = merger.join_cheapest(|_| true));
        self.partition.rename(&merger.names());
    }

    /// Removes the topics that are no document's best.
    pub fn drop_empty(&mut self) {
        let groups = self.partition.groups();
        if groups.iter().any(Vec::is_empty) {
            let mut names = 0..;
            let names: Vec<_> = groups.iter().map(|rows| if rows.is_empty() { None } else { names.next() }).collect();
            self.partition.members.iter_mut().for_each(|member| {
                let best = names[member.best()].unwrap_or(0);
                *member = member.renamed(|topic| names[topic].unwrap_or(best));
            });
            self.partition.count = names.iter().flatten().count();
            self.estimate.update(self.points, &self.partition);
        }
    }

    /// Merges down to `count` topics in rounds, refining between them.
    fn descend(&mut self, count: usize) {
        while self.partition.count > count {
            self.refine(STEPS_BETWEEN);
            self.merge(count.max((self.partition.count as f32 * ROUND_KEEPS) as usize));
        }
        self.refine(STEPS_BETWEEN + 1);
    }

    /// Splits one topic in two.
    fn halve(&mut self, rows: &[usize]) {
        let new = self.partition.count;
        let second = halves(&self.points.positions, rows, &mut self.random);
        for (&row, _) in rows.iter().zip(second).filter(|(_, second)| *second) {
            let member = self.partition.members[row];
            self.partition.members[row] = member.renamed(|topic| if topic == member.best() { new } else { topic });
        }
        self.partition.count += 1;
    }

    /// Halves every topic and merges down again, which undoes an early mistake: two themes in one topic at
    /// the price of another theme in two.
    fn repair(&mut self) {
        let (before, fit) = (self.partition.clone(), self.fit);
        before.groups().iter().filter(|rows| rows.len() >= 6).for_each(|rows| self.halve(rows));
        self.descend(before.count);
        if self.fit < fit {
            (self.partition, self.fit) = (before, fit);
        }
    }

    /// Ends with exactly `count` topics, none empty, by halving the largest for each that died out.
    fn finish(mut self, count: usize) -> (Partition, f64) {
        self.drop_empty();
        while self.partition.count < count {
            let rows = self.partition.groups().into_iter().max_by_key(Vec::len).unwrap_or_default();
            self.halve(&rows);
            let halves = self.partition.groups();
            // Identical positions can't be told apart, so any one of them will do.
            if let Some(empty) = halves.iter().position(Vec::is_empty) {
                self.partition.members[rows[0]] = Membership::only(empty);
            }
            self.fit -= 1.0;
        }
        (self.partition, self.fit)
    }
}

/// `size` of the documents, with their rows.
fn some_of(points: &Points, size: usize, seed: u64) -> (Vec<usize>, Points) {
    let mut rows = sample(&mut Random::seed_from_u64(seed), points.len(), size.min(points.len())).into_vec();
    rows.sort_unstable();
    let some = points.select(&rows);
    (rows, some)
}

/// A search from three times as many clusters as are wanted, so that each theme gets at least one. On a large
/// corpus that descent is made on a sample.
fn search(points: &Points, count: usize, seed: u64) -> Search<'_> {
    let enough = 600 * count.max(10);
    if points.len() > enough + enough / 2 {
        let (_, some) = some_of(points, enough, seed);
        let mut search = Search::resume(points, search(&some, count, seed).estimate.extend_to(points), seed);
        search.refine(2);
        return search;
    }
    let mut search = Search::start(points, (3 * count + 2).min(points.len() / 2).max(count), seed);
    search.descend(count);
    search
}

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
        let (partition, rivals) = rayon::join(
            || match self.refine {
                true => {
                    best_of((0..runs).into_par_iter().map(|run| self.run(points, count, start.as_ref(), run)).collect())
                }
                false => textbook(points, count, self.seed),
            },
            || (0..rivals).into_par_iter().map(|index| self.rival(points, count, index)).collect(),
        );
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

/// Joins each topic that is too small to the neighbour that suits it best. `copies` gives the number of
/// documents that each point stands for.
pub(crate) fn fold_small(points: &Points, partition: &mut Partition, copies: impl Fn(usize) -> f32, least: usize) {
    if least > 1 {
        let mut estimate = Estimate::of(points, partition);
        estimate.sizes = partition.groups().into_iter().map(|rows| rows.into_iter().map(&copies).sum()).collect();
        let mut merger = Merger::new(points, &mut estimate);
        while merger.join_cheapest(|pair| pair.sizes.0.min(pair.sizes.1) < least as f32) {}
        partition.rename(&merger.names());
    }
}
