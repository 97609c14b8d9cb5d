//! Finds and names the topics in unlabelled documents, then sorts new text into them.
//!
//! [`Model::params`] gives the [`Params`] of a fit, fitting gives a [`Model`] with its [`Topic`]s, and the
//! model gives an [`Answer`] for any text.
//!
//! ```
//! use latenta::Model;
//!
//! let texts = [
//!     "The striker scored a late goal", "A goal from the striker won the match", "The match ended without a goal",
//!     "Bake the bread in a hot oven", "Knead the dough for the bread", "The dough rises before the oven",
//! ];
//! let model = Model::params().topics(2).fit(texts)?;
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("model.latenta");
//! model.save(&path)?;
//!
//! let model = Model::load(&path)?;
//! let answer = model.classify("Who scored the goal?")?;
//! assert!(answer.topic.is_some_and(|name| name.contains("goal")));
//! # Ok::<(), latenta::Error>(())
//! ```

#![deny(missing_docs)]
#![forbid(unsafe_code)]

// `atomic` and `cli` are public only for the program and the Python bindings.
#[doc(hidden)]
pub mod atomic;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod document;
#[cfg(feature = "embedder")]
pub mod embedder;
mod error;
pub mod evaluate;
#[cfg(feature = "input")]
pub mod input;
#[cfg(feature = "library")]
pub mod library;
mod linalg;
pub mod lsa;
mod mix;
mod model;
#[cfg(feature = "report")]
pub mod report;
pub mod search;
#[cfg(feature = "server")]
pub mod server;
mod spelled;
mod stats;
pub mod stories;
mod text;
mod topics;
pub mod trends;

pub use document::{AsText, Document};
pub use error::{Error, Result};
pub use mix::TopicShare;
pub use model::{
    Answer, AnswerField, Category, Change, Choice, ClassifyOptions, Corpus, Count, Example, FORMAT_VERSION, FieldKind,
    FieldValue, Fitted, Model, Note, Params, Presence, Progress, Reason, Stage, Summary, Tally, Topic, Trend,
    UpdateOptions, ValidParams,
};
pub use text::{Language, excerpt};
pub use topics::CountScore;
