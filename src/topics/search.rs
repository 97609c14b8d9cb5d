//! One search for topics: too many clusters first, refined and merged down.

use rand::SeedableRng;
use rand::seq::index::sample;

use super::Random;
use super::merge::Merger;
use super::partition::{Membership, Partition};
use super::points::Points;
use super::refine::{Estimate, Guide};
use super::seed::{halves, k_means, nearest};

/// Steps of refinement between two rounds of merging: enough to price merges, since later rounds go on refining.
const STEPS_BETWEEN: usize = 3;
/// The share of the topics that a round of merging leaves.
const ROUND_KEEPS: f32 = 0.7;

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

    /// Gives the documents that fit their topics worst clusters of their own. A theme with one document in 200
    /// rarely gets a first centre, but it is a good part of these.
    fn gather_misfits(&mut self, mut misfits: Vec<usize>) {
        let count = (self.partition.count / 8 + 1).min(misfits.len() / 20);
        if count > 0 {
            misfits.sort_unstable();
            let positions = self.points.positions.select(&misfits);
            let centres = k_means(&positions, count, 100 * count, 4, &mut self.random);
            for (row, (cluster, _)) in misfits.into_iter().zip(nearest(&positions, &centres)) {
                self.partition.members[row] = Membership::only(self.partition.count + cluster);
            }
            self.partition.count += count;
        }
    }

    /// Halves every topic and merges down again, which undoes an early mistake: two themes in one topic at
    /// the price of another theme in two.
    pub fn repair(&mut self) {
        let (before, fit) = (self.partition.clone(), self.fit);
        before.groups().iter().filter(|rows| rows.len() >= 6).for_each(|rows| self.halve(rows));
        let mut misfits: Vec<_> = (0..self.points.len()).collect();
        misfits.sort_by(|&a, &b| self.estimate.own[a][0].cosine.total_cmp(&self.estimate.own[b][0].cosine));
        misfits.truncate(misfits.len() / 30);
        self.gather_misfits(misfits);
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
pub(super) fn some_of(points: &Points, size: usize, seed: u64) -> (Vec<usize>, Points) {
    let mut rows = sample(&mut Random::seed_from_u64(seed), points.len(), size.min(points.len())).into_vec();
    rows.sort_unstable();
    let some = points.select(&rows);
    (rows, some)
}

/// A search from three times as many clusters as are wanted, so that each theme gets at least one. On a large
/// corpus that descent is made on a sample.
pub(super) fn search(points: &Points, count: usize, seed: u64) -> Search<'_> {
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
