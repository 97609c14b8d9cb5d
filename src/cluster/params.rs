//! A whole clustering: the best of as many searches as are affordable, and resamples to check it against.

use rand::SeedableRng;
use rayon::prelude::*;

use super::count::{CountScore, choose};
use super::kmeans::{k_means, nearest};
use super::partition::Partition;
use super::points::Points;
use super::search::{Search, sample, search};
use super::stability::Resample;
use crate::random::Random;
use crate::text::mix;

/// Searches are repeated until they add up to about this much work, in entries × topics: some 50 ms.
const BUDGET: usize = 8_000_000;
/// What a document and a search cost beside that, in entries and in topics. Fitted to timings.
const DOCUMENT_COST: usize = 30;
const SEARCH_COST: usize = 20;
/// More restarts than this seldom find a better fit.
const MAX_RUNS: usize = 8;
/// From this many terms × topics a search keeps all threads busy by itself, and two at once would only need more memory.
const LARGE_TABLE: usize = 250_000;
/// A resample has at most this many documents for each cluster, and a few more: enough to find a cluster that is real.
const RESAMPLE_PER_CLUSTER: usize = 50;
const RESAMPLE_BASE: usize = 500;
/// There are as many resamples as searches, and at least this many, since one may have bad luck.
const MIN_RESAMPLES: u64 = 2;
/// Plain k-means: its restarts, its iterations, and the documents that it runs on, for each cluster and at most.
const K_MEANS_RUNS: u64 = 4;
const K_MEANS_ITERATIONS: u64 = 20;
const K_MEANS_SAMPLE: (usize, usize) = (200, 10_000);

/// How clusters are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Method {
    /// EM on a mixture over terms and positions, started by k-means.
    #[default]
    Mixture,
    /// The textbook pipeline: k-means on the positions alone.
    KMeans,
}

/// How much time a clustering gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Restarts, a split-and-merge pass, and several resamples.
    Full,
    /// One search and one resample, as befits each of many divisions into subtopics.
    Quick,
}

/// What to look for.
#[derive(Clone, Copy)]
pub(crate) struct ClusterParams {
    /// The number of clusters, at most one for each document; none to have it chosen.
    pub count: Option<usize>,
    pub method: Method,
    pub effort: Effort,
    pub seed: u64,
}

/// A division of documents into clusters.
pub(crate) struct Clustering {
    pub partition: Partition,
    /// Divisions of resamples, which show how stable it is.
    pub resamples: Vec<Resample>,
    /// If the number of clusters was chosen, the score of each number.
    pub scores: Vec<CountScore>,
    /// Whether the number was chosen, and stood out from the others.
    pub is_natural: bool,
}

impl ClusterParams {
    pub fn new(count: Option<usize>, seed: u64) -> Self {
        Self { count, method: Method::Mixture, effort: Effort::Full, seed }
    }

    /// The clusters with their resamples.
    pub fn fit(self, points: &Points) -> Clustering {
        self.fit_with(points, |count| {
            if self.effort == Effort::Quick { 1 } else { self.runs(points, count).max(MIN_RESAMPLES) }
        })
    }

    /// The clusters alone.
    pub fn partition(self, points: &Points) -> Partition {
        self.fit_with(points, |_| 0).partition
    }

    /// The number of clusters that stands out from the others, if one does.
    pub fn natural_count(self, points: &Points) -> Option<usize> {
        Some(choose(points, self.seed)).filter(|choice| choice.is_natural).map(|choice| choice.partition.count)
    }

    fn fit_with(self, points: &Points, resamples: impl Fn(usize) -> u64) -> Clustering {
        let (count, start, scores, is_natural) = match self.count {
            Some(count) => (count, None, Vec::new(), false),
            None => {
                let choice = choose(points, self.seed);
                (choice.partition.count, Some(choice.partition), choice.scores, choice.is_natural)
            }
        };
        let best = || self.best(points, count, start.as_ref());
        let (indices, resample) = (0..resamples(count), |index| self.resample(points, count, index));
        let (partition, resamples) = match points.terms.width() * count > LARGE_TABLE {
            true => (best(), indices.map(resample).collect()),
            false => rayon::join(best, || indices.into_par_iter().map(resample).collect()),
        };
        Clustering { partition, resamples, scores, is_natural }
    }

    /// Several searches are affordable where one takes milliseconds.
    fn runs(self, points: &Points, count: usize) -> u64 {
        let work = (points.terms.entries().values.len() + DOCUMENT_COST * points.len()) * (count + SEARCH_COST);
        if self.effort == Effort::Quick { 1 } else { (BUDGET / work).clamp(1, MAX_RUNS) as u64 }
    }

    fn best(self, points: &Points, count: usize, start: Option<&Partition>) -> Partition {
        match self.method {
            Method::Mixture => best_of(self.runs(points, count), &|index| self.run(points, count, start, index)),
            Method::KMeans => plain_k_means(points, count, self.seed),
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
        if self.effort == Effort::Full {
            search.split_and_merge();
        }
        search.finish(count)
    }

    /// A quick search on a random half of the documents, or on less of a large corpus.
    pub fn resample(self, points: &Points, count: usize, index: u64) -> Resample {
        let seed = mix(!self.seed, index);
        let size = (points.len() / 2).min(RESAMPLE_PER_CLUSTER * count + RESAMPLE_BASE).max(2 * count);
        let (rows, some) = sample(points, size, seed);
        let some = some.compact();
        let partition = match self.method {
            Method::Mixture => search(&some, count, seed).partition,
            Method::KMeans => plain_k_means(&some, count, seed),
        };
        Resample { rows, partition }
    }
}

/// The partition that fits best, of so many `runs`; the first of equals.
fn best_of(runs: u64, run: &(dyn Fn(u64) -> (Partition, f64) + Sync)) -> Partition {
    let mut runs: Vec<_> = (0..runs).into_par_iter().map(run).collect();
    runs.sort_by(|a, b| b.1.total_cmp(&a.1));
    runs.swap_remove(0).0
}

/// k-means alone: the tightest of a few restarts.
fn plain_k_means(points: &Points, count: usize, seed: u64) -> Partition {
    let run = |index: u64| {
        let (size, mut random) =
            ((K_MEANS_SAMPLE.0 * count).min(K_MEANS_SAMPLE.1), Random::seed_from_u64(mix(seed, index)));
        let nearest =
            nearest(&points.positions, &k_means(&points.positions, count, size, K_MEANS_ITERATIONS, &mut random));
        let search = Search::resume(points, Partition::hard(nearest.iter().map(|found| found.0), count), seed);
        (search.finish(count).0, nearest.iter().map(|found| f64::from(found.1)).sum())
    };
    best_of(K_MEANS_RUNS, &run)
}
