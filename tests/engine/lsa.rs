//! The latent space against exact answers.

use latenta::Model;
use latenta::lsa::{Centering, Dims, Lsa, SparseMatrix, Weighting, paper_dims};
use linfa::traits::Transformer;
use ndarray::{Array2, Axis, array};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256Plus;

use crate::support::*;

fn assert_close(found: impl IntoIterator<Item = f32>, expected: &[f32], tolerance: f32) {
    let found: Vec<_> = found.into_iter().collect();
    let is_close = |(a, b): (&f32, &f32)| (a - b).abs() <= tolerance * b.abs().max(1.0);
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_close),
        "{found:?} against {expected:?}"
    );
}

#[test]
fn two_blocks_of_three_give_their_known_decomposition() {
    let a = Array2::from_shape_fn((6, 6), |(i, j)| f32::from(i / 3 == j / 3) + f32::from(i == j));
    let matrix = SparseMatrix::from_dense(a.view()).unwrap();
    let space = Lsa::new().dims(Dims::Elbow).fit(&matrix).unwrap();
    assert_close(space.spectrum().iter().map(|axis| axis.singular_value), &[4.0, 4.0, 1.0, 1.0, 1.0, 1.0], 1e-5);
    assert_close(
        [space.dims() as f32, space.spectrum()[1].cumulative_energy, space.spectrum()[0].eigenvalue],
        &[2.0, 0.8889, 16.0 / 6.0],
        1e-4,
    );
    // The two largest values tie, so only their subspace is determined.
    let rank_two = space.transform(&matrix).unwrap().dot(&space.components().t());
    assert_close(
        [(&a - &rank_two).pow2().sum().sqrt(), rank_two[[0, 1]], rank_two[[0, 3]]],
        &[2.0, 4.0 / 3.0, 0.0],
        1e-5,
    );
}

#[test]
fn each_weighting_gives_its_matrix() {
    let texts = ["rocket rocket planet", "planet oven", "oven oven oven"];
    let (rare, common) = (2_f32.ln() + 1.0, (4.0_f32 / 3.0).ln() + 1.0);
    let tfidf = array![(1.0 + 2_f32.ln()) * rare, common];
    let tfidf = &tfidf / tfidf.dot(&tfidf).sqrt();
    let expected = [[1.0, 1.0], [2.0, 1.0], [3_f32.ln(), 2_f32.ln()], [tfidf[0], tfidf[1]]];
    for (weighting, expected) in
        [Weighting::Binary, Weighting::Count, Weighting::Log, Weighting::TfIdf].into_iter().zip(expected)
    {
        let model = Model::params().topics(2).weighting(weighting).fit(texts).unwrap();
        assert_close(model.term_weights(texts[0]).into_iter().map(|(_, weight)| weight), &expected, 1e-5);
    }
}

#[test]
fn the_dimension_estimate_gives_the_papers_table() {
    assert!([(320, 100), (640, 155), (1280, 235)].iter().all(|&(texts, dims)| paper_dims(texts).abs_diff(dims) <= 1));
}

#[test]
fn the_largest_entry_of_every_axis_is_positive() {
    let components = fit(2, &themes(&[CHESS, BAKING], 6)).space().components();
    assert!(components.columns().into_iter().all(|axis| axis.fold(0.0_f32, |top, &v| if v.abs() > top.abs() {
        v
    } else {
        top
    }) > 0.0));
}

/// Checks every centring, on wide and tall matrices, against the singular values that `exact` gives.
fn check_against(exact: impl Fn(&Array2<f64>) -> Vec<f64>) {
    let mut random = Xoshiro256Plus::seed_from_u64(1);
    for shape in [(30, 50), (300, 400), (400, 300)] {
        let mut count = |(row, column): (usize, usize)| {
            let density = if row % 6 == column % 6 { 0.3 + 0.08 * (row % 6) as f64 } else { 0.02 };
            f64::from(random.gen_bool(density) || row == column % shape.0) * f64::from(random.gen_range(1..4))
        };
        let counts = Array2::from_shape_fn(shape, &mut count);
        let matrix = SparseMatrix::from_dense(counts.mapv(|count| count as f32).view()).unwrap();
        let centred = &counts - counts.mean_axis(Axis(0)).unwrap();
        let scaled = &centred / counts.std_axis(Axis(0), 1.0);
        for (centering, dense, freedom) in
            [(Centering::Uncentered, &counts, 0), (Centering::Centered, &centred, 1), (Centering::Scaled, &scaled, 1)]
        {
            let space = Lsa::new().dims(Dims::Fixed(5)).centering(centering).fit(&matrix).unwrap();
            let values: Vec<_> = exact(dense)[..5].iter().map(|&value| value as f32).collect();
            assert_close(space.singular_values().to_vec(), &values, 1e-3);
            let first = space.spectrum()[0];
            let expected =
                [values[0].powi(2) / (shape.0 - freedom) as f32, values[0].powi(2) / dense.pow2().sum() as f32];
            assert_close([first.eigenvalue, first.energy], &expected, 1e-3);
            let vectors = dense.mapv(|value| value as f32).dot(&space.components());
            assert_close(space.transform(&matrix).unwrap(), &Vec::from_iter(vectors.iter().copied()), 1e-3);
            assert_close(vectors.columns().into_iter().map(|column| column.dot(&column).sqrt()), &values, 1e-3);
        }
    }
}

#[test]
fn every_centring_matches_a_dense_decomposition() {
    check_against(|dense| {
        faer::Mat::from_fn(dense.nrows(), dense.ncols(), |i, j| dense[[i, j]]).singular_values().unwrap()
    });
}

#[cfg(feature = "lapack")]
#[test]
fn every_centring_matches_lapack() {
    check_against(|dense| ndarray_linalg::SVD::svd(dense, false, false).unwrap().1.to_vec());
}

#[test]
fn a_matrix_of_low_rank_gives_that_rank() {
    let rows = (0..600).map(|row| (0..100).map(move |column| (row % 3 * 100 + column, 1.0)));
    let space = Lsa::new().fit(&SparseMatrix::from_rows(300, rows).unwrap()).unwrap();
    assert_close(space.singular_values().to_vec(), &[20_000_f32.sqrt(); 3], 1e-4);
    assert!(
        SparseMatrix::from_rows(2, [[(2, 1.0)]]).is_err() && SparseMatrix::from_rows(2, [[(0, f32::NAN)]]).is_err()
    );
}
