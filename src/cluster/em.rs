//! Expectation-maximisation (EM) on a mixture, with leave-one-out scores.
//!
//! A cluster is a unit centre c (von Mises-Fisher), a multinomial p over terms, and a prior. With the [score
//! weights](super::ScoreWeights) a, b and g, a document with position z and term weights x scores
//! a (z · c) + b Σ x[w] ln p(w) + g ln prior. Its own share is taken out of a cluster before it is scored, or it would
//! never leave its first cluster.

use rayon::prelude::*;

use super::partition::{Membership, Partition, SLOTS};
use super::points::Points;
use crate::linalg::dense::{CHUNK, Dense, multiply, view};
use crate::linalg::kernels::{add_scaled, dot, ln, ln_each, ln_less, normalize, padded, sparse_times, transpose_four};

/// EM stops once no more than this share of the documents changes topic.
const SETTLED: f32 = 0.005;

/// A centre with less squared length than this is rounding error: the document was its only member.
const EMPTY_CENTRE: f32 = 1e-3;

/// What steers training beyond the documents themselves.
pub(crate) struct Guide {
    /// Added to each document's scores.
    pub evidence: Option<Dense>,
    /// The topic that each document must stay in, if any. May be empty.
    pub pinned: Vec<Option<usize>>,
    /// The factor of the mixture's own scores.
    pub share: f32,
}

impl Guide {
    pub const NONE: Self = Self { evidence: None, pinned: Vec::new(), share: 1.0 };

    /// Makes the mixture's `scores` of a document the whole ones.
    pub fn apply(&self, row: usize, scores: &mut [f32]) {
        if let Some(evidence) = &self.evidence {
            scores
                .iter_mut()
                .zip(evidence.row(row))
                .for_each(|(score, evidence)| *score = self.share * *score + evidence);
        }
    }
}

/// How well a document fits a topic that was estimated without it.
#[derive(Clone, Copy, Default)]
pub(crate) struct OwnFit {
    pub cosine: f32,
    pub likelihood: f32,
}

/// A document in a topic's list: its row, the slot of its membership that names the topic, and that slot's weight.
type Member = (u32, u32, f32);

/// The topics that a partition implies. Its buffers are reused from step to step.
#[derive(Default)]
pub(crate) struct Mixture {
    /// For each topic, the smoothing of each term plus its membership-weighted sum.
    pub sums: Dense,
    /// The sum of each row of `sums`, without the smoothing.
    pub totals: Vec<f32>,
    /// Unit centres.
    pub centres: Dense,
    /// The length of each centre before it was made a unit vector.
    pub lengths: Vec<f32>,
    pub sizes: Vec<f32>,
    /// For each document and slot of its membership.
    pub own: Vec<[OwnFit; SLOTS]>,
    pub mean_fit: OwnFit,
    /// ln p, with a padded row for each term.
    pub log_p: Dense,
    pub log_prior: Vec<f32>,
    lists: Vec<Vec<Member>>,
}

impl Mixture {
    pub fn of(points: &Points, partition: &Partition) -> Self {
        let mut mixture = Self::default();
        mixture.update(points, partition);
        mixture
    }

