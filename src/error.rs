//! Why the engine could not do what was asked.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;

/// A result with the engine's error.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message gives the cause and then the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("{name} is {value}; it must be {rule}")]
    InvalidParameter { name: &'static str, value: String, rule: String },

    #[error("there are no documents; give some text to learn from")]
    NoDocuments,

    #[error(
        "no terms are left in the {documents} document(s): every word is a stop word, a number, or outside the \
         document frequency bounds; add text, lower min-df or raise max-df"
    )]
    NoTerms { documents: usize },

    #[error(
        "{topics} topics were asked for, but only {documents} distinct document(s) have usable words; ask for fewer \
         topics or add text"
    )]
    TooFewDocuments { topics: usize, documents: usize },

    #[error("the categories can't be used: {0}")]
    InvalidCategories(String),

    #[error("no category has a usable seed word or example; give each some words, not just numbers or single letters")]
    NoCategoryMatches,

    #[error("labels were to be used, but no document has one; name the label column, or fit without labels")]
    NoLabels,

    #[error("there is no topic {id}; the model's topics are {known}")]
    UnknownTopic { id: u32, known: String },

    #[error("topic {id} is already called {name:?}; choose another name, or merge the two")]
    NameTaken { id: u32, name: String },

    #[error("topic {id} has no subtopics to split it into; give documents in which to find them")]
    NoSubtopics { id: u32 },

    #[error("topic {id} gets only {documents} of these documents, too few to split it; give at least 20 of its own")]
    TooFewToSplit { id: u32, documents: usize },

    #[error("the id {id:?} {problem}")]
    AmbiguousLabel { id: String, problem: &'static str },

    #[error("{0}")]
    Vectors(String),

    #[error("{} is not a Latenta model; give the file that `fit` wrote", path.display())]
    ForeignModel { path: PathBuf },

    #[error("{} is truncated; copy it again, or fit a new model", path.display())]
    TruncatedModel { path: PathBuf },

    #[error("{} is damaged ({cause}); copy it again, or fit a new model", path.display())]
    DamagedModel { path: PathBuf, cause: String },

    #[error(
        "{} is from a newer release (model format {found}; this one reads up to {supported}); upgrade Latenta",
        path.display()
    )]
    NewerModel { path: PathBuf, found: u32, supported: u32 },

    #[error("can't {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },

    #[error("the work was cancelled")]
    Cancelled,

    #[error("the document {id:?} has no label; label it, or name the label column")]
    Unlabelled { id: String },

    #[error(transparent)]
    Evaluation(#[from] crate::evaluate::EvaluationError),

    #[cfg(feature = "embedder")]
    #[error(transparent)]
    Embedder(#[from] crate::embedder::EmbedderError),

    #[error(transparent)]
    Linfa(#[from] linfa::Error),
}

impl Error {
    pub(crate) fn invalid(name: &'static str, value: impl Display, rule: impl Into<String>) -> Self {
        Self::InvalidParameter { name, value: value.to_string(), rule: rule.into() }
    }

    pub(crate) fn io(action: &'static str, path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.into(), cause }
    }
}
