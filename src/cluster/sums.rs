//! The sufficient statistics of a cluster, which can be added up without its documents.

use rayon::prelude::*;

use super::partition::Partition;
use super::points::Points;
use crate::linalg::SparseVector;
use crate::linalg::kernels::{add_scaled, dot};

/// The cosine of term sums from which two groups are one subject. It leaves macro-F1 on the corpora as it is.
const SAME_SUBJECT: f32 = 0.8;

/// Sums over a cluster's documents, each weighted by its membership.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sums {
    /// The number of documents.
    pub size: f32,
    pub terms: SparseVector,
    /// Empty if there are no documents.
    pub position: Vec<f32>,
}

impl Sums {
    /// Of `members`, each a row of `points` and its membership.
    pub fn of(points: &Points, members: impl IntoIterator<Item = (usize, f32)>) -> Self {
        let (mut terms, mut position, mut size) =
            (vec![0.0; points.terms.width()], vec![0.0; points.positions.width], 0.0);
        for (row, membership) in members {
            let weight = membership * points.weights[row];
            points.terms.row(row).iter().for_each(|(term, value)| terms[term] += weight * value);
            add_scaled(&mut position, weight, points.positions.row(row));
            size += weight;
        }
        Self { size, terms: SparseVector::of_dense(&terms), position }
    }

    /// Of each cluster of `partition`.
    pub fn of_each(points: &Points, partition: &Partition) -> Vec<Self> {
        let mut lists = vec![Vec::new(); partition.count];
        for (row, member) in partition.members.iter().enumerate() {
            member.iter().for_each(|(cluster, weight)| lists[cluster].push((row, weight)));
        }
        lists.into_par_iter().map(|members| Self::of(points, members)).collect()
    }

    /// For positions that were centred on `origin`, the sums as they were before. Unit vectors with the mean `origin` lie
    /// √(1 − |origin|²) from it on average.
    pub fn seen_from_parent(&self, origin: &[f32]) -> Self {
        let mut position = Vec::from_iter(origin.iter().map(|value| value * self.size));
        add_scaled(&mut position[..self.position.len()], (1.0 - dot(origin, origin)).max(0.0).sqrt(), &self.position);
        Self { position, ..self.clone() }
    }

    /// Whether they and `other` use the same terms about as often, as the halves of one subject do.
    pub fn is_like(&self, other: &Self) -> bool {
        let [ours, theirs, both] =
            [&self.terms, &other.terms, &self.terms.plus(1.0, &other.terms)].map(SparseVector::length);
        // |a + b|² = |a|² + |b|² + 2 a · b.
        both * both - ours * ours - theirs * theirs > 2.0 * SAME_SUBJECT * ours * theirs
    }

    /// self + `factor` · `other`.
    pub fn plus(&self, factor: f32, other: &Self) -> Self {
        let mut position = self.position.clone();
        position.resize(position.len().max(other.position.len()), 0.0);
        add_scaled(&mut position[..other.position.len()], factor, &other.position);
        Self { size: self.size + factor * other.size, terms: self.terms.plus(factor, &other.terms), position }
    }
}
