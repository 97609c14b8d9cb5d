//! Noticing that a model's file has been replaced.

use std::path::{Path, PathBuf};

use super::LoadedModel;
use super::file::{Stamp, stamp};
use crate::model::file::ModelLock;
use crate::{Error, Model, Progress, Result};

/// A model's file, for a program that runs long enough to see it replaced.
#[derive(Clone, Debug)]
pub struct ModelFile {
    path: PathBuf,
    embedder: Option<String>,
    /// Its state when it was last read.
    seen: Stamp,
}

impl ModelFile {
    /// Reads nothing yet. `embedder` is where the model's embedder is, if it has moved.
    pub fn new(path: impl Into<PathBuf>, embedder: Option<String>) -> Self {
        Self { path: path.into(), embedder, seen: None }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads the model, with its embedder, so that it is known to work.
    pub fn load(&mut self, progress: &dyn Progress) -> Result<LoadedModel> {
        self.seen = stamp(&self.path);
        let loaded = LoadedModel::load(&self.path)?;
        if loaded.model().needs_vectors() {
            let path = self.path.display();
            return Err(Error::Vectors(format!("{path} needs a vector with each text; fit a model on text alone")));
        }
        loaded.model().load_embedder(self.embedder.as_deref(), progress)?;
        Ok(loaded)
    }

    /// Like [`Model::edit`], with the model's embedder found. The file is left alone if `change` gives false.
    pub fn edit<E: From<Error>>(&self, change: impl FnOnce(&mut Model) -> Result<bool, E>) -> Result<(), E> {
        let lock = ModelLock::acquire(&self.path)?;
        let mut model = Model::load(&self.path)?;
        if self.embedder.is_some() {
            model.load_embedder(self.embedder.as_deref(), &())?;
        }
        if change(&mut model)? {
            lock.save(&model)?;
        }
        Ok(())
    }

    /// Whether the file has changed since it was last read, with success or without.
    pub fn has_changed(&self) -> bool {
        stamp(&self.path) != self.seen
    }
}
