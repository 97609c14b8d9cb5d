//! How well a document matches a query, by its words and its meaning together.

use super::words::for_each_word;
use super::{Ranking, SearchError};
use crate::linalg::kernels::dot;
use crate::{AsText, Model};

/// A document whose cosine to the query is below this is not about the same thing.
pub const NEAR: f32 = 0.3;

/// Only this many distinct words of a query are looked for as they are spelled. Its meaning comes from all of them.
const MAX_WORDS: usize = 32;

/// Added to the score of a document that has every word. Other scores are from −1 to 1, so it comes before them all.
const LITERAL_BONUS: f32 = 3.0;

pub(crate) struct Query {
    /// Its latent vector; empty if it has none.
    pub vector: Vec<f32>,
    /// Its words, without the stop words if it has any others.
    pub words: Vec<Word>,
}

pub(crate) struct Word {
    pub form: String,
    /// Whether it has a meaning that the vector lacks, as a new name or a number does.
    pub is_unknown: bool,
}

/// How well a document matches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Match {
    /// What results are ranked by.
    pub score: f32,
    /// 0 if the query or the document has no vector.
    pub cosine: f32,
    /// Whether it has every word of the query, or one that the model does not know.
    pub literal: bool,
}

impl Query {
    /// Without a model, a query has only words.
    pub fn new(model: Option<&Model>, query: impl AsText) -> Result<Self, SearchError> {
        let vector = model.map_or(Ok(Vec::new()), |model| vector_of(model, &query))?;
        let featurizer = model.map(|model| &model.predictor.featurizer);
        let has_sentence_vector = featurizer.is_some_and(|featurizer| featurizer.sentences.is_some());
        let (mut words, mut stop_words) = (Vec::<Word>::new(), Vec::new());
        for_each_word(query.text(), &mut Vec::new(), |spelling, form| {
            let vocabulary = featurizer.map(|featurizer| &featurizer.vocabulary);
            let term = vocabulary.and_then(|vocabulary| vocabulary.analyzer.term(spelling));
            let is_term = vocabulary.zip(term).is_some_and(|(vocabulary, term)| vocabulary.columns.contains_key(&term));
            let is_stop_word = model.is_some() && term.is_none() && !form.contains(char::is_numeric);
            let is_unknown = !is_stop_word && (vector.is_empty() || !(is_term || has_sentence_vector));
            let list = if is_stop_word { &mut stop_words } else { &mut words };
            if list.len() < MAX_WORDS && list.iter().all(|word| word.form != form) {
                list.push(Word { form: form.into(), is_unknown });
            }
        });
        Ok(Self { vector, words: if words.is_empty() { stop_words } else { words } })
    }

    /// The query for what is near in meaning to `document`, if that has a vector.
    pub fn like(model: &Model, document: impl AsText) -> Result<Option<Self>, SearchError> {
        let vector = vector_of(model, &document)?;
        Ok((!vector.is_empty()).then_some(Self { vector, words: Vec::new() }))
    }

    /// An empty ranking by this query's vector.
    pub fn ranking<T>(&self, top: usize) -> Ranking<T> {
        Ranking::of_any(&self.vector, top)
    }

    /// The match of a document with this `text`, and this `cosine` if it has one; none if it has nothing of the query.
    ///
    /// The score is a mean over the query's words: the cosine for each that the model knows, and 1 or 0 for each other
    /// as the document has it or not. So a rare name decides a query of two words, and hardly moves a long one.
    pub fn compare(&self, text: &str, cosine: Option<f32>) -> Option<Match> {
        if self.words.is_empty() {
            return cosine.map(|cosine| Match { score: cosine, cosine, literal: false });
        }
        let mut held = [false; MAX_WORDS];
        for_each_word(text, &mut Vec::new(), |_, form| {
            self.words.iter().position(|word| word.form == form).into_iter().for_each(|place| held[place] = true)
        });
        let words = || self.words.iter().zip(held);
        let has_all = words().all(|(_, held)| held);
        let literal = has_all || words().any(|(word, held)| word.is_unknown && held);
        let cosine = cosine.or(literal.then_some(0.0))?;
        let sum: f32 = words().map(|(word, held)| if word.is_unknown { f32::from(held) } else { cosine }).sum();
        let score = sum / self.words.len() as f32 + if has_all { LITERAL_BONUS } else { 0.0 };
        Some(Match { score, cosine, literal })
    }
}

fn vector_of(model: &Model, text: &impl AsText) -> Result<Vec<f32>, SearchError> {
    let vector = Vec::from_iter(model.vectors(&[text])?);
    Ok(if dot(&vector, &vector).sqrt().is_normal() { vector } else { Vec::new() })
}
