//! Changes to a fitted vocabulary: seeds that no document used, the words of an update, and pruning.
//!
//! A term keeps its idf for ever, so that everything learned about it stays valid.

use super::counter::{Word, neighbours, pair_key};
use super::vocabulary::Vocabulary;
use super::weighting::idf;
use crate::text::{Analyzer, display_form, tokenize};

/// A seed that no document has is weighted like a word that occurs once, in a corpus of at least this many documents.
/// In a smaller one, not occurring says nothing about how rare a word is.
const MIN_DOCUMENTS_FOR_IDF: usize = 200;

impl Vocabulary {
    /// Makes terms of all the words and phrases of `seeds`, in a model fitted on so many `documents`.
    pub fn add_seeds(&mut self, seeds: &[&str], documents: usize) {
        let rare = idf(1, documents.max(MIN_DOCUMENTS_FOR_IDF));
        self.analyzer = self.analyzer.extended(&[], seeds);
        let mut tokens = Vec::new();
        for seed in seeds {
            tokenize(seed, &mut tokens);
            let mut words = Vec::new();
            for token in &tokens {
                let spelling = &seed[token.span()];
                let Some(term) = self.analyzer.term(spelling) else { continue };
                let known = self.columns.get(&term).copied().filter(|&column| column != Word::IGNORED.0);
                let column = known.unwrap_or_else(|| self.push(&display_form(spelling), rare));
                if known.is_none() {
                    // Any of its spellings may be listed as ignored. Those that still are will be found so again.
                    self.forget_ignored_spellings_of(spelling);
                    self.columns.extend([(term, column), (token.key, column)]);
                }
                words.push(Word(column));
            }
            for (first, second) in neighbours(&words) {
                if !self.pairs.contains_key(&pair_key((first, second))) {
                    let phrase = [first, second].map(|column| self.word(column as usize)).join(" ");
                    let column = self.push(&phrase, rare);
                    self.insert_pair([first, second, column]);
                }
            }
        }
    }

    fn forget_ignored_spellings_of(&mut self, spelling: &str) {
        let lower = spelling.to_lowercase();
        let capitalised =
            String::from_iter(lower.chars().take(1).flat_map(char::to_uppercase).chain(lower.chars().skip(1)));
        for form in [spelling.to_uppercase(), capitalised, lower] {
            let key = crate::text::key_of(form.as_bytes());
            if self.columns.get(&key) == Some(&Word::IGNORED.0) {
                self.columns.remove(&key);
            }
        }
    }

    /// The terms whose presence shows that a text uses `seed`, each with its share of the seed: the word, or the pairs
    /// of words in a phrase.
    pub fn seed_terms(&self, seed: &str) -> Vec<(u32, f32)> {
        let mut tokens = Vec::new();
        tokenize(seed, &mut tokens);
        let column = |token: &crate::text::Token| self.columns.get(&self.analyzer.term(&seed[token.span()])?).copied();
        let words = Vec::from_iter(tokens.iter().filter_map(column).map(Word).filter(|&word| word != Word::IGNORED));
        let mut terms = Vec::from_iter(neighbours(&words).filter_map(|pair| Some(self.pairs.get(&pair_key(pair))?[2])));
        if terms.is_empty() {
            terms.extend(words.first().map(|word| word.0));
        }
        terms.iter().map(|&term| (term, 1.0 / terms.len() as f32)).collect()
    }

    /// Appends up to `most` of the single words of `other` that are new, commonest first. `other` was fitted on
    /// `documents` texts, with an `analyzer` that extends this one, and the model has now seen `total` texts. Returns their
    /// columns in `other`.
    pub fn extend(
        &mut self,
        other: &Self,
        analyzer: Analyzer,
        most: usize,
        documents: usize,
        total: usize,
    ) -> Vec<usize> {
        let mut own: Vec<Option<u32>> = vec![None; other.len()];
        for (key, &column) in other.columns.iter().filter(|(_, column)| **column != Word::IGNORED.0) {
            // A term's keys agree, except where a seed has been added since it was ignored.
            let found = own[column as usize].into_iter().chain(self.columns.get(key).copied());
            own[column as usize] = found.min();
        }
        let is_pair = other.pair_mask();
        let new =
            Vec::from_iter((0..other.len()).filter(|&column| own[column].is_none() && !is_pair[column]).take(most));
        // idf = ln((1 + n) / (1 + df)) + 1, so a larger n adds the same to every term.
        let shift = ((1 + total.max(documents)) as f32 / (1 + documents) as f32).ln();
        for &column in &new {
            own[column] = Some(self.push(other.word(column), other.idf[column] + shift));
        }
        for (&key, &column) in &other.columns {
            if let Some(&Some(column)) = own.get(column as usize) {
                self.columns.entry(key).or_insert(column);
            }
        }
        self.filler.extend(other.filler.iter().filter_map(|&column| *own.get(column as usize)?));
        self.filler.sort_unstable();
        self.filler.dedup();
        self.boilerplate =
            [&self.boilerplate, &other.boilerplate].map(|known| Vec::from(known.clone())).concat().into();
        self.analyzer = analyzer;
        new
    }

    /// With only the `kept` columns, which are in order.
    pub fn select(&self, kept: &[usize]) -> Self {
        let mut selected = Self {
            boilerplate: self.boilerplate.clone(),
            quoted_weight: self.quoted_weight,
            ..Self::new(self.analyzer.clone(), self.weighting)
        };
        let mut numbers = vec![None; self.len()];
        kept.iter().for_each(|&column| numbers[column] = Some(selected.push(self.word(column), self.idf[column])));
        let number = |column: u32| numbers.get(column as usize).copied().unwrap_or(Some(column));
        selected.columns = self.columns.iter().filter_map(|(&key, &column)| Some((key, number(column)?))).collect();
        selected.filler = self.filler.iter().filter_map(|&column| number(column)).collect();
        for pair in self.pairs.values() {
            if let [Some(first), Some(second), Some(column)] = pair.map(number) {
                selected.insert_pair([first, second, column]);
            }
        }
        selected
    }
}
