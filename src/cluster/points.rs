//! The documents as clustering sees them.

use crate::linalg::SparseMatrix;
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{dot, prefetch, recentre};

/// The Dirichlet prior on a cluster's terms is partly even, so that no term is impossible, and partly like the corpus,
/// so that common words don't count against small clusters. These are the two parts' mean weights for a term, chosen
/// for macro-F1.
const EVEN_SMOOTHING: f32 = 0.03;
const CORPUS_SMOOTHING: f32 = 0.15;
/// Positions whose mean has this squared length all coincide, and centring would leave them no direction.
const COINCIDENT: f32 = 0.999;

/// What the cosine to a cluster's centre, the likelihood of the terms and the cluster's size each count in a score.
///
/// Both views are needed: terms alone fail on titles, and positions alone on long texts. Each set of weights is the
/// middle of a broad optimum of macro-F1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScoreWeights {
    pub position: f32,
    pub terms: f32,
    pub prior: f32,
}

impl ScoreWeights {
    /// In a free search, a full prior lets large clusters swallow their neighbours.
    const FREE: Self = Self { position: 10.5, terms: 3.0, prior: 0.1 };
    /// With categories there are more dimensions, in which cosines are smaller.
    const STEERED: Self = Self { position: 22.0, terms: 2.5, prior: 1.0 };

    pub fn new(has_sentences: bool, is_steered: bool) -> Self {
        let weights = if is_steered { Self::STEERED } else { Self::FREE };
        // Sentence vectors know more than the terms do.
        if has_sentences {
            Self { position: 30.0, terms: 1.0, prior: if is_steered { 1.0 } else { 0.3 } }
        } else {
            weights
        }
    }

    /// The nearest centre wins.
    pub fn by_position_alone(self) -> Self {
        Self { terms: 0.0, prior: 0.0, ..self }
    }

    /// With everything that the documents teach counting `factor` times as much.
    pub fn times(self, factor: f32) -> Self {
        Self { position: factor * self.position, terms: factor * self.terms, prior: factor * self.prior }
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
    /// The sample weight of each document.
    pub weights: Vec<f32>,
    pub score_weights: ScoreWeights,
    /// Whether positions include sentence vectors, and so know more than the corpus teaches.
    pub has_sentences: bool,
    /// The weight that each term has in a cluster before any document joins it.
    pub(super) smoothing: Vec<f32>,
    pub(super) total_smoothing: f32,
}

/// The weight of each term in an empty cluster, given the terms' `sums` over the corpus.
pub(crate) fn smoothing(sums: &[f32]) -> Vec<f32> {
    let total = sums.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    sums.iter().map(|sum| EVEN_SMOOTHING + CORPUS_SMOOTHING * (sum / total) * sums.len() as f32).collect()
}

impl Points {
    /// Centres `positions` on their mean, since what all documents share would otherwise dominate every cosine.
    pub fn new(
        terms: SparseMatrix,
        positions: Dense,
        weights: Vec<f32>,
        score_weights: ScoreWeights,
        has_sentences: bool,
    ) -> Self {
        let total: f32 = weights.iter().sum();
        let mut origin = positions.weighted_sum(|row| weights[row] / total);
        if dot(&origin, &origin) > COINCIDENT {
            origin.fill(0.0);
        }
        Self::assemble(terms, positions, weights, score_weights, has_sentences).seen_from(origin)
    }

    /// Like [`new`](Self::new), with the positions as they are.
    pub fn assemble(
        terms: SparseMatrix,
        positions: Dense,
        weights: Vec<f32>,
        score_weights: ScoreWeights,
        has_sentences: bool,
    ) -> Self {
        let mass: Vec<f32> = terms.rows().map(|row| row.values.iter().sum()).collect();
        let mut sums = vec![0.0; terms.width()];
        for (row, weight) in terms.rows().zip(&weights) {
            row.iter().for_each(|(term, value)| sums[term] += weight * value);
        }
        let smoothing = smoothing(&sums);
        let (origin, total_smoothing) = (vec![0.0; positions.width], smoothing.iter().sum());
        Self { terms, mass, positions, origin, weights, score_weights, has_sentences, smoothing, total_smoothing }
    }

    /// With the positions centred on `origin`.
    pub fn seen_from(mut self, origin: Vec<f32>) -> Self {
        self.positions.for_each_row(&|_, position| recentre(position, &origin));
        Self { origin, ..self }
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

    fn parts(&self, rows: &[usize]) -> (SparseMatrix, Dense, Vec<f32>) {
        (self.terms.select(rows), self.positions.select(rows), rows.iter().map(|&row| self.weights[row]).collect())
    }

    /// Some of the documents, seen from the same origin.
    pub fn select(&self, rows: &[usize]) -> Self {
        let (terms, positions, weights) = self.parts(rows);
        Self {
            origin: self.origin.clone(),
            ..Self::assemble(terms, positions, weights, self.score_weights, self.has_sentences)
        }
    }

    /// Some of the documents, centred on their own mean.
    pub fn select_centred(&self, rows: &[usize]) -> Self {
        let (terms, positions, weights) = self.parts(rows);
        Self::new(terms, positions, weights, self.score_weights, self.has_sentences)
    }

    /// The same without the terms that no document has, which only cost time.
    pub fn compact(&self) -> Self {
        let (terms, positions, weights) =
            (self.terms.without_empty_columns(), self.positions.clone(), self.weights.clone());
        Self {
            origin: self.origin.clone(),
            ..Self::assemble(terms, positions, weights, self.score_weights, self.has_sentences)
        }
    }
}
