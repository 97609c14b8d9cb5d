//! The teacher of a fit with labels.
//!
//! Ridge regression on the [`Ensemble`]'s features spreads the labels to all documents, and the saved classifier is fitted
//! to those answers. Cross-validation of both steps calibrates it.

use rayon::prelude::*;

use super::calibrate::Taught;
use super::ensemble::Ensemble;
use super::seeds::Seeds;
use super::student::{self, HeldOut};
use crate::cluster::{Membership, Partition, Points};
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{add_scaled, dot, padded, softmax};
use crate::model::predict::{Classifier, Linear};
use crate::text::mix;

// These were chosen for macro-F1 from 5, 20 and all labels a class.
/// The teacher's outputs lie between 0 and 1, and are multiplied by this before the softmax.
const SHARPNESS: f32 = 15.0;
/// How far the answers of EM around the labels and seeds are the teacher's starting point.
const ANCHORED_WEIGHT: f32 = 0.3;
/// The same where there are seeds, which only EM knows of.
const SEEDED_WEIGHT: f32 = 0.6;
/// What an unlabelled document weighs for the saved classifier, beside a labelled one.
const UNLABELLED_WEIGHT: f32 = 0.2;
/// A class's documents weigh its rarity to this power, so that a small class keeps its texts.
const BALANCE: f32 = 0.5;
const FOLDS: usize = 5;
/// Folds are run until this many labels have been held out, which gives the accuracy to about three points.
const ENOUGH_HELD_OUT: usize = 600;

/// A classifier from labels, and how many of them were held out to calibrate it.
pub(super) fn teach(points: &Points, given: &[Option<usize>], seeds: &Seeds, seed: u64) -> (Taught, usize) {
    let teacher = Teacher::new(points, given, seeds, seed);
    let labelled = given.iter().flatten().count();
    // Each class is spread evenly over the folds.
    let mut order = Vec::from_iter(0..points.len());
    order.sort_by_key(|&row| (given[row], mix(seed, row as u64)));
    let fold =
        |fold: usize| {
            let held = Vec::from_iter(order.iter().copied().skip(fold).step_by(FOLDS));
            let (student, _) = teacher.student(&held);
            Vec::from_iter(held.iter().map(|&row| {
                HeldOut::new(&student, points, row, |class| given[row].map(|label| f32::from(label == class)))
            }))
        };
    let folds = (FOLDS * ENOUGH_HELD_OUT).div_ceil(labelled.max(1)).min(FOLDS);
    let ((mut linear, targets), held_out) =
        rayon::join(|| teacher.student(&[]), || (0..folds).into_par_iter().flat_map_iter(fold).collect::<Vec<_>>());
    let (calibration, confidence) = student::calibrate(&mut linear, &held_out);
    seeds.add_seeds(&mut linear);

    let partition =
        Partition { members: targets.rows().map(Membership::from_probabilities).collect(), count: seeds.clusters() };
    let mut classifier = Classifier::new(
        points.origin.clone(),
        seeds.clusters_of(&partition),
        points.score_weights,
        linear,
        calibration,
    );
    classifier.hold_labels(points, given);
    (
        Taught { classifier, partition, confidence },
        held_out.iter().filter(|document| document.correct.is_some()).count(),
    )
}

struct Teacher<'a> {
    points: &'a Points,
    seeds: &'a Seeds<'a>,
    labels: Vec<Option<usize>>,
    /// None if every document has a label.
    ensemble: Option<Ensemble<'a>>,
}

impl<'a> Teacher<'a> {
    fn new(points: &'a Points, given: &[Option<usize>], seeds: &'a Seeds, seed: u64) -> Self {
        // A cluster that was discovered beside the classes is taught by its most typical documents, as many as a class has.
        let (mut labels, first) = (given.to_vec(), seeds.clusters() - seeds.beside.len());
        let each = given.iter().flatten().count().div_ceil(first);
        for (cluster, rows) in (first..).zip(&seeds.beside) {
            let centre = points.positions.select(rows).mean();
            let mut free = Vec::from_iter(
                rows.iter()
                    .filter(|&&row| given[row].is_none())
                    .map(|&row| (dot(points.positions.row(row), &centre), row)),
            );
            free.sort_by(|a, b| b.0.total_cmp(&a.0));
            free.iter().take(each).for_each(|&(_, row)| labels[row] = Some(cluster));
        }
        let ensemble = labels.contains(&None).then(|| Ensemble::new(points, seeds.clusters(), seed));
        Self { points, seeds, labels, ensemble }
    }

    /// The student of all documents but the `held` ones, and the answers that it was fitted to.
    fn student(&self, held: &[usize]) -> (Linear, Dense) {
        let (classes, mut labels, mut is_held) =
            (self.seeds.clusters(), self.labels.clone(), vec![false; self.points.len()]);
        held.iter().for_each(|&row| (labels[row], is_held[row]) = (None, true));
        let mut targets = match &self.ensemble {
            Some(ensemble) => {
                let weight = if self.seeds.has_seeds() { SEEDED_WEIGHT } else { ANCHORED_WEIGHT };
                let mut prior = self.seeds.refine(&labels).2;
                prior.values.iter_mut().for_each(|probability| *probability *= weight);
                let mut outputs = spread(ensemble, &labels, classes, Some(&prior));
                outputs.for_each_row(&|_, outputs| softmax(&mut outputs[..classes], SHARPNESS));
                outputs
            }
            None => Dense::zeros(self.points.len(), padded(classes)),
        };
        set_labels(&mut targets, &labels);
        let rarity = rarity(&labels, classes);
        let example = |row: usize| (row, labels[row].map_or(UNLABELLED_WEIGHT, |class| rarity[class]));
        let examples = Vec::from_iter((0..self.points.len()).filter(|&row| !is_held[row]).map(example));
        (student::fit(self.points, &examples, &targets, classes), targets)
    }
}

/// The outputs of ridge regression from the labelled documents, for every document. They start from the `prior`, if any.
pub(super) fn spread(ensemble: &Ensemble, labels: &[Option<usize>], classes: usize, prior: Option<&Dense>) -> Dense {
    let (points, rarity) = (ensemble.points, rarity(labels, classes));
    let mut targets = Dense::zeros(points.len(), padded(classes));
    set_labels(&mut targets, labels);
    let examples = Vec::from_iter(labels.iter().enumerate().filter_map(|(row, label)| Some((row, rarity[(*label)?]))));
    let mut outputs =
        ensemble.ridge(classes).fit(&examples, &targets, prior).score_all(&ensemble.features, &points.positions);
    prior.iter().for_each(|prior| add_scaled(&mut outputs.values, 1.0, &prior.values));
    outputs
}

/// Makes the target of each labelled document its label.
fn set_labels(targets: &mut Dense, labels: &[Option<usize>]) {
    for (row, class) in labels.iter().enumerate().filter_map(|(row, label)| Some((row, (*label)?))) {
        targets.row_mut(row).fill(0.0);
        targets.row_mut(row)[class] = 1.0;
    }
}

/// The sample weight of each class's labelled documents: 1 for a class of the mean size.
fn rarity(labels: &[Option<usize>], classes: usize) -> Vec<f32> {
    let mut counts = vec![0.0; classes];
    labels.iter().flatten().for_each(|&class| counts[class] += 1.0);
    let mean = counts.iter().sum::<f32>() / classes as f32;
    counts.iter().map(|&count: &f32| (mean / count.max(1.0)).powf(BALANCE)).collect()
}
