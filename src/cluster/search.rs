//! One search for topics: too many clusters first, refined and merged down.

use rand::SeedableRng;
use rand::seq::index;

use super::em::{Guide, Mixture};
use super::kmeans::{halves, k_means, nearest};
use super::merge::Merger;
use super::partition::{Membership, Partition};
use super::points::Points;
use crate::random::Random;

/// Steps of refinement between two rounds of merging: enough to price merges, since later rounds go on refining.
const STEPS_BETWEEN: usize = 2;
/// And after the last round.
const LAST_STEPS: usize = 4;
/// The share of the topics that a round of merging leaves.
const ROUND_KEEPS: f32 = 0.7;

/// A search starts with this many spare clusters for each that is wanted, and this many more, so that each theme gets at
/// least one. Chosen for macro-F1. The bound keeps the time for many topics in proportion to their number.
const SPARE_CLUSTERS: (usize, usize) = (3, 8);
const MAX_SPARE_CLUSTERS: usize = 400;
/// k-means only gives EM a start, so it runs this many iterations, on this many documents for each cluster. Beyond
/// [`K_MEANS_SAMPLE`] documents, a fifth as many are enough.
const K_MEANS_ITERATIONS: u64 = 4;
const K_MEANS_PER_CLUSTER: usize = 30;
const K_MEANS_SAMPLE: usize = 3000;
/// A search gains nothing from more documents than this for each cluster, counting at least [`MIN_CLUSTERS`].
const ENOUGH_PER_CLUSTER: usize = 600;
const MIN_CLUSTERS: usize = 10;
/// A smaller cluster can't be split into two that mean anything.
const MIN_TO_SPLIT: usize = 6;
/// One document in this many is a misfit, so that a theme of one in 200 is a good part of them. They get a cluster for
/// every so many topics, each of at least so many documents.
const MISFITS: usize = 30;
const TOPICS_PER_MISFIT_CLUSTER: usize = 8;
const MIN_MISFIT_CLUSTER: usize = 20;
const MISFIT_SAMPLE_PER_CLUSTER: usize = 100;

/// One search for topics.
pub(super) struct Search<'a> {
    points: &'a Points,
    pub partition: Partition,
    /// The topics as they were estimated in the last step.
    pub mixture: Mixture,
    /// How well the partition fitted then.
    pub fit: f64,
    random: Random,
}

impl<'a> Search<'a> {
    /// Starts from `count` k-means clusters.
    pub fn start(points: &'a Points, count: usize, seed: u64) -> Self {
        let mut random = Random::seed_from_u64(seed);
        let sample = (K_MEANS_PER_CLUSTER * count).min(K_MEANS_SAMPLE.max(K_MEANS_PER_CLUSTER / 5 * count));
        let centres = k_means(&points.positions, count, sample, K_MEANS_ITERATIONS, &mut random);
        let partition = Partition::hard(nearest(&points.positions, &centres).into_iter().map(|found| found.0), count);
        Self { random, ..Self::resume(points, partition, seed) }
    }

    pub fn resume(points: &'a Points, partition: Partition, seed: u64) -> Self {
        Self { points, partition, mixture: Mixture::default(), fit: f64::MIN, random: Random::seed_from_u64(seed) }
    }

    pub fn refine(&mut self, steps: usize) {
        self.fit = self.mixture.refine(self.points, &mut self.partition, &Guide::NONE, steps);
    }

    /// Merges down to `count` topics at once. It follows a step of refinement, whose estimate it uses.
    pub fn merge(&mut self, count: usize) {
        let mut merger = Merger::new(self.points, &mut self.mixture);
        (count..self.partition.count).for_each(|_| _ = merger.join_cheapest(|_| true));
        self.partition.renumber(&merger.numbers());
    }

    /// Removes the topics that are no document's best.
    pub fn drop_empty(&mut self) {
        let groups = self.partition.groups();
        if groups.iter().any(Vec::is_empty) {
            let mut names = 0..;
            let names: Vec<_> = groups.iter().map(|rows| if rows.is_empty() { None } else { names.next() }).collect();
            self.partition.members.iter_mut().for_each(|member| {
                let best = names[member.best()].unwrap_or(0);
                *member = member.renumbered(|topic| names[topic].unwrap_or(best));
            });
            self.partition.count = names.iter().flatten().count();
            self.mixture.update(self.points, &self.partition);
        }
    }

