//! A pretrained embedder as an [`Encoder`].

use std::sync::OnceLock;

use super::encoder::{EmbedderId, Encoder};
use crate::embedder::Embedder;
use crate::linalg::dense::Dense;
use crate::{Error, Progress, Result, Stage};

/// Texts embedded between two reports of progress: a few seconds' work.
const BATCH: usize = 512;

pub(super) struct Pretrained {
    id: EmbedderId,
    dims: usize,
    /// Loaded when first needed, so that listing or renaming topics works without it.
    loaded: OnceLock<Embedder>,
}

impl Pretrained {
    /// Loads an embedder for a new model.
    pub fn load(name: &str, progress: &dyn Progress) -> Result<Self> {
        let embedder = load(name, None, progress)?;
        let revision = embedder.revision().map(str::to_owned);
        let id = EmbedderId { name: embedder.name().to_owned(), revision, hash: embedder.hash() };
        Ok(Self { id, dims: embedder.dims(), loaded: OnceLock::from(embedder) })
    }

    /// The embedder of a saved model, not yet loaded.
    pub fn of_model(id: EmbedderId, dims: usize) -> Self {
        Self { id, dims, loaded: OnceLock::new() }
    }

    /// The embedder, from `place` if given, once it is known to be the one that the model was fitted with.
    fn get(&self, place: Option<&str>, progress: &dyn Progress) -> Result<&Embedder> {
        let EmbedderId { name, revision, hash } = &self.id;
        let loaded = match (place, self.loaded.get()) {
            (None, Some(loaded)) => return Ok(loaded),
            (None, None) => load(name, revision.as_deref(), progress)?,
            (Some(place), _) => load(place, None, progress)?,
        };
        if loaded.hash() != *hash || loaded.dims() != self.dims {
            return Err(Error::Vectors(format!(
                "the embedder {} is not the one that the model was fitted with ({name}, hash {hash}); restore that one, or \
                 fit again",
                loaded.name()
            )));
        }
        Ok(self.loaded.get_or_init(|| loaded))
    }
}

impl Encoder for Pretrained {
    fn dims(&self) -> usize {
        self.dims
    }

    fn embedder(&self) -> Option<&EmbedderId> {
        Some(&self.id)
    }

    fn embed(&self, texts: &[&str], rows: &[usize], out: &mut Dense, progress: &dyn Progress) -> Result<()> {
        for (batch, (some, rows)) in texts.chunks(BATCH).zip(rows.chunks(BATCH)).enumerate() {
            progress.reach(Stage::Embed, batch * BATCH, texts.len())?;
            for (&row, vector) in rows.iter().zip(self.get(None, progress)?.embed(some)?.rows()) {
                out.row_mut(row).iter_mut().zip(vector).for_each(|(out, &value)| *out = value);
            }
        }
        Ok(())
    }

    fn load(&self, place: Option<&str>, progress: &dyn Progress) -> Result<()> {
        self.get(place, progress).map(drop)
    }
}

fn load(name: &str, revision: Option<&str>, progress: &dyn Progress) -> Result<Embedder> {
    Ok(Embedder::load_revision(name, revision, &|done, total| progress.report(Stage::Download, done, total))?)
}
