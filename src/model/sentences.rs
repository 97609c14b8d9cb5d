//! Sentence vectors: a second source of a text's position, from an embedder or from the caller.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::{Progress, Stage};
#[cfg(feature = "embedder")]
use crate::embedder::Embedder;
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{normalize, padded};
use crate::text::{KeyMap, key_of};
use crate::{AsText, Error, Result};

/// Where a model's sentence vectors come from.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Sentences {
    /// The embedder's name and the hash of its weights; none if the caller supplies the vectors.
    embedder: Option<(String, String)>,
    pub dims: usize,
    /// Loaded when first needed, so that listing or renaming topics works without it.
    #[serde(skip)]
    loaded: OnceLock<Arc<Embedder>>,
    /// The vectors of the texts just fitted on, which are classified next and are slow to compute.
    #[serde(skip)]
    remembered: Arc<(KeyMap<usize>, Dense)>,
}

impl Sentences {
    /// The source for a new model, if it has one: the `embedder`, or else the vectors that `texts` carry.
    pub fn choose(embedder: Option<&str>, texts: &[impl AsText], progress: &dyn Progress) -> Result<Option<Self>> {
        let new = |embedder, dims, loaded| Some(Self { embedder, dims, loaded, remembered: Arc::default() });
        Ok(match (embedder, texts.iter().find_map(AsText::vector)) {
            (Some(_), Some(_)) => {
                return Err(Error::Vectors("both an embedder and vectors were given; use one".into()));
            }
            (Some(name), None) => {
                let loaded = load(name, progress)?;
                new(Some((loaded.name().to_owned(), loaded.hash())), loaded.dims(), OnceLock::from(loaded))
            }
            (None, Some(vector)) => new(None, vector.len(), OnceLock::new()),
            (None, None) => None,
        })
    }

    pub fn name(&self) -> Option<&str> {
        self.embedder.as_ref().map(|(name, _)| name.as_str())
    }

    /// The embedder, from `place` if given, once it is known to be the one that the model was fitted with.
    pub fn embedder(&self, place: Option<&str>, progress: &dyn Progress) -> Result<&Embedder> {
        let Some((name, hash)) = &self.embedder else {
            return Err(Error::Vectors(
                "the model was fitted on supplied vectors; give a vector with each text".into(),
            ));
        };
        if let (Some(loaded), None) = (self.loaded.get(), place) {
            return Ok(loaded);
        }
        let loaded = load(place.unwrap_or(name), progress)?;
        if loaded.hash() != *hash {
            return Err(Error::Vectors(format!(
                "the embedder {} is not the one that the model was fitted with ({name}, hash {hash}); restore that one, or \
                 fit again",
                loaded.name()
            )));
        }
        Ok(self.loaded.get_or_init(|| loaded))
    }

    /// A padded unit vector for each text; zeros for one without a letter.
    pub fn vectors(&self, texts: &[impl AsText], progress: &dyn Progress) -> Result<Dense> {
        let mut vectors = Dense::zeros(texts.len(), padded(self.dims));
        let mut missing = Vec::new();
        for (index, text) in texts.iter().enumerate() {
            let out = vectors.row_mut(index);
            match (text.vector(), self.remembered.0.get(&key_of(text.text().as_bytes()))) {
                (Some(vector), _) if vector.len() != self.dims || !vector.iter().all(|value| value.abs() < 1e15) => {
                    let dims = self.dims;
                    return Err(Error::Vectors(format!("the vector of text {index} must be {dims} finite numbers")));
                }
                (Some(vector), _) => {
                    out[..self.dims].copy_from_slice(vector);
                    normalize(out);
                }
                (None, Some(&row)) => out.copy_from_slice(self.remembered.1.row(row)),
                (None, None) if text.text().contains(char::is_alphabetic) => missing.push(index),
                (None, None) => {}
            }
        }
        const BATCH: usize = 512;
        for (batch, indices) in missing.chunks(BATCH).enumerate() {
            progress.reach(Stage::Embed, batch * BATCH, missing.len())?;
            let embedded = self
                .embedder(None, progress)?
                .embed(&Vec::from_iter(indices.iter().map(|&index| texts[index].text())))?;
            for (&index, vector) in indices.iter().zip(embedded.rows()) {
                vectors.row_mut(index).iter_mut().zip(vector).for_each(|(out, &value)| *out = value);
            }
        }
        Ok(vectors)
    }

    pub fn remember(&mut self, texts: &[impl AsText], vectors: Dense) {
        if self.embedder.is_some() {
            let rows = texts.iter().enumerate().map(|(row, text)| (key_of(text.text().as_bytes()), row));
            self.remembered = Arc::new((rows.collect(), vectors));
        }
    }
}

fn load(name: &str, progress: &dyn Progress) -> Result<Arc<Embedder>> {
    Ok(Arc::new(Embedder::load(name, &|done, total| progress.report(Stage::Download, done, total))?))
}

/// Stands in where the feature is off. It has no values, since loading one always fails.
#[cfg(not(feature = "embedder"))]
pub(super) enum Embedder {}

#[cfg(not(feature = "embedder"))]
impl Embedder {
    fn load(name: &str, _: &dyn Fn(u64, u64)) -> Result<Self> {
        Err(Error::Vectors(format!("this build can't run the embedder {name}; build it with the `embedder` feature")))
    }

    fn name(&self) -> &str {
        match *self {}
    }

    fn hash(&self) -> String {
        match *self {}
    }

    fn dims(&self) -> usize {
        match *self {}
    }

    fn embed(&self, _: &[&str]) -> Result<ndarray::Array2<f32>> {
        match *self {}
    }
}
