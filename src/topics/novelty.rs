//! Finds the themes in a corpus that an earlier model didn't know.

use super::merge::Merger;
use super::partition::{Membership, Partition};
use super::points::Points;
use super::refine::Estimate;
use super::search::Search;

/// A handful of documents is not yet a theme.
const MIN_DOCUMENTS: usize = 5;
/// A cluster is new if its median document is less familiar than this, where 1 is typical and 0 is refused.
const UNFAMILIAR: f32 = 0.4;

/// Moves the documents of new themes out of `partition`'s topics, into new ones at its end. `familiarity` is
/// what the earlier model made of each document, and none where it is pinned.
pub(crate) fn add_new_themes(
    points: &Points,
    partition: &mut Partition,
    familiarity: &[Option<f32>],
    min_size: usize,
    seed: u64,
) {
    let known = partition.count;
    let clusters = (2 * known + 6).min(points.len() / MIN_DOCUMENTS).max(1);
    let mut search = Search::start(points, clusters, seed);
    search.refine(5);
    for rows in search.partition.groups() {
        let mut values: Vec<_> = rows.iter().filter_map(|&row| familiarity[row]).collect();
        values.sort_by(f32::total_cmp);
        if values.len() * 2 > rows.len() && values[values.len() / 2] < UNFAMILIAR {
            let free = rows.iter().filter(|&&row| familiarity[row].is_some());
            free.for_each(|&row| partition.members[row] = Membership::only(partition.count));
            partition.count += 1;
        }
    }
    if partition.count == known {
        return;
    }

    // New clusters join until they are as distinct from each other as the old topics are.
    let mut estimate = Estimate::of(points, partition);
    let mut merger = Merger::new(points, &mut estimate);
    let grain = merger.typical_cost(0..known);
    while merger.join_cheapest(|pair| pair.first >= known && pair.cosine > 0.05 && pair.cost < grain) {}
    let least = min_size.max(MIN_DOCUMENTS) as f32;
    while merger.join_cheapest(|pair| {
        (pair.first >= known && pair.sizes.0 < least) || (pair.second >= known && pair.sizes.1 < least)
    }) {}
    partition.rename(&merger.names());
}
