//! The head of a model file in format 2. Changing a name or a meaning here needs a new format and a migration.
//!
//! Every constant that shapes an answer is in the file, so a later release answers with it as this one does.

use serde::{Deserialize, Serialize};

use super::container::Section;

#[derive(Serialize, Deserialize)]
pub(super) struct Head {
    /// The number of sections that follow.
    pub sections: usize,
    pub params: Params,
    pub vocabulary: Vocabulary,
    pub space: Space,
    pub axis_weights: Vec<f32>,
    pub sentences: Option<Sentences>,
    pub classifier: Classifier,
    /// One of each for each of the classifier's clusters.
    pub subclassifiers: Vec<Option<Classifier>>,
    pub novelty: Vec<Novelty>,
    pub topics: Vec<Topic>,
    pub summary: Summary,
    pub next_id: u32,
    pub lineage: u64,
    pub edited: bool,
    /// Hashes of the documents that it has learned from.
    pub seen: Section,
    pub text_fields: Vec<String>,
}

/// Choices are spelled as on the command line.
#[derive(Serialize, Deserialize)]
pub(super) struct Params {
    pub topics: String,
    pub subtopics: Option<String>,
    pub min_topic_size: usize,
    pub use_labels: bool,
    pub language: Option<String>,
    pub stop_words: Vec<String>,
    pub min_df: Option<usize>,
    pub max_df: Option<f64>,
    pub max_terms: usize,
    pub weighting: String,
    pub centering: String,
    pub dims: String,
    pub embedder: Option<String>,
    /// Format 1, whose options are otherwise the same, lacks it.
    #[serde(default)]
    pub distil: bool,
    pub refine: bool,
    pub keep_examples: bool,
    pub sample_size: usize,
    pub seed: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Vocabulary {
    pub language: String,
    pub stop_words: Vec<String>,
    pub boilerplate: Vec<u64>,
    pub filler: Vec<u32>,
    pub quoted_weight: f32,
    pub weighting: String,
    /// Each term, followed by a tab.
    pub words: String,
    pub word_ends: Section,
    pub idf: Section,
    /// For each hash of a stem or spelling: its column, and its low and high half.
    pub columns: Section,
    /// For each pair: the columns of its two words, and its own.
    pub pairs: Section,
}

/// A matrix whose rows are padded to `width`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Table {
    pub values: Section,
    pub width: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Space {
    pub axes: Table,
    pub dims: usize,
    pub values: Vec<f32>,
    pub later_axes: Option<Table>,
    pub later_values: Vec<f32>,
    pub origin: Option<Vec<f32>>,
    pub scale: Option<Vec<f32>>,
    pub energy: f64,
    pub documents: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Sentences {
    /// None for supplied vectors.
    pub embedder: Option<Embedder>,
    pub dims: usize,
    pub share: f32,
    pub origins: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Embedder {
    pub name: String,
    pub revision: Option<String>,
    pub hash: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Classifier {
    pub origin: Section,
    pub position_weights: Table,
    pub term_weights: Table,
    pub clusters: Vec<Cluster>,
    /// Of the position, the terms and the prior.
    pub score_weights: [f32; 3],
    /// Its base, its rise with the logarithm of the number of terms, and the number at which that ends.
    pub temperature: (f32, f32, usize),
    pub word_doubt: f32,
    /// For subtopics: whether their confidence leaves out the doubt about their topic.
    pub stands_alone: bool,
    /// The clusters' sparse vectors, end to end in their order, and likewise their positions.
    pub columns: Section,
    pub values: Section,
    pub positions: Section,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Cluster {
    pub owner: Option<usize>,
    pub bias: f32,
    pub trust: f32,
    pub founding: Sums,
    pub recent: Sums,
    /// The number of entries in the sparse vector of its seeds.
    pub seeds: usize,
    /// Hashes of the labelled texts that it never refuses.
    pub exceptions: Vec<u32>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Sums {
    pub size: f32,
    /// The number of entries in the sparse vector of its terms, and in its position.
    pub terms: usize,
    pub position: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Novelty {
    pub min_familiarity: Vec<f32>,
    pub max_unknown: (f32, f32),
    pub clear_familiarity: f32,
    pub min_similarity: Option<f32>,
    pub min_seed_share: f32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Topic {
    pub id: u32,
    pub name: String,
    /// Format 1, whose topics are otherwise the same, lacks it.
    #[serde(default)]
    pub has_given_name: bool,
    pub size: usize,
    pub terms: Vec<String>,
    pub weights: Vec<f32>,
    pub examples: Vec<Example>,
    pub seeds: Vec<String>,
    pub merged: Vec<u32>,
    pub subtopics: Vec<Topic>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Example {
    pub id: String,
    pub text: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Summary {
    pub documents: usize,
    pub unmatched: usize,
    pub languages: Vec<(String, f32)>,
    pub terms: usize,
    pub terms_per_document: usize,
    pub categories: usize,
    pub counts: Vec<CountScore>,
    pub confidence: f32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct CountScore {
    pub topics: usize,
    pub score: f32,
}
