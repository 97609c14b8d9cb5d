//! Chooses the vocabulary of a corpus and builds its document-term matrix.

use super::counter::{Word, pair_key};
use super::duplicates::Repeats;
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
    pub is_fixed: &'a dyn Fn(usize) -> bool,
    /// Whether each text can be placed without any term, by its sentence vector.
    pub needs_no_terms: &'a dyn Fn(usize) -> bool,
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
        let mut copies = vec![0; rows.len()];
        originals.iter().for_each(|&original| copies[original] += 1);
        let has_terms = |text: &usize| !rows[*text].columns.is_empty();
        let mut sources: Vec<_> = (0..rows.len())
            .filter(|&text| copies[text] > 0)
            .filter(|text| has_terms(text) || (self.needs_no_terms)(*text))
            .collect();
        let left_out = (0..rows.len()).filter(|&text| copies[text] == 0).filter(has_terms).count();

        let mut frequency = vec![0; terms.len()];
        let tally = |frequency: &mut [u32], text: usize, times: i32| {
            rows[text]
                .columns
                .iter()
                .for_each(|&term| frequency[term as usize] = frequency[term as usize].saturating_add_signed(times));
        };
        sources.iter().for_each(|&text| tally(&mut frequency, text, 1));
        let Repeats { refrains, filler } = Repeats::find(&rows, &copies, &sources, &frequency);
        // Enough rows to pass the frequency bounds and to win an axis of the latent space.
        let repeats = (sources.len() / 50).max(3);
        sources.retain(|text| !refrains.contains(text) && !filler.contains(text));
        filler.iter().for_each(|&text| tally(&mut frequency, text, -1));
        for &text in &refrains {
            sources.extend(std::iter::repeat_n(text, repeats));
            tally(&mut frequency, text, repeats as i32 - 1);
        }

        let (kept, bounds) =
            self.choose(&terms, &frequency, &sources.iter().map(|&text| rows[text]).collect::<Vec<_>>());
        let mut columns = vec![Word::UNKNOWN.0; terms.len()];
        (0..).zip(&kept).for_each(|(column, &term)| columns[term] = column);
        let idf: Vec<_> = kept.iter().map(|&term| weighting::idf(frequency[term], sources.len())).collect();

        let mut matrix =
            SparseMatrix::with_capacity(kept.len(), kept.iter().map(|&term| frequency[term] as usize).sum());
        let (mut row_columns, mut values) = (Vec::new(), Vec::new());
        sources.retain(|&text| {
            row_columns.clear();
            values.clear();
            for (term, count) in rows[text].iter().filter(|(term, _)| columns[*term] != Word::UNKNOWN.0) {
                row_columns.push(columns[term]);
                values.push(count);
            }
            self.weighting.apply(&row_columns, &mut values, &idf);
            let is_usable = !values.is_empty() || (self.needs_no_terms)(text);
            if is_usable {
                matrix.push(Row { columns: &row_columns, values: &values });
            }
            is_usable
        });
        if kept.is_empty() {
            return Err(Error::NoTerms { documents: texts.len() });
        }
        let first_row = |text| sources.iter().position(|source| source == text);
        let share = |text| if refrains.contains(text) { repeats as f32 } else { 1.0 };
        let copies = sources.iter().map(|text| copies[*text] as f32 / share(text)).collect();
        let refrains = refrains.iter().filter_map(first_row).map(|first| first..first + repeats).collect();
        let is_marginal = kept.iter().map(|&term| frequency[term] <= bounds.min).collect();

        // A word that is too common is no stranger, so it is ignored rather than unknown.
        (0..terms.stems.len()).filter(|&term| frequency[term] > bounds.max).for_each(|term| {
            columns[term] = if columns[term] == Word::UNKNOWN.0 { Word::IGNORED.0 } else { columns[term] };
        });
        let filler = filler.iter().map(|&text| columns[rows[text].columns[0] as usize]).collect();
        let vocabulary = Vocabulary { filler, ..self.assemble(&terms, &kept, &columns, idf) };
        Ok(Learned { vocabulary, matrix, sources, refrains, copies, left_out, is_marginal })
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
    fn assemble(self, terms: &Terms, kept: &[usize], columns: &[u32], idf: Vec<f32>) -> Vocabulary {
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
            analyzer: self.analyzer,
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
