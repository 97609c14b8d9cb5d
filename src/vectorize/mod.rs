//! Texts to rows of term weights, as scikit-learn's `TfidfVectorizer` does.
//!
//! [`VocabularyParams::fit`] chooses a [`Vocabulary`] and builds the document-term matrix of a corpus, and a
//! [`Vectorizer`] reads new texts against that vocabulary.

mod clean;
mod counter;
mod extend;
mod lexicon;
mod selection;
mod terms;
mod vectorizer;
mod vocabulary;
mod weighting;

pub(crate) use counter::Word;
pub(crate) use selection::{TrainingMatrix, VocabularyParams, default_min_df};
pub(crate) use vectorizer::Vectorizer;
pub(crate) use vocabulary::Vocabulary;
pub use weighting::Weighting;
