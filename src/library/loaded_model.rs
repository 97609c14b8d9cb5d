//! A model as the library uses it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::assignment::StoredAnswer;
use super::vectors::quantise;
use crate::{AsText, ClassifyOptions, Model, Result, Topic};

/// A model with the hashes by which a library knows it, which are too slow to compute for each call.
#[derive(Debug)]
pub struct LoadedModel {
    model: Model,
    pub(super) path: Option<PathBuf>,
    fingerprint: u64,
    sorting: OnceLock<u64>,
}

impl LoadedModel {
    /// From a model in memory.
    pub fn new(model: Model) -> Self {
        Self { fingerprint: model.fingerprint(), model, path: None, sorting: OnceLock::new() }
    }

    /// From a model's file, whose path the library then remembers.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        // The name is kept as it is, since it may be a link that is later pointed at a newer model.
        let resolve = |path: PathBuf| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        Ok(Self { path: std::path::absolute(&path).ok().and_then(resolve), ..Self::new(Model::load(&path)?) })
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The model's [fingerprint](Model::fingerprint).
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The fingerprint with every topic named by its id, so that renaming one reclassifies nothing.
    pub(super) fn sorting(&self) -> u64 {
        *self.sorting.get_or_init(|| {
            let mut model = self.model.clone();
            for (topic, _) in with_parents(&self.model) {
                // Should the name be taken, the hash differs, which costs only time.
                let _ = model.rename(topic.id, &format!("\0{}", topic.id));
            }
            model.fingerprint()
        })
    }

    pub(super) fn classify(&self, texts: &[impl AsText]) -> Result<Vec<StoredAnswer>> {
        let (answers, vectors) = self.model.classify_with_vectors(texts, &ClassifyOptions::default())?;
        Ok(answers
            .iter()
            .zip(vectors.rows())
            .map(|(answer, vector)| StoredAnswer::new(answer, quantise(&vector.to_vec())))
            .collect())
    }
}

/// Each topic and subtopic, with the id of the topic that it belongs to.
pub(super) fn with_parents(model: &Model) -> impl Iterator<Item = (&Topic, Option<u32>)> {
    model.topics().iter().flat_map(|topic| {
        std::iter::once((topic, None)).chain(topic.subtopics.iter().map(|subtopic| (subtopic, Some(topic.id))))
    })
}
