//! An inverted index that suggests which clusters to compare, at a bounded cost for each.

use rayon::prelude::*;

use super::cluster::{self, Cluster, THRESHOLD, keep_heaviest};
use crate::linalg::kernels::prefetch;

/// The postings read for each document of a cluster, heaviest terms first, which bounds the cost on a busy day.
const BUDGET: usize = 64;
/// The most of those for one term on either side in time, so that a budget covers several terms. Only common terms
/// have more, and the reports of one event share rarer ones too.
const POSTINGS: usize = 12;
/// Candidates whose shared terms give a lower cosine are dropped. It is below the threshold for a merge because the
/// search may not have reached all of those terms.
const MIN_COSINE: f32 = THRESHOLD / 4.0;
/// The candidates suggested for each document of a cluster. One good link is enough to join a story.
const CANDIDATES: usize = 8;

/// Clusters are known here by their rank: their place in order of date, with the undated last.
pub(super) struct Index<'a> {
    clusters: &'a [Cluster],
    /// The number of the cluster at each rank.
    order: Vec<u32>,
    /// The documents at each rank.
    sizes: Vec<u32>,
    /// The dates of the ranks that have one.
    days: Vec<f64>,
    /// Term `t` has the postings `starts[t]..starts[t + 1]`: ranks in order, with the term's weight in a unit vector.
    starts: Vec<usize>,
    postings: Vec<(u32, f32)>,
    /// For each rank in turn, where it stands among the postings of each of its terms.
    places: Vec<u32>,
    first_places: Vec<usize>,
}

/// The buffers of one thread's searches.
#[derive(Default)]
pub(super) struct Scratch {
    /// Terms with their weights and places.
    query: Vec<(u32, f32, u32)>,
    /// By rank, the sum and the greatest of the shared terms' products; all zero between searches.
    scores: Vec<(f32, f32)>,
    found: Vec<(u32, f32)>,
}

impl<'a> Index<'a> {
    pub fn new(clusters: &'a [Cluster]) -> Self {
        let with_terms = (0..).zip(clusters).filter(|(_, cluster)| !cluster.terms.is_empty());
        let mut ranked: Vec<_> = with_terms.map(|(number, cluster)| (cluster.day(), number)).collect();
        ranked.par_sort_by(|a, b| a.0.unwrap_or(f64::MAX).total_cmp(&b.0.unwrap_or(f64::MAX)));
        let days = ranked.iter().map_while(|&(day, _)| day).collect();
        let order: Vec<u32> = ranked.into_iter().map(|(_, number)| number).collect();

        let terms = || clusters.iter().flat_map(|cluster| &cluster.terms).map(|&(term, _)| term as usize);
        let mut counts = vec![0u32; terms().max().map_or(0, |last| last + 1)];
        let (mut places, mut first_places) = (Vec::new(), Vec::with_capacity(order.len()));
        for &number in &order {
            first_places.push(places.len());
            for &(term, _) in &clusters[number as usize].terms {
                places.push(counts[term as usize]);
                counts[term as usize] += 1;
            }
        }
        let mut starts = vec![0];
        counts.iter().for_each(|&count| starts.push(starts[starts.len() - 1] + count as usize));
        let mut postings = vec![(0, 0.0); places.len()];
        for (rank, &number) in order.iter().enumerate() {
            let cluster = &clusters[number as usize];
            for (&(term, weight), &place) in cluster.terms.iter().zip(&places[first_places[rank]..]) {
                postings[starts[term as usize] + place as usize] = (rank as u32, weight / cluster.length());
            }
        }
        let sizes = order.iter().map(|&number| clusters[number as usize].size).collect();
        Self { clusters, order, sizes, days, starts, postings, places, first_places }
    }

    /// The numbers of the clusters that have a term, by rank.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// The numbers of the clusters that seem most like the one at `rank`, among those near enough in time.
    pub fn candidates(&self, rank: usize, scratch: &mut Scratch) -> impl Iterator<Item = u32> {
        let Scratch { query, scores, found } = scratch;
        let cluster = &self.clusters[self.order[rank] as usize];
        let rank_of = |day: f64| self.days.partition_point(|&other| other < day) as u32;
        let window = cluster
            .day()
            .map_or(0..u32::MAX, |day| rank_of(day - Cluster::max_gap())..rank_of(day + Cluster::max_gap()));
        let postings = |term: u32| &self.postings[self.starts[term as usize]..self.starts[term as usize + 1]];

        query.clear();
        let places = &self.places[self.first_places[rank]..];
        query.extend(cluster.terms.iter().zip(places).map(|(&(term, weight), &place)| (term, weight, place)));
        query.sort_by(|a, b| b.1.total_cmp(&a.1));
        // The search waits on memory, so it asks for all that it will read before it reads any.
        for &(term, _, place) in query.iter() {
            let (list, own) = (postings(term), place as usize);
            prefetch(&list[own.saturating_sub(POSTINGS)..list.len().min(own + POSTINGS)]);
        }
        scores.resize(self.order.len(), (0.0, 0.0));
        found.clear();
        let (mut read, size) = (0, cluster.size as usize);
        for &(term, weight, place) in query.iter() {
            if read >= BUDGET * size {
                break;
            }
            let (list, own) = (postings(term), place as usize);
            let is_near = |&&(other, _): &&(u32, f32)| window.contains(&other);
            let earlier = list[..own].iter().rev().take(POSTINGS * size).take_while(is_near);
            let later = list[own + 1..].iter().take(POSTINGS * size).take_while(is_near);
            earlier.chain(later).for_each(|&(other, other_weight)| {
                read += 1;
                let (sum, strongest) = &mut scores[other as usize];
                if *sum == 0.0 {
                    found.push((other, 0.0));
                }
                (*sum, *strongest) = (*sum + weight * other_weight, strongest.max(weight * other_weight));
            });
        }
        found.retain_mut(|(other, score)| {
            let (sum, strongest) = std::mem::take(&mut scores[*other as usize]);
            *score = cluster::discounted(sum, strongest, [cluster.size, self.sizes[*other as usize]]);
            *score >= MIN_COSINE * cluster.length()
        });
        keep_heaviest(found, CANDIDATES * size);
        let numbers = found.iter().map(|&(other, _)| self.order[other as usize]);
        numbers.clone().for_each(|number| prefetch(&self.clusters[number as usize].terms));
        numbers
    }
}
