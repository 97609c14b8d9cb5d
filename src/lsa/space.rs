//! The latent space: the leading singular vectors of the document-term matrix.

use linfa::dataset::Records;
use linfa::traits::Transformer;
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use super::{Dims, Purpose};
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{add_scaled, padded, sparse_times};
use crate::linalg::{Row, SparseMatrix, Svd, Table, truncated_svd};
use crate::spelled::spelled;
use crate::{Error, Result};

/// Beyond this the dense algebra takes hours, and LSA has long stopped gaining.
const MAX_DIMS: usize = 4096;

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
        Self { dims: Dims::Auto, centering: Centering::Uncentered, iterations: 6, seed: 0 }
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
        Ok(LatentSpace { axes: axes.into(), origin, scale: scaled.map(|_| scale), values, dims, energy, documents })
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
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LatentSpace {
    pub(crate) axes: Table,
    /// Where the mean row falls, if centred.
    origin: Option<Vec<f32>>,
    /// The factor of each column that `axes` includes, if scaled.
    scale: Option<Vec<f32>>,
    values: Vec<f32>,
    dims: usize,
    energy: f64,
    documents: usize,
}

impl LatentSpace {
    /// The number of dimensions.
    pub fn dims(&self) -> usize {
        self.dims
    }

    /// The singular value of each dimension, largest first.
    pub fn singular_values(&self) -> &[f32] {
        &self.values[..self.dims]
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
                kept: index < self.dims,
            }
        };
        self.values.iter().enumerate().map(axis).collect()
    }

    /// The right singular vectors V, with a row for each term.
    pub fn components(&self) -> Array2<f32> {
        let mut components = self.axes.to_array(self.dims);
        for (mut row, &scale) in components.rows_mut().into_iter().zip(self.scale.iter().flatten()) {
            row.mapv_inplace(|value| if scale > 0.0 { value / scale } else { 0.0 });
        }
        components
    }

    /// V · S: the terms' counterpart of the documents' vectors U · S.
    pub fn term_vectors(&self) -> Array2<f32> {
        self.components() * ndarray::aview1(self.singular_values())
    }

    /// Writes the vector of `row` into `out`, which is as wide as the axes.
    #[inline]
    pub(crate) fn project(&self, row: Row, out: &mut [f32]) {
        sparse_times(row, &self.axes.values, out);
        if let Some(origin) = &self.origin {
            add_scaled(out, -1.0, origin);
        }
    }

    pub(crate) fn is_consistent(&self, terms: usize) -> bool {
        self.axes.has_shape(terms, padded(self.dims)) && self.dims <= self.values.len() && self.documents > 0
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
        let mut out = Dense::zeros(matrix.len(), self.axes.width);
        out.for_each_row(&|index, out| self.project(matrix.row(index), out));
        Ok(out.to_array(self.dims))
    }
}

impl Transformer<ArrayView2<'_, f32>, Result<Array2<f32>>> for LatentSpace {
    fn transform(&self, array: ArrayView2<f32>) -> Result<Array2<f32>> {
        self.transform(&SparseMatrix::from_dense(array)?)
    }
}
