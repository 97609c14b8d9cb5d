//! Finds a given number of topics: too many clusters first, refined and merged down.

use rand::SeedableRng;
use rayon::prelude::*;

use super::{Found, Random};
use super::merge::Merger;
use super::partition::{Membership, Partition};
use super::points::Points;
use super::refine::{Estimate, Guide};
use super::seed::{halves, k_means, nearest};
use crate::knob;

/// One search for topics.
pub(super) struct Search<'a> {
    pub points: &'a Points,
    pub partition: Partition,
    pub estimate: Estimate,
    /// How well the partition fitted when it was last refined.
    pub fit: f64,
    random: Random,
}

impl<'a> Search<'a> {
    /// Starts from `count` k-means clusters.
    pub fn start(points: &'a Points, count: usize, seed: u64) -> Self {
        let mut random = Random::seed_from_u64(seed);
        let sample = (knob("PER", 30.0) as usize * count).min(4000.max(10 * count));
        let centres = k_means(&points.positions, count, sample, knob("KITER", 6.0) as u64, &mut random);
        let partition = Partition::hard(nearest(&points.positions, &centres).into_iter().map(|found| found.0), count);
        Self { points, partition, estimate: Estimate::default(), fit: f64::MIN, random }
    }

    pub fn resume(points: &'a Points, partition: Partition, seed: u64) -> Self {
        Self { points, partition, estimate: Estimate::default(), fit: f64::MIN, random: Random::seed_from_u64(seed) }
    }

    pub fn refine(&mut self, steps: usize) {
        self.fit = self.estimate.refine(self.points, &mut self.partition, &Guide::default(), steps);
    }

    /// Merges down to `count` topics at once.
    pub fn merge(&mut self, count: usize) {
        self.estimate.gather(self.points, &self.partition, false);
        let mut merger = Merger::new(&mut self.estimate);
        (count..self.partition.count).for_each(|_| _ = merger.join_cheapest(|_| true));
        self.partition.rename(&merger.names());
    }

    /// Merges down to `count` topics in rounds, refining between them.
    pub fn descend(&mut self, count: usize) {
        while self.partition.count > count {
            self.refine(knob("S1", 5.0) as usize);
            self.merge(count.max((self.partition.count as f32 * knob("KEEP", 0.7)) as usize));
        }
        self.refine(knob("S2", 10.0) as usize);
    }

    /// Splits every topic that is large enough in two.
    pub fn halve(&mut self) {
        for rows in self.partition.groups().into_iter().filter(|rows| rows.len() >= 6) {
            let moved = rows.iter().zip(halves(&self.points.positions, &rows, &mut self.random));
            for (&row, _) in moved.filter(|(_, second)| *second) {
                let (member, new) = (self.partition.members[row], self.partition.count);
                self.partition.members[row] = member.renamed(|topic| if topic == member.best() { new } else { topic });
            }
            self.partition.count += 1;
        }
    }
}

pub(crate) fn runs(points: &Points, count: usize, seed: u64) -> Vec<(Partition, f64)> {
    let run = |start: u64| {
        let first = ((knob("OVER", 3.0) * count as f32) as usize + 2).min(points.len() / 2).max(count);
        let mut search = Search::start(points, first, crate::text::mix(seed, start));
        search.descend(count);
        for _ in 0..knob("REPAIR", 1.0) as usize {
            let before = (search.partition.clone(), search.fit);
            search.halve();
            search.descend(count);
            if search.fit < before.1 && knob("KEEPBEST", 1.0) > 0.0 {
                (search.partition, search.fit) = before;
            }
        }
        (search.partition, search.fit)
    };
    (0..knob("RUNS", 1.0) as u64).into_par_iter().map(run).collect()
}

pub(crate) fn discover(points: &Points, count: usize, seed: u64) -> Found {
    let _ = Membership::only(0);
    let mut runs = runs(points, count, seed);
    runs.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut partitions = runs.into_iter().map(|run| run.0);
    Found { partition: partitions.next().unwrap(), rivals: partitions.collect() }
}

/// k-means alone: the tightest of a few starts.
pub(crate) fn textbook(points: &Points, count: usize, seed: u64) -> Found {
    let run = |start: u64| {
        let mut random = Random::seed_from_u64(crate::text::mix(seed, start));
        let nearest = nearest(&points.positions, &k_means(&points.positions, count, 200 * count, 30, &mut random));
        (Partition::hard(nearest.iter().map(|found| found.0), count), nearest.iter().map(|found| found.1).sum::<f32>())
    };
    let mut runs: Vec<_> = (0..4).into_par_iter().map(run).collect();
    runs.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut partitions = runs.into_iter().map(|run| run.0);
    Found { partition: partitions.next().unwrap(), rivals: partitions.collect() }
}

/// Joins each topic with fewer than `least` documents to the neighbour that suits it best.
pub(crate) fn fold_small(points: &Points, partition: &mut Partition, least: f32) {
    if least <= 1.0 {
        return;
    }
    let mut estimate = Estimate::default();
    estimate.gather(points, partition, false);
    let mut merger = Merger::new(&mut estimate);
    while merger.join_cheapest(|pair| pair.sizes.0.min(pair.sizes.1) < least) {}
    partition.rename(&merger.names());
}
