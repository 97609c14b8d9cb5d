//! Which documents are on the map.

use std::collections::BTreeMap;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use crate::report::entry::{Entry, TOP};
use crate::{Answer, ClassifyOptions, Document, Model, Reason, Result};

/// More would only overlap on a screen, and finding neighbours takes time in the square of this.
pub const MAX_DOTS: usize = 4000;

/// The documents that drew the lowest random keys: a uniform sample, in random order.
pub struct Sample<'m> {
    pub(super) kept: BTreeMap<u64, Sampled<'m>>,
    /// How many documents could have been on the map.
    pub(super) candidates: usize,
    random: Xoshiro256PlusPlus,
}

/// Where the model put a document.
#[derive(Clone, Copy)]
pub(super) struct Membership {
    /// The best topic's id, even for a document that was refused it.
    pub topic: u32,
    pub subtopic: Option<u32>,
    /// How firmly, from 0 to 1. The root of the confidence, so that even a doubtful model's topics show.
    pub hold: f32,
}

pub(super) struct Sampled<'m> {
    pub entry: Entry<'m>,
    /// The words that decided its topic.
    pub words: String,
    pub membership: Membership,
    pub vector: Vec<f32>,
}

impl Default for Sample<'_> {
    fn default() -> Self {
        Self { kept: BTreeMap::new(), candidates: 0, random: Xoshiro256PlusPlus::seed_from_u64(1) }
    }
}

impl<'m> Sample<'m> {
    /// Keeps those of `documents` that belong in the sample. The keys are drawn first, so that only a document that can
    /// enter pays for a vector and an explanation. Gives the answers of those, which need not be classified again.
    pub fn add(&mut self, model: &'m Model, documents: &[Document]) -> Result<Vec<Option<Answer<'m>>>> {
        let cut = self.kept.keys().next_back().filter(|_| self.kept.len() == MAX_DOTS).map_or(u64::MAX, |&key| key);
        let keys = Vec::from_iter(documents.iter().map(|_| self.random.r#gen::<u64>()));
        let (entrants, entrant_keys): (Vec<_>, Vec<u64>) =
            documents.iter().zip(&keys).filter(|&(_, &key)| key < cut).unzip();
        let options = ClassifyOptions { top: TOP, explain: true, ..ClassifyOptions::default() };
        let (answers, vectors) = model.classify_with_vectors(&entrants, &options)?;
        let sampled = |row: usize| Sampled::new(entrants[row], &answers[row], vectors.row(row).to_vec());
        let rows = (0..entrants.len()).into_par_iter().with_min_len(64);
        let sampled: Vec<_> = rows.map(|row| has_place(&answers[row]).then(|| sampled(row))).collect();
        self.kept.extend(entrant_keys.into_iter().zip(sampled).filter_map(|(key, sampled)| Some((key, sampled?))));
        while self.kept.len() > MAX_DOTS {
            self.kept.pop_last();
        }
        let mut answers = answers.into_iter();
        Ok(keys.iter().map(|&key| if key < cut { answers.next() } else { None }).collect())
    }

    /// Counts a document that could have been on the map.
    pub fn count(&mut self, answer: &Answer) {
        self.candidates += usize::from(has_place(answer));
    }
}

fn has_place(answer: &Answer) -> bool {
    answer.reason != Some(Reason::NoKnownWords)
}

impl<'m> Sampled<'m> {
    fn new(document: &Document, answer: &Answer<'m>, vector: Vec<f32>) -> Self {
        let membership =
            Membership { topic: answer.best.topic_id, subtopic: answer.subtopic_id, hold: answer.confidence.sqrt() };
        Self { entry: Entry::new(document, answer), words: answer.words.join(", "), membership, vector }
    }
}
