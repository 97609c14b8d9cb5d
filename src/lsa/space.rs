//! The latent space: the leading singular vectors of the document-term matrix.

use linfa::dataset::Records;
use linfa::traits::Transformer;
use ndarray::{Array2, ArrayView2};
use serde::Serialize;

use super::dims::{Dims, Purpose};
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{add_scaled, padded, sparse_times};
use crate::linalg::{Row, SparseMatrix, Svd, Table, truncated_svd};
use crate::spelled::spelled;
use crate::{Error, Result};

/// Beyond this the dense algebra takes hours, and LSA has long stopped gaining.
const MAX_DIMS: usize = 4096;
/// Rounds of subspace iteration, by default: enough for the singular values to be read, not just the subspace used.
const ITERATIONS: usize = 6;

/// What is done to each column before the decomposition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Centering {
    /// Nothing: classical LSA.
    #[default]
    Uncentered,
    /// Its mean is subtracted: PCA of the covariance matrix.
    Centered,
    /// It is also divided by its standard deviation: PCA of the correlation matrix.
    Scaled,
}

spelled!(Centering as "centering" { "uncentered" => Uncentered, "centered" => Centered, "scaled" => Scaled });

/// Fits a [`LatentSpace`] to any sparse matrix.
#[derive(Clone, Copy, Debug)]
pub struct Lsa {
    dims: Dims,
    centering: Centering,
    iterations: usize,
    seed: u64,
}

impl Default for Lsa {
    fn default() -> Self {
        Self { dims: Dims::Auto, centering: Centering::Uncentered, iterations: ITERATIONS, seed: 0 }
    }
}

impl Lsa {
    /// Classical LSA at the estimated dimension.
    pub fn new() -> Self {
        Self::default()
    }

    /// The rule for the dimension.
    pub fn dims(self, dims: Dims) -> Self {
        Self { dims, ..self }
    }

    /// Whether columns are centred or scaled. The matrix stays sparse either way.
    pub fn centering(self, centering: Centering) -> Self {
        Self { centering, ..self }
    }

    /// Rounds of subspace iteration. More make the last singular values more exact.
    pub fn iterations(self, iterations: usize) -> Self {
        Self { iterations: iterations.max(1), ..self }
    }

    /// The seed of the random start.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Decomposes `matrix`.
    pub fn fit(&self, matrix: &SparseMatrix) -> Result<LatentSpace> {
        self.fit_for(matrix, Purpose::default())
    }

