//! What a model tells people about its topics and about its fit.

use serde::Serialize;

use crate::Language;
use crate::cluster::CountScore;
use crate::naming::TERMS;

/// The examples shown for a topic.
pub(crate) const EXAMPLES: usize = 3;

/// A topic or subtopic.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Topic {
    /// Stays the same through edits and updates, and is never given to another topic.
    pub id: u32,
    /// Unique in the model: given by a person, or made of the topic's most distinctive words and phrases.
    pub name: String,
    /// Whether a person gave the name, which no update then changes.
    #[serde(skip)]
    pub(crate) has_given_name: bool,
    /// How many of the documents last fitted on are classified into it.
    pub size: usize,
    /// Its most distinctive terms, best first.
    pub terms: Vec<String>,
    /// How distinctive each of `terms` is: its part in the divergence of this topic from the others.
    pub weights: Vec<f32>,
    /// Up to three distinct, typical documents.
    pub examples: Vec<Example>,
    /// The seed words and phrases that a person gave it.
    pub seeds: Vec<String>,
    /// The ids of the topics that were merged into it.
    pub merged: Vec<u32>,
    /// Its subtopics, if any were asked for and it is large enough.
    #[cfg_attr(feature = "server", schema(no_recursion))]
    pub subtopics: Vec<Topic>,
}

/// A typical document of a topic.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Example {
    /// The document's id.
    pub id: String,
    /// Its start. A model holds this only if it was fitted with `keep_examples`.
    pub text: Option<String>,
}

/// What fitting saw and chose.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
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
    /// One that a person has named, before any document is counted.
    pub(crate) fn named(id: u32, name: &str, seeds: Vec<String>) -> Self {
        Self { id, name: name.to_owned(), has_given_name: true, seeds, ..Self::default() }
    }

    /// Calls `visit` on the topic and then on each of its subtopics.
    pub(crate) fn for_each_mut(&mut self, visit: &mut impl FnMut(&mut Topic)) {
        visit(self);
        self.subtopics.iter_mut().for_each(visit);
    }

    /// Takes in a topic that is merged into it.
    pub(super) fn absorb(&mut self, other: Topic) {
        let total = (self.size + other.size).max(1) as f32;
        let mut terms: Vec<(String, f32)> = Vec::new();
        for topic in [&*self, &other] {
            for (term, weight) in topic.terms.iter().zip(&topic.weights) {
                let weight = weight * topic.size as f32 / total;
                match terms.iter_mut().find(|known| known.0 == *term) {
                    Some(known) => known.1 += weight,
                    None => terms.push((term.clone(), weight)),
                }
            }
        }
        terms.sort_by(|a, b| b.1.total_cmp(&a.1));
        (self.terms, self.weights) = terms.into_iter().take(TERMS).unzip();
        // Each side shows in the examples.
        self.examples
            .splice(self.examples.len().min(1)..self.examples.len().min(1), other.examples.into_iter().take(1));
        self.examples.truncate(EXAMPLES);
        self.size += other.size;
        self.seeds.extend(other.seeds);
        self.merged.extend(other.merged.into_iter().chain([other.id]));
        self.subtopics.extend(other.subtopics);
        self.subtopics.sort_by_key(|subtopic| subtopic.id);
    }
}
