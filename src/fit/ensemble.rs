//! Features through which a few labels spread: each document's memberships in several quick clusterings.
//!
//! A class is then any set of clusters, so a giant one is many and a tiny one is not swallowed.

use rayon::prelude::*;

use super::ridge::Ridge;
use crate::cluster::{Mixture, Points, quick_search};
use crate::linalg::kernels::softmax;
use crate::linalg::{Row, SparseMatrix, SparseVector};
use crate::text::mix;

// These were chosen for macro-F1 from 5 and 20 labels a class.
/// The clusterings have these many clusters for each class, counting at least [`MIN_CLASSES`], and at most so many in all.
const SCALES: [usize; 6] = [1, 1, 2, 2, 4, 5];
const MIN_CLASSES: usize = 10;
const MAX_CLUSTERS: usize = 300;
/// A cluster needs this many documents on average to say anything of them.
const CLUSTER_SIZE: usize = 4;
const EM_STEPS: usize = 5;
const TEMPERATURE: f32 = 3.0;
/// The squared length of the term weights, and of the position, beside memberships of length 1.
const TERM_WEIGHT: f32 = 0.5;
const POSITION_WEIGHT: f32 = 0.5;
const PENALTY: f32 = 0.5;
/// Smaller memberships are left out, which keeps the features sparse.
const LEAST_MEMBERSHIP: f32 = 0.01;

pub(super) struct Ensemble<'a> {
    pub points: &'a Points,
    /// Each document's term weights, followed by the square roots of its left-out memberships.
    pub features: SparseMatrix,
}

impl<'a> Ensemble<'a> {
    pub fn new(points: &'a Points, classes: usize, seed: u64) -> Self {
        let counts = SCALES
            .map(|scale| (scale * classes.max(MIN_CLASSES)).min(MAX_CLUSTERS).min(points.len() / CLUSTER_SIZE).max(1));
        let memberships = |(index, &count): (usize, &usize)| {
            let partition = quick_search(points, count, EM_STEPS, mix(seed, index as u64));
            let factor = TEMPERATURE.recip();
            Mixture::of(points, &partition).map_scores(points, &partition, |_, scores, _| {
                let scores = &mut scores[..count];
                softmax(scores, factor);
                let root =
                    |share: f32| if share < LEAST_MEMBERSHIP { 0.0 } else { (share / SCALES.len() as f32).sqrt() };
                scores.iter_mut().for_each(|share| *share = root(*share));
                SparseVector::of_dense(scores)
            })
        };
        let clusterings: Vec<_> = counts.par_iter().enumerate().with_max_len(1).map(memberships).collect();
        let terms = points.terms.width();
        let mut features =
            SparseMatrix::with_capacity(terms + counts.iter().sum::<usize>(), points.terms.entries().values.len());
        let (mut columns, mut values, scale) = (Vec::new(), Vec::new(), TERM_WEIGHT.sqrt());
        for (index, row) in points.terms.rows().enumerate() {
            row.columns.clone_into(&mut columns);
            values.clear();
            values.extend(row.values.iter().map(|value| value * scale));
            let mut first = terms as u32;
            for (clustering, count) in clusterings.iter().zip(counts) {
                columns.extend(clustering[index].columns.iter().map(|column| first + column));
                values.extend(&clustering[index].values);
                first += count as u32;
            }
            features.push(Row { columns: &columns, values: &values });
        }
        Self { points, features }
    }

    /// Ridge regression on these features and the positions.
    pub fn ridge(&self, classes: usize) -> Ridge<'_> {
        Ridge {
            sparse: &self.features,
            positions: &self.points.positions,
            position_weight: POSITION_WEIGHT,
            penalty: PENALTY,
            classes,
        }
    }
}
