//! How far each cluster is more than an accident of one fit: whether searches on resamples find it again
//! (cluster-wise stability; Hennig 2007).

use super::partition::Partition;
use crate::evaluate::best_match;

/// The result of a search on some of the documents.
pub(crate) struct Resample {
    pub rows: Vec<usize>,
    pub partition: Partition,
}

/// For each cluster of `partition`, the share of its documents that resamples put together again; 1 with no resamples.
/// `answers` gives each document's best cluster and that cluster's probability.
pub(crate) fn stability(partition: &Partition, answers: &[(usize, f32)], resamples: &[Resample]) -> Vec<f32> {
    let count = partition.count;
    if resamples.is_empty() {
        return vec![1.0; count];
    }
    // A real topic is found again by some resample, though any one of them may have bad luck.
    let (mut best, mut overall) = (vec![0.0_f32; count], 0.0);
    for Resample { rows, partition: theirs } in resamples {
        let ours = Partition::hard(rows.iter().map(|&row| answers[row].0), count);
        let matched = best_match(&ours.overlaps(theirs));
        // A document on a border says little about its cluster, so each counts by the square of its probability.
        let mut tallies = vec![(f32::EPSILON, f32::EPSILON); count];
        for (&row, member) in rows.iter().zip(&theirs.members) {
            let (cluster, probability) = answers[row];
            tallies[cluster].0 += probability * probability * f32::from(matched[cluster] == Some(member.best()));
            tallies[cluster].1 += probability * probability;
        }
        // A resample has no say on a cluster of which it saw nothing.
        let mut is_seen = vec![false; count];
        rows.iter().for_each(|&row| is_seen[partition.members[row].best()] = true);
        tallies.iter_mut().zip(is_seen).filter(|(_, is_seen)| !is_seen).for_each(|(tally, _)| tally.0 = tally.1);
        best.iter_mut().zip(&tallies).for_each(|(best, (agreed, all))| *best = best.max(agreed / all));
        let (agreed, all) = tallies.iter().fold((0.0, 0.0), |sum, tally| (sum.0 + tally.0, sum.1 + tally.1));
        overall += agreed / all / resamples.len() as f32;
    }
    // The figure for one cluster is noisy, hence the mean with that for all.
    best.into_iter().map(|best| (best + overall) / 2.0).collect()
}
