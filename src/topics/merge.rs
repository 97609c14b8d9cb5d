//! Joins the topics whose terms lose least likelihood by being one.
//!
//! For a topic's term sums c, L(c) = Σ c ln c − (Σ c) ln (Σ c); joining a and b costs L(a) + L(b) − L(a + b).

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::points::Points;
use super::refine::Estimate;
use crate::linalg::Row;
use crate::linalg::kernels::{add_scaled, dot, mixing_entropy, normalize};

/// A topic is priced only against this many nearest by their centres, so that time grows with the number of
/// topics and not with its square.
const CANDIDATES: usize = 6;

/// The shares of the corpus over which the discount for giants sets in. Below, related themes would be lost to it.
const GIANT: std::ops::Range<f32> = 0.14..0.19;
/// The sums of unrelated topics have about this cosine, from the common words that they share.
const ALIKE: f32 = 0.4;

/// Two topics that could be joined. The first has the lower number, which the union takes.
pub(super) struct Pair {
    pub first: usize,
    pub second: usize,
    pub sizes: (f32, f32),
    pub cosine: f32,
    pub cost: f32,
}

/// A series of merges on an estimate, which it uses up.
pub(super) struct Merger<'a> {
    estimate: &'a mut Estimate,
    sparse: Vec<Sums>,
    documents: f32,
    /// The topic that each has become part of; itself while it stands.
    parents: Vec<usize>,
    costs: BTreeMap<(usize, usize), f32>,
}

/// A topic's term sums without the zeros.
#[derive(Default)]
struct Sums {
    columns: Vec<u32>,
    values: Vec<f32>,
    length: f32,
}

impl Sums {
    fn of(dense: &[f32]) -> Self {
        let (mut columns, mut found) = (vec![0; dense.len() + 1], 0);
        for (term, &sum) in (0..).zip(dense) {
            columns[found] = term;
            found += usize::from(sum > 0.0);
        }
        let values: Vec<_> = columns[..found].iter().map(|&term| dense[term as usize]).collect();
        Self { columns: columns[..found].to_vec(), length: dot(&values, &values).sqrt(), values }
    }

    fn row(&self) -> Row<'_> {
        Row { columns: &self.columns, values: &self.values }
    }
}

impl<'a> Merger<'a> {
    pub fn new(points: &Points, estimate: &'a mut Estimate) -> Self {
        let unsmoothed = |sums: &mut [f32]| {
            add_scaled(sums, -1.0, &points.smoothing);
            Sums::of(sums)
        };
        let sparse: Vec<_> = estimate.sums.values.par_chunks_mut(estimate.sums.width).map(unsmoothed).collect();
        let (count, documents) = (sparse.len(), estimate.sizes.iter().sum());
        let mut merger = Self { estimate, sparse, documents, parents: (0..count).collect(), costs: BTreeMap::new() };
        merger.price(0..count);
        merger
    }

    fn standing(&self) -> impl Iterator<Item = usize> {
        (0..self.parents.len()).filter(|&topic| self.parents[topic] == topic)
    }

    fn price(&mut self, topics: impl Iterator<Item = usize>) {
        let centres = &self.estimate.centres;
        let mut pairs = Vec::new();
        for a in topics {
            let mut others: Vec<_> =
                self.standing().filter(|&b| b != a).map(|b| (-dot(centres.row(a), centres.row(b)), b)).collect();
            others.sort_by(|x, y| x.0.total_cmp(&y.0));
            pairs.extend(others.iter().take(CANDIDATES).map(|&(_, b)| (a.min(b), a.max(b))));
        }
        pairs.sort_unstable();
        pairs.dedup();
        let costs: Vec<_> = pairs.par_iter().map(|&(a, b)| ((a, b), self.cost(a, b))).collect();
        self.costs.extend(costs);
    }

