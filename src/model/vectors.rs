//! Texts and terms as vectors.

use ndarray::Array2;

use super::workspace::Workspace;
use super::{Answer, ClassifyOptions, Model, Progress};
use crate::{AsText, Error, Result};

impl Model {
    /// The vocabulary as people write it, in the order of the rows of the latent space's term vectors.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.locator.vocabulary.len()).map(|column| self.locator.vocabulary.word(column))
    }

    /// The terms of `text`, as places in [`terms`](Self::terms), with their weights.
    pub fn term_weights(&self, text: &str) -> Vec<(usize, f32)> {
        let mut lease = self.lease();
        let reader = &mut lease.workspace().reader;
        reader.read(&self.locator.vocabulary, text);
        reader.row().iter().collect()
    }

    /// The number of columns that [`vectors`](Self::vectors) gives.
    pub fn dims(&self) -> usize {
        self.space().dims() + self.locator.sentences.as_ref().map_or(0, |sentences| sentences.dims)
    }

    /// The latent vector of each text: its term weights times V, which for the training matrix is U · S.
    /// With sentence vectors it is the unit vector that joins both. A text with nothing known gives zeros.
    pub fn vectors(&self, texts: &[impl AsText]) -> Result<Array2<f32>> {
        Ok(self.stack(self.map_texts(texts, |workspace| self.vector(workspace))?))
    }

    /// [`classify_batch`](Self::classify_batch) and [`vectors`](Self::vectors) in one pass over the texts.
    pub fn classify_with_vectors(
        &self,
        texts: &[impl AsText],
        options: &ClassifyOptions,
    ) -> Result<(Vec<Answer<'_>>, Array2<f32>)> {
        options.check()?;
        let both = self.map_texts(texts, |workspace| (self.vector(workspace), self.answer(workspace, options)))?;
        let (vectors, answers) = both.into_iter().unzip();
        Ok((answers, self.stack(vectors)))
    }

    fn vector(&self, workspace: &Workspace) -> Vec<f32> {
        let (row, space) = (workspace.reader.row(), self.space());
        let mut vector = workspace.position.clone();
        if self.locator.sentences.is_none() && !row.columns.is_empty() {
            space.project(row, &mut vector);
        }
        vector.drain(space.dims()..space.axes.width);
        vector
    }

    fn stack(&self, rows: Vec<Vec<f32>>) -> Array2<f32> {
        Array2::from_shape_fn((rows.len(), self.dims()), |(row, column)| rows[row][column])
    }

    /// The name of the embedder that the model was fitted with.
    pub fn embedder(&self) -> Option<&str> {
        self.locator.sentences.as_ref()?.name()
    }

    /// Whether the model was fitted on the caller's own sentence vectors, and so needs one with each text.
    pub fn needs_vectors(&self) -> bool {
        self.locator.sentences.is_some() && self.embedder().is_none()
    }

    /// Loads the model's embedder now rather than at the first text, from `place` if it has moved.
    pub fn load_embedder(&self, place: Option<&str>, progress: &dyn Progress) -> Result<()> {
        match (&self.locator.sentences, place) {
            (Some(sentences), _) if sentences.name().is_some() => sentences.embedder(place, progress).map(drop),
            (_, Some(place)) => {
                Err(Error::Vectors(format!("the model uses no embedder; leave out {place}, or fit again with it")))
            }
            (_, None) => Ok(()),
        }
    }
}
