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

pub mod atomic;
#[cfg(feature = "cli")]
pub mod cli;
mod document;
#[cfg(feature = "embedder")]
pub mod embedder;
mod error;
pub mod evaluate;
#[cfg(any(feature = "embedder", feature = "library"))]
mod http;
#[cfg(feature = "input")]
pub mod input;
#[cfg(feature = "library")]
pub mod library;
mod linalg;
pub mod lsa;
mod model;
#[cfg(feature = "report")]
pub mod report;
pub mod search;
#[cfg(feature = "server")]
pub mod server;
mod spelled;
mod text;
pub mod topics;

pub use document::{AsText, Document};
pub use error::{Error, Result};
pub use model::*;
pub use text::{Language, excerpt};
pub use topics::CountScore;

/// lab
pub fn knob(name: &str, default: f32) -> f32 { std::env::var(name).map_or(default, |v| v.parse().unwrap()) }
macro_rules! knob_static { ($n:literal, $d:expr) => {{ static K: std::sync::LazyLock<f32> = std::sync::LazyLock::new(|| crate::knob($n, $d)); *K }} }
pub(crate) use knob_static;
static STEPS: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0);
/// lab
pub fn tick(name: &str) {
    static LAST: std::sync::Mutex<Option<std::time::Instant>> = std::sync::Mutex::new(None);
    if knob_static!("TICK", 0.0) > 0.0 { let now = std::time::Instant::now(); if let Some(l) = LAST.lock().unwrap().replace(now) { eprint!("{name} {:.1}; ", (now - l).as_secs_f64() * 1e3); } }
}
