//! Chooses the vocabulary of a corpus and builds its document-term matrix.

use super::counter::{Word, pair_key};
use super::distinct::Distinct;
use super::terms::Terms;
use super::vocabulary::Vocabulary;
use super::{Weighting, duplicates, weighting};
use crate::linalg::{Row, SparseMatrix};
use crate::text::{Analyzer, display_form};
use crate::{Error, Result};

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
pub(crate) struct Learned {
    pub vocabulary: Vocabulary,
    /// A row for each distinct text that has a term.
    pub matrix: SparseMatrix,
    /// The text of each row.
    pub sources: Vec<usize>,
    /// Runs of identical rows, each for a text that is a subject of its own by its repetition alone.
    pub refrains: Vec<std::ops::Range<usize>>,
    /// How many texts each row stands for.
    pub copies: Vec<f32>,
    /// How many texts have no row for being copies.
    pub left_out: usize,
    /// For each term, whether it occurs in just as few rows as a term may.
    pub is_marginal: Vec<bool>,
}

impl VocabularyParams<'_> {
    pub fn learn(self, texts: &[&str]) -> Result<Learned> {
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

        let (kept, bounds) = self.choose(&terms, frequency, &Vec::from_iter(sources.iter().map(|&text| rows[text])));
        if kept.is_empty() {
            return Err(Error::NoTerms { documents: texts.len() });
        }
        // A word that is too common is no stranger, so it is ignored rather than unknown.
        let is_common = |term: usize| term < terms.stems.len() && frequency[term] > bounds.max;
        let mut columns = Vec::from_iter(
            (0..terms.len()).map(|term| if is_common(term) { Word::IGNORED.0 } else { Word::UNKNOWN.0 }),
        );
        (0..).zip(&kept).for_each(|(column, &term)| columns[term] = column);
        let idf: Vec<_> = kept.iter().map(|&term| weighting::idf(frequency[term], sources.len())).collect();
        let filler = distinct.filler.iter().map(|&text| columns[rows[text].columns[0] as usize]).collect();

        let empty = SparseMatrix::with_capacity(kept.len(), kept.iter().map(|&term| frequency[term] as usize).sum());
        let ((matrix, sources), vocabulary) = rayon::join(
            || self.fill(empty, sources, &rows, &columns, &idf),
            || Vocabulary { filler, ..self.assemble(&terms, &kept, &columns, idf.clone()) },
        );
        Ok(Learned {
            vocabulary,
            matrix,
            refrains: distinct.refrain_rows(&sources),
            copies: sources.iter().map(|&text| distinct.copies_per_row(text)).collect(),
            sources,
            left_out: (0..rows.len()).filter(|&text| distinct.is_copy(text) && has_terms(text)).count(),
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

    /// The terms to keep, single words first and each kind by falling frequency, which suits the cache.
    fn choose(&self, terms: &Terms, frequency: &[u32], rows: &[Row]) -> (Vec<usize>, Bounds) {
        let n = rows.len();
        let bounds = |min: usize, max: f64| Bounds {
            min: self.min_df.unwrap_or(min).try_into().unwrap_or(u32::MAX),
            max: (self.max_df.unwrap_or(max) * n as f64 + 1e-9) as u32,
        };
        // A small corpus has no rare words to spare, and half of it may well be one topic.
        let mut chosen = match n {
            0..100 => bounds(1, if n < 10 { 1.0 } else { 0.9 }),
            100..1000 => bounds(2, 0.5),
            _ => bounds(3, 0.5),
        };
        let is_emptied = |row: &&Row| !row.columns.iter().any(|&term| chosen.admits(frequency[term as usize]));
        if rows.iter().filter(is_emptied).count() * 4 > n {
            chosen = bounds(1, 1.0);
        }

        let mut is_seed = vec![false; terms.len()];
        terms.seeds.iter().for_each(|&term| is_seed[term as usize] = frequency[term as usize] > 0);
        let singles = terms.stems.len();
        let admitted = |term: usize| term < singles && chosen.admits(frequency[term]);
        let mut kept: Vec<_> = (0..terms.len()).filter(|&term| is_seed[term] || admitted(term)).collect();
        kept.sort_by_key(|&term| (!is_seed[term], std::cmp::Reverse(frequency[term])));
        kept.truncate(self.max_terms.max(terms.seeds.len()));
        kept.sort_by_key(|&term| term >= singles);
        (kept, chosen)
    }

    /// `columns` gives each term's column, or what it counts as without one.
    fn assemble(&self, terms: &Terms, kept: &[usize], columns: &[u32], idf: Vec<f32>) -> Vocabulary {
        let usual = terms.usual_spellings(columns);
        let (mut words, mut word_ends) = (String::new(), Vec::new());
        let mut pairs = crate::text::KeyMap::default();
        for &term in kept {
            if let Some(&(first, second)) = term.checked_sub(usual.len()).map(|pair| &terms.pairs[pair]) {
                words += &[first, second].map(|part| display_form(usual[part as usize])).join(" ");
                pairs.insert(pair_key((columns[first as usize], columns[second as usize])), columns[term]);
            } else {
                words += &display_form(usual[term]);
            }
            word_ends.push(words.len() as u32);
            words.push('\t');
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
            single_words: kept.len() - pairs.len(),
            analyzer: self.analyzer.clone(),
            boilerplate: terms.boilerplate.clone(),
            quoted_weight: terms.quoted_weight,
            filler: Vec::new(),
            weighting: self.weighting,
            words,
            word_ends,
            idf,
            pairs,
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
