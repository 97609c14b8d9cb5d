//! From a text's term weights to its position: the unit vector by which topics are found and texts are sorted.

use std::sync::Arc;

use super::encoder::Encoder;
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{dot, normalize, padded, recentre};
use crate::linalg::{Row, SparseMatrix};
use crate::lsa::LatentSpace;
use crate::vectorize::Vocabulary;

/// The sentence vector's share of a position's squared length. The rest is LSA's, which knows the corpus's jargon.
/// Chosen for macro-F1 with all-MiniLM-L6-v2.
const SENTENCE_SHARE: f32 = 0.8;

/// How sentence vectors join a position.
#[derive(Clone)]
pub(crate) struct Sentences {
    pub encoder: Arc<dyn Encoder>,
    /// Their share of a position's squared length.
    pub share: f32,
    /// The mean of the LSA part and then of the sentence part. Each is centred alone.
    pub origins: Vec<f32>,
}

#[derive(Clone)]
pub(crate) struct Featurizer {
    pub vocabulary: Vocabulary,
    pub space: LatentSpace,
    /// The weight of each axis in a position.
    pub axis_weights: Vec<f32>,
    pub sentences: Option<Sentences>,
}

impl Featurizer {
    /// Each axis is weighted by its singular value to the `power`.
    pub fn new(vocabulary: Vocabulary, space: LatentSpace, power: f32) -> Self {
        let axis_weights = space.singular_values().iter().map(|value| value.powf(power)).collect();
        Self { vocabulary, space, axis_weights, sentences: None }
    }

    /// Also uses sentence vectors, centred on those of the training documents: `vectors`, for the rows of `matrix`.
    pub fn with_sentences(self, encoder: Arc<dyn Encoder>, matrix: &SparseMatrix, vectors: &Dense) -> Self {
        let origins = [self.positions(matrix, None).mean(), vectors.mean()].concat();
        Self { sentences: Some(Sentences { encoder, share: SENTENCE_SHARE, origins }), ..self }
    }

    pub fn encoder(&self) -> Option<&dyn Encoder> {
        self.sentences.as_ref().map(|sentences| &*sentences.encoder)
    }

    /// The padded width of a position.
    pub fn width(&self) -> usize {
        self.space.axes.width + self.encoder().map_or(0, |encoder| padded(encoder.dims()))
    }

    /// Writes the position of a text with these term weights and this sentence vector into `out`.
    /// Returns the share of the weights' length that lies in the latent space, |xV| / |x|.
    #[inline]
    pub fn position(&self, row: Row, vector: Option<&[f32]>, out: &mut [f32]) -> f32 {
        let (latent, sentence) = out.split_at_mut(self.space.axes.width);
        if row.columns.is_empty() {
            latent.fill(0.0);
        } else {
            self.space.project(row, latent);
        }
        let in_space = (dot(latent, latent) / dot(row.values, row.values).max(f32::MIN_POSITIVE)).sqrt();
        latent.iter_mut().zip(&self.axis_weights).for_each(|(value, weight)| *value *= weight);
        normalize(latent);
        if let Some(Sentences { share, origins, .. }) = &self.sentences {
            match vector {
                Some(vector) => sentence.copy_from_slice(vector),
                None => sentence.fill(0.0),
            }
            let origins = origins.split_at(latent.len());
            for (part, origin, share) in [(latent, origins.0, 1.0 - share), (sentence, origins.1, *share)] {
                recentre(part, origin);
                part.iter_mut().for_each(|value| *value *= share.sqrt());
            }
            normalize(out);
        }
        in_space
    }

    /// The position of each row of `matrix`.
    pub fn positions(&self, matrix: &SparseMatrix, vectors: Option<&Dense>) -> Dense {
        let mut positions = Dense::zeros(matrix.len(), self.width());
        positions.for_each_row(&|row, out| _ = self.position(matrix.row(row), vectors.map(|all| all.row(row)), out));
        positions
    }

    /// Whether its parts have the same shapes.
    pub fn is_consistent(&self) -> bool {
        self.vocabulary.is_consistent()
            && self.space.is_consistent(self.vocabulary.len())
            && self.sentences.as_ref().is_none_or(|sentences| sentences.origins.len() == self.width())
    }
}
