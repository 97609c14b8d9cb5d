//! Trained topics, in the form that scores one text quickly.

use serde::{Deserialize, Serialize};

use super::calibration::Calibration;
use super::points::{Blend, Points, recentre, smoothing};
use super::refine::Estimate;
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{dense_times, dot, ln, padded, sparse_times};
use crate::linalg::{Row, Table};

/// Scores a text for each of some clusters, by the formula of [refinement](super::refine).
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Classifier {
    origin: Vec<f32>,
    /// The unit centres, one in each column.
    pub centres: Table,
    /// ln p(term), with a row for each term: a column for each cluster, and then one for the whole corpus.
    pub log_p: Table,
    /// The prior's part in each cluster's score.
    bias: Vec<f32>,
    /// Each cluster's number of documents, and the smoothed sum of their term weights.
    extents: Vec<(f32, f32)>,
    blend: Blend,
    pub calibration: Calibration,
}

/// What a classifier made of one text.
#[derive(Default)]
pub(crate) struct Scores {
    /// To each centre.
    pub cosines: Vec<f32>,
    likelihoods: Vec<f32>,
    /// Calibrated, for each cluster.
    pub probabilities: Vec<f32>,
}

impl Classifier {
    pub(super) fn new(points: &Points, estimate: &Estimate, calibration: Calibration) -> Self {
        let count = estimate.sizes.len();
        let mut log_p = Dense::zeros(points.terms.width(), padded(count + 1));
        let total: f32 = points.mass.iter().sum();
        for ((out, row), &sum) in
            log_p.values.chunks_exact_mut(padded(count + 1)).zip(estimate.log_p.rows()).zip(&points.term_sums)
        {
            out[..count].copy_from_slice(&row[..count]);
            out[count] = ln((sum + 1e-3) / (total + 1e-3));
        }
        Self {
            origin: points.origin.clone(),
            centres: estimate.centres.transposed(padded(count)).into(),
            log_p: log_p.into(),
            bias: estimate.log_prior.iter().map(|prior| points.blend.prior * prior).collect(),
            extents: estimate
                .sizes
                .iter()
                .zip(&estimate.totals)
                .map(|(size, total)| (*size, total + points.total_smoothing))
                .collect(),
            blend: points.blend,
            calibration,
        }
    }

    pub fn len(&self) -> usize {
        self.bias.len()
    }

    /// Scores the text with these term weights and this unit `position`, which is left as seen from the origin.
    pub fn score(&self, row: Row, position: &mut [f32], scores: &mut Scores) {
        let Scores { cosines, likelihoods, probabilities } = scores;
        cosines.resize(self.centres.width, 0.0);
        likelihoods.resize(self.log_p.width, 0.0);
        recentre(position, &self.origin);
        dense_times(position, &self.centres.values, cosines);
        sparse_times(row, &self.log_p.values, likelihoods);
        // Training rows have unit length under every weighting.
        let blend = Blend { terms: self.blend.terms / dot(row.values, row.values).sqrt().max(1e-12), ..self.blend };
        probabilities.clear();
        probabilities.extend_from_slice(&cosines[..self.len()]);
        blend.combine(probabilities, likelihoods, &self.bias);
        self.calibration.apply(probabilities, row.values.len());
    }

    /// How many distinct documents a cluster had.
    pub fn size(&self, cluster: usize) -> f32 {
        self.extents[cluster].0
    }

    /// The sum of each term's weights in a cluster, without the smoothing.
    pub fn term_sums(&self, cluster: usize) -> impl Iterator<Item = f32> {
        let (terms, total) = (self.log_p.len(), self.extents[cluster].1);
        let sum = move |row: &[f32]| row[cluster].exp() * total - smoothing(row[self.len()].exp(), terms);
        self.log_p.rows().map(move |row| sum(row).max(0.0))
    }

    /// ln of how much likelier a term is in a cluster than in the corpus.
    pub fn lift(&self, term: usize, cluster: usize) -> f32 {
        self.log_p.row(term)[cluster] - self.log_p.row(term)[self.len()]
    }

    /// A cluster's unit centre, as seen from the origin.
    pub fn centre(&self, cluster: usize) -> impl Iterator<Item = f32> {
        self.centres.rows().map(move |row| row[cluster])
    }

    /// The cosine between two centres.
    pub fn likeness(&self, a: usize, b: usize) -> f32 {
        self.centre(a).zip(self.centre(b)).map(|(a, b)| a * b).sum()
    }

    pub fn is_consistent(&self, clusters: usize, terms: usize, width: usize) -> bool {
        clusters > 0
            && self.len() == clusters
            && self.extents.len() == clusters
            && self.centres.has_shape(width, padded(clusters))
            && self.log_p.has_shape(terms, padded(clusters + 1))
            && self.calibration.is_consistent(clusters)
    }
}
