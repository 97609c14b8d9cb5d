//! Reads a new text against a vocabulary.

use super::counter::{Counter, Word};
use super::vocabulary::Vocabulary;
use crate::linalg::{Row, SparseMatrix};
use crate::text::{KeyMap, Token, mix, tokenize};

/// New spellings that a vectorizer remembers; the bound keeps its memory flat on an endless stream.
const CACHE_SIZE: usize = 100_000;

/// Turns texts into weighted rows, for one vocabulary. It holds buffers, so each thread has its own.
pub(crate) struct Vectorizer {
    tokens: Vec<Token>,
    words: Vec<Word>,
    counter: Counter,
    cache: KeyMap<u32>,
}

impl Vectorizer {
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

    /// A row for each of `texts`.
    pub fn matrix(vocabulary: &Vocabulary, texts: &[impl AsRef<str>]) -> SparseMatrix {
        let (mut vectorizer, mut matrix) = (Self::new(vocabulary), SparseMatrix::new(vocabulary.len()));
        for text in texts {
            vectorizer.read(vocabulary, text.as_ref());
            matrix.push(vectorizer.row());
        }
        matrix
    }

    /// The weights of the text's terms, in the order in which they first occur.
    pub fn row(&self) -> Row<'_> {
        self.counter.row()
    }

    /// A hash of the text's words, in order.
    pub fn hash(&self) -> u32 {
        self.tokens.iter().fold(0, |hash, token| mix(hash, token.key)) as u32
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
