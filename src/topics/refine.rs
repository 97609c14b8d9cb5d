//! Refinement: estimates topics from memberships, scores the documents, and repeats.
//!
//! A topic is a unit centre c, a distribution p over terms and a prior. A document with position z and
//! term weights x scores `blend.position · (z · c) + blend.terms · Σ x[w] ln p(w) + blend.prior · ln prior`.
//! Its own share is taken out of a topic before it is scored, or it would never leave its first cluster.

use rayon::prelude::*;

use super::partition::{Membership, Partition, SLOTS};
use super::points::Points;
use crate::linalg::dense::{CHUNK, Dense, multiply, view};
use crate::linalg::kernels::{add_scaled, dot, left_out_ln, ln, normalize, padded, shifted_ln, softmax, sparse_times};

/// Added to every term's weight in a topic, so that a term that it lacks is unlikely and not impossible.
pub(super) fn smoothing() -> f32 {
    crate::knob_static!("ALPHA", 0.03)
}

fn shifts(total: f32, terms: usize) -> (f32, f32) {
    (smoothing() + crate::knob_static!("JU", 0.0) * total / terms as f32, crate::knob_static!("BG", 0.0) * terms as f32 + crate::knob_static!("JM", 0.0) * total + 1e-3)
}
/// What steers training beyond the documents themselves.
#[derive(Default)]
pub(crate) struct Guide {
    /// Added to each document's scores, so that topics can't drift from their anchors.
    pub guess: Option<Dense>,
    /// The topic that each document must stay in, if any. May be empty.
    pub pinned: Vec<Option<usize>>,
}

/// How well a document fits a topic that was estimated without it.
#[derive(Clone, Copy, Default)]
pub(super) struct OwnFit {
    pub cosine: f32,
    pub likelihood: f32,
}

/// The topics that a partition implies. Its buffers are reused from step to step.
#[derive(Default)]
pub(super) struct Estimate {
    /// For each topic, the membership-weighted sum of each term.
    pub sums: Dense,
    /// The sum of each row of `sums`.
    pub totals: Vec<f32>,
    /// Unit centres.
    pub centres: Dense,
    /// The length of each centre before it was made a unit vector.
    pub lengths: Vec<f32>,
    pub sizes: Vec<f32>,
    /// For each document and slot of its membership.
    pub own: Vec<[OwnFit; SLOTS]>,
    /// ln p, with a padded row for each term.
    pub log_p: Dense,
    pub log_prior: Vec<f32>,
}

impl Estimate {
    pub fn of(points: &Points, partition: &Partition) -> Self {
        let mut estimate = Self::default();
        estimate.update(points, partition);
        estimate
    }

    pub fn update(&mut self, points: &Points, partition: &Partition) {
        self.gather(points, partition, true);
        self.tabulate(points);
    }

    /// Sets everything but the logarithms, and `own` only if it is `wanted`.
    pub fn gather(&mut self, points: &Points, partition: &Partition, wanted: bool) {
        let (count, terms) = (partition.count, points.terms.width());
        let mut lists = vec![Vec::new(); count];
        for (row, member) in partition.members.iter().enumerate() {
            for (slot, (topic, weight)) in member.iter().enumerate() {
                lists[topic].push((row as u32, slot as u8, weight));
            }
        }
        self.sums.resize(count, terms);
        self.centres.resize(count, points.positions.width);
        let rows = self.sums.values.par_chunks_mut(terms).zip(self.centres.values.par_chunks_mut(points.positions.width));
        let topics: Vec<_> = (rows.zip(&lists).with_max_len(1))
            .map(|((sums, centre), list)| {
                sums.fill(0.0);
                centre.fill(0.0);
                let (mut total, mut size) = (0.0, 0.0);
                for &(row, _, weight) in list {
                    points.terms.row(row as usize).iter().for_each(|(term, value)| sums[term] += weight * value);
                    add_scaled(centre, weight, points.positions.row(row as usize));
                    total += weight * points.mass[row as usize];
                    size += weight;
                }
                let length = normalize(centre);
                let own = |&(row, _, weight): &(u32, u8, f32)| {
                    let row = row as usize;
                    let rest = (total - weight * points.mass[row]).max(0.0);
                    let (u, b) = shifts(rest, terms);
                    let likelihood = points.terms.row(row).iter().map(|(t, x)| x * ln((sums[t] - weight * x).max(0.0) + u + b * points.background[t])).sum::<f32>() - points.mass[row] * ln(rest + u * terms as f32 + b);
                    // With s the sum of the members: z · (s − w z) / |s − w z|.
                    let along = length * dot(centre, points.positions.row(row));
                    let weight = weight * crate::knob_static!("LOOC", 1.0);
                    let square = length * length - 2.0 * weight * along + weight * weight;
                    OwnFit { cosine: if square > 1e-3 { (along - weight) / square.sqrt() } else { 0.0 }, likelihood }
                };
                (total, size, length, if wanted { list.iter().map(own).collect() } else { Vec::new() })
            })
            .collect();
        self.own.resize(points.len(), Default::default());
        (self.totals, self.sizes, self.lengths) = topics.iter().map(|topic| (topic.0, topic.1, topic.2)).collect();
        for (list, (.., own)) in lists.iter().zip(topics) {
            list.iter().zip(own).for_each(|(&(row, slot, _), own)| self.own[row as usize][usize::from(slot)] = own);
        }
    }