    /// Estimates each topic by itself, so that its sums stay in the cache while its members are left out in turn.
    pub fn update(&mut self, points: &Points, partition: &Partition) {
        let (count, terms, width) = (partition.count, points.terms.width(), points.positions.width);
        self.lists.resize(count, Vec::new());
        self.lists.iter_mut().for_each(Vec::clear);
        for (row, member) in (0..).zip(&partition.members) {
            (0..).zip(member.iter()).for_each(|(slot, (topic, weight))| self.lists[topic].push((row, slot, weight)));
        }
        self.sums.resize(count, terms);
        self.centres.resize(count, width);
        let rows = self.sums.values.par_chunks_mut(terms).zip(self.centres.values.par_chunks_mut(width));
        let estimate = |((sums, centre), list): ((&mut [f32], &mut [f32]), &Vec<Member>)| {
            estimate_topic(points, list, sums, centre)
        };
        let topics: Vec<_> = rows.zip(&self.lists).with_max_len(1).map(estimate).collect();

        (self.totals, self.sizes, self.lengths) = topics.iter().map(|(figures, _)| *figures).collect();
        self.own.resize(points.len(), Default::default());
        let mut sum = (0.0, 0.0);
        for (&(row, slot, weight), own) in
            self.lists.iter().zip(topics).flat_map(|(list, (_, own))| list.iter().zip(own))
        {
            self.own[row as usize][slot as usize] = own;
            sum = (sum.0 + f64::from(weight * own.cosine), sum.1 + f64::from(weight * own.likelihood));
        }
        self.mean_fit =
            OwnFit { cosine: sum.0 as f32 / points.len() as f32, likelihood: sum.1 as f32 / points.len() as f32 };
        let all = self.sizes.iter().sum::<f32>() + count as f32;
        self.log_prior = self.sizes.iter().map(|size| ln((size + 1.0) / all)).collect();
    }

    /// Each document's cosine to the centre that its cluster would have without it.
    pub fn left_out_cosines(points: &Points, partition: &Partition) -> Vec<f32> {
        if points.len() == 0 {
            Vec::new()
        } else {
            Self::of(points, partition).own.iter().map(|own| own[0].cosine).collect()
        }
    }

    /// The rows, in order, of the `count` documents that lie furthest from their clusters' centres.
    pub fn worst_fitting(&self, count: usize) -> Vec<usize> {
        let mut rows = Vec::from_iter(0..self.own.len());
        rows.sort_by(|&a, &b| self.own[a][0].cosine.total_cmp(&self.own[b][0].cosine));
        rows.truncate(count);
        rows.sort_unstable();
        rows
    }

    /// Fills `log_p`.
    fn tabulate(&mut self, points: &Points) {
        const BLOCK: usize = 64;
        let (count, width) = (self.sums.len(), padded(self.sums.len()));
        let mut offsets: Vec<_> = self.totals.iter().map(|total| ln(total + points.total_smoothing)).collect();
        offsets.resize(width, 0.0);
        self.log_p.resize(self.sums.width, width);
        self.log_p.values.par_chunks_mut(BLOCK * width).with_min_len(8).enumerate().for_each(|(block, rows)| {
            // The padding repeats the last topic; its scores are never read.
            let sums = |topic: usize| &self.sums.row(topic.min(count - 1))[block * BLOCK..];
            for first in (0..width).step_by(4) {
                transpose_four([0, 1, 2, 3].map(|next| sums(first + next)), rows, width, first);
            }
            ln_less(rows, &offsets);
        });
    }

    /// Calls `visit` with each document, its padded row of left-out scores and the term likelihoods in them.
    pub fn map_scores<T: Send + Default + Clone>(
        &mut self,
        points: &Points,
        partition: &Partition,
        visit: impl Fn(usize, &mut [f32], &[f32]) -> T + Sync,
    ) -> Vec<T> {
        self.tabulate(points);
        let (weights, width, dims) = (points.score_weights, self.log_p.width, points.positions.width);
        let (centres, log_p) = (self.centres.transposed(width), &self.log_p.values[..]);
        let mut bias: Vec<_> = self.log_prior.iter().map(|prior| weights.prior * prior).collect();
        bias.resize(width, f32::MIN / 2.0);
        let mut results = vec![T::default(); points.len()];
        let chunks = points.positions.values.par_chunks(CHUNK * dims).zip(results.par_chunks_mut(CHUNK)).enumerate();
        let buffers = || (vec![0.0; CHUNK.min(points.len()) * width], vec![0.0; width]);
        chunks.for_each_init(buffers, |(scores, likelihoods), (chunk, (positions, results))| {
            multiply(view(positions, dims), centres.view(), &mut scores[..results.len() * width]);
            for ((row, scores), result) in (chunk * CHUNK..).zip(scores.chunks_exact_mut(width)).zip(results) {
                sparse_times(points.terms.row(row), log_p, likelihoods);
                for ((topic, _), own) in partition.members[row].iter().zip(&self.own[row]) {
                    (scores[topic], likelihoods[topic]) = (own.cosine, own.likelihood);
                }
                weights.combine(scores, likelihoods, &bias);
                *result = visit(row, scores, likelihoods);
            }
        });
        results
    }

