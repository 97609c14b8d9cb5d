//! Finds a small group of documents that shares next to nothing with the rest, such as a few in another language.
//!
//! Left in the nearest cluster, the group would make all its words strong evidence for a topic that they have nothing to
//! do with. The search starts from the documents that fit their clusters worst, and drops those that mostly use words
//! from outside the group, until none is left to drop.

use super::em::Mixture;
use super::partition::Partition;
use super::points::Points;

/// One document in this many is a candidate. A larger group wins a cluster of its own.
const CANDIDATES: usize = 12;
/// A term is the group's own if the group has this share of the documents that use it.
const OWN_TERM: f32 = 0.8;
/// A stray has this share of its squared weights on the group's own terms; the rest allows for names and numbers.
const OWN_WEIGHT: f32 = 0.7;
/// Short texts on one rare subject have a word or two of their own. A stray has more.
const MIN_OWN_TERMS: usize = 4;

/// The rows of the strays, in order. `mixture` was estimated from `points` and `partition`.
pub(crate) fn strays(points: &Points, mixture: &Mixture, partition: &Partition) -> Vec<usize> {
    let mut group = mixture.worst_fitting(points.len() / CANDIDATES);
    // A cluster that is mostly candidates is their own topic already.
    let groups = partition.groups();
    let is_whole = Vec::from_iter(
        groups.iter().map(|rows| 2 * rows.iter().filter(|row| group.binary_search(row).is_ok()).count() > rows.len()),
    );
    group.retain(|&row| !is_whole[partition.members[row].best()]);
    let frequencies = |rows: &mut dyn Iterator<Item = usize>| {
        let mut frequencies = vec![0_u32; points.terms.width()];
        rows.flat_map(|row| points.terms.row(row).columns).for_each(|&term| frequencies[term as usize] += 1);
        frequencies
    };
    let everywhere = frequencies(&mut (0..points.len()));
    loop {
        let (before, within) = (group.len(), frequencies(&mut group.iter().copied()));
        group.retain(|&row| {
            // A word that occurs once connects a document with nothing.
            let shared = points.terms.row(row).iter().filter(|&(term, _)| everywhere[term] > 1);
            let own = shared.clone().filter(|&(term, _)| within[term] as f32 >= OWN_TERM * everywhere[term] as f32);
            let square = |(_, value): (usize, f32)| value * value;
            own.clone().count() >= MIN_OWN_TERMS
                && own.map(square).sum::<f32>() >= OWN_WEIGHT * shared.map(square).sum::<f32>()
        });
        if group.len() == before {
            return group;
        }
    }
}
