//! Row-major dense matrices, and their products through faer.

use std::ops::Deref;

use faer::{Accum, MatMut, MatRef, Par};
use ndarray::Array2;
use rayon::prelude::*;

use super::kernels::add_scaled;

/// Rows to a task: small enough to share out, large enough for a matrix product to reach full speed.
pub const CHUNK: usize = 256;

/// A dense matrix whose rows are slices.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(bound(serialize = "", deserialize = "S: Default"))]
pub(crate) struct Dense<S = Vec<f32>> {
    /// The model file holds these as raw numbers, outside its JSON.
    #[serde(skip)]
    pub values: S,
    pub width: usize,
}

impl<S: Deref<Target = [f32]>> Dense<S> {
    pub fn len(&self) -> usize {
        self.values.len().checked_div(self.width).unwrap_or(0)
    }

    pub fn has_shape(&self, rows: usize, width: usize) -> bool {
        self.width == width && self.values.len() == rows * width
    }

    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    /// The first `width` columns, without the padding.
    pub fn to_array(&self, width: usize) -> Array2<f32> {
        Array2::from_shape_fn((self.len(), width), |(row, column)| self.values[row * self.width + column])
    }
}

impl Dense {
    pub fn zeros(rows: usize, width: usize) -> Self {
        Self { values: vec![0.0; rows * width], width }
    }

    /// Takes a new shape, keeping its memory. The values are then arbitrary.
    pub fn resize(&mut self, rows: usize, width: usize) {
        self.values.resize(rows * width, 0.0);
        self.width = width;
    }

    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        &mut self.values[index * self.width..][..self.width]
    }

    pub fn par_rows_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [f32]> {
        self.values.par_chunks_exact_mut(self.width).with_min_len(CHUNK / 4)
    }

    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let rows = rows.into_iter();
        let mut values = Vec::with_capacity(rows.size_hint().0 * self.width);
        rows.for_each(|row| values.extend_from_slice(self.row(row)));
        Self { values, width: self.width }
    }

    /// Σ weight(i) · row i.
    pub fn weighted_sum(&self, weight: impl Fn(usize) -> f32) -> Vec<f32> {
        let mut sum = vec![0.0; self.width];
        self.rows().enumerate().for_each(|(index, row)| add_scaled(&mut sum, weight(index), row));
        sum
    }

    pub fn mean(&self) -> Vec<f32> {
        self.weighted_sum(|_| 1.0 / self.len() as f32)
    }

    /// The transpose, with rows padded to `width`.
    pub fn transposed(&self, width: usize) -> Self {
        let mut out = Self::zeros(self.width, width);
        for (column, row) in self.rows().enumerate() {
            out.values.iter_mut().skip(column).step_by(width).zip(row).for_each(|(out, &value)| *out = value);
        }
        out
    }

    pub fn view(&self) -> MatRef<'_, f32> {
        view(&self.values, self.width)
    }

    /// selfᵀ · self.
    pub fn gram(&self) -> faer::Mat<f64> {
        let parts: Vec<_> = (self.values.par_chunks(8 * CHUNK * self.width))
            .map(|rows| {
                let mut part = vec![0.0; self.width * self.width];
                multiply(view(rows, self.width).transpose(), view(rows, self.width), &mut part);
                part
            })
            .collect();
        faer::Mat::from_fn(self.width, self.width, |i, j| {
            parts.iter().map(|part| f64::from(part[i * self.width + j])).sum()
        })
    }

    /// Replaces self by self · `right`, which is no wider, without a second matrix of that size.
    pub fn multiply_in_place(&mut self, right: &Dense) {
        let (rows, old, new) = (self.len(), self.width, right.width);
        self.values.par_chunks_mut(CHUNK * old).for_each_init(Vec::new, |copy, chunk| {
            copy.clear();
            copy.extend_from_slice(chunk);
            multiply(view(copy, old), right.view(), &mut chunk[..copy.len() / old * new]);
        });
        if new < old {
            for first in (0..rows).step_by(CHUNK) {
                self.values.copy_within(first * old..first * old + CHUNK.min(rows - first) * new, first * new);
            }
            self.values.truncate(rows * new);
            self.width = new;
        }
    }
}

pub fn view(values: &[f32], width: usize) -> MatRef<'_, f32> {
    MatRef::from_row_major_slice(values, values.len() / width, width)
}

/// Writes `left · right` into the row-major `out`, on this thread.
pub fn multiply(left: MatRef<f32>, right: MatRef<f32>, out: &mut [f32]) {
    let out = MatMut::from_row_major_slice_mut(out, left.nrows(), right.ncols());
    faer::linalg::matmul::matmul(out, Accum::Replace, left, right, 1.0, Par::Seq);
}
