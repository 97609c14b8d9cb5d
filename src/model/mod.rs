//! The model: [`Params`] fit one to a [`Corpus`], and it gives an [`Answer`] for any text.

mod answer;
mod categories;
mod census;
mod changes;
mod classify;
mod corpus;
mod edit;
mod familiarity;
mod file;
mod fit;
mod linfa_traits;
mod locator;
mod memories;
mod notes;
mod params;
mod plan;
mod progress;
mod sentences;
mod spool;
mod survey;
mod topic;
mod training;
mod update;
mod vectors;
mod verdict;
mod workspace;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use answer::{Answer, AnswerField, Choice, ClassifyOptions, FieldKind, FieldValue, Presence, Reason, Tally};
pub use categories::Category;
pub use changes::{Change, Trend};
pub use corpus::Corpus;
pub use file::FORMAT_VERSION;
pub use fit::Fitted;
pub use notes::Note;
pub use params::{Count, Params, ValidParams};
pub use progress::{Progress, Stage};
pub use topic::{Example, Summary, Topic};
pub use update::UpdateOptions;

use crate::lsa::LatentSpace;
use crate::topics::Classifier;

/// Topics, and everything needed to sort new text into them.
// Its JSON is part of the file format and of the fingerprint that libraries store, so it must stay the same bytes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    params: Params,
    locator: locator::Locator,
    /// Scores a text for each of `parts`.
    classifier: Classifier,
    parts: Vec<Part>,
    familiarity: familiarity::Familiarity,
    topics: Vec<Topic>,
    summary: Summary,
    /// Ids are never used twice.
    next_id: u32,
    lineage: u64,
    /// Whether a person has renamed or merged topics.
    edited: bool,
    #[serde(skip)]
    workspaces: workspace::Pool,
}

/// One cluster of documents. A topic has one, several after a merge, and none if nothing matched it.
#[derive(Clone, Serialize, Deserialize)]
struct Part {
    /// Its place in the model's topics. None for documents that belong to no category.
    topic: Option<usize>,
    subtopics: Option<Subtopics>,
}

/// The division of one part.
#[derive(Clone, Serialize, Deserialize)]
struct Subtopics {
    classifier: Classifier,
    /// The id of the subtopic for each of the classifier's clusters.
    ids: Vec<u32>,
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

    /// Each topic, followed by its subtopics.
    fn all_topics(&self) -> impl Iterator<Item = &Topic> {
        self.topics.iter().flat_map(|topic| std::iter::once(topic).chain(&topic.subtopics))
    }

    /// Whether answers come with a subtopic.
    pub fn has_subtopics(&self) -> bool {
        self.parts.iter().any(|part| part.subtopics.is_some())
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
        &self.locator.space
    }

    /// Shared by a fitted model and all its edits and updates, among which a topic id keeps its meaning.
    pub fn lineage(&self) -> u64 {
        self.lineage
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.topics.iter().map(|topic| &topic.name).collect();
        formatter.debug_struct("Model").field("topics", &names).finish_non_exhaustive()
    }
}