    fn cost(&self, a: usize, b: usize) -> f32 {
        let Estimate { sums, totals, sizes, .. } = &*self.estimate;
        let (few, many) = if self.sparse[a].columns.len() <= self.sparse[b].columns.len() { (a, b) } else { (b, a) };
        let row = self.sparse[few].row();
        let theirs: Vec<_> = row.iter().map(|(term, _)| sums.row(many)[term]).collect();
        let loss = mixing_entropy(&[totals[a]], &[totals[b]]) - mixing_entropy(row.values, &theirs);
        // The loss grows with size, so alone it would cut a giant theme in three before it spared a small one. Two
        // topics that together hold much of the corpus and whose sums point much the same way get a discount.
        let cosine = dot(row.values, &theirs) / (self.sparse[a].length * self.sparse[b].length).max(1e-9);
        let share = (sizes[a] + sizes[b]) / self.documents;
        let gigantic = ((share - GIANT.start) / (GIANT.end - GIANT.start)).clamp(0.0, 1.0);
        loss * ((1.001 - cosine) / (1.0 - ALIKE)).min(1.0).powf(gigantic)
    }

    /// The median, over `topics`, of the cost of joining each to the cheapest other among them.
    pub fn typical_cost(&self, topics: std::ops::Range<usize>) -> f32 {
        let cheapest = |a: usize| topics.clone().filter(|&b| b != a).map(|b| self.cost(a, b)).fold(f32::MAX, f32::min);
        let mut costs: Vec<_> = topics.clone().map(cheapest).collect();
        costs.sort_by(f32::total_cmp);
        costs.get(costs.len() / 2).copied().unwrap_or(f32::MAX)
    }

    /// Joins the cheapest pair that is `allowed`, and tells whether there was one.
    pub fn join_cheapest(&mut self, allowed: impl Fn(&Pair) -> bool) -> bool {
        let (sizes, centres) = (&self.estimate.sizes, &self.estimate.centres);
        let mut cheapest: Option<Pair> = None;
        for (&(first, second), &cost) in &self.costs {
            if cheapest.as_ref().is_none_or(|pair| cost < pair.cost) {
                let cosine = dot(centres.row(first), centres.row(second));
                cheapest = Some(Pair { first, second, sizes: (sizes[first], sizes[second]), cosine, cost })
                    .filter(&allowed)
                    .or(cheapest);
            }
        }
        let Some(Pair { first: a, second: b, .. }) = cheapest else { return false };
        let Estimate { sums, totals, centres, lengths, sizes, .. } = &mut *self.estimate;
        let row = sums.row_mut(a);
        std::mem::take(&mut self.sparse[b]).row().iter().for_each(|(term, sum)| row[term] += sum);
        self.sparse[a] = Sums::of(row);
        totals[a] += totals[b];
        sizes[a] += sizes[b];
        let mut centre: Vec<_> = centres.row(a).iter().map(|value| value * lengths[a]).collect();
        add_scaled(&mut centre, lengths[b], centres.row(b));
        lengths[a] = normalize(&mut centre);
        centres.row_mut(a).copy_from_slice(&centre);
        self.parents.iter_mut().filter(|parent| **parent == b).for_each(|parent| *parent = a);

        let mut bereft = vec![a];
        self.costs.retain(|&(x, y), _| {
            let involved = |topic| topic == a || topic == b;
            bereft.extend(
                [(x, y), (y, x)]
                    .into_iter()
                    .filter(|&(one, other)| involved(one) && !involved(other))
                    .map(|pair| pair.1),
            );
            !involved(x) && !involved(y)
        });
        // A topic that was priced only against these two needs new partners.
        bereft.retain(|&topic| topic == a || !self.costs.keys().any(|&(x, y)| x == topic || y == topic));
        self.price(bereft.into_iter());
        true
    }

    /// The new number of each topic, counting from zero without gaps.
    pub fn names(&self) -> Vec<usize> {
        let standing: Vec<_> = self.standing().collect();
        self.parents.iter().map(|parent| standing.partition_point(|topic| topic < parent)).collect()
    }
}
