//! Trained topics, in the form that scores one text quickly.

use serde::{Deserialize, Serialize};

use super::calibration::Calibration;
use super::familiarity::Evidence;
use super::points::{Blend, Points, recentre};
use super::refine::Estimate;
use crate::linalg::Row;
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{argmax, dense_times, dot, ln, padded, sparse_times};

/// Scores a text for each of some clusters, by the formula of [refinement](super::refine).
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Classifier {
    origin: Vec<f32>,
    /// The unit centres, one in each column.
    pub centres: Dense,
    /// ln p(term), with a row for each term: a column for each cluster, and then one for the whole corpus.
    pub log_p: Dense,
    log_prior: Vec<f32>,
    blend: Blend,
    pub calibration: Calibration,
}

/// What a classifier made of one text.
#[derive(Default)]
pub(crate) struct Scores {
    /// To each centre.
    pub cosines: Vec<f32>,
    /// Σ x ln p for each cluster, and then for the whole corpus.
    likelihoods: Vec<f32>,
    /// Σ x.
    mass: f32,
    /// Calibrated, for each cluster.
    pub probabilities: Vec<f32>,
}

impl Classifier {
    pub(super) fn new(points: &Points, estimate: &Estimate, calibration: Calibration) -> Self {
        let count = estimate.sizes.len();
        let mut log_p = Dense::zeros(points.terms.width(), padded(count + 1));
        for ((out, row), &share) in log_p.values.chunks_exact_mut(padded(count + 1)).zip(estimate.log_p.rows()).zip(&points.background) {
            out[..count].copy_from_slice(&row[..count]);
            out[count] = ln(share);
        }
        Self {
            origin: points.origin.clone(),
            centres: estimate.centres.transposed(padded(count)),
            log_p,
            log_prior: estimate.log_prior.clone(),
            blend: points.blend,
            calibration,
        }
    }

    pub fn len(&self) -> usize {
        self.log_prior.len()
    }

    /// Scores the text with these term weights and this unit `position`, which is left as seen from the origin.
    pub fn score(&self, row: Row, position: &mut [f32], scores: &mut Scores) {
        let Scores { cosines, likelihoods, mass, probabilities } = scores;
        cosines.resize(self.centres.width, 0.0);
        likelihoods.resize(self.log_p.width, 0.0);
        recentre(position, &self.origin);
        dense_times(position, &self.centres.values, cosines);
        sparse_times(row, &self.log_p.values, likelihoods);
        // Training rows have unit length under every weighting.
        let scale = dot(row.values, row.values).sqrt().max(1e-12).recip();
        likelihoods.iter_mut().for_each(|likelihood| *likelihood *= scale);
        *mass = scale * row.values.iter().sum::<f32>();

        let Blend { position, terms, prior } = self.blend;
        let parts = cosines.iter().zip(&*likelihoods).zip(&self.log_prior);
        probabilities.clear();
        probabilities.extend(parts.map(|((cosine, likelihood), log_prior)| position * cosine + terms * likelihood + prior * log_prior));
        self.calibration.apply(probabilities, row.values.len());
    }

    /// How well the text just scored fits its best cluster. The caller adds the counts of words.
    pub fn evidence(&self, scores: &Scores) -> Evidence {
        let best = argmax(&scores.probabilities);
        let per_weight = |likelihood: f32| likelihood / scores.mass.max(1e-12);
        Evidence {
            known: 0,
            unknown: 0,
            likelihood: per_weight(scores.likelihoods[best]),
            background: per_weight(scores.likelihoods[self.len()]),
            cosine: scores.cosines[best],
        }
    }

    /// p(term) in a cluster.
    pub fn term_probability(&self, term: usize, cluster: usize) -> f32 {
        self.log_p.row(term)[cluster].exp()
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
            && self.centres.has_shape(width, padded(clusters))
            && self.log_p.has_shape(terms, padded(clusters + 1))
            && self.calibration.is_consistent(clusters)
    }
}
