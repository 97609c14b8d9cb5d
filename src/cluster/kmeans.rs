//! The first clusters: k-means on a sample of the positions.

use linfa::DatasetBase;
use linfa::traits::Fit;
use linfa_clustering::{KMeans, KMeansInit};
use linfa_nn::distance::Distance;
use ndarray::{ArrayView, Dimension};
use rand::Rng;
use rand::seq::index::sample;
use rayon::prelude::*;

use crate::linalg::dense::{CHUNK, Dense, multiply, view};
use crate::linalg::kernels::{argmax, dot, normalize, recentre, squared_distance};
use crate::random::Random;

/// Euclidean distance through our vectorised kernel, several times quicker than linfa's own.
#[derive(Clone, Debug)]
struct Euclidean;

impl Distance<f32> for Euclidean {
    fn distance<D: Dimension>(&self, a: ArrayView<f32, D>, b: ArrayView<f32, D>) -> f32 {
        self.rdistance(a, b).sqrt()
    }

    #[inline]
    fn rdistance<D: Dimension>(&self, a: ArrayView<f32, D>, b: ArrayView<f32, D>) -> f32 {
        match (a.as_slice(), b.as_slice()) {
            (Some(a), Some(b)) => squared_distance(a, b),
            _ => a.iter().zip(&b).map(|(a, b)| (a - b).powi(2)).sum(),
        }
    }
}

/// Up to `count` unit centres, from `iterations` rounds of k-means on at most `sample_size` of `positions`.
pub(crate) fn k_means(
    positions: &Dense,
    count: usize,
    sample_size: usize,
    iterations: u64,
    random: &mut Random,
) -> Dense {
    let rows = sample(random, positions.len(), sample_size.min(positions.len()));
    let points = positions.select(&rows.into_vec());
    let mut centres = k_means_plus_plus(&points, count, random);
    let fitted = KMeans::params_with(centres.len(), random.clone(), Euclidean)
        .init_method(KMeansInit::Precomputed(centres.array().to_owned()))
        .n_runs(1)
        .max_n_iterations(iterations)
        .fit(&DatasetBase::from(points.array()));
    // It fails only on numbers that aren't finite, and the starting centres serve then as well as any.
    if let Ok(fitted) = fitted {
        centres.values.iter_mut().zip(fitted.centroids()).for_each(|(out, &value)| *out = value);
    }
    centres.values.chunks_exact_mut(positions.width).for_each(|centre| _ = normalize(centre));
    centres
}

/// k-means++ (Arthur and Vassilvitskii 2007). linfa's own measures all distances anew for each centre, which
/// takes minutes for hundreds of them.
fn k_means_plus_plus(points: &Dense, count: usize, random: &mut Random) -> Dense {
    let mut chosen = vec![random.gen_range(0..points.len())];
    let mut distances = vec![f32::MAX; points.len()];
    while chosen.len() < count {
        let last = points.row(chosen[chosen.len() - 1]);
        for (distance, point) in distances.iter_mut().zip(points.rows()) {
            *distance = distance.min(squared_distance(point, last));
        }
        let mut left = random.r#gen::<f32>() * distances.iter().sum::<f32>();
        let reaches = |distance: &f32| {
            left -= distance;
            left <= 0.0
        };
        chosen.push(distances.iter().position(reaches).unwrap_or_else(|| argmax(&distances)));
    }
    points.select(&chosen)
}

/// For each position, its nearest centre by cosine, and that cosine.
pub(crate) fn nearest(positions: &Dense, centres: &Dense) -> Vec<(usize, f32)> {
    let of_chunk = |rows: &[f32]| {
        let mut cosines = vec![0.0; rows.len() / positions.width * centres.len()];
        multiply(view(rows, positions.width), centres.view().transpose(), &mut cosines);
        cosines.chunks_exact(centres.len()).map(|row| (argmax(row), row[argmax(row)])).collect::<Vec<_>>()
    };
    positions.values.par_chunks(CHUNK * positions.width).flat_map_iter(of_chunk).collect()
}

/// Which half each of `rows` falls in, by 2-means on their positions seen from their own mean.
pub(super) fn halves(positions: &Dense, rows: &[usize], random: &mut Random) -> Vec<bool> {
    /// Two centres are placed well by this many documents, in this many iterations.
    const SAMPLE: usize = 200;
    const ITERATIONS: u64 = 8;
    let chosen = sample(random, rows.len(), SAMPLE.min(rows.len()));
    let mut points = Dense::from_rows(chosen.iter().map(|index| positions.row(rows[index])), positions.width);
    let mean = points.mean();
    points.values.chunks_exact_mut(mean.len()).for_each(|point| recentre(point, &mean));
    let centres = k_means(&points, 2, SAMPLE, ITERATIONS, random);
    let across: Vec<_> = centres.row(1).iter().zip(centres.row(0)).map(|(a, b)| a - b).collect();
    let middle = dot(&mean, &across);
    rows.iter().map(|&row| dot(positions.row(row), &across) > middle).collect()
}
