//! Which documents should lie together on the map.

use rayon::prelude::*;

use super::sample::Membership;
use crate::linalg::dense::{Dense, multiply, view};

/// Enough to hold a topic together, few enough to show the groups inside it.
const NEIGHBOURS: usize = 12;
/// Added to the cosine of two documents that are surely in one topic, and again if in one subtopic. Topics rest on
/// single terms too, which the vectors blur.
const TOPIC_BONUS: f32 = 0.3;
const SUBTOPIC_BONUS: f32 = 0.08;
/// Rows to a task; their cosines to all documents stay in the cache.
const BLOCK: usize = 64;

/// For each of the unit `vectors`, its nearest others and those that have it among theirs.
pub fn neighbours(vectors: &Dense, memberships: &[Membership]) -> Vec<Vec<usize>> {
    let n = vectors.len();
    let blocks = vectors.values.par_chunks(BLOCK * vectors.width).enumerate();
    let nearest: Vec<Vec<usize>> = blocks
        .map_init(Vec::new, |cosines, (block, rows)| {
            cosines.resize(rows.len() / vectors.width * n, 0.0);
            multiply(view(rows, vectors.width), vectors.view().transpose(), cosines);
            let rows = cosines.chunks_exact(n).zip(block * BLOCK..);
            Vec::from_iter(rows.map(|(cosines, own)| nearest(own, cosines, memberships)))
        })
        .flatten_iter()
        .collect();
    let mut both_ways = nearest.clone();
    for (own, others) in nearest.iter().enumerate() {
        others.iter().filter(|&&other| !nearest[other].contains(&own)).for_each(|&other| both_ways[other].push(own));
    }
    both_ways
}

fn nearest(own: usize, cosines: &[f32], memberships: &[Membership]) -> Vec<usize> {
    // Among few documents, a dozen neighbours would join each to most of its topic, and the island would be a ring.
    let wanted = NEIGHBOURS.min(cosines.len().isqrt().div_ceil(3));
    let mine = memberships[own];
    let most_bonus = mine.hold * (TOPIC_BONUS + mine.subtopic.map_or(0.0, |_| SUBTOPIC_BONUS));
    let (mut best, mut floor) = (Vec::<(f32, usize)>::with_capacity(wanted + 1), f32::MIN);
    for (other, &cosine) in cosines.iter().enumerate() {
        if cosine + most_bonus <= floor || other == own {
            continue;
        }
        let theirs = memberships[other];
        let bonus = TOPIC_BONUS * f32::from(mine.topic == theirs.topic)
            + SUBTOPIC_BONUS * f32::from(mine.subtopic.is_some() && mine.subtopic == theirs.subtopic);
        let score = cosine + bonus * mine.hold * theirs.hold;
        if score > floor {
            best.insert(best.partition_point(|&(kept, _)| kept >= score), (score, other));
            best.truncate(wanted);
            floor = best.get(wanted - 1).map_or(floor, |&(worst, _)| worst);
        }
    }
    best.into_iter().map(|(_, other)| other).collect()
}
