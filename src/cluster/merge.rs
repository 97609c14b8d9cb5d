//! Joins the topics whose terms lose least likelihood by being one.
//!
//! For a topic's term sums c, L(c) = Σ c ln c − (Σ c) ln (Σ c); joining a and b costs L(a) + L(b) − L(a + b).

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::em::Mixture;
use super::points::Points;
use crate::linalg::SparseVector;
use crate::linalg::kernels::{add_scaled, dot, mixing_entropy, normalize};

/// A topic is priced only against this many nearest by their centres, so that time grows with the number of
/// topics and not with its square.
const CANDIDATES: usize = 6;

/// The shares of the corpus over which the discount for giants sets in. Below, related themes would be lost to it.
const GIANT: std::ops::Range<f32> = 0.14..0.19;
/// The sums of unrelated topics have about this cosine, from the common words that they share.
const ALIKE: f32 = 0.4;
/// Keeps the costs of pairs with equal sums apart.
const MIN_DISTANCE: f32 = 0.001;

/// Two topics that could be joined. The first has the lower number, which the union takes.
pub(super) struct Pair {
    first: usize,
    second: usize,
    pub sizes: (f32, f32),
    cost: f32,
}

/// A series of merges on a mixture, which it uses up.
pub(super) struct Merger<'a> {
    mixture: &'a mut Mixture,
    /// Each topic's term sums without the smoothing.
    sparse: Vec<SparseVector>,
    /// The length of each of those.
    lengths: Vec<f32>,
    documents: f32,
    /// The topic that each has become part of; itself while it stands.
    parents: Vec<usize>,
    costs: BTreeMap<(usize, usize), f32>,
}

impl<'a> Merger<'a> {
    pub fn new(points: &Points, mixture: &'a mut Mixture) -> Self {
        let unsmoothed = |sums: &mut [f32]| {
            add_scaled(sums, -1.0, &points.smoothing);
            SparseVector::of_dense(sums)
        };
        let sparse: Vec<_> = mixture.sums.values.par_chunks_mut(mixture.sums.width).map(unsmoothed).collect();
        let (count, documents) = (sparse.len(), mixture.sizes.iter().sum());
        let mut merger = Self {
            mixture,
            lengths: sparse.iter().map(SparseVector::length).collect(),
            sparse,
            documents,
            parents: (0..count).collect(),
            costs: BTreeMap::new(),
        };
        merger.price(0..count);
        merger
    }

    fn standing(&self) -> impl Iterator<Item = usize> {
        (0..self.parents.len()).filter(|&topic| self.parents[topic] == topic)
    }

    fn price(&mut self, topics: impl Iterator<Item = usize>) {
        let centres = &self.mixture.centres;
        let mut pairs = Vec::new();
        for a in topics {
            let mut others: Vec<_> =
                self.standing().filter(|&b| b != a).map(|b| (-dot(centres.row(a), centres.row(b)), b)).collect();
            if others.len() > CANDIDATES {
                others.select_nth_unstable_by(CANDIDATES, |x, y| x.0.total_cmp(&y.0).then(x.1.cmp(&y.1)));
            }
            pairs.extend(others.iter().take(CANDIDATES).map(|&(_, b)| (a.min(b), a.max(b))));
        }
        pairs.sort_unstable();
        pairs.dedup();
        let costs: Vec<_> = pairs.par_iter().map(|&(a, b)| ((a, b), self.cost(a, b))).collect();
        self.costs.extend(costs);
    }

    pub(super) fn cost(&self, a: usize, b: usize) -> f32 {
        let Mixture { sums, totals, sizes, .. } = &*self.mixture;
        let (few, many) = if self.sparse[a].columns.len() <= self.sparse[b].columns.len() { (a, b) } else { (b, a) };
        let row = self.sparse[few].row();
        let theirs: Vec<_> = row.iter().map(|(term, _)| sums.row(many)[term]).collect();
        let loss = mixing_entropy(&[totals[a]], &[totals[b]]) - mixing_entropy(row.values, &theirs);
        // The loss grows with size, so alone it would cut a giant theme in three before it spared a small one. Two
        // topics that together hold much of the corpus and whose sums point much the same way get a discount.
        let cosine = dot(row.values, &theirs) / (self.lengths[a] * self.lengths[b]).max(1e-9);
        let share = (sizes[a] + sizes[b]) / self.documents;
        let gigantic = ((share - GIANT.start) / (GIANT.end - GIANT.start)).clamp(0.0, 1.0);
        loss * ((1.0 + MIN_DISTANCE - cosine) / (1.0 - ALIKE)).min(1.0).powf(gigantic)
    }

    /// Joins the cheapest pair that is `allowed`, and tells whether there was one.
    pub fn join_cheapest(&mut self, allowed: impl Fn(&Pair) -> bool) -> bool {
        let sizes = &self.mixture.sizes;
        let mut cheapest: Option<Pair> = None;
        for (&(first, second), &cost) in &self.costs {
            if cheapest.as_ref().is_none_or(|pair| cost < pair.cost) {
                cheapest = Some(Pair { first, second, sizes: (sizes[first], sizes[second]), cost })
                    .filter(&allowed)
                    .or(cheapest);
            }
        }
        let Some(Pair { first: a, second: b, .. }) = cheapest else { return false };
        let Mixture { sums, totals, centres, lengths, sizes, .. } = &mut *self.mixture;
        let row = sums.row_mut(a);
        std::mem::take(&mut self.sparse[b]).row().iter().for_each(|(term, sum)| row[term] += sum);
        self.sparse[a] = SparseVector::of_dense(row);
        self.lengths[a] = self.sparse[a].length();
        totals[a] += totals[b];
        sizes[a] += sizes[b];
        let mut centre: Vec<_> = centres.row(a).iter().map(|value| value * lengths[a]).collect();
        add_scaled(&mut centre, lengths[b], centres.row(b));
        lengths[a] = normalize(&mut centre);
        centres.row_mut(a).copy_from_slice(&centre);
        self.parents.iter_mut().filter(|parent| **parent == b).for_each(|parent| *parent = a);

        let mut unpriced = vec![a];
        self.costs.retain(|&(x, y), _| {
            let involved = |topic| topic == a || topic == b;
            unpriced.extend(
                [(x, y), (y, x)]
                    .into_iter()
                    .filter(|&(one, other)| involved(one) && !involved(other))
                    .map(|pair| pair.1),
            );
            !involved(x) && !involved(y)
        });
        // A topic that was priced only against these two needs new partners.
        unpriced.retain(|&topic| topic == a || !self.costs.keys().any(|&(x, y)| x == topic || y == topic));
        self.price(unpriced.into_iter());
        true
    }

    /// The new number of each topic, counting from zero without gaps.
    pub fn numbers(&self) -> Vec<usize> {
        let standing: Vec<_> = self.standing().collect();
        self.parents.iter().map(|parent| standing.partition_point(|topic| topic < parent)).collect()
    }
}
