//! Ridge regression on positions and sparse features, with one output for each class.
//!
//! It is solved by dual coordinate descent (Hsieh and others 2008), one document at a time. An output that overshoots a
//! target of 0 or 1 costs nothing, so for hard labels this is a linear SVM with the squared hinge loss.

use rand::SeedableRng;
use rand::seq::SliceRandom;

use crate::linalg::SparseMatrix;
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{add_dense_outer, add_scaled, add_sparse_outer, dense_times, dot, padded, sparse_times};
use crate::model::predict::Linear;
use crate::random::Random;

/// A target this near 0 or 1 is one that may be overshot.
const CERTAIN: f32 = 0.02;
/// The square of the constant feature that gives the intercept. A small one keeps a large class from winning by default.
const INTERCEPT: f32 = 0.05;
/// Passes over the documents. Each leaves about two thirds of the error; a large corpus needs fewer, and gets as many as
/// make this many steps.
const PASSES: std::ops::RangeInclusive<usize> = 4..=12;
const STEPS: usize = 60_000;

/// The features of all documents.
#[derive(Clone, Copy)]
pub(super) struct Ridge<'a> {
    pub sparse: &'a SparseMatrix,
    pub positions: &'a Dense,
    /// The positions count as if they had this squared length.
    pub position_weight: f32,
    pub penalty: f32,
    pub classes: usize,
}

impl Ridge<'_> {
    /// Fits `examples`, each a row and its sample weight, to those rows of `targets`. Outputs are added to the rows of
    /// `offsets`, if there are any.
    pub fn fit(self, examples: &[(usize, f32)], targets: &Dense, offsets: Option<&Dense>) -> Linear {
        let (width, intercept) = (padded(self.classes), INTERCEPT);
        let certain = CERTAIN;
        let mut linear = Linear::zeros(self.classes, self.sparse.width(), self.positions.width);
        let (position, terms) = (linear.position.values_mut(), linear.terms.values_mut());
        let mut duals = Dense::zeros(examples.len(), width);
        let [mut bias, mut step, mut spare] = [(); 3].map(|()| vec![0.0; width]);
        let (mut order, mut random) = (Vec::from_iter(0..examples.len()), Random::seed_from_u64(0));
        for _ in 0..(STEPS / examples.len().max(1)).clamp(*PASSES.start(), *PASSES.end()) {
            order.shuffle(&mut random);
            for &index in &order {
                let (row, weight) = examples[index];
                let (sparse, dense) = (self.sparse.row(row), self.positions.row(row));
                dense_times(dense, position, &mut step);
                sparse_times(sparse, terms, &mut spare);
                offsets.iter().for_each(|offsets| add_scaled(&mut spare, 1.0, offsets.row(row)));
                let damping = self.penalty / weight;
                let curvature = dot(sparse.values, sparse.values) + self.position_weight + intercept + damping;
                let outputs = step.iter_mut().zip(&spare).zip(&bias);
                for (((step, other), bias), (dual, &target)) in
                    outputs.zip(duals.row_mut(index).iter_mut().zip(targets.row(row)))
                {
                    let new = *dual + (target - *step - other - bias - damping * *dual) / curvature;
                    let new = if target < certain { new.min(0.0) } else { new };
                    let new = if target > 1.0 - certain { new.max(0.0) } else { new };
                    (*step, *dual) = (new - *dual, new);
                }
                add_sparse_outer(sparse, &step, terms);
                add_scaled(&mut bias, intercept, &step);
                step.iter_mut().for_each(|step| *step *= self.position_weight);
                add_dense_outer(dense, &step, position);
            }
        }
        linear.bias.copy_from_slice(&bias[..self.classes]);
        linear
    }
}
