//! The documents as clustering sees them.

use serde::{Deserialize, Serialize};

use crate::linalg::SparseMatrix;
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{add_scaled, dot, normalize, prefetch};

/// What the cosine to a topic's centre, the likelihood of the terms and the topic's size each count in a score.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Blend {
    pub position: f32,
    pub terms: f32,
    pub prior: f32,
    /// Whether positions include sentence vectors, and so know more than the corpus teaches.
    pub has_sentences: bool,
}

impl Blend {
    /// Both views are needed: terms alone fail on titles, and positions alone on long texts. The weights are
    /// the middle of a broad optimum over eleven corpora in four languages.
    pub fn new(has_sentences: bool, is_steered: bool) -> Self {
        // Cosines are smaller in more dimensions, so positions count more there.
        let (position, terms) = match (has_sentences, is_steered) {
            (true, _) => (30.0, 1.0),
            (false, true) => (22.0, 2.5),
            (false, false) => (15.0, 2.5),
        };
        // In a free search, a full prior lets large clusters swallow their neighbours.
        Self { position, terms, prior: if is_steered { 1.0 } else { 0.3 }, has_sentences }
    }

    /// The nearest centre wins.
    pub fn by_position_alone(self) -> Self {
        Self { terms: 0.0, prior: 0.0, ..self }
    }

    /// Turns `cosines` into scores. `bias` is the prior's part.
    #[inline]
    pub(super) fn combine(&self, cosines: &mut [f32], likelihoods: &[f32], bias: &[f32]) {
        for ((cosine, likelihood), bias) in cosines.iter_mut().zip(likelihoods).zip(bias) {
            *cosine = self.position * *cosine + self.terms * likelihood + bias;
        }
    }
}

/// Two views of each document: its terms, and its position in the latent space.
pub(crate) struct Points {
    /// Rows of unit length.
    pub terms: SparseMatrix,
    /// The sum of each row of `terms`.
    pub(super) mass: Vec<f32>,
    /// Unit vectors, seen from `origin`.
    pub positions: Dense,
    pub origin: Vec<f32>,
    pub(super) blend: Blend,
    /// The sum of each column of `terms`.
    pub(super) term_sums: Vec<f32>,
    /// The weight that each term has in a topic before any document joins it.
    pub(super) smoothing: Vec<f32>,
    pub(super) total_smoothing: f32,
}

/// The weight in an empty topic of a term with this `share` of the corpus, one of so many `terms`. It is a
/// Dirichlet prior: partly even, so that no term is impossible, and partly like the corpus, so that common words
/// don't count against small topics.
pub(super) fn smoothing(share: f32, terms: usize) -> f32 {
    0.03 + 0.06 * share * terms as f32
}

/// Makes a unit vector into the unit vector that points to it from `origin`.
#[inline]
pub(crate) fn recentre(position: &mut [f32], origin: &[f32]) {
    // A text with nothing known has no position, from any origin.
    if position.iter().any(|&value| value != 0.0) {
        add_scaled(position, -1.0, origin);
        normalize(position);
    }
}

impl Points {
    /// Centres `positions` on their mean, since what all documents share would otherwise dominate every cosine.
    pub fn new(terms: SparseMatrix, mut positions: Dense, blend: Blend) -> Self {
        let mut origin = positions.mean();
        // Positions that all coincide would be left with no direction.
        if dot(&origin, &origin) > 0.999 {
            origin.fill(0.0);
        }
        positions.for_each_row(&|_, position| recentre(position, &origin));
        Self::centred(terms, positions, origin, blend)
    }

    fn centred(terms: SparseMatrix, positions: Dense, origin: Vec<f32>, blend: Blend) -> Self {
        let mass: Vec<f32> = terms.rows().map(|row| row.values.iter().sum()).collect();
        let mut term_sums = vec![0.0; terms.width()];
        terms.entries().iter().for_each(|(term, value)| term_sums[term] += value);
        let total = term_sums.iter().sum::<f32>().max(1e-6);
        let smoothing: Vec<_> = term_sums.iter().map(|sum| smoothing(sum / total, terms.width())).collect();
        Self { total_smoothing: smoothing.iter().sum(), terms, mass, positions, origin, blend, term_sums, smoothing }
    }

    pub fn len(&self) -> usize {
        self.mass.len()
    }

    /// Starts fetching a document into the cache.
    #[inline]
    pub(super) fn prefetch(&self, row: usize) {
        prefetch(self.terms.row(row).columns);
        prefetch(self.terms.row(row).values);
        prefetch(self.positions.row(row));
    }

    /// Some of the documents, seen from the same origin.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self::centred(self.terms.select(rows), self.positions.select(rows), self.origin.clone(), self.blend)
    }

    /// Some of the documents, centred on their own mean.
    pub fn zoom(&self, rows: &[usize]) -> Self {
        Self::new(self.terms.select(rows), self.positions.select(rows), self.blend)
    }

    /// The same without the terms that no document has, which only cost time.
    pub fn compact(self) -> Self {
        Self::centred(self.terms.without_empty_columns(), self.positions, self.origin, self.blend)
    }
}
