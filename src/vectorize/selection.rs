//! Chooses the vocabulary of a corpus and builds its document-term matrix.

use super::clean::distinct::Distinct;
use super::clean::duplicates;
use super::counter::Word;
use super::terms::Terms;
use super::vocabulary::Vocabulary;
use super::weighting::{self, Weighting};
use crate::linalg::{Row, SparseMatrix};
use crate::text::Analyzer;
use crate::{Error, Result};

/// A term in more than this share of the documents tells no topic from another.
const MAX_DF: f64 = 0.5;
/// Below this many documents a corpus has no rare words to spare, and half of it may well be one topic, so only words
/// in more than this share are dropped. Below [`TINY`] none are.
const SMALL: (usize, f64) = (100, 0.9);
const TINY: usize = 10;
/// From this many documents, a word that only two of them share is mostly a name or a slip.
const LARGE: usize = 1000;
/// The bounds are lifted if they would leave more than one document in this many without a term.
const EMPTIED: usize = 4;

/// The fewest documents in which a term must occur, in a corpus of so many.
pub(crate) fn default_min_df(documents: usize) -> usize {
    1 + usize::from(documents >= SMALL.0) + usize::from(documents >= LARGE)
}

pub(crate) struct VocabularyParams<'a> {
    pub analyzer: Analyzer,
    pub weighting: Weighting,
    pub min_df: Option<usize>,
    pub max_df: Option<f64>,
    pub max_terms: usize,
    /// Words and phrases that no frequency bound removes.
    pub seeds: &'a [&'a str],
    /// Whether each text must keep a row of its own, even as a copy of another.
    pub is_fixed: &'a (dyn Fn(usize) -> bool + Sync),
    /// Whether each text can be placed without any term, by its sentence vector.
    pub needs_no_terms: &'a (dyn Fn(usize) -> bool + Sync),
}

/// A vocabulary and the matrix that it was learned from.
pub(crate) struct TrainingMatrix {
    pub vocabulary: Vocabulary,
    /// A row for each distinct text that has a term.
    pub matrix: SparseMatrix,
    /// The text of each row.
    pub sources: Vec<usize>,
    /// The sample weight of each row. It is 1, except in the last rows, each of which is for a text that is a subject of
    /// its own by its repetition alone.
    pub weights: Vec<f32>,
    /// How many texts each row stands for.
    pub copies: Vec<f32>,
    /// How many texts have no row for being copies.
    pub left_out: usize,
    /// The share of all content words that were boilerplate.
    pub boilerplate_share: f32,
    /// For each term, whether it occurs in just as few rows as a term may.
    pub is_marginal: Vec<bool>,
}

impl TrainingMatrix {
    /// Of no texts.
    pub fn empty(vocabulary: Vocabulary) -> Self {
        let (matrix, is_marginal) = (SparseMatrix::new(vocabulary.len()), vec![false; vocabulary.len()]);
        Self {
            vocabulary,
            matrix,
            sources: Vec::new(),
            weights: Vec::new(),
            copies: Vec::new(),
            left_out: 0,
            boilerplate_share: 0.0,
            is_marginal,
        }
    }

    /// With empty columns for those of `seeds` that no text has.
    pub fn with_seeds(mut self, seeds: &[&str]) -> Self {
        self.vocabulary.add_seeds(seeds, self.sources.len());
        self.is_marginal.resize(self.vocabulary.len(), false);
        // A seed is a term however few texts have it.
        seeds
            .iter()
            .flat_map(|seed| self.vocabulary.seed_terms(seed))
            .for_each(|(term, _)| self.is_marginal[term as usize] = false);
        Self { matrix: self.matrix.widened(self.vocabulary.len()), ..self }
    }

    /// With only these `rows`.
    pub fn select(self, rows: &[usize]) -> Self {
        let (sources, weights, copies) =
            rows.iter().map(|&row| (self.sources[row], self.weights[row], self.copies[row])).collect();
        Self { matrix: self.matrix.select(rows), sources, weights, copies, ..self }
    }
}

