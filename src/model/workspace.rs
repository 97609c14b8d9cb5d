//! Reads and locates texts on all threads, in buffers that are reused.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::Model;
use crate::linalg::dense::Dense;
use crate::lsa::Reader;
use crate::topics::Scores;
use crate::{AsText, Result};

/// One thread's buffers, which hold all that is known about the text last read.
pub(super) struct Workspace {
    pub reader: Reader,
    /// The position; from the classifier's origin once scored.
    pub position: Vec<f32>,
    /// The share of the text's weights that lies in the latent space.
    pub in_space: f32,
    pub scores: Scores,
    pub sub_scores: Scores,
    /// The probability of each topic.
    pub probabilities: Vec<f32>,
}

/// Workspaces that are not in use. Reusing them keeps the cost of a single text low.
#[derive(Default)]
pub(super) struct Pool(Mutex<Vec<Workspace>>);

impl Clone for Pool {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Model {
    /// Reads and locates each text, and collects what `visit` makes of it.
    pub(super) fn map_texts<T: Send>(
        &self,
        texts: &[impl AsText],
        visit: impl Fn(&mut Workspace) -> T + Sync,
    ) -> Result<Vec<T>> {
        let vectors = self.locator.sentence_vectors(texts, &())?;
        Ok(self.map_located(&Vec::from_iter(texts.iter().map(AsText::text)), vectors.as_ref(), &visit))
    }

    /// `dyn` has the thread pool compiled once for each kind of result.
    fn map_located<T: Send>(
        &self,
        texts: &[&str],
        vectors: Option<&Dense>,
        visit: &(dyn Fn(&mut Workspace) -> T + Sync),
    ) -> Vec<T> {
        let one = |lease: &mut Lease, index: usize| {
            let (workspace, vector) = (lease.workspace(), vectors.map(|vectors| vectors.row(index)));
            workspace.reader.read(&self.locator.vocabulary, texts[index]);
            workspace.in_space = self.locator.locate(workspace.reader.row(), vector, &mut workspace.position);
            visit(workspace)
        };
        // Waking other threads costs as much as a few short texts.
        if texts.len() == 1 || (texts.len() < 32 && texts.iter().map(|text| text.len()).sum::<usize>() < 8192) {
            let mut lease = self.lease();
            return (0..texts.len()).map(|index| one(&mut lease, index)).collect();
        }
        (0..texts.len()).into_par_iter().with_max_len(128).map_init(|| self.lease(), one).collect()
    }

    pub(super) fn lease(&self) -> Lease<'_> {
        Lease { model: self, workspace: None }
    }
}

/// A workspace that goes back to the model's pool.
pub(super) struct Lease<'m> {
    model: &'m Model,
    workspace: Option<Workspace>,
}

impl Lease<'_> {
    pub fn workspace(&mut self) -> &mut Workspace {
        let model = self.model;
        self.workspace.get_or_insert_with(|| {
            let idle = model.workspaces.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
            idle.unwrap_or_else(|| Workspace {
                reader: Reader::new(&model.locator.vocabulary),
                position: vec![0.0; model.locator.width()],
                in_space: 0.0,
                scores: Scores::default(),
                sub_scores: Scores::default(),
                probabilities: Vec::new(),
            })
        })
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.model.workspaces.0.lock().unwrap_or_else(PoisonError::into_inner).extend(self.workspace.take());
    }
}
