//! Topics that are steered: each is held near an anchor while it is refined.

use super::discover::discover;
use super::partition::{Membership, Partition};
use super::points::Points;
use super::refine::{Estimate, Guide};
use super::Found;
use crate::evaluate::best_match;
use crate::knob;
use crate::linalg::Row;
use crate::linalg::dense::{Dense, multiply};
use crate::linalg::kernels::{add_scaled, argmax, normalize, padded, softmax};

/// Where a topic should be, and how firmly it is held there.
pub(crate) struct Anchor {
    direction: Vec<f32>,
    /// What one standard deviation of cosine to the anchor adds to a score.
    pull: f32,
}

impl Anchor {
    /// At the centre of some documents. They are few or provisional, so it pulls gently.
    pub fn of_rows(points: &Points, rows: &[usize]) -> Self {
        let mut direction = points.positions.select(rows.iter().copied()).mean();
        normalize(&mut direction);
        Self { direction, pull: knob("PULLX", 1.0) }
    }

    /// Between the seeds' own centred `position`, the documents that use the `seeds`, and the `examples`.
    pub fn of_seeds(points: &Points, seeds: Row, position: &[f32], examples: &[usize]) -> Self {
        let mut weights = vec![0.0; points.terms.width()];
        seeds.iter().for_each(|(term, weight)| weights[term] = weight);
        let hits = |row: usize| points.terms.row(row).iter().map(|(term, value)| value * weights[term]).sum();
        let mut direction = points.positions.weighted_sum(hits);
        normalize(&mut direction);
        add_scaled(&mut direction, knob("SEEDPOS", 1.0), position);
        if !examples.is_empty() {
            add_scaled(&mut direction, 1.0, &Self::of_rows(points, examples).direction);
        }
        normalize(&mut direction);
        Self { direction, pull: knob("PULL", 3.0) }
    }
}

/// Each document's cosine to each anchor, standardised over the corpus and multiplied by the anchor's pull.
fn guess(points: &Points, anchors: &[Anchor]) -> Dense {
    let width = padded(anchors.len());
    let directions = Dense { values: anchors.iter().flat_map(|a| a.direction.clone()).collect(), width: points.positions.width };
    let mut guess = Dense::zeros(points.len(), width);
    multiply(points.positions.view(), directions.transposed(width).view(), &mut guess.values);
    let mean = guess.mean();
    let mut variance = vec![0.0; width];
    for row in guess.values.chunks_exact_mut(width) {
        add_scaled(row, -1.0, &mean);
        variance.iter_mut().zip(row).for_each(|(variance, value)| *variance += *value * *value / points.len() as f32);
    }
    let factors: Vec<_> = anchors.iter().zip(variance).map(|(anchor, variance)| anchor.pull / variance.sqrt().max(1e-3)).collect();
    for row in guess.values.chunks_exact_mut(width) {
        row.iter_mut().zip(&factors).for_each(|(value, factor)| *value *= factor);
    }
    guess
}

/// The documents of `total` discovered topics, but for the topic that each anchor resembles most.
pub(crate) fn beside(points: &Points, anchors: &[Anchor], total: usize, seed: u64) -> Vec<Vec<usize>> {
    let groups = discover(points, total, seed).partition.groups();
    let guess = guess(points, anchors);
    let affinity = |anchor: usize, rows: &Vec<usize>| {
        let mean = rows.iter().map(|&row| guess.row(row)[anchor]).sum::<f32>() / rows.len().max(1) as f32;
        // The matching takes whole numbers above zero.
        (1e3 * (mean + 100.0)) as usize
    };
    let table: Vec<Vec<_>> = (0..anchors.len()).map(|anchor| groups.iter().map(|rows| affinity(anchor, rows)).collect()).collect();
    let taken = best_match(&table);
    let free = groups.into_iter().enumerate().filter(|(group, rows)| !taken.contains(&Some(*group)) && !rows.is_empty());
    free.map(|(_, rows)| rows).collect()
}

/// A topic for each anchor, and then one for each group of rows that was discovered `beside` them.
pub(crate) fn anchored(points: &Points, mut anchors: Vec<Anchor>, beside: &[Vec<usize>], pinned: Vec<Option<usize>>) -> Found {
    // An anchor with a weaker pull than its rivals would lose its clearest documents to them.
    let pull = anchors.iter().map(|anchor| anchor.pull).fold(0.0, f32::max);
    anchors.extend(beside.iter().map(|rows| Anchor::of_rows(points, rows)));
    anchors.iter_mut().for_each(|anchor| anchor.pull = pull);
    let (count, guess) = (anchors.len(), guess(points, &anchors));
    let start = |(row, pin): (&[f32], &Option<usize>)| {
        let mut scores: Vec<_> = row[..count].iter().map(|score| score * knob("START", 3.0) / pull).collect();
        softmax(&mut scores);
        pin.map_or_else(|| Membership::from_probabilities(&scores), Membership::only)
    };
    let mut partition = Partition { members: guess.rows().zip(&pinned).map(start).collect(), count };
    let _ = argmax;
    Estimate::default().refine(points, &mut partition, &Guide { guess: Some(guess), pinned }, knob("GSTEPS", 15.0) as usize);
    Found { partition, rivals: Vec::new() }
}

/// Refines a division that exists already, with each document leaning towards where it is now.
pub(crate) fn continued(points: &Points, mut partition: Partition, pinned: Vec<Option<usize>>) -> Found {
    let mut guess = Dense::zeros(points.len(), padded(partition.count));
    for (row, member) in partition.members.iter().enumerate() {
        guess.row_mut(row)[member.best()] = knob("STAY", 4.0);
    }
    Estimate::default().refine(points, &mut partition, &Guide { guess: Some(guess), pinned }, 5);
    Found { partition, rivals: Vec::new() }
}
