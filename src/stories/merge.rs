//! Agglomerative clustering with centroid linkage: the most similar pair merges first, until none is similar enough.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use rayon::prelude::*;

use super::cluster::{Cluster, THRESHOLD};
use super::index::{Index, Scratch};
use crate::linalg::kernels::prefetch;

/// A merged cluster has neighbours that its parts didn't, so the search is repeated for those that grew. Real news
/// settles in about five rounds; the limit bounds the time.
const MAX_ROUNDS: usize = 8;
/// The last round is one that finds at most one pair for so many of the first's. The next would find a twentieth as
/// many again, and still cost a whole index.
const SETTLED: usize = 200;
/// The pairs lie all over memory, so each is fetched this many merges before its turn.
const AHEAD: usize = 8;
/// Searches that a thread does in a row. Clusters that are near in time read the same memory.
const CHUNK: usize = 1 << 12;

/// Two clusters that could merge. Pairs sort by similarity, and then with the earlier documents first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    /// The bits of a positive float, which sort as it does.
    similarity: u32,
    numbers: Reverse<[u32; 2]>,
    /// Their documents when they were compared. If there are more now, the similarity is out of date.
    size: u32,
}

impl Pair {
    fn new(clusters: &[Cluster], a: u32, b: u32) -> Option<Self> {
        let numbers = [a.min(b), a.max(b)];
        let [a, b] = numbers.map(|number| &clusters[number as usize]);
        let similarity = a.similarity(b);
        (similarity >= THRESHOLD).then(|| Self {
            similarity: similarity.to_bits(),
            numbers: Reverse(numbers),
            size: a.size + b.size,
        })
    }
}

/// The clusters, with a union-find forest that leads from each document to the one that holds it.
struct Forest {
    clusters: Vec<Cluster>,
    parents: Vec<u32>,
}

impl Forest {
    fn root(&mut self, mut number: u32) -> u32 {
        while self.parents[number as usize] != number {
            let grandparent = self.parents[self.parents[number as usize] as usize];
            self.parents[number as usize] = grandparent;
            number = grandparent;
        }
        number
    }

    fn join(&mut self, kept: u32, merged: u32) {
        let cluster = std::mem::take(&mut self.clusters[merged as usize]);
        self.clusters[kept as usize].absorb(cluster);
        self.parents[merged as usize] = kept;
    }

    /// Merges `pairs`, which are in rising order, from the most similar. Marks the clusters that have `grown`.
    fn merge(&mut self, mut pairs: Vec<Pair>, grown: &mut [bool]) {
        // Those that were compared again, because one side had grown.
        let mut renewed = BinaryHeap::new();
        while let Some(pair) = if renewed.peek() > pairs.last() { renewed.pop() } else { pairs.pop() } {
            if let Some(coming) = pairs.iter().nth_back(AHEAD) {
                for number in coming.numbers.0.map(|number| number as usize) {
                    prefetch(&self.parents[number..=number]);
                    prefetch(&self.clusters[number..=number]);
                }
            }
            let [a, b] = pair.numbers.0.map(|number| self.root(number));
            if a == b {
                continue;
            }
            if self.clusters[a as usize].size + self.clusters[b as usize].size == pair.size {
                self.join(a, b);
                grown[a as usize] = true;
            } else {
                renewed.extend(Pair::new(&self.clusters, a, b));
            }
        }
    }
}

/// For each of `clusters`, a number that it shares with the others of its story.
pub(super) fn agglomerate(clusters: Vec<Cluster>) -> Vec<u32> {
    let count = clusters.len() as u32;
    let mut to_search: Vec<bool> = clusters.iter().map(|cluster| cluster.story_id.is_none()).collect();
    let mut forest = Forest { clusters, parents: (0..count).collect() };

    let mut firsts = HashMap::new();
    for number in 0..count {
        let first = forest.clusters[number as usize].story_id.map(|id| *firsts.entry(id).or_insert(number));
        if let Some(first) = first.filter(|&first| first != number) {
            forest.join(first, number);
        }
    }

    let mut most = 0;
    for _ in 0..MAX_ROUNDS {
        let pairs = similar_pairs(&forest.clusters, &to_search);
        most = most.max(pairs.len());
        let is_settled = SETTLED * pairs.len() <= most;
        to_search.fill(false);
        forest.merge(pairs, &mut to_search);
        if is_settled {
            break;
        }
    }
    (0..count).map(|number| forest.root(number)).collect()
}

/// The pairs above the threshold that the index finds for the clusters `to_search`, in rising order.
fn similar_pairs(clusters: &[Cluster], to_search: &[bool]) -> Vec<Pair> {
    let index = Index::new(clusters);
    let search = |scratch: &mut Scratch, (rank, &number): (usize, &u32)| {
        if !to_search[number as usize] {
            return Vec::new();
        }
        index.candidates(rank, scratch).filter_map(|other| Pair::new(clusters, number, other)).collect()
    };
    let ranks = index.order().par_iter().enumerate().with_min_len(CHUNK);
    let mut pairs: Vec<_> = ranks.map_init(Scratch::default, search).flatten_iter().collect();
    // Most pairs are found from both sides.
    pairs.par_sort_unstable();
    pairs.dedup();
    pairs
}
