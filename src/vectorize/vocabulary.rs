//! The terms that a model knows.

use super::counter::Word;
use super::weighting::Weighting;
use crate::text::{Analyzer, Boilerplate, KeyMap};

/// The columns of the document-term matrix: single words, and the pairs of words in seed phrases.
#[derive(Clone)]
pub(crate) struct Vocabulary {
    pub analyzer: Analyzer,
    pub boilerplate: Boilerplate,
    /// The terms that say nothing when they are all of a text, as in "no comment".
    pub filler: Vec<u32>,
    /// What a word on a quoted line counts.
    pub quoted_weight: f32,
    pub weighting: Weighting,
    /// The usual spelling of each term, followed by a tab: one string opens far quicker than thousands.
    pub words: String,
    /// Where each term's tab is.
    pub word_ends: Vec<u32>,
    pub idf: Vec<f32>,
    /// The column of each stem, and of each spelling met in fitting, which spares stemming it again.
    pub columns: KeyMap<u32>,
    /// The columns of each pair's two words, and then its own.
    pub pairs: KeyMap<[u32; 3]>,
}

impl Vocabulary {
    /// A vocabulary of no terms.
    pub fn new(analyzer: Analyzer, weighting: Weighting) -> Self {
        Self {
            analyzer,
            boilerplate: Boilerplate::default(),
            filler: Vec::new(),
            quoted_weight: super::clean::quotes::UNDECIDED_WEIGHT,
            weighting,
            words: String::new(),
            word_ends: Vec::new(),
            idf: Vec::new(),
            columns: KeyMap::default(),
            pairs: KeyMap::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.idf.len()
    }

    /// The term of a column, as people write it.
    pub fn word(&self, column: usize) -> &str {
        let start = column.checked_sub(1).map_or(0, |previous| self.word_ends[previous] + 1);
        &self.words[start as usize..self.word_ends[column] as usize]
    }

    /// For each column, whether it is a pair of words.
    pub fn pair_mask(&self) -> Vec<bool> {
        let mut mask = vec![false; self.len()];
        self.pairs.values().for_each(|&[.., column]| mask[column as usize] = true);
        mask
    }

    /// Adds a column that no spelling leads to yet, and returns it.
    pub(super) fn push(&mut self, word: &str, idf: f32) -> u32 {
        self.words += word;
        self.word_ends.push(self.words.len() as u32);
        self.words.push('\t');
        self.idf.push(idf);
        self.len() as u32 - 1
    }

    /// Makes `column` count each time that the terms `first` and `second` follow each other.
    pub fn insert_pair(&mut self, [first, second, column]: [u32; 3]) {
        self.pairs.insert(super::counter::pair_key((first, second)), [first, second, column]);
    }

    /// Whether every index is in range.
    pub fn is_consistent(&self) -> bool {
        let in_range = |&column: &u32| (column as usize) < self.len();
        self.word_ends.len() == self.len()
            && self.word_ends.is_sorted_by(|a, b| a < b)
            && self.word_ends.iter().all(|&end| self.words.as_bytes().get(end as usize) == Some(&b'\t'))
            && self.columns.values().all(|column| in_range(column) || *column == Word::IGNORED.0)
            && self.pairs.values().all(|[.., column]| in_range(column))
    }
}