    /// The memberships of `points` in these topics, which were estimated from other documents.
    pub fn extend_to(&mut self, points: &Points) -> Partition {
        self.own.resize(points.len(), Default::default());
        let mut partition = Partition { members: vec![Membership::default(); points.len()], count: self.sizes.len() };
        partition.members = self.map_scores(points, &partition, |_, scores, _| Membership::from_scores(scores).0);
        partition
    }

    /// Takes up to `steps` steps. Returns the mean log-sum-exp of the scores, by which two results compare.
    pub fn refine(&mut self, points: &Points, partition: &mut Partition, guide: &Guide, steps: usize) -> f64 {
        let mut fit = 0.0;
        for _ in 0..steps {
            self.update(points, partition);
            let results = self.map_scores(points, partition, |row, scores, _| {
                guide.apply(row, scores);
                let (membership, fit) = Membership::from_scores(scores);
                (guide.pinned.get(row).copied().flatten().map_or(membership, Membership::only), fit)
            });
            let (mut moved, mut sum) = (0, 0.0);
            for (member, (new, fit)) in partition.members.iter_mut().zip(results) {
                moved += usize::from(std::mem::replace(member, new).best() != new.best());
                sum += f64::from(fit);
            }
            fit = sum / points.len() as f64;
            if moved as f32 <= SETTLED * points.len() as f32 {
                break;
            }
        }
        fit
    }
}

/// Fills one topic's `sums` and `centre`. Returns its total, size and length, and how each member fits it.
fn estimate_topic(
    points: &Points,
    list: &[Member],
    sums: &mut [f32],
    centre: &mut [f32],
) -> ((f32, f32, f32), Vec<OwnFit>) {
    sums.copy_from_slice(&points.smoothing);
    centre.fill(0.0);
    let (mut total, mut size) = (0.0, 0.0);
    for (index, &(row, _, weight)) in list.iter().enumerate() {
        // A topic's documents lie scattered, where the processor can't foresee them.
        if let Some(&(coming, ..)) = list.get(index + 3) {
            points.prefetch(coming as usize);
        }
        let weight = weight * points.weights[row as usize];
        points.terms.row(row as usize).iter().for_each(|(term, value)| sums[term] += weight * value);
        add_scaled(centre, weight, points.positions.row(row as usize));
        total += weight * points.mass[row as usize];
        size += weight;
    }
    let length = normalize(centre);
    // The logarithms of many documents are taken in one run, since one short text would not fill a register.
    let (mut own, mut logs) = (Vec::with_capacity(list.len()), Vec::new());
    for members in list.chunks(32) {
        logs.clear();
        for &(row, _, weight) in members {
            logs.extend(points.terms.row(row as usize).iter().map(|(term, value)| sums[term] - weight * value));
        }
        ln_each(&mut logs);
        let mut at = 0;
        own.extend(members.iter().map(|&(row, _, weight)| {
            let (values, mass) = (points.terms.row(row as usize).values, points.mass[row as usize]);
            at += values.len();
            let rest = (total - weight * mass).max(0.0) + points.total_smoothing;
            let likelihood = dot(values, &logs[at - values.len()..at]) - mass * ln(rest);
            // With s the sum of the members: z · (s − w z) / |s − w z|.
            let along = length * dot(centre, points.positions.row(row as usize));
            let square = length * length - 2.0 * weight * along + weight * weight;
            OwnFit { cosine: if square > EMPTY_CENTRE { (along - weight) / square.sqrt() } else { 0.0 }, likelihood }
        }));
    }
    ((total, size, length), own)
}
