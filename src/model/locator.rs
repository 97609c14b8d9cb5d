//! From a text to its position: the unit vector by which topics are found and texts are sorted.

use serde::{Deserialize, Serialize};

use super::Progress;
use super::sentences::Sentences;
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{dot, normalize, padded};
use crate::linalg::{Row, SparseMatrix};
use crate::lsa::{LatentSpace, Vocabulary};
use crate::topics::recentre;
use crate::{AsText, Result};

/// The sentence vector's share of a position's squared length. The rest is LSA's, which knows the corpus's jargon.
const SENTENCE_SHARE: f32 = 0.8;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Locator {
    pub vocabulary: Vocabulary,
    pub space: LatentSpace,
    /// The weight of each axis in a position.
    pub emphasis: Vec<f32>,
    pub sentences: Option<Sentences>,
    /// With sentence vectors, the mean of the LSA part and then of the sentence part. Each is centred alone.
    origins: Vec<f32>,
}

impl Locator {
    /// Each axis is weighted by its singular value to the `power`.
    pub fn new(vocabulary: Vocabulary, space: LatentSpace, sentences: Option<Sentences>, power: f32) -> Self {
        let emphasis = space.singular_values().iter().map(|value| value.powf(power)).collect();
        Self { vocabulary, space, emphasis, sentences, origins: Vec::new() }
    }

    /// The padded width of a position.
    pub fn width(&self) -> usize {
        self.space.axes.width + self.sentences.as_ref().map_or(0, |sentences| padded(sentences.dims))
    }

    /// The sentence vector of each text, if the model uses any.
    pub fn sentence_vectors(&self, texts: &[impl AsText], progress: &dyn Progress) -> Result<Option<Dense>> {
        self.sentences.as_ref().map(|sentences| sentences.vectors(texts, progress)).transpose()
    }

    /// Writes the position of a text with these term weights and this sentence vector into `out`.
    /// Returns the share of the weights' length that lies in the latent space.
    #[inline]
    pub fn locate(&self, row: Row, vector: Option<&[f32]>, out: &mut [f32]) -> f32 {
        let (latent, sentence) = out.split_at_mut(self.space.axes.width);
        if row.columns.is_empty() {
            latent.fill(0.0);
        } else {
            self.space.project(row, latent);
        }
        let in_space = (dot(latent, latent) / dot(row.values, row.values).max(1e-12)).sqrt();
        latent.iter_mut().zip(&self.emphasis).for_each(|(value, weight)| *value *= weight);
        normalize(latent);
        let Some(vector) = vector else { return in_space };
        sentence.copy_from_slice(vector);
        if let Some(origins) = self.origins.split_at_checked(latent.len()) {
            for (part, origin, share) in
                [(latent, origins.0, 1.0 - SENTENCE_SHARE), (sentence, origins.1, SENTENCE_SHARE)]
            {
                recentre(part, origin);
                part.iter_mut().for_each(|value| *value *= share.sqrt());
            }
            normalize(out);
        }
        in_space
    }

    /// The position of each row of `matrix`.
    pub fn locate_all(&self, matrix: &SparseMatrix, vectors: Option<&Dense>) -> Dense {
        let mut positions = Dense::zeros(matrix.len(), self.width());
        positions.for_each_row(&|row, out| _ = self.locate(matrix.row(row), vectors.map(|all| all.row(row)), out));
        positions
    }

    /// Learns the origins of the two parts from the training documents.
    pub fn centre_on(&mut self, matrix: &SparseMatrix, vectors: &Dense) {
        self.origins = self.locate_all(matrix, Some(vectors)).mean();
    }

    /// A sentence vector that would lie at a cluster's `centre`, if the model uses any.
    pub fn sentence_at(&self, centre: impl Iterator<Item = f32>) -> Option<Vec<f32>> {
        let parts = centre.zip(&self.origins).skip(self.space.axes.width).take(self.sentences.as_ref()?.dims);
        // The mean of a cluster's unit vectors lies about half a unit from the origin.
        Some(parts.map(|(direction, origin)| origin + 0.5 * direction).collect())
    }

    pub fn is_consistent(&self) -> bool {
        self.space.is_consistent(self.vocabulary.len())
            && self.origins.len() == if self.sentences.is_some() { self.width() } else { 0 }
    }
}
