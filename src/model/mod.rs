//! A finished model: its topics, the [`Answer`] that it gives for any text, edits to it, and its file.

pub(crate) mod answer;
mod classify;
mod edit;
pub(crate) mod file;
mod format;
mod owners;
pub(crate) mod predict;
pub(crate) mod seen;
pub(crate) mod topic;
mod vectors;

use std::fmt;
use std::sync::OnceLock;

use crate::lsa::LatentSpace;
use crate::params::Params;
use crate::{Error, Result};
use predict::Predictor;
use seen::SeenDocuments;
use topic::{Summary, Topic};

/// The model format that this release writes. It reads this and every earlier one.
pub const FORMAT_VERSION: u32 = 2;

/// Topics, and everything needed to sort new text into them.
#[derive(Clone)]
pub struct Model {
    pub(crate) params: Params,
    pub(crate) predictor: Predictor,
    pub(crate) topics: Vec<Topic>,
    pub(crate) summary: Summary,
    pub(crate) history: History,
    /// The checksum of its file, once it has been read or written. An edit clears it.
    pub(crate) fingerprint: OnceLock<u64>,
}

/// What a model passes on to its updates.
#[derive(Clone, Default)]
pub(crate) struct History {
    /// Ids are never used twice.
    pub next_id: u32,
    pub lineage: u64,
    /// Whether a person has edited its topics.
    pub is_edited: bool,
    pub seen: SeenDocuments,
    pub text_fields: Vec<String>,
}

impl Model {
    /// The default parameters, which need no tuning.
    pub fn params() -> Params {
        Params::default()
    }

    /// The topics, by id.
    pub fn topics(&self) -> &[Topic] {
        &self.topics
    }

    /// The topic or subtopic with this id, or the one that it was merged into.
    pub fn topic(&self, id: u32) -> Option<&Topic> {
        self.all_topics().find(|topic| topic.id == id || topic.merged.contains(&id))
    }

    /// Like [`topic`](Self::topic), with an error that lists the ids.
    pub(crate) fn known_topic(&self, id: u32) -> Result<&Topic> {
        let known = || Vec::from_iter(self.all_topics().map(|topic| topic.id.to_string())).join(", ");
        self.topic(id).ok_or_else(|| Error::UnknownTopic { id, known: known() })
    }

    /// Each topic, followed by its subtopics.
    pub(crate) fn all_topics(&self) -> impl Iterator<Item = &Topic> {
        self.topics.iter().flat_map(|topic| std::iter::once(topic).chain(&topic.subtopics))
    }

    /// Whether answers can come with a subtopic.
    pub fn has_subtopics(&self) -> bool {
        self.topics.iter().any(|topic| !topic.subtopics.is_empty())
    }

    /// The parameters that it was fitted with, but for its categories.
    pub fn fitted_params(&self) -> &Params {
        &self.params
    }

    /// What fitting saw and chose.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The latent space, with its singular values and term vectors.
    pub fn space(&self) -> &LatentSpace {
        &self.predictor.featurizer.space
    }

    /// Shared by a fitted model and all its edits and updates, among which a topic id keeps its meaning.
    pub fn lineage(&self) -> u64 {
        self.history.lineage
    }

    /// The columns of a table that its documents' text came from; none if that is not known.
    pub fn text_fields(&self) -> &[String] {
        &self.history.text_fields
    }

    /// Remembers the [`text_fields`](Self::text_fields), so that later inputs can be read in the same way.
    pub fn set_text_fields(&mut self, fields: Vec<String>) {
        self.history.text_fields = fields;
        self.fingerprint.take();
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.topics.iter().map(|topic| &topic.name).collect();
        formatter.debug_struct("Model").field("topics", &names).finish_non_exhaustive()
    }
}