impl VocabularyParams<'_> {
    pub fn fit(self, texts: &[&str]) -> Result<TrainingMatrix> {
        // The other weightings are for analysis, where the matrix must be the plain one.
        let tidy = self.weighting == Weighting::TfIdf;
        let terms = Terms::read(texts, &self.analyzer, self.seeds, tidy);
        let rows: Vec<_> = terms.counts.iter().flat_map(SparseMatrix::rows).collect();
        let mut originals =
            if tidy { duplicates::originals(&rows, &terms.wordings, terms.len()) } else { (0..rows.len()).collect() };
        (0..rows.len()).filter(|&text| (self.is_fixed)(text)).for_each(|text| originals[text] = text);
        let has_terms = |text: usize| !rows[text].columns.is_empty();
        let distinct =
            Distinct::find(&rows, &originals, terms.len(), |text| has_terms(text) || (self.needs_no_terms)(text));
        let Distinct { sources, frequency, .. } = &distinct;

        let documents = sources.iter().map(|&text| distinct.weight(text)).sum();
        let (kept, bounds) = self.choose(&terms, frequency, &rows, sources, documents);
        if kept.is_empty() {
            return Err(Error::NoTerms { documents: texts.len() });
        }
        // A word that is too common is no stranger, so it is ignored rather than unknown.
        let is_common = |term: usize| term < terms.stems.len() && frequency[term] > bounds.max;
        let mut columns = Vec::from_iter(
            (0..terms.len()).map(|term| if is_common(term) { Word::IGNORED.0 } else { Word::UNKNOWN.0 }),
        );
        (0..).zip(&kept).for_each(|(column, &term)| columns[term] = column);
        let idf: Vec<_> = kept.iter().map(|&term| weighting::idf(frequency[term], documents)).collect();
        let filler = distinct.filler.iter().map(|&text| columns[rows[text].columns[0] as usize]).collect();

        let empty = SparseMatrix::with_capacity(kept.len(), kept.iter().map(|&term| frequency[term] as usize).sum());
        let ((matrix, sources), vocabulary) = rayon::join(
            || self.fill(empty, sources, &rows, &columns, &idf),
            || Vocabulary { filler, ..self.assemble(&terms, &kept, &columns, &idf) },
        );
        Ok(TrainingMatrix {
            vocabulary,
            matrix,
            weights: sources.iter().map(|&text| distinct.weight(text) as f32).collect(),
            copies: sources.iter().map(|&text| distinct.copies[text] as f32).collect(),
            boilerplate_share: terms.boilerplate_share,
            sources,
            left_out: (0..rows.len()).filter(|&text| distinct.copies[text] == 0 && has_terms(text)).count(),
            is_marginal: kept.iter().map(|&term| frequency[term] <= bounds.min).collect(),
        })
    }

    /// Adds a row of weights to `matrix` for each of `texts` that is still usable, and gives those texts.
    fn fill(
        &self,
        mut matrix: SparseMatrix,
        texts: &[usize],
        counts: &[Row],
        columns: &[u32],
        idf: &[f32],
    ) -> (SparseMatrix, Vec<usize>) {
        let (mut sources, mut kept, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for &text in texts {
            kept.clear();
            values.clear();
            for (term, count) in counts[text].iter().filter(|(term, _)| columns[*term] < Word::UNKNOWN.0) {
                kept.push(columns[term]);
                values.push(count);
            }
            self.weighting.apply(&kept, &mut values, idf);
            if !values.is_empty() || (self.needs_no_terms)(text) {
                matrix.push(Row { columns: &kept, values: &values });
                sources.push(text);
            }
        }
        (matrix, sources)
    }

    /// The terms to keep, single words first and each kind by falling frequency, which suits the cache. The
    /// `sources` among the `rows` weigh `n` documents in all.
    fn choose(
        &self,
        terms: &Terms,
        frequency: &[u32],
        rows: &[Row],
        sources: &[usize],
        n: usize,
    ) -> (Vec<usize>, Bounds) {
        let bounds = |min: usize, max: f64| Bounds {
            min: self.min_df.unwrap_or(min).try_into().unwrap_or(u32::MAX),
            max: (self.max_df.unwrap_or(max) * n as f64 + 1e-9) as u32,
        };
        let max_df = if n < TINY {
            1.0
        } else if n < SMALL.0 {
            SMALL.1
        } else {
            MAX_DF
        };
        let mut chosen = bounds(default_min_df(n), max_df);
        let is_emptied =
            |&text: &usize| !rows[text].columns.iter().any(|&term| chosen.admits(frequency[term as usize]));
        let emptied = Vec::from_iter(sources.iter().copied().filter(is_emptied));
        if emptied.len() * EMPTIED > n {
            chosen = bounds(1, 1.0);
        }

        let mut is_seed = vec![false; terms.len()];
        terms.seeds.iter().for_each(|&term| is_seed[term as usize] = frequency[term as usize] > 0);
        // A labelled text that has only rare words keeps them, or its label could not be learned.
        let labelled = emptied.into_iter().filter(|&text| self.min_df.is_none() && (self.is_fixed)(text));
        labelled
            .flat_map(|text| rows[text].columns)
            .for_each(|&term| is_seed[term as usize] |= frequency[term as usize] < chosen.min);
        let singles = terms.stems.len();
        let admitted = |term: usize| term < singles && chosen.admits(frequency[term]);
        let mut kept: Vec<_> = (0..terms.len()).filter(|&term| is_seed[term] || admitted(term)).collect();
        kept.sort_by_key(|&term| (!is_seed[term], std::cmp::Reverse(frequency[term])));
        kept.truncate(self.max_terms.max(terms.seeds.len()));
        kept.sort_by_key(|&term| term >= singles);
        (kept, chosen)
    }

    /// `columns` gives each term's column, or what it counts as without one.
    fn assemble(&self, terms: &Terms, kept: &[usize], columns: &[u32], idf: &[f32]) -> Vocabulary {
        let shown = terms.shown_spellings(columns);
        let mut vocabulary = Vocabulary::new(self.analyzer.clone(), self.weighting);
        for (&term, &idf) in kept.iter().zip(idf) {
            if let Some(&(first, second)) = term.checked_sub(shown.len()).map(|pair| &terms.pairs[pair]) {
                let column = vocabulary.push(&[first, second].map(|part| shown[part as usize].as_str()).join(" "), idf);
                vocabulary.insert_pair([columns[first as usize], columns[second as usize], column]);
            } else {
                vocabulary.push(&shown[term], idf);
            }
        }
        let stems = terms.stems.iter().copied().zip(columns.iter().copied());
        let spellings = terms.spellings.iter().zip(&terms.of_spelling).filter_map(|(spelling, &term)| match term {
            // Numbers are quick to recognise, and the hash of an account number could be reversed.
            Word::IGNORED if spelling.text.len() > 2 && spelling.text.starts_with(char::is_numeric) => None,
            Word::IGNORED => Some((spelling.key, term.0)),
            _ => (spelling.count > 1).then(|| (spelling.key, columns[term.0 as usize])),
        });
        Vocabulary {
            columns: stems.chain(spellings).filter(|(_, column)| *column != Word::UNKNOWN.0).collect(),
            boilerplate: terms.boilerplate.clone(),
            quoted_weight: terms.quoted_weight,
            ..vocabulary
        }
    }
}

/// The fewest and the most rows in which a term may occur.
#[derive(Clone, Copy)]
struct Bounds {
    min: u32,
    max: u32,
}

impl Bounds {
    fn admits(self, frequency: u32) -> bool {
        (self.min..=self.max).contains(&frequency)
    }
}
