//! The flags of every command that uses a model.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use super::Context;
use crate::{Error, Model};

pub(super) const DEFAULT_MODEL: &str = "model.latenta";

#[derive(Clone, Debug, clap::Args)]
pub(super) struct ModelArgs {
    /// The model that `fit` wrote
    #[arg(short, long, value_name = "MODEL", default_value = DEFAULT_MODEL)]
    pub model: PathBuf,

    /// Where the model's embedder is now, if it has moved
    #[arg(long, value_name = "FOLDER")]
    pub embedder: Option<String>,
}

impl ModelArgs {
    /// The model, ready to read text.
    pub fn load(&self, context: &Context) -> Result<Model> {
        let model = load_without_embedder(&self.model)?;
        ensure!(
            !model.needs_vectors(),
            "{} was fitted on supplied vectors, which files don't carry; use it from Python or Rust",
            self.model.display()
        );
        if model.embedder().is_some() || self.embedder.is_some() {
            model.load_embedder(self.embedder.as_deref(), &context.console.bar("loading the embedder"))?;
        }
        Ok(model)
    }
}

/// The model, for work that reads no text.
pub(super) fn load_without_embedder(path: &Path) -> Result<Model> {
    Model::load(path).map_err(explain_missing)
}

/// An error from loading a model, with the remedy if there is none.
pub(super) fn explain_missing(error: Error) -> anyhow::Error {
    match error {
        Error::Io { path, cause, .. } if cause.kind() == ErrorKind::NotFound => {
            anyhow!("there is no model at {}; make one with `latenta fit`, or name one with -m", path.display())
        }
        other => other.into(),
    }
}
