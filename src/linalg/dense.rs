//! Row-major dense matrices, and their products through faer.

use std::borrow::Borrow;
use std::sync::Arc;

use faer::{Accum, MatMut, MatRef, Par};
use ndarray::{Array2, ArrayView2, Axis, Slice};
use rayon::prelude::*;

use super::Floats;
use super::kernels::add_scaled;

/// Rows to a task: small enough to share out, large enough for a matrix product to reach full speed.
pub const CHUNK: usize = 256;

/// A dense matrix whose rows are slices.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dense<S = Floats> {
    pub values: S,
    pub width: usize,
}

/// One of a model's matrices, which its copies share.
pub(crate) type Table = Dense<Arc<Floats>>;

impl From<Dense> for Table {
    fn from(dense: Dense) -> Self {
        Self { values: Arc::new(dense.values), width: dense.width }
    }
}

impl Table {
    /// Its values, which are copied first if they are shared.
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut Arc::make_mut(&mut self.values)[..]
    }
}

impl<S: Borrow<Floats>> Dense<S> {
    pub fn len(&self) -> usize {
        self.values.borrow().len().checked_div(self.width).unwrap_or(0)
    }

    pub fn has_shape(&self, rows: usize, width: usize) -> bool {
        self.width == width && self.values.borrow().len() == rows * width
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[f32] {
        &self.values.borrow()[index * self.width..][..self.width]
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.borrow().chunks_exact(self.width)
    }

    pub fn array(&self) -> ArrayView2<'_, f32> {
        ArrayView2::from_shape((self.len(), self.width), self.values.borrow()).expect("the rows are whole")
    }

    pub fn view(&self) -> MatRef<'_, f32> {
        view(self.values.borrow(), self.width)
    }

    /// A copy of each of `rows`, with zeros where there is none.
    pub fn with_rows(&self, rows: &[Option<usize>]) -> Dense {
        let mut out = Dense::zeros(rows.len(), self.width);
        for (out, row) in out.values.chunks_exact_mut(self.width).zip(rows) {
            row.iter().for_each(|&row| out.copy_from_slice(self.row(row)));
        }
        out
    }

    /// The first `width` columns, without the padding.
    pub fn to_array(&self, width: usize) -> Array2<f32> {
        self.array().slice_axis(Axis(1), Slice::from(..width)).as_standard_layout().into_owned()
    }
}

impl Dense {
    pub fn zeros(rows: usize, width: usize) -> Self {
        Self { values: Floats::zeros(rows * width), width }
    }

    /// A copy of `rows`, each of which has this `width`.
    pub fn from_rows<'a>(rows: impl ExactSizeIterator<Item = &'a [f32]>, width: usize) -> Self {
        let mut dense = Self::zeros(rows.len(), width);
        dense.values.chunks_exact_mut(width).zip(rows).for_each(|(out, row)| out.copy_from_slice(row));
        dense
    }

    /// Takes a new shape, keeping its memory if that is enough. The values are then arbitrary.
    pub fn resize(&mut self, rows: usize, width: usize) {
        self.values.resize(rows * width);
        self.width = width;
    }

    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        &mut self.values[index * self.width..][..self.width]
    }

    /// Visits each row and its index, on all threads. `dyn` has the thread pool compiled once for all callers.
    pub fn for_each_row(&mut self, visit: &(dyn Fn(usize, &mut [f32]) + Sync)) {
        // Rows can differ in work a thousandfold, as terms do in frequency, so tasks are kept small.
        let rows = self.values.par_chunks_exact_mut(self.width).with_min_len(CHUNK / 8).with_max_len(CHUNK / 4);
        rows.enumerate().for_each(|(index, row)| visit(index, row));
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        Self::from_rows(rows.iter().map(|&row| self.row(row)), self.width)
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
            self.resize(rows, new);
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
