//! Fitting and updating. A document flows through these steps once:
//!
//! 1. `training`: terms, TF-IDF and positions.
//! 2. A teacher gives each document a soft answer: the clustering (`discover`), seed words (`seeds`) or labels (`labels`).
//!    In an `update` the previous model does.
//! 3. One classifier is fitted to those answers and calibrated, and `subtopics` divides its clusters.
//! 4. `topic_stats` classifies every document, `describe` names the topics, and the `pipeline` builds the model.

mod calibrate;
mod describe;
mod discover;
mod distil;
mod ensemble;
mod finish;
pub(crate) mod fitted;
mod labels;
mod linfa_traits;
pub(crate) mod notes;
mod novelty;
mod pipeline;
mod ridge;
mod seeds;
mod split;
mod student;
mod subtopics;
pub(crate) mod suggest;
mod topic_stats;
mod training;
pub(crate) mod update;
