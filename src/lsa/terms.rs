//! Every term of a corpus, before any is left out for being too rare or too common.

use rayon::prelude::*;

use super::counter::{Counter, Word, neighbours, pair_key};
use super::footers;
use super::lexicon::{Lexicon, Spelling};
use crate::linalg::SparseMatrix;
use crate::text::{Analyzer, Boilerplate, KeyMap, tokenize};

pub(super) struct Terms<'a> {
    pub spellings: Vec<Spelling<'a>>,
    /// The term of each spelling.
    pub of_spelling: Vec<Word>,
    /// The key of each single-word term.
    pub stems: Vec<u64>,
    /// The two terms of each pair. Pairs are numbered after the single words.
    pub pairs: Vec<(u32, u32)>,
    /// The terms and pairs of the seed phrases that occur.
    pub seeds: Vec<u32>,
    pub boilerplate: Boilerplate,
    /// The count of each term in each text, in consecutive parts.
    pub counts: Vec<SparseMatrix>,
}

impl<'a> Terms<'a> {
    pub fn read(texts: &[&'a str], analyzer: &Analyzer, seeds: &[&str], with_pairs: bool) -> Self {
        let mut lexicon = Lexicon::read(texts);
        crate::tick("lexicon");
        let keys: Vec<_> = lexicon.spellings.par_iter().with_min_len(512).map(|word| analyzer.term(word.text)).collect();
        let (mut numbers, mut stems) = (KeyMap::with_capacity_and_hasher(keys.len(), Default::default()), Vec::new());
        let mut number = |key| {
            Word(*numbers.entry(key).or_insert_with(|| {
                stems.push(key);
                stems.len() as u32 - 1
            }))
        };
        let of_spelling: Vec<_> = keys.into_iter().map(|key| key.map_or(Word::IGNORED, &mut number)).collect();
        crate::tick("stems");

        let boilerplate = footers::find(&lexicon, &of_spelling);
        crate::tick("footers");
        let Lexicon { spellings, parts } = &mut lexicon;
        parts.par_iter_mut().for_each(|part| {
            let mut keys = Vec::new();
            part.for_each_text_mut(|words| {
                keys.clear();
                if !boilerplate.is_empty() {
                    keys.extend(words.iter().map(|word| spellings[word.id() as usize].key));
                }
                words.iter_mut().for_each(|word| *word = Word::new(of_spelling[word.id() as usize].0, word.is_quoted()));
                boilerplate.blank(keys.iter().copied(), words, Word::IGNORED);
            });
        });

        let (mut pair_numbers, mut pairs) = (KeyMap::default(), Vec::new());
        let mut number_pair = |pair| {
            *pair_numbers.entry(pair_key(pair)).or_insert_with(|| {
                pairs.push(pair);
                (stems.len() + pairs.len() - 1) as u32
            })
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
        if with_pairs && is_terse(&lexicon) {
            lexicon.texts().flat_map(neighbours).for_each(|pair| _ = number_pair(pair));
        }

        let width = stems.len() + pairs.len();
        let count = |part: super::lexicon::Part| {
            let (mut counter, mut counts) = (Counter::new(width), SparseMatrix::with_capacity(width, part.words.len()));
            for words in part.texts() {
                counter.count(words, &pair_numbers);
                counts.push(counter.row());
            }
            counts
        };
        let counts = lexicon.parts.into_par_iter().map(count).collect();
        crate::tick("counts");
        Self { spellings: lexicon.spellings, of_spelling, stems, pairs, seeds: seed_terms, boilerplate, counts }
    }

    pub fn len(&self) -> usize {
        self.stems.len() + self.pairs.len()
    }

    /// For each single-word term, the spelling to show.
    pub fn usual_spellings(&self) -> Vec<&'a str> {
        let mut best = vec![(0, ""); self.stems.len()];
        for (spelling, term) in self.spellings.iter().zip(&self.of_spelling).filter(|(_, term)| **term != Word::IGNORED) {
            // Headlines and the starts of sentences give capitals to words that have none of their own.
            let weight = u64::from(spelling.count) * if spelling.text.starts_with(char::is_uppercase) { 1 } else { 3 };
            if weight > best[term.0 as usize].0 {
                best[term.0 as usize] = (weight, spelling.text);
            }
        }
        best.into_iter().map(|(_, text)| text).collect()
    }
}

/// Whether the typical text has so few terms that their order adds something.
fn is_terse(lexicon: &Lexicon) -> bool {
    let limit = crate::knob("TERSE", 0.0) as usize;
    let is_short = |words: &&[Word]| words.iter().filter(|word| word.id() != Word::IGNORED.0).take(limit).count() < limit;
    2 * lexicon.texts().filter(is_short).count() > lexicon.texts().count()
}