    pub(crate) fn check(&self) -> Result<()> {
        match self.dims {
            Dims::Fixed(dims) if !(1..=MAX_DIMS).contains(&dims) => {
                Err(Error::invalid("dims", dims, format!("from 1 to {MAX_DIMS}")))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn fit_for(&self, matrix: &SparseMatrix, purpose: Purpose) -> Result<LatentSpace> {
        self.check()?;
        let (documents, terms) = matrix.shape();
        if documents == 0 || terms == 0 {
            return Err(Error::NoDocuments);
        }
        let Columns { mean, scale, energy } = Columns::of(matrix, self.centering);
        let scaled = (self.centering == Centering::Scaled).then(|| matrix.with_columns_scaled(&scale));
        let shift = (self.centering != Centering::Uncentered).then_some(&mean[..]);
        let rank = self.dims.to_compute(documents, purpose).min(MAX_DIMS);
        let Svd { values, mut axes } =
            truncated_svd(scaled.as_ref().unwrap_or(matrix), shift, rank, self.iterations, self.seed);

        let dims = self.dims.to_keep(&values);
        if dims < values.len() {
            let mut keep = Dense::zeros(axes.width, padded(dims));
            (0..dims).for_each(|axis| keep.row_mut(axis)[axis] = 1.0);
            axes.multiply_in_place(&keep);
        }
        // Folding the scale and the mean into the axes makes every projection one sparse product.
        let origin = shift.map(|mean| axes.weighted_sum(|term| mean[term]));
        if scaled.is_some() {
            axes.for_each_row(&|term, row| row.iter_mut().for_each(|value| *value *= scale[term]));
        }
        Ok(LatentSpace {
            axes: axes.into(),
            later_axes: None,
            later_values: Vec::new(),
            origin,
            scale: scaled.map(|_| scale),
            values,
            first_dims: dims,
            energy,
            documents,
        })
    }
}

/// Each column's factor, its mean after that, and the squared Frobenius norm of the matrix to decompose.
struct Columns {
    scale: Vec<f32>,
    mean: Vec<f32>,
    energy: f64,
}

impl Columns {
    fn of(matrix: &SparseMatrix, centering: Centering) -> Self {
        let n = matrix.len() as f64;
        let mut moments = vec![(0.0, 0.0); matrix.width()];
        for (column, value) in matrix.entries().iter() {
            moments[column].0 += f64::from(value);
            moments[column].1 += f64::from(value).powi(2);
        }
        let mut columns = Self { scale: Vec::new(), mean: Vec::new(), energy: 0.0 };
        for (sum, squares) in moments {
            let spread = if centering == Centering::Uncentered { squares } else { squares - sum * sum / n };
            let scale = match centering {
                Centering::Scaled if spread > 1e-9 * squares => ((n - 1.0) / spread).sqrt(),
                // A constant column has no correlation with anything.
                Centering::Scaled => 0.0,
                _ => 1.0,
            };
            columns.scale.push(scale as f32);
            columns.mean.push((scale * sum / n) as f32);
            columns.energy += spread * scale * scale;
        }
        columns
    }
}

/// One dimension of the decomposition.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Axis {
    /// Its place, from 1.
    pub dimension: usize,
    /// The singular value s.
    pub singular_value: f32,
    /// s² / (n − 1), or s² / n when uncentred.
    pub eigenvalue: f32,
    /// s² as a share of the sum of all squared singular values.
    pub energy: f32,
    /// The energy of this and all earlier dimensions.
    pub cumulative_energy: f32,
    /// Whether the space uses it. [`Dims::Elbow`] computes more than it keeps.
    pub kept: bool,
}

/// Maps rows of term weights to dense vectors. As a linfa [`Transformer`] it feeds any other linfa algorithm.
#[derive(Clone, Debug)]
pub struct LatentSpace {
    /// The axes of the first fit, which alone give a text's position.
    pub(crate) axes: Table,
    pub(crate) first_dims: usize,
    /// The singular values that the first fit computed.
    pub(crate) values: Vec<f32>,
    /// The axes that updates added, and their singular values.
    pub(crate) later_axes: Option<Table>,
    pub(crate) later_values: Vec<f32>,
    /// Where the mean row falls, if centred.
    pub(crate) origin: Option<Vec<f32>>,
    /// The factor of each column that `axes` includes, if scaled.
    pub(crate) scale: Option<Vec<f32>>,
    /// The sum of all squared singular values.
    pub(crate) energy: f64,
    pub(crate) documents: usize,
}

impl LatentSpace {
    /// The number of dimensions.
    pub fn dims(&self) -> usize {
        self.first_dims + self.later_values.len()
    }

    /// The singular value of each dimension of a fit, largest first. [`spectrum`](Self::spectrum) also has those that
    /// updates added.
    pub fn singular_values(&self) -> &[f32] {
        &self.values[..self.first_dims]
    }

    fn kept_values(&self) -> impl Iterator<Item = &f32> {
        self.singular_values().iter().chain(&self.later_values)
    }

    /// Every singular value that was computed, with its eigenvalue and its share of the energy.
    pub fn spectrum(&self) -> Vec<Axis> {
        let freedom = (self.documents - usize::from(self.origin.is_some())).max(1) as f32;
        let mut sum = 0.0;
        let axis = |(index, &singular_value): (usize, &f32)| {
            let energy = f64::from(singular_value).powi(2) / self.energy;
            sum += energy;
            Axis {
                dimension: index + 1,
                singular_value,
                eigenvalue: singular_value.powi(2) / freedom,
                energy: energy.min(1.0) as f32,
                cumulative_energy: sum.min(1.0) as f32,
                kept: index < self.dims(),
            }
        };
        self.kept_values().chain(&self.values[self.first_dims..]).enumerate().map(axis).collect()
    }

    /// The right singular vectors V, with a row for each term.
    pub fn components(&self) -> Array2<f32> {
        Array2::from_shape_fn((self.axes.len(), self.dims()), |(term, axis)| match &self.later_axes {
            Some(later) if axis >= self.first_dims => later.row(term)[axis - self.first_dims],
            _ => self.axes.row(term)[axis] * self.unscaling(term),
        })
    }

    /// What undoes the factor of a term's column.
    pub(super) fn unscaling(&self, term: usize) -> f32 {
        self.scale.as_ref().map_or(1.0, |scale| if scale[term] > 0.0 { scale[term].recip() } else { 0.0 })
    }

    /// V · S: the terms' counterpart of the documents' vectors U · S.
    pub fn term_vectors(&self) -> Array2<f32> {
        self.components() * ndarray::Array1::from_iter(self.kept_values().copied())
    }

    /// Writes the coordinates of `row` on the first axes into `out`, which is as wide as those.
    #[inline]
    pub(crate) fn project(&self, row: Row, out: &mut [f32]) {
        sparse_times(row, &self.axes.values, out);
        if let Some(origin) = &self.origin {
            add_scaled(out, -1.0, origin);
        }
    }

    /// The coordinates of `row` on all axes.
    pub(crate) fn vector(&self, row: Row) -> Vec<f32> {
        let mut vector = vec![0.0; self.axes.width];
        self.project(row, &mut vector);
        if let Some(later) = &self.later_axes {
            vector.resize(self.first_dims + later.width, 0.0);
            sparse_times(row, &later.values, &mut vector[self.first_dims..]);
        }
        vector.truncate(self.dims());
        vector
    }

    pub(crate) fn is_consistent(&self, terms: usize) -> bool {
        let later = self.later_values.len();
        self.axes.has_shape(terms, padded(self.first_dims))
            && self.later_axes.as_ref().map_or(later == 0, |axes| axes.has_shape(terms, padded(later)))
            && self.scale.as_ref().is_none_or(|scale| scale.len() == terms)
            && self.first_dims <= self.values.len()
            && self.documents > 0
    }
}

impl Records for SparseMatrix {
    type Elem = f32;

    fn nsamples(&self) -> usize {
        self.len()
    }

    fn nfeatures(&self) -> usize {
        self.width()
    }
}

impl Transformer<&SparseMatrix, Result<Array2<f32>>> for LatentSpace {
    fn transform(&self, matrix: &SparseMatrix) -> Result<Array2<f32>> {
        if matrix.width() != self.axes.len() {
            return Err(Error::invalid(
                "the number of columns",
                matrix.width(),
                format!("{}, as when fitted", self.axes.len()),
            ));
        }
        let mut out = Dense::zeros(matrix.len(), padded(self.dims()));
        out.for_each_row(&|index, out| out[..self.dims()].copy_from_slice(&self.vector(matrix.row(index))));
        Ok(out.to_array(self.dims()))
    }
}

impl Transformer<ArrayView2<'_, f32>, Result<Array2<f32>>> for LatentSpace {
    fn transform(&self, array: ArrayView2<f32>) -> Result<Array2<f32>> {
        self.transform(&SparseMatrix::from_dense(array)?)
    }
}
