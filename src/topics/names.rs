//! Describes topics by their most distinctive terms, and gives them names that differ.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::phrases::Phrase;
use crate::linalg::SparseMatrix;
use crate::lsa::Vocabulary;
use crate::text::is_bland;

/// The terms listed for a topic.
pub(crate) const TERMS: usize = 10;
/// The words or phrases in a name.
const NAME_PARTS: usize = 3;

/// The best single-word terms of each group of rows, with their part in the Kullback-Leibler divergence of
/// the group from the other groups: p ln(p / q), which is high for a term both frequent and particular.
pub(crate) fn distinctive_terms(
    terms: &SparseMatrix,
    groups: &[&[usize]],
    vocabulary: &Vocabulary,
) -> Vec<Vec<(usize, f32)>> {
    let sums_of = |rows: &mut dyn Iterator<Item = &usize>| {
        let mut sums = vec![0.0; terms.width()];
        rows.for_each(|&row| terms.row(row).iter().for_each(|(term, value)| sums[term] += value));
        let total: f32 = sums.iter().sum();
        (sums, total)
    };
    let (all, all_total) = sums_of(&mut groups.iter().copied().flatten());
    let describe = |rows: &&[usize]| {
        let (sums, total) = sums_of(&mut rows.iter());
        let score = |term: usize| {
            let p = sums[term] / total;
            // The floor stops a term that no other group has from winning on that alone.
            let q = (all[term] - sums[term]).max(0.0) / (all_total - total).max(1e-3) + 0.02 * p;
            (term, p * (p / q).ln())
        };
        let mut scored: Vec<_> = (0..vocabulary.single_words()).filter(|&term| sums[term] > 0.0).map(score).collect();
        let by_score = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        if scored.len() > 4 * TERMS {
            scored.select_nth_unstable_by(4 * TERMS, by_score);
            scored.truncate(4 * TERMS);
        }
        scored.sort_by(by_score);
        if scored.iter().any(|&(term, _)| !is_bland(vocabulary.word(term))) {
            scored.retain(|&(term, _)| !is_bland(vocabulary.word(term)));
        }
        // A term that all groups share ranks last, but a small vocabulary would still list it.
        let least = scored.first().map_or(0.0, |best| best.1.min(best.1 / 20.0));
        scored.retain(|&(_, score)| score >= least);
        scored.truncate(2 * TERMS);
        scored
    };
    groups.par_iter().map(describe).collect()
}

/// Hands out names, no two of which are the same words in any order or inflection.
pub(crate) struct Namer {
    given: BTreeSet<String>,
    term_sets: BTreeSet<BTreeSet<u32>>,
}

impl Namer {
    /// `given` are the names that exist already.
    pub fn new<'a>(given: impl Iterator<Item = &'a str>) -> Self {
        Self { given: given.map(str::to_lowercase).collect(), term_sets: BTreeSet::new() }
    }

    /// The first few of `phrases`, or more if those are taken.
    pub fn name(&mut self, phrases: &[(Phrase, f32)], id: u32) -> String {
        let first = |length: usize| phrases.iter().take(length).map(|(phrase, _)| phrase);
        let text = |length| Vec::from_iter(first(length).map(|phrase| phrase.text.as_str())).join(", ");
        let terms = |length| first(length).flat_map(|phrase| phrase.terms.iter().copied()).collect::<BTreeSet<_>>();
        let is_free = |&length: &usize| {
            !self.given.contains(&text(length).to_lowercase()) && !self.term_sets.contains(&terms(length))
        };
        let name = match (NAME_PARTS..=2 * NAME_PARTS).find(is_free).filter(|_| !phrases.is_empty()) {
            Some(length) => {
                self.term_sets.insert(terms(length));
                text(length)
            }
            None => format!("{} ({id})", if phrases.is_empty() { "topic".into() } else { text(NAME_PARTS) }),
        };
        self.given.insert(name.to_lowercase());
        name
    }
}
