//! What can go wrong with an embedder.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

/// Why an embedder could not be loaded or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // Each message explains its fields.
pub enum EmbedderError {
    /// No folder has this name, and no model of the hub could.
    #[error("the embedder {name:?} is neither a folder nor a model name such as \"all-MiniLM-L6-v2\"")]
    NoFolder { name: String },
    /// The hub does not offer the model.
    #[error(
        "the embedder {name:?} is neither a folder nor a public model at {endpoint}; check the spelling, or \
         set HF_TOKEN to a token that may read it"
    )]
    NotOnHub { name: String, endpoint: String },
    /// The hub does not offer this revision of the model.
    #[error("the embedder {name:?} has no revision {revision:?} at {endpoint}; give a folder with a copy of it")]
    NoRevision { name: String, revision: String, endpoint: String },
    /// The folder or repository lacks a file.
    #[error("the embedder {name:?} has no {file}; use a sentence-transformers model with safetensors weights")]
    MissingFile { name: String, file: String },
    /// A download is needed and forbidden.
    #[error("the embedder {name:?} is not in the cache at {cache:?}; unset HF_HUB_OFFLINE to download it")]
    Offline { name: String, cache: PathBuf },
    /// There is no home folder to hold the cache.
    #[error("there is no home folder for downloaded embedders; set HF_HOME to a folder")]
    NoCache,
    /// A download failed.
    #[error("could not download {url}: {reason}; check the connection and try again, or give the model's folder")]
    Download { url: String, reason: String },
    /// The model needs a computation that is not implemented.
    #[error("the embedder {name:?} uses {what}, which is not supported; use a BERT model such as all-MiniLM-L6-v2")]
    Unsupported { name: String, what: String },
    /// A file is damaged, or disagrees with the others.
    #[error("{path:?} is not usable: {reason}; delete the model's folder and get it again")]
    Invalid { path: PathBuf, reason: String },
    /// A file could not be read or written.
    #[error("could not use {path:?}: {reason}")]
    Io { path: PathBuf, reason: io::Error },
    /// The model loaded but gave no vector.
    #[error("the embedder {name:?} failed: {reason}; its files may be damaged, so get the model again")]
    Inference { name: String, reason: String },
}

impl EmbedderError {
    pub(super) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |reason| Self::Io { path: path.to_owned(), reason }
    }

    pub(super) fn invalid<E: Display>(path: &Path) -> impl Fn(E) -> Self {
        move |reason| Self::Invalid { path: path.to_owned(), reason: reason.to_string() }
    }
}