    fn tabulate(&mut self, points: &Points) {
        const BLOCK: usize = 64;
        let (count, terms) = (self.sums.len(), self.sums.width);
        let width = padded(count);
        let mut offsets: Vec<_> = self.totals.iter().map(|total| { let (u, b) = shifts(*total, terms); ln(total + u * terms as f32 + b) }).collect();
        offsets.resize(width, 0.0);
        self.log_p.resize(terms, width);
        self.log_p.values.par_chunks_mut(BLOCK * width).with_min_len(8).enumerate().for_each(|(block, rows)| {
            rows.fill(0.0);
            for (topic, sums) in self.sums.rows().enumerate() {
                let (u, b) = shifts(self.totals[topic], terms);
 rows.chunks_exact_mut(width).zip(&sums[block * BLOCK..]).zip(&points.background[block * BLOCK..]).for_each(|((row, &sum), bg)| row[topic] = sum + u + b * bg);
            }
            shifted_ln(rows, 1e-20, &offsets);
        });
        let all = self.sizes.iter().sum::<f32>() + count as f32;
        self.log_prior = self.sizes.iter().map(|size| ln((size + 1.0) / all)).collect();
    }

    /// Calls `visit` with each document and its padded row of left-out scores, and collects the results.
    pub fn map_scores<T: Send>(
        &self,
        points: &Points,
        partition: &Partition,
        visit: impl Fn(usize, &mut [f32]) -> T + Sync,
    ) -> Vec<T> {
        let (count, blend, width) = (partition.count, points.blend, self.log_p.width);
        let mut centres = self.centres.transposed(width);
        centres.values.iter_mut().for_each(|value| *value *= blend.position);
        let mut bias: Vec<_> = self.log_prior.iter().map(|prior| blend.prior * prior).collect();
        bias.resize(width, -1e30);
        let of_chunk = |(chunk, positions): (usize, &[f32])| {
            let mut scores = vec![0.0; positions.len() / points.positions.width * width];
            multiply(view(positions, points.positions.width), centres.view(), &mut scores);
            let mut likelihoods = vec![0.0; width];
            let score = |(row, scores): (usize, &mut [f32])| {
                sparse_times(points.terms.row(row), &self.log_p.values, &mut likelihoods);
                for ((score, likelihood), bias) in scores.iter_mut().zip(&likelihoods).zip(&bias) {
                    *score += blend.terms * likelihood + bias;
                }
                for ((topic, _), own) in partition.members[row].iter().zip(&self.own[row]) {
                    scores[topic] = blend.position * own.cosine + blend.terms * own.likelihood + bias[topic];
                }
                visit(row, scores)
            };
            (chunk * CHUNK..).zip(scores.chunks_exact_mut(width)).map(score).collect::<Vec<_>>()
        };
        debug_assert!(count <= width);
        let chunks: Vec<_> = points.positions.values.par_chunks(CHUNK * points.positions.width).enumerate().map(of_chunk).collect();
        chunks.into_iter().flatten().collect()
    }

    /// Takes up to `steps` steps. Returns the mean log-sum-exp of the scores, by which two results compare.
    pub fn refine(&mut self, points: &Points, partition: &mut Partition, guide: &Guide, steps: usize) -> f64 {
        let mut fit = 0.0;
        for _ in 0..steps {
            crate::STEPS.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
            self.update(points, partition);
            let results = self.map_scores(points, partition, |row, scores| {
                if let Some(guess) = &guide.guess {
                    add_scaled(scores, 1.0, guess.row(row));
                }
                let fit = softmax(scores);
                let pinned = guide.pinned.get(row).copied().flatten();
                (pinned.map_or_else(|| Membership::from_probabilities(scores), Membership::only), fit)
            });
            let moved = partition.members.iter().zip(&results).filter(|(old, new)| old.best() != new.0.best()).count();
            fit = results.iter().map(|result| f64::from(result.1)).sum::<f64>() / points.len() as f64;
            partition.members = results.into_iter().map(|result| result.0).collect();
            if moved as f32 <= crate::knob_static!("SETTLED", 0.005) * points.len() as f32 {
                break;
            }
        }
        fit
    }
}
