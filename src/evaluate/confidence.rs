//! Whether the stated confidence can be acted on.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::stats::{Proportion, share};

/// The lower edges of the bands that confidences are counted in: tenths, with the last cut finer.
const EDGES: [f64; 12] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99];
/// The calibration error's usual number of equal bins.
const BINS: usize = 10;
/// A model gives its confidence to four decimals, so a threshold is sought in this many steps.
const STEPS: f32 = 1e4;

/// What refusing every answer under a confidence would give.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Threshold {
    /// The least confidence accepted.
    pub min_confidence: f64,
    /// The share of all documents that still get a topic.
    pub answered: f64,
    /// The share of those that are right; none if no answer is left.
    pub accuracy: Option<f64>,
}

/// The lowest threshold at which a wanted share of the answers are right.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PrecisionTarget {
    /// The share that was wanted.
    pub target: f64,
    /// The least confidence to accept; none if no threshold reaches the target.
    pub min_confidence: Option<f64>,
    /// The share of all documents that then get a topic.
    pub answered: f64,
    /// The share of those that are right.
    pub accuracy: Option<f64>,
    /// The 95% interval of `accuracy`.
    pub interval: Option<[f64; 2]>,
}

/// Documents that share a label, a topic and a band of confidence.
pub(super) struct Group {
    pub label: usize,
    pub topic: Option<usize>,
    pub band: usize,
    pub documents: usize,
    pub mean_confidence: f64,
}

/// The band of a confidence within 0 to 1, compared in `f32` as a model compares it.
pub(super) fn band_of(confidence: f32) -> usize {
    EDGES[1..].partition_point(|&edge| edge as f32 <= confidence)
}

/// The highest step that, as a threshold, still accepts `confidence`.
pub(super) fn step_of(confidence: f32) -> u16 {
    let nearest = (confidence * STEPS).round();
    nearest as u16 - u16::from(nearest / STEPS > confidence)
}

/// Expected calibration error (Naeini et al. 2015): Σ over bins of |Σ confidence − right answers| / answers, or NaN
/// without any. Each group comes with its number of answers, and whether they are right.
pub(super) fn calibration_error<'g>(answers: impl Iterator<Item = (&'g Group, usize, bool)>) -> f64 {
    let (mut gaps, mut total) = ([0.0; BINS], 0);
    for (group, count, is_right) in answers {
        gaps[group.band.min(BINS - 1)] += count as f64 * (group.mean_confidence - f64::from(is_right));
        total += count;
    }
    gaps.iter().map(|gap| gap.abs()).sum::<f64>() / total as f64
}

/// For each level of confidence that occurs, from the highest down, how many answers at or above it are right.
/// `answers` gives a level, a number of answers, and whether they are right.
fn at_or_above(answers: impl Iterator<Item = (usize, usize, bool)>) -> Vec<(usize, Proportion)> {
    let mut levels = BTreeMap::<usize, (usize, usize)>::new();
    for (level, count, is_right) in answers {
        let (right, all) = levels.entry(level).or_default();
        *right += if is_right { count } else { 0 };
        *all += count;
    }
    let mut sum = Proportion { count: 0, total: 0 };
    let running = levels.into_iter().rev().map(|(level, (right, all))| {
        sum = Proportion { count: sum.count + right, total: sum.total + all };
        (level, sum)
    });
    running.collect()
}

/// The threshold at the edge of each band. `answers` are by band.
pub(super) fn thresholds(answers: impl Iterator<Item = (usize, usize, bool)>, documents: usize) -> Vec<Threshold> {
    let levels = at_or_above(answers);
    let threshold = |(band, min_confidence)| {
        let right = levels.iter().rfind(|(level, _)| *level >= band).map(|(_, right)| *right);
        let answered = share(right.map_or(0, |right| right.total), documents);
        Threshold { min_confidence, answered, accuracy: right.map(Proportion::share) }
    };
    EDGES.into_iter().enumerate().map(threshold).collect()
}

impl PrecisionTarget {
    /// `answers` are by [`step_of`].
    pub(super) fn new(target: f64, answers: impl Iterator<Item = (usize, usize, bool)>, documents: usize) -> Self {
        let found = at_or_above(answers).into_iter().rfind(|(_, right)| right.share() >= target);
        Self {
            target,
            min_confidence: found.map(|(step, _)| step as f64 / f64::from(STEPS)),
            answered: share(found.map_or(0, |(_, right)| right.total), documents),
            accuracy: found.map(|(_, right)| right.share()),
            interval: found.map(|(_, right)| right.interval()),
        }
    }
}
