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

mod atomic;
// Public only for the program and for the Python package's `latenta` command.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cluster;
mod corpus;
mod document;
#[cfg(feature = "embedder")]
pub mod embedder;
mod error;
pub mod evaluate;
mod features;
mod fit;
#[cfg(feature = "input")]
pub mod input;
#[cfg(feature = "library")]
pub mod library;
mod linalg;
pub mod lsa;
mod mix;
mod model;
mod naming;
mod params;
mod progress;
mod random;
#[cfg(feature = "report")]
pub mod report;
pub mod search;
#[cfg(feature = "server")]
pub mod server;
mod spelled;
mod stats;
pub mod stories;
mod text;
pub mod trends;
mod vectorize;

pub use cluster::CountScore;
pub use corpus::Corpus;
pub use document::{AsText, Document};
pub use error::{Error, Result};
pub use fit::fitted::Fitted;
pub use fit::notes::Note;
pub use fit::update::UpdateOptions;
pub use fit::update::changes::{Change, Trend};
pub use mix::TopicShare;
pub use model::answer::{Answer, AnswerField, Choice, ClassifyOptions, FieldKind, FieldValue, Presence, Reason};
pub use model::topic::{Example, Summary, Topic};
pub use model::{FORMAT_VERSION, Model};
pub use params::{Category, Count, Params, Subtopics, ValidParams};
pub use progress::{Progress, Stage};
pub use text::{Language, excerpt};
