//! Every term of a corpus, before any is left out for being too rare or too common.

use rayon::prelude::*;

use super::clean::{footers, quotes};
use super::counter::{Counter, Word, neighbours, pair_key};
use super::lexicon::{Lexicon, Spelling};
use crate::linalg::SparseMatrix;
use crate::text::{Analyzer, Boilerplate, KeyMap, mix, shown_spelling, tokenize};

/// Short texts are copies if they agree in this many words from the start, which is all of nearly any short text.
const WORDING: usize = 32;

pub(super) struct Terms<'a> {
    pub spellings: Vec<Spelling<'a>>,
    /// The term of each spelling.
    pub of_spelling: Vec<Word>,
    /// The key of each single-word term.
    pub stems: Vec<u64>,
    /// The two terms of each pair in a seed phrase. Pairs are numbered after the single words.
    pub pairs: Vec<(u32, u32)>,
    /// The terms and pairs of the seed phrases that occur.
    pub seeds: Vec<u32>,
    pub boilerplate: Boilerplate,
    /// The share of all content words that were boilerplate.
    pub boilerplate_share: f32,
    pub quoted_weight: f32,
    /// The count of each term in each text, in consecutive parts.
    pub counts: Vec<SparseMatrix>,
    /// For each text, a hash of its first terms in their places.
    pub wordings: Vec<u64>,
}

impl<'a> Terms<'a> {
    /// Without `tidy`, boilerplate and quotes count like any other text.
    pub fn read(texts: &[&'a str], analyzer: &Analyzer, seeds: &[&str], tidy: bool) -> Self {
        let mut lexicon = Lexicon::read(texts);
        let keys: Vec<_> =
            lexicon.spellings.par_iter().with_min_len(512).map(|word| analyzer.term(word.text)).collect();
        let (mut numbers, mut stems) = (KeyMap::with_capacity_and_hasher(keys.len(), Default::default()), Vec::new());
        let mut number = |key| {
            Word(*numbers.entry(key).or_insert_with(|| {
                stems.push(key);
                stems.len() as u32 - 1
            }))
        };
        let of_spelling: Vec<_> = keys.into_iter().map(|key| key.map_or(Word::IGNORED, &mut number)).collect();

        let boilerplate = if tidy { footers::find(&lexicon, &of_spelling) } else { Boilerplate::default() };
        let Lexicon { spellings, parts } = &mut lexicon;
        parts.par_iter_mut().for_each(|part| {
            let mut keys = Vec::new();
            part.for_each_text_mut(|words| {
                keys.clear();
                if !boilerplate.is_empty() {
                    keys.extend(words.iter().map(|word| spellings[word.id() as usize].key));
                }
                words
                    .iter_mut()
                    .for_each(|word| *word = Word::new(of_spelling[word.id() as usize].0, word.is_quoted()));
                boilerplate.blank(keys.iter().copied(), words, Word::IGNORED);
            });
        });

        let content =
            |(spelling, term): (&Spelling, &Word)| if *term == Word::IGNORED { 0 } else { spelling.count as usize };
        let before: usize = lexicon.spellings.iter().zip(&of_spelling).map(content).sum();
        let left =
            || lexicon.parts.iter().flat_map(|part| &part.words).filter(|word| word.id() != Word::IGNORED.0).count();
        let boilerplate_share = if boilerplate.is_empty() { 0.0 } else { 1.0 - left() as f32 / before as f32 };

        let (mut pair_numbers, mut pairs) = (KeyMap::default(), Vec::new());
        let mut number_pair = |pair| {
            pair_numbers.entry(pair_key(pair)).or_insert_with(|| {
                pairs.push(pair);
                [pair.0, pair.1, (stems.len() + pairs.len() - 1) as u32]
            })[2]
        };
        let mut seed_terms = Vec::new();
        for seed in seeds {
            let mut tokens = Vec::new();
            tokenize(seed, &mut tokens);
            let terms = tokens.iter().filter_map(|token| analyzer.term(&seed[token.span()]));
            let words: Vec<_> = terms.map(|key| numbers.get(&key).map_or(Word::UNKNOWN, |&id| Word(id))).collect();
            seed_terms.extend(words.iter().filter(|&&word| word != Word::UNKNOWN).map(|word| word.0));
            seed_terms.extend(neighbours(&words).map(&mut number_pair));
        }

        let wording = |words: &[Word]| words.iter().take(WORDING).fold(0, |hash, word| mix(hash, word.id().into()));
        let (wordings, quoted_weight) = rayon::join(
            || lexicon.texts().map(wording).collect(),
            || if tidy { quotes::weight(&Vec::from_iter(lexicon.texts())) } else { 1.0 },
        );
        let width = stems.len() + pairs.len();
        let count = |part: super::lexicon::Part| {
            let (mut counter, mut counts) = (Counter::new(width), SparseMatrix::with_capacity(width, part.words.len()));
            for words in part.texts() {
                counter.count(words, &pair_numbers, quoted_weight);
                counts.push(counter.row());
            }
            counts
        };
        let counts = lexicon.parts.into_par_iter().map(count).collect();
        Self {
            spellings: lexicon.spellings,
            of_spelling,
            stems,
            pairs,
            seeds: seed_terms,
            boilerplate,
            boilerplate_share,
            quoted_weight,
            counts,
            wordings,
        }
    }

    pub fn len(&self) -> usize {
        self.stems.len() + self.pairs.len()
    }

    /// The spelling to show for each term that has a column.
    pub fn shown_spellings(&self, columns: &[u32]) -> Vec<String> {
        let spellings = self.of_spelling.iter().map(|term| term.0).zip(&self.spellings);
        let mut wanted = Vec::from_iter(
            spellings.filter(|(term, _)| columns.get(*term as usize).is_some_and(|&column| column < Word::UNKNOWN.0)),
        );
        wanted.par_sort_by_key(|entry| entry.0);
        let counts = |(_, spelling): &(u32, &Spelling<'a>)| {
            (spelling.text, spelling.count as usize, spelling.mid_sentence as usize)
        };
        let each: Vec<_> = wanted
            .par_chunk_by(|a, b| a.0 == b.0)
            .map(|forms| (forms[0].0, shown_spelling(forms.iter().map(counts))))
            .collect();
        let mut shown = vec![String::new(); self.stems.len()];
        each.into_iter().for_each(|(term, spelling)| shown[term as usize] = spelling);
        shown
    }
}