    /// Merges down to `count` topics in rounds, refining between them.
    fn descend(&mut self, count: usize) {
        while self.partition.count > count {
            self.refine(STEPS_BETWEEN);
            self.merge(count.max((self.partition.count as f32 * ROUND_KEEPS) as usize));
        }
        self.refine(LAST_STEPS);
    }

    /// Splits one topic in two.
    fn halve(&mut self, rows: &[usize]) {
        let new = self.partition.count;
        let second = halves(&self.points.positions, rows, &mut self.random);
        for (&row, _) in rows.iter().zip(second).filter(|(_, second)| *second) {
            let member = self.partition.members[row];
            self.partition.members[row] = member.renumbered(|topic| if topic == member.best() { new } else { topic });
        }
        self.partition.count += 1;
    }

    /// Gives the documents that fit their topics worst clusters of their own. A theme with one document in 200
    /// rarely gets a first centre, but it is a good part of these.
    fn gather_misfits(&mut self, misfits: Vec<usize>) {
        let count = (self.partition.count / TOPICS_PER_MISFIT_CLUSTER + 1).min(misfits.len() / MIN_MISFIT_CLUSTER);
        if count > 0 {
            let positions = self.points.positions.select(&misfits);
            let centres =
                k_means(&positions, count, MISFIT_SAMPLE_PER_CLUSTER * count, K_MEANS_ITERATIONS, &mut self.random);
            for (row, (cluster, _)) in misfits.into_iter().zip(nearest(&positions, &centres)) {
                self.partition.members[row] = Membership::only(self.partition.count + cluster);
            }
            self.partition.count += count;
        }
    }

    /// Halves every topic and merges down again, which undoes an early mistake: two themes in one topic at
    /// the price of another theme in two (split-and-merge EM; Ueda and others 2000).
    pub fn split_and_merge(&mut self) {
        let (before, fit) = (self.partition.clone(), self.fit);
        before.groups().iter().filter(|rows| rows.len() >= MIN_TO_SPLIT).for_each(|rows| self.halve(rows));
        self.gather_misfits(self.mixture.worst_fitting(self.points.len() / MISFITS));
        self.descend(before.count);
        if self.fit < fit {
            (self.partition, self.fit) = (before, fit);
        }
    }

    /// Ends with exactly `count` topics, none empty, by halving the largest for each that died out.
    pub fn finish(mut self, count: usize) -> (Partition, f64) {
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
pub(super) fn sample(points: &Points, size: usize, seed: u64) -> (Vec<usize>, Points) {
    let mut rows = index::sample(&mut Random::seed_from_u64(seed), points.len(), size.min(points.len())).into_vec();
    rows.sort_unstable();
    let some = points.select(&rows);
    (rows, some)
}

/// A search for `count` topics. On a large corpus the merging is done on a sample.
pub(super) fn search(points: &Points, count: usize, seed: u64) -> Search<'_> {
    let enough = ENOUGH_PER_CLUSTER * count.max(MIN_CLUSTERS);
    if points.len() > enough + enough / 2 {
        let (_, some) = sample(points, enough, seed);
        let mut search = Search::resume(points, search(&some, count, seed).mixture.extend_to(points), seed);
        search.refine(2);
        return search;
    }
    let spare = (SPARE_CLUSTERS.0 * count + SPARE_CLUSTERS.1).min(MAX_SPARE_CLUSTERS);
    let mut search = Search::start(points, (count + spare).min(points.len() / 2).max(count), seed);
    search.descend(count);
    search
}

/// k-means and then up to `steps` of EM, with no merging. Returns the clusters, some of which may be empty.
pub(crate) fn quick_search(points: &Points, count: usize, steps: usize, seed: u64) -> Partition {
    let mut search = Search::start(points, count, seed);
    search.refine(steps);
    search.partition
}

/// Joins each topic that is too small to the neighbour that suits it best. `copies` gives the number of
/// documents that each point stands for.
pub(crate) fn fold_small(points: &Points, partition: &mut Partition, copies: impl Fn(usize) -> f32, least: usize) {
    if least > 1 {
        let mut mixture = Mixture::of(points, partition);
        mixture.sizes = partition.groups().into_iter().map(|rows| rows.into_iter().map(&copies).sum()).collect();
        let mut merger = Merger::new(points, &mut mixture);
        while merger.join_cheapest(|pair| pair.sizes.0.min(pair.sizes.1) < least as f32) {}
        partition.renumber(&merger.numbers());
    }
}
