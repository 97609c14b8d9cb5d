//! Joins the topics whose terms lose least likelihood by being one.
//!
//! For a topic's term sums c, L(c) = Σ c ln c − (Σ c) ln (Σ c); joining a and b costs L(a) + L(b) − L(a + b).

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::refine::Estimate;
use crate::linalg::Row;
use crate::linalg::kernels::{add_scaled, dot, mixing_entropy, normalize};

/// A topic is priced only against this many nearest by their centres, so that time grows with the number of
/// topics and not with its square.
const CANDIDATES: usize = 6;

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
    /// The terms that each topic has, and their sums.
    sparse: Vec<(Vec<u32>, Vec<f32>)>,
    /// The topic that each has become part of; itself while it stands.
    parents: Vec<usize>,
    costs: BTreeMap<(usize, usize), f32>,
}

fn sparse(sums: &[f32]) -> (Vec<u32>, Vec<f32>) {
    let (mut columns, mut found) = (vec![0; sums.len() + 1], 0);
    for (term, &sum) in (0..).zip(sums) {
        columns[found] = term;
        found += usize::from(sum > 0.0);
    }
    let columns = columns[..found].to_vec();
    let values = columns.iter().map(|&term| sums[term as usize]).collect();
    (columns, values)
}

impl<'a> Merger<'a> {
    pub fn new(estimate: &'a mut Estimate) -> Self {
        let sparse: Vec<_> = estimate.sums.values.par_chunks(estimate.sums.width).map(sparse).collect();
        let count = sparse.len();
        let mut merger = Self { estimate, sparse, parents: (0..count).collect(), costs: BTreeMap::new() };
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
            let mut others: Vec<_> = self.standing().filter(|&b| b != a).map(|b| (-dot(centres.row(a), centres.row(b)), b)).collect();
            others.sort_by(|x, y| x.0.total_cmp(&y.0));
            pairs.extend(others.iter().take(crate::knob_static!("CAND", CANDIDATES as f32) as usize).map(|&(_, b)| (a.min(b), a.max(b))));
        }
        pairs.sort_unstable();
        pairs.dedup();
        let costs: Vec<_> = pairs.par_iter().map(|&(a, b)| ((a, b), self.cost(a, b))).collect();
        self.costs.extend(costs);
    }

    fn cost(&self, a: usize, b: usize) -> f32 {
        let (few, many) = if self.sparse[a].0.len() <= self.sparse[b].0.len() { (a, b) } else { (b, a) };
        let totals = &self.estimate.totals;
        let row = Row { columns: &self.sparse[few].0, values: &self.sparse[few].1 };
        let whole = mixing_entropy(Row { columns: &[0], values: &[totals[a]] }, &[totals[b]]);
        let cost = whole - mixing_entropy(row, self.estimate.sums.row(many));
        let sizes = &self.estimate.sizes;
        let by_size = mixing_entropy(Row { columns: &[0], values: &[sizes[a]] }, &[sizes[b]]);
        let lengths = &self.estimate.lengths;
        let cosine = dot(self.estimate.centres.row(a), self.estimate.centres.row(b));
        let ward = lengths[a] + lengths[b] - (lengths[a].powi(2) + lengths[b].powi(2) + 2.0 * lengths[a] * lengths[b] * cosine).max(0.0).sqrt();
        let cost = cost + crate::knob_static!("WARD", 0.0) * ward - crate::knob_static!("MPRIOR", 0.0) * by_size;
        let (sa, sb) = (self.estimate.sums.row(a), self.estimate.sums.row(b));
        let (g1, g2, g3) = (crate::knob_static!("MCOS", 0.0), crate::knob_static!("MTIGHT", 0.0), crate::knob_static!("MZ", 0.0));
        let mut cost = cost * (1.001 - cosine).powf(g3);
        let g4 = crate::knob_static!("MSIM", 0.0); if g1 != 0.0 || g2 != 0.0 || g4 != 0.0 {
            let (aa, bb, ab) = (dot(sa, sa), dot(sb, sb), dot(sa, sb));
            cost *= (-g4 * ab / (sizes[a] * sizes[b] + 1e-3)).exp();
            let n = sizes[a] + sizes[b];
            cost *= (1.001 - ab / (aa * bb + 1e-9).sqrt()).powf(g1) / ((aa + bb + 2.0 * ab - n).max(1e-3) / (n * n + 1e-3)).powf(g2);
        }
        if cost <= 0.0 { cost } else { cost / (whole + 1e-3).powf(crate::knob_static!("MNORM", 0.0)) }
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
                cheapest = Some(Pair { first, second, sizes: (sizes[first], sizes[second]), cosine, cost }).filter(&allowed).or(cheapest);
            }
        }
        let Some(Pair { first: a, second: b, .. }) = cheapest else { return false };
        let Estimate { sums, totals, centres, lengths, sizes, .. } = &mut *self.estimate;
        let (columns, values) = std::mem::take(&mut self.sparse[b]);
        let row = sums.row_mut(a);
        Row { columns: &columns, values: &values }.iter().for_each(|(term, sum)| row[term] += sum);
        self.sparse[a] = sparse(row);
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
            bereft.extend([(x, y), (y, x)].into_iter().filter(|&(one, other)| involved(one) && !involved(other)).map(|pair| pair.1));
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
