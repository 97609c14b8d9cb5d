//! Texts and terms as vectors.

use ndarray::Array2;

use super::Model;
use super::answer::{Answer, ClassifyOptions};
use super::predict::Scratch;
use crate::{AsText, Error, Progress, Result};

impl Model {
    /// The vocabulary as people write it, in the order of the rows of the latent space's term vectors.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = &str> {
        let vocabulary = &self.predictor.featurizer.vocabulary;
        (0..vocabulary.len()).map(|column| vocabulary.word(column))
    }

    /// The terms of `text`, as places in [`terms`](Self::terms), with their weights.
    pub fn term_weights(&self, text: &str) -> Vec<(usize, f32)> {
        self.predictor
            .map_encoded(&[text], None, &|_, scratch| scratch.vectorizer.row().iter().collect())
            .swap_remove(0)
    }

    /// The number of columns that [`vectors`](Self::vectors) gives.
    pub fn dims(&self) -> usize {
        self.predictor
            .featurizer
            .encoder()
            .map_or(self.space().dims(), |encoder| self.space().first_dims + encoder.dims())
    }

    /// The latent vector of each text: its term weights times V, which for the training matrix is U · S.
    /// With sentence vectors it is the unit vector that joins both. A text with nothing known gives zeros.
    pub fn vectors(&self, texts: &[impl AsText]) -> Result<Array2<f32>> {
        Ok(self.stack(self.predictor.map(texts, |scratch| self.vector(scratch))?))
    }

    /// [`classify_batch`](Self::classify_batch) and [`vectors`](Self::vectors) in one pass over the texts.
    pub fn classify_with_vectors(
        &self,
        texts: &[impl AsText],
        options: &ClassifyOptions,
    ) -> Result<(Vec<Answer<'_>>, Array2<f32>)> {
        options.check()?;
        let both = self.predictor.map(texts, |scratch| (self.vector(scratch), self.answer(scratch, options)))?;
        let (vectors, answers) = both.into_iter().unzip();
        Ok((answers, self.stack(vectors)))
    }

    fn vector(&self, scratch: &Scratch) -> Vec<f32> {
        let (row, space) = (scratch.vectorizer.row(), self.space());
        if self.predictor.featurizer.sentences.is_some() {
            [&scratch.position[..space.first_dims], &scratch.position[space.axes.width..]].concat()
        } else if row.columns.is_empty() {
            vec![0.0; space.dims()]
        } else {
            space.vector(row)
        }
    }

    fn stack(&self, rows: Vec<Vec<f32>>) -> Array2<f32> {
        Array2::from_shape_fn((rows.len(), self.dims()), |(row, column)| rows[row][column])
    }

    /// The name of the embedder that the model needs.
    pub fn embedder(&self) -> Option<&str> {
        Some(&self.predictor.featurizer.encoder()?.embedder()?.name)
    }

    /// Whether the model was fitted on the caller's own sentence vectors, and so needs one with each text.
    pub fn needs_vectors(&self) -> bool {
        self.predictor.featurizer.sentences.is_some() && self.embedder().is_none()
    }

    /// Loads the model's embedder now rather than at the first text, from `place` if it has moved.
    pub fn load_embedder(&self, place: Option<&str>, progress: &dyn Progress) -> Result<()> {
        match (self.predictor.featurizer.encoder().filter(|encoder| encoder.embedder().is_some()), place) {
            (Some(encoder), _) => encoder.load(place, progress),
            (None, Some(place)) => {
                Err(Error::Vectors(format!("the model uses no embedder; leave out {place}, or fit again with it")))
            }
            (None, None) => Ok(()),
        }
    }
}
