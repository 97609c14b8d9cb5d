//! Ranks the terms that tell each topic from the others.

use rayon::prelude::*;

use crate::linalg::SparseVector;
use crate::text::is_bland;
use crate::vectorize::Vocabulary;

/// The terms listed for a topic.
pub(crate) const TERMS: usize = 10;
/// Candidates for each of those, since some are too general to show, and others end up in one phrase.
const CANDIDATES: usize = 4 * TERMS;
/// Other topics are taken to have at least this share of a term's frequency, so that a term which they lack doesn't win
/// on that alone.
const FLOOR: f32 = 0.02;
/// A term that scores less than this share of the best is shared by all topics. Only a small vocabulary would list it.
const LEAST_SCORE: f32 = 0.05;

/// The best single-word terms of each topic, given the `sums` of its term weights, with their part in the
/// Kullback-Leibler divergence of the topic from the others: p ln(p / q), which is high for a term both frequent and
/// particular.
pub(crate) fn distinctive_terms(sums: &[SparseVector], vocabulary: &Vocabulary) -> Vec<Vec<(usize, f32)>> {
    let mut all = vec![0.0; vocabulary.len()];
    sums.iter().flat_map(|sums| sums.row().iter()).for_each(|(term, sum)| all[term] += sum);
    let (all_total, is_pair) = (all.iter().sum::<f32>(), vocabulary.pair_mask());
    let describe = |sums: &SparseVector| {
        let total = sums.sum();
        let score = |(term, sum): (usize, f32)| {
            let p = sum / total;
            let q = (all[term] - sum).max(0.0) / (all_total - total).max(1e-3) + FLOOR * p;
            (term, p * (p / q).ln())
        };
        let mut scored: Vec<_> = sums.row().iter().filter(|(term, _)| !is_pair[*term]).map(score).collect();
        let by_score = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        if scored.len() > CANDIDATES {
            scored.select_nth_unstable_by(CANDIDATES, by_score);
            scored.truncate(CANDIDATES);
        }
        scored.sort_by(by_score);
        if scored.iter().any(|&(term, _)| !is_bland(vocabulary.word(term))) {
            scored.retain(|&(term, _)| !is_bland(vocabulary.word(term)));
        }
        let least = scored.first().map_or(0.0, |best| best.1.min(LEAST_SCORE * best.1));
        scored.retain(|&(_, score)| score >= least);
        scored.truncate(CANDIDATES / 2);
        scored
    };
    sums.par_iter().map(describe).collect()
}
