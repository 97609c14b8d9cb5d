//! The quick formulas against the slow ones that define them.

use rand::{Rng, SeedableRng};

use super::merge::Merger;
use super::{Membership, Mixture, Partition, Points, ScoreWeights};
use crate::linalg::dense::Dense;
use crate::linalg::kernels::normalize;
use crate::linalg::{SparseMatrix, SparseVector};
use crate::random::Random;

const DOCUMENTS: usize = 200;
const TERMS: usize = 30;
const DIMS: usize = 8;
/// So many that no pair of them gets the discount for giants.
const CLUSTERS: usize = 24;

/// Random documents, each shared among up to three clusters.
fn random_clusters() -> (Points, Partition) {
    let mut random = Random::seed_from_u64(7);
    let (mut terms, mut positions, mut members) = (SparseMatrix::new(TERMS), Dense::zeros(DOCUMENTS, DIMS), Vec::new());
    for row in 0..DOCUMENTS {
        let mut weights =
            Vec::from_iter((0..TERMS).map(|term| {
                if term == row % TERMS || random.gen_bool(0.2) { random.gen_range(0.1..1.0) } else { 0.0 }
            }));
        normalize(&mut weights);
        terms.push(SparseVector::of_dense(&weights).row());
        positions.row_mut(row).fill_with(|| random.gen_range(-1.0..1.0));
        normalize(positions.row_mut(row));
        let score = |cluster| if cluster == row % CLUSTERS { 12.0 } else { random.gen_range(0.0..11.0) };
        members.push(Membership::from_scores(&Vec::from_iter((0..CLUSTERS).map(score))).0);
    }
    (
        Points::new(terms, positions, vec![1.0; DOCUMENTS], ScoreWeights::new(false, false), false),
        Partition { members, count: CLUSTERS },
    )
}

/// The term sums, the sum of positions and the size of a cluster, without the document `left_out`.
fn sums(points: &Points, partition: &Partition, cluster: usize, left_out: Option<usize>) -> (Vec<f64>, Vec<f64>, f64) {
    let (mut terms, mut position, mut size) = (vec![0.0; TERMS], vec![0.0; DIMS], 0.0);
    for row in (0..DOCUMENTS).filter(|&row| Some(row) != left_out) {
        let weight =
            partition.members[row].iter().find(|member| member.0 == cluster).map_or(0.0, |member| f64::from(member.1));
        points.terms.row(row).iter().for_each(|(term, value)| terms[term] += weight * f64::from(value));
        position.iter_mut().zip(points.positions.row(row)).for_each(|(sum, &value)| *sum += weight * f64::from(value));
        size += weight;
    }
    (terms, position, size)
}

#[test]
fn left_out_scores_are_those_of_clusters_estimated_without_the_document() {
    let (points, partition) = random_clusters();
    let all =
        Mixture::of(&points, &partition).map_scores(&points, &partition, |_, scores, _| scores[..CLUSTERS].to_vec());
    let ScoreWeights { position: a, terms: b, prior: g } = points.score_weights;
    for (row, scores) in all.iter().enumerate().step_by(7) {
        for (cluster, &score) in scores.iter().enumerate() {
            let (terms, centre, _) = sums(&points, &partition, cluster, Some(row));
            let length = centre.iter().map(|value| value * value).sum::<f64>().sqrt();
            let cosine: f64 =
                centre.iter().zip(points.positions.row(row)).map(|(c, &z)| c * f64::from(z) / length).sum();
            let smoothed =
                Vec::from_iter(terms.iter().zip(&points.smoothing).map(|(sum, &prior)| sum + f64::from(prior)));
            let total: f64 = smoothed.iter().sum();
            let likelihood: f64 =
                points.terms.row(row).iter().map(|(term, x)| f64::from(x) * (smoothed[term] / total).ln()).sum();
            let prior = (sums(&points, &partition, cluster, None).2 + 1.0) / (DOCUMENTS + CLUSTERS) as f64;
            let expected = f64::from(a) * cosine + f64::from(b) * likelihood + f64::from(g) * prior.ln();
            assert!((f64::from(score) - expected).abs() < 0.01, "{score} is not {expected}");
        }
    }
}

#[test]
fn the_cost_of_a_merge_is_the_likelihood_that_it_loses() {
    let (points, partition) = random_clusters();
    let x_ln_x = |x: f64| if x > 0.0 { x * x.ln() } else { 0.0 };
    let likelihood = |sums: &[f64]| sums.iter().copied().map(x_ln_x).sum::<f64>() - x_ln_x(sums.iter().sum());
    let mut mixture = Mixture::of(&points, &partition);
    let merger = Merger::new(&points, &mut mixture);
    for (a, b) in (1..CLUSTERS).flat_map(|b| (0..b).map(move |a| (a, b))) {
        let [first, second] = [a, b].map(|cluster| sums(&points, &partition, cluster, None).0);
        let joined = Vec::from_iter(first.iter().zip(&second).map(|(x, y)| x + y));
        let expected = likelihood(&first) + likelihood(&second) - likelihood(&joined);
        assert!((f64::from(merger.cost(a, b)) - expected).abs() < 0.01, "{} is not {expected}", merger.cost(a, b));
    }
}
