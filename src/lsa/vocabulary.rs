//! The terms that a model knows, and the reading of a new text against them.

use serde::{Deserialize, Serialize};

use super::Weighting;
use super::counter::{Counter, Word};
use crate::linalg::Row;
use crate::text::{Analyzer, Boilerplate, KeyMap, Token, tokenize};

/// New spellings that a reader remembers; the bound keeps its memory flat on an endless stream.
const CACHE_SIZE: usize = 100_000;

/// The columns of the document-term matrix: single words first, then pairs of them.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Vocabulary {
    pub(super) analyzer: Analyzer,
    pub(super) boilerplate: Boilerplate,
    /// The terms that say nothing when they are all of a text, as in "no comment".
    pub(super) filler: Vec<u32>,
    /// What a word on a quoted line counts.
    pub(super) quoted_weight: f32,
    pub(super) weighting: Weighting,
    /// The usual spelling of each term, between tabs: one string opens far quicker than thousands.
    pub(super) words: String,
    #[serde(skip)]
    pub(super) word_ends: Vec<u32>,
    /// How many of the terms are single words.
    pub(super) single_words: usize,
    #[serde(skip)]
    pub(super) idf: Vec<f32>,
    /// The column of each stem, and of each spelling met in fitting, which spares stemming it again.
    #[serde(skip)]
    pub(super) columns: KeyMap<u32>,
    #[serde(skip)]
    pub(super) pairs: KeyMap<u32>,
}

/// The parts of a vocabulary that the model file holds as raw numbers.
pub(crate) type Arrays = [Vec<u32>; 4];

impl Vocabulary {
    pub fn len(&self) -> usize {
        self.idf.len()
    }

    pub fn single_words(&self) -> usize {
        self.single_words
    }

    pub fn has_boilerplate(&self) -> bool {
        self.boilerplate.is_worth_a_note()
    }

    pub fn idf(&self) -> &[f32] {
        &self.idf
    }

    /// The term of a column, as people write it.
    pub fn word(&self, column: usize) -> &str {
        let start = column.checked_sub(1).map_or(0, |previous| self.word_ends[previous] + 1);
        &self.words[start as usize..self.word_ends[column] as usize]
    }

    pub fn to_arrays(&self) -> Arrays {
        let flat = |map: &KeyMap<u32>| {
            let mut entries: Vec<_> =
                map.iter().map(|(&key, &column)| [column, key as u32, (key >> 32) as u32]).collect();
            entries.sort_unstable_by_key(|entry| (entry[1], entry[2]));
            entries.into_flattened()
        };
        [self.word_ends.clone(), bytemuck::cast_slice(&self.idf).to_vec(), flat(&self.columns), flat(&self.pairs)]
    }

    /// Completes a deserialised vocabulary, and tells whether its parts agree.
    pub fn restore(&mut self, [word_ends, idf, columns, pairs]: Arrays) -> bool {
        let map = |flat: Vec<u32>| {
            let entry = |&[column, low, high]: &[u32; 3]| (u64::from(high) << 32 | u64::from(low), column);
            flat.as_chunks().0.iter().map(entry).collect::<KeyMap<u32>>()
        };
        (self.word_ends, self.idf) = (word_ends, bytemuck::cast_slice(&idf).to_vec());
        (self.columns, self.pairs) = (map(columns), map(pairs));
        let in_range = |&column: &u32| (column as usize) < self.len() || column == Word::IGNORED.0;
        self.word_ends.len() == self.len()
            && self.single_words <= self.len()
            && self.word_ends.is_sorted_by(|a, b| a < b)
            && self.word_ends.iter().all(|&end| self.words.as_bytes().get(end as usize) == Some(&b'\t'))
            && self.columns.values().chain(self.pairs.values()).all(in_range)
    }
}

/// Turns texts into weighted rows, for one vocabulary. It holds buffers, so each thread has its own.
pub(crate) struct Reader {
    tokens: Vec<Token>,
    words: Vec<Word>,
    counter: Counter,
    cache: KeyMap<u32>,
}

impl Reader {
    pub fn new(vocabulary: &Vocabulary) -> Self {
        Self {
            tokens: Vec::new(),
            words: Vec::new(),
            counter: Counter::new(vocabulary.len()),
            cache: KeyMap::default(),
        }
    }

    /// Reads `text`; the other methods then describe it.
    pub fn read(&mut self, vocabulary: &Vocabulary, text: &str) {
        let Self { tokens, words, counter, cache } = self;
        tokenize(text, tokens);
        words.clear();
        words.extend(tokens.iter().map(|token| {
            let known = vocabulary.columns.get(&token.key).copied();
            Word::new(known.unwrap_or_else(|| new_spelling(vocabulary, cache, token, text)), token.quoted)
        }));
        vocabulary.boilerplate.blank(tokens.iter().map(|token| token.key), words, Word::IGNORED);
        counter.count(words, &vocabulary.pairs, vocabulary.quoted_weight);
        if matches!(counter.columns[..], [only] if vocabulary.filler.contains(&only)) {
            words.fill(Word::IGNORED);
            counter.count(words, &vocabulary.pairs, 1.0);
        }
        vocabulary.weighting.apply(&counter.columns, &mut counter.counts, &vocabulary.idf);
    }

    /// The weights of the text's terms, in the order in which they first occur.
    pub fn row(&self) -> Row<'_> {
        self.counter.row()
    }

    /// How many of the text's words are terms, and how many could be but are not.
    pub fn known_and_unknown(&self) -> (usize, usize) {
        let count = |is: fn(u32) -> bool| self.words.iter().map(|word| u32::from(is(word.id()))).sum::<u32>() as usize;
        (count(|id| id < Word::UNKNOWN.0), count(|id| id == Word::UNKNOWN.0))
    }

    /// The words of the text that are not ignored, each with its column if it has one.
    pub fn content_words(&self) -> impl Iterator<Item = (&Token, Option<u32>)> {
        let words = self.tokens.iter().zip(self.words.iter().map(|word| word.id()));
        words.filter(|(_, id)| *id != Word::IGNORED.0).map(|(token, id)| (token, (id != Word::UNKNOWN.0).then_some(id)))
    }
}

#[inline(never)]
fn new_spelling(vocabulary: &Vocabulary, cache: &mut KeyMap<u32>, token: &Token, text: &str) -> u32 {
    if cache.len() >= CACHE_SIZE {
        cache.clear();
    }
    *cache.entry(token.key).or_insert_with(|| match vocabulary.analyzer.term(&text[token.span()]) {
        Some(term) => vocabulary.columns.get(&term).copied().unwrap_or(Word::UNKNOWN.0),
        None => Word::IGNORED.0,
    })
}
