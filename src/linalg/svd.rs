//! Truncated SVD by randomized subspace iteration (Halko, Martinsson and Tropp 2011, algorithm 4.4).

use faer::{Mat, Side};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256Plus;

use super::SparseMatrix;
use super::dense::Dense;
use super::kernels::{add_scaled, padded};

/// Extra directions that absorb the error of the last wanted ones (Halko et al., section 4.2).
const OVERSAMPLING: usize = 10;
/// A matrix with a side this short is decomposed whole, which is exact and no slower.
const EXACT_UP_TO: usize = 256;
/// Singular values come from their squares in `f32`, so those below this share of the first are noise.
const RANK_TOLERANCE: f64 = 1e-3;

/// The leading singular values, and their right singular vectors as the columns of `axes`.
pub(crate) struct Svd {
    pub values: Vec<f32>,
    /// One padded row for each column of the matrix.
    pub axes: Dense,
}

/// The matrix X − 1 · meanᵀ, which stays sparse because the two parts are multiplied apart.
struct Centred<'a> {
    rows: &'a SparseMatrix,
    columns: SparseMatrix,
    mean: Option<&'a [f32]>,
}

impl Centred<'_> {
    fn times(&self, right: &Dense, out: &mut Dense) {
        self.rows.times(right, out);
        if let Some(mean) = self.mean {
            let shift = right.weighted_sum(|term| mean[term]);
            out.for_each_row(&|_, row| add_scaled(row, -1.0, &shift));
        }
    }

    fn transposed_times(&self, right: &Dense, out: &mut Dense) {
        self.columns.times(right, out);
        if let Some(mean) = self.mean {
            let sum = right.weighted_sum(|_| 1.0);
            out.for_each_row(&|term, row| add_scaled(row, -mean[term], &sum));
        }
    }
}

/// Up to `rank` singular triplets of `matrix`, less its column `mean` if given; fewer if its rank is lower.
pub(crate) fn truncated_svd(
    matrix: &SparseMatrix,
    mean: Option<&[f32]>,
    rank: usize,
    iterations: usize,
    seed: u64,
) -> Svd {
    let (height, width) = matrix.shape();
    let short_side = height.min(width);
    let exact = short_side <= EXACT_UP_TO.max(rank + OVERSAMPLING);
    let size = padded(if exact { short_side } else { rank + OVERSAMPLING });
    let (mut left, mut right) = (Dense::zeros(height, size), Dense::zeros(width, size));

    // The basis lives on the short side, where it is cheapest to keep orthonormal.
    let wide = height <= width;
    let basis = if wide { &mut left } else { &mut right };
    let start = || match exact {
        true => (0..short_side).for_each(|index| basis.row_mut(index)[index] = 1.0),
        false => {
            let mut rng = Xoshiro256Plus::seed_from_u64(seed);
            basis.values.fill_with(|| rng.r#gen::<f32>() - 0.5);
        }
    };
    let matrix = Centred { rows: matrix, columns: rayon::join(|| matrix.transposed(), start).0, mean };
    if !exact {
        for _ in 0..iterations {
            if wide {
                matrix.transposed_times(&left, &mut right);
                matrix.times(&right, &mut left);
            } else {
                matrix.times(&right, &mut left);
                matrix.transposed_times(&left, &mut right);
            }
            orthonormalize(if wide { &mut left } else { &mut right });
        }
    }

    // With the basis Q, the eigenvectors W of the image's Gram matrix give V = Xᵀ Q W / s, or V = Q W.
    let image = if wide {
        matrix.transposed_times(&left, &mut right);
        &right
    } else {
        matrix.times(&right, &mut left);
        &left
    };
    let (mut values, vectors) = roots(&image.gram());
    values.truncate(rank);
    right.multiply_in_place(&rotation(size, &values, &vectors, wide));
    fix_signs(&mut right);
    Svd { values: values.into_iter().map(|value| value as f32).collect(), axes: right }
}

/// The left singular vectors of a tall dense `matrix`, as `axes`. `keep` says how many, given the singular values.
pub(crate) fn principal_axes(mut matrix: Dense, keep: impl Fn(&[f64]) -> usize) -> Svd {
    let (mut values, vectors) = roots(&matrix.gram());
    values.truncate(keep(&values));
    matrix.multiply_in_place(&rotation(matrix.width, &values, &vectors, true));
    fix_signs(&mut matrix);
    Svd { values: values.into_iter().map(|value| value as f32).collect(), axes: matrix }
}

/// The leading `vectors` of [`roots`] as padded columns, one for each of `values`, and divided by it if `divide`.
fn rotation(size: usize, values: &[f64], vectors: &Mat<f64>, divide: bool) -> Dense {
    let mut rotation = Dense::zeros(size, padded(values.len()));
    for (axis, &value) in values.iter().enumerate() {
        for row in 0..size {
            rotation.row_mut(row)[axis] = (vectors[(row, size - 1 - axis)] / if divide { value } else { 1.0 }) as f32;
        }
    }
    rotation
}

/// The square roots of a Gram matrix's eigenvalues above noise, largest first, and its eigenvectors, smallest first.
fn roots(gram: &Mat<f64>) -> (Vec<f64>, Mat<f64>) {
    let Ok(eigen) = gram.self_adjoint_eigen(Side::Lower) else { return (Vec::new(), Mat::new()) };
    let mut values: Vec<_> = eigen.S().column_vector().iter().rev().map(|value| value.max(0.0).sqrt()).collect();
    let floor = (values[0] * RANK_TOLERANCE).max(1e-9);
    values.retain(|&value| value > floor);
    (values, eigen.U().to_owned())
}

/// Cholesky QR, which is two matrix products; Householder's where the columns are too near dependent for it.
fn orthonormalize(basis: &mut Dense) {
    let size = basis.width;
    let gram = basis.gram();
    let is_sound = |lower: faer::MatRef<f64>| (0..size).all(|i| lower[(i, i)].powi(2) > 1e-3 * gram[(i, i)]);
    match gram.llt(Side::Lower) {
        Ok(cholesky) if is_sound(cholesky.L()) => {
            let mut inverse = Mat::<f64>::identity(size, size);
            cholesky.L().solve_lower_triangular_in_place(&mut inverse);
            let mut factor = Dense::zeros(size, size);
            (0..).zip(&mut *factor.values).for_each(|(at, value)| *value = inverse[(at % size, at / size)] as f32);
            basis.multiply_in_place(&factor);
        }
        _ => {
            let q =
                Mat::from_fn(basis.len(), size, |row, column| f64::from(basis.row(row)[column])).qr().compute_thin_Q();
            for (at, value) in basis.values.iter_mut().enumerate() {
                *value = if at % size < q.ncols() { q[(at / size, at % size)] as f32 } else { 0.0 };
            }
        }
    }
}

/// Makes the largest entry of each axis positive, since a singular vector's sign is arbitrary.
fn fix_signs(axes: &mut Dense) {
    let mut largest = vec![0.0_f32; axes.width];
    for row in axes.rows() {
        for (largest, &value) in largest.iter_mut().zip(row) {
            *largest = if value.abs() > largest.abs() { value } else { *largest };
        }
    }
    axes.for_each_row(&|_, row| row.iter_mut().zip(&largest).for_each(|(value, sign)| *value *= sign.signum()));
}
