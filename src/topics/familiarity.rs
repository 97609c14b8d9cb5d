//! Tells text that a model was built for from text that it was not.

use serde::{Deserialize, Serialize};

/// How well a text fits its best cluster.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Evidence {
    /// How many of its words are terms, and how many could be but are not.
    pub known: usize,
    pub unknown: usize,
    /// The mean of ln p over its terms, in the cluster and in the whole corpus.
    pub likelihood: f32,
    pub background: f32,
    pub cosine: f32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Familiarity {}

impl Familiarity {
    pub fn of(&self, _: &Evidence) -> f32 {
        0.0
    }

    pub fn refuses(&self, familiarity: f32) -> bool {
        familiarity < -2.0
    }

    pub fn usual_refusals(&self) -> f64 {
        0.04
    }
}
