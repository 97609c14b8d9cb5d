//! What a model tells people about its topics and about its fit.

use serde::{Deserialize, Serialize};

use crate::Language;
use crate::topics::CountScore;

/// A topic or subtopic.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Topic {
    /// Stays the same through edits and updates, and is never given to another topic.
    pub id: u32,
    /// Unique in the model: given by a person, or made of the topic's most distinctive words and phrases.
    pub name: String,
    /// How many of the documents last fitted on are classified into it.
    pub size: usize,
    /// Its most distinctive terms, best first.
    pub terms: Vec<String>,
    /// How distinctive each of `terms` is: its part in the divergence of this topic from the others.
    pub weights: Vec<f32>,
    /// Up to three distinct, typical documents.
    pub examples: Vec<Example>,
    /// The seed words and phrases of a category.
    pub seeds: Vec<String>,
    /// The ids of the topics that were merged into it.
    pub merged: Vec<u32>,
    /// Its subtopics, if any were asked for and it is large enough.
    #[cfg_attr(feature = "server", schema(no_recursion))]
    pub subtopics: Vec<Topic>,
}

/// A typical document of a topic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Example {
    /// The document's id.
    pub id: String,
    /// Its start. A model holds this only if it was fitted with `keep_examples`.
    pub text: Option<String>,
}

/// What fitting saw and chose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// How many documents it was given.
    pub documents: usize,
    /// How many of them have no matching topic.
    pub unmatched: usize,
    /// The languages with their shares, commonest first.
    pub languages: Vec<(Language, f32)>,
    /// The size of the vocabulary.
    pub terms: usize,
    /// The mean number of distinct terms in a document.
    pub terms_per_document: usize,
    /// How many categories steered the fit.
    pub categories: usize,
    /// The score of each number of topics that was considered, by number; empty if it was given.
    pub counts: Vec<CountScore>,
    /// The mean confidence to expect on new documents.
    pub confidence: f32,
}

impl Topic {
    /// Calls `visit` on the topic and then on each of its subtopics.
    pub(super) fn for_each_mut(&mut self, visit: &mut impl FnMut(&mut Topic)) {
        visit(self);
        self.subtopics.iter_mut().for_each(visit);
    }
}
