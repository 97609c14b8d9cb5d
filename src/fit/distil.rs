//! Distillation (Hinton and others 2015): a classifier with sentence vectors teaches one that needs only the words.

use std::sync::Arc;

use super::calibrate::Taught;
use super::student::{self, HeldOut};
use crate::cluster::{Points, ScoreWeights, Sums};
use crate::linalg::dense::Dense;
use crate::linalg::kernels::softmax;
use crate::model::predict::{Classifier, ClusterStats};

/// The teacher embeds at most this many documents. More teach a linear classifier little, and take minutes.
pub(super) const SAMPLE: usize = 15_000;
/// The temperature of the answers that the student is fitted to. Chosen for macro-F1.
const TEMPERATURE: f32 = 2.0;
/// One document in this many is held out to calibrate the student.
const HELD_OUT: usize = 5;

/// The same documents as `points`, at `positions` that have no sentence vectors.
pub(super) fn without_sentences(points: &Points, positions: Dense, is_steered: bool) -> Points {
    Points::new(points.terms.clone(), positions, points.weights.clone(), ScoreWeights::new(false, is_steered), false)
}

/// What was `taught` on the `teacher`'s points, for the same documents as the `student` has them. `labels` stay true.
pub(super) fn distil(taught: Taught, teacher: &Points, student: &Points, labels: &[Option<usize>]) -> Taught {
    let (Taught { classifier, partition, .. }, count) = (&taught, taught.partition.count);
    let scores = classifier.linear.score_all(&teacher.terms, &teacher.positions);
    let (mut targets, mut truth) = (scores.clone(), scores);
    let factor = TEMPERATURE.recip();
    targets.for_each_row(&|_, scores| softmax(&mut scores[..count], factor));
    truth.for_each_row(&|row, scores| {
        classifier.calibration.apply(&mut scores[..count], teacher.terms.row(row).columns.len())
    });

    let examples = |rows: &mut dyn Iterator<Item = usize>| Vec::from_iter(rows.map(|row| (row, student.weights[row])));
    let held_out = || {
        let fitted =
            student::fit(student, &examples(&mut (0..student.len()).filter(|row| row % HELD_OUT > 0)), &targets, count);
        Vec::from_iter(
            (0..student.len())
                .step_by(HELD_OUT)
                .map(|row| HeldOut::new(&fitted, student, row, |class| Some(truth.row(row)[class]))),
        )
    };
    let (mut linear, held_out) =
        rayon::join(|| student::fit(student, &examples(&mut (0..student.len())), &targets, count), held_out);
    let (calibration, confidence) = student::calibrate(&mut linear, &held_out);

    let mut clusters = classifier.clusters.clone();
    for (index, (cluster, sums)) in clusters.iter_mut().zip(Sums::of_each(student, partition)).enumerate() {
        linear.add_terms(index, 1.0, cluster.stats.seeds.row());
        cluster.stats = Arc::new(ClusterStats { seeds: cluster.stats.seeds.clone(), ..ClusterStats::new(sums) });
    }
    let mut classifier = Classifier::new(student.origin.clone(), clusters, student.score_weights, linear, calibration);
    classifier.hold_labels(student, labels);
    Taught { classifier, partition: taught.partition, confidence }
}
